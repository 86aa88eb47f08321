//! What a workbench puts into the settings, and when.

use std::path::Path;
use std::time::{Duration, Instant};

use super::Workbench;
use crate::import::Source;
use crate::view::View;
use crate::view::options::quoted;
use crate::viewer::settings::{LevelMemory, Settings};

/// Saving waits until the camera has rested this long.
const SAVE_DELAY: Duration = Duration::from_secs(1);

fn full_path(path: &Path) -> String {
    std::path::absolute(path).unwrap_or_else(|_| path.into()).display().to_string()
}

pub fn key_of(source: &Source) -> String {
    let path = source.path().map(|path| full_path(&path.canonicalize().unwrap_or_else(|_| path.into())));
    match (path, source) {
        (Some(path), Source::ArchivedField { name, .. }) => format!("{path}#{name}"),
        (path, _) => path.unwrap_or_else(|| "built-in".into()),
    }
}

impl Workbench {
    pub fn memory(&self) -> Option<&LevelMemory> {
        self.store.settings.levels.get(&self.level.as_ref()?.key)
    }

    /// The view without the running clock.
    fn still_view(&self) -> String {
        View { time: if self.modes.animates { 0 } else { self.view.time }, ..self.view.clone() }.to_string()
    }

    /// A command that opens this level at this view.
    pub fn command_line(&self) -> String {
        let mut words = vec!["gunkview".to_owned()];
        if let Some((level, path)) = self.level.as_ref().and_then(|level| Some((level, level.entry.source.path()?))) {
            words.push(quoted(&full_path(path)));
            if matches!(level.entry.source, Source::ArchivedField { .. }) {
                words.push(format!("--level {}", quoted(&level.entry.name)));
            }
        }
        words.extend(self.load_options.data.iter().map(|folder| format!("--data {}", quoted(&full_path(folder)))));
        words.push(self.still_view());
        words.join(" ")
    }

    fn store(&mut self, change: impl Fn(&mut Settings)) {
        let result = self.store.update(change);
        self.notices.accept(result);
    }

    fn store_for_level(&mut self, change: impl Fn(&mut LevelMemory)) {
        if let Some(key) = self.level.as_ref().map(|level| level.key.clone()) {
            self.store(|settings| change(settings.levels.entry(key.clone()).or_default()));
        }
    }

    pub(super) fn remember_opened(&mut self) {
        if let Some(path) = self.catalog.path.as_deref().map(full_path) {
            self.store(|settings| settings.note_recent(&path));
        }
    }

    pub(super) fn add_bookmark(&mut self, name: &str) {
        let view = self.still_view();
        self.store_for_level(|memory| _ = memory.bookmarks.insert(name.into(), view.clone()));
    }

    pub(super) fn remove_bookmark(&mut self, name: &str) {
        self.store_for_level(|memory| _ = memory.bookmarks.remove(name));
    }

    pub(super) fn save_soon(&mut self) {
        self.save_at = Some(Instant::now() + SAVE_DELAY);
    }

    /// Returns when to call again.
    pub fn save_when_due(&mut self) -> Option<Instant> {
        if self.save_at.is_some_and(|when| when <= Instant::now()) {
            self.save();
        }
        self.save_at
    }

    pub fn save(&mut self) {
        self.save_at = None;
        let (view, preferences) = (self.still_view(), self.store.settings.preferences.clone());
        self.store_for_level(|memory| memory.last_view = Some(view.clone()));
        if preferences != self.saved_preferences {
            self.store(|settings| settings.preferences.clone_from(&preferences));
            self.saved_preferences = preferences;
        }
    }
}
