//! Files that are not on a disk, looked up by path.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::Path;

/// A key is a path with a slash before each name. Folders are only implied by the keys, so a deep path costs no more
/// than its letters.
pub struct FileTree<T>(BTreeMap<String, T>);

impl<T> FileTree<T> {
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Replaces any file that has this path.
    pub fn insert(&mut self, path: &Path, file: T) {
        self.0.insert(key_of(path), file);
    }

    pub fn get(&self, path: &Path) -> Option<&T> {
        self.0.get(&key_of(path))
    }

    pub fn file_count(&self) -> usize {
        self.0.len()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.get(path).is_some()
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        key_of(path).is_empty() || self.names_in(path).next().is_some()
    }

    /// The names of the files and folders that lie directly in a folder.
    pub fn names_in(&self, folder: &Path) -> impl Iterator<Item = &str> + use<'_, T> {
        let folder = key_of(folder) + "/";
        let mut from = Bound::Included(folder.clone());
        std::iter::from_fn(move || {
            let (key, _) = self.0.range((from.clone(), Bound::Unbounded)).next()?;
            let rest = key.strip_prefix(&folder)?;
            let name = rest.split('/').next()?;
            // The character 0 follows the slash, so this skips all that a subfolder holds.
            from =
                if name == rest { Bound::Excluded(key.clone()) } else { Bound::Included(format!("{folder}{name}0")) };
            Some(name)
        })
    }
}

fn key_of(path: &Path) -> String {
    path.iter().filter(|&name| name != ".").fold(String::new(), |key, name| key + "/" + &name.to_string_lossy())
}
