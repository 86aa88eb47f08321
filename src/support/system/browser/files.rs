//! The files that the user has handed to the page. They take the place of the disk.
//!
//! Only a worker is offered any, since only a worker may wait for a file to be read.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::support::blob::Blob;
use crate::support::file_tree::FileTree;

static OFFERED: Mutex<FileTree<Arc<dyn Blob>>> = Mutex::new(FileTree::new());

fn offered() -> MutexGuard<'static, FileTree<Arc<dyn Blob>>> {
    OFFERED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn offer(path: &Path, file: Arc<dyn Blob>) {
    offered().insert(path, file);
}

pub fn is_file(path: &Path) -> bool {
    offered().is_file(path)
}

pub fn is_folder(path: &Path) -> bool {
    offered().is_folder(path)
}

/// The page puts each batch of files in a top-level folder of its own.
pub fn is_drop(folder: &Path) -> bool {
    canonical(folder).iter().count() == 1
}

pub fn canonical(path: &Path) -> PathBuf {
    path.strip_prefix(".").unwrap_or(path).to_owned()
}

pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    Ok(offered().names_in(folder).map(|name| folder.join(name)).collect())
}

pub fn open(path: &Path) -> io::Result<Box<dyn Blob>> {
    let file = offered().get(path).cloned().ok_or(io::ErrorKind::NotFound)?;
    Ok(Box::new(file))
}
