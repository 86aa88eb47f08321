//! What a placed object takes from other records. A thing is only changed, and so no longer shared, if that differs.

use std::collections::{BTreeSet, HashMap};

use glam::Vec3;

use super::records;
use crate::formats::oni::objects::{Character, Details, Object};
use crate::formats::oni::patrol::PatrolStep;
use crate::scene::thing::{MissingReference, ObjectHeader, Route, ThingData};
use crate::scene::{Aabb, Shape, Thing, ThingId, ThingKind, Things};

/// Where each flag stands, by its id.
pub struct Flags(HashMap<u32, ObjectHeader>);

/// Where two things of the kind have one id, the first counts.
fn by_id<T>(things: &Things, kind: ThingKind, value: impl Fn(ThingId, &Thing) -> Option<T>) -> HashMap<u32, T> {
    let of_kind = things.iter().enumerate().rev().filter(|(_, thing)| thing.kind == kind);
    of_kind.filter_map(|(index, thing)| Some((thing.id?, value(ThingId(index as u32), thing)?))).collect()
}

impl Flags {
    pub fn among(things: &Things) -> Self {
        Self(by_id(things, ThingKind::Flag, |_, flag| flag.header))
    }

    pub fn get(&self, id: u16) -> Option<&ObjectHeader> {
        self.0.get(&id.into())
    }

    fn route(&self, steps: &[PatrolStep]) -> Route {
        let place =
            |step: &PatrolStep| step.point.or_else(|| Some(self.get(step.flag?)?.position)).filter(|_| step.moves());
        let points: Vec<Vec3> = steps.iter().filter_map(place).collect();
        let places_before = |index: usize| steps.iter().take(index).filter_map(place).count();
        let loops_to =
            steps.iter().find_map(PatrolStep::loops_to).map(places_before).filter(|&index| index < points.len());
        Route { points, loops_to }
    }

    fn missing_from(&self, steps: &[PatrolStep]) -> Vec<MissingReference> {
        let missing = steps.iter().filter_map(|step| step.flag).filter(|&flag| self.get(flag).is_none());
        BTreeSet::from_iter(missing).into_iter().map(|flag| MissingReference::Flag(flag.into())).collect()
    }
}

pub fn link(things: &mut Things, flags: &Flags) {
    let paths = by_id(things, ThingKind::Path, |id, _| Some(id));
    // Levels also carry the talk settings of other levels, which no character has.
    let talk_of = |thing: &Thing| if let ThingData::Character(own) = &thing.data { Some(own.neutral) } else { None };
    let talks: BTreeSet<u16> = things.iter().filter_map(talk_of).collect();
    for index in 0..things.len() {
        let thing = &things[index];
        let changed = match &thing.data {
            ThingData::Path { steps, .. } => with_route(thing, flags.route(steps), flags.missing_from(steps)),
            ThingData::Character(own) if own.job == Character::PATROL_JOB => {
                with_patrol(thing, own.patrol.into(), &paths)
            }
            ThingData::Talk { is_used, .. } => with_talk(thing, *is_used, &talks),
            _ => None,
        };
        if let Some(changed) = changed {
            things[index] = changed;
        }
    }
}

fn object_of(thing: &Thing) -> Option<Object> {
    Object::read(thing.stored.as_ref()?).ok()
}

fn with_route(path: &Thing, new: Route, missing: Vec<MissingReference>) -> Option<Thing> {
    if path.route() == Some(&new) && path.missing == missing {
        return None;
    }
    let mut path = Thing { stored: path.stored.clone(), missing, ..records::thing_of(&object_of(path)?) };
    // The game ignores the position in a path's record.
    if let Some(&first) = new.points.first() {
        path.position = first;
        path.shape = Shape::Label;
        path.bounds = Aabb::around(new.points.iter().copied());
    }
    if let ThingData::Path { route, .. } = &mut path.data {
        *route = new;
    }
    Some(path)
}

fn with_patrol(character: &Thing, id: u32, paths: &HashMap<u32, ThingId>) -> Option<Thing> {
    let patrol = paths.get(&id).copied();
    let lack = MissingReference::Patrol(id);
    if character.initial.patrol == patrol && character.missing.contains(&lack) == patrol.is_none() {
        return None;
    }
    let mut character = character.clone();
    character.initial.patrol = patrol;
    character.missing.retain(|reference| *reference != lack);
    character.missing.extend(patrol.is_none().then_some(lack));
    Some(character)
}

fn with_talk(talk: &Thing, was_used: bool, in_use: &BTreeSet<u16>) -> Option<Thing> {
    let Details::Neutral { id, script: function } = object_of(talk)?.details else { return None };
    let is_used = in_use.contains(&id);
    (is_used != was_used).then(|| Thing { data: ThingData::Talk { function, is_used }, ..talk.clone() })
}
