//! The records of a Final Fantasy VII field that can be edited: the models of its section 3. Their fields have the names
//! of the keys that `dump --json` prints.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Assignments, Origin, RecordSet, Target};
use crate::formats::ff7::{Animation, Model, ModelLoader};
use crate::formats::fields::{Field, FieldKind, IdSpace, Refusal, Value, refuse};
use crate::formats::limits;
use crate::formats::reader::padded_text;
use crate::scene::{RecordId, ThingKey, ThingKind};
use crate::support::text::decode;

/// A scale is stored as up to four digits.
const SCALES: RangeInclusive<i64> = 1..=9999;
const WORDS: RangeInclusive<i64> = 0..=u16::MAX as i64;
const COORDINATES: RangeInclusive<i64> = i16::MIN as i64..=i16::MAX as i64;
const LONGEST_NAME: usize = 255;
const LONGEST_SKELETON: usize = 8;
/// A script names an animation by one byte.
const MOST_ANIMATIONS: usize = 256;
/// Nearly all of the game's animations have this word after their names.
const USUAL_WORD: u16 = 1;
const LIST_IS_FIXED: &str = "a field's scripts take its models in their order, so none can be added or deleted";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldRecords {
    pub loader: Arc<ModelLoader>,
}

impl FieldRecords {
    /// The name of the field that holds a light's direction.
    pub fn direction_of(light: usize) -> String {
        format!("lights.{light}.direction")
    }

    fn find(&self, target: &Target) -> Result<(usize, &Model), Refusal> {
        let Target::Thing(ThingKey { kind: ThingKind::Model, record, repeat }) = target else {
            refuse!("{target} is not a model, and only those can be edited")
        };
        match *record {
            RecordId::Number(index) if *repeat == 0 && (index as usize) < self.loader.models.len() => {
                Ok((index as usize, &self.loader.models[index as usize]))
            }
            _ => refuse!("the field has no {target}"),
        }
    }

    fn fields_of(&self, model: &Model) -> Vec<Field> {
        let mut fields = vec![
            Field::new("name", FieldKind::Text { longest: LONGEST_NAME }, decode(&model.name)),
            Field::new("unknown", FieldKind::Integer(WORDS), model.unknown),
            Field::new("skeleton", FieldKind::Text { longest: LONGEST_SKELETON }, padded_text(&model.skeleton)),
            Field::new("scale", FieldKind::Integer(SCALES), model.scale().unwrap_or(self.loader.field_scale)),
        ];
        for (index, light) in model.lights.iter().enumerate() {
            let direction = Value::list(light.direction);
            fields.push(Field::new(format!("lights.{index}.colour"), FieldKind::Colour, Value::list(light.colour)));
            fields.push(Field::new(Self::direction_of(index), FieldKind::Integers(COORDINATES), direction));
        }
        let names = Value::list(model.animations.iter().map(|animation| decode(&animation.name)));
        fields.push(Field::new("ambient", FieldKind::Colour, Value::list(model.ambient)));
        fields.push(Field::new("animations", FieldKind::Texts { longest: LONGEST_NAME }, names));
        fields
    }
}

/// Returns whether the model has a field of this name.
fn write(model: &mut Model, name: &str, value: &Value) -> Result<bool, Refusal> {
    let name = name.to_ascii_lowercase();
    let words: Vec<&str> = name.split('.').collect();
    let index = words.get(1).and_then(|word| word.parse().ok()).unwrap_or(usize::MAX);
    match (&words[..], model.lights.get_mut(index), model.animations.get_mut(index)) {
        (["name"], ..) => model.name = value.to_stored_text(LONGEST_NAME)?,
        (["unknown"], ..) => model.unknown = value.to_integer(WORDS)? as u16,
        (["skeleton"], ..) => model.skeleton = padded(&value.to_stored_text(LONGEST_SKELETON)?),
        (["scale"], ..) => model.scale_text = padded(value.to_integer(SCALES)?.to_string().as_bytes()),
        (["ambient"], ..) => model.ambient = three_integers(value, 0..=255)?.map(|channel| channel as u8),
        (["lights", _, "colour"], Some(light), _) => {
            light.colour = three_integers(value, 0..=255)?.map(|channel| channel as u8);
        }
        (["lights", _, "direction"], Some(light), _) => {
            light.direction = three_integers(value, COORDINATES)?.map(|coordinate| coordinate as i16);
        }
        (["animations"], ..) => model.animations = animations(&model.animations, &value.items())?,
        (["animations", _, "name"], _, Some(animation)) => animation.name = value.to_stored_text(LONGEST_NAME)?,
        (["animations", _, "unknown"], _, Some(animation)) => animation.unknown = value.to_integer(WORDS)? as u16,
        _ => return Ok(false),
    }
    Ok(true)
}

