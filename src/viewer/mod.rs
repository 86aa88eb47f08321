//! The window, on a desktop or in a browser.
//!
//! A [`workbench::Workbench`] holds all state and needs no window. The [`panels`] read it and return requests.
//! [`app`] connects both to winit, and draws only when something has changed. What the window does differently on a
//! desktop and in a browser is in [`platform`].

mod actions;
mod app;
mod audio;
mod camera;
mod canvas;
mod chord;
mod clock;
mod document;
mod editor;
mod findings;
mod kept_edits;
mod link;
mod loader;
mod measure;
mod mouse_look;
mod notices;
mod offscreen;
mod panels;
mod path_editor;
pub mod platform;
mod present;
mod request;
mod screen;
mod search;
mod selection;
mod settings;
mod shots;
mod store;
mod task;
mod theatre;
mod tools;
mod undo;
mod window_visibility;
mod workbench;

#[cfg(test)]
mod tests;

use std::path::PathBuf;

use self::kept_edits::GivenEdits;
pub use self::loader::LevelAddress;
pub use self::offscreen::Offscreen;
pub use self::shots::screenshot_path;
use crate::edit::file::EditsFile;
use crate::import::{Catalog, LoadOptions};
use crate::view::options::ViewOptions;

/// What the window starts with.
pub struct Launch {
    pub catalog: Catalog,
    pub first: LevelAddress,
    pub load_options: LoadOptions,
    pub view: ViewOptions,
    /// An older build to compare the level with.
    pub baseline: Option<PathBuf>,
    pub screenshots: PathBuf,
    pub settings: Option<PathBuf>,
    /// The folders of games that were found in the usual places.
    pub installs: Vec<PathBuf>,
    pub hides_panels: bool,
    /// Without this the mix goes nowhere, as in a test or a benchmark.
    pub opens_sound_device: bool,
    /// Repeats the window's notices on the terminal.
    pub report: fn(&str),
}

impl Launch {
    /// A launch with the default options and no settings file.
    pub fn new(catalog: Catalog, first: LevelAddress) -> Self {
        Self {
            catalog,
            first,
            load_options: LoadOptions::default(),
            view: ViewOptions::default(),
            baseline: None,
            screenshots: PathBuf::new(),
            settings: None,
            installs: Vec::new(),
            hides_panels: false,
            opens_sound_device: false,
            report: |_| {},
        }
    }

    /// Takes the edits of `--edits` out of the options, since they are for one level only.
    fn take_edits(&mut self) -> Option<GivenEdits> {
        let file = std::mem::take(&mut self.load_options.edits);
        let levels = match self.first {
            LevelAddress::Listed(index) => vec![self.catalog.levels[index].clone()],
            _ => self.catalog.levels.clone(),
        };
        (file != EditsFile::default()).then_some(GivenEdits { file, levels })
    }
}
