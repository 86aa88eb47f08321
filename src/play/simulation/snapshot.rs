//! All that a simulation holds at one tick, and how time and inputs change it in place.

use std::sync::{Arc, OnceLock};

use super::StartConditions;
use super::doors::{self, DoorMotion};
use super::firing::{self, Firing};
use super::input::{Fired, InputAction};
use super::performance::Performance;
use super::player::Player;
use super::scripts::ScriptRunner;
use super::writer::{StateWriter, Timing};
use crate::play::collision::Solids;
use crate::play::patrols::Patrols;
use crate::play::walker::Terrain;
use crate::scene::{Camera, State, ThingId, ThingKind, World};
use crate::script::effect::ItemChange;

/// Characters are stepped, so a far tick would take long to reach. Therefore every patrol starts again this many ticks
/// after the last firing, and as often after that. It is twice as long as scripts may run.
pub const ROUND: u32 = 2 * crate::script::MOST_TICKS;

#[derive(Clone)]
pub struct Snapshot {
    pub tick: u32,
    /// How many of the simulation's inputs have happened.
    pub inputs_taken: usize,
    pub state: State,
    pub scripts: ScriptRunner,
    pub doors: DoorMotion,
    pub performance: Performance,
    /// Whether the next tick has to be stepped, since it may move a character or one of the game's doors.
    is_restless: bool,
    round_began: u32,
    /// Whether the round began as every later one will, which makes them all alike.
    is_round_fresh: bool,
    pub player: Option<Player>,
    pub firings: Vec<Arc<Firing>>,
    /// The objects that a firing has set moving and that will come to rest, each with the tick at which it does.
    endings: Vec<(ThingId, u32)>,
    /// The patrols and the solids are derived from the state when they are needed. Routing is slow, so copies share the
    /// patrols.
    patrols: Arc<OnceLock<Arc<Patrols>>>,
    solids: Option<Arc<Solids>>,
    /// The patrols that were last routed for another state or world, whose legs may still hold.
    earlier_patrols: Arc<OnceLock<Arc<Patrols>>>,
}

impl Snapshot {
    pub fn new(world: &World, start: &StartConditions) -> Self {
        Self::after(None, world, start)
    }

    /// Like [`Self::new`], with the routes of a snapshot of an earlier revision of the world.
    pub fn after(earlier: Option<&Self>, world: &World, start: &StartConditions) -> Self {
        let (scripts, mut state) = ScriptRunner::start(world, start);
        if let Some(act) = start.act {
            for (id, thing) in world.things() {
                state[id].animation.act = thing.rig.acts.get(act as usize).copied();
            }
        }
        let mut snapshot = Self {
            tick: 0,
            inputs_taken: 0,
            state,
            scripts,
            doors: DoorMotion::default(),
            performance: Performance::new(start.play.as_ref().map_or(Camera::default(), |_| world.default_camera())),
            is_restless: false,
            round_began: 0,
            is_round_fresh: false,
            player: None,
            firings: Vec::new(),
            endings: Vec::new(),
            patrols: Arc::default(),
            solids: None,
            earlier_patrols: earlier.map(Self::last_routed).unwrap_or_default(),
        };
        snapshot.reset_doors(world, start);
        snapshot.enlist(world, start);
        if start.play.is_some() {
            snapshot.note_endings(world);
            snapshot.run_scripts(world, start);
        }
        snapshot.show_cast(world);
        snapshot
    }

    /// Brings the characters to life, if a function is played or they are to walk their patrols.
    fn enlist(&mut self, world: &World, start: &StartConditions) {
        if start.walks_patrols && start.play.is_none() && self.performance.cast.routes.is_none() {
            self.performance.cast.routes = Some(self.patrols(world).clone());
        }
        if start.walks_patrols || start.play.is_some() {
            self.performance.cast.enlist_all(world, &self.state);
        }
    }

