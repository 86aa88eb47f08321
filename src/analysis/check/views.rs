//! Views that are too much for the engine. A quick look all over the level says where a thorough one is worth taking.

use std::cmp::Reverse;
use std::collections::HashSet;

use rayon::prelude::*;

use super::problem::{Problem, ProblemKind};
use crate::analysis::budget::{CostMeter, ViewCost, standpoints};
use crate::play::walker::Terrain;
use crate::scene::{Camera, OniLevel, State, Surface, VolumeId};
use crate::support::order::Order;
use crate::support::progress::Progress;
use crate::support::system::advice;
use crate::support::text::{counted, grouped};
use crate::visibility::rays::Thoroughness;

/// The units between standpoints, for the quick look and for the thorough one. The thorough spacing is that of
/// `budget`.
const COARSE: f32 = 100.0;
const FINE: f32 = 48.0;
const DIRECTIONS: u16 = 8;
/// A view is suspect if its quick count times this is over the limit. Where a view is dense, one jitter marks over a
/// third of what all 25 do.
const SUSPECT_SHARE: usize = 4;
const MOST_SUSPECTS: usize = 8;
/// The most views that are measured with every jitter in each suspect volume.
const MOST_THOROUGH_VIEWS: usize = 12;
const MOST_STANDPOINTS: usize = 400;

#[derive(Clone, Copy)]
struct SampledView {
    volume: VolumeId,
    camera: Camera,
    load: ViewCost,
}

struct Limit {
    kind: ProblemKind,
    most: usize,
    count: fn(ViewCost) -> usize,
    /// Every quad that counts has these bits.
    bits: Surface,
    noun: &'static str,
    consequence: &'static str,
}

pub fn check(terrain: Terrain, state: &State, progress: &Progress) -> Vec<Problem> {
    let world = terrain.world;
    let limits = [
        Limit {
            kind: ProblemKind::OverBudget,
            most: world.quad_cap(),
            count: |load| load.visible,
            bits: Surface::DRAWN,
            noun: "quads",
            consequence: "the game leaves out the rest",
        },
        Limit {
            kind: ProblemKind::TooManyTransparent,
            most: OniLevel::MOST_TRANSPARENT,
            count: |load| load.transparent,
            bits: Surface::DRAWN | Surface::TRANSPARENT,
            noun: "transparent quads",
            consequence: "the game crashes",
        },
    ];
    let can_be_passed =
        |limit: &&Limit| world.quads.iter().filter(|quad| quad.surface.contains(limit.bits)).count() > limit.most;
    let limits: Vec<&Limit> = limits.iter().filter(can_be_passed).collect();
    if limits.is_empty() || world.engine_octree().is_err() {
        return Vec::new();
    }
    let measure = |mut looks: Vec<SampledView>, thoroughness: Thoroughness| {
        looks.par_iter_mut().with_min_len(4).for_each_init(
            || CostMeter::new(world, state),
            |meter, look| {
                look.load = if progress.is_cancelled() {
                    ViewCost::default()
                } else {
                    meter.measure(&look.camera, thoroughness)
                };
                progress.step();
            },
        );
        looks
    };
    let everywhere: Vec<SampledView> = world.volumes.iter().flat_map(|(id, _)| looks_in(terrain, id, COARSE)).collect();
    progress.begin("measuring views", everywhere.len());
    let mut quick = measure(everywhere, Thoroughness::Glance);

    let mut problems = Vec::new();
    for limit in limits {
        let heaviest_first =
            |looks: &mut Vec<SampledView>| looks.order_by_key(|look| Reverse((limit.count)(look.load)));
        heaviest_first(&mut quick);
        let mut seen = HashSet::new();
        let suspects = quick.iter().take_while(|look| (limit.count)(look.load) * SUSPECT_SHARE > limit.most);
        let mut suspects = suspects.filter(|look| seen.insert(look.volume));
        let mut was_last_over = false;
        for suspect in suspects.by_ref().take(MOST_SUSPECTS) {
            let mut near = measure(looks_in(terrain, suspect.volume, FINE), Thoroughness::Glance);
            near.push(*suspect);
            heaviest_first(&mut near);
            near.truncate(MOST_THOROUGH_VIEWS);
            let worst = measure(near, Thoroughness::Full).into_iter().max_by_key(|look| (limit.count)(look.load));
            let over = worst.filter(|look| (limit.count)(look.load) > limit.most);
            was_last_over = over.is_some();
            problems.extend(over.map(|look| limit.problem(look)));
        }
        // The suspects come heaviest first, so after one that is within the limit the rest are no likelier to be over
        // it.
        let rest: Vec<VolumeId> = suspects.map(|look| look.volume).collect();
        if was_last_over && !rest.is_empty() {
            let message = format!(
                "{} more may have views with too many {}; {} looks at all.",
                counted(rest.len(), "BNV"),
                limit.noun,
                advice("`gunkview budget`", "the budget")
            );
            problems.push(Problem::about_volumes(ProblemKind::NotChecked, message, rest));
        }
    }
    problems
}

fn looks_in(terrain: Terrain, volume: VolumeId, spacing: f32) -> Vec<SampledView> {
    let places = standpoints(terrain, volume, spacing);
    let around = |camera: Camera| {
        (0..DIRECTIONS).map(move |turn| Camera { yaw: f32::from(turn * (360 / DIRECTIONS)), ..camera })
    };
    let cameras = places.iter().step_by(1 + places.len() / MOST_STANDPOINTS).flat_map(|sample| around(sample.camera));
    cameras.map(|camera| SampledView { volume, camera, load: ViewCost::default() }).collect()
}

impl Limit {
    fn problem(&self, SampledView { volume, camera, load }: SampledView) -> Problem {
        let [count, most] = [(self.count)(load), self.most].map(grouped);
        let message = format!("A view from BNV {volume} has {count} {}; over {most}, {}.", self.noun, self.consequence);
        Problem::about_volumes(self.kind, message, vec![volume]).seen_from(camera)
    }
}
