//! Writes a collection as the XML from which OniSplit builds the same records.
//!
//! The elements come from the table of fields. XML has no place for padding, which OniSplit fills with zeros. Anything
//! else that it cannot say is refused.

mod element;
mod melee;

use self::element::{Element, text_of};
use super::entries::EntryTable;
use super::storage::{Spec, Storage, unsigned};
use super::{Collection, Layout, Record, table};
use crate::formats::fields::{Refusal, Value, refuse};
use crate::formats::oni::instance_file::Tag;
use crate::formats::oni::objects::object_number;

pub fn document(collection: &Collection) -> Result<Vec<u8>, Refusal> {
    if !collection.is_regular() {
        refuse!("it has another version than OniSplit writes, or ends within a record");
    }
    let named = |record: &Record| {
        object(record).map_err(|why| why.about(format_args!("{} {}", record.tag(), object_number(record.id()))))
    };
    let objects = Element::group("Objects", collection.records.iter().map(named).collect::<Result<_, _>>()?);
    Element::group("Oni", vec![objects]).to_document().map_err(|error| Refusal(error.to_string()))
}

fn object(record: &Record) -> Result<Element, Refusal> {
    if record.kind().is_none() {
        refuse!("OniSplit knows no such kind of object");
    }
    let layout = record.layout();
    let mut header = Element::group("Header", Vec::new());
    let mut own = Element::group("OSD", Vec::new());
    for spec in table::specs(record.tag(), record.bytes()).filter(|spec| !spec.name.is_empty()) {
        let bytes = layout.bytes(spec.name)?;
        let about = |why: Refusal| why.about(spec.name);
        let text = || text_of(spec.storage, bytes).map_err(about);
        match (spec.name, spec.storage) {
            (name, Storage::Entries(table)) => {
                own.children.push(Element::group(name, entries(&layout, table).map_err(about)?));
            }
            ("Header.Flags", _) => header.insert("Flags", text()?),
            (name @ ("Position" | "Rotation"), _) => header.insert(name, text()?),
            // The element of the next field says which shape it is.
            (table::SHAPE, storage) if matches!(storage.read(bytes), Value::Text(_)) => {}
            (table::SHAPE, _) => refuse!("is neither a box nor a sphere"),
            (name @ "Teams", _) => own.insert(name, unsigned(bytes).to_string()),
            (name, _) => own.insert(name, text()?),
        }
    }
    if record.tag() == Tag::new(b"MELE") {
        own.children.extend(melee::techniques(record)?);
    }
    Ok(Element::group(record.tag(), vec![header, own]).with([("Id", record.id().cast_signed().to_string())]))
}

fn entries(layout: &Layout, table: &EntryTable) -> Result<Vec<Element>, Refusal> {
    let list = layout.entries()?;
    if let Some(code) = list.unknown_code {
        refuse!("OniSplit knows no {} of type {code}", table.tag);
    }
    let mut elements = Vec::new();
    for (index, (code, fields)) in list.entries.iter().enumerate() {
        let name = table.kinds[*code].0;
        match name {
            "Loop" | "LoopFrom" => {
                // The steps that repeat are written inside <Loop>, which OniSplit turns into a last step.
                let first = fields.unsigned("Index").unwrap_or(0) as usize;
                if index + 1 < list.entries.len() || first > index {
                    refuse!("step {} is a loop, which XML has only as the last step, going back", index + 1);
                }
                let repeated = elements.split_off(first);
                elements.push(Element::group("Loop", repeated));
            }
            "DialogLine" => {
                let line = elements.push_mut(Element::group(name, Vec::new()));
                for (spec, bytes) in fields.slots() {
                    line.insert(spec.name, text_of(spec.storage, bytes)?);
                }
            }
            _ => {
                let attributes: Result<Vec<_>, _> = fields.slots().map(attribute).collect();
                elements.push(Element::leaf(name, String::new()).with(attributes?));
            }
        }
    }
    Ok(elements)
}

fn attribute((spec, bytes): (&Spec, &[u8])) -> Result<(&'static str, String), Refusal> {
    let number = unsigned(bytes).cast_signed();
    let text = match spec.name {
        "Value" => if number == 0 { "No" } else { "Yes" }.into(),
        // OniSplit's names for the facings stand for the wrong numbers.
        "Facing" => number.to_string(),
        "Mode" if number < 0 => number.to_string(),
        _ => text_of(spec.storage, bytes)?,
    };
    Ok((spec.name, text))
}
