//! Where the engine's rays cross the picture, and which of them travel together.

use std::ops::Range;
use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec4};

use crate::scene::{Projection, Ray};

const RAYS_A_SIDE: usize = 20;
pub const RAYS_A_TURN: usize = RAYS_A_SIDE * RAYS_A_SIDE;
/// The offsets that stagger the rows and columns of rays, in cells.
const STAGGER: [f32; 4] = [0.0, 0.5, 0.25, 0.75];
/// The grid is shifted for each turn, and comes back after this many.
pub const TURNS: usize = 25;
/// The rays in one vector.
pub const LANES: usize = 8;
/// How far the stagger and the shift can carry a ray from the picture's middle, in half pictures.
const FURTHEST_ACROSS: f32 = 1.06;
/// A bundle's sides are this far outside its rays, in half pictures. That is well over any rounding.
const SIDE_MARGIN: f32 = 0.002;

/// The rays of each single turn. They are far apart, and soon part ways, so their bundles are small.
pub static ONE_TURN: LazyLock<[Vec<Bundle<1>>; TURNS]> =
    LazyLock::new(|| std::array::from_fn(|turn| bundles(turn..turn + 1)));
/// The rays of all turns but the first.
pub static LATER_TURNS: LazyLock<Vec<Bundle<3>>> = LazyLock::new(|| bundles(1..TURNS));

/// A ray's place in the order in which the engine casts them: by turn, row and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RayNumber(u16);

impl RayNumber {
    pub fn all_of(turns: Range<usize>) -> impl Iterator<Item = Self> {
        (turns.start * RAYS_A_TURN..turns.end * RAYS_A_TURN).map(|number| Self(number as u16))
    }

    /// Where the ray crosses the picture, from about -1 to 1, with y down.
    fn across(self) -> Vec2 {
        let number = usize::from(self.0);
        let [turn, row, column] = [number / RAYS_A_TURN, number / RAYS_A_SIDE % RAYS_A_SIDE, number % RAYS_A_SIDE];
        // The game's table is not published. A stride coprime to 25 shuffles a 5 x 5 grid over one cell.
        let shift = (turn + 1) * 7 % TURNS;
        let jitter = Vec2::new((shift % 5) as f32, (shift / 5) as f32) / 5.0;
        let cells = Vec2::new(column as f32 + STAGGER[row & 3], row as f32 + STAGGER[column & 3]) + jitter;
        cells * (2.0 / RAYS_A_SIDE as f32) - 1.0
    }
}

/// Rays that cross the picture close together, in `GROUPS` vectors.
pub struct Bundle<const GROUPS: usize> {
    pub numbers: [[RayNumber; LANES]; GROUPS],
    pub across_x: [[f32; LANES]; GROUPS],
    pub across_y: [[f32; LANES]; GROUPS],
    /// The corners of the rectangle around them.
    pub least: Vec2,
    pub most: Vec2,
}

impl<const GROUPS: usize> Bundle<GROUPS> {
    /// With too few rays to fill the lanes, some are cast twice.
    fn of(rays: &[RayNumber]) -> Self {
        let numbers: [[RayNumber; LANES]; GROUPS] =
            std::array::from_fn(|group| std::array::from_fn(|lane| rays[(group * LANES + lane) % rays.len()]));
        let [least, most] = rectangle_around(rays);
        Self {
            numbers,
            across_x: numbers.map(|group| group.map(|ray| ray.across().x)),
            across_y: numbers.map(|group| group.map(|ray| ray.across().y)),
            least: least - SIDE_MARGIN,
            most: most + SIDE_MARGIN,
        }
    }
}

fn rectangle_around(rays: &[RayNumber]) -> [Vec2; 2] {
    let points = rays.iter().map(|ray| ray.across());
    points.fold([Vec2::MAX, Vec2::MIN], |[least, most], point| [least.min(point), most.max(point)])
}

fn bundles<const GROUPS: usize>(turns: Range<usize>) -> Vec<Bundle<GROUPS>> {
    let mut rays = Vec::from_iter(RayNumber::all_of(turns));
    gather(&mut rays, GROUPS * LANES);
    rays.chunks(GROUPS * LANES).map(Bundle::of).collect()
}

/// Orders the rays so that each run of `size` is compact, by halving them across their longer side again and again.
fn gather(rays: &mut [RayNumber], size: usize) {
    /// A picture is wider than it is high, so a step across it turns a ray further than a step down.
    const ASPECT: f32 = 16.0 / 9.0;
    if rays.len() <= size {
        return;
    }
    let [least, most] = rectangle_around(rays);
    let axis = usize::from((most.x - least.x) * ASPECT < most.y - least.y);
    let half = rays.len().div_ceil(size) / 2 * size;
    rays.select_nth_unstable_by(half, |a, b| a.across()[axis].total_cmp(&b.across()[axis]));
    let (first, second) = rays.split_at_mut(half);
    gather(first, size);
    gather(second, size);
}

/// A camera's rays.
#[derive(Clone, Copy)]
pub struct Fan {
    pub eye: Vec3,
    pub forward: Vec3,
    /// These two reach to the picture's edges.
    pub right: Vec3,
    pub up: Vec3,
    pub near: f32,
    pub far: f32,
}

impl Fan {
    pub fn new(projection: &Projection, near: f32, far: f32) -> Self {
        let right = projection.right() * projection.half_extent.x;
        let up = projection.up() * projection.half_extent.y;
        Self { eye: projection.eye, forward: projection.forward(), right, up, near, far }
    }

    pub fn ray(&self, number: RayNumber) -> Ray {
        let across = number.across();
        Ray::new(self.eye, self.forward + self.right * across.x - self.up * across.y, self.far)
    }

    /// The middle of the near plane, where the rays start.
    pub fn start(&self) -> Vec3 {
        self.eye + self.forward * self.near
    }

    /// How far from [`Self::start`] a ray may start, along a normal.
    pub fn spread_along(&self, normal: Vec3) -> f32 {
        (normal.dot(self.right).abs() + normal.dot(self.up).abs()) * self.near * FURTHEST_ACROSS
    }

    /// The four planes around a bundle's rays.
    #[inline]
    pub fn sides<const GROUPS: usize>(&self, bundle: &Bundle<GROUPS>) -> Sides {
        let [right, down] = [self.right, -self.up].map(|way| way / way.length_squared());
        let along = |axis: usize| {
            Vec4::new(right[axis], down[axis], -right[axis], -down[axis])
                + Vec4::new(-bundle.least.x, -bundle.least.y, bundle.most.x, bundle.most.y) * self.forward[axis]
        };
        Sides { eye: self.eye, normals: [along(0), along(1), along(2)] }
    }
}

/// Four planes through the eye, which face inwards.
pub struct Sides {
    eye: Vec3,
    /// The x of each normal, the y of each, and the z of each.
    normals: [Vec4; 3],
}

impl Sides {
    /// For each of a quad's two triangles, whether it is wholly outside one of the planes.
    #[inline]
    pub fn exclude(&self, [a, b, c, d]: [Vec3; 4]) -> [bool; 2] {
        let [x, y, z] = self.normals;
        let distances = |corner: Vec3| {
            let offset = corner - self.eye;
            x * offset.x + y * offset.y + z * offset.z
        };
        let diagonal = distances(a).max(distances(c));
        let is_outside = |third: Vec3| diagonal.max(distances(third)).cmplt(Vec4::ZERO).any();
        [is_outside(b), is_outside(d)]
    }
}
