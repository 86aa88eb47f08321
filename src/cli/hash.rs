//! `gunkview hash`

use std::path::PathBuf;

use anyhow::Result;

use super::terminal;
use crate::formats::oni::hash::{LevelHash, TotalHash};
use crate::import::Catalog;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder, or its GameDataFolder
    game_dir: PathBuf,
    /// Another place to look for shared textures; may be repeated
    #[arg(long, value_name = "DIR")]
    data: Vec<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let mut total = TotalHash::default();
        for level in Catalog::open(Some(&self.game_dir))?.main_levels() {
            let (own, warnings) = level.source.hash(&self.data)?;
            terminal::warn(&warnings);
            total.add(&level.name, &own);
            let LevelHash { points, quads, drawn, textures, hash } = own;
            terminal::print([format!(
                "{}: points={points} quads={quads} drawn={drawn} textures={textures} hash={hash:08x}",
                level.name
            )])?;
        }
        terminal::print([format!("all: hash={:08x}", total.finish())])
    }
}
