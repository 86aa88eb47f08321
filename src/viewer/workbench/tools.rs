//! The builder's tools, each a background job with a result that the panels show.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::{Browse, Request, Tone, Workbench};
use crate::analysis::budget::{self, Sample, Sampling};
use crate::analysis::check::{self, Problem};
use crate::analysis::diff::Diff;
use crate::export::{self, Format};
use crate::import::Catalog;
use crate::overlay::{Decal, legend};
use crate::scene::{QuadId, Scene, Target};
use crate::support::progress::Progress;
use crate::support::text::counted;
use crate::view::query::Query;
use crate::viewer::job::Job;
use crate::visibility::compute_vis::GAME_CAP;

#[derive(Default)]
pub struct Tools {
    pub search: Search,
    pub problems: Option<Vec<Problem>>,
    pub budget: Option<Vec<Sample>>,
    pub comparison: Option<Comparison>,
    /// The search whose matches are selected as a group.
    group_query: Option<String>,
    jobs: Vec<Option<Job<Finding>>>,
    dialog: Option<Job<Option<Request>>>,
}

#[derive(Default)]
pub struct Search {
    pub text: String,
    pub quad_count: usize,
    pub matches: Vec<Target>,
    pub visiting: Option<usize>,
}

pub struct Comparison {
    pub label: String,
    pub old: Arc<Scene>,
    pub diff: Diff,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Baseline {
    /// The scene as it is, for seeing what later reloads change.
    Current,
    Path(PathBuf),
}

enum Finding {
    Problems(Vec<Problem>),
    Budget(Vec<Sample>),
    Comparison(Comparison),
    Exported(Vec<PathBuf>),
}

impl Tools {
    pub fn running(&self) -> Option<&Progress> {
        self.jobs.iter().flatten().next().map(|job| &*job.progress)
    }
}

impl Workbench {
    fn start_job(&mut self, work: impl FnOnce(&Arc<Scene>, &Progress) -> Result<Finding> + Send + 'static) {
        if let Some(scene) = self.scene().cloned() {
            // In a pool of its own, or a long survey would hold up loading and streaming, which use the shared one.
            let in_pool =
                move |progress: &Progress| rayon::ThreadPoolBuilder::new().build()?.install(|| work(&scene, progress));
            self.tools.jobs.push(Some(Job::start(&self.ui, in_pool)));
        }
    }

    pub(super) fn cancel_jobs(&mut self) {
        self.tools.jobs.clear();
    }

    pub(super) fn run_check(&mut self) {
        self.start_job(|scene, progress| check::run(scene, progress).map(Finding::Problems));
    }

    pub(super) fn run_budget(&mut self) {
        self.start_job(|scene, progress| budget::survey(scene, Sampling::default(), progress).map(Finding::Budget));
    }

    pub(super) fn export(&mut self, format: Format, folder: PathBuf) {
        let name = self.level.as_ref().map(|level| level.entry.name.clone()).unwrap_or_default();
        self.start_job(move |scene, progress| {
            export::write(scene, &name, format, &folder, progress).map(Finding::Exported)
        });
    }

    pub(super) fn compare(&mut self, baseline: Baseline) {
        let (options, name) = (self.load_options.clone(), self.level.as_ref().map(|level| level.entry.name.clone()));
        self.start_job(move |scene, progress| {
            let Baseline::Path(path) = baseline else {
                return Ok(comparison("the level as it was".into(), scene.clone(), scene, progress));
            };
            let catalog = Catalog::open(Some(&path))?;
            let source = &catalog.levels[catalog.choose(None).or_else(|_| catalog.choose(name.as_deref()))?].source;
            Ok(comparison(source.label(), Arc::new(source.load(&options, progress)?), scene, progress))
        });
    }

    pub(super) fn end_comparison(&mut self) {
        (self.tools.comparison, self.annotations.differences) = Default::default();
    }

