//! A character's skeleton (TRCM), and its standing animation (TRAM), which is found in a collection (TRAC).

use bytemuck::{Pod, Zeroable};
use glam::{EulerRot, Quat, Vec3};

use super::Library;
use super::instance_file::Instance;
use super::records::QuaternionRecord;
use crate::formats::reader::Reader;
use crate::formats::{Cause, Result, Within, fail, limits, require};

pub const STANDING_TYPE: u16 = 6;
pub const STANDING_STATE: u16 = 7;
pub const HEADER_OFFSET: usize = 0x158;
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RotationKey {
    pub frame: u32,
    pub rotation: Quat,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BodyAnimation {
    pub name: String,
    /// The height of the root bone in each frame. There is at least one, and all are 0 if the file has none.
    pub heights: Vec<f32>,
    /// Each bone has a track of at least one key.
    pub tracks: Vec<Vec<RotationKey>>,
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
    /// A retail collection has some 600 entries.
    const MOST_ENTRIES: usize = 4096;
    let mut fallback = None;
    for collection in library.chain(trac, 0x10, b"TRAC")? {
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

impl BodyAnimation {
    pub fn read(tram: &Instance) -> Result<Self> {
        tram.parse(|data| {
            let header: AnimationHeader = data.at(HEADER_OFFSET).read()?;
            let bones = usize::from(header.bones);
            let frames = usize::from(header.frames);
            limits::check("bones", bones, limits::BONES)?;
            require!(frames > 0, Cause::Lacks("has no frames"));
            let heights_at = data.at(0x04).u32()? as usize;
            let rotations_at = data.at(0x2c).u32()? as usize;
            require!(rotations_at > 0, Cause::Lacks("has no rotations"));

            let heights =
                if heights_at > 0 { tram.file.raw().read(heights_at, 4 * frames)? } else { vec![0; 4 * frames] };
            let heights = Reader::new(&heights).records(frames)?.map(|height| limits::check_number("height", height));
            let rotations = tram.file.raw().read_at_most(rotations_at, most_track_bytes(frames))?;
            let rotations = Reader::new(&rotations);
            let track = |bone: usize| read_track(rotations.at(rotations.at(2 * bone).u16()?.into()), header);
            Ok(Self {
                name: tram.short_name().unwrap_or_default(),
                heights: heights.collect::<Result<_>>()?,
                tracks: (0..bones).map(track).collect::<Result<_>>()?,
            })
        })
    }
}

/// Reads one bone's keys. Each but the last is followed by the number of frames until the next.
fn read_track(mut data: Reader, header: AnimationHeader) -> Result<Vec<RotationKey>> {
    let mut keys = Vec::new();
    let mut frame = 0;
    loop {
        let rotation = match header.key_size {
            16 => data.read::<QuaternionRecord>()?.checked()?,
            6 => {
                let [x, y, z] =
                    data.read::<[u16; 3]>()?.map(|angle| f32::from(angle) / 65_535.0 * std::f32::consts::TAU);
                Quat::from_euler(EulerRot::XYZ, x, y, z)
            }
            other => fail!(Cause::unusable("key size", other)),
        };
        keys.push(RotationKey { frame, rotation });
        if frame + 1 >= u32::from(header.frames) {
            return Ok(keys);
        }
        frame += u32::from(data.u8()?);
    }
}
