//! Writes an edits file.

use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, value};

use super::VERSION;
use super::fold::folded;
use crate::edit::{Edit, Entry};
use crate::formats::fields::Value;

/// A longer `set` gets a line for each field.
const LONGEST_INLINE_SET: usize = 100;

/// Edits of one thing that follow each other are written as one.
pub fn to_text(entries: &[Entry]) -> String {
    let mut document = DocumentMut::new();
    document["version"] = value(VERSION);
    document["edit"] = Item::ArrayOfTables(folded(entries).iter().map(table_of).collect::<ArrayOfTables>());
    document.to_string()
}

fn table_of(Entry { edit, made, was, saved, .. }: &Entry) -> Table {
    let (verb, subject, set) = match edit {
        Edit::Change { target, set } => ("change", target.to_string(), Some(set)),
        Edit::Copy { source, set } => ("copy", source.to_string(), Some(set)),
        Edit::Add { kind, set } => ("add", kind.name().into(), Some(set)),
        Edit::Delete(key) => ("delete", key.to_string(), None),
        Edit::Script { name, .. } => ("script", name.clone(), None),
    };
    let mut table = Table::new();
    table[verb] = value(subject);
    table.extend(was.iter().map(|was| ("was", value(was))));
    table.extend(made.iter().map(|made| ("as", value(made.to_string()))));
    if !saved.is_empty() {
        table["saved"] = value(toml_edit::Array::from_iter(saved));
    }
    if let Edit::Script { text, .. } = edit {
        table["text"] = value(text);
    }
    if let Some(set) = set.map(|set| inline_table(set)) {
        let is_short = set.to_string().len() <= LONGEST_INLINE_SET;
        table["set"] = if is_short { value(set) } else { Item::Table(set.into_table()) };
    }
    table
}

fn inline_table(members: &[(String, Value)]) -> InlineTable {
    members.iter().map(|(name, own)| (name, toml_value(own))).collect()
}

fn toml_value(own: &Value) -> toml_edit::Value {
    match own {
        Value::Integer(integer) => (*integer).into(),
        // Going through its shortest text keeps 0.1 from becoming 0.10000000149.
        Value::Number(number) => number.to_string().parse().unwrap_or(f64::from(*number)).into(),
        Value::Text(text) => text.into(),
        Value::List(items) => {
            let mut array: toml_edit::Array = items.iter().map(toml_value).collect();
            if items.iter().any(|item| matches!(item, Value::Table(_))) && items.len() > 2 {
                for item in array.iter_mut() {
                    item.decor_mut().set_prefix("\n  ");
                }
                array.set_trailing_comma(true);
                array.set_trailing("\n");
            }
            array.into()
        }
        Value::Table(members) => inline_table(members).into(),
    }
}
