//! What the checks and surveys have found out about one world, and how it is drawn there.

pub mod lit_view;
pub mod reach_paint;
pub mod revising;

use self::lit_view::LitView;
use self::reach_paint::ReachFocus;
pub use super::task::Answer;
use super::task::{Budget, Finding, LevelTask};
use crate::analysis::check::{CheckReport, Problem};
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

/// The tasks whose answers are kept current.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SurveyKind {
    Check,
    Budget,
    Reach,
}

impl SurveyKind {
    pub fn of(task: &LevelTask) -> Option<Self> {
        match task {
            LevelTask::Check => Some(Self::Check),
            LevelTask::Budget => Some(Self::Budget),
            LevelTask::Reach(_) => Some(Self::Reach),
            LevelTask::Export(_) => None,
        }
    }
}

#[derive(Default)]
pub struct Findings {
    pub report: Option<Answer<CheckReport>>,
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
    /// What the user has switched off stays off when an answer is renewed.
    hides_heat_map: bool,
    hides_reach: bool,
}

/// An answer's value, unless that is out of date.
fn current<'a, T>(answer: &'a Option<Answer<T>>, setup: &Setup) -> Option<&'a T> {
    answer.as_ref().filter(|answer| answer.setup == *setup).map(|answer| &answer.value)
}

impl Findings {
    pub fn for_new_build(&self) -> Self {
        Self { hides_heat_map: self.hides_heat_map, hides_reach: self.hides_reach, ..Self::default() }
    }

    /// Drops an answer with all that the user has chosen in it, and forgets what was switched off.
    pub fn begin_afresh(&mut self, kind: SurveyKind) {
        self.drop_answer(kind);
        self.lit_view.take_if(|_| kind != SurveyKind::Reach);
        self.hides_heat_map &= kind != SurveyKind::Budget;
        self.hides_reach &= kind != SurveyKind::Reach;
    }

    /// Takes an answer in place of the last. What the user has chosen in an unfinished one stays chosen.
    pub fn add(&mut self, finding: Finding, world: &World) {
        match finding {
            Finding::Problems(answer) => {
                let marked = self.marked_problem().map(|problem| problem.message.clone());
                self.marked = answer.value.entries().position(|problem| Some(&problem.message) == marked.as_ref());
                self.report = Some(answer);
                self.paint_marker();
            }
            Finding::Budget(answer) => {
                self.budget = Some(answer);
                self.paint_heat_map(world);
            }
            Finding::Reach(answer, _) => {
                if self.reach.replace(answer).is_none_or(|last| last.is_final) {
                    self.reach_focus = ReachFocus::default();
                }
                self.show_reach(!self.hides_reach);
            }
            Finding::Exported(_) => {}
        }
    }

    /// The setup of a kind's answer, and whether that is final.
    fn status_of(&self, kind: SurveyKind) -> Option<(&Setup, bool)> {
        match kind {
            SurveyKind::Check => self.report.as_ref().map(|answer| (&answer.setup, answer.is_final)),
            SurveyKind::Budget => self.budget.as_ref().map(|answer| (&answer.setup, answer.is_final)),
            SurveyKind::Reach => self.reach.as_ref().map(|answer| (&answer.setup, answer.is_final)),
        }
    }

    /// Whether there is a final answer for a setup.
    pub fn holds(&self, kind: SurveyKind, setup: &Setup) -> bool {
        self.status_of(kind) == Some((setup, true))
    }

    /// An answer that will never be finished could pass for a clean one.
    pub fn drop_unfinished(&mut self, kind: SurveyKind) {
        if let Some((_, false)) = self.status_of(kind) {
            self.drop_answer(kind);
        }
    }

    pub fn drop_answer(&mut self, kind: SurveyKind) {
        match kind {
            SurveyKind::Check => {
                self.report = None;
                self.marked = None;
                self.marker = None;
            }
            SurveyKind::Budget => {
                self.budget = None;
                self.heat_map = None;
            }
            SurveyKind::Reach => {
                self.reach = None;
                self.reach_paint = None;
            }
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
        self.marked = index;
        self.lit_view = None;
        self.paint_marker();
    }

    fn marked_problem(&self) -> Option<&Problem> {
        self.report.as_ref()?.value.entries().nth(self.marked?)
    }

    fn paint_marker(&mut self) {
        self.marker = self.marked_problem().and_then(|problem| {
            let spot = problem.spot?;
            let mut drawing = Drawing::default();
            let note = Mark::Note { at: spot.centre().with_y(spot.max.y), text: problem.kind.heading().into() };
            drawing.add(legend::PROBLEM, [Mark::Frame(spot), note]);
            Some(drawing.into())
        });
    }

    pub fn show_heat_map(&mut self, world: &World, is_shown: bool) {
        self.hides_heat_map = !is_shown;
        self.lit_view = None;
        self.paint_heat_map(world);
    }

    fn paint_heat_map(&mut self, world: &World) {
        self.heat_map = self.budget.as_ref().filter(|_| !self.hides_heat_map).map(|budget| {
            let mut drawing = Drawing::default();
            for sample in &budget.value.samples {
                drawing.add(heat::colour(sample.visible as f32 / world.quad_cap() as f32), [Mark::Tile(sample.tile)]);
            }
            drawing.into()
        });
    }

    pub fn show_reach(&mut self, is_shown: bool) {
        self.hides_reach = !is_shown;
        let reach = self.reach.as_ref().filter(|_| is_shown);
        self.reach_paint = reach.map(|reach| reach_paint::paint(&reach.value, self.reach_focus).into());
    }

    pub fn focus_reach(&mut self, focus: ReachFocus) {
        self.reach_focus = focus;
        self.show_reach(true);
    }
}
