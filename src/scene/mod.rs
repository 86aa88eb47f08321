//! What every format becomes. Everything here has been validated, so indices can be trusted.

pub mod camera;
pub mod entity;
pub mod geometry;
pub mod patches;
pub mod quad;
pub mod sketch;
pub mod spatial;
pub mod texture;
pub mod volume;

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use glam::Vec3;

pub use self::camera::{Camera, Projection};
pub use self::entity::{Entity, EntityId, Line, Property, Shape};
pub use self::geometry::{Aabb, Plane, Ray};
use self::patches::Patches;
pub use self::quad::{Brief, Quad, QuadId, Rgb};
use self::spatial::SpatialIndex;
pub use self::texture::{Image, ImageId, Texture, TextureId};
pub use self::volume::{Volume, VolumeId, Volumes};
pub use crate::formats::oni::environment::{DebugName, DebugNames};
pub use crate::formats::oni::flags::QuadFlags;
pub use crate::formats::oni::octree::Octree as EngineOctree;

/// Right-handed, with y up.
#[derive(Default)]
pub struct Scene {
    pub name: String,
    /// What kind of file it came from, in words.
    pub kind: &'static str,
    pub quads: Vec<Quad>,
    /// Why each broken quad is skipped. It keeps its index, so that the others keep theirs.
    pub broken: BTreeMap<QuadId, String>,
    pub textures: Vec<Texture>,
    pub images: Vec<Image>,
    /// The faces +y, -x, +x, -z, +z.
    pub sky: [Option<ImageId>; 5],
    pub background: Rgb,
    pub names: DebugNames,
    pub script_ids: HashMap<QuadId, u32>,
    /// What else there is to say about a quad.
    pub notes: HashMap<QuadId, Vec<Property>>,
    pub volumes: Volumes,
    pub entities: Vec<Entity>,
    /// Always drawn.
    pub lines: Vec<Line>,
    /// The first is where a visit starts.
    pub viewpoints: Vec<Viewpoint>,
    /// The player's feet.
    pub start: Option<Vec3>,
    pub bounds: Aabb,
    pub scale: Scale,
    /// Present if the game's own culling can be reproduced, and its flags and materials mean something.
    pub engine: Option<Engine>,
    pub variants: Option<Variants>,
    /// Counts and other figures that only the format knows.
    pub facts: Vec<Fact>,
    pub warnings: Vec<String>,
    /// How many kinds of data could not be read. A file that is still being written has some.
    pub losses: usize,
    /// Filled by [`Scene::indexed`].
    pub derived: Derived,
}

#[derive(Default)]
pub struct Derived {
    /// Over all sound quads, whatever the file's own octree leaves out.
    pub index: SpatialIndex,
    pub patches: Patches,
    /// Sound quads that ComputeVis leaves out.
    pub helpers: Vec<QuadId>,
    census: OnceLock<Census>,
    briefs: OnceLock<Vec<Brief>>,
}

pub struct Engine {
    /// Or why it cannot be used.
    pub octree: Result<EngineOctree, String>,
    /// Names the top byte of an object id.
    pub object_kind: fn(u8) -> Option<&'static str>,
}

#[derive(Clone, Debug)]
pub struct Viewpoint {
    pub name: String,
    pub camera: Camera,
}

/// Lengths that suit the scene, in its own units.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub near: f32,
    pub far: f32,
    /// Units a second.
    pub speed: f32,
    pub eye_height: f32,
    pub metres_per_unit: Option<f32>,
}

/// Readings of a file between which the sources do not decide. Choosing another loads the scene again.
#[derive(Clone, Debug)]
pub struct Variants {
    pub title: &'static str,
    pub note: &'static str,
    pub labels: &'static [&'static str],
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub key: &'static str,
    pub value: serde_json::Value,
}

/// How many quads have each flag bit and each texture.
pub struct Census {
    by_bit: [usize; 32],
    pub by_texture: Vec<usize>,
    pub black_boxes: usize,
}

/// Anything that can be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Quad(QuadId),
    Entity(EntityId),
    Volume(VolumeId),
}

impl Default for Scale {
    fn default() -> Self {
        Self::for_size(100.0)
    }
}

impl Scale {
    /// For a scene in unknown units, about `size` across.
    pub fn for_size(size: f32) -> Self {
        let size = size.max(1.0);
        Self {
            near: size / 1000.0,
            far: size * 100.0,
            speed: size / 4.0,
            eye_height: size / 20.0,
            metres_per_unit: None,
        }
    }
}

impl Fact {
    pub fn new(key: &'static str, value: impl Into<serde_json::Value>) -> Self {
        Self { key, value: value.into() }
    }
}

impl Census {
    pub fn with_flag(&self, flag: QuadFlags) -> usize {
        self.by_bit[flag.bits().trailing_zeros() as usize % 32]
    }
}

impl Scene {
    /// Builds what queries and culling need. Every adapter ends with this.
    pub fn indexed(mut self) -> Self {
        let sound = || self.quads().filter(|(_, quad)| !quad.is_broken);
        let (index, patches) = rayon::join(
            || SpatialIndex::build(sound().map(|(id, quad)| (id.0, quad.bounds()))),
            || Patches::build(&self),
        );
        let helpers = sound().filter(|(_, quad)| !quad.is_drawn()).map(|(id, _)| id).collect();
        self.derived = Derived { index, patches, helpers, ..Derived::default() };
        self
    }

