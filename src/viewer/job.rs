//! Work that runs off the UI thread.

use std::sync::{Arc, mpsc};

use anyhow::{Result, anyhow};

use crate::support::progress::Progress;

/// Dropping it asks the work to stop, and discards the result.
pub struct Job<T> {
    pub progress: Arc<Progress>,
    result: mpsc::Receiver<Result<T>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(ui: &egui::Context, work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let progress = Arc::new(Progress::default());
        let (shared, ui) = (progress.clone(), ui.clone());
        std::thread::spawn(move || {
            if sender.send(work(&shared)).is_ok() {
                ui.request_repaint();
            }
        });
        Self { progress, result }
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
