//! What stands for the disk in a browser: the files that the user has handed to the page.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use super::Blob;
use super::mount::Mount;

static TREE: LazyLock<Mutex<Mount>> = LazyLock::new(Mutex::default);

fn tree() -> MutexGuard<'static, Mount> {
    TREE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn offer(path: PathBuf, file: Arc<dyn Blob>) {
    tree().add_whole(&path, file);
}

pub fn is_file(path: &Path) -> bool {
    tree().is_file(&canonical(path))
}

pub fn is_folder(path: &Path) -> bool {
    tree().is_folder(&canonical(path))
}

/// The page puts each batch of files in a folder of its own.
pub fn is_drop(folder: &Path) -> bool {
    canonical(folder).iter().count() == 1
}

pub fn canonical(path: &Path) -> PathBuf {
    path.strip_prefix(".").unwrap_or(path).to_owned()
}

pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    Ok(tree().names_in(&canonical(folder)).map(|name| folder.join(name)).collect())
}

pub fn open(path: &Path) -> io::Result<Box<dyn Blob>> {
    tree().open(&canonical(path))
}
