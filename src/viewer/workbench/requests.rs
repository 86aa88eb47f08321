//! Everything that a panel or a key can ask of the workbench.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};

use super::{Baseline, Modes, Tone, Workbench};
use crate::analysis::aim;
use crate::export::Format;
use crate::scene::{Camera, QuadId, Scene, Target};
use crate::view::View;
use crate::view::options::{ViewOptions, parse_point};
use crate::viewer::save_screenshot;
use crate::viewer::settings::Preferences;
use crate::visibility::pick;

/// A click within this many pixels of the last is the same click again.
const SAME_CLICK: f32 = 4.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Open(PathBuf),
    OpenBuiltIn,
    OpenListed(usize),
    Browse(Browse),
    Reload,
    SetVariant(usize),
    Quit,

    /// An edit of the current view.
    SetView(View),
    SetModes(Modes),
    SetPreferences(Preferences),
    Resize {
        pixels: UVec2,
        is_dense: bool,
    },
    /// In pixels.
    Look(Vec2),
    Wheel(f32),
    /// Takes the camera as it is, with its field of view.
    UseViewpoint(Camera),
    /// A position, a camera or a whole command line.
    GoTo(String),
    FrameSelection,
    FrameLevel,

    /// In fractions of the picture.
    Click(Vec2),
    Select(Target),
    /// Everything that a search matches.
    SelectGroup(String),
    Deselect,
    Visit {
        camera: Camera,
        target: Option<Target>,
        group: Vec<QuadId>,
    },
    Search(String),
    /// Moves this many matches on.
    NextMatch(isize),

    Screenshot,
    CopyView,
    AddBookmark(String),
    RemoveBookmark(String),
    Export(Format, PathBuf),
    Check,
    Budget,
    ShowHeatMap(bool),
    Compare(Baseline),
    EndComparison,
    CancelJobs,
    Dismiss(usize),
}

/// What a file dialog is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Browse {
    LevelFile,
    LevelFolder,
    Baseline,
    Export(Format),
}

impl Browse {
    pub fn request(self, path: PathBuf) -> Request {
        match self {
            Self::LevelFile | Self::LevelFolder => Request::Open(path),
            Self::Baseline => Request::Compare(Baseline::Path(path)),
            Self::Export(format) => Request::Export(format, path),
        }
    }
}

impl Workbench {
    pub fn apply(&mut self, request: Request) {
        match request {
            Request::Open(path) => self.open_path(Some(path)),
            Request::OpenBuiltIn => self.open_path(None),
            Request::OpenListed(index) => self.open_listed(index),
            Request::Browse(purpose) => self.browse(purpose),
            Request::Reload => self.reload(),
            Request::SetVariant(variant) => {
                self.load_options.variant = variant;
                self.reload();
            }
            Request::Quit => self.wants_to_quit = true,

            Request::SetView(view) if view.plan.is_some() && self.chase.is_some() => {
                self.jump_to(View { jello: None, ..view })
            }
            Request::SetView(view) => self.view = view,
            Request::SetModes(modes) => self.set_modes(modes),
            Request::SetPreferences(preferences) => {
                self.store.settings.preferences = preferences;
                self.save_soon();
            }
            Request::Resize { pixels, is_dense } => (self.viewport, self.annotations.is_dense) = (pixels, is_dense),
            Request::Look(pixels) => self.look(pixels),
            Request::Wheel(notches) => self.wheel(notches),
            Request::UseViewpoint(camera) => {
                self.fly_to(camera);
                self.view.camera.fov = if camera.fov == Camera::GAME_FOV {
                    self.store.settings.preferences.fov as f32
                } else {
                    camera.fov
                };
            }
            Request::GoTo(text) => self.with_scene(|workbench, scene| workbench.go_to(scene, &text)),
            Request::FrameSelection => self.with_scene(Self::frame_selection),
            Request::FrameLevel => self.with_scene(|workbench, scene| match workbench.view.plan {
                Some(_) => workbench.view.show_whole_plan(scene),
                None => workbench.fly_to(
                    Camera { fov: workbench.view.camera.fov, ..scene.overview() }
                        .framing(scene.bounds, scene.scale.near),
                ),
            }),

            Request::Click(fraction) => self.click(fraction),
            Request::Select(target) => self.select(Some(target)),
            Request::SelectGroup(query) => self.select_group(Some(query)),
            Request::Deselect => {
                self.select(None);
                self.annotations.ruler.clear();
            }
            Request::Visit { camera, target, group } => {
                self.fly_to(camera);
                self.select(target);
                self.annotations.group = group.into();
            }
            Request::Search(text) => self.search(text),
            Request::NextMatch(step) => self.next_match(step),

            Request::Screenshot => self.screenshot(),
            Request::CopyView => {
                self.ui.copy_text(self.command_line());
                self.notices.post(Tone::Info, format!("Copied: {}", self.command_line()));
            }
            Request::AddBookmark(name) => self.add_bookmark(&name),
            Request::RemoveBookmark(name) => self.remove_bookmark(&name),
            Request::Export(format, folder) => self.export(format, folder),
            Request::Check => self.run_check(),
            Request::Budget => self.run_budget(),
            Request::ShowHeatMap(shown) => self.show_heat_map(shown),
            Request::Compare(baseline) => self.compare(baseline),
            Request::EndComparison => self.end_comparison(),
            Request::CancelJobs => self.cancel_jobs(),
            Request::Dismiss(index) => self.notices.dismiss(index),
        }
        self.ui.request_repaint();
    }

