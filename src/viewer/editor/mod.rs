//! The edits of the open level, and the state of Edit mode.

pub mod arranging;
pub mod classes;
pub mod floor;
pub mod footprint;
pub mod new_things;
pub mod patrol;
pub mod portrait;

mod snapping;
mod tool;

use std::sync::Arc;

pub use self::snapping::Snapping;
pub use self::tool::EditTool;
use crate::edit::{History, Records};
use crate::import::Workshop;
use crate::scene::ThingKey;

pub struct LevelEditor {
    /// Whether Edit mode is on. The edits show either way.
    pub is_on: bool,
    pub tool: EditTool,
    pub snapping: Snapping,
    pub history: History,
    pub workshop: Arc<Workshop>,
    /// The records during a drag, which the history does not have yet.
    pub preview: Option<Records>,
    /// The records that the shown world was made from.
    pub shown: Records,
    /// Whether the shown world lacks something that only another load can bring.
    pub needs_files: bool,
    /// Whether the world has changed since the search, the ruler and the checks last looked at it.
    pub has_slow_work_due: bool,
    /// The things to select once the world has them.
    pub to_select: Vec<ThingKey>,
}

impl LevelEditor {
    pub fn new(workshop: Arc<Workshop>, history: History) -> Self {
        Self {
            is_on: false,
            tool: EditTool::default(),
            snapping: Snapping::default(),
            history,
            preview: None,
            shown: workshop.loaded.clone(),
            needs_files: false,
            has_slow_work_due: false,
            to_select: Vec::new(),
            workshop,
        }
    }

    /// Carries on with the level as it has been loaded again.
    pub fn take_up(&mut self, workshop: Arc<Workshop>) {
        if workshop.stored != *self.history.stored() {
            self.preview = None;
        }
        self.history.rebase(workshop.stored.clone());
        self.shown = workshop.loaded.clone();
        self.needs_files = false;
        self.workshop = workshop;
    }

    /// The records as the user sees them, with any preview.
    pub fn records(&self) -> &Records {
        self.preview.as_ref().unwrap_or(self.history.records())
    }
}
