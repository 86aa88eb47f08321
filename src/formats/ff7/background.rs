//! Sections 4 and 9 of a field: its palettes, and the tiles and pages of its background.

use bytemuck::{Pod, Zeroable};
use image::{Rgba, RgbaImage};

use crate::formats::reader::Reader;
use crate::formats::{Cause, Result, Within, fail, limits, require};

const PAGE_SLOTS: usize = 42;
const PAGE_SIDE: usize = 256;
/// Only this many palettes have a flag for colour keying, which makes their index 0 transparent.
const KEYED_PALETTES: usize = 20;
/// The unused bytes between each layer's count and its tiles.
const GAPS: [usize; 4] = [4, 18, 12, 12];
/// Retail fields hide unused tiles by placing them beyond this many pixels.
const FARTHEST_TILE: u16 = 1024;
/// A direct pixel of 0 is transparent, so this value stands for black.
const DIRECT_BLACK: u16 = 0x0821;
const CLEAR: Rgba<u8> = Rgba([0; 4]);

pub type Palette = [u16; 256];

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct TileRecord {
    pub unused_0: u16,
    pub corner: [i16; 2],
    pub unused_6: [u16; 2],
    /// The tile's x and y in its page. Each is a byte followed by an unused one, as are the other pairs here.
    pub source: [[u8; 2]; 2],
    pub blended_source: [[u8; 2]; 2],
    pub unused_18: [u16; 2],
    pub palette: u8,
    pub unused_23: u8,
    pub depth: u16,
    pub group: u8,
    pub states: u8,
    pub is_blended: [u8; 2],
    pub blend_mode: [u8; 2],
    pub page: [u8; 2],
    pub blended_page: [u8; 2],
    pub unused_36: [u16; 8],
}

const _: () = assert!(size_of::<TileRecord>() == 52);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlendMode {
    Average,
    Add,
    Subtract,
    AddQuarter,
}

#[derive(Clone, Debug)]
pub struct Tile {
    pub layer: u8,
    /// The tile's index within its layer.
    pub index: usize,
    pub corner: [i16; 2],
    /// The game's sorting key. The tile with the largest is drawn first.
    pub depth: u16,
    pub group: u8,
    pub states: u8,
    pub blend_mode: Option<BlendMode>,
    pub page: u8,
    /// This is `None` if the tile's page has direct colour.
    pub palette: Option<u8>,
    pub texels: RgbaImage,
}

#[derive(Clone, Debug, Default)]
pub struct Background {
    /// The tiles in the file's order, without those that are placed out of sight or lack their page or palette.
    pub tiles: Vec<Tile>,
    /// How many tiles each layer stores, including those that are left out of `tiles`.
    pub layer_counts: [usize; 4],
    pub palettes: usize,
    pub pages: usize,
}

#[derive(Clone, Copy)]
enum Page<'a> {
    Paletted(&'a [u8]),
    Direct(&'a [[u8; 2]]),
}

struct TexelSources<'a> {
    pages: Vec<Option<Page<'a>>>,
    palettes: &'a [Palette],
    colour_keys: [u8; KEYED_PALETTES],
}

impl BlendMode {
    pub fn of(number: u32) -> Option<Self> {
        [Self::Average, Self::Add, Self::Subtract, Self::AddQuarter].get(number as usize).copied()
    }
}

pub fn parse_palettes(section: &[u8]) -> Result<Vec<Palette>> {
    let mut data = Reader::new(section).at(10);
    let count = data.u16()?;
    data.vec(count.into())
}

impl Background {
    pub fn parse(section: &[u8], palettes: &[Palette]) -> Result<Self> {
        let colour_keys = Reader::new(section).at(12).read()?;
        let mut data = Reader::new(section).at(36);
        data.expect(b"BACK", "a background")?;
        let mut layers: [Vec<TileRecord>; 4] = Default::default();
        for (number, layer) in layers.iter_mut().enumerate() {
            *layer = read_layer(&mut data, number).within(format_args!("layer {number}"))?;
        }
        let layer_counts = layers.each_ref().map(Vec::len);
        limits::check("tiles", layer_counts.iter().sum(), limits::TILES)?;
        require!(data.take(7)? == b"TEXTURE", Cause::Lacks("has no pages after its layers"));
        let pages = (0..PAGE_SLOTS).map(|slot| read_page(&mut data).within(format_args!("page {slot}")));
        let sources = TexelSources { pages: pages.collect::<Result<_>>()?, palettes, colour_keys };

        let records = layers
            .iter()
            .zip(0..)
            .flat_map(|(records, layer)| records.iter().enumerate().map(move |record| (layer, record)));
        Ok(Self {
            tiles: records.filter_map(|(layer, (index, record))| sources.tile(layer, index, record)).collect(),
            layer_counts,
            palettes: palettes.len(),
            pages: sources.pages.iter().flatten().count(),
        })
    }
}

