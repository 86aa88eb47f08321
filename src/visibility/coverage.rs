//! A small depth buffer that only ever understates what is covered.
//!
//! A cell holds a nearness (1 / depth) such that every pixel in it is sure to be covered by something at least
//! that near. A patch is filled by the winding of its outline, leaving out each cell that the outline touches.

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3A, Vec3Swizzles};

use crate::scene::Projection;
use crate::scene::patches::Patch;

/// The largest grid, whose cells are five pixels wide at 1280 x 720. Finer cells cull few more quads, and cost more to
/// fill.
const MOST_CELLS: UVec2 = UVec2::new(256, 144);
/// A margin in cells, each of which is a pixel or more. It covers the GPU's rounding of corners to 1/16 pixel or finer.
const MARGIN: f64 = 0.125;
/// How much further than its occluder a thing must be, for no rounding of depth to bring it back.
const DEPTH_MARGIN: f32 = 1.002;
/// Every patch counts as this much thicker, to cover the rounding of coordinates in the thousands.
const LEAST_THICKNESS: f32 = 0.005;

#[derive(Default)]
pub struct Coverage {
    size: UVec2,
    /// The factors that take x / z and y / z in view space to cells from the centre.
    cells_per_slope: Vec2,
    near: f32,
    nearness: Vec<f32>,
    /// For each row, where the outline being drawn passes through it.
    crossings: Vec<Vec<Crossing>>,
}

/// The cells of one row that an edge of an outline touches.
#[derive(Clone, Copy)]
struct Crossing {
    start: u16,
    end: u16,
    /// What the crossing adds to the winding number of the cells to its right.
    winding: i16,
}

impl Coverage {
    pub fn reset(&mut self, projection: &Projection) {
        self.size = projection.pixels.min(MOST_CELLS);
        self.cells_per_slope = self.size.as_vec2() / projection.half_extent * Vec2::new(0.5, -0.5);
        self.near = projection.near;
        self.nearness.clear();
        self.nearness.resize(self.size.element_product() as usize, 0.0);
        self.crossings.resize_with(self.size.y as usize, Vec::new);
    }

    /// Whether the hull of these view-space points is wholly behind what has been drawn.
    #[inline]
    pub fn hides(&self, points: &[Vec3A]) -> bool {
        let mut low = Vec3A::INFINITY;
        let mut high = Vec3A::NEG_INFINITY;
        for point in points {
            if point.z < self.near {
                return false;
            }
            let projected = point.with_z(1.0) / point.z;
            low = low.min(projected);
            high = high.max(projected);
        }
        let [a, b] = [low, high].map(|slope| slope.xy() * self.cells_per_slope + self.size.as_vec2() / 2.0);
        let first = (a.min(b) - MARGIN as f32).as_uvec2().min(self.size - 1);
        let last = (a.max(b) + MARGIN as f32).as_uvec2().min(self.size - 1);
        let needed = high.z * DEPTH_MARGIN;
        (first.y..=last.y).all(|row| {
            let cells = &self.nearness[(row * self.size.x) as usize..][first.x as usize..=last.x as usize];
            // Without an early exit, the compiler compares several cells at once.
            cells.iter().fold(true, |covered, &cell| covered & (cell > needed))
        })
    }

    /// Draws a patch into the buffer. Returns false if it does not face the eye, and so covers nothing.
    pub fn draw(&mut self, patch: &Patch, projection: &Projection) -> bool {
        let clearance = patch.plane.distance(projection.eye);
        let thickness = patch.thickness + LEAST_THICKNESS;
        if clearance < 4.0 * thickness {
            return false;
        }
        self.trace_outline(patch, projection);

        // Nearness is linear across the screen. Take it from the back of the patch's slab, at a cell's worst corner.
        let normal = projection.normal_to_view(patch.plane.normal) / -(clearance + thickness);
        let slope = normal.xy() / self.cells_per_slope;
        let spread = slope.abs().element_sum() * (0.5 + MARGIN as f32);
        let at_first_cell = normal.z + slope.dot(0.5 - self.size.as_vec2() / 2.0) - spread;
        // Where the front of the slab may come before the near plane, the GPU may have clipped it away.
        let nearest = (clearance - thickness) / (clearance + thickness) / (self.near * DEPTH_MARGIN) - 2.0 * spread;

        let rows = self.nearness.chunks_exact_mut(self.size.x as usize).zip(&mut self.crossings);
        for (row, (cells, crossings)) in rows.enumerate() {
            crossings.sort_unstable_by_key(|crossing| crossing.start);
            let at_row = at_first_cell + slope.y * row as f32;
            let mut clear_from = 0;
            let mut winding = 0;
            for Crossing { start, end, winding: change } in crossings.drain(..) {
                if winding > 0 && clear_from < start {
                    for (cell, column) in cells[clear_from.into()..start.into()].iter_mut().zip(i32::from(clear_from)..)
                    {
                        let own = at_row + slope.x * column as f32;
                        *cell = if own > *cell && own < nearest { own } else { *cell };
                    }
                }
                clear_from = clear_from.max(end);
                winding += i32::from(change);
            }
        }
        true
    }

    fn trace_outline(&mut self, patch: &Patch, projection: &Projection) {
        // Points just in front of the eye project very far out, so this needs f64.
        let limit = f64::from(self.near) / 2.0;
        let scale = self.cells_per_slope.as_dvec2();
        let centre = self.size.as_dvec2() / 2.0;
        let project = |point: DVec3| point.xy() / point.z * scale + centre;
        // Where the outline is clipped, every loose end is joined to one hub, which closes it again.
        let mut hub = None;
        for edge in &patch.outline {
            let [a, b] = edge.map(|point| projection.to_view(point).as_dvec3());
            match [a.z >= limit, b.z >= limit] {
                [true, true] => self.trace_edge(project(a), project(b)),
                [false, false] => {}
                [starts_in_view, _] => {
                    let cut = project(a.lerp(b, (limit - a.z) / (b.z - a.z)));
                    let hub = *hub.get_or_insert(cut);
                    let [from, to] = if starts_in_view { [project(a), hub] } else { [hub, project(b)] };
                    self.trace_edge(from, cut);
                    self.trace_edge(cut, to);
                }
            }
        }
    }

    fn trace_edge(&mut self, from: DVec2, to: DVec2) {
        // With y down, a counter-clockwise outline runs downwards on its left.
        let (top, bottom, winding) = if from.y <= to.y { (from, to, 1) } else { (to, from, -1) };
        if bottom.y + MARGIN < 0.0 {
            return;
        }
        let width = f64::from(self.size.x);
        let is_level = bottom.y - top.y < 1e-9;
        let run = (bottom.x - top.x) / (bottom.y - top.y);
        let x_at = |y: f64| top.x + (y.clamp(top.y, bottom.y) - top.y) * run;
        let end_row = ((bottom.y + MARGIN + 1.0) as usize).min(self.crossings.len());
        for row in (top.y - MARGIN) as usize..end_row {
            let y = row as f64;
            let [a, b] = if is_level { [top.x, bottom.x] } else { [x_at(y - MARGIN), x_at(y + 1.0 + MARGIN)] };
            self.crossings[row].push(Crossing {
                start: (a.min(b) - MARGIN).min(width) as u16,
                end: (a.max(b) + MARGIN + 1.0).min(width) as u16,
                winding: if (top.y..bottom.y).contains(&(y + 0.5)) { winding } else { 0 },
            });
        }
    }
}
