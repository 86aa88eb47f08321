//! A field model's texture (.tex).

use image::{Rgba, RgbaImage};

use crate::formats::reader::Reader;
use crate::formats::{Cause, Result, limits, require};

const HEADER_BYTES: usize = 236;

/// Whether these could be the first bytes of a texture.
pub fn starts(bytes: &[u8]) -> bool {
    let word = |offset| Reader::new(bytes).at(offset).u32().unwrap_or(u32::MAX) as usize;
    word(0) == 1
        && word(4) == 0
        && (1..=4).contains(&word(104))
        && [60, 64].into_iter().all(|at| (1..=1 << 16).contains(&word(at)))
}

pub fn parse(bytes: &[u8]) -> Result<RgbaImage> {
    let mut data = Reader::new(bytes);
    let header = data.section(HEADER_BYTES)?;
    let word = |offset| header.at(offset).u32();
    require!(word(0)? == 1, Cause::OtherFormat { format: "a .tex texture", length: bytes.len() });
    let is_keyed = word(8)? != 0;
    let width = word(60)?;
    let height = word(64)?;
    require!(width.min(height) > 0, Cause::unusable("size", format_args!("{width} x {height}")));
    limits::check("texels a side", width.max(height) as usize, limits::TEXTURE_SIDE)?;

    let is_paletted = word(76)? != 0;
    let texel_bytes = word(104)? as usize;
    let usual = if is_paletted { 1..=1 } else { 2..=4 };
    require!(usual.contains(&texel_bytes), Cause::unusable("number of bytes a pixel", texel_bytes));
    let palette: Vec<[u8; 4]> = data.vec(if is_paletted { word(88)? as usize } else { 0 })?;
    let stored = data.take((width * height) as usize * texel_bytes)?;
    let texels = if is_paletted {
        paletted(stored, &palette, is_keyed)?
    } else {
        direct(stored.chunks_exact(texel_bytes), header.at(124).read()?, is_keyed)
    };
    Ok(RgbaImage::from_fn(width, height, |x, y| Rgba(texels[(y * width + x) as usize])))
}

/// Looks texels up in a BGRA palette. Colour keying makes its first entry transparent.
fn paletted(entries: &[u8], palette: &[[u8; 4]], is_keyed: bool) -> Result<Vec<[u8; 4]>> {
    limits::check_index("colour", entries.iter().copied().max().unwrap_or(0).into(), palette.len())?;
    let texel = |&entry: &u8| match palette[usize::from(entry)] {
        [b, g, r, _] if is_keyed && entry == 0 => [r, g, b, 0],
        [b, g, r, 254] => [r, g, b, 255],
        [b, g, r, alpha] => [r, g, b, alpha],
    };
    Ok(entries.iter().map(texel).collect())
}

/// Decodes direct colour, which is how mod tools save an imported picture. The masks are for red, green, blue and
/// alpha. Colour keying makes black transparent.
fn direct<'a>(texels: impl Iterator<Item = &'a [u8]>, masks: [u32; 4], is_keyed: bool) -> Vec<[u8; 4]> {
    let texel = |bytes: &[u8]| {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let channel = |mask: u32| (u64::from(bits & mask) * 255).checked_div(mask.into()).map(|value| value as u8);
        let [r, g, b] = [0, 1, 2].map(|index| channel(masks[index]).unwrap_or(0));
        let is_hole = is_keyed && [r, g, b] == [0; 3];
        [r, g, b, if is_hole { 0 } else { channel(masks[3]).unwrap_or(255) }]
    };
    texels.map(texel).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stored(masks: [u32; 4], is_keyed: bool, texels: &[u8]) -> Vec<u8> {
        let mut header = [0u32; HEADER_BYTES / 4];
        for (offset, word) in [(0, 1), (8, is_keyed.into()), (60, 2), (64, 1), (104, texels.len() as u32 / 2)] {
            header[offset / 4] = word;
        }
        header[31..35].copy_from_slice(&masks);
        [bytemuck::cast_slice(&header), texels].concat()
    }

    #[test]
    fn direct_colour_is_read_by_its_masks() {
        let read = |masks, is_keyed, texels: &[u8]| parse(&stored(masks, is_keyed, texels)).unwrap().into_raw();
        let bgr = [0xff_0000, 0xff00, 0xff, 0];
        let bgra = [0xff_0000, 0xff00, 0xff, 0xff00_0000];
        assert_eq!(read(bgra, false, &[1, 2, 3, 4, 0, 0, 0, 255]), [3, 2, 1, 4, 0, 0, 0, 255]);
        assert_eq!(read(bgr, true, &[1, 2, 3, 0, 0, 0]), [3, 2, 1, 255, 0, 0, 0, 0]);
        assert_eq!(read([0xf800, 0x7e0, 0x1f, 0], false, &[0, 0xf8, 0x1f, 0]), [255, 0, 0, 255, 0, 0, 255, 255]);
    }
}
