//! Applies the effects of scripts to a state.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;

use super::scripts::ScriptRunner;
use crate::formats::oni::particle::{ParticleEvent, ParticleVerb};
use crate::play::collision::Solids;
use crate::play::cutscene::cast::Stance;
use crate::play::start;
use crate::play::walker::Terrain;
use crate::scene::particles::CueChange;
use crate::scene::thing::EventAction;
use crate::scene::{Item, State, Thing, ThingId, ThingKind, ThingState, World};
use crate::script::effect::{CommandTarget, ItemChange, NamedKind, NumberedKind, ScriptEffect};

pub struct StateWriter<'a> {
    pub world: &'a World,
    pub runner: &'a mut ScriptRunner,
    pub state: &'a mut State,
    pub timing: Timing,
    /// The characters whose spawn function has yet to run.
    pub newcomers: VecDeque<ThingId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    /// On the way to the save point, where whatever plays once has already ended.
    Past,
    /// On the way to a function that is played. Animations start on tick 0, and films are left out.
    SetUp,
    /// The scripts run at once on this tick.
    AtOnce(u32),
    /// The scripts run in time, so characters and doors are left to the performance.
    InTime(u32),
}

impl Timing {
    /// `None` before the level has started.
    fn tick(self) -> Option<u32> {
        if let Self::AtOnce(tick) | Self::InTime(tick) = self { Some(tick) } else { None }
    }
}

/// A thing's state before any script has run. No moving object exists until a script creates it.
pub fn before_scripts(thing: &Thing) -> ThingState {
    let mut state = thing.initial;
    if thing.kind == ThingKind::Mover {
        state.exists = false;
        state.animation.is_running = thing.starts_by_itself();
    }
    state
}

impl<'a> StateWriter<'a> {
    pub fn new(world: &'a World, runner: &'a mut ScriptRunner, state: &'a mut State, timing: Timing) -> Self {
        Self { world, runner, state, timing, newcomers: VecDeque::new() }
    }

