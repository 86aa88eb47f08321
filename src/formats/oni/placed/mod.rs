//! Placed objects as they are stored: the `BINACJBO` collections, with every byte kept.
//!
//! A [`Record`] is its bytes. The [`table`] says where each field lies in them, and a change rewrites only that field.

mod collection;
mod entries;
#[rustfmt::skip]
mod names;
mod record;
mod storage;
pub mod table;
pub mod xml;

pub use self::collection::Collection;
pub use self::record::{Layout, Record};
