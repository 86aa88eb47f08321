//! How long work tells another thread where it stands, and learns that it is no longer wanted.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use web_time::{Duration, Instant};

#[derive(Default)]
pub struct Progress {
    starts: Mutex<Vec<StageStart>>,
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
    /// Hears of each step, where no other thread can look.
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
    /// Ends the stage before. `steps` is 0 where they cannot be counted.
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

    #[cfg(target_family = "wasm")]
    pub fn heard_by(listener: fn(&Progress)) -> Self {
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

    /// Every stage so far; the last one ends now.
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
