//! `gunkview hash` prints the reference hash of each of a game's levels, and one over them all.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::terminal;
use crate::formats::oni::hash::{LevelHash, TotalHash};
use crate::import::{Catalog, LoadOptions};

#[derive(clap::Args)]
pub struct HashArguments {
    /// The game's folder, or its GameDataFolder
    game_dir: PathBuf,
    /// Another place to look for shared textures; may be repeated
    #[arg(long, value_name = "DIR")]
    data: Vec<PathBuf>,
}

impl HashArguments {
    pub fn run(self) -> Result<()> {
        let mut total = TotalHash::default();
        let catalog = Catalog::open(&[self.game_dir], &self.data)?;
        let mut damaged = Vec::new();
        let options = LoadOptions { data: self.data, ..LoadOptions::default() };
        terminal::warn(&catalog.warnings);
        for level in catalog.main_levels() {
            let (own, warnings) = match level.source.hash(&options) {
                Ok(hashed) => hashed,
                Err(error) => {
                    terminal::note(format_args!("error: {error:#}"));
                    damaged.push(level.name.as_str());
                    continue;
                }
            };
            terminal::warn(&warnings);
            total.add(&level.name, own.hash);
            let LevelHash { points, quads, drawn, textures, hash } = own;
            terminal::print([format!(
                "{}: points={points} quads={quads} drawn={drawn} textures={textures} hash={hash:08x}",
                level.name
            )])?;
        }
        ensure!(damaged.is_empty(), "there is no total without {}", damaged.join(", "));
        terminal::print([format!("all: hash={:08x}", total.finish())])
    }
}
