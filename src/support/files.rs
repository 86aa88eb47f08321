//! Writing files whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use image::{ImageEncoder, RgbaImage, codecs::png::PngEncoder};
use tempfile::TempPath;

/// A complete file under a temporary name beside its destination. Dropping it leaves nothing behind.
pub struct StagedFile {
    temporary: TempPath,
    destination: PathBuf,
}

impl StagedFile {
    pub fn write(destination: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        let attempt = || {
            let folder = folder_of(destination);
            std::fs::create_dir_all(folder)?;
            let mut builder = tempfile::Builder::new();
            // Temporary files are private by default; this one should follow the umask like any other.
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            let mut out = BufWriter::new(builder.prefix(".gunkview").tempfile_in(folder)?);
            fill(&mut out)?;
            io::Result::Ok(out.into_inner()?.into_temp_path())
        };
        let temporary = attempt().with_context(|| cannot_write(destination))?;
        Ok(Self { temporary, destination: destination.to_owned() })
    }

    pub fn bytes(destination: &Path, bytes: &[u8]) -> Result<Self> {
        Self::write(destination, |out| out.write_all(bytes))
    }

    pub fn png(destination: &Path, picture: &RgbaImage) -> Result<Self> {
        Self::write(destination, |out| encode_png(picture, out))
    }

    pub fn destination(&self) -> &Path {
        &self.destination
    }

    /// Replaces whatever has the destination's name.
    pub fn commit(self) -> Result<PathBuf> {
        let Self { temporary, destination } = self;
        temporary.persist(&destination).map_err(|failure| failure.error).with_context(|| cannot_write(&destination))?;
        Ok(destination)
    }

    /// Takes the destination's name or, while that exists, `name-2`, `name-3` and so on.
    pub fn commit_under_free_name(self) -> Result<PathBuf> {
        let Self { mut temporary, destination } = self;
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

pub fn encode_png(picture: &RgbaImage, out: &mut dyn Write) -> io::Result<()> {
    PngEncoder::new(out)
        .write_image(picture, picture.width(), picture.height(), image::ExtendedColorType::Rgba8)
        .map_err(io::Error::other)
}

/// The folder that holds `file`, also for a bare file name.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// What `folder` holds, in order of name; nothing if it cannot be listed.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The entry called `name` in any letter case, preferring an exact match.
pub fn find_entry(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let wanted = name.to_lowercase();
    entries(folder).into_iter().find(|path| name_of(path).to_lowercase() == wanted)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let failing = |out: &mut dyn Write| out.write_all(b"half").and(Err(io::Error::other("disk full")));
        assert!(StagedFile::write(&folder.path().join("a.obj"), failing).is_err());
        assert!(entries(folder.path()).is_empty());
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
