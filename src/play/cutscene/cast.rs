//! The characters that time moves. Any other stands as its rig has it, and costs nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::film::{diagonal, gait_for};
use super::patrol::{self, Steps};
pub use super::performer::Stance;
use super::performer::{Performer, Scene};
use crate::formats::oni::film::Buttons;
use crate::formats::oni::patrol::PatrolStep;
use crate::play::Directory;
use crate::play::keys::{Keys, WalkInput};
use crate::play::patrols::Patrols;
use crate::scene::repertoire::Gait;
use crate::scene::{Item, State, ThingId, ThingKind, World};
use crate::script::direction::CharacterMove;
use crate::script::effect::{CommandTarget, NamedKind};

/// Any more stand still.
pub const MOST_PERFORMERS: usize = 4096;
/// What a round may take, in characters' steps. A thousand who walk use it up in about five minutes of play.
const MOST_WORK: usize = 40_000_000;
/// What all the rounds that have inputs may take together. Those cannot be skipped, and a recording may have thousands.
const MOST_WORK_IN_ALL: usize = 3 * MOST_WORK;

#[derive(Clone, Default)]
pub struct Cast {
    performers: BTreeMap<ThingId, Performer>,
    /// The routes that patrols follow around what is in their way. Without them, each leg is straight.
    pub routes: Option<Arc<Patrols>>,
    pub are_all_passive: bool,
    /// The player's body while a user walks it.
    walked: Option<WalkedBody>,
    work: usize,
    earlier_work: usize,
}

#[derive(Clone)]
struct WalkedBody {
    id: ThingId,
    /// Where it goes back to after the walk. `None` if it was not there before.
    home: Option<Stance>,
    /// The tick of the user's last step.
    stepped_at: u32,
}

impl Cast {
    pub fn is_empty(&self) -> bool {
        self.performers.is_empty()
    }

    /// Brings every character that is there to life, each on its own patrol.
    pub fn enlist_all(&mut self, world: &World, state: &State) {
        for &id in world.things_with(ThingKind::Character, None).iter().filter(|&&id| state[id].exists) {
            self.enlist_afresh(world, state, id);
        }
    }

    pub fn enlist_afresh(&mut self, world: &World, state: &State, id: ThingId) {
        self.performers.remove(&id);
        if let Some((performer, path)) = self.performer(world, state, id).zip(state[id].patrol) {
            performer.follow(Steps::OfPath(path));
        }
    }

    /// The character goes back to its record's place, which is where it will come again.
    pub fn dismiss(&mut self, state: &mut State, id: ThingId) {
        self.performers.remove(&id);
        state[id].animation.moved_by = None;
        state.bodies.remove(&id);
    }

    /// Leaves every character standing where it is.
    pub fn dissolve(&mut self, world: &World, state: &mut State) {
        self.end_walk(state);
        self.show(world, state);
        state.bodies.clear();
        *self =
            Self { routes: self.routes.take(), work: self.work, earlier_work: self.earlier_work, ..Self::default() };
    }

    fn performer(&mut self, world: &World, state: &State, id: ThingId) -> Option<&mut Performer> {
        let repertoire = world.repertoire()?;
        let has_room = self.performers.len() < MOST_PERFORMERS || self.performers.contains_key(&id);
        let new = || Performer::new(&world[id], Stance::in_state(world, state, id), repertoire);
        (has_room && state[id].exists).then(|| self.performers.entry(id).or_insert_with(new))
    }

    /// Where a character stands. `None` if it is not there.
    pub fn stance_of(&self, world: &World, state: &State, id: ThingId) -> Option<Stance> {
        let stance = self.performers.get(&id).map_or_else(|| Stance::in_state(world, state, id), |own| own.stance);
        state[id].exists.then_some(stance)
    }

    /// The feet that open doors. Those of a user's walk have their own rule.
    pub fn feet(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.performers.values().filter(|own| own.steered.is_none() || own.is_directed()).map(|own| own.stance.feet)
    }

