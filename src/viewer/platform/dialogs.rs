//! The desktop's own dialogs for choosing files and folders.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::Arc;

use anyhow::Result;
use winit::window::Window;

use super::desktop::spawn;
use crate::support::job::Job;
use crate::viewer::request::Browse;

/// Opens a dialog. The job's result is the path that was chosen, if any.
pub fn browse(ui: &egui::Context, parent: Option<&Arc<Window>>, purpose: &Browse) -> Job<Result<Option<PathBuf>>> {
    let mut dialog = rfd::AsyncFileDialog::new();
    if let Some(window) = parent {
        dialog = dialog.set_parent(&**window);
    }
    // macOS wants the dialog begun on this thread; only the waiting happens elsewhere.
    let chosen: Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match purpose {
        Browse::SavePath => Box::pin(dialog.set_file_name("path.toml").save_file()),
        Browse::SaveEdits => Box::pin(dialog.set_file_name("edits.toml").save_file()),
        purpose if purpose.is_for_folder() => Box::pin(dialog.pick_folder()),
        _ => Box::pin(dialog.pick_file()),
    };
    spawn(ui, move |_| Ok(pollster::block_on(chosen).map(|handle| handle.path().into())))
}

/// What to tell the user when a dialog has returned no path, if it may never have opened.
///
/// Windows and macOS always have dialogs. Elsewhere rfd tries the desktop's portal and then zenity, and when both are
/// missing it gives the same answer as for Cancel.
pub fn advice_for_empty_choice() -> Option<&'static str> {
    if cfg!(any(windows, target_os = "macos")) {
        return None;
    }
    advice_unless_zenity_is_in(&std::env::var_os("PATH").unwrap_or_default())
}

fn advice_unless_zenity_is_in(search_path: &OsStr) -> Option<&'static str> {
    let has_zenity = std::env::split_paths(search_path).any(|folder| folder.join("zenity").is_file());
    let advice = "Nothing was chosen. If no dialog opened, type the path, or install xdg-desktop-portal or zenity.";
    (!has_zenity).then_some(advice)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_choice_gets_advice_only_where_a_dialog_may_be_missing() {
        let programs = tempfile::tempdir().unwrap();
        assert!(advice_unless_zenity_is_in(programs.path().as_os_str()).unwrap().contains("type the path"));
        std::fs::write(programs.path().join("zenity"), "").unwrap();
        assert_eq!(advice_unless_zenity_is_in(programs.path().as_os_str()), None);
    }
}
