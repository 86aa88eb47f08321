//! The builder's tools, each a background job with a result that the panels show.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Vec3, vec3};

use super::job::Job;
use super::notices::{Notices, Tone};
use super::platform::{self, Reading};
use super::request::{Baseline, Work};
use super::task::{Budget, Finding, Origin, Preview, Task};
use crate::analysis::check::Report;
use crate::analysis::diff::Diff;
use crate::import::{Catalog, Source};
use crate::overlay::drawing::{Drawing, Mark};
use crate::overlay::legend;
use crate::play::reach::{Reach, SPACING};
use crate::scene::{Aabb, World};
use crate::stage::Stage;
use crate::support::keyed::Identity;
use crate::support::progress::Progress;
use crate::support::text::counted;
use crate::verify;

#[derive(Default)]
pub struct Tools {
    pub found: Findings,
    pub comparison: Option<Comparison>,
    /// Of the game that is listed, whichever of its levels is open.
    pub verification: Option<verify::Report>,
    pub previews: HashMap<Source, Preview>,
    ui: egui::Context,
    /// Of the open world. They end with it.
    surveys: Vec<Option<Job<Finding>>>,
    comparing: Option<Job<Comparison>>,
    /// These outlive a reload.
    verifying: Option<Job<verify::Report>>,
    exports: Vec<Option<Job<Finding>>>,
    previewing: Option<Job<Vec<Preview>>>,
}

/// All of it is about one world.
#[derive(Default)]
pub struct Findings {
    pub report: Option<Report>,
    /// A report was dropped as stale, so one is wanted even while there is none.
    pub wants_report: bool,
    pub budget: Option<Budget>,
    pub reach: Option<Reach>,
    /// The problem that is marked in the picture, by its place in [`Report::entries`].
    pub marked: Option<usize>,
    pub heat_map: Option<Identity<Drawing>>,
    pub reach_paint: Option<Identity<Drawing>>,
    marker: Option<Identity<Drawing>>,
}

pub struct Comparison {
    pub label: String,
    pub old: Arc<World>,
    /// `None` until this world has been compared.
    pub diff: Option<Diff>,
    pub drawing: Identity<Drawing>,
}

impl Tools {
    pub fn new(ui: &egui::Context) -> Self {
        Self { ui: ui.clone(), ..Self::default() }
    }

    pub fn running(&self) -> Option<&Progress> {
        let surveys = self.surveys.iter().chain(&self.exports).flatten().map(|job| &*job.progress);
        let others =
            [self.comparing.as_ref().map(|job| &*job.progress), self.verifying.as_ref().map(|job| &*job.progress)];
        surveys.chain(others.into_iter().flatten()).next()
    }

    pub fn is_previewing(&self) -> bool {
        self.previewing.is_some()
    }

    pub fn drawings(&self) -> impl Iterator<Item = &Identity<Drawing>> {
        let Findings { heat_map, reach_paint, marker, .. } = &self.found;
        [heat_map, reach_paint, marker]
            .into_iter()
            .flatten()
            .chain(self.comparison.iter().map(|comparison| &comparison.drawing))
    }

    pub fn apply(&mut self, request: Work, stage: &Stage, origin: Origin) {
        match request {
            Work::Run(task) => {
                let jobs = if matches!(task, Task::Export(_)) { &mut self.exports } else { &mut self.surveys };
                jobs.push(Some(platform::survey(&self.ui, stage, origin, task)));
            }
            Work::Cancel => self.cancel(),
            Work::MarkProblem(index) => self.found.mark(Some(index)),
            Work::ShowHeatMap(is_shown) => self.found.show_heat_map(stage.world(), is_shown),
            Work::ShowReach(is_shown) => self.found.show_reach(is_shown),
            Work::Compare(Baseline::Current) => {
                self.compare_with("the level as it was".into(), stage.world().clone(), stage)
            }
            Work::Compare(Baseline::Path(path)) => {
                let (new, Origin { name, options, .. }) = (stage.world().clone(), origin);
                let reading = Reading::Counterpart(path.clone(), name.clone(), options.clone());
                self.comparing = Some(platform::read(&self.ui, reading, move |progress| {
                    let catalog = Catalog::open(&[path], &options.data)?;
                    let source = catalog.counterpart(&name)?;
                    Ok(Comparison::new(source.label(), source.load(&options, progress)?.world.into(), &new, progress))
                }));
            }
            Work::EndComparison => (self.comparison, self.comparing) = (None, None),
            Work::Preview(sources) => {
                // Blank until they come, so that a job that fails is not asked for again.
                self.previews.extend(sources.iter().map(|source| {
                    (source.clone(), Preview { source: source.clone(), size: [0; 2], rgba: Vec::new() })
                }));
                self.previewing = Some(platform::preview(&self.ui, sources));
            }
        }
    }

    pub fn cancel(&mut self) {
        (self.surveys, self.comparing, self.exports, self.verifying) = Default::default();
    }

    pub fn verify(&mut self, paths: Vec<PathBuf>) {
        self.verification = None;
        self.verifying = Some(platform::verify(&self.ui, paths));
    }

    pub fn forget_game(&mut self) {
        (self.verification, self.verifying) = (None, None);
    }

