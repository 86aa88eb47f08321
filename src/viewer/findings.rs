//! What the checks and surveys have found out about one world, and how it is drawn there.

use glam::{Vec3, vec3};

pub use super::task::Answer;
use super::task::{Budget, Finding};
use crate::analysis::check::CheckReport;
use crate::overlay::{heat, legend};
use crate::play::Setup;
use crate::play::reach::{Reach, SPACING};
use crate::scene::{Aabb, World};
use crate::support::keyed::ByAddress;
use crate::view::annotations::{Drawing, Mark};

#[derive(Default)]
pub struct Findings {
    pub report: Option<Answer<CheckReport>>,
    /// Whether a check has been asked for, even if it was cancelled.
    pub wants_report: bool,
    pub budget: Option<Answer<Budget>>,
    pub reach: Option<Answer<Reach>>,
    /// The index in [`CheckReport::entries`] of the problem that is marked in the picture.
    pub marked: Option<usize>,
    pub heat_map: Option<ByAddress<Drawing>>,
    pub reach_paint: Option<ByAddress<Drawing>>,
    marker: Option<ByAddress<Drawing>>,
}

fn is_current<T>(answer: &Option<Answer<T>>, setup: &Setup) -> bool {
    answer.as_ref().is_some_and(|answer| answer.setup == *setup)
}

impl Findings {
    pub fn add(&mut self, finding: Finding, world: &World) {
        match finding {
            Finding::Problems(answer) => {
                self.report = Some(answer);
                self.mark(None);
            }
            Finding::Budget(answer) => {
                self.budget = Some(answer);
                self.show_heat_map(world, true);
            }
            Finding::Reach(answer) => {
                self.reach = Some(answer);
                self.show_reach(true);
            }
            Finding::Exported(_) => {}
        }
    }

    /// The drawings of the answers that are current. One that is out of date would mislead, so it is left out.
    pub fn drawings(&self, setup: &Setup) -> impl Iterator<Item = &ByAddress<Drawing>> + use<'_> {
        let heat_map = self.heat_map.as_ref().filter(|_| is_current(&self.budget, setup));
        let reach_paint = self.reach_paint.as_ref().filter(|_| is_current(&self.reach, setup));
        let marker = self.marker.as_ref().filter(|_| is_current(&self.report, setup));
        [heat_map, reach_paint, marker].into_iter().flatten()
    }

    pub fn mark(&mut self, index: Option<usize>) {
        let problem = self.report.as_ref().zip(index).and_then(|(report, index)| report.value.entries().nth(index));
        self.marked = index;
        self.marker = problem.and_then(|problem| {
            let spot = problem.spot?;
            let mut drawing = Drawing::default();
            let note = Mark::Note { at: spot.centre().with_y(spot.max.y), text: problem.kind.heading().into() };
            drawing.add(legend::PROBLEM, [Mark::Frame(spot), note]);
            Some(drawing.into())
        });
    }

    pub fn show_heat_map(&mut self, world: &World, is_shown: bool) {
        let cap = world.oni().map_or(1, |oni| oni.cap);
        let mut drawing = Drawing::default();
        for sample in self.budget.iter().flat_map(|budget| &budget.value.samples) {
            drawing.add(heat::colour(sample.visible as f32 / cap as f32), [Mark::Tile(sample.tile)]);
        }
        self.heat_map = is_shown.then(|| drawing.into());
    }

    pub fn show_reach(&mut self, is_shown: bool) {
        let Some(Answer { value: reach, .. }) = &self.reach else { return };
        let mut drawing = Drawing::default();
        // Each place is drawn as the grid cell that it lies in, so that the tiles line up.
        let tile = |feet: &Vec3| {
            let corner = ((feet / SPACING).floor() * SPACING).with_y(feet.y + 0.4);
            Mark::Tile(
                [[0.1, 0.1], [0.1, 0.9], [0.9, 0.9], [0.9, 0.1]].map(|[x, z]| corner + vec3(x, 0.0, z) * SPACING),
            )
        };
        drawing.add(legend::REACHED, reach.places.iter().map(tile));
        for (escape, number) in reach.escapes.iter().zip(1..) {
            let body = Aabb { min: escape.from - vec3(3.0, 0.0, 3.0), max: escape.from + vec3(3.0, 6.0, 3.0) };
            drawing.add(
                legend::PROBLEM,
                [Mark::Frame(body), Mark::Note { at: escape.from + Vec3::Y * 6.0, text: format!("escape {number}") }],
            );
        }
        self.reach_paint = is_shown.then(|| drawing.into());
    }
}
