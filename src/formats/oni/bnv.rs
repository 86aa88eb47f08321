//! BNVs, the AI's volumes: their shapes, their neighbours and their pathfinding grids.

use bytemuck::{Pod, Zeroable};

use super::instance_file::{FileSection, Instance};
use super::records::{BoxRecord, PlaneLink, PlaneRecord};
use super::{Library, NONE, Warnings, links};
use crate::formats::reader::Reader;
use crate::formats::{Cause, Result, Within, fail, limits, require};

pub const STAIRS: u32 = 1;
pub const ROOM: u32 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct BnvRecord {
    pub bsp_root: u32,
    pub id: u32,
    pub sides: Span,
    pub child: u32,
    pub sibling: u32,
    pub unused: u32,
    pub grid_size: [u32; 2],
    pub grid_data: FileSection,
    pub cell_size: f32,
    pub bounds: BoxRecord,
    pub grid_offset: [i16; 2],
    pub id_again: u32,
    pub debug: [u32; 3],
    pub flags: u32,
    pub floor: PlaneRecord,
    pub height: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    pub first: u32,
    pub end: u32,
}

impl Span {
    fn of<'a, T>(self, table: &'a [T], what: &'static str) -> Result<&'a [T]> {
        let start = self.first as usize;
        let end = self.end as usize;
        match table.get(start..end) {
            Some(slice) => Ok(slice),
            None => fail!(Cause::PastTheEnd { what, start, end, length: table.len() }),
        }
    }
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SideRecord {
    pub plane: u32,
    pub adjacencies: Span,
    pub unused: [u32; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Adjacency {
    pub bnv: u32,
    pub quad: u32,
    pub zero: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct BspNodeRecord {
    pub plane: PlaneLink,
    pub behind: u32,
    pub front: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bnv {
    pub record: BnvRecord,
    pub adjacencies: Vec<Adjacency>,
    /// One value a cell, row by row. Empty means all clear.
    pub cells: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bnvs {
    pub volumes: Vec<Bnv>,
    pub bsp: Vec<BspNodeRecord>,
}

impl Bnvs {
    pub fn read(
        library: &Library,
        akev: &Instance,
        planes: &[PlaneRecord],
        quads: usize,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let Some(akva) = library.follow(akev, 0x20, b"AKVA")? else { return Ok(Self::default()) };
        let records: Vec<BnvRecord> = akva.array_of_at_most("BNVs", limits::VOLUMES)?;
        let sides: Vec<SideRecord> = library.follow_array(akev, 0x24, b"AKBA")?;
        let adjacencies: Vec<Adjacency> = library.follow_array(akev, 0x3c, b"AKAA")?;
        let bsp = match library.follow(akev, 0x30, b"AKBP")? {
            Some(akbp) => akbp.parse(|data| read_bsp(data, planes))?,
            None => Vec::new(),
        };
        // Overlapping spans could otherwise multiply three small tables into a huge one.
        let mut claimed = 0;
        let available = sides.len() + adjacencies.len();
        let mut cells = 0;
        let mut check = |record: &BnvRecord| {
            check_shape(record, bsp.len())?;
            cells += record.grid_size[0] as usize * record.grid_size[1] as usize;
            limits::check("grid cells in all", cells, limits::GRID_CELLS_IN_ALL)?;
            let mut own = Vec::new();
            for side in record.sides.of(&sides, "its sides")? {
                let listed = side.adjacencies.of(&adjacencies, "its adjacencies")?;
                claimed += listed.len() + 1;
                require!(claimed <= 4 * available, Cause::Overlap { what: "sides", claimed, available });
                own.extend_from_slice(listed);
            }
            Ok(own)
        };
        let anywhere = records.iter().map(|record| record.bounds).find(BoxRecord::is_sound).unwrap_or_default().min;
        let mut volumes = Vec::with_capacity(records.len());
        for (index, record) in records.iter().enumerate() {
            let place = format_args!("{akva}: BNV {index}");
            let mut adjacencies = check(record).within(place)?;
            adjacencies.retain(|&Adjacency { bnv, quad, .. }| {
                let leads_somewhere = limits::check_index("BNV", bnv as usize, records.len()).and(limits::check_index(
                    "quad",
                    quad as usize,
                    quads,
                ));
                warnings.skip("link", leads_somewhere.within(place)).is_some()
            });
            volumes.push(match warnings.skip("BNV", check_box(record.bounds).within(place)) {
                Some(()) => {
                    let cells = warnings.tolerate("pathfinding grids", read_grid(&akva, record));
                    Bnv { record: *record, adjacencies, cells }
                }
                None => Bnv::empty(anywhere),
            });
        }
        Ok(Self { volumes, bsp })
    }
}

impl Bnv {
    /// It holds nothing, and keeps the place of one that cannot be used, so that the others keep their numbers.
    fn empty(at: glam::Vec3) -> Self {
        let record = BnvRecord { bsp_root: NONE, bounds: BoxRecord { min: at, max: at }, ..BnvRecord::default() };
        Self { record, adjacencies: Vec::new(), cells: Vec::new() }
    }
}

fn check_box(bounds: BoxRecord) -> Result<()> {
    require!(bounds.is_sound(), Cause::unusable("box", format_args!("{} to {}", bounds.min, bounds.max)));
    Ok(())
}

fn check_shape(record: &BnvRecord, bsp_nodes: usize) -> Result<()> {
    let BnvRecord { bsp_root, grid_size, cell_size, .. } = *record;
    if bsp_root != NONE {
        limits::check_index("BSP node", bsp_root as usize, bsp_nodes)?;
    }
    limits::check("grid cells a side", grid_size[0].max(grid_size[1]) as usize, limits::GRID_SIDE)?;
    require!(grid_size.contains(&0) || (0.01..=1024.0).contains(&cell_size), Cause::unusable("cell size", cell_size));
    Ok(())
}

fn read_bsp(data: Reader, planes: &[PlaneRecord]) -> Result<Vec<BspNodeRecord>> {
    let mut data = data.at(0x16);
    let count = data.u16()?;
    let nodes: Vec<BspNodeRecord> = data.vec(count.into())?;
    for (index, node) in nodes.iter().enumerate() {
        let plane = format_args!("{} of {}, at node {index}", node.plane.index(), planes.len());
        require!(node.plane.lookup(planes).is_some(), Cause::unusable("plane", plane));
    }
    let children = |node: usize| [nodes[node].behind, nodes[node].front].into_iter().filter(|&child| child != NONE);
    links::longest_path(nodes.len(), children)?;
    Ok(nodes)
}

fn read_grid(akva: &Instance, record: &BnvRecord) -> Result<Vec<u8>> {
    let FileSection { offset, size } = record.grid_data;
    if offset == 0 || size == 0 {
        return Ok(Vec::new());
    }
    let count = record.grid_size[0] as usize * record.grid_size[1] as usize;
    // No cell needs more than two bytes.
    let runs = akva.file.raw().read(offset as usize, (size as usize).min(2 * count))?;
    Ok(decode_grid(&runs, count))
}

/// Where the runs end early, the rest is clear.
fn decode_grid(runs: &[u8], count: usize) -> Vec<u8> {
    let (mut bytes, mut cells) = (runs.iter().copied(), Vec::new());
    while let Some(byte) = bytes.next().filter(|_| cells.len() < count) {
        let run = if byte >> 4 == 0 { bytes.next().unwrap_or(0) } else { byte >> 4 };
        cells.resize(cells.len() + usize::from(run), byte & 0xf);
    }
    cells.resize(count, 0);
    cells
}

pub fn encode_grid(cells: &[u8]) -> Vec<u8> {
    let mut runs = Vec::new();
    for run in cells.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(255)) {
        match run.len() as u8 {
            short @ ..16 => runs.push(short << 4 | run[0]),
            long => runs.extend([run[0], long]),
        }
    }
    runs
}