fn padded<const N: usize>(text: &[u8]) -> [u8; N] {
    std::array::from_fn(|index| text.get(index).copied().unwrap_or(0))
}

fn three_integers(value: &Value, range: RangeInclusive<i64>) -> Result<[i64; 3], Refusal> {
    let [a, b, c] = &value.items()[..] else { refuse!("{value} is not a list of 3 whole numbers") };
    Ok([a.to_integer(range.clone())?, b.to_integer(range.clone())?, c.to_integer(range)?])
}

/// Makes a new list from names, or from tables as `dump` prints them. An animation keeps its unknown word when it
/// moves, and when it is renamed in its place.
fn animations(old: &[Animation], items: &[Value]) -> Result<Vec<Animation>, Refusal> {
    limits::check("animations", items.len(), MOST_ANIMATIONS)?;
    let names: Vec<&Value> = items.iter().map(|item| item.member("name").unwrap_or(item)).collect();
    let mut unclaimed: Vec<Option<&Animation>> = old.iter().map(Some).collect();
    let mut claim = |name: &Value| {
        let is_it = |old: &Animation| name.as_text() == Some(&decode(&old.name));
        unclaimed.iter_mut().find(|old| old.is_some_and(is_it))?.take().cloned()
    };
    let kept: Vec<Option<Animation>> = names.iter().map(|name| claim(name)).collect();

    let mut new = Vec::new();
    for (index, kept) in kept.into_iter().enumerate() {
        let unknown = unclaimed.get(index).copied().flatten().map_or(USUAL_WORD, |renamed| renamed.unknown);
        let mut animation = match kept {
            Some(kept) => kept,
            None => Animation { name: names[index].to_stored_text(LONGEST_NAME)?, unknown },
        };
        if let Some(given) = items[index].member("unknown") {
            animation.unknown = given.to_integer(WORDS)? as u16;
        }
        new.push(animation);
    }
    Ok(new)
}

impl RecordSet for FieldRecords {
    fn keys(&self) -> Vec<ThingKey> {
        let key = |index| ThingKey { kind: ThingKind::Model, record: RecordId::Number(index), repeat: 0 };
        (0..self.loader.models.len() as u32).map(key).collect()
    }

    fn fields(&self, target: &Target) -> Result<Vec<Field>, Refusal> {
        Ok(self.fields_of(self.find(target)?.1))
    }

    fn identity(&self, target: &Target) -> Option<String> {
        let (_, model) = self.find(target).ok()?;
        Some(padded_text(if model.name.is_empty() { &model.skeleton } else { &model.name }))
    }

    fn ids(&self, _space: IdSpace) -> Vec<(ThingKey, i64)> {
        Vec::new()
    }

    fn change(&mut self, target: &Target, set: &Assignments) -> Result<(), Refusal> {
        let (index, model) = self.find(target)?;
        let mut model = model.clone();
        for (name, value) in set {
            if !write(&mut model, name, value).map_err(|why| why.about(name).about(target))? {
                let known = self.fields_of(&model).into_iter().map(|field| field.name);
                return Err(Refusal::no_field(name, known).about(target));
            }
        }
        Arc::make_mut(&mut self.loader).models[index] = model;
        Ok(())
    }

    fn insert(&mut self, _origin: Origin, _number: Option<u32>, _set: &Assignments) -> Result<ThingKey, Refusal> {
        refuse!("{LIST_IS_FIXED}")
    }

    fn delete(&mut self, key: &ThingKey) -> Result<(), Refusal> {
        self.find(&key.clone().into())?;
        refuse!("{LIST_IS_FIXED}")
    }
}

/// Whether what these assignments do depends on the list of animations that the model has before them.
pub(super) fn changes_animations(set: &Assignments) -> bool {
    set.iter().any(|(name, _)| name.split('.').next().is_some_and(|group| group.eq_ignore_ascii_case("animations")))
}