    /// Why each animation of a performer's gaits is left out.
    pub fn faults<'a>(&'a self, world: &'a World) -> impl Iterator<Item = &'a str> {
        let damage = |&id| world.repertoire()?.damage(id);
        self.performers.values().map(Performer::gaits).flat_map(move |gaits| {
            gaits.faults.iter().map(String::as_str).chain(gaits.motions.values().flatten().filter_map(damage))
        })
    }

    /// Whether a film, an animation or a carry has anyone.
    pub fn has_direction(&self) -> bool {
        self.performers.values().any(Performer::is_directed)
    }

    pub fn is_exhausted(&self) -> bool {
        self.work > MOST_WORK || self.earlier_work > MOST_WORK_IN_ALL
    }

    /// Whether a step would do more than [`Self::idle`] does.
    pub fn is_busy(&self, world: &World) -> bool {
        !self.is_exhausted() && self.performers.values().any(|own| !own.is_idle(world, self.are_all_passive))
    }

    pub fn count_work(&mut self, work: usize) {
        self.work = self.work.saturating_add(work);
    }

    pub fn step(&mut self, world: &World, state: &State) {
        let Some(repertoire) = world.repertoire() else { return };
        let are_all_passive = self.are_all_passive;
        let scene = Scene { world, repertoire, state, routes: self.routes.as_deref(), are_all_passive };
        for performer in self.performers.values_mut() {
            self.work += 1;
            if performer.is_idle(world, are_all_passive) {
                performer.idle(repertoire, 1);
            } else {
                performer.step(scene, &mut self.work);
            }
        }
    }

    pub fn idle(&mut self, world: &World, ticks: u32) {
        let Some(repertoire) = world.repertoire() else { return };
        for performer in self.performers.values_mut() {
            performer.idle(repertoire, ticks);
        }
    }

    /// Allows as much work again as a round may take. That of the last round stays on the bill if it had inputs.
    pub fn renew(&mut self, had_inputs: bool) {
        self.earlier_work += if had_inputs { self.work } else { 0 };
        self.work = 0;
    }

    pub fn begin_round(&mut self, world: &World) {
        let Some(repertoire) = world.repertoire() else { return };
        for performer in self.performers.values_mut() {
            performer.begin_round(world, repertoire, self.are_all_passive);
        }
    }

    /// Writes where the characters are, and how they are posed.
    pub fn show(&self, world: &World, state: &mut State) {
        for (&id, performer) in &self.performers {
            let stored = Stance::of(&world[id]);
            let moved_by = (performer.stance != stored).then(|| performer.stance.moved_from(stored));
            state[id].animation.moved_by = moved_by;
            match performer.body(world) {
                Some(body) => state.bodies.insert(id, body),
                None => state.bodies.remove(&id),
            };
        }
    }

