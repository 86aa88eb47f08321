//! What a door, console or trigger does when it is set off.

use serde::{Deserialize, Serialize};

use crate::formats::reader::{Append, Reader};
use crate::formats::{Cause, Result, fail, limits};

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
        matches!(self, Self::Switch { id: 0xffff, .. }) && matches!(self.code(), 2 | 4 | 5 | 10 | 11)
    }
}

pub fn parse_list(mut data: Reader) -> Result<Vec<EventRecord>> {
    const DEVICES: [Device; 5] = [Device::Turret, Device::Console, Device::Alarm, Device::Trigger, Device::DoorLock];
    let count = data.u16()?;
    limits::check("events", count.into(), limits::EVENTS)?;
    let event = |_| match data.u16()? {
        0 => Ok(EventRecord::Nothing),
        1 => Ok(EventRecord::Script(data.text(32)?)),
        code @ 2..=11 => {
            Ok(EventRecord::Switch { device: DEVICES[usize::from(code / 2 - 1)], on: code % 2 == 0, id: data.u16()? })
        }
        other => fail!(Cause::unusable("type of event", other)),
    };
    (0..count).map(event).collect()
}

pub fn write_list(events: &[EventRecord], out: &mut Vec<u8>) {
    out.put(events.len() as u16);
    for event in events {
        out.put(event.code());
        match event {
            EventRecord::Nothing => {}
            EventRecord::Script(name) => out.put_text(name, 32),
            EventRecord::Switch { id, .. } => out.put(*id),
        }
    }
}
