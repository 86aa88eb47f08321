//! Everything that a panel or a key can ask of the workbench. Each part of the workbench has its own kind of request.

mod cutscene;
mod edit;
mod keep;
mod path;
mod place;
mod select;
mod shot;
mod steer;
mod work;

use std::ops::Range;
use std::path::PathBuf;

use glam::{UVec2, Vec2};

pub use self::cutscene::*;
pub use self::edit::*;
pub use self::keep::*;
pub use self::path::*;
pub use self::place::*;
pub use self::select::*;
pub use self::shot::*;
pub use self::steer::*;
pub use self::work::*;
use super::chord::Chord;
use super::link::ViewLink;
use super::settings::{Preferences, WindowLayout};
use super::task::LevelTask;
use super::undo::UndoDirection;
use crate::export::{Export, SaveMod};
use crate::formats::oni::particle::ParticleVerb;
use crate::play::Fired;
use crate::scene::ThingId;
use crate::view::{Show, View};

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Open(PathBuf),
    /// The files and folders of one drop.
    OpenTogether(Vec<PathBuf>),
    OpenBuiltIn,
    OpenListed(usize),
    Browse(Browse),
    Reload,
    SetVariant(usize),
    /// Compares the game whose levels are listed with the retail CD.
    Verify,
    ToggleFullScreen,
    Quit,
    Complain(String),
    #[allow(dead_code, reason = "only a page has something to tell")]
    Inform(&'static str),
    Dismiss(usize),

    /// Replaces the current view with an edited copy.
    SetView(Box<View>),
    Toggle(Show),
    SetModes(Modes),
    SetPreferences(Preferences),
    SetLayout(WindowLayout),
    /// Binds a key to an action. Without a chord, the action has no key.
    Bind {
        action: &'static str,
        chord: Option<Chord>,
    },
    RestoreKeys,
    /// Stores the unsaved camera path again, after another browser tab has changed the settings.
    #[allow(dead_code, reason = "only a page is told")]
    KeepPath,
    /// Takes back an edit of the path, the bookmarks or the keys, or makes it again.
    Retrace(UndoDirection),
    Resize {
        pixels: UVec2,
        is_dense: bool,
    },
    /// Says which pixels of the picture no panel covers.
    Uncover(Range<UVec2>),
    /// Says how many pixels at the picture's left and bottom are out of sight, or under controls.
    InsetCards(UVec2),

    /// A click at a point, given in fractions of the picture. What it does depends on the tool.
    Click {
        at: Vec2,
        adds: bool,
    },
    UseTool(Tool),
    TogglePlay,
    ToggleSound,
    /// Opens a door, locked or not, or shuts it.
    Swing(ThingId),
    /// Plays one of a rig's animations, by its place in the rig's list.
    Act {
        thing: ThingId,
        act: u32,
    },
    Command {
        particle: ThingId,
        verb: ParticleVerb,
    },
    Fire(Fired),
    UndoFiring,

    CopyView,
    AddBookmark(String),
    RemoveBookmark {
        level: String,
        name: String,
    },
    Follow(ViewLink),
    /// Stops waiting for a link's level. With `goes_anyway`, the link's view is shown in the open level.
    DropLink {
        goes_anyway: bool,
    },

    Cutscene(CutsceneRequest),
    Steer(SteerRequest),
    Select(SelectRequest),
    Edit(EditRequest),
    Place(PlaceRequest),
    Keep(KeepRequest),
    Work(WorkRequest),
    Path(PathRequest),
    Shoot(ShotRequest),
    /// Keeps a preview of this screenshot up to date, or stops doing so.
    PreviewShot(Option<ShotRequest>),
    Film(FilmRequest),
}

/// What a click does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Select,
    Ruler,
    Route,
}

/// Switches that are no part of a view. Each is read from the part of the workbench that it governs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modes {
    pub freezes_culling: bool,
    pub animates: bool,
    pub fires_volumes: bool,
    pub hides_panels: bool,
    pub has_sound: bool,
}

/// The purpose for which the user is asked to choose a file or a folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Browse {
    LevelFile,
    LevelFolder,
    Baseline,
    Export(Export),
    OpenPath,
    SavePath,
    OpenEdits,
    SaveEdits,
    SaveMod(SaveMod),
}

impl Request {
    /// Makes the request for a position, a view, a link or a command line that was typed or pasted.
    pub fn going_to(text: String) -> Self {
        ViewLink::in_text(&text).map_or(SteerRequest::GoTo(text).into(), Self::Follow)
    }
}

impl From<PathEdit> for Request {
    fn from(edit: PathEdit) -> Self {
        PathRequest::Edit(edit).into()
    }
}

impl Browse {
    pub fn is_for_folder(&self) -> bool {
        matches!(self, Self::LevelFolder | Self::Export(_) | Self::SaveMod(_))
    }

    pub fn request(self, path: PathBuf) -> Request {
        match self {
            Self::LevelFile | Self::LevelFolder => Request::Open(path),
            Self::Baseline => WorkRequest::Compare(Baseline::Path(path)).into(),
            Self::Export(export) => WorkRequest::Run(LevelTask::Export(Export { folder: path, ..export })).into(),
            Self::OpenPath => PathRequest::Open(path).into(),
            Self::SavePath => PathRequest::Save(path).into(),
            Self::SaveMod(save) => KeepRequest::SaveMod(SaveMod { folder: path, ..save }).into(),
            Self::OpenEdits => KeepRequest::OpenFile(path).into(),
            Self::SaveEdits => KeepRequest::SaveFile(path).into(),
        }
    }
}

macro_rules! into_request {
    ($($variant:ident($kind:ident)),+) => {$(
        impl From<$kind> for Request {
            fn from(request: $kind) -> Self {
                Self::$variant(request)
            }
        }
    )+};
}

into_request!(
    Cutscene(CutsceneRequest),
    Edit(EditRequest),
    Keep(KeepRequest),
    Place(PlaceRequest),
    Steer(SteerRequest),
    Select(SelectRequest),
    Work(WorkRequest),
    Path(PathRequest)
);
