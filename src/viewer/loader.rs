//! Loads levels off the UI thread, one at a time. Until a new level is whole, the old one stays up.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::document::{OpenDocument, key_of};
use super::platform::{self, Reading, Watch};
use super::settings::{LevelKey, Settings};
use crate::import::{Catalog, ImportedLevel, LevelEntry, LoadOptions};
use crate::render::{Gpu, Predecessor};
use crate::scene::{Camera, World};
use crate::support::job::Job;
use crate::support::memory;
use crate::support::progress::Progress;
use crate::view::View;
use crate::view::options::ViewOptions;
use crate::viewport::Viewport;

pub struct Loader {
    /// The levels on offer, even while none of them has loaded.
    pub catalog: Catalog,
    pub options: LoadOptions,
    job: Option<Job<Result<LoadAttempt>>>,
    /// Starts once the job that it supersedes has stopped, so that only one world is ever being built.
    waiting: Option<LoadRequest>,
    watch: Option<Watch>,
}

pub struct LoadRequest {
    pub address: LevelAddress,
    pub reason: LoadReason,
}

pub enum LevelAddress {
    Listed(usize),
    /// The open level again, whatever has been listed since.
    Entry(LevelEntry),
    /// What was opened together. With nothing, the built-in level.
    Paths {
        paths: Vec<PathBuf>,
        level: Option<String>,
    },
}

pub enum LoadReason {
    /// With the view and the older build that the command line gave.
    Visit { view: Option<Box<ViewOptions>>, baseline: Option<PathBuf> },
    /// Asked for; whatever can be read is shown.
    Reload,
    /// The files changed, and may be half written. More losses than the old world had are taken for that.
    /// What has not changed is shared with it.
    FilesChanged(Predecessor),
}

pub struct LoadedLevel {
    pub document: OpenDocument,
    pub reason: LoadReason,
    /// Where a visit starts.
    pub view: View,
    /// What went wrong without stopping it.
    pub complaint: Option<anyhow::Error>,
    /// The device that it was uploaded to.
    pub gpu: Gpu,
    inputs: BTreeSet<PathBuf>,
}

/// The levels at a path stay on offer, though the one that was tried does not load.
struct LoadAttempt {
    catalog: Option<Catalog>,
    arrival: Result<LoadedLevel>,
}

/// All that a load needs of the window, copied for its thread.
struct LoadContext {
    catalog: Catalog,
    options: LoadOptions,
    gpu: Gpu,
    view: View,
    settings: Settings,
}

impl LoadRequest {
    pub fn visit(address: LevelAddress) -> Self {
        Self::visit_at(address, None)
    }

    pub fn visit_at(address: LevelAddress, view: Option<ViewOptions>) -> Self {
        Self { address, reason: LoadReason::Visit { view: view.map(Box::new), baseline: None } }
    }
}

impl Loader {
    pub fn new(catalog: Catalog, options: LoadOptions) -> Self {
        memory::keep_large_blocks_apart();
        Self { catalog, options, job: None, waiting: None, watch: None }
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.job.as_ref().map(Job::progress)
    }

    pub fn order(&mut self, order: LoadRequest) {
        if let Some(job) = &self.job {
            job.progress().cancel();
        }
        self.waiting = Some(order);
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some() || self.waiting.is_some()
    }

    /// A change during a load waits for it, since the load may have read the files too early.
    pub fn files_changed(&mut self) -> bool {
        !self.is_busy() && self.watch.as_mut().is_some_and(Watch::has_fired)
    }

    pub fn poll(
        &mut self,
        ui: &egui::Context,
        gpu: &Gpu,
        view: &View,
        settings: &Settings,
    ) -> Option<Result<LoadedLevel>> {
        let attempt = Job::take_finished(&mut self.job).filter(|_| self.waiting.is_none());
        let mut result = attempt.map(|attempt| self.take_catalog(attempt?));
        if let Some(order) = self.waiting.take_if(|_| self.job.is_none()) {
            release_memory(gpu);
            let context = LoadContext {
                catalog: self.catalog.clone(),
                options: self.options.clone(),
                gpu: gpu.clone(),
                view: view.clone(),
                settings: settings.clone(),
            };
            let reading = match &order.address {
                LevelAddress::Listed(index) => {
                    Reading::Level(self.catalog.levels[*index].source.clone(), self.options.clone())
                }
                LevelAddress::Entry(entry) => Reading::Level(entry.source.clone(), self.options.clone()),
                LevelAddress::Paths { paths, .. } if paths.is_empty() => Reading::Nothing,
                LevelAddress::Paths { paths, level } => {
                    Reading::Place(paths.clone(), level.clone(), self.options.clone())
                }
            };
            self.job = Some(platform::read(ui, reading, move |progress| context.attempt(order, progress)));
        }
        if let Some(Ok(arrival)) = &mut result {
            let watched = self.watch_files(std::mem::take(&mut arrival.inputs), ui);
            arrival.complaint =
                arrival.complaint.take().or(watched.context("changes on disk will not be noticed").err());
        }
        result
    }

