//! Holes through which a player sees, or falls, out of the level.

use glam::{IVec2, UVec2, Vec3};
use rayon::prelude::*;

use super::problem::{Kind, Problem};
use crate::scene::spatial::SpatialIndex;
use crate::scene::volume::Grid;
use crate::scene::{Aabb, Camera, Quad, Ray, Volume, VolumeId, World};
use crate::support::progress::Progress;
use crate::support::text::{counted, decimals};

const COMPASS: [[i32; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];
/// Rays that leave this near each other leave through one hole.
const SAME_HOLE: f32 = 24.0;
/// Further holes join the last one, so that a level without walls is not slow to report.
const MOST_HOLES: usize = 200;

/// The box of a larger quad is in the way of most rays, wherever the quad itself is.
const LARGE: f32 = 1024.0;

/// The quads that close a level in. The few large ones are tried only by a ray that all the others let through.
struct Walls<'a> {
    world: &'a World,
    small: SpatialIndex,
    large: Vec<&'a Quad>,
}

impl<'a> Walls<'a> {
    fn of(world: &'a World) -> Self {
        let is_large = |quad: &Quad| quad.bounds().size().max_element() > LARGE;
        let small =
            world.quads().filter(|(_, quad)| quad.seals() && !is_large(quad)).map(|(id, quad)| (id.0, quad.bounds()));
        let large = world.quads.iter().filter(|quad| quad.seals() && is_large(quad)).collect();
        Self { world, small: SpatialIndex::build(small), large }
    }

    /// How far the ray goes to some wall, which need not be the nearest.
    fn hit(&self, ray: &Ray) -> Option<f32> {
        let mut found = None;
        self.small.along(ray, |item, _| {
            found = found.or_else(|| self.world.quads[item as usize].intersect(ray));
            found.map(|_| -1.0)
        });
        found.or_else(|| self.large.iter().find_map(|quad| quad.intersect(ray))).map(|hit| hit.distance)
    }
}

struct Escape {
    volume: VolumeId,
    ray: Ray,
    /// Where it leaves the last volume on its way.
    exit: Vec3,
}

struct Hole {
    first: Escape,
    exits: Aabb,
    rays: usize,
}

pub fn check(world: &World, progress: &Progress) -> Vec<Problem> {
    progress.begin("looking for leaks", world.volumes.all.len());
    let walls = Walls::of(world);
    let of_volume = |(index, volume): (usize, &Volume)| {
        progress.step();
        let mut holes = Vec::new();
        if !progress.is_cancelled() {
            escapes(&walls, volume, |ray| {
                let (volume, exit) = (VolumeId(index as u32), exit_point(world, &ray));
                merge(&mut holes, Hole { first: Escape { volume, ray, exit }, exits: Aabb::at(exit), rays: 1 });
            });
        }
        holes
    };
    let found: Vec<Hole> = world.volumes.all.par_iter().enumerate().flat_map_iter(of_volume).collect();
    let mut holes = Vec::new();
    found.into_iter().for_each(|hole| merge(&mut holes, hole));
    holes.iter().map(|hole| problem(world, hole)).collect()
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

impl Escape {
    fn is_downward(&self) -> bool {
        self.ray.direction.y < 0.0
    }
}

/// Calls `escaped` with each ray from the volume's cells that meets nothing.
fn escapes(walls: &Walls, volume: &Volume, mut escaped: impl FnMut(Ray)) {
    let (world, grid) = (walls.world, &volume.grid);
    let is_inside = |cell: UVec2| world.volumes.contains(volume, volume.cell_centre(cell) + Vec3::Y);
    let mut cast = |cell: UVec2, direction: Vec3| {
        let ray = Ray::new(volume.cell_centre(cell) + Vec3::Y * world.scale.eye_height, direction, f32::MAX);
        let hit = walls.hit(&ray);
        if hit.is_none() {
            escaped(ray);
        }
        hit.unwrap_or(f32::MAX)
    };
    let in_grid = |cell: &IVec2| cell.cmpge(IVec2::ZERO).all() && cell.cmplt(grid.size.as_ivec2()).all();
    // Compilers mark a cell without floor as danger. That is a hole if one can step into it, and otherwise
    // the inside of a wall.
    let can_be_entered = |cell: UVec2| {
        let beside = COMPASS[..4].iter().map(|&step| cell.as_ivec2() + IVec2::from(step)).filter(in_grid);
        grid.is_walkable(cell)
            || (grid.value(cell) == Grid::DANGER && beside.map(IVec2::as_uvec2).any(|next| grid.is_walkable(next)))
    };
    for cell in grid.all_cells().filter(|&cell| can_be_entered(cell) && is_inside(cell)) {
        cast(cell, Vec3::NEG_Y);
    }
    for step in COMPASS.map(IVec2::from) {
        let direction = Vec3::new(step.x as f32, 0.0, step.y as f32) * grid.cell_size;
        for first in grid.all_cells().map(|cell| cell.as_ivec2()).filter(|&cell| !in_grid(&(cell - step))) {
            // On a flat floor, a ray speaks for all the cells that it passes over.
            let mut cells_covered = 0.0;
            for cell in
                std::iter::successors(Some(first), |cell| Some(cell + step)).take_while(in_grid).map(IVec2::as_uvec2)
            {
                cells_covered -= 1.0;
                if (cells_covered <= 0.0 || volume.slope.is_some()) && grid.is_walkable(cell) && is_inside(cell) {
                    cells_covered = cast(cell, direction);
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

fn problem(world: &World, hole: &Hole) -> Problem {
    let Escape { volume, ray, exit } = hole.first;
    let centre = hole.exits.centre();
    let (surface, back) = if hole.first.is_downward() {
        ("the floor", Vec3::new(0.0, -0.8, 0.6))
    } else {
        ("a wall", ray.direction.normalize())
    };
    let place = decimals(centre.round().to_array(), ", ");
    let message = format!(
        "There is a hole in {surface} near {place}: {} from BNV {volume} left the level.",
        counted(hole.rays, "ray")
    );
    // Back along the first ray, which is known to be clear.
    let room =
        if hole.first.is_downward() { world.scale.eye_height * 1.5 } else { exit.distance(ray.origin).min(80.0) };
    let eye = exit - back * room.max(world.scale.near * 2.0);
    let aim_at = if hole.exits.size().max_element() < room { centre } else { exit };
    let problem =
        Problem { spot: Some(hole.exits.grown(2.0)), ..Problem::about_volumes(Kind::Leak, message, vec![volume]) };
    problem.seen_from(Camera::looking_along(eye, aim_at - eye))
}