    /// Follows every input and command, since any of them may have set something going.
    fn show_cast(&mut self, world: &World) {
        let Performance { cast, doors, .. } = &self.performance;
        cast.show(world, &mut self.state);
        self.doors.yield_to(doors);
        let is_stage_empty = cast.is_empty() && doors.is_empty();
        self.is_restless = !is_stage_empty && !cast.is_exhausted();
    }

    pub fn patrols(&self, world: &World) -> &Arc<Patrols> {
        let earlier = self.earlier_patrols.get().map(Arc::as_ref);
        self.patrols.get_or_init(|| Patrols::after(earlier, world, &self.state).into())
    }

    fn last_routed(&self) -> Arc<OnceLock<Arc<Patrols>>> {
        if self.patrols.get().is_some() { self.patrols.clone() } else { self.earlier_patrols.clone() }
    }

    /// Where a door rests until the user moves it or fires something that does.
    pub fn usual_frame(&self, world: &World, start: &StartConditions, door: ThingId) -> u32 {
        let open_frame = world[door].open_frame().unwrap_or(0);
        match start.doors {
            Some(all) => all.frame(open_frame),
            None if self.scripts.has_opened(door) => open_frame,
            None => 0,
        }
    }

    /// The next tick on which a thread runs, or a character or one of the game's doors may move.
    pub fn next_stir(&self) -> Option<u32> {
        self.is_restless.then(|| self.tick.saturating_add(1)).or(self.scripts.next_due())
    }

    /// Goes on to a later tick. Returns whether the level has changed, which a character's move does not count as.
    pub fn pass_time(&mut self, world: &World, start: &StartConditions, tick: u32) -> bool {
        let mut has_changed = false;
        while self.tick < tick {
            let whole_rounds = (tick - self.tick) / ROUND;
            if self.is_round_fresh && self.tick == self.round_began && whole_rounds > 0 {
                self.round_began += (whole_rounds - 1) * ROUND;
                self.is_restless = false;
            }
            let round_end = self.round_began.checked_add(ROUND);
            let next = [self.next_stir(), round_end].into_iter().flatten().fold(tick, u32::min);
            has_changed |= self.go_to(world, start, next);
            if Some(next) == round_end {
                has_changed |= self.begin_round(world);
            }
        }
        self.performance.cast.show(world, &mut self.state);
        has_changed
    }

    /// Nothing may be due on the ticks between.
    fn go_to(&mut self, world: &World, start: &StartConditions, tick: u32) -> bool {
        let ticks = tick - std::mem::replace(&mut self.tick, tick);
        let mut has_changed = self.move_doors(world, ticks) | self.end_animations(world, tick);
        if self.is_restless {
            has_changed |= self.step(world);
        } else {
            self.performance.cast.idle(world, ticks);
        }
        has_changed | self.run_scripts(world, start)
    }

    /// The characters take a step, and then the doors.
    fn step(&mut self, world: &World) -> bool {
        let Performance { cast, doors, .. } = &mut self.performance;
        cast.step(world, &self.state);
        let step = doors.step(world, &mut self.state, &self.scripts.hidden, &self.doors, cast.feet(), self.tick);
        cast.count_work(world.things_with(ThingKind::Door, None).len() * (4 + cast.feet().count()) / 64);
        self.doors.yield_to(doors);
        self.is_restless = !cast.is_exhausted() && (step.is_restless || cast.is_busy(world));
        if step.has_changed_quads {
            self.solids = None;
        }
        step.has_moved
    }

    /// Returns whether a script has changed the level.
    fn run_scripts(&mut self, world: &World, start: &StartConditions) -> bool {
        let Self { scripts, state, performance, tick, .. } = self;
        let is_due = scripts.next_due().is_some_and(|due| due <= *tick);
        let fog = state.fog;
        let has_changed = scripts.run_due(world, state, performance, *tick, start.play.is_none());
        if is_due && start.play.is_none() && scripts.next_due().is_none() {
            // What was fired is over. A user has no other way to get rid of its fade.
            performance.screen.uncover(*tick);
            performance.cast.are_all_passive = false;
        }
        if has_changed {
            self.follow_scripts(world);
        }
        if is_due {
            self.show_cast(world);
        }
        has_changed || self.state.fog != fog
    }

