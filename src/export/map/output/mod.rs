//! The two files that a [`Sheet`](super::sheet::Sheet) can become.

pub mod png;
pub mod svg;
