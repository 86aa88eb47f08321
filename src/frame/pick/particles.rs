//! The sprites, flares and decals that a ray meets, where their textures leave something to see.

use super::surfaces::{LEAST_MESH_COVER, cover};
use super::{Hit, HitPart};
use crate::frame::Frame;
use crate::scene::quad::TRIANGLES;
use crate::scene::{Item, Ray, ThingId, World};
use crate::support::order::Order;
use crate::visibility::particles::ParticleQuad;

/// A particle that covers less than this cannot be hit at all.
const LEAST_COVER: f32 = 0.02;
/// A decal lies in its wall's plane, and counts as nearer by this share of its distance.
const DECAL_LIFT: f32 = 0.002;

/// Where a ray goes through one particle.
struct Crossing {
    thing: ThingId,
    distance: f32,
    /// The distance at which it ranks among the surfaces. That is 0 for a flare, which is drawn over them all.
    rank: f32,
    cover: f32,
}

/// One hit for each record, with its rank. It is on the particle by which the record's have become plain to see, since
/// a jet or a plume is made of many that are faint alone.
pub(super) fn hits(world: &World, frame: &Frame, ray: &Ray) -> Vec<(Hit, f32)> {
    let particles = &frame.visible.particles;
    let layers = [(&particles.flares, 0.0), (&particles.sprites, 1.0), (&particles.decals, 1.0 - DECAL_LIFT)];
    let mut crossings: Vec<Crossing> = Vec::new();
    for (quads, share) in layers {
        crossings.extend(quads.iter().filter_map(|quad| crossing(world, quad, ray, share)));
    }
    crossings.order_by(|a, b| a.thing.cmp(&b.thing).then(a.rank.total_cmp(&b.rank)));
    let hit = |own: &[Crossing]| {
        let mut uncovered = 1.0;
        let plain = own.iter().find(|crossing| {
            uncovered *= 1.0 - crossing.cover;
            1.0 - uncovered >= LEAST_MESH_COVER
        });
        let (crossing, part) = plain.map_or((&own[0], HitPart::Faint), |crossing| (crossing, HitPart::Surface));
        (Hit::along(ray, Item::Thing(crossing.thing), part, crossing.distance), crossing.rank)
    };
    crossings.chunk_by(|a, b| a.thing == b.thing).map(hit).collect()
}

/// `share` is the share of its distance at which the quad ranks.
fn crossing(world: &World, quad: &ParticleQuad, ray: &Ray, share: f32) -> Option<Crossing> {
    TRIANGLES.into_iter().find_map(|corners @ [a, b, c]| {
        let hit = ray.hit_triangle(corners.map(|corner| quad.corners[corner]))?;
        let uv = quad.uvs[a] * hit.weights.x + quad.uvs[b] * hit.weights.y + quad.uvs[c] * hit.weights.z;
        let texel = world[quad.image].nearest_texel(uv, [true; 2]).0;
        let cover = cover(texel, quad.is_additive) * cover(quad.colours[0], quad.is_additive);
        let distance = hit.distance;
        (cover >= LEAST_COVER).then_some(Crossing { thing: quad.thing, distance, rank: distance * share, cover })
    })
}
