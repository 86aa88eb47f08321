//! Where a player can stand, as a stack of heights in each cell of a lattice.
//!
//! It comes from the solid quads, since BNVs leave out whatever the AI does not walk on. Lengths are in Oni's units,
//! because no other game's quads say what they stop.

use std::ops::Range;

use anyhow::Result;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, vec3};
use rayon::prelude::*;

use super::lattice::{Lattice, SIDES};
use crate::export::floor_plan::is_foliage;
use crate::support::order::Order;

use crate::play::collision::{LEAST_FLOOR, LEAST_SLOPE, Solids};
use crate::play::walker::Terrain;
use crate::scene::{Aabb, Quad, State, Surface, World};
use crate::support::progress::Progress;

/// The highest step that a player walks up.
pub const STEP: f32 = 6.0;
/// A little less than a crouched body, so that no crawl space is missed.
const HEADROOM: f32 = 14.0;
/// The most that a terrace rises. It is less than `HEADROOM`, so a terrace never lies over itself.
const TERRACE_RISE: f32 = 12.0;
/// How far beyond the BNVs a player may get by jumping.
const LEAP: f32 = 40.0;
/// Ground outside the BNVs that is smaller than this is the top of a prop.
const LEAST_AREA: f32 = 240.0;
const FINEST_CELL: f32 = 3.0;
// Cells grow to keep a large or damaged level within these limits.
const MOST_CELLS_A_SIDE: f32 = 768.0;
const MOST_CROSSINGS: f32 = 8e6;

pub struct Ground {
    pub lattice: Lattice,
    /// Cell by cell, and in each cell from the bottom up.
    pub spots: Vec<Spot>,
    /// The index of each cell's first spot, and then the number of spots.
    starts: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Spot {
    pub cell: usize,
    pub height: f32,
    overhead: Overhead,
}

#[derive(Clone, Copy, PartialEq)]
enum Overhead {
    Sky,
    Ceiling,
    /// The back of something. The spot may well be inside a crate or a rock.
    Back,
}

/// Where a solid quad crosses the vertical line through a cell's centre.
struct Crossing {
    cell: usize,
    height: f32,
    face: Face,
}

#[derive(Clone, Copy, PartialEq)]
enum Face {
    Floor,
    /// The upper side of something steep, or of furniture.
    Top,
    Ceiling,
}

impl Ground {
    pub fn of(world: &World, state: &State, progress: &Progress) -> Result<Self> {
        let terrain = Terrain { world, solids: &Solids::new(world, state) };
        let matters = |quad: &Quad| {
            let is_over_volume = || world.volumes.containing(quad.just_in_front()).is_some();
            quad.plane.normal.y.abs() > LEAST_SLOPE
                && !is_foliage(world, quad)
                && (world.main_bounds.overlaps(quad.bounds()) || is_over_volume())
        };
        let solid = world.quads().filter(|&(id, quad)| terrain.solids.block(id, quad) && matters(quad));
        let quads: Vec<&Quad> = solid.map(|(_, quad)| quad).collect();
        let lattice = lattice_for(world, &quads);
        let mut crossings: Vec<Crossing> = quads.par_iter().flat_map_iter(|quad| crossings(quad, lattice)).collect();
        // A ceiling that lies in the plane of a floor is that floor's underside.
        let rank = |crossing: &Crossing| crossing.height - if crossing.face == Face::Ceiling { 0.5 } else { 0.0 };
        crossings.par_sort_by(|a, b| a.cell.cmp(&b.cell).then(rank(a).total_cmp(&rank(b))));
        progress.proceed()?;

        let all = Self::new(lattice, crossings.chunk_by(|a, b| a.cell == b.cell).flat_map(floors_of).collect());
        let played = range_of_play(world);
        let is_kept = |terrace: &Vec<usize>| !progress.is_cancelled() && all.is_for_players(terrace, terrain, played);
        let mut kept: Vec<usize> = all.terraces().into_par_iter().filter(is_kept).flatten_iter().collect();
        kept.sort_unstable();
        Ok(Self::new(lattice, kept.into_iter().map(|spot| all.spots[spot]).collect()))
    }

    fn new(lattice: Lattice, spots: Vec<Spot>) -> Self {
        let mut starts = Vec::with_capacity(lattice.count() + 1);
        for (index, spot) in spots.iter().enumerate() {
            starts.resize(spot.cell + 1, index);
        }
        starts.resize(lattice.count() + 1, spots.len());
        Self { lattice, spots, starts }
    }

    /// The spots of a cell.
    pub fn stack(&self, cell: usize) -> Range<usize> {
        self.starts[cell]..self.starts[cell + 1]
    }

    pub fn position(&self, spot: usize) -> Vec3 {
        let flat = self.lattice.centre(self.spots[spot].cell);
        vec3(flat.x, self.spots[spot].height, flat.y)
    }

    /// The spot in the next cell that a player could walk to.
    pub fn step(&self, from: usize, way: IVec2) -> Option<usize> {
        let Spot { cell, height, .. } = self.spots[from];
        let reach = STEP.max(self.lattice.step);
        self.stack(self.lattice.beside(cell, way)?).find(|&to| (self.spots[to].height - height).abs() <= reach)
    }

