//! The reference hashes of one file's textures, meshes and animations. Each is a CRC-32 over a line for each instance.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::{Pod, bytes_of, cast_slice};
use crc32fast::Hasher;
use glam::{Vec2, Vec3};

use super::InstanceFile;
use super::animation::{AnimationFlags, KeyRecord};
use super::body::{AnimationHeader, HEADER_OFFSET, most_track_bytes};
use super::instance_file::{Instance, Tag};
use super::mesh::strip_corners;
use super::texture::TextureRecord;
use crate::formats::reader::Reader;
use crate::formats::{Cause, Error, Result, Within, limits};

/// The most bytes that are hashed for one kind of asset in one file, since every instance could name the same large
/// data. The game's whole folder has 641 MB.
const MOST_BYTES: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asset {
    Texture,
    Mesh,
    RigidAnimation,
    BodyAnimation,
}

/// Named tallies, such as "TRAM frames", which `verify` compares with those of the retail CD.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts(pub BTreeMap<String, usize>);

pub struct Digest {
    pub hash: u32,
    pub counts: Counts,
}

/// Computes the CRC of one instance's data at a time.
#[derive(Default)]
struct Digester {
    crc: Hasher,
    bytes: usize,
    counts: Counts,
}

impl Counts {
    pub fn get(&self, name: &str) -> usize {
        self.0.get(name).copied().unwrap_or(0)
    }

    pub fn add(&mut self, name: impl Into<String>, count: impl Into<usize>) {
        *self.0.entry(name.into()).or_default() += count.into();
    }
}

impl Asset {
    pub const ALL: [Self; 4] = [Self::Texture, Self::Mesh, Self::RigidAnimation, Self::BodyAnimation];

    pub fn tag(self) -> Tag {
        Tag::new(match self {
            Self::Texture => b"TXMP",
            Self::Mesh => b"M3GM",
            Self::RigidAnimation => b"OBAN",
            Self::BodyAnimation => b"TRAM",
        })
    }

    pub fn digest(self, file: &Arc<InstanceFile>) -> Result<Digest> {
        let mut lines = Hasher::new();
        let mut digester = Digester::default();
        for instance in file.instances().filter(|instance| instance.is(&self.tag().letters())) {
            let fields = match self {
                Self::Texture => digester.texture(&instance),
                Self::Mesh => digester.mesh(&instance),
                Self::RigidAnimation => digester.rigid_animation(&instance),
                Self::BodyAnimation => digester.body_animation(&instance),
            }?;
            limits::check("bytes to hash", digester.bytes, MOST_BYTES).within(&instance)?;
            digester.counts.add(self.tag().to_string(), true);
            lines.update(format!("{} ", instance.index()).as_bytes());
            lines.update(instance.name_bytes().as_deref().filter(|name| !name.is_empty()).unwrap_or(b"-"));
            lines.update(format!(" {fields} {:08x}\n", std::mem::take(&mut digester.crc).finalize()).as_bytes());
        }
        Ok(Digest { hash: lines.finalize(), counts: digester.counts })
    }
}

/// The method for each kind of asset returns the fields of an instance's line that stand between its name and its CRC.
impl Digester {
    fn feed(&mut self, bytes: &[u8]) {
        self.crc.update(bytes);
        self.bytes = self.bytes.saturating_add(bytes.len());
    }

    fn texture(&mut self, txmp: &Instance) -> Result<String> {
        let record = TextureRecord::of(txmp)?;
        let file_format = txmp.file.file_format();
        let layout =
            record.layout(file_format).ok_or_else(|| Error::new(Cause::Lacks("has no usable image"))).within(txmp)?;
        for level in layout.decode(&txmp.file.binary_data().read(record.offset(file_format), layout.stored_bytes())?) {
            self.feed(level.as_raw());
        }
        let TextureRecord { flags, size: [width, height], texel_type, .. } = record;
        self.counts.add(format!("TXMP of type {texel_type}"), true);
        self.counts.add(format!("TXMP with flags {flags:#x}"), true);
        self.counts.add("TXMP without flag 0x1000", !layout.little_endian);
        Ok(format!("{width} {height} {texel_type} {flags:x}"))
    }

