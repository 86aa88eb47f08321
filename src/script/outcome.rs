//! The result of running a level's scripts.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use fixedbitset::FixedBitSet;

use super::effect::{CommandTarget, ItemChange, NamedKind, NumberedKind, ScriptEffect};
use super::program::Warning;
use super::question::Question;
use crate::formats::bsl::syntax::SourcePosition;
use crate::support::log::Log;

const LAST_OBJECT_ID: i32 = 65_535;

#[derive(Clone, Debug, PartialEq)]
pub struct EffectRecord {
    pub effect: ScriptEffect,
    pub place: SourcePosition,
}

/// The fog, far plane and sky, as the scripts leave them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Atmosphere {
    pub fog_colour: [f32; 3],
    pub fog_start: f32,
    pub fog_end: f32,
    pub far: f32,
    pub fov: Option<f32>,
    pub shows_sky: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScriptOutcome {
    /// The effects, in the order in which they happened.
    pub records: Log<EffectRecord>,
    /// The questions that the scripts asked, each listed once.
    pub questions: Vec<Question>,
    pub atmosphere: Atmosphere,
    /// Why the run was cut short, if it met a limit.
    pub stopped: Option<Warning>,
}

impl ScriptOutcome {
    pub(super) fn new(atmosphere: Atmosphere) -> Self {
        Self { records: Log::default(), questions: Vec::new(), atmosphere, stopped: None }
    }

    fn effects(&self) -> impl Iterator<Item = &ScriptEffect> {
        self.records.iter().map(|record| &record.effect)
    }

    fn numbered(&self, wanted: NumberedKind) -> impl Iterator<Item = (&RangeInclusive<i32>, &ItemChange)> {
        self.effects().filter_map(move |effect| match &effect.subject {
            CommandTarget::Numbered(kind, ids) if *kind == wanted => Some((ids, &effect.change)),
            _ => None,
        })
    }

    /// The ids that were left in the state `last`. Other kinds of change do not count, so locking a door does not undo
    /// showing it.
    fn left_with(&self, kind: NumberedKind, last: &ItemChange) -> Vec<i32> {
        let comparable =
            self.numbered(kind).filter(|(_, change)| std::mem::discriminant(*change) == std::mem::discriminant(last));
        let latest: BTreeMap<i32, &ItemChange> = comparable.map(|(ids, change)| (*ids.start(), change)).collect();
        latest.into_iter().filter(|&(_, change)| change == last).map(|(id, _)| id).collect()
    }

    pub fn hidden(&self) -> Vec<i32> {
        self.left_with(NumberedKind::Quad, &ItemChange::Show(false))
    }

    pub fn doors_left(&self, locked: bool) -> Vec<i32> {
        self.left_with(NumberedKind::Door, &ItemChange::Lock(locked))
    }

    pub fn created(&self) -> Vec<usize> {
        let mut created = FixedBitSet::with_capacity(LAST_OBJECT_ID as usize + 1);
        for (ids, change) in self.numbered(NumberedKind::Object) {
            let first = *ids.start().max(&0);
            let last = *ids.end().min(&LAST_OBJECT_ID);
            if let &ItemChange::Create(exists) = change
                && first <= last
            {
                created.set_range(first as usize..last as usize + 1, exists);
            }
        }
        created.ones().collect()
    }

    /// The names of the characters that are left spawned. `everyone` lists those that `ai2_spawnall` spawns.
    pub fn spawned<'a>(&'a self, everyone: &[&'a str]) -> BTreeSet<&'a str> {
        let mut spawned = BTreeSet::new();
        let last_of_all =
            self.records.iter().rposition(|record| record.effect.subject == CommandTarget::EveryCharacter);
        for (index, ScriptEffect { subject, change }) in self.effects().enumerate() {
            match (subject, change) {
                (CommandTarget::Named(NamedKind::Character, name), ItemChange::Create(true)) => {
                    spawned.insert(&**name);
                }
                (CommandTarget::Named(NamedKind::Character, name), ItemChange::Create(false)) => {
                    spawned.remove(&**name);
                }
                _ if Some(index) == last_of_all => spawned.extend(everyone),
                _ => {}
            }
        }
        spawned
    }
}
