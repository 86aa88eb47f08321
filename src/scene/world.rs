//! A level, whichever game it is from.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::facts::Facts;
use super::look::{Backdrop, Look};
use super::patches::Patches;
use super::spatial::SpatialIndex;
use super::thing::{Event, EventAction};
use super::*;
use crate::script::Program;
use crate::support::omission::Omission;

/// Right-handed, with y up.
#[derive(Default, Serialize, Deserialize)]
pub struct World {
    pub name: String,
    /// What the game's menu calls each level, by the name under which it is listed.
    pub titles: BTreeMap<String, String>,
    pub quads: Vec<Quad>,
    /// Why each broken quad is skipped. It keeps its index, so that the others keep theirs.
    pub broken: BTreeMap<QuadId, String>,
    pub textures: Vec<Texture>,
    pub images: Vec<Image>,
    pub meshes: Vec<Mesh>,
    pub clips: Vec<Clip>,
    pub things: Vec<Thing>,
    pub volumes: Volumes,
    pub backdrop: Backdrop,
    pub look: Look,
    pub engine: Option<Engine>,
    pub scripts: Option<Arc<Program>>,
    /// By name, where a character starts who plays each. They take the origin to the feet, and +z to the way faced.
    pub films: HashMap<String, Affine3A>,
    pub names: DebugNames,
    pub script_ids: HashMap<QuadId, u32>,
    /// What the game calls the object that has an id.
    pub object_names: HashMap<u32, String>,
    /// What else there is to say about a quad.
    pub notes: HashMap<QuadId, Vec<Property>>,
    /// Always drawn.
    pub lines: Vec<ThingLine>,
    /// The first is where a visit starts.
    pub viewpoints: Vec<Viewpoint>,
    /// The player's feet.
    pub start: Option<Vec3>,
    /// Around everything that is drawn.
    pub bounds: Aabb,
    /// What an overview frames: the same, without strays.
    pub main_bounds: Aabb,
    pub scale: Scale,
    pub variants: Option<Variants>,
    /// Counts and other figures that only the format knows.
    pub facts: Facts,
    /// Names that its files link, and that are in none of them.
    pub unresolved: BTreeSet<String>,
    /// What it was made from, the winner first.
    pub layers: Vec<crate::layers::LayerSummary>,
    /// The game's own file of this level, if packages lie over one.
    pub installed: Option<std::path::PathBuf>,
    pub warnings: Vec<String>,
    /// What the load did without, and nothing else in the world tells of.
    pub omissions: BTreeSet<Omission>,
    /// How many kinds of data could not be read. A file that is still being written has some.
    pub losses: usize,
    /// Filled by [`World::indexed`].
    pub derived: Derived,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Derived {
    /// Over all sound quads, whatever the file's own octree leaves out.
    pub index: Arc<SpatialIndex>,
    pub patches: Arc<Patches>,
    /// Sound quads that are never drawn.
    pub helpers: Vec<QuadId>,
    /// The things that are more than a marker, and so show without an overlay.
    substantial: Vec<ThingId>,
    owners: HashMap<QuadId, ThingId>,
    by_id: HashMap<(ThingKind, Option<u32>), Vec<ThingId>>,
    keys: Vec<ThingKey>,
    #[serde(skip)]
    by_key: OnceLock<HashMap<ThingKey, ThingId>>,
    #[serde(skip)]
    census: OnceLock<Census>,
    #[serde(skip)]
    summaries: OnceLock<Vec<QuadSummary>>,
    #[serde(skip)]
    unlisted: OnceLock<QuadSet>,
}

/// The rules of an engine that finds what to draw by casting rays through an octree, and whose camera turns walls
/// to jello.
#[derive(Serialize, Deserialize)]
pub struct Engine {
    /// Or why it cannot be used.
    pub octree: Result<EngineOctree, String>,
    /// Filled by [`Self::empty_regions`].
    #[serde(skip)]
    pub regions: OnceLock<Vec<Option<Aabb>>>,
    /// How far its rays go, unless scripts say otherwise.
    pub far: f32,
    /// It draws no more quads than this.
    pub cap: usize,
    /// It crashes with more transparent quads in view than this.
    pub most_transparent: usize,
    /// Outside this it neither draws nor collides.
    pub extent: Aabb,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Viewpoint {
    pub name: String,
    pub camera: Camera,
    /// The thing along whose path the camera travels.
    pub ride: Option<ThingId>,
}

/// Readings of a file between which the sources do not decide. Choosing another loads the world again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variants {
    pub title: String,
    pub note: String,
    pub labels: Vec<String>,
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Quad(QuadId),
    Thing(ThingId),
    Volume(VolumeId),
    /// Of the backdrop's painting.
    Tile(painting::TileId),
}

impl Engine {
    /// See [`EngineOctree::empty_regions`].
    pub fn empty_regions(&self) -> &[Option<Aabb>] {
        self.regions.get_or_init(|| {
            let regions = self.octree.iter().flat_map(EngineOctree::empty_regions);
            regions
                .map(|region| region.map(|cube| Aabb { min: cube.min.as_vec3(), max: cube.max().as_vec3() }))
                .collect()
        })
    }
}

impl Census {
    pub fn with_flag(&self, flag: QuadFlags) -> usize {
        self.by_bit[flag.bits().trailing_zeros() as usize % 32]
    }
}

impl World {
    /// Builds what queries and culling need. Every adapter ends with this.
    pub fn indexed(self) -> Self {
        self.indexed_after(None)
    }

