//! The level that is open.

use std::path::Path;
use std::sync::Arc;

use crate::import::{LevelEntry, LoadOptions, Source};
use crate::scene::World;
use crate::view::View;
use crate::view::options::quoted;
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
    std::path::absolute(path).unwrap_or_else(|_| path.into()).display().to_string()
}

pub fn key_of(source: &Source) -> String {
    let path = source.path().map(|path| full_path(&path.canonicalize().unwrap_or_else(|_| path.into())));
    match (path, source.member()) {
        (Some(path), Some(member)) => format!("{path}#{member}"),
        (path, _) => path.unwrap_or_else(|| "built-in".into()),
    }
}

impl Document {
    pub fn world(&self) -> &Arc<World> {
        self.viewport.stage.world()
    }

    /// A command that opens this level at a view.
    pub fn command_line(&self, options: &LoadOptions, view: &View) -> String {
        let mut words = vec!["gunkview".to_owned()];
        words.extend(self.entry.source.path().map(|path| quoted(&full_path(path))));
        words.extend(self.entry.source.member().map(|_| format!("--level {}", quoted(&self.entry.name))));
        words.extend(options.data.iter().map(|folder| format!("--data {}", quoted(&full_path(folder)))));
        words.extend(options.scripts.iter().map(|folder| format!("--scripts {}", quoted(&full_path(folder)))));
        words.push(view.to_string());
        words.join(" ")
    }
}
