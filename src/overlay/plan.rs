//! What a plan has besides the level: a grid, and lines where the cut passes through things.

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};

use super::canvas::{BOLD_PIXELS, OverlayCanvas, OverlayLayer};
use super::ink::Ink;
use super::legend::{PLAN_GRID, SECTION};
use crate::scene::geometry::edges;
use crate::scene::{Aabb, Plane, QuadId, Rgb, World};
use crate::visibility::VisibleSet;

/// The grid takes the smallest round spacing whose cells are at least this wide.
const LEAST_CELL_PIXELS: f32 = 56.0;
/// A picture that is fewer cells across than this is a thumbnail, which a grid and a scale bar would bury.
const LEAST_CELLS: f32 = 2.5;

/// The side of the grid's cells, in the world's units. `None` if the picture has no grid.
pub fn grid_spacing(canvas: &OverlayCanvas) -> Option<f32> {
    let projection = canvas.projection;
    let least = canvas.pixels_at(projection.eye, LEAST_CELL_PIXELS);
    let has_room = 2.0 * projection.half_extent.min_element() >= LEAST_CELLS * least;
    (projection.is_orthographic && has_room && least.is_normal()).then(|| round_up(least))
}

/// The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is no less than `length`.
fn round_up(length: f32) -> f32 {
    let decade = 10f32.powf(length.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * decade).find(|&round| round >= length).unwrap_or(10.0 * decade)
}

/// The height of lines that lie on the cut. They are a hair below it, since all above it is clipped.
fn just_below_the_cut(canvas: &OverlayCanvas) -> f32 {
    canvas.projection.eye.y - canvas.scale.far * 1e-4
}

/// Draws lines at round values of x and z. The two axes are a little stronger.
pub fn draw_grid(canvas: &mut OverlayCanvas, spacing: f32) {
    let middle = canvas.projection.eye.xz();
    let height = just_below_the_cut(canvas);
    // The plan may be turned, so the grid covers the circle around the picture.
    let radius = canvas.projection.half_extent.length();
    let steps = (radius / spacing).ceil() as i32;
    for axis in [Vec2::X, Vec2::Y] {
        let nearest = (middle.dot(axis) / spacing).round();
        for line in (-steps..=steps).map(|step| nearest + step as f32) {
            let centre = axis * line * spacing + middle * axis.yx();
            let ends = [-radius, radius].map(|along| (centre + axis.yx() * along).extend(height).xzy());
            canvas.stroke(Ink::new(OverlayLayer::OnTop, PLAN_GRID, if line == 0.0 { 110 } else { 58 }), ends, 1.0);
        }
    }
}

/// Walls are edge-on in a plan, so they are drawn where the cut passes through them.
pub fn draw_walls(canvas: &mut OverlayCanvas, world: &World, visible: &VisibleSet) {
    let height = canvas.projection.eye.y;
    // The walls come from the spatial index, since culling may leave an edge-on wall out of the draw list.
    let cut = Aabb { min: world.bounds.min.with_y(height), max: world.bounds.max.with_y(height) };
    world.derived.index.near(cut, |item| {
        let id = QuadId(item);
        if world[id].is_scenery() && !visible.is_absent(id) {
            draw_cut(canvas, world[id].outline(), SECTION, BOLD_PIXELS);
        }
    });
}

/// Draws the line in which a plan's cut meets a convex polygon, if the picture is a plan and there is such a line.
pub fn draw_cut(canvas: &mut OverlayCanvas, polygon: &[Vec3], colour: Rgb, pixels: f32) {
    if !canvas.projection.is_orthographic {
        return;
    }
    let cut = Plane::through(canvas.projection.eye, Vec3::Y);
    let height = just_below_the_cut(canvas);
    let mut crossings = edges(polygon).filter_map(|[a, b]| cut.crossing(a, b)).map(|point| point.with_y(height));
    if let (Some(from), Some(to)) = (crossings.next(), crossings.next()) {
        canvas.stroke(Ink::new(OverlayLayer::OnTop, colour, 255), [from, to], pixels);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spacings_are_round() {
        for (length, round) in [(0.03, 0.05), (1.0, 1.0), (1.1, 2.0), (34.0, 50.0), (51.0, 100.0), (1700.0, 2000.0)] {
            assert!((round_up(length) / round - 1.0).abs() < 1e-5, "{length}");
        }
    }
}
