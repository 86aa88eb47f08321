//! The state at a save point, and after whatever a user has set off.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::directory::Directory;
use super::patrols::{self, Patrols};
use crate::scene::look::Fog;
use crate::scene::state::Repaints;
use crate::scene::thing::EventAction;
use crate::scene::{Item, Kind, State, ThingId, ThingState, World};
use crate::script::effect::{Change, Named, Numbered, Subject};
use crate::script::outcome::{Atmosphere, Record};
use crate::script::{self, Firing, Outcome};
use crate::view::{Doors, SavePoint};

/// A script could shade every quad a hundred thousand times.
const MOST_CHANGES: usize = 5_000_000;

/// What a user has done to a level, beyond the view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interventions {
    pub fired: Arc<[Fired]>,
    /// The frame of each door that has been moved by hand.
    pub doors: Arc<BTreeMap<ThingId, u32>>,
    /// The act that was chosen for each rig.
    pub acts: Arc<BTreeMap<ThingId, crate::scene::ClipId>>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Fired {
    Thing(ThingId),
    Function(String),
}

pub struct Situation {
    /// With the baked quads of open doors still in place. See [`Self::with_doors`].
    pub state: State,
    /// `None` where no scripts ran.
    pub outcome: Option<Outcome>,
    pub directory: Directory,
    patrols: OnceLock<Patrols>,
}

impl Fired {
    fn firing(&self, world: &World) -> Firing {
        let functions = match self {
            Self::Thing(id) => {
                world[*id].hooks.iter().filter(|hook| hook.is_fired).map(|hook| hook.function.clone()).collect()
            }
            Self::Function(name) => vec![name.clone()],
        };
        let player = world.things.iter().find(|thing| thing.is_player).and_then(|player| player.name.clone());
        Firing { functions, by: player.unwrap_or_default() }
    }
}

impl Situation {
    pub fn new(world: &World, save_point: SavePoint, fired: &[Fired]) -> Self {
        let firings: Vec<Firing> = fired.iter().map(|fired| fired.firing(world)).collect();
        let outcome = world
            .scripts
            .as_ref()
            .zip(save_point.number())
            .map(|(program, number)| script::run(program, number, &firings));
        let directory = Directory::of(world);
        let mut builder = Builder {
            world,
            directory: &directory,
            state: outcome
                .as_ref()
                .map_or_else(|| State::stored(world), |outcome| before_scripts(world, &outcome.atmosphere)),
            repaints: Repaints::default(),
            changes_left: MOST_CHANGES,
        };
        let phase = |index: usize| outcome.as_ref().map_or(&[][..], |outcome| outcome.phase(index));
        builder.apply(phase(0));
        builder.let_doors_shut();
        for (index, fired) in fired.iter().enumerate() {
            if let Fired::Thing(id) = fired {
                builder.set_off(*id);
            }
            builder.apply(phase(index + 1));
        }
        let state = State { repaints: Arc::new(builder.repaints), ..builder.state };
        Self { state, outcome, directory, patrols: OnceLock::new() }
    }

    /// They are routed when they are first asked for.
    pub fn patrols(&self, world: &World) -> &Patrols {
        self.patrols.get_or_init(|| Patrols::new(world, &self.state))
    }

    /// Sets the doors, and hides the baked quads of those that are not shut.
    pub fn with_doors(&self, world: &World, all: Option<Doors>, moved: &BTreeMap<ThingId, u32>) -> State {
        let mut state = self.state.clone();
        for (id, open_frame) in world.things().filter_map(|(id, thing)| Some((id, thing.open_frame?))) {
            let opening = &mut state.things[id.index()].posture.opening;
            *opening = moved.get(&id).copied().or(all.map(|all| all.frame(open_frame))).unwrap_or(*opening);
            if *opening > 0 {
                world[id].baked.iter().for_each(|&quad| state.hide(quad, true));
            }
        }
        state
    }

    /// What the run did to an item, in order.
    pub fn records_of(&self, item: Item) -> impl Iterator<Item = &Record> {
        let records = self.outcome.iter().flat_map(|outcome| &outcome.records);
        records.filter(move |record| self.directory.names(&record.effect.subject, item))
    }
}

