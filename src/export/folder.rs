//! The folder that is exported into, and the names that are free there.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::files::Files;
use crate::support::paths::name_of;

/// Names are compared in lower case, as many disks do.
pub struct Folder {
    path: PathBuf,
    existing: HashMap<String, PathBuf>,
    claimed: HashSet<String>,
}

/// Nothing, if the file cannot be read.
pub fn start_of(path: &Path, length: usize) -> Vec<u8> {
    Files::disk().read_start(path, length).unwrap_or_default()
}

impl Folder {
    pub fn survey(path: &Path) -> Self {
        let entries = Files::disk().entries(path).into_iter().filter(|entry| !entry.is_dir());
        let existing = entries.map(|entry| (name_of(&entry).to_lowercase(), entry)).collect();
        Self { path: path.into(), existing, claimed: HashSet::new() }
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.existing.values()
    }

    pub fn existing(&self, name: &str) -> Option<&PathBuf> {
        self.existing.get(&name.to_lowercase())
    }

    /// The first of the stems that is free, or whose file `may_replace` gives up; else the last with a number.
    pub fn claim<const N: usize>(
        &mut self,
        stems: [String; N],
        extension: &str,
        may_replace: impl Fn(&Path) -> bool,
    ) -> PathBuf {
        let mut stem_list = stems.iter().cloned();
        let mut number = 1u64;
        loop {
            let stem = stem_list.next().unwrap_or_else(|| {
                number += 1;
                format!("{}-{number}", stems[N - 1])
            });
            let name = format!("{stem}.{extension}");
            let existing = self.existing(&name).cloned();
            if existing.as_deref().is_none_or(&may_replace) && self.claimed.insert(name.to_lowercase()) {
                return existing.unwrap_or_else(|| self.path.join(name));
            }
        }
    }
}
