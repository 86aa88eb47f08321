//! `gunkview budget`

use anyhow::Result;
use serde_json::json;

use super::input::{AtSavePoint, Input};
use super::terminal;
use crate::analysis::budget::{self, Sample, Sampling};
use crate::support::text::{counted, decimals, grouped};
use crate::view::options::parse_span;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Units between standpoints
    #[arg(long, value_name = "UNITS", default_value_t = Sampling::default().spacing, value_parser = parse_span)]
    spacing: f32,
    /// Views from each standpoint
    #[arg(long, value_name = "N", default_value_t = Sampling::default().directions)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=360))]
    directions: u32,
    /// How many of the worst views to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    at: AtSavePoint,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let world = self.input.load()?.world;
        let (state, cap) = (self.at.state(&world), world.engine.as_ref().map_or(usize::MAX, |engine| engine.cap));
        let sampling = Sampling { spacing: self.spacing, directions: self.directions };
        let samples = terminal::with_progress(|progress| budget::survey(&world, &state, sampling, progress))?;
        let worst = &samples[..samples.len().min(self.top)];
        let over = samples.iter().filter(|sample| sample.visible > cap).count();
        if self.json {
            return terminal::print_json(
                &json!({ "cap": cap, "standpoints": samples.len(), "over_cap": over, "worst": worst }),
            );
        }
        let line = |Sample { camera, visible, volume, .. }: &Sample| {
            let (share, camera) = (100 * visible / cap, decimals(camera.to_array(), ","));
            format!("{:>8} {share:>5}% {:>5}  --camera {camera}", grouped(*visible), volume.0)
        };
        let summary =
            format!("{over} of {} over the cap of {} quads", counted(samples.len(), "standpoint"), grouped(cap));
        terminal::print([" visible of cap   BNV".to_owned()].into_iter().chain(worst.iter().map(line)).chain([summary]))
    }
}
