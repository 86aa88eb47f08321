//! Requests to the editor of the open level.

use crate::edit::Edit;
use crate::scene::ThingKey;
use crate::viewer::editor::{EditTool, Snapping};

#[derive(Clone, Debug, PartialEq)]
pub enum EditRequest {
    ToggleMode,
    UseTool(EditTool),
    SetSnapping(Snapping),
    /// Shows the level as it would be after these edits, in place of any earlier preview. Nothing is kept.
    Preview(Vec<Edit>),
    CancelPreview,
    /// Makes the edits as one step of the history, and ends any preview. What they add is selected.
    Commit {
        title: String,
        edits: Vec<Edit>,
    },
    Duplicate,
    /// Selects a thing that an edit has given this key.
    Reselect(ThingKey),
    Delete,
    /// Undoes or redoes steps until this many are done.
    GoTo(usize),
}

impl EditRequest {
    pub fn commit(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self::Commit { title: title.into(), edits: edits.into_iter().collect() }
    }
}
