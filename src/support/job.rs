//! Work that runs in the background, and whose result is collected later.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::thread;

use anyhow::{Result, anyhow};
use poll_promise::{Promise, Sender};

use super::progress::Progress;
use super::system;

/// Dropping a job asks its work to stop, and discards the result.
pub struct Job<T: Send + 'static> {
    progress: CancelOnDrop,
    result: Promise<thread::Result<T>>,
}

/// The other end of a [`Job`], which goes to wherever the work is done. Every runner must be run.
pub struct JobRunner<T> {
    pub progress: Arc<Progress>,
    result: Sender<thread::Result<T>>,
}

struct CancelOnDrop(Arc<Progress>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl<T> JobRunner<T> {
    /// Does the work on this thread, and hands its result, or its panic, to the job.
    pub fn run(self, work: impl FnOnce(&Progress) -> T) {
        self.result.send(catch_unwind(AssertUnwindSafe(|| work(&self.progress))));
    }
}

impl<T: Send + 'static> Job<T> {
    /// Starts the work on a thread. A browser has none to spare, so there the work is done at once and must be short.
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (job, runner) = Self::with_runner();
        system::run_in_background(move || runner.run(|_| work()));
        job
    }

    /// Makes a job for which the caller decides where and when the work is done.
    pub fn with_runner() -> (Self, JobRunner<T>) {
        let (sender, result) = Promise::new();
        let progress = Arc::<Progress>::default();
        let runner = JobRunner { progress: progress.clone(), result: sender };
        (Self { progress: CancelOnDrop(progress), result }, runner)
    }

    pub fn progress(&self) -> &Progress {
        &self.progress.0
    }

    pub fn is_finished(&self) -> bool {
        self.result.ready().is_some()
    }

    /// Waits for the result. If the work panicked, so does this.
    pub fn join(self) -> T {
        self.result.block_and_take().unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Cancels the work, and waits until it has cleaned up after itself.
    pub fn stop(self) {
        self.progress().cancel();
        self.result.block_until_ready();
    }
}

impl<T: Send + 'static> Job<Result<T>> {
    /// Waits for the result. A panic of the work becomes an error, so that the window stays open.
    pub fn into_result(self) -> Result<T> {
        self.result.block_and_take().unwrap_or_else(|_| Err(anyhow!("a background task stopped unexpectedly")))
    }

    /// If the job in the slot has finished, empties the slot and returns the result.
    pub fn take_finished(slot: &mut Option<Self>) -> Option<Result<T>> {
        slot.take_if(|job| job.is_finished()).map(Self::into_result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_keeps_its_slot_until_it_has_run_and_dropping_it_cancels() {
        let (job, runner) = Job::with_runner();
        let mut slot = Some(job);
        assert!(Job::take_finished(&mut slot).is_none() && slot.is_some());
        runner.run(|_| Ok(7));
        assert_eq!(Job::take_finished(&mut slot).unwrap().unwrap(), 7);
        assert!(slot.is_none());

        let (job, runner) = Job::<()>::with_runner();
        drop(job);
        assert!(runner.progress.is_cancelled());
    }

    #[test]
    fn a_panic_of_the_work_becomes_an_error() {
        let job = Job::<Result<()>>::start(|| panic!("on purpose"));
        assert_eq!(job.into_result().unwrap_err().to_string(), "a background task stopped unexpectedly");
    }
}
