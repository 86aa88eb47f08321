//! The bytes that pass between a page and its workers. They are built for tests on a desktop too.

use anyhow::{Context, Result};

use super::helper::SurveyHelper;
use crate::support::crew::Crew;
use crate::support::progress::Progress;
use crate::viewer::task::{Task, TaskOutput, TaskSite};

pub fn encode_task(task: Task) -> Result<Vec<u8>> {
    postcard::to_stdvec(&task).context("cannot encode a task")
}

pub fn decode_task(bytes: &[u8]) -> Result<Task> {
    postcard::from_bytes(bytes).context("cannot decode a task")
}

/// Does the worker's part: decodes a task, runs it and encodes its output. `hire` gets a task for any helpers, and
/// `show` gets each output so far.
pub async fn run_encoded(
    bytes: Vec<u8>,
    progress: &Progress,
    hire: impl FnOnce(Vec<u8>) -> Crew,
    show: impl Fn(Vec<u8>),
) -> Result<Vec<u8>> {
    let task = decode_task(&bytes)?;
    // The bytes may hold a whole world, which the task now has a copy of.
    drop(bytes);
    let crew = &SurveyHelper::part_of(&task).map(encode_task).transpose()?.map(hire).unwrap_or_default();
    // If an output cannot be encoded, the last one will say so.
    let show = &|output: TaskOutput| _ = encode_output(&output).map(&show);
    encode_output(&task.run(TaskSite { progress, crew, show }).await?)
}

fn encode_output(output: &TaskOutput) -> Result<Vec<u8>> {
    postcard::to_stdvec(output).context("cannot encode the result of a task")
}

pub fn decode_output(bytes: &[u8]) -> Result<TaskOutput> {
    postcard::from_bytes(bytes).context("cannot decode the result of a task")
}

/// Runs a task through the same encoding and decoding as a browser does, with two helpers and one that fails.
#[cfg(test)]
pub fn run_as_posted<T: crate::viewer::task::FromOutput>(task: Task) -> Result<T> {
    use crate::support::crew::Helper;

    let helper = |part: &[u8]| -> Helper {
        let helper = SurveyHelper::new(decode_task(part).unwrap()).unwrap();
        Box::new(move |orders| Box::pin(std::future::ready(helper.answer(orders))))
    };
    let broken: Helper = Box::new(|_| Box::pin(async { anyhow::bail!("it could not start") }));
    let hire = |part: Vec<u8>| Crew { helpers: vec![helper(&part), broken, helper(&part)] };
    let show = |interim: Vec<u8>| drop(decode_output(&interim).unwrap());
    T::from_output(decode_output(&pollster::block_on(run_encoded(
        encode_task(task)?,
        &Progress::default(),
        hire,
        show,
    ))?)?)
}
