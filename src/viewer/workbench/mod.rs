//! Everything that the window knows. It hands each request to the part that it concerns.

mod keeping;
mod linking;
mod loading;
mod tools;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;
use winit::window::Window;

use super::Launch;
use super::camera::{Controller, SteeringContext, SteeringEvent};
use super::canvas::PictureCanvas;
use super::document::OpenDocument;
use super::link::ViewLink;
use super::loader::{LevelAddress, LoadReason, LoadRequest, Loader};
use super::measure::MeasureTool;
use super::notices::{ErrorSource, NoticeLevel, Notices};
use super::path_editor::CameraPathEditor;
use super::platform;
use super::request::{Browse, Modes, Request, SelectRequest, ShotRequest, SteerRequest, Tool};
use super::selection::Selection;
use super::settings::Preferences;
use super::shots::Shots;
use super::store::Store;
use super::timeline::Timeline;
use super::tools::{LevelTools, WindowTools};
use super::undo::UndoHistory;
use super::what_if::WhatIf;
use crate::frame::FrameInput;
use crate::overlay::Annotations;
use crate::play::{Interventions, ScriptedState, Setup};
use crate::render::Renderer;
use crate::scene::{ThingId, World};
use crate::support::job::Job;
use crate::view::options::ViewOptions;
use crate::view::{Display, Time, View};
use crate::viewport::Viewport;
use crate::visibility::pick;

pub struct Workbench {
    pub document: Option<OpenDocument>,
    pub view: View,
    pub controller: Controller,
    pub selection: Selection,
    pub measure_tool: MeasureTool,
    pub path_editor: CameraPathEditor,
    pub timeline: Timeline,
    pub what_if: WhatIf,
    pub tools: LevelTools,
    pub window_tools: WindowTools,
    pub loader: Loader,
    pub canvas: PictureCanvas,
    pub shots: Shots,
    pub store: Store,
    pub notices: Notices,
    pub installs: Vec<PathBuf>,
    pub dialog: Option<FileDialog>,
    /// Its level is not at hand yet.
    pub awaited_link: Option<ViewLink>,
    /// The parent of file dialogs.
    pub window: Option<Arc<Window>>,
    pub wants_other_screen_size: bool,
    pub wants_to_quit: bool,
    /// A reload is running, or has failed.
    pub is_behind_its_files: bool,
    hides_panels: bool,
    /// The link whose level is loading from the user's own files.
    pursuit: Option<linking::PendingLink>,
    history: UndoHistory,
    /// Of the other levels that have been open. The history's steps belong to these.
    shelved_paths: HashMap<String, CameraPathEditor>,
    ui: egui::Context,
}

pub struct FileDialog {
    pub purpose: Browse,
    pub answer: Option<Job<anyhow::Result<Option<PathBuf>>>>,
}

impl Workbench {
    pub fn start(renderer: Renderer, ui: &egui::Context, launch: Launch) -> Self {
        let mut notices = Notices::new(launch.report);
        let mut timeline = Timeline::default();
        timeline.set_playing(true, 0);
        let mut store = Store::new(launch.settings);
        if let Err(error) = store.synchronise() {
            notices.post_error(ErrorSource::Settings, &error);
        }
        let mut loader = Loader::new(launch.catalog, launch.load_options);
        let view = (launch.view != ViewOptions::default()).then(|| launch.view.into());
        loader.order(LoadRequest {
            address: launch.first,
            reason: LoadReason::Visit { view, baseline: launch.baseline },
        });
        Self {
            document: None,
            view: View::default(),
            controller: Controller::default(),
            selection: Selection::default(),
            measure_tool: MeasureTool::default(),
            path_editor: CameraPathEditor::default(),
            timeline,
            what_if: WhatIf::default(),
            tools: LevelTools::new(ui),
            window_tools: WindowTools::new(ui),
            loader,
            canvas: PictureCanvas::new(renderer),
            shots: Shots::new(launch.screenshots),
            store,
            notices,
            installs: launch.installs,
            dialog: None,
            awaited_link: None,
            window: None,
            wants_other_screen_size: false,
            wants_to_quit: false,
            is_behind_its_files: false,
            hides_panels: launch.hides_panels,
            pursuit: None,
            history: UndoHistory::default(),
            shelved_paths: HashMap::new(),
            ui: ui.clone(),
        }
    }

    pub fn world(&self) -> Option<&Arc<World>> {
        self.document.as_ref().map(OpenDocument::world)
    }

