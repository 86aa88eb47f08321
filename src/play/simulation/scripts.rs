//! A level's scripts, run against the level: each effect changes the state, and each new character runs its own.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;

use super::StartConditions;
use super::firing::things_set_off;
use super::input::Fired;
use super::performance::{Director, Performance};
use super::writer::{StateWriter, Timing, before_scripts};
use crate::play::Directory;
use crate::scene::look::Fog;
use crate::scene::particles::ParticleCue;
use crate::scene::thing::HookCause;
use crate::scene::{QuadSet, State, Thing, ThingId, ThingKind, World};
use crate::script::outcome::Atmosphere;
use crate::script::{Fault, Machine, RunOptions, ScriptOutcome, Warning};

/// The limit on the changes that are applied, since a script could shade every quad a hundred thousand times.
const MOST_CHANGES: usize = 5_000_000;

/// What the scripts keep from one call to the next.
#[derive(Clone)]
pub struct ScriptRunner {
    pub directory: Arc<Directory>,
    /// The quads that scripts have hidden.
    pub hidden: QuadSet,
    /// `None` if no scripts run.
    pub machine: Option<Machine>,
    pub player: Option<ThingId>,
    pub(super) save_point: u32,
    /// The doors that scripts and firings have left open for good.
    pub(super) open_doors: BTreeSet<ThingId>,
    pub(super) changes_left: usize,
    /// Where the player stood when the game was saved. The outer `None` means that this has not been worked out yet.
    pub(super) saved_at: Option<Option<Vec3>>,
}

impl ScriptRunner {
    /// Runs `main`, up to the function that is played if there is one. Returns the state there, with every door still
    /// shut.
    pub fn start(world: &World, StartConditions { scenario, play, .. }: &StartConditions) -> (Self, State) {
        let save_point = scenario.save_point.number();
        let mut runner = Self {
            directory: Arc::new(Directory::of(world)),
            hidden: QuadSet::new(),
            machine: None,
            player: world.player(),
            save_point: save_point.unwrap_or(0),
            open_doors: BTreeSet::new(),
            changes_left: MOST_CHANGES,
            saved_at: None,
        };
        let Some(program) = world.scripts().filter(|_| save_point.is_some()) else {
            return (runner, State::stored(world));
        };
        let options =
            RunOptions { player: Some(runner.player_name(world).into()), ends_before: play.clone(), ..scenario.run() };
        let mut state = State { things: world.things.iter().map(before_scripts).collect(), ..State::default() };
        let timing = if play.is_some() { Timing::SetUp } else { Timing::Past };
        let mut writer = StateWriter::new(world, &mut runner, &mut state, timing);
        let characters = world.things_with(ThingKind::Character, None).iter().copied();
        writer.newcomers.extend(characters.filter(|&id| world[id].initial.exists));
        catch_up(writer, Machine::start(program, options), 0);
        // A door that a script opens soon shuts again, unless it is jammed.
        runner.open_doors.retain(|&door| state[door].is_jammed);
        if let Some((machine, function)) = runner.machine.as_mut().zip(play.as_ref()) {
            machine.play(program, function);
        }
        (runner, state)
    }

