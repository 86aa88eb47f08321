//! Loads levels off the UI thread, one at a time. Until a new level is whole, the old one stays up.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::document::{OpenDocument, key_of};
use super::kept_edits::EditKeeper;
use super::platform::{Watch, breathe};
use super::settings::{LevelKey, Settings};
use super::task::{FoundLevel, LoadOutput, LoadTarget, LoadTask, Task};
use crate::edit::Entry;
use crate::edit::file::EditsFile;
use crate::import::{Catalog, LevelEntry, LoadOptions, Purpose, Workshop};
use crate::render::{Gpu, Predecessor};
use crate::scene::{Camera, World};
use crate::support::job::Job;
use crate::support::memory;
use crate::support::progress::Progress;
use crate::support::system::CAN_BLOCK;
use crate::view::View;
use crate::view::options::ViewOptions;
use crate::viewport::Viewport;

pub struct Loader {
    /// The levels that the user can choose from, even while none of them has loaded.
    pub catalog: Catalog,
    /// Its scripts are only for the levels of `first_catalog`. See [`Self::options_for`].
    options: LoadOptions,
    /// The levels at the paths that the window was started with.
    first_catalog: Catalog,
    job: Option<Job<Result<LoadAttempt>>>,
    /// The next load. It starts once the job that it supersedes has stopped, so that only one world is built at a time.
    waiting: Option<LoadRequest>,
    watch: Option<Watch>,
}

pub struct LoadRequest {
    pub address: LevelAddress,
    pub reason: LoadReason,
    pub edits: Vec<Entry>,
    /// Whether Edit mode is on.
    pub is_editing: bool,
}

pub enum LevelAddress {
    Listed(usize),
    /// A level that is known already, whether or not it is still listed.
    Entry(LevelEntry),
    /// The paths that were opened together. An empty list means the built-in level.
    Paths {
        paths: Vec<PathBuf>,
        level: Option<String>,
    },
}

pub enum LoadReason {
    /// A level is being opened, with any view and older build that a command line or a link gave.
    Visit { view: Option<Box<ViewOptions>>, baseline: Option<PathBuf> },
    /// The user asked for a reload, so whatever can be read is shown.
    Reload,
    /// The files changed on disk, and may be half written. The new world shares what is unchanged with the old one.
    FilesChanged(Predecessor),
    /// Edit mode needs more of the files than the last load read.
    Editing(Predecessor),
}

pub struct LoadedLevel {
    pub document: OpenDocument,
    pub workshop: Option<Arc<Workshop>>,
    pub reason: LoadReason,
    /// The view to start at.
    pub view: View,
    /// An error that did not stop the load.
    pub complaint: Option<anyhow::Error>,
    /// The device that the world was uploaded to.
    pub gpu: Gpu,
    inputs: BTreeSet<PathBuf>,
}

/// The result of a load. The levels at a path are listed even if the one that was tried does not load.
struct LoadAttempt {
    catalog: Option<Catalog>,
    level: Result<LoadedLevel>,
}

/// A copy of what the window has, for choosing the first view and uploading the world.
struct LoadContext {
    gpu: Gpu,
    view: View,
    settings: Settings,
}

impl LoadReason {
    fn predecessor(&self) -> Predecessor {
        if let Self::FilesChanged(earlier) | Self::Editing(earlier) = self {
            earlier.clone()
        } else {
            Predecessor::default()
        }
    }
}

impl LoadRequest {
    pub fn visit(address: LevelAddress) -> Self {
        Self::visit_at(address, None)
    }

    pub fn visit_at(address: LevelAddress, view: Option<ViewOptions>) -> Self {
        Self::unedited(address, LoadReason::Visit { view: view.map(Box::new), baseline: None })
    }

    pub fn unedited(address: LevelAddress, reason: LoadReason) -> Self {
        Self { address, reason, edits: Vec::new(), is_editing: false }
    }
}

