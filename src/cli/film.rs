//! `gunkview film`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::UVec2;
use image::RgbaImage;

use super::input::{Input, PictureSize, resolve_view};
use super::terminal;
use crate::files::Files;
use crate::render::{Gpu, Renderer, Target};
use crate::scene::{Camera, Kind, State, World};
use crate::stage::{Moment, Pace};
use crate::support::paths::{folder_of, has_extension, stem_of};
use crate::support::progress::Progress;
use crate::support::staged::StagedFile;
use crate::support::text::{abridged, counted};
use crate::view::View;
use crate::view::options::ViewOptions;
use crate::view::path::{self, CameraPath, Keyframe};
use crate::viewport::Viewport;

struct Container {
    extension: &'static str,
    /// What follows the input on ffmpeg's command line.
    arguments: &'static [&'static str],
}

/// Players expect colour at half the resolution, which needs even sides.
const EVEN_420: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p";
const CONTAINERS: [Container; 5] = [
    Container { extension: "mp4", arguments: &["-vf", EVEN_420, "-f", "mp4"] },
    Container { extension: "mov", arguments: &["-vf", EVEN_420, "-f", "mov"] },
    Container { extension: "mkv", arguments: &["-vf", EVEN_420, "-f", "matroska"] },
    Container { extension: "webm", arguments: &["-vf", EVEN_420, "-f", "webm"] },
    Container { extension: "gif", arguments: &["-f", "gif"] },
];

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("course").required(true))]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// A camera path, as the window saves it
    #[arg(long = "path", id = "camera_path", value_name = "FILE", group = "course")]
    camera_path: Option<PathBuf>,
    /// One of the level's camera animations
    #[arg(long, value_name = "NAME", group = "course")]
    animation: Option<String>,
    /// A folder for numbered PNGs, or a video for ffmpeg to write: .mp4, .mov, .mkv, .webm or .gif
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    picture: PictureSize,
    /// Pictures a second
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=240))]
    fps: u32,
    #[command(flatten)]
    view: ViewOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let read = |file: &Path| -> Result<CameraPath> {
            let bytes = Files::disk().read_start(file, path::MOST_BYTES + 1)?;
            CameraPath::parse(&bytes).with_context(|| file.display().to_string())
        };
        let given = self.camera_path.as_deref().map(read).transpose()?;
        let world = Arc::new(self.input.load()?.world);
        let view = resolve_view(&self.view, &world)?;
        let path = given.map_or_else(|| animation(&world, self.animation.as_deref().unwrap_or_default(), &view), Ok)?;

        let mut renderer = Renderer::new(Gpu::headless()?);
        let (mut viewport, target) =
            (Viewport::new(&renderer.gpu, world), Target::new(&renderer.gpu, self.picture.size)?);
        let count = (path.last_tick() * self.fps / 60 + 1) as usize;
        terminal::with_progress(|progress: &Progress| {
            progress.begin("filming", count);
            let mut pictures = (0..count).map(|frame| {
                let tick = frame as f64 * 60.0 / f64::from(self.fps);
                let mut camera = path.at(tick as f32).unwrap_or(view.camera);
                camera.fov = self.view.fov.unwrap_or(camera.fov);
                let moment = Moment::from(View { camera, time: view.time.saturating_add(tick as u32), ..view.clone() });
                viewport.draw(&mut renderer, &target, &moment, Pace::Settled);
                progress.step();
                target.read(&renderer.gpu)
            });
            match CONTAINERS.iter().find(|container| has_extension(&self.output, container.extension)) {
                Some(container) => write_video(&self.output, container, target.size, self.fps, &mut pictures),
                None => write_pictures(&self.output, &mut pictures),
            }
        })?;
        terminal::print([format!("{}: {} at {} a second", self.output.display(), counted(count, "picture"), self.fps)])
    }
}

fn animation(world: &World, name: &str, view: &View) -> Result<CameraPath> {
    let cameras = world.things_with(Kind::Camera, None);
    let Some(&id) = cameras.iter().find(|&&id| world[id].label.eq_ignore_ascii_case(name)) else {
        let known =
            if cameras.is_empty() { "none".into() } else { abridged(cameras.iter().map(|&id| &world[id].label), 40) };
        bail!("{} has no camera animation '{name}'; it has {known}", world.name);
    };
    let (state, mut path) = (State::stored(world), CameraPath::default());
    for tick in 0..world[id].rig.frames(&world.clips) {
        let pose = state.posed(world, id, tick).first().copied().unwrap_or_default();
        path.set(Keyframe { tick, camera: Camera { fov: view.camera.fov, ..Camera::at(pose) } });
    }
    Ok(path)
}

/// A name that ends in .png gives the pictures their stem.
fn write_pictures(output: &Path, pictures: &mut impl Iterator<Item = Result<RgbaImage>>) -> Result<()> {
    let (folder, stem) =
        if has_extension(output, "png") { (folder_of(output), stem_of(output)) } else { (output, "frame".into()) };
    let stage = |(picture, number): (Result<RgbaImage>, u32)| {
        StagedFile::png(&folder.join(format!("{stem}-{number:05}.png")), &picture?)
    };
    StagedFile::commit_all(pictures.zip(1..).map(stage).collect::<Result<_>>()?).map(drop)
}

fn write_video(
    output: &Path,
    container: &Container,
    size: UVec2,
    fps: u32,
    pictures: &mut impl Iterator<Item = Result<RgbaImage>>,
) -> Result<()> {
    let staged = StagedFile::bytes(output, &[])?;
    let mut destination = std::ffi::OsString::from("file:");
    destination.push(staged.temporary_path());
    let mut ffmpeg = Command::new("ffmpeg")
        .args(["-loglevel", "error", "-y", "-f", "rawvideo", "-pixel_format", "rgba"])
        .args(["-video_size", &format!("{}x{}", size.x, size.y), "-framerate", &fps.to_string(), "-i", "-"])
        .args(container.arguments)
        .arg(destination)
        .stdin(Stdio::piped())
        .spawn()
        .context("a video needs ffmpeg, which did not start. Install it, or give -o a folder for numbered PNGs")?;
    let mut pipe = ffmpeg.stdin.take().context("ffmpeg takes no input")?;
    let fed = pictures.try_for_each(|picture| pipe.write_all(&picture?).context("ffmpeg stopped reading"));
    drop(pipe);
    let status = ffmpeg.wait()?;
    ensure!(status.success(), "ffmpeg could not write {} ({status})", output.display());
    fed.and_then(|()| staged.commit()).map(drop)
}
