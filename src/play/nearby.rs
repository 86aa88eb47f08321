//! A cache of the solid quads in each cell of space that a body has passed through.

use std::ops::Range;

use glam::{IVec3, Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::surroundings::REACH;
use super::walker::Terrain;
use crate::scene::approach::TrianglePlanes;
use crate::scene::{Aabb, Plane, QuadId, Surface};

const CELL: Vec3 = Vec3::new(16.0, 8.0, 16.0);
/// With more cells or solids than this, the cache starts afresh. That keeps it within about sixteen megabytes.
const MOST_KEPT: usize = 1 << 16;

/// A box that is quick to compare.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl From<Aabb> for Bounds {
    #[inline]
    fn from(Aabb { min, max }: Aabb) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}

impl Bounds {
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & self.max.cmpge(other.min)).all()
    }
}

/// A quad as it meets a body.
#[derive(Clone, Copy)]
pub struct Solid {
    pub bounds: Bounds,
    pub plane: Plane,
    pub id: QuadId,
    pub surface: Surface,
}

impl Solid {
    /// The normal of the side that a motion would run into, if the quad had two.
    #[inline]
    pub fn normal_against(&self, motion: Vec3) -> Vec3 {
        if self.plane.normal.dot(motion) < 0.0 { self.plane.normal } else { -self.plane.normal }
    }

    #[inline]
    pub fn opposes(&self, motion: Vec3) -> bool {
        let against = self.plane.normal.dot(motion);
        (against < 0.0) | (self.surface.contains(Surface::TWO_SIDED) & (against > 0.0))
    }

    /// Returns `None` for a quad that lets bodies through.
    pub fn of(terrain: Terrain, id: QuadId) -> Option<Self> {
        let quad = Some(terrain.quad(id)).filter(|quad| terrain.solids.block(id, quad))?;
        let mut normal = quad.plane.normal.normalize_or_zero();
        let mut surface = quad.surface;
        if let Some(side) = terrain.solids.only_side_of(id) {
            normal *= normal.dot(side).signum();
            surface -= Surface::TWO_SIDED;
        }
        Some(Self { bounds: quad.bounds().into(), plane: Plane::through(quad.corners[0], normal), id, surface })
    }
}

/// No answer depends on what was fetched when.
#[derive(Default)]
pub struct Nearby {
    cells: FxHashMap<IVec3, Range<usize>>,
    solids: Vec<Solid>,
    /// The two triangles of each solid. They are kept apart, since few of the solids that are looked at need them.
    planes: Vec<[TrianglePlanes; 2]>,
    /// The box of the cell that was asked for last, and its solids.
    last: Option<(Bounds, Range<usize>)>,
    /// The indices of the solids that the last fetch found. Only the first `found` count.
    indices: Vec<usize>,
    found: usize,
}

impl Nearby {
    /// Finds the solids within a tick's [`REACH`] of the feet.
    #[inline]
    pub fn fetch(&mut self, terrain: Terrain, feet: Vec3) {
        let point = Vec3A::from(feet);
        let range = match &self.last {
            Some((cell, range)) if cell.overlaps(&Bounds { min: point, max: point }) => range.clone(),
            _ => self.enter(terrain, feet),
        };
        let region = Bounds { min: point + Vec3A::from(REACH.min), max: point + Vec3A::from(REACH.max) };
        let mut found = 0;
        // Each index is written and most are overwritten, which is quicker than a branch that cannot be foreseen.
        for (index, solid) in range.clone().zip(&self.solids[range]) {
            self.indices[found] = index;
            found += usize::from(solid.bounds.overlaps(&region));
        }
        self.found = found;
    }

    /// What the last fetch found.
    #[inline]
    pub fn solids(&self) -> impl Iterator<Item = (&Solid, &[TrianglePlanes; 2])> {
        self.indices[..self.found].iter().map(|&index| (&self.solids[index], &self.planes[index]))
    }

    fn enter(&mut self, terrain: Terrain, feet: Vec3) -> Range<usize> {
        if self.cells.len().max(self.solids.len()) > MOST_KEPT {
            self.cells.clear();
            self.solids.clear();
            self.planes.clear();
        }
        let place = (feet / CELL).floor();
        let cell = Aabb { min: place * CELL, max: (place + 1.0) * CELL };
        let range = self.cells.entry(place.as_ivec3()).or_insert_with(|| {
            let region = Aabb { min: cell.min + REACH.min, max: cell.max + REACH.max };
            let first = self.solids.len();
            let mut add = |id: QuadId| {
                let quad = terrain.quad(id);
                if quad.bounds().overlaps(region)
                    && let Some(solid) = Solid::of(terrain, id)
                {
                    let mut planes = quad.triangles().map(TrianglePlanes::of);
                    let Some(first) = planes.next() else { return };
                    self.solids.push(solid);
                    self.planes.push([first, planes.next().unwrap_or(first)]);
                }
            };
            terrain.world.derived.index.near(region, |item| add(QuadId(item)));
            for side in terrain.solids.box_sides(terrain.world) {
                add(side);
            }
            first..self.solids.len()
        });
        self.indices.resize(range.len(), 0);
        self.last = Some((cell.into(), range.clone()));
        range.clone()
    }
}