fn read_layer(data: &mut Reader, number: usize) -> Result<Vec<TileRecord>> {
    if number > 0 && data.u8()? == 0 {
        return Ok(Vec::new());
    }
    let [_width, _height, count] = data.read::<[u16; 3]>()?;
    data.take(GAPS[number])?;
    let tiles = data.vec(count.into())?;
    data.take(2)?;
    Ok(tiles)
}

fn read_page<'a>(data: &mut Reader<'a>) -> Result<Option<Page<'a>>> {
    if data.u16()? == 0 {
        return Ok(None);
    }
    Ok(Some(match data.read::<[u16; 2]>()? {
        [_, 1] => Page::Paletted(data.take(PAGE_SIDE * PAGE_SIDE)?),
        [_, 2] => Page::Direct(data.take(2 * PAGE_SIDE * PAGE_SIDE)?.as_chunks().0),
        [_, other] => fail!(Cause::unusable("pixel size", other)),
    }))
}

/// Widens a 16-bit pixel. `shifts` locates the five bits of red, green and blue.
fn colour(pixel: u16, shifts: [u8; 3]) -> Rgba<u8> {
    let [r, g, b] = shifts.map(|shift| (pixel >> shift & 31) as u8).map(|value| value << 3 | value >> 2);
    Rgba([r, g, b, 255])
}

impl TexelSources<'_> {
    fn tile(&self, layer: u8, index: usize, record: &TileRecord) -> Option<Tile> {
        let is_blended = layer > 0 && record.is_blended[0] != 0;
        let (slot, source) =
            if is_blended { (record.blended_page[0], record.blended_source) } else { (record.page[0], record.source) };
        let page = (*self.pages.get(usize::from(slot))?)?;
        if record.corner.iter().any(|at| at.unsigned_abs() >= FARTHEST_TILE) {
            return None;
        }
        let palette = self.palettes.get(usize::from(record.palette));
        if matches!(page, Page::Paletted(_)) && palette.is_none() {
            return None;
        }
        let is_keyed = self.colour_keys.get(usize::from(record.palette)).is_some_and(|&key| key != 0);
        let texel = |x: u32, y: u32| {
            let x = usize::from(source[0][0]) + x as usize;
            let y = usize::from(source[1][0]) + y as usize;
            match (page, palette) {
                _ if x.max(y) >= PAGE_SIDE => CLEAR,
                (Page::Direct(pixels), _) => match u16::from_le_bytes(pixels[y * PAGE_SIDE + x]) {
                    0 => CLEAR,
                    DIRECT_BLACK => Rgba([0, 0, 0, 255]),
                    pixel => colour(pixel, [11, 6, 0]),
                },
                (Page::Paletted(pixels), Some(palette)) => match usize::from(pixels[y * PAGE_SIDE + x]) {
                    0 if is_keyed => CLEAR,
                    entry => colour(if palette[entry] == 0 { palette[0] } else { palette[entry] }, [0, 5, 10]),
                },
                (Page::Paletted(_), None) => CLEAR,
            }
        };
        let side = if layer < 2 { 16 } else { 32 };
        Some(Tile {
            layer,
            index,
            corner: record.corner,
            // Only layer 1 has a depth for each tile.
            depth: [4095, record.depth, 4096, 0][usize::from(layer)],
            group: if layer == 0 { 0 } else { record.group },
            states: record.states,
            blend_mode: BlendMode::of(record.blend_mode[0].into()).filter(|_| is_blended),
            page: slot,
            palette: matches!(page, Page::Paletted(_)).then_some(record.palette),
            texels: RgbaImage::from_fn(side, side, texel),
        })
    }
}
