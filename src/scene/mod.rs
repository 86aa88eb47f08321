//! What every format becomes. Everything here has been validated, so indices can be trusted.
//!
//! A [`World`] never changes once it is loaded. A [`State`] holds what differs from it, and poses its things at a tick.

pub mod approach;
pub mod camera;
pub mod clip;
mod derived;
pub mod facts;
pub mod geometry;
pub mod key;
mod load_report;
pub mod look;
pub mod mesh;
pub mod oni;
pub mod painting;
pub mod particles;
pub mod patches;
pub mod property;
pub mod quad;
pub mod repertoire;
pub mod rig;
pub mod screen;
pub mod sketch;
pub mod sound;
pub mod spatial;
pub mod state;
pub mod texture;
pub mod thing;
pub mod volume;
mod world;

pub use self::camera::{Camera, Projection, Scale};
pub use self::clip::{Clip, ClipId, TICKS_A_SECOND};
pub use self::geometry::{Aabb, Plane, Ray};
pub use self::key::{KeyError, RecordId, ThingKey, ThingKind};
pub use self::load_report::{LoadReport, Variants};
pub use self::mesh::{Mesh, MeshId};
pub use self::oni::OniLevel;
pub use self::property::{Property, PropertySheet, Topic};
pub use self::quad::{Quad, QuadId, QuadSet, QuadSummary, Rgb, Surface};
pub use self::state::State;
pub use self::texture::{Image, ImageId, Texture, TextureId};
pub use self::thing::{Shape, Thing, ThingData, ThingId, ThingLine, ThingState, Things};
pub use self::volume::{Volume, VolumeId, Volumes};
pub use self::world::{Item, Viewpoint, World};

/// Declares an index into one of a world's tables.
macro_rules! id {
    ($name:ident) => {
        #[derive(
            Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
        )]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}
use id;
