//! Work that runs off the UI thread. The platform starts it.

use std::sync::{Arc, mpsc};

use anyhow::{Result, anyhow};

use crate::support::progress::Progress;

/// Dropping it asks the work to stop, and discards the result.
pub struct Job<T> {
    pub progress: Arc<Progress>,
    result: mpsc::Receiver<Result<T>>,
}

/// The end of a job that the work holds.
pub struct Promise<T> {
    pub progress: Arc<Progress>,
    result: mpsc::Sender<Result<T>>,
    ui: egui::Context,
}

impl<T> Promise<T> {
    pub fn keep(self, result: Result<T>) {
        if self.result.send(result).is_ok() {
            self.ui.request_repaint();
        }
    }
}

impl<T> Job<T> {
    pub fn start(ui: &egui::Context, begin: impl FnOnce(Promise<T>)) -> Self {
        let (sender, result) = mpsc::channel();
        let progress = Arc::<Progress>::default();
        begin(Promise { progress: progress.clone(), result: sender, ui: ui.clone() });
        Self { progress, result }
    }

    pub fn progress_of(slot: &Option<Self>) -> Option<&Progress> {
        slot.as_ref().map(|job| &*job.progress)
    }

    /// Returns once the work has cleaned up after itself.
    pub fn stop(self) {
        self.progress.cancel();
        _ = self.result.recv();
    }

    /// Empties the slot when its job has ended.
    pub fn finish(slot: &mut Option<Self>) -> Option<Result<T>> {
        let result = match slot.as_ref()?.result.try_recv() {
            Err(mpsc::TryRecvError::Empty) => return None,
            received => received.unwrap_or_else(|_| Err(anyhow!("a background task stopped unexpectedly"))),
        };
        *slot = None;
        Some(result)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
