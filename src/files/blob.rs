//! One open file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

pub trait Blob: Send + Sync {
    fn size(&self) -> u64;

    fn read_at(&self, offset: usize, length: usize) -> io::Result<Vec<u8>>;

    /// For a packed file, this spares unpacking the rest and keeping it.
    fn read_start(&self, length: usize) -> io::Result<Vec<u8>> {
        self.read_at(0, length)
    }
}

impl Blob for std::sync::Arc<[u8]> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: usize, length: usize) -> io::Result<Vec<u8>> {
        let part = self.get(offset..).and_then(|rest| rest.get(..length));
        part.map(<[u8]>::to_vec).ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
    }
}

/// It is not mapped: a compiler that truncates a mapped file would kill the viewer with SIGBUS.
pub struct DiskBlob {
    file: Mutex<File>,
    size: u64,
}

impl DiskBlob {
    pub fn open(path: &Path) -> io::Result<Self> {
        // Opening a pipe would wait for ever.
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        Ok(Self { file: Mutex::new(File::open(path)?), size: metadata.len() })
    }
}

impl Blob for DiskBlob {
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
