//! The colours of the budget's heat map.

use glam::Vec3;

use crate::scene::Rgb;

const EMPTY: Rgb = [40, 200, 130];
const HALF: Rgb = [50, 140, 240];
const FULL: Rgb = [185, 150, 255];
pub const OVER: Rgb = [255, 40, 40];

pub const KEY: [(Rgb, &str); 4] = [(EMPTY, "few"), (HALF, "half"), (FULL, "near the cap"), (OVER, "over the cap")];

/// The colour of a load, which is a share of the cap. The colours are cool up to the cap, so that only what is over it
/// is red.
pub fn colour(load: f32) -> Rgb {
    let blend = |from: Rgb, to: Rgb, share: f32| {
        let [from, to] = [from, to].map(|rgb| Vec3::from(rgb.map(f32::from)));
        from.lerp(to, share).to_array().map(|channel| channel.round() as u8)
    };
    match load {
        ..=0.5 => blend(EMPTY, HALF, 2.0 * load),
        ..=1.0 => blend(HALF, FULL, 2.0 * load - 1.0),
        _ => OVER,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_quad_over_the_cap_changes_the_colour_and_the_key_has_both() {
        let colours = [0.0, 4096.0, 8192.0, 8193.0].map(|quads| colour(quads / 8192.0));
        assert_eq!(colours, KEY.map(|(colour, _)| colour));
        assert!((0..=100u8).map(|percent| colour(f32::from(percent) / 100.0)).all(|[red, _, blue]| blue > red));
    }
}
