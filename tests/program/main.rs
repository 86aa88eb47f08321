//! The built program, as a user or a script runs it.

mod cases;
mod commands;
mod cutscenes;
mod docs;
mod films;
#[cfg(unix)]
mod mods;
mod moving;
mod released;
mod saving;
#[cfg(target_os = "linux")]
mod sound;
mod stress;
#[cfg(target_os = "linux")]
mod window;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A command that runs the program in `home`, with its settings there too, and with no display.
fn gunkview(home: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gunkview"));
    command.args(arguments.split_whitespace()).current_dir(home).env("XDG_CONFIG_HOME", home);
    // Without its configuration, ALSA finds no device to play on.
    command.env("ALSA_CONFIG_PATH", home.join("alsa.conf"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)
}

fn copy_tree(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_tree(&entry.path(), &target);
        } else {
            fs::write(target, fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}
