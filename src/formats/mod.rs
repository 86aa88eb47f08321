//! Bytes to typed, validated records, and back.

pub mod ati;
pub mod ff7;
pub(crate) mod limits;
pub(crate) mod oni;
pub(crate) mod reader;

use std::fmt::Display;

#[cfg(target_endian = "big")]
compile_error!("records are copied straight from little-endian files");

/// Why some bytes cannot be read or written: the place, from the outside in, and then the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self { message: cause.to_string() }
    }
}

pub(crate) trait Within<T> {
    /// Names the file, instance or section in which a failure happened.
    fn within(self, place: impl Display) -> Result<T>;
}

impl<T, E: Display> Within<T> for std::result::Result<T, E> {
    fn within(self, place: impl Display) -> Result<T> {
        self.map_err(|cause| Error::new(format_args!("{place}: {cause}")))
    }
}

macro_rules! fail {
    ($($message:tt)+) => {
        return Err($crate::formats::Error::new(format_args!($($message)+)))
    };
}

macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            $crate::formats::fail!($($message)+);
        }
    };
}

pub(crate) use {fail, require};

/// Reads a whole file, unless it is a device, a pipe or past the size limit.
pub(crate) fn read_file(path: &std::path::Path) -> Result<Vec<u8>> {
    let name = path.display();
    let metadata = path.metadata().within(&name)?;
    require!(metadata.is_file(), "{name}: not a regular file");
    limits::check("bytes", metadata.len() as usize, limits::FILE_BYTES).within(&name)?;
    std::fs::read(path).within(&name)
}
