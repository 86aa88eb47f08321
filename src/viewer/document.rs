//! The level that is open.

use std::path::Path;
use std::sync::Arc;

use super::platform;
use crate::files::Files;
use crate::import::{LevelEntry, LoadOptions, Source};
use crate::scene::World;
use crate::stage::Stage;
use crate::support::words::Shell;
use crate::view::View;
use crate::viewport::Viewport;

pub struct Document {
    pub viewport: Viewport,
    pub entry: LevelEntry,
    /// Its place in the loader's catalog.
    pub index: usize,
    /// Its name in the settings.
    pub key: String,
    pub is_frozen: bool,
}

pub fn full_path(path: &Path) -> String {
    platform::full_path(path).display().to_string()
}

pub fn key_of(source: &Source) -> String {
    match (source.path().map(|path| full_path(&Files::disk().canonical(path))), source.member()) {
        (Some(path), Some(member)) => format!("{path}#{member}"),
        (path, _) => path.unwrap_or_else(|| "built-in".into()),
    }
}

impl Document {
    pub fn stage(&self) -> &Stage {
        &self.viewport.stage
    }

    pub fn world(&self) -> &Arc<World> {
        self.stage().world()
    }

    /// A command that opens this level at a view.
    pub fn command_line(&self, options: &LoadOptions, view: &View) -> String {
        let quoted = |path: &Path| Shell::OWN.quoted(&full_path(path));
        let mut words = vec!["gunkview".to_owned()];
        words.extend(self.entry.source.path().map(quoted));
        words.extend(self.entry.source.member().map(|_| format!("--level {}", Shell::OWN.quoted(&self.entry.name))));
        words.extend(options.data.iter().map(|folder| format!("--data {}", quoted(folder))));
        words.extend(options.scripts.iter().map(|folder| format!("--scripts {}", quoted(folder))));
        words.push(view.options(Shell::OWN));
        words.join(" ")
    }

    /// What a link holds, besides its files.
    pub fn link_options(&self, view: &View) -> String {
        match self.entry.source {
            Source::BuiltIn => view.to_string(),
            _ => format!("--level {} {view}", Shell::Posix.quoted(&self.entry.name)),
        }
    }
}
