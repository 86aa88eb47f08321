//! Files that wait under a temporary name beside their destination.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use tempfile::{NamedTempFile, TempPath};

use crate::support::paths::folder_of;

/// The temporary files that exist. A signal runs no destructors, so its handler has to find them here.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes every staged file and ends the process. The lock keeps other threads from making more meanwhile.
pub fn abandon_all_and_exit(status: i32) -> ! {
    let paths = unfinished();
    for path in paths.iter() {
        let _ = std::fs::remove_file(path);
    }
    std::process::exit(status)
}

/// A path's place in [`UNFINISHED`].
struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        unfinished().remove(&self.0);
    }
}

fn create_listed(folder: &Path) -> io::Result<(NamedTempFile, Listing)> {
    let mut builder = tempfile::Builder::new();
    // Temporary files are private by default; this one should follow the umask like any other.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut paths = unfinished();
    std::fs::create_dir_all(folder)?;
    let file = builder.prefix(".gunkview").tempfile_in(folder)?;
    paths.insert(file.path().to_owned());
    let listing = Listing(file.path().to_owned());
    Ok((file, listing))
}

/// A complete file under a temporary name beside its destination. Dropping it leaves nothing behind.
pub struct StagedFile {
    temporary: TempPath,
    destination: PathBuf,
    listing: Listing,
}

impl StagedFile {
    pub fn write(destination: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Self> {
        let attempt = || {
            let (file, listing) = create_listed(folder_of(destination))?;
            let mut out = BufWriter::new(file);
            fill(&mut out)?;
            let temporary = out.into_inner().map_err(io::Error::from)?.into_temp_path();
            anyhow::Ok(Self { temporary, destination: destination.to_owned(), listing })
        };
        attempt().with_context(|| cannot_write(destination))
    }

    pub fn destination(&self) -> &Path {
        &self.destination
    }

    /// For another program to write into.
    pub fn temporary_path(&self) -> &Path {
        &self.temporary
    }

    /// An interruption waits until all have their names.
    pub fn commit_all(files: Vec<Self>) -> Result<Vec<PathBuf>> {
        let (moves, _listings): (Vec<_>, Vec<_>) =
            files.into_iter().map(|file| ((file.temporary, file.destination), file.listing)).unzip();
        let _uninterrupted = unfinished();
        let rename = |(temporary, destination): (TempPath, PathBuf)| {
            let renamed = temporary.persist(&destination).map_err(|failure| failure.error);
            renamed.with_context(|| cannot_write(&destination))?;
            Ok(destination)
        };
        moves.into_iter().map(rename).collect()
    }

    /// Takes the destination's name or, while that exists, `name-2`, `name-3` and so on.
    pub fn commit_under_free_name(self) -> Result<PathBuf> {
        let Self { mut temporary, destination, listing: _listing } = self;
        let stem = destination.file_stem().unwrap_or_default().to_string_lossy();
        let extension = destination.extension().unwrap_or_default().to_string_lossy();
        let (mut candidate, mut number) = (destination.clone(), 1u64);
        loop {
            match temporary.persist_noclobber(&candidate) {
                Ok(()) => return Ok(candidate),
                Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => temporary = failure.path,
                Err(failure) => return Err(failure.error).with_context(|| cannot_write(&candidate)),
            }
            number += 1;
            candidate.set_file_name(format!("{stem}-{number}.{extension}"));
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::paths::name_of;

    #[test]
    fn a_failed_write_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let failing = |out: &mut dyn Write| Ok(out.write_all(b"half").and(Err(io::Error::other("disk full")))?);
        assert!(StagedFile::write(&folder.path().join("a.obj"), failing).is_err());
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }

    #[test]
    fn a_free_name_never_replaces_a_file() {
        let folder = tempfile::tempdir().unwrap();
        let wanted = folder.path().join("shot.png");
        let saved = [b"1", b"2", b"3"].map(|bytes| StagedFile::bytes(&wanted, bytes).unwrap().commit_under_free_name());
        assert_eq!(saved.map(|path| name_of(&path.unwrap())), ["shot.png", "shot-2.png", "shot-3.png"]);
        assert_eq!(std::fs::read(wanted).unwrap(), b"1");
    }
}
