//! The one primitive: a quad, or a triangle that repeats its last corner.

use glam::{Vec2, Vec3};

use super::geometry::{Aabb, Plane, Ray, edges};
use super::{Projection, QuadFlags, TextureId, scene_id};

scene_id!(QuadId => Quad, quads);

/// Stored 8-bit values, which are never converted from or to sRGB.
pub type Rgb = [u8; 3];

/// The corners of a quad's two triangles.
pub const TRIANGLES: [[usize; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

#[derive(Clone, Copy, Debug, Default)]
pub struct Quad {
    /// Counter-clockwise from the front.
    pub corners: [Vec3; 4],
    pub uvs: [Vec2; 4],
    pub shades: [Rgb; 4],
    pub plane: Plane,
    /// As the game has them after loading.
    pub flags: QuadFlags,
    pub stored_flags: QuadFlags,
    pub texture: TextureId,
    pub object: Option<u32>,
    pub is_broken: bool,
    /// Part of the shell that hides a level from outside.
    pub is_black_box: bool,
    /// The file stores the plane the other way round, which the jello rule fails to undo.
    pub plane_is_negated: bool,
}

/// The fifth of a [`Quad`] that culling reads each frame. A frame's drawing empties the caches, so size is time.
#[derive(Clone, Copy)]
pub struct Brief {
    pub plane: Plane,
    pub flags: QuadFlags,
    texture: u16,
    pub is_broken: bool,
    pub is_black_box: bool,
}

impl Brief {
    pub fn of(&Quad { plane, flags, texture, is_broken, is_black_box, .. }: &Quad) -> Self {
        Self { plane, flags, texture: texture.0 as u16, is_broken, is_black_box }
    }

    pub fn texture_index(&self) -> usize {
        self.texture.into()
    }

    /// ComputeVis's flag rule.
    pub fn is_drawn(&self) -> bool {
        !self.is_broken && !self.flags.intersects(QuadFlags::UNDRAWN)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct SurfaceHit {
    pub distance: f32,
    pub uv: Vec2,
    pub from_front: bool,
}

impl Quad {
    /// A quad or triangle in one colour, for scenes that have no textures.
    pub fn plain(corners: &[Vec3], shade: Rgb) -> Self {
        let flags = if corners.len() == 3 { QuadFlags::TRIANGLE } else { QuadFlags::empty() };
        let corners = std::array::from_fn(|i| corners[i.min(corners.len() - 1)]);
        let mut quad = Self { corners, shades: [shade; 4], flags, ..Self::default() };
        quad.plane = Plane::through(corners[0], quad.area_vector().normalize_or_zero());
        quad
    }

    pub fn corner_count(&self) -> usize {
        if self.flags.contains(QuadFlags::TRIANGLE) { 3 } else { 4 }
    }

    pub fn outline(&self) -> &[Vec3] {
        &self.corners[..self.corner_count()]
    }

    pub fn triangle_corners(&self) -> &'static [[usize; 3]] {
        &TRIANGLES[..self.corner_count() - 2]
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangle_corners().iter().map(|triangle| triangle.map(|corner| self.corners[corner]))
    }

    pub fn centre(&self) -> Vec3 {
        self.outline().iter().sum::<Vec3>() / self.corner_count() as f32
    }

    /// A point clear of the surface, on the side that it faces.
    pub fn just_in_front(&self) -> Vec3 {
        self.centre() + self.plane.normal * 0.5
    }

    pub fn bounds(&self) -> Aabb {
        let [a, b, c, d] = self.corners;
        Aabb { min: a.min(b).min(c.min(d)), max: a.max(b).max(c.max(d)) }
    }

    /// Along the normal, as long as the area.
    pub fn area_vector(&self) -> Vec3 {
        let [a, b, c, d] = self.corners;
        (c - a).cross(d - b) / 2.0
    }

    pub fn is_drawn(&self) -> bool {
        Brief::of(self).is_drawn()
    }

    /// Drawn, and not merely a black box.
    pub fn is_scenery(&self) -> bool {
        self.is_drawn() && !self.is_black_box
    }

    pub fn is_transparent(&self) -> bool {
        self.flags.contains(QuadFlags::TRANSPARENT)
    }

    pub fn is_two_sided(&self) -> bool {
        self.flags.intersects(QuadFlags::BOTH_SIDES)
    }

    /// Whether a side that is drawn is turned to the eye.
    pub fn faces(&self, projection: &Projection) -> bool {
        self.is_two_sided() || self.area_vector().dot(projection.sight_line(self.corners[0])) < 0.0
    }

    /// Where the quad crosses a height.
    pub fn section(&self, height: f32) -> Option<[Vec3; 2]> {
        let level = Plane::through(Vec3::Y * height, Vec3::Y);
        let mut crossings = edges(self.outline()).filter_map(|[a, b]| level.crossing(a, b));
        Some([crossings.next()?, crossings.next()?])
    }

    /// From either side.
    #[inline]
    pub fn intersect(&self, ray: &Ray) -> Option<SurfaceHit> {
        self.triangle_corners().iter().find_map(|&[a, b, c]| {
            let hit = ray.hit_triangle([self.corners[a], self.corners[b], self.corners[c]])?;
            let uv = self.uvs[a] * hit.weights.x + self.uvs[b] * hit.weights.y + self.uvs[c] * hit.weights.z;
            Some(SurfaceHit { distance: hit.distance, uv, from_front: hit.from_front })
        })
    }
}

/// Colours that differ well between neighbouring numbers.
pub fn distinct_colour(number: u32) -> Rgb {
    const GOLDEN_TURN: f64 = 0.618_033_988_749_895;
    let hue = (f64::from(number) * GOLDEN_TURN).fract();
    [0.0, 1.0 / 3.0, 2.0 / 3.0].map(|phase| (160.0 + 85.0 * ((hue - phase) * std::f64::consts::TAU).cos()) as u8)
}
