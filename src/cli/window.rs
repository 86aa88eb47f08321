//! `gunkview` without a subcommand.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::input::Input;
use super::{shot, terminal};
use crate::import::Catalog;
use crate::view::DEFAULT_SIZE;
use crate::view::options::ViewOptions;
use crate::viewer::{self, Launch, NoDisplay};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Where F12 saves [default: the pictures folder, else the current one]
    #[arg(long, value_name = "DIR")]
    screenshots: Option<PathBuf>,
    /// An older build of the level, whose differences are shown in colour
    #[arg(long, value_name = "PATH")]
    diff: Option<PathBuf>,
    #[command(flatten)]
    view: ViewOptions,
}

impl Arguments {
    pub fn run(mut self) -> Result<()> {
        let catalog = Catalog::open(self.input.path.as_deref())?;
        let index = catalog.choose_or_first(self.input.choice.level.as_deref())?;
        self.input.choice.level = Some(catalog.levels[index].name.clone());
        let pictures = directories::UserDirs::new()
            .and_then(|user| user.picture_dir().filter(|folder| folder.is_dir()).map(Path::to_owned));
        let launch = Launch {
            catalog,
            index,
            load_options: self.input.choice.load_options(),
            view: self.view.clone(),
            baseline: self.diff,
            screenshots: self.screenshots.clone().or(pictures).unwrap_or_else(|| ".".into()),
            settings: viewer::settings_path(),
            report: |message| terminal::note(message),
        };
        match viewer::run(launch) {
            Err(error) if error.is::<NoDisplay>() => {
                let loaded = self.input.load()?;
                let wanted = viewer::screenshot_path(&self.screenshots.unwrap_or_else(|| ".".into()), &loaded.name)?;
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
