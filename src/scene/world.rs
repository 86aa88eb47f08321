//! A level, whichever game it is from.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::derived::Derived;
use super::look::{Backdrop, Look};
use super::repertoire::Repertoire;
use super::thing::{Event, EventAction};
use super::*;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::objects::{BakedType, object_number};
use crate::formats::oni::octree::Octree;
use crate::script::Program;
use crate::support::shared::Shared;

/// A world's space is right-handed, with y up. A clone is cheap, since it shares all that is large.
///
/// A worker in a browser posts a whole world to the page in a binary format that does not describe itself. So nothing
/// in it may use serde's `flatten`, `untagged` or `skip_serializing_if`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct World {
    pub name: String,
    pub quads: Shared<Vec<Quad>>,
    /// Why each broken quad is skipped. A broken quad keeps its index, so that the others keep theirs.
    pub broken: Shared<BTreeMap<QuadId, String>>,
    pub textures: Shared<Vec<Texture>>,
    pub images: Shared<Vec<Image>>,
    pub meshes: Shared<Vec<Mesh>>,
    pub clips: Shared<Vec<Clip>>,
    pub things: Things,
    pub volumes: Arc<Volumes>,
    /// Lines that are drawn without any overlay, such as a walkmesh's edges.
    pub lines: Vec<ThingLine>,
    pub backdrop: Backdrop,
    pub look: Look,
    /// The camera starts at the first of these.
    pub viewpoints: Vec<Viewpoint>,
    /// The position of the player's feet, before any script runs.
    pub start: Option<Vec3>,
    /// The box around everything that is drawn.
    pub bounds: Aabb,
    /// The box that an overview frames, which leaves out small pieces that lie far from the rest.
    pub main_bounds: Aabb,
    pub scale: Scale,
    /// The part that only a level of Oni has.
    pub oni: Option<OniLevel>,
    pub load: LoadReport,
    /// Filled by [`World::indexed`].
    pub derived: Derived,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Viewpoint {
    pub name: String,
    pub camera: Camera,
    /// The thing along whose path the camera travels.
    pub ride: Option<ThingId>,
}

/// The names that a quad had in the tool that built the level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct QuadName<'a> {
    pub object: &'a str,
    pub file: &'a str,
}

/// How many quads have each flag bit and each texture.
pub struct Census {
    by_bit: [usize; 32],
    pub by_texture: Vec<usize>,
    /// Every bit that some quad has.
    pub surfaces: Surface,
    /// Whether the file gave any quad flags of its own.
    pub has_stored_flags: bool,
}

/// Anything that can be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Quad(QuadId),
    Thing(ThingId),
    Volume(VolumeId),
    /// A tile of the backdrop's painting.
    Tile(painting::TileId),
}

impl Item {
    pub fn thing(self) -> Option<ThingId> {
        if let Self::Thing(id) = self { Some(id) } else { None }
    }
}

impl Census {
    pub fn with_flag(&self, flag: QuadFlags) -> usize {
        self.by_bit[flag.bits().trailing_zeros() as usize % 32]
    }
}

impl World {
    pub fn quads(&self) -> impl Iterator<Item = (QuadId, &Quad)> + Clone {
        (0..).map(QuadId).zip(&self.quads)
    }

    pub fn things(&self) -> impl Iterator<Item = (ThingId, &Thing)> + Clone {
        (0..).map(ThingId).zip(&self.things)
    }

    pub fn key_of(&self, thing: ThingId) -> &ThingKey {
        &self.derived.of_things.keys[thing.index()]
    }

    pub fn find(&self, key: &ThingKey) -> Option<ThingId> {
        let by_key = || self.derived.of_things.keys.iter().cloned().zip((0..).map(ThingId)).collect();
        self.derived.of_things.by_key.get_or_init(by_key).get(key).copied()
    }

    pub fn player(&self) -> Option<ThingId> {
        self.things().find(|(_, thing)| thing.is_player()).map(|(id, _)| id)
    }

