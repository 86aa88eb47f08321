//! Moves the open level on by the ticks that real time has brought, and hands the user's inputs to its simulation.

use std::time::Duration;

use super::Workbench;
use crate::play::{Fired, InputAction, Simulation};
use crate::scene::{ThingId, World};
use crate::viewer::notices::NoticeLevel;
use crate::viewer::path_editor::RECORDING_TICKS;

/// The longest time that one frame may move the camera or the player by, so that they do not leap after a stall.
const LONGEST_STEP: Duration = Duration::from_millis(250);
/// The time step for a motion that starts from rest. The real elapsed time would include the window's sleep.
const FIRST_STEP: Duration = Duration::from_millis(17);

/// Whether doors should move although time is paused. A door that has just been clicked still swings, but one that the
/// time slider has caught half-way stays.
fn swings_while_paused(simulation: &Simulation) -> bool {
    let is_just_done = simulation.past_inputs().last().is_some_and(|input| input.tick == simulation.tick());
    simulation.has_moving_doors() && is_just_done && simulation.next_input_at().is_none()
}

impl Workbench {
    /// Whether time advances. It always does during a recording, since it will in the film.
    pub(super) fn is_time_running(&self) -> bool {
        self.is_playing || self.level.path_editor.is_recording()
    }

    /// Whether each tick has to be stepped, because the user takes part in it.
    fn needs_every_tick(&self, simulation: &Simulation) -> bool {
        self.level.controller.is_player_moving(simulation)
            || (!self.is_time_running() && swings_while_paused(simulation))
    }

    pub fn pass_time(&mut self, elapsed: Duration) {
        let speed = self.speed();
        let is_running = self.is_time_running();
        let Some(document) = &self.level.document else { return };
        let world = document.world().clone();
        let step = if self.level.is_in_motion { elapsed.min(LONGEST_STEP) } else { FIRST_STEP };
        let is_flying = self.level.controller.advance(&mut self.level.view, &world, speed, step);

        // A walk and a recording go by the ticks that were stepped, so on a slow machine time slows with them.
        let steps_all = self.level.path_editor.is_recording()
            || (self.level.is_in_motion && self.needs_every_tick(&document.simulation));
        let elapsed = if steps_all { elapsed.min(LONGEST_STEP) } else { elapsed };
        let ticks = self.level.clock.count_ticks(elapsed.mul_f64(self.time_scale().into()));
        let stepped = if steps_all { ticks } else { ticks.min(1) };
        if let Some(document) = self.level.document.as_mut().filter(|_| is_running) {
            document.simulation.seek(&world, document.simulation.tick().saturating_add(ticks - stepped));
        }
        for left in (0..stepped).rev() {
            self.step(&world, left == 0);
        }

        self.keep_to_the_loop();
        self.follow_simulation();
        let needs_ticks =
            self.level.document.as_ref().is_some_and(|document| self.needs_every_tick(&document.simulation));
        self.level.is_in_motion = is_flying || needs_ticks;
        if self.level.is_in_motion {
            self.ui.request_repaint();
        }
    }

    fn step(&mut self, world: &World, is_last_of_frame: bool) {
        let is_running = self.is_time_running();
        let Some(simulation) = self.level.document.as_mut().map(|document| &mut document.simulation) else { return };
        if is_running {
            simulation.step(world);
        } else if swings_while_paused(simulation) {
            simulation.push(world, InputAction::MoveDoors);
        }
        self.level.controller.step_player(world, simulation, self.fires_volumes);
        self.level.controller.follow_player(&mut self.level.view, world, simulation);
        if !self.level.path_editor.is_recording() {
            return;
        }
        // A flight has a camera only for each frame, but a walk has one for each tick.
        let is_walking = self.level.controller.walk().is_some();
        self.level.controller.follow_clock(&mut self.level.view, world, simulation, if is_walking { 1.0 } else { 0.0 });
        self.level.controller.follow_scripts(&mut self.level.view, world, simulation);
        let view = (is_walking || is_last_of_frame).then_some(&self.level.view);
        let recorded = self.level.path_editor.record_tick(view, world, simulation);
        if self.notices.accept(recorded) == Some(true) {
            self.save();
        }
    }

