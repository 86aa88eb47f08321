//! Opening and reloading levels. Until a new level is whole, the old one stays up.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::{Baseline, OpenLevel, Tone, Workbench};
use crate::analysis::diff::outline;
use crate::import::Catalog;
use crate::render::{Pace, Stage};
use crate::scene::{Camera, Scene, Target};
use crate::view::View;
use crate::view::options::ViewOptions;
use crate::viewer::job::Job;
use crate::viewer::watch::Watch;

pub struct Arrival {
    catalog: Catalog,
    index: usize,
    stage: Stage,
    occasion: Occasion,
}

enum Occasion {
    Launch {
        view: Box<ViewOptions>,
        baseline: Option<PathBuf>,
    },
    Open,
    /// Asked for; whatever can be read is shown.
    Reload,
    /// The files changed, and may be half written. More losses than the old scene had are taken for that.
    FilesChanged {
        losses: usize,
    },
}

impl Workbench {
    pub(super) fn load_first(&mut self, index: usize, view: ViewOptions, baseline: Option<PathBuf>) {
        self.view.stream = view.stream;
        self.load_listed(index, Occasion::Launch { view: view.into(), baseline });
    }

    pub(super) fn open_path(&mut self, path: Option<PathBuf>) {
        self.load(Occasion::Open, move || {
            let catalog = Catalog::open(path.as_deref())?;
            catalog.choose_or_first(None).map(|index| (catalog, index))
        });
    }

    pub(super) fn open_listed(&mut self, index: usize) {
        self.load_listed(index, Occasion::Open);
    }

    pub(super) fn reload(&mut self) {
        self.load_again(Occasion::Reload);
    }

    fn load_again(&mut self, occasion: Occasion) {
        if let Some(level) = &self.level {
            self.load_listed(level.index, occasion);
        }
    }

    fn load_listed(&mut self, index: usize, occasion: Occasion) {
        let catalog = self.catalog.clone();
        self.load(occasion, move || Ok((catalog, index)));
    }

    fn load(&mut self, occasion: Occasion, locate: impl FnOnce() -> Result<(Catalog, usize)> + Send + 'static) {
        let (options, new_stage, view) = (self.load_options.clone(), Stage::factory(&self.renderer), self.view.clone());
        self.loading = Some(Job::start(&self.ui, move |progress| {
            let (catalog, index) = locate()?;
            let mut loaded = catalog.levels[index].source.load(&options, progress);
            if let Occasion::FilesChanged { losses } = occasion {
                let whole = |scene: Scene| match scene.warnings.first().filter(|_| scene.losses > losses) {
                    Some(warning) => bail!("{warning}"),
                    None => Ok(scene),
                };
                loaded = loaded
                    .and_then(whole)
                    .context("the level changed on disk but is not whole, so the old one stays (F5 tries anyway)");
            }
            let mut stage = new_stage(Arc::new(loaded?));
            progress.begin("uploading", 0);
            stage.load(&view, Pace::Settled);
            Ok(Arrival { catalog, index, stage, occasion })
        }));
    }

    pub(super) fn poll_loading(&mut self) {
        match Job::finish(&mut self.loading) {
            Some(Ok(arrival)) => self.arrive(arrival),
            Some(Err(error)) => self.notices.post_load_failure(&error),
            None => {}
        }
        // A change during a load waits for it, since the load may have read the files too early.
        if let Some(level) = self.level.as_mut().filter(|_| self.loading.is_none())
            && level.watch.as_mut().is_some_and(|watch| watch.has_settled(&self.ui))
        {
            let losses = level.scene().losses;
            self.load_again(Occasion::FilesChanged { losses });
        }
    }

    fn arrive(&mut self, Arrival { catalog, index, stage, occasion }: Arrival) {
        self.save();
        self.notices.clear_load_failure();
        let (scene, entry) = (stage.scene.clone(), catalog.levels[index].clone());
        let source = entry.source.clone();
        let key = super::remembering::key_of(&source);
        let mut old = self.level.replace(OpenLevel { stage, entry, index, key, watch: None });
        self.catalog = catalog;
        scene.warnings.iter().for_each(|warning| self.notices.post(Tone::Warning, warning));
        self.modes.freezes_culling = false;
        self.invalidate_picture();

        let kept_watch = match occasion {
            Occasion::Launch { view, baseline } => {
                self.enter(&scene, Some(*view).filter(|view| *view != ViewOptions::default()));
                baseline.into_iter().for_each(|path| self.compare(Baseline::Path(path)));
                None
            }
            Occasion::Open => {
                self.enter(&scene, None);
                None
            }
            Occasion::Reload | Occasion::FilesChanged { .. } => {
                let selection = old.as_ref().zip(self.annotations.selection);
                self.annotations.selection =
                    selection.and_then(|(old, target)| carry_over(old.scene(), &scene, target));
                self.refresh_tools();
                self.notices.post(Tone::Info, "Reloaded");
                old.as_mut().and_then(|old| old.watch.take())
            }
        };
        let watch = kept_watch.or_else(|| {
            self.notices.accept(Watch::start(&source, &self.ui).context("changes on disk will not be noticed"))?
        });
        if let Some(level) = &mut self.level {
            level.watch = watch;
        }
    }

    /// Starts a visit: as the command line says, else where the last one ended, else at the scene's own start.
    fn enter(&mut self, scene: &Scene, given: Option<ViewOptions>) {
        (self.annotations, self.tools, self.chase) = Default::default();
        (self.modes.third_person, self.modes.measures) = (false, false);
        self.pilot.halt();
        let remembered = self.memory().and_then(|memory| ViewOptions::from_text(memory.last_view.as_ref()?).ok());
        let options = given.or(remembered);
        self.view = match &options {
            Some(options) => {
                self.notices.accept(options.resolve_strictly(scene)).unwrap_or_else(|| options.resolve(scene))
            }
            None => View { camera: scene.default_camera(), jello: None, plan: None, filter: None, ..self.view.clone() },
        };
        if options.is_none_or(|options| options.fov.is_none()) && self.view.camera.fov == Camera::GAME_FOV {
            self.view.camera.fov = self.store.settings.preferences.fov as f32;
        }
        self.remember_opened();
    }
}

/// The same thing in a new build. Compilers renumber quads, so a quad is found by its corners.
fn carry_over(old: &Scene, new: &Scene, target: Target) -> Option<Target> {
    match target {
        Target::Quad(id) => {
            let wanted = outline(&old[id]);
            let twins =
                new.quads_where(|quad| quad.bounds().overlaps(old[id].bounds().grown(0.1)) && outline(quad) == wanted);
            let same_index = (id.index() < new.quads.len()).then_some(id);
            twins.into_iter().min_by_key(|&twin| twin != id).or(same_index).map(Target::Quad)
        }
        Target::Entity(id) => (id.index() < new.entities.len()).then_some(target),
        Target::Volume(id) => (id.index() < new.volumes.all.len()).then_some(target),
    }
}
