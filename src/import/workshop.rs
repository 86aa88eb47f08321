//! What a loaded level keeps so that edits can be shown without reading its files again.

use serde::{Deserialize, Serialize};

use crate::edit::Records;
use crate::formats::fields::ClassKind;
use crate::scene::rig::Rig;
use crate::scene::{ThingKind, World};

#[derive(Serialize, Deserialize)]
pub struct Workshop {
    /// The records as the files have them.
    pub stored: Records,
    /// The records that the world was loaded with.
    pub loaded: Records,
}

pub struct Revision {
    /// `None` if nothing can be shown before the files are read again.
    pub world: Option<World>,
    /// Whether the records name something, such as a texture, that only another load can bring.
    pub needs_files: bool,
}

impl Workshop {
    /// The world that `records` give. It shares all that it can with `shown`, which this workshop made or came with.
    pub fn revise(&self, _shown: &World, _records: &Records) -> Revision {
        Revision { world: None, needs_files: true }
    }

    /// The names of the classes of a kind that are in the level's files, sorted.
    pub fn classes(&self, _kind: ClassKind) -> &[String] {
        &[]
    }

    /// How a character, a weapon or a power-up of this class looks at the origin. Its meshes are the world's.
    pub fn model(&self, _kind: ThingKind, _class: &str) -> Option<Rig> {
        None
    }
}
