//! The three forms of a mod for Oni. Each holds the instances that changed, whole, and the scripts that edits wrote.

mod changes;
pub mod package;
mod plug_in;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use self::changes::Changes;
use super::{ModFiles, ModFormat, Ownership, SaveMod};
use crate::edit::{OniRecords, Records, Target};
use crate::export::stamp::Stamp;
use crate::formats::oni::placed::xml;
use crate::import::{LoadOptions, Source};

/// The folder of scripts within the game's data folder.
const GAME_SCRIPTS: &str = "IGMD";

/// What one form makes of the changed instances.
#[derive(Default)]
struct Packed {
    /// Tells this mod's files from those of others that share its folder, such as a mod for another level.
    owner: String,
    /// The subfolder that `files` are named from.
    home: PathBuf,
    files: Vec<(String, Vec<u8>)>,
    notes: Vec<String>,
}

pub fn files(
    save: &SaveMod,
    source: &Source,
    options: &LoadOptions,
    stored: &Records,
    edited: &OniRecords,
    installed: &BTreeSet<Target>,
) -> Result<ModFiles> {
    let (level, disk) = source.open_instances(options)?;
    let changes = Changes::between(stored.oni().context("not an Oni level")?, edited, installed, level, disk)?;
    let (packed, script_home) = match save.format {
        ModFormat::Package => (package::pack(&changes, &save.folder)?, package::SCRIPTS),
        ModFormat::PlugIn => (plug_in::pack(&changes, &save.name)?, GAME_SCRIPTS),
        _ => (as_xml(&changes)?, GAME_SCRIPTS),
    };
    let Packed { owner, home, files, notes } = packed;
    let script_home = PathBuf::from_iter(Path::new(script_home));
    let info = (save.format == ModFormat::Package).then(|| package::info(&changes, &save.title(), &save.folder));
    let ownership = Ownership {
        stamp: Stamp::of(&format!("{} {owner}", save.format.name())),
        homes: [PathBuf::new(), home.clone()].into_iter().chain(changes.script_folder(&script_home)).collect(),
        template: info.as_ref().map(|(path, _)| path.clone()),
    };
    let instances = files.into_iter().map(|(name, bytes)| (home.join(name), bytes));
    Ok(ModFiles {
        files: info.into_iter().chain(instances).chain(changes.scripts(&script_home)?).collect(),
        notes: [notes, changes.notes()].concat(),
        ownership: Some(ownership),
    })
}

fn as_xml(changes: &Changes) -> Result<Packed> {
    let mut packed = Packed { owner: changes.level.roots.akev.name().unwrap_or_default(), ..Packed::default() };
    for instance in &changes.instances {
        if let Some(collection) = instance.collection {
            let advice = || format!("{} cannot be XML, though a package or a plug-in can hold it", instance.name);
            packed.files.push((instance.file_name("xml"), xml::document(collection).with_context(advice)?));
        } else {
            let (name, _) = packed.files.push_mut(changes.single_file(instance)?);
            packed.notes.push(format!("The changed quads are in {name}, which is ready to import as it is."));
        }
    }
    Ok(packed)
}
