//! The one primitive: a quad, or a triangle that repeats its last corner.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::geometry::{Aabb, Plane, Ray, edges};
use super::{Projection, TextureId, id};
use crate::formats::oni::flags::QuadFlags;

id!(QuadId);

/// One bit for each of a world's quads. The set may be shorter than that, and the missing bits then count as clear.
pub type QuadSet = fixedbitset::FixedBitSet;

bitflags::bitflags! {
    /// How a quad behaves, as its game's adapter has worked out. Nothing after that reads the game's own flags.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Surface: u32 {
        /// The quad's record cannot be read. Such a quad has no other bit.
        const BROKEN = 1 << 0;
        const TRIANGLE = 1 << 1;
        const DRAWN = 1 << 2;
        /// The quad is drawn in the alpha pass.
        const BLENDED = 1 << 3;
        const TWO_SIDED = 1 << 4;
        /// The quad's texture has texels that the solid pass discards.
        const HOLES = 1 << 5;
        /// The quad is part of the shell that hides a level from outside.
        const BLACK_BOX = 1 << 6;
        /// The quad is blended, and lies in the plane of a solid quad over which it must show.
        const DECAL = 1 << 7;
        /// The quad lies under enough blended quads with the same corners that it cannot change a pixel.
        const BURIED = 1 << 8;
        const BLOCKS_BODIES = 1 << 9;
        const BLOCKS_SHOTS = 1 << 10;
        /// The quad stops the rays with which Oni's engine finds what to draw.
        const STOPS_RAYS = 1 << 11;
        /// The quad counts against the engine's limit of transparent quads.
        const TRANSPARENT = 1 << 12;
        /// The file stores the plane the other way round, which the jello rule fails to undo.
        const NEGATED_PLANE = 1 << 13;
        // The next four bits say why a quad is not drawn.
        const DOOR_FRAME = 1 << 14;
        const GHOST = 1 << 15;
        const STAIR_END = 1 << 16;
        const INVISIBLE = 1 << 17;
        /// A body that looks for the floor under it can find this quad.
        const BEARS_FEET = 1 << 18;
        /// Glass that a player can break and pass.
        const BREAKABLE = 1 << 19;
    }
}

/// Stored 8-bit values, which are never converted from or to sRGB.
pub type Rgb = [u8; 3];

/// The corners of a quad's two triangles.
pub const TRIANGLES: [[usize; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Quad {
    /// The corners, counter-clockwise as seen from the front.
    pub corners: [Vec3; 4],
    pub uvs: [Vec2; 4],
    pub shades: [Rgb; 4],
    pub plane: Plane,
    #[serde(with = "crate::support::wire::flags")]
    pub surface: Surface,
    /// The flags as the game has them after loading. They are only for showing and searching.
    #[serde(with = "crate::support::wire::flags")]
    pub flags: QuadFlags,
    #[serde(with = "crate::support::wire::flags")]
    pub stored_flags: QuadFlags,
    pub texture: TextureId,
    pub object: Option<u32>,
}

/// The fields of a [`Quad`] that culling reads each frame, in a fifth of its size. Drawing a frame empties the
/// processor's caches, so a smaller struct is faster to go through.
#[derive(Clone, Copy)]
pub struct QuadSummary {
    pub plane: Plane,
    pub surface: Surface,
    pub texture: TextureId,
}

impl QuadSummary {
    pub fn of(&Quad { plane, surface, texture, .. }: &Quad) -> Self {
        Self { plane, surface, texture }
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
        let mut flags = QuadFlags::empty();
        let mut surface = Surface::DRAWN;
        flags.set(QuadFlags::TRIANGLE, corners.len() == 3);
        surface.set(Surface::TRIANGLE, corners.len() == 3);
        let corners = std::array::from_fn(|i| corners[i.min(corners.len() - 1)]);
        let mut quad = Self { corners, shades: [shade; 4], flags, surface, ..Self::default() };
        quad.plane = Plane::through(corners[0], quad.area_vector().normalize_or_zero());
        quad
    }

    pub fn corner_count(&self) -> usize {
        if self.is(Surface::TRIANGLE) { 3 } else { 4 }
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

    /// The vector along the normal whose length is the quad's area.
    pub fn area_vector(&self) -> Vec3 {
        let [a, b, c, d] = self.corners;
        (c - a).cross(d - b) / 2.0
    }

    /// Whether it has any of these bits.
    pub fn is(&self, bits: Surface) -> bool {
        self.surface.intersects(bits)
    }

    pub fn is_broken(&self) -> bool {
        self.is(Surface::BROKEN)
    }

    pub fn is_drawn(&self) -> bool {
        self.is(Surface::DRAWN)
    }

    /// Whether the quad is drawn, and is not a black box.
    pub fn is_scenery(&self) -> bool {
        self.is_drawn() && !self.is(Surface::BLACK_BOX)
    }

    pub fn is_blended(&self) -> bool {
        self.is(Surface::BLENDED)
    }

    pub fn is_two_sided(&self) -> bool {
        self.is(Surface::TWO_SIDED)
    }

    /// Whether what is behind it is out of sight, as a person would judge.
    pub fn blocks_sight(&self) -> bool {
        self.is_scenery() && !self.is_blended()
    }

    /// Whether every pixel of it hides what is behind.
    pub fn occludes(&self) -> bool {
        self.blocks_sight() && !self.is(Surface::HOLES)
    }

    /// Whether the quad divides rooms. Walls and windows do; railings and leaves do not.
    pub fn divides_rooms(&self) -> bool {
        self.occludes() || (self.is_scenery() && self.is_blended())
    }

    /// Whether it closes a level in. A black box is what one sees through a leak, not a wall.
    pub fn seals(&self) -> bool {
        self.is_scenery() || self.surface.contains(Surface::INVISIBLE | Surface::BLOCKS_BODIES)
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

    /// Finds where a ray hits the quad, from either side.
    #[inline]
    pub fn intersect(&self, ray: &Ray) -> Option<SurfaceHit> {
        self.triangle_corners().iter().find_map(|&[a, b, c]| {
            let hit = ray.hit_triangle([self.corners[a], self.corners[b], self.corners[c]])?;
            let uv = self.uvs[a] * hit.weights.x + self.uvs[b] * hit.weights.y + self.uvs[c] * hit.weights.z;
            Some(SurfaceHit { distance: hit.distance, uv, from_front: hit.from_front })
        })
    }
}

/// A colour for a number, chosen so that neighbouring numbers differ well.
pub fn distinct_colour(number: u32) -> Rgb {
    const GOLDEN_TURN: f64 = 0.618_033_988_749_895;
    let hue = (f64::from(number) * GOLDEN_TURN).fract();
    [0.0, 1.0 / 3.0, 2.0 / 3.0].map(|phase| (160.0 + 85.0 * ((hue - phase) * std::f64::consts::TAU).cos()) as u8)
}

pub fn members(set: &QuadSet) -> impl Iterator<Item = QuadId> {
    set.ones().map(|index| QuadId(index as u32))
}