    pub fn modes(&self) -> Modes {
        let freezes_culling = self.document.as_ref().is_some_and(|document| document.is_frozen);
        Modes { freezes_culling, animates: self.timeline.is_playing(), hides_panels: self.hides_panels }
    }

    /// Units a second.
    pub fn speed(&self) -> f32 {
        let suited = self.view.lens.plan.map_or(self.world().map_or(0.0, |world| world.scale.speed), |span| span / 2.0);
        suited * self.store.settings().preferences.speed as f32
    }

    /// The view without the running clock.
    fn still(&self, view: &View) -> View {
        View {
            time: Time { tick: if self.timeline.is_playing() { 0 } else { view.time.tick }, ..view.time.clone() },
            ..view.clone()
        }
    }

    /// How the level stands. The doors that open for a walker are left out, since they shut again.
    pub fn setup(&self) -> Setup {
        let all_doors = self.view.time.doors;
        let is_moved = |&(door, frame): &(ThingId, u32)| {
            self.document.as_ref().is_some_and(|open| {
                let of_all =
                    all_doors.zip(open.world()[door].open_frame()).map(|(all, open_frame)| all.frame(open_frame));
                frame != of_all.unwrap_or(open.frames().situation().state[door].animation.opening)
            })
        };
        let moved_doors = self.timeline.doors_moved_by_hand().filter(is_moved).collect();
        Setup { scenario: self.view.scenario(), fired: self.what_if.fired().to_vec(), all_doors, moved_doors }
    }

    fn frame_input(&self) -> FrameInput {
        // A path would be in its own camera's way.
        let path = self.path_editor.drawing.iter().filter(|_| !self.controller.is_on_the_clock());
        let annotations = Annotations {
            selection: self.selection.items.clone(),
            group: self.selection.group.clone(),
            drawings: self
                .tools
                .drawings(&self.setup())
                .chain(&self.measure_tool.drawing)
                .chain(path)
                .cloned()
                .collect(),
            shows_target: self.controller.is_third_person(),
            is_dense: self.canvas.is_dense,
        };
        let interventions = Interventions {
            fired: self.what_if.fired(),
            doors: self.timeline.door_frames(),
            acts: self.timeline.acts.clone(),
        };
        let view = View {
            display: Display {
                quality: self.view.display.quality.in_window(self.canvas.gpu().is_software()),
                ..self.view.display.clone()
            },
            ..self.view.clone()
        };
        FrameInput { view, interventions, annotations }
    }