    /// It is empty if the level has no player or the player has no name.
    fn player_name<'a>(&self, world: &'a World) -> &'a str {
        self.player.and_then(|player| world[player].name.as_deref()).unwrap_or_default()
    }

    pub fn outcome(&self) -> Option<&ScriptOutcome> {
        self.machine.as_ref().map(|machine| &machine.outcome)
    }

    pub fn has_opened(&self, door: ThingId) -> bool {
        self.open_doors.contains(&door)
    }

    pub fn next_due(&self) -> Option<u32> {
        self.machine.as_ref()?.next_due()
    }

    /// Runs the events of what was fired, and makes a thread of each of these functions.
    pub fn fire(&mut self, world: &World, state: &mut State, tick: u32, fired: &Fired, functions: &[&str]) {
        let player = self.player_name(world);
        let mut writer = StateWriter::new(world, self, state, Timing::AtOnce(tick));
        for id in things_set_off(world, fired) {
            match fired {
                Fired::Exit(_) => writer.state[id].was_left = true,
                _ => writer.set_off(id),
            }
        }
        if let Some((machine, program)) = self.machine.as_mut().zip(world.scripts()) {
            machine.begin_run();
            for function in functions {
                machine.fork(program, function, Some(player), 0);
            }
        }
    }

    /// Runs every thread to its end at once.
    pub fn finish(&mut self, world: &World, state: &mut State, tick: u32) {
        let Some((mut machine, program)) = self.machine.take().zip(world.scripts()) else { return };
        let applied = machine.outcome.records.len();
        machine.finish(program);
        catch_up(StateWriter::new(world, self, state, Timing::AtOnce(tick)), machine, applied);
    }

    /// Moves the scripts' clock on, and runs the threads that are due. Returns whether any has changed the level.
    pub fn run_due(
        &mut self,
        world: &World,
        state: &mut State,
        performance: &mut Performance,
        tick: u32,
        calls_spawn_functions: bool,
    ) -> bool {
        let Some((mut machine, program)) = self.machine.take().zip(world.scripts()) else { return false };
        let applied = machine.outcome.records.len();
        machine.set_tick(tick);
        if machine.next_due().is_some_and(|due| due <= tick) {
            let player = self.player;
            let writer = StateWriter::new(world, self, state, Timing::InTime(tick));
            let mut director = Director { writer, performance, player, tick };
            let stance = director.player_stance();
            director.performance.camera.begin_tick(world, stance, tick);
            machine.run_due(program, &mut director);
            for &id in director.writer.newcomers.iter().filter(|_| calls_spawn_functions) {
                for function in spawn_functions(&world[id]) {
                    machine.fork(program, function, Some(world[id].name.as_deref().unwrap_or_default()), 1);
                }
            }
        }
        let has_changed = machine.outcome.records.len() > applied;
        self.keep(machine, world, state);
        has_changed
    }

    /// Takes the machine back after a run, and gives the state its fog and sky.
    fn keep(&mut self, machine: Machine, world: &World, state: &mut State) {
        let outcome = &mut self.machine.insert(machine).outcome;
        let limits = [
            (self.changes_left == 0, "5,000,000 changes"),
            (state.particle_cues.len() == ParticleCue::MOST, "250,000 changes that bear on particles"),
        ];
        if let Some((_, limit)) = limits.into_iter().find(|&(is_reached, _)| is_reached) {
            let message = format!("the scripts make over {limit}, and the rest are not applied");
            outcome.stopped.get_or_insert(Warning { fault: Fault::Unfinished, place: None, message });
        }
        state.fog = world.look.fog.map(|own| scripted_fog(own, &outcome.atmosphere));
        state.hides_sky = !outcome.atmosphere.shows_sky;
    }
}

/// Applies the machine's records from `applied` on. The spawn functions run after those, and may add more.
fn catch_up(mut writer: StateWriter, mut machine: Machine, mut applied: usize) {
    let world = writer.world;
    loop {
        for record in machine.outcome.records.iter_from(applied) {
            writer.apply(&record.effect);
        }
        applied = machine.outcome.records.len();
        let Some((id, program)) = writer.newcomers.pop_front().zip(world.scripts()) else { break };
        for function in spawn_functions(&world[id]).filter(|_| writer.state[id].exists) {
            machine.call_for(program, function, world[id].name.as_deref().unwrap_or_default());
        }
    }
    writer.runner.keep(machine, world, writer.state);
}

fn spawn_functions(thing: &Thing) -> impl Iterator<Item = &str> {
    thing.hooks().filter(|hook| hook.cause == HookCause::Spawn).map(|hook| hook.function)
}

fn scripted_fog(own: Fog, atmosphere: &Atmosphere) -> Fog {
    // `max` also replaces NaN.
    let within = |value: f32, least: f32, most: f32| value.max(least).min(most);
    Fog {
        colour: Vec3::from(atmosphere.fog_colour.map(|channel| within(channel, 0.0, 1.0))),
        start: within(atmosphere.fog_start, -1e3, 1e3),
        end: within(atmosphere.fog_end, -1e3, 1e3),
        far: within(atmosphere.far, 2.0 * own.near, 1e6),
        ..own
    }
}
