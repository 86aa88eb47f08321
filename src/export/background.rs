//! A world's painting as it is composed at the start, and each of its layers alone.

use anyhow::{Context, Result};

use super::folder::{Folder, is_number_between};
use crate::scene::World;
use crate::scene::painting::Switches;
use crate::support::staged::StagedFile;

pub fn stage(world: &World, folder: &mut Folder) -> Result<Vec<StagedFile>> {
    let painting =
        world.backdrop.painting.as_ref().with_context(|| format!("{} has no painted background", world.name))?;
    let stem = folder.take_stem("background", |ending| ending == ".png" || is_number_between(ending, "-layer", ".png"));
    let write =
        |name: String, switches: Switches| folder.stamp.stage_png(&folder.path_of(&name), &painting.compose(&switches));
    let layers = painting.layers().into_iter().map(|layer| {
        write(format!("{stem}-layer{layer}.png"), Switches { hidden_layers: !(1 << layer), ..Switches::default() })
    });
    [write(format!("{stem}.png"), Switches::default())].into_iter().chain(layers).collect()
}
