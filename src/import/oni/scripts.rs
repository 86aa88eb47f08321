//! Finds a level's scripts, and reads them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::files::Files;
use crate::formats::bsl;
use crate::script::{Program, SourceFile};
use crate::support::paths::{has_extension, name_of};

/// A folder of .bsl files, or one of them. `None` if the path is neither.
pub fn read_scripts_at(path: &Path) -> Result<Option<Program>> {
    let mut files = Files::disk();
    let path = files.reach(path)?;
    let paths = scripts_in(&files, &path);
    Ok((!paths.is_empty()).then(|| read(&files, &paths)))
}

/// Those that `--scripts` names.
pub fn given(level_files: &Files, path: &Path) -> Result<Program> {
    let mut files = level_files.with_disk();
    let path = files.reach(path)?;
    ensure!(files.is_folder(&path) || files.is_file(&path), "--scripts {}: there is no such folder", path.display());
    files.note_opened(&path);
    Ok(read(&files, &scripts_in(&files, &path)))
}

/// Those in `IGMD/global`, then those in the level's own folder. A file in an earlier home replaces its namesakes.
pub fn of_level(files: &Files, homes: &[PathBuf], folder_name: &str) -> Option<Program> {
    let is_plain_name = !folder_name.contains(['/', '\\', ':']) && !matches!(folder_name, "" | "." | "..");
    let mut paths = Vec::new();
    for name in ["global"]
        .into_iter()
        .chain((is_plain_name && !folder_name.eq_ignore_ascii_case("global")).then_some(folder_name))
    {
        let mut by_name = BTreeMap::new();
        for folder in homes.iter().filter_map(|home| files.descend(home, &["IGMD", name])) {
            files.note_opened(&folder);
            scripts_in(files, &folder)
                .into_iter()
                .for_each(|path| _ = by_name.entry(name_of(&path).to_lowercase()).or_insert(path));
        }
        paths.extend(by_name.into_values());
    }
    (!paths.is_empty()).then(|| read(files, &paths))
}

fn scripts_in(files: &Files, place: &Path) -> Vec<PathBuf> {
    let mut paths = if files.is_folder(place) { files.entries(place) } else { vec![place.to_owned()] };
    // macOS leaves a `._` file beside each one on foreign disks.
    paths.retain(|path| has_extension(path, "bsl") && files.is_file(path) && !name_of(path).starts_with("._"));
    paths.sort_by_key(|path| name_of(path).to_lowercase());
    paths
}

fn read(files: &Files, paths: &[PathBuf]) -> Program {
    let (mut sources, mut skipped, mut bytes_in_all) = (Vec::new(), Vec::new(), 0);
    for path in paths {
        let name = name_of(path);
        if sources.len() == bsl::MOST_FILES || bytes_in_all > bsl::MOST_BYTES_IN_ALL {
            skipped.push(format!("{name} and the files after it are skipped: the limits are 256 files and 8 MiB"));
            break;
        }
        match files.read_start(path, bsl::MOST_FILE_BYTES + 1) {
            Ok(bytes) if bytes.len() > bsl::MOST_FILE_BYTES => {
                skipped.push(format!("{name} is skipped: it is over the limit of 1 MiB"))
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
