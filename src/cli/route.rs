//! `gunkview route` finds the way that the game's AI would take between two points.

use anyhow::Result;
use glam::{DVec3, Vec3};
use serde::Serialize;

use super::input::{AtSavePoint, InputOptions};
use super::terminal;
use crate::play::routing::{Itinerary, Router, VolumeLink};
use crate::scene::{QuadId, VolumeId};
use crate::support::text::decimals;
use crate::view::options::parse_point;

#[derive(clap::Args)]
pub struct RouteArguments {
    #[command(flatten)]
    input: InputOptions,
    /// Where the character's feet are
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse_point)]
    from: Vec3,
    /// Where it should go
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse_point)]
    to: Vec3,
    #[command(flatten)]
    at: AtSavePoint,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Numbers are widened to `f64`, so that they print with every digit of their exact value.
#[derive(Serialize)]
struct RouteReport<'a> {
    /// Whether a chain of BNVs leads to the goal. Their grids may still block it.
    found: bool,
    walkable: bool,
    bnvs: &'a [VolumeId],
    links: Vec<RouteLink>,
    waypoints: Vec<DVec3>,
    length: Option<f64>,
    reason: Option<&'a str>,
    fails_at: Option<DVec3>,
}

#[derive(Serialize)]
struct RouteLink {
    from: VolumeId,
    to: VolumeId,
    quad: QuadId,
}

impl<'a> RouteReport<'a> {
    fn of(route: &'a Itinerary, start: Vec3) -> Self {
        let link = |link: &VolumeLink| RouteLink { from: link.from, to: link.to, quad: link.quad };
        let failure = route.failure.as_ref();
        Self {
            found: !route.volumes.is_empty(),
            walkable: failure.is_none(),
            bnvs: &route.volumes,
            links: route.links.iter().map(link).collect(),
            waypoints: route.waypoints.iter().map(|waypoint| waypoint.as_dvec3()).collect(),
            length: failure.is_none().then(|| route.length(start).into()),
            reason: failure.map(|failure| failure.reason.as_str()),
            fails_at: failure.map(|failure| failure.at.as_dvec3()),
        }
    }
}

impl RouteArguments {
    pub fn run(self) -> Result<()> {
        let world = &self.input.load_playable()?.world;
        let route = Router::new(world, &self.at.state(world)).route(self.from, self.to);
        if self.json {
            return terminal::print_json(&RouteReport::of(&route, self.from));
        }
        let point = |point: Vec3| decimals(point.to_array(), ",");
        let links =
            route.links.iter().map(|link| format!("BNV {} to BNV {}, through quad {}", link.from, link.to, link.quad));
        let waypoints = route.waypoints.iter().map(|&waypoint| format!("waypoint {}", point(waypoint)));
        let verdict = match &route.failure {
            Some(failure) => format!("It fails at {}: {}.", point(failure.at), failure.reason),
            None => format!("It can be walked, and is {} long.", world.scale.length_text(route.length(self.from))),
        };
        terminal::print(links.chain(waypoints).chain([verdict]))
    }
}
