//! A* through one volume's grid, as the game does it.
//!
//! This search differs from a general A* in ways that change the route: its estimate can be too high, it never reopens
//! a cell, it stops when it first sees the goal, and it gives up after [`MOST_CELLS`].

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec3, ivec2};
use ordered_float::NotNan;
use rustc_hash::FxHashMap;

use crate::scene::volume::Grid;
use crate::scene::{Ray, Surface, Volume, World};

/// The game gives up once it has seen this many cells.
pub const MOST_CELLS: usize = 10_240;
const MOST_WAYPOINTS: usize = 256;
/// The cost of entering a cell, by its value. Higher values block.
const COSTS: [f32; 9] = [1.0, 2.0, 2.5, 3.0, 3.5, 5.0, 10.0, 20.0, 400.0];
const DIAGONAL: f32 = 1.4;
/// A cell with this value is entered only from another like it, or on the way to stairs.
const STAIRS: u8 = 7;
/// A shortcut may only cross cells whose values are below this.
const ROUGH: u8 = 3;
/// How many rings of cells around a blocked goal are searched for an open one.
const RINGS: i32 = 3;
const STEPS: [IVec2; 8] =
    [ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1), ivec2(1, 1), ivec2(-1, 1), ivec2(1, -1), ivec2(-1, -1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridFailure {
    GoalBlocked,
    NoWay,
    GaveUp,
    TooWinding,
}

#[derive(Clone, Copy)]
struct VisitedCell {
    previous: Option<IVec2>,
    cost: f32,
    is_done: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueuedCell {
    /// Costs are finite, and `NotNan` compares faster than `OrderedFloat`.
    estimate: NotNan<f32>,
    cell: [i32; 2],
}

/// A search that keeps its buffers from one use to the next.
#[derive(Default)]
pub struct GridSearch {
    pub seen_in_all: usize,
    seen: FxHashMap<IVec2, VisitedCell>,
    queue: BinaryHeap<Reverse<QueuedCell>>,
}

/// The cells on a straight line, with both ends.
pub fn cells_between(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let steps = (to - from).abs().max_element();
    (0..=steps).map(move |step| from + ((to - from).as_vec2() * (step as f32 / steps.max(1) as f32)).round().as_ivec2())
}

fn is_open(grid: &Grid, cell: IVec2) -> bool {
    grid.get(cell).is_some_and(|value| value < Grid::IMPASSABLE)
}

impl GridSearch {
    /// Finds the waypoints after `from`. The last is `to`, or an open cell near it if `to` is blocked.
    pub fn search(
        &mut self,
        world: &World,
        volume: &Volume,
        [from, to]: [Vec3; 2],
        leads_to_stairs: bool,
    ) -> Result<Vec<Vec3>, GridFailure> {
        let grid = &volume.grid;
        if grid.size.min_element() == 0 {
            return Ok(vec![to]);
        }
        let start = grid.cell_at(from);
        let wanted = grid.cell_at(to);
        let goal = open_goal(world, volume, to).ok_or(GridFailure::GoalBlocked)?;
        if grid.get(start).is_none() {
            return Err(GridFailure::NoWay);
        }
        let outcome = self.find_goal(grid, start, goal, leads_to_stairs || volume.slope.is_some());
        self.seen_in_all += self.seen.len();
        outcome?;

        let mut cells: Vec<IVec2> = std::iter::successors(Some(goal), |cell| self.seen[cell].previous).collect();
        cells.reverse();
        let turns: Vec<IVec2> = cells.array_windows().filter(|[a, b, c]| b - a != c - b).map(|[_, b, _]| *b).collect();
        if turns.len() >= MOST_WAYPOINTS {
            return Err(GridFailure::TooWinding);
        }
        let kept = if volume.slope.is_some() { Vec::new() } else { without_needless_turns(grid, start, &turns, goal) };
        let centre = |cell: IVec2| volume.cell_centre(cell.as_uvec2());
        Ok(kept.into_iter().map(centre).chain([if goal == wanted { to } else { centre(goal) }]).collect())
    }

    /// Fills `seen` outwards from the start until it has the goal.
    fn find_goal(&mut self, grid: &Grid, start: IVec2, goal: IVec2, takes_stairs: bool) -> Result<(), GridFailure> {
        self.seen.clear();
        self.queue.clear();
        self.seen.insert(start, VisitedCell { previous: None, cost: 0.0, is_done: false });
        self.queue.push(Reverse(QueuedCell { estimate: NotNan::default(), cell: start.into() }));
        while !self.seen.contains_key(&goal) {
            let here = IVec2::from(self.queue.pop().ok_or(GridFailure::NoWay)?.0.cell);
            let Some(own) = self.seen.get_mut(&here).filter(|own| !own.is_done) else { continue };
            own.is_done = true;
            let cost_so_far = own.cost;
            let starts_blocked = here == start && !is_open(grid, start);
            let may_enter = |cell: IVec2| match grid.get(cell) {
                Some(STAIRS) => takes_stairs || grid.get(here) == Some(STAIRS),
                Some(value) => value < Grid::IMPASSABLE || starts_blocked,
                None => false,
            };
            for step in STEPS {
                let next = here + step;
                let is_diagonal = step.x != 0 && step.y != 0;
                let squeezes = is_diagonal && !may_enter(here + step.with_y(0)) && !may_enter(here + step.with_x(0));
                let Some(value) = grid.get(next).filter(|_| may_enter(next) && !squeezes) else { continue };
                let step_cost =
                    COSTS[usize::from(value).min(COSTS.len() - 1)] * if is_diagonal { DIAGONAL } else { 1.0 };
                let cost = cost_so_far + step_cost;
                if self.seen.get(&next).is_none_or(|known| !known.is_done && cost < known.cost) {
                    self.seen.insert(next, VisitedCell { previous: Some(here), cost, is_done: false });
                    let cells_left = (goal - next).abs().element_sum() as f32;
                    let estimate = NotNan::new(cost + cells_left).unwrap_or_default();
                    self.queue.push(Reverse(QueuedCell { estimate, cell: next.into() }));
                }
            }
            if self.seen.len() > MOST_CELLS {
                return Err(GridFailure::GaveUp);
            }
        }
        Ok(())
    }
}

/// The goal's cell or, if that is blocked, an open one nearby with no wall between.
fn open_goal(world: &World, volume: &Volume, goal: Vec3) -> Option<IVec2> {
    let grid = &volume.grid;
    let knee = Vec3::Y * 5.0;
    let own = grid.cell_at(goal).clamp(IVec2::splat(-2 * RINGS), grid.size.as_ivec2() + 2 * RINGS);
    let ring = |radius: i32| {
        let square = (-radius..=radius).flat_map(move |y| (-radius..=radius).map(move |x| ivec2(x, y)));
        square.filter(move |offset| offset.abs().max_element() == radius).map(move |offset| own + offset)
    };
    let is_in_sight = |cell: IVec2| {
        let ray = Ray::between(goal + knee, volume.cell_centre(cell.as_uvec2()) + knee);
        world.first_hit(&ray, |_, quad| quad.is(Surface::BLOCKS_BODIES)).is_none()
    };
    (0..=RINGS).flat_map(ring).find(|&cell| is_open(grid, cell) && (cell == own || is_in_sight(cell)))
}

/// Drops each turn that a straight line over easy ground can skip.
fn without_needless_turns(grid: &Grid, start: IVec2, turns: &[IVec2], goal: IVec2) -> Vec<IVec2> {
    let mut kept = Vec::new();
    for (&turn, &next) in turns.iter().zip(turns.iter().skip(1).chain([&goal])) {
        let mut shortcut = cells_between(kept.last().copied().unwrap_or(start), next);
        if !shortcut.all(|cell| grid.get(cell).is_some_and(|value| value < ROUGH)) {
            kept.push(turn);
        }
    }
    kept
}
