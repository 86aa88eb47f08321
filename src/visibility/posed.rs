//! The things in a picture. Only those that may be in view are posed.

use fixedbitset::FixedBitSet;
use glam::{Affine3A, Vec3};

use super::compute_vis::sorting_distance;
use super::culler::Culler;
use super::particles::{ParticleMesh, ParticlePicture};
use crate::scene::mesh::Blending;
use crate::scene::rig::{PartRole, RigPart};
use crate::scene::{Aabb, MeshId, Projection, QuadId, Rgb, TextureId, ThingId, ThingKind, ThingState, World};
use crate::view::input::FrameInput;
use crate::view::{Cull, Show};

/// Things that are not there yet are drawn in this colour.
pub const GHOST_COLOUR: Rgb = [170, 200, 255];
const GHOST_OPACITY: f32 = 0.35;
/// How far ahead, and how finely, a thing that moves out of view is followed to learn when it comes back.
const HORIZON_TICKS: u32 = 1200;
const LOOK_AHEAD_STRIDE: u32 = 6;
/// A beam is tested in this many pieces, since one box around a long beam would be in view far more often than the
/// beam.
const BEAM_PIECES: u8 = 8;
/// The radius of a character's body, which is a little over that of the spheres with which it collides.
const BODY_RADIUS: f32 = 4.5;

#[derive(Clone, Copy, Debug)]
pub struct PosedPart {
    pub thing: ThingId,
    pub mesh: MeshId,
    pub texture: TextureId,
    pub world_from_mesh: Affine3A,
    /// A fixed shade that takes the place of the world's light.
    pub shade: Option<Rgb>,
    pub blending: Blending,
    pub opacity: f32,
    /// How far the part's room has sunk into streaming's fog, from 0 to 1.
    pub fog_fade: f32,
    /// For a blended part, how many quads of the alpha pass are drawn before it.
    pub after_quads: usize,
    /// For a blended part, how many of a painting's tiles come before it.
    pub after_tiles: usize,
    /// For a blended part, how many sprites of particles come before it.
    pub after_sprites: usize,
    distance: f32,
    /// A serial number that breaks ties in sorting, so that the order does not depend on what else is in view.
    serial: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct ShownBeam {
    pub ends: [Vec3; 2],
    pub half_width: f32,
    pub colour: Rgb,
}

#[derive(Default)]
pub struct PosedInstances {
    /// The solid parts, sorted by blending, texture and mesh, so that neighbours can be drawn as instances.
    pub solid: Vec<PosedPart>,
    /// The blended parts, from back to front.
    pub blended: Vec<PosedPart>,
    pub beams: Vec<ShownBeam>,
    /// The things that neither the state, the filter nor streaming leaves out, in view or not.
    included: FixedBitSet,
    /// The things whose reach is in view.
    posed: Vec<ThingId>,
    pose: Vec<Affine3A>,
}

impl PosedInstances {
    pub fn includes(&self, thing: ThingId) -> bool {
        self.included.contains(thing.index())
    }

    pub fn parts(&self) -> impl Iterator<Item = &PosedPart> {
        self.solid.iter().chain(&self.blended)
    }

    pub fn posed_things(&self) -> usize {
        self.posed.len()
    }

