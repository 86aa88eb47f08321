//! The error that every parser and writer returns.

use std::fmt::{self, Display};

use crate::support::text::{grouped, printable};

/// Why some bytes cannot be read or written. It prints the place, from the file inwards, and then the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The innermost place comes first, since each caller adds its own as the error passes.
    places: Vec<String>,
    cause: Box<Cause>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Cause {
    #[error("needs {needed} bytes at offset {offset}, but the data ends at {end}")]
    CutShort { needed: usize, offset: usize, end: usize },
    #[error("cut short: {what} would run from {start} to {end}, of {length}")]
    PastTheEnd { what: &'static str, start: usize, end: usize, length: usize },
    #[error("ends after {length} bytes, before its {field}")]
    EndsBefore { field: String, length: usize },
    #[error("{count} records of {size} bytes do not fit in the {left} bytes that remain")]
    DoesNotFit { count: usize, size: usize, left: usize },
    #[error("{} {what} are over the limit of {}", grouped(*count), grouped(*limit))]
    OverLimit { what: &'static str, count: usize, limit: usize },
    #[error("names {what} {index}, but there are {count}")]
    OutOfRange { what: &'static str, index: usize, count: usize },
    #[error("has {count} entries for {expected} {what}")]
    CountMismatch { what: &'static str, count: usize, expected: usize },
    /// Records that share their bytes are refused, because they could make a small file fill the memory.
    #[error("the {what} claim {claimed}, and overlap in the {available} that there are")]
    Overlap { what: &'static str, claimed: usize, available: usize },
    #[error("its {wanted} link names instance {index}, a {found}")]
    WrongTag { wanted: String, index: usize, found: String },
    #[error("its {tag} link at offset {offset:#x} leads nowhere")]
    DeadLink { tag: String, offset: usize },
    #[error("a cycle of links leads to node {node} of {count}")]
    Cycle { node: usize, count: usize },
    #[error("has the unusable {what} {value}")]
    Unusable { what: &'static str, value: String },
    /// The text completes a sentence about the place, such as "has no frames".
    #[error("{0}")]
    Lacks(&'static str),
    #[error("not {format}: its {length} bytes do not start like one")]
    OtherFormat { format: &'static str, length: usize },
    #[error("looks like {what}, which is not supported; {advice}")]
    Unsupported { what: &'static str, advice: &'static str },
    /// Reading the file itself failed.
    #[error("{0}")]
    Unreadable(String),
}

impl Cause {
    pub fn unusable(what: &'static str, value: impl Display) -> Self {
        Self::Unusable { what, value: value.to_string() }
    }
}

impl Error {
    pub(crate) fn new(cause: Cause) -> Self {
        Self { places: Vec::new(), cause: Box::new(cause) }
    }

    pub(crate) fn unreadable(why: impl Display) -> Self {
        Self::new(Cause::Unreadable(why.to_string()))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for place in self.places.iter().rev() {
            write!(f, "{}: ", printable(place))?;
        }
        self.cause.fmt(f)
    }
}

impl std::error::Error for Error {}

pub(crate) trait Within {
    /// Names the file, instance or section in which a failure happened.
    fn within(self, place: impl Display) -> Self;
}

impl<T> Within for Result<T> {
    fn within(self, place: impl Display) -> Self {
        self.map_err(|mut error| {
            error.places.push(place.to_string());
            error
        })
    }
}

/// Returns an error with this cause, like `anyhow::bail!`.
macro_rules! fail {
    ($cause:expr) => {
        return Err($crate::formats::Error::new($cause))
    };
}

/// Returns an error with this cause unless the condition holds, like `anyhow::ensure!`.
macro_rules! require {
    ($condition:expr, $cause:expr) => {
        let holds: bool = $condition;
        if !holds {
            $crate::formats::fail!($cause);
        }
    };
}

pub(crate) use {fail, require};
