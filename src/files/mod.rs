//! Named bytes: on disk, in memory or in a zip. This is the one place that touches a disk to read a level.
//!
//! A zip is mounted at its own path, so `mod.zip/oni/AKEVyard.oni` is a file like any other.

mod mount;

use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use self::mount::Mount;
pub use crate::support::blob::Blob;
use crate::support::paths::{folder_of, name_of};
use crate::support::system::files as disk;
use crate::support::text::grouped;

/// A larger file is not read whole.
const MOST_BYTES: u64 = 1 << 30;
/// The limit on the entries of a search or a zip. A lone file may lie in a home folder, which is not to be searched to
/// its end. The whole of Oni is 17,000 files.
pub const MOST_ENTRIES: usize = 100_000;

#[derive(Debug, thiserror::Error)]
#[error("cannot open {}: {cause}", path.display())]
pub struct FileError {
    path: PathBuf,
    cause: io::Error,
}

pub type Result<T> = std::result::Result<T, FileError>;

fn at<T>(path: &Path, result: io::Result<T>) -> Result<T> {
    result.map_err(|cause| FileError { path: path.to_owned(), cause })
}

#[derive(Clone)]
pub struct Files {
    mounts: Vec<Arc<Mount>>,
    has_disk: bool,
    opened: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Files {
    pub fn disk() -> Self {
        Self { mounts: Vec::new(), has_disk: true, opened: Arc::default() }
    }

    /// Holds only the given files, and sees nothing of the disk.
    #[cfg(any(test, fuzzing))]
    pub fn in_memory(files: impl IntoIterator<Item = (PathBuf, Arc<[u8]>)>) -> Self {
        Self { mounts: vec![Arc::new(Mount::of_memory(files))], has_disk: false, ..Self::disk() }
    }

    /// The same files, but what is opened through the copy is not watched for changes.
    pub fn unwatched(&self) -> Self {
        Self { opened: Arc::default(), ..self.clone() }
    }

    /// The disk, with any zips on it that are already mounted.
    pub fn with_disk(&self) -> Self {
        Self {
            mounts: if self.has_disk { self.mounts.clone() } else { Vec::new() },
            has_disk: true,
            opened: self.opened.clone(),
        }
    }

    /// Holds only the files of a zip in memory, and sees nothing of the disk.
    pub fn in_zip(bytes: io::Cursor<impl AsRef<[u8]> + Send + 'static>) -> io::Result<Self> {
        Ok(Self { mounts: vec![Arc::new(Mount::of_packed(bytes)?)], has_disk: false, ..Self::disk() })
    }

    /// Returns the path as it is really spelled, and mounts the zip that it names or leads into.
    pub fn reach(&mut self, path: &Path) -> Result<PathBuf> {
        let mut reached = PathBuf::new();
        for component in path.components() {
            let typed = reached.join(component);
            reached = if self.exists(&typed) {
                typed
            } else {
                match self.find(folder_of(&typed), &name_of(&typed)) {
                    Some(found) => reached.join(name_of(&found)),
                    None => return Ok(path.to_owned()),
                }
            };
            self.mount_if_zip(&reached)?;
        }
        Ok(reached)
    }

    /// Makes a zip appear as a folder, even if it lies in another zip. Any other file is left as it is.
    pub fn mount_if_zip(&mut self, path: &Path) -> Result<()> {
        let file = self.is_file(path).then(|| self.unwatched().open(path).ok()).flatten();
        if let Some(file) = file.filter(|file| Mount::is_zip(&**file)) {
            self.note_opened(path);
            let mount = at(path, Mount::of_zip(file, path.to_owned(), self.canonical(path)))?;
            self.mounts.push(mount.into());
        }
        Ok(())
    }

    /// How many files the mounted zips hold.
    pub fn packed_count(&self) -> usize {
        self.mounts.iter().map(|mount| mount.files.file_count()).sum()
    }

    /// The mount that holds a path, and the path within it. Of nested zips, the innermost was mounted last.
    fn mount_of<'a>(&self, path: &'a Path) -> Option<(&Arc<Mount>, &'a Path)> {
        self.mounts.iter().rev().find_map(|mount| Some((mount, mount.inner_path(path)?)))
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.mount_of(path)
            .map_or_else(|| self.has_disk && disk::is_file(path), |(mount, inner)| mount.files.is_file(inner))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.mount_of(path)
            .map_or_else(|| self.has_disk && disk::is_folder(path), |(mount, inner)| mount.files.is_folder(inner))
    }

