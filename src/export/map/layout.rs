//! The parts of a sheet: the heading, under it the plan, and under that the key.

use glam::{UVec2, Vec2, vec2};

use super::sheet::Area;

// These are in the pen's units.
pub const MARGIN: f32 = 28.0;
const HEADING: f32 = 104.0;
/// The room around the ground for the names at its edge.
const PADDING: f32 = 56.0;
/// A narrower sheet would have no room for its heading.
const LEAST_WIDTH: f32 = 800.0;

pub struct Layout {
    pub size: UVec2,
    pub plan: Area,
    pub unit: f32,
    pub pixels_per_unit: f32,
    /// The x and z that are in the middle of the plan.
    centre: Vec2,
}

impl Layout {
    /// The pixels in one of the pen's units. It grows more slowly than the sheet, so a small sheet stays readable and a
    /// large one has room for more names.
    pub fn unit_for(limit: UVec2) -> f32 {
        (limit.min_element() as f32 / 1600.0).powf(0.55)
    }

    /// Shows `shown`, which is in the world's x and z, as large as `limit` allows, and crops the sheet to that.
    /// `key_height` takes the sheet's width.
    pub fn fitting(shown: Area, limit: UVec2, key_height: impl Fn(f32) -> f32) -> Self {
        let unit = Self::unit_for(limit);
        let limit = limit.as_vec2();
        let heading = (HEADING * unit).round();
        let padding = 2.0 * PADDING * unit;
        let extent = shown.size().max(Vec2::splat(1e-3));
        let scale_in = |width: f32| {
            let room = vec2(width, limit.y - heading - key_height(width).ceil()) - padding;
            (room.max(Vec2::ONE) / extent).min_element()
        };
        let width = (extent.x * scale_in(limit.x) + padding).max(LEAST_WIDTH * unit).round().min(limit.x);
        let pixels_per_unit = scale_in(width);
        let bottom = (heading + extent.y * pixels_per_unit + padding).round();
        Self {
            size: vec2(width, bottom + key_height(width).ceil()).min(limit).as_uvec2(),
            plan: Area { min: vec2(0.0, heading), max: vec2(width, bottom) },
            unit,
            pixels_per_unit,
            centre: shown.centre(),
        }
    }

    pub fn to_sheet(&self, point: Vec2) -> Vec2 {
        self.plan.centre() + (point - self.centre) * self.pixels_per_unit
    }

    pub fn to_world(&self, pixel: Vec2) -> Vec2 {
        self.centre + (pixel - self.plan.centre()) / self.pixels_per_unit
    }
}
