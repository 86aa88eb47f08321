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

/// A compiler writes several files, one after the other.
const QUIET: Duration = Duration::from_millis(400);
/// A clean build replaces folders. Watching those above them would take in the whole disk on macOS, so instead the
/// level's own are looked at this often.
const LOOK_EVERY: Duration = Duration::from_millis(500);

pub struct Watch {
    watcher: RecommendedWatcher,
    interest: Arc<Mutex<Interest>>,
    watched: Vec<PathBuf>,
    ui: egui::Context,
}

/// Changes that follow each other closely, to whichever files.
/// notify's debouncers time each file apart, which would make several reloads of one build.
#[derive(Default)]
struct Burst {
    ends_at: Option<Instant>,
}

impl Burst {
    fn prolong(&mut self, now: Instant) {
        self.ends_at = Some(now + QUIET);
    }

    /// True once, when it has ended.
    fn take_end(&mut self, now: Instant) -> bool {
        self.ends_at.take_if(|end| *end <= now).is_some()
    }
}

#[derive(Default)]
struct Interest {
    inputs: BTreeSet<PathBuf>,
    /// The folders that hold inputs, as the disk last knew them. A new script or instance in one is part of the level.
    homes: BTreeMap<PathBuf, Option<FileId>>,
    burst: Burst,
}

impl Interest {
    fn is_touched_by(&self, event: &Event) -> bool {
        let comes_or_goes =
            matches!(event.kind, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        let matters = |path: &PathBuf| {
            let is_at_home = path.parent().is_some_and(|folder| self.homes.contains_key(folder));
            (self.inputs.contains(path) && !path.is_dir())
                || (is_at_home && (has_extension(path, "bsl") || has_extension(path, "oni")))
                || (comes_or_goes && self.homes.keys().any(|home| home.starts_with(path)))
        };
        // A rescan stands for events that the system has dropped, whichever they were.
        event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(matters))
    }

    /// Returns whether a folder has gone, come back or been replaced since the last look.
    fn look_at_homes(&mut self) -> bool {
        let mut has_changed = false;
        for (home, known) in &mut self.homes {
            let now = get_file_id(home).ok();
            has_changed |= std::mem::replace(known, now) != now;
        }
        has_changed
    }
}

fn lock(interest: &Mutex<Interest>) -> MutexGuard<'_, Interest> {
    interest.lock().unwrap_or_else(PoisonError::into_inner)
}

fn note_change_if(interest: &Mutex<Interest>, ui: &egui::Context, has_changed: impl FnOnce(&mut Interest) -> bool) {
    let mut interest = lock(interest);
    if has_changed(&mut interest) {
        interest.burst.prolong(Instant::now());
        drop(interest);
        ui.request_repaint_after(QUIET);
    }
}

/// It ends with the watch.
fn keep_looking(interest: Weak<Mutex<Interest>>, ui: egui::Context) {
    while let Some(interest) = interest.upgrade() {
        note_change_if(&interest, &ui, Interest::look_at_homes);
        drop(interest);
        std::thread::sleep(LOOK_EVERY);
    }
}

impl Watch {
    pub fn new(ui: &egui::Context) -> Result<Self> {
        let interest = Arc::<Mutex<Interest>>::default();
        let (shared, waker) = (interest.clone(), ui.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            note_change_if(&shared, &waker, |interest| event.is_ok_and(|event| interest.is_touched_by(&event)));
        })?;
        let shared = Arc::downgrade(&interest);
        let waker = ui.clone();
        std::thread::spawn(move || keep_looking(shared, waker));
        Ok(Self { watcher, interest, watched: Vec::new(), ui: ui.clone() })
    }

    pub fn aim_at(&mut self, inputs: &BTreeSet<PathBuf>) -> Result<()> {
        let inputs: BTreeSet<PathBuf> = inputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let homes = inputs
            .iter()
            .filter_map(|path| if path.is_dir() { Some(&**path) } else { path.parent() })
            .map(|home| (home.to_owned(), get_file_id(home).ok()))
            .collect();
        let mut interest = lock(&self.interest);
        interest.inputs = inputs;
        interest.homes = homes;
        drop(interest);
        self.arm()
    }

    /// Watches folders and not files, because compilers replace files.
    fn arm(&mut self) -> Result<()> {
        let mut interest = lock(&self.interest);
        interest.look_at_homes();
        let homes: Vec<PathBuf> = interest.homes.keys().cloned().collect();
        drop(interest);
        // Also those that stay, since a watch follows a folder that has been renamed.
        for folder in std::mem::replace(&mut self.watched, homes) {
            _ = self.watcher.unwatch(&folder);
        }
        let mut outcome = Ok(());
        for folder in &self.watched {
            outcome = outcome.and(self.watcher.watch(folder, RecursiveMode::NonRecursive));
        }
        Ok(outcome?)
    }

    /// True once after each burst of changes. During one, it asks for a frame at its end.
    pub fn has_fired(&mut self) -> bool {
        let now = Instant::now();
        let mut interest = lock(&self.interest);
        let has_fired = interest.burst.take_end(now);
        let ends_at = interest.burst.ends_at;
        drop(interest);
        if let Some(end) = ends_at {
            self.ui.request_repaint_after(end - now);
        }
        if has_fired {
            // A folder that is gone for now is taken up when a look finds it back.
            _ = self.arm();
        }
        has_fired
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When the bursts end, in milliseconds, for changes at these times.
    fn ends_of(changes: &[u64]) -> Vec<u64> {
        let (start, mut burst) = (Instant::now(), Burst::default());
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
        let interest = Interest::default();
        let event = Event::new(EventKind::Other);
        assert!(
            !interest.is_touched_by(&event) && interest.is_touched_by(&event.set_flag(notify::event::Flag::Rescan))
        );
    }

    #[test]
    fn only_the_folders_of_the_files_are_watched() {
        let home = tempfile::tempdir().unwrap();
        let mut watch = Watch::new(&egui::Context::default()).unwrap();
        let file = home.path().join("level1_Final.dat");
        std::fs::write(&file, "").unwrap();
        watch.aim_at(&[file].into()).unwrap();
        assert_eq!(watch.watched, [home.path().canonicalize().unwrap()]);
    }

    #[test]
    fn a_build_is_one_change_however_long_it_writes() {
        assert_eq!(ends_of(&[0, 20, 40]), [440]);
        assert_eq!(ends_of(&[0, 300, 600, 900, 1200]), [1600]);
        assert_eq!(ends_of(&[0, 100, 1000]), [500, 1400]);
    }
}