    /// Takes in what has happened since the last frame.
    pub fn advance(&mut self) {
        if self.loader.files_changed() {
            self.take_up_changes();
        }
        match self.loader.poll(&self.ui, self.canvas.gpu(), &self.view, self.store.settings()) {
            Some(Ok(arrival)) => self.arrive(arrival),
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
        let speed = self.speed();
        if let Some(frames) = self.document.as_ref().map(OpenDocument::frames) {
            self.tools.poll(frames.world(), &mut self.notices);
            if self.controller.advance(&mut self.view, frames, speed) {
                self.ui.request_repaint();
            }
            let near = self.controller.walk().map(|walk| walk.doors_near(frames.world(), frames.state()));
            self.timeline.hold_open(frames.world(), frames.state(), near.unwrap_or_default());
        }
        let advanced = self.advance_path();
        self.notices.accept(advanced);
        self.shots.deliver(self.canvas.gpu(), &self.ui, &mut self.notices);
        self.notices.expire(&self.ui);
        if self.loader.progress().or(self.tool_progress()).is_some() {
            self.ui.request_repaint_after(Duration::from_millis(100));
        }
    }

    /// Draws the world, unless the last picture still holds. Returns whether it drew.
    pub fn draw(&mut self) -> bool {
        let mut frame_input = self.frame_input();
        let Some(OpenDocument { viewport, .. }) = &mut self.document else { return false };
        let is_riding = self.controller.is_on_the_clock();
        let next_change = |canvas: &PictureCanvas, time: u32| if is_riding { Some(time) } else { canvas.changes_at };
        // The view's time moves on only when the picture does, so that a still world is not drawn again.
        let is_due = self
            .timeline
            .now()
            .zip(next_change(&self.canvas, self.view.time.tick))
            .is_some_and(|(now, next)| now >= next);
        let draws = is_due || self.canvas.is_stale(viewport, &frame_input);
        if draws {
            // Something that moves in view would otherwise put off saving for ever.
            if self.canvas.shows().is_none_or(|shown| {
                View { time: Time { tick: self.view.time.tick, ..shown.view.time.clone() }, ..shown.view.clone() }
                    != frame_input.view
            }) {
                self.store.save_soon();
            }
            self.view.time.tick = self.timeline.now().unwrap_or(self.view.time.tick);
            let tick = self.timeline.exactly_now().unwrap_or(self.view.time.tick as f32);
            self.controller.follow_clock(&mut self.view, &viewport.frames, tick);
            frame_input.view = View {
                display: Display { quality: frame_input.view.display.quality, ..self.view.display.clone() },
                ..self.view.clone()
            };

            let before = viewport.frames.situation().clone();
            self.notices.accept(self.canvas.draw(viewport, frame_input.clone()));
            if !Arc::ptr_eq(&before, viewport.frames.situation()) {
                self.measure_tool.refresh(&viewport.frames);
            }
        }
        // After drawing, for the counts, which the panels have already been painted without.
        if draws || self.timeline.is_swinging(&frame_input.interventions.doors) {
            self.ui.request_repaint();
        }
        let wait = next_change(&self.canvas, self.view.time.tick).and_then(|tick| self.timeline.time_until(tick));
        if let Some(wait) = wait {
            self.ui.request_repaint_after(wait);
        }
        draws
    }

    /// Carries on after the GPU was lost.
    pub fn use_renderer(&mut self, renderer: Renderer) {
        self.canvas = PictureCanvas::new(renderer);
        self.upload_again();
        self.notices.post(NoticeLevel::Warning, "the graphics device was lost, and has been started again");
    }

    fn upload_again(&mut self) {
        if let Some(document) = &mut self.document {
            document.viewport = Viewport::new(self.canvas.gpu(), document.world().clone());
            document.is_frozen = false;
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
                self.loader.options.variant = variant;
                self.reload(LoadReason::Reload);
            }
            Request::ToggleFullScreen => self.wants_other_screen_size = true,
            Request::Quit => self.quit(),
            Request::Complain(message) => self.notices.post(NoticeLevel::Error, message),
            Request::Dismiss(index) => self.notices.dismiss(index),

            Request::SetView(view) => self.set_view(*view),
            Request::Toggle(show) => self.view.display.show.set(show, !self.view.display.show.contains(show)),
            Request::SetModes(modes) => self.set_modes(modes),
            Request::SetPreferences(preferences) => self.store.set_preferences(&preferences),
            Request::SetLayout(layout) => self.store.set_layout(&layout),
            Request::Bind { action, chord } => self.bind(action, chord),
            Request::RestoreKeys => self.restore_keys(),
            Request::KeepPath => self.keep_path(),
            Request::Retrace(direction) => self.retrace(direction),
            Request::Resize { pixels, is_dense } => {
                self.canvas.pixels = pixels;
                self.canvas.is_dense = is_dense;
            }

            Request::Click { at, adds } => self.click(at, adds),
            Request::UseTool(tool) => self.measure_tool = MeasureTool::with(tool),
            Request::TogglePlay => self.set_modes(Modes { animates: !self.timeline.is_playing(), ..self.modes() }),
            Request::Swing(door) => self.swing(door),
            Request::Act(thing, clip) => _ = Arc::make_mut(&mut self.timeline.acts).insert(thing, clip),
            Request::Fire(fired) => {
                if let Some(document) = &self.document
                    && let Err(refusal) = self.what_if.fire(document.world(), &self.view.scenario(), fired)
                {
                    self.notices.post(NoticeLevel::Warning, refusal.to_string());
                }
            }
            Request::Undo => _ = self.what_if.steps.pop(),

            Request::CopyView => self.copy_view(),
            Request::AddBookmark(name) => self.add_bookmark(name),
            Request::RemoveBookmark { level, name } => self.remove_bookmark(&level, &name),
            Request::Follow(link) => self.follow(link),
            Request::DropLink { goes_anyway } => self.drop_link(goes_anyway),

            Request::Steer(request) => self.steer(request),
            Request::Select(request) => self.select(request),
            Request::Verify => self.window_tools.verify(self.loader.catalog.paths.clone()),
            Request::Work(request) => self.use_tool(request),
            Request::Path(request) => {
                let applied = self.apply_to_path(request);
                self.notices.accept(applied);
            }
            Request::Shoot(shot) => self.shoot(shot),
        }
        self.ui.request_repaint();
    }

