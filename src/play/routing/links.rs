//! The one-way links between volumes, and what closes them. A link crosses a ghost, which is the invisible quad that
//! marks a portal between two volumes.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use super::within::cells_between;
use crate::scene::volume::Grid;
use crate::scene::{Quad, QuadId, State, Surface, ThingId, ThingKind, Volume, VolumeId, World};
use crate::support::order::Order;

/// Cells with these values close a part of an edge. 6 is the innermost border of danger.
const CLOSING_VALUES: [u8; 3] = [6, Grid::DANGER, Grid::IMPASSABLE];
/// Each such cell closes the edge for this many units to either side of its centre.
const CELL_REACH: f32 = 4.0;
/// An edge up to this wide is crossed at its middle. A wider one is crossed at least half this far from its ends.
const NARROW_WIDTH: f32 = 20.0;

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

/// The bottom edge of a ghost, which a character steps over.
#[derive(Clone, Debug)]
pub struct GhostEdge {
    pub ends: [Vec3; 2],
    /// The stretches that the grids close, in units from the first end.
    closed_spans: Arc<[Range<f32>]>,
}

/// The links that lead out of each volume.
pub struct VolumeLinks(Vec<Vec<VolumeLink>>);

impl GhostEdge {
    /// The edge between a quad's two lowest corners.
    pub fn of(quad: &Quad) -> Self {
        let mut corners = quad.outline().to_vec();
        corners.order_by(|a, b| a.y.total_cmp(&b.y));
        Self { ends: [corners[0], corners[1]], closed_spans: Arc::default() }
    }

    pub fn width(&self) -> f32 {
        self.ends[0].xz().distance(self.ends[1].xz())
    }

    pub fn middle(&self) -> Vec3 {
        self.ends[0].midpoint(self.ends[1])
    }

    /// The horizontal unit vector along the edge.
    pub fn direction(&self) -> Vec3 {
        (self.ends[1] - self.ends[0]).with_y(0.0).normalize_or_zero()
    }

    fn distance_along(&self, point: Vec3) -> f32 {
        (point - self.ends[0]).dot(self.direction())
    }

    fn with_closed_spans(self, volumes: [&Volume; 2]) -> Self {
        let mut spans: Vec<Range<f32>> = volumes.into_iter().flat_map(|volume| self.spans_closed_in(volume)).collect();
        spans.order_by(|a, b| a.start.total_cmp(&b.start));
        // Spans that overlap or nearly touch become one.
        let mut closed_spans: Vec<Range<f32>> = Vec::new();
        for span in spans {
            match closed_spans.last_mut() {
                Some(last) if span.start - last.end < self.width() / 100.0 => last.end = last.end.max(span.end),
                _ => closed_spans.push(span),
            }
        }
        Self { closed_spans: closed_spans.into(), ..self }
    }

    fn spans_closed_in(&self, volume: &Volume) -> Vec<Range<f32>> {
        let grid = &volume.grid;
        if self.ends.iter().any(|&end| grid.get(grid.cell_at(end)).is_none()) {
            return Vec::new();
        }
        let beyond = self.direction() * 2.0 * grid.cell_size;
        let cells = cells_between(grid.cell_at(self.ends[0] - beyond), grid.cell_at(self.ends[1] + beyond));
        let closed = cells.filter(|&cell| grid.get(cell).is_some_and(|value| CLOSING_VALUES.contains(&value)));
        let places = closed.map(|cell| self.distance_along(volume.cell_centre(cell.as_uvec2())));
        places.map(|place| place - CELL_REACH..place + CELL_REACH).collect()
    }

    fn is_blocked(&self) -> bool {
        matches!(&*self.closed_spans, [only] if only.start <= CELL_REACH && only.end >= self.width() - CELL_REACH)
    }

    /// The point at which a character who comes from `way_in` crosses the edge.
    pub fn crossing(&self, way_in: Vec3) -> Vec3 {
        let width = self.width();
        let margin = NARROW_WIDTH / 2.0;
        if width <= NARROW_WIDTH {
            return self.middle();
        }
        let wanted = self.distance_along(way_in).clamp(margin, width - margin);
        let is_open = |place: &f32| !self.closed_spans.iter().any(|span| span.start < *place && *place < span.end);
        let places =
            || self.closed_spans.iter().flat_map(|span| [span.start, span.end]).chain([wanted]).filter(is_open);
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
                let edge = GhostEdge::of(quad).with_closed_spans(volumes);
                let closure = edge.is_blocked().then_some(LinkBlocker::Blocked);
                links.0[from.index()].push(VolumeLink { from, to: portal.beyond, quad: portal.quad, edge, closure });
            }
        }
        let doors = links.closed_doors(world, state);
        for link in links.0.iter_mut().flatten().filter(|link| link.closure.is_none()) {
            let Some(&id) = doors.get(&link.quad) else { continue };
            let approach = world[link.from].bounds.centre() - world[id].position;
            let passes = world[id].opens_from().is_some_and(|side| side.dot(approach) > 0.0);
            if state[id].is_jammed {
                link.closure = Some(LinkBlocker::Jammed(id));
            } else if !passes {
                link.closure = Some(LinkBlocker::Locked(id));
            }
        }
        links
    }

    /// The doors that are jammed or locked, by the ghost that each stands in.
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
