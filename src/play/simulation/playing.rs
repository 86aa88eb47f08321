//! What a simulation shows of scripts that run in time: the camera, the screen, the sound and the timeline.

use super::Simulation;
use super::performance::Performance;
use crate::play::cutscene::cue::SoundCue;
use crate::play::cutscene::timeline::Timeline;
use crate::scene::screen::Screen;
use crate::scene::{Camera, World};
use crate::script::{Fault, Machine, SourcePosition, Warning};
use crate::support::log::Log;

impl Simulation {
    /// Whether a script thread is running or asleep.
    pub fn is_performing(&self) -> bool {
        self.now.scripts.next_due().is_some()
    }

    /// Whether a script thread or a move of the camera has yet to end.
    fn is_directing(&self) -> bool {
        self.is_performing() || self.tick() < self.now.performance.waits.camera
    }

    /// Whether what scripts have begun needs time to go on.
    pub fn is_under_way(&self) -> bool {
        let Performance { doors, cast, screen, .. } = &self.now.performance;
        let is_on_screen = screen.changes_at(self.tick()).is_some();
        self.is_directing() || doors.are_moving() || cast.has_direction() || is_on_screen
    }

    fn machine(&self) -> Option<&Machine> {
        self.now.scripts.machine.as_ref()
    }

    /// The scripts' camera. A function that is played always has one. What was fired has one only while it directs it.
    pub fn camera(&self, world: &World) -> Option<Camera> {
        let performance = &self.now.performance;
        if self.start.play.is_none() && (performance.camera.is_following() || !self.is_directing()) {
            return None;
        }
        let player = performance.stance_of(world, self.state(), self.now.scripts.player);
        let fov = self.outcome()?.atmosphere.fov.filter(|fov| fov.is_finite());
        Some(Camera { fov: fov.unwrap_or(Camera::GAME_FOV), ..performance.camera.at(world, player, self.tick()) })
    }

    /// Whether a user walks, and the player's own body shows where.
    pub fn has_walked_body(&self) -> bool {
        self.now.performance.cast.has_walked_body()
    }

    pub fn screen(&self) -> Screen {
        self.now.performance.screen.at(self.tick())
    }

    /// The next tick on which a script may run.
    pub fn next_script_at(&self) -> Option<u32> {
        self.now.scripts.next_due().into_iter().chain(self.next_input_at()).min()
    }

    /// A copy that can run ahead. It has the same [`Self::script_revision`].
    pub fn fork(&self) -> Self {
        Self {
            start: self.start.clone(),
            inputs: self.inputs.clone(),
            now: self.now.clone(),
            snapshots: Vec::from_iter(self.snapshots.first().cloned()),
            revision: super::new_revision(),
            script_revision: self.script_revision,
            effects: Default::default(),
        }
    }

    /// What scripts have told the mixer so far, in order.
    pub fn sound_cues(&self) -> &Log<SoundCue> {
        &self.now.performance.cues
    }

    /// See [`Machine::running_lines`].
    pub fn running_lines(&self) -> impl Iterator<Item = SourcePosition> {
        self.machine().into_iter().flat_map(Machine::running_lines)
    }

    /// The next tick on which scripts or characters may change the picture, if no input comes first.
    pub fn next_stir(&self, world: &World) -> Option<u32> {
        let tick = self.tick();
        let performance = &self.now.performance;
        let is_directed = self.camera(world).is_some();
        let is_moving = (is_directed && performance.camera.is_moving(world, tick))
            || self.machine().is_some_and(Machine::is_gliding);
        let camera_end = Some(performance.waits.camera).filter(|&end| is_directed && end > tick);
        let soon = is_moving.then(|| tick.saturating_add(1));
        [soon, camera_end, performance.screen.changes_at(tick), self.now.next_stir()].into_iter().flatten().min()
    }

    /// What the scripts have named in vain so far, and what keeps characters from moving as they should.
    pub fn play_warnings(&self, world: &World) -> Vec<Warning> {
        let performance = &self.now.performance;
        let damage = std::collections::BTreeSet::from_iter(performance.cast.faults(world));
        let damage = damage.into_iter().map(|why| format!("{why} (the animation is left out)"));
        let exhausted =
            performance.cast.is_exhausted().then(|| "so many characters move that they were stopped".into());
        let unplaced =
            damage.chain(exhausted).map(|message| Warning { fault: Fault::Unfinished, place: None, message });
        performance.warnings.iter().cloned().chain(unplaced).collect()
    }

    /// Plays a copy from the start until its inputs are taken and its last thread has ended.
    pub fn timeline(&self, world: &World) -> Timeline {
        let inputs = self.inputs.iter().filter(|input| input.action.runs_scripts()).cloned().collect();
        let start = super::StartConditions { walks_patrols: false, ..self.start.clone() };
        let mut copy = Self::replaying(world, start, inputs);
        let mut cameras: Vec<(u32, Camera)> = Vec::new();
        loop {
            let camera = copy.camera(world).filter(|camera| cameras.last().is_none_or(|(_, last)| last != camera));
            cameras.extend(camera.map(|camera| (copy.tick(), camera)));
            let is_in_time = copy.tick() - copy.past_inputs().last().map_or(0, |input| input.tick) < super::ROUND;
            let stir = copy.next_stir(world).filter(|_| copy.is_directing() && is_in_time);
            match stir.into_iter().chain(copy.next_input_at()).min().filter(|&next| next > copy.tick()) {
                Some(next) => copy.seek(world, next),
                None => break,
            }
        }
        let timeline = copy.machine().map(|machine| Timeline::of(machine, copy.play_warnings(world)));
        Timeline { cameras, ..timeline.unwrap_or_default() }
    }
}
