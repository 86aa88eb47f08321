//! Everything that the window knows. It hands each request to the part that it concerns.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;

use super::canvas::Canvas;
use super::controller::Controller;
use super::document::{Document, full_path};
use super::loader::{Address, Arrival, Loader, Occasion, Order, release_memory};
use super::notices::{Notices, Tone};
use super::request::{Baseline, Modes, Request};
use super::selection::Selection;
use super::settings::{LevelMemory, Preferences};
use super::store::{Edit, Store};
use super::timeline::Timeline;
use super::tools::Tools;
use super::what_if::WhatIf;
use super::{Launch, screenshot_path};
use crate::overlay::Annotations;
use crate::play::Interventions;
use crate::render::Renderer;
use crate::scene::{Camera, ThingId, World};
use crate::stage::Moment;
use crate::support::staged::StagedFile;
use crate::view::View;
use crate::view::options::{ViewOptions, parse_point};
use crate::viewport::Viewport;
use crate::visibility::pick;

/// For one notch of the wheel.
const WHEEL_FACTOR: f32 = 1.25;

pub struct Workbench {
    pub document: Option<Document>,
    pub view: View,
    pub controller: Controller,
    pub selection: Selection,
    pub timeline: Timeline,
    pub what_if: WhatIf,
    pub tools: Tools,
    pub loader: Loader,
    pub canvas: Canvas,
    pub store: Store,
    pub notices: Notices,
    pub screenshots: PathBuf,
    pub shows_help: bool,
    pub wants_to_quit: bool,
    ui: egui::Context,
}

impl Workbench {
    pub fn start(renderer: Renderer, ui: &egui::Context, launch: Launch) -> Self {
        let (mut notices, mut timeline) = (Notices::new(launch.report), Timeline::default());
        timeline.set_playing(launch.view.time.is_none(), 0);
        let mut store = Store::new(launch.settings);
        notices.accept(store.synchronise());
        let mut loader = Loader::new(launch.catalog, launch.load_options);
        let view = (launch.view != ViewOptions::default()).then(|| launch.view.into());
        loader.order(Order {
            address: Address::Listed(launch.index),
            occasion: Occasion::Visit { view, baseline: launch.baseline },
        });
        Self {
            document: None,
            view: View::default(),
            controller: Controller::default(),
            selection: Selection::default(),
            timeline,
            what_if: WhatIf::default(),
            tools: Tools::new(ui),
            loader,
            canvas: Canvas::new(renderer),
            store,
            notices,
            screenshots: launch.screenshots,
            shows_help: false,
            wants_to_quit: false,
            ui: ui.clone(),
        }
    }

    pub fn world(&self) -> Option<&Arc<World>> {
        self.document.as_ref().map(Document::world)
    }

    pub fn memory(&self) -> Option<&LevelMemory> {
        self.store.settings().levels.get(&self.document.as_ref()?.key)
    }

    pub fn modes(&self) -> Modes {
        Modes {
            freezes_culling: self.document.as_ref().is_some_and(|document| document.is_frozen),
            third_person: self.controller.is_chasing(),
            measures: self.selection.measures,
            animates: self.timeline.is_playing(),
        }
    }

    /// Units a second.
    pub fn speed(&self) -> f32 {
        let suited = self.view.plan.map_or(self.world().map_or(0.0, |world| world.scale.speed), |span| span / 2.0);
        suited * self.store.settings().preferences.speed as f32
    }

    /// The view without the running clock.
    fn still(&self, view: &View) -> View {
        View { time: if self.timeline.is_playing() { 0 } else { view.time }, ..view.clone() }
    }

    pub fn command_line(&self) -> String {
        self.document
            .iter()
            .map(|document| document.command_line(&self.loader.options, &self.still(&self.view)))
            .collect()
    }

    fn moment(&self) -> Moment {
        let annotations = Annotations {
            selection: self.selection.item,
            group: self.selection.group.clone(),
            ruler: self.selection.ruler.clone(),
            heat_map: self.tools.heat_map.clone(),
            differences: self.tools.comparison.as_ref().map(|comparison| comparison.decals.clone()).unwrap_or_default(),
            shows_target: self.controller.is_chasing(),
            is_dense: self.canvas.is_dense,
        };
        let interventions = Interventions { fired: self.what_if.fired(), doors: self.timeline.door_frames() };
        Moment { view: self.view.clone(), interventions, annotations }
    }

