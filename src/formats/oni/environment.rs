//! AKEV: the quads of a level and the tables that hang on them.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::bnv::Bnvs;
use super::flags::QuadFlags;
use super::instance_file::Instance;
use super::octree::Octree;
use super::records::{BoxRecord, PlaneLink, PlaneRecord};
use super::{Library, NONE, Warnings, links};
use crate::formats::reader::{Reader, padded_text};
use crate::formats::{Cause, Result, Within, limits, require};

/// Editor names are short. The bound keeps a missing NUL cheap.
const LONGEST_DEBUG_NAME: usize = 255;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct QuadRecord {
    pub points: [u32; 4],
    pub uvs: [u32; 4],
    /// ARGB.
    pub shades: [u32; 4],
    pub flags: u32,
    pub object_id: u32,
}

impl QuadRecord {
    pub fn flags(&self) -> QuadFlags {
        QuadFlags::from_bits_retain(self.flags)
    }

    pub fn corner_count(&self) -> usize {
        if self.flags().contains(QuadFlags::TRIANGLE) { 3 } else { 4 }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct CollisionRecord {
    pub plane: PlaneLink,
    pub bounds: BoxRecord,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct DoorFrame {
    pub quad: u32,
    pub corners: [Vec3; 2],
    pub centre: Vec3,
    pub size: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct AlphaNode {
    pub quad: u32,
    pub plane: PlaneLink,
    pub front: u32,
    pub behind: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScriptId {
    pub quad: u32,
    pub id: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DebugName {
    pub object: String,
    pub file: String,
}

/// Many quads share a name, so each is kept once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DebugNames {
    pub names: Vec<DebugName>,
    /// An index into `names` for each quad, or empty.
    #[serde(with = "crate::support::wire::plain_data")]
    pub of_quad: Vec<u32>,
}

impl DebugNames {
    pub fn get(&self, quad: usize) -> Option<&DebugName> {
        self.names.get(*self.of_quad.get(quad)? as usize)
    }

    /// Names the next quad.
    pub fn push(&mut self, name: &DebugName) {
        if self.names.last() != Some(name) {
            self.names.push(name.clone());
        }
        self.of_quad.push(self.names.len() as u32 - 1);
    }
}

/// The per-quad tables have one length, and the trees are sound. A single quad's indices are not yet trusted.
#[derive(Clone, Debug, PartialEq)]
pub struct Environment {
    pub points: Vec<Vec3>,
    pub planes: Vec<PlaneRecord>,
    pub uvs: Vec<Vec2>,
    pub quads: Vec<QuadRecord>,
    pub quad_textures: Vec<u16>,
    pub quad_planes: Vec<PlaneLink>,
    pub debug_names: DebugNames,
    pub script_ids: Vec<ScriptId>,
    pub door_frames: Vec<DoorFrame>,
    pub alpha_tree: Vec<AlphaNode>,
    pub bnvs: Bnvs,
    /// A level is still worth seeing without it.
    pub octree: Result<Octree>,
    pub bounds: BoxRecord,
}

impl Environment {
    pub fn read(library: &Library, akev: &Instance, warnings: &mut Warnings) -> Result<Self> {
        let part = |offset, tag| library.follow_required(akev, offset, tag);
        let points = part(0x00, b"PNTA")?.points(usize::MAX)?;
        let planes = part(0x04, b"PLEA")?.array()?;
        let quads: Vec<QuadRecord> = part(0x0c, b"AGQG")?.array_of_at_most("quads", limits::QUADS)?;
        Ok(Self {
            uvs: part(0x08, b"TXCA")?.array()?,
            quad_textures: per_quad(&part(0x10, b"AGQR")?, quads.len(), |[texture, _]: [u16; 2]| texture)?,
            quad_planes: per_quad(&part(0x14, b"AGQC")?, quads.len(), |record: CollisionRecord| record.plane)?,
            debug_names: warnings.tolerate("debug names", read_debug_names(library, akev, quads.len())),
            script_ids: read_script_ids(library, akev)?,
            door_frames: library.follow_array(akev, 0x40, b"AKDA")?,
            alpha_tree: warnings.tolerate("transparency tree", read_alpha_tree(library, akev)),
            bnvs: Bnvs::read(library, akev, &planes, quads.len(), warnings)?,
            octree: part(0x38, b"AKOT").and_then(|akot| Octree::read(library, &akot, quads.len())),
            bounds: akev.parse(|data| data.at(0x44).read())?,
            points,
            planes,
            quads,
        })
    }
}

fn per_quad<R: Pod, T>(table: &Instance, quads: usize, keep: impl Fn(R) -> T) -> Result<Vec<T>> {
    table.parse(|data| {
        let mut data = data.at(0x14);
        let count = data.u32()? as usize;
        require!(count == quads, Cause::CountMismatch { what: "quads", count, expected: quads });
        Ok(data.records(count)?.map(keep).collect())
    })
}

fn read_script_ids(library: &Library, akev: &Instance) -> Result<Vec<ScriptId>> {
    let quads: Vec<u32> = library.follow_array(akev, 0x28, b"IDXA")?;
    let ids: Vec<u32> = library.follow_array(akev, 0x2c, b"IDXA")?;
    let mismatch = Cause::CountMismatch { what: "scripted quads", count: ids.len(), expected: quads.len() };
    akev.require(quads.len() == ids.len(), mismatch)?;
    Ok(quads.into_iter().zip(ids).map(|(quad, id)| ScriptId { quad, id }).collect())
}

fn read_alpha_tree(library: &Library, akev: &Instance) -> Result<Vec<AlphaNode>> {
    let Some(abna) = library.follow(akev, 0x34, b"ABNA")? else { return Ok(Vec::new()) };
    let nodes: Vec<AlphaNode> = abna.array()?;
    let children = |node: usize| [nodes[node].front, nodes[node].behind].into_iter().filter(|&child| child != NONE);
    links::longest_path(nodes.len(), children).within(&abna)?;
    Ok(nodes)
}

fn read_debug_names(library: &Library, akev: &Instance, quads: usize) -> Result<DebugNames> {
    let Some(agdb) = library.follow(akev, 0x18, b"AGDB")? else { return Ok(DebugNames::default()) };
    let mut offsets: Vec<[u32; 2]> = agdb.array()?;
    offsets.truncate(quads);
    let used = || offsets.iter().flatten().filter(|&&offset| offset != 0).map(|&offset| offset as usize);
    let (Some(first), Some(last)) = (used().min(), used().max()) else { return Ok(DebugNames::default()) };
    let raw = agdb.file.raw();
    let end = (last + LONGEST_DEBUG_NAME).min(raw.len()).max(last + 1);
    let span = raw.read(first, end - first)?;
    let name_at = |offset: u32| {
        let rest = Reader::new(&span).at((offset as usize).wrapping_sub(first)).rest();
        padded_text(&rest[..rest.len().min(LONGEST_DEBUG_NAME)])
    };
    let mut names = Vec::new();
    let mut known = HashMap::new();
    let mut of_quad = Vec::with_capacity(offsets.len());
    let mut text_bytes = 0;
    for run in offsets.chunk_by(|a, b| a == b) {
        let index = *known.entry(run[0]).or_insert_with(|| {
            let name = names.push_mut(DebugName { object: name_at(run[0][0]), file: name_at(run[0][1]) });
            text_bytes += name.object.len() + name.file.len();
            names.len() as u32 - 1
        });
        let overlap = Cause::Overlap { what: "names' bytes", claimed: text_bytes, available: span.len() };
        agdb.require(text_bytes <= 64 * offsets.len() + 8 * span.len(), overlap)?;
        of_quad.extend(std::iter::repeat_n(index, run.len()));
    }
    Ok(DebugNames { names, of_quad })
}
