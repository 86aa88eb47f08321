//! `gunkview budget`

use anyhow::Result;
use serde::Serialize;

use super::input::{AtSavePoint, InputOptions};
use super::terminal;
use crate::analysis::budget::{self, BudgetSample, CostBreakdown, CostMeter, Sampling, Share};
use crate::scene::VolumeId;
use crate::support::text::{counted, grouped};
use crate::view::options::parse_span;

#[derive(clap::Args)]
pub struct BudgetArguments {
    #[command(flatten)]
    input: InputOptions,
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

#[derive(Serialize)]
struct BudgetReport {
    cap: usize,
    standpoints: usize,
    over_cap: usize,
    worst: Vec<ViewReport>,
    over_cap_moving: usize,
    most_moving: Option<usize>,
}

#[derive(Serialize)]
struct ViewReport {
    camera: [f64; 5],
    visible: usize,
    moving: usize,
    bnv: VolumeId,
    objects: Vec<Share>,
    textures: Vec<Share>,
}

impl ViewReport {
    fn new(sample: &BudgetSample, CostBreakdown { objects, textures }: CostBreakdown) -> Self {
        let camera = terminal::camera_json(sample.camera);
        Self { camera, visible: sample.visible, moving: sample.moving, bnv: sample.volume, objects, textures }
    }
}

impl BudgetArguments {
    pub fn run(self) -> Result<()> {
        let world = self.input.load()?.world;
        let state = self.at.state(&world);
        let cap = world.quad_cap();
        let sampling = Sampling { spacing: self.spacing, directions: self.directions };
        let samples = terminal::with_progress(|progress| budget::survey(&world, &state, sampling, progress))?;
        let worst = &samples[..samples.len().min(self.top)];
        let over = samples.iter().filter(|sample| sample.visible > cap).count();
        let over_moving = samples.iter().filter(|sample| sample.moving > cap).count();
        let most_moving = samples.iter().max_by_key(|sample| sample.moving);
        let mut meter = CostMeter::new(&world, &state);
        let views = worst.iter().map(|sample| (sample, meter.makeup(&sample.camera)));
        if self.json {
            return terminal::print_json(&BudgetReport {
                cap,
                standpoints: samples.len(),
                over_cap: over,
                worst: views.map(|(sample, breakdown)| ViewReport::new(sample, breakdown)).collect(),
                over_cap_moving: over_moving,
                most_moving: most_moving.map(|sample| sample.moving),
            });
        }
        let standing = format!(
            "{over} of {} over the cap of {} quads, standing still",
            counted(samples.len(), "standpoint"),
            grouped(cap)
        );
        let moving = most_moving.map(|BudgetSample { moving, volume, .. }| {
            format!(
                "{over_moving} over it for a camera that runs and turns, which keeps up to {} in BNV {volume}",
                grouped(*moving)
            )
        });
        let lines = views.flat_map(|(sample, makeup)| lines(sample, &makeup, cap, &self.at));
        terminal::print(
            [" visible of cap  moving   BNV".to_owned()].into_iter().chain(lines).chain([standing]).chain(moving),
        )
    }
}

fn lines(
    BudgetSample { camera, visible, moving, volume, .. }: &BudgetSample,
    makeup: &CostBreakdown,
    cap: usize,
    at: &AtSavePoint,
) -> [String; 3] {
    let share = 100 * visible / cap;
    let view = at.view_from(*camera);
    let list = |title: &str, shares: &[Share]| {
        let shares: Vec<String> =
            shares.iter().map(|share| format!("{} {}", share.name, grouped(share.quads))).collect();
        format!("{:31}{title}: {}", "", shares.join(", "))
    };
    [
        format!("{:>8} {share:>5}% {:>7} {:>5}  {view}", grouped(*visible), grouped(*moving), volume.0),
        list("objects", &makeup.objects),
        list("textures", &makeup.textures),
    ]
}
