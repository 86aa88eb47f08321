//! A character's skeleton (TRCM), and its animations (TRAM), which are found in a collection (TRAC).

use bytemuck::{Pod, Zeroable};
use glam::{EulerRot, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Library;
use super::instance_file::Instance;
use super::records::QuaternionRecord;
use crate::formats::reader::Reader;
use crate::formats::{Cause, Result, Within, limits, require};

pub const STANDING_TYPE: u16 = 6;
pub const STANDING_STATE: u16 = 7;
pub const HEADER_OFFSET: usize = 0x158;
/// Where a TRAC links the collection that it inherits from.
pub const PARENT_OFFSET: usize = 0x10;
pub const FINAL_TURN_OFFSET: usize = 0x48;
/// A retail collection has some 600 entries.
const MOST_ENTRIES: usize = 4096;
/// Where a TRAM gives the first level that has it, since the player learns some moves only later.
const FIRST_LEVEL_OFFSET: usize = 0x176;

/// The most bytes that an animation's tracks can span. A track starts at a 16-bit offset, and has at most a quaternion
/// and a byte for each frame.
pub const fn most_track_bytes(frames: usize) -> usize {
    0x1_0000 + 17 * frames
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyBone {
    /// A parent comes before its children. The first bone has no parent.
    pub parent: Option<usize>,
    pub offset: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrackKey<T> {
    pub frame: u32,
    pub value: T,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BodyAnimation {
    pub name: String,
    /// The height of the root bone in each frame. There is at least one, and all are 0 if the file has none.
    pub heights: Vec<f32>,
    /// How far each frame moves the feet: to the left, and forward.
    pub travel: Vec<Vec2>,
    /// Each bone has a track of at least one key.
    pub tracks: Vec<Vec<TrackKey<Quat>>>,
    pub role: AnimationRole,
}

/// What an animation is for, and how it joins others.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AnimationRole {
    /// Its type, such as standing or running.
    pub kind: u16,
    pub from_state: u16,
    pub to_state: u16,
    /// The radians that the character has turned by at its end.
    pub final_turn: f32,
}

/// An animation's bytes, which are a third of the size of its keys.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PackedAnimation {
    pub name: String,
    /// Names its file and instance in an error.
    label: String,
    pub role: AnimationRole,
    pub bones: usize,
    pub frames: usize,
    key_size: u16,
    heights: Vec<u8>,
    travel: Vec<u8>,
    rotations: Vec<u8>,
}

/// The fields of a TRAM that start at [`HEADER_OFFSET`].
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct AnimationHeader {
    pub key_size: u16,
    pub kind: u16,
    pub unused: u16,
    pub from_state: u16,
    pub to_state: u16,
    pub bones: u16,
    pub frames: u16,
    pub duration: u16,
    pub variant: u16,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct CollectionEntry {
    pub weight: u16,
    pub unused: [u16; 3],
    pub animation: u32,
}

pub fn read_skeleton(library: &Library, trcm: &Instance) -> Result<Vec<BodyBone>> {
    let expected = usize::from(trcm.field::<u16>(0x04)?);
    limits::check("bones", expected, limits::BONES).within(trcm)?;
    let offsets: Vec<Vec3> = library.follow_required(trcm, 0x58, b"TRTA")?.short_array("bones", limits::BONES)?;
    let hierarchy: Vec<[u8; 4]> = library.follow_required(trcm, 0x5c, b"TRIA")?.short_array("bones", limits::BONES)?;
    let count = offsets.len().min(hierarchy.len());
    trcm.require(expected > 0 && count >= expected, Cause::CountMismatch { what: "bones", count, expected })?;
    let bone = |index: usize| {
        let parent = (index > 0).then_some(usize::from(hierarchy[index][0]));
        require!(parent.is_none_or(|parent| parent < index), Cause::Cycle { node: index, count: expected });
        Ok(BodyBone { parent, offset: limits::check_point("offset", offsets[index])? })
    };
    (0..expected).map(bone).collect::<Result<_>>().within(trcm)
}

/// Finds the first standing animation in a collection or its ancestors. One that is for a later level, or for another
/// state, serves only if there is no other.
pub fn find_standing(library: &Library, trac: Instance, level: Option<u32>) -> Result<Option<Instance>> {
    let mut fallback = None;
    for collection in library.chain(trac, PARENT_OFFSET, b"TRAC")? {
        for entry in collection.short_array::<CollectionEntry>("animations", MOST_ENTRIES)? {
            let Some(tram) = library.linked(&collection, entry.animation, b"TRAM")? else { continue };
            let AnimationHeader { kind, from_state, to_state, variant, .. } = tram.field(HEADER_OFFSET)?;
            if [kind, variant] != [STANDING_TYPE, 0] {
                continue;
            }
            let first_level = u32::from(tram.field::<u16>(FIRST_LEVEL_OFFSET)?);
            if [from_state, to_state] == [STANDING_STATE; 2] && level.is_none_or(|level| first_level <= level) {
                return Ok(Some(tram));
            }
            fallback.get_or_insert(tram);
        }
    }
    Ok(fallback)
}

/// The animations of a collection that have no variant and one of these types. An entry that cannot be read is
/// passed over.
pub fn find_of_kinds(library: &Library, trac: &Instance, kinds: &[u16]) -> Result<Vec<Instance>> {
    let is_wanted = |tram: &Instance| {
        tram.field(HEADER_OFFSET)
            .is_ok_and(|AnimationHeader { kind, variant, .. }| variant == 0 && kinds.contains(&kind))
    };
    let entries = trac.short_array::<CollectionEntry>("animations", MOST_ENTRIES)?;
    let linked = entries.iter().filter_map(|entry| library.linked(trac, entry.animation, b"TRAM").ok().flatten());
    Ok(linked.filter(is_wanted).collect())
}

impl AnimationRole {
    pub const STANDING: Self =
        Self { kind: STANDING_TYPE, from_state: STANDING_STATE, to_state: STANDING_STATE, final_turn: 0.0 };
}

impl BodyAnimation {
    pub fn read(tram: &Instance) -> Result<Self> {
        PackedAnimation::read(tram)?.unpack()
    }
}

impl PackedAnimation {
    pub fn read(tram: &Instance) -> Result<Self> {
        tram.parse(|data| {
            let AnimationHeader { key_size, kind, from_state, to_state, bones, frames, .. } =
                data.at(HEADER_OFFSET).read()?;
            let bones = usize::from(bones);
            let frames = usize::from(frames);
            limits::check("bones", bones, limits::BONES)?;
            require!(frames > 0, Cause::Lacks("has no frames"));
            require!(matches!(key_size, 6 | 16), Cause::unusable("key size", key_size));
            let final_turn = limits::check_number("final turn", data.at(FINAL_TURN_OFFSET).f32()?)?;

            let raw = tram.file.raw();
            let for_each_frame = |field: usize, size: usize| match data.at(field).u32()? {
                0 => Ok(vec![0; size * frames]),
                offset => raw.read(offset as usize, size * frames),
            };
            let rotations_at = data.at(0x2c).u32()? as usize;
            require!(rotations_at > 0, Cause::Lacks("has no rotations"));
            let starts: Vec<u16> = Reader::new(&raw.read(rotations_at, 2 * bones)?).vec(bones)?;
            let last_start = starts.into_iter().max().map_or(0, usize::from);
            let longest_track = (usize::from(key_size) + 1) * frames;
            Ok(Self {
                name: tram.short_name().unwrap_or_default(),
                label: tram.to_string(),
                role: AnimationRole { kind, from_state, to_state, final_turn },
                bones,
                frames,
                key_size,
                heights: for_each_frame(0x04, 4)?,
                travel: for_each_frame(0x08, 8)?,
                rotations: raw.read_at_most(rotations_at, last_start.max(2 * bones) + longest_track)?,
            })
        })
    }

    pub fn size(&self) -> usize {
        self.heights.len() + self.travel.len() + self.rotations.len()
    }

    pub fn unpack(&self) -> Result<BodyAnimation> {
        let unpack = || {
            let heights = Reader::new(&self.heights).records(self.frames)?;
            let travel = Reader::new(&self.travel).records(self.frames)?;
            let checked = |step: Vec2| limits::check_point("travel", step.extend(0.0)).map(Vec3::truncate);
            Ok(BodyAnimation {
                name: self.name.clone(),
                heights: heights.map(|height| limits::check_number("height", height)).collect::<Result<_>>()?,
                travel: travel.map(checked).collect::<Result<_>>()?,
                tracks: (0..self.bones).map(|bone| self.unpack_track(bone)).collect::<Result<_>>()?,
                role: self.role,
            })
        };
        Result::within(unpack(), &self.label)
    }

    /// Reads one bone's keys. Each but the last is followed by the number of frames until the next.
    fn unpack_track(&self, bone: usize) -> Result<Vec<TrackKey<Quat>>> {
        let rotations = Reader::new(&self.rotations);
        let mut data = rotations.at(rotations.at(2 * bone).u16()?.into());
        let mut keys = Vec::new();
        let mut frame = 0;
        loop {
            let rotation = if self.key_size == 16 {
                data.read::<QuaternionRecord>()?.checked()?
            } else {
                let [x, y, z] =
                    data.read::<[u16; 3]>()?.map(|angle| f32::from(angle) / 65_535.0 * std::f32::consts::TAU);
                Quat::from_euler(EulerRot::XYZ, x, y, z)
            };
            keys.push(TrackKey { frame, value: rotation });
            if frame as usize + 1 >= self.frames {
                return Ok(keys);
            }
            frame += u32::from(data.u8()?);
        }
    }
}
