//! `gunkview walk`

use anyhow::Result;
use glam::Vec3;
use serde::Serialize;

use super::input::{AtSavePoint, InputOptions};
use super::terminal;
use crate::play::collision::Solids;
use crate::play::keys::KeyRecording;
use crate::play::locate::volume_at;
use crate::play::walker::{DEADLY_AIR_TICKS, Death, Landing, Terrain, Walker};
use crate::scene::{QuadId, VolumeId};
use crate::support::text::{decimal, decimals};
use crate::view::options::parse_point;

#[derive(clap::Args)]
pub struct WalkArguments {
    #[command(flatten)]
    input: InputOptions,
    /// Where the feet start
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse_point)]
    from: Vec3,
    /// The way faced, the keys held (w, a, s, d, j to jump, c to crouch, b to break glass, or none) and for how many ticks
    #[arg(long, value_name = "YAW:KEYS:TICKS,...", allow_hyphen_values = true)]
    keys: KeyRecording,
    #[command(flatten)]
    at: AtSavePoint,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct WalkReport {
    feet: Vec3,
    landings: Vec<Landing>,
    dead: bool,
    fell_out: bool,
    bnv: Option<VolumeId>,
    starts_inside: Option<QuadId>,
}

impl WalkArguments {
    pub fn run(self) -> Result<()> {
        let world = &self.input.load_playable()?.world;
        let solids = &Solids::new(world, &self.at.state(world));
        let terrain = Terrain { world, solids };
        let mut walker = Walker::new(self.from);
        let starts_inside = walker.stuck_in(terrain, self.keys.first().keys);
        terminal::warn(
            starts_inside
                .map(|quad| format!("the body starts inside quad {quad}, and nothing pushes it out"))
                .as_slice(),
        );

        let landings = self.keys.inputs().filter_map(|input| walker.tick(terrain, input)).collect();
        let report = WalkReport {
            feet: walker.feet,
            landings,
            dead: walker.death.is_some(),
            fell_out: walker.death == Some(Death::Void),
            bnv: volume_at(world, walker.feet),
            starts_inside,
        };
        if self.json { terminal::print_json(&report) } else { terminal::print(lines(&report)) }
    }
}

fn lines(report: &WalkReport) -> impl Iterator<Item = String> {
    let landing = |&Landing { tick, fall, damage }: &Landing| {
        format!("tick {tick}: lands after a fall of {}, and loses {:.0}% of full health", decimal(fall), damage * 100.0)
    };
    let end = match report.bnv {
        _ if report.fell_out => format!("out of the level, and dead after {DEADLY_AIR_TICKS} ticks in the air"),
        _ if report.dead => "dead".into(),
        Some(volume) => format!("in BNV {volume}"),
        None => "in no BNV".into(),
    };
    report.landings.iter().map(landing).chain([format!("feet at {}, {end}", decimals(report.feet.to_array(), ","))])
}
