//! Builders' mistakes that keep the AI from going where a player can.

use std::collections::BTreeSet;

use glam::{UVec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::problem::{Problem, ProblemKind};
use crate::play::collision::LEAST_FLOOR;
use crate::play::keys::{Keys, WalkInput};
use crate::play::locate::volume_at;
use crate::play::routing::{LinkBlocker, Router, VolumeLink, VolumeLinks};
use crate::play::standing::StandingPlace;
use crate::play::walker::{Terrain, Walker};
use crate::scene::{self, Aabb, Camera, Ray, State, Surface, Volume, VolumeId, World};
use crate::support::text::{decimal, decimals};

/// OniSplit takes the collision from risers up to this height.
const HIGHEST_STEP: f32 = 4.0;
const DEEPEST_GROUND: f32 = 0.5;
/// How far a ghost may stand beside a floor, and above it.
const GHOST_ASIDE: f32 = 1.0;
const GHOST_ABOVE: f32 = 18.0;
/// A held jump takes the feet this high.
const JUMP_HEIGHT: f32 = 18.0;
/// The flattest slope of real stairs, in degrees. A flight that is flatter was most likely meant as a floor.
const FLATTEST_STAIRS: f32 = 6.0;
/// Cells between the places at which a floor is probed.
const PROBE_STRIDE: u32 = 4;
const MOST_PROBES: usize = 4096;

pub fn check(terrain: Terrain, state: &State) -> Vec<Problem> {
    let world = terrain.world;
    let mut router = Router::new(world, state);
    let mut problems = Vec::new();
    let mut ghosts = BTreeSet::new();
    let links = router.links.all().filter(|link| ghosts.insert(link.quad));
    problems.extend(links.filter_map(|link| of_link(world, &router.links, link)));
    problems.extend(world.volumes.iter().filter_map(|(id, _)| hopeless_search(world, &mut router, id)));
    let of_volume = |(index, volume): (usize, &Volume)| {
        let id = VolumeId(index as u32);
        of_shape(world, id, volume).into_iter().chain(uneven_ground(terrain, id)).chain(ways_off(terrain, id))
    };
    problems.par_extend(world.volumes.all.par_iter().enumerate().flat_map_iter(of_volume));
    problems
}

fn rounded(point: Vec3) -> String {
    decimals(point.round().to_array(), ", ")
}

/// A pillar or a crate on a ghost does no harm where the AI can step round it. Retail levels have dozens.
fn has_way_round(links: &VolumeLinks, blocked: &VolumeLink) -> bool {
    const MOST_LINKS: usize = 3;
    let mut reached = BTreeSet::from([blocked.from]);
    for _ in 0..MOST_LINKS {
        let open = reached.iter().flat_map(|&volume| links.out_of(volume)).filter(|link| link.closure.is_none());
        reached.extend(open.map(|link| link.to).collect::<Vec<_>>());
    }
    reached.contains(&blocked.to)
}

fn of_link(world: &World, links: &VolumeLinks, link: &VolumeLink) -> Option<Problem> {
    let middle = link.edge.middle();
    let volumes = [link.from, link.to];
    let floors = volumes.map(|id| world[id].floor_height(middle.xz()));
    let aside = volumes.map(|id| world[id].bounds.distance(middle.with_y(world[id].bounds.min.y)));
    let (kind, fault) = if link.edge.width() < 0.01 {
        (ProblemKind::MisplacedGhost, "has no width".into())
    } else if aside[0].max(aside[1]) > GHOST_ASIDE + 0.01 {
        (
            ProblemKind::MisplacedGhost,
            format!("stands {} units beside the floor of one of them", decimal(aside[0].max(aside[1]))),
        )
    } else if middle.y - floors[0].max(floors[1]) > GHOST_ABOVE {
        (ProblemKind::MisplacedGhost, format!("is over {GHOST_ABOVE} units above their floors"))
    } else if link.closure == Some(LinkBlocker::Blocked) && !has_way_round(links, link) {
        (ProblemKind::BlockedLink, "is blocked from end to end in their grids, so no route uses it".into())
    } else if (floors[0] - floors[1]).abs() > HIGHEST_STEP + 0.01 && volumes.iter().all(|&id| world[id].slope.is_none())
    {
        (ProblemKind::HighStep, format!("is a step of {} units with no ramp", decimal((floors[0] - floors[1]).abs())))
    } else {
        return None;
    };
    let message = format!("The ghost between BNV {} and BNV {} {fault}.", link.from, link.to);
    Some(Problem { volumes: volumes.into(), ..Problem::about_quads(kind, message, vec![link.quad]) })
}

fn of_shape(world: &World, id: VolumeId, volume: &Volume) -> Option<Problem> {
    // A compiler makes a plane of each side, so a floor with an inner corner loses whatever lies beyond that.
    let shape = Aabb::around(world.volumes.faces(volume).into_iter().flatten());
    let degrees = volume.slope.map(|plane| plane.normal.normalize_or_zero().y.abs().acos().to_degrees());
    let (kind, fault) = match degrees {
        // The load has already warned of a volume without size.
        _ if volume.bounds.size() == Vec3::ZERO => return None,
        _ if (volume.bounds.size() - shape.size()).xz().max_element() > 2.0 => {
            (ProblemKind::ConcaveBnv, "is not convex, so part of its floor is outside it".into())
        }
        Some(degrees) if degrees.to_radians().cos() <= LEAST_FLOOR => {
            (ProblemKind::SteepRamp, format!("is a ramp of {degrees:.0} degrees, through which characters sink"))
        }
        Some(degrees) if degrees < FLATTEST_STAIRS => (
            ProblemKind::TiltedFloor,
            format!("is tilted by {degrees:.1} degrees, which makes it stairs, with no walls in its grid"),
        ),
        None if volume.bounds.size().y < JUMP_HEIGHT => (
            ProblemKind::LowBnv,
            format!("is only {} units high, so the AI loses a target that jumps", decimal(volume.bounds.size().y)),
        ),
        _ => return None,
    };
    Some(Problem::about_volumes(kind, format!("BNV {id} {fault}."), vec![id]))
}

/// Reports a large volume in which the AI's search from one ghost to another gives up.
fn hopeless_search(world: &World, router: &mut Router, id: VolumeId) -> Option<Problem> {
    const MOST_ENDS: usize = 6;
    let volume = Some(&world[id]).filter(|volume| Router::is_large(volume))?;
    let ends: Vec<Vec3> = router.links.out_of(id).iter().take(MOST_ENDS).map(|link| link.edge.middle()).collect();
    let mut pairs = ends.iter().enumerate().flat_map(|(index, &from)| ends[..index].iter().map(move |&to| [from, to]));
    let [from, to] = pairs.find(|&pair| router.gives_up(id, pair))?.map(rounded);
    let size = volume.grid.size;
    let message = format!("In BNV {id}, of {} x {} cells, the search from {from} to {to} gives up.", size.x, size.y);
    Some(Problem::about_volumes(ProblemKind::SearchGivesUp, message, vec![id]))
}

/// The points at which to probe the floor, spread over the open cells of a flat volume.
fn probes(world: &World, id: VolumeId) -> impl Iterator<Item = Vec3> {
    let volume = &world[id];
    let stride = PROBE_STRIDE.max((volume.grid.size.element_product() as usize / MOST_PROBES).isqrt() as u32);
    let size = if volume.slope.is_none() { volume.grid.size / stride } else { UVec2::ZERO };
    let cells =
        (0..size.y).flat_map(move |row| (0..size.x).map(move |column| UVec2::new(column, row) * stride + stride / 2));
    let open = cells.filter(|&cell| volume.grid.is_walkable(cell)).map(|cell| volume.cell_centre(cell));
    open.filter(move |&feet| volume_at(world, feet) == Some(id))
}

fn uneven_ground(terrain @ Terrain { world, solids }: Terrain, id: VolumeId) -> Option<Problem> {
    const FROM_ABOVE: f32 = 12.0;
    let error_at = |feet: Vec3| {
        let down = Ray::new(feet + Vec3::Y * FROM_ABOVE, Vec3::NEG_Y, 3.0 * FROM_ABOVE);
        let is_ground = |id, quad: &scene::Quad| solids.block(id, quad) && quad.is(Surface::BEARS_FEET);
        let error = FROM_ABOVE - world.first_hit(&down, is_ground)?;
        (!(-DEEPEST_GROUND - 0.01..=HIGHEST_STEP + 0.01).contains(&error)).then_some(error)
    };
    // One probe may have met a prop that the grid was told to ignore, or the foot of a ramp.
    let mut all = 0;
    let mut wrong = Vec::new();
    for feet in probes(world, id) {
        all += 1;
        let ground = error_at(feet).map(|error| feet + Vec3::Y * error);
        wrong.extend(ground.filter(|&ground| terrain.stance_on(ground).is_some()));
    }
    let ground = *wrong.get(wrong.len() / 2).filter(|_| 4 * wrong.len() > all)?;
    let error = ground.y - world[id].bounds.min.y;
    let side = if error > 0.0 { "above" } else { "below" };
    let message =
        format!("The ground near {} is {} units {side} the floor of BNV {id}.", rounded(ground), decimal(error.abs()));
    Some(Problem::about_volumes(ProblemKind::UnevenGround, message, vec![id]).at(terrain, ground))
}

/// Runs a player out of a volume over level ground, and reports the runs that end in no BNV, or in one that no ghost
/// leads to.
fn ways_off(terrain: Terrain, id: VolumeId) -> Vec<Problem> {
    /// About how far a run goes. The game counts 5 units around a volume as in it, and a doorway or a niche needs no
    /// volume.
    const RUN: f32 = 32.0;
    const RUN_TICKS: u32 = 36;
    let world = terrain.world;
    let mut walker = Walker::new(Vec3::ZERO);
    let is_joined = |other: VolumeId| {
        let neighbours = |of: VolumeId| world[of].portals.iter().map(|portal| portal.beyond);
        other == id || neighbours(id).any(|next| next == other || neighbours(next).any(|beyond| beyond == other))
    };
    let mut problems = Vec::new();
    let mut reported = BTreeSet::new();
    for from in probes(world, id) {
        for yaw in [0.0, 90.0, 180.0, 270.0] {
            let ahead = Camera { yaw, ..Camera::default() }.forward();
            if world.volumes.contains(&world[id], from + ahead * RUN / 2.0 + Vec3::Y) {
                continue;
            }
            walker.restart(from);
            let keeps_level = (0..RUN_TICKS).all(|_| {
                let before = walker.feet;
                walker.tick(terrain, WalkInput { yaw, keys: Keys::W });
                walker.is_standing()
                    && (walker.feet.y - from.y).abs() <= HIGHEST_STEP
                    && (walker.feet - before).dot(ahead) > 0.8
            });
            let beyond = volume_at(world, walker.feet);
            if !keeps_level || beyond.is_some_and(|other| other < id || is_joined(other)) || reported.contains(&beyond)
            {
                continue;
            }
            let Some(StandingPlace { eye, .. }) = terrain.stance_at(from) else { continue };
            reported.insert(beyond);
            let place = rounded(walker.feet);
            let problem = match beyond {
                Some(other) => {
                    let message =
                        format!("One can run from BNV {id} into BNV {other} near {place}, but no ghost joins them.");
                    Problem::about_volumes(ProblemKind::MissingGhost, message, vec![id, other])
                }
                None => {
                    let message = format!("One can run from BNV {id} onto floor that has no BNV, near {place}.");
                    Problem::about_volumes(ProblemKind::FloorWithoutBnv, message, vec![id])
                }
            };
            problems.push(problem.marking(walker.feet).seen_from(Camera::looking_along(eye, walker.feet - eye)));
        }
    }
    problems
}
