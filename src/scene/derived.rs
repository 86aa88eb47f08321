//! The indices and caches that are worked out from the rest of a world, and shared with an earlier one where they can be.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::patches::Patches;
use super::spatial::SpatialIndex;
use super::world::Census;
use super::{Quad, QuadId, QuadSet, QuadSummary, RecordId, Thing, ThingId, ThingKey, ThingKind, World};
use crate::support::shared::Shared;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Derived {
    /// The spatial index of all quads that are not broken, including any that the file's own octree leaves out.
    pub index: Arc<SpatialIndex>,
    pub patches: Arc<Patches>,
    /// The quads that are never drawn, apart from broken ones.
    pub helpers: Shared<Vec<QuadId>>,
    #[serde(skip)]
    pub(super) of_quads: Arc<QuadCaches>,
    /// The things that are more than a marker, and so show without an overlay.
    pub(super) substantial: Vec<ThingId>,
    pub(super) of_things: Arc<ThingIndex>,
}

#[derive(Default)]
pub(super) struct QuadCaches {
    pub census: OnceLock<Census>,
    pub summaries: OnceLock<Vec<QuadSummary>>,
    pub unlisted: OnceLock<QuadSet>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct ThingIndex {
    pub owners: HashMap<QuadId, ThingId>,
    pub by_id: HashMap<(ThingKind, Option<u32>), Vec<ThingId>>,
    pub keys: Vec<ThingKey>,
    #[serde(skip)]
    pub by_key: OnceLock<HashMap<ThingKey, ThingId>>,
}

impl ThingIndex {
    fn of(world: &World) -> Self {
        let mut index = Self::default();
        let mut repeats: HashMap<(ThingKind, &RecordId), u32> = HashMap::new();
        for (id, thing) in world.things() {
            let repeat = repeats.entry((thing.kind, &thing.record)).or_default();
            index.keys.push(ThingKey { kind: thing.kind, record: thing.record.clone(), repeat: *repeat });
            *repeat += 1;
            index.owners.extend(thing.baked.iter().map(|&quad| (quad, id)));
            index.by_id.entry((thing.kind, None)).or_default().push(id);
            if let Some(own) = thing.id {
                index.by_id.entry((thing.kind, Some(own))).or_default().push(id);
            }
        }
        index
    }

    /// Whether two things have the same entries in an index.
    fn lists_alike((one, other): (&Thing, &Thing)) -> bool {
        std::ptr::eq(one, other)
            || (one.kind, &one.record, one.id, &one.baked) == (other.kind, &other.record, other.id, &other.baked)
    }
}

impl World {
    /// Builds what queries and culling need. Every adapter ends with this.
    pub fn indexed(self) -> Self {
        self.indexed_after(None)
    }

    /// Like [`Self::indexed`], but shares each index of an earlier world that would come out the same.
    pub fn indexed_after(mut self, earlier: Option<&Self>) -> Self {
        self.index_quads(earlier);
        self.index_things(earlier);
        self
    }

    pub fn index_quads(&mut self, earlier: Option<&Self>) {
        if let Some(earlier) = earlier.filter(|earlier| earlier.shares_quads_with(self)) {
            self.derived = earlier.derived.clone();
            return;
        }
        let sound = || self.quads().filter(|(_, quad)| !quad.is_broken());
        let shape = |quad: &Quad| (quad.corners, quad.corner_count(), quad.is_broken());
        let of_same_shape = earlier.filter(|earlier| earlier.quads.iter().map(shape).eq(self.quads.iter().map(shape)));
        let with_same_walls = of_same_shape
            .filter(|earlier| earlier.quads.iter().map(Quad::occludes).eq(self.quads.iter().map(Quad::occludes)));
        let (index, patches) = rayon::join(
            || match of_same_shape {
                Some(earlier) => earlier.derived.index.clone(),
                None => Arc::new(SpatialIndex::build(sound().map(|(id, quad)| (id.0, quad.bounds())))),
            },
            || match with_same_walls {
                Some(earlier) => earlier.derived.patches.clone(),
                None => Arc::new(Patches::build(&self.quads)),
            },
        );
        let helpers = sound().filter(|(_, quad)| !quad.is_drawn()).map(|(id, _)| id).collect();
        self.derived = Derived { index, patches, helpers, ..Derived::default() };
    }

    pub fn index_things(&mut self, earlier: Option<&Self>) {
        let is_alike = |earlier: &&Self| {
            earlier.things.len() == self.things.len()
                && earlier.things.iter().zip(&self.things).all(ThingIndex::lists_alike)
        };
        self.derived.of_things = match earlier.filter(is_alike) {
            Some(earlier) => earlier.derived.of_things.clone(),
            None => ThingIndex::of(self).into(),
        };
        let outlined: HashSet<ThingId> = self.lines.iter().filter_map(|line| line.owner).collect();
        let is_substantial = |(id, thing): &(ThingId, &Thing)| {
            thing.reach.is_some() || !thing.rig.beams.is_empty() || thing.always_shows() || outlined.contains(id)
        };
        self.derived.substantial = self.things().filter(is_substantial).map(|(id, _)| id).collect();
    }

    /// Whether one of the two worlds is a revision of the other with the very same quads and textures.
    pub fn shares_quads_with(&self, other: &Self) -> bool {
        self.quads.is_shared_with(&other.quads) && self.textures.is_shared_with(&other.textures)
    }

    /// Whether each [`ThingId`] stands for the same key in both worlds.
    pub fn numbers_things_like(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|world| &world.derived.of_things);
        Arc::ptr_eq(own, others) || own.keys == others.keys
    }

    /// Finds a thing of another revision of this world.
    pub fn counterpart_of(&self, other: &Self, thing: ThingId) -> Option<ThingId> {
        // An actor's key is its ID, or its place if it has none, and an edit can change either.
        let has_new_key = || {
            other[thing].kind == ThingKind::Actor
                && self.things.len() == other.things.len()
                && other.find(self.key_of(thing)).is_none()
        };
        self.find(other.key_of(thing)).or_else(|| has_new_key().then_some(thing))
    }
}
