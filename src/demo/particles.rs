//! Makes classes of particles from their recipes, which name what the files number.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use glam::{Affine3A, Vec2, Vec3};
use serde::Deserialize;

use super::draft::Draft;
use crate::formats::oni::particle::*;
use crate::formats::oni::texture::OniTexture;

/// A value that is left out is 0, but for the scales and the alpha, which are 1, and the tint, which is white.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClassPlan {
    /// The names of [`ClassFlags`], joined by `|`.
    flags: String,
    texture: String,
    mode: SpriteMode,
    life: Option<ValuePlan>,
    scale: Option<ValuePlan>,
    y_scale: Option<ValuePlan>,
    rotation: Option<ValuePlan>,
    alpha: Option<ValuePlan>,
    tint: Option<ValuePlan>,
    flare_distance: Option<ValuePlan>,
    variables: Vec<(String, ValuePlan)>,
    on: BTreeMap<ParticleEvent, Vec<ActionPlan>>,
    emitters: Vec<EmitterPlan>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ValuePlan {
    /// For an index or a switch. A quantity needs a decimal point.
    Whole(i32),
    Number(f32),
    /// A variable, or else a class.
    Name(String),
    Colour([u8; 3]),
    Between([f32; 2]),
    ColourBetween([[u8; 3]; 2]),
    Around {
        mean: f32,
        deviation: f32,
    },
    Cycle {
        seconds: f32,
        top: f32,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ActionPlan {
    #[serde(rename = "do")]
    kind: ActionKind,
    /// The variables that it changes.
    #[serde(default)]
    to: Vec<String>,
    #[serde(default)]
    with: Vec<ValuePlan>,
}

/// Each part is a kind with its values. Left out, they give one child that stands as its parent does.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EmitterPlan {
    class: String,
    /// The names of [`EmitterFlags`], joined by `|`.
    #[serde(default)]
    flags: String,
    #[serde(default)]
    limit: u16,
    #[serde(default)]
    link: u32,
    copies: Option<f32>,
    rate: (RateKind, Vec<ValuePlan>),
    offset: Option<(OffsetKind, Vec<ValuePlan>)>,
    direction: Option<(DirectionKind, Vec<ValuePlan>)>,
    speed: Option<ValuePlan>,
    /// See [`Emitter::axes`].
    axes: Option<[u32; 2]>,
}

/// A particle that a prop brings with it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PropParticle {
    class: String,
    #[serde(default)]
    tag: String,
    at: Vec3,
}

impl PropParticle {
    pub fn record(&self, prop: Affine3A) -> ParticleRecord {
        let matrix = prop * Affine3A::from_translation(self.at);
        ParticleRecord { class: self.class.clone(), tag: self.tag.clone(), matrix, decal_size: Vec2::ONE, flags: 0 }
    }
}

/// The classes' textures must be in the draft.
pub fn add_classes(draft: &mut Draft, plans: &BTreeMap<String, ClassPlan>) -> Result<()> {
    for (name, plan) in plans {
        let class = plan.class().with_context(|| format!("the particle {name}"))?;
        let texture = draft.textures.iter().find(|texture| texture.name == plan.texture).cloned();
        let appearance =
            texture.map(Arc::<OniTexture>::new).map_or(ParticleAppearance::None, ParticleAppearance::Textured);
        draft.particles.classes.insert(name.clone(), ShelvedClass { class, appearance });
    }
    Ok(())
}

fn flags<F: bitflags::Flags<Bits: bitflags::parser::ParseHex>>(names: &str) -> Result<F> {
    bitflags::parser::from_str(names).map_err(|error| anyhow!("{error}"))
}

