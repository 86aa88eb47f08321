//! The level that is open.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::platform;
use super::settings::LevelKey;
use crate::files::Files;
use crate::frame::FrameBuilder;
use crate::import::{LevelEntry, LevelFile, LoadOptions, Source};
use crate::layers::FolderContent;
use crate::play::Simulation;
use crate::scene::World;
use crate::support::paths::{name_of, stem_of};
use crate::support::words::Shell;
use crate::viewport::Viewport;

pub struct OpenDocument {
    pub viewport: Viewport,
    pub simulation: Simulation,
    pub entry: LevelEntry,
    pub key: LevelKey,
}

pub fn full_path(path: &Path) -> String {
    platform::full_path(path).display().to_string()
}

/// A title that stays the same across builds and copies of a level, such as `level9 (works)`.
fn title_of(entry: &LevelEntry, world: &World) -> String {
    format!("{} ({})", name_of(entry.name.as_ref()), world.name)
}

/// The key under which the settings remember a level. That is its path on a desktop. A browser sees only as much of a
/// path as was dropped, so there it is the level's title.
pub fn key_of(entry: &LevelEntry, world: &World) -> LevelKey {
    let by_title = || LevelKey { name: title_of(entry, world), dropped_as: Some(path_key_of(&entry.source)) };
    key_before_loading(entry).unwrap_or_else(by_title)
}

/// The level's key, unless that depends on what its files hold.
pub fn key_before_loading(entry: &LevelEntry) -> Option<LevelKey> {
    let has_path = platform::HAS_PATHS || entry.source.file == LevelFile::BuiltIn;
    has_path.then(|| LevelKey { name: path_key_of(&entry.source), dropped_as: None })
}

/// The level's path as a key. A level that a package changes gets a different key from the game's own.
fn path_key_of(Source { file, mods }: &Source) -> String {
    let named = |path: &Path| full_path(&Files::disk().canonical(path));
    match (file, mods.iter().find(|found| found.content == FolderContent::Package)) {
        (LevelFile::OniPacked(level), Some(package)) => format!("{}#{}", named(&package.path), stem_of(level)),
        (LevelFile::ArchivedField { archive, name }, _) => format!("{}#{name}", named(archive)),
        _ => file.path().map_or_else(|| "built-in".into(), named),
    }
}

impl OpenDocument {
    pub fn frames(&self) -> &FrameBuilder {
        &self.viewport.frames
    }

    pub fn world(&self) -> &Arc<World> {
        self.frames().world()
    }

    pub fn is_a_build_of(&self, other: &Self) -> bool {
        title_of(&self.entry, self.world()) == title_of(&other.entry, other.world())
    }

    /// A command that opens this level.
    pub fn command_line(&self, options: &LoadOptions, edits: Option<&Path>) -> String {
        let quoted = |path: &Path| Shell::OWN.quoted(&full_path(path));
        let mut words = vec!["gunkview".to_owned()];
        let Source { file, mods } = &self.entry.source;
        words.extend(file.path().map(quoted));
        words.extend(file.member().map(|name| format!("--level {}", Shell::OWN.quoted(name))));
        let places = mods.iter().map(|found| found.place()).chain(options.data.iter().map(PathBuf::as_path));
        words.extend(places.map(|place| format!("--data {}", quoted(place))));
        words.extend(options.scripts.iter().map(|folder| format!("--scripts {}", quoted(folder))));
        words.extend(edits.map(|file| format!("--edits {}", quoted(file))));
        words.join(" ")
    }

    /// The `--level` option by which a link names this level. The built-in level needs none.
    pub fn level_option(&self) -> Option<String> {
        (self.entry.source.file != LevelFile::BuiltIn)
            .then(|| format!("--level {}", Shell::Posix.quoted(&self.entry.name)))
    }
}
