//! Holes through which a player sees, or falls, out of the level.

use glam::{IVec2, UVec2, Vec3};
use rayon::prelude::*;

use super::{Kind, Problem};
use crate::scene::volume::Grid;
use crate::scene::{Aabb, Camera, Quad, Ray, Scene, Volume, VolumeId};
use crate::support::progress::Progress;
use crate::support::text::{counted, decimals};

const COMPASS: [[i32; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];
/// Rays that leave this near each other leave through one hole.
const SAME_HOLE: f32 = 24.0;
/// Further holes join the last one, so that a level without walls is not slow to report.
const MOST_HOLES: usize = 200;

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

pub fn check(scene: &Scene, progress: &Progress) -> Vec<Problem> {
    progress.begin("looking for leaks", scene.volumes.all.len());
    let of_volume = |(index, volume): (usize, &Volume)| {
        progress.step();
        let mut holes = Vec::new();
        if !progress.is_cancelled() {
            escapes(scene, volume, |ray| {
                let (volume, exit) = (VolumeId(index as u32), exit_point(scene, &ray));
                merge(&mut holes, Hole { first: Escape { volume, ray, exit }, exits: Aabb::at(exit), rays: 1 });
            });
        }
        holes
    };
    let found: Vec<Hole> = scene.volumes.all.par_iter().enumerate().flat_map_iter(of_volume).collect();
    let mut holes = Vec::new();
    found.into_iter().for_each(|hole| merge(&mut holes, hole));
    holes.iter().map(|hole| problem(scene, hole)).collect()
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
fn escapes(scene: &Scene, volume: &Volume, mut escaped: impl FnMut(Ray)) {
    let grid = &volume.grid;
    let is_inside = |cell: UVec2| scene.volumes.contains(volume, volume.cell_centre(cell) + Vec3::Y);
    let mut cast = |cell: UVec2, direction: Vec3| {
        let ray = Ray::new(volume.cell_centre(cell) + Vec3::Y * scene.scale.eye_height, direction, f32::MAX);
        // A black box is what one sees through a leak, not a wall.
        let hit = scene.first_hit(&ray, Quad::is_scenery);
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

fn exit_point(scene: &Scene, ray: &Ray) -> Vec3 {
    let path = Aabb::around([ray.origin, ray.at(scene.scale.far)]);
    let boxes = scene.volumes.near(path).into_iter().map(|id| scene[id].bounds);
    // A volume may be lower than the eye.
    let tall = boxes.map(|bounds| Aabb {
        max: bounds.max.with_y(bounds.max.y.max(bounds.min.y + scene.scale.eye_height + 1.0)),
        ..bounds
    });
    let exits = tall.filter_map(|bounds| bounds.clip(ray)).map(|stretch| stretch.end);
    ray.at(if ray.direction.y < 0.0 { scene.scale.eye_height } else { exits.fold(0.0, f32::max) })
}

fn problem(scene: &Scene, hole: &Hole) -> Problem {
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
        if hole.first.is_downward() { scene.scale.eye_height * 1.5 } else { exit.distance(ray.origin).min(80.0) };
    let eye = exit - back * room.max(scene.scale.near * 2.0);
    let aim_at = if hole.exits.size().max_element() < room { centre } else { exit };
    Problem { volumes: vec![volume], ..Problem::new(Kind::Leak, message, Camera::looking_along(eye, aim_at - eye)) }
}
