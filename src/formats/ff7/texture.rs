//! A field model's texture (.tex).

use image::{Rgba, RgbaImage};

use crate::formats::reader::Reader;
use crate::formats::{Cause, Result, limits, require};

const HEADER_BYTES: usize = 236;

/// Whether these could be the first bytes of one.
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
    let (is_keyed, width, height) = (word(8)? != 0, word(60)?, word(64)?);
    require!(
        word(76)? != 0 && word(104)? == 1,
        Cause::Unsupported {
            what: "a texture of direct colour",
            advice: "save it with a palette and one byte a pixel"
        }
    );
    require!(width.min(height) > 0, Cause::unusable("size", format_args!("{width} x {height}")));
    limits::check("texels a side", width.max(height) as usize, limits::TEXTURE_SIDE)?;
    let palette: Vec<[u8; 4]> = data.vec(word(88)? as usize)?;
    let entries = data.take((width * height) as usize)?;
    limits::check_index("colour", entries.iter().copied().max().unwrap_or(0).into(), palette.len())?;
    Ok(RgbaImage::from_fn(width, height, |x, y| {
        let entry = entries[(y * width + x) as usize];
        let [b, g, r, alpha] = palette[usize::from(entry)];
        Rgba([
            r,
            g,
            b,
            if is_keyed && entry == 0 {
                0
            } else if alpha == 254 {
                255
            } else {
                alpha
            },
        ])
    }))
}
