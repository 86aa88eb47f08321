//! An Oni level's edits, saved as a mod and opened again.

mod folder;
mod forms;
mod xml;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::edit::file::{EditsFile, parse};
use crate::export::{ModFormat, SaveMod, SavedMod};
use crate::files::Files;
use crate::import::{Catalog, LoadOptions, Source};
use crate::tests::kit::*;

const FORMATS: [ModFormat; 3] = [ModFormat::Package, ModFormat::PlugIn, ModFormat::Xml];
// These three apply to the level of `install`.
const TEAM: &str = "[[edit]]\nchange = 'character:1'\nset = { Team = 'TCTF' }\n";
const FLAG: &str = "[[edit]]\nadd = 'flag'\nset = { Position = [1, 2, 3] }\n";
const SCRIPT: &str = "[[edit]]\nscript = 'mine.bsl'\ntext = 'func void mine(void) { }'\n";

/// A temporary folder with a small level in `game`.
fn install() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    write_files(&sample(), &home.path().join("game"));
    home
}

fn with_edits(edits: &str) -> LoadOptions {
    let entries = parse(format!("version = 1\n{edits}").as_bytes()).unwrap();
    LoadOptions { edits: EditsFile { label: "my.toml".into(), entries }, ..LoadOptions::default() }
}

/// The first level that these paths hold, when they are opened together.
fn source_at(paths: &[&Path]) -> Source {
    Catalog::open(&Vec::from_iter(paths.iter().map(PathBuf::from)), &[]).unwrap().levels[0].source.clone()
}

fn save_with(source: &Source, options: &LoadOptions, format: ModFormat, folder: &Path) -> Result<SavedMod, String> {
    let save = SaveMod { folder: folder.into(), format, name: String::new() };
    save.write(source, options, &Default::default()).map_err(|error| format!("{error:#}"))
}

/// Saves edits of the level in `game` into a folder within `home`.
fn save(home: &TempDir, edits: &str, format: ModFormat, folder: &str) -> Result<SavedMod, String> {
    save_with(&source_at(&[&home.path().join("game")]), &with_edits(edits), format, &home.path().join(folder))
}

/// Every file below a folder, by its path from there.
fn tree(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    let files = Files::disk().under(folder, 9).into_iter().filter(|path| path.is_file());
    files.map(|path| (name(&path), fs::read(&path).unwrap())).collect()
}

fn names_in(folder: &Path) -> Vec<String> {
    tree(folder).into_keys().collect()
}
