//! The field container, and its cameras, walkmesh, gateways and triggers. A field's z axis points up.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};

use super::background::{self, Background};
use super::script::{self, Owner};
use super::{ModelLoader, lzs};
use crate::formats::reader::Reader;
use crate::formats::{Cause, Result, Within, fail, limits};

pub(super) const SECTIONS: usize = 9;
/// The offset of the sections' positions.
pub(super) const SECTION_TABLE: usize = 6;
const SIGNATURE: [u8; 10] = [0, 0, 9, 0, 0, 0, 42, 0, 0, 0];
/// A field stores this many gateways and this many triggers, whether it uses them or not.
const SLOTS: usize = 12;
const UNUSED_GATEWAY: u16 = 0x7fff;
const UNUSED_TRIGGER: u8 = 0xff;
const WALL: u16 = 0xffff;
pub const PLAYSTATION: Cause =
    Cause::Unsupported { what: "a PlayStation field of Final Fantasy VII", advice: "use the PC game's flevel.lgp" };

/// The ways in which a field is found on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packaging {
    Plain,
    Compressed,
    PlayStation,
    /// Section 3 alone, whose body starts at this offset.
    ModelLoader(usize),
}

impl Packaging {
    /// Recognises the packaging. The order of the tests matters: a section 3 can start like a field, and can pass for
    /// LZS by its length word.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let unpacked = lzs::unpack(bytes, 28).unwrap_or_default();
        let is_console_address = |word: &[u8]| word[3] == 0x80 && word[2] < 0x20;
        let is_whole_section = |start: usize| {
            bytes[start..].starts_with(&[0, 0])
                && ModelLoader::parse(&bytes[start..]).is_ok_and(|loader| loader.trailing.len() < 4)
        };
        if bytes.starts_with(&SIGNATURE) {
            Some(Self::Plain)
        } else if unpacked.starts_with(&SIGNATURE[..6]) {
            Some(Self::Compressed)
        } else if Reader::new(bytes).u32().is_ok_and(|size| size as usize + 4 == bytes.len()) && is_whole_section(4) {
            Some(Self::ModelLoader(4))
        } else if is_whole_section(0) {
            Some(Self::ModelLoader(0))
        } else {
            unpacked.get(..28)?.chunks(4).all(is_console_address).then_some(Self::PlayStation)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Camera {
    /// The camera's right, down and forward axes in fixed point, where 4096 is 1.0.
    pub rows: [[i16; 3]; 3],
    pub padding: i16,
    pub translation: [i32; 3],
    pub shift: [i16; 2],
    /// The focal length in pixels, for a screen that is 240 high.
    pub focal_length: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    /// The corners run clockwise when seen from above.
    pub corners: [[i16; 3]; 3],
    /// The triangles beyond the edges 0-1, 1-2 and 2-0. An edge with `None` is a wall.
    pub neighbours: [Option<u16>; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Gateway {
    pub line: [[i16; 3]; 2],
    pub arrival: [i16; 2],
    pub arrival_triangle: u16,
    pub destination: u16,
    pub arrival_facing: [u8; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Trigger {
    pub line: [[i16; 3]; 2],
    pub group: u8,
    pub state: u8,
    pub behaviour: u8,
    pub sound: u8,
}

#[derive(Clone, Debug, Default)]
pub struct Exits {
    /// How far the view may scroll: left, top, right and bottom, in pixels of the background.
    pub scroll_range: [i16; 4],
    pub gateways: Vec<Gateway>,
    pub triggers: Vec<Trigger>,
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    pub loader: ModelLoader,
    pub owners: Vec<Owner>,
    pub cameras: Vec<Camera>,
    pub walkmesh: Vec<Triangle>,
    pub exits: Exits,
    pub background: Background,
    pub warnings: Vec<String>,
}

impl Field {
    /// Reads a field in any packaging. A bare section 3 gives a field with nothing else in it.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let plain = match Packaging::of(bytes) {
            Some(Packaging::Plain) => Cow::Borrowed(bytes),
            Some(Packaging::Compressed) => Cow::Owned(lzs::unpack(bytes, usize::MAX)?),
            Some(Packaging::ModelLoader(start)) => {
                return Ok(Self { loader: ModelLoader::parse(&bytes[start..])?, ..Self::default() });
            }
            Some(Packaging::PlayStation) => fail!(PLAYSTATION),
            None => fail!(Cause::OtherFormat { format: "a Final Fantasy VII field", length: bytes.len() }),
        };
        let positions = Reader::new(&plain).at(SECTION_TABLE).read::<[u32; SECTIONS]>().within("the section table")?;
        let mut field = Self {
            loader: section(&plain, positions, 3, ModelLoader::parse)?,
            cameras: section(&plain, positions, 2, |bytes| Reader::new(bytes).vec(bytes.len() / size_of::<Camera>()))?,
            walkmesh: section(&plain, positions, 5, parse_walkmesh)?,
            ..Self::default()
        };
        field.replace_missing_neighbours();
        match section(&plain, positions, 1, script::model_owners) {
            Ok(owners) => field.owners = owners,
            Err(error) => field.warnings.push(format!("{error} (the models' places are unknown)")),
        }
        match section(&plain, positions, 8, parse_exits) {
            Ok(exits) => field.exits = exits,
            Err(error) => field.warnings.push(format!("{error} (gateways and triggers are left out)")),
        }
        // Tools that write only the walkmesh leave these two sections empty.
        let palettes = section(&plain, positions, 4, |bytes| {
            if bytes.is_empty() { Ok(Vec::new()) } else { background::parse_palettes(bytes) }
        });
        let parse = |bytes: &[u8], palettes: &[_]| {
            if bytes.is_empty() { Ok(Background::default()) } else { Background::parse(bytes, palettes) }
        };
        match palettes.and_then(|palettes| section(&plain, positions, 9, |bytes| parse(bytes, &palettes))) {
            Ok(background) => field.background = background,
            Err(error) => field.warnings.push(format!("{error} (the background is left out)")),
        }
        Ok(field)
    }

    /// Makes a wall of each edge whose neighbour does not exist.
    fn replace_missing_neighbours(&mut self) {
        let count = self.walkmesh.len();
        let mut missing = Vec::new();
        for (index, triangle) in self.walkmesh.iter_mut().enumerate() {
            for neighbour in &mut triangle.neighbours {
                if let Some(beyond) = *neighbour
                    && usize::from(beyond) >= count
                {
                    missing.push(format!("{} of triangle {index}", beyond as i16));
                    *neighbour = None;
                }
            }
        }
        if !missing.is_empty() {
            let list = crate::support::text::abridged(missing.iter(), 4);
            self.warnings
                .push(format!("section 5: neighbours that are not among the {count} triangles count as walls: {list}"));
        }
    }
}

/// Parses one section. It ends where the next begins, since the length words are wrong in some official releases.
fn section<T>(
    plain: &[u8],
    positions: [u32; SECTIONS],
    number: usize,
    parse: impl Fn(&[u8]) -> Result<T>,
) -> Result<T> {
    let start = (positions[number - 1] as usize).saturating_add(4);
    let end = positions.get(number).map_or(plain.len(), |&next| next as usize);
    let Some(body) = plain.get(start..end.min(plain.len())) else {
        let cause = Cause::PastTheEnd { what: "its bytes", start, end, length: plain.len() };
        return Err(crate::formats::Error::new(cause)).within(format_args!("section {number}"));
    };
    parse(body).within(format_args!("section {number}"))
}

fn parse_walkmesh(bytes: &[u8]) -> Result<Vec<Triangle>> {
    let mut data = Reader::new(bytes);
    let count = data.u32()? as usize;
    limits::check("triangles", count, limits::WALKMESH_TRIANGLES)?;
    let corners = data.records::<[[i16; 4]; 3]>(count)?;
    let access = data.records::<[u16; 3]>(count)?;
    let triangle = |(corners, access): ([[i16; 4]; 3], [u16; 3])| Triangle {
        corners: corners.map(|[x, y, z, _]| [x, y, z]),
        neighbours: access.map(|beyond| (beyond != WALL).then_some(beyond)),
    };
    Ok(corners.zip(access).map(triangle).collect())
}

fn parse_exits(bytes: &[u8]) -> Result<Exits> {
    let mut data = Reader::new(bytes).at(56);
    Ok(Exits {
        scroll_range: data.at(12).read()?,
        gateways: data.records(SLOTS)?.filter(|gateway: &Gateway| gateway.destination != UNUSED_GATEWAY).collect(),
        triggers: data.records(SLOTS)?.filter(|trigger: &Trigger| trigger.group != UNUSED_TRIGGER).collect(),
    })
}
