//! `gunkview verify`

use std::path::PathBuf;

use anyhow::Result;

use super::terminal::{self, CommandOutcome};
use crate::verify;

#[derive(clap::Args)]
pub struct VerifyArguments {
    /// The game's folder, or its GameDataFolder
    game_dir: PathBuf,
    /// Print JSON, with every check
    #[arg(long)]
    json: bool,
}

impl VerifyArguments {
    pub fn run(self) -> Result<CommandOutcome> {
        let report = terminal::with_progress(|progress| verify::run(&[self.game_dir], progress))?;
        if self.json { terminal::print_json(&report) } else { terminal::print(report.lines()) }?;
        Ok(CommandOutcome::findings_if(report.has_failed()))
    }
}
