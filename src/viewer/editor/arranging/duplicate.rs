//! Copies things to beside their originals, with the wiring that they have among themselves.

use std::collections::{BTreeSet, HashSet};

use glam::Vec3;

use super::floors::Floors;
use crate::edit::place::{Extent, Place, Places};
use crate::edit::{Assignments, Edit, Origin, Records};
use crate::formats::fields::{Field, FieldKind, IdSpace, Reference, Refusal, Value};
use crate::scene::{Aabb, ThingId, ThingKey, ThingKind, World};
use crate::support::order::Order;
use crate::viewer::editor::Snapping;

/// A copy that finds a place taken tries this many, each further off.
const ROWS: u8 = 8;

/// An original's id, and that of its copy.
struct NewId {
    space: IdSpace,
    old: Value,
    new: Value,
}

/// The edits that copy things. A path brings its flags. What cannot be copied is left out, unless that is everything.
/// The copies go towards `right` if there is room.
pub fn duplicate(
    records: &Records,
    world: &World,
    floors: &Floors,
    keys: &[ThingKey],
    right: Vec3,
) -> Result<Vec<Edit>, Refusal> {
    let old = Places::of(records, keys).movable;
    let sources: BTreeSet<&ThingKey> = keys.iter().chain(old.iter().map(|place| &place.key)).collect();
    let (sources, ids) = try_copies(records, sources)?;

    let offset = room_beside(world, floors, &old, right);
    let new: Vec<Place> = old.iter().map(|place| floors.land(place, place.moved(offset), 0.0, false)).collect();
    let mut moves = Places::changes(records, &old, &new);
    let mut names: HashSet<String> =
        world.things.iter().filter_map(|thing| Some(thing.name.as_ref()?.to_lowercase())).collect();
    let copy = |source: &ThingKey| {
        let mut set = Assignments::new();
        let moves = moves.remove(source).unwrap_or_default();
        for field in records.fields(&source.clone().into())? {
            let moved = moves.iter().find(|(name, _)| *name == field.name).map_or(&field.value, |(_, value)| value);
            let value = match (field.name.as_str(), &field.kind, moved) {
                ("Name", &FieldKind::Text { longest }, Value::Text(name)) => {
                    free_name(name, longest, &mut names).into()
                }
                ("Flags", _, Value::List(flags)) if source.kind == ThingKind::Character => {
                    Value::list(flags.iter().filter(|flag| flag.as_text() != Some("IsPlayer")).cloned())
                }
                _ => rewired(&field, moved, &ids),
            };
            if value != field.value {
                set.push((field.name, value));
            }
        }
        Ok(Edit::Copy { source: source.clone(), set })
    };
    sources.into_iter().map(copy).collect()
}

/// Makes the copies on scratch records, to learn which can be made and which ids they get.
fn try_copies<'a>(
    records: &Records,
    sources: BTreeSet<&'a ThingKey>,
) -> Result<(Vec<&'a ThingKey>, Vec<NewId>), Refusal> {
    let mut scratch = records.clone();
    let mut copied = Vec::new();
    let mut ids = Vec::new();
    let mut refusal = None;
    for source in sources {
        match scratch.insert(Origin::Copy(source), None, &Assignments::new()) {
            Ok(copy) => {
                copied.push(source);
                ids.extend(new_id(&scratch, source, copy));
            }
            Err(why) => refusal = Some(why),
        }
    }
    refusal.filter(|_| copied.is_empty()).map_or(Ok((copied, ids)), Err)
}

fn new_id(records: &Records, source: &ThingKey, copy: ThingKey) -> Option<NewId> {
    records.fields(&copy.into()).ok()?.into_iter().find_map(|field| {
        let Some(Reference::OwnId(space)) = field.refers_to else { return None };
        Some(NewId { space, old: records.value(&source.clone().into(), &field.name)?, new: field.value })
    })
}

/// A field's value, in which each id of an original has become that of its copy.
fn rewired(field: &Field, value: &Value, ids: &[NewId]) -> Value {
    let FieldKind::Entries(kinds) = &field.kind else {
        let copy = ids.iter().find(|id| field.refers_to == Some(Reference::Id(id.space)) && id.old == *value);
        return copy.map_or(value, |id| &id.new).clone();
    };
    let rewire_entry = |mut entry: Value| {
        let kind = kinds.kinds.iter().find(|(name, _)| entry.member(kinds.tag).and_then(Value::as_text) == Some(name));
        if let (Value::Table(members), Some((_, fields))) = (&mut entry, kind) {
            for (name, value) in members {
                if let Some(field) = fields.iter().find(|field| field.name == *name) {
                    *value = rewired(field, value, ids);
                }
            }
        }
        entry
    };
    Value::list(value.items().into_iter().map(rewire_entry))
}

/// Makes `guard_2` of `guard`, and `guard_3` of that. Names that differ only in letter case would be confused.
fn free_name(name: &str, longest: usize, taken: &mut HashSet<String>) -> String {
    if name.is_empty() {
        return String::new();
    }
    let numbered = name.rsplit_once('_').and_then(|(stem, number)| Some((stem, number.parse::<u16>().ok()?)));
    let (stem, last) = numbered.unwrap_or((name, 1));
    let with_number = |number: u32| {
        let suffix = format!("_{number}");
        stem.chars().take(longest.saturating_sub(suffix.len())).chain(suffix.chars()).collect::<String>()
    };
    (u32::from(last) + 1..).map(with_number).find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

/// An offset along x or z that takes the things clear of themselves, of walls and of others of their kinds.
fn room_beside(world: &World, floors: &Floors, places: &[Place], right: Vec3) -> Vec3 {
    let step = Snapping::suited_to(world).distance;
    let bounds_of = |place: &Place| match (place.extent, world.find(&place.key)) {
        (Some(Extent::Radii(_)) | None, _) | (_, None) => Aabb::at(place.position).grown(step),
        (_, Some(id)) => world[id].bounds,
    };
    let size = places.iter().map(bounds_of).reduce(Aabb::union).unwrap_or_default().size();
    let mut ways = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
    ways.order_by(|a, b| b.dot(right).total_cmp(&a.dot(right)));
    let clear = ways.map(|way| way * ((size.dot(way).abs() / step - 0.01).ceil() + 1.0) * step);
    // What is too large for its room overlaps its original.
    let overlapping = ways.map(|way| way * 2.0 * step);
    let rows = |offsets: [Vec3; 4]| (1..=ROWS).flat_map(move |row| offsets.map(|offset| offset * f32::from(row)));

    let is_free = |offset: &Vec3| {
        places.iter().take(16).all(|place| {
            let is_there = |&id: &ThingId| {
                // A copy on a slope has landed higher or lower.
                let apart = world[id].position - (place.position + *offset);
                apart.with_y(0.0).length() < 1.9 * step && apart.y.abs() < world.scale.eye_height
            };
            !world.things_with(place.key.kind, None).iter().any(is_there)
        })
    };
    let has_floor = |offset: &Vec3| places.iter().all(|place| floors.lead_to(place.foot(), place.foot() + *offset));
    let best = rows(clear).chain(rows(overlapping)).filter(is_free).find(has_floor);
    best.or_else(|| rows(overlapping).find(is_free)).unwrap_or(overlapping[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_counts_on_and_still_fits() {
        let mut taken = HashSet::from(["guard_2".to_owned()]);
        let names = ["Guard", "guard_3", "abcdefgh", "abcdefgh", ""].map(|name| free_name(name, 8, &mut taken));
        assert_eq!(names, ["Guard_3", "guard_4", "abcdef_2", "abcdef_3", ""]);
    }
}