    fn mesh(&mut self, m3gm: &Instance) -> Result<String> {
        fn list<T: Pod>(m3gm: &Instance, offset: usize, tag: &[u8; 4]) -> Result<Vec<T>> {
            m3gm.target(m3gm.field(offset)?, tag)?.map_or(Ok(Vec::new()), |array| array.array())
        }
        let pnta = m3gm.target(m3gm.field(0x04)?, b"PNTA")?;
        let points = pnta.map_or(Ok(Vec::new()), |pnta| pnta.points(limits::MESH_POINTS))?;
        let normals = list::<Vec3>(m3gm, 0x08, b"VCRA")?;
        let uvs = list::<Vec2>(m3gm, 0x10, b"TXCA")?;
        let strips = list::<u32>(m3gm, 0x14, b"IDXA")?;
        let faces = list::<u32>(m3gm, 0x18, b"IDXA")?;
        self.bytes = self.bytes.saturating_add(size_of_val(&*strips) + size_of_val(&*faces));
        self.feed(cast_slice(&points));
        self.feed(cast_slice(&uvs));
        self.feed(cast_slice(&normals));
        for ([a, b, c], face) in strip_corners(&strips).zip(faces) {
            self.feed(bytes_of(&[a, b, c, face]));
        }
        self.counts.add("M3GM with flags", m3gm.field::<u32>(0)? != 0);
        self.counts.add("M3GM with lists of unequal length", [normals.len(), uvs.len()] != [points.len(); 2]);
        Ok(format!("{} {}", points.len(), strip_corners(&strips).count()))
    }

    fn rigid_animation(&mut self, oban: &Instance) -> Result<String> {
        let bits = oban.field::<u32>(0x0c)?;
        let [ticks, frames, open_frame, keys] = oban.field::<[u16; 4]>(0x70)?;
        self.feed(oban.parse(|data| data.at(0x10).take(0x68 + size_of::<KeyRecord>() * usize::from(keys)))?);
        let flags = AnimationFlags::from_bits_retain(bits);
        self.counts.add("OBAN frames", frames);
        self.counts.add("OBAN that loop", flags.contains(AnimationFlags::LOOP));
        self.counts.add("OBAN that are local", flags.contains(AnimationFlags::LOCAL));
        self.counts.add("OBAN with flag 0x2, 0x4 or 0x8", bits & 0xe != 0);
        self.counts.add("OBAN with ticks other than 80", ticks != 80);
        Ok(format!("{bits} {frames} {open_frame} {keys}"))
    }

    fn body_animation(&mut self, tram: &Instance) -> Result<String> {
        let AnimationHeader { key_size, kind, from_state, to_state, bones, frames, .. } = tram.field(HEADER_OFFSET)?;
        limits::check("bones", bones.into(), limits::BONES).within(tram)?;
        let raw = tram.file.raw();
        let length = usize::from(frames);
        let tracks = raw.read_at_most(tram.field::<u32>(0x2c)? as usize, most_track_bytes(length))?;
        self.bytes = self.bytes.saturating_add(tracks.len() / 16);
        for bone in 0..usize::from(bones) {
            self.track(Reader::new(&tracks), bone, key_size.into(), length).within(tram)?;
        }
        // The velocities are hashed first, and then the heights.
        for (field, size) in [(0x08, 8), (0x04, 4)] {
            if let offset @ 1.. = tram.field::<u32>(field)? {
                self.feed(&raw.read(offset as usize, size * length)?);
            }
        }
        self.counts.add("TRAM frames", frames);
        self.counts.add(format!("TRAM with keys of {key_size} bytes"), true);
        self.counts.add("TRAM with other than 19 bones", bones != 19);
        Ok(format!("{frames} {bones} {key_size} {kind} {from_state} {to_state}"))
    }

    fn track(&mut self, tracks: Reader, bone: usize, key_size: usize, frames: usize) -> Result<()> {
        let mut keys = tracks.at(tracks.at(2 * bone).u16()?.into());
        let mut frame = 0;
        while frame + 1 < frames {
            let key_and_gap = keys.take(key_size + 1)?;
            self.feed(key_and_gap);
            frame += usize::from(key_and_gap[key_size]);
        }
        self.feed(keys.take(key_size)?);
        Ok(())
    }
}
