//! Files that wait under a temporary name beside their destination.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, ChildStdin, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail};
use tempfile::{NamedTempFile, TempPath};

use crate::support::paths::folder_of;

/// The temporary files that exist, each with the program that is writing it, if any. A signal runs no destructors, so
/// its handler has to find them here.
type Unfinished = BTreeMap<PathBuf, Option<Child>>;
static UNFINISHED: Mutex<Unfinished> = Mutex::new(BTreeMap::new());

fn unfinished() -> MutexGuard<'static, Unfinished> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes every staged file, and then ends the process. The lock keeps other threads from making more meanwhile.
pub fn abandon_all(exit: fn() -> !) -> ! {
    let mut files = unfinished();
    for (path, writer) in files.iter_mut() {
        // The writer is ended first, or it could create the file again.
        if let Some(writer) = writer {
            let _ = writer.kill().and_then(|()| writer.wait());
        }
        let _ = std::fs::remove_file(path);
    }
    exit()
}

/// Takes a path out of [`UNFINISHED`] when it is dropped.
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
    paths.insert(file.path().to_owned(), None);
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

    /// The path that another program can write to.
    pub fn temporary_path(&self) -> &Path {
        &self.temporary
    }

    /// Starts a program that fills the file. The command must pipe its input and its errors, which are returned.
    pub fn start_writer(&self, mut command: Command) -> io::Result<(ChildStdin, ChildStderr)> {
        // A terminal's signals then reach only this process, which decides for both.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        // A window has no console, and Windows would open one for the writer.
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        let mut files = unfinished();
        let mut writer = command.spawn()?;
        let pipes = writer.stdin.take().zip(writer.stderr.take());
        files.insert(self.listing.0.clone(), Some(writer));
        pipes.ok_or(io::ErrorKind::BrokenPipe.into())
    }

    /// A signal handler has to wait for this call, so make it only once the writer has closed its pipes.
    pub fn wait_for_writer(&self) -> io::Result<ExitStatus> {
        let mut files = unfinished();
        files.get_mut(&self.listing.0).and_then(Option::take).ok_or(io::ErrorKind::NotFound)?.wait()
    }

    /// A signal handler has to wait until every file has its name and the obsolete files are gone.
    pub fn commit_all(files: Vec<Self>, obsolete: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let (moves, _listings): (Vec<_>, Vec<_>) =
            files.into_iter().map(|file| ((file.temporary, file.destination), file.listing)).unzip();
        let _uninterrupted = unfinished();
        let rename = |(temporary, destination): (TempPath, PathBuf)| {
            let renamed = temporary.persist(&destination).map_err(|failure| failure.error);
            renamed.with_context(|| cannot_write(&destination))?;
            Ok(destination)
        };
        let written = moves.into_iter().map(rename).collect::<Result<_>>()?;
        for path in obsolete {
            std::fs::remove_file(path).with_context(|| format!("cannot remove the earlier {}", path.display()))?;
        }
        Ok(written)
    }

    /// Writes files at their paths within `folder`. Neither a failure nor an obsolete file leaves an empty folder.
    pub fn commit_tree(
        folder: &Path,
        _zip_stem: &str,
        files: &[(PathBuf, Vec<u8>)],
        obsolete: &[PathBuf],
    ) -> Result<Vec<PathBuf>> {
        let paths: Vec<PathBuf> = files.iter().map(|(path, _)| folder.join(path)).collect();
        if let Some(blocked) = paths.iter().find(|path| path.is_dir()) {
            bail!("{}: a folder has that name", cannot_write(blocked));
        }
        let made = paths.iter().flat_map(|path| path.ancestors().skip(1).take_while(|place| !place.exists()));
        let emptied = obsolete.iter().flat_map(|path| path.ancestors().skip(1).take_while(|&place| place != folder));
        let perhaps_empty: BTreeSet<&Path> = made.chain(emptied).collect();

        let staged = paths.iter().zip(files).map(|(path, (_, bytes))| Self::bytes(path, bytes));
        let written = staged.collect::<Result<_>>().and_then(|staged| Self::commit_all(staged, obsolete));
        for place in perhaps_empty.into_iter().rev() {
            // This fails for a folder that holds anything.
            let _ = std::fs::remove_dir(place);
        }
        written
    }

    /// Takes the destination's name or, while that exists, `name-2`, `name-3` and so on.
    pub fn commit_under_free_name(self) -> Result<PathBuf> {
        let Self { mut temporary, destination, listing: _listing } = self;
        let stem = destination.file_stem().unwrap_or_default().to_string_lossy();
        let extension = destination.extension().unwrap_or_default().to_string_lossy();
        let mut candidate = destination.clone();
        let mut number = 1u64;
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
