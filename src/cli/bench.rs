//! `gunkview bench`

use anyhow::Result;

use super::input::{InputOptions, PictureSize};
use super::terminal;
use crate::bench::analyses::{RayRates, RayTiming, SeekTiming};
use crate::bench::frames::{FrameTimings, Timing};
use crate::bench::window::{DragTiming, WindowBenchReport};
use crate::bench::{self, BenchReport, CameraCourse};
use crate::support::text::{byte_size, grouped};
use crate::view::options::ViewOptions;
use crate::viewer::{Launch, LevelAddress};

#[derive(clap::Args)]
pub struct BenchArguments {
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    picture: PictureSize,
    /// Timed frames in each mode
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,
    /// Chooses the path through the rooms
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Also time the window's panels and a drag, and follow its memory over N reloads
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    reloads: Option<u16>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    view: ViewOptions,
}

impl BenchArguments {
    pub fn run(self) -> Result<()> {
        let source = self.input.entry()?.source;
        let options = self.input.choice.load_options()?;
        let course =
            CameraCourse { size: self.picture.size, frames: self.frames as usize, seed: self.seed, view: self.view };
        let launch = || {
            let catalog = self.input.catalog()?;
            let first = LevelAddress::Listed(catalog.choose_or_first(self.input.choice.level.as_deref())?);
            anyhow::Ok(Launch {
                load_options: options.clone(),
                view: course.view.clone(),
                ..Launch::new(catalog, first)
            })
        };
        let report = terminal::with_progress(|progress| {
            let report = bench::run(&source, &options, &course, progress)?;
            let window = self.reloads.map(|count| bench::window::run(launch, course.size, count.into(), progress));
            anyhow::Ok(BenchReport { window: window.transpose()?, ..report })
        })?;
        if self.json { terminal::print_json(&report) } else { terminal::print(lines(&report)) }
    }
}

fn lines(report: &BenchReport) -> Vec<String> {
    let [width, height] = report.size;
    let FrameTimings { fill_ms, exact, game, off, without_particles, slowest_to_fill } = &report.timings;
    let stages: Vec<String> = report.load_stages_ms.iter().map(|(stage, time)| format!("{stage} {time}")).collect();
    let mut lines = vec![
        format!("{}, {width} x {height}, {} frames in each mode", report.adapter, report.frames),
        format!("load {:.1} ms: {}", report.load_ms, stages.join(", ")),
        format!(
            "peak memory before upload: {}",
            report.peak_memory_bytes.map_or("unknown on this system".into(), byte_size)
        ),
        format!("one textured quad over the whole picture: {fill_ms:.2} ms"),
        String::new(),
        "        frame ms     p99  CPU ms     p99     quads  meshes  particles  draw calls".into(),
    ];
    for (mode, timing) in [("exact", exact), ("game", game), ("off", off)] {
        if let Some(Timing { frame_ms, frame_p99_ms, cpu_ms, cpu_p99_ms, quads, meshes, particles, draw_calls }) =
            timing
        {
            lines.push(format!(
                "{mode:8}{frame_ms:8.2}{frame_p99_ms:8.2}{cpu_ms:8.3}{cpu_p99_ms:8.3}{:>10}{meshes:8}{:>11}{draw_calls:12}",
                grouped(*quads),
                grouped(*particles)
            ));
        }
    }
    lines.extend(without_particles.as_ref().map(|bare| format!("exact without particles: {:.2} ms", bare.frame_ms)));
    lines.extend(slowest_to_fill.map(|ratio| format!("exact in the slowest view: {ratio:.2} times the one quad")));
    if let Some(RayTiming { survey, frame }) = &report.rays {
        for (what, RayRates { one_by_one, in_packets }) in [("a survey", survey), ("a frame", frame)] {
            let [one_by_one, in_packets] = [one_by_one, in_packets].map(|rate| rate / 1e6);
            lines.push(format!("the rays of {what}: {in_packets:.1} million a second, or {one_by_one:.1} one by one"));
        }
    }
    if let Some(SeekTiming { cold_ms, seek_ms }) = &report.seeking {
        lines.push(format!("playing ten minutes: {cold_ms:.1} ms; the slowest seek after that: {seek_ms:.2} ms"));
    }
    if let Some(walk) = &report.stream {
        let [peak, whole, last, needed] =
            [walk.peak_bytes, walk.whole_bytes, walk.final_bytes, walk.final_needed_bytes].map(byte_size);
        let share = 100.0 * walk.peak_bytes as f64 / walk.whole_bytes.max(1) as f64;
        lines.extend([
            format!("streaming through {} rooms: at most {peak} of {whole} ({share:.1}%)", walk.rooms),
            format!("it ends with {last}, for rooms that need {needed}"),
        ]);
    }
    lines.extend(report.window.iter().flat_map(window_lines));
    lines
}

fn window_lines(report: &WindowBenchReport) -> Vec<String> {
    let WindowBenchReport { panels_ms, reload_ms, change_ms, script_ms, texture_ms, resident_bytes: sizes, drag } =
        report;
    let mut lines = vec![
        format!("the window's panels: {panels_ms:.2} ms"),
        format!("to the picture: {reload_ms:.1} ms for a full load, {change_ms:.1} ms for a change on disk"),
    ];
    lines.extend(script_ms.map(|time| format!("to the picture from a saved script: {time:.1} ms")));
    lines.extend(texture_ms.map(|time| format!("to the picture from a saved texture: {time:.1} ms")));
    if let [Some(first), Some(most), Some(last)] =
        [sizes.first(), sizes.iter().max(), sizes.last()].map(|bytes| bytes.copied().map(byte_size))
    {
        lines.push(format!("memory: {first} at first, {most} at most, {last} after {} reloads", sizes.len() - 1));
    }
    if let Some(DragTiming { thing, still_ms, dragged_ms }) = drag {
        lines.push(format!("a frame in Edit mode: {still_ms:.2} ms still, {dragged_ms:.2} ms dragging {thing}"));
    }
    lines
}
