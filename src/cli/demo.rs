//! `gunkview demo` writes the built-in level as game files. It never replaces a file that has other contents.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::terminal;
use crate::files::Files;
use crate::support::staged::StagedFile;

#[derive(clap::Args)]
pub struct DemoArguments {
    /// The folder for level0_Final, level1_Final and the scripts' IGMD
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl DemoArguments {
    pub fn run(self) -> Result<()> {
        let files = crate::demo::bake_files()?.named();
        for (name, bytes) in &files {
            let parts: Vec<&str> = name.iter().filter_map(|part| part.to_str()).collect();
            let disk = Files::disk();
            if let Some(existing) =
                disk.descend(&self.output, &parts).filter(|path| disk.read(path).ok().as_deref() != Some(bytes))
            {
                bail!(
                    "{} exists and may be a game file, so nothing was written; choose an empty folder",
                    existing.display()
                );
            }
        }
        let staged = files.iter().map(|(name, bytes)| StagedFile::bytes(&self.output.join(name), bytes));
        let written = StagedFile::commit_all(staged.collect::<Result<_>>()?, &[])?;
        terminal::print(written.iter().map(|path| path.display().to_string()))
    }
}