    fn with_scene(&mut self, act: impl FnOnce(&mut Self, &Scene)) {
        if let Some(scene) = self.scene().map(Arc::clone) {
            act(self, &scene);
        }
    }

    fn set_modes(&mut self, modes: Modes) {
        let before = std::mem::replace(&mut self.modes, modes);
        if modes.third_person != before.third_person {
            self.set_third_person(modes.third_person);
        }
        if !modes.measures {
            self.annotations.ruler.clear();
        }
        if let Some(level) = self.level.as_mut().filter(|_| modes.freezes_culling != before.freezes_culling) {
            let here = self.view.projection(level.scene(), self.viewport);
            level.stage.culler.freeze(modes.freezes_culling.then_some(here));
            self.invalidate_picture();
        }
    }

    fn go_to(&mut self, scene: &Scene, text: &str) {
        if let Ok(position) = parse_point(text) {
            return self.fly_to(Camera { position, ..self.view.camera });
        }
        let options =
            ViewOptions::from_text(text).map_err(|error| error.context("that is neither a position nor a view"));
        match self.notices.accept(options) {
            Some(ViewOptions { camera: Some(camera), .. }) if !text.contains("--") => self.fly_to(camera),
            Some(options) => self.jump_to(options.resolve(scene)),
            None => {}
        }
    }

    fn select(&mut self, target: Option<Target>) {
        self.annotations.selection = target;
        self.select_group(None);
    }

    fn frame_selection(&mut self, scene: &Scene) {
        let (group, camera) = (&self.annotations.group, self.view.camera);
        let selected = self.annotations.selection.map(|target| scene.bounds_of(target));
        let Some(bounds) = (group.len() > 1).then(|| scene.bounds_of_quads(group)).or(selected) else { return };
        match self.annotations.selection {
            _ if self.view.plan.is_some() => self.centre_plan_on(bounds),
            Some(target @ Target::Quad(_)) if group.len() <= 1 => self.fly_to(aim::at(scene, target)),
            _ if group.len() > 1 && bounds.size().length() > scene.scale.speed => {
                self.fly_to(camera.framing(bounds, scene.scale.near))
            }
            _ => self.fly_to(aim::at_bounds(scene, bounds, Vec3::Y * 0.3 - camera.forward())),
        }
    }

    fn next_match(&mut self, step: isize) {
        let search = &mut self.tools.search;
        let Some(count) = Some(search.matches.len() as isize).filter(|&count| count > 0) else { return };
        let next = search.visiting.map_or(step.min(0), |current| current as isize + step).rem_euclid(count) as usize;
        search.visiting = Some(next);
        let target = search.matches[next];
        self.select(Some(target));
        self.with_scene(Self::frame_selection);
    }

    fn click(&mut self, fraction: Vec2) {
        let Some(level) = &self.level else { return };
        let (scene, pixel) = (level.scene(), fraction * self.viewport.as_vec2());
        let hits = pick::hits(
            scene,
            &self.view,
            level.stage.culler.list(),
            &self.view.projection(scene, self.viewport),
            fraction,
        );
        if self.modes.measures {
            if self.annotations.ruler.len() == 2 {
                self.annotations.ruler.clear();
            }
            return self.annotations.ruler.extend(hits.first().map(|hit| hit.point));
        }
        let mut targets = Vec::new();
        for target in hits.iter().map(|hit| scene.whole(hit.target)) {
            if !targets.contains(&target) {
                targets.push(target);
            }
        }
        let is_repeat = self.last_click.replace(pixel).is_some_and(|last| last.distance(pixel) <= SAME_CLICK);
        let current = targets.iter().position(|&target| is_repeat && Some(target) == self.annotations.selection);
        self.select(targets.get(current.map_or(0, |current| (current + 1) % targets.len())).copied());
    }

    fn screenshot(&mut self) {
        self.draw();
        let (Some(level), Some(target)) = (&self.level, self.target()) else { return };
        let saved = target
            .read(&self.renderer.gpu)
            .and_then(|picture| save_screenshot(&picture, &self.screenshots, &level.entry.name));
        if let Some(path) = self.notices.accept(saved) {
            self.notices.post(Tone::Info, format!("Saved {}", path.display()));
        }
    }
}
