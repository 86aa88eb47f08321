//! Sound in a browser. web/speaker.js is the other side.
//!
//! The page's one thread both draws and mixes, so blocks are queued well ahead, and dropped if they become wrong.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use wasm_bindgen::prelude::*;
use web_time::{Duration, Instant};

use crate::sound::SILENCE;
use crate::support::job::Job;
use crate::viewer::app::Signal;
use crate::viewer::audio::feed::Feed;
use crate::viewer::platform::browser::{message_of, send, spawn};
use crate::viewer::request::Request;

const BLOCK_FRAMES: usize = 2048;

#[wasm_bindgen(js_namespace = ["host", "speaker"])]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn open() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = untilAllowed)]
    async fn until_allowed();
    fn rate() -> u32;
    #[wasm_bindgen(js_name = nextDelay)]
    fn next_delay() -> Option<f64>;
    fn queue(samples: &[f32]);
    fn flush();
    async fn rest();
    fn close();
}

pub fn start(ui: &egui::Context, feed: Arc<Feed>) -> Job<Result<()>> {
    spawn(ui, async move |_| {
        let is_allowed = open().await.map_err(|error| anyhow!("the browser plays none: {}", message_of(&error)))?;
        if is_allowed.is_falsy() {
            send(Signal::Ask(Request::Inform("The browser holds the sound back until you click or press a key.")));
            until_allowed().await;
        }
        let mut block = vec![SILENCE; BLOCK_FRAMES];
        while feed.is_wanted() {
            if feed.take_change_of_course() {
                flush();
            }
            while let Some(delay) = next_delay() {
                feed.fill(&mut block, rate(), Instant::now() + Duration::try_from_secs_f64(delay).unwrap_or_default());
                queue(block.as_flattened());
            }
            rest().await;
        }
        close();
        Ok(())
    })
}