    pub fn quads(&self) -> impl Iterator<Item = (QuadId, &Quad)> + Clone {
        (0..).map(QuadId).zip(&self.quads)
    }

    pub fn quads_where(&self, wanted: impl Fn(&Quad) -> bool) -> Vec<QuadId> {
        self.quads().filter(|(_, quad)| !quad.is_broken && wanted(quad)).map(|(id, _)| id).collect()
    }

    pub fn debug_name(&self, quad: QuadId) -> Option<&DebugName> {
        self.names.get(quad.index()).filter(|name| !name.object.is_empty() || !name.file.is_empty())
    }

    /// The entity whose body a quad is part of; anything else is whole already.
    pub fn whole(&self, target: Target) -> Target {
        let Target::Quad(quad) = target else { return target };
        let owns = |entity: &Entity| matches!(&entity.shape, Shape::Quads(range) if range.contains(&quad.0));
        self.entities.iter().position(owns).map_or(target, |index| Target::Entity(EntityId(index as u32)))
    }

    /// The volume that a quad faces into.
    pub fn volume_of(&self, quad: QuadId) -> Option<VolumeId> {
        self.volumes.containing(self[quad].just_in_front())
    }

    /// For each quad, the entity whose body it is part of.
    pub fn owners(&self) -> Vec<Option<EntityId>> {
        let mut owners = vec![None; self.quads.len()];
        for (entity, id) in self.entities.iter().zip((0..).map(EntityId)) {
            if let Shape::Quads(range) = &entity.shape {
                owners[range.start as usize..range.end as usize].fill(Some(id));
            }
        }
        owners
    }

    pub fn bounds_of(&self, target: Target) -> Aabb {
        match target {
            Target::Quad(quad) => self[quad].bounds(),
            Target::Entity(entity) => self[entity].bounds,
            Target::Volume(volume) => self[volume].bounds,
        }
    }

    pub fn bounds_of_quads(&self, quads: &[QuadId]) -> Aabb {
        Aabb::around(quads.iter().flat_map(|&quad| self[quad].corners))
    }

    pub fn engine_octree(&self) -> Result<&EngineOctree, &str> {
        match &self.engine {
            Some(engine) => engine.octree.as_ref().map_err(String::as_str),
            None => Err("this kind of scene has no engine octree"),
        }
    }

    /// `furniture 12`, or the bare number where ids have no kinds.
    pub fn object_name(&self, id: u32) -> String {
        let (kind, number) = ((id >> 24) as u8, id & 0xff_ffff);
        match self.engine.as_ref().map(|engine| (engine.object_kind)(kind)) {
            Some(Some(name)) => format!("{name} {number}"),
            Some(None) => format!("kind {kind}, number {number}"),
            None => format!("object {id}"),
        }
    }

    /// How far along the ray the nearest quad is that `accept` takes.
    pub fn first_hit(&self, ray: &Ray, accept: impl Fn(&Quad) -> bool) -> Option<f32> {
        let mut nearest = None;
        self.derived.index.along(ray, |item, limit| {
            let quad = &self.quads[item as usize];
            nearest = Some(quad.intersect(ray).filter(|hit| hit.distance < limit && accept(quad))?.distance);
            nearest
        });
        nearest
    }

    /// Whether anything opaque that one can see is in the ray's way.
    pub fn blocks(&self, ray: &Ray) -> bool {
        self.first_hit(ray, |quad| quad.is_scenery() && !quad.is_transparent()).is_some()
    }

    /// One for each quad.
    pub fn briefs(&self) -> &[Brief] {
        self.derived.briefs.get_or_init(|| self.quads.iter().map(Brief::of).collect())
    }

    pub fn census(&self) -> &Census {
        self.derived.census.get_or_init(|| {
            let mut census = Census { by_bit: [0; 32], by_texture: vec![0; self.textures.len()], black_boxes: 0 };
            for quad in self.quads.iter().filter(|quad| !quad.is_broken) {
                for (bit, count) in census.by_bit.iter_mut().enumerate() {
                    *count += (quad.flags.bits() >> bit & 1) as usize;
                }
                census.by_texture[quad.texture.index()] += 1;
                census.black_boxes += usize::from(quad.is_black_box);
            }
            census
        })
    }

    /// A view of the whole scene.
    pub fn overview(&self) -> Camera {
        let size = self.bounds.size();
        let is_upright_sheet = size.z < 0.2 * size.x.min(size.y);
        let (yaw, pitch) = if is_upright_sheet { (0.0, 0.0) } else { (-35.0, -32.0) };
        Camera { yaw, pitch, ..Camera::default() }.framing(self.bounds, self.scale.near)
    }

    pub fn default_camera(&self) -> Camera {
        self.viewpoints.first().map_or_else(|| self.overview(), |viewpoint| viewpoint.camera)
    }
}

/// Declares an index into one of the scene's tables, by which the scene itself can be indexed.
macro_rules! scene_id {
    ($name:ident => $item:ty, $($field:ident).+) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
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

        impl std::ops::Index<$name> for $crate::scene::Scene {
            type Output = $item;

            fn index(&self, id: $name) -> &$item {
                &self.$($field).+[id.index()]
            }
        }
    };
}
use scene_id;