    /// Takes in what has happened since the last frame.
    pub fn advance(&mut self) {
        if let Some(losses) = self.world().map(|world| world.losses).filter(|_| self.loader.files_changed()) {
            self.reload(Occasion::FilesChanged { losses });
        }
        match self.loader.poll(&self.ui, self.canvas.gpu(), &self.view, self.store.settings()) {
            Some(Ok(arrival)) => self.arrive(arrival),
            Some(Err(error)) => self.notices.post_load_failure(&error),
            None => {}
        }
        let answer = self.tools.poll(self.document.as_ref().map(|document| &**document.world()), &mut self.notices);
        answer.into_iter().for_each(|request| self.apply(request));
        let speed = self.speed();
        if self.controller.fly(&mut self.view, speed) {
            self.ui.request_repaint();
        }
        self.notices.expire(&self.ui);
        if self.loader.progress().or(self.tools.running()).is_some() {
            self.ui.request_repaint_after(Duration::from_millis(100));
        }
    }

    /// Draws the world, unless the last picture still holds. Returns whether it drew.
    pub fn draw(&mut self) -> bool {
        let mut moment = self.moment();
        let Some(Document { viewport, .. }) = &mut self.document else { return false };
        let is_riding = self.controller.is_riding();
        let next_change =
            |canvas: &Canvas, time: u32| if is_riding { Some(time.saturating_add(1)) } else { canvas.changes_at };
        // The view's time moves on only when the picture does, so that a still world is not drawn again.
        let is_due =
            self.timeline.now().zip(next_change(&self.canvas, self.view.time)).is_some_and(|(now, next)| now >= next);
        let draws = is_due || self.canvas.is_stale(viewport, &moment);
        if draws {
            // Something that moves in view would otherwise put off saving for ever.
            if self.canvas.shows().is_none_or(|shown| shown.view != self.view && shown.view.time == self.view.time) {
                self.store.save_soon();
            }
            self.view.time = self.timeline.now().unwrap_or(self.view.time);
            self.controller.follow_ride(&mut self.view, viewport.stage.world(), viewport.stage.state());
            moment.view = self.view.clone();
            self.notices.accept(self.canvas.draw(viewport, moment.clone()));
        }
        // After drawing, for the counts, which the panels have already been painted without.
        if draws || self.timeline.is_swinging(&moment.interventions.doors) {
            self.ui.request_repaint();
        }
        let wait = next_change(&self.canvas, self.view.time).and_then(|tick| self.timeline.time_until(tick));
        wait.into_iter().for_each(|wait| self.ui.request_repaint_after(wait));
        draws
    }

    /// Carries on after the GPU was lost.
    pub fn use_renderer(&mut self, renderer: Renderer) {
        self.canvas = Canvas::new(renderer);
        self.upload_again();
        self.notices.post(Tone::Warning, "the graphics device was lost, and has been started again");
    }

    fn upload_again(&mut self) {
        if let Some(document) = &mut self.document {
            (document.viewport, document.is_frozen) =
                (Viewport::new(self.canvas.gpu(), document.world().clone()), false);
        }
    }

    pub fn save(&mut self) {
        if let Some(document) = &self.document {
            let view = self.still(&self.controller.in_first_person(&self.view, document.world())).to_string();
            self.store.edit(Edit::LastView { level: document.key.clone(), view });
        }
        let was_failing = self.store.is_failing();
        match self.store.synchronise() {
            Err(error) if !was_failing => self.notices.post(Tone::Error, format!("{error:#}")),
            Ok(()) if was_failing => self.notices.post(Tone::Info, "The settings are saved again"),
            _ => return,
        }
        self.ui.request_repaint();
    }

    fn reload(&mut self, occasion: Occasion) {
        if let Some(document) = &self.document {
            self.loader.order(Order { address: Address::Listed(document.index), occasion });
        }
    }

    fn arrive(&mut self, Arrival { document, occasion, view, complaint, gpu, .. }: Arrival) {
        self.save();
        self.notices.clear_load_failure();
        document.world().warnings.iter().for_each(|warning| self.notices.post(Tone::Warning, warning));
        self.notices.accept(complaint.map_or(Ok(()), Err));
        self.what_if = WhatIf::default();
        self.timeline.release_doors();
        if let Occasion::Visit { baseline, .. } = occasion {
            (self.selection, self.controller) = Default::default();
            self.tools.forget();
            self.timeline.seek(view.time);
            self.view = view;
            baseline
                .into_iter()
                .for_each(|path| self.tools.compare(&document, Baseline::Path(path), self.loader.options.clone()));
            self.loader.catalog.path.iter().for_each(|path| self.store.edit(Edit::Opened(full_path(path))));
        } else if let Some(old) = &self.document {
            if self.controller.is_riding() {
                self.controller = Controller::default();
            }
            self.selection.carry_over(old.world(), document.world());
            self.tools.refresh(&document);
            self.notices.post(Tone::Info, "Reloaded");
        }
        self.document = Some(document);
        if gpu.is_lost() {
            self.upload_again();
        }
        self.canvas.invalidate();
        release_memory(self.canvas.gpu());
    }

