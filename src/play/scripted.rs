//! A level's scripts, run against the level: each effect changes the state, and each new character runs its own.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::collision::Solids;
use super::directory::Directory;
use super::patrols::stance;
use super::walker::Terrain;
use super::{Fired, Scenario, start};
use crate::scene::look::Fog;
use crate::scene::state::Repaints;
use crate::scene::thing::{EventAction, HookCause};
use crate::scene::{Item, State, Thing, ThingId, ThingKind, ThingState, World};
use crate::script::effect::{CommandTarget, ItemChange, NamedKind, NumberedKind, ScriptEffect};
use crate::script::outcome::Atmosphere;
use crate::script::{Fault, Machine, RunOptions, ScriptOutcome, Warning};

/// A script could shade every quad a hundred thousand times.
const MOST_CHANGES: usize = 5_000_000;

pub struct ScriptRun<'a> {
    /// `None` where no scripts run.
    machine: Option<Machine<'a>>,
    /// How many of the machine's records the state has had.
    applied: usize,
    builder: StateBuilder<'a>,
}

struct StateBuilder<'a> {
    world: &'a World,
    directory: &'a Directory,
    save_point: u32,
    state: State,
    repaints: Repaints,
    changes_left: usize,
    /// Characters whose spawn function has yet to run.
    newcomers: VecDeque<ThingId>,
    /// Where the game was saved, once that has been asked.
    saved_at: Option<Option<Vec3>>,
}

/// Empty if the level has no player, or the player no name.
fn player_name(world: &World) -> String {
    world.player().and_then(|player| world[player].name.clone()).unwrap_or_default()
}

/// No moving object exists until a script creates it.
fn before_scripts(thing: &Thing) -> ThingState {
    let mut state = thing.initial;
    if thing.kind == ThingKind::Mover {
        state.exists = false;
        state.animation.is_running = thing.starts_by_itself();
    }
    state
}

impl<'a> ScriptRun<'a> {
    pub fn start(world: &'a World, directory: &'a Directory, scenario: &Scenario) -> Self {
        let save_point = scenario.save_point.number();
        let machine = world.scripts().zip(save_point).map(|(program, save_point)| {
            let assumptions = scenario.assumptions.clone();
            let player = Some(player_name(world));
            Machine::start(program, RunOptions { save_point, assumptions, player })
        });
        let state = match machine {
            Some(_) => State { things: world.things.iter().map(before_scripts).collect(), ..State::default() },
            None => State::stored(world),
        };
        let builder = StateBuilder {
            world,
            directory,
            save_point: save_point.unwrap_or(0),
            state,
            repaints: Repaints::default(),
            changes_left: MOST_CHANGES,
            newcomers: world
                .things_with(ThingKind::Character, None)
                .iter()
                .copied()
                .filter(|&id| world[id].initial.exists)
                .collect(),
            saved_at: None,
        };
        let mut run = Self { machine, applied: 0, builder };
        run.catch_up();
        run.builder.let_doors_shut();
        run
    }

    pub fn fire(&mut self, fired: &Fired) {
        let world = self.builder.world;
        let functions: Vec<&str> = match fired {
            Fired::Thing(id) => {
                self.builder.set_off(*id);
                hooks_of(&world[*id], HookCause::Firing).collect()
            }
            Fired::Function(name) => vec![name],
        };
        if let Some(machine) = &mut self.machine {
            for function in functions {
                machine.call_for(function, &player_name(world));
            }
        }
        self.catch_up();
    }

    /// Applies what the scripts have done. The spawn functions run when they have ended, and may do more.
    fn catch_up(&mut self) {
        let (Some(machine), world) = (&mut self.machine, self.builder.world) else { return };
        loop {
            for record in &machine.records()[self.applied..] {
                self.builder.apply(&record.effect);
            }
            self.applied = machine.records().len();
            let Some(id) = self.builder.newcomers.pop_front() else { return };
            for function in hooks_of(&world[id], HookCause::Spawn).filter(|_| self.builder.state[id].exists) {
                machine.call_for(function, world[id].name.as_deref().unwrap_or_default());
            }
        }
    }

