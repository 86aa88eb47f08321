//! Turns an effect's particles into quads and meshes, and leaves out those that cannot be seen.

use fastrand::Rng;
use glam::{Affine3A, Vec3};

use super::Sight;
use super::decals::{DecalBox, DecalClipper};
use super::picture::{ParticleMesh, ParticlePicture, ParticleQuad};
use super::sprites::{self, SpriteShape};
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::particle::ClassFlags;
use crate::play::particles::{Dice, Effect, EffectSource, Particle, Pose};
use crate::scene::particles::{LinkedClass, ParticleShape, ParticleTexture};
use crate::scene::{Aabb, QuadId, Ray};
use crate::visibility::compute_vis::sorting_distance;

/// The test of a flare's sight starts this far in front of the eye.
const FLARE_CLEARANCE: f32 = 5.0;
/// A frame has no more pieces of decals, since one decal can be as large as the level.
const MOST_DECAL_PIECES: usize = 100_000;

/// Lays out one effect at one tick.
pub(super) struct Layout<'a> {
    pub sight: &'a Sight<'a>,
    pub source: &'a EffectSource<'a>,
    pub tick: u32,
    pub fog_fade: f32,
    pub picture: &'a mut ParticlePicture,
    pub clipper: &'a mut DecalClipper,
}

/// A particle while it is laid out.
struct Subject<'a> {
    particle: &'a Particle,
    pose: Pose,
    class: &'a LinkedClass,
    dice: Dice<'a>,
}

impl Subject<'_> {
    fn has(&self, flags: ClassFlags) -> bool {
        self.class.stored.has(flags)
    }

    fn alpha(&mut self) -> f32 {
        self.particle.faded_alpha().unwrap_or_else(|| self.dice.number(self.class.stored.look.alpha))
    }

    /// The half lengths along its two axes.
    fn scales(&mut self, factor: f32) -> [f32; 2] {
        let look = &self.class.stored.look;
        let scale = self.dice.number(look.scale) * factor;
        [scale, if self.has(ClassFlags::OWN_Y_SCALE) { self.dice.number(look.y_scale) } else { scale }]
    }
}

