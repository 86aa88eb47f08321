//! Holes through which a player sees, or falls, out of the level.

use std::collections::HashMap;

use glam::{IVec2, UVec2, Vec3};
use rayon::prelude::*;

use super::problem::{Problem, ProblemKind};
use crate::play::standing::StandingPlace;
use crate::play::walker::Terrain;
use crate::scene::spatial::SpatialIndex;
use crate::scene::volume::Grid;
use crate::scene::{Aabb, Camera, Quad, Ray, Volume, VolumeId, World};
use crate::support::progress::Progress;
use crate::support::text::{counted, decimals};

const COMPASS: [[i32; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];
/// Rays that leave this near each other leave through one hole.
const SAME_HOLE: f32 = 24.0;
/// The limit on holes. Further ones join the last, so that a level without walls is not slow to report.
const MOST_HOLES: usize = 200;

/// A quad larger than this stays out of the index, where its box would be in the way of most rays.
const LARGE: f32 = 1024.0;

/// The quads that close a level in. The few large ones are tried only by a ray that all the others let through.
struct Enclosure<'a> {
    terrain: Terrain<'a>,
    small: SpatialIndex,
    large: Vec<&'a Quad>,
}

impl<'a> Enclosure<'a> {
    fn of(terrain: Terrain<'a>) -> Self {
        let world = terrain.world;
        let is_large = |quad: &Quad| quad.bounds().size().max_element() > LARGE;
        let small =
            world.quads().filter(|(_, quad)| quad.seals() && !is_large(quad)).map(|(id, quad)| (id.0, quad.bounds()));
        let large = world.quads.iter().filter(|quad| quad.seals() && is_large(quad)).collect();
        Self { terrain, small: SpatialIndex::build(small), large }
    }

    /// How far the ray goes to some wall, which need not be the nearest.
    fn hit(&self, ray: &Ray) -> Option<f32> {
        let mut found = None;
        self.small.along(ray, |item, _| {
            found = found.or_else(|| self.terrain.world.quads[item as usize].intersect(ray));
            found.map(|_| -1.0)
        });
        found.or_else(|| self.large.iter().find_map(|quad| quad.intersect(ray))).map(|hit| hit.distance)
    }
}

struct EscapedRay {
    volume: VolumeId,
    ray: Ray,
    /// Where the ray leaves the last volume on its way.
    exit: Vec3,
    /// The eye of a player who stands at the ray's start.
    eye: Vec3,
}

struct Hole {
    first: EscapedRay,
    exits: Aabb,
    rays: usize,
}

pub fn check(terrain: Terrain, progress: &Progress) -> Vec<Problem> {
    let world = terrain.world;
    progress.begin("looking for leaks", world.volumes.all.len());
    let walls = Enclosure::of(terrain);
    let of_volume = |(index, volume): (usize, &Volume)| {
        progress.step();
        let mut holes = Vec::new();
        if !progress.is_cancelled() {
            escapes(&walls, volume, |ray, eye| {
                let volume = VolumeId(index as u32);
                let exit = exit_point(world, &ray);
                merge(
                    &mut holes,
                    Hole { first: EscapedRay { volume, ray, exit, eye }, exits: Aabb::at(exit), rays: 1 },
                );
            });
        }
        holes
    };
    let found: Vec<Hole> = world.volumes.all.par_iter().enumerate().flat_map_iter(of_volume).collect();
    let mut holes = Vec::new();
    for hole in found {
        merge(&mut holes, hole);
    }
    holes.iter().map(|hole| problem(terrain, hole)).collect()
}

fn merge(holes: &mut Vec<Hole>, new: Hole) {
    let is_same = |hole: &Hole| {
        hole.first.is_downward() == new.first.is_downward() && hole.exits.grown(SAME_HOLE).overlaps(new.exits)
    };
    match holes.iter().position(is_same).or((holes.len() == MOST_HOLES).then_some(MOST_HOLES - 1)) {
        Some(index) => {
            holes[index].exits = holes[index].exits.union(new.exits);
            holes[index].rays += new.rays;
        }
        None => holes.push(new),
    }
}

impl EscapedRay {
    fn is_downward(&self) -> bool {
        self.ray.direction.y < 0.0
    }
}

