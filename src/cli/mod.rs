//! The command line. Each subcommand has a file of its own.

mod bench;
mod budget;
mod check;
mod demo;
mod diff;
mod dump;
mod edit;
mod export;
mod film;
mod hash;
mod info;
mod input;
mod objects;
mod pick;
mod reach;
mod rooms;
mod route;
mod script;
mod shot;
mod signals;
mod terminal;
mod timeline;
mod verify;
mod walk;
mod window;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use self::terminal::CommandOutcome;

const EXIT_STATUS: &str = "Exit status: 0 for success, 1 when `check` finds an error, `diff` a difference or `verify` a \
     mismatch on a retail copy, 2 for unusable input.";

/// A real-time level viewer for Bungie's Oni. It also opens Final Fantasy VII fields and Turok actor files.
///
/// Without a subcommand it opens a window; without PATH, on the built-in level.
#[derive(Parser)]
#[command(name = "gunkview", version, args_conflicts_with_subcommands = true)]
#[command(after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::WindowArguments,
}

#[derive(Subcommand)]
enum Command {
    /// Count what a level holds
    Info(info::InfoArguments),
    /// List the doors, characters and all other things in a level
    Objects(objects::ObjectsArguments),
    /// Say what a level's scripts do at a save point, and what is wrong with them
    Script(script::ScriptArguments),
    /// Play a script function in time, and list its commands with their ticks
    Timeline(timeline::TimelineArguments),
    /// Save a picture, without a display
    Shot(shot::ShotArguments),
    /// Say what is under a pixel, without a GPU
    Pick(pick::PickArguments),
    /// Film a cutscene, a camera path or a camera animation, without a display
    Film(film::FilmArguments),
    /// Move a player by the game's collision, and say where that ends
    Walk(walk::WalkArguments),
    /// Find the way that the AI would take between two points, or why it has none
    Route(route::RouteArguments),
    /// Find the BNVs that a player can get to, and the ways out of the level
    Reach(reach::ReachArguments),
    /// Write the built-in level as game files
    Demo(demo::DemoArguments),
    /// Print the reference hashes of a game's levels
    Hash(hash::HashArguments),
    /// Load every level at every save point, and compare the game with the retail CD
    Verify(verify::VerifyArguments),
    /// Write a level as OBJ, glTF or flat maps
    Export(export::ExportArguments),
    /// Save an edits file as a mod: a package, a plug-in or XML
    Edit(edit::EditArguments),
    /// Time loading, the three culling modes and streaming
    Bench(bench::BenchArguments),
    /// List what is wrong with a level
    Check(check::CheckArguments),
    /// Find the views that come nearest to the game's cap of 8,192 quads
    Budget(budget::BudgetArguments),
    /// Compare two builds of a level
    Diff(diff::DiffArguments),
    /// List the rooms that streaming loads
    Rooms(rooms::RoomsArguments),
    /// Print a field's model loader, or the block tree of an ATI or ATR file
    Dump(dump::DumpArguments),
}

/// Runs the `gunkview` program with the process's own arguments.
pub fn run() -> ExitCode {
    signals::listen();
    match dispatch(Cli::parse()) {
        Ok(CommandOutcome::Clean) => ExitCode::SUCCESS,
        Ok(CommandOutcome::Findings) => ExitCode::from(1),
        Err(error) => {
            terminal::note(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

fn dispatch(cli: Cli) -> Result<CommandOutcome> {
    match cli.command {
        Some(Command::Check(arguments)) => return arguments.run(),
        Some(Command::Diff(arguments)) => return arguments.run(),
        Some(Command::Verify(arguments)) => return arguments.run(),
        Some(Command::Info(arguments)) => arguments.run(),
        Some(Command::Objects(arguments)) => arguments.run(),
        Some(Command::Script(arguments)) => arguments.run(),
        Some(Command::Timeline(arguments)) => arguments.run(),
        Some(Command::Shot(arguments)) => arguments.run(),
        Some(Command::Pick(arguments)) => arguments.run(),
        Some(Command::Film(arguments)) => arguments.run(),
        Some(Command::Walk(arguments)) => arguments.run(),
        Some(Command::Route(arguments)) => arguments.run(),
        Some(Command::Reach(arguments)) => arguments.run(),
        Some(Command::Demo(arguments)) => arguments.run(),
        Some(Command::Hash(arguments)) => arguments.run(),
        Some(Command::Export(arguments)) => arguments.run(),
        Some(Command::Edit(arguments)) => arguments.run(),
        Some(Command::Bench(arguments)) => arguments.run(),
        Some(Command::Budget(arguments)) => arguments.run(),
        Some(Command::Rooms(arguments)) => arguments.run(),
        Some(Command::Dump(arguments)) => arguments.run(),
        None => cli.window.run(),
    }?;
    Ok(CommandOutcome::Clean)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::view::command_line::CommandLine;

    #[test]
    fn the_path_is_found_in_a_pasted_command_after_any_subcommand_and_option() {
        let program = Cli::command();
        let subcommands = program.get_subcommands().map(|subcommand| (subcommand.get_name(), subcommand));
        for (name, command) in subcommands.chain([("", &program)]) {
            for option in command.get_arguments().filter(|option| !option.is_positional()) {
                let takes_next_word = option.get_action().takes_values() && !option.is_require_equals_set();
                let value = if takes_next_word { "value" } else { "" };
                let long = option.get_long().map(|long| format!("--{long}"));
                let short = option.get_short().map(|short| format!("-{short}"));
                for spelling in long.into_iter().chain(short) {
                    let text = format!("gunkview {name} {spelling} {value} maps");
                    assert_eq!(CommandLine::read(&text).unwrap().path, Some("maps".into()), "{text}");
                }
            }
        }
    }
}
