//! The sound device. On each platform, `start` gives a job that opens it, and plays a feed for as long as that is wanted.
//! The job's error ends the sentence "There is no sound, because".

#[cfg(not(any(windows, target_os = "macos", target_family = "wasm")))]
#[path = "alsa.rs"]
mod device;
#[cfg(any(windows, target_os = "macos"))]
#[path = "cpal.rs"]
mod device;
#[cfg(target_family = "wasm")]
#[path = "web_audio.rs"]
mod device;

pub(in crate::viewer) use self::device::start;
