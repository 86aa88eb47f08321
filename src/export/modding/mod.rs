//! Saves a level's edits as a mod.
//!
//! The files are read afresh, and the edits are made on them. Each game's writer turns what differs into [`ModFiles`],
//! and `destination` puts those into the folder: whole or not at all, and never among the files that were opened.

mod destination;
mod oni;
mod other_games;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use self::destination::Inputs;
use super::stamp::Stamp;
use crate::edit::{self, Records};
use crate::import::{LevelFile, LoadOptions, Purpose, Source};
use crate::support::progress::Progress;
use crate::support::text::{abridged, counted};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ModFormat {
    /// For Oni: a package for the Anniversary Edition's installer
    Package,
    /// For Oni: a .dat that lies beside the level's own, and wins over it
    PlugIn,
    /// For Oni: OniSplit's XML of each collection that changed
    Xml,
    /// For an actor file or a field: a file of the same name and form
    File,
    /// For a field: its section 3 alone
    Section3,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SaveMod {
    /// A browser has no use for it.
    pub folder: PathBuf,
    pub format: ModFormat,
    /// The name of a package, a plug-in or a browser's zip. It may be empty.
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedMod {
    pub written: Vec<PathBuf>,
    /// The files of an earlier save that the mod no longer has.
    pub removed: Vec<PathBuf>,
    /// What the user should know, as whole sentences.
    pub notes: Vec<String>,
    /// What was wrong with the level's own files.
    pub warnings: Vec<String>,
}

/// What a game's writer makes of the edits.
#[derive(Default)]
struct ModFiles {
    /// Each file's path within the folder, and its bytes.
    files: Vec<(PathBuf, Vec<u8>)>,
    notes: Vec<String>,
    /// Without it, the files are written exactly as they are, and a namesake that they replace is kept under another name.
    ownership: Option<Ownership>,
}

/// How a later save knows this one's files.
struct Ownership {
    stamp: Stamp,
    /// The subfolders in which an earlier save may have left files.
    homes: Vec<PathBuf>,
    /// A file that users go on to fill in. Once they have, it only gains the keys that it lacks.
    template: Option<PathBuf>,
}

impl ModFiles {
    fn is_empty(&self) -> bool {
        let template = self.ownership.as_ref().and_then(|ownership| ownership.template.as_ref());
        self.files.iter().all(|(path, _)| Some(path) == template)
    }
}

impl ModFormat {
    /// The forms in which a level's edits can be saved, with the usual one first.
    pub fn all_for(file: &LevelFile) -> &'static [Self] {
        match file {
            LevelFile::BuiltIn | LevelFile::OniPacked(_) | LevelFile::OniLoose(_) => {
                &[Self::Package, Self::PlugIn, Self::Xml]
            }
            LevelFile::Field(_) | LevelFile::ArchivedField { .. } => &[Self::File, Self::Section3],
            LevelFile::Actors(_) => &[Self::File],
            LevelFile::FieldModel(_) => &[],
        }
    }

    /// The name that `--format` takes.
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }
}

impl SaveMod {
    /// With [`Purpose::Answer`], an edit that cannot be made refuses the save. Otherwise a note tells of it.
    pub fn write(&self, source: &Source, options: &LoadOptions, progress: &Progress) -> Result<SavedMod> {
        let label = source.label();
        let formats = ModFormat::all_for(&source.file);
        let level = source.load(&options.without_edits(), progress)?;
        let workshop = level.workshop.with_context(|| format!("{label} has nothing to edit"))?;
        let fitting = abridged(formats.iter().map(|format| format.name()), formats.len());
        ensure!(formats.contains(&self.format), "{label} cannot be saved as {}, only as {fitting}", self.format.name());

        progress.begin("saving", 0);
        let replayed = edit::replay(&workshop.stored, &options.edits.entries);
        if options.purpose == Purpose::Answer {
            options.edits.require_applied(&replayed)?;
        }
        let mut made = match &replayed.records {
            Records::Oni(edited) => oni::files(self, source, options, &workshop.stored, edited, &replayed.installed)?,
            Records::Actors(edited) => other_games::actors(source, edited)?,
            Records::Field(edited) => other_games::field(self.format, source, edited)?,
        };
        let left_out = replayed.unapplied().count();
        if left_out > 0 {
            made.notes
                .insert(0, format!("The mod leaves out {} that the files no longer allow.", counted(left_out, "edit")));
        }
        if (replayed.records == workshop.stored && replayed.installed.is_empty()) || made.is_empty() {
            made.notes.insert(0, "The edits change nothing.".into());
        }
        progress.proceed()?;
        let saved = destination::fill(&self.folder, &self.title(), made, &Inputs::of(level.inputs, &level.world))?;
        Ok(SavedMod { warnings: level.world.load.warnings.clone(), ..saved })
    }

    /// The mod's name on one line, or else its folder's.
    fn title(&self) -> String {
        let folder = self.folder.file_name().unwrap_or_default().to_string_lossy();
        // A package's folder starts with its number.
        let names = [&self.name, folder.trim_start_matches(|letter: char| letter.is_ascii_digit()), "Edits"];
        let words = |name: &str| {
            let words = name.split(|letter: char| letter.is_whitespace() || letter.is_control());
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
        };
        names.into_iter().map(words).find(|name| !name.is_empty()).unwrap_or_default()
    }
}
