//! Everything that the window knows. It hands each request to the part that it concerns.

mod cutscenes;
mod editing;
mod keeping;
mod keeping_edits;
mod level;
mod linking;
mod listening;
mod loading;
mod picture;
mod placing;
mod revising;
mod saving;
mod shooting;
mod time;
mod tools;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use winit::window::Window;

pub use self::level::{OpenLevel, OpeningStage};
use super::Launch;
use super::audio::Audio;
use super::camera::{SteeringContext, SteeringEvent};
use super::canvas::PictureCanvas;
use super::document::OpenDocument;
use super::kept_edits::EditKeeper;
use super::link::ViewLink;
use super::loader::{LevelAddress, LoadReason, LoadRequest, Loader};
use super::measure::MeasureTool;
use super::notices::{ErrorSource, NoticeLevel, Notices};
use super::path_editor::CameraPathEditor;
use super::platform;
use super::request::{Browse, Modes, Request, SelectRequest, SteerRequest, Tool};
use super::settings::Preferences;
use super::shots::Shots;
use super::store::Store;
use super::tools::WindowTools;
use super::undo::UndoHistory;
use crate::play::{InputAction, Setup, Simulation};
use crate::render::Renderer;
use crate::scene::World;
use crate::support::job::Job;
use crate::view::View;
use crate::view::options::ViewOptions;
use crate::viewport::Viewport;

pub struct Workbench {
    pub level: OpenLevel,
    pub window_tools: WindowTools,
    pub loader: Loader,
    pub canvas: PictureCanvas,
    pub audio: Audio,
    pub shots: Shots,
    pub store: Store,
    pub keeper: EditKeeper,
    pub notices: Notices,
    pub installs: Vec<PathBuf>,
    pub dialog: Option<FileDialog>,
    /// A link that waits for the user to open its level's files.
    pub awaited_link: Option<ViewLink>,
    /// The parent of file dialogs.
    pub window: Option<Arc<Window>>,
    pub wants_other_screen_size: bool,
    pub wants_to_quit: bool,
    is_playing: bool,
    /// Whether a player who walks into a trigger volume sets it off.
    fires_volumes: bool,
    hides_panels: bool,
    /// The link whose level is loading from the user's own files.
    pending_link: Option<linking::PendingLink>,
    history: UndoHistory,
    /// The camera paths of the other levels that have been open, by level. Steps of the undo history may
    /// belong to them.
    shelved_paths: HashMap<String, CameraPathEditor>,
    ui: egui::Context,
}

pub struct FileDialog {
    pub purpose: Browse,
    pub answer: Option<Job<anyhow::Result<Option<PathBuf>>>>,
}

impl Workbench {
    pub fn start(renderer: Renderer, ui: &egui::Context, mut launch: Launch) -> Self {
        let keeper = EditKeeper::new(launch.settings.clone(), launch.take_edits());
        let mut notices = Notices::new(launch.report);
        let mut store = Store::new(launch.settings);
        if let Err(error) = store.synchronise() {
            notices.post_error(ErrorSource::Settings, &error);
        }
        let mut loader = Loader::new(launch.catalog, launch.load_options);
        let view = (launch.view != ViewOptions::default()).then(|| launch.view.into());
        loader.order(LoadRequest::unedited(launch.first, LoadReason::Visit { view, baseline: launch.baseline }));
        Self {
            level: OpenLevel::none(ui),
            window_tools: WindowTools::new(ui),
            loader,
            canvas: PictureCanvas::new(renderer),
            audio: Audio::new(launch.opens_sound_device),
            shots: Shots::new(launch.screenshots),
            store,
            keeper,
            notices,
            installs: launch.installs,
            dialog: None,
            awaited_link: None,
            window: None,
            wants_other_screen_size: false,
            wants_to_quit: false,
            is_playing: true,
            fires_volumes: true,
            hides_panels: launch.hides_panels,
            pending_link: None,
            history: UndoHistory::default(),
            shelved_paths: HashMap::new(),
            ui: ui.clone(),
        }
    }

    pub fn world(&self) -> Option<&Arc<World>> {
        self.level.document.as_ref().map(OpenDocument::world)
    }