fn before_scripts(world: &World, atmosphere: &Atmosphere) -> State {
    let first_state = |thing: &crate::scene::Thing| {
        let mut state = thing.initial;
        if thing.kind == Kind::Mover {
            (state.exists, state.posture.is_running) = (false, thing.starts_by_itself);
        }
        state
    };
    // `max` also replaces NaN.
    let within = |value: f32, least: f32, most: f32| value.max(least).min(most);
    let fog = world.look.fog.map(|own| Fog {
        colour: Vec3::from(atmosphere.fog_colour.map(|channel| within(channel, 0.0, 1.0))),
        start: within(atmosphere.fog_start, -1e3, 1e3),
        end: within(atmosphere.fog_end, -1e3, 1e3),
        far: within(atmosphere.far, 2.0 * own.near, 1e6),
        ..own
    });
    State {
        things: world.things.iter().map(first_state).collect(),
        fog,
        hides_sky: !atmosphere.shows_sky,
        ..State::default()
    }
}

struct Builder<'a> {
    world: &'a World,
    directory: &'a Directory,
    state: State,
    repaints: Repaints,
    changes_left: usize,
}

impl Builder<'_> {
    fn apply(&mut self, records: &[Record]) {
        for Record { effect, .. } in records {
            for item in self.directory.items(&effect.subject).take(self.changes_left) {
                self.changes_left -= 1;
                match (item, &effect.change) {
                    (Item::Thing(id), change) => self.change_thing(id, change),
                    (Item::Quad(id), Change::Show(is_shown)) => self.state.hide(id, !is_shown),
                    (Item::Quad(id), Change::Shade(shade)) => _ = self.repaints.shades.insert(id, *shade),
                    (Item::Quad(id), Change::Retexture(name)) => {
                        self.repaints.textures.extend(self.directory.texture(name).map(|texture| (id, texture)));
                    }
                    _ => {}
                }
            }
        }
    }

    fn first_thing(&self, subject: Subject) -> Option<ThingId> {
        self.directory.items(&subject).find_map(|item| if let Item::Thing(id) = item { Some(id) } else { None })
    }

    fn change_thing(&mut self, id: ThingId, change: &Change) {
        let (thing, mut state) = (&self.world[id], self.state[id]);
        match change {
            Change::Create(exists) => (state.exists, state.is_hidden) = (*exists, false),
            Change::Show(is_shown) => state.is_hidden = !is_shown,
            Change::Shade(shade) => state.shade = Some(*shade),
            Change::Play(name) => {
                state.posture.is_running = true;
                state.posture.clip = name.as_ref().and_then(|name| self.directory.clip(name));
            }
            Change::Lock(is_locked) => state.is_locked = Some(*is_locked),
            Change::Jam(is_jammed) => state.is_jammed = *is_jammed,
            Change::Open(is_open) => state.posture.opening = thing.open_frame.filter(|_| *is_open).unwrap_or(0),
            Change::Activate(is_on) => (state.is_active, state.posture.is_running) = (Some(*is_on), *is_on),
            Change::Reset => state = ThingState { is_hidden: state.is_hidden, ..thing.initial },
            Change::Speed(factor) => state.posture.haste = if factor.is_finite() { *factor } else { 1.0 },
            Change::Teleport { flag } => {
                let stance = |thing: &crate::scene::Thing| patrols::stance(thing.position, thing.orientation * Vec3::Z);
                let flag = self.first_thing(Subject::Numbered(Numbered::Flag, *flag..=*flag));
                state.posture.moved_by =
                    flag.map(|flag| stance(&self.world[flag]) * stance(thing).inverse()).or(state.posture.moved_by);
            }
            Change::Patrol(name) => {
                state.patrol = self.first_thing(Subject::Named(Named::Patrol, name.clone())).or(state.patrol)
            }
            Change::None | Change::Retexture(_) => {}
        }
        self.state.things[id.index()] = state;
    }

    /// A door that a script opens soon shuts again, unless it is jammed.
    fn let_doors_shut(&mut self) {
        for &id in self.world.things_with(Kind::Door, None) {
            let door = &mut self.state.things[id.index()];
            if !door.is_jammed {
                door.posture.opening = 0;
            }
        }
    }

    fn set_off(&mut self, id: ThingId) {
        self.state.things[id.index()].is_used = true;
        if self.world[id].open_frame.is_some() {
            self.change_thing(id, &Change::Open(true));
        }
        for event in &self.world[id].events {
            let EventAction::Switch { kind, on, .. } = event.action else { continue };
            let change = if kind == Kind::Door { Change::Lock(on) } else { Change::Activate(on) };
            self.world.targets_of(event).iter().for_each(|&target| self.change_thing(target, &change));
        }
    }
}
