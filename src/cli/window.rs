//! `gunkview` without a subcommand.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::input::InputOptions;
use super::{shot, terminal};
use crate::view::DEFAULT_SIZE;
use crate::view::options::ViewOptions;
use crate::viewer::platform::{self, NoDisplay};
use crate::viewer::{self, Launch, LevelAddress};

#[derive(clap::Args)]
pub struct WindowArguments {
    #[command(flatten)]
    input: InputOptions,
    /// Where F12 saves [default: the pictures folder, else the current one]
    #[arg(long, value_name = "DIR")]
    screenshots: Option<PathBuf>,
    /// An older build of the level, whose differences are shown in colour
    #[arg(long, value_name = "PATH")]
    diff: Option<PathBuf>,
    /// Show only the picture; H brings the panels back
    #[arg(long)]
    no_panels: bool,
    #[command(flatten)]
    view: ViewOptions,
}

impl WindowArguments {
    /// Someone who double-clicked the program has no terminal to read an error in.
    pub fn run(self) -> Result<()> {
        let has_terminal = keep_terminal();
        self.open().inspect_err(|error| {
            if !has_terminal {
                let message = crate::support::text::printable(&format!("{error:#}"));
                rfd::MessageDialog::new()
                    .set_level(rfd::MessageLevel::Error)
                    .set_title("gunkview")
                    .set_description(message)
                    .show();
            }
        })
    }

    fn open(mut self) -> Result<()> {
        let catalog = self.input.catalog()?;
        let first = match catalog.choose_or_first(self.input.choice.level.as_deref()) {
            Ok(index) => {
                self.input.choice.level = Some(catalog.levels[index].name.clone());
                LevelAddress::Listed(index)
            }
            // The window meets the same error, and shows it beside the levels that there are.
            Err(_) => LevelAddress::Paths { paths: catalog.paths.clone(), level: self.input.choice.level.clone() },
        };
        let pictures = directories::UserDirs::new()
            .and_then(|user| user.picture_dir().filter(|folder| folder.is_dir()).map(Path::to_owned));
        let launch = Launch {
            catalog,
            first,
            installs: platform::usual_installs(),
            hides_panels: self.no_panels,
            opens_sound_device: true,
            load_options: self.input.choice.load_options()?,
            view: self.view.clone(),
            baseline: self.diff,
            screenshots: self.screenshots.clone().or(pictures).unwrap_or_else(|| ".".into()),
            settings: platform::settings_path(),
            report: |message| terminal::note(message),
        };
        match platform::run(launch) {
            Err(error) if error.is::<NoDisplay>() => {
                let loaded = self.input.load()?;
                let wanted = viewer::screenshot_path(&self.screenshots.unwrap_or_else(|| ".".into()), &loaded.name);
                let path = shot::render(loaded.world, &self.view, DEFAULT_SIZE, &wanted)?.0.commit_under_free_name()?;
                terminal::print([format!(
                    "No window can open, because {error}. Saved a picture of the level instead: {}",
                    path.display()
                )])
            }
            other => other,
        }
    }
}

/// Closes a console that was opened only for this program, and returns whether there is still one.
#[cfg(windows)]
fn keep_terminal() -> bool {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
    let mut processes = [0; 2];
    // SAFETY: the list is as long as it is said to be.
    let is_shared = unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) } > 1;
    if !is_shared {
        // SAFETY: it has no preconditions, and writing to a closed console is only an error.
        unsafe { FreeConsole() };
    }
    is_shared
}

/// Returns whether there is a terminal. The Finder starts an app from its bundle, without one.
#[cfg(not(windows))]
fn keep_terminal() -> bool {
    let is_bundled = std::env::current_exe()
        .is_ok_and(|program| program.parent().is_some_and(|folder| folder.ends_with("Contents/MacOS")));
    !is_bundled || std::io::IsTerminal::is_terminal(&std::io::stderr())
}
