//! Chooses a first camera that shows the place, since players start facing walls, in niches and behind doors.

use std::collections::{HashSet, VecDeque};

use glam::{IVec3, Vec3, vec2};

use super::walker::Terrain;
use crate::scene::{Camera, Projection, Ray};

// The next four constants are depths of a view, in multiples of the eye's height.
/// Where no view is deeper, the player is shut in a cupboard or a passage.
const SHUT_IN_DEPTH: f32 = 1.5;
/// The player's own view is kept if it is at least this deep.
const FAIR_DEPTH: f32 = 2.0;
/// The search away from the player ends at a view that is at least this deep.
const GOOD_DEPTH: f32 = 5.0;
/// Depth beyond this does not improve a view's score.
const GREATEST_DEPTH: f32 = 16.0;

/// A wall that fills this share of a picture is all that it shows.
const MOST_WALL_SHARE: f32 = 0.8;
/// The player's own view is kept unless another scores this many times higher.
const CLEARLY_BETTER: f32 = 1.5;
/// The length of a step of the search. A body is this wide, so the search finds any passage that a player fits.
const STRIDE: f32 = 8.0;
/// The thickest wall that the search goes through, in strides.
const THICKEST_WALL: u8 = 6;
const VIEW_SPACING: f32 = 24.0;
const MOST_TRIED: usize = 96;

/// Returns the player's own view if it is good enough. Otherwise the camera turns, and failing that it moves to the
/// nearest good view.
pub fn about(terrain: Terrain, own: Camera) -> Camera {
    let first = ViewScore::of(terrain, own);
    if first.shows_the_place(FAIR_DEPTH) {
        return own;
    }
    let mut best = ViewScore::around(terrain, own);
    if !best.shows_the_place(FAIR_DEPTH) {
        best = search_nearby(terrain, best, ViewBlockers::Stop);
    }
    if best.depth < SHUT_IN_DEPTH {
        best = search_nearby(terrain, best, ViewBlockers::Yield);
    }
    if best.worth() > CLEARLY_BETTER * first.worth() { best.camera } else { own }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ViewBlockers {
    Stop,
    Yield,
}

/// Searches the places where a player can stand, the nearest first, and scores the views from some of them.
fn search_nearby(terrain: Terrain, from: ViewScore, walls: ViewBlockers) -> ViewScore {
    let mut best = from;
    let start = from.camera.position;
    let cell_of = |eye: Vec3, size: f32| ((eye - start) / size).round().as_ivec3();
    let mut visited = HashSet::from([IVec3::ZERO]);
    let mut tried = HashSet::from([IVec3::ZERO]);
    let mut frontier = VecDeque::from([start]);
    let strides = if walls == ViewBlockers::Stop { 1..=1u8 } else { 1..=THICKEST_WALL };
    while let Some(eye) = frontier.pop_front().filter(|_| tried.len() < MOST_TRIED && !best.shows_the_place(GOOD_DEPTH))
    {
        let ways = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
        for aim in strides.clone().flat_map(|count| ways.map(|way| eye + way * f32::from(count) * STRIDE)) {
            let is_open = walls == ViewBlockers::Yield || terrain.first_solid(&Ray::between(eye, aim)).is_none();
            if !is_open || !visited.insert(cell_of(aim, STRIDE)) {
                continue;
            }
            let Some(stance) = terrain.stance_below(aim, 2.0 * terrain.world.scale.eye_height) else { continue };
            frontier.push_back(stance.eye);
            if tried.insert(cell_of(stance.eye, VIEW_SPACING)) {
                best = best.or_better(ViewScore::around(terrain, Camera { position: stance.eye, ..from.camera }));
            }
        }
    }
    best
}

/// How much of a level a view shows.
#[derive(Clone, Copy)]
struct ViewScore {
    camera: Camera,
    /// The geometric mean of how far one sees across the middle of the picture, in heights of the eye.
    depth: f32,
    /// The share of the picture that the largest flat wall fills.
    wall: f32,
}

impl ViewScore {
    fn of(terrain: Terrain, camera: Camera) -> Self {
        const COLUMNS: u8 = 9;
        const ROWS: u8 = 7;
        let world = terrain.world;
        let projection = Projection::perspective(&camera, &world.scale, glam::uvec2(16, 9));
        let mut log_depth = 0.0;
        let mut normals = Vec::new();
        for (column, row) in (0..COLUMNS).flat_map(|column| (0..ROWS).map(move |row| (column, row))) {
            let place = (vec2(column.into(), row.into()) + 0.5) / vec2(COLUMNS.into(), ROWS.into());
            let way = projection.ray(place).direction.normalize();
            let ray = Ray::new(camera.position, way, GREATEST_DEPTH * world.scale.eye_height);
            let wall = terrain.first_seen(&ray);
            normals.extend(wall.map(|(id, _)| world[id].plane.normal));
            if row == ROWS / 2 {
                log_depth += wall.map_or(ray.length, |(_, distance)| distance).max(1.0).ln();
            }
        }
        let parallel = |normal: &Vec3| normals.iter().filter(|other| other.dot(*normal) > 0.98).count();
        let wall = normals.iter().map(parallel).max().unwrap_or(0) as f32 / f32::from(COLUMNS * ROWS);
        Self { camera, depth: (log_depth / f32::from(COLUMNS)).exp() / world.scale.eye_height, wall }
    }

    /// The best of sixteen directions to look in from one position.
    fn around(terrain: Terrain, from: Camera) -> Self {
        let turned = (1..16u8).map(|turn| (from.yaw + 22.5 * f32::from(turn) + 180.0).rem_euclid(360.0) - 180.0);
        turned.map(|yaw| Self::of(terrain, Camera { yaw, ..from })).fold(Self::of(terrain, from), Self::or_better)
    }

    fn or_better(self, other: Self) -> Self {
        if other.worth() > self.worth() { other } else { self }
    }

    fn shows_the_place(self, least_depth: f32) -> bool {
        self.depth >= least_depth && self.wall < MOST_WALL_SHARE
    }

    fn worth(self) -> f32 {
        self.depth * (1.1 - self.wall)
    }
}
