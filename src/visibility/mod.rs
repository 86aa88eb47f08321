//! From a view to a draw list, without a GPU.
//!
//! One of three sources fills the visibility vector: the game's [`rays`], the [`exact`] walk, or nothing at all.
//! [`compute_vis`] turns the vector into the list that the renderer draws and that [`pick`] tests.

pub mod compute_vis;
pub mod exact;
pub mod jello;
pub mod pick;
pub mod rays;
pub mod rooms;
pub mod streaming;

mod coverage;

use fixedbitset::FixedBitSet;

pub use self::compute_vis::DrawList;
use self::compute_vis::{GAME_CAP, Rules};
pub use self::exact::Effort;
use self::exact::ExactWalk;
use self::rays::RayCaster;
use crate::scene::{Aabb, Projection, QuadId, Scene};
use crate::view::query::Query;
use crate::view::{Cull, Filter, FilterMode, Show, View};

/// One bit for each of a scene's quads.
pub type QuadSet = FixedBitSet;

pub fn members(set: &QuadSet) -> impl Iterator<Item = QuadId> {
    set.ones().map(|index| QuadId(index as u32))
}

/// The part of a scene that streaming has on the GPU.
#[derive(Clone, Default)]
pub struct Resident {
    pub quads: QuadSet,
    pub bounds: Aabb,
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
    filter: Option<Filter>,
    filtered_out: QuadSet,
    rays: RayCaster,
    exact: ExactWalk,
    /// The rules under which `list` holds the whole scene; it can then be kept.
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
    pub fn new(scene: &Scene, effort: Effort) -> Self {
        let empty = QuadSet::with_capacity(scene.quads.len());
        Self {
            effort,
            frozen: None,
            rays: RayCaster::new(scene),
            exact: ExactWalk::new(scene),
            vector: empty.clone(),
            jello: QuadSet::new(),
            absent: QuadSet::new(),
            filter: None,
            missed: MissedFinder { on_screen: empty.clone(), ..MissedFinder::default() },
            filtered_out: empty,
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

    pub fn frozen(&self) -> Option<&Projection> {
        self.frozen.as_ref()
    }

    pub fn freeze(&mut self, at: Option<Projection>) {
        self.frozen = at;
    }

    /// Whether another frame of the same view would give another list.
    pub fn is_settling(&self, scene: &Scene, view: &View) -> bool {
        casts_rays(scene, view) && !self.rays.is_resting()
    }

    /// The list of a camera that has stood still.
    pub fn settle(&mut self, scene: &Scene, view: &View, projection: &Projection, resident: Option<&Resident>) {
        self.update(scene, view, projection, resident);
        while self.is_settling(scene, view) {
            self.update(scene, view, projection, resident);
        }
    }

    pub fn update(&mut self, scene: &Scene, view: &View, projection: &Projection, resident: Option<&Resident>) {
        let culling_from = self.frozen.unwrap_or(*projection);
        self.find_absent(scene, view, resident);
        reset(&mut self.jello, scene, view.jello.is_some());
        if let Some(feet) = view.jello {
            jello::sweep(scene, projection, feet, &mut self.jello);
        }
        if casts_rays(scene, view) {
            self.rays.frame(scene, &culling_from, &self.jello);
        }
        let cull = view.culling(scene);
        let walk = exact::Walk {
            scene,
            projection: &culling_from,
            effort: self.effort,
            jello: &self.jello,
            absent: &self.absent,
            within: resident.map(|resident| resident.bounds),
        };
        match cull {
            Cull::Off => self.vector.insert_range(..),
            Cull::Exact => self.exact.run(&walk, &mut self.vector),
            Cull::Game => self.rays.marked(&mut self.vector),
        }
        self.vector.difference_with(&self.absent);

        let game_rules = Rules { cap: GAME_CAP, black_boxes: true };
        let own_rules = Rules { cap: usize::MAX, black_boxes: view.show.contains(Show::BLACKNESS) };
        let rules = if cull == Cull::Game { game_rules } else { own_rules };
        let unculled = (self.vector.is_full() && self.jello.is_clear()).then_some(rules);
        if unculled.is_none() || unculled != self.unculled {
            self.list.compute(scene, &self.vector, &self.jello, rules);
        }
        self.unculled = unculled;
        self.list.order_alpha(scene, projection);
        self.list.take_helpers(scene, view.show, &self.absent);
        self.list.has_sky = resident.is_none() && view.plan.is_none() && (cull != Cull::Game || self.rays.sees_sky());

        self.missed.quads.clear();
        if view.show.contains(Show::MISSED) && casts_rays(scene, view) {
            let MissedFinder { on_screen, game_list, quads } = &mut self.missed;
            self.rays.marked(on_screen);
            game_list.compute(scene, on_screen, &self.jello, game_rules);
            self.exact.run(&exact::Walk { effort: Effort::THOROUGH, ..walk }, on_screen);
            game_list.drawn().for_each(|quad| on_screen.remove(quad.index()));
            on_screen.difference_with(&self.absent);
            quads.extend(
                members(on_screen).filter(|&quad| scene[quad].is_scenery() && scene[quad].faces(&culling_from)),
            );
        }
    }

    fn find_absent(&mut self, scene: &Scene, view: &View, resident: Option<&Resident>) {
        if self.filter != view.filter {
            self.filter.clone_from(&view.filter);
            self.filtered_out.clear();
            if let Some(Filter { mode, query }) = &view.filter {
                self.filtered_out.extend(Query::parse(query).quads(scene).into_iter().map(QuadId::index));
                if *mode == FilterMode::Isolate {
                    self.filtered_out.toggle_range(..);
                }
            }
        }
        reset(&mut self.absent, scene, resident.is_some() || view.filter.is_some());
        if let Some(resident) = resident {
            self.absent.insert_range(..);
            self.absent.difference_with(&resident.quads);
        }
        if view.filter.is_some() {
            self.absent.union_with(&self.filtered_out);
        }
    }
}

fn reset(set: &mut QuadSet, scene: &Scene, is_used: bool) {
    if is_used {
        set.clear();
        set.grow(scene.quads.len());
    } else {
        *set = QuadSet::new();
    }
}

fn casts_rays(scene: &Scene, view: &View) -> bool {
    (view.cull == Cull::Game || view.show.contains(Show::MISSED))
        && view.plan.is_none()
        && scene.engine_octree().is_ok()
}
