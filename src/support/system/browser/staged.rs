//! Files that wait in memory, and are then handed to the browser to save.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStderr, ChildStdin, Command, ExitStatus};

use anyhow::Result;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::support::paths::{name_of, stem_of};

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    fn download(name: &str, bytes: &[u8]);
}

pub struct StagedFile {
    destination: PathBuf,
    bytes: Vec<u8>,
}

impl StagedFile {
    pub fn write(destination: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Self> {
        let mut bytes = Vec::new();
        fill(&mut bytes)?;
        Ok(Self { destination: name_of(destination).into(), bytes })
    }

    pub fn destination(&self) -> &Path {
        &self.destination
    }

    pub fn temporary_path(&self) -> &Path {
        &self.destination
    }

    /// A browser cannot start another program.
    pub fn start_writer(&self, _: Command) -> io::Result<(ChildStdin, ChildStderr)> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn wait_for_writer(&self) -> io::Result<ExitStatus> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn commit_all(files: Vec<Self>, obsolete: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let zip_stem = files.first().map(|first| stem_of(&first.destination)).unwrap_or_default();
        let files: Vec<_> = files.into_iter().map(|file| (file.destination, file.bytes)).collect();
        Self::commit_tree(Path::new(""), &zip_stem, &files, obsolete)
    }

    /// Several files come as one zip, since browsers ask before a page saves many files. A zip also keeps folders.
    pub fn commit_tree(
        _folder: &Path,
        zip_stem: &str,
        files: &[(PathBuf, Vec<u8>)],
        _obsolete: &[PathBuf],
    ) -> Result<Vec<PathBuf>> {
        match files {
            [] => {}
            [(path, bytes)] if path.iter().count() == 1 => download(&name_of(path), bytes),
            _ => {
                let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
                for (path, bytes) in files {
                    zip.start_file(path.display().to_string(), zip::write::SimpleFileOptions::DEFAULT)?;
                    zip.write_all(bytes)?;
                }
                download(&format!("{zip_stem}.zip"), zip.finish()?.get_ref());
            }
        }
        Ok(files.iter().map(|(path, _)| path.clone()).collect())
    }

    /// The browser itself renames a download whose name is taken.
    pub fn commit_under_free_name(self) -> Result<PathBuf> {
        self.commit()
    }
}
