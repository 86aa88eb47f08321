//! Tests against files that others made: levels compiled by OniSplit, with values from an independent reader and
//! renderer, and real files of the other two games. They are in ../shared, which is not distributed.

mod field_art;
mod oni_course;
mod oni_cutscenes;
mod oni_expected;
mod oni_forms;
mod oni_human;
mod oni_particles;
mod oni_scripts;
mod oni_sounds;
mod oni_tools;
mod oni_world;
mod other_games;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::imageops::{FilterType, resize};
use serde_json::Value;

use super::kit::open;
use crate::scene::World;

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)
}

fn pc(level: &str) -> Arc<World> {
    open(&shared("oni/pc"), Some(level), &[]).unwrap()
}

/// Indexing by a missing key gives null, so anything but an array is an error here.
#[track_caller]
fn items(value: &Value) -> &[Value] {
    value.as_array().expect("the expected values should have an array here")
}

fn typed<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

/// The mean difference of a channel, out of 255, once both pictures are shrunk to the same size.
fn mean_difference(picture: image::RgbaImage, reference: &Path) -> f32 {
    let pictures = [picture, image::open(reference).unwrap().into_rgba8()];
    let [ours, theirs] = pictures.map(|picture| resize(&picture, 160, 90, FilterType::Triangle));
    let difference =
        ours.iter().zip(theirs.iter()).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / (160.0 * 90.0 * 3.0);
    println!("{}: mean difference {difference:.2}", reference.display());
    difference
}
