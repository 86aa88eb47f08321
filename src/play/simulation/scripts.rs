//! A level's scripts, run against the level: each effect changes the state, and each new character runs its own.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::firing::things_set_off;
use super::input::Fired;
use crate::play::collision::Solids;
use crate::play::patrols::stance;
use crate::play::walker::Terrain;
use crate::play::{Directory, Scenario, start};
use crate::scene::look::Fog;
use crate::scene::thing::{EventAction, HookCause};
use crate::scene::{Item, QuadSet, State, Thing, ThingId, ThingKind, ThingState, World};
use crate::script::effect::{CommandTarget, ItemChange, NamedKind, NumberedKind, ScriptEffect};
use crate::script::outcome::Atmosphere;
use crate::script::{Fault, Machine, RunOptions, ScriptOutcome, SuspendedMachine, Warning};

/// The limit on the changes that are applied, since a script could shade every quad a hundred thousand times.
const MOST_CHANGES: usize = 5_000_000;

/// What the scripts keep from one call to the next.
#[derive(Clone)]
pub struct ScriptRunner {
    pub directory: Arc<Directory>,
    /// The quads that scripts have hidden.
    pub hidden: QuadSet,
    /// The script machine between calls, or `None` if no scripts run.
    machine: Option<SuspendedMachine>,
    save_point: u32,
    open_doors: BTreeSet<ThingId>,
    changes_left: usize,
    /// Where the player stood when the game was saved. The outer `None` means that this has not been worked out yet.
    saved_at: Option<Option<Vec3>>,
}

/// Applies the effects of one call to a state.
struct StateWriter<'a> {
    world: &'a World,
    runner: &'a mut ScriptRunner,
    state: &'a mut State,
    /// The current tick, or `None` on the way to the save point, where whatever plays once has already ended.
    tick: Option<u32>,
    /// The characters whose spawn function has yet to run.
    newcomers: VecDeque<ThingId>,
}

/// The player's name, which is empty if the level has no player or the player has no name.
fn player_name(world: &World) -> String {
    world.player().and_then(|player| world[player].name.clone()).unwrap_or_default()
}

/// A thing's state before any script has run. No moving object exists until a script creates it.
fn before_scripts(thing: &Thing) -> ThingState {
    let mut state = thing.initial;
    if thing.kind == ThingKind::Mover {
        state.exists = false;
        state.animation.is_running = thing.starts_by_itself();
    }
    state
}

impl ScriptRunner {
    /// Runs `main`. Returns the state at the save point, with every door still shut.
    pub fn start(world: &World, scenario: &Scenario) -> (Self, State) {
        let save_point = scenario.save_point.number();
        let mut runner = Self {
            directory: Arc::new(Directory::of(world)),
            hidden: QuadSet::new(),
            machine: None,
            save_point: save_point.unwrap_or(0),
            open_doors: BTreeSet::new(),
            changes_left: MOST_CHANGES,
            saved_at: None,
        };
        let Some((program, save_point)) = world.scripts().zip(save_point) else {
            return (runner, State::stored(world));
        };
        let options =
            RunOptions { save_point, assumptions: scenario.assumptions.clone(), player: Some(player_name(world)) };
        let mut state = State { things: world.things.iter().map(before_scripts).collect(), ..State::default() };
        let characters = world.things_with(ThingKind::Character, None).iter().copied();
        let newcomers = characters.filter(|&id| world[id].initial.exists).collect();
        let writer = StateWriter { world, runner: &mut runner, state: &mut state, tick: None, newcomers };
        writer.catch_up(Machine::start(program, options), 0);
        // A door that a script opens soon shuts again, unless it is jammed.
        runner.open_doors.retain(|&door| state[door].is_jammed);
        (runner, state)
    }

    pub fn outcome(&self) -> Option<&ScriptOutcome> {
        self.machine.as_ref().map(|machine| &machine.outcome)
    }

    pub fn has_opened(&self, door: ThingId) -> bool {
        self.open_doors.contains(&door)
    }

