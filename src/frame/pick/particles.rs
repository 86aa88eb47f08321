//! The sprites, flares and decals that a ray meets, where their textures leave something to see.

use super::surfaces::{LEAST_MESH_COVER, cover};
use super::{Hit, HitPart};
use crate::frame::Frame;
use crate::scene::quad::TRIANGLES;
use crate::scene::{Item, Ray, World};
use crate::visibility::particles::ParticleQuad;

/// A particle that covers less than this cannot be hit at all.
const LEAST_COVER: f32 = 0.02;
/// A decal lies in its wall's plane, and counts as nearer by this share of its distance.
const DECAL_LIFT: f32 = 0.002;

/// One hit for each record, which is on the first of its particles that is plain to see. Each comes with the distance
/// at which it ranks among the surfaces. That is 0 for a flare, which is drawn over them all.
pub(super) fn hits(world: &World, frame: &Frame, ray: &Ray) -> Vec<(Hit, f32)> {
    let particles = &frame.visible.particles;
    let layers = [(&particles.flares, 0.0), (&particles.sprites, 1.0), (&particles.decals, 1.0 - DECAL_LIFT)];
    let mut hits: Vec<(Hit, f32)> = Vec::new();
    for (quads, share) in layers {
        let found = quads.iter().filter_map(|quad| hit(world, quad, ray));
        hits.extend(found.map(|hit| (hit, hit.distance * share)));
    }
    let thing = |(hit, _): &(Hit, f32)| hit.item.thing();
    hits.sort_by(|a, b| (thing(a), a.0.part).cmp(&(thing(b), b.0.part)).then(a.1.total_cmp(&b.1)));
    hits.dedup_by_key(|hit| thing(hit));
    hits
}

fn hit(world: &World, quad: &ParticleQuad, ray: &Ray) -> Option<Hit> {
    TRIANGLES.into_iter().find_map(|corners @ [a, b, c]| {
        let hit = ray.hit_triangle(corners.map(|corner| quad.corners[corner]))?;
        let uv = quad.uvs[a] * hit.weights.x + quad.uvs[b] * hit.weights.y + quad.uvs[c] * hit.weights.z;
        let texel = world[quad.image].nearest_texel(uv, [true; 2]).0;
        let part = match cover(texel, quad.is_additive) * cover(quad.colours[0], quad.is_additive) {
            LEAST_MESH_COVER.. => HitPart::Surface,
            LEAST_COVER.. => HitPart::Faint,
            _ => return None,
        };
        Some(Hit::along(ray, Item::Thing(quad.thing), part, hit.distance))
    })
}
