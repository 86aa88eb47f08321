//! Builds the walls, floors and volumes. A wall stands wherever air meets solid on one shared lattice, so there are no
//! gaps and no T-junctions.

use anyhow::{Context, Result};
use glam::{Vec2, Vec3, Vec3Swizzles, vec3};

use super::draft::Draft;
use super::paint::TextureSet;
use super::plan::{Plan, Space, SpaceRole};
use super::props::planar_uv;
use crate::formats::oni::flags::QuadFlags;
use crate::scene::geometry::BOX_FACES;
use crate::scene::volume::Grid;
use crate::scene::{Aabb, Plane, TextureId};
use crate::support::order::Order;

const VOLUME_HEIGHT: f32 = 30.0;
const PLINTH_HEIGHT: f32 = 6.0;
/// This and the next two are values of a pathfinding grid's cells.
const NEAR_WALL: u8 = 1;
const SEMI_PASSABLE: u8 = 4;
const ON_STAIRS: u8 = 7;

fn is_air(plan: &Plan, point: Vec3) -> bool {
    plan.spaces.iter().any(|space| space.extent.aabb().contains(point))
}

/// The planes along one axis at which every wall is cut: the sides of all spaces, the tops of the plinths, and as few
/// between those as keep the faces within `widest_face`.
fn lattice(plan: &Plan, axis: usize) -> Vec<f32> {
    let sides = plan.spaces.iter().flat_map(|space| {
        let Aabb { min, max } = space.extent.aabb();
        let has_plinth = axis == 1 && space.role != SpaceRole::Opening;
        [min[axis], max[axis]].into_iter().chain(has_plinth.then_some(min.y + PLINTH_HEIGHT))
    });
    let mut sides: Vec<f32> = sides.collect();
    sides.order_by(f32::total_cmp);
    sides.dedup();
    let between = sides.array_windows().flat_map(|&[low, high]| {
        let pieces = ((high - low) / plan.widest_face).ceil();
        (0..pieces as u16).map(move |piece| (low + (high - low) * f32::from(piece) / pieces).round())
    });
    between.chain(sides.last().copied()).collect()
}

/// The cells of the lattice that fill a box.
fn cells(lattices: &[Vec<f32>; 3], bounds: Aabb) -> Vec<Aabb> {
    let [xs, ys, zs] = [0, 1, 2].map(|axis| {
        let spans = lattices[axis].array_windows().copied();
        Vec::from_iter(spans.filter(|&[low, high]| bounds.min[axis] <= low && high <= bounds.max[axis]))
    });
    let mut cells = Vec::new();
    for z in &zs {
        for y in &ys {
            cells.extend(xs.iter().map(|x| Aabb { min: vec3(x[0], y[0], z[0]), max: vec3(x[1], y[1], z[1]) }));
        }
    }
    cells
}

/// Adds a face wherever a cell of a space has solid beyond it.
pub fn add_shell(draft: &mut Draft, plan: &Plan, textures: &TextureSet) -> Result<()> {
    let lattices = [0, 1, 2].map(|axis| lattice(plan, axis));
    for space in &plan.spaces {
        let style = plan.styles.get(&space.style).with_context(|| format!("there is no style {}", space.style))?;
        let bounds = space.extent.aabb();
        let cells = cells(&lattices, bounds);
        for (side, face) in BOX_FACES.iter().enumerate() {
            let outward = Vec3::AXES[side / 2] * if side % 2 == 1 { 1.0 } else { -1.0 };
            for cell in &cells {
                // Sides 2 and 3 are the bottom and the top.
                let texture = match side {
                    2 => Some(&style.floor),
                    3 => style.ceiling.as_ref(),
                    _ => Some(if cell.max.y <= bounds.min.y + PLINTH_HEIGHT { &style.plinth } else { &style.wall }),
                };
                let beyond = cell.centre() + outward * (cell.size() / 2.0 + 0.5);
                let Some(texture) = texture.filter(|_| !is_air(plan, beyond)) else { continue };
                let painted = textures.named(texture)?;
                // The winding is reversed, since these faces are seen from inside the box.
                let corners = [1, 0, 3, 2].map(|corner| cell.corners()[face[corner]]);
                let quad = &mut draft.add_face(&space.name, &corners, painted.id, painted.flags()).quad;
                quad.uvs = corners.map(|corner| planar_uv(corner, outward) / painted.span.unwrap_or(plan.widest_face));
            }
        }
    }
    Ok(())
}

impl Space {
    fn slope(&self) -> Option<Plane> {
        let SpaceRole::Stairs(rise) = self.role else { return None };
        let bounds = self.extent.aabb();
        Some(Plane::through(bounds.max.with_y(bounds.min.y), vec3(0.0, bounds.size().z, rise).normalize()))
    }

