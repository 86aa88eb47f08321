//! What a click on the picture does in Edit mode.

use super::footprint::Footprint;
use super::patrol::PatrolTool;
use crate::scene::ThingKind;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum EditTool {
    /// Selects things, and moves them by their handles.
    #[default]
    Select,
    /// Puts a new thing on the floor. Without a class, it takes the first that is offered.
    Place {
        kind: ThingKind,
        class: Option<String>,
    },
    /// Draws a trigger volume. Once it has a footprint, it waits for the height.
    Volume(Option<Footprint>),
    Patrol(PatrolTool),
}

impl EditTool {
    /// The kind of thing that the tool adds.
    pub fn adds(&self) -> Option<ThingKind> {
        match self {
            Self::Select => None,
            Self::Place { kind, .. } => Some(*kind),
            Self::Volume(_) => Some(ThingKind::Volume),
            Self::Patrol(_) => Some(ThingKind::Path),
        }
    }
}
