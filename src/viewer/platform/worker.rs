//! Running a task in a web worker. web/tasks.js and web/worker.js are the JavaScript halves.
//!
//! Each task gets a worker of its own, which runs this same program, so cancelling a task is ending its worker. The
//! page and the worker share no memory, which lets any static host serve the site. A survey's worker starts helpers,
//! which end with it.

use std::io;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::browser::{message_of, spawn};
use super::helper::SurveyHelper;
use super::messages;
use crate::files::Blob;
use crate::support::crew::{Crew, Helper};
use crate::support::job::Job;
use crate::support::progress::Progress;
use crate::support::system;
use crate::viewer::task::{Task, TaskOutput};

/// The worker reports a fraction, which the page turns into this many steps.
const STEPS: usize = 1000;

// The page supplies this function.
#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// `listen` is told the stage and its fraction, and returns whether the task should go on. `show` gets each
    /// output so far.
    #[wasm_bindgen(catch, js_name = runInWorker)]
    async fn run_in_worker(
        task: Uint8Array,
        listen: &Closure<dyn Fn(String, f32) -> bool>,
        show: &Closure<dyn Fn(Vec<u8>)>,
    ) -> Result<JsValue, JsValue>;
    /// Ends the page's present task, so that the browser can take input and draw.
    pub async fn breathe();
}

// The worker supplies these functions.
#[wasm_bindgen(js_namespace = host)]
extern "C" {
    fn report(stage: &str, fraction: f32);
    fn show(output: &[u8]);
    /// Starts the helpers, and returns how many there are.
    fn hire(task: &[u8]) -> usize;
    fn ask(helper: usize, orders: &[u8]) -> Promise;
    #[wasm_bindgen(catch)]
    fn read(path: &str, offset: usize, length: usize) -> Result<Vec<u8>, JsValue>;
}

/// Runs a task in a worker, and then `finish` on the page.
pub fn start_task<T: Send + 'static>(
    ui: &egui::Context,
    task: Task,
    show: impl Fn(TaskOutput) + Send + 'static,
    finish: impl AsyncFnOnce(TaskOutput, &Progress) -> Result<T> + Send + 'static,
) -> Job<Result<T>> {
    spawn(ui, async move |progress| {
        // Encoding, decoding, finishing and the next frame each take a while, and the page may answer between them.
        breathe().await;
        let output = post(task, progress.clone(), show).await?;
        breathe().await;
        finish(output, &progress).await
    })
}

async fn post(task: Task, progress: Arc<Progress>, show: impl Fn(TaskOutput) + 'static) -> Result<TaskOutput> {
    progress.proceed()?;
    let message = Uint8Array::from(&*messages::encode_task(task)?);
    let listen = Closure::new(move |stage: String, fraction: f32| {
        if stage != progress.stage() {
            progress.begin(&stage, STEPS);
        }
        progress.reach((fraction * STEPS as f32) as usize);
        !progress.is_cancelled()
    });
    let show = Closure::new(move |bytes: Vec<u8>| _ = messages::decode_output(&bytes).map(&show));
    let output = bytes_of(run_in_worker(message, &listen, &show).await)?;
    breathe().await;
    messages::decode_output(&output)
}

fn bytes_of(answer: Result<JsValue, JsValue>) -> Result<Vec<u8>> {
    Ok(answer.map_err(|error| anyhow!(message_of(&error)))?.unchecked_into::<Uint8Array>().to_vec())
}

fn thrown(error: anyhow::Error) -> JsError {
    JsError::new(&format!("{error:#}"))
}

/// Runs an encoded task in this worker, and returns its encoded output.
#[wasm_bindgen(js_name = runTask)]
pub async fn run_task(task: Vec<u8>) -> Result<Vec<u8>, JsError> {
    let progress = Progress::with_listener(|progress| report(&progress.stage(), progress.fraction()));
    let helper = |index: usize| -> Helper {
        Box::new(move |orders| {
            let replies = JsFuture::from(ask(index, orders));
            Box::pin(async { bytes_of(replies.await) })
        })
    };
    let crew = |task: Vec<u8>| Crew { helpers: (0..hire(&task)).map(helper).collect() };
    messages::run_encoded(task, &progress, crew, |output| show(&output)).await.map_err(thrown)
}

/// What a helper's worker holds.
#[wasm_bindgen]
pub struct HelperWorker(SurveyHelper);

#[wasm_bindgen]
impl HelperWorker {
    /// Gets ready to help with an encoded task.
    #[wasm_bindgen(constructor)]
    pub fn new(task: &[u8]) -> Result<Self, JsError> {
        messages::decode_task(task).and_then(SurveyHelper::new).map(Self).map_err(thrown)
    }

    /// Carries out encoded orders.
    pub fn answer(&self, orders: &[u8]) -> Result<Vec<u8>, JsError> {
        self.0.answer(orders).map_err(thrown)
    }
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
