//! What the exposure does to each kind of pixel.

use glam::Vec3;
use image::RgbaImage;

use crate::tests::kit::*;

/// Asserts that a stop doubles each channel, to within the rounding of the darker picture. A few pixels are those
/// of markers, which stay as they are.
#[track_caller]
fn assert_doubled(darker: &RgbaImage, brighter: &RgbaImage) {
    let pairs = || darker.pixels().zip(brighter.pixels()).flat_map(|(a, b)| (0..3).map(|at| (a[at], b[at])));
    assert!(pairs().any(|(dark, _)| dark > 20));
    let others = pairs().filter(|(dark, bright)| dark.saturating_mul(2).abs_diff(*bright) > 4).count();
    assert!(others * 50 < pairs().count(), "{others} channels did not double");
}

#[test]
fn a_stop_doubles_the_light_before_it_is_rounded() {
    let mut draft = draft();
    panel(&mut draft, Vec3::ZERO, 10.0, GREY, NO_FLAGS).quad.shades = [[255, 64, 1]; 4];
    let mut studio = Studio::new(&world(draft), [33, 33]);
    for (stops, expected) in [(0, [100, 25, 0]), (1, [200, 50, 1]), (-1, [50, 13, 0]), (6, [255, 255, 25])] {
        studio.assert_centre(&format!("--camera 0,0,40,0,0 --exposure {stops}"), expected);
    }
}

#[test]
fn quads_meshes_sky_fog_and_paintings_are_all_exposed() {
    let court = "--camera -90,18,3,-90,10";
    let field = crate::tests::field_art::game_with(|_| {});
    let views = [(built_in(), court.into()), (built_in(), format!("{court} --fog --stream")), (field, String::new())];
    for (world, options) in views {
        let mut studio = Studio::new(&world, [160, 90]);
        let [darker, brighter] =
            [-1, 0].map(|stops| studio.shoot(&format!("{options} --no-labels --exposure {stops}")));
        assert_doubled(&darker, &brighter);
    }
}

#[test]
fn overlays_keep_their_colours() {
    let mut draft = draft();
    panel(&mut draft, Vec3::ZERO, 10.0, GREY, NO_FLAGS).quad.shades = [[0; 3]; 4];
    let mut studio = Studio::new(&world(draft), [33, 33]);
    let options = "--camera 0,0,40,0,0 --show wireframe";
    let plain = studio.shoot(options);
    assert!(plain.pixels().any(|pixel| pixel[1] > 50));
    assert_eq!(studio.shoot(&format!("{options} --exposure -3")), plain);
}
