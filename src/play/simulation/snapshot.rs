//! All that a simulation holds at one tick, and how time and inputs change it in place.

use std::sync::{Arc, OnceLock};

use super::StartConditions;
use super::doors::{self, DoorMotion};
use super::firing::{self, Firing};
use super::input::{Fired, InputAction};
use super::player::Player;
use super::scripts::ScriptRunner;
use crate::play::collision::Solids;
use crate::play::patrols::Patrols;
use crate::play::walker::Terrain;
use crate::scene::{State, ThingId, ThingKind, World};

#[derive(Clone)]
pub struct Snapshot {
    pub tick: u32,
    /// How many of the simulation's inputs have happened.
    pub inputs_taken: usize,
    pub state: State,
    pub scripts: ScriptRunner,
    pub doors: DoorMotion,
    pub player: Option<Player>,
    pub firings: Vec<Arc<Firing>>,
    /// The objects that a firing has set moving and that will come to rest, each with the tick at which it does.
    endings: Vec<(ThingId, u32)>,
    /// The patrols and the solids are derived from the state when they are needed. Routing is slow, so copies share the
    /// patrols.
    patrols: Arc<OnceLock<Patrols>>,
    solids: Option<Arc<Solids>>,
    /// The patrols that were last routed for another state or world, whose legs may still hold.
    earlier_patrols: Arc<OnceLock<Patrols>>,
}

impl Snapshot {
    pub fn new(world: &World, start: &StartConditions) -> Self {
        Self::after(None, world, start)
    }

    /// Like [`Self::new`], with the routes of a snapshot of an earlier revision of the world.
    pub fn after(earlier: Option<&Self>, world: &World, start: &StartConditions) -> Self {
        let (scripts, mut state) = ScriptRunner::start(world, &start.scenario);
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
            player: None,
            firings: Vec::new(),
            endings: Vec::new(),
            patrols: Arc::default(),
            solids: None,
            earlier_patrols: earlier.map(Self::last_routed).unwrap_or_default(),
        };
        snapshot.reset_doors(world, start);
        snapshot.walk_patrols(world, start);
        snapshot
    }

    pub fn patrols(&self, world: &World) -> &Patrols {
        self.patrols.get_or_init(|| Patrols::after(self.earlier_patrols.get(), world, &self.state))
    }

    fn last_routed(&self) -> Arc<OnceLock<Patrols>> {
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

    /// Goes on to a later tick. Returns whether the state has changed.
    pub fn pass_time(&mut self, world: &World, start: &StartConditions, tick: u32) -> bool {
        let ticks = tick - self.tick;
        if ticks == 0 {
            return false;
        }
        self.tick = tick;
        let has_moved_doors = self.move_doors(world, ticks);
        let has_ended_animations = self.end_animations(tick);
        self.walk_patrols(world, start);
        has_moved_doors || has_ended_animations
    }

    /// Applies one input. Returns whether the state may have changed.
    pub fn take(&mut self, world: &World, start: &StartConditions, action: &InputAction) -> bool {
        self.inputs_taken += 1;
        match *action {
            InputAction::Fire(ref fired) => self.fire(world, start, fired),
            InputAction::Swing { door, opens } => self.doors.swing(world, &mut self.state, door, opens),
            InputAction::ResetDoors => self.reset_doors(world, start),
            InputAction::MoveDoors => return self.move_doors(world, 1),
            InputAction::Settle => {
                self.move_doors(world, u32::MAX);
                self.end_animations(u32::MAX);
            }
            InputAction::Act { thing, act } => {
                self.state[thing].animation.act = world[thing].rig.acts.get(act as usize).copied();
                self.state[thing].animation.start(self.tick);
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
            self.meet_player(world);
        }
        !action.moves_player()
    }

    /// Opens the doors that the player has come to, and notes the volumes that the player is in.
    fn meet_player(&mut self, world: &World) {
        if let Some(player) = &mut self.player {
            player.find_volumes(world, &self.state);
        }
        self.hold_doors(world);
    }

    fn hold_doors(&mut self, world: &World) {
        let near = self.player.as_ref().map(|player| player.doors_near(world, &self.state));
        self.doors.hold(world, &self.state, near.unwrap_or_default());
    }

    fn fire(&mut self, world: &World, start: &StartConditions, fired: &Fired) {
        let before = self.state.clone();
        let functions = firing::functions_of(world, &self.state, fired);
        self.scripts.fire(world, &mut self.state, self.tick, fired, &functions);
        let report = Firing::new(world, &start.scenario, fired, &functions, [&before, &self.state], &self.scripts);
        self.firings.push(Arc::new(report));

        let movers = world.things_with(ThingKind::Mover, None).iter().copied();
        for id in movers.filter(|&id| self.state[id].animation != before[id].animation) {
            self.endings.retain(|&(other, _)| other != id);
            if let Some(end) = world[id].rig.settles_at(&world.clips, &self.state[id].animation).filter(|&end| end > 0)
            {
                self.endings.push((id, end));
            }
        }
        self.doors.follow_scripts(world, &mut self.state, &self.scripts.hidden);
        self.hold_doors(world);
        self.earlier_patrols = self.last_routed();
        self.patrols = Arc::default();
        self.solids = None;
        self.walk_patrols(world, start);
    }

    fn reset_doors(&mut self, world: &World, start: &StartConditions) {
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
    fn end_animations(&mut self, tick: u32) -> bool {
        let count = self.endings.len();
        for (id, _) in self.endings.extract_if(.., |(_, end)| *end <= tick) {
            self.state[id].animation.has_played = true;
            self.solids = None;
        }
        self.endings.len() < count
    }

    fn walk_patrols(&mut self, world: &World, start: &StartConditions) {
        if start.walks_patrols {
            let patrols = self.patrols.get_or_init(|| Patrols::after(self.earlier_patrols.get(), world, &self.state));
            patrols.walk(world, &mut self.state, self.tick);
        }
    }
}