    /// Brings up to date all that is derived from the simulation.
    pub(super) fn follow_simulation(&mut self) {
        let is_between_ticks = self.is_time_running() || self.level.controller.walk().is_some();
        let fraction = if is_between_ticks { self.level.clock.fraction() } else { 0.0 };
        // A character that is being edited stands where its record puts it.
        let walks_patrols = self.level.view.time.walks_patrols && self.editor().is_none();
        let Some(document) = &mut self.level.document else { return };
        let world = document.viewport.frames.world();
        document.simulation.set_walks_patrols(world, walks_patrols);
        self.level.controller.place_player(world, &mut document.simulation, self.fires_volumes);
        self.level.controller.follow_clock(&mut self.level.view, world, &document.simulation, fraction);
        self.level.view.time.tick = document.simulation.tick();
        self.level.furthest_tick = self.level.furthest_tick.max(document.simulation.tick());
        self.level.measure_tool.follow(world, &document.simulation);
        self.follow_scripts();
    }

    /// Asks for a frame at the next tick that changes the picture, so that the window sleeps until then.
    pub(super) fn schedule_next_frame(&self) {
        let Some(simulation) = self.simulation().filter(|_| self.is_time_running()) else { return };
        let ticks_until = |tick: u32| tick.saturating_sub(simulation.tick());
        let waits = [
            self.level.controller.is_on_the_clock().then_some(0),
            simulation.has_moving_doors().then_some(1),
            self.level.path_editor.is_recording().then_some(RECORDING_TICKS),
            simulation.next_input_at().map(ticks_until),
            self.loop_end().map(ticks_until),
            self.level.theatre.is_under_way(simulation.tick()).then_some(1),
            self.audio.due_in,
            self.canvas.changes_at().map(ticks_until),
        ];
        if let Some(ticks) = waits.into_iter().flatten().min() {
            self.ui.request_repaint_after(self.level.clock.time_until(ticks, self.time_scale()));
        }
    }

    /// Changes the simulation's past inputs or its tick. A walker stays where it stands, and a recording goes on in
    /// a new take.
    pub(super) fn rewrite(&mut self, change: impl FnOnce(&mut Simulation, &World)) {
        if let Some(document) = &mut self.level.document {
            change(&mut document.simulation, document.viewport.frames.world());
            self.level.path_editor.end_take();
            self.follow_simulation();
        }
    }

    /// Moves the simulation to an earlier or later tick. A walker goes to where the player is at that tick.
    pub(super) fn seek(&mut self, tick: u32) {
        let Some(document) = &mut self.level.document else { return };
        let world = document.viewport.frames.world();
        document.simulation.seek(world, tick);
        self.level.controller.follow_player(&mut self.level.view, world, &document.simulation);
        self.level.path_editor.end_take();
        self.follow_simulation();
    }

    /// Returns the user's own simulation, to give it an input. Any recording that was being shown in its place stops.
    fn simulation_for_input(&mut self) -> Option<(&mut Simulation, &World)> {
        self.level.controller.stop_showing_recording();
        let document = self.level.document.as_mut()?;
        Some((&mut document.simulation, document.viewport.frames.world()))
    }

    pub(super) fn give_input(&mut self, action: InputAction) {
        if let Some((simulation, world)) = self.simulation_for_input() {
            simulation.push(world, action);
        }
    }

    pub(super) fn swing(&mut self, door: ThingId) {
        if let Some(opens) = self.simulation().map(|simulation| !simulation.is_opening(door)) {
            self.give_input(InputAction::Swing { door, opens });
        }
    }

    pub(super) fn fire(&mut self, fired: Fired) {
        let Some((simulation, world)) = self.simulation_for_input() else { return };
        if let Err(refusal) = simulation.fire(world, fired) {
            return self.notices.post(NoticeLevel::Warning, refusal.to_string());
        }
        // What was fired plays in time, and may take the camera.
        self.is_playing |= simulation.is_under_way();
        self.level.view.lens.is_directed |= self.level.view.time.play.is_none();
    }
}