    fn take_catalog(&mut self, LoadAttempt { catalog, arrival }: LoadAttempt) -> Result<LoadedLevel> {
        if let Some(catalog) = catalog {
            self.catalog = catalog;
        }
        arrival
    }

    fn watch_files(&mut self, inputs: BTreeSet<PathBuf>, ui: &egui::Context) -> Result<()> {
        if inputs.is_empty() {
            self.watch = None;
        } else if self.watch.is_none() {
            self.watch = Some(Watch::new(ui)?);
        }
        self.watch.as_mut().map_or(Ok(()), |watch| watch.aim_at(&inputs))
    }
}

/// Hands what a dropped world held back to the system.
pub fn release_memory(gpu: &Gpu) {
    gpu.collect_garbage();
    memory::release_freed();
}

impl LoadContext {
    fn attempt(self, LoadRequest { address, reason }: LoadRequest, progress: &Progress) -> Result<LoadAttempt> {
        let (catalog, entry) = match address {
            LevelAddress::Listed(index) => (None, Ok(self.catalog.levels[index].clone())),
            LevelAddress::Entry(entry) => (None, Ok(entry)),
            LevelAddress::Paths { paths, level } => {
                let catalog = Catalog::open(&paths, &self.options.data)?;
                let entry = catalog.choose_or_first(level.as_deref()).map(|index| catalog.levels[index].clone());
                (Some(catalog), entry)
            }
        };
        Ok(LoadAttempt { catalog, arrival: entry.and_then(|entry| self.load(entry, reason, progress)) })
    }

    fn load(self, entry: LevelEntry, reason: LoadReason, progress: &Progress) -> Result<LoadedLevel> {
        let earlier =
            if let LoadReason::FilesChanged(earlier) = &reason { earlier.clone() } else { Default::default() };
        let old_world = earlier.world();
        let mut loaded = entry.source.load_after(old_world.as_deref(), &self.options, progress);
        if let Some(losses) = old_world.map(|world| world.losses) {
            let whole =
                |loaded: ImportedLevel| match loaded.world.warnings.first().filter(|_| loaded.world.losses > losses) {
                    Some(warning) => bail!("{warning}"),
                    None => Ok(loaded),
                };
            loaded = loaded
                .and_then(whole)
                .context("the level changed on disk but is not whole, so the old one stays (F5 tries anyway)");
        }
        let ImportedLevel { world, inputs } = loaded?;
        let key = key_of(&entry, &world);
        // Strict streaming stays in the room where it starts, so the view comes before the upload.
        let (view, complaint) = match &reason {
            LoadReason::Visit { view, .. } => self.first_view(&world, &key, view.as_deref()),
            _ => (self.view.clone(), None),
        };
        progress.proceed()?;
        progress.begin("uploading", 0);
        let mut viewport = Viewport::after(earlier, &self.gpu, Arc::new(world));
        viewport.load(&view.clone().into());
        let document = OpenDocument { viewport, entry, key, is_frozen: false };
        Ok(LoadedLevel { document, reason, view, complaint, gpu: self.gpu, inputs })
    }

    /// As the command line says, else where the last visit ended, else at the world's own start.
    fn first_view(&self, world: &World, key: &LevelKey, given: Option<&ViewOptions>) -> (View, Option<anyhow::Error>) {
        let remembered = || ViewOptions::from_text(self.settings.last_view(key)?).ok();
        let options = given.cloned().or_else(remembered);
        let mut view = options.as_ref().map_or_else(|| self.view.carried_over(world), |options| options.resolve(world));
        // A camera that is given must show what it showed to whoever took it, and the usual field of view is not spelled out.
        let is_fixed =
            given.is_some_and(|given| given.camera.is_some()) || options.is_some_and(|options| options.fov.is_some());
        if !is_fixed && view.camera.fov == Camera::GAME_FOV {
            view.camera.fov = self.settings.preferences.fov as f32;
        }
        let complaint = given.and_then(|_| view.check_against(world).err());
        (view, complaint)
    }
}