impl Layout<'_> {
    pub fn add(&mut self, effect: &Effect) {
        let mut random = Rng::with_seed(0);
        for (handle, particle, pose) in effect.particles(self.source) {
            let class = &self.source.library[particle.class];
            let is_skyless = class.stored.has(ClassFlags::SKY) && !self.sight.shows_clouds;
            if particle.is_hidden || is_skyless || !class.shape.is_drawn() {
                continue;
            }
            // A decal takes no steps, so its values stay as they were drawn.
            let dice = effect.dice(handle, if class.is_decal() { 0 } else { self.tick }, &mut random);
            self.add_particle(Subject { particle, pose, class, dice });
        }
    }

    fn add_particle(&mut self, mut subject: Subject) {
        let Sight { world, projection, .. } = *self.sight;
        let look = &subject.class.stored.look;
        let Pose { position, velocity, axes } = subject.pose;
        match subject.class.shape {
            ParticleShape::None | ParticleShape::MissingMesh => {}
            ParticleShape::Sprite(texture) => {
                let sprite = self.sprite(&mut subject, texture);
                self.picture.sprites.extend(sprite.filter(|sprite| self.sight.may_show_quad(sprite.corners)));
            }
            ParticleShape::Flare(texture) => {
                let end = position - projection.forward() * subject.dice.number(look.flare_distance);
                let is_seen = |flare: &ParticleQuad| self.sight.has_in_view(flare.corners) && self.is_in_sight(end);
                let flare = self.sprite(&mut subject, texture).filter(is_seen);
                self.picture.flares.extend(flare);
            }
            ParticleShape::Line(id) => {
                let end = position + velocity * subject.dice.number(look.scale);
                let corners = sprites::line(projection, [position, end]).filter(|&own| self.sight.may_show_quad(own));
                let quad = self.quad(&mut subject, ParticleTexture { id, starts_at_random: false }, 1.0);
                self.picture.sprites.extend(quad.zip(corners).map(|(quad, corners)| ParticleQuad { corners, ..quad }));
            }
            ParticleShape::Mesh(mesh, texture) => {
                let world_from_mesh = Affine3A::from_mat3_translation(axes * subject.dice.number(look.scale), position);
                let bounds = world[mesh].bounds.transformed(world_from_mesh);
                if bounds.size().is_finite() && self.sight.may_show(bounds) {
                    let image = world[texture].frames[world[texture].frame_at(self.tick)];
                    let (thing, fog_fade) = (self.source.thing, self.fog_fade);
                    self.picture.meshes.push(ParticleMesh { thing, mesh, texture, image, world_from_mesh, fog_fade });
                }
            }
            ParticleShape::Decal(texture) => self.add_decal(&mut subject, texture),
        }
    }

    /// A quad with all but its corners. It is `None` if its alpha, times `strength`, leaves nothing to see.
    fn quad(&self, subject: &mut Subject, texture: ParticleTexture, strength: f32) -> Option<ParticleQuad> {
        let alpha =
            Some(((subject.alpha() * strength).clamp(0.0, 1.0) * 255.0).round() as u8).filter(|&own| own > 0)?;
        let [r, g, b] = subject.dice.colour(subject.class.stored.look.tint);
        let began = if subject.has(ClassFlags::OWN_CLOCK) { subject.particle.clock_began } else { 0 };
        let first = if texture.starts_at_random { subject.particle.frame.into() } else { 0 };
        let texture = &self.sight.world[texture.id];
        Some(ParticleQuad {
            thing: self.source.thing,
            corners: [subject.pose.position; 4],
            uvs: Default::default(),
            colours: [[r, g, b, alpha]; 4],
            image: texture.frames[texture.frame_from(first, (i64::from(self.tick) - began).max(0) as u32)],
            is_additive: texture.is_additive,
            takes_fog_colour: !texture.is_additive && !subject.has(ClassFlags::SKY),
            fades_in_fog: true,
            fog_fade: self.fog_fade,
            distance: sorting_distance(self.sight.projection, subject.pose.position),
        })
    }

    fn sprite(&self, subject: &mut Subject, texture: ParticleTexture) -> Option<ParticleQuad> {
        let class = &subject.class.stored;
        let look = &class.look;
        let projection = self.sight.projection;
        let axes = sprites::axes(class, subject.pose, projection)?;
        let strength = if subject.has(ClassFlags::EDGE_FADE) {
            let range = look.edge_fade.map(|value| subject.dice.number(value));
            sprites::edge_fade(class, subject.pose, projection, range)
        } else {
            1.0
        };
        let growth = if subject.has(ClassFlags::GROWS_WITH_SPEED) { 1.0 + subject.pose.velocity.length() } else { 1.0 };
        let scales = subject.scales(growth);
        let [degrees, shift, cut] = [look.rotation, look.shift, look.cut].map(|value| subject.dice.number(value));
        let (corners, uvs) = SpriteShape { axes, degrees, scales, shift, cut }.around(subject.pose.position)?;
        Some(ParticleQuad { corners, uvs, ..self.quad(subject, texture, strength)? })
    }

    /// Whether nothing that hides a flare lies between the eye and a point.
    fn is_in_sight(&self, point: Vec3) -> bool {
        let Sight { world, projection, .. } = *self.sight;
        let eye = if projection.is_orthographic {
            point - projection.forward() * projection.to_view(point).z
        } else {
            projection.eye + projection.forward() * FLARE_CLEARANCE
        };
        let ray = Ray::between(eye, point);
        world
            .first_hit(&ray, |id, quad| {
                quad.is_scenery() && !quad.flags.contains(QuadFlags::TRANSPARENT) && self.sight.has_wall(id)
            })
            .is_none()
    }

    fn add_decal(&mut self, subject: &mut Subject, texture: ParticleTexture) {
        let Sight { world, state, projection, has_baked_light, .. } = *self.sight;
        let size = glam::Vec2::from(subject.scales(1.0)) * self.source.record.decal_size;
        let wrap_angle = subject.dice.number(subject.class.stored.look.wrap_angle);
        let area = DecalBox::new(subject.pose, size, wrap_angle).filter(|area| self.sight.may_show(area.bounds()));
        // A decal has twice its alpha.
        let Some((area, plain)) = area.zip(self.quad(subject, texture, 2.0)) else { return };
        let is_shaded = has_baked_light && !subject.has(ClassFlags::UNSHADED);
        let pieces = &mut self.picture.decals;
        world.derived.index.near(area.bounds(), |index| {
            let id = QuadId(index);
            let quad = state.quad(world, id);
            if self.sight.has_wall(id)
                && pieces.len() < MOST_DECAL_PIECES
                && area.covers(&quad)
                && quad.faces(projection)
            {
                let plain = ParticleQuad { fades_in_fog: false, ..plain };
                self.clipper.add_pieces(&area, &quad, is_shaded, plain, pieces);
            }
        });
    }
}

impl Sight<'_> {
    pub(super) fn may_show(&self, bounds: Aabb) -> bool {
        if self.culls { self.culler.may_show(bounds) } else { self.projection.may_see(bounds) }
    }

    /// Whether a quad is there, and is not see-through as jello.
    fn has_wall(&self, quad: QuadId) -> bool {
        !self.absent.contains(quad.index()) && !self.jello.contains(quad.index())
    }

    fn may_show_quad(&self, corners: [Vec3; 4]) -> bool {
        if self.culls { self.culler.may_show_quad(corners) } else { self.has_in_view(corners) }
    }

    fn has_in_view(&self, corners: [Vec3; 4]) -> bool {
        !self.projection.excludes(&corners.map(|corner| self.projection.to_view(corner)))
    }
}