    /// The same, sharing what an earlier world with the same shell has built.
    pub fn indexed_after(mut self, earlier: Option<&Self>) -> Self {
        let sound = || self.quads().filter(|(_, quad)| !quad.is_broken());
        let (index, patches) = match earlier.filter(|earlier| earlier.has_shell_of(&self)) {
            Some(Self { derived, .. }) => (derived.index.clone(), derived.patches.clone()),
            None => rayon::join(
                || Arc::new(SpatialIndex::build(sound().map(|(id, quad)| (id.0, quad.bounds())))),
                || Arc::new(Patches::build(&self.quads)),
            ),
        };
        let helpers = sound().filter(|(_, quad)| !quad.is_drawn()).map(|(id, _)| id).collect();
        let mut derived = Derived { index, patches, helpers, keys: unique_keys(&self.things), ..Derived::default() };
        let outlined: std::collections::HashSet<ThingId> = self.lines.iter().filter_map(|line| line.owner).collect();
        for (id, thing) in self.things() {
            let has_rig = thing.reach.is_some() || !thing.rig.beams.is_empty();
            derived.substantial.extend((has_rig || thing.always_shows() || outlined.contains(&id)).then_some(id));
            derived.owners.extend(thing.baked.iter().map(|&quad| (quad, id)));
            derived.by_id.entry((thing.kind, None)).or_default().push(id);
            if let Some(own) = thing.id {
                derived.by_id.entry((thing.kind, Some(own))).or_default().push(id);
            }
        }
        self.derived = derived;
        self
    }

    /// Says that the load did without something.
    pub fn leave_out(&mut self, message: String) {
        self.warnings.push(message.clone());
        self.omissions.insert(Omission::NotLoaded(message));
    }

    /// Compares all that the spatial index and the patches are made from.
    fn has_shell_of(&self, other: &Self) -> bool {
        let shell = |quad: &Quad| (quad.corners, quad.corner_count(), quad.is_broken(), quad.occludes());
        self.quads.iter().map(shell).eq(other.quads.iter().map(shell))
    }

    pub fn quads(&self) -> impl Iterator<Item = (QuadId, &Quad)> + Clone {
        (0..).map(QuadId).zip(&self.quads)
    }

    pub fn things(&self) -> impl Iterator<Item = (ThingId, &Thing)> + Clone {
        (0..).map(ThingId).zip(&self.things)
    }

