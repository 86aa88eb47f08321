//! Sound on Linux, through ALSA, which also leads to PipeWire and PulseAudio.
//!
//! The library is loaded when sound is first wanted. cpal would link it, and the program would not start without it.

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use libloading::Library;

use crate::sound::{SILENCE, to_16_bits};
use crate::support::job::Job;
use crate::viewer::audio::feed::{Feed, LAG};
use crate::viewer::platform::spawn;

const RATE: u32 = 48_000;
/// A hundredth of a second.
const BLOCK_FRAMES: usize = 480;

const STREAM_PLAYBACK: c_int = 0;
const FORMAT_S16_LE: c_int = 2;
const ACCESS_RW_INTERLEAVED: c_int = 3;

type Pcm = *mut c_void;
/// The file, line, function, error number, format and arguments of a complaint.
type ErrorHandler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);

struct Alsa {
    set_error_handler: unsafe extern "C" fn(ErrorHandler) -> *mut c_void,
    open: unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int,
    set_params: unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int,
    write: unsafe extern "C" fn(Pcm, *const c_void, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int,
    delay: unsafe extern "C" fn(Pcm, *mut c_long) -> c_int,
    close: unsafe extern "C" fn(Pcm) -> c_int,
    describe: unsafe extern "C" fn(c_int) -> *const c_char,
    _library: Library,
}

/// It is never unloaded, since its plug-ins may have started threads.
static ALSA: LazyLock<Option<Alsa>> = LazyLock::new(|| Alsa::load().ok());

/// An open PCM, which is ALSA's word for a stream of samples.
struct Device {
    alsa: &'static Alsa,
    pcm: Pcm,
}

pub fn start(ui: &egui::Context, feed: Arc<Feed>) -> Job<Result<()>> {
    spawn(ui, move |_| {
        let device = Device::open().context("no sound device could be opened")?;
        let mut block = [SILENCE; BLOCK_FRAMES];
        let mut next_block_at = Instant::now();
        while feed.is_wanted() {
            feed.fill(&mut block, RATE, Instant::now() + device.delay());
            device.write(&block.map(to_16_bits)).context("the sound device has stopped")?;
            // A device that only discards or records its samples never makes the writer wait.
            if device.delay().is_zero() {
                next_block_at += duration_of(BLOCK_FRAMES as u32);
                std::thread::sleep(next_block_at.saturating_duration_since(Instant::now()));
            } else {
                next_block_at = Instant::now();
            }
        }
        Ok(())
    })
}

fn duration_of(frames: u32) -> Duration {
    Duration::from_secs(frames.into()) / RATE
}

extern "C" fn keep_quiet(_: *const c_char, _: c_int, _: *const c_char, _: c_int, _: *const c_char, _: *mut c_void) {}

impl Alsa {
    fn load() -> Result<Self, libloading::Error> {
        // SAFETY: loading the library only sets up its own state, and the types are those of its headers.
        unsafe {
            let library = Library::new("libasound.so.2")?;
            Ok(Self {
                set_error_handler: *library.get(b"snd_lib_error_set_local")?,
                open: *library.get(b"snd_pcm_open")?,
                set_params: *library.get(b"snd_pcm_set_params")?,
                write: *library.get(b"snd_pcm_writei")?,
                recover: *library.get(b"snd_pcm_recover")?,
                delay: *library.get(b"snd_pcm_delay")?,
                close: *library.get(b"snd_pcm_close")?,
                describe: *library.get(b"snd_strerror")?,
                _library: library,
            })
        }
    }

    fn check(&self, status: c_int) -> Result<()> {
        // SAFETY: every number has a text, which ends in NUL and is never freed.
        ensure!(status >= 0, "{}", unsafe { CStr::from_ptr((self.describe)(status)) }.to_string_lossy());
        Ok(())
    }
}

impl Device {
    fn open() -> Result<Self> {
        let alsa = ALSA.as_ref().context("libasound.so.2 is not installed")?;
        let mut pcm = std::ptr::null_mut();
        // SAFETY: the name ends in NUL. The handler is for this thread alone, and keeps ALSA off the terminal.
        alsa.check(unsafe {
            (alsa.set_error_handler)(keep_quiet);
            (alsa.open)(&raw mut pcm, c"default".as_ptr(), STREAM_PLAYBACK, 0)
        })?;
        let device = Self { alsa, pcm };
        let [channels, buffer_microseconds] = [2, LAG.as_micros() as c_uint];
        let may_resample = 1;
        // SAFETY: the PCM is open.
        alsa.check(unsafe {
            (alsa.set_params)(
                pcm,
                FORMAT_S16_LE,
                ACCESS_RW_INTERLEAVED,
                channels,
                RATE,
                may_resample,
                buffer_microseconds,
            )
        })?;
        Ok(device)
    }

    /// How long it is until the next frame that is written is heard.
    fn delay(&self) -> Duration {
        let mut frames = 0;
        // SAFETY: the PCM is open.
        let status = unsafe { (self.alsa.delay)(self.pcm, &raw mut frames) };
        duration_of(u32::try_from(frames).ok().filter(|_| status >= 0).unwrap_or(0))
    }

    /// Waits until the device has room. If it has run dry, the rest of the block is dropped and it starts again.
    fn write(&self, mut frames: &[[i16; 2]]) -> Result<()> {
        while !frames.is_empty() {
            // SAFETY: the PCM is open for frames of this layout, and there are as many as it is told.
            let written = unsafe { (self.alsa.write)(self.pcm, frames.as_ptr().cast(), frames.len() as c_ulong) };
            let Ok(count) = usize::try_from(written) else {
                let is_silent = 1;
                // SAFETY: the PCM is open.
                return self.alsa.check(unsafe { (self.alsa.recover)(self.pcm, written as c_int, is_silent) });
            };
            frames = &frames[count..];
        }
        Ok(())
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: the PCM is open, and is not used again.
        unsafe { (self.alsa.close)(self.pcm) };
    }
}
