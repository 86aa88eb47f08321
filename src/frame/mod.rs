//! A world at a moment. A [`FrameBuilder`] takes a view to a [`Frame`], which holds all of one picture as plain data.
//!
//! Drawing, picking, labels and counts read the same frame, and none of this needs a GPU.

mod data;
mod streamer;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::UVec2;

pub use self::data::{Frame, FrameCounts};
use self::streamer::Streamer;
pub use self::streamer::{Pace, StreamStatus};
use crate::analysis::describe::InspectContext;
use crate::overlay::canvas::Overlay;
use crate::overlay::{self, Annotations};
use crate::play::{Fired, Interventions, Scenario, ScriptedState};
use crate::scene::{ClipId, Projection, State, ThingId, World};
use crate::support::keyed::{ByAddress, Keyed};
use crate::view::query::Matches;
use crate::view::{Doors, Filter, View};
use crate::visibility::{CullInput, Culler, Effort, PosedInstances, VisibleSet};

/// What a frame is made from, besides its world.
#[derive(Clone, Default, PartialEq)]
pub struct FrameInput {
    pub view: View,
    pub interventions: Interventions,
    pub annotations: Annotations,
}

impl From<View> for FrameInput {
    fn from(view: View) -> Self {
        Self { view, ..Self::default() }
    }
}

#[derive(Clone, PartialEq)]
struct SituationKey {
    scenario: Scenario,
    fired: Arc<[Fired]>,
}

#[derive(Clone, PartialEq)]
struct StateKey {
    situation: ByAddress<ScriptedState>,
    all_doors: Option<Doors>,
    moved_doors: Arc<BTreeMap<ThingId, u32>>,
    all_acts: Option<u32>,
    acts: Arc<BTreeMap<ThingId, ClipId>>,
    /// The tick, while characters walk their patrols.
    patrolled: Option<u32>,
}

impl StateKey {
    fn state(&self, world: &World) -> State {
        let situation = &self.situation.0;
        let mut state = situation.with_doors(world, self.all_doors, &self.moved_doors);
        for (id, thing) in world.things().filter(|(_, thing)| !thing.rig.acts.is_empty()) {
            let of_all = self.all_acts.and_then(|number| thing.rig.acts.get(number as usize));
            state.things[id.index()].animation.act = self.acts.get(&id).or(of_all).copied();
        }
        if let Some(ticks) = self.patrolled {
            situation.patrols(world).walk(world, &mut state, ticks);
        }
        state
    }
}

#[derive(Default)]
struct Caches {
    situation: Keyed<SituationKey, Arc<ScriptedState>>,
    state: Keyed<StateKey, Arc<State>>,
    filtered_out: Keyed<Option<Filter>, Arc<Matches>>,
}

/// What the last frame was made under.
struct ResolvedView {
    view: View,
    projection: Projection,
    situation: Arc<ScriptedState>,
    state: Arc<State>,
    filtered_out: Arc<Matches>,
}

pub struct FrameBuilder {
    world: Arc<World>,
    caches: Caches,
    setting: ResolvedView,
    streamer: Streamer,
    culler: Culler,
    posed: PosedInstances,
    overlay: Overlay,
}

impl Caches {
    fn setting(
        &mut self,
        world: &World,
        FrameInput { view, interventions, .. }: &FrameInput,
        pixels: UVec2,
    ) -> ResolvedView {
        let key = SituationKey { scenario: view.scenario(), fired: interventions.fired.clone() };
        let situation =
            self.situation.get(&key, || Arc::new(ScriptedState::new(world, &key.scenario, &key.fired))).clone();
        let key = StateKey {
            situation: ByAddress(situation.clone()),
            all_doors: view.time.doors,
            moved_doors: interventions.doors.clone(),
            all_acts: view.time.act,
            acts: interventions.acts.clone(),
            patrolled: view.time.walks_patrols.then_some(view.time.tick),
        };
        let state = self.state.get(&key, || Arc::new(key.state(world))).clone();
        let left_out = |filter: &Filter| filter.left_out(world);
        let filtered_out = self
            .filtered_out
            .get(&view.display.filter, || Arc::new(view.display.filter.as_ref().map(left_out).unwrap_or_default()));
        let mut projection = view.projection(world, pixels);
        projection.far = state.fog.filter(|_| view.has_games_air(world)).map_or(projection.far, |fog| fog.far);
        ResolvedView { view: view.clone(), projection, situation, state, filtered_out: filtered_out.clone() }
    }
}

impl ResolvedView {
    fn conditions<'a>(&'a self, world: &'a World, streamer: &'a Streamer) -> CullInput<'a> {
        let Self { view, projection, state, filtered_out, .. } = self;
        CullInput { world, state, view, projection, filtered_out, resident: streamer.resident() }
    }
}

