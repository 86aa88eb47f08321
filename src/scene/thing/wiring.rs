//! What a thing sets off: the devices that it switches, and the script functions that it calls.

use super::{Thing, ThingData, ThingKind};
use crate::formats::oni::events::{Device, EventRecord};
use crate::formats::oni::objects::TriggerVolume;

const CHARACTER_HOOKS: [(&str, HookCause); 8] = [
    ("On spawn", HookCause::Spawn),
    ("On death", HookCause::Play),
    ("On combat", HookCause::Play),
    ("On alarm", HookCause::Play),
    ("When hurt", HookCause::Play),
    ("When defeated", HookCause::Play),
    ("Out of ammo", HookCause::Play),
    ("With no path", HookCause::Play),
];
const VOLUME_HOOKS: [(&str, HookCause); 3] =
    [("On entry", HookCause::Firing), ("While inside", HookCause::Firing), ("On exit", HookCause::Exit)];

/// One of the things that a door, console or trigger does when it is set off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event<'a> {
    pub record: &'a EventRecord,
    pub action: EventAction,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EventAction {
    /// Locks a door, or activates any other device. Without an id, it acts on every device of the kind.
    Switch { kind: ThingKind, id: Option<u32>, on: bool },
    /// Acts on no placed thing. It may sound an alarm, or call a script, which is then among the hooks.
    Other,
}

/// A script function that the level's data calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hook<'a> {
    /// Says when it is called, such as `On entry`.
    pub reason: &'static str,
    pub function: &'a str,
    pub cause: HookCause,
    /// The game calls it only the first time.
    pub runs_once: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HookCause {
    /// The user fires the thing.
    Firing,
    /// The thing comes into the level.
    Spawn,
    /// The player walks out of a trigger volume.
    Exit,
    /// Something happens that only the game can bring about, such as a fight.
    Play,
    /// Nothing can call the function, since it belongs to talk settings that no character has.
    Never,
}

fn kind_of(device: Device) -> Option<ThingKind> {
    match device {
        Device::Turret => Some(ThingKind::Turret),
        Device::Console => Some(ThingKind::Console),
        Device::Trigger => Some(ThingKind::Trigger),
        Device::DoorLock => Some(ThingKind::Door),
        Device::Alarm => None,
    }
}

impl<'a> Event<'a> {
    fn of(record: &'a EventRecord) -> Self {
        let action = if let EventRecord::Switch { device, on, id } = *record
            && let Some(kind) = kind_of(device)
        {
            EventAction::Switch { kind, id: (!record.is_for_all()).then_some(id.into()), on }
        } else {
            EventAction::Other
        };
        Self { record, action }
    }

    pub fn switches(&self, target: &Thing) -> bool {
        let EventAction::Switch { kind, id, .. } = self.action else { return false };
        kind == target.kind && (id.is_none() || id == target.id)
    }

    /// Describes the event, such as `unlocks door 7`.
    pub fn words(&self) -> String {
        match *self.record {
            EventRecord::Nothing => "does nothing".into(),
            EventRecord::Script(ref function) => format!("calls {function}"),
            EventRecord::Switch { device, on, id } => {
                let [verb_on, verb_off] = match device {
                    Device::Turret | Device::Trigger => ["switches on", "switches off"],
                    Device::Console => ["activates", "deactivates"],
                    Device::DoorLock => ["locks", "unlocks"],
                    Device::Alarm => ["sounds", "silences"],
                };
                let verb = if on { verb_on } else { verb_off };
                let noun = kind_of(device).map_or("alarm", ThingKind::name);
                if self.record.is_for_all() { format!("{verb} every {noun}") } else { format!("{verb} {noun} {id}") }
            }
        }
    }
}

impl<'a> Hook<'a> {
    fn new(reason: &'static str, function: &'a str, cause: HookCause) -> Self {
        Self { reason, function, cause, runs_once: false }
    }
}

impl Thing {
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        let records: &[EventRecord] = match &self.data {
            ThingData::Door { record, .. } => &record.events,
            ThingData::Console { record, .. } => &record.events,
            ThingData::Trigger(record) => &record.events,
            _ => &[],
        };
        records.iter().map(Event::of)
    }

    pub fn has_events(&self) -> bool {
        self.events().next().is_some()
    }

    pub fn can_be_fired(&self) -> bool {
        self.has_events() || self.hooks().any(|hook| hook.cause == HookCause::Firing)
    }

    pub fn hooks(&self) -> impl Iterator<Item = Hook<'_>> {
        let hooks: Vec<Hook> = match &self.data {
            ThingData::Character(record) => hooks_in_slots(&CHARACTER_HOOKS, &record.scripts),
            ThingData::Volume(record) => {
                let hooks = hooks_in_slots(&VOLUME_HOOKS, &record.scripts).into_iter().zip(TriggerVolume::RUNS_ONCE);
                hooks.map(|(hook, flag)| Hook { runs_once: record.flags & flag != 0, ..hook }).collect()
            }
            ThingData::Door { .. } => self.hooks_in_events("On opening"),
            ThingData::Console { .. } => self.hooks_in_events("When used"),
            ThingData::Trigger(_) => self.hooks_in_events("When crossed"),
            ThingData::Path { functions, .. } => {
                functions.iter().map(|function| Hook::new("On the way", function, HookCause::Play)).collect()
            }
            ThingData::Talk { function, is_used } => {
                let cause = if *is_used { HookCause::Play } else { HookCause::Never };
                vec![Hook::new("After a talk", function, cause)]
            }
            _ => Vec::new(),
        };
        hooks.into_iter().filter(|hook| !hook.function.is_empty())
    }

    fn hooks_in_events(&self, reason: &'static str) -> Vec<Hook<'_>> {
        let hooks = self.events().filter_map(|event| match event.record {
            EventRecord::Script(function) => Some(Hook::new(reason, function, HookCause::Firing)),
            _ => None,
        });
        hooks.collect()
    }
}

fn hooks_in_slots<'a>(slots: &[(&'static str, HookCause)], functions: &'a [String]) -> Vec<Hook<'a>> {
    slots.iter().zip(functions).map(|(&(reason, cause), function)| Hook::new(reason, function, cause)).collect()
}
