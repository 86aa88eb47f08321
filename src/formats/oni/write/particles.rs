//! Writes classes of particles, and the lists that place them.

use super::assets::AssetWriter;
use crate::formats::oni::particle::layout::*;
use crate::formats::oni::particle::*;
use crate::formats::oni::records::MatrixRecord;
use crate::formats::reader::Append;

/// The flag of a class that plays no part in the game, and the one that gives a decal its state.
const DECORATIVE: u64 = 0x1;
const DECAL_STATE: u64 = 0x2_0000;
const EMITTER_VALUES: usize = 12;

impl AssetWriter<'_> {
    pub fn particle_classes(&mut self, shelf: &ParticleShelf) {
        for (name, ShelvedClass { class, appearance }) in &shelf.classes {
            match appearance {
                ParticleAppearance::Textured(texture) => _ = self.texture(texture),
                ParticleAppearance::Mesh(mesh) => _ = self.mesh(Some(mesh)),
                _ => {}
            }
            self.file.add_binary(&format!("3RAP{name}"), &class.to_bytes());
        }
    }

    pub fn particles(&mut self, records: &[ParticleRecord]) -> u32 {
        if records.is_empty() {
            return 0;
        }
        let mut envp = Vec::new();
        envp.put_at(0x16, records.len() as u16);
        for record in records {
            let end = envp.len() + ParticleRecord::BYTES;
            envp.put_text(&record.class, CLASS_NAME_BYTES);
            envp.put_text(&record.tag, 48);
            envp.put(MatrixRecord::of(record.matrix));
            envp.put(record.decal_size);
            envp.put(record.flags);
            envp.resize(end, 0);
        }
        self.file.add_unnamed(b"ENVP", &envp)
    }
}

impl ParticleClass {
    /// The fields that gunkview does not read are 0.
    pub fn to_bytes(&self) -> Vec<u8> {
        let look = &self.look;
        let decal_state = if self.has(ClassFlags::DECAL) { DECAL_STATE } else { 0 };
        let mut out = TAG.to_vec();
        out.put_at(VERSION_OFFSET, VERSION);
        out.put(self.flags.bits() | (look.mode as u64) << MODE_SHIFT | DECORATIVE | decal_state);
        out.put(self.off_at_first);
        out.put([self.variables.len(), self.actions.len(), self.emitters.len()].map(|count| count as u16));
        out.put_at(EVENTS_OFFSET, self.events.clone().map(|range| [range.start as u16, range.end as u16]));
        // The life is followed by a radius for collisions.
        self.put_values(&mut out, LIFE_OFFSET, &[self.life, ClassValue::Number(0.0)]);
        self.put_values(&mut out, LOOK_OFFSET, &[look.scale, look.y_scale, look.rotation, look.alpha]);
        out.put_text(&look.asset, ASSET_NAME_BYTES);
        let [least, most] = look.edge_fade;
        let rest = [look.shift, look.cut, look.tint, least, most, ClassValue::Number(0.0), look.flare_distance];
        self.put_values(&mut out, LOOK_OFFSET + 4 * VALUE_BYTES + ASSET_NAME_BYTES, &rest);
        self.put_values(&mut out, WRAP_ANGLE_OFFSET, &[look.wrap_angle]);
        // An attractor's five values, without which OniSplit cannot export the class.
        self.put_values(&mut out, 0x274, &[ClassValue::Number(0.0); 5]);
        out.resize(LISTS_OFFSET, 0);
        out.extend(self.variables.iter().flat_map(|variable| self.variable_bytes(variable)));
        out.extend(self.actions.iter().flat_map(|action| self.action_bytes(action)));
        out.extend(self.emitters.iter().flat_map(|emitter| self.emitter_bytes(emitter)));
        let size = out.len() - 8;
        out.overwrite(4, size as u32);
        out.overwrite(8, size as u16);
        out
    }

    fn put_values(&self, out: &mut Vec<u8>, offset: usize, values: &[ClassValue]) {
        let bgra = |[r, g, b]: [u8; 3]| [b, g, r, u8::MAX];
        out.resize(offset, 0);
        for &value in values {
            let mut data = Vec::new();
            let kind: u32 = match value {
                ClassValue::Nothing => 0,
                ClassValue::Variable(index) => {
                    data.put_text(&self.variables[usize::from(index)].name, NAME_BYTES);
                    0
                }
                ClassValue::Class(index) => {
                    data.put_text(&self.children[usize::from(index)], NAME_BYTES);
                    6
                }
                ClassValue::Number(number) => put_as(&mut data, 3, number),
                ClassValue::Between(ends) => put_as(&mut data, 4, ends),
                ClassValue::Around { mean, deviation } => put_as(&mut data, 5, [mean, deviation]),
                ClassValue::Colour(colour) => put_as(&mut data, 7, bgra(colour)),
                ClassValue::ColourBetween(ends) => put_as(&mut data, 8, ends.map(bgra)),
                ClassValue::ColourAround { mean, deviation } => put_as(&mut data, 9, [mean, deviation].map(bgra)),
                ClassValue::Whole(whole) => put_as(&mut data, 10, whole),
                ClassValue::Cycle { seconds, top } => put_as(&mut data, 11, [seconds, top]),
            };
            let end = out.len() + VALUE_BYTES;
            out.put(kind);
            out.extend(data);
            out.resize(end, 0);
        }
    }

    fn variable_bytes(&self, variable: &ClassVariable) -> Vec<u8> {
        let storage: u32 = match variable.first {
            ClassValue::Colour(_) | ClassValue::ColourBetween(_) | ClassValue::ColourAround { .. } => 8,
            // Only the state of a ping-pong is a whole number.
            ClassValue::Whole(_) => 0x1000,
            _ => 2,
        };
        let mut out = Vec::new();
        out.put_text(&variable.name, NAME_BYTES);
        out.put(storage);
        self.put_values(&mut out, FIRST_VALUE_OFFSET, &[variable.first]);
        out
    }

    fn action_bytes(&self, action: &ParticleAction) -> Vec<u8> {
        let mut out = Vec::new();
        out.put(u32::from(action.kind));
        for (slot, offset) in action.slots.into_iter().zip(SLOT_OFFSETS) {
            out.resize(offset, 0);
            out.put_text(slot.map_or("", |index| &self.variables[usize::from(index)].name), NAME_BYTES);
        }
        self.put_values(&mut out, ACTION_VALUES_OFFSET, &action.values);
        out
    }

    fn emitter_bytes(&self, emitter: &Emitter) -> Vec<u8> {
        let Emitter { rate, offset, direction, speed, axes: [y, up], .. } = *emitter;
        let mut out = Vec::new();
        out.put_text(&self.children[usize::from(emitter.child)], CLASS_NAME_BYTES);
        out.put_at(EMITTER_FLAGS_OFFSET, emitter.flags.bits());
        out.put([emitter.limit, emitter.chance]);
        out.put(emitter.copies);
        out.put([emitter.link, rate.0.into(), offset.0.into(), direction.0.into(), speed.0.into(), y, up]);
        let values = [&rate.1[..], &offset.1, &direction.1, &speed.1].concat();
        self.put_values(&mut out, EMITTER_BYTES - EMITTER_VALUES * VALUE_BYTES, &values);
        out.resize(EMITTER_BYTES, 0);
        out
    }
}

/// Appends a value's data, and returns the number of its type.
fn put_as(out: &mut Vec<u8>, kind: u32, data: impl bytemuck::Pod) -> u32 {
    out.put(data);
    kind
}