impl FrameBuilder {
    /// Its frame is empty until the first update.
    pub fn new(world: Arc<World>, effort: Effort) -> Self {
        let mut caches = Caches::default();
        Self {
            setting: caches.setting(&world, &FrameInput::default(), UVec2::ONE),
            caches,
            streamer: Streamer::default(),
            culler: Culler::new(&world, effort),
            posed: PosedInstances::default(),
            overlay: Overlay::default(),
            world,
        }
    }

    /// As a camera sees it that has stood still.
    pub fn settled(world: Arc<World>, frame_input: &FrameInput, pixels: UVec2) -> Self {
        let mut stage = Self::new(world, Effort::THOROUGH);
        stage.update(frame_input, pixels, Pace::Settled);
        stage
    }

    pub fn world(&self) -> &Arc<World> {
        &self.world
    }

    pub fn situation(&self) -> &Arc<ScriptedState> {
        &self.setting.situation
    }

    pub fn state(&self) -> &Arc<State> {
        &self.setting.state
    }

    pub fn filters_out(&self, thing: ThingId) -> bool {
        self.setting.filtered_out.things.contains(thing.index())
    }

    /// The world as the last frame has it.
    pub fn standing(&self) -> InspectContext<'_> {
        let ResolvedView { situation, state, view, .. } = &self.setting;
        InspectContext { world: &self.world, situation, state, tick: view.time.tick }
    }

    /// Keeps what is in view now, or follows the camera again.
    pub fn freeze(&mut self, is_frozen: bool) {
        self.culler.freeze(is_frozen.then_some(self.setting.projection));
    }

    /// Whether the same moment would give another frame.
    pub fn is_settling(&self) -> bool {
        self.culler.is_settling(&self.world, &self.setting.view) || self.streamer.is_busy()
    }

    /// The room that the last frame was waiting for is ready to be drawn.
    pub fn room_arrived(&mut self) {
        self.streamer.room_arrived();
    }

    /// Moves the state and the streaming on, and leaves the culling as it was.
    pub fn follow(&mut self, frame_input: &FrameInput, pixels: UVec2, pace: Pace) {
        let setting = self.caches.setting(&self.world, frame_input, pixels);
        let [new, old] = [&setting.state, &self.setting.state];
        if !Arc::ptr_eq(new, old) && (new.hidden != old.hidden || new.fog != old.fog) {
            self.culler.disturb();
        }
        self.setting = setting;
        self.streamer.update(&self.world, &frame_input.view, pace);
    }

    pub fn update(&mut self, frame_input: &FrameInput, pixels: UVec2, pace: Pace) {
        self.follow(frame_input, pixels, pace);
        let conditions = self.setting.conditions(&self.world, &self.streamer);
        self.culler.update(&conditions);
        while pace == Pace::Settled && self.culler.is_settling(&self.world, &frame_input.view) {
            self.culler.update(&conditions);
        }
        let status = self.streamer.status();
        self.posed
            .update(&conditions, &self.culler, |thing| status.map_or(Some(0.0), |status| status.fog_fade_of(thing)));
        let mut overlay = std::mem::take(&mut self.overlay);
        overlay::build(&mut overlay, self.frame().visible, &frame_input.annotations);
        self.overlay = overlay;
    }

    pub fn frame(&self) -> Frame<'_> {
        let ResolvedView { view, projection, situation, state, .. } = &self.setting;
        let visible = VisibleSet {
            world: &self.world,
            situation,
            state,
            view,
            projection,
            culler: &self.culler,
            posed: &self.posed,
        };
        Frame { visible, overlay: &self.overlay, streaming: self.streamer.status() }
    }

    /// In how many ticks the last frame would look different. `None` if nothing in it moves or is to come.
    pub fn ticks_until_change(&self) -> Option<u32> {
        let ResolvedView { view, state, .. } = &self.setting;
        if view.time.walks_patrols && state.things.iter().any(|thing| thing.patrol.is_some() && thing.shows()) {
            return Some(1);
        }
        let mut soonest = None;
        if self.world.textures.iter().any(|texture| texture.is_animated()) {
            let of_quads = self.culler.list().drawn().map(|quad| state.repaints.texture_of(&self.world, quad));
            let textures = of_quads.chain(self.posed.parts().map(|part| part.texture)).map(|id| &self.world[id]);
            let ticks_left = |ticks_per_frame: u32| ticks_per_frame - view.time.tick % ticks_per_frame;
            soonest = textures
                .filter(|texture| texture.is_animated())
                .map(|texture| ticks_left(texture.ticks_per_frame.max(1)))
                .min();
        }
        let conditions = self.setting.conditions(&self.world, &self.streamer);
        soonest.into_iter().chain(self.posed.ticks_until_motion(&conditions, &self.culler)).min()
    }
}
