//! Bounds how far from its record an effect can ever be drawn, without running it. An effect whose bound is out of sight
//! need not be stepped.
//!
//! The bound may be loose. It is infinite where no simple argument holds, as for a particle that flies until it hits.

use serde::{Deserialize, Serialize};

use super::{ClassId, LinkedClass, ParticleShape};
use crate::formats::oni::particle::*;
use crate::scene::{Mesh, TICKS_A_SECOND};

const UNBOUNDED: f32 = f32::INFINITY;
const TICK: f32 = 1.0 / TICKS_A_SECOND;
/// A longer chain of classes, or of variables, counts as a cycle.
const DEEPEST_CLASS: usize = 32;
const DEEPEST_VARIABLE: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reach {
    /// How far all that comes of a particle stays from where it is born at rest.
    pub radius: f32,
    /// What each unit of speed at birth adds to that.
    per_speed: f32,
    /// A flare is not hidden by what the picture's walls hide.
    pub has_flares: bool,
}

/// Works out the bounds on one class's own numbers.
struct Bounds<'a> {
    class: &'a ParticleClass,
    /// The most seconds for which it takes steps.
    age: f32,
    /// The greatest magnitude of each variable.
    variables: Vec<f32>,
}

pub fn of_each(classes: &[LinkedClass], meshes: &[Mesh]) -> Vec<Option<Reach>> {
    let own: Vec<Bounds> = classes.iter().map(|class| Bounds::of(&class.stored)).collect();
    let mut reaches: Vec<Option<Reach>> = vec![None; classes.len()];
    let mut grown = Vec::new();
    // Each round follows the children one generation further, so what still grows in the last is in a cycle.
    for _ in 0..DEEPEST_CLASS {
        grown.clear();
        for (index, class) in classes.iter().enumerate() {
            let reach = own[index].reach(class, meshes, |child| reaches[child.index()]);
            if std::mem::replace(&mut reaches[index], reach) != reach {
                grown.push(ClassId(index as u32));
            }
        }
        if grown.is_empty() {
            break;
        }
    }
    let mut is_endless = vec![false; classes.len()];
    while let Some(id) = grown.pop() {
        if !std::mem::replace(&mut is_endless[id.index()], true) {
            reaches[id.index()] = Some(Reach { radius: UNBOUNDED, per_speed: UNBOUNDED, has_flares: true });
            let parents = classes.iter().zip(0..).filter(|(class, _)| class.children.contains(&Some(id)));
            grown.extend(parents.map(|(_, index)| ClassId(index)));
        }
    }
    reaches
}

/// Multiplies two bounds. Nothing, however often it is taken, stays nothing.
fn times(a: f32, b: f32) -> f32 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
}

/// Whether a value is surely a number of 0 or more.
fn is_never_negative(value: ClassValue) -> bool {
    value.range().is_some_and(|[least, _]| least >= 0.0)
}

impl Reach {
    fn union(self, other: Self) -> Self {
        Self {
            radius: self.radius.max(other.radius),
            per_speed: self.per_speed.max(other.per_speed),
            has_flares: self.has_flares || other.has_flares,
        }
    }

    /// The same reach, from the point of view of a parent that passes on `share` of its own speed.
    fn launched(self, offset: f32, speed: f32, share: f32) -> Self {
        let radius = offset + self.radius + times(self.per_speed, speed);
        Self { radius, per_speed: times(self.per_speed, share), ..self }
    }
}

impl<'a> Bounds<'a> {
    fn of(class: &'a ParticleClass) -> Self {
        let mut bounds = Self { class, age: UNBOUNDED, variables: vec![UNBOUNDED; class.variables.len()] };
        // Each round is sound, and is tighter than the last for whatever depends on a variable.
        for _ in 0..=DEEPEST_VARIABLE {
            bounds.age = bounds.longest_age();
            bounds.variables = (0..class.variables.len()).map(|index| bounds.variable(index)).collect();
        }
        bounds
    }