    pub fn apply(&mut self, request: Request) {
        match request {
            Request::Open(path) => self.loader.order(Order::visit(Address::Path(Some(path)))),
            Request::OpenBuiltIn => self.loader.order(Order::visit(Address::Path(None))),
            Request::OpenListed(index) => self.loader.order(Order::visit(Address::Listed(index))),
            Request::Browse(purpose) => self.tools.browse(purpose),
            Request::Reload => self.reload(Occasion::Reload),
            Request::SetVariant(variant) => {
                self.loader.options.variant = variant;
                self.reload(Occasion::Reload);
            }
            Request::ToggleHelp => self.shows_help ^= true,
            Request::Quit => self.wants_to_quit = true,
            Request::SetPreferences(preferences) => self.store.set_preferences(&preferences),
            Request::Resize { pixels, is_dense } => (self.canvas.pixels, self.canvas.is_dense) = (pixels, is_dense),
            Request::Dismiss(index) => self.notices.dismiss(index),
            Request::CancelJobs => self.tools.cancel(),
            Request::Screenshot => self.screenshot(),
            request => self.world().cloned().into_iter().for_each(|world| self.apply_in(&world, request.clone())),
        }
        self.ui.request_repaint();
    }

    /// For the requests that need an open level.
    fn apply_in(&mut self, world: &World, request: Request) {
        let Some(document) = &self.document else { return };
        match request {
            Request::SetView(view) if view.plan.is_some() && self.controller.is_chasing() => {
                self.jump_to(View { jello: None, ..view })
            }
            Request::SetView(view) => self.set_view(view),
            Request::SetModes(modes) => self.set_modes(world, modes),
            Request::Look(pixels) => {
                self.controller.look(&mut self.view, pixels, self.canvas.pixels.y, &self.store.settings().preferences)
            }
            Request::Wheel(notches) => self.wheel(WHEEL_FACTOR.powf(notches)),
            Request::UseViewpoint(index) => self.use_viewpoint(world, index),
            Request::GoTo(text) => self.go_to(world, &text),
            Request::FrameSelection => self.frame_selection(),
            Request::FrameLevel if self.view.plan.is_some() => self.view.show_whole_plan(world),
            Request::FrameLevel => self.fly_to(
                Camera { fov: self.view.camera.fov, ..world.overview() }.framing(world.main_bounds, world.scale.near),
            ),

            Request::TogglePlay => {
                self.set_modes(world, Modes { animates: !self.timeline.is_playing(), ..self.modes() })
            }
            Request::Swing(door) => self.swing(world, door),
            Request::Fire(fired) => self.what_if.fire(world, self.view.save_point, fired),
            Request::Undo => _ = self.what_if.steps.pop(),

            Request::Click(fraction) => self.click(world, fraction),
            Request::Select(item) => self.selection.select(Some(item)),
            Request::SelectGroup(query) => self.selection.select_group(world, query),
            Request::Deselect => {
                self.selection.select(None);
                self.selection.ruler.clear();
            }
            Request::Visit { camera, item, group } => {
                self.fly_to(camera);
                self.selection.select(item);
                self.selection.group = group.into();
            }
            Request::Search(text) => self.selection.search(world, text),
            Request::NextMatch(step) if self.selection.next_match(step) => self.frame_selection(),

            Request::CopyView => {
                self.ui.copy_text(self.command_line());
                self.notices.post(Tone::Info, format!("Copied: {}", self.command_line()));
            }
            Request::AddBookmark(name) => self.set_bookmark(name, Some(self.still(&self.view).to_string())),
            Request::RemoveBookmark(name) => self.set_bookmark(name, None),
            Request::Export(format, folder) => self.tools.export(document, format, folder),
            Request::Check => self.tools.check(document),
            Request::Budget => self.tools.survey(document),
            Request::ShowHeatMap(is_shown) => self.tools.show_heat_map(world, is_shown),
            Request::Compare(baseline) => self.tools.compare(document, baseline, self.loader.options.clone()),
            Request::EndComparison => self.tools.comparison = None,
            _ => {}
        }
    }

    fn set_bookmark(&mut self, name: String, view: Option<String>) {
        if let Some(document) = &self.document {
            self.store.edit(Edit::Bookmark { level: document.key.clone(), name, view });
            self.save();
        }
    }

    fn set_view(&mut self, view: View) {
        if view.time != self.view.time {
            self.timeline.seek(view.time);
        }
        if view.save_point != self.view.save_point {
            self.what_if = WhatIf::default();
        }
        if view.save_point != self.view.save_point || view.doors != self.view.doors {
            self.timeline.release_doors();
        }
        self.view = view;
        self.store.save_soon();
    }

