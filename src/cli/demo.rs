//! `gunkview demo`

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::terminal;
use crate::support::files::{StagedFile, find_entry};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for level0_Final and level1_Final
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let files = crate::demo::files()?.named();
        for (name, bytes) in files {
            if let Some(existing) =
                find_entry(&self.output, name).filter(|path| std::fs::read(path).ok().as_deref() != Some(bytes))
            {
                bail!(
                    "{} exists and may be a game file, so nothing was written; choose an empty folder",
                    existing.display()
                );
            }
        }
        let staged = files
            .map(|(name, bytes)| StagedFile::bytes(&self.output.join(name), bytes))
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        let written = staged.into_iter().map(StagedFile::commit).collect::<Result<Vec<_>>>()?;
        terminal::print(written.iter().map(|path| path.display().to_string()))
    }
}
