//! Writes the block tree.

use super::{Block, Count, Document, GROUP, HAS_COUNT, KIND_BITS, LABELLED, Payload, SizeWidth};
use crate::formats::reader::Append;
use crate::formats::{Cause, Error, Result, Within, limits, require};

impl Document {
    /// Writes the file.
    ///
    /// # Errors
    /// If a name, label, count or kind does not fit its field, or past 64 levels of nesting.
    pub fn to_bytes(&self) -> std::result::Result<Vec<u8>, Error> {
        let mut out = self.signature.bytes().to_vec();
        write_blocks(&self.blocks, 0, &mut out)?;
        Ok(out)
    }
}

fn write_blocks(blocks: &[Block], depth: u8, out: &mut Vec<u8>) -> Result<()> {
    for block in blocks {
        write_block(block, depth, out).within(block.name_text())?;
    }
    Ok(())
}

fn write_block(block: &Block, depth: u8, out: &mut Vec<u8>) -> Result<()> {
    limits::check("levels of nesting", usize::from(depth) + 1, limits::BLOCK_NESTING)?;
    let mut payload = Vec::new();
    match &block.payload {
        Payload::Group(_) => {}
        Payload::Labelled { label, .. } => write_string(label, &mut payload)?,
        Payload::Value { kind, bytes } => {
            require!(*kind <= KIND_BITS && ![GROUP, LABELLED].contains(kind), Cause::unusable("kind of value", kind));
            payload.extend(bytes);
        }
    }
    write_blocks(block.children(), depth + 1, &mut payload)?;

    let size = payload.len();
    limits::check("payload bytes", size, u32::MAX as usize)?;
    let width = block.size_width.max(match size {
        0..=0xff => SizeWidth::One,
        0x100..=0xffff => SizeWidth::Two,
        _ => SizeWidth::Four,
    });
    let count_bit = if block.count == Count::Absent { 0 } else { HAS_COUNT };
    out.put([(width as u8) << 6 | count_bit | block.kind(), block.stale_depth.unwrap_or(depth)]);
    match width {
        SizeWidth::One => out.put(size as u8),
        SizeWidth::Two => out.put(size as u16),
        SizeWidth::Four => out.put(size as u32),
    }
    match block.count {
        Count::Absent => {}
        Count::Stored(count) => out.put(count),
        Count::Children => {
            limits::check("counted children", block.children().len(), u16::MAX.into())?;
            out.put(block.children().len() as u16);
        }
    }
    write_string(&block.name, out)?;
    out.extend(payload);
    Ok(())
}

fn write_string(bytes: &[u8], out: &mut Vec<u8>) -> Result<()> {
    limits::check("bytes in a name or label", bytes.len(), u8::MAX.into())?;
    out.push(bytes.len() as u8);
    out.extend(bytes);
    out.push(0);
    Ok(())
}
