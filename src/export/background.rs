//! A world's painting as it is composed at the start, and each of its layers alone.

use std::path::Path;

use anyhow::{Context, Result};

use crate::scene::World;
use crate::scene::painting::Switches;
use crate::support::staged::StagedFile;

pub fn stage(world: &World, folder: &Path) -> Result<Vec<StagedFile>> {
    let painting =
        world.backdrop.painting.as_ref().with_context(|| format!("{} has no painted background", world.name))?;
    let write = |name: String, switches: Switches| StagedFile::png(&folder.join(name), &painting.compose(&switches));
    let layers = painting.layers().into_iter().map(|layer| {
        write(format!("background-layer{layer}.png"), Switches { hidden_layers: !(1 << layer), ..Switches::default() })
    });
    [write("background.png".into(), Switches::default())].into_iter().chain(layers).collect()
}