    pub fn finish(self) -> (State, Option<ScriptOutcome>) {
        let StateBuilder { world, mut state, repaints, changes_left, .. } = self.builder;
        let mut outcome = self.machine.map(Machine::finish);
        if let Some(outcome) = outcome.as_mut().filter(|_| changes_left == 0) {
            let message = "the scripts make over 5,000,000 changes, and the rest are not applied".into();
            outcome.stopped.get_or_insert(Warning { fault: Fault::Unfinished, place: None, message });
        }
        if let Some(ScriptOutcome { atmosphere, .. }) = &outcome {
            state.fog = world.look.fog.map(|own| scripted_fog(own, atmosphere));
            state.hides_sky = !atmosphere.shows_sky;
        }
        (State { repaints: Arc::new(repaints), ..state }, outcome)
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

impl StateBuilder<'_> {
    fn apply(&mut self, ScriptEffect { subject, change }: &ScriptEffect) {
        // Where an id or a name repeats, these commands take the first, and the others take all.
        let most = match (subject, change) {
            (_, ItemChange::Open(_)) => usize::from(!subject.is_every_device()),
            (CommandTarget::Named(NamedKind::Character, _), ItemChange::Create(true)) => 1,
            _ => usize::MAX,
        };
        for item in self.directory.items(subject).take(most.min(self.changes_left)) {
            self.changes_left -= 1;
            match (item, change) {
                (Item::Thing(id), change) => self.change_thing(id, change),
                (Item::Quad(id), ItemChange::Show(is_shown)) => self.state.hide(id, !is_shown),
                (Item::Quad(id), ItemChange::Shade(shade)) => _ = self.repaints.shades.insert(id, *shade),
                (Item::Quad(id), ItemChange::Retexture(name)) => {
                    self.repaints.textures.extend(self.directory.texture(name).map(|texture| (id, texture)));
                }
                _ => {}
            }
        }
    }

    fn first_thing(&self, subject: CommandTarget) -> Option<ThingId> {
        self.directory.items(&subject).find_map(|item| if let Item::Thing(id) = item { Some(id) } else { None })
    }

    fn change_thing(&mut self, id: ThingId, change: &ItemChange) {
        let (thing, mut state) = (&self.world[id], self.state[id]);
        let placed = stance(thing.position, thing.orientation * Vec3::Z);
        let now = state.animation.moved_by.map_or(placed, |moved| moved * placed);
        let moved_to = |feet: Vec3, turned_as: Affine3A| {
            Some(Affine3A { translation: feet.into(), ..turned_as } * placed.inverse())
        };
        match change {
            ItemChange::Create(true) if !state.exists => {
                state = ThingState { exists: true, ..before_scripts(thing) };
                self.newcomers.extend((thing.kind == ThingKind::Character).then_some(id));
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
                state.animation.has_played = true;
                state.animation.clip =
                    name.as_ref().and_then(|name| self.directory.clip(name)).or(state.animation.clip);
            }
            ItemChange::Lock(is_locked) => state.is_locked = Some(*is_locked),
            ItemChange::Jam(is_jammed) => state.is_jammed = *is_jammed,
            ItemChange::Open(is_open) => state.animation.opening = thing.open_frame().filter(|_| *is_open).unwrap_or(0),
            ItemChange::Activate(is_on) => {
                state.is_active = Some(*is_on);
                state.animation.is_running = *is_on;
            }
            ItemChange::Reset => state = ThingState { is_hidden: state.is_hidden, ..thing.initial },
            ItemChange::Speed(factor) => state.animation.haste = if factor.is_finite() { *factor } else { 1.0 },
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
                state.patrol = self.first_thing(CommandTarget::Named(NamedKind::Patrol, name.clone())).or(state.patrol);
            }
            ItemChange::None | ItemChange::Retexture(_) => {}
        }
        self.state.things[id.index()] = state;
    }

    fn saved_at(&mut self) -> Option<Vec3> {
        let Self { world, state, save_point, .. } = self;
        let find = || start::saved_at(Terrain { world, solids: &Solids::new(world, state) }, *save_point);
        *self.saved_at.get_or_insert_with(find)
    }

    /// A door that a script opens soon shuts again, unless it is jammed.
    fn let_doors_shut(&mut self) {
        for &id in self.world.things_with(ThingKind::Door, None) {
            let door = &mut self.state.things[id.index()];
            if !door.is_jammed {
                door.animation.opening = 0;
            }
        }
    }

    fn set_off(&mut self, id: ThingId) {
        self.state.things[id.index()].is_used = true;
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
