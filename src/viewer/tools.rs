//! The builder's tools, each a background job with a result that the panels show.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::document::Document;
use super::job::Job;
use super::notices::{Notices, Tone};
use super::request::{Baseline, Browse, Request};
use crate::analysis::budget::{self, Sample, Sampling};
use crate::analysis::check::{self, Problem};
use crate::analysis::diff::Diff;
use crate::export::{self, Format};
use crate::import::{Catalog, LoadOptions};
use crate::overlay::{Decal, legend};
use crate::scene::{QuadId, State, World};
use crate::support::progress::Progress;
use crate::support::text::counted;

#[derive(Default)]
pub struct Tools {
    pub problems: Option<Vec<Problem>>,
    pub budget: Option<Vec<Sample>>,
    pub heat_map: Arc<[Decal]>,
    pub comparison: Option<Comparison>,
    ui: egui::Context,
    /// Of the open world. They end with it.
    surveys: Vec<Option<Job<Finding>>>,
    /// These two outlive a reload.
    exports: Vec<Option<Job<Finding>>>,
    dialog: Option<Job<Option<Request>>>,
}

pub struct Comparison {
    pub label: String,
    pub old: Arc<World>,
    pub diff: Diff,
    pub decals: Arc<[Decal]>,
}

enum Finding {
    Problems(Vec<Problem>),
    Budget(Vec<Sample>),
    Comparison(Box<Comparison>),
    Exported(Vec<PathBuf>),
}

impl Tools {
    pub fn new(ui: &egui::Context) -> Self {
        Self { ui: ui.clone(), ..Self::default() }
    }

    pub fn running(&self) -> Option<&Progress> {
        self.surveys.iter().chain(&self.exports).flatten().next().map(|job| &*job.progress)
    }

    fn job(
        &self,
        document: &Document,
        work: impl FnOnce(&Arc<World>, &State, &Progress) -> Result<Finding> + Send + 'static,
    ) -> Option<Job<Finding>> {
        let (world, state) = (document.world().clone(), document.viewport.stage.state().clone());
        // In a pool of its own, or a long survey would hold up loading and streaming, which use the shared one.
        Some(Job::start(&self.ui, move |progress| {
            rayon::ThreadPoolBuilder::new().build()?.install(|| work(&world, &state, progress))
        }))
    }

    pub fn cancel(&mut self) {
        (self.surveys, self.exports) = Default::default();
    }

    /// An export that the program's end cut off would leave its half-written files behind.
    pub fn stop(&mut self) {
        self.exports.drain(..).flatten().for_each(Job::stop);
    }

    pub fn check(&mut self, document: &Document) {
        self.surveys.push(
            self.job(document, |world, state, progress| check::run(world, state, progress).map(Finding::Problems)),
        );
    }

    pub fn survey(&mut self, document: &Document) {
        self.surveys.push(self.job(document, |world, state, progress| {
            budget::survey(world, state, Sampling::default(), progress).map(Finding::Budget)
        }));
    }

    pub fn export(&mut self, document: &Document, format: Format, folder: PathBuf) {
        let name = document.entry.name.clone();
        self.exports.push(self.job(document, move |world, _, progress| {
            export::write(world, &name, format, &folder, progress).map(Finding::Exported)
        }));
    }

    pub fn compare(&mut self, document: &Document, baseline: Baseline, options: LoadOptions) {
        let name = document.entry.name.clone();
        self.surveys.push(self.job(document, move |world, _, progress| {
            let Baseline::Path(path) = baseline else {
                return Ok(comparison("the level as it was".into(), world.clone(), world, progress));
            };
            let catalog = Catalog::open(Some(&path))?;
            let source = &catalog.levels[catalog.choose(None).or_else(|_| catalog.choose(Some(&name)))?].source;
            Ok(comparison(source.label(), Arc::new(source.load(&options, progress)?.world), world, progress))
        }));
    }

