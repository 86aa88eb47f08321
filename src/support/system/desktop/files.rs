//! Reading the disk.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::support::blob::Blob;

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// Dropped files keep their real paths on a desktop, so no folder is made up for them.
pub fn is_drop(_: &Path) -> bool {
    false
}

pub fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    Ok(folder.read_dir()?.flatten().map(|entry| entry.path()).collect())
}

pub fn open(path: &Path) -> io::Result<Box<dyn Blob>> {
    // Opening a pipe would wait for ever.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    Ok(Box::new(OpenFile { file: Mutex::new(File::open(path)?), size: metadata.len() }))
}

/// The file is not mapped into memory: a compiler that truncates a mapped file would kill the viewer with SIGBUS.
struct OpenFile {
    file: Mutex<File>,
    size: u64,
}

impl Blob for OpenFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: usize, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset as u64))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}
