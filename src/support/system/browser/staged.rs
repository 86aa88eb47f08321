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

    /// Several files come as one zip, since browsers ask before a page saves many files.
    pub fn commit_all(files: Vec<Self>, _obsolete: &[PathBuf]) -> Result<Vec<PathBuf>> {
        match &files[..] {
            [] => {}
            [only] => download(&name_of(&only.destination), &only.bytes),
            [first, ..] => {
                let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
                for file in &files {
                    zip.start_file(name_of(&file.destination), zip::write::SimpleFileOptions::DEFAULT)?;
                    zip.write_all(&file.bytes)?;
                }
                download(&format!("{}.zip", stem_of(&first.destination)), zip.finish()?.get_ref());
            }
        }
        Ok(files.into_iter().map(|file| file.destination).collect())
    }

    /// The browser itself renames a download whose name is taken.
    pub fn commit_under_free_name(self) -> Result<PathBuf> {
        self.commit()
    }
}
