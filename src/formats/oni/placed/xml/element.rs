//! A tree of XML, and the text of values as OniSplit reads it.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

use crate::formats::fields::{Refusal, Value, refuse};
use crate::formats::oni::placed::storage::{Storage, unsigned};
use crate::formats::reader::{padded_text, until_nul};

pub struct Element {
    name: String,
    attributes: Vec<(&'static str, String)>,
    /// An element that has text has no children.
    text: Option<String>,
    pub children: Vec<Element>,
}

impl Element {
    /// It is written with a closing tag even if it is empty, since OniSplit misreads `<DialogLines />`.
    pub fn group(name: impl ToString, children: Vec<Self>) -> Self {
        Self { name: name.to_string(), attributes: Vec::new(), text: None, children }
    }

    pub fn leaf(name: &str, text: String) -> Self {
        // A reader drops text that is all blank, unless it is told not to.
        let is_blank = !text.is_empty() && text.trim().is_empty();
        let attributes = Vec::from_iter(is_blank.then(|| ("xml:space", "preserve".into())));
        Self { name: name.into(), attributes, text: Some(text), children: Vec::new() }
    }

    pub fn with(mut self, attributes: impl IntoIterator<Item = (&'static str, String)>) -> Self {
        self.attributes.extend(attributes);
        self
    }

    /// Adds text at a path such as `Inventory.Ammo.Use`. The members of a group must follow one another.
    pub fn insert(&mut self, path: &str, text: String) {
        let Some((name, rest)) = path.split_once('.') else { return self.children.push(Self::leaf(path, text)) };
        let group = self.children.pop_if(|last| last.name == name).unwrap_or_else(|| Self::group(name, Vec::new()));
        self.children.push_mut(group).insert(rest, text);
    }

    pub fn to_document(&self) -> io::Result<Vec<u8>> {
        let mut writer = Writer::new_with_indent(Vec::new(), b' ', 4);
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("utf-8"), None)))?;
        self.write(&mut writer)?;
        Ok(writer.into_inner())
    }

    fn write(&self, writer: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let mut start = BytesStart::new(&self.name);
        for (name, value) in &self.attributes {
            start.push_attribute((name.as_bytes(), escaped(value).as_bytes()));
        }
        if self.text.as_deref() == Some("") {
            return writer.write_event(Event::Empty(start));
        }
        writer.write_event(Event::Start(start))?;
        if let Some(text) = &self.text {
            writer.write_event(Event::Text(BytesText::from_escaped(escaped(text))))?;
        }
        for child in &self.children {
            child.write(writer)?;
        }
        writer.write_event(Event::End(BytesEnd::new(&self.name)))
    }
}

/// A reader would change a bare tab or line break.
fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text).replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;")
}

/// The text from which OniSplit makes these bytes again.
pub fn text_of(storage: Storage, bytes: &[u8]) -> Result<String, Refusal> {
    let value = storage.read(bytes);
    Ok(match (storage, &value) {
        (Storage::Text(_), _) => exact_text(bytes)?,
        // Names and numbers cannot be mixed.
        (Storage::Flags(..), Value::List(bits)) if matches!(bits.last(), Some(Value::Integer(_))) => {
            unsigned(bytes).to_string()
        }
        _ => words(&value),
    })
}

fn words(value: &Value) -> String {
    match value {
        Value::Text(name) => name.clone(),
        Value::Number(number) => exact_number(*number),
        Value::List(items) => Vec::from_iter(items.iter().map(words)).join(" "),
        Value::Integer(_) | Value::Table(_) => value.to_string(),
    }
}

pub fn exact_number(number: f32) -> String {
    let shortest = number.to_string();
    match shortest.parse::<f64>() {
        _ if number.is_infinite() => shortest.to_uppercase(),
        // OniSplit reads a double and rounds again, which takes a rare number to its neighbour.
        Ok(double) if double as f32 != number => f64::from(number).to_string(),
        _ => shortest,
    }
}

/// OniSplit stores text as UTF-8, so only bytes that are valid as that can be given to it.
fn exact_text(bytes: &[u8]) -> Result<String, Refusal> {
    let is_allowed = |letter| matches!(letter, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    let Some(text) = str::from_utf8(until_nul(bytes)).ok().filter(|text| text.chars().all(is_allowed)) else {
        refuse!("\"{}\" has a character that OniSplit would not store as it is", padded_text(bytes))
    };
    Ok(text.into())
}
