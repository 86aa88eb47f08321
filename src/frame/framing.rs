//! Frames a part of a view as a picture of its own, with the perspective that it has within the whole.

use std::ops::Range;

use glam::{UVec2, Vec2};

use crate::scene::Projection;

/// A part of a view. Its width follows from the shape of the picture that it is drawn into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// From the view's centre to the part's, to the right and up, in halves of the view's height.
    offset: Vec2,
    /// The part's height, as a fraction of the view's.
    height: f32,
}

impl Framing {
    pub const WHOLE: Self = Self { offset: Vec2::ZERO, height: 1.0 };

    /// Frames these pixels of a picture whose size is `whole`.
    pub fn of(part: &Range<UVec2>, whole: UVec2) -> Self {
        let offset = ((part.start + part.end).as_vec2() - whole.as_vec2()) / whole.y as f32;
        Self { offset: offset.with_y(-offset.y), height: (part.end.y - part.start.y) as f32 / whole.y as f32 }
    }

    pub(super) fn narrow(self, mut projection: Projection) -> Projection {
        let offset = self.offset * projection.half_extent.y;
        projection.half_extent *= self.height;
        if projection.is_orthographic {
            projection.eye += projection.right() * offset.x + projection.up() * offset.y;
            projection
        } else {
            projection.shifted(offset)
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec3, uvec2};

    use super::*;
    use crate::scene::World;
    use crate::view::options::ViewOptions;

    #[test]
    fn a_part_shows_each_point_where_the_whole_does() {
        let world = World::default();
        let whole = uvec2(800, 600);
        let part = uvec2(40, 30)..uvec2(540, 330);
        for options in ["--camera 900,20,-300,48,-4,10", "--camera 900,20,-300,48,0 --plan=100"] {
            let view = ViewOptions::from_text(options).unwrap().resolve(&world);
            let point: Vec3 = view.projection(&world, whole).ray(Vec2::new(0.25, 0.5)).at(50.0);
            let framed = Framing::of(&part, whole).narrow(view.projection(&world, uvec2(1000, 600)));
            let pixel = framed.fraction_of(point).unwrap() * Vec2::new(500.0, 300.0);
            assert!(pixel.abs_diff_eq(Vec2::new(160.0, 270.0), 0.01), "{options}: {pixel}");
        }
    }
}
