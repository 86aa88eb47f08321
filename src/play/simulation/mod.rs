//! The only owner of time. A world, start conditions and a list of inputs give one [`State`] at each tick, in the
//! window, in a film and in a test alike.
//!
//! On a tick the characters take a step, then the doors, then each script thread that is due runs, and last the tick's
//! inputs are taken in order. Ticks in which nothing is stepped cost nothing, since a pose is a function of the tick and
//! of when its animation started.

mod door_cycles;
mod doors;
mod firing;
mod input;
mod performance;
mod player;
mod playing;
mod revision;
mod scripts;
mod snapshot;
mod start;
mod writer;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec3;

pub use self::firing::Firing;
pub use self::input::{Fired, Input, InputAction};
pub use self::player::Player;
use self::snapshot::{ROUND, Snapshot};
pub use self::start::StartConditions;
use super::keys::WalkInput;
use super::particles::EffectCache;
use super::patrols::Patrols;
use super::{Directory, Setup};
use crate::scene::thing::Route;
use crate::scene::{Item, QuadSet, State, ThingId, World};
use crate::script::ScriptOutcome;
use crate::script::outcome::EffectRecord;

/// Seeking back replays at most this many inputs, until the list is so long that snapshots are thinned out.
const INPUTS_A_SNAPSHOT: usize = 512;
/// While scripts run or characters move, it also replays at most this many ticks.
const TICKS_A_SNAPSHOT: u32 = 600;
const MOST_SNAPSHOTS: usize = 64;

pub struct Simulation {
    start: StartConditions,
    /// The inputs, in the order of their ticks. Some lie ahead after seeking back, or in a recording.
    inputs: Vec<Input>,
    now: Snapshot,
    /// The snapshots to seek back to, oldest first. The one from before any input is taken when it is first needed.
    snapshots: Vec<Snapshot>,
    revision: u64,
    script_revision: u64,
    /// Particles follow from the state and the tick, so an effect is only stepped when someone asks for it.
    effects: Mutex<EffectCache>,
}

fn new_revision() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed)
}

impl Simulation {
    /// Runs the level's scripts up to tick 0.
    pub fn new(world: &World, start: impl Into<StartConditions>) -> Self {
        let start = start.into();
        Self {
            now: Snapshot::new(world, &start),
            start,
            inputs: Vec::new(),
            snapshots: Vec::new(),
            revision: new_revision(),
            script_revision: new_revision(),
            effects: Mutex::default(),
        }
    }

    /// Makes a simulation that plays inputs back as time goes by. The inputs must be in the order of their ticks.
    pub fn replaying(world: &World, start: StartConditions, inputs: Vec<Input>) -> Self {
        let mut simulation = Self { inputs, ..Self::new(world, start) };
        simulation.seek(world, 0);
        simulation
    }

    pub fn start(&self) -> &StartConditions {
        &self.start
    }

    pub fn tick(&self) -> u32 {
        self.now.tick
    }

    pub fn state(&self) -> &State {
        &self.now.state
    }

    pub fn into_state(self) -> State {
        self.now.state
    }

    /// A number that changes whenever the state changes by anything but the tick. No two simulations share a revision.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// A number that changes whenever the [timeline](Self::timeline) may.
    pub fn script_revision(&self) -> u64 {
        self.script_revision
    }

    /// The inputs that have happened so far.
    pub fn past_inputs(&self) -> &[Input] {
        &self.inputs[..self.now.inputs_taken]
    }

    /// The tick of the next input that lies ahead.
    pub fn next_input_at(&self) -> Option<u32> {
        self.inputs.get(self.now.inputs_taken).map(|input| input.tick)
    }

    pub fn player(&self) -> Option<&Player> {
        self.now.player.as_ref()
    }

    /// What has been fired so far, in order.
    pub fn firings(&self) -> &[Arc<Firing>] {
        &self.now.firings
    }

    pub fn has_moving_doors(&self) -> bool {
        self.now.doors.are_moving()
    }

