//! The level that is open.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::platform;
use crate::files::Files;
use crate::import::{LevelEntry, LevelFile, LoadOptions, Source};
use crate::layers::Content;
use crate::scene::World;
use crate::stage::Stage;
use crate::support::paths::stem_of;
use crate::support::words::Shell;
use crate::view::View;
use crate::viewport::Viewport;

pub struct Document {
    pub viewport: Viewport,
    pub entry: LevelEntry,
    /// Its name in the settings.
    pub key: String,
    pub is_frozen: bool,
}

pub fn full_path(path: &Path) -> String {
    platform::full_path(path).display().to_string()
}

/// A level that a package changes is remembered apart from the game's own.
pub fn key_of(Source { file, mods }: &Source) -> String {
    let named = |path: &Path| full_path(&Files::disk().canonical(path));
    match (file, mods.iter().find(|found| found.content == Content::Package)) {
        (LevelFile::OniPacked(level), Some(package)) => format!("{}#{}", named(&package.path), stem_of(level)),
        (LevelFile::ArchivedField { archive, name }, _) => format!("{}#{name}", named(archive)),
        _ => file.path().map_or_else(|| "built-in".into(), named),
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
        let Source { file, mods } = &self.entry.source;
        words.extend(file.path().map(quoted));
        words.extend(file.member().map(|name| format!("--level {}", Shell::OWN.quoted(name))));
        let places = mods.iter().map(|found| found.place()).chain(options.data.iter().map(PathBuf::as_path));
        words.extend(places.map(|place| format!("--data {}", quoted(place))));
        words.extend(options.scripts.iter().map(|folder| format!("--scripts {}", quoted(folder))));
        words.push(view.options(Shell::OWN));
        words.join(" ")
    }

    /// What a link holds, besides its files.
    pub fn link_options(&self, view: &View) -> String {
        match self.entry.source.file {
            LevelFile::BuiltIn => view.to_string(),
            _ => format!("--level {} {view}", Shell::Posix.quoted(&self.entry.name)),
        }
    }
}
