//! Parses the data of a `BINA3RAP`.

use super::*;
use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

/// Where a class's fields are. Offsets count from its tag.
pub mod layout {
    pub const TAG: &[u8; 4] = b"3RAP";
    pub const VERSION: u16 = 18;
    pub const VERSION_OFFSET: usize = 0x0a;
    /// The bits of the flags that hold the sprite's mode start here.
    pub const MODE_SHIFT: u32 = 5;
    pub const EVENTS_OFFSET: usize = 0x20;
    pub const LIFE_OFFSET: usize = 0x60;
    pub const LOOK_OFFSET: usize = 0xb0;
    pub const FLARE_DISTANCE_OFFSET: usize = 0x1e8;
    pub const WRAP_ANGLE_OFFSET: usize = 0x20c;
    pub const LISTS_OFFSET: usize = 0x30c;

    pub const NAME_BYTES: usize = 16;
    pub const ASSET_NAME_BYTES: usize = 32;
    pub const CLASS_NAME_BYTES: usize = 64;
    pub const VALUE_BYTES: usize = 0x1c;
    pub const VARIABLE_BYTES: usize = 0x34;
    pub const FIRST_VALUE_OFFSET: usize = 0x18;
    pub const ACTION_BYTES: usize = 0x1a8;
    pub const SLOT_OFFSETS: [usize; 2] = [0x08, 0x20];
    pub const ACTION_VALUES_OFFSET: usize = 0xc8;
    pub const EMITTER_BYTES: usize = 0x1bc;
    pub const EMITTER_FLAGS_OFFSET: usize = 0x44;
}

use layout::*;

impl ParticleClass {
    /// Returns `None` for another version than the CD's, whose fields lie elsewhere.
    pub fn parse(bytes: &[u8]) -> Result<Option<Self>> {
        let mut data = Reader::new(bytes);
        data.expect(TAG, "a class of particles")?;
        let mut header = data.at(VERSION_OFFSET);
        if header.u16()? != VERSION {
            return Ok(None);
        }
        let flags: u64 = header.read()?;
        let off_at_first = header.u32()?;
        let [variables, actions, emitters] = header.read::<[u16; 3]>()?.map(usize::from);
        limits::check("variables", variables, limits::PARTICLE_VARIABLES)?;
        limits::check("actions", actions, limits::PARTICLE_ACTIONS)?;
        limits::check("emitters", emitters, limits::EMITTERS)?;
        let ranges: [[u16; 2]; ParticleEvent::ALL.len()] = data.at(EVENTS_OFFSET).read()?;
        let events = ranges.map(|ends| ends.map(|end| usize::from(end).min(actions))).map(|[first, end]| first..end);
        let mut class = Self { flags: ClassFlags::from_bits_truncate(flags), off_at_first, events, ..Self::default() };

        // The variables come first, since any value may name one.
        let mut lists = data.at(LISTS_OFFSET);
        let records = (0..variables).map(|_| lists.section(VARIABLE_BYTES)).collect::<Result<Vec<Reader>>>()?;
        for mut record in records.iter().copied() {
            class.variables.push(ClassVariable { name: record.text(NAME_BYTES)?, first: ClassValue::Nothing });
        }
        for (index, record) in records.into_iter().enumerate() {
            class.variables[index].first = class.value(&mut record.at(record.position() + FIRST_VALUE_OFFSET))?;
        }
        class.life = class.value(&mut data.at(LIFE_OFFSET))?;
        class.look = class.read_look(data, SpriteMode::ALL[(flags >> MODE_SHIFT & 7) as usize])?;
        for _ in 0..actions {
            let action = class.read_action(Reader::new(lists.take(ACTION_BYTES)?))?;
            class.actions.push(action);
        }
        // Some of the game's classes count more emitters than they have.
        for _ in 0..emitters.min(lists.remaining() / EMITTER_BYTES) {
            let emitter = class.read_emitter(Reader::new(lists.take(EMITTER_BYTES)?))?;
            class.emitters.push(emitter);
        }
        Ok(Some(class))
    }

