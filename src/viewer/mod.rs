//! The window.
//!
//! A [`workbench::Workbench`] holds all state and needs no window. The [`panels`] read it and return requests.
//! [`app`] connects both to winit, and draws only when something has changed.

mod app;
mod job;
mod mouse_look;
mod panels;
mod pilot;
mod present;
mod screen;
mod settings;
mod watch;
mod workbench;

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::Result;
use image::RgbaImage;

pub use self::app::run;
pub use self::settings::settings_path;
use crate::import::{Catalog, LoadOptions};
use crate::support::files::StagedFile;
use crate::support::text::SafeNames;
use crate::view::options::ViewOptions;

pub struct Launch {
    pub catalog: Catalog,
    pub index: usize,
    pub load_options: LoadOptions,
    pub view: ViewOptions,
    /// What to compare the level with.
    pub baseline: Option<PathBuf>,
    pub screenshots: PathBuf,
    pub settings: Option<PathBuf>,
    /// Repeats the window's notices on the terminal.
    pub report: fn(&str),
}

#[derive(Debug, thiserror::Error)]
#[error("there is no display ({0})")]
pub struct NoDisplay(String);

/// Never replaces a file.
pub fn save_screenshot(picture: &RgbaImage, folder: &Path, level: &str) -> Result<PathBuf> {
    let path = std::path::absolute(folder.join(format!("gunkview-{}.png", SafeNames::default().claim(level))))?;
    StagedFile::png(&path, picture)?.commit_under_free_name()
}