    fn floor_at(&self, flat: Vec2) -> Vec3 {
        let bounds = self.extent.aabb();
        let rise = if let SpaceRole::Stairs(rise) = self.role {
            rise * (bounds.max.z - flat.y) / bounds.size().z
        } else {
            0.0
        };
        vec3(flat.x, bounds.min.y + rise, flat.y)
    }
}

/// The corners of a vertical quad that stands on the line from `a` to `b`.
fn upright(a: Vec3, b: Vec3, height: f32) -> [Vec3; 4] {
    [a, b, b + Vec3::Y * height, a + Vec3::Y * height]
}

/// Adds a BNV for each space that can be walked in, a portal wherever two meet at one height, and the door frames.
pub fn add_volumes(draft: &mut Draft, plan: &Plan, obstacles: &[Aabb]) {
    let walked: Vec<&Space> = plan.spaces.iter().filter(|space| space.role != SpaceRole::Opening).collect();
    for space in &walked {
        let bounds = space.extent.aabb();
        let top = space.floor_at(bounds.min.xz()).y + VOLUME_HEIGHT;
        let near: Vec<Aabb> =
            obstacles.iter().copied().filter(|obstacle| obstacle.overlaps(bounds.grown(12.0))).collect();
        draft.add_volume(Aabb { max: bounds.max.with_y(top), ..bounds }, space.slope(), |flat| {
            grid_value(plan, space, &near, flat)
        });
        let hidden = QuadFlags::TWO_SIDED | QuadFlags::NO_OCCLUSION;
        match space.role {
            SpaceRole::Door => {
                let across = if bounds.size().x > bounds.size().z { Vec3::X } else { Vec3::Z } * bounds.size() / 2.0;
                let middle = bounds.centre().with_y(bounds.min.y);
                let corners = upright(middle - across, middle + across, bounds.size().y);
                draft.add_face(
                    &space.name,
                    &corners,
                    TextureId(0),
                    hidden | QuadFlags::DOOR_FRAME | QuadFlags::NO_COLLISION,
                );
            }
            SpaceRole::Stairs(_) => {
                let ramp = [4, 5, 1, 0].map(|corner| space.floor_at(bounds.corners()[corner].xz()));
                draft.add_face(&space.name, &ramp, TextureId(0), hidden | QuadFlags::STAIRS | QuadFlags::INVISIBLE);
            }
            SpaceRole::Room | SpaceRole::Opening => {}
        }
    }
    for (second, b) in walked.iter().enumerate() {
        for (first, a) in walked[..second].iter().enumerate() {
            let [box_a, box_b] = [a, b].map(|space| space.extent.aabb());
            let low = box_a.min.max(box_b.min).xz();
            let high = box_a.max.min(box_b.max).xz();
            let share_an_edge = (high - low).min_element() == 0.0 && high != low;
            if share_an_edge && a.floor_at(low) == b.floor_at(low) {
                let kind = match [a, b].into_iter().find(|space| space.slope().is_some()) {
                    Some(stairs) if stairs.extent.aabb().max.z == low.y => QuadFlags::STAIRS_UP,
                    Some(_) => QuadFlags::STAIRS_DOWN,
                    None => QuadFlags::GHOST,
                };
                draft.add_portal([first, second], upright(a.floor_at(low), a.floor_at(high), VOLUME_HEIGHT), kind);
            }
        }
    }
}

/// The value of the pathfinding grid at one x and z, which depends on how near a wall or an obstacle is.
fn grid_value(plan: &Plan, space: &Space, obstacles: &[Aabb], flat: Vec2) -> u8 {
    let is_stairs = space.slope().is_some();
    let knee = space.floor_at(flat) + Vec3::Y * if is_stairs { 10.0 } else { 3.0 };
    let is_blocked_within = |reach: f32| {
        let body = Aabb { min: knee - vec3(reach, 0.0, reach), max: knee + vec3(reach, 8.0, reach) };
        obstacles.iter().any(|obstacle| obstacle.overlaps(body))
            || !body.corners()[..2].iter().chain(&body.corners()[4..6]).all(|&corner| is_air(plan, corner))
    };
    match [(2.0, Grid::IMPASSABLE), (4.5, SEMI_PASSABLE), (7.0, NEAR_WALL)]
        .into_iter()
        .find(|&(reach, _)| is_blocked_within(reach))
    {
        Some((_, value)) => value,
        None if is_stairs => ON_STAIRS,
        None => Grid::CLEAR,
    }
}
