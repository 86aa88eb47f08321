//! Notices when the files that a level was made from change on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use anyhow::Result;
use file_id::{FileId, get_file_id};
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::support::paths::has_extension;

/// A compiler writes several files one after the other, so a reload waits until nothing has changed for this long.
const SETTLE_TIME: Duration = Duration::from_millis(400);
/// A clean build replaces folders. Watching those above them would take in the whole disk on macOS, so instead the
/// level's own folders are polled this often.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub struct Watch {
    watcher: RecommendedWatcher,
    state: Arc<Mutex<WatchState>>,
    watched: Vec<PathBuf>,
    ui: egui::Context,
}

/// A run of changes that follow each other closely, in any of the files.
/// notify's debouncers time each file apart, which would make several reloads of one build.
#[derive(Default)]
struct Burst {
    ends_at: Option<Instant>,
}

impl Burst {
    fn prolong(&mut self, now: Instant) {
        self.ends_at = Some(now + SETTLE_TIME);
    }

    /// Returns true once, when the burst has ended.
    fn take_end(&mut self, now: Instant) -> bool {
        self.ends_at.take_if(|end| *end <= now).is_some()
    }
}

#[derive(Default)]
struct WatchState {
    inputs: BTreeSet<PathBuf>,
    /// The folders that hold inputs, each with its last known id. A new script or instance in one is part of the level.
    folders: BTreeMap<PathBuf, Option<FileId>>,
    burst: Burst,
    /// The files and folders that have changed in that burst.
    changed: BTreeSet<PathBuf>,
}

impl WatchState {
    /// The paths of the level that an event is about.
    fn touched_by(&self, event: &Event) -> Vec<PathBuf> {
        let comes_or_goes =
            matches!(event.kind, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        let matters = |&path: &&PathBuf| {
            let is_in_watched_folder = path.parent().is_some_and(|folder| self.folders.contains_key(folder));
            (self.inputs.contains(path) && !path.is_dir())
                || (is_in_watched_folder && (has_extension(path, "bsl") || has_extension(path, "oni")))
                || (comes_or_goes && self.folders.keys().any(|folder| folder.starts_with(path)))
        };
        // A rescan stands for events that the system has dropped, whichever they were.
        if event.need_rescan() {
            return self.folders.keys().cloned().collect();
        }
        event.paths.iter().filter(|_| !event.kind.is_access()).filter(matters).cloned().collect()
    }

    /// Returns the folders that have gone, come back or been replaced since the last poll.
    fn poll_folders(&mut self) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for (folder, known) in &mut self.folders {
            let now = get_file_id(folder).ok();
            changed.extend((std::mem::replace(known, now) != now).then(|| folder.clone()));
        }
        changed
    }
}

fn lock(state: &Mutex<WatchState>) -> MutexGuard<'_, WatchState> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

fn note_changes(state: &Mutex<WatchState>, ui: &egui::Context, find: impl FnOnce(&mut WatchState) -> Vec<PathBuf>) {
    let mut state = lock(state);
    let changed = find(&mut state);
    if !changed.is_empty() {
        state.changed.extend(changed);
        state.burst.prolong(Instant::now());
        drop(state);
        ui.request_repaint_after(SETTLE_TIME);
    }
}

/// Polls the level's folders until the watch is dropped.
fn keep_polling(state: Weak<Mutex<WatchState>>, ui: egui::Context) {
    while let Some(state) = state.upgrade() {
        note_changes(&state, &ui, WatchState::poll_folders);
        drop(state);
        std::thread::sleep(POLL_INTERVAL);
    }
}

impl Watch {
    pub fn new(ui: &egui::Context) -> Result<Self> {
        let state = Arc::<Mutex<WatchState>>::default();
        let shared = state.clone();
        let waker = ui.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            note_changes(&shared, &waker, |state| event.map(|event| state.touched_by(&event)).unwrap_or_default());
        })?;
        let shared = Arc::downgrade(&state);
        let waker = ui.clone();
        std::thread::spawn(move || keep_polling(shared, waker));
        Ok(Self { watcher, state, watched: Vec::new(), ui: ui.clone() })
    }

    pub fn set_inputs(&mut self, inputs: &BTreeSet<PathBuf>) -> Result<()> {
        let inputs: BTreeSet<PathBuf> = inputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let folders = inputs
            .iter()
            .filter_map(|path| if path.is_dir() { Some(&**path) } else { path.parent() })
            .map(|folder| (folder.to_owned(), get_file_id(folder).ok()))
            .collect();
        let mut state = lock(&self.state);
        state.inputs = inputs;
        state.folders = folders;
        drop(state);
        self.watch_folders()
    }

    /// Watches folders and not files, because compilers replace files.
    fn watch_folders(&mut self) -> Result<()> {
        let mut state = lock(&self.state);
        state.poll_folders();
        let folders: Vec<PathBuf> = state.folders.keys().cloned().collect();
        drop(state);
        // Folders that stay are watched anew too, since a watch follows a folder that has been renamed.
        for folder in std::mem::replace(&mut self.watched, folders) {
            _ = self.watcher.unwatch(&folder);
        }
        let mut outcome = Ok(());
        for folder in &self.watched {
            outcome = outcome.and(self.watcher.watch(folder, RecursiveMode::NonRecursive));
        }
        Ok(outcome?)
    }

    /// Returns what has changed, once after each burst. During a burst, it asks for a frame at the end of it.
    pub fn take_change(&mut self) -> Option<BTreeSet<PathBuf>> {
        let now = Instant::now();
        let mut state = lock(&self.state);
        let changed = state.burst.take_end(now).then(|| std::mem::take(&mut state.changed));
        let ends_at = state.burst.ends_at;
        drop(state);
        if let Some(end) = ends_at {
            self.ui.request_repaint_after(end - now);
        }
        if changed.iter().flatten().any(|path| !path.is_file()) {
            // A folder that is gone for now is watched again when a poll finds that it is back.
            _ = self.watch_folders();
        }
        changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When the bursts end, in milliseconds, for changes at these times.
    fn ends_of(changes: &[u64]) -> Vec<u64> {
        let start = Instant::now();
        let mut burst = Burst::default();
        let is_an_end = |&time: &u64| {
            let now = start + Duration::from_millis(time);
            if changes.contains(&time) {
                burst.prolong(now);
            }
            burst.take_end(now)
        };
        (0..3000).filter(is_an_end).collect()
    }

    #[test]
    fn dropped_events_count_as_a_change() {
        let state = WatchState { folders: [("level".into(), None)].into(), ..WatchState::default() };
        let event = Event::new(EventKind::Other);
        assert!(state.touched_by(&event).is_empty());
        assert_eq!(state.touched_by(&event.set_flag(notify::event::Flag::Rescan)), [PathBuf::from("level")]);
    }

    #[test]
    fn only_the_folders_of_the_files_are_watched() {
        let home = tempfile::tempdir().unwrap();
        let mut watch = Watch::new(&egui::Context::default()).unwrap();
        let file = home.path().join("level1_Final.dat");
        std::fs::write(&file, "").unwrap();
        watch.set_inputs(&[file].into()).unwrap();
        assert_eq!(watch.watched, [home.path().canonicalize().unwrap()]);
    }

    #[test]
    fn a_build_is_one_change_however_long_it_writes() {
        assert_eq!(ends_of(&[0, 20, 40]), [440]);
        assert_eq!(ends_of(&[0, 300, 600, 900, 1200]), [1600]);
        assert_eq!(ends_of(&[0, 100, 1000]), [500, 1400]);
    }
}
