//! What differs from a world as it is stored. Scripts, view options and the user's clicks all end up here.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::look::Fog;
use super::particles::{CueChange, ParticleCue};
use super::repertoire::Body;
use super::rig::Beam;
use super::{Aabb, Quad, QuadId, QuadSet, Ray, Rgb, Surface, TextureId, ThingId, ThingKind, ThingState, World};
use crate::support::log::Log;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// The quads that are neither drawn nor in anything's way.
    pub hidden: QuadSet,
    pub repaints: Arc<Repaints>,
    /// The state of each thing, by the thing's index.
    pub things: Vec<ThingState>,
    /// The characters whose pose is not their rig's own.
    pub bodies: BTreeMap<ThingId, Body>,
    /// The fog and, with it, the far plane that scripts have set.
    pub fog: Option<Fog>,
    pub hides_sky: bool,
    pub particle_cues: Log<ParticleCue>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Repaints {
    pub shades: BTreeMap<QuadId, Rgb>,
    pub textures: BTreeMap<QuadId, TextureId>,
}

impl Repaints {
    pub fn texture_of(&self, world: &World, quad: QuadId) -> TextureId {
        self.textures.get(&quad).copied().unwrap_or(world[quad].texture)
    }
}

impl std::ops::Index<ThingId> for State {
    type Output = ThingState;

    fn index(&self, id: ThingId) -> &ThingState {
        &self.things[id.index()]
    }
}

impl std::ops::IndexMut<ThingId> for State {
    fn index_mut(&mut self, id: ThingId) -> &mut ThingState {
        &mut self.things[id.index()]
    }
}

impl State {
    /// The state in which everything in the files exists, whether the game starts with it or not.
    pub fn stored(world: &World) -> Self {
        let things = world.things.iter().map(|thing| ThingState { exists: true, ..thing.initial });
        Self { things: things.collect(), ..Self::default() }
    }

    /// A quad with the texture and the shade that scripts have given it.
    pub fn quad<'a>(&self, world: &'a World, id: QuadId) -> Cow<'a, Quad> {
        let mut quad = Cow::Borrowed(&world[id]);
        if let Some(&texture) = self.repaints.textures.get(&id) {
            quad.to_mut().texture = texture;
        }
        if let Some(&shade) = self.repaints.shades.get(&id) {
            quad.to_mut().shades = [shade; 4];
        }
        quad
    }

    /// The quads that are not hidden, each as [`Self::quad`] gives it.
    pub fn quads<'a>(&self, world: &'a World) -> impl Iterator<Item = (QuadId, Cow<'a, Quad>)> {
        world.quads().filter(|(id, _)| !self.hidden.contains(id.index())).map(|(id, _)| (id, self.quad(world, id)))
    }

    pub fn hide(&mut self, quad: QuadId, is_hidden: bool) {
        self.hidden.grow(quad.index() + 1);
        self.hidden.set(quad.index(), is_hidden);
    }

    /// Notes something that bears on particles. See [`ParticleCue::tick`].
    pub fn cue(&mut self, tick: Option<u32>, change: CueChange) {
        if self.particle_cues.len() < ParticleCue::MOST {
            self.particle_cues.push(ParticleCue { tick, change });
        }
    }

    /// Tells the particles that hang from a thing, if there are any, how it moves from now on.
    pub fn cue_motion(&mut self, world: &World, id: ThingId, tick: Option<u32>) {
        if world.carries_particles(id) {
            self.cue(tick, CueChange::Motion(id, self[id].animation.into()));
        }
    }

    /// A mover that a script hid is gone for all purposes, with its particles; a hidden trigger is only unseen.
    pub fn is_present(&self, world: &World, id: ThingId) -> bool {
        let id = world.carrier_of(id).unwrap_or(id);
        if world[id].kind == ThingKind::Mover { self[id].shows() } else { self[id].exists }
    }

    /// Replaces `pose` with the thing's world-from-joint matrices.
    pub fn pose<'a>(&'a self, world: &'a World, id: ThingId, tick: u32, pose: &mut Vec<Affine3A>) {
        let with_animation = |body: &'a Body| Some((body, world.repertoire()?.animation(body.motion).ok()?));
        match self.bodies.get(&id).and_then(with_animation) {
            Some((body, animation)) => body.pose(&world[id].rig, animation, pose),
            None => world[id].rig.pose(&world.clips, &self[id].animation, tick, pose),
        }
    }

    pub fn posed(&self, world: &World, id: ThingId, tick: u32) -> Vec<Affine3A> {
        let mut pose = Vec::new();
        self.pose(world, id, tick, &mut pose);
        pose
    }

    /// The box around the vertices of the thing's posed meshes. `None` if it has none.
    pub fn mesh_bounds(&self, world: &World, id: ThingId, tick: u32) -> Option<Aabb> {
        world[id].rig.tight_bounds(&world.meshes, &self.posed(world, id, tick))
    }

    /// The box around the thing as it stands at a tick.
    pub fn bounds(&self, world: &World, id: ThingId, tick: u32) -> Aabb {
        let thing = &world[id];
        let baked = (!thing.baked.is_empty()).then(|| world.bounds_of_quads(&thing.baked));
        let drawn = self.mesh_bounds(world, id, tick).into_iter().chain(baked).reduce(Aabb::union);
        drawn.unwrap_or_else(|| thing.bounds.transformed(self.displacement(world, id, tick)))
    }

    /// The transform that takes the thing from where it first stands to where it is at a tick.
    pub fn displacement(&self, world: &World, id: ThingId, tick: u32) -> Affine3A {
        let root_of = |id: ThingId| world[id].rig.root(&world.clips, &self[id].animation, tick);
        let root = match (world[id].kind, world.carrier_of(id).zip(world[id].particle())) {
            (ThingKind::Mover | ThingKind::Camera, _) => root_of(id),
            (_, Some((carrier, particle))) => root_of(carrier).map(|root| root * particle.record.matrix),
            _ => None,
        };
        let travelled = root.map(|root| Affine3A::from_translation(Vec3::from(root.translation) - world[id].position));
        travelled.or(self[id].animation.moved_by).unwrap_or_default()
    }

    pub fn position(&self, world: &World, id: ThingId, tick: u32) -> Vec3 {
        self.displacement(world, id, tick).transform_point3(world[id].position)
    }

    /// The player's feet, where the scripts have put them.
    pub fn start(&self, world: &World) -> Option<Vec3> {
        world.player().map(|id| self.position(world, id, 0))
    }

    /// The thing's beams that are on, each with its two ends.
    pub fn beams<'a>(
        &'a self,
        world: &'a World,
        id: ThingId,
        pose: &'a [Affine3A],
        tick: u32,
    ) -> impl Iterator<Item = (&'a Beam, [Vec3; 2])> {
        let shines = self[id].is_active == Some(true) && self[id].shows();
        world[id].rig.beams.iter().filter(move |beam| shines && beam.is_on(tick)).map(|beam| {
            let direction = pose[beam.joint].transform_vector3(beam.direction).normalize_or_zero();
            let ray = Ray::new(pose[beam.joint].transform_point3(beam.start), direction, beam.longest);
            let wall =
                world.first_hit(&ray, |id, quad| quad.is(Surface::BLOCKS_SHOTS) && !self.hidden.contains(id.index()));
            (beam, [ray.origin, ray.at(wall.map_or(beam.longest, |distance| (distance - beam.gap).max(0.0)))])
        })
    }
}