    /// `culler` has just seen the same input, and found the quads of the `alpha` pass. The meshes of `particles` join
    /// those of the things. `fog_fade_of` gives `None` for a thing that the filter or streaming leaves out.
    pub fn update(
        &mut self,
        input: FrameInput,
        projection: &Projection,
        alpha: &[QuadId],
        particles: &ParticlePicture,
        culler: &Culler,
        fog_fade_of: impl Fn(ThingId) -> Option<f32>,
    ) {
        let FrameInput { world, view, annotations, .. } = input;
        let state = input.state();
        let may_show = |bounds| view.culling(world) == Cull::Off || culler.may_show(bounds);
        self.solid.clear();
        self.blended.clear();
        self.beams.clear();
        self.posed.clear();
        self.included.clear();
        self.included.grow(world.things.len());
        for (id, thing) in world.things_to_show(view.display.show.intersects(Show::OBJECTS | Show::ROUTES)) {
            let shows_if_absent =
                view.display.show.contains(Show::ABSENT) || (annotations.is_editing && thing.stored.is_some());
            let shows = state[id].shows() && state.is_present(world, id);
            let is_wanted = (shows || shows_if_absent) && !is_around_the_eye(input, projection, id);
            let Some(fog_fade) = is_wanted.then(|| fog_fade_of(id)).flatten() else { continue };
            self.included.insert(id.index());
            let is_shut = thing.open_frame().is_some() && state[id].animation.opening == 0;
            if is_shut || !reach_of(input, id).is_some_and(may_show) {
                continue;
            }
            self.posed.push(id);
            state.pose(world, id, input.tick(), &mut self.pose);
            for part in &thing.rig.parts {
                let world_from_mesh = self.pose[part.joint];
                let bounds = world[part.mesh].bounds.transformed(world_from_mesh);
                if bounds.size().is_finite() && may_show(bounds) {
                    let posed = PosedPart { fog_fade, ..posed_part(world, id, &state[id], part, world_from_mesh) };
                    self.add(posed, sorting_distance(projection, bounds.centre()));
                }
            }
            let beams = state.beams(world, id, &self.pose, input.tick());
            self.beams.extend(beams.map(|(beam, ends)| ShownBeam {
                ends,
                half_width: beam.half_width,
                colour: beam.colour,
            }));
        }
        for &ParticleMesh { thing, mesh, texture, world_from_mesh, fog_fade, .. } in &particles.meshes {
            let part = &RigPart { joint: 0, mesh, texture, role: PartRole::Body, shade: None };
            let posed = PosedPart { fog_fade, ..posed_part(world, thing, &state[thing], part, world_from_mesh) };
            self.add(posed, sorting_distance(projection, world_from_mesh.translation.into()));
        }
        self.solid.sort_unstable_by_key(|part| (part.blending, part.texture, part.mesh, part.serial));
        self.blended.sort_unstable_by(|a, b| b.distance.total_cmp(&a.distance).then(a.serial.cmp(&b.serial)));
        for part in &mut self.blended {
            // A part is sorted among a painting's tiles by its depth, and the blended quads lie over them all.
            if let Some(painting) = view.painting_in_place(world) {
                let depth = projection.to_view(part.world_from_mesh.translation.into()).z;
                part.after_tiles = painting.tiles.partition_point(|tile| tile.depth >= depth);
            } else {
                part.after_quads =
                    alpha.partition_point(|&quad| sorting_distance(projection, world[quad].centre()) >= part.distance);
                part.after_sprites = particles.sprites.partition_point(|sprite| sprite.distance >= part.distance);
            }
        }
    }

    fn add(&mut self, part: PosedPart, distance: f32) {
        let list = if part.blending.is_solid() { &mut self.solid } else { &mut self.blended };
        list.push(PosedPart { serial: list.len(), distance, ..part });
    }