    /// The things that a frame has to visit. Most things of a large level are markers, which are skipped unless
    /// `with_markers` is set.
    pub fn things_to_show(&self, with_markers: bool) -> impl Iterator<Item = (ThingId, &Thing)> {
        let (all, some) = if with_markers { (self.things.len(), &[][..]) } else { (0, &self.derived.substantial[..]) };
        self.things().take(all).chain(some.iter().map(|&id| (id, &self[id])))
    }

    pub fn quads_where(&self, wanted: impl Fn(&Quad) -> bool) -> Vec<QuadId> {
        self.quads().filter(|(_, quad)| !quad.is_broken() && wanted(quad)).map(|(id, _)| id).collect()
    }

    /// The things of a kind that have this id, or all of the kind if `id` is `None`.
    pub fn things_with(&self, kind: ThingKind, id: Option<u32>) -> &[ThingId] {
        self.derived.of_things.by_id.get(&(kind, id)).map_or(&[], Vec::as_slice)
    }

    pub fn targets_of(&self, event: Event) -> &[ThingId] {
        if let EventAction::Switch { kind, id, .. } = event.action { self.things_with(kind, id) } else { &[] }
    }

    /// A quad of a thing that is nothing but quads takes the thing's label and type, so that a search finds it.
    pub fn debug_name(&self, quad: QuadId) -> Option<QuadName<'_>> {
        if let Some(oni) = self.oni() {
            let name = oni.debug_names.get(quad.index())?;
            let is_empty = name.object.is_empty() && name.file.is_empty();
            return (!is_empty).then_some(QuadName { object: &name.object, file: &name.file });
        }
        let owner = &self[self.owner_of(quad)?];
        (!owner.is_marked()).then(|| QuadName { object: &owner.label, file: owner.type_name() })
    }

    pub fn script_id(&self, quad: QuadId) -> Option<u32> {
        self.oni()?.script_ids.get(&quad).copied()
    }

    /// The thing that a quad is part of.
    pub fn owner_of(&self, quad: QuadId) -> Option<ThingId> {
        self.derived.of_things.owners.get(&quad).copied()
    }

    /// Widens a quad to its thing, if that thing is nothing but quads. Any other item is returned as it is.
    pub fn whole(&self, item: Item) -> Item {
        let Item::Quad(quad) = item else { return item };
        self.owner_of(quad).filter(|&owner| matches!(self[owner].shape, Shape::Quads)).map_or(item, Item::Thing)
    }

    /// The volume that a quad faces into.
    pub fn volume_of(&self, quad: QuadId) -> Option<VolumeId> {
        self.volumes.containing(self[quad].just_in_front())
    }

    pub fn bounds_of(&self, item: Item) -> Aabb {
        match item {
            Item::Quad(quad) => self[quad].bounds(),
            Item::Thing(thing) => self[thing].bounds,
            Item::Volume(volume) => self[volume].bounds,
            Item::Tile(tile) => {
                Aabb::around(self.backdrop.painting.iter().flat_map(|painting| painting.outline_of(tile)))
            }
        }
    }

    pub fn bounds_of_quads(&self, quads: &[QuadId]) -> Aabb {
        Aabb::around(quads.iter().flat_map(|&quad| self[quad].corners))
    }

    pub fn oni(&self) -> Option<&OniLevel> {
        self.oni.as_ref()
    }

    pub fn is_oni(&self) -> bool {
        self.oni().is_some()
    }

    /// Whether its quads say what they stop, which walking, routes and the collision overlay all need.
    pub fn has_collision(&self) -> bool {
        self.is_oni()
    }

    /// The most quads that the game draws at once.
    pub fn quad_cap(&self) -> usize {
        self.oni().map_or(usize::MAX, |oni| oni.cap)
    }

    pub fn scripts(&self) -> Option<&Arc<Program>> {
        self.oni()?.scripts.as_ref()
    }

    pub fn repertoire(&self) -> Option<&Repertoire> {
        self.oni().map(|oni| &*oni.repertoire)
    }

    /// What the game's menu calls one of its levels, which need not be this one.
    pub fn title_of(&self, level: &str) -> Option<&String> {
        self.oni()?.titles.get(level)
    }

    pub fn engine_octree(&self) -> Result<&Octree, &str> {
        let oni = self.oni().ok_or("this kind of file has no engine octree")?;
        oni.octree.as_ref().map_err(String::as_str)
    }

    /// Names the object whose id a quad carries, such as `door 7`.
    pub fn object_name(&self, id: u32) -> String {
        match BakedType::of_id(id) {
            _ if !self.is_oni() => format!("object {id}"),
            Some(known) => format!("{} {}", known.name(), object_number(id)),
            None => format!("kind {}, number {}", id >> 24, object_number(id)),
        }
    }

    /// How far along the ray the nearest quad is that `accept` takes.
    pub fn first_hit(&self, ray: &Ray, accept: impl Fn(QuadId, &Quad) -> bool) -> Option<f32> {
        self.first_quad(ray, accept).map(|(_, distance)| distance)
    }

    /// The nearest quad that `accept` takes, and how far along the ray it is.
    pub fn first_quad(&self, ray: &Ray, accept: impl Fn(QuadId, &Quad) -> bool) -> Option<(QuadId, f32)> {
        let mut nearest = None;
        self.derived.index.along(ray, |item, limit| {
            let id = QuadId(item);
            let quad = &self.quads[item as usize];
            let hit = quad.intersect(ray).filter(|hit| hit.distance < limit && accept(id, quad))?;
            nearest = Some((id, hit.distance));
            Some(hit.distance)
        });
        nearest
    }

    /// The summary of each quad, by the quad's index.
    pub fn summaries(&self) -> &[QuadSummary] {
        self.derived.of_quads.summaries.get_or_init(|| self.quads.iter().map(QuadSummary::of).collect())
    }

    /// The quads that are in no leaf of the engine's octree. The engine finds quads only there, so nothing collides
    /// with these.
    pub fn unlisted(&self) -> &QuadSet {
        self.derived.of_quads.unlisted.get_or_init(|| {
            let mut quads = QuadSet::with_capacity(self.quads.len());
            if let Ok(octree) = self.engine_octree() {
                quads.extend(octree.leaves.iter().flat_map(|leaf| octree.quads_of(leaf)).map(|&quad| quad as usize));
                quads.toggle_range(..);
            }
            quads
        })
    }

    pub fn census(&self) -> &Census {
        self.derived.of_quads.census.get_or_init(|| {
            let by_texture = vec![0; self.textures.len()];
            let mut census =
                Census { by_bit: [0; 32], by_texture, surfaces: Surface::empty(), has_stored_flags: false };
            for quad in self.quads.iter().filter(|quad| !quad.is_broken()) {
                for (bit, count) in census.by_bit.iter_mut().enumerate() {
                    *count += (quad.flags.bits() >> bit & 1) as usize;
                }
                census.by_texture[quad.texture.index()] += 1;
                census.surfaces |= quad.surface;
                census.has_stored_flags |= !quad.stored_flags.is_empty();
            }
            census
        })
    }

    pub fn has_textures(&self) -> bool {
        self.textures.iter().any(|texture| texture.real_name().is_some())
    }

    /// A view of the whole world.
    pub fn overview(&self) -> Camera {
        let size = self.main_bounds.size();
        let is_upright_sheet = size.z < 0.2 * size.x.min(size.y);
        let (yaw, pitch) = if is_upright_sheet { (0.0, 0.0) } else { (-35.0, -32.0) };
        Camera { yaw, pitch, ..Camera::default() }.framing(self.main_bounds, self.scale.near)
    }

    pub fn default_camera(&self) -> Camera {
        let first = self.viewpoints.first().filter(|viewpoint| viewpoint.ride.is_none());
        first.map_or_else(|| self.overview(), |viewpoint| viewpoint.camera)
    }
}

macro_rules! indexed_by {
    ($($id:ty => $item:ty, $($field:ident).+;)+) => {$(
        impl std::ops::Index<$id> for World {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$($field).+[id.index()]
            }
        }
    )+};
}

indexed_by! {
    QuadId => Quad, quads;
    TextureId => Texture, textures;
    ImageId => Image, images;
    MeshId => Mesh, meshes;
    ClipId => Clip, clips;
    ThingId => Thing, things;
    VolumeId => Volume, volumes.all;
}
