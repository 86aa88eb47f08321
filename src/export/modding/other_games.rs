//! An edited actor file or field, as a file of the name that it had.

use anyhow::{Context, Result};

use super::{ModFiles, ModFormat};
use crate::edit::{ActorRecords, FieldRecords};
use crate::formats::Within;
use crate::formats::ff7::field::Packaging;
use crate::formats::ff7::rewrite::with_loader;
use crate::import::Source;
use crate::support::paths::name_of;

pub fn actors(source: &Source, edited: &ActorRecords) -> Result<ModFiles> {
    let bytes = edited.to_document().to_bytes().within(source.label())?;
    Ok(one_file(file_name(source)?, bytes))
}

pub fn field(format: ModFormat, source: &Source, edited: &FieldRecords) -> Result<ModFiles> {
    let stored = source.stored_field()?;
    let name = file_name(source)?;
    let is_whole_field = !matches!(Packaging::of(&stored), Some(Packaging::ModelLoader(_)));
    if format == ModFormat::Section3 && is_whole_field {
        // Mod loaders know a loose section by this name, and take it without its length word.
        return Ok(one_file(format!("{name}.chunk.3"), edited.loader.to_bytes().within(source.label())?));
    }
    let mut made = one_file(name, with_loader(&stored, &edited.loader).within(source.label())?);
    if source.file.member().is_some() {
        made.notes.push("The field is saved as a loose file, and its archive is as it was.".into());
    }
    Ok(made)
}

fn file_name(source: &Source) -> Result<String> {
    // A name in an archive can be anything, and must not lead out of the folder.
    let is_safe = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    let member = source.file.member().map(|name| name.replace(|letter| !is_safe(letter), "_"));
    member.or(source.file.path().map(name_of)).context("the level has no file")
}

fn one_file(name: String, bytes: Vec<u8>) -> ModFiles {
    ModFiles { files: vec![(name.into(), bytes)], ..ModFiles::default() }
}