impl ValuePlan {
    fn value(&self, class: &mut ParticleClass) -> ClassValue {
        match *self {
            Self::Whole(whole) => ClassValue::Whole(whole),
            Self::Number(number) => ClassValue::Number(number),
            Self::Name(ref name) => match class.variable_named(name) {
                Some(index) => ClassValue::Variable(index),
                None => ClassValue::Class(class.child_named(name.clone())),
            },
            Self::Colour(colour) => ClassValue::Colour(colour),
            Self::Between(ends) => ClassValue::Between(ends),
            Self::ColourBetween(ends) => ClassValue::ColourBetween(ends),
            Self::Around { mean, deviation } => ClassValue::Around { mean, deviation },
            Self::Cycle { seconds, top } => ClassValue::Cycle { seconds, top },
        }
    }
}

fn values<const N: usize>(class: &mut ParticleClass, plans: &[ValuePlan]) -> [ClassValue; N] {
    std::array::from_fn(|index| plans.get(index).map_or(ClassValue::Nothing, |plan| plan.value(class)))
}

fn value_or(class: &mut ParticleClass, plan: &Option<ValuePlan>, usual: f32) -> ClassValue {
    plan.as_ref().map_or(ClassValue::Number(usual), |plan| plan.value(class))
}

impl ClassPlan {
    fn class(&self) -> Result<ParticleClass> {
        let mut class = ParticleClass { flags: flags(&self.flags)?, ..ParticleClass::default() };
        let own = &mut class;
        for (name, first) in &self.variables {
            let first = first.value(own);
            own.variables.push(ClassVariable { name: name.clone(), first });
        }
        own.life = value_or(own, &self.life, 0.0);
        let zero = ClassValue::Number(0.0);
        own.look = ParticleLook {
            mode: self.mode,
            asset: self.texture.clone(),
            scale: value_or(own, &self.scale, 1.0),
            y_scale: value_or(own, &self.y_scale, 1.0),
            rotation: value_or(own, &self.rotation, 0.0),
            alpha: value_or(own, &self.alpha, 1.0),
            shift: zero,
            cut: zero,
            tint: self.tint.as_ref().map_or(ClassValue::Colour([u8::MAX; 3]), |tint| tint.value(own)),
            edge_fade: [zero; 2],
            flare_distance: value_or(own, &self.flare_distance, 0.0),
            wrap_angle: ClassValue::Number(60.0),
        };
        for (event, _) in ParticleEvent::ALL {
            let first = own.actions.len();
            for ActionPlan { kind, to, with } in self.on.get(&event).into_iter().flatten() {
                let slots = [0, 1].map(|slot| own.variable_named(to.get(slot)?));
                let values = values(own, with);
                own.actions.push(ParticleAction { kind: *kind, slots, values });
            }
            own.events[event as usize] = first..own.actions.len();
        }
        for plan in &self.emitters {
            let emitter = plan.emitter(own)?;
            own.emitters.push(emitter);
        }
        Ok(class)
    }
}

impl EmitterPlan {
    fn emitter(&self, class: &mut ParticleClass) -> Result<Emitter> {
        const PARENTS_AXES: [u32; 2] = [2, 4];
        let mut part = |plans: Option<&Vec<ValuePlan>>| values(class, plans.map_or(&[], Vec::as_slice));
        let offset = part(self.offset.as_ref().map(|(_, plans)| plans));
        let direction = part(self.direction.as_ref().map(|(_, plans)| plans));
        Ok(Emitter {
            child: class.child_named(self.class.clone()),
            flags: flags(&self.flags)?,
            limit: self.limit,
            chance: u16::MAX,
            copies: self.copies.unwrap_or(1.0),
            link: self.link,
            rate: (self.rate.0, values(class, &self.rate.1)),
            offset: (self.offset.as_ref().map_or(OffsetKind::None, |&(kind, _)| kind), offset),
            direction: (self.direction.as_ref().map_or(DirectionKind::Straight, |&(kind, _)| kind), direction),
            speed: (SpeedKind::Uniform, [value_or(class, &self.speed, 0.0), ClassValue::Nothing]),
            axes: self.axes.unwrap_or(PARENTS_AXES),
        })
    }
}