    fn begin_round(&mut self, world: &World) -> bool {
        self.round_began = self.tick;
        self.performance.cast.renew(!self.is_round_fresh);
        self.is_round_fresh = true;
        self.performance.cast.begin_round(world);
        let has_doors = !self.performance.doors.is_empty();
        if has_doors {
            self.end_door_cycles(world, |_| {});
            self.move_doors(world, u32::MAX);
        }
        self.show_cast(world);
        has_doors
    }

    /// Applies one input. Returns whether the state may have changed.
    pub fn take(&mut self, world: &World, start: &StartConditions, action: &InputAction) -> bool {
        self.inputs_taken += 1;
        match *action {
            InputAction::Fire(ref fired) => self.fire(world, start, fired),
            InputAction::Swing { door, opens } => {
                self.performance.doors.release(world, &mut self.state, door);
                self.doors.swing(world, &mut self.state, door, opens);
            }
            InputAction::ResetDoors => self.reset_doors(world, start),
            InputAction::MoveDoors => return self.move_doors(world, 1),
            InputAction::Settle => self.settle(world, start),
            InputAction::Act { thing, act } => {
                self.state[thing].animation.act = world[thing].rig.acts.get(act as usize).copied();
                self.state[thing].animation.start(self.tick);
            }
            InputAction::Command { particle, verb } => {
                StateWriter::new(world, &mut self.scripts, &mut self.state, Timing::AtOnce(self.tick))
                    .change_thing(particle, &ItemChange::Command(verb));
            }
            InputAction::PlacePlayer(feet) => self.player = Some(Player::new(feet)),
            InputAction::Walk(input) => {
                if let Some(player) = &mut self.player {
                    let solids = self.solids.get_or_insert_with(|| {
                        player.walker.forget_surroundings();
                        Arc::new(Solids::new(world, &self.state))
                    });
                    player.step(Terrain { world, solids }, input);
                }
            }
            InputAction::RemovePlayer => self.player = None,
        }
        if action.moves_player() {
            self.meet_player(world, action);
        }
        self.is_round_fresh = false;
        self.show_cast(world);
        !action.moves_player()
    }

    /// Opens the doors that the player has come to, notes the volumes that the player is in, and moves its body.
    fn meet_player(&mut self, world: &World, action: &InputAction) {
        let cast = &mut self.performance.cast;
        if let Some(player) = &mut self.player {
            player.find_volumes(world, &self.state);
            let step = if let &InputAction::Walk(step) = action { Some(step) } else { None };
            cast.follow_walk(world, &mut self.state, player.walker.feet, step, self.tick);
        } else {
            cast.end_walk(&mut self.state);
        }
        self.hold_doors(world);
    }

    fn hold_doors(&mut self, world: &World) {
        let near = self.player.as_ref().map(|player| player.doors_near(world, &self.state));
        self.doors.hold(world, &self.state, near.unwrap_or_default());
    }

    fn fire(&mut self, world: &World, start: &StartConditions, fired: &Fired) {
        let functions = firing::functions_of(world, &self.state, fired);
        self.firings.push(Arc::new(self.foresee(world, start, fired, &functions)));
        if self.scripts.next_due().is_none() && start.play.is_none() {
            self.performance.camera.let_go();
        }
        self.scripts.fire(world, &mut self.state, self.tick, fired, &functions);
        if let Some(door) = fired.thing() {
            self.performance.doors.release(world, &mut self.state, door);
        }
        self.round_began = self.tick;
        self.performance.cast.renew(true);
        self.follow_scripts(world);
        self.run_scripts(world, start);
    }

