//! The one-way links between volumes, and what closes them.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use super::within::cells_between;
use crate::scene::volume::Grid;
use crate::scene::{Quad, QuadId, State, Surface, ThingId, ThingKind, Volume, VolumeId, World};

/// The grid values that close an edge, and how far along it each such cell reaches.
const CLOSING_VALUES: [u8; 3] = [6, Grid::DANGER, Grid::IMPASSABLE];
const CELL_REACH: f32 = 4.0;
/// A wider edge is not crossed at its middle, and then not nearer than half this to an end.
const NARROW: f32 = 20.0;

#[derive(Clone, Debug)]
pub struct VolumeLink {
    pub from: VolumeId,
    pub to: VolumeId,
    pub quad: QuadId,
    pub edge: GhostEdge,
    pub closure: Option<LinkBlocker>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkBlocker {
    Blocked,
    Locked(ThingId),
    Jammed(ThingId),
}

/// The foot of a ghost.
#[derive(Clone, Debug)]
pub struct GhostEdge {
    pub ends: [Vec3; 2],
    /// The stretches that the grids close, in units from the first end.
    spans: Arc<[Range<f32>]>,
}

/// For each volume, those that lead out of it.
pub struct VolumeLinks(Vec<Vec<VolumeLink>>);

impl GhostEdge {
    /// Between its two lowest corners.
    pub fn of(quad: &Quad) -> Self {
        let mut corners = quad.outline().to_vec();
        corners.sort_by(|a, b| a.y.total_cmp(&b.y));
        Self { ends: [corners[0], corners[1]], spans: Arc::default() }
    }

    pub fn width(&self) -> f32 {
        self.ends[0].xz().distance(self.ends[1].xz())
    }

    pub fn middle(&self) -> Vec3 {
        self.ends[0].midpoint(self.ends[1])
    }

    /// Level, and one unit long.
    pub fn direction(&self) -> Vec3 {
        (self.ends[1] - self.ends[0]).with_y(0.0).normalize_or_zero()
    }

    fn place_of(&self, point: Vec3) -> f32 {
        (point - self.ends[0]).dot(self.direction())
    }

    fn between(self, volumes: [&Volume; 2]) -> Self {
        let mut spans: Vec<Range<f32>> = volumes.into_iter().flat_map(|volume| self.closed_in(volume)).collect();
        spans.sort_by(|a, b| a.start.total_cmp(&b.start));
        spans.dedup_by(|next, kept| {
            let joins = next.start - kept.end < self.width() / 100.0;
            kept.end = if joins { kept.end.max(next.end) } else { kept.end };
            joins
        });
        Self { spans: spans.into(), ..self }
    }

    fn closed_in(&self, volume: &Volume) -> Vec<Range<f32>> {
        let grid = &volume.grid;
        if self.ends.iter().any(|&end| grid.get(grid.cell_at(end)).is_none()) {
            return Vec::new();
        }
        let beyond = self.direction() * 2.0 * grid.cell_size;
        let cells = cells_between(grid.cell_at(self.ends[0] - beyond), grid.cell_at(self.ends[1] + beyond));
        let closed = cells.filter(|&cell| grid.get(cell).is_some_and(|value| CLOSING_VALUES.contains(&value)));
        let places = closed.map(|cell| self.place_of(volume.cell_centre(cell.as_uvec2())));
        places.map(|place| place - CELL_REACH..place + CELL_REACH).collect()
    }

    fn is_blocked(&self) -> bool {
        matches!(&*self.spans, [only] if only.start <= CELL_REACH && only.end >= self.width() - CELL_REACH)
    }

    /// Where it is crossed by someone who comes from `way_in`.
    pub fn crossing(&self, way_in: Vec3) -> Vec3 {
        let (width, margin) = (self.width(), NARROW / 2.0);
        if width <= NARROW {
            return self.middle();
        }
        let wanted = self.place_of(way_in).clamp(margin, width - margin);
        let is_open = |place: &f32| !self.spans.iter().any(|span| span.start < *place && *place < span.end);
        let places = || self.spans.iter().flat_map(|span| [span.start, span.end]).chain([wanted]).filter(is_open);
        let nearest = |allowed: Range<f32>| {
            let places = places().filter(|&place| allowed.start <= place && place <= allowed.end);
            places.min_by(|a, b| (a - wanted).abs().total_cmp(&(b - wanted).abs()))
        };
        let place = nearest(margin..width - margin).or_else(|| nearest(0.0..width)).unwrap_or(wanted);
        self.ends[0].lerp(self.ends[1], place / width)
    }
}

impl VolumeLinks {
    pub fn new(world: &World, state: &State) -> Self {
        let mut links = Self(vec![Vec::new(); world.volumes.all.len()]);
        for (from, portal) in world.volumes.portals() {
            let quad = &world[portal.quad];
            let volumes = [&world[from], &world[portal.beyond]];
            if quad.is(Surface::GHOST | Surface::STAIR_END) && volumes.iter().all(|volume| volume.is_node) {
                let edge = GhostEdge::of(quad).between(volumes);
                let closure = edge.is_blocked().then_some(LinkBlocker::Blocked);
                links.0[from.index()].push(VolumeLink { from, to: portal.beyond, quad: portal.quad, edge, closure });
            }
        }
        let doors = links.closed_doors(world, state);
        for link in links.0.iter_mut().flatten().filter(|link| link.closure.is_none()) {
            let Some(&id) = doors.get(&link.quad) else { continue };
            let approach = world[link.from].bounds.centre() - world[id].position;
            let passes = world[id].opens_from.is_some_and(|side| side.dot(approach) > 0.0);
            link.closure =
                state[id].is_jammed.then_some(LinkBlocker::Jammed(id)).or((!passes).then_some(LinkBlocker::Locked(id)));
        }
        links
    }

    /// By the ghost that each stands in.
    fn closed_doors(&self, world: &World, state: &State) -> HashMap<QuadId, ThingId> {
        let ghost_of = |&door: &ThingId| {
            let distance = |link: &VolumeLink| link.edge.middle().distance(world[door].position);
            let near = self.all().filter(|link| distance(link) <= link.edge.width() / 2.0);
            near.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|link| (link.quad, door))
        };
        let doors = world.things_with(ThingKind::Door, None).iter();
        doors
            .filter(|&&door| state[door].is_jammed || state[door].is_locked == Some(true))
            .filter_map(ghost_of)
            .collect()
    }

    pub fn out_of(&self, volume: VolumeId) -> &[VolumeLink] {
        &self.0[volume.index()]
    }

    pub fn all(&self) -> impl Iterator<Item = &VolumeLink> {
        self.0.iter().flatten()
    }
}
