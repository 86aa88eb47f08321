//! A tree of files that is not on disk: held in memory, or packed in a zip.

use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use zip::ZipArchive;

use super::{MOST_ENTRIES, within_limit};
use crate::support::blob::{Blob, BlobReader};
use crate::support::file_tree::FileTree;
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

pub enum MountContent {
    #[cfg(any(test, fuzzing))]
    InMemory(Arc<[u8]>),
    Packed(PackedEntry),
}

#[derive(Clone)]
pub struct PackedEntry {
    zip: Arc<Mutex<Zip>>,
    index: usize,
    size: u64,
}

pub struct Mount {
    root: PathBuf,
    canonical_root: PathBuf,
    pub files: FileTree<MountContent>,
}

impl Mount {
    fn without_root(files: FileTree<MountContent>) -> Self {
        Self { root: PathBuf::new(), canonical_root: PathBuf::new(), files }
    }

    #[cfg(any(test, fuzzing))]
    pub fn of_memory(files: impl IntoIterator<Item = (PathBuf, Arc<[u8]>)>) -> Self {
        let mut tree = FileTree::new();
        for (path, bytes) in files {
            tree.insert(&path, MountContent::InMemory(bytes));
        }
        Self::without_root(tree)
    }

    pub fn is_zip(file: &dyn Blob) -> bool {
        file.read_start(4).is_ok_and(|magic| matches!(&magic[..], b"PK\x03\x04" | b"PK\x05\x06"))
    }

    pub fn of_zip(file: Box<dyn Blob>, root: PathBuf, canonical_root: PathBuf) -> io::Result<Self> {
        Ok(Self { root, canonical_root, ..Self::of_packed(BufReader::new(BlobReader::new(file)))? })
    }

    pub fn of_packed(packed: impl Read + Seek + Send + 'static) -> io::Result<Self> {
        let damaged = |error| io::Error::other(format!("a zip that is damaged or cut short ({error})"));
        let archive = ZipArchive::new(Box::new(packed) as Box<dyn Packed>).map_err(damaged)?;
        if archive.len() > MOST_ENTRIES {
            let [count, limit] = [archive.len(), MOST_ENTRIES].map(grouped);
            return Err(io::Error::other(format!("its {count} entries are over the limit of {limit}")));
        }
        let zip = Arc::new(Mutex::new(Zip { archive, unpacked_bytes: 0 }));
        let mut files = FileTree::new();
        let archive = &zip.lock().unwrap_or_else(PoisonError::into_inner).archive;
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(damaged)?;
            if let Some(path) = entry.name().ok().and_then(|name| path_of_entry(&name))
                && !files.is_file(&path)
            {
                files.insert(&path, MountContent::Packed(PackedEntry { zip: zip.clone(), index, size: entry.size() }));
            }
        }
        Ok(Self::without_root(files))
    }

    pub fn canonical_root(&self) -> &Path {
        &self.canonical_root
    }

    /// The path relative to this mount, or `None` if it lies outside.
    pub fn inner_path<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let inner = path.strip_prefix(&self.root).or_else(|_| path.strip_prefix(&self.canonical_root)).ok()?;
        Some(inner.strip_prefix(".").unwrap_or(inner))
    }

    pub fn open(&self, inner: &Path) -> io::Result<Box<dyn Blob>> {
        match self.files.get(inner).ok_or(io::ErrorKind::NotFound)? {
            #[cfg(any(test, fuzzing))]
            MountContent::InMemory(bytes) => Ok(Box::new(bytes.clone())),
            MountContent::Packed(entry) => {
                within_limit(entry.size, MOST_UNPACKED_BYTES)?;
                Ok(Box::new(PackedBlob { entry: entry.clone(), whole: OnceLock::new() }))
            }
        }
    }
}

/// Drops roots, drives and `..` from an entry's name, so that it cannot lead out of the zip. Returns `None` for a
/// folder, and for the metadata that macOS adds.
fn path_of_entry(name: &str) -> Option<PathBuf> {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let parts: Vec<&str> =
        name.split(SEPARATORS).filter(|part| !matches!(*part, "" | "." | "..") && !part.contains(':')).collect();
    let is_wanted = !name.ends_with(SEPARATORS) && *parts.first()? != "__MACOSX";
    is_wanted.then(|| parts.join("/").into())
}

struct PackedBlob {
    entry: PackedEntry,
    /// A deflated stream cannot be entered in the middle, so the first read at an offset unpacks all of it.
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