    fn steer(&mut self, request: SteerRequest) {
        if matches!(
            request,
            SteerRequest::Grab(_) | SteerRequest::Zoom { .. } | SteerRequest::GlideTo(_) | SteerRequest::DropIn(_)
        ) {
            self.draw();
        }
        let Some(document) = &self.document else { return };
        let mut view = self.view.clone();
        let preferences = self.store.settings().preferences;
        let scene = SteeringContext {
            frames: document.frames(),
            pixels: self.canvas.pixels,
            preferences: &preferences,
            selection: &self.selection,
            path: self.path_editor.path(),
        };
        match self.controller.steer(request, &mut view, scene) {
            Ok(SteeringEvent::None) => {}
            Ok(SteeringEvent::RestartClock) => {
                view.time.tick = 0;
                self.timeline.set_playing(true, 0);
            }
            Ok(SteeringEvent::TookView { stops_clock }) => {
                self.timeline.set_playing(self.timeline.is_playing() && !stops_clock, view.time.tick);
                let complaint = view.check_against(document.world()).err().map(|error| error.to_string());
                for warning in complaint.into_iter().chain(ScriptedState::doubts(document.world(), &view.scenario())) {
                    self.notices.post(NoticeLevel::Warning, warning);
                }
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
            self.measure_tool = MeasureTool::with(if self.measure_tool.points.is_empty() {
                Tool::Select
            } else {
                self.measure_tool.tool
            });
            self.tools.found.mark(None);
        }
        if let Some(document) = &self.document {
            self.selection.apply(request.clone(), document.world());
        }
    }

    fn set_view(&mut self, view: View) {
        if view.time.tick != self.view.time.tick {
            self.timeline.seek(view.time.tick);
        }
        if view.time.save_point != self.view.time.save_point {
            self.what_if = WhatIf::default();
        } else if let Some(document) =
            self.document.as_ref().filter(|_| view.time.assumptions != self.view.time.assumptions)
        {
            self.what_if.fire_again(document.world(), &view.scenario());
        }
        let is_another_scenario = view.scenario() != self.view.scenario();
        if is_another_scenario || view.time.doors != self.view.time.doors {
            self.timeline.release_doors();
        }
        if let Some((filter, document)) = view
            .display
            .filter
            .as_ref()
            .filter(|_| view.display.filter != self.view.display.filter)
            .zip(self.document.as_ref())
        {
            self.selection.drop_all_of(&filter.left_out(document.world()));
        }
        self.view = view;
        self.store.save_soon();
    }

    fn set_modes(&mut self, modes: Modes) {
        let before = self.modes();
        if modes.hides_panels != before.hides_panels {
            self.hides_panels = modes.hides_panels;
            self.store.save_soon();
        }
        if modes.animates != before.animates {
            self.timeline.set_playing(modes.animates, self.view.time.tick);
            self.store.save_soon();
        }
        if let Some(document) = self.document.as_mut().filter(|_| modes.freezes_culling != before.freezes_culling) {
            document.is_frozen = modes.freezes_culling;
            document.viewport.frames.freeze(modes.freezes_culling);
            self.canvas.invalidate();
        }
    }

    fn click(&mut self, at: Vec2, adds: bool) {
        self.draw();
        let Some(frames) = self.document.as_ref().map(OpenDocument::frames) else { return };
        let world = frames.world();
        let hits = pick::hits(frames.frame().visible, at);
        if self.measure_tool.tool != Tool::Select {
            return self.measure_tool.click(frames, at, &hits);
        }
        let Some(door) = self.selection.click(world, at * self.canvas.pixels.as_vec2(), &hits, adds) else { return };
        let state = frames.state()[door];
        if state.is_locked == Some(true) && state.animation.opening == 0 {
            self.notices
                .post(NoticeLevel::Info, format!("{} is locked. The inspector can open it anyway.", world[door].label));
        } else {
            self.swing(door);
        }
    }

    fn swing(&mut self, door: ThingId) {
        let Some(frames) = self.document.as_ref().map(OpenDocument::frames) else { return };
        if let Some(open_frame) = frames.world()[door].open_frame() {
            self.timeline.swing(door, frames.state()[door].animation.opening, open_frame);
        }
    }

    fn shoot(&mut self, shot: ShotRequest) {
        self.draw();
        let Some(document) = &mut self.document else { return };
        if let Some(strips) = self.notices.accept(self.canvas.shoot(&mut document.viewport, shot)) {
            self.shots.add(strips, &document.entry.name, shot.to_clipboard);
        }
    }
}