    fn value(&self, data: &mut Reader) -> Result<ClassValue> {
        let mut data = data.section(VALUE_BYTES)?;
        let rgb = |[b, g, r, _]: [u8; 4]| [r, g, b];
        Ok(match data.u32()? {
            0 => self.variable_named(&data.text(NAME_BYTES)?).map_or(ClassValue::Nothing, ClassValue::Variable),
            3 => ClassValue::Number(data.f32()?),
            4 => ClassValue::Between(data.read()?),
            5 => ClassValue::Around { mean: data.f32()?, deviation: data.f32()? },
            7 => ClassValue::Colour(rgb(data.read()?)),
            8 => ClassValue::ColourBetween([rgb(data.read()?), rgb(data.read()?)]),
            9 => ClassValue::ColourAround { mean: rgb(data.read()?), deviation: rgb(data.read()?) },
            10 => ClassValue::Whole(data.read()?),
            11 => ClassValue::Cycle { seconds: data.f32()?, top: data.f32()? },
            _ => ClassValue::Nothing,
        })
    }

    fn values<const N: usize>(&self, data: &mut Reader) -> Result<[ClassValue; N]> {
        let mut values = [ClassValue::Nothing; N];
        for value in &mut values {
            *value = self.value(data)?;
        }
        Ok(values)
    }

    fn read_look(&self, data: Reader, mode: SpriteMode) -> Result<ParticleLook> {
        let look = &mut data.at(LOOK_OFFSET);
        let [scale, y_scale, rotation, alpha] = self.values(look)?;
        let asset = look.text(ASSET_NAME_BYTES)?;
        let [shift, cut, tint] = self.values(look)?;
        Ok(ParticleLook {
            mode,
            asset,
            scale,
            y_scale,
            rotation,
            alpha,
            shift,
            cut,
            tint,
            edge_fade: self.values(look)?,
            flare_distance: self.value(&mut data.at(FLARE_DISTANCE_OFFSET))?,
            wrap_angle: self.value(&mut data.at(WRAP_ANGLE_OFFSET))?,
        })
    }

    fn read_action(&mut self, mut data: Reader) -> Result<ParticleAction> {
        const NAME_TYPE: u32 = 6;
        let kind = ActionKind::from(data.u32()?);
        let [first, second] = SLOT_OFFSETS.map(|offset| data.at(offset).text(NAME_BYTES));
        let slots = [first?, second?].map(|name| self.variable_named(&name));
        let mut values = self.values(&mut data.at(ACTION_VALUES_OFFSET))?;
        // The names in other actions are those of sounds and impacts.
        let mut first_value = data.at(ACTION_VALUES_OFFSET);
        if kind == ActionKind::LeaveChild && first_value.u32()? == NAME_TYPE {
            values[0] = ClassValue::Class(self.child_named(first_value.text(NAME_BYTES)?));
        }
        Ok(ParticleAction { kind, slots, values })
    }

    fn read_emitter(&mut self, mut data: Reader) -> Result<Emitter> {
        let child = self.child_named(data.text(CLASS_NAME_BYTES)?);
        let data = &mut data.at(EMITTER_FLAGS_OFFSET);
        let flags = EmitterFlags::from_bits_truncate(data.u32()?);
        let [limit, chance] = data.read()?;
        let copies = data.f32()?;
        let [link, rate, offset, direction, speed, y, up] = data.read::<[u32; 7]>()?;
        Ok(Emitter {
            child,
            flags,
            limit,
            chance,
            copies,
            link,
            rate: (rate.into(), self.values(data)?),
            offset: (offset.into(), self.values(data)?),
            direction: (direction.into(), self.values(data)?),
            speed: (speed.into(), self.values(data)?),
            axes: [y, up],
        })
    }
}
