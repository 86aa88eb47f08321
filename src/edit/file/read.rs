//! Reads an edits file. It checks the file's form; whether an edit can be made is for the records to say.

use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use toml::{Spanned, Table};
use unicode_normalization::UnicodeNormalization;

use super::{MOST_BYTES, MOST_ENTRIES, VERSION};
use crate::edit::{Assignments, Edit, Entry, Target};
use crate::formats::fields::Value;
use crate::scene::{ThingKey, ThingKind};
use crate::support::text::{grouped, toml_error};

#[derive(Deserialize)]
struct Versioned {
    version: Option<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "version")]
    _version: i64,
    #[serde(default)]
    edit: Vec<Spanned<StoredEdit>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredEdit {
    change: Option<String>,
    copy: Option<String>,
    add: Option<String>,
    delete: Option<String>,
    script: Option<String>,
    set: Option<Table>,
    text: Option<String>,
    #[serde(rename = "as")]
    made: Option<String>,
    was: Option<String>,
    #[serde(default)]
    saved: Vec<String>,
}

pub fn parse(bytes: &[u8]) -> Result<Vec<Entry>> {
    ensure!(bytes.len() <= MOST_BYTES, "is over the limit of 32 MiB");
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!has_errors, "is not text in UTF-8");
    // A name that is copied from a file on a Mac has its accents as characters of their own.
    let text: String = text.nfc().collect();
    let explain = |error| anyhow!(toml_error(&text, &error));
    match toml::from_str::<Versioned>(&text).map_err(explain)?.version {
        Some(VERSION) => {}
        Some(other) => bail!("has version {other}, and this gunkview reads version {VERSION}"),
        None => bail!("is not an edits file, which starts with the line version = {VERSION}"),
    }
    let edits = toml::from_str::<Stored>(&text).map_err(explain)?.edit;
    ensure!(edits.len() <= MOST_ENTRIES, "has over {} edits", grouped(MOST_ENTRIES));
    let line_starts: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset + 1).collect();
    let entry = |stored: Spanned<StoredEdit>| {
        let line = 1 + line_starts.partition_point(|&start| start <= stored.span().start);
        stored.into_inner().into_entry(line).with_context(|| format!("line {line}"))
    };
    edits.into_iter().map(entry).collect()
}

fn key<T: FromStr<Err: Display>>(text: &str) -> Result<T> {
    text.trim().parse().map_err(|error| anyhow!("{error}"))
}

fn kind(name: &str) -> Result<ThingKind> {
    let known = ThingKind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name.trim()));
    known.with_context(|| format!("'{name}' is not a kind such as character, flag, path, power-up or volume"))
}

impl StoredEdit {
    fn into_entry(self, line: usize) -> Result<Entry> {
        let Self { change, copy, add, delete, script, set, text, made, was, saved } = self;
        let takes_set = change.is_some() || copy.is_some() || add.is_some();
        ensure!(set.is_none() || takes_set, "set belongs with change, copy or add");
        ensure!(set.is_some() || change.is_none(), "change needs set, with the fields to change");
        ensure!(text.is_some() == script.is_some(), "script and text belong together");
        ensure!(made.is_none() || copy.is_some() || add.is_some(), "as belongs with copy or add");
        let mut assignments = Assignments::new();
        flatten("", set.unwrap_or_default(), &mut assignments)?;
        let edit = match (change, copy, add, delete, script) {
            (Some(target), None, None, None, None) => {
                Edit::Change { target: key::<Target>(&target)?, set: assignments }
            }
            (None, Some(source), None, None, None) => Edit::Copy { source: key(&source)?, set: assignments },
            (None, None, Some(name), None, None) => Edit::Add { kind: kind(&name)?, set: assignments },
            (None, None, None, Some(thing), None) => Edit::Delete(key(&thing)?),
            (None, None, None, None, Some(name)) => Edit::Script { name, text: text.unwrap_or_default() },
            _ => bail!("an edit has exactly one of change, copy, add, delete and script"),
        };
        Ok(Entry { edit, made: made.as_deref().map(key::<ThingKey>).transpose()?, was, saved, line: Some(line) })
    }
}

/// `Scripts.Die` means the same with and without quotes, although TOML makes a table of the latter.
fn flatten(group: &str, table: Table, assignments: &mut Assignments) -> Result<()> {
    for (name, value) in table {
        let name = format!("{group}{name}");
        match value {
            toml::Value::Table(members) => flatten(&format!("{name}."), members, assignments)?,
            value => assignments.push((name.clone(), value_of(value).context(name)?)),
        }
    }
    Ok(())
}

fn value_of(value: toml::Value) -> Result<Value> {
    Ok(match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(integer) => integer.into(),
        toml::Value::Float(number) => (number as f32).into(),
        toml::Value::Boolean(truth) => i64::from(truth).into(),
        toml::Value::Array(items) => Value::List(items.into_iter().map(value_of).collect::<Result<_>>()?),
        toml::Value::Table(members) => {
            Value::Table(members.into_iter().map(|(name, value)| Ok((name, value_of(value)?))).collect::<Result<_>>()?)
        }
        toml::Value::Datetime(date) => bail!("{date} is a date, which no field takes"),
    })
}
