//! A picture with a depth buffer, drawn on the CPU. Its space has x right and y down in pixels, and z towards the eye.

use glam::{Affine3A, IVec2, Mat3, Vec2, Vec3, Vec3Swizzles};
use image::{Rgba, RgbaImage};

use crate::scene::geometry::edges;
use crate::scene::{Aabb, Plane};

pub const BACKGROUND: Rgba<u8> = Rgba([18, 20, 25, 255]);
const SECTION: Rgba<u8> = Rgba([250, 246, 235, 255]);
/// Heights within this many pixels of each other differ only by rounding.
const SAME_HEIGHT: f32 = 0.02;

pub struct SoftwareRaster {
    pub picture: RgbaImage,
    pub sheet_from_world: Affine3A,
    pub pixels_per_unit: f32,
    heights: Vec<f32>,
}

impl SoftwareRaster {
    /// Shows a box, seen along the -z of `orientation`, with a border on each side.
    pub fn fitting(bounds: Aabb, orientation: Mat3, longest_side: f32, border: f32) -> Self {
        let turn = Mat3::from_diagonal(Vec3::new(1.0, -1.0, 1.0)) * orientation.transpose();
        let extent = Aabb::around(bounds.corners().map(|corner| turn * corner));
        let scale = (longest_side - 2.0 * border) / extent.size().xy().max_element().max(1e-3);
        let size = (extent.size().xy() * scale + 2.0 * border).round().as_uvec2();
        Self {
            picture: RgbaImage::from_pixel(size.x, size.y, BACKGROUND),
            sheet_from_world: Affine3A::from_mat3_translation(turn * scale, border - extent.min * scale),
            pixels_per_unit: scale,
            heights: vec![f32::MIN; size.element_product() as usize],
        }
    }

    pub fn pixel_of(&self, point: Vec3) -> Vec2 {
        self.sheet_from_world.transform_point3(point).xy()
    }

    /// The z of what shows at a pixel, if anything does.
    pub fn height_at(&self, pixel: IVec2) -> Option<f32> {
        let (width, height) = self.picture.dimensions();
        let [x, y] = [pixel.x as u32, pixel.y as u32];
        (x < width && y < height).then(|| self.heights[(y * width + x) as usize]).filter(|&z| z > f32::MIN)
    }

    /// Fills a convex polygon, row by row. `colour_at` takes a point of the picture's space, and returns `None` to
    /// leave a hole.
    pub fn fill(&mut self, polygon: &[Vec3], colour_at: impl Fn(Vec3) -> Option<Rgba<u8>>) {
        let polygon: Vec<Vec3> = polygon.iter().map(|&corner| self.sheet_from_world.transform_point3(corner)).collect();
        let bounds = Aabb::around(polygon.iter().copied());
        let (width, height) = self.picture.dimensions();
        for y in bounds.min.y.round() as u32..(bounds.max.y.round() as u32).min(height) {
            let row = Plane::through(Vec3::Y * (y as f32 + 0.5), Vec3::Y);
            let mut crossings = edges(&polygon).filter_map(|[a, b]| row.crossing(a, b));
            let (Some(a), Some(b)) = (crossings.next(), crossings.next()) else { continue };
            for x in a.x.min(b.x).round() as u32..(a.x.max(b.x).round() as u32).min(width) {
                let z = a.z + (b.z - a.z) * (x as f32 + 0.5 - a.x) / (b.x - a.x);
                let highest = &mut self.heights[(y * width + x) as usize];
                if z > *highest - SAME_HEIGHT
                    && let Some(colour) = colour_at(Vec3::new(x as f32 + 0.5, y as f32 + 0.5, z))
                {
                    *highest = z.max(*highest);
                    self.picture[(x, y)] = colour;
                }
            }
        }
    }

    /// Draws a line two pixels wide, over everything else.
    pub fn stroke(&mut self, ends: [Vec3; 2]) {
        let [from, to] = ends.map(|end| self.pixel_of(end));
        let steps = from.distance(to).ceil().clamp(1.0, 8192.0);
        for point in (0..=steps as u32).map(|step| from.lerp(to, step as f32 / steps)) {
            let corner = (point - 0.5).floor().as_ivec2();
            for at in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|offset| corner.saturating_add(offset)) {
                if let Some(pixel) = self.picture.get_pixel_mut_checked(at.x as u32, at.y as u32) {
                    *pixel = SECTION;
                }
            }
        }
    }
}
