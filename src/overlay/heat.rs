//! The colours of the budget's heat map.

use crate::scene::Rgb;

/// A heat map's colour: green at a load of 0, through blue and violet, to red at 1.
pub fn colour(load: f32) -> Rgb {
    const STOPS: [[f32; 3]; 5] =
        [[40., 200., 150.], [50., 130., 240.], [150., 90., 240.], [240., 70., 190.], [255., 40., 40.]];
    let along = load.clamp(0.0, 1.0) * 4.0;
    let low = (along as usize).min(3);
    glam::Vec3::from(STOPS[low]).lerp(STOPS[low + 1].into(), along - low as f32).to_array().map(|channel| channel as u8)
}
