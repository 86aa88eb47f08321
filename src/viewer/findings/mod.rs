//! What the checks and surveys have found out about one world, and how it is drawn there.

pub mod lit_view;
pub mod reach_paint;
pub mod revising;

use self::lit_view::LitView;
use self::reach_paint::ReachFocus;
pub use super::task::Answer;
use super::task::{Budget, Finding};
use crate::analysis::check::CheckReport;
use crate::overlay::{heat, legend};
use crate::play::Setup;
use crate::play::reach::Reach;
use crate::scene::World;
use crate::support::keyed::ByAddress;
use crate::view::annotations::{Drawing, Mark};

/// The tools of the Check tab.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckTool {
    Problems,
    Budget,
    Differences,
}

#[derive(Default)]
pub struct Findings {
    pub report: Option<Answer<CheckReport>>,
    /// Whether a check has been asked for, even if it was cancelled.
    pub wants_report: bool,
    pub budget: Option<Answer<Budget>>,
    pub reach: Option<Answer<Reach>>,
    /// The index in [`CheckReport::entries`] of the problem that is marked in the picture.
    pub marked: Option<usize>,
    /// The costly view that the user has gone to, from the budget or from a problem.
    pub lit_view: Option<Answer<LitView>>,
    pub reach_focus: ReachFocus,
    pub heat_map: Option<ByAddress<Drawing>>,
    pub reach_paint: Option<ByAddress<Drawing>>,
    marker: Option<ByAddress<Drawing>>,
}

/// An answer's value, unless that is out of date.
fn current<'a, T>(answer: &'a Option<Answer<T>>, setup: &Setup) -> Option<&'a T> {
    answer.as_ref().filter(|answer| answer.setup == *setup).map(|answer| &answer.value)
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
                self.focus_reach(ReachFocus::default());
            }
            Finding::Exported(_) => {}
        }
    }

    /// The drawings of the answers that are current. One that is out of date would mislead, so it is left out.
    pub fn drawings(&self, setup: &Setup) -> impl Iterator<Item = &ByAddress<Drawing>> + use<'_> {
        // A view's lights take the heat map's place, since its colours would mean something else.
        let heat_map = current(&self.budget, setup).and(self.heat_map.as_ref());
        let reach_paint = current(&self.reach, setup).and(self.reach_paint.as_ref());
        let marker = current(&self.report, setup).and(self.marker.as_ref());
        [self.lights(setup).or(heat_map), reach_paint, marker].into_iter().flatten()
    }

    pub fn current_lit_view(&self, setup: &Setup) -> Option<&LitView> {
        current(&self.lit_view, setup)
    }

    pub fn lights(&self, setup: &Setup) -> Option<&ByAddress<Drawing>> {
        self.current_lit_view(setup)?.lights.as_ref()
    }

    /// Marks a problem in the picture, in place of any other problem or view.
    pub fn mark(&mut self, index: Option<usize>) {
        let problem = self.report.as_ref().zip(index).and_then(|(report, index)| report.value.entries().nth(index));
        self.marked = index;
        self.lit_view = None;
        self.marker = problem.and_then(|problem| {
            let spot = problem.spot?;
            let mut drawing = Drawing::default();
            let note = Mark::Note { at: spot.centre().with_y(spot.max.y), text: problem.kind.heading().into() };
            drawing.add(legend::PROBLEM, [Mark::Frame(spot), note]);
            Some(drawing.into())
        });
    }

    pub fn show_heat_map(&mut self, world: &World, is_shown: bool) {
        let mut drawing = Drawing::default();
        for sample in self.budget.iter().flat_map(|budget| &budget.value.samples) {
            drawing.add(heat::colour(sample.visible as f32 / world.quad_cap() as f32), [Mark::Tile(sample.tile)]);
        }
        self.heat_map = is_shown.then(|| drawing.into());
        self.lit_view = None;
    }

    pub fn show_reach(&mut self, is_shown: bool) {
        let reach = self.reach.as_ref().filter(|_| is_shown);
        self.reach_paint = reach.map(|reach| reach_paint::paint(&reach.value, self.reach_focus).into());
    }

    pub fn focus_reach(&mut self, focus: ReachFocus) {
        self.reach_focus = focus;
        self.show_reach(true);
    }
}