    /// Returns the things that the effect has reached.
    pub fn apply(&mut self, ScriptEffect { subject, change }: &ScriptEffect) -> Vec<ThingId> {
        // Where an id or a name repeats, these commands take the first, and the others take all.
        let most = match (subject, change) {
            (_, ItemChange::Open(_)) => usize::from(!subject.is_every_device()),
            (CommandTarget::Named(NamedKind::Character, _), ItemChange::Create(true)) => 1,
            _ => usize::MAX,
        };
        let directory = self.runner.directory.clone();
        let mut things = Vec::new();
        for item in directory.items(subject).take(most.min(self.runner.changes_left)) {
            self.runner.changes_left -= 1;
            match (item, change) {
                (Item::Thing(id), change) => {
                    self.change_thing(id, change);
                    things.push(id);
                }
                (Item::Quad(id), ItemChange::Show(is_shown)) => {
                    let is_a_change = self.runner.hidden.contains(id.index()) == *is_shown;
                    if is_a_change && self.world.particles().is_some_and(|classes| classes.hit_walls) {
                        self.state.cue(self.timing.tick(), CueChange::Wall { quad: id, is_hidden: !is_shown });
                    }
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
        things
    }

    fn first_thing(&self, subject: CommandTarget) -> Option<ThingId> {
        self.runner.directory.items(&subject).find_map(Item::thing)
    }

    pub fn change_thing(&mut self, id: ThingId, change: &ItemChange) {
        let thing = &self.world[id];
        let mut state = self.state[id];
        let tick = self.timing.tick().unwrap_or(0);
        let is_in_time = matches!(self.timing, Timing::InTime(_));
        match change {
            ItemChange::Teleport { .. } | ItemChange::Film { .. } | ItemChange::Restore if is_in_time => {}
            ItemChange::Film { .. } if self.timing == Timing::SetUp => {}
            ItemChange::Teleport { .. } | ItemChange::Film { .. } | ItemChange::Restore => {
                let moved_by = |stance: Stance| stance.moved_from(Stance::of(thing));
                state.animation.moved_by = self.stance_after(id, change).map(moved_by).or(state.animation.moved_by);
            }
            ItemChange::Create(true) if !state.exists => {
                state = ThingState { exists: true, patrols_since: tick, ..before_scripts(thing) };
                state.animation.start(tick);
                if thing.kind == ThingKind::Character {
                    self.newcomers.push_back(id);
                }
            }
            ItemChange::Create(true) if thing.kind == ThingKind::Mover && self.timing != Timing::Past => {
                state = ThingState { exists: true, shade: state.shade, ..before_scripts(thing) };
                state.animation.start(tick);
            }
            ItemChange::Create(exists) => {
                state.exists = *exists;
                state.is_hidden = false;
            }
            ItemChange::Show(is_shown) => state.is_hidden = !is_shown,
            ItemChange::Shade(shade) => state.shade = Some(*shade),
            ItemChange::Play(_) if !state.exists => {}
            ItemChange::Play(Some(name)) if self.runner.directory.clip(name).is_none() => {}
            ItemChange::Play(name) => {
                state.animation.is_running = true;
                state.animation.start(tick);
                state.animation.has_played = self.timing == Timing::Past;
                state.animation.clip =
                    name.as_ref().and_then(|name| self.runner.directory.clip(name)).or(state.animation.clip);
            }
            ItemChange::Lock(is_locked) => state.is_locked = Some(*is_locked),
            ItemChange::Jam(is_jammed) => state.is_jammed = *is_jammed,
            ItemChange::Open(true) if is_in_time => {}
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
            ItemChange::Patrol(name) => {
                if let Some(path) = self.first_thing(CommandTarget::Named(NamedKind::Patrol, name.clone())) {
                    state.patrol = Some(path);
                    state.patrols_since = tick;
                }
            }
            ItemChange::Command(verb) => {
                state.is_active = match verb {
                    ParticleVerb::Run(ParticleEvent::Start) => Some(true),
                    ParticleVerb::Run(ParticleEvent::Stop) => Some(false),
                    ParticleVerb::Run(_) => state.is_active,
                    ParticleVerb::Create | ParticleVerb::Kill | ParticleVerb::Reset => None,
                };
                self.state.cue(self.timing.tick(), CueChange::Command(id, *verb));
            }
            ItemChange::None | ItemChange::Retexture(_) => {}
        }
        let before = self.state[id];
        let appears = state.shows() && !before.shows();
        state.present_since = if appears { tick } else { before.present_since };
        self.state[id] = state;
        if appears || state.animation != before.animation {
            self.state.cue_motion(self.world, id, self.timing.tick());
        }
    }

    /// Where a character is once a move has ended at once. A film only takes it to its start.
    fn stance_after(&mut self, id: ThingId, change: &ItemChange) -> Option<Stance> {
        let now = Stance::in_state(self.world, self.state, id);
        let feet = match change {
            ItemChange::Teleport { flag } => {
                self.world[self.first_thing(CommandTarget::Numbered(NumberedKind::Flag, *flag..=*flag))?].position
            }
            ItemChange::Film { name, stays } => {
                let film = self.world.oni()?.films.get(&**name)?;
                return Some(Stance { feet: if *stays { now.feet } else { film.position }, facing: film.facing });
            }
            _ => self.saved_at().filter(|_| self.world[id].is_player())?,
        };
        Some(Stance { feet, ..now })
    }

    pub fn saved_at(&mut self) -> Option<Vec3> {
        let Self { world, state, runner, .. } = self;
        let save_point = runner.save_point;
        let find = || start::saved_at(Terrain { world, solids: &Solids::new(world, state) }, save_point);
        *runner.saved_at.get_or_insert_with(find)
    }

    /// Runs the events of a door, a console or a trigger.
    pub fn set_off(&mut self, id: ThingId) {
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
