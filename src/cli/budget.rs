//! `gunkview budget`

use anyhow::Result;
use serde_json::json;

use super::input::{AtSavePoint, Input};
use super::terminal;
use crate::analysis::budget::{self, Makeup, Meter, Sample, Sampling, Share};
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
        let mut meter = Meter::new(&world, &state);
        let views = worst.iter().map(|sample| (sample, meter.makeup(&sample.camera)));
        if self.json {
            let entry = |(sample, Makeup { objects, textures }): (&Sample, Makeup)| {
                let camera = terminal::camera_json(sample.camera);
                json!({ "camera": camera, "visible": sample.visible, "bnv": sample.volume, "objects": objects, "textures": textures })
            };
            let worst: Vec<_> = views.map(entry).collect();
            return terminal::print_json(
                &json!({ "cap": cap, "standpoints": samples.len(), "over_cap": over, "worst": worst }),
            );
        }
        let summary =
            format!("{over} of {} over the cap of {} quads", counted(samples.len(), "standpoint"), grouped(cap));
        let lines = views.flat_map(|(sample, makeup)| lines(sample, &makeup, cap));
        terminal::print([" visible of cap   BNV".to_owned()].into_iter().chain(lines).chain([summary]))
    }
}

fn lines(Sample { camera, visible, volume, .. }: &Sample, makeup: &Makeup, cap: usize) -> [String; 3] {
    let (share, camera) = (100 * visible / cap, decimals(camera.to_array(), ","));
    let list = |title: &str, shares: &[Share]| {
        let shares: Vec<String> =
            shares.iter().map(|share| format!("{} {}", share.name, grouped(share.quads))).collect();
        format!("{:23}{title}: {}", "", shares.join(", "))
    };
    [
        format!("{:>8} {share:>5}% {:>5}  --camera {camera}", grouped(*visible), volume.0),
        list("objects", &makeup.objects),
        list("textures", &makeup.textures),
    ]
}
