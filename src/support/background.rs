//! Short work beside a frame. A browser's page has one thread, so there it is done at once.

#[cfg(not(target_family = "wasm"))]
pub struct Background<T>(std::thread::JoinHandle<T>);

#[cfg(not(target_family = "wasm"))]
impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(std::thread::spawn(work))
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    pub fn join(self) -> T {
        self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

#[cfg(target_family = "wasm")]
pub struct Background<T>(T);

#[cfg(target_family = "wasm")]
impl<T> Background<T> {
    pub fn start(work: impl FnOnce() -> T) -> Self {
        Self(work())
    }

    pub fn is_finished(&self) -> bool {
        true
    }

    pub fn join(self) -> T {
        self.0
    }
}
