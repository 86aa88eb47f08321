//! The variables that all threads share, the fog's among them.

use std::collections::HashMap;
use std::sync::Arc;

use crate::formats::bsl::syntax::{ScriptValue, Type};
use crate::script::outcome::Atmosphere;
use crate::script::{Program, builtins};

const FOG_DEFAULTS: [(&str, f32); 5] =
    [("gl_fog_red", 0.25), ("gl_fog_green", 0.25), ("gl_fog_blue", 0.25), ("gl_fog_start", 0.975), ("gl_fog_end", 1.0)];
const DEFAULT_FAR: f32 = 10_000.0;

#[derive(Clone)]
pub struct Globals {
    slots: HashMap<Arc<str>, Slot>,
    pub far: f32,
    pub fov: Option<f32>,
    /// The tick by which every variable that glides has reached its value.
    pub rests_at: u32,
}

#[derive(Clone)]
struct Slot {
    /// The type is `None` for a variable that was never declared, which takes any value.
    declared: Option<Type>,
    value: ScriptValue,
    glide: Option<Glide>,
}

/// How a variable comes to its value.
#[derive(Clone, Copy)]
struct Glide {
    from: f64,
    since: u32,
    ticks: u32,
}

impl Globals {
    /// The program's own globals are still 0 or empty.
    pub fn new(program: &Program, save_point: u32) -> Self {
        let mut globals = Self { slots: HashMap::new(), far: DEFAULT_FAR, fov: None, rests_at: 0 };
        for (name, value) in FOG_DEFAULTS {
            globals.write(&name.into(), ScriptValue::Float(value));
        }
        globals.write(&"gs_show_sky".into(), ScriptValue::Int(1));
        globals.write(&"save_point".into(), ScriptValue::Int(save_point as i32));
        for global in &program.globals {
            let value = ScriptValue::ZERO.converted(global.declared);
            let slot = Slot { declared: Some(global.declared), value, glide: None };
            globals.slots.insert(global.name.text.as_str().into(), slot);
        }
        globals
    }

    /// A name that is no variable reads as a string, which is how scripts pass names without quotes.
    pub fn read(&self, name: &Arc<str>, tick: u32) -> ScriptValue {
        match (self.slots.get(name), builtins::type_of(name)) {
            (Some(slot), _) => slot.value_at(tick),
            (None, Some(declared)) => ScriptValue::ZERO.converted(declared),
            (None, None) => ScriptValue::Text(name.clone()),
        }
    }

    pub fn write(&mut self, name: &Arc<str>, value: ScriptValue) {
        self.glide(name, value, None);
    }

    /// Takes a variable to a value in a straight line, from `tick` on.
    pub fn change(&mut self, name: &str, value: ScriptValue, tick: u32, ticks: u32) {
        let glide = Glide { from: self.number(name, tick), since: tick, ticks };
        self.rests_at = self.rests_at.max(tick.saturating_add(ticks));
        self.glide(&name.into(), value, Some(glide));
    }

    pub fn end_glides(&mut self) {
        self.rests_at = 0;
        for slot in self.slots.values_mut() {
            slot.glide = None;
        }
    }

    fn glide(&mut self, name: &Arc<str>, value: ScriptValue, glide: Option<Glide>) {
        let declared = self.slots.get(name).map_or_else(|| builtins::type_of(name), |slot| slot.declared);
        let value = declared.into_iter().fold(value, ScriptValue::converted);
        self.slots.insert(name.clone(), Slot { declared, value, glide });
    }

    fn number(&self, name: &str, tick: u32) -> f64 {
        self.slots.get(name).and_then(|slot| slot.value_at(tick).number()).unwrap_or(0.0)
    }

    pub fn atmosphere(&self, tick: u32) -> Atmosphere {
        let [red, green, blue, fog_start, fog_end] = FOG_DEFAULTS.map(|(name, _)| self.number(name, tick) as f32);
        let shows_sky = self.number("gs_show_sky", tick) != 0.0;
        Atmosphere { fog_colour: [red, green, blue], fog_start, fog_end, far: self.far, fov: self.fov, shows_sky }
    }
}

impl Slot {
    fn value_at(&self, tick: u32) -> ScriptValue {
        match self.glide.zip(self.value.number()) {
            Some((Glide { from, since, ticks }, to)) if tick - since < ticks => {
                ScriptValue::Float((from + (to - from) * f64::from(tick - since) / f64::from(ticks)) as f32)
            }
            _ => self.value.clone(),
        }
    }
}