    /// How many ticks pass before a thing changes the picture, if the camera stays. The answer may be too low.
    /// `awaited` are the things that were not posed, but may move into the picture.
    pub fn ticks_until_motion(
        &self,
        input: FrameInput,
        culler: &Culler,
        awaited: impl Iterator<Item = ThingId>,
    ) -> Option<u32> {
        let world = input.world;
        let state = input.state();
        let mut pose = Vec::new();
        let mut shows_at = |id: ThingId, tick: u32| {
            state.pose(world, id, tick, &mut pose);
            let parts = world[id].rig.parts.iter().map(|part| world[part.mesh].bounds.transformed(pose[part.joint]));
            let beams = state.beams(world, id, &pose, tick).flat_map(|(beam, [from, to])| {
                let along = move |piece: u8| from.lerp(to, f32::from(piece) / f32::from(BEAM_PIECES));
                (0..BEAM_PIECES).map(move |piece| Aabb::around([along(piece), along(piece + 1)]).grown(beam.half_width))
            });
            parts.chain(beams).any(|bounds| culler.may_show(bounds))
        };
        let mut soonest = None;
        for id in self.posed.iter().copied().chain(awaited) {
            let rig = &world[id].rig;
            let own = &state[id];
            let blinks = own.is_active == Some(true) && rig.beams.iter().any(|beam| beam.ticks_off > 0);
            let is_stepped = state.bodies.contains_key(&id);
            let settles = rig.settles_at(&world.clips, &own.animation).filter(|_| !blinks && !is_stepped);
            let moves_for = settles.map_or(u32::MAX, |tick| tick.saturating_sub(input.tick()));
            let horizon = moves_for.saturating_add(LOOK_AHEAD_STRIDE).min(soonest.unwrap_or(HORIZON_TICKS));
            if moves_for > 0 {
                let mut ahead = (0..horizon).step_by(LOOK_AHEAD_STRIDE as usize);
                let seen = ahead.find(|&ticks| shows_at(id, input.tick().saturating_add(ticks)));
                let wake = seen.map(|ticks| ticks.saturating_sub(LOOK_AHEAD_STRIDE).max(1));
                soonest = wake.or((moves_for > horizon).then_some(horizon)).or(soonest);
            }
        }
        soonest
    }
}

/// Whether the camera is in a character's body or just over it, as it is at the player's start.
fn is_around_the_eye(input: FrameInput, projection: &Projection, id: ThingId) -> bool {
    let world = input.world;
    if world[id].kind != ThingKind::Character || projection.is_orthographic {
        return false;
    }
    let from_feet = projection.eye - input.state().position(world, id, input.tick());
    let height = world[id].bounds.size().y.max(world.scale.eye_height) + 2.0 * projection.near;
    from_feet.with_y(0.0).length() < BODY_RADIUS && (0.0..height).contains(&from_feet.y)
}

/// A box that holds the thing's meshes and beams at any tick. `None` if it has neither.
fn reach_of(input: FrameInput, id: ThingId) -> Option<Aabb> {
    let world = input.world;
    let state = input.state();
    let thing = &world[id];
    let own = &state[id];
    let shining = thing.rig.beams.first().filter(|_| own.is_active == Some(true));
    let reach = thing
        .reach
        .or(shining.map(|_| thing.bounds))?
        .grown(shining.map_or(0.0, |beam| beam.longest + beam.start.length()));
    if let Some(body) = state.bodies.get(&id) {
        // No limb is further from the pelvis than the rig is across.
        let animation = world.repertoire()?.animation(body.motion).ok()?;
        return Some(
            Aabb::at(body.pelvis(animation).translation.into())
                .grown(reach.size().max_element() * body.stretch(&thing.rig)),
        );
    }
    Some(match own.animation.clip.or(own.animation.act) {
        Some(_) => reach.union(world.bounds).grown(world.scale.far),
        None => own.animation.moved_by.into_iter().fold(reach, Aabb::transformed),
    })
}

fn posed_part(
    world: &World,
    thing: ThingId,
    state: &ThingState,
    part: &RigPart,
    world_from_mesh: Affine3A,
) -> PosedPart {
    let id = match part.role {
        PartRole::Screen { used, .. } if state.is_used => used,
        PartRole::Screen { active, .. } if state.is_active == Some(true) => active,
        _ => part.texture,
    };
    let texture = &world[id];
    let is_ghost = !state.shows();
    let opacity = if let PartRole::Glow { opacity } = part.role { opacity } else { 1.0 }
        * if is_ghost { GHOST_OPACITY } else { world[part.mesh].opacity };
    let unlit = (texture.is_unlit || world[part.mesh].is_unlit).then_some([255; 3]);
    PosedPart {
        thing,
        mesh: part.mesh,
        texture: id,
        world_from_mesh,
        shade: is_ghost.then_some(GHOST_COLOUR).or(state.shade).or(unlit).or(part.shade),
        blending: match texture.is_translucent {
            true if texture.is_additive => Blending::Additive,
            is_translucent if is_translucent || opacity < 1.0 => Blending::Alpha.max(world[part.mesh].blending),
            _ => world[part.mesh].blending,
        },
        opacity,
        fog_fade: 0.0,
        after_quads: 0,
        after_tiles: usize::MAX,
        after_sprites: 0,
        distance: 0.0,
        serial: 0,
    }
}
