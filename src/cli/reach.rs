//! `gunkview reach`

use anyhow::{Context, Result};
use glam::Vec3;
use serde::Serialize;

use super::input::{AtSavePoint, InputOptions, OpenedInput};
use super::terminal;
use crate::play::collision::{Passage, Solids};
use crate::play::keys::KeyRecording;
use crate::play::reach::{self, Escape, EscapeCause};
use crate::play::walker::Terrain;
use crate::scene::{QuadId, ThingId, VolumeId};
use crate::support::text::{abridged, counted, decimals};
use crate::support::words::Shell;
use crate::view::options::parse_point;

#[derive(clap::Args)]
pub struct ReachArguments {
    #[command(flatten)]
    input: InputOptions,
    /// Where the feet start [default: the player's start]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse_point)]
    from: Option<Vec3>,
    #[command(flatten)]
    at: AtSavePoint,
    /// Also print the keys that lead to each BNV
    #[arg(long)]
    ways: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ReachReport {
    bnvs: Vec<VolumeId>,
    ways: Vec<Way>,
    escapes: Vec<EscapeReport>,
    islands: Vec<IslandReport>,
    stopped_by: Vec<ShutDoor>,
    places: usize,
    spacing: f32,
    directions: u8,
    complete: bool,
}

#[derive(Serialize)]
struct Way {
    bnv: VolumeId,
    from: Vec3,
    keys: KeyRecording,
}

#[derive(Serialize)]
struct EscapeReport {
    from: Vec3,
    keys: KeyRecording,
    cause: EscapeCause,
    quad: Option<QuadId>,
    exit: Vec3,
    /// The keys that lead from the search's start to `from`.
    approach: KeyRecording,
}

#[derive(Serialize)]
struct IslandReport {
    bnvs: Vec<VolumeId>,
    area: f32,
}

#[derive(Serialize)]
struct ShutDoor {
    id: Option<u32>,
    object_id: Option<u32>,
    label: String,
    position: Vec3,
    /// Why the door is shut: `locked`, `jammed` or `one-way`.
    reason: &'static str,
}

impl ReachArguments {
    pub fn run(self) -> Result<()> {
        let OpenedInput { name, world, .. } = &self.input.load_playable()?;
        let state = self.at.state(world);
        let from = self.from.or(state.start(world));
        let from = from.with_context(|| format!("{} has no player's start; give one with --from", world.name))?;
        let terrain = Terrain { world, solids: &Solids::new(world, &state) };
        let found = terminal::with_progress(|progress| reach::explore(terrain, from, progress))?;
        let door = |&id: &ThingId| ShutDoor {
            id: world[id].id,
            object_id: world[id].object_id(),
            label: world[id].label.clone(),
            position: world[id].position,
            reason: Passage::of(world, &state, id).name(),
        };
        let report = ReachReport {
            bnvs: found.ways.keys().copied().collect(),
            ways: found.ways.iter().map(|(&bnv, keys)| Way { bnv, from, keys: keys.clone() }).collect(),
            escapes: found.escapes.iter().map(EscapeReport::new).collect(),
            islands: found
                .islands
                .iter()
                .map(|one| IslandReport { bnvs: one.volumes.clone(), area: one.area })
                .collect(),
            stopped_by: found.stopped_by.iter().map(door).collect(),
            places: found.places.len(),
            spacing: reach::SPACING,
            directions: reach::DIRECTIONS,
            complete: found.is_complete,
        };
        if self.json {
            return terminal::print_json(&report);
        }
        let command = [vec!["gunkview walk".into()], self.input.words(name), self.at.scenario().options(Shell::OWN)];
        let lines = report.lines(&found.escapes, world.volumes.all.len(), self.ways, &command.concat().join(" "));
        terminal::print(lines.into_iter().chain([found.coarseness()]))
    }
}

impl EscapeReport {
    fn new(escape: &Escape) -> Self {
        let Escape { from, cause, quad, exit, .. } = *escape;
        Self { from, keys: escape.keys.clone(), cause, quad, exit, approach: escape.approach_keys.clone() }
    }
}

impl ReachReport {
    /// The report as text. `command` is the start of a `gunkview walk` command line for this level.
    fn lines(&self, escapes: &[Escape], bnvs_in_all: usize, with_ways: bool, command: &str) -> Vec<String> {
        // The start is printed in full, since a rounded one might not replay.
        let walk = |Vec3 { x, y, z }: Vec3, keys: &KeyRecording| format!("{command} --from {x},{y},{z} --keys {keys}");
        let reached = format!("{} of {}", self.bnvs.len(), counted(bnvs_in_all, "BNV"));
        let mut lines = vec![format!("A player reaches {reached}: {}", abridged(self.bnvs.iter(), 400))];
        if with_ways {
            lines.extend(self.ways.iter().map(|way| format!("  BNV {}: {}", way.bnv, walk(way.from, &way.keys))));
        } else {
            lines.push("  --ways prints the keys that lead to each.".into());
        }
        if !self.islands.is_empty() {
            lines.push(format!("The rest is {}", counted(self.islands.len(), "island")));
        }
        for IslandReport { bnvs, area } in &self.islands {
            lines.push(format!(
                "  {}: BNV {}",
                counted(area.round() as usize, "square unit"),
                abridged(bnvs.iter(), 16)
            ));
        }
        if !self.stopped_by.is_empty() {
            lines.push(format!("{} in the way", counted(self.stopped_by.len(), "shut door")));
        }
        for ShutDoor { label, reason, position, .. } in &self.stopped_by {
            lines.push(format!("  {label}, {reason}, at {}", decimals(position.to_array(), ",")));
        }
        lines.push(counted(self.escapes.len(), "escape"));
        lines.extend(escapes.iter().map(|escape| format!("  {}: {}", escape.words(), walk(escape.from, &escape.keys))));
        lines
    }
}
