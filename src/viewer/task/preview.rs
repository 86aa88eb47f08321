//! Small pictures for the list of levels.

use serde::{Deserialize, Serialize};

use crate::import::Source;
use crate::scene::texture::shrunk;

const LONGEST_SIDE: u32 = 96;

/// A small picture of a level that is not open. It has no pixels if the level has no picture.
#[derive(Serialize, Deserialize)]
pub struct Preview {
    pub source: Source,
    pub size: [usize; 2],
    #[serde(with = "crate::support::wire::plain_data")]
    pub rgba: Vec<u8>,
}

impl Preview {
    pub fn blank(source: Source) -> Self {
        Self { source, size: [0; 2], rgba: Vec::new() }
    }

    pub fn of(source: Source) -> Self {
        let Some(picture) = source.picture() else { return Self::blank(source) };
        let small = shrunk(&picture, LONGEST_SIDE);
        Self { source, size: [small.width() as usize, small.height() as usize], rgba: small.into_raw() }
    }
}