    pub fn modes(&self) -> Modes {
        let freezes_culling = self.level.document.as_ref().is_some_and(|document| document.frames().is_frozen());
        Modes {
            freezes_culling,
            animates: self.is_playing,
            fires_volumes: self.fires_volumes,
            hides_panels: self.hides_panels,
            has_sound: self.audio.is_on(),
        }
    }

    /// The speed of flight, in units a second.
    pub fn speed(&self) -> f32 {
        let suited =
            self.level.view.lens.plan.map_or(self.world().map_or(0.0, |world| world.scale.speed), |span| span / 2.0);
        suited * self.store.settings().preferences.speed as f32
    }

    /// The simulation that the picture shows: the user's own, or that of a recording while it plays.
    pub fn simulation(&self) -> Option<&Simulation> {
        self.level.controller.recorded_simulation().or(self
            .level
            .document
            .as_ref()
            .map(|document| &document.simulation))
    }

    /// The view to store or share. While time runs, its tick is left out.
    fn view_to_keep(&self, view: &View) -> View {
        let mut still = view.clone();
        if self.is_playing {
            still.time.tick = 0;
        }
        still.display.hides_screen |= view.time.play.is_some() && self.hides_screen();
        still
    }

    /// The level's current setup, which a check, a survey or an export starts from.
    pub fn setup(&self) -> Setup {
        self.level.document.as_ref().map(|document| document.simulation.setup(document.world())).unwrap_or_default()
    }

    /// Takes in what has happened since the last frame, and moves time on. It draws nothing.
    pub fn advance(&mut self) {
        if let Some(changed) = self.loader.changed_files() {
            self.take_up_changes(&changed);
        }
        match self.loader.poll(&self.ui, self.canvas.gpu(), &self.level.view, self.store.settings(), &self.keeper) {
            Some(Ok(loaded)) => self.open_loaded(loaded),
            Some(Err(error)) => self.fail_to_load(&error),
            None => {}
        }
        if let Some(answer) = self.dialog.as_mut().and_then(|dialog| Job::take_finished(&mut dialog.answer))
            && let Some(dialog) = self.dialog.take()
            && let Some(chosen) = self.notices.accept(answer)
        {
            if let Some(path) = chosen {
                self.apply(dialog.purpose.request(path));
            } else if let Some(advice) = platform::advice_for_empty_choice() {
                self.notices.post(NoticeLevel::Info, advice);
            }
        }
        self.window_tools.poll(&self.loader.catalog, &mut self.notices);
        if let Some(document) = &self.level.document {
            self.level.tools.poll(document.world(), &mut self.notices);
        }
        self.keep_answers_current();
        let elapsed = self.level.clock.lap();
        self.pass_time(elapsed);
        let saved = self.take_saved_mod();
        self.notices.accept(saved);
        let opened = self.take_opened_edits();
        self.notices.accept(opened);
        let advanced = self.take_opened_path();
        self.notices.accept(advanced);
        self.shots.deliver(self.canvas.gpu(), &self.ui, &mut self.notices);
        self.update_preview();
        self.notices.expire(&self.ui);
        if self.loader.progress().or(self.tool_progress()).is_some() {
            self.ui.request_repaint_after(Duration::from_millis(100));
        }
    }

    /// Carries on after the GPU was lost.
    pub fn use_renderer(&mut self, renderer: Renderer) {
        self.canvas = PictureCanvas::new(renderer);
        self.shots.preview.want(None);
        self.upload_again();
        self.notices.post(NoticeLevel::Warning, "the graphics device was lost, and has been started again");
    }

    fn upload_again(&mut self) {
        if let Some(document) = &mut self.level.document {
            document.viewport = Viewport::new(self.canvas.gpu(), document.world().clone());
        }
    }

