//! `gunkview film`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::input::{InputOptions, OpenedInput, PictureSize, resolve_view};
use super::terminal;
use crate::export::frames::{FRAME_STEM, Frames};
use crate::export::video::VideoContainer;
use crate::film::{self, Film, FilmRenderer};
use crate::render::Gpu;
use crate::support::paths::{folder_of, has_extension, stem_of};
use crate::support::progress::Progress;
use crate::support::text::counted;
use crate::view::options::ViewOptions;
use crate::view::path::CameraPath;

enum FilmOutput {
    Frames(Box<Frames>),
    Video(VideoContainer),
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("course").args(["camera_path", "animation", "play"]).required(true).multiple(true))]
pub struct FilmArguments {
    #[command(flatten)]
    input: InputOptions,
    /// A camera path, as the window saves it
    #[arg(long = "path", id = "camera_path", value_name = "FILE")]
    camera_path: Option<PathBuf>,
    /// One of the level's camera animations
    #[arg(long, value_name = "NAME", conflicts_with = "camera_path")]
    animation: Option<String>,
    /// A folder for numbered PNGs, or a video for ffmpeg to write: .mp4, .mov, .mkv, .webm or .gif
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    picture: PictureSize,
    /// Pictures a second
    #[arg(long, value_name = "N", default_value_t = film::DEFAULT_FPS)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(film::MOST_FPS)))]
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
        let mut view = resolve_view(&self.view, &world)?;
        view.lens.is_directed &= given.is_none() && self.animation.is_none();
        let path = match (given, &self.animation) {
            (Some(path), _) => path,
            (None, Some(name)) => film::animation(&world, name, &view)?,
            (None, None) => film::of_play(&world, &view)?,
        };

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
        let film = Film { world, path, view, setup: None, fov: self.view.fov, size: self.picture.size, fps: self.fps };
        let count = film.picture_count();
        if film.has_sound() && !matches!(destination, FilmOutput::Video(container) if container.has_sound()) {
            terminal::note("this kind of film has no sound; for that, give -o a .mp4, .mov, .mkv or .webm");
        }
        let renderer = FilmRenderer::new(film, Gpu::headless()?)?;
        let warnings = terminal::with_progress(|progress: &Progress| match destination {
            FilmOutput::Frames(frames) => frames.write(renderer.pictures(progress)).map(|()| Vec::new()),
            FilmOutput::Video(container) => {
                let (video, warnings) = renderer.stage_video(container, &self.output, progress)?;
                video.commit().map(|_| warnings)
            }
        })?;
        terminal::warn(&warnings);
        terminal::print([format!("{}: {} at {} a second", self.output.display(), counted(count, "picture"), self.fps)])
    }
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
        Frames::prepare(output, FRAME_STEM.into(), identity).map(Box::new).map(Self::Frames)
    }
}

/// Whether a path seems to name a file. `tour.avi` and `tour.h264` do, while `take.2` and `tour.v2` are folders.
fn looks_like_a_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let letters = extension.chars().filter(char::is_ascii_alphabetic).count();
    path.is_file() || matches!((extension.len(), letters), (2, 2) | (3 | 4, 1..))
}
