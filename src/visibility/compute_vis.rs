//! Sorts the quads that culling has marked into three passes (solid, jello and alpha), as the engine's ComputeVis does.

use crate::scene::quad::members;
use crate::scene::{Projection, QuadId, QuadSet, State, Surface, World};
use crate::view::Show;

/// The lists reserve room for all that the engine can draw, so that they do not grow while the camera moves.
const RESERVED_QUADS: usize = 8192;

/// The key by which blended surfaces are ordered. It rises with the distance from the eye, and is never negative.
pub fn sorting_distance(projection: &Projection, point: glam::Vec3) -> f32 {
    let offset = point - projection.eye;
    if projection.is_orthographic { offset.dot(projection.forward()).max(0.0) } else { offset.length_squared() }
}

/// A key that sorts from far to near, with `index` in its low half to break ties. A positive float sorts as its bits do.
pub fn far_first_key(distance: f32, index: u32) -> u64 {
    u64::from(!distance.to_bits()) << 32 | u64::from(index)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// The most quads that are drawn. The rest are dropped.
    pub cap: usize,
    /// Whether the black boxes that surround a level are drawn.
    pub black_boxes: bool,
}

#[derive(Clone, Debug, Default)]
pub struct DrawList {
    /// The opaque quads, sorted by texture and then by index.
    pub solid: Vec<QuadId>,
    /// The quads that are see-through because they hide the camera's target.
    pub jello: Vec<QuadId>,
    /// The blended quads, from back to front.
    pub alpha: Vec<QuadId>,
    /// The debug view's quads. They are kept apart, so that an overlay never pushes a wall over the cap.
    pub helpers: Vec<QuadId>,
    /// How many quads would have been drawn, but came after the cap.
    pub dropped: usize,
    pub has_sky: bool,
    unsorted: Vec<QuadId>,
    texture_starts: Vec<u32>,
    by_distance: Vec<u64>,
}

impl DrawList {
    pub fn compute(&mut self, world: &World, marked: &QuadSet, jello: &QuadSet, rules: Rules) {
        for list in [&mut self.unsorted, &mut self.solid, &mut self.jello, &mut self.alpha] {
            list.clear();
            list.reserve(RESERVED_QUADS);
        }
        self.texture_starts.clear();
        self.texture_starts.resize(world.textures.len(), 0);

        let summaries = world.summaries();
        let mut taken = members(marked).map(|id| (id, &summaries[id.index()])).filter(|(_, quad)| {
            quad.surface.contains(Surface::DRAWN) && (rules.black_boxes || !quad.surface.contains(Surface::BLACK_BOX))
        });
        for (id, quad) in taken.by_ref().take(rules.cap) {
            if jello.contains(id.index()) {
                self.jello.push(id);
            } else if quad.surface.contains(Surface::BLENDED) {
                self.alpha.push(id);
            } else {
                self.unsorted.push(id);
                self.texture_starts[quad.texture.index()] += 1;
            }
        }
        self.dropped = taken.count();

        // A stable counting sort: each texture's count becomes the place where its run starts.
        let mut start = 0;
        for slot in &mut self.texture_starts {
            let count = *slot;
            *slot = start;
            start += count;
        }
        self.solid.resize(self.unsorted.len(), QuadId(0));
        for &id in &self.unsorted {
            let next = &mut self.texture_starts[summaries[id.index()].texture.index()];
            self.solid[*next as usize] = id;
            *next += 1;
        }
        self.jello.sort_unstable_by_key(|&id| (world[id].texture, id));
    }

    /// Sorts the blended quads from far to near by their centres. Ties go by index.
    pub fn order_alpha(&mut self, world: &World, projection: &Projection) {
        let key = |id: &QuadId| far_first_key(sorting_distance(projection, world[*id].centre()), id.0);
        self.by_distance.clear();
        self.by_distance.reserve(RESERVED_QUADS);
        self.by_distance.extend(self.alpha.iter().map(key));
        self.by_distance.sort_unstable();
        self.alpha.clear();
        self.alpha.extend(self.by_distance.iter().map(|&key| QuadId(key as u32)));
    }

    /// Lists the quads of the debug view, whether culling has marked them or not.
    pub fn take_helpers(&mut self, world: &World, state: &State, show: Show, absent: &QuadSet) {
        self.helpers.clear();
        if Show::HELPERS.iter().any(|&(switch, _)| show.contains(switch)) {
            let wanted = |id: &&QuadId| show.helper_for(&world[**id]).is_some() && !absent.contains(id.index());
            self.helpers.extend(world.derived.helpers.iter().filter(wanted));
        }
        if show.intersects(Show::INVISIBLE | Show::ABSENT) {
            // An open door's quads are hidden only because its moving leaves are drawn instead.
            let is_of_open_door = |id| world.owner_of(id).is_some_and(|owner| state[owner].animation.opening > 0);
            let wanted = |&id: &QuadId| world[id].is_drawn() && !absent.contains(id.index()) && !is_of_open_door(id);
            self.helpers.extend(members(&state.hidden).filter(wanted));
        }
    }

    pub fn drawn(&self) -> impl Iterator<Item = QuadId> {
        self.solid.iter().chain(&self.jello).chain(&self.alpha).copied()
    }

    /// How many quads were marked and drawable, including those that the cap dropped.
    pub fn marked(&self) -> usize {
        self.solid.len() + self.jello.len() + self.alpha.len() + self.dropped
    }
}
