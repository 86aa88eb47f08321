//! `gunkview export`

use std::path::PathBuf;

use anyhow::Result;

use super::input::{Input, Loaded};
use super::terminal;
use crate::export::{self, Format};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[arg(long)]
    format: Format,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Loaded { name, world } = self.input.load()?;
        let written =
            terminal::with_progress(|progress| export::write(&world, &name, self.format, &self.output, progress))?;
        terminal::print(written.iter().map(|path| path.display().to_string()))
    }
}
