//! Builds each frame in the buffers of the one before, so that a steady frame allocates nothing.

use std::sync::Arc;

use glam::UVec2;

use super::data::Frame;
use super::framing::Framing;
use super::screen::ScreenLayout;
use super::streamer::{StreamStatus, Streamer};
use crate::overlay;
use crate::play::particles::Patience;
use crate::scene::{ThingId, ThingKind, World};
use crate::view::input::FrameInput;
use crate::view::query::Matches;
use crate::view::{Display, Show, View};
use crate::visibility::particles::ParticleFinder;
use crate::visibility::streaming::StreamOrder;
use crate::visibility::{Culler, Effort, VisibleSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// One step of a moving picture, which waits for nothing.
    Live,
    /// The same step for a screenshot, which waits for effects of particles to catch up.
    Captured,
    /// The picture that a still camera sees once the rays and the streaming have come to rest.
    Settled,
}

pub struct FrameBuilder {
    /// The part of the view that the frames show.
    pub framing: Framing,
    world: Arc<World>,
    /// What the view hides, and the display for which that was found.
    left_out: Matches,
    left_out_for: Display,
    streamer: Streamer,
    culler: Culler,
    particles: ParticleFinder,
    screen: ScreenLayout,
    frame: Frame,
}

impl FrameBuilder {
    /// The builder's frame is empty until [`Self::build`] is first called.
    pub fn new(world: Arc<World>, effort: Effort) -> Self {
        Self {
            framing: Framing::WHOLE,
            left_out: Matches::default(),
            left_out_for: Display::default(),
            streamer: Streamer::default(),
            culler: Culler::new(&world, effort),
            particles: ParticleFinder::default(),
            screen: ScreenLayout::new(),
            frame: Frame::empty(VisibleSet::empty(View::default().projection(&world, UVec2::ONE))),
            world,
        }
    }

    pub fn world(&self) -> &Arc<World> {
        &self.world
    }

    /// Goes on with a revision of the world that has the same quads.
    pub fn revise(&mut self, world: Arc<World>) {
        self.left_out = Matches::default();
        self.left_out_for = Display::default();
        self.streamer.revise(&world);
        self.particles.faults.clear();
        self.world = world;
    }

    /// Keeps the camera of the builder that this one replaces, and any that it has frozen.
    pub fn take_over_from(&mut self, earlier: &Self) {
        self.frame.visible.projection = earlier.frame.visible.projection;
        self.frame.visible.frozen = earlier.frame.visible.frozen;
    }

    /// The frame that was built last.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The status of streaming. `None` while the world is drawn whole.
    pub fn streaming(&self) -> Option<&StreamStatus> {
        self.streamer.status()
    }

