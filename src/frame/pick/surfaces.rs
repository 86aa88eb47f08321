//! The quads, meshes and tiles that a ray meets, where their textures leave something to see.

use glam::{Vec2, Vec3};

use super::{Hit, HitPart};
use crate::frame::Frame;
use crate::scene::mesh::Blending;
use crate::scene::texture::CUTOUT_BELOW;
use crate::scene::{Item, QuadId, QuadSet, Ray, Texture, World};
use crate::support::order::Order;
use crate::visibility::posed::PosedPart;

/// A blended quad that covers less of what is behind it than this is looked through.
const LEAST_QUAD_COVER: f32 = 0.08;
/// A mesh needs more, because the halo of a pickup is far wider than what one takes for the pickup.
pub(super) const LEAST_MESH_COVER: f32 = 0.25;

pub(super) struct Surfaces<'a> {
    pub world: &'a World,
    pub frame: &'a Frame,
    solid: QuadSet,
    alpha: QuadSet,
    jello: QuadSet,
}

impl<'a> Surfaces<'a> {
    pub fn new(world: &'a World, frame: &'a Frame) -> Self {
        let list = &frame.visible.quads;
        let [solid, alpha, jello] =
            [&list.solid, &list.alpha, &list.jello].map(|quads| quads.iter().map(|id| id.index()).collect());
        Self { world, frame, solid, alpha, jello }
    }

    /// Everything that the ray meets, nearest first.
    pub fn along(&self, ray: &Ray) -> Vec<Hit> {
        let mut hits = Vec::new();
        self.world.derived.index.along(ray, |index, _| {
            hits.extend(self.quad_hit(QuadId(index), ray));
            None
        });
        hits.extend(self.frame.visible.posed.parts().filter_map(|part| self.mesh_hit(part, ray)));
        // Glass is drawn over a solid in the same plane, so it ranks as slightly nearer.
        let rank = |hit: &Hit| hit.distance - if self.is_blended_quad(hit) { self.nearer_if_small(hit) } else { 0.0 };
        hits.order_by(|a, b| rank(a).total_cmp(&rank(b)));
        if let Some(tile) = self.tile_hit(ray) {
            // Blended quads are drawn over a painting that is in place, however deep they are.
            let is_over = |hit: &Hit| self.frame.is_painting_in_place && self.is_blended_quad(hit);
            let (before, behind): (Vec<Hit>, Vec<Hit>) =
                hits.iter().partition(|hit| hit.distance < tile.distance || is_over(hit));
            hits = [before, vec![tile], behind].concat();
        }
        hits
    }

    /// A sliver of a hit's distance, which is more for a small item. It settles which of two in one plane is first.
    pub fn nearer_if_small(&self, hit: &Hit) -> f32 {
        hit.distance * (1e-4 + 1e-3 / (1.0 + self.world.bounds_of(hit.item).size().length()))
    }

    /// Whether something solid is drawn in front of a point.
    pub fn hide(&self, point: Vec3) -> bool {
        let projection = &self.frame.visible.projection;
        let Some(fraction) = projection.fraction_of(point) else { return true };
        // Overlays win against the surfaces that they lie on.
        let ray = Ray { length: 0.997, ..Ray::between(projection.ray(fraction).origin, point) };
        let is_solid = |id: QuadId| self.solid.contains(id.index()) && self.quad_hit(id, &ray).is_some();
        self.world.first_hit(&ray, |id, _| is_solid(id)).is_some()
            || self.frame.visible.posed.solid.iter().any(|part| self.mesh_hit(part, &ray).is_some())
    }

    fn is_blended_quad(&self, hit: &Hit) -> bool {
        matches!(hit.item, Item::Quad(id) if self.alpha.contains(id.index()))
    }

