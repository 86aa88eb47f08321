//! Lets long work report its progress to another thread, and learn that it has been cancelled.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use web_time::{Duration, Instant};

#[derive(Default)]
pub struct Progress {
    starts: Mutex<Vec<StageStart>>,
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
    /// This is called at each step. A browser's worker needs it, since the page cannot read the worker's memory.
    listener: Option<fn(&Progress)>,
}

#[derive(Debug, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

struct StageStart {
    name: String,
    at: Instant,
}

pub struct StageTime {
    pub name: String,
    pub took: Duration,
}

impl Progress {
    /// Begins a stage of the work, and ends the previous one. `steps` is 0 where they cannot be counted.
    pub fn begin(&self, name: &str, steps: usize) {
        self.starts().push(StageStart { name: name.into(), at: Instant::now() });
        self.total.store(steps, Relaxed);
        self.reach(0);
    }

    pub fn step(&self) {
        self.done.fetch_add(1, Relaxed);
        if let Some(listener) = self.listener {
            listener(self);
        }
    }

    pub fn reach(&self, step: usize) {
        self.done.store(step, Relaxed);
        if let Some(listener) = self.listener {
            listener(self);
        }
    }

    #[allow(dead_code, reason = "only a browser's worker listens")]
    pub fn with_listener(listener: fn(&Progress)) -> Self {
        Self { listener: Some(listener), ..Self::default() }
    }

    pub fn stage(&self) -> String {
        self.starts().last().map_or("starting".into(), |stage| stage.name.clone())
    }

    pub fn fraction(&self) -> f32 {
        (self.done.load(Relaxed) as f32 / self.total.load(Relaxed).max(1) as f32).min(1.0)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Long work calls this wherever it can stop.
    pub fn proceed(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    /// How long each stage took. The current stage is timed up to now.
    pub fn stage_times(&self) -> Vec<StageTime> {
        let starts = self.starts();
        let ends = starts.iter().skip(1).map(|stage| stage.at).chain([Instant::now()]);
        starts
            .iter()
            .zip(ends)
            .map(|(stage, end)| StageTime { name: stage.name.clone(), took: end - stage.at })
            .collect()
    }

    fn starts(&self) -> MutexGuard<'_, Vec<StageStart>> {
        self.starts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
