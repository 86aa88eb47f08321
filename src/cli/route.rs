//! `gunkview route`

use anyhow::Result;
use glam::Vec3;
use serde_json::json;

use super::input::{AtSavePoint, InputOptions};
use super::terminal;
use crate::play::routing::{Router, VolumeLink};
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

impl RouteArguments {
    pub fn run(self) -> Result<()> {
        let world = &self.input.load_playable()?.world;
        let route = Router::new(world, &self.at.state(world)).route(self.from, self.to);
        let length = route.failure.is_none().then(|| route.length(self.from));
        if self.json {
            let link = |link: &VolumeLink| json!({ "from": link.from, "to": link.to, "quad": link.quad });
            return terminal::print_json(&json!({
                "found": !route.volumes.is_empty(),
                "walkable": route.failure.is_none(),
                "bnvs": route.volumes,
                "links": route.links.iter().map(link).collect::<Vec<_>>(),
                "waypoints": route.waypoints,
                "length": length,
                "reason": route.failure.as_ref().map(|failure| &failure.reason),
                "fails_at": route.failure.as_ref().map(|failure| failure.at),
            }));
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
