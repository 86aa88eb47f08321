//! Finds a level's scripts, and reads them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::files::Files;
use crate::formats::bsl;
use crate::layers::layout::{is_called, scripts_in};
use crate::layers::{Layer, Supply};
use crate::script::{Program, SourceFile};
use crate::support::paths::name_of;

/// Reads a folder of .bsl files, or one such file. Returns `None` if the path is neither.
pub fn read_scripts_at(path: &Path) -> Result<Option<Program>> {
    let mut files = Files::disk();
    let path = files.reach(path)?;
    let paths = scripts_in(&files, &path);
    Ok((!paths.is_empty()).then(|| read(&files, &paths)))
}

/// Reads the scripts that `--scripts` names.
pub fn given(level_files: &Files, path: &Path) -> Result<Program> {
    let mut files = level_files.with_disk();
    let path = files.reach(path)?;
    ensure!(files.is_folder(&path) || files.is_file(&path), "--scripts {}: there is no such folder", path.display());
    files.note_opened(&path);
    let paths = scripts_in(&files, &path);
    ensure!(!paths.is_empty(), "--scripts {}: no .bsl files here", path.display());
    Ok(read(&files, &paths))
}

/// A file of an earlier layer replaces its namesakes, and its definitions come first.
pub fn of_layers(files: &Files, layers: &[Layer]) -> Option<Program> {
    let mut paths = Vec::new();
    let mut seen = HashSet::new();
    for supply in layers.iter().flat_map(|layer| &layer.supplies) {
        let Supply::Scripts(place) = supply else { continue };
        files.note_opened(place);
        let is_new = |path: &PathBuf| seen.insert((is_called(place, "global"), name_of(path).to_lowercase()));
        paths.extend(scripts_in(files, place).into_iter().filter(is_new));
    }
    (!paths.is_empty()).then(|| read(files, &paths))
}

fn read(files: &Files, paths: &[PathBuf]) -> Program {
    let mut sources = Vec::new();
    let mut skipped = Vec::new();
    let mut bytes_in_all = 0;
    for path in paths {
        let name = name_of(path);
        if sources.len() == bsl::MOST_FILES || bytes_in_all > bsl::MOST_BYTES_IN_ALL {
            skipped.push(format!("{name} and the files after it are skipped: the limits are 256 files and 8 MiB"));
            break;
        }
        match files.read_start(path, bsl::MOST_FILE_BYTES + 1) {
            Ok(bytes) if bytes.len() > bsl::MOST_FILE_BYTES => {
                skipped.push(format!("{name} is skipped: it is over the limit of 1 MiB"));
            }
            Ok(bytes) => {
                bytes_in_all += bytes.len();
                sources.push(SourceFile { name, text: bsl::decode(&bytes) });
            }
            Err(error) => skipped.push(format!("{name} is skipped: {error}")),
        }
    }
    Program::parse(sources, skipped)
}