    pub fn key_of(&self, thing: ThingId) -> &ThingKey {
        &self.derived.keys[thing.index()]
    }

    pub fn find(&self, key: &ThingKey) -> Option<ThingId> {
        let by_key = || self.derived.keys.iter().cloned().zip((0..).map(ThingId)).collect();
        self.derived.by_key.get_or_init(by_key).get(key).copied()
    }

    pub fn player(&self) -> Option<ThingId> {
        self.things().find(|(_, thing)| thing.is_player).map(|(id, _)| id)
    }

    /// Most things of a large level are markers, which a frame need not visit unless it shows them.
    pub fn things_to_show(&self, with_markers: bool) -> impl Iterator<Item = (ThingId, &Thing)> {
        let (all, some) = if with_markers { (self.things.len(), &[][..]) } else { (0, &self.derived.substantial[..]) };
        self.things().take(all).chain(some.iter().map(|&id| (id, &self[id])))
    }

    pub fn quads_where(&self, wanted: impl Fn(&Quad) -> bool) -> Vec<QuadId> {
        self.quads().filter(|(_, quad)| !quad.is_broken() && wanted(quad)).map(|(id, _)| id).collect()
    }

    /// Those of a kind that have an id, or without one all of the kind.
    pub fn things_with(&self, kind: ThingKind, id: Option<u32>) -> &[ThingId] {
        self.derived.by_id.get(&(kind, id)).map_or(&[], Vec::as_slice)
    }

    pub fn targets_of(&self, event: &Event) -> &[ThingId] {
        if let EventAction::Switch { kind, id, .. } = event.action { self.things_with(kind, id) } else { &[] }
    }

    pub fn debug_name(&self, quad: QuadId) -> Option<&DebugName> {
        self.names.get(quad.index()).filter(|name| !name.object.is_empty() || !name.file.is_empty())
    }

    /// The thing that a quad is part of.
    pub fn owner_of(&self, quad: QuadId) -> Option<ThingId> {
        self.derived.owners.get(&quad).copied()
    }

    /// For a quad of a thing that is nothing but quads, that thing. Anything else is whole already.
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

    pub fn engine_octree(&self) -> Result<&EngineOctree, &str> {
        match &self.engine {
            Some(engine) => engine.octree.as_ref().map_err(String::as_str),
            None => Err("this kind of file has no engine octree"),
        }
    }

    pub fn object_name(&self, id: u32) -> String {
        self.object_names.get(&id).cloned().unwrap_or_else(|| format!("object {id}"))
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

    /// One for each quad.
    pub fn summaries(&self) -> &[QuadSummary] {
        self.derived.summaries.get_or_init(|| self.quads.iter().map(QuadSummary::of).collect())
    }

    /// The quads that are in no leaf of the engine's octree. It finds quads only there, so nothing collides with these.
    pub fn unlisted(&self) -> &QuadSet {
        self.derived.unlisted.get_or_init(|| {
            let mut quads = QuadSet::with_capacity(self.quads.len());
            if let Ok(octree) = self.engine_octree() {
                quads.extend(octree.leaves.iter().flat_map(|leaf| octree.quads_of(leaf)).map(|&quad| quad as usize));
                quads.toggle_range(..);
            }
            quads
        })
    }

    pub fn census(&self) -> &Census {
        self.derived.census.get_or_init(|| {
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

/// Gives each thing its key, and numbers those that repeat an earlier thing's kind and record.
fn unique_keys(things: &[Thing]) -> Vec<ThingKey> {
    let mut counts: HashMap<(ThingKind, &RecordId), u32> = HashMap::new();
    let mut keys = Vec::with_capacity(things.len());
    for thing in things {
        let count = counts.entry((thing.kind, &thing.record)).or_default();
        keys.push(ThingKey { kind: thing.kind, record: thing.record.clone(), repeat: *count });
        *count += 1;
    }
    keys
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