    /// Whether a door is open or opening.
    pub fn is_opening(&self, door: ThingId) -> bool {
        self.now.doors.is_held(door) || self.now.performance.doors.is_opening(door) || self.state()[door].rests_at > 0
    }

    /// What the scripts have done, or `None` if no scripts run.
    pub fn outcome(&self) -> Option<&ScriptOutcome> {
        self.now.scripts.outcome()
    }

    /// Warns of the start conditions that have no effect.
    pub fn doubts(&self, world: &World) -> Vec<String> {
        self.start.scenario.doubts(world.scripts().map(AsRef::as_ref), self.outcome())
    }

    pub fn directory(&self) -> &Directory {
        &self.now.scripts.directory
    }

    /// What the scripts did to an item, in order.
    pub fn records_of(&self, item: Item) -> impl Iterator<Item = &EffectRecord> {
        let records = self.outcome().into_iter().flat_map(|outcome| outcome.records.iter());
        records.filter(move |record| self.directory().names(&record.effect.subject, item))
    }

    /// The quads that scripts have hidden. The state hides these, and the quads of open doors as well.
    pub fn quads_hidden_by_scripts(&self) -> &QuadSet {
        &self.now.scripts.hidden
    }

    /// The patrols, which are routed when they are first asked for.
    pub fn patrols(&self, world: &World) -> &Patrols {
        self.now.patrols(world).as_ref()
    }

