//! The window.
//!
//! A [`workbench::Workbench`] holds all state and needs no window. The [`panels`] read it and return requests.
//! [`app`] connects both to winit, and draws only when something has changed.

mod actions;
mod app;
mod canvas;
mod controller;
mod document;
mod job;
mod loader;
mod mouse_look;
mod notices;
mod panels;
mod pilot;
mod presence;
mod present;
mod request;
mod screen;
mod selection;
mod settings;
mod store;
mod timeline;
mod tools;
mod watch;
mod what_if;
mod workbench;

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use self::app::run;
pub use self::settings::settings_path;
use crate::import::{Catalog, LoadOptions};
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

pub fn screenshot_path(folder: &Path, level: &str) -> Result<PathBuf> {
    Ok(std::path::absolute(folder.join(format!("gunkview-{}.png", SafeNames::default().claim(level))))?)
}
