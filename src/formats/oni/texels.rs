//! The six texel types, widened to 8 bits a channel exactly as the game does it.

use image::RgbaImage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TexelType {
    Argb4444 = 0,
    Rgb555 = 1,
    Argb1555 = 2,
    Rgba8888 = 7,
    Rgb888 = 8,
    Dxt1 = 9,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TexelLayout {
    pub texel_type: TexelType,
    pub width: u32,
    pub height: u32,
    pub has_mips: bool,
    pub little_endian: bool,
}

impl TexelType {
    pub const ALL: [Self; 6] = [Self::Argb4444, Self::Rgb555, Self::Argb1555, Self::Rgba8888, Self::Rgb888, Self::Dxt1];

    pub fn has_alpha(self) -> bool {
        matches!(self, Self::Argb4444 | Self::Argb1555 | Self::Rgba8888)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Argb4444 => "ARGB 4444",
            Self::Rgb555 => "RGB 555",
            Self::Argb1555 => "ARGB 1555",
            Self::Rgba8888 => "RGBA 8888",
            Self::Rgb888 => "RGB 888",
            Self::Dxt1 => "DXT1",
        }
    }

    fn level_bytes(self, [width, height]: [u32; 2]) -> usize {
        (match self {
            Self::Argb4444 | Self::Rgb555 | Self::Argb1555 => width * height * 2,
            Self::Rgba8888 | Self::Rgb888 => width * height * 4,
            Self::Dxt1 => width.div_ceil(4) * height.div_ceil(4) * 8,
        }) as usize
    }
}

impl TexelLayout {
    pub fn level_sizes(self) -> impl Iterator<Item = [u32; 2]> {
        let count = if self.has_mips { self.width.max(self.height).ilog2() + 1 } else { 1 };
        (0..count).map(move |level| [self.width, self.height].map(|side| (side >> level).max(1)))
    }

    pub fn stored_bytes(self) -> usize {
        self.level_sizes().map(|size| self.texel_type.level_bytes(size)).sum()
    }

    pub fn decoded_bytes(self) -> usize {
        self.level_sizes().map(|size| TexelType::Rgba8888.level_bytes(size)).sum()
    }

    /// Decodes every mip level. `stored` must have [`Self::stored_bytes`] bytes.
    pub fn decode(self, mut stored: &[u8]) -> Vec<RgbaImage> {
        let decode = |size: [u32; 2]| {
            let bytes = stored.split_off(..self.texel_type.level_bytes(size)).unwrap_or_default();
            let mut level = RgbaImage::new(size[0], size[1]);
            self.decode_level(bytes, level.as_chunks_mut().0, size[0] as usize);
            level
        };
        self.level_sizes().map(decode).collect()
    }

    fn decode_level(self, bytes: &[u8], out: &mut [[u8; 4]], width: usize) {
        let word = |pair| if self.little_endian { u16::from_le_bytes(pair) } else { u16::from_be_bytes(pair) };
        match self.texel_type {
            TexelType::Argb4444 => {
                convert(bytes, out, |pair| [8, 4, 0, 12].map(|at| (word(pair) >> at & 15) as u8 * 17));
            }
            TexelType::Rgb555 => convert(bytes, out, |pair| {
                let [r, g, b] = five_bit_channels(word(pair)).map(|channel| channel << 3);
                [r, g, b, 255]
            }),
            TexelType::Argb1555 => convert(bytes, out, |pair| {
                let [r, g, b] = five_bit_channels(word(pair)).map(|channel| channel << 3 | channel >> 2);
                [r, g, b, (word(pair) >> 15) as u8 * 255]
            }),
            TexelType::Rgba8888 => convert(bytes, out, |texel| texel),
            TexelType::Rgb888 => convert(bytes, out, |[b, g, r, _]| [r, g, b, 255]),
            TexelType::Dxt1 => decode_dxt1(bytes, out, width),
        }
    }
}

fn convert<const N: usize>(bytes: &[u8], out: &mut [[u8; 4]], widen: impl Fn([u8; N]) -> [u8; 4]) {
    for (texel, stored) in out.iter_mut().zip(bytes.as_chunks().0) {
        *texel = widen(*stored);
    }
}

fn five_bit_channels(word: u16) -> [u8; 3] {
    [10, 5, 0].map(|at| (word >> at & 31) as u8)
}

fn decode_dxt1(bytes: &[u8], out: &mut [[u8; 4]], width: usize) {
    let block_rows = bytes.as_chunks::<8>().0.chunks(width.div_ceil(4));
    for (blocks, rows) in block_rows.zip(out.chunks_mut(4 * width)) {
        for (column, block) in blocks.iter().enumerate() {
            let palette =
                dxt1_palette(u16::from_le_bytes([block[0], block[1]]), u16::from_le_bytes([block[2], block[3]]));
            for (row, choices) in rows.chunks_mut(width).zip(&block[4..]) {
                for (x, texel) in row[4 * column..].iter_mut().take(4).enumerate() {
                    *texel = palette[usize::from(choices >> (2 * x) & 3)];
                }
            }
        }
    }
}