    /// The spots that a player passes in going one way, from the first to the one at `distance` or to an edge.
    pub fn walk(&self, from: usize, way: IVec2, distance: f32) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(from), move |&spot| self.step(spot, way)).take(self.steps_in(distance) + 1)
    }

    fn steps_in(&self, distance: f32) -> usize {
        (distance / self.lattice.step).round().max(1.0) as usize
    }

    /// Whether the ground goes on for this distance on every side.
    pub fn has_room(&self, spot: usize, distance: f32) -> bool {
        SIDES.into_iter().all(|way| self.walk(spot, way, distance).count() > self.steps_in(distance))
    }

    pub fn neighbours(&self, spot: usize) -> impl Iterator<Item = usize> {
        SIDES.into_iter().filter_map(move |way| self.step(spot, way))
    }

    /// Divides the spots into connected pieces of about one height, from the bottom up.
    pub fn terraces(&self) -> Vec<Vec<usize>> {
        let mut seeds: Vec<usize> = (0..self.spots.len()).collect();
        seeds.order_by(|&a, &b| self.spots[a].height.total_cmp(&self.spots[b].height));
        self.regions(seeds, |seed, spot| {
            let [seed, spot] = [seed, spot].map(|index| self.spots[index]);
            spot.height - seed.height <= TERRACE_RISE
                && (spot.overhead == Overhead::Back) == (seed.overhead == Overhead::Back)
        })
    }

    /// Grows a region from each seed that is in none yet, over the spots that `belongs` with the seed.
    pub fn regions(&self, seeds: Vec<usize>, belongs: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
        let mut taken = fixedbitset::FixedBitSet::with_capacity(self.spots.len());
        let mut regions = Vec::new();
        for seed in seeds {
            if taken.put(seed) {
                continue;
            }
            let mut region = vec![seed];
            let mut visited = 0;
            while let Some(&spot) = region.get(visited) {
                region.extend(self.neighbours(spot).filter(|&next| belongs(seed, next) && !taken.put(next)));
                visited += 1;
            }
            regions.push(region);
        }
        regions
    }

    /// Tells floors from the tops of props, from far roofs, and from what lies in rock.
    fn is_for_players(&self, terrace: &[usize], terrain: Terrain, played: Option<Aabb>) -> bool {
        const SAMPLES: usize = 12;
        let samples = || terrace.iter().copied().step_by(terrace.len().div_ceil(SAMPLES));
        let is_in_volume = |spot| {
            let feet = self.position(spot);
            let volume = terrain.world.volumes.containing(feet + Vec3::Y);
            volume.is_some_and(|volume| feet.y - terrain.world[volume].floor_height(feet.xz()) <= STEP)
        };
        let is_within_reach = |spot: usize| {
            self.spots[spot].overhead != Overhead::Sky
                || played.is_none_or(|played| played.contains(self.position(spot)))
        };
        let is_large = terrace.len() as f32 * self.lattice.cell_area() >= LEAST_AREA
            && terrace.iter().any(|&spot| self.has_room(spot, FINEST_CELL));
        (samples().any(is_in_volume) || is_large && samples().any(is_within_reach))
            && samples().any(|spot| terrain.stance_on(self.position(spot)).is_some())
    }
}

/// The box that holds the floors of the BNVs, all that is under them, and all that is within a leap of them.
fn range_of_play(world: &World) -> Option<Aabb> {
    let floors = world.volumes.all.iter().map(|volume| {
        let Aabb { min, max } = volume.bounds;
        Aabb { min: min.with_y(f32::MIN), max: max.with_y(volume.floor_centre().y) }.grown(LEAP)
    });
    floors.reduce(Aabb::union)
}

fn lattice_for(world: &World, quads: &[&Quad]) -> Lattice {
    let bounds = quads.iter().map(|quad| quad.bounds()).fold(world.main_bounds, Aabb::union);
    let covered: f32 = quads.iter().map(|quad| quad.bounds().size().xz().element_product()).sum();
    let step = (bounds.size().xz().max_element() / MOST_CELLS_A_SIDE).max((covered / MOST_CROSSINGS).sqrt());
    Lattice::over(bounds, step.max(FINEST_CELL))
}

fn crossings(quad: &Quad, lattice: Lattice) -> Vec<Crossing> {
    let rise = quad.plane.normal.y;
    let is_floor = rise.abs() > LEAST_FLOOR && quad.is(Surface::BEARS_FEET) && quad.object.is_none();
    let top = if is_floor { Face::Floor } else { Face::Top };
    let sides = [(top, rise > 0.0), (Face::Ceiling, rise < 0.0)];
    let faces = sides.into_iter().filter(|&(_, is_front)| is_front || quad.is_two_sided());
    let Aabb { min, max } = quad.bounds();
    let mut found = Vec::new();
    for cell in lattice.between(min.xz(), max.xz()) {
        if let Some(height) = quad.triangles().find_map(|triangle| height_in(triangle, lattice.centre(cell))) {
            found.extend(faces.clone().map(|(face, _)| Crossing { cell, height, face }));
        }
    }
    found
}

/// A triangle's height over a point, if it covers the point.
fn height_in(triangle: [Vec3; 3], point: Vec2) -> Option<f32> {
    let [a, b, c] = triangle.map(|corner| corner.xz() - point);
    let areas = vec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let weights = areas / areas.element_sum();
    let is_inside = weights.is_finite() && weights.min_element() > -1e-4;
    is_inside.then(|| weights.dot(triangle.map(|corner| corner.y).into()))
}

/// The floors that have headroom, among the crossings of one cell.
fn floors_of(crossings: &[Crossing]) -> impl Iterator<Item = Spot> {
    crossings.iter().enumerate().filter(|(_, own)| own.face == Face::Floor).filter_map(|(index, own)| {
        let overhead = match crossings.get(index + 1) {
            None => Overhead::Sky,
            Some(next) if next.height - own.height < HEADROOM => return None,
            Some(next) if next.face == Face::Ceiling => Overhead::Ceiling,
            Some(_) => Overhead::Back,
        };
        Some(Spot { cell: own.cell, height: own.height, overhead })
    })
}
