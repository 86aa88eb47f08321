//! Running a task in a web worker. web/tasks.js and web/worker.js are the JavaScript halves.
//!
//! Each task gets a worker of its own, which runs this same program, so cancelling a task is ending its worker. The
//! page and the worker share no memory, which lets any static host serve the site.

use std::io;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::browser::{message_of, spawn};
use super::messages;
use crate::files::Blob;
use crate::support::job::Job;
use crate::support::progress::Progress;
use crate::support::system;
use crate::viewer::task::{Task, TaskOutput};

/// The worker reports a fraction, which the page turns into this many steps.
const STEPS: usize = 1000;

// The page supplies this function.
#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// `listen` is told the stage and its fraction, and returns whether the task should go on.
    #[wasm_bindgen(catch, js_name = runInWorker)]
    async fn run_in_worker(task: Uint8Array, listen: &Closure<dyn Fn(String, f32) -> bool>)
    -> Result<JsValue, JsValue>;
}

// The worker supplies these functions.
#[wasm_bindgen(js_namespace = host)]
extern "C" {
    fn report(stage: &str, fraction: f32);
    #[wasm_bindgen(catch)]
    fn read(path: &str, offset: usize, length: usize) -> Result<Vec<u8>, JsValue>;
}

/// Runs a task in a worker, and then `finish` on the page.
pub fn start_task<T: Send + 'static>(
    ui: &egui::Context,
    task: Task,
    finish: impl FnOnce(TaskOutput, &Progress) -> Result<T> + Send + 'static,
) -> Job<Result<T>> {
    spawn(ui, async move |progress| finish(post(task, progress.clone()).await?, &progress))
}

async fn post(task: Task, progress: Arc<Progress>) -> Result<TaskOutput> {
    let message = Uint8Array::from(&*messages::encode_task(task)?);
    let listen = Closure::new(move |stage: String, fraction: f32| {
        if stage != progress.stage() {
            progress.begin(&stage, STEPS);
        }
        progress.reach((fraction * STEPS as f32) as usize);
        !progress.is_cancelled()
    });
    let output = run_in_worker(message, &listen).await.map_err(|error| anyhow!(message_of(&error)))?;
    messages::decode_output(&output.unchecked_into::<Uint8Array>().to_vec())
}

/// Runs an encoded task in this worker, and returns its encoded output.
#[wasm_bindgen(js_name = runTask)]
pub fn run_task(task: Vec<u8>) -> Result<Vec<u8>, JsError> {
    let progress = Progress::with_listener(|progress| report(&progress.stage(), progress.fraction()));
    messages::run_encoded(task, &progress).map_err(|error| JsError::new(&format!("{error:#}")))
}

/// Makes one of the user's files known to this worker. Nothing of it is read yet.
#[wasm_bindgen]
pub fn offer(path: &str, size: f64) {
    system::files::offer(path.as_ref(), Arc::new(OfferedFile { path: path.into(), size: size as u64 }));
}

struct OfferedFile {
    path: String,
    size: u64,
}

impl Blob for OfferedFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: usize, length: usize) -> io::Result<Vec<u8>> {
        if offset as u64 + length as u64 > self.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        read(&self.path, offset, length).map_err(|error| io::Error::other(message_of(&error)))
    }
}
