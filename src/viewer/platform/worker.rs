//! Work that the page posts to a worker. Each errand gets its own, which runs this same program, so cancelling one is
//! ending its worker. Nothing is shared between the two, which lets any static host serve the site.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use super::Reading;
use crate::files::{self, Blob, Files};
use crate::import::{Catalog, Source};
use crate::support::progress::Progress;
use crate::verify;
use crate::viewer::task::{LevelTask, Origin, Preview};

/// A fraction travels as so many steps.
const STEPS: usize = 1000;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// On the page. `listen` takes the stage and its fraction, and says whether to go on.
    #[wasm_bindgen(catch)]
    async fn delegate(worker_request: &str, listen: &Closure<dyn Fn(String, f32) -> bool>) -> Result<JsValue, JsValue>;
    /// In a worker.
    fn report(stage: &str, fraction: f32);
    #[wasm_bindgen(catch)]
    fn read(path: &str, offset: usize, length: usize) -> Result<Vec<u8>, JsValue>;
}

#[derive(Serialize, Deserialize)]
pub enum WorkerRequest {
    /// Reads, only so that the page learns which bytes it will need.
    Scout(Reading),
    Survey(Origin, LevelTask),
    Preview(Vec<Source>),
    Verify(Vec<PathBuf>),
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
        read(&self.path, offset, length).map_err(|error| io::Error::other(words_of(&error)))
    }
}

/// Makes a file known, on the page or in a worker. Nothing of it is read yet.
#[wasm_bindgen]
pub fn offer(path: String, size: f64) {
    files::offer(path.clone().into(), Arc::new(OfferedFile { path, size: size as u64 }));
}

pub fn words_of(error: &JsValue) -> String {
    let message = error.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or(error.as_string()).unwrap_or_else(|| "the browser refused".into())
}

pub async fn send<T: DeserializeOwned>(worker_request: &WorkerRequest, progress: &Arc<Progress>) -> Result<T> {
    let progress = progress.clone();
    let listen = Closure::new(move |stage: String, fraction: f32| {
        if stage != progress.frames() {
            progress.begin(&stage, STEPS);
        }
        progress.reach((fraction * STEPS as f32) as usize);
        !progress.is_cancelled()
    });
    let answer =
        delegate(&serde_json::to_string(worker_request)?, &listen).await.map_err(|error| anyhow!(words_of(&error)))?;
    Ok(serde_json::from_str(&answer.as_string().unwrap_or_default())?)
}

/// Does an errand, in a worker. Both it and its result are JSON.
#[wasm_bindgen]
pub fn work(worker_request: &str) -> Result<String, JsError> {
    let progress = &Progress::heard_by(|progress| report(&progress.stage(), progress.fraction()));
    let attempt = || {
        Ok(match serde_json::from_str(worker_request)? {
            // The page meets the same error, and knows better how to report it.
            WorkerRequest::Scout(reading) => serde_json::to_string(&scout(reading, progress).unwrap_or(()))?,
            WorkerRequest::Preview(sources) => {
                serde_json::to_string(&sources.into_iter().map(Preview::of).collect::<Vec<_>>())?
            }
            WorkerRequest::Verify(paths) => serde_json::to_string(&verify::run(&paths, progress)?)?,
            WorkerRequest::Survey(origin, task) => {
                let world = origin.source.load(&origin.options, progress)?.world;
                serde_json::to_string(&task.run(&world, &origin, progress)?)?
            }
        })
    };
    attempt().map_err(|error: anyhow::Error| JsError::new(&format!("{error:#}")))
}

fn scout(reading: Reading, progress: &Progress) -> Result<()> {
    match reading {
        Reading::Nothing => Ok(()),
        Reading::File(path) => Ok(Files::disk().read_start(&path, crate::view::path::MOST_BYTES + 1).map(drop)?),
        Reading::Level(source, options) => source.load(&options, progress).map(drop),
        Reading::Place(paths, level, options) => {
            let catalog = Catalog::open(&paths, &options.data)?;
            catalog.levels[catalog.choose_or_first(level.as_deref())?].source.load(&options, progress).map(drop)
        }
        Reading::Counterpart(path, name, options) => {
            Catalog::open(&[path], &options.data)?.counterpart(&name)?.load(&options, progress).map(drop)
        }
    }
}