    /// False for a path in a zip or in memory, where there are no symbolic links.
    pub fn is_on_disk(&self, path: &Path) -> bool {
        self.has_disk && self.mount_of(path).is_none()
    }

    /// Whether a folder is only made up, to hold files that were handed over together.
    pub fn is_drop(&self, folder: &Path) -> bool {
        self.is_on_disk(folder) && disk::is_drop(folder)
    }

    fn exists(&self, path: &Path) -> bool {
        self.is_file(path) || self.is_folder(path)
    }

    /// The absolute path without links or `..`, so that its ancestors are the folders that really hold it.
    pub fn canonical(&self, path: &Path) -> PathBuf {
        match self.mount_of(path) {
            Some((mount, inner)) => mount.canonical_root().join(inner),
            None => disk::canonical(path),
        }
    }

    /// Lists a folder in order of name. Of names that differ only in letter case, only the first is listed.
    pub fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut paths: Vec<PathBuf> = match self.mount_of(folder) {
            Some((mount, inner)) => mount.files.names_in(inner).map(|name| folder.join(name)).collect(),
            None if self.has_disk => at(folder, disk::list(folder))?,
            None => Vec::new(),
        };
        paths.sort();
        let mut seen = BTreeSet::new();
        paths.retain(|path| seen.insert(name_of(path).to_lowercase()));
        Ok(paths)
    }

    /// Like [`Self::list`], but a folder that cannot be listed counts as empty.
    pub fn entries(&self, folder: &Path) -> Vec<PathBuf> {
        self.list(folder).unwrap_or_default()
    }

    /// The entry called `name` in any letter case, preferring an exact match.
    pub fn find(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let exact = folder.join(name);
        let wanted = name.to_lowercase();
        if self.exists(&exact) {
            return Some(exact);
        }
        self.entries(folder).into_iter().find(|path| name_of(path).to_lowercase() == wanted)
    }

    pub fn descend(&self, folder: &Path, names: &[&str]) -> Option<PathBuf> {
        names.iter().try_fold(folder.to_owned(), |folder, name| self.find(&folder, name))
    }

    /// The files in a folder and those below it, shallow ones first. Links to folders are not followed.
    pub fn under(&self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        let mut found = Vec::new();
        let mut visited = 0;
        let mut pending = VecDeque::from([(folder.to_owned(), depth)]);
        while let Some((folder, depth)) = pending.pop_front().filter(|_| visited < MOST_ENTRIES) {
            for path in self.entries(&folder) {
                visited += 1;
                if !self.is_folder(&path) {
                    found.push(path);
                } else if depth > 1 && !path.is_symlink() {
                    pending.push_back((path, depth - 1));
                }
            }
        }
        found
    }

    /// Opens a file for reading in parts.
    pub fn open(&self, path: &Path) -> Result<Box<dyn Blob>> {
        match self.mount_of(path) {
            Some((mount, inner)) => at(path, mount.open(inner)),
            None if self.has_disk => {
                self.note_opened(path);
                at(path, disk::open(path))
            }
            None => at(path, Err(io::ErrorKind::NotFound.into())),
        }
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let blob = self.open(path)?;
        at(path, within_limit(blob.size(), MOST_BYTES).and_then(|()| blob.read_start(blob.size() as usize)))
    }

    /// Reads at most `length` bytes from the start of a file.
    pub fn read_start(&self, path: &Path, length: usize) -> Result<Vec<u8>> {
        let blob = self.open(path)?;
        at(path, blob.read_start(blob.size().min(length as u64) as usize))
    }

    /// Records that the level depends on a file or folder, so that a change to it reloads the level.
    pub fn note_opened(&self, path: &Path) {
        if self.is_on_disk(path) {
            self.opened.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
        }
    }

    /// The files and folders on disk that the level depends on.
    pub fn opened(&self) -> BTreeSet<PathBuf> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

fn within_limit(bytes: u64, limit: u64) -> io::Result<()> {
    if bytes > limit {
        let [bytes, limit] = [bytes, limit].map(|count| grouped(count as usize));
        return Err(io::Error::other(format!("{bytes} bytes are over the limit of {limit}")));
    }
    Ok(())
}
