//! Finds a level's scripts, and reads them.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files::Files;
use crate::formats::bsl;
use crate::layers::layout::{is_called, scripts_in};
use crate::layers::{Layer, Supply};
use crate::script::{Program, SourceFile};
use crate::support::order::Order;
use crate::support::paths::{folder_of, name_of};

/// The scripts as the files have them.
#[derive(Default, Serialize, Deserialize)]
pub struct ScriptFiles {
    files: Vec<ScriptFile>,
    /// Why each file that is not among `files` could not be read.
    skipped: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct ScriptFile {
    source: SourceFile,
    /// In its canonical form.
    path: PathBuf,
    /// Whether it is in the folder that all levels share. No file of the level replaces such a one.
    is_global: bool,
}

/// Counts files against the limits on a level's scripts.
#[derive(Default)]
struct Allowance {
    files: usize,
    bytes: usize,
}

impl Allowance {
    /// Fails with a warning once there is no room for the file of this name.
    fn check(&self, name: &str) -> Result<(), String> {
        if self.files == bsl::MOST_FILES || self.bytes > bsl::MOST_BYTES_IN_ALL {
            return Err(format!("{name} and the files after it are skipped: the limits are 256 files and 8 MiB"));
        }
        Ok(())
    }

    fn spend(&mut self, bytes: usize) {
        self.files += 1;
        self.bytes += bytes;
    }
}

impl ScriptFiles {
    /// Reads the `changed` files from the disk again. Returns `None` unless all are among these, and all can be read.
    pub fn reread<'a>(&self, changed: impl Iterator<Item = &'a PathBuf>) -> Option<Self> {
        let mut files = self.files.clone();
        for path in changed {
            if !self.skipped.is_empty() || !files.iter().any(|file| file.path == *path) {
                return None;
            }
            let text = read(&Files::disk(), std::slice::from_ref(path)).files.pop()?.source.text;
            for file in files.iter_mut().filter(|file| file.path == *path) {
                file.source.text.clone_from(&text);
            }
        }
        Some(Self { files, skipped: self.skipped.clone() })
    }

    /// The scripts with those that edits have written, which come first and replace their namesakes as a package's do.
    /// It is `earlier` if that has the same text, and `None` if there are no scripts.
    pub fn program(
        &self,
        written: &BTreeMap<String, Arc<str>>,
        earlier: Option<&Arc<Program>>,
    ) -> Option<Arc<Program>> {
        let mut own: Vec<(&str, Cow<str>)> =
            written.iter().map(|(name, text)| (&**name, with_plain_line_ends(text))).collect();
        own.order_by_key(|(name, _)| name.to_lowercase());
        let is_replaced = |name: &str| written.keys().any(|own| own.eq_ignore_ascii_case(name));
        let kept = self.files.iter().filter(|file| file.is_global || !is_replaced(&file.source.name));
        let kept = kept.map(|file| (&*file.source.name, Cow::from(&file.source.text)));

        let mut allowance = Allowance::default();
        let mut sources = Vec::new();
        let mut skipped = self.skipped.clone();
        for (name, text) in own.into_iter().chain(kept) {
            if let Err(warning) = allowance.check(name) {
                skipped.push(warning);
                break;
            }
            allowance.spend(text.len());
            sources.push((name, text));
        }
        let is_the_same = |program: &&Arc<Program>| {
            let files = program.files.iter().map(|file| (&*file.name, &*file.text));
            program.skipped == skipped && files.eq(sources.iter().map(|(name, text)| (*name, &**text)))
        };
        if let Some(program) = earlier.filter(is_the_same) {
            return Some(program.clone());
        }
        let files: Vec<_> =
            sources.into_iter().map(|(name, text)| SourceFile { name: name.into(), text: text.into() }).collect();
        (!files.is_empty() || !skipped.is_empty()).then(|| Program::parse(files, skipped).into())
    }
}

fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

/// Reads a folder of .bsl files, or one such file. Returns `None` if the path is neither.
pub fn read_scripts_at(path: &Path) -> Result<Option<Program>> {
    let mut files = Files::disk();
    let path = files.reach(path)?;
    let paths = scripts_in(&files, &path);
    Ok(read(&files, &paths).program(&BTreeMap::new(), None).and_then(Arc::into_inner))
}

/// Reads the scripts that `--scripts` names.
pub fn given(level_files: &Files, path: &Path) -> Result<ScriptFiles> {
    let mut files = level_files.with_disk();
    let path = files.reach(path)?;
    ensure!(files.is_folder(&path) || files.is_file(&path), "--scripts {}: there is no such folder", path.display());
    files.note_opened(&path);
    let paths = scripts_in(&files, &path);
    ensure!(!paths.is_empty(), "--scripts {}: no .bsl files here", path.display());
    Ok(read(&files, &paths))
}

/// A file of an earlier layer replaces its namesakes, and its definitions come first.
pub fn of_layers(files: &Files, layers: &[Layer]) -> ScriptFiles {
    let mut paths = Vec::new();
    let mut seen = HashSet::new();
    for supply in layers.iter().flat_map(|layer| &layer.supplies) {
        let Supply::Scripts(place) = supply else { continue };
        files.note_opened(place);
        let is_new = |path: &PathBuf| seen.insert((is_called(place, "global"), name_of(path).to_lowercase()));
        paths.extend(scripts_in(files, place).into_iter().filter(is_new));
    }
    read(files, &paths)
}

fn read(files: &Files, paths: &[PathBuf]) -> ScriptFiles {
    let mut read = Vec::new();
    let mut skipped = Vec::new();
    let mut allowance = Allowance::default();
    for path in paths {
        let name = name_of(path);
        if let Err(warning) = allowance.check(&name) {
            skipped.push(warning);
            break;
        }
        match files.read_start(path, bsl::MOST_FILE_BYTES + 1) {
            Ok(bytes) if bytes.len() > bsl::MOST_FILE_BYTES => {
                skipped.push(format!("{name} is skipped: it is over the limit of 1 MiB"));
            }
            Ok(bytes) => {
                allowance.spend(bytes.len());
                let source = SourceFile { name, text: bsl::decode(&bytes) };
                read.push(ScriptFile {
                    source,
                    path: files.canonical(path),
                    is_global: is_called(folder_of(path), "global"),
                });
            }
            Err(error) => skipped.push(format!("{name} is skipped: {error}")),
        }
    }
    ScriptFiles { files: read, skipped }
}
