//! From a view to a list of quads.
//!
//! One of three sources fills the visibility vector: the engine's rays, the exact walk, or nothing at all.
//! ComputeVis turns the vector into the list.

use super::compute_vis::{DrawList, Rules};
use super::exact::{self, Effort, ExactWalk};
use super::jello;
use super::rays::{Obstacles, RayCaster};
use super::streaming::ResidentSet;
use crate::scene::quad::members;
use crate::scene::{Aabb, Projection, QuadId, QuadSet, State, World};
use crate::view::query::Matches;
use crate::view::{Cull, Show, View};

/// All that a frame is culled under.
#[derive(Clone, Copy)]
pub struct CullInput<'a> {
    pub world: &'a World,
    pub state: &'a State,
    pub view: &'a View,
    pub projection: &'a Projection,
    /// What the view's filter leaves out.
    pub filtered_out: &'a Matches,
    pub resident: Option<&'a ResidentSet>,
}

/// What culling keeps from frame to frame. Once its buffers have grown, a frame allocates nothing.
pub struct Culler {
    effort: Effort,
    /// While set, the vector stays as this projection left it.
    frozen: Option<Projection>,
    vector: QuadSet,
    /// This and `absent` have no length while unused, and so cost nothing.
    jello: QuadSet,
    /// Left out by the filter or by streaming.
    absent: QuadSet,
    rays: RayCaster,
    exact: ExactWalk,
    /// Set while the exact walk's walls are those of this frame.
    has_walls: bool,
    /// The rules under which `list` holds the whole world; it can then be kept.
    unculled: Option<Rules>,
    list: DrawList,
    missed: MissedFinder,
}

#[derive(Default)]
struct MissedFinder {
    on_screen: QuadSet,
    game_list: DrawList,
    quads: Vec<QuadId>,
}

impl Culler {
    pub fn new(world: &World, effort: Effort) -> Self {
        let empty = QuadSet::with_capacity(world.quads.len());
        Self {
            effort,
            frozen: None,
            rays: RayCaster::new(world),
            exact: ExactWalk::new(world),
            has_walls: false,
            vector: empty.clone(),
            jello: QuadSet::new(),
            absent: QuadSet::new(),
            missed: MissedFinder { on_screen: empty, ..MissedFinder::default() },
            unculled: None,
            list: DrawList::default(),
        }
    }

    pub fn list(&self) -> &DrawList {
        &self.list
    }

    /// On screen, but unmarked by the game's rays or dropped by its cap. Filled while the view shows them.
    pub fn missed(&self) -> &[QuadId] {
        &self.missed.quads
    }

    /// Whether the filter or streaming leaves the quad out.
    pub fn is_absent(&self, quad: QuadId) -> bool {
        self.absent.contains(quad.index())
    }

    pub fn is_jello(&self, quad: QuadId) -> bool {
        self.jello.contains(quad.index())
    }

    pub fn frozen(&self) -> Option<&Projection> {
        self.frozen.as_ref()
    }

    pub fn freeze(&mut self, at: Option<Projection>) {
        self.frozen = at;
    }

    /// The world has changed under a camera that may be resting.
    pub fn disturb(&mut self) {
        self.rays.wake();
        self.unculled = None;
    }

    /// Whether another frame of the same view would give another list.
    pub fn is_settling(&self, world: &World, view: &View) -> bool {
        casts_rays(world, view) && !self.rays.is_resting()
    }

    /// False only if nothing in the box can change a pixel of the last frame.
    pub fn may_show(&self, projection: &Projection, bounds: Aabb) -> bool {
        let projection = self.frozen.as_ref().unwrap_or(projection);
        let corners = projection.view_corners(bounds);
        !(projection.excludes(&corners) || (self.has_walls && self.exact.hides(&corners)))
    }

    pub fn update(&mut self, conditions: &CullInput) {
        let CullInput { world, state, view, projection, resident, .. } = *conditions;
        let culling_from = self.frozen.unwrap_or(*projection);
        self.find_absent(conditions);
        reset(&mut self.jello, world, view.display.jello.is_some());
        if let Some(feet) = view.display.jello {
            jello::sweep(world, &state.hidden, projection, feet, &mut self.jello);
        }
        if casts_rays(world, view) {
            self.rays.frame(Obstacles::new(world, state, &self.jello), &culling_from);
        }
        let cull = view.culling(world);
        let walk = exact::TreeTraversal {
            world,
            state,
            projection: &culling_from,
            effort: self.effort,
            jello: &self.jello,
            absent: &self.absent,
            within: resident.map(|resident| resident.bounds),
        };
        self.has_walls = false;
        match cull {
            Cull::Off => self.vector.insert_range(..),
            Cull::Exact => self.has_walls = self.exact.run(&walk, &mut self.vector),
            Cull::Game => self.rays.marked(&mut self.vector),
        }
        self.vector.difference_with(&self.absent);
        let is_unculled = self.vector.is_full() && self.jello.is_clear();
        self.vector.difference_with(&state.hidden);

        let game_rules = Rules { cap: world.quad_cap(), black_boxes: true };
        let own_rules = Rules { cap: usize::MAX, black_boxes: view.display.show.contains(Show::BLACKNESS) };
        let rules = if cull == Cull::Game { game_rules } else { own_rules };
        let unculled = is_unculled.then_some(rules);
        if unculled.is_none() || unculled != self.unculled {
            self.list.compute(world, &self.vector, &self.jello, rules);
        }
        self.unculled = unculled;
        self.list.order_alpha(world, projection);
        self.list.take_helpers(world, state, view.display.show, &self.absent);
        let is_open_air =
            resident.is_none() && view.lens.plan.is_none() && !state.hides_sky && !view.display.is_transparent;
        self.list.has_sky = is_open_air && (cull != Cull::Game || self.rays.sees_sky());

        self.missed.quads.clear();
        if view.display.show.contains(Show::MISSED) && casts_rays(world, view) {
            let MissedFinder { on_screen, game_list, quads } = &mut self.missed;
            self.rays.marked(on_screen);
            on_screen.difference_with(&state.hidden);
            game_list.compute(world, on_screen, &self.jello, game_rules);
            self.has_walls &= self.exact.run(&exact::TreeTraversal { effort: Effort::THOROUGH, ..walk }, on_screen);
            for quad in game_list.drawn() {
                on_screen.remove(quad.index());
            }
            on_screen.difference_with(&self.absent);
            on_screen.difference_with(&state.hidden);
            quads.extend(
                members(on_screen).filter(|&quad| world[quad].is_scenery() && world[quad].faces(&culling_from)),
            );
        }
    }

    fn find_absent(&mut self, &CullInput { world, view, filtered_out, resident, .. }: &CullInput) {
        reset(&mut self.absent, world, resident.is_some() || view.display.filter.is_some());
        if let Some(resident) = resident {
            self.absent.insert_range(..);
            self.absent.difference_with(&resident.quads);
        }
        self.absent.union_with(&filtered_out.quads);
    }
}

fn reset(set: &mut QuadSet, world: &World, is_used: bool) {
    if is_used {
        set.clear();
        set.grow(world.quads.len());
    } else {
        *set = QuadSet::new();
    }
}

fn casts_rays(world: &World, view: &View) -> bool {
    (view.display.cull == Cull::Game || view.display.show.contains(Show::MISSED))
        && view.lens.plan.is_none()
        && world.engine_octree().is_ok()
}
