//! The window's sound: whether it is on, what is about to be heard, and the job that plays it.

pub mod feed;

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use web_time::Instant;

use self::feed::{Feed, Programme};
use super::notices::{NoticeLevel, Notices};
use super::platform;
use crate::play::Simulation;
use crate::scene::{Camera, World};
use crate::sound::{Mixer, seconds};
use crate::support::job::Job;

/// The scripts are run this far ahead, so that a sound starts on time between two frames, however far apart.
const TICKS_AHEAD: u32 = 120;
/// While something sounds, the window wakes after this many sixtieths of a second to say what comes next.
const TICKS_A_REFRESH: u32 = 30;
/// The device may be a little behind the clock.
const TICKS_BEHIND: u32 = 15;

#[derive(Clone, Copy, PartialEq)]
enum SoundSwitch {
    /// The first cutscene switches it on.
    Untouched,
    On,
    Off,
}

pub struct Audio {
    pub feed: Arc<Feed>,
    switch: SoundSwitch,
    may_open_device: bool,
    speaker: Option<Job<Result<()>>>,
    mixer: Mixer,
    /// A fork of the simulation that runs ahead of it, while scripts may give cues.
    scout: Option<Simulation>,
    /// Each is shown once.
    warnings: HashSet<String>,
    /// In how many ticks the window must next call [`Self::follow`].
    pub due_in: Option<u32>,
}

/// What the window shows while time runs.
pub struct Hearing<'a> {
    pub world: &'a World,
    pub simulation: &'a Simulation,
    pub camera: &'a Camera,
    /// When the clock was last read, and how far it then was into the next tick.
    pub read_at: Instant,
    pub fraction: f32,
    pub speed: f32,
}

impl Audio {
    pub fn new(may_open_device: bool) -> Self {
        Self {
            feed: Arc::default(),
            switch: SoundSwitch::Untouched,
            may_open_device,
            speaker: None,
            mixer: Mixer::default(),
            scout: None,
            warnings: HashSet::new(),
            due_in: None,
        }
    }

    /// Drops all that came from the last load.
    pub fn forget_level(&mut self) {
        self.mixer = Mixer::default();
        self.scout = None;
        self.warnings.clear();
    }

    pub fn is_on(&self) -> bool {
        self.switch == SoundSwitch::On
    }

    /// Switching it on tries the device at once, so that a user who has none is told.
    pub fn set_on(&mut self, is_on: bool, ui: &egui::Context) {
        self.switch = if is_on { SoundSwitch::On } else { SoundSwitch::Off };
        if is_on {
            self.start_speaker(ui);
        }
    }

    /// Tells the device what comes next. Without a `hearing`, time stands still and there is silence.
    pub fn follow(&mut self, hearing: Option<Hearing>, ui: &egui::Context, notices: &mut Notices) {
        if let Some(Err(error)) = Job::take_finished(&mut self.speaker) {
            self.switch = SoundSwitch::Off;
            notices.post(NoticeLevel::Info, format!("There is no sound, because {error:#}. All else works."));
        }
        self.due_in = None;
        let Some(hearing) = hearing.filter(|_| self.switch != SoundSwitch::Off) else {
            return self.feed.set(None, true);
        };
        let Hearing { world, simulation, camera, read_at, fraction, speed } = hearing;
        let tick = simulation.tick();
        let at_speed = |ticks: u32| (ticks as f32 * speed).ceil() as u32;
        let horizon = tick.saturating_add(at_speed(TICKS_AHEAD));
        self.run_ahead(world, simulation, horizon);
        let own_cues = simulation.sound_cues();
        let cues = self.scout.as_ref().map(Simulation::sound_cues).filter(|cues| cues.starts_with(own_cues));
        let cues = cues.unwrap_or(own_cues);
        if simulation.start().play.is_some() || cues.len() > 0 {
            self.switch = SoundSwitch::On;
        }
        if !self.is_on() {
            return;
        }

        let first_change = self.mixer.follow(world, cues);
        let passage = self.mixer.passage(world, camera, tick.saturating_sub(at_speed(TICKS_BEHIND))..horizon);
        if passage.is_silent() {
            // The window wakes a little before the scripts can give a cue that the scout has not seen.
            let unseen = simulation.next_script_at().map(|next| next.max(horizon));
            self.due_in = unseen.map(|next| (next - tick).saturating_sub(at_speed(TICKS_A_REFRESH)));
            return self.feed.set(None, true);
        }
        for warning in passage.prepare().filter(|warning| self.warnings.insert(warning.clone())) {
            notices.post(NoticeLevel::Warning, warning);
        }
        let time = seconds(tick) + seconds(1) * f64::from(fraction);
        let programme =
            Programme { passage: passage.into(), read_at, time, speed: speed.into(), end: seconds(horizon) };
        self.feed.set(Some(programme), first_change.is_none_or(|first| first > tick.midpoint(horizon)));
        self.due_in = Some(at_speed(TICKS_A_REFRESH));
        self.start_speaker(ui);
    }

    fn run_ahead(&mut self, world: &World, simulation: &Simulation, horizon: u32) {
        if simulation.next_script_at().is_none() {
            self.scout = None;
            return;
        }
        self.scout.take_if(|scout| {
            scout.script_revision() != simulation.script_revision() || scout.tick() < simulation.tick()
        });
        let scout = self.scout.get_or_insert_with(|| simulation.fork());
        scout.seek(world, horizon.max(scout.tick()));
    }

    fn start_speaker(&mut self, ui: &egui::Context) {
        if self.may_open_device && self.speaker.is_none() {
            self.speaker = Some(platform::speaker::start(ui, self.feed.clone()));
        }
    }
}
