//! Everything that the window knows, and how it changes.

mod loading;
mod motion;
mod notices;
mod remembering;
mod requests;
mod tools;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};

use self::loading::Arrival;
pub use self::notices::{Notices, Tone};
pub use self::requests::{Browse, Request};
pub use self::tools::{Baseline, Tools};
use super::Launch;
use super::job::Job;
use super::pilot::Pilot;
use super::settings::{Preferences, Store};
use super::watch::Watch;
use crate::import::{Catalog, LevelEntry, LoadOptions};
use crate::overlay::Annotations;
use crate::render::{FrameStats, Pace, Renderer, Stage, Target};
use crate::scene::{Camera, Scene};
use crate::support::progress::Progress;
use crate::view::View;

pub struct Workbench {
    pub level: Option<OpenLevel>,
    pub view: View,
    pub annotations: Annotations,
    pub modes: Modes,
    pub tools: Tools,
    pub notices: Notices,
    pub store: Store,
    pub pilot: Pilot,
    pub load_options: LoadOptions,
    pub stats: FrameStats,
    pub frame_time: Duration,
    pub wants_to_quit: bool,
    /// The levels on offer, even while none of them has loaded.
    pub catalog: Catalog,
    pub screenshots: PathBuf,
    /// In pixels.
    pub viewport: UVec2,
    ui: egui::Context,
    renderer: Renderer,
    picture: Option<Picture>,
    loading: Option<Job<Arrival>>,
    /// In third person, the target's feet and the way that it looks.
    chase: Option<Camera>,
    /// Set while the camera moves.
    last_step: Option<Instant>,
    animation_start: Instant,
    last_click: Option<Vec2>,
    save_at: Option<Instant>,
    saved_preferences: Preferences,
}

pub struct OpenLevel {
    pub stage: Stage,
    pub entry: LevelEntry,
    /// Its place in the workbench's catalog.
    index: usize,
    /// Its name in the settings.
    key: String,
    watch: Option<Watch>,
}

/// Switches that are no part of a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modes {
    pub freezes_culling: bool,
    pub third_person: bool,
    pub measures: bool,
    pub animates: bool,
}

/// The last picture, and what it was made from.
struct Picture {
    target: Target,
    shows: Option<Subject>,
}

#[derive(PartialEq)]
struct Subject {
    view: View,
    annotations: Annotations,
}

impl OpenLevel {
    pub fn scene(&self) -> &Arc<Scene> {
        &self.stage.scene
    }
}

impl Workbench {
    pub fn start(renderer: Renderer, ui: &egui::Context, launch: Launch) -> Self {
        let mut notices = Notices::new(launch.report);
        let store = notices.accept(Store::open(launch.settings)).unwrap_or_default();
        let mut workbench = Self {
            level: None,
            view: View::default(),
            annotations: Annotations::default(),
            modes: Modes {
                freezes_culling: false,
                third_person: false,
                measures: false,
                animates: launch.view.time.is_none(),
            },
            tools: Tools::default(),
            notices,
            saved_preferences: store.settings.preferences.clone(),
            store,
            pilot: Pilot::default(),
            load_options: launch.load_options,
            stats: FrameStats::default(),
            frame_time: Duration::ZERO,
            wants_to_quit: false,
            catalog: launch.catalog,
            screenshots: launch.screenshots,
            ui: ui.clone(),
            renderer,
            viewport: UVec2::ONE,
            picture: None,
            loading: None,
            chase: None,
            last_step: None,
            animation_start: Instant::now(),
            last_click: None,
            save_at: None,
        };
        workbench.load_first(launch.index, launch.view, launch.baseline);
        workbench
    }

    pub fn scene(&self) -> Option<&Arc<Scene>> {
        self.level.as_ref().map(OpenLevel::scene)
    }

    pub fn target(&self) -> Option<&Target> {
        self.picture.as_ref().map(|picture| &picture.target)
    }

    pub fn loading(&self) -> Option<&Progress> {
        self.loading.as_ref().map(|job| &*job.progress)
    }

    pub fn adapter_name(&self) -> String {
        self.renderer.gpu.name()
    }

    /// Takes in what has happened since the last frame.
    pub fn advance(&mut self) {
        self.poll_loading();
        self.poll_tools();
        self.fly();
        self.animate();
        self.notices.expire(&self.ui);
        if self.loading.is_some() || self.tools.running().is_some() {
            self.ui.request_repaint_after(Duration::from_millis(100));
        }
    }

    /// Draws the scene, unless the last picture still holds. Returns whether it drew.
    pub fn draw(&mut self) -> bool {
        let Some(level) = &mut self.level else { return false };
        self.picture.take_if(|picture| picture.target.size != self.viewport);
        if self.picture.is_none() {
            let target = self.notices.accept(Target::new(&self.renderer.gpu, self.viewport));
            self.picture = target.map(|target| Picture { target, shows: None });
        }
        let Some(picture) = &mut self.picture else { return false };
        let subject = Subject { view: self.view.clone(), annotations: self.annotations.clone() };
        if picture.shows.as_ref() == Some(&subject) && !level.stage.is_settling(&self.view) {
            return false;
        }
        let before = picture.shows.replace(subject);
        self.stats = level.stage.draw(&mut self.renderer, &picture.target, &self.view, &self.annotations, Pace::Live);
        // For the counts, which the panels have already been painted without.
        self.ui.request_repaint();
        // An animated texture in view would otherwise put off saving for ever.
        if before.is_none_or(|before| View { time: self.view.time, ..before.view } != self.view) {
            self.save_soon();
        }
        true
    }

    fn invalidate_picture(&mut self) {
        if let Some(picture) = &mut self.picture {
            picture.shows = None;
        }
    }
}
