//! A film as a video, which ffmpeg encodes.

use std::env;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use glam::UVec2;
use image::RgbaImage;

use crate::support::paths::has_extension;
use crate::support::staged::StagedFile;

/// The ffmpeg filter that pads and converts the pictures. Video players expect colour at half the resolution, which
/// needs even sides. They also assume BT.709, while ffmpeg converts to BT.601 unless it is told otherwise.
const TO_BT709: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=black@0,scale=out_color_matrix=bt709:out_range=tv";
const BT709_TAGS: [&str; 8] =
    ["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709", "-color_range", "tv"];
/// Each picture gets its own palette, since one for the whole film would keep all of them in memory.
const TO_PALETTE: &str = "split[picture][copy];[copy]palettegen=stats_mode=single[palette];\
                          [picture][palette]paletteuse=new=1:dither=bayer:bayer_scale=5";
const MOST_COMPLAINT_BYTES: u64 = 1 << 16;
/// The system's loader prints these about a program's libraries and then runs it anyway, so they are not errors.
const LOADER_REMARKS: [&str; 2] = ["no version information available", "ld.so: "];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VideoContainer {
    Mp4,
    Mov,
    Matroska,
    WebM,
    Gif,
}

pub struct Video {
    pub container: VideoContainer,
    pub size: UVec2,
    pub fps: u32,
    pub is_transparent: bool,
    pub track: Option<SoundTrack>,
}

pub struct SoundTrack {
    /// Bare samples of 16 bits, for the left and the right in turn. The file is never committed.
    pub samples: StagedFile,
}

impl SoundTrack {
    /// Every container's encoder takes this rate, and it puts a whole number of frames in a tick.
    pub const RATE: u32 = 48_000;
}

/// Keeps ffmpeg from reading a path as an option or an address.
fn file_argument(path: &Path) -> OsString {
    let mut argument = OsString::from("file:");
    argument.push(path);
    argument
}

pub fn is_ffmpeg_installed() -> bool {
    let program = format!("ffmpeg{}", env::consts::EXE_SUFFIX);
    env::var_os("PATH").is_some_and(|folders| env::split_paths(&folders).any(|folder| folder.join(&program).is_file()))
}

impl VideoContainer {
    pub const ALL: [Self; 5] = [Self::Mp4, Self::WebM, Self::Gif, Self::Mov, Self::Matroska];

    pub fn of(path: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|container| has_extension(path, &container.extension()))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Mp4 => "MP4",
            Self::Mov => "MOV",
            Self::Matroska => "MKV",
            Self::WebM => "WebM",
            Self::Gif => "GIF",
        }
    }

    pub fn extension(self) -> String {
        self.name().to_lowercase()
    }

    pub fn has_alpha(self) -> bool {
        matches!(self, Self::WebM | Self::Gif)
    }

    pub fn has_sound(self) -> bool {
        self != Self::Gif
    }

    fn muxer(self) -> &'static str {
        match self {
            Self::Mp4 => "mp4",
            Self::Mov => "mov",
            Self::Matroska => "matroska",
            Self::WebM => "webm",
            Self::Gif => "gif",
        }
    }
}

impl Video {
    fn command(&self, output: &Path) -> Command {
        let Self { container, size, fps, is_transparent, ref track } = *self;
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-loglevel", "error", "-xerror", "-y", "-f", "rawvideo", "-pixel_format", "rgba"]);
        ffmpeg.args(["-video_size", &format!("{}x{}", size.x, size.y), "-framerate", &fps.to_string(), "-i", "-"]);
        if let Some(track) = track {
            ffmpeg.args(["-f", "s16le", "-ar", &SoundTrack::RATE.to_string(), "-ac", "2", "-i"]);
            ffmpeg.arg(file_argument(track.samples.temporary_path()));
            if container == VideoContainer::Matroska {
                ffmpeg.args(["-c:a", "flac"]);
            }
        }
        if container == VideoContainer::Gif {
            ffmpeg.args(["-vf", TO_PALETTE]);
        } else {
            let format = if is_transparent && container.has_alpha() { "yuva420p" } else { "yuv420p" };
            ffmpeg.args(["-vf", &format!("{TO_BT709},format={format}")]).args(BT709_TAGS);
        }
        ffmpeg.args(["-f", container.muxer()]).arg(file_argument(output));
        ffmpeg.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        ffmpeg
    }

    /// Encodes the whole video, which then waits under a temporary name beside `output`.
    pub fn stage(&self, output: &Path, mut pictures: impl Iterator<Item = Result<RgbaImage>>) -> Result<StagedFile> {
        let staged = StagedFile::bytes(output, &[])?;
        let (mut pipe, mut errors) = staged
            .start_writer(self.command(staged.temporary_path()))
            .context("a video needs ffmpeg, which did not start. Install it, or give -o a folder for numbered PNGs")?;
        // A thread reads the errors meanwhile, since ffmpeg would stall on a full pipe.
        let listener = std::thread::spawn(move || {
            let mut start = Vec::new();
            (&mut errors).take(MOST_COMPLAINT_BYTES).read_to_end(&mut start)?;
            io::copy(&mut errors, &mut io::sink()).map(|_| String::from_utf8_lossy(&start).into_owned())
        });
        let mut has_stopped_reading = false;
        let drawn = pictures.try_for_each(|picture| {
            pipe.write_all(&picture?).inspect_err(|_| has_stopped_reading = true).context("ffmpeg stopped reading")
        });
        drop(pipe);
        let complaints = listener.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        let status = staged.wait_for_writer()?;
        if drawn.is_err() && !has_stopped_reading {
            return drawn.map(|()| staged);
        }
        // On a full disk, ffmpeg 5.1 prints its error and exits with 0.
        let is_ffmpegs_own =
            |line: &&str| !line.trim().is_empty() && !LOADER_REMARKS.iter().any(|words| line.contains(words));
        if let Some(first) = complaints.lines().find(is_ffmpegs_own) {
            bail!("ffmpeg could not write {}: {first}", output.display());
        }
        let has_written = staged.temporary_path().metadata().is_ok_and(|file| file.len() > 0);
        ensure!(status.success() && has_written, "ffmpeg could not write {} ({status})", output.display());
        drawn.map(|()| staged)
    }
}