    /// It needs no level to be open, since it is most wanted when none opens.
    pub fn poll_verification(&mut self, notices: &mut Notices) {
        if let Some(report) = Job::finish(&mut self.verifying).and_then(|result| notices.accept(result)) {
            notices.post(if report.has_failed() { Tone::Warning } else { Tone::Info }, report.verdict());
            self.verification = Some(report);
        }
    }

    fn compare_with(&mut self, label: String, old: Arc<World>, stage: &Stage) {
        let new = stage.world().clone();
        self.comparing = Some(platform::read(&self.ui, Reading::Nothing, move |progress| {
            Ok(Comparison::new(label, old, &new, progress))
        }));
    }

    /// An export that the program's end cut off would leave its half-written files behind.
    pub fn stop(&mut self) {
        self.exports.drain(..).flatten().for_each(Job::stop);
    }

    /// Drops all that was found out about the world before.
    pub fn forget(&mut self) {
        (self.found, self.comparison, self.surveys, self.comparing) = Default::default();
    }

    /// Checks and compares again, after a reload or in another scenario.
    pub fn refresh(&mut self, stage: &Stage, origin: Origin) {
        let wants_report = self.found.report.is_some() || self.found.wants_report;
        let compared = self.comparison.take();
        self.forget();
        self.found.wants_report = wants_report;
        if wants_report {
            self.apply(Work::Run(Task::Check), stage, origin);
        }
        if let Some(Comparison { label, old, .. }) = compared {
            self.compare_with(label.clone(), old.clone(), stage);
            // Held here too, or another reload before the job ends would lose the older build.
            self.comparison = Some(Comparison { label, old, diff: None, drawing: Drawing::default().into() });
        }
    }

    /// Takes in what has finished.
    pub fn poll(&mut self, world: &World, notices: &mut Notices) {
        let finished: Vec<_> = self.surveys.iter_mut().chain(&mut self.exports).filter_map(Job::finish).collect();
        [&mut self.surveys, &mut self.exports].into_iter().for_each(|jobs| jobs.retain(Option::is_some));
        for result in finished {
            match notices.accept(result) {
                Some(Finding::Problems(report)) => {
                    self.found.report = Some(report);
                    self.found.mark(None);
                }
                Some(Finding::Budget(budget)) => {
                    self.found.budget = Some(budget);
                    self.found.show_heat_map(world, true);
                }
                Some(Finding::Reach(reach)) => {
                    self.found.reach = Some(reach);
                    self.found.show_reach(true);
                }
                Some(Finding::Exported(files)) => {
                    let first = files.first().map(|path| path.display().to_string()).unwrap_or_default();
                    notices.post(Tone::Info, format!("Exported {}: {first}", counted(files.len(), "file")));
                }
                None => {}
            }
        }
        if let Some(comparison) = Job::finish(&mut self.comparing).and_then(|result| notices.accept(result)) {
            self.comparison = Some(comparison);
        }
        let previews = Job::finish(&mut self.previewing).and_then(|result| notices.accept(result));
        self.previews.extend(previews.into_iter().flatten().map(|preview| (preview.source.clone(), preview)));
    }
}

impl Findings {
    pub fn mark(&mut self, index: Option<usize>) {
        let problem = self.report.as_ref().zip(index).and_then(|(report, index)| report.entries().nth(index));
        self.marked = index;
        self.marker = problem.and_then(|problem| {
            let (spot, mut drawing) = (problem.spot?, Drawing::default());
            let note = Mark::Note { at: spot.centre().with_y(spot.max.y), text: problem.kind.heading().into() };
            drawing.add(legend::PROBLEM, [Mark::Frame(spot), note]);
            Some(drawing.into())
        });
    }

    /// A firing can lock and unlock doors.
    pub fn forget_reach(&mut self) {
        (self.reach, self.reach_paint) = (None, None);
    }

    fn show_heat_map(&mut self, world: &World, is_shown: bool) {
        let (cap, mut drawing) = (world.engine.as_ref().map_or(1, |engine| engine.cap), Drawing::default());
        for sample in self.budget.iter().flat_map(|budget| &budget.samples) {
            drawing.add(legend::heat_colour(sample.visible as f32 / cap as f32), [Mark::Tile(sample.tile)]);
        }
        self.heat_map = is_shown.then(|| drawing.into());
    }

    fn show_reach(&mut self, is_shown: bool) {
        let (Some(reach), mut drawing) = (&self.reach, Drawing::default()) else { return };
        // The place's own cell, so that neighbours make an even carpet.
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

impl Comparison {
    fn new(label: String, old: Arc<World>, new: &World, progress: &Progress) -> Self {
        progress.begin("comparing", 0);
        let (diff, mut drawing) = (Diff::between(&old, new), Drawing::default());
        drawing.add(legend::ADDED, diff.added.iter().map(|&id| Mark::Patch(new[id].corners)));
        drawing.add(legend::REMOVED, diff.removed.iter().map(|&id| Mark::Patch(old[id].corners)));
        drawing.add(legend::CHANGED, diff.changed.iter().map(|change| Mark::Patch(new[change.new].corners)));
        Self { label, old, diff: Some(diff), drawing: drawing.into() }
    }
}