    /// Warns of each effect of particles that the last frame would have drawn if it had not ended.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.particles.faults.iter().map(|&(id, fault)| fault.warning(&self.world, id))
    }

    pub fn leaves_out(&self, thing: ThingId) -> bool {
        self.left_out.things.contains(thing.index())
    }

    /// Freezes culling at the last frame's camera, or lets it follow the camera again.
    pub fn freeze(&mut self, is_frozen: bool) {
        self.frame.visible.frozen = is_frozen.then_some(self.frame.visible.projection);
    }

    pub fn is_frozen(&self) -> bool {
        self.frame.visible.frozen.is_some()
    }

    /// Whether the same input would give another frame.
    pub fn is_settling(&self) -> bool {
        self.culler.is_settling() || self.particles.is_settling() || self.streamer.is_busy()
    }

    /// Tells streaming that the room which it last ordered is ready to be drawn.
    pub fn room_arrived(&mut self) {
        self.streamer.room_arrived();
    }

    /// Decides which rooms the camera needs, and builds nothing. Whoever draws must carry out the orders.
    pub fn stream(&mut self, view: &View, pace: Pace) -> Vec<StreamOrder> {
        self.streamer.update(&self.world, view, pace)
    }

    /// Builds the next frame, and returns the orders of [`Self::stream`].
    pub fn build(&mut self, input: FrameInput, pace: Pace) -> Vec<StreamOrder> {
        let with_objects = (input.annotations.is_editing && input.world.is_oni()).then(|| {
            let mut view = input.view.clone();
            view.display.show |= Show::OBJECTS;
            view
        });
        let input = FrameInput { view: with_objects.as_ref().unwrap_or(input.view), ..input };
        let FrameInput { world, view, .. } = input;
        let orders = self.stream(view, pace);
        let streaming = self.streamer.status();
        self.frame.take_settings(input, self.framing, streaming);

        if !view.display.leaves_out_the_same_as(&self.left_out_for) {
            self.left_out = view.display.left_out(world);
            self.left_out_for = view.display.clone();
        }
        let visible = &mut self.frame.visible;
        loop {
            self.culler.update(input, &self.left_out.quads, self.streamer.resident(), visible);
            if pace != Pace::Settled || !self.culler.is_settling() {
                break;
            }
        }
        let fog_fade_of = |thing: ThingId| match streaming {
            _ if self.left_out.things.contains(thing.index()) => None,
            Some(status) => status.fog_fade_of(input, thing),
            None => Some(0.0),
        };
        let patience = if pace == Pace::Live { Patience::OF_A_FRAME } else { Patience::Endless };
        self.particles.update(input, &self.culler, patience, fog_fade_of, visible);
        self.frame.stepped_effects = self.particles.stepped();
        let VisibleSet { posed, projection, quads, particles, .. } = visible;
        posed.update(input, projection, &quads.alpha, particles, &self.culler, fog_fade_of);
        overlay::build(&mut self.frame.overlay, input, visible);
        self.frame.pick_shapes.collect(input, visible);
        let screen = if view.display.hides_screen { Default::default() } else { input.simulation.screen() };
        self.screen.lay_out(&mut self.frame.sprites, world, &screen, input.pixels, input.tick());
        orders
    }

    /// How many ticks pass before the last frame, which was built from `input`, would look different. `None` if it
    /// never would.
    pub fn ticks_until_change(&mut self, input: FrameInput) -> Option<u32> {
        let FrameInput { world, simulation, .. } = input;
        let Frame { visible, repaints, tick, .. } = &self.frame;
        let until_stir = simulation.next_stir(world).map(|stir| stir - tick);
        if until_stir == Some(1) {
            return until_stir;
        }
        let mut until_texture = None;
        if world.textures.iter().any(|texture| texture.is_animated()) {
            let of_quads = visible.quads.drawn().map(|quad| repaints.texture_of(world, quad));
            let of_meshes = visible.posed.parts().map(|part| part.texture);
            let planets = world.backdrop.planets.iter().filter(|_| visible.quads.has_sky);
            let portraits = simulation.screen().portraits.into_iter().map(|portrait| portrait.texture);
            let textures = of_quads
                .chain(of_meshes)
                .chain(portraits)
                .chain(planets.map(|planet| planet.texture))
                .map(|id| &world[id]);
            let lengths =
                textures.filter(|texture| texture.is_animated()).map(|texture| texture.ticks_per_frame.max(1));
            until_texture = lengths.map(|ticks_per_frame| ticks_per_frame - tick % ticks_per_frame).min();
        }
        // Streaming leaves out an object for as long as it is in a room that is not loaded.
        let is_in_absent_room =
            |&id: &ThingId| input.state()[id].shows() && !self.leaves_out(id) && !visible.posed.includes(id);
        let movers = world.things_with(ThingKind::Mover, None).iter().copied();
        let until_motion = visible.posed.ticks_until_motion(input, &self.culler, movers.filter(is_in_absent_room));
        let soonest = until_texture.into_iter().chain(until_motion).chain(until_stir).min();
        soonest.into_iter().chain(self.particles.ticks_until_change(input, &self.culler, visible, soonest)).min()
    }
}

impl Frame {
    /// Sets every field of the frame that does not depend on culling.
    fn take_settings(&mut self, input: FrameInput, framing: Framing, streaming: Option<&StreamStatus>) {
        let FrameInput { world, view, pixels, .. } = input;
        let state = input.state();
        let uses_scripted_fog = view.uses_scripted_fog(world);
        self.visible.projection = framing.narrow(view.projection(world, pixels));
        if let Some(fog) = state.fog.filter(|_| uses_scripted_fog) {
            self.visible.projection.far = fog.far;
        }
        self.fog = state.fog.or(world.look.fog.filter(|_| view.display.fog)).filter(|_| uses_scripted_fog);
        self.tick = input.tick();
        self.repaints.clone_from(&state.repaints);
        self.shading = view.display.shading;
        self.exposure = view.display.exposure;
        self.quality = view.display.quality;
        self.is_transparent = view.display.is_transparent;

        self.is_painting_in_place = view.painting_in_place(world).is_some();
        self.tiles.clear();
        if let Some(painting) = &world.backdrop.painting {
            self.tiles.extend(painting.shown(&view.display.switches).map(|(id, _)| id));
        }

        self.haze = streaming.map(|status| status.haze);
        self.fog_fades.clear();
        match streaming {
            Some(StreamStatus { rooms, policy, .. }) => {
                self.fog_fades.extend(rooms.ids().map(|room| policy.fog_fade(room)));
            }
            None => self.fog_fades.push(0.0),
        }
    }
}
