//! Which fields hold a record's place.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::Vec3;

use super::angles::{Angles, Convention};
use super::{Extent, Place};
use crate::edit::{Assignments, Edit, Records, assign};
use crate::formats::fields::{IdSpace, Value};
use crate::scene::{ThingKey, ThingKind};

const STEPS: &str = "Points";
const COORDINATES: [&str; 3] = ["X", "Y", "Z"];
const CORNERS: [&str; 2] = ["Box.Min", "Box.Max"];
const RADII: [&str; 2] = ["Sphere.MinRadius", "Sphere.MaxRadius"];

/// The places of some things. A path has none of its own, and stands for the flags and points that it goes to.
#[derive(Default)]
pub struct Places {
    pub movable: Vec<Place>,
    /// The things that cannot move, each with the reason as a sentence without its full stop.
    pub fixed: Vec<(ThingKey, &'static str)>,
}

impl Places {
    pub fn of(records: &Records, keys: &[ThingKey]) -> Self {
        let mut places = Self::default();
        // The paths come first, so that a flag which is asked for twice is known to be on one.
        let (paths, others): (Vec<_>, Vec<_>) = keys.iter().partition(|key| key.kind == ThingKind::Path);
        for key in paths.into_iter().chain(others) {
            let own =
                if key.kind == ThingKind::Path { stops(records, key) } else { read(records, key).map(|own| vec![own]) };
            match own {
                Ok(own) => places.movable.extend(own),
                Err(why) => places.fixed.push((key.clone(), why)),
            }
        }
        let mut seen = HashSet::new();
        places.movable.retain(|place| seen.insert((place.key.clone(), place.step)));
        places
    }

    /// For each record that differs between two lists of the same places, the fields that do.
    pub fn changes(records: &Records, old: &[Place], new: &[Place]) -> BTreeMap<ThingKey, Assignments> {
        let mut changes = BTreeMap::new();
        let mut paths: HashMap<&ThingKey, Vec<Value>> = HashMap::new();
        for (old, new) in old.iter().zip(new).filter(|(old, new)| old != new) {
            if let Some(step) = new.step {
                let steps = paths.entry(&new.key).or_insert_with(|| steps_of(records, &new.key));
                set_point(&mut steps[step], new.position);
            } else {
                let changed = fields_of(new).into_iter().zip(fields_of(old)).filter(|(new, old)| new != old);
                changes.insert(new.key.clone(), assign(changed.map(|(field, _)| field)));
            }
        }
        changes.extend(paths.into_iter().map(|(key, steps)| (key.clone(), assign([(STEPS, Value::List(steps))]))));
        changes
    }

    /// The edits that make the old places into the new ones.
    pub fn edits(records: &Records, old: &[Place], new: &[Place]) -> Vec<Edit> {
        let changes = Self::changes(records, old, new).into_iter();
        changes.map(|(key, set)| Edit::Change { target: key.into(), set }).collect()
    }
}

/// The mean of the centres, which a turn about it leaves where it is.
pub fn centre_of(places: &[Place]) -> Vec3 {
    let sum: glam::DVec3 = places.iter().map(|place| place.centre().as_dvec3()).sum();
    (sum / places.len().max(1) as f64).as_vec3()
}

/// The names of the position and the angles.
fn names_for(kind: ThingKind) -> [&'static str; 2] {
    if kind == ThingKind::Actor { ["POS", "ROT"] } else { ["Position", "Rotation"] }
}

fn convention_for(kind: ThingKind) -> Option<Convention> {
    match kind {
        ThingKind::Actor => Some(Convention::Xyz),
        ThingKind::Volume | ThingKind::Particle => Some(Convention::Zyx),
        // The game really turns a weapon about y by the record's x angle.
        ThingKind::Weapon => Some(Convention::Upright(0)),
        ThingKind::Sound => None,
        _ => Some(Convention::Upright(1)),
    }
}

fn read(records: &Records, key: &ThingKey) -> Result<Place, &'static str> {
    let fields = records.fields(&key.clone().into()).map_err(|_| "it has no record that could be edited")?;
    let field = |name: &str| fields.iter().find(|field| field.name == name);
    let vector = |name: &str| field(name)?.value.to_vector().ok();
    let number = |name: &str| field(name)?.value.to_number().ok();
    let [position, rotation] = names_for(key.kind);
    if let Some(why) = field(position).and_then(|field| field.fixed) {
        return Err(why);
    }
    let position = vector(position).filter(|_| key.kind != ThingKind::Other).ok_or("its record gives it no place")?;
    let angles = vector(rotation).zip(convention_for(key.kind));
    let extent = (vector("Size").map(Extent::Size))
        .or_else(|| vector("SCALE").map(Extent::Scale))
        .or_else(|| Some(Extent::Corners([vector(CORNERS[0])?, vector(CORNERS[1])?])))
        .or_else(|| Some(Extent::Radii([number(RADII[0])?, number(RADII[1])?])));
    let angles = angles.map(|(degrees, convention)| Angles { degrees, convention });
    Ok(Place { key: key.clone(), step: None, is_on_path: false, position, angles, extent })
}

fn fields_of(place: &Place) -> Vec<(&'static str, Value)> {
    let [position, rotation] = names_for(place.key.kind);
    let mut fields = vec![(position, place.position.into())];
    fields.extend(place.angles.map(|angles| (rotation, angles.degrees.into())));
    match place.extent {
        Some(Extent::Size(size)) => fields.push(("Size", size.into())),
        Some(Extent::Scale(scale)) => fields.push(("SCALE", scale.into())),
        Some(Extent::Corners(corners)) => fields.extend(CORNERS.into_iter().zip(corners.map(Value::from))),
        Some(Extent::Radii(radii)) => fields.extend(RADII.into_iter().zip(radii.map(Value::from))),
        None => {}
    }
    fields
}

fn steps_of(records: &Records, path: &ThingKey) -> Vec<Value> {
    records.value(&path.clone().into(), STEPS).map(|steps| steps.items()).unwrap_or_default()
}

/// The places that a path goes to. What it only looks at belongs to the level around it.
fn stops(records: &Records, path: &ThingKey) -> Result<Vec<Place>, &'static str> {
    let flags = records.ids(IdSpace::Flag);
    let stop = |(index, step): (usize, Value)| {
        step.member("step")?.as_text().filter(|name| name.starts_with("Move"))?;
        if let Some(&Value::Integer(id)) = step.member("FlagId") {
            // Where two flags have one id, the first counts.
            let (flag, _) = flags.iter().find(|(_, own)| *own == id)?;
            return Some(Place { is_on_path: true, ..read(records, flag).ok()? });
        }
        let [x, y, z] = COORDINATES.map(|name| step.member(name)?.to_number().ok());
        let position = Vec3::new(x?, y?, z?);
        Some(Place { key: path.clone(), step: Some(index), is_on_path: true, position, angles: None, extent: None })
    };
    let stops: Vec<Place> = steps_of(records, path).into_iter().enumerate().filter_map(stop).collect();
    if stops.is_empty() {
        Err("a path is where its flags and points are, and this one goes to none")
    } else {
        Ok(stops)
    }
}

fn set_point(step: &mut Value, point: Vec3) {
    let Value::Table(members) = step else { return };
    for (name, value) in members {
        if let Some(axis) = COORDINATES.iter().position(|own| own == name) {
            *value = point[axis].into();
        }
    }
}
