//! Notices when a level's files change on disk.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::Result;
use notify::{RecursiveMode, Watcher};

use crate::import::Source;
use crate::support::files::folder_of;

/// A compiler writes several files, one after the other.
const QUIET: Duration = Duration::from_millis(400);

pub struct Watch {
    _watcher: notify::RecommendedWatcher,
    changes: mpsc::Receiver<Instant>,
    last_change: Option<Instant>,
}

impl Watch {
    /// Watches the folder rather than the files, which compilers replace.
    pub fn start(source: &Source, ui: &egui::Context) -> Result<Option<Self>> {
        let Some(path) = source.path() else { return Ok(None) };
        let (sender, changes) = mpsc::channel();
        let (own, ui) = (source.clone(), ui.clone());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let matters =
                |event: notify::Event| !event.kind.is_access() && event.paths.iter().any(|path| own.depends_on(path));
            if event.is_ok_and(matters) && sender.send(Instant::now()).is_ok() {
                ui.request_repaint_after(QUIET);
            }
        })?;
        let folder = folder_of(path);
        if !matches!(source, Source::OniLoose(_)) || watcher.watch(folder, RecursiveMode::Recursive).is_err() {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
        Ok(Some(Self { _watcher: watcher, changes, last_change: None }))
    }

    /// True once for each burst of changes, after it has ended.
    pub fn has_settled(&mut self, ui: &egui::Context) -> bool {
        self.last_change = self.changes.try_iter().last().or(self.last_change);
        let settled = self.last_change.take_if(|change| change.elapsed() >= QUIET).is_some();
        if let Some(change) = self.last_change {
            ui.request_repaint_after(QUIET.saturating_sub(change.elapsed()));
        }
        settled
    }
}
