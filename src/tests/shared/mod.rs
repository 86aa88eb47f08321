//! Against files that others made: levels compiled by OniSplit, with values from an independent reader and
//! renderer, and real files of the other two games. They are in ../shared, which is not distributed.

mod oni_expected;
mod oni_forms;
mod oni_tools;
mod other_games;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::kit::open;
use crate::scene::Scene;

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)
}

fn pc(level: &str) -> Arc<Scene> {
    open(&shared("oni/pc"), Some(level), &[]).unwrap()
}
