//! Parses the games' file formats into typed, validated records, and writes some of them back. Nothing here opens a
//! file.

pub mod ati;
pub(crate) mod bsl;
mod error;
pub mod ff7;
pub(crate) mod fields;
pub(crate) mod limits;
pub(crate) mod oni;
pub(crate) mod reader;

pub use self::error::Error;
pub(crate) use self::error::{Cause, Result, Within, fail, require};

#[cfg(target_endian = "big")]
compile_error!("records are copied straight from little-endian files");
