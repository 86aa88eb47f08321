//! `gunkview export`

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValue;

use super::input::{AtSavePoint, InputOptions, OpenedInput};
use super::terminal;
use crate::export::{Export, ExportedLevel, Format};
use crate::scene::{State, ThingKind};

#[derive(clap::Args)]
#[command(mut_arg("save_point", |argument| argument.help(
    "Export the level as its scripts leave it at a save point [default: 0 for a map, else none]"
)))]
pub struct ExportArguments {
    #[command(flatten)]
    input: InputOptions,
    #[arg(long)]
    format: Format,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// What a map marks, such as character,console [default: characters, consoles, doors and pickups]
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    kinds: Option<Vec<ThingKind>>,
    #[command(flatten)]
    at: AtSavePoint,
}

impl clap::ValueEnum for ThingKind {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

impl ExportArguments {
    pub fn run(self) -> Result<()> {
        let OpenedInput { name, source, world, .. } = self.input.load()?;
        let mut export = Export::new(self.format, self.output);
        export.kinds = self.kinds.unwrap_or(export.kinds);
        let is_scripted = self.at.is_given() || self.format == Format::Map;
        let state = if is_scripted { self.at.state(&world) } else { State::stored(&world) };
        let subject = ExportedLevel { world: &world, state: &state, name: &name, identity: &source.identity(&world)? };
        let written = terminal::with_progress(|progress| export.write(subject, progress))?;
        terminal::print(written.iter().map(|path| path.display().to_string()))
    }
}
