//! A tree of files that is not on disk: held in memory, or packed in a zip.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Read, Seek};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use zip::ZipArchive;

use super::blob::{Blob, Stream};
use super::{MOST_ENTRIES, within_limit};
use crate::support::text::grouped;

/// Retail level 0, the largest file that a mod could hold, is about a quarter of this.
const MOST_UNPACKED_BYTES: u64 = 512 << 20;
const MOST_UNPACKED_BYTES_IN_ALL: u64 = 2 << 30;

trait Packed: Read + Seek + Send {}
impl<T: Read + Seek + Send> Packed for T {}

struct Zip {
    archive: ZipArchive<Box<dyn Packed>>,
    unpacked_bytes: u64,
}

enum MountContent {
    #[cfg(any(test, fuzzing, target_family = "wasm"))]
    Whole(Arc<dyn Blob>),
    Packed(PackedEntry),
}

#[derive(Clone)]
struct PackedEntry {
    zip: Arc<Mutex<Zip>>,
    index: usize,
    size: u64,
}

#[derive(Default)]
pub struct Mount {
    root: PathBuf,
    canonical_root: PathBuf,
    /// By [`key_of`] their paths. Folders are only implied, so a deep path costs no more than its letters.
    files: BTreeMap<String, MountContent>,
}

impl Mount {
    #[cfg(any(test, fuzzing))]
    pub fn of_memory(files: impl IntoIterator<Item = (PathBuf, Arc<[u8]>)>) -> Self {
        let mut mount = Self::default();
        for (path, bytes) in files {
            mount.add_whole(&path, Arc::new(bytes));
        }
        mount
    }

    #[cfg(any(test, fuzzing, target_family = "wasm"))]
    pub fn add_whole(&mut self, path: &Path, file: Arc<dyn Blob>) {
        self.files.insert(key_of(path), MountContent::Whole(file));
    }

    pub fn is_zip(file: &dyn Blob) -> bool {
        file.read_start(4).is_ok_and(|magic| matches!(&magic[..], b"PK\x03\x04" | b"PK\x05\x06"))
    }

    pub fn of_zip(file: Box<dyn Blob>, root: PathBuf, canonical_root: PathBuf) -> io::Result<Self> {
        Ok(Self { root, canonical_root, ..Self::of_packed(BufReader::new(Stream::of(file)))? })
    }

    pub fn of_packed(packed: impl Read + Seek + Send + 'static) -> io::Result<Self> {
        let damaged = |error| io::Error::other(format!("a zip that is damaged or cut short ({error})"));
        let archive = ZipArchive::new(Box::new(packed) as Box<dyn Packed>).map_err(damaged)?;
        if archive.len() > MOST_ENTRIES {
            let [count, limit] = [archive.len(), MOST_ENTRIES].map(grouped);
            return Err(io::Error::other(format!("its {count} entries are over the limit of {limit}")));
        }
        let zip = Arc::new(Mutex::new(Zip { archive, unpacked_bytes: 0 }));
        let mut mount = Self::default();
        let archive = &zip.lock().unwrap_or_else(PoisonError::into_inner).archive;
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(damaged)?;
            if let Some(key) = entry.name().ok().and_then(|name| key_of_entry(&name)) {
                let content = MountContent::Packed(PackedEntry { zip: zip.clone(), index, size: entry.size() });
                mount.files.entry(key).or_insert(content);
            }
        }
        Ok(mount)
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub fn canonical_root(&self) -> &Path {
        &self.canonical_root
    }

    /// `None` for a path outside it.
    pub fn inner_path<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let inner = path.strip_prefix(&self.root).or_else(|_| path.strip_prefix(&self.canonical_root)).ok()?;
        Some(inner.strip_prefix(".").unwrap_or(inner))
    }

    pub fn is_file(&self, inner: &Path) -> bool {
        self.files.contains_key(&key_of(inner))
    }

    pub fn is_folder(&self, inner: &Path) -> bool {
        key_of(inner).is_empty() || self.names_in(inner).next().is_some()
    }

    pub fn names_in(&self, inner: &Path) -> impl Iterator<Item = &str> + use<'_> {
        let folder = key_of(inner) + "/";
        let mut from = Bound::Included(folder.clone());
        std::iter::from_fn(move || {
            let (key, _) = self.files.range((from.clone(), Bound::Unbounded)).next()?;
            let rest = key.strip_prefix(&folder)?;
            let name = rest.split('/').next()?;
            // The character 0 follows the slash, so this skips all that a subfolder holds.
            from =
                if name == rest { Bound::Excluded(key.clone()) } else { Bound::Included(format!("{folder}{name}0")) };
            Some(name)
        })
    }

    pub fn open(&self, inner: &Path) -> io::Result<Box<dyn Blob>> {
        match self.files.get(&key_of(inner)).ok_or(io::ErrorKind::NotFound)? {
            #[cfg(any(test, fuzzing, target_family = "wasm"))]
            MountContent::Whole(file) => Ok(Box::new(file.clone())),
            MountContent::Packed(entry) => {
                within_limit(entry.size, MOST_UNPACKED_BYTES)?;
                Ok(Box::new(PackedBlob { entry: entry.clone(), whole: OnceLock::new() }))
            }
        }
    }
}

/// A slash before each name.
fn key_of(path: &Path) -> String {
    path.iter().filter(|&name| name != ".").fold(String::new(), |key, name| key + "/" + &name.to_string_lossy())
}

/// An entry's name is only a name: roots, drives and `..` lead nowhere else. `None` for a folder, and for what
/// macOS adds to a zip.
fn key_of_entry(name: &str) -> Option<String> {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let parts: Vec<&str> =
        name.split(SEPARATORS).filter(|part| !matches!(*part, "" | "." | "..") && !part.contains(':')).collect();
    let is_wanted = !name.ends_with(SEPARATORS) && *parts.first()? != "__MACOSX";
    is_wanted.then(|| format!("/{}", parts.join("/")))
}

struct PackedBlob {
    entry: PackedEntry,
    /// A deflated stream cannot be entered in the middle.
    whole: OnceLock<Result<Arc<[u8]>, String>>,
}

impl Blob for PackedBlob {
    fn size(&self) -> u64 {
        self.entry.size
    }

    fn read_at(&self, offset: usize, length: usize) -> io::Result<Vec<u8>> {
        let unpack = || self.read_start(self.entry.size as usize).map(Arc::from).map_err(|error| error.to_string());
        self.whole.get_or_init(unpack).clone().map_err(io::Error::other)?.read_at(offset, length)
    }

    fn read_start(&self, length: usize) -> io::Result<Vec<u8>> {
        let mut zip = self.entry.zip.lock().unwrap_or_else(PoisonError::into_inner);
        zip.unpacked_bytes += length as u64;
        within_limit(zip.unpacked_bytes, MOST_UNPACKED_BYTES_IN_ALL)?;
        // One byte more than the whole reaches the end of the stream, where its checksum is tested.
        let is_whole = length as u64 == self.entry.size;
        let mut bytes = Vec::new();
        zip.archive.by_index(self.entry.index)?.take(length as u64 + u64::from(is_whole)).read_to_end(&mut bytes)?;
        if bytes.len() != length {
            return Err(io::Error::other(format!(
                "it does not unpack to the {} bytes that it claims",
                self.entry.size
            )));
        }
        Ok(bytes)
    }
}
