//! Notices when the files that a level was made from change on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::support::paths::has_extension;

/// A compiler writes several files, one after the other.
const QUIET: Duration = Duration::from_millis(400);

pub struct Watch {
    watcher: RecommendedWatcher,
    interest: Arc<Mutex<Interest>>,
    watched: BTreeSet<PathBuf>,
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
    /// The folders that hold inputs. A new script or instance in one is part of the level.
    homes: BTreeSet<PathBuf>,
    burst: Burst,
}

impl Interest {
    fn is_touched_by(&self, event: &Event) -> bool {
        let comes_or_goes =
            matches!(event.kind, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        let matters = |path: &PathBuf| {
            let is_at_home = path.parent().is_some_and(|folder| self.homes.contains(folder));
            (self.inputs.contains(path) && !path.is_dir())
                || (is_at_home && (has_extension(path, "bsl") || has_extension(path, "oni")))
                || (comes_or_goes && self.homes.iter().any(|home| home.starts_with(path)))
        };
        !event.kind.is_access() && event.paths.iter().any(matters)
    }
}

fn lock(interest: &Mutex<Interest>) -> MutexGuard<'_, Interest> {
    interest.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watch {
    pub fn new(ui: &egui::Context) -> Result<Self> {
        let interest = Arc::<Mutex<Interest>>::default();
        let (shared, waker) = (interest.clone(), ui.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let mut interest = lock(&shared);
            if event.is_ok_and(|event| interest.is_touched_by(&event)) {
                interest.burst.prolong(Instant::now());
                drop(interest);
                waker.request_repaint_after(QUIET);
            }
        })?;
        Ok(Self { watcher, interest, watched: BTreeSet::new(), ui: ui.clone() })
    }

    pub fn aim_at(&mut self, inputs: &BTreeSet<PathBuf>) -> Result<()> {
        let inputs: BTreeSet<PathBuf> = inputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let homes = inputs
            .iter()
            .filter_map(|path| if path.is_dir() { Some(&**path) } else { path.parent() })
            .map(Path::to_owned)
            .collect();
        let mut interest = lock(&self.interest);
        (interest.inputs, interest.homes) = (inputs, homes);
        drop(interest);
        self.arm()
    }

    /// Watches folders, because compilers replace files, and those above them, because clean builds replace folders.
    fn arm(&mut self) -> Result<()> {
        let homes = lock(&self.interest).homes.clone();
        let wanted: BTreeSet<PathBuf> = homes.iter().flat_map(|home| home.ancestors()).map(Path::to_owned).collect();
        self.watched.difference(&wanted).for_each(|folder| _ = self.watcher.unwatch(folder));
        self.watched = wanted;
        let mut outcome = Ok(());
        for folder in &self.watched {
            let watched = self.watcher.watch(folder, RecursiveMode::NonRecursive);
            outcome = outcome.and(if homes.contains(folder) { watched } else { Ok(()) });
        }
        Ok(outcome?)
    }

    /// True once after each burst of changes. During one, it asks for a frame at its end.
    pub fn has_fired(&mut self) -> bool {
        let (now, mut interest) = (Instant::now(), lock(&self.interest));
        let (has_fired, ends_at) = (interest.burst.take_end(now), interest.burst.ends_at);
        drop(interest);
        if let Some(end) = ends_at {
            self.ui.request_repaint_after(end - now);
        }
        if has_fired {
            // A folder that is gone for now is taken up when its parent reports it back.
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
    fn a_build_is_one_change_however_long_it_writes() {
        assert_eq!(ends_of(&[0, 20, 40]), [440]);
        assert_eq!(ends_of(&[0, 300, 600, 900, 1200]), [1600]);
        assert_eq!(ends_of(&[0, 100, 1000]), [500, 1400]);
    }
}