impl Loader {
    pub fn new(catalog: Catalog, options: LoadOptions) -> Self {
        memory::keep_large_blocks_apart();
        Self { first_catalog: catalog.clone(), catalog, options, job: None, waiting: None, watch: None }
    }

    /// The options that a level is loaded with. `--scripts` does not follow the user to other files.
    pub fn options_for(&self, entry: &LevelEntry) -> LoadOptions {
        self.options_with_scripts(self.first_catalog.levels.contains(entry))
    }

    fn options_with_scripts(&self, keeps_scripts: bool) -> LoadOptions {
        LoadOptions { scripts: self.options.scripts.clone().filter(|_| keeps_scripts), ..self.options.clone() }
    }

    pub fn variant(&self) -> usize {
        self.options.variant
    }

    pub fn set_variant(&mut self, variant: usize) {
        self.options.variant = variant;
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.job.as_ref().map(Job::progress)
    }

    pub fn order(&mut self, request: LoadRequest) {
        if let Some(job) = &self.job {
            job.progress().cancel();
        }
        self.waiting = Some(request);
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some() || self.waiting.is_some()
    }

    /// The level's files and folders that have changed. A change during a load is reported after that load, which may have read
    /// the files too early.
    pub fn changed_files(&mut self) -> Option<BTreeSet<PathBuf>> {
        if self.is_busy() { None } else { self.watch.as_mut()?.take_change() }
    }

    /// Starts the load that is waiting, if it can start, and returns the result of one that has finished.
    pub fn poll(
        &mut self,
        ui: &egui::Context,
        gpu: &Gpu,
        view: &View,
        settings: &Settings,
        keeper: &EditKeeper,
    ) -> Option<Result<LoadedLevel>> {
        let finished = Job::take_finished(&mut self.job);
        if let Some(request) = self.waiting.take_if(|_| self.job.is_none()) {
            // A load that was superseded may hold a whole world.
            drop(finished);
            release_memory(gpu);
            let context = LoadContext { gpu: gpu.clone(), view: view.clone(), settings: settings.clone() };
            self.job = Some(self.start(request, context, keeper, ui));
            return None;
        }
        Some(finished?.and_then(|attempt| self.accept(attempt, ui)))
    }

    fn start(
        &self,
        request: LoadRequest,
        context: LoadContext,
        keeper: &EditKeeper,
        ui: &egui::Context,
    ) -> Job<Result<LoadAttempt>> {
        let LoadRequest { address, reason, edits, is_editing } = request;
        let target = match address {
            LevelAddress::Listed(index) => LoadTarget::Entry(self.catalog.levels[index].clone()),
            LevelAddress::Entry(entry) => LoadTarget::Entry(entry),
            LevelAddress::Paths { paths, level } => LoadTarget::Search { paths, level },
        };
        let options = match &target {
            LoadTarget::Entry(entry) => self.options_for(entry),
            LoadTarget::Search { paths, .. } => self.options_with_scripts(*paths == self.first_catalog.paths),
        };
        let edits = match (&reason, &target) {
            (LoadReason::Visit { .. }, LoadTarget::Entry(entry)) => keeper.expected(entry, &context.settings),
            _ => edits,
        };
        let purpose = if is_editing { Purpose::Edit } else { Purpose::Show };
        let options = LoadOptions { edits: EditsFile { label: String::new(), entries: edits }, purpose, ..options };
        let earlier = reason.predecessor().world();
        let earlier_losses =
            earlier.as_ref().filter(|_| matches!(reason, LoadReason::FilesChanged(_))).map(|world| world.load.losses);
        let task = Task::Load(LoadTask { target, options, earlier });
        task.start_then(ui, async move |LoadOutput { catalog, level }, progress| {
            let mut level = level.map_err(anyhow::Error::msg);
            if let Some(losses) = earlier_losses {
                level = level
                    .and_then(|level| refuse_new_losses(level, losses))
                    .context("the level changed on disk but is not whole, so the old one stays");
            }
            let level = async { context.upload(level?, reason, progress).await }.await;
            Ok(LoadAttempt { catalog, level })
        })
    }