    pub fn apply(&mut self, request: Request) {
        match request {
            Request::Open(path) => self.open(vec![path]),
            Request::OpenTogether(paths) => self.open(paths),
            Request::OpenBuiltIn => self.open(Vec::new()),
            Request::OpenListed(index) => self.loader.order(LoadRequest::visit(LevelAddress::Listed(index))),
            Request::Browse(purpose) => {
                self.dialog = Some(FileDialog {
                    answer: Some(platform::browse(&self.ui, self.window.as_ref(), &purpose)),
                    purpose,
                });
            }
            Request::Reload => {
                self.notices.start_afresh();
                self.reload(LoadReason::Reload);
            }
            Request::SetVariant(variant) => {
                self.loader.set_variant(variant);
                self.reload(LoadReason::Reload);
            }
            Request::ToggleFullScreen => self.wants_other_screen_size = true,
            Request::Quit => self.quit(),
            Request::Complain(message) => self.notices.post(NoticeLevel::Error, message),
            Request::Inform(message) => self.notices.post(NoticeLevel::Info, message),
            Request::Dismiss(index) => self.notices.dismiss(index),

            Request::SetView(view) => self.set_view(*view),
            Request::Toggle(show) => {
                self.level.view.display.show.set(show, !self.level.view.display.show.contains(show));
            }
            Request::SetModes(modes) => self.set_modes(modes),
            Request::SetPreferences(preferences) => self.store.set_preferences(&preferences),
            Request::SetLayout(layout) => self.store.set_layout(&layout),
            Request::Bind { action, chord } => self.bind(action, chord),
            Request::RestoreKeys => self.restore_keys(),
            Request::KeepPath => self.keep_path(),
            Request::Retrace(direction) if self.retraces_the_level(direction) => self.retrace_edit(direction),
            Request::Retrace(direction) => self.retrace(direction),
            Request::Resize { pixels, is_dense } => {
                self.canvas.pixels = pixels;
                self.canvas.is_dense = is_dense;
            }
            Request::InsetCards(inset) => self.canvas.card_inset = inset,
            Request::Uncover(pixels) => self.canvas.uncovered = pixels,

            Request::Click { at, adds } => {
                self.level.clicked_at = Some(at);
                self.click(at, adds);
            }
            Request::UseTool(tool) => self.measure_with(tool),
            Request::TogglePlay => self.set_modes(Modes { animates: !self.is_playing, ..self.modes() }),
            Request::ToggleSound => self.set_modes(Modes { has_sound: !self.audio.is_on(), ..self.modes() }),
            Request::Swing(door) => self.swing(door),
            Request::Command { particle, verb } => self.give_input(InputAction::Command { particle, verb }),
            Request::Act { thing, act } => self.give_input(InputAction::Act { thing, act }),
            Request::Fire(fired) => self.fire(fired),
            Request::UndoFiring => self.rewrite(Simulation::undo_firing),

            Request::CopyView => self.copy_view(),
            Request::AddBookmark(name) => self.add_bookmark(name),
            Request::RemoveBookmark { level, name } => self.remove_bookmark(&level, &name),
            Request::Follow(link) => self.follow(link),
            Request::DropLink { goes_anyway } => self.drop_link(goes_anyway),

            Request::Cutscene(request) => self.direct(request),
            Request::Steer(request) => self.steer(request),
            Request::Select(request) => self.select(request),
            Request::Edit(request) => self.edit(request),
            Request::Place(request) => self.place(request),
            Request::Keep(request) => {
                let applied = self.apply_to_kept(request);
                self.notices.accept(applied);
            }
            Request::Verify => self.window_tools.verify(self.loader.catalog.paths.clone()),
            Request::Work(request) => self.use_tool(request),
            Request::Path(request) => {
                let applied = self.apply_to_path(request);
                self.notices.accept(applied);
            }
            Request::Shoot(shot) => self.shoot(shot),
            Request::PreviewShot(shot) => self.shots.preview.want(shot),
            Request::Film(request) => {
                let started = self.start_film(request);
                self.notices.accept(started);
            }
        }
        self.ui.request_repaint();
    }

