//! The particles in a picture. Only the effects that may be seen are stepped.

mod decals;
mod layout;
mod picture;
mod sprites;
mod waking;

use self::decals::DecalClipper;
use self::layout::Layout;
pub use self::picture::{ParticleMesh, ParticlePicture, ParticleQuad};
use self::waking::Lookout;
use super::compute_vis::far_first_key;
use super::{Culler, VisibleSet};
use crate::play::particles::{EffectFault, EffectSource, Patience};
use crate::scene::{Projection, QuadSet, State, ThingId, ThingKind, World};
use crate::view::input::FrameInput;
use crate::view::{Cull, Shading};

/// Finds a frame's particles. Once its lists have grown, a frame allocates nothing.
#[derive(Default)]
pub struct ParticleFinder {
    /// The effects that were stepped for the last frame, each with its fog fade.
    stepped: Vec<(ThingId, f32)>,
    /// Whether a stand-in was drawn for one of them.
    is_behind: bool,
    /// Whether the last frame's camera or particles were not those of the frame before.
    has_changed: bool,
    /// The effects in the last frame that had ended, and why.
    pub faults: Vec<(ThingId, EffectFault)>,
    seen_from: Option<Projection>,
    /// The last frame's particles in the order of their effects, and those of the frame before.
    unsorted: ParticlePicture,
    earlier: ParticlePicture,
    clipper: DecalClipper,
    sorting_keys: Vec<u64>,
    lookout: Lookout,
}

/// What decides whether, and how, a particle is seen.
#[derive(Clone, Copy)]
struct Sight<'a> {
    world: &'a World,
    state: &'a State,
    projection: &'a Projection,
    culler: &'a Culler,
    absent: &'a QuadSet,
    jello: &'a QuadSet,
    culls: bool,
    shows_clouds: bool,
    has_baked_light: bool,
}

impl<'a> Sight<'a> {
    fn new(input: FrameInput<'a>, culler: &'a Culler, visible: &'a VisibleSet) -> Self {
        let cull = input.view.culling(input.world);
        Self {
            world: input.world,
            state: input.state(),
            projection: &visible.projection,
            culler,
            absent: &visible.absent,
            jello: &visible.jello,
            culls: cull != Cull::Off,
            shows_clouds: cull != Cull::Game || visible.quads.has_sky,
            has_baked_light: input.view.display.shading != Shading::Texture,
        }
    }

    /// Whether anything that an effect ever draws may be seen.
    fn may_show_effect(&self, source: &EffectSource) -> bool {
        let Some(reach) = source.library[source.class].reach else { return false };
        source.reach().filter(|_| self.culls).is_none_or(|bounds| {
            if reach.has_flares { self.projection.may_see(bounds) } else { self.culler.may_show(bounds) }
        })
    }
}

impl ParticleFinder {
    /// Whether the same input would give other particles.
    pub fn is_settling(&self) -> bool {
        self.is_behind
    }

    /// How many effects were stepped for the last frame.
    pub fn stepped(&self) -> usize {
        self.stepped.len()
    }

    /// Fills the particles of `visible`, whose quads `culler` has just found. `fog_fade_of` gives `None` for a thing
    /// that the filter or streaming leaves out.
    pub fn update(
        &mut self,
        input: FrameInput,
        culler: &Culler,
        mut patience: Patience,
        fog_fade_of: impl Fn(ThingId) -> Option<f32>,
        visible: &mut VisibleSet,
    ) {
        let sight = &Sight::new(input, culler, visible);
        std::mem::swap(&mut self.unsorted, &mut self.earlier);
        self.unsorted.clear();
        self.stepped.clear();
        self.faults.clear();
        self.is_behind = false;
        let mut effects = input.simulation.effects();
        for &id in input.world.things_with(ThingKind::Particle, None) {
            let source = EffectSource::of(sight.world, sight.state, id).filter(|source| sight.may_show_effect(source));
            let Some((source, fog_fade)) = source.and_then(|source| Some((source, fog_fade_of(id)?))) else { continue };
            let (effect, is_exact) = effects.seek(&source, input.tick(), &mut patience);
            let (picture, clipper) = (&mut self.unsorted, &mut self.clipper);
            Layout { sight, source: &source, tick: input.tick(), fog_fade, picture, clipper }.add(effect);
            self.stepped.push((id, fog_fade));
            self.faults.extend(effect.fault().map(|fault| (id, fault)));
            self.is_behind |= !is_exact;
        }
        let has_moved = self.seen_from.replace(visible.projection) != Some(visible.projection);
        self.has_changed = has_moved || self.unsorted != self.earlier;

        let ParticlePicture { decals, sprites, flares, meshes } = &mut visible.particles;
        decals.clone_from(&self.unsorted.decals);
        meshes.clone_from(&self.unsorted.meshes);
        sort_far_to_near(&self.unsorted.sprites, &mut self.sorting_keys, sprites);
        sort_far_to_near(&self.unsorted.flares, &mut self.sorting_keys, flares);
    }
}

/// Ties keep their order, so that it does not depend on what else is in view.
fn sort_far_to_near(quads: &[ParticleQuad], keys: &mut Vec<u64>, sorted: &mut Vec<ParticleQuad>) {
    keys.clear();
    keys.extend(quads.iter().zip(0..).map(|(quad, index)| far_first_key(quad.distance, index)));
    keys.sort_unstable();
    sorted.clear();
    sorted.extend(keys.iter().map(|&key| quads[key as u32 as usize]));
}
