//! The engine's ComputeVis: from marked quads to three passes.

use crate::scene::quad::members;
use crate::scene::{Projection, QuadId, QuadSet, State, Surface, World};
use crate::view::Show;

/// Room for all that an engine draws, so that the lists do not grow while one walks.
const USUAL_MOST: usize = 8192;

/// Rises with the distance by which blended surfaces are ordered.
pub fn sorting_distance(projection: &Projection, point: glam::Vec3) -> f32 {
    let offset = point - projection.eye;
    if projection.is_orthographic { offset.dot(projection.forward()).max(0.0) } else { offset.length_squared() }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    pub cap: usize,
    pub black_boxes: bool,
}

#[derive(Clone, Debug, Default)]
pub struct DrawList {
    /// By texture, then by index.
    pub solid: Vec<QuadId>,
    pub jello: Vec<QuadId>,
    /// Back to front.
    pub alpha: Vec<QuadId>,
    /// The debug view's quads. They are kept apart, so that an overlay never pushes a wall over the cap.
    pub helpers: Vec<QuadId>,
    /// Passed the flag rule, but came after the cap.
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
            list.reserve(USUAL_MOST);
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
        self.texture_starts.iter_mut().fold(0, |start, slot| start + std::mem::replace(slot, start));
        self.solid.resize(self.unsorted.len(), QuadId(0));
        for &id in &self.unsorted {
            let next = &mut self.texture_starts[summaries[id.index()].texture.index()];
            self.solid[*next as usize] = id;
            *next += 1;
        }
        self.jello.sort_unstable_by_key(|&id| (world[id].texture, id));
    }

    /// By the distance of each quad's centre, ties by index.
    pub fn order_alpha(&mut self, world: &World, projection: &Projection) {
        let key = |id: &QuadId| {
            let distance = sorting_distance(projection, world[*id].centre());
            // The bits of a positive float rise with it.
            u64::from(!distance.to_bits()) << 32 | u64::from(id.0)
        };
        self.by_distance.clear();
        self.by_distance.reserve(USUAL_MOST);
        self.by_distance.extend(self.alpha.iter().map(key));
        self.by_distance.sort_unstable();
        self.alpha.clear();
        self.alpha.extend(self.by_distance.iter().map(|&key| QuadId(key as u32)));
    }

    /// The debug view takes its quads whether they are marked or not.
    pub fn take_helpers(&mut self, world: &World, state: &State, show: Show, absent: &QuadSet) {
        self.helpers.clear();
        if Show::HELPERS.iter().any(|&(switch, _)| show.contains(switch)) {
            let wanted = |id: &&QuadId| show.helper_for(&world[**id]).is_some() && !absent.contains(id.index());
            self.helpers.extend(world.derived.helpers.iter().filter(wanted));
        }
        if show.intersects(Show::INVISIBLE | Show::ABSENT) {
            // An open door is not absent; its leaves have taken over.
            let is_of_open_door = |id| world.owner_of(id).is_some_and(|owner| state[owner].animation.opening > 0);
            let wanted = |&id: &QuadId| world[id].is_drawn() && !absent.contains(id.index()) && !is_of_open_door(id);
            self.helpers.extend(members(&state.hidden).filter(wanted));
        }
    }

    pub fn drawn(&self) -> impl Iterator<Item = QuadId> {
        self.solid.iter().chain(&self.jello).chain(&self.alpha).copied()
    }

    /// Marked and drawable, before the cap.
    pub fn marked(&self) -> usize {
        self.solid.len() + self.jello.len() + self.alpha.len() + self.dropped
    }
}