    /// Runs the events of what was fired, and then these functions.
    pub fn fire(&mut self, world: &World, state: &mut State, tick: u32, fired: &Fired, functions: &[&str]) {
        let suspended = self.machine.take();
        let mut writer = StateWriter { world, runner: self, state, tick: Some(tick), newcomers: VecDeque::new() };
        for id in things_set_off(world, fired) {
            match fired {
                Fired::Exit(_) => writer.state[id].was_left = true,
                _ => writer.set_off(id),
            }
        }
        let Some((program, suspended)) = world.scripts().zip(suspended) else { return };
        let mut machine = Machine::resume(program, suspended);
        let applied = machine.records().len();
        for function in functions {
            machine.call_for(function, &player_name(world));
        }
        writer.catch_up(machine, applied);
    }
}

fn hooks_of(thing: &Thing, cause: HookCause) -> impl Iterator<Item = &str> {
    thing.hooks().filter(move |hook| hook.cause == cause).map(|hook| hook.function)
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

impl StateWriter<'_> {
    /// Applies the machine's records from `applied` on. The spawn functions run after those, and may add more.
    fn catch_up(mut self, mut machine: Machine, mut applied: usize) {
        let world = self.world;
        loop {
            for record in &machine.records()[applied..] {
                self.apply(&record.effect);
            }
            applied = machine.records().len();
            let Some(id) = self.newcomers.pop_front() else { break };
            for function in hooks_of(&world[id], HookCause::Spawn).filter(|_| self.state[id].exists) {
                machine.call_for(function, world[id].name.as_deref().unwrap_or_default());
            }
        }
        let outcome = &mut self.runner.machine.insert(machine.suspend()).outcome;
        if self.runner.changes_left == 0 {
            let message = "the scripts make over 5,000,000 changes, and the rest are not applied".into();
            outcome.stopped.get_or_insert(Warning { fault: Fault::Unfinished, place: None, message });
        }
        self.state.fog = world.look.fog.map(|own| scripted_fog(own, &outcome.atmosphere));
        self.state.hides_sky = !outcome.atmosphere.shows_sky;
    }

    fn apply(&mut self, ScriptEffect { subject, change }: &ScriptEffect) {
        // Where an id or a name repeats, these commands take the first, and the others take all.
        let most = match (subject, change) {
            (_, ItemChange::Open(_)) => usize::from(!subject.is_every_device()),
            (CommandTarget::Named(NamedKind::Character, _), ItemChange::Create(true)) => 1,
            _ => usize::MAX,
        };
        let directory = self.runner.directory.clone();
        for item in directory.items(subject).take(most.min(self.runner.changes_left)) {
            self.runner.changes_left -= 1;
            match (item, change) {
                (Item::Thing(id), change) => self.change_thing(id, change),
                (Item::Quad(id), ItemChange::Show(is_shown)) => {
                    self.state.hide(id, !is_shown);
                    self.runner.hidden.grow(id.index() + 1);
                    self.runner.hidden.set(id.index(), !is_shown);
                }
                (Item::Quad(id), ItemChange::Shade(shade)) => {
                    Arc::make_mut(&mut self.state.repaints).shades.insert(id, *shade);
                }
                (Item::Quad(id), ItemChange::Retexture(name)) => {
                    if let Some(texture) = directory.texture(name) {
                        Arc::make_mut(&mut self.state.repaints).textures.insert(id, texture);
                    }
                }
                _ => {}
            }
        }
    }

    fn first_thing(&self, subject: CommandTarget) -> Option<ThingId> {
        self.runner.directory.items(&subject).find_map(|item| if let Item::Thing(id) = item { Some(id) } else { None })
    }

    fn change_thing(&mut self, id: ThingId, change: &ItemChange) {
        let thing = &self.world[id];
        let mut state = self.state[id];
        let tick = self.tick.unwrap_or(0);
        let placed = stance(thing.position, thing.orientation * Vec3::Z);
        let now = state.animation.moved_by.map_or(placed, |moved| moved * placed);
        let moved_to = |feet: Vec3, turned_as: Affine3A| {
            Some(Affine3A { translation: feet.into(), ..turned_as } * placed.inverse())
        };
        match change {
            ItemChange::Create(true) if !state.exists => {
                state = ThingState { exists: true, patrols_since: tick, ..before_scripts(thing) };
                state.animation.start(tick);
                if thing.kind == ThingKind::Character {
                    self.newcomers.push_back(id);
                }
            }
            ItemChange::Create(exists) => {
                state.exists = *exists;
                state.is_hidden = false;
            }
            ItemChange::Show(is_shown) => state.is_hidden = !is_shown,
            ItemChange::Shade(shade) => state.shade = Some(*shade),
            ItemChange::Play(_) if !state.exists => {}
            ItemChange::Play(name) => {
                state.animation.is_running = true;
                state.animation.start(tick);
                state.animation.has_played = self.tick.is_none();
                state.animation.clip =
                    name.as_ref().and_then(|name| self.runner.directory.clip(name)).or(state.animation.clip);
            }
            ItemChange::Lock(is_locked) => state.is_locked = Some(*is_locked),
            ItemChange::Jam(is_jammed) => state.is_jammed = *is_jammed,
            ItemChange::Open(true) => {
                state.rests_at = thing.open_frame().unwrap_or(0);
                self.runner.open_doors.insert(id);
            }
            ItemChange::Open(false) => {
                state.rests_at = 0;
                self.runner.open_doors.remove(&id);
            }
            ItemChange::Activate(is_on) => {
                if *is_on && !state.animation.is_running {
                    state.animation.start(tick);
                }
                state.is_active = Some(*is_on);
                state.animation.is_running = *is_on;
            }
            ItemChange::Reset => {
                state = ThingState { is_hidden: state.is_hidden, ..thing.initial };
                if thing.kind == ThingKind::Trigger {
                    state.animation.start(tick);
                }
            }
            ItemChange::Speed(factor) => {
                state.animation.set_haste(if factor.is_finite() { *factor } else { 1.0 }, tick);
            }
            ItemChange::Teleport { flag } => {
                if let Some(flag) = self.first_thing(CommandTarget::Numbered(NumberedKind::Flag, *flag..=*flag)) {
                    state.animation.moved_by = moved_to(self.world[flag].position, now);
                }
            }
            ItemChange::Film { name, stays } => {
                if let Some(&film) = self.world.oni().and_then(|oni| oni.films.get(&**name)) {
                    state.animation.moved_by = moved_to(if *stays { now } else { film }.translation.into(), film);
                }
            }
            ItemChange::Restore => {
                if let Some(feet) = self.saved_at().filter(|_| thing.is_player()) {
                    state.animation.moved_by = moved_to(feet, now);
                }
            }
            ItemChange::Patrol(name) => {
                if let Some(path) = self.first_thing(CommandTarget::Named(NamedKind::Patrol, name.clone())) {
                    state.patrol = Some(path);
                    state.patrols_since = tick;
                }
            }
            ItemChange::None | ItemChange::Retexture(_) => {}
        }
        self.state[id] = state;
    }

    fn saved_at(&mut self) -> Option<Vec3> {
        let Self { world, state, runner, .. } = self;
        let save_point = runner.save_point;
        let find = || start::saved_at(Terrain { world, solids: &Solids::new(world, state) }, save_point);
        *runner.saved_at.get_or_insert_with(find)
    }

    fn set_off(&mut self, id: ThingId) {
        self.state[id].is_used = true;
        if self.world[id].open_frame().is_some() {
            self.change_thing(id, &ItemChange::Open(true));
        }
        for event in self.world[id].events() {
            let EventAction::Switch { kind, on, .. } = event.action else { continue };
            let change = if kind == ThingKind::Door { ItemChange::Lock(on) } else { ItemChange::Activate(on) };
            for &target in self.world.targets_of(event) {
                self.change_thing(target, &change);
            }
        }
    }
}
