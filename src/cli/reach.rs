//! `gunkview reach`

use anyhow::{Context, Result};
use glam::Vec3;
use serde::Serialize;

use super::input::{AtSavePoint, Input};
use super::terminal;
use crate::play::collision::Solids;
use crate::play::reach::{self, Escape};
use crate::play::walker::Terrain;
use crate::scene::VolumeId;
use crate::support::text::{abridged, counted};
use crate::view::options::parse_point;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Where the feet start [default: the player's start]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse_point)]
    from: Option<Vec3>,
    #[command(flatten)]
    at: AtSavePoint,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    bnvs: Vec<VolumeId>,
    escapes: Vec<Escape>,
    places: usize,
    spacing: f32,
    directions: u16,
    complete: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let world = &self.input.load_playable()?;
        let state = self.at.state(world);
        let from = self.from.or(state.start(world));
        let from = from.with_context(|| format!("{} has no player's start; give one with --from", world.name))?;
        let terrain = Terrain { world, solids: &Solids::new(world, &state) };
        let found = terminal::with_progress(|progress| reach::explore(terrain, from, progress))?;
        if self.json {
            return terminal::print_json(&Report {
                bnvs: found.volumes.into_iter().collect(),
                escapes: found.escapes,
                places: found.places.len(),
                spacing: reach::SPACING,
                directions: reach::DIRECTIONS,
                complete: found.is_complete,
            });
        }
        let volumes = format!("{} of {}", found.volumes.len(), counted(world.volumes.all.len(), "BNV"));
        let summary = [
            format!("A player reaches {volumes}: {}", abridged(found.volumes.iter(), 400)),
            counted(found.escapes.len(), "escape"),
        ];
        // In full, since a rounded start might not replay.
        let escape =
            |Escape { from: Vec3 { x, y, z }, keys }: &Escape| format!("  walk --from {x},{y},{z} --keys {keys}");
        terminal::print(summary.into_iter().chain(found.escapes.iter().map(escape)).chain([found.coarseness()]))
    }
}
