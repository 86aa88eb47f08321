//! The built program, as a user or a script runs it.

mod commands;
#[cfg(unix)]
mod mods;
mod moving;
mod released;
#[cfg(target_os = "linux")]
mod stress;
#[cfg(target_os = "linux")]
mod window;

use std::path::Path;
use std::process::Command;

/// In `home`, which also takes its settings, and with no display.
fn gunkview(home: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gunkview"));
    command.args(arguments.split_whitespace()).current_dir(home).env("XDG_CONFIG_HOME", home);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}
