//! The bytes that pass between a page and its worker. They are built for tests on a desktop too.

use anyhow::{Context, Result};

use crate::support::progress::Progress;
use crate::viewer::task::{Task, TaskOutput};

pub fn encode_task(task: Task) -> Result<Vec<u8>> {
    postcard::to_stdvec(&task).context("cannot encode a task")
}

/// Does the worker's part: decodes a task, runs it and encodes its output.
pub fn run_encoded(bytes: Vec<u8>, progress: &Progress) -> Result<Vec<u8>> {
    let task: Task = postcard::from_bytes(&bytes).context("cannot decode a task")?;
    // The bytes may hold a whole world, which the task now has a copy of.
    drop(bytes);
    postcard::to_stdvec(&task.run(progress)?).context("cannot encode the result of a task")
}

pub fn decode_output(bytes: &[u8]) -> Result<TaskOutput> {
    postcard::from_bytes(bytes).context("cannot decode the result of a task")
}

/// Runs a task through the same encoding and decoding as a browser does.
#[cfg(test)]
pub fn run_as_posted<T: crate::viewer::task::FromOutput>(task: Task) -> Result<T> {
    T::from_output(decode_output(&run_encoded(encode_task(task)?, &Progress::default())?)?)
}
