//! Measures the window without opening one: its panels, its memory over many reloads, and a drag.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::{UVec2, Vec3};
use serde::Serialize;

use super::{WARM_UP, milliseconds, percentile};
use crate::formats::oni::texels::{TexelLayout, TexelType};
use crate::formats::oni::texture::StoredImage;
use crate::formats::oni::write;
use crate::render::{Gpu, Renderer};
use crate::scene::World;
use crate::scene::texture::TextureState;
use crate::script::SourceFile;
use crate::support::memory;
use crate::support::progress::Progress;
use crate::viewer::{Launch, Offscreen};

const FRAMES: usize = 100;
const MOST_SAVES: usize = 25;
const DRAGGED_FRAMES: usize = 40;
/// How far a dragged thing moves in a frame, in units. The whole drag is short, so that it stays in its room.
const DRAG_STRIDE: f32 = 0.1;
/// Once in this many reloads, the built-in level is opened in between.
const SWITCH_LEVEL_EVERY: usize = 5;

#[derive(Serialize)]
pub struct WindowBenchReport {
    /// The time to lay out the panels and make their triangles, with the outliner open.
    pub panels_ms: f64,
    /// The time from asking for a reload until the picture is drawn.
    pub reload_ms: f64,
    /// The same time after a change on disk that leaves the quads as they are.
    pub change_ms: f64,
    /// The same time after a script has been saved. `None` for a level of another game.
    pub script_ms: Option<f64>,
    /// The same time after a texture's .oni has been saved. `None` for a level that takes no such file.
    pub texture_ms: Option<f64>,
    /// The resident memory after the first load, and after each reload.
    pub resident_bytes: Vec<u64>,
    /// `None` for a level that has no flag or character.
    pub drag: Option<DragTiming>,
}

/// Whole frames of the window in Edit mode, as medians.
#[derive(Serialize)]
pub struct DragTiming {
    pub thing: String,
    pub still_ms: f64,
    pub dragged_ms: f64,
}

pub fn run(
    launch: impl Fn() -> Result<Launch>,
    size: UVec2,
    reloads: usize,
    progress: &Progress,
) -> Result<WindowBenchReport> {
    let gpu = Gpu::headless()?;
    let open = |launch: Launch| Offscreen::open(Renderer::new(gpu.clone()), launch, size);
    let mut window = open(launch()?)?;
    let panels: Vec<Duration> = (0..WARM_UP + FRAMES).map(|_| window.frame()).collect::<Result<_>>()?;
    let mut resident_bytes = Vec::from_iter(memory::resident_bytes());
    let mut full_loads = Vec::new();
    let mut changes = Vec::new();
    progress.begin("reloading", reloads);
    for count in 1..=reloads {
        if count % SWITCH_LEVEL_EVERY == 0 {
            window.leave_and_return()?;
        }
        changes.push(timed(|| window.take_up_change("any other file".as_ref()))?);
        full_loads.push(timed(|| window.reload())?);
        resident_bytes.extend(memory::resident_bytes());
        progress.step();
    }
    progress.begin("dragging", 0);
    let scripts = window.scripts().map(<[_]>::to_vec);
    let texture = window.world().and_then(paintable_texture);
    let drag = time_drag(&mut window)?;
    drop(window);
    let script_ms = scripts.map(|scripts| time_saved_script(&scripts, launch()?, open, reloads)).transpose()?;
    let texture_ms = texture.map(|texture| time_saved_texture(texture, launch()?, open, reloads)).transpose()?;
    Ok(WindowBenchReport {
        panels_ms: median(&panels[WARM_UP..]),
        reload_ms: median(&full_loads),
        change_ms: median(&changes),
        script_ms,
        texture_ms: texture_ms.flatten(),
        resident_bytes,
        drag,
    })
}

/// The level is opened with copies of its scripts and with one more, which is written again and again.
fn time_saved_script(
    scripts: &[SourceFile],
    mut launch: Launch,
    open: impl Fn(Launch) -> Result<Offscreen>,
    reloads: usize,
) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    for (index, script) in scripts.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{index:03}.bsl")), &script.text)?;
    }
    let file = folder.path().canonicalize()?.join("saved.bsl");
    let save = |count: usize| std::fs::write(&file, format!("func void saved_again {{ sleep {count} }}"));
    save(0)?;
    launch.load_options.scripts = Some(folder.path().into());
    time_saves(&mut open(launch)?, &file, save, reloads)
}

/// The name and the size of the first solid texture that a quad of an Oni level shows.
fn paintable_texture(world: &World) -> Option<(String, [u32; 2])> {
    let drawn = world.quads.iter().filter(|quad| world.is_oni() && quad.is_drawn());
    drawn.map(|quad| &world[quad.texture]).find_map(|texture| {
        let TextureState::Stored { size, .. } = texture.state else { return None };
        let is_a_file_name = texture.name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        (is_a_file_name && !texture.is_translucent).then(|| (texture.name.clone(), size))
    })
}

/// The level is opened under a package that replaces one of its textures, which is painted again and again.
fn time_saved_texture(
    (name, [width, height]): (String, [u32; 2]),
    mut launch: Launch,
    open: impl Fn(Launch) -> Result<Offscreen>,
    reloads: usize,
) -> Result<Option<f64>> {
    let folder = tempfile::tempdir()?;
    let package = folder.path().canonicalize()?;
    let shared = package.join("oni").join("common").join("level0_Final");
    std::fs::create_dir_all(&shared)?;
    std::fs::write(package.join("Mod_Info.cfg"), "")?;
    let file = shared.join(format!("TXMP{name}.oni"));
    let layout = TexelLayout { texel_type: TexelType::Rgb888, width, height, has_mips: true, little_endian: true };
    let painted = |count: usize| StoredImage { layout, bytes: vec![count as u8; layout.stored_bytes()] };
    let save = |count: usize| std::fs::write(&file, write::texture(&name, painted(count)));
    save(0)?;
    launch.load_options.data.push(package);
    let mut window = open(launch)?;
    let mut textures = window.world().into_iter().flat_map(|world| &world.textures);
    let is_shown = textures.any(|texture| texture.files.first().is_some_and(|first| Path::new(first) == file));
    is_shown.then(|| time_saves(&mut window, &file, save, reloads)).transpose()
}

fn time_saves(
    window: &mut Offscreen,
    file: &Path,
    save: impl Fn(usize) -> std::io::Result<()>,
    reloads: usize,
) -> Result<f64> {
    let mut times = Vec::new();
    for count in 1..=reloads.min(MOST_SAVES) {
        save(count)?;
        times.push(timed(|| window.take_up_change(file))?);
    }
    Ok(median(&times))
}

/// Still and dragged frames take turns, so that whatever else the machine does falls on both alike.
fn time_drag(window: &mut Offscreen) -> Result<Option<DragTiming>> {
    let Some((thing, start)) = window.take_hold()? else { return Ok(None) };
    let mut still = Vec::new();
    let mut dragged = Vec::new();
    for frame in 1..=WARM_UP + DRAGGED_FRAMES {
        still.push(timed(|| window.redraw())?);
        dragged.push(timed(|| window.drag(&thing, start + Vec3::X * DRAG_STRIDE * frame as f32))?);
    }
    let [still_ms, dragged_ms] = [still, dragged].map(|times| median(&times[WARM_UP..]));
    Ok(Some(DragTiming { thing: thing.to_string(), still_ms, dragged_ms }))
}

fn median(times: &[Duration]) -> f64 {
    milliseconds(percentile(times, 50, |&took| took))
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let started = Instant::now();
    work().map(|()| started.elapsed())
}
