//! `gunkview film`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::input::{InputOptions, OpenedInput, PictureSize, resolve_view};
use super::terminal;
use crate::export::frames::Frames;
use crate::export::video::{Video, VideoContainer};
use crate::frame::{FrameInput, Pace, Still};
use crate::render::{Gpu, RenderTarget, Renderer};
use crate::scene::{Camera, State, ThingKind, World};
use crate::support::paths::{folder_of, has_extension, stem_of};
use crate::support::progress::Progress;
use crate::support::text::{abridged, counted};
use crate::view::options::ViewOptions;
use crate::view::path::{CameraPath, Keyframe, TakePlayer};
use crate::view::{Display, Time, View};
use crate::viewport::Viewport;

enum FilmOutput {
    Frames(Box<Frames>),
    Video(VideoContainer),
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("course").required(true))]
pub struct FilmArguments {
    #[command(flatten)]
    input: InputOptions,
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

impl FilmArguments {
    pub fn run(self) -> Result<()> {
        let given = self.camera_path.as_deref().map(CameraPath::read).transpose()?;
        let OpenedInput { source, world, .. } = self.input.load()?;
        let destination = FilmOutput::of(&self.output, &source.identity(&world)?)?;
        let world = Arc::new(world);
        let view = resolve_view(&self.view, &world)?;
        let path = given.map_or_else(|| animation(&world, self.animation.as_deref().unwrap_or_default(), &view), Ok)?;

        if view.display.is_transparent && matches!(destination, FilmOutput::Video(container) if !container.has_alpha())
        {
            terminal::warn(&["this kind of video has no alpha; --transparent needs .webm, .gif or a folder".into()]);
        }
        terminal::warn(&path.warnings_for(&world));
        if view.time.tick != 0 && path.time_at(0.0).is_some() {
            terminal::warn(
                &["this path was recorded and has the level's time in it, so --time changes nothing".into()],
            );
        }
        let mut renderer = Renderer::new(Gpu::headless()?);
        let mut viewport = Viewport::new(&renderer.gpu, world.clone());
        let mut still = Still::new(world.clone(), view.clone(), self.picture.size);
        let mut takes = TakePlayer::overriding(view.time.start());
        let target = RenderTarget::new(&renderer.gpu, self.picture.size)?;
        let count = (path.last_tick() * self.fps / 60 + 1) as usize;
        terminal::with_progress(|progress: &Progress| {
            progress.begin("filming", count);
            let pictures = (0..count).map(|frame| {
                let tick = frame as f64 * 60.0 / f64::from(self.fps);
                let mut camera = path.at(tick as f32).unwrap_or(view.camera);
                camera.fov = self.view.fov.unwrap_or(camera.fov);
                let time = Time { tick: view.time.tick.saturating_add(tick as u32), ..view.time.clone() };
                let followed = path.target_at(tick as f32);
                let display = Display { jello: followed.or(view.display.jello), ..view.display.clone() };
                still.set_view(View { camera, display, time, lens: view.lens });
                still.annotations.shows_target = followed.is_some();
                takes.seek(&world, &path, tick as f32);
                let simulation = takes.simulation().unwrap_or(&still.simulation);
                viewport.build(FrameInput { simulation, ..still.input() }, Pace::Settled);
                viewport.draw(&mut renderer, &target);
                progress.step();
                target.read(&renderer.gpu)
            });
            match destination {
                FilmOutput::Frames(frames) => frames.write(pictures),
                FilmOutput::Video(container) => {
                    let video = Video {
                        container,
                        size: target.size,
                        fps: self.fps,
                        is_transparent: view.display.is_transparent,
                    };
                    video.write(&self.output, pictures)
                }
            }
        })?;
        terminal::print([format!("{}: {} at {} a second", self.output.display(), counted(count, "picture"), self.fps)])
    }
}

fn animation(world: &World, name: &str, view: &View) -> Result<CameraPath> {
    let cameras = world.things_with(ThingKind::Camera, None);
    let Some(&id) = cameras.iter().find(|&&id| world[id].label.eq_ignore_ascii_case(name)) else {
        let known =
            if cameras.is_empty() { "none".into() } else { abridged(cameras.iter().map(|&id| &world[id].label), 40) };
        bail!("{} has no camera animation '{name}'; it has {known}", world.name);
    };
    let state = State::stored(world);
    let mut path = CameraPath::default();
    for tick in 0..world[id].rig.frames(&world.clips) {
        let pose = state.posed(world, id, tick).first().copied().unwrap_or_default();
        path.set(Keyframe::new(tick, Camera { fov: view.camera.fov, ..Camera::at(pose) }));
    }
    Ok(path)
}

impl FilmOutput {
    fn of(output: &Path, identity: &str) -> Result<Self> {
        let ends_in_a_slash = output.to_string_lossy().ends_with(std::path::is_separator);
        if !ends_in_a_slash && !output.is_dir() {
            if let Some(container) = VideoContainer::of(output) {
                return Ok(Self::Video(container));
            }
            if has_extension(output, "png") {
                return Frames::prepare(folder_of(output), stem_of(output), identity).map(Box::new).map(Self::Frames);
            }
            ensure!(
                !looks_like_a_file(output),
                "{}: a video must end in .mp4, .mov, .mkv, .webm or .gif. For a folder of this name, end it with a slash",
                output.display()
            );
        }
        Frames::prepare(output, "frame".into(), identity).map(Box::new).map(Self::Frames)
    }
}

/// Whether a path seems to name a file. `tour.avi` and `tour.h264` do, while `take.2` and `tour.v2` are folders.
fn looks_like_a_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let letters = extension.chars().filter(char::is_ascii_alphabetic).count();
    path.is_file() || matches!((extension.len(), letters), (2, 2) | (3 | 4, 1..))
}
