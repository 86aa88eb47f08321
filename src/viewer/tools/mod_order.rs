//! A mod that is being saved. The user may go on editing meanwhile, or open another level.

use crate::export::SaveMod;
use crate::viewer::platform;

/// What was asked for, and of which edits.
pub struct ModOrder {
    pub save: SaveMod,
    /// The level's name in the settings.
    pub level: String,
    /// A digest of the edited records.
    pub digest: String,
    /// The number of edits that did not apply.
    pub set_aside: usize,
}

/// Words for where a mod goes.
pub fn place_of(save: &SaveMod) -> String {
    if platform::HAS_PATHS { format!("in {}", save.folder.display()) } else { "in your downloads".into() }
}
