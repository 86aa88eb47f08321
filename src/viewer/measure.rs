//! The tools that take two clicks: the ruler, and the AI's route.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::request::Tool;
use crate::frame::Frame;
use crate::frame::pick::Hit;
use crate::overlay::legend;
use crate::play::collision::Solids;
use crate::play::crossing::{self, Crossing};
use crate::play::routing::{Itinerary, Router};
use crate::play::walker::Terrain;
use crate::play::{Setup, Simulation};
use crate::scene::thing::Route;
use crate::scene::{Aabb, Item, Projection, State, World};
use crate::support::keyed::ByAddress;
use crate::view::annotations::{Drawing, Mark};

/// The ruler snaps to a quad's corner that is within this many pixels of a click.
const SNAP_PIXELS: f32 = 12.0;

#[derive(Default)]
pub struct MeasureTool {
    pub tool: Tool,
    /// The points that were clicked, at most two.
    pub points: Vec<Vec3>,
    pub route: Option<Itinerary>,
    /// How a player gets from the ruler's first point to its second, and back, if both are on floors.
    pub crossings: Option<[Crossing; 2]>,
    pub drawing: Option<ByAddress<Drawing>>,
    /// The simulation's revision when `follow` last updated the route.
    revision: Option<u64>,
    /// The setup when `follow` last tried the crossings.
    setup: Setup,
}

pub struct Measure {
    pub straight: f32,
    pub horizontal: f32,
    pub vertical: f32,
    pub degrees: f32,
}

impl MeasureTool {
    pub fn with(tool: Tool) -> Self {
        Self { tool, ..Self::default() }
    }

    pub fn measure(&self) -> Option<Measure> {
        let &[from, to] = &self.points[..] else { return None };
        let horizontal = from.xz().distance(to.xz());
        let vertical = to.y - from.y;
        Some(Measure {
            straight: from.distance(to),
            horizontal,
            // A hair below level must not read as "-0.00 m".
            vertical: (vertical * 10.0).round() / 10.0 + 0.0,
            degrees: vertical.atan2(horizontal).to_degrees(),
        })
    }

    pub fn click(&mut self, world: &World, state: &State, frame: &Frame, at: Vec2, hits: &[Hit]) {
        let Some(hit) = hits.iter().find(|hit| self.tool == Tool::Ruler || matches!(hit.item, Item::Quad(_))) else {
            return;
        };
        if self.points.len() == 2 {
            self.points.clear();
        }
        self.points.push(if self.tool == Tool::Ruler {
            snapped(world, &frame.visible.projection, at, hit)
        } else {
            hit.point
        });
        self.refresh(world, state);
    }

    /// Finds the route again when the simulation has changed, since it depends on the doors' locks. This waits until
    /// the doors have stopped moving, to avoid a search in every frame. A jump is tried again when the setup has changed.
    pub fn follow(&mut self, world: &World, simulation: &Simulation) {
        if self.route.is_some() && !simulation.has_moving_doors() && self.revision != Some(simulation.revision()) {
            self.revision = Some(simulation.revision());
            self.refresh(world, simulation.state());
        }
        if self.crossings.is_some() && !simulation.has_moving_doors() && self.setup != simulation.setup(world) {
            self.setup = simulation.setup(world);
            self.refresh(world, simulation.state());
        }
    }

    /// Measures again, as is needed when the world or its state has changed.
    pub fn refresh(&mut self, world: &World, state: &State) {
        let mut drawing = Drawing::default();
        self.route = None;
        self.crossings = None;
        drawing.add(
            if self.tool == Tool::Ruler { legend::RULER } else { legend::ROUTE },
            self.points.iter().copied().map(Mark::Dot),
        );
        match (self.tool, &self.points[..]) {
            (Tool::Ruler, &[from, to]) => {
                let corner = if from.y < to.y { to.with_y(from.y) } else { from.with_y(to.y) };
                drawing.add(
                    legend::RULER.map(|channel| channel / 2),
                    [Mark::Line([from, corner]), Mark::Line([corner, to])],
                );
                let length = Mark::Note { at: from.midpoint(to), text: world.scale.length_text(from.distance(to)) };
                drawing.add(legend::RULER, [Mark::Line([from, to]), length]);
                if world.has_collision() {
                    self.crossings =
                        crossing::both_ways(Terrain { world, solids: &Solids::new(world, state) }, [from, to]);
                }
                if let Some(crossings) = &self.crossings {
                    draw_crossings(&mut drawing, [from, to], crossings);
                }
            }
            (Tool::Route, &[from, to]) => {
                let route = Router::new(world, state).route(from, to);
                draw_route(&mut drawing, world, from, &route);
                self.route = Some(route);
            }
            _ => {}
        }
        self.drawing = Some(drawing.into());
    }
}

fn snapped(world: &World, projection: &Projection, at: Vec2, hit: &Hit) -> Vec3 {
    let Item::Quad(id) = hit.item else { return hit.point };
    let pixels_off = |corner: &Vec3| {
        projection.fraction_of(*corner).map_or(f32::MAX, |own| ((own - at) * projection.pixels.as_vec2()).length())
    };
    let near = world[id].corners.into_iter().filter(|corner| pixels_off(corner) <= SNAP_PIXELS);
    near.min_by(|a, b| pixels_off(a).total_cmp(&pixels_off(b))).unwrap_or(hit.point)
}

/// Names the ruler's ends, and draws the flights that get across. Of two alike, one is enough.
fn draw_crossings(drawing: &mut Drawing, [from, to]: [Vec3; 2], crossings: &[Crossing; 2]) {
    drawing.add(legend::RULER, [(from, "A"), (to, "B")].map(|(at, name)| Mark::Note { at, text: name.into() }));
    let flights =
        crossings.iter().filter_map(|one| if let Crossing::Flies(flight) = one { Some(flight) } else { None });
    let mut flights: Vec<_> = flights.collect();
    flights.dedup_by_key(|flight| flight.style);
    drawing.add(legend::REACHED, flights.into_iter().flat_map(|flight| flight.trail.legs()).map(Mark::Line));
}

fn draw_route(drawing: &mut Drawing, world: &World, from: Vec3, route: &Itinerary) {
    let way = Route { points: [from].into_iter().chain(route.waypoints.iter().copied()).collect(), loops_to: None };
    drawing.add(legend::ROUTE, way.legs().map(Mark::Arrow));
    drawing.add(legend::colour_of(crate::view::Show::GHOST), route.links.iter().map(|link| Mark::Line(link.edge.ends)));
    let name = |id: &crate::scene::VolumeId| Mark::Note { at: world[*id].floor_centre(), text: format!("BNV {id}") };
    drawing.add(legend::colour_of(crate::view::Show::BNV_ROOMS), route.volumes.iter().map(name));
    drawing.add(
        legend::PROBLEM,
        route.failure.iter().map(|failure| Mark::Frame(Aabb::at(failure.at + Vec3::Y * 3.0).grown(3.0))),
    );
}
