//! `gunkview export`

use std::path::PathBuf;

use anyhow::Result;

use super::input::{AtSavePoint, Input, Loaded};
use super::terminal;
use crate::export::{Export, Format};
use crate::scene::Kind;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[arg(long)]
    format: Format,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// What a map marks, such as character,console [default: characters, consoles, doors and pickups]
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    kinds: Option<Vec<Kind>>,
    #[command(flatten)]
    at: AtSavePoint,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Loaded { name, world, .. } = self.input.load()?;
        let mut export = Export::new(self.format, self.output);
        export.kinds = self.kinds.unwrap_or(export.kinds);
        let written =
            terminal::with_progress(|progress| export.write(&world, &self.at.state(&world), &name, progress))?;
        terminal::print(written.iter().map(|path| path.display().to_string()))
    }
}
