//! The engine's ComputeVis: from marked quads to three passes.

use super::{QuadSet, members};
use crate::scene::{Projection, QuadFlags, QuadId, Scene};
use crate::view::Show;

/// Past this the game reports "Exceeded max visible GQs".
pub const GAME_CAP: usize = 8192;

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
    pub fn compute(&mut self, scene: &Scene, marked: &QuadSet, jello: &QuadSet, rules: Rules) {
        for list in [&mut self.unsorted, &mut self.solid, &mut self.jello, &mut self.alpha] {
            list.clear();
            list.reserve(GAME_CAP);
        }
        self.texture_starts.clear();
        self.texture_starts.resize(scene.textures.len(), 0);

        let briefs = scene.briefs();
        let mut taken = members(marked)
            .map(|id| (id, &briefs[id.index()]))
            .filter(|(_, quad)| quad.is_drawn() && (rules.black_boxes || !quad.is_black_box));
        for (id, quad) in taken.by_ref().take(rules.cap) {
            if jello.contains(id.index()) {
                self.jello.push(id);
            } else if quad.flags.contains(QuadFlags::TRANSPARENT) {
                self.alpha.push(id);
            } else {
                self.unsorted.push(id);
                self.texture_starts[quad.texture_index()] += 1;
            }
        }
        self.dropped = taken.count();

        // A stable counting sort: each texture's count becomes the place where its run starts.
        self.texture_starts.iter_mut().fold(0, |start, slot| start + std::mem::replace(slot, start));
        self.solid.resize(self.unsorted.len(), QuadId(0));
        for &id in &self.unsorted {
            let next = &mut self.texture_starts[briefs[id.index()].texture_index()];
            self.solid[*next as usize] = id;
            *next += 1;
        }
        self.jello.sort_unstable_by_key(|&id| (scene[id].texture, id));
    }

    /// By the distance of each quad's centre, ties by index.
    pub fn order_alpha(&mut self, scene: &Scene, projection: &Projection) {
        let key = |id: &QuadId| {
            let offset = scene[*id].centre() - projection.eye;
            let distance = if projection.is_orthographic {
                offset.dot(projection.forward()).max(0.0)
            } else {
                offset.length_squared()
            };
            // The bits of a positive float rise with it.
            u64::from(!distance.to_bits()) << 32 | u64::from(id.0)
        };
        self.by_distance.clear();
        self.by_distance.reserve(GAME_CAP);
        self.by_distance.extend(self.alpha.iter().map(key));
        self.by_distance.sort_unstable();
        self.alpha.clear();
        self.alpha.extend(self.by_distance.iter().map(|&key| QuadId(key as u32)));
    }

    /// The debug view takes its quads whether they are marked or not.
    pub fn take_helpers(&mut self, scene: &Scene, show: Show, absent: &QuadSet) {
        self.helpers.clear();
        if Show::HELPERS.iter().any(|&(switch, _)| show.contains(switch)) {
            let wanted = |id: &&QuadId| show.helper_for(&scene[**id]).is_some() && !absent.contains(id.index());
            self.helpers.extend(scene.derived.helpers.iter().filter(wanted));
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
