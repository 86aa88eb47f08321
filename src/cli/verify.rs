//! `gunkview verify`

use std::path::PathBuf;

use anyhow::Result;

use super::terminal::{self, Outcome};
use crate::verify;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder, or its GameDataFolder
    game_dir: PathBuf,
    /// Print JSON, with every check
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<Outcome> {
        let report = terminal::with_progress(|progress| verify::run(&[self.game_dir], progress))?;
        if self.json { terminal::print_json(&report) } else { terminal::print(report.lines()) }?;
        Ok(Outcome::findings_if(report.has_failed()))
    }
}
