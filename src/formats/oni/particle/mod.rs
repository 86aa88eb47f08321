//! Particles: the classes that say how they look and behave (`BINA3RAP`), and the records that place them (ENVP).

mod class;
mod kinds;
mod read;
mod shelf;
mod value;

use glam::{Affine3A, Vec2};
use serde::{Deserialize, Serialize};

pub use self::class::*;
pub use self::kinds::*;
pub use self::read::layout;
pub use self::shelf::{CLASS_PREFIX, ParticleAppearance, ParticleShelf, ShelvedClass, read_class};
pub use self::value::ClassValue;

/// A particle that a level or a moving object places.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ParticleRecord {
    pub class: String,
    /// The name by which scripts command it. Records may share one.
    pub tag: String,
    /// For a moving object's particle, this is in the object's space.
    pub matrix: Affine3A,
    pub decal_size: Vec2,
    pub flags: u16,
}

impl ParticleRecord {
    /// It has no particle until a script creates one.
    pub const NOT_CREATED: u16 = 2;
    /// The size of an ENVP's element.
    pub const BYTES: usize = 0xd0;

    pub fn is_created_at_first(&self) -> bool {
        self.flags & Self::NOT_CREATED == 0
    }
}
