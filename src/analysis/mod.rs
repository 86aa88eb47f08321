//! What a builder wants to know about a level, worked out without a GPU.

pub mod aim;
pub mod budget;
pub mod check;
pub mod describe;
pub mod diff;
pub mod listing;
pub mod relations;
pub mod thing_diff;
pub mod tour;

use serde::Serializer;

use crate::scene::Camera;
use crate::support::text::decimal;

/// A camera in JSON is the five numbers that `--camera` takes.
fn camera_as_numbers<S: Serializer>(camera: &Camera, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(camera.to_array().map(|number| decimal(number).parse::<f64>().unwrap_or_default()))
}