    pub(super) fn show_heat_map(&mut self, shown: bool) {
        let decal = |sample: &Sample| Decal {
            corners: sample.tile,
            colour: legend::heat_colour(sample.visible as f32 / GAME_CAP as f32),
        };
        self.annotations.heat_map = self.tools.budget.iter().flatten().filter(|_| shown).map(decal).collect();
    }

    pub(super) fn search(&mut self, text: String) {
        let Some(scene) = self.scene() else { return };
        let query = Query::parse(&text);
        let quads = query.quads(scene);
        self.tools.search =
            Search { matches: query.targets(scene, &quads), quad_count: quads.len(), visiting: None, text };
    }

    pub(super) fn select_group(&mut self, query: Option<String>) {
        let quads = query.as_deref().zip(self.scene()).map(|(query, scene)| Query::parse(query).quads(scene));
        (self.annotations.group, self.tools.group_query) = (quads.unwrap_or_default().into(), query);
    }

    /// After a reload, nothing may name the old scene's quads.
    pub(super) fn refresh_tools(&mut self) {
        let Tools { search, problems, comparison: compared, group_query, .. } = std::mem::take(&mut self.tools);
        (self.annotations.heat_map, self.annotations.differences) = Default::default();
        self.search(search.text);
        self.select_group(group_query);
        if problems.is_some() {
            self.run_check();
        }
        if let Some(Comparison { label, old, .. }) = compared {
            self.start_job(move |scene, progress| Ok(comparison(label, old, scene, progress)));
        }
    }

    pub(super) fn browse(&mut self, purpose: Browse) {
        // macOS wants the dialog begun on this thread; only the waiting happens elsewhere.
        let dialog = rfd::AsyncFileDialog::new();
        let chosen: std::pin::Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match purpose {
            Browse::LevelFile | Browse::Baseline => Box::pin(dialog.pick_file()),
            Browse::LevelFolder | Browse::Export(_) => Box::pin(dialog.pick_folder()),
        };
        self.tools.dialog = Some(Job::start(&self.ui, move |_| {
            Ok(pollster::block_on(chosen).map(|handle| purpose.request(handle.path().into())))
        }));
    }

    pub(super) fn poll_tools(&mut self) {
        if let Some(Ok(Some(request))) = Job::finish(&mut self.tools.dialog) {
            self.apply(request);
        }
        let finished: Vec<_> = self.tools.jobs.iter_mut().filter_map(Job::finish).collect();
        self.tools.jobs.retain(Option::is_some);
        for result in finished {
            match self.notices.accept(result) {
                Some(Finding::Problems(problems)) => self.tools.problems = Some(problems),
                Some(Finding::Budget(samples)) => {
                    self.tools.budget = Some(samples);
                    self.show_heat_map(true);
                }
                Some(Finding::Comparison(comparison)) => {
                    self.annotations.differences =
                        self.scene().map(|scene| comparison.decals(scene)).unwrap_or_default();
                    self.tools.comparison = Some(comparison);
                }
                Some(Finding::Exported(files)) => {
                    let first = files.first().map(|path| path.display().to_string()).unwrap_or_default();
                    self.notices.post(Tone::Info, format!("Exported {}: {first}", counted(files.len(), "file")));
                }
                None => {}
            }
        }
    }
}

fn comparison(label: String, old: Arc<Scene>, new: &Scene, progress: &Progress) -> Finding {
    progress.begin("comparing", 0);
    Finding::Comparison(Comparison { label, diff: Diff::between(&old, new), old })
}

impl Comparison {
    fn decals(&self, new: &Scene) -> Arc<[Decal]> {
        let decal = |scene: &Scene, id: QuadId, colour| Decal { corners: scene[id].corners, colour };
        let added = self.diff.added.iter().map(|&id| decal(new, id, legend::ADDED));
        let removed = self.diff.removed.iter().map(|&id| decal(&self.old, id, legend::REMOVED));
        added
            .chain(removed)
            .chain(self.diff.changed.iter().map(|change| decal(new, change.new, legend::CHANGED)))
            .collect()
    }
}