    fn set_modes(&mut self, world: &World, modes: Modes) {
        let before = self.modes();
        match (before.third_person, modes.third_person) {
            (false, true) => self.controller.chase(&mut self.view, world),
            (true, false) => self.jump_to(self.controller.in_first_person(&self.view, world)),
            _ => {}
        }
        if modes.animates != before.animates {
            self.timeline.set_playing(modes.animates, self.view.time);
            self.store.save_soon();
        }
        self.selection.measures = modes.measures;
        self.selection.ruler.retain(|_| modes.measures);
        if let Some(document) = self.document.as_mut().filter(|_| modes.freezes_culling != before.freezes_culling) {
            document.is_frozen = modes.freezes_culling;
            document.viewport.stage.freeze(modes.freezes_culling);
            self.canvas.invalidate();
        }
    }

    fn wheel(&mut self, factor: f32) {
        if let Some(span) = &mut self.view.plan {
            *span = (*span / factor).clamp(0.1, 1e6);
        } else {
            let preferences = self.store.settings().preferences;
            let speed =
                (preferences.speed * f64::from(factor)).clamp(*Preferences::SPEEDS.start(), *Preferences::SPEEDS.end());
            self.store.set_preferences(&Preferences { speed, ..preferences });
        }
    }

    fn jump_to(&mut self, view: View) {
        self.controller = Controller::default();
        self.set_view(view);
    }

    /// Keeps the user's field of view, and leaves a plan.
    fn fly_to(&mut self, camera: Camera) {
        self.jump_to(View {
            camera: Camera { fov: self.view.camera.fov, ..camera },
            plan: None,
            jello: None,
            ..self.view.clone()
        });
    }

    fn use_viewpoint(&mut self, world: &World, index: usize) {
        let viewpoint = &world.viewpoints[index];
        self.fly_to(viewpoint.camera);
        let (own, preferred) = (viewpoint.camera.fov, self.store.settings().preferences.fov as f32);
        self.view.camera.fov = if own == Camera::GAME_FOV { preferred } else { own };
        if let Some(thing) = viewpoint.ride {
            self.controller.ride(thing);
            self.view.time = 0;
            self.timeline.set_playing(true, 0);
        }
    }

    fn go_to(&mut self, world: &World, text: &str) {
        if let Ok(position) = parse_point(text) {
            return self.fly_to(Camera { position, ..self.view.camera });
        }
        let options =
            ViewOptions::from_text(text).map_err(|error| error.context("that is neither a position nor a view"));
        match self.notices.accept(options) {
            Some(ViewOptions { camera: Some(camera), .. }) if !text.contains("--") => self.fly_to(camera),
            Some(options) => self.jump_to(options.resolve(world)),
            None => {}
        }
    }

    fn frame_selection(&mut self) {
        let Some(standing) = self.document.as_ref().map(|document| document.viewport.stage.standing()) else { return };
        if let Some(bounds) = self.selection.bounds(standing).filter(|_| self.view.plan.is_some()) {
            self.view.camera.position = bounds.centre().with_y(self.view.camera.position.y.max(bounds.min.y + 1.0));
        } else if let Some(camera) = self.selection.framed(standing, self.view.camera) {
            self.fly_to(camera);
        }
    }

    fn click(&mut self, world: &World, fraction: Vec2) {
        self.draw();
        let Some(stage) = self.document.as_ref().map(|document| &document.viewport.stage) else { return };
        let hits = pick::hits(stage.frame().sight, fraction);
        let Some(door) = self.selection.click(world, fraction * self.canvas.pixels.as_vec2(), &hits) else { return };
        let state = stage.state()[door];
        if state.is_locked == Some(true) && state.posture.opening == 0 {
            self.notices
                .post(Tone::Info, format!("{} is locked. The inspector can open it anyway.", world[door].label));
        } else {
            self.swing(world, door);
        }
    }

    fn swing(&mut self, world: &World, door: ThingId) {
        if let Some((document, open_frame)) = self.document.as_ref().zip(world[door].open_frame) {
            self.timeline.swing(door, document.viewport.stage.state()[door].posture.opening, open_frame);
        }
    }

    fn screenshot(&mut self) {
        self.draw();
        let Some(document) = &self.document else { return };
        let save = || {
            StagedFile::png(&screenshot_path(&self.screenshots, &document.entry.name)?, &self.canvas.read()?)?
                .commit_under_free_name()
        };
        if let Some(path) = self.notices.accept(save()) {
            self.notices.post(Tone::Info, format!("Saved {}", path.display()));
        }
    }
}
