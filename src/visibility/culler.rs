//! Turns a view into a list of quads.
//!
//! One of three sources fills the visibility vector: the engine's rays, the exact walk, or nothing at all.
//! ComputeVis turns the vector into the list.

use glam::{Vec3, Vec3A};

use super::compute_vis::{DrawList, Rules};
use super::exact::{self, Effort, ExactWalk};
use super::jello;
use super::rays::{Obstacles, RayCaster};
use super::streaming::ResidentSet;
use super::visible_set::VisibleSet;
use crate::scene::look::Fog;
use crate::scene::quad::members;
use crate::scene::{Aabb, Projection, QuadSet, State, World};
use crate::view::input::FrameInput;
use crate::view::{Cull, Show, View};

/// What culling keeps from frame to frame. Once its buffers have grown, a frame allocates nothing.
pub struct Culler {
    effort: Effort,
    /// The projection from which the last frame was culled.
    culled_from: Option<Projection>,
    vector: QuadSet,
    /// The quads that the filter or streaming leaves out. The set has no length, and so no cost, while none is.
    excluded: QuadSet,
    rays: RayCaster,
    casts_rays: bool,
    exact: ExactWalk,
    /// Whether the walls in the exact walk's coverage buffer are those of this frame.
    has_walls: bool,
    /// The rules under which the last list was made, if it held the whole world. Such a list can be used again.
    unculled: Option<Rules>,
    /// `hidden` and `fog` are the parts of the last state that culling depends on.
    hidden: QuadSet,
    fog: Option<Fog>,
    /// `on_screen` and `game_list` are scratch space for finding what the game's rays miss.
    on_screen: QuadSet,
    game_list: DrawList,
}

impl Culler {
    pub fn new(world: &World, effort: Effort) -> Self {
        Self {
            effort,
            culled_from: None,
            vector: QuadSet::with_capacity(world.quads.len()),
            excluded: QuadSet::new(),
            rays: RayCaster::new(world),
            casts_rays: false,
            exact: ExactWalk::new(world),
            has_walls: false,
            unculled: None,
            hidden: QuadSet::new(),
            fog: None,
            on_screen: QuadSet::with_capacity(world.quads.len()),
            game_list: DrawList::default(),
        }
    }

    /// Whether another frame of the same view would give another list.
    pub fn is_settling(&self) -> bool {
        self.casts_rays && !self.rays.is_resting()
    }

    /// Returns false only if nothing in the box can change a pixel of the last frame.
    pub fn may_show(&self, bounds: Aabb) -> bool {
        self.may_show_hull(|projection| projection.view_corners(bounds))
    }

    pub fn may_show_quad(&self, corners: [Vec3; 4]) -> bool {
        self.may_show_hull(|projection| corners.map(|corner| projection.to_view(corner)))
    }

    fn may_show_hull<const N: usize>(&self, view_points: impl FnOnce(&Projection) -> [Vec3A; N]) -> bool {
        self.culled_from.as_ref().is_some_and(|projection| {
            let points = view_points(projection);
            !(projection.excludes(&points) || (self.has_walls && self.exact.hides(&points)))
        })
    }

    /// Fills the quads of `visible`, which has its projection and still holds the last frame.
    pub fn update(
        &mut self,
        input: FrameInput,
        filtered_out: &QuadSet,
        resident: Option<&ResidentSet>,
        visible: &mut VisibleSet,
    ) {
        let FrameInput { world, view, .. } = input;
        let state = input.state();
        let VisibleSet { projection, frozen, quads: list, absent, jello, missed, .. } = visible;
        let culled_from = frozen.unwrap_or(*projection);
        self.culled_from = Some(culled_from);
        self.notice_changes(state);
        self.exclude(world, filtered_out, resident);
        absent.clear();
        absent.union_with(&self.excluded);
        absent.union_with(&state.hidden);
        reset(jello, world, view.display.jello.is_some());
        if let Some(feet) = view.display.jello {
            jello::sweep(world, &state.hidden, projection, feet, jello);
        }
        self.casts_rays = casts_rays(world, view);
        if self.casts_rays {
            self.rays.frame(Obstacles::new(world, state, jello), &culled_from);
        }

        let cull = view.culling(world);
        let walk = exact::TreeTraversal {
            world,
            state,
            projection: &culled_from,
            // Freezing is for seeing what is culled, so it must not give up.
            effort: if frozen.is_some() { self.effort.without_giving_up() } else { self.effort },
            jello,
            absent: &self.excluded,
            within: resident.map(|resident| resident.bounds),
        };
        self.has_walls = false;
        match cull {
            Cull::Off => self.vector.insert_range(..),
            Cull::Exact => self.has_walls = self.exact.run(&walk, &mut self.vector),
            Cull::Game => self.rays.marked(&mut self.vector),
        }
        self.vector.difference_with(&self.excluded);
        let is_unculled = self.vector.is_full() && jello.is_clear();
        self.vector.difference_with(&state.hidden);

        let game_rules = Rules { cap: world.quad_cap(), black_boxes: true };
        let own_rules = Rules { cap: usize::MAX, black_boxes: view.display.show.contains(Show::BLACKNESS) };
        let rules = if cull == Cull::Game { game_rules } else { own_rules };
        let unculled = is_unculled.then_some(rules);
        if unculled.is_none() || unculled != self.unculled {
            list.compute(world, &self.vector, jello, rules);
        }
        self.unculled = unculled;
        list.order_alpha(world, projection);
        list.take_helpers(world, state, view.display.show, &self.excluded);
        let is_open_air =
            resident.is_none() && view.lens.plan.is_none() && !state.hides_sky && !view.display.is_transparent;
        list.has_sky = is_open_air && (cull != Cull::Game || self.rays.sees_sky());

        missed.clear();
        if view.display.show.contains(Show::MISSED) && self.casts_rays {
            let on_screen = &mut self.on_screen;
            self.rays.marked(on_screen);
            on_screen.difference_with(&state.hidden);
            self.game_list.compute(world, on_screen, jello, game_rules);
            self.has_walls &= self.exact.run(&exact::TreeTraversal { effort: Effort::THOROUGH, ..walk }, on_screen);
            for quad in self.game_list.drawn() {
                on_screen.remove(quad.index());
            }
            on_screen.difference_with(absent);
            missed.extend(members(on_screen).filter(|&id| world[id].is_scenery() && world[id].faces(&culled_from)));
        }
    }

    /// Wakes the rays and forgets the kept list if the state has changed, as it may while the camera rests.
    fn notice_changes(&mut self, state: &State) {
        if self.hidden != state.hidden || self.fog != state.fog {
            self.hidden.clone_from(&state.hidden);
            self.fog = state.fog;
            self.rays.wake();
            self.unculled = None;
        }
    }

    fn exclude(&mut self, world: &World, filtered_out: &QuadSet, resident: Option<&ResidentSet>) {
        reset(&mut self.excluded, world, resident.is_some() || !filtered_out.is_empty());
        if let Some(resident) = resident {
            self.excluded.insert_range(..);
            self.excluded.difference_with(&resident.quads);
        }
        self.excluded.union_with(filtered_out);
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