    /// Gives a character an order. An error says what the level lacks for it.
    pub fn direct(
        &mut self,
        world: &World,
        state: &State,
        directory: &Directory,
        id: ThingId,
        order: &CharacterMove,
    ) -> Result<(), String> {
        let Some((performer, oni)) = self.performer(world, state, id).zip(world.oni()) else { return Ok(()) };
        let flag = |id: i32| patrol::flag(world, id).ok_or_else(|| format!("the level has no flag {id}"));
        let mut outcome = Ok(());
        match *order {
            CharacterMove::Film { ref name, entrance } => {
                let film = oni.films.get(&**name).ok_or_else(|| format!("the level has no FILM {name}"))?;
                performer.play_film(film.clone(), entrance);
                outcome = film.animations.iter().flatten().try_for_each(|name| oni.repertoire.find(name).map(drop));
            }
            CharacterMove::Animate { ref name, ticks, blend } => {
                performer.animate(&oni.repertoire, name, ticks.max(0) as u32, blend)?;
            }
            CharacterMove::Carry { ref name, turns } => performer.carry(directory.clip_or_why(name)?, turns),
            CharacterMove::StopCarrying => performer.stop_carrying(),
            CharacterMove::Teleport { flag: id } => performer.stance.feet = flag(id)?.feet,
            CharacterMove::FaceAs { flag: id } => performer.stance.facing = flag(id)?.facing,
            CharacterMove::Patrol(ref name) => {
                let target = CommandTarget::Named(NamedKind::Patrol, name.clone());
                let Some(Item::Thing(path)) = directory.items(&target).next() else {
                    return Err(format!("the level has no {target}"));
                };
                performer.follow(Steps::OfPath(path));
            }
            CharacterMove::GoTo { flag: id, takes_facing } => {
                performer.follow(Steps::One(PatrolStep::go_to_and_face(id.try_into().ok(), takes_facing)));
                flag(id)?;
            }
            CharacterMove::Mode(mode) => performer.mode = mode,
            CharacterMove::Passive(is_passive) => performer.is_passive = is_passive,
            CharacterMove::Collide(collides) => performer.collides = collides,
        }
        performer.hang(world, &oni.repertoire);
        outcome
    }

    pub fn move_to(&mut self, world: &World, state: &State, id: ThingId, feet: Vec3) {
        if let Some(performer) = self.performer(world, state, id) {
            performer.stance.feet = feet;
        }
    }

    /// Puts the player's body where a user has walked to, unless a script has it. `input` is that of the user's step.
    pub fn follow_walk(&mut self, world: &World, state: &mut State, feet: Vec3, input: Option<WalkInput>, tick: u32) {
        let Some(id) = self.walked.as_ref().map(|walked| walked.id).or_else(|| runner_in(world)) else { return };
        let home = self.stance_of(world, state, id);
        state[id].exists = true;
        let walked = self.walked.get_or_insert(WalkedBody { id, home, stepped_at: tick });
        let is_paused = std::mem::replace(&mut walked.stepped_at, tick) == tick && input.is_some();
        let Some((performer, repertoire)) = self.performer(world, state, id).zip(world.repertoire()) else { return };
        let held = input.map_or(Buttons::empty(), |input| buttons_of(input.keys));
        performer.steered = Some(gait_for(held));
        if performer.is_directed() {
            return;
        }
        performer.stance.feet = feet;
        if let Some(input) = input {
            performer.stance.facing = (input.yaw + 180.0).to_radians() + diagonal(held);
        }
        // A user can walk while time stands still, and the body should not slide.
        if is_paused {
            performer.step(Scene { world, repertoire, state, routes: None, are_all_passive: false }, &mut 0);
        }
    }

    pub fn has_walked_body(&self) -> bool {
        self.walked.is_some()
    }

    pub fn end_walk(&mut self, state: &mut State) {
        let Some(WalkedBody { id, home, .. }) = self.walked.take() else { return };
        let Some(performer) = self.performers.get_mut(&id) else { return };
        performer.steered = None;
        match home {
            _ if performer.is_directed() => {}
            Some(home) => performer.stance = home,
            None => {
                state[id].exists = false;
                self.dismiss(state, id);
            }
        }
    }
}

/// The player's character, if its body can run.
fn runner_in(world: &World) -> Option<ThingId> {
    let player = world.player()?;
    let gaits = world.repertoire()?.gaits.get(world[player].class.as_ref()?)?;
    gaits.motions.contains_key(&Gait::RUN[0]).then_some(player)
}

fn buttons_of(keys: Keys) -> Buttons {
    let pairs = [
        (Keys::W, Buttons::FORWARD),
        (Keys::S, Buttons::BACKWARD),
        (Keys::A, Buttons::LEFT),
        (Keys::D, Buttons::RIGHT),
        (Keys::C, Buttons::CROUCH),
    ];
    pairs.into_iter().filter(|&(key, _)| keys.contains(key)).map(|(_, button)| button).collect()
}
