//! Where will the game say "Exceeded max visible GQs"? Runs its rays from all over the walkable floor.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, bail};
use glam::{UVec2, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::play::collision::Solids;
use crate::play::standing::StandingPlace;
use crate::play::walker::Terrain;
use crate::scene::quad::members;
use crate::scene::{Camera, Projection, QuadId, QuadSet, Ray, State, Surface, VolumeId, World};
use crate::support::crew::{Crew, Interim, SharedWork};
use crate::support::order::Order;
use crate::support::progress::Progress;
use crate::support::system::advice;
use crate::view::DEFAULT_SIZE;
use crate::visibility::rays::{Obstacles, RayCaster, Thoroughness};

/// The limit on the views of one survey, which is about ten minutes' work on two cores.
const MOST_VIEWS: usize = 2_000_000;
/// The number of standpoints that are looked from before their results are shown.
const BATCH: usize = 96;
/// The name of the share of quads that belong to no object.
const NO_OBJECT: &str = "environment";

#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// Units between standpoints.
    pub spacing: f32,
    pub directions: u32,
}

impl Default for Sampling {
    /// Eight views of 73 degrees overlap generously, and a typical room gets sixteen standpoints.
    fn default() -> Self {
        Self { spacing: 48.0, directions: 8 }
    }
}

/// The worst direction from one standpoint.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BudgetSample {
    pub camera: Camera,
    /// The number of drawable quads that the rays mark, before the cap is applied.
    pub visible: usize,
    /// The same count for a camera that turns all round as it runs to the next standpoint, while its marks last.
    pub moving: usize,
    pub volume: VolumeId,
    /// The corners of the piece of floor that the sample stands for.
    pub tile: [Vec3; 4],
}

/// What a view's quads belong to, the largest shares first.
#[derive(Clone, Debug)]
pub struct CostBreakdown {
    pub objects: Vec<Share>,
    pub textures: Vec<Share>,
}

/// What the quads of a share have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    Object,
    Texture,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Share {
    pub name: String,
    pub quads: usize,
}

/// The drawn quads that the engine's rays mark in one view.
#[derive(Clone, Copy, Debug, Default)]
pub struct ViewCost {
    pub visible: usize,
    pub transparent: usize,
}

/// Measures views one after the other.
pub struct CostMeter<'a> {
    world: &'a World,
    state: &'a State,
    rays: RayCaster,
}

impl<'a> CostMeter<'a> {
    pub fn new(world: &'a World, state: &'a State) -> Self {
        Self { world, state, rays: RayCaster::new(world) }
    }

    /// Counts the quads of one view.
    pub fn measure(&mut self, camera: &Camera, thoroughness: Thoroughness) -> ViewCost {
        let no_jello = QuadSet::new();
        let mut load = ViewCost::default();
        let Some(obstacles) = Obstacles::new(self.world, self.state, &no_jello) else { return load };
        self.rays.survey(obstacles, &Projection::perspective(camera, &self.world.scale, DEFAULT_SIZE), thoroughness);
        let summaries = self.world.summaries();
        for quad in self.shown() {
            load.visible += 1;
            load.transparent += usize::from(summaries[quad.index()].surface.contains(Surface::TRANSPARENT));
        }
        load
    }

    /// The drawn quads that were marked in the last view that was measured.
    fn shown(&self) -> impl Iterator<Item = QuadId> {
        let summaries = self.world.summaries();
        let is_drawn = move |quad: &QuadId| summaries[quad.index()].surface.contains(Surface::DRAWN);
        members(self.rays.surveyed()).filter(|quad| !self.state.hidden.contains(quad.index())).filter(is_drawn)
    }

    fn look_around(&mut self, ViewOrder { eye, directions }: ViewOrder, progress: &Progress) -> ViewsFromPlace {
        let mut all = QuadSet::with_capacity(self.world.quads.len());
        let mut views = ViewsFromPlace::default();
        for direction in (0..directions).take_while(|_| !progress.is_cancelled()) {
            let yaw = 360.0 * direction as f32 / directions as f32;
            let visible = self.measure(&Camera { position: eye, yaw, ..Camera::default() }, Thoroughness::Full).visible;
            if visible > views.most_visible {
                views.worst_yaw = yaw;
                views.most_visible = visible;
            }
            all.extend(self.shown().map(QuadId::index));
        }
        ViewsFromPlace { quads: members(&all).collect(), ..views }
    }

