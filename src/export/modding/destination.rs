//! The folder that a mod is saved into. Everything is checked before anything is written.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::oni::package;
use super::{ModFiles, Ownership, SavedMod};
use crate::export::stamp::{self, Stamp};
use crate::files::Files;
use crate::layers::layout;
use crate::scene::World;
use crate::support::paths::{folder_of, has_extension};
use crate::support::staged::StagedFile;
use crate::support::text::{SafeNames, all_of, numbered};

/// What was opened, by its real paths.
pub struct Inputs {
    /// Nothing may be written to one of these, or below it.
    trees: BTreeSet<PathBuf>,
    /// The folders of the opened .dat files. A file directly in one of them would load with the level.
    neighbourhoods: BTreeSet<PathBuf>,
}

impl Inputs {
    pub fn of(opened: BTreeSet<PathBuf>, world: &World) -> Self {
        let packed = opened.iter().filter(|path| world.oni.is_some() && has_extension(path, "dat"));
        let homes: Vec<&Path> = packed.map(|path| folder_of(path)).collect();
        // A data folder may be a link whose target has another name.
        let is_data_folder =
            |home: &&Path| layout::data_folder_rank(home).or(layout::data_folder_rank(&real_path(home))).is_some();
        // The built-in level's layers are not on the disk.
        let layers = world.load.layers.iter().filter(|_| !opened.is_empty()).map(|layer| Path::new(&layer.path));
        let trees =
            opened.iter().map(PathBuf::as_path).chain(layers).chain(homes.iter().copied().filter(is_data_folder));
        Self { trees: trees.map(real_path).collect(), neighbourhoods: homes.into_iter().map(real_path).collect() }
    }

    fn keep_clear_of(&self, path: &Path) -> Result<()> {
        let real = real_path(path);
        let home = real_path(folder_of(path));
        let tree = real.ancestors().chain(home.ancestors()).find(|place| self.trees.contains(*place));
        let Some(input) = tree.or(self.neighbourhoods.get(&home).map(PathBuf::as_path)) else { return Ok(()) };
        let harm = if input == real { "replace" } else { "join" };
        bail!(
            "{} would {harm} {}, which the level is read from, so nothing was written; choose another folder",
            path.display(),
            input.display()
        )
    }
}

/// Where a path leads through links and `..`, also if its end does not exist yet.
fn real_path(path: &Path) -> PathBuf {
    let disk = Files::disk();
    let mut real = disk.canonical(Path::new("."));
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = real.pop(),
            Component::Normal(name) => real = disk.canonical(&real.join(name)),
            Component::Prefix(_) | Component::RootDir => real.push(component),
        }
    }
    real
}

/// Writes a mod's files, and removes those of its earlier save that it no longer has.
pub fn fill(folder: &Path, title: &str, made: ModFiles, inputs: &Inputs) -> Result<SavedMod> {
    let ModFiles { mut files, mut notes, ownership } = made;
    for (path, _) in &mut files {
        *path = as_spelled_in(folder, path);
        inputs.keep_clear_of(&folder.join(path))?;
    }
    let mut removed = Vec::new();
    let mut copies = Vec::new();
    if let Some(ownership) = ownership {
        removed = earlier_save(folder, &ownership);
        for path in &removed {
            inputs.keep_clear_of(path)?;
        }
        let template = ownership.template.as_ref().map(|template| as_spelled_in(folder, template));
        let is_filled_in = |path: &PathBuf| Files::disk().is_file(path) && !removed.contains(path);
        let kept = template.filter(|template| is_filled_in(&folder.join(template)));
        let mut completed = None;
        if let Some((path, fresh)) = files.extract_if(.., |(path, _)| Some(&*path) == kept.as_ref()).next() {
            let (own, gained) = package::completed(&Files::disk().read(&folder.join(&path))?, &fresh);
            let gains =
                if gained.is_empty() { String::new() } else { format!(" and gained {}", all_of(gained.iter())) };
            notes.push(format!("The folder has its own {}, which was kept{gains}.", path.display()));
            completed = (!gained.is_empty()).then_some((path, own));
        }
        for (path, bytes) in &mut files {
            let path = folder.join(path);
            let earlier = removed.extract_if(.., |earlier| *earlier == path).count();
            ensure!(
                earlier > 0 || !Files::disk().is_file(&path) || is_saved_copy(&path, bytes),
                "{} is not from this mod, or was changed since it was saved, so nothing was written; \
                 move it, or choose another folder",
                path.display()
            );
            ownership.stamp.seal(bytes);
        }
        files.extend(completed);
    } else {
        copies = backups(folder, &files, &mut notes)?;
    }
    let count = files.len();
    files.extend(copies);
    let mut written = StagedFile::commit_tree(folder, &SafeNames::default().claim(title), &files, &removed)?;
    written.truncate(count);
    Ok(SavedMod { written, removed, notes, warnings: Vec::new() })
}

/// Copies of the files that would be replaced. A file without a stamp may be the game's own, or someone's work.
fn backups(folder: &Path, files: &[(PathBuf, Vec<u8>)], notes: &mut Vec<String>) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let disk = Files::disk();
    let mut copies = Vec::new();
    for (path, bytes) in files.iter().filter(|(path, _)| disk.is_file(&folder.join(path))) {
        let old = disk.read(&folder.join(path))?;
        let mut names = numbered("bak", '-').map(|extension| path.with_added_extension(extension));
        if let Some(free) = names.find(|name| !folder.join(name).exists()).filter(|_| old != *bytes) {
            notes.push(format!("The folder had another {}, which is now {}.", path.display(), free.display()));
            copies.push((free, old));
        }
    }
    Ok(copies)
}

/// Whether a file has just these bytes and a stamp. A plug-in and XML that are saved side by side share their scripts.
fn is_saved_copy(path: &Path, bytes: &[u8]) -> bool {
    let stored = Files::disk().read_start(path, bytes.len() + stamp::LENGTH + 1).unwrap_or_default();
    stored.strip_prefix(bytes).is_some_and(|rest| rest.len() == stamp::LENGTH && Stamp::is_line(rest))
}

/// A path within the folder, in the letter case of those of its parts that exist. The game tells no two cases apart.
fn as_spelled_in(folder: &Path, path: &Path) -> PathBuf {
    path.iter().fold(PathBuf::new(), |reached, name| {
        let existing = Files::disk().find(&folder.join(&reached), &name.to_string_lossy());
        reached.join(existing.as_deref().and_then(Path::file_name).unwrap_or(name))
    })
}

/// The files that an earlier save of this mod wrote, and that nobody has changed since.
fn earlier_save(folder: &Path, ownership: &Ownership) -> Vec<PathBuf> {
    let homes = ownership.homes.iter().map(|home| folder.join(as_spelled_in(folder, home)));
    let files: BTreeSet<PathBuf> = homes.flat_map(|home| Files::disk().entries(&home)).collect();
    files.into_iter().filter(|path| ownership.stamp.is_intact_in(path)).collect()
}