    /// The effects of particles, ready to be brought to this tick.
    pub fn effects(&self) -> MutexGuard<'_, EffectCache> {
        let mut effects = self.effects.lock().unwrap_or_else(PoisonError::into_inner);
        effects.follow(&self.state().particle_cues);
        effects
    }

    /// A path as the AI would walk it, or as it is stored if it was not routed.
    pub fn course_of<'a>(&'a self, world: &'a World, path: ThingId) -> Option<&'a Route> {
        let stored = world[path].route()?;
        Some(self.patrols(world).get(path).map_or(stored, |patrol| &patrol.course))
    }

    /// How the level stands once its scripts and doors have come to rest and the player has left. A function that is
    /// played does not count.
    pub fn setup(&self, world: &World) -> Setup {
        if self.start.play.is_some() {
            return Setup { all_doors: self.start.doors, ..self.start.scenario.clone().into() };
        }
        let at_rest = doors::all(world).filter(|&id| !self.now.performance.doors.has(id));
        let frames = at_rest.map(|id| (id, self.state()[id].rests_at));
        Setup {
            scenario: self.start.scenario.clone(),
            fired: self.firings().iter().map(|firing| firing.fired.clone()).collect(),
            all_doors: self.start.doors,
            moved_doors: frames.filter(|&(id, frame)| frame != self.now.usual_frame(world, &self.start, id)).collect(),
        }
    }

    /// The inverse of [`Self::setup`].
    pub(super) fn of_setup(world: &World, setup: &Setup) -> Self {
        let start = StartConditions { doors: setup.all_doors, ..setup.scenario.clone().into() };
        let mut simulation = Self::new(world, start);
        if !setup.fired.is_empty() {
            for fired in &setup.fired {
                simulation.push(world, InputAction::Fire(fired.clone()));
                simulation.push(world, InputAction::Settle);
            }
            simulation.push(world, InputAction::ResetDoors);
        }
        if !setup.fired.is_empty() || !setup.moved_doors.is_empty() {
            for (&door, &frame) in &setup.moved_doors {
                simulation.push(world, InputAction::Swing { door, opens: frame > 0 });
            }
            simulation.push(world, InputAction::Settle);
        }
        simulation
    }

    pub fn step(&mut self, world: &World) {
        self.seek(world, self.tick().saturating_add(1));
    }

    /// Goes to any tick, with the same result as stepping there from the start.
    pub fn seek(&mut self, world: &World, tick: u32) {
        let is_on_the_way = |snapshot: &Snapshot| (self.tick() + 1..=tick).contains(&snapshot.tick);
        if tick < self.tick() || (tick > self.tick() && self.snapshots.iter().any(is_on_the_way)) {
            self.restore(world, |snapshot| snapshot.tick <= tick);
        }
        while let Some(input_tick) = self.next_input_at().filter(|&next| next <= tick) {
            self.pass_time(world, input_tick);
            self.take_next_input(world);
        }
        self.pass_time(world, tick);
    }

    /// Adds an input at the current tick, and applies it. As in any history, the inputs that lay ahead are dropped.
    pub fn push(&mut self, world: &World, action: InputAction) {
        self.forget_from(self.now.inputs_taken, self.tick());
        let drops_scripts = self.inputs.drain(self.now.inputs_taken..).any(|input| input.action.runs_scripts());
        if drops_scripts || action.runs_scripts() {
            self.script_revision = new_revision();
        }
        self.inputs.push(Input { tick: self.tick(), action });
        self.take_next_input(world);
    }

    pub fn place_player(&mut self, world: &World, feet: Vec3, fires_volumes: bool) {
        self.move_player(world, InputAction::PlacePlayer(feet), fires_volumes);
    }

    pub fn walk(&mut self, world: &World, input: WalkInput, fires_volumes: bool) {
        self.move_player(world, InputAction::Walk(input), fires_volumes);
    }

    /// Each volume that the player sets off is an input of its own, so that it can be taken back like any firing.
    fn move_player(&mut self, world: &World, action: InputAction, fires_volumes: bool) {
        let armed_volumes = |simulation: &Self| simulation.player().map(|player| player.armed_volumes.clone());
        let before = armed_volumes(self).unwrap_or_default();
        self.push(world, action);
        if !fires_volumes {
            return;
        }
        let after = armed_volumes(self).unwrap_or_default();
        let left = before.difference(&after).filter(|&&volume| player::is_armed(world, self.state(), volume));
        let exits = left.map(|&volume| Fired::Exit(volume));
        let entries = after.difference(&before).map(|&volume| Fired::Entry(volume));
        for fired in Vec::from_iter(exits.chain(entries)) {
            if self.outcome().is_some() && !firing::functions_of(world, self.state(), &fired).is_empty() {
                self.push(world, InputAction::Fire(fired));
            }
        }
    }

    /// Fires a thing or a function. Fails if the firing could only call a script, and no scripts run.
    pub fn fire(&mut self, world: &World, fired: Fired) -> anyhow::Result<()> {
        firing::check(world, &self.start.scenario, &fired)?;
        self.push(world, InputAction::Fire(fired));
        Ok(())
    }

    /// Runs the level again without its last firing.
    pub fn undo_firing(&mut self, world: &World) {
        let is_firing = |input: &Input| matches!(input.action, InputAction::Fire(_));
        let Some(index) = self.past_inputs().iter().rposition(is_firing) else { return };
        let tick = self.tick();
        let firing = self.inputs.remove(index);
        self.forget_from(index, firing.tick);
        self.script_revision = new_revision();
        self.restore(world, |_| true);
        self.seek(world, tick);
    }

    /// Runs the level again from other conditions, up to the same tick. Inputs stay unless the save point or the
    /// function that is played changes.
    pub fn set_start(&mut self, world: &World, start: StartConditions) {
        if start == self.start {
            return;
        }
        if start.scenario.save_point != self.start.scenario.save_point || start.play != self.start.play {
            self.inputs.clear();
        }
        let resets_doors = start.doors != self.start.doors && !self.inputs.is_empty();
        self.start = start;
        self.run_again(world, self.tick());
        if resets_doors {
            self.push(world, InputAction::ResetDoors);
        }
    }

    /// Sets the clock, and keeps what has been done so far, as if all of that had happened before tick 0. That
    /// would end a function that is played, so there nothing is kept.
    pub fn restart_at(&mut self, world: &World, tick: u32) {
        self.inputs.truncate(if self.start.play.is_some() { 0 } else { self.now.inputs_taken });
        let is_lasting = |action: &InputAction| !matches!(action, InputAction::MoveDoors | InputAction::Settle);
        self.inputs.retain(|input| is_lasting(&input.action) && !input.action.moves_player());
        let mut actions = Vec::new();
        for Input { action, .. } in self.inputs.drain(..) {
            // A firing must have ended before whatever was done next.
            let settle = action.runs_scripts().then_some(InputAction::Settle);
            actions.extend([action].into_iter().chain(settle));
        }
        actions.extend(actions.last().is_some_and(|last| !last.runs_scripts()).then_some(InputAction::Settle));
        self.inputs = actions.into_iter().map(|action| Input { tick: 0, action }).collect();
        self.restore_first(world);
        self.seek(world, tick);
    }

    /// Takes back every input.
    pub fn clear_inputs(&mut self, world: &World) {
        let tick = self.tick();
        self.inputs.clear();
        self.restore_first(world);
        self.seek(world, tick);
    }

    /// The past inputs that still bear on the level. A walk that has ended leaves only what it fired.
    pub fn lasting_inputs(&self) -> Vec<Input> {
        let past = self.past_inputs();
        let is_placing = |input: &Input| matches!(input.action, InputAction::PlacePlayer(_));
        let last_walk = past.iter().rposition(is_placing).filter(|_| self.player().is_some());
        let (earlier, current) = past.split_at(last_walk.unwrap_or(past.len()));
        earlier.iter().filter(|input| !input.action.moves_player()).chain(current).cloned().collect()
    }

    fn run_again(&mut self, world: &World, tick: u32) {
        self.script_revision = new_revision();
        self.snapshots.clear();
        self.now = Snapshot::new(world, &self.start);
        self.revision = new_revision();
        self.seek(world, tick);
    }

    fn restore_first(&mut self, world: &World) {
        self.script_revision = new_revision();
        self.snapshots.truncate(1);
        self.restore(world, |_| true);
    }

    /// Goes back to the latest snapshot that suits, or else to the start.
    fn restore(&mut self, world: &World, suits: impl Fn(&Snapshot) -> bool) {
        if self.snapshots.is_empty() {
            self.snapshots.push(Snapshot::new(world, &self.start));
        }
        let snapshot = self.snapshots.iter().rfind(|snapshot| suits(snapshot)).unwrap_or(&self.snapshots[0]);
        self.now = snapshot.clone();
        self.revision = new_revision();
    }

    /// Drops the snapshots that depend on an input which is about to change.
    fn forget_from(&mut self, index: usize, tick: u32) {
        self.snapshots.retain(|snapshot| snapshot.inputs_taken <= index && snapshot.tick <= tick);
    }

    fn pass_time(&mut self, world: &World, tick: u32) {
        while self.tick() < tick {
            // Only the last round of a long way is worth snapshots.
            let soonest = self.now.next_stir().map(|stir| stir.max(tick.saturating_sub(ROUND)));
            let stop = soonest.and_then(|soonest| soonest.checked_next_multiple_of(TICKS_A_SNAPSHOT));
            if self.now.pass_time(world, &self.start, stop.map_or(tick, |stop| stop.min(tick))) {
                self.revision = new_revision();
            }
            if stop == Some(self.tick()) {
                self.keep_snapshot(world);
            }
        }
    }

    fn take_next_input(&mut self, world: &World) {
        let index = self.now.inputs_taken;
        if self.now.take(world, &self.start, &self.inputs[index].action) {
            self.revision = new_revision();
        }
        let last_kept = self.snapshots.last().map_or(0, |snapshot| snapshot.inputs_taken);
        if self.now.inputs_taken >= last_kept + INPUTS_A_SNAPSHOT {
            self.keep_snapshot(world);
        }
    }

    fn keep_snapshot(&mut self, world: &World) {
        let moment = |snapshot: &Snapshot| (snapshot.tick, snapshot.inputs_taken);
        if self.snapshots.last().is_some_and(|last| moment(last) >= moment(&self.now)) {
            return;
        }
        if self.snapshots.is_empty() {
            self.snapshots.push(Snapshot::new(world, &self.start));
        }
        if self.snapshots.len() == MOST_SNAPSHOTS {
            self.snapshots = std::mem::take(&mut self.snapshots).into_iter().step_by(2).collect();
        }
        self.snapshots.push(self.now.clone());
    }
}