    /// The quads that count in a view. The game draws them in this order, until it comes to its cap.
    pub fn quads_of(&mut self, camera: &Camera) -> Vec<QuadId> {
        self.measure(camera, Thoroughness::Full);
        self.shown().collect()
    }

    pub fn makeup(&mut self, camera: &Camera) -> CostBreakdown {
        CostBreakdown::of(self.world, &self.quads_of(camera))
    }
}

impl Grouping {
    /// The name of the share that a quad is in.
    pub fn name_of(self, world: &World, quad: QuadId) -> String {
        match self {
            Self::Object => {
                let named = world.debug_name(quad).map(|name| name.object.to_owned());
                named.or(world[quad].object.map(|id| world.object_name(id))).unwrap_or_else(|| NO_OBJECT.into())
            }
            Self::Texture => world[world[quad].texture].name.clone(),
        }
    }
}

impl CostBreakdown {
    pub fn of(world: &World, quads: &[QuadId]) -> Self {
        const LISTED: usize = 5;
        let largest = |grouping: Grouping| {
            let mut counts: HashMap<String, usize> = HashMap::new();
            for &quad in quads {
                *counts.entry(grouping.name_of(world, quad)).or_default() += 1;
            }
            let mut shares: Vec<Share> = counts.into_iter().map(|(name, quads)| Share { name, quads }).collect();
            shares.order_by(|a, b| b.quads.cmp(&a.quads).then_with(|| a.name.cmp(&b.name)));
            shares.truncate(LISTED);
            shares
        };
        Self { objects: largest(Grouping::Object), textures: largest(Grouping::Texture) }
    }

    /// The object with the most quads. If most belong to no object, a texture says more.
    pub fn culprit(&self) -> Option<(Grouping, &Share)> {
        let object = self.objects.first().filter(|share| share.name != NO_OBJECT);
        object.map(|share| (Grouping::Object, share)).or(self.textures.first().map(|share| (Grouping::Texture, share)))
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ViewOrder {
    eye: Vec3,
    directions: u32,
}

/// What is seen from one standpoint.
#[derive(Default, Serialize, Deserialize)]
pub struct ViewsFromPlace {
    worst_yaw: f32,
    most_visible: usize,
    /// The quads of all its views.
    quads: Vec<QuadId>,
}

pub struct ViewCounter<'a> {
    pub world: &'a World,
    pub state: &'a State,
    pub progress: &'a Progress,
}

impl SharedWork for ViewCounter<'_> {
    type Order = ViewOrder;
    type Reply = ViewsFromPlace;

    fn carry_out(&self, orders: &[ViewOrder]) -> Vec<ViewsFromPlace> {
        let meter = || CostMeter::new(self.world, self.state);
        orders.par_iter().map_init(meter, |meter, &order| meter.look_around(order, self.progress)).collect()
    }
}

/// Returns one sample for each standpoint, the worst first.
pub fn survey(world: &World, state: &State, sampling: Sampling, progress: &Progress) -> Result<Vec<BudgetSample>> {
    let work = ViewCounter { world, state, progress };
    pollster::block_on(survey_with(&work, sampling, &Crew::default(), Interim::default()))
}