/// Calls `escaped` with each ray that meets nothing, and the eye that it is seen from. Compilers leave cells in rock
/// and on the outside of walls, so a ray counts only if a player can stand where it starts.
fn escapes(walls: &Enclosure, volume: &Volume, mut escaped: impl FnMut(Ray, Vec3)) {
    let terrain = walls.terrain;
    let grid = &volume.grid;
    let world = terrain.world;
    let eye_height = terrain.world.scale.eye_height;
    let is_open =
        |cell: UVec2| grid.is_walkable(cell) && world.volumes.contains(volume, volume.cell_centre(cell) + Vec3::Y);
    let in_grid = |cell: &IVec2| cell.cmpge(IVec2::ZERO).all() && cell.cmplt(grid.size.as_ivec2()).all();
    let ray_from =
        |cell: UVec2, direction| Ray::new(volume.cell_centre(cell) + Vec3::Y * eye_height, direction, f32::MAX);
    // Few rays escape, so few cells are asked about.
    let mut stances: HashMap<UVec2, Option<StandingPlace>> = HashMap::new();
    let mut stance_in =
        |cell: UVec2| *stances.entry(cell).or_insert_with(|| terrain.stance_at(volume.cell_centre(cell)));

    // The player starts where the level says, even over nothing.
    let starts = world.start.filter(|&feet| world.volumes.contains(volume, feet + Vec3::Y));
    let falls = starts.map(|feet| Ray::new(feet + Vec3::Y * eye_height, Vec3::NEG_Y, f32::MAX));
    if let Some(down) = falls.filter(|down| walls.hit(down).is_none()) {
        escaped(down, down.origin);
    }

    // Compilers mark a cell without floor as danger. That is a hole if one can step into it.
    let is_inside = |&cell: &UVec2| world.volumes.contains(volume, volume.cell_centre(cell) + Vec3::Y);
    for cell in grid.all_cells().filter(|&cell| grid.value(cell) <= Grid::DANGER).filter(is_inside) {
        let down = ray_from(cell, Vec3::NEG_Y);
        let around =
            [1, 2].into_iter().flat_map(|reach| COMPASS[..4].iter().map(move |&step| IVec2::from(step) * reach));
        let beside = around.map(|step| cell.as_ivec2() + step).filter(in_grid).map(IVec2::as_uvec2);
        let mut beside = beside.filter(|&next| grid.is_walkable(next)).peekable();
        if beside.peek().is_some() && walls.hit(&down).is_none() {
            let is_unwalled = |stance: &StandingPlace| {
                walls.hit(&Ray::between(stance.eye, down.origin.with_y(stance.eye.y))).is_none()
            };
            if let Some(stance) = beside.filter_map(&mut stance_in).find(is_unwalled) {
                escaped(down, stance.eye);
            }
        }
    }

    for step in COMPASS.map(IVec2::from) {
        let direction = Vec3::new(step.x as f32, 0.0, step.y as f32) * grid.cell_size;
        for first in grid.all_cells().map(|cell| cell.as_ivec2()).filter(|&cell| !in_grid(&(cell - step))) {
            // On a flat floor, one ray tests all the cells that it passes over.
            let mut cells_covered = 0.0;
            let line = std::iter::successors(Some(first), |cell| Some(cell + step)).take_while(in_grid);
            for cell in line.map(IVec2::as_uvec2) {
                cells_covered -= 1.0;
                if (cells_covered > 0.0 && volume.slope.is_none()) || !is_open(cell) {
                    continue;
                }
                if let Some(distance) = walls.hit(&ray_from(cell, direction)) {
                    cells_covered = distance;
                } else if let Some(StandingPlace { eye, .. }) = stance_in(cell) {
                    // Under a low ceiling the eye is lower than that ray was.
                    let ray = Ray::new(eye, direction, f32::MAX);
                    cells_covered = walls.hit(&ray).unwrap_or_else(|| {
                        escaped(ray, eye);
                        f32::MAX
                    });
                }
            }
        }
    }
}

fn exit_point(world: &World, ray: &Ray) -> Vec3 {
    let path = Aabb::around([ray.origin, ray.at(world.scale.far)]);
    let boxes = world.volumes.near(path).into_iter().map(|id| world[id].bounds);
    // A volume may be lower than the eye.
    let tall = boxes.map(|bounds| Aabb {
        max: bounds.max.with_y(bounds.max.y.max(bounds.min.y + world.scale.eye_height + 1.0)),
        ..bounds
    });
    let exits = tall.filter_map(|bounds| bounds.clip(ray)).map(|stretch| stretch.end);
    ray.at(if ray.direction.y < 0.0 { world.scale.eye_height } else { exits.fold(0.0, f32::max) })
}

fn problem(terrain: Terrain, hole: &Hole) -> Problem {
    let EscapedRay { volume, ray, exit, eye } = hole.first;
    let centre = hole.exits.centre();
    let is_in_floor = hole.first.is_downward();
    let place = decimals(centre.round().to_array(), ", ");
    let message = format!(
        "There is a hole in {} near {place}: {} from BNV {volume} left the level.",
        if is_in_floor { "the floor" } else { "a wall" },
        counted(hole.rays, "ray")
    );
    // The camera goes a few steps back from the hole if a player can stand there and see it, and otherwise where the
    // ray started.
    let back = if is_in_floor { (eye - exit).with_y(0.0) } else { -ray.direction }.normalize_or_zero();
    let steps_back = if is_in_floor { 24.0 } else { exit.distance(eye).clamp(24.0, 80.0) };
    let stance = terrain.stance_below(exit.with_y(eye.y) + back * steps_back, 2.0 * terrain.world.scale.eye_height);
    let sees_it = |other: &Vec3| terrain.first_solid(&Ray::between(*other, exit.with_y(eye.y))).is_none();
    let eye = stance.map(|stance| stance.eye).filter(sees_it).unwrap_or(eye);
    let aim_at = if hole.exits.size().max_element() < exit.distance(eye) { centre } else { exit };
    let visible = Some(aim_at - eye).filter(|visible| visible.length() > 1.0).unwrap_or(ray.direction);
    let problem = Problem::about_volumes(ProblemKind::Leak, message, vec![volume]);
    Problem { spot: Some(hole.exits.grown(2.0)), ..problem }.seen_from(Camera::looking_along(eye, visible))
}
