//! `gunkview edit`

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::input::InputOptions;
use super::terminal;
use crate::export::{ModFormat, SaveMod, SavedMod};

#[derive(clap::Args)]
#[command(mut_arg("edits", |argument| argument.required(true).help("The edits file whose changes are saved")))]
pub struct EditArguments {
    #[command(flatten)]
    input: InputOptions,
    /// The folder to write into, which must be clear of the files that are read
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// What to write [default: package for Oni, and otherwise file]
    #[arg(long)]
    format: Option<ModFormat>,
    /// The mod's name [default: that of DIR for a package, and Edits for a plug-in]
    #[arg(long)]
    name: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct EditReport {
    format: String,
    written: Vec<String>,
    removed: Vec<String>,
    notes: Vec<String>,
}

impl EditArguments {
    pub fn run(self) -> Result<()> {
        let options = self.input.choice.load_options()?;
        let source = self.input.entry()?.source;
        let format = self.format.or(ModFormat::all_for(&source.file).first().copied()).unwrap_or(ModFormat::File);
        let save = SaveMod { folder: self.output, format, name: self.name.unwrap_or_default() };
        let SavedMod { written, removed, notes, warnings } =
            terminal::with_progress(|progress| save.write(&source, &options, progress))?;
        terminal::warn(&warnings);
        let shown = |paths: Vec<PathBuf>| paths.iter().map(|path| path.display().to_string()).collect();
        let report = EditReport { format: format.name(), written: shown(written), removed: shown(removed), notes };
        if self.json {
            return terminal::print_json(&report);
        }
        terminal::print(&report.written)?;
        let removals =
            report.removed.iter().map(|path| format!("{path} is no longer part of the mod, and was removed."));
        for note in removals.chain(report.notes) {
            terminal::note(format_args!("note: {note}"));
        }
        Ok(())
    }
}