/// The game's DXT1 palette is not the standard one: colours are mixed at 5 and 6 bits, then shifted and not scaled, and
/// the fourth is opaque.
fn dxt1_palette(first: u16, second: u16) -> [[u8; 4]; 4] {
    const BIAS: [u16; 3] = [1, 0, 1];
    let [a, b] = [first, second].map(|word| [word >> 11, word >> 5 & 63, word & 31]);
    let mix = |of_a: u16, of_b: u16| [0, 1, 2].map(|c| (of_a * a[c] + of_b * b[c] + BIAS[c]) / (of_a + of_b));
    let narrow = if first > second { [a, b, mix(2, 1), mix(1, 2)] } else { [a, b, mix(1, 1), [0; 3]] };
    narrow.map(|[r, g, b]| [(r << 3) as u8, (g << 2) as u8, (b << 3) as u8, 255])
}

/// Encodes one mip level as little-endian texels, and appends it to `out`.
pub fn encode(level: &RgbaImage, texel_type: TexelType, out: &mut Vec<u8>) {
    let texels = level.pixels().map(|texel| texel.0);
    let pack_1555 = |[r, g, b, a]: [u16; 4]| a >> 7 << 15 | r >> 3 << 10 | g >> 3 << 5 | b >> 3;
    let pack_4444 = |[r, g, b, a]: [u16; 4]| a >> 4 << 12 | r >> 4 << 8 | g >> 4 << 4 | b >> 4;
    match texel_type {
        TexelType::Argb4444 => out.extend(texels.flat_map(|texel| pack_4444(texel.map(u16::from)).to_le_bytes())),
        TexelType::Rgb555 | TexelType::Argb1555 => {
            out.extend(texels.flat_map(|texel| pack_1555(texel.map(u16::from)).to_le_bytes()));
        }
        TexelType::Rgba8888 => out.extend(texels.flatten()),
        TexelType::Rgb888 => out.extend(texels.flat_map(|[r, g, b, _]| [b, g, r, 255])),
        TexelType::Dxt1 => {
            for top in (0..level.height()).step_by(4) {
                out.extend((0..level.width()).step_by(4).flat_map(|left| encode_dxt1_block(level, left, top)));
            }
        }
    }
}

fn encode_dxt1_block(level: &RgbaImage, left: u32, top: u32) -> [u8; 8] {
    let texels: [[u8; 4]; 16] = std::array::from_fn(|i| {
        level[((left + i as u32 % 4).min(level.width() - 1), (top + i as u32 / 4).min(level.height() - 1))].0
    });
    let words = texels.map(|texel| texel.map(u16::from)).map(|[r, g, b, _]| r >> 3 << 11 | g >> 2 << 5 | b >> 3);
    let first = words.into_iter().fold(0, u16::max);
    let second = words.into_iter().fold(u16::MAX, u16::min);
    let palette = dxt1_palette(first, second);
    let choices = texels.iter().rev().fold(0, |choices, texel| {
        let error = |&choice: &usize| (0..3).map(|c| u32::from(texel[c].abs_diff(palette[choice][c]))).sum::<u32>();
        choices << 2 | (0..4).min_by_key(error).unwrap_or(0) as u64
    });
    (choices << 32 | u64::from(second) << 16 | u64::from(first)).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_texel(texel_type: TexelType, little_endian: bool, bytes: &[u8]) -> [u8; 4] {
        TexelLayout { texel_type, width: 1, height: 1, has_mips: false, little_endian }.decode(bytes)[0][(0, 0)].0
    }

    #[test]
    fn each_type_widens_as_in_the_game() {
        assert_eq!(first_texel(TexelType::Argb4444, true, &[0x34, 0x12]), [34, 51, 68, 17]);
        assert_eq!(first_texel(TexelType::Argb4444, false, &[0x12, 0x34]), [34, 51, 68, 17]);
        assert_eq!(first_texel(TexelType::Rgb555, true, &[0xff, 0x7f]), [248, 248, 248, 255]);
        assert_eq!(first_texel(TexelType::Argb1555, true, &[0xff, 0x7f]), [255, 255, 255, 0]);
        assert_eq!(first_texel(TexelType::Rgba8888, true, &[1, 2, 3, 4]), [1, 2, 3, 4]);
        assert_eq!(first_texel(TexelType::Rgb888, true, &[1, 2, 3, 4]), [3, 2, 1, 255]);
        assert_eq!(first_texel(TexelType::Dxt1, true, &[0, 0, 0xff, 0xff, 3, 0, 0, 0]), [0, 0, 0, 255]);
    }

    #[test]
    fn dxt1_mixes_before_it_widens() {
        assert_eq!(dxt1_palette(0xffff, 0)[2..], [[168, 168, 168, 255], [80, 84, 80, 255]]);
        assert_eq!(dxt1_palette(0, 0xffff)[2..], [[128, 124, 128, 255], [0, 0, 0, 255]]);
    }

    #[test]
    fn mips_of_a_wide_dxt1_texture_take_whole_blocks() {
        let layout =
            TexelLayout { texel_type: TexelType::Dxt1, width: 8, height: 2, has_mips: true, little_endian: true };
        assert_eq!(layout.level_sizes().collect::<Vec<_>>(), [[8, 2], [4, 1], [2, 1], [1, 1]]);
        assert_eq!(layout.stored_bytes(), 40);
    }
}