    fn quad_hit(&self, id: QuadId, ray: &Ray) -> Option<Hit> {
        let quad = &self.world[id];
        let hit = quad.intersect(ray)?;
        let texture = &self.world[self.frame.repaints.texture_of(self.world, id)];
        let part = if self.jello.contains(id.index()) {
            HitPart::Faint
        } else if !hit.from_front && !quad.is_two_sided() {
            return None;
        } else if self.alpha.contains(id.index()) {
            let cover = cover(self.texel(texture, hit.uv), texture.is_additive);
            if cover < LEAST_QUAD_COVER { HitPart::Faint } else { HitPart::Surface }
        } else {
            let is_hole = texture.is_cutout && self.texel(texture, hit.uv)[3] < CUTOUT_BELOW;
            (self.solid.contains(id.index()) && !is_hole).then_some(HitPart::Surface)?
        };
        Some(Hit::along(ray, Item::Quad(id), part, hit.distance))
    }

    fn mesh_hit(&self, part: &PosedPart, ray: &Ray) -> Option<Hit> {
        let mesh = &self.world[part.mesh];
        let mesh_from_world = part.world_from_mesh.inverse();
        let origin = mesh_from_world.transform_point3(ray.origin);
        let local = Ray::new(origin, mesh_from_world.transform_vector3(ray.direction), ray.length);
        mesh.bounds.grown(0.01).clip(&local)?;
        let distances = mesh.corners().filter_map(|corners @ [a, b, c]| {
            let hit = local.hit_triangle(corners.map(|vertex| vertex.position)).filter(|hit| hit.from_front)?;
            let uv = a.uv * hit.weights.x + b.uv * hit.weights.y + c.uv * hit.weights.z;
            self.shows_at(part, uv).then_some(hit.distance)
        });
        Some(Hit::along(ray, Item::Thing(part.thing), HitPart::Surface, distances.reduce(f32::min)?))
    }

    /// Whether a mesh is plain to see at a point of its texture. This follows mesh.wgsl.
    fn shows_at(&self, part: &PosedPart, uv: Vec2) -> bool {
        let texture = &self.world[part.texture];
        let [r, g, b, alpha] = self.texel(texture, uv);
        let has_alpha = texture.is_translucent || self.world[part.mesh].blending != Blending::None;
        let texel = [r, g, b, if has_alpha { alpha } else { u8::MAX }];
        match part.blending {
            Blending::None => true,
            Blending::Cutout => alpha >= CUTOUT_BELOW,
            blending => cover(texel, blending != Blending::Alpha) * part.opacity >= LEAST_MESH_COVER,
        }
    }

    fn texel(&self, texture: &Texture, uv: Vec2) -> [u8; 4] {
        self.world[texture.frames[texture.frame_at(self.frame.tick)]].nearest_texel(uv, texture.clamp).0
    }

    /// Finds the last tile that is drawn where the ray meets the painting.
    fn tile_hit(&self, ray: &Ray) -> Option<Hit> {
        let Self { world, frame, .. } = self;
        let painting = world.backdrop.painting.as_ref()?;
        let pixel_from_offset = painting.offset_from_pixel.inverse();
        let [origin, direction] = [ray.origin - painting.eye, ray.direction].map(|offset| pixel_from_offset * offset);
        let distance_to = |depth: f32| (depth - origin.z) / direction.z;
        let to_pane = Some(distance_to(painting.pane_depth)).filter(|&distance| distance > 0.0)?;
        let pixel = (origin + direction * to_pane).truncate() / painting.pane_depth;
        let &id = frame.tiles.iter().rfind(|id| painting.tiles[id.index()].covers(pixel))?;
        let in_place = distance_to(painting.tiles[id.index()].depth.min(painting.pane_depth)).max(0.0);
        let distance = if frame.is_painting_in_place { in_place } else { to_pane };
        Some(Hit::along(ray, Item::Tile(id), HitPart::Surface, distance))
    }
}

/// How much a blended texel changes what is behind it, from 0 to 1. A black one adds or subtracts nothing.
pub(super) fn cover([r, g, b, alpha]: [u8; 4], is_light: bool) -> f32 {
    let strength = if is_light { r.max(g).max(b) } else { u8::MAX };
    f32::from(alpha) * f32::from(strength) / (255.0 * 255.0)
}
