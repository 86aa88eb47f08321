//! What a door, console or trigger does when it is set off.

use serde::{Deserialize, Serialize};

use super::placed::Layout;
use crate::formats::{Cause, Result, fail};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum EventRecord {
    Nothing,
    Script(String),
    /// `id` is the target's own, not its object id.
    Switch {
        device: Device,
        on: bool,
        id: u16,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Device {
    Turret = 1,
    Console,
    Alarm,
    Trigger,
    /// On is locked.
    DoorLock,
}

impl EventRecord {
    pub fn code(&self) -> u16 {
        match *self {
            Self::Nothing => 0,
            Self::Script(_) => 1,
            Self::Switch { device, on, .. } => 2 * device as u16 + u16::from(!on),
        }
    }

    /// Whether it goes to every device of its kind.
    pub fn is_for_all(&self) -> bool {
        matches!(self, Self::Switch { id: 0xffff, .. }) && can_be_for_all(self.code())
    }
}

/// Whether an event of this type takes the id 0xffff for every device of its kind.
pub fn can_be_for_all(code: u16) -> bool {
    matches!(code, 2 | 4 | 5 | 10 | 11)
}

/// Reads the events with which a record ends.
pub fn read(record: &Layout) -> Result<Vec<EventRecord>> {
    const DEVICES: [Device; 5] = [Device::Turret, Device::Console, Device::Alarm, Device::Trigger, Device::DoorLock];
    let list = record.entries()?;
    if let Some(code) = list.unknown_code {
        fail!(Cause::unusable("type of event", code));
    }
    let event = |(code, fields): &(usize, Layout)| {
        Ok(match code {
            0 => EventRecord::Nothing,
            1 => EventRecord::Script(fields.text("Function")?),
            _ => EventRecord::Switch { device: DEVICES[code / 2 - 1], on: code % 2 == 0, id: fields.get("TargetId")? },
        })
    };
    list.entries.iter().map(event).collect()
}