    fn accept(&mut self, attempt: LoadAttempt, ui: &egui::Context) -> Result<LoadedLevel> {
        if let Some(catalog) = attempt.catalog {
            if catalog.paths == self.first_catalog.paths {
                self.first_catalog = catalog.clone();
            }
            self.catalog = catalog;
        }
        let mut level = attempt.level?;
        if let Err(error) = self.watch_files(std::mem::take(&mut level.inputs), ui) {
            level.complaint.get_or_insert(error.context("changes on disk will not be noticed"));
        }
        Ok(level)
    }

    fn watch_files(&mut self, inputs: BTreeSet<PathBuf>, ui: &egui::Context) -> Result<()> {
        if inputs.is_empty() {
            self.watch = None;
        } else if self.watch.is_none() {
            self.watch = Some(Watch::new(ui)?);
        }
        self.watch.as_mut().map_or(Ok(()), |watch| watch.set_inputs(&inputs))
    }
}

/// Returns the memory of a dropped world to the system.
pub fn release_memory(gpu: &Gpu) {
    gpu.collect_garbage();
    memory::release_freed();
}

/// Refuses a world with more unreadable data than the previous one had, since its files may be half written.
fn refuse_new_losses(level: FoundLevel, earlier_losses: usize) -> Result<FoundLevel> {
    match level.world.load.warnings.first() {
        Some(warning) if level.world.load.losses > earlier_losses => {
            bail!("F5 would open it with this warning: {warning}")
        }
        _ => Ok(level),
    }
}

impl LoadContext {
    async fn upload(self, level: FoundLevel, reason: LoadReason, progress: &Progress) -> Result<LoadedLevel> {
        let FoundLevel { entry, world, workshop, inputs } = level;
        let key = key_of(&entry, &world);
        // Strict streaming stays in the room where it starts, so the view comes before the upload.
        let (view, complaint) = match &reason {
            LoadReason::Visit { view, .. } => self.first_view(&world, &key, view.as_deref()),
            _ => (self.view.clone(), None),
        };
        progress.proceed()?;
        progress.begin("uploading", 0);
        let simulation = view.time.simulate(&world);
        let mut viewport = Viewport::after(reason.predecessor(), &self.gpu, world);
        let mut images = Vec::new();
        // A page uploads on the thread that answers the user, so it pauses in between.
        if !CAN_BLOCK && view.display.stream.is_none() {
            for batch in viewport.buffers.uploader().upload_images_in_batches() {
                images.push(batch);
                breathe().await;
            }
        }
        viewport.load(&view, simulation.state());
        let document = OpenDocument { viewport, simulation, entry, key };
        Ok(LoadedLevel { document, workshop, reason, view, complaint, gpu: self.gpu, inputs })
    }

    /// The view that was given, or else the one that the last visit ended with, or else the world's own start.
    fn first_view(&self, world: &World, key: &LevelKey, given: Option<&ViewOptions>) -> (View, Option<anyhow::Error>) {
        let remembered = || ViewOptions::from_text(self.settings.last_view(key)?).ok();
        let options = given.cloned().or_else(remembered);
        let mut view = options.as_ref().map_or_else(|| self.view.carried_over(world), |options| options.resolve(world));
        // A shared view omits the default field of view, so the preference must not change what such a view shows.
        let is_fixed =
            given.is_some_and(|given| given.camera.is_some()) || options.is_some_and(|options| options.fov.is_some());
        if !is_fixed && view.camera.fov == Camera::GAME_FOV {
            view.camera.fov = self.settings.preferences.fov as f32;
        }
        let complaint = given.and_then(|_| view.check_against(world).err());
        (view, complaint)
    }
}