    /// Reports what a firing will have changed in the end, by running it at once on a copy.
    fn foresee(&self, world: &World, start: &StartConditions, fired: &Fired, functions: &[&str]) -> Firing {
        let mut scripts = self.scripts.clone();
        let mut after = self.state.clone();
        if let Some(machine) = &mut scripts.machine {
            machine.end_threads();
        }
        scripts.fire(world, &mut after, self.tick, fired, functions);
        scripts.finish(world, &mut after, self.tick);
        Firing::new(world, &start.scenario, fired, functions, [&self.state, &after], &scripts)
    }

    /// Brings all that scripts and firings have set going to its end.
    fn settle(&mut self, world: &World, start: &StartConditions) {
        self.performance.cast.dissolve(world, &mut self.state);
        self.end_door_cycles(world, |snapshot| snapshot.scripts.finish(world, &mut snapshot.state, snapshot.tick));
        self.performance.clear_stage();
        self.follow_scripts(world);
        self.move_doors(world, u32::MAX);
        self.end_animations(world, u32::MAX);
        self.enlist(world, start);
    }

    /// Brings up to date all that depends on what scripts can change.
    fn follow_scripts(&mut self, world: &World) {
        self.note_endings(world);
        self.doors.follow_scripts(world, &mut self.state, &self.scripts.hidden);
        self.hold_doors(world);
        self.earlier_patrols = self.last_routed();
        self.patrols = Arc::default();
        self.solids = None;
    }

    fn note_endings(&mut self, world: &World) {
        let ending = |&id: &ThingId| {
            let end = world[id].rig.settles_at(&world.clips, &self.state[id].animation)?;
            (end > 0 && self.state[id].exists).then_some((id, end))
        };
        self.endings = world.things_with(ThingKind::Mover, None).iter().filter_map(ending).collect();
    }

    /// Ends the game's own cycles, once `rest_of_scripts` has run. A door that they leave open stays so if it is jammed.
    fn end_door_cycles(&mut self, world: &World, rest_of_scripts: impl FnOnce(&mut Self)) {
        let mut fired_open = self.scripts.open_doors.clone();
        fired_open.retain(|&door| !self.state[door].is_jammed);
        for door in self.performance.doors.release_all(world, &mut self.state) {
            self.state[door].rests_at = world[door].open_frame().unwrap_or(0);
            self.scripts.open_doors.insert(door);
        }
        rest_of_scripts(self);
        let soon_shut = |door: &ThingId| !fired_open.contains(door) && !self.state[*door].is_jammed;
        for door in Vec::from_iter(self.scripts.open_doors.extract_if(.., soon_shut)) {
            self.state[door].rests_at = 0;
        }
        self.doors.follow_scripts(world, &mut self.state, &self.scripts.hidden);
    }

    fn reset_doors(&mut self, world: &World, start: &StartConditions) {
        self.end_door_cycles(world, |_| {});
        for id in doors::all(world) {
            self.state[id].rests_at = self.usual_frame(world, start, id);
        }
        self.doors.follow_scripts(world, &mut self.state, &self.scripts.hidden);
        self.move_doors(world, u32::MAX);
    }

    fn move_doors(&mut self, world: &World, frames: u32) -> bool {
        if !self.doors.are_moving() {
            return false;
        }
        // A locked door that is opened anyway lets the player through.
        if self.doors.advance(world, &mut self.state, &self.scripts.hidden, frames) {
            self.solids = None;
        }
        true
    }

    /// Ends the animations that are over by `tick`, which puts their objects in the player's way again. Returns whether
    /// any has ended.
    fn end_animations(&mut self, world: &World, tick: u32) -> bool {
        let count = self.endings.len();
        for (id, end) in self.endings.extract_if(.., |(_, end)| *end <= tick) {
            self.state[id].animation.has_played = true;
            if end > self.tick {
                self.state.cue_motion(world, id, Some(self.tick));
            }
            self.solids = None;
        }
        self.endings.len() < count
    }
}