    fn all(&self, kind: ActionKind) -> impl Iterator<Item = &'a ParticleAction> {
        self.class.actions.iter().filter(move |action| action.kind == kind)
    }

    fn most(&self, value: ClassValue) -> f32 {
        let most = match (value, value.range()) {
            (ClassValue::Variable(index), _) => self.variables[usize::from(index)],
            (_, range) => range.map_or(UNBOUNDED, |[least, most]| least.abs().max(most.abs())),
        };
        if most.is_nan() { UNBOUNDED } else { most }
    }

    fn sum(&self, values: &[ClassValue]) -> f32 {
        values.iter().map(|&value| self.most(value)).sum()
    }

    fn length(&self, vector: [ClassValue; 3]) -> f32 {
        glam::Vec3::from(vector.map(|value| self.most(value))).length()
    }

    fn longest_age(&self) -> f32 {
        use ActionKind::*;
        let class = self.class;
        let lifetime = class.actions_of(ParticleEvent::Lifetime);
        let switches = [OnNearDeath, OffNearDeath, OnIfOver, OnIfUnder, SwitchOff];
        let are_all_on = class.off_at_first == 0 && !class.actions.iter().any(|own| switches.contains(&own.kind));
        let ends = |index: usize| are_all_on && matches!(class.actions[index].kind, FadeOut | Die);
        let is_mortal = class.life.range().is_some_and(|[least, _]| least > 0.0)
            && self.all(SetLife).next().is_none()
            && (lifetime.is_empty() || lifetime.clone().any(ends));
        let fade = self.all(FadeOut).map(|action| self.most(action.values[0])).fold(0.0, f32::max);
        if is_mortal { self.most(class.life) + fade + 3.0 * TICK } else { UNBOUNDED }
    }

    /// Each action either keeps the variable near its own values, or adds to it for as long as the particle lives.
    fn variable(&self, index: usize) -> f32 {
        let is_own = |slot: Option<u8>| slot == Some(index as u8);
        let mut most = self.most(self.class.variables[index].first);
        for &ParticleAction { kind, slots: [target, second], values: [a, b, c, ..] } in &self.class.actions {
            let is_in_order = a.range().zip(b.range()).is_some_and(|([_, least], [most, _])| least < most);
            most += match kind {
                ActionKind::Accelerate if is_own(second) && !is_own(target) => times(self.most(a), self.age),
                ActionKind::PingPong if is_own(second) && !is_own(target) => 1.0,
                _ if !is_own(target) => 0.0,
                ActionKind::Add => times(self.most(a), self.age),
                ActionKind::Accelerate => {
                    times(second.map_or(self.most(a), |rate| self.variables[usize::from(rate)]), self.age)
                }
                ActionKind::Wander | ActionKind::PingPong if is_never_negative(c) && is_in_order && !is_own(second) => {
                    self.sum(&[a, b]) + TICK * self.most(c)
                }
                ActionKind::Wander | ActionKind::PingPong => self.sum(&[a, b]) + 1.0 + times(self.most(c), self.age),
                ActionKind::Loop => self.sum(&[a, b]) + TICK * self.most(c),
                ActionKind::Approach => self.most(b) + TICK * self.most(a),
                ActionKind::Set => self.most(a),
                _ => 0.0,
            };
        }
        most
    }

    /// The most that actions add to a particle's speed in all its life.
    fn speed_gain(&self) -> f32 {
        let gain = |(index, action): (usize, &ParticleAction)| {
            let [a, b, c, ..] = action.values;
            let mut events = self.class.events().filter(|&event| self.class.actions_of(event).contains(&index));
            let runs_once = events.all(|event| event == ParticleEvent::Create);
            match action.kind {
                ActionKind::Fall => times(GRAVITY * self.most(a), self.age),
                ActionKind::Drag if is_never_negative(a) => self.most(b),
                ActionKind::Drift if is_never_negative(c) && (is_never_negative(a) || self.most(b) == 0.0) => {
                    times(times(self.most(a), self.most(b).max(1.0)), self.age)
                }
                ActionKind::SetSpeed if runs_once || c.range().is_some_and(|[least, _]| least > 0.0) => self.most(a),
                ActionKind::Bounce if self.most(a) <= 1.0 => 0.0,
                ActionKind::Drag | ActionKind::Drift | ActionKind::SetSpeed | ActionKind::Bounce => UNBOUNDED,
                _ => 0.0,
            }
        };
        self.class.actions.iter().enumerate().map(gain).sum()
    }

    /// How far the particle's own shape extends from its position.
    fn size(&self, shape: ParticleShape, meshes: &[Mesh]) -> Option<Reach> {
        let look = &self.class.look;
        let scale = self.most(look.scale);
        let across = if self.class.has(ClassFlags::OWN_Y_SCALE) { self.most(look.y_scale) } else { 0.0 };
        let (radius, per_speed) = match shape {
            ParticleShape::None | ParticleShape::MissingMesh => return None,
            ParticleShape::Line(_) => (0.0, scale),
            ParticleShape::Decal(_) => (3.0 * scale.max(across), 0.0),
            ParticleShape::Mesh(mesh, _) => {
                let bounds = meshes[mesh.index()].bounds;
                (times(3.0 * scale, bounds.min.abs().max(bounds.max.abs()).max_element()), 0.0)
            }
            ParticleShape::Sprite(_) | ParticleShape::Flare(_) => {
                let scaled = times(scale, (1.0 + self.most(look.cut)) * (1.0 + self.most(look.shift)) + 1.0);
                (1.5 * (scaled + across), if self.class.has(ClassFlags::GROWS_WITH_SPEED) { 1.5 * scaled } else { 0.0 })
            }
        };
        Some(Reach { radius, per_speed, has_flares: matches!(shape, ParticleShape::Flare(_)) })
    }

    fn reach(&self, class: &LinkedClass, meshes: &[Mesh], of: impl Fn(ClassId) -> Option<Reach>) -> Option<Reach> {
        let child = |index: u16| of(class.children[usize::from(index)]?);
        let changes_class = self.all(ActionKind::ChangeClass).next().is_some();
        let emitted = self.class.emitters.iter().filter_map(|emitter| {
            let length =
                if emitter.direction.0 == DirectionKind::Given { self.length(emitter.direction.1) } else { 1.0 };
            let speed = times(length, self.most(emitter.speed.1[0]).max(self.most(emitter.speed.1[1])));
            let passes_speed = changes_class || emitter.flags.contains(EmitterFlags::ADDS_VELOCITY);
            Some(child(emitter.child)?.launched(self.sum(&emitter.offset.1), speed, passes_speed.into()))
        });
        let left = self.all(ActionKind::LeaveChild).filter_map(|action| match action.values {
            [ClassValue::Class(index), offset, ..] => Some(child(index)?.launched(self.most(offset), 0.0, 0.0)),
            _ => None,
        });
        let around = self.size(class.shape, meshes).into_iter().chain(emitted).chain(left).reduce(Reach::union)?;
        if self.class.has(ClassFlags::LOCKED) {
            return Some(Reach { radius: UNBOUNDED, ..around });
        }
        if !self.class.has(ClassFlags::HAS_VELOCITY) {
            return Some(Reach { per_speed: 0.0, ..around });
        }
        let moving = times(self.all(ActionKind::Move).count() as f32, self.age);
        let nudges = times(self.all(ActionKind::Bounce).count() as f32 * BOUNCE_CLEARANCE, moving / TICK);
        let per_speed = moving + around.per_speed;
        Some(Reach { radius: around.radius + nudges + times(per_speed, self.speed_gain()), per_speed, ..around })
    }
}
