//! A block's value or label as a field's value, and back.

use std::ops::RangeInclusive;

use crate::formats::ati::{self, Block, Payload};
use crate::formats::fields::{FieldKind, Names, Refusal, Value, refuse};

const ANY_INTEGER: RangeInclusive<i64> = i32::MIN as i64..=i32::MAX as i64;
pub const NARROWEST_INTEGER: u8 = 5;
/// The kinds of integer with their widths and ranges. The game's own files use the first that holds a number.
const INTEGER_KINDS: [(u8, usize, RangeInclusive<i64>); 5] = [
    (NARROWEST_INTEGER, 1, -0x80..=0x7f),
    (8, 1, 0..=0xff),
    (6, 2, -0x8000..=0x7fff),
    (9, 2, 0..=0xffff),
    (7, 4, ANY_INTEGER),
];
/// The files store a boolean as text.
const BOOLEAN: Names = &[("False", 0), ("True", 1)];
const LONGEST_LABEL: usize = 255;
const LONGEST_VALUE: usize = 65_535;

/// `None` for a block that only groups others.
pub fn read(block: &Block) -> Option<(FieldKind, Value)> {
    let text = || Value::from(block.summary());
    Some(match block.value() {
        None if matches!(block.payload, Payload::Group(_)) => return None,
        None => (FieldKind::Text { longest: LONGEST_LABEL }, text()),
        Some(ati::Value::Integer(integer)) => (FieldKind::Integer(ANY_INTEGER), integer.into()),
        Some(ati::Value::Floats(floats)) if floats.len() == 1 => (FieldKind::Number, floats[0].into()),
        Some(ati::Value::Floats(floats)) => (FieldKind::Numbers, Value::list(floats)),
        Some(ati::Value::Text(_)) if is_boolean(block) => (FieldKind::Choice(BOOLEAN), text()),
        Some(ati::Value::Text(_)) => (FieldKind::Text { longest: LONGEST_VALUE }, text()),
        Some(ati::Value::Raw(_)) => (FieldKind::Bytes, text()),
    })
}

/// `unedited` is the same block before any edits.
pub fn write(block: &mut Block, unedited: &Block, value: &Value) -> Result<(), Refusal> {
    if let Payload::Labelled { label, .. } = &mut block.payload {
        *label = value.to_stored_text(LONGEST_LABEL)?;
        return Ok(());
    }
    let kind = block.kind();
    let (kind, bytes) = match block.value() {
        Some(ati::Value::Integer(_)) => stored_integer(value.to_integer(ANY_INTEGER)?, unedited.kind()),
        Some(ati::Value::Floats(floats)) => {
            (kind, value.to_numbers(floats.len())?.into_iter().flat_map(f32::to_le_bytes).collect())
        }
        Some(ati::Value::Text(_)) => (kind, stored_text(value, is_boolean(unedited) || is_boolean(block))?),
        Some(ati::Value::Raw(_)) | None => (kind, stored_bytes(value)?),
    };
    block.payload = Payload::Value { kind, bytes };
    Ok(())
}

fn is_boolean(block: &Block) -> bool {
    BOOLEAN.iter().any(|(name, _)| block.value() == Some(ati::Value::Text(name.as_bytes())))
}

/// Keeps the kind if that holds the integer. Otherwise it takes the first that does and is no narrower.
fn stored_integer(integer: i64, kind: u8) -> (u8, Vec<u8>) {
    let own = INTEGER_KINDS.iter().find(|(own, ..)| *own == kind).unwrap_or(&INTEGER_KINDS[0]);
    let mut candidates = [own].into_iter().chain(INTEGER_KINDS.iter().filter(|(_, width, _)| *width >= own.1));
    let &(kind, width, _) = candidates.find(|(.., range)| range.contains(&integer)).expect("the last kind holds any");
    (kind, integer.to_le_bytes()[..width].to_vec())
}

fn stored_text(value: &Value, is_boolean: bool) -> Result<Vec<u8>, Refusal> {
    let mut bytes = match value.to_choice(BOOLEAN, 1) {
        Ok(truth) if is_boolean => BOOLEAN[truth as usize].0.into(),
        _ => value.to_stored_text(LONGEST_VALUE)?,
    };
    bytes.push(0);
    Ok(bytes)
}

fn stored_bytes(value: &Value) -> Result<Vec<u8>, Refusal> {
    let digits = value.as_text().and_then(|text| {
        text.chars().filter(|letter| *letter != ' ').map(|letter| letter.to_digit(16)).collect::<Option<Vec<_>>>()
    });
    let Some(digits) = digits.filter(|digits| digits.len().is_multiple_of(2)) else {
        refuse!("{value} is not bytes in hexadecimal, such as \"00ff\"")
    };
    Ok(digits.chunks(2).map(|pair| (pair[0] << 4 | pair[1]) as u8).collect())
}
