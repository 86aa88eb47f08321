//! What a click on the picture does in Edit mode.

#[derive(Clone, Debug, Default, PartialEq)]
pub enum EditTool {
    /// Selects things, and moves them by their handles.
    #[default]
    Select,
}
