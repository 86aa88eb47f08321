//! Parses the block tree. A block's size decides where its children end. The stored depths and counts can be wrong, so
//! they are only kept for writing back.

use super::{Block, Count, Document, GROUP, HAS_COUNT, KIND_BITS, LABELLED, Payload, Signature, SizeWidth};
use crate::formats::reader::Reader;
use crate::formats::{Cause, Error, Result, Within, fail, limits, require};

impl Document {
    /// Reads an ATI or ATR file.
    ///
    /// # Errors
    /// If a block is malformed or overruns its parent, or past 64 levels or 1,000,000 blocks.
    pub fn parse(bytes: &[u8]) -> std::result::Result<Self, Error> {
        let Some(signature) = Signature::of(bytes) else {
            fail!(Cause::OtherFormat { format: "an ATI or ATR file", length: bytes.len() })
        };
        Ok(Self { signature, blocks: read_blocks(Reader::new(bytes).at(4), 0, &mut 0)? })
    }
}

struct BlockHeader<'a> {
    kind: u8,
    depth: u8,
    size_width: SizeWidth,
    count: Option<u16>,
    name: &'a [u8],
    label: Option<&'a [u8]>,
    /// The part of the payload that follows the label, if there is one.
    body: Reader<'a>,
}

fn read_blocks(mut data: Reader, depth: u8, total: &mut usize) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    while data.remaining() > 0 {
        *total += 1;
        let offset = data.position();
        let place = format_args!("the block at offset {offset}");
        limits::check("blocks", *total, limits::BLOCKS).within(place)?;
        limits::check("levels of nesting", usize::from(depth) + 1, limits::BLOCK_NESTING).within(place)?;
        let header = read_header(&mut data).within(place)?;
        let payload = match (header.kind, header.label) {
            (GROUP, _) => Payload::Group(read_blocks(header.body, depth + 1, total)?),
            (_, Some(label)) => {
                Payload::Labelled { label: label.into(), children: read_blocks(header.body, depth + 1, total)? }
            }
            (kind, None) => Payload::Value { kind, bytes: header.body.rest().into() },
        };
        let mut block = Block::new(header.name, payload);
        block.size_width = header.size_width;
        block.stale_depth = (header.depth != depth).then_some(header.depth);
        block.count = match header.count {
            None => Count::Absent,
            Some(count) if usize::from(count) == block.children().len() => Count::Children,
            Some(count) => Count::Stored(count),
        };
        blocks.push(block);
    }
    Ok(blocks)
}

fn read_header<'a>(data: &mut Reader<'a>) -> Result<BlockHeader<'a>> {
    let [tag, depth] = data.read::<[u8; 2]>()?;
    let (size_width, size) = match tag >> 6 {
        1 => (SizeWidth::One, data.u8()?.into()),
        2 => (SizeWidth::Two, data.u16()?.into()),
        3 => (SizeWidth::Four, data.u32()?),
        _ => fail!(Cause::unusable("size width", format_args!("0, in the tag {tag:#04x}"))),
    };
    let count = if tag & HAS_COUNT != 0 { Some(data.u16()?) } else { None };
    let name = read_string(data).within("its name")?;
    let mut body = data.section(size as usize).within("its payload")?;
    let kind = tag & KIND_BITS;
    let label = if kind == LABELLED { Some(read_string(&mut body).within("its label")?) } else { None };
    Ok(BlockHeader { kind, depth, size_width, count, name, label, body })
}

fn read_string<'a>(data: &mut Reader<'a>) -> Result<&'a [u8]> {
    let length = data.u8()?;
    let bytes = data.take(length.into())?;
    require!(data.u8()? == 0, Cause::Lacks("has no NUL at its end"));
    Ok(bytes)
}