    pub fn show_heat_map(&mut self, world: &World, is_shown: bool) {
        let cap = world.engine.as_ref().map_or(1, |engine| engine.cap);
        let decal = |sample: &Sample| Decal {
            corners: sample.tile,
            colour: legend::heat_colour(sample.visible as f32 / cap as f32),
        };
        self.heat_map = self.budget.iter().flatten().filter(|_| is_shown).map(decal).collect();
    }

    /// Drops all that was found out about the world before.
    pub fn forget(&mut self) {
        (self.problems, self.budget, self.heat_map, self.comparison, self.surveys) = Default::default();
    }

    /// Checks and compares a reloaded level again.
    pub fn refresh(&mut self, document: &Document) {
        let (was_checked, compared) = (self.problems.is_some(), self.comparison.take());
        self.forget();
        if was_checked {
            self.problems = Some(Vec::new());
            self.check(document);
        }
        if let Some(Comparison { label, old, .. }) = compared {
            // Held here too, or another reload before the job ends would lose the older build.
            self.comparison = Some(Comparison {
                label: label.clone(),
                old: old.clone(),
                diff: Diff::default(),
                decals: Arc::default(),
            });
            self.surveys
                .push(self.job(document, move |world, _, progress| Ok(comparison(label, old, world, progress))));
        }
    }

    pub fn browse(&mut self, purpose: Browse) {
        // macOS wants the dialog begun on this thread; only the waiting happens elsewhere.
        let dialog = rfd::AsyncFileDialog::new();
        let chosen: std::pin::Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match purpose {
            Browse::LevelFile | Browse::Baseline => Box::pin(dialog.pick_file()),
            Browse::LevelFolder | Browse::Export(_) => Box::pin(dialog.pick_folder()),
        };
        self.await_answer(move || pollster::block_on(chosen).map(|handle| purpose.request(handle.path().into())));
    }

    pub fn await_answer(&mut self, answer: impl FnOnce() -> Option<Request> + Send + 'static) {
        self.dialog = Some(Job::start(&self.ui, move |_| Ok(answer())));
    }

    /// Takes in what has finished. Returns what a file dialog asks for.
    pub fn poll(&mut self, world: Option<&World>, notices: &mut Notices) -> Option<Request> {
        let finished: Vec<_> = self.surveys.iter_mut().chain(&mut self.exports).filter_map(Job::finish).collect();
        [&mut self.surveys, &mut self.exports].into_iter().for_each(|jobs| jobs.retain(Option::is_some));
        for result in finished {
            match notices.accept(result) {
                Some(Finding::Problems(problems)) => self.problems = Some(problems),
                Some(Finding::Budget(samples)) => {
                    self.budget = Some(samples);
                    world.into_iter().for_each(|world| self.show_heat_map(world, true));
                }
                Some(Finding::Comparison(comparison)) => self.comparison = Some(*comparison),
                Some(Finding::Exported(files)) => {
                    let first = files.first().map(|path| path.display().to_string()).unwrap_or_default();
                    notices.post(Tone::Info, format!("Exported {}: {first}", counted(files.len(), "file")));
                }
                None => {}
            }
        }
        Job::finish(&mut self.dialog)?.ok()?
    }
}

fn comparison(label: String, old: Arc<World>, new: &World, progress: &Progress) -> Finding {
    progress.begin("comparing", 0);
    let diff = Diff::between(&old, new);
    let decal = |world: &World, id: QuadId, colour| Decal { corners: world[id].corners, colour };
    let added = diff.added.iter().map(|&id| decal(new, id, legend::ADDED));
    let removed = diff.removed.iter().map(|&id| decal(&old, id, legend::REMOVED));
    let decals =
        added.chain(removed).chain(diff.changed.iter().map(|change| decal(new, change.new, legend::CHANGED))).collect();
    Finding::Comparison(Box::new(Comparison { label, old, diff, decals }))
}