/// Like [`survey`]. `interim` is shown the samples so far, the worst first.
pub async fn survey_with(
    work @ &ViewCounter { world, state, progress }: &ViewCounter<'_>,
    sampling: Sampling,
    crew: &Crew,
    mut interim: Interim<'_, Vec<BudgetSample>>,
) -> Result<Vec<BudgetSample>> {
    if let Err(why) = world.engine_octree() {
        bail!("the budget needs the game's culling, which is not available: {why}");
    }
    let terrain = Terrain { world, solids: &Solids::new(world, state) };
    let everywhere = world.volumes.iter().flat_map(|(id, _)| standpoints(terrain, id, sampling.spacing));
    let mut samples: Vec<BudgetSample> = everywhere.take(MOST_VIEWS + 1).collect();
    if samples.is_empty() {
        bail!("{} has no BNV in which a player can stand", world.name);
    }
    if samples.len() * sampling.directions as usize > MOST_VIEWS {
        bail!("that sampling is over the limit of {MOST_VIEWS} views{}", advice("; widen --spacing", ""));
    }
    progress.begin("measuring the budget", samples.len());
    let mut marks_before = QuadSet::new();
    for start in (0..samples.len()).step_by(BATCH) {
        let end = samples.len().min(start + BATCH);
        let order = |sample: &BudgetSample| ViewOrder { eye: sample.camera.position, directions: sampling.directions };
        let replies = crew.share(work, &Vec::from_iter(samples[start..end].iter().map(order))).await?;
        progress.proceed()?;
        for (ViewsFromPlace { worst_yaw, most_visible, quads }, index) in replies.into_iter().zip(start..) {
            let here = &mut samples[index];
            here.camera.yaw = worst_yaw;
            here.visible = most_visible;
            here.moving = quads.len();
            let marks: QuadSet = quads.into_iter().map(QuadId::index).collect();
            if let [.., before, here] = &mut samples[..=index]
                && can_run_between(terrain, before.camera.position, here.camera.position)
            {
                here.moving = marks.union_count(&marks_before);
                before.moving = before.moving.max(here.moving);
            }
            marks_before = marks;
        }
        progress.reach(end);
        interim.offer(|| worst_first(samples[..end].to_vec()));
    }
    Ok(worst_first(samples))
}

fn worst_first(mut samples: Vec<BudgetSample>) -> Vec<BudgetSample> {
    samples.order_by_key(|sample| Reverse(sample.visible));
    samples
}

/// A mark lasts up to 36 frames, in which one runs 32 units. The usual standpoints are somewhat further apart.
fn can_run_between(terrain: Terrain, from: Vec3, to: Vec3) -> bool {
    const FARTHEST: f32 = 72.0;
    from.distance(to) <= FARTHEST && terrain.first_solid(&Ray::between(from, to)).is_none()
}

/// Divides the floor into tiles, and in each stands on the cell nearest to the middle where a player can.
pub fn standpoints(terrain: Terrain, id: VolumeId, spacing: f32) -> Vec<BudgetSample> {
    /// The most cells that are tried in one tile. If a player can stand on none of them, the tile is inside something.
    const MOST_TRIED: usize = 48;
    let world = terrain.world;
    let volume = &terrain.world[id];
    let grid = &volume.grid;
    let floor = volume.bounds.size().xz().max(Vec2::ONE);
    let tile_size = floor / (floor / spacing).round().max(Vec2::ONE);
    let place = |point: Vec3| (point - volume.bounds.min).xz() / tile_size;
    let off_middle = |point: &Vec3| (place(*point).fract() - 0.5).length_squared();

    let mut by_row_and_column: BTreeMap<[u32; 2], Vec<Vec3>> = BTreeMap::new();
    for feet in grid.all_cells().filter(|&cell| grid.is_walkable(cell)).map(|cell| volume.cell_centre(cell)) {
        if world.volumes.contains(volume, feet + Vec3::Y) {
            by_row_and_column.entry(place(feet).as_uvec2().yx().into()).or_default().push(feet);
        }
    }
    let chosen = by_row_and_column.into_iter().filter_map(|([row, column], mut cells)| {
        cells.order_by(|a, b| off_middle(a).total_cmp(&off_middle(b)));
        let mut tried = cells.iter().step_by(1 + cells.len() / MOST_TRIED);
        Some((UVec2::new(column, row), tried.find_map(|&feet| terrain.stance_at(feet))?))
    });
    let sample = |(tile, stance): (UVec2, StandingPlace)| {
        let on_floor = |corner: Vec2| {
            volume.floor_at(
                (volume.bounds.min.xz() + (tile.as_vec2() + corner) * tile_size - grid.origin) / grid.cell_size,
            )
        };
        let lift = Vec3::Y * if volume.slope.is_some() { 4.0 } else { 0.5 };
        BudgetSample {
            camera: Camera { position: stance.eye, ..Camera::default() },
            visible: 0,
            moving: 0,
            volume: id,
            tile: [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(|corner| on_floor(corner) + lift),
        }
    };
    chosen.map(sample).collect()
}
