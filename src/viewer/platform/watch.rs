//! Notices when the files that a level was made from change on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, Debouncer, RecommendedCache, new_debouncer};

use crate::support::paths::has_extension;

/// A compiler writes several files, one after the other.
const QUIET: Duration = Duration::from_millis(400);

pub struct Watch {
    debouncer: Debouncer<RecommendedWatcher, RecommendedCache>,
    interest: Arc<Mutex<Interest>>,
    watched: BTreeSet<PathBuf>,
}

#[derive(Default)]
struct Interest {
    inputs: BTreeSet<PathBuf>,
    /// The folders that hold inputs. A new script or instance in one is part of the level.
    homes: BTreeSet<PathBuf>,
    has_fired: bool,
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
        let (shared, ui) = (interest.clone(), ui.clone());
        let take_note = move |events: DebounceEventResult| {
            let mut interest = lock(&shared);
            if events.is_ok_and(|events| events.iter().any(|event| interest.is_touched_by(event))) {
                interest.has_fired = true;
                ui.request_repaint();
            }
        };
        let debouncer = new_debouncer(QUIET, Some(QUIET / 2), take_note)?;
        Ok(Self { debouncer, interest, watched: BTreeSet::new() })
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
        self.watched.difference(&wanted).for_each(|folder| _ = self.debouncer.unwatch(folder));
        self.watched = wanted;
        let mut outcome = Ok(());
        for folder in &self.watched {
            let watched = self.debouncer.watch(folder, RecursiveMode::NonRecursive);
            outcome = outcome.and(if homes.contains(folder) { watched } else { Ok(()) });
        }
        Ok(outcome?)
    }

    /// True once for each burst of changes.
    pub fn has_fired(&mut self) -> bool {
        let has_fired = std::mem::take(&mut lock(&self.interest).has_fired);
        if has_fired {
            // A folder that is gone for now is taken up when its parent reports it back.
            _ = self.arm();
        }
        has_fired
    }
}
