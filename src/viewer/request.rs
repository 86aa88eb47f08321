//! Everything that a panel or a key can ask of the workbench.

use std::path::PathBuf;

use glam::{UVec2, Vec2};

use super::settings::Preferences;
use crate::export::Format;
use crate::play::Fired;
use crate::scene::{Camera, Item, QuadId, ThingId};
use crate::view::View;

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Open(PathBuf),
    OpenBuiltIn,
    OpenListed(usize),
    Browse(Browse),
    Reload,
    SetVariant(usize),
    ToggleHelp,
    Quit,

    /// An edit of the current view.
    SetView(View),
    SetModes(Modes),
    SetPreferences(Preferences),
    Resize {
        pixels: UVec2,
        is_dense: bool,
    },
    /// In pixels.
    Look(Vec2),
    Wheel(f32),
    /// An index into the world's viewpoints.
    UseViewpoint(usize),
    /// A position, a camera or a whole command line.
    GoTo(String),
    FrameSelection,
    FrameLevel,

    TogglePlay,
    /// Opens a door, locked or not, or shuts it.
    Swing(ThingId),
    Fire(Fired),
    Undo,

    /// In fractions of the picture.
    Click(Vec2),
    Select(Item),
    /// Everything that a search matches.
    SelectGroup(String),
    Deselect,
    Visit {
        camera: Camera,
        item: Option<Item>,
        group: Vec<QuadId>,
    },
    Search(String),
    /// Moves this many matches on.
    NextMatch(isize),

    Screenshot,
    CopyView,
    AddBookmark(String),
    RemoveBookmark(String),
    Export(Format, PathBuf),
    Check,
    Budget,
    ShowHeatMap(bool),
    Compare(Baseline),
    EndComparison,
    CancelJobs,
    Dismiss(usize),
}

/// Switches that are no part of a view. Each is read from the part of the workbench that it governs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modes {
    pub freezes_culling: bool,
    pub third_person: bool,
    pub measures: bool,
    pub animates: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Baseline {
    /// The world as it is, for seeing what later reloads change.
    Current,
    Path(PathBuf),
}

/// What a file dialog is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Browse {
    LevelFile,
    LevelFolder,
    Baseline,
    Export(Format),
}

impl Browse {
    pub fn request(self, path: PathBuf) -> Request {
        match self {
            Self::LevelFile | Self::LevelFolder => Request::Open(path),
            Self::Baseline => Request::Compare(Baseline::Path(path)),
            Self::Export(format) => Request::Export(format, path),
        }
    }
}
