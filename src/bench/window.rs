//! Measures the window without opening one: its panels, and its memory over many reloads.

use std::time::{Duration, Instant};

use anyhow::Result;
use glam::UVec2;
use serde::Serialize;

use super::{WARM_UP, milliseconds, percentile};
use crate::render::{Gpu, Renderer};
use crate::support::memory;
use crate::support::progress::Progress;
use crate::viewer::{Launch, Offscreen};

const FRAMES: usize = 100;
/// Every so many reloads, the built-in level is opened in between.
const CHANGES_EVERY: usize = 5;

#[derive(Serialize)]
pub struct Report {
    /// Laying them out and making their triangles, with the outliner open.
    pub panels_ms: f64,
    /// From asking to the picture.
    pub reload_ms: f64,
    /// After the first load, and after each reload.
    pub resident_bytes: Vec<u64>,
}

pub fn run(launch: Launch, size: UVec2, reloads: usize, progress: &Progress) -> Result<Report> {
    let mut window = Offscreen::open(Renderer::new(Gpu::headless()?), launch, size)?;
    let panels: Vec<Duration> = (0..WARM_UP + FRAMES).map(|_| window.frame()).collect::<Result<_>>()?;
    let (mut resident_bytes, mut times) = (Vec::from_iter(memory::resident_bytes()), Vec::new());
    progress.begin("reloading", reloads);
    for count in 1..=reloads {
        if count % CHANGES_EVERY == 0 {
            window.leave_and_return()?;
        }
        let started = Instant::now();
        window.reload()?;
        times.push(started.elapsed());
        resident_bytes.extend(memory::resident_bytes());
        progress.step();
    }
    Ok(Report {
        panels_ms: milliseconds(percentile(&panels[WARM_UP..], 50, |&took| took)),
        reload_ms: milliseconds(percentile(&times, 50, |&took| took)),
        resident_bytes,
    })
}