    fn steer(&mut self, request: SteerRequest) {
        if request == SteerRequest::PlayPath && self.level.path_editor.is_recording() {
            return self.notices.post(NoticeLevel::Info, "Stop recording before you play the path.");
        }
        if request.aims_at_something() {
            self.level.clicked_at = None;
        }
        if request.points_at_picture() {
            self.build_frame();
        }
        let Some(document) = &self.level.document else { return };
        let mut view = self.level.view.clone();
        let preferences = self.store.settings().preferences;
        let context = SteeringContext {
            world: document.world(),
            simulation: &document.simulation,
            frame: document.frames().frame(),
            pixels: self.canvas.pixels,
            uncovered: self.canvas.shot_size(),
            preferences: &preferences,
            selection: &self.level.selection,
            path: self.level.path_editor.path(),
        };
        match self.level.controller.steer(request, &mut view, context) {
            Ok(SteeringEvent::None) => {}
            Ok(SteeringEvent::RestartClock) => {
                view.time.tick = 0;
                self.is_playing = true;
                self.jump_to(view);
                return self.post_path_warnings();
            }
            Ok(SteeringEvent::TookView { stops_clock }) => {
                self.is_playing &= !stops_clock;
                if let Err(complaint) = view.check_against(document.world()) {
                    self.notices.post(NoticeLevel::Warning, complaint.to_string());
                }
                self.jump_to(view);
                return self.post_doubts();
            }
            Ok(SteeringEvent::SetSpeed(speed)) => {
                let speed = speed.clamp(*Preferences::SPEEDS.start(), *Preferences::SPEEDS.end());
                self.store.set_preferences(&Preferences { speed, ..preferences });
            }
            Err(error) => self.notices.post(NoticeLevel::Warning, format!("{error:#}")),
        }
        self.set_view(view);
    }

    fn select(&mut self, request: SelectRequest) {
        if request == SelectRequest::Nothing {
            self.level.measure_tool = MeasureTool::with(if self.level.measure_tool.points.is_empty() {
                Tool::Select
            } else {
                self.level.measure_tool.tool
            });
            self.level.tools.found.mark(None);
        }
        if let Some(document) = &self.level.document {
            self.level.selection.apply(request.clone(), document.world());
        }
    }

    fn post_doubts(&mut self) {
        for doubt in self.level.document.iter().flat_map(|document| document.simulation.doubts(document.world())) {
            self.notices.post(NoticeLevel::Warning, doubt);
        }
    }

    fn post_path_warnings(&mut self) {
        if let Some(document) =
            self.level.document.as_ref().filter(|_| self.level.controller.recorded_simulation().is_some())
        {
            for warning in self.level.path_editor.path().warnings_for(document.world()) {
                self.notices.post(NoticeLevel::Warning, warning);
            }
        }
    }

    /// Replaces the whole view and jumps to its tick. Unlike a move of the time slider, this keeps all that the user
    /// has done, whatever the tick.
    fn jump_to(&mut self, view: View) {
        let start = view.time.start();
        let tick = view.time.tick;
        self.take_view(view);
        self.level.furthest_tick = 0;
        self.rewrite(|simulation, world| {
            simulation.set_start(world, start);
            simulation.restart_at(world, tick);
        });
    }

    fn set_view(&mut self, view: View) {
        let start = view.time.start();
        let tick = view.time.tick;
        let old_tick = self.level.view.time.tick;
        let has_other_start = start != self.level.view.time.start();
        self.take_view(view);
        if has_other_start {
            self.rewrite(|simulation, world| simulation.set_start(world, start));
        }
        if tick != old_tick {
            self.seek(tick);
        }
        self.follow_simulation();
    }

    fn take_view(&mut self, view: View) {
        if let Some(document) = &self.level.document
            && !view.display.leaves_out_the_same_as(&self.level.view.display)
        {
            self.level.selection.drop_all_of(&view.display.left_out(document.world()));
        }
        self.level.theatre.change_play(&self.level.view.time.play, &view.time.play);
        self.level.view = view;
        self.store.save_soon();
    }

    fn set_modes(&mut self, modes: Modes) {
        let before = self.modes();
        self.fires_volumes = modes.fires_volumes;
        if modes.hides_panels != before.hides_panels {
            self.hides_panels = modes.hides_panels;
            self.store.save_soon();
        }
        if modes.has_sound != before.has_sound {
            self.audio.set_on(modes.has_sound, &self.ui);
        }
        if modes.animates != before.animates {
            self.is_playing = modes.animates;
            self.store.save_soon();
        }
        if let Some(document) = self.level.document.as_mut().filter(|_| modes.freezes_culling != before.freezes_culling)
        {
            document.viewport.frames.freeze(modes.freezes_culling);
            self.canvas.invalidate();
        }
    }
}
