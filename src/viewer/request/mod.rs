//! Everything that a panel or a key can ask of the workbench. Each part of the workbench has its own kind of request.

use std::path::PathBuf;

use glam::{UVec2, Vec2, Vec3};

use super::chord::Chord;
use super::link::ViewLink;
use super::settings::{Preferences, WindowLayout};
use super::task::LevelTask;
use super::undo::UndoDirection;
use crate::export::Export;
use crate::import::Source;
use crate::play::Fired;
use crate::play::keys::KeyRecording;
use crate::scene::{Camera, Item, QuadId, ThingId};
use crate::view::query::Query;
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
    #[allow(dead_code, reason = "only a page has errors of its own")]
    Complain(String),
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

    /// A click at a point, given in fractions of the picture. What it does depends on the tool.
    Click {
        at: Vec2,
        adds: bool,
    },
    UseTool(Tool),
    TogglePlay,
    /// Opens a door, locked or not, or shuts it.
    Swing(ThingId),
    /// Plays one of a rig's animations, by its place in the rig's list.
    Act {
        thing: ThingId,
        act: u32,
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

    Steer(SteerRequest),
    Select(SelectRequest),
    Work(WorkRequest),
    Path(PathRequest),
    Shoot(ShotRequest),
}

/// A request to move the camera. Points of the picture are in fractions of its size, and drags are in pixels.
#[derive(Clone, Debug, PartialEq)]
pub enum SteerRequest {
    Mode(Mode),
    ToggleThirdPerson,
    Look(Vec2),
    /// Takes hold of what is under a point, for the orbit or pan that follows.
    Grab(Vec2),
    Orbit(Vec2),
    Pan(Vec2),
    Zoom {
        at: Vec2,
        notches: f32,
    },
    /// Changes the flying speed by a number of notches of the wheel.
    Throttle(f32),
    GlideTo(Vec2),
    Back,
    Forward,
    /// Goes to a position, a camera or the view of a whole command line, given as text.
    GoTo(String),
    Visit(Camera),
    /// Moves the camera to these X and Z coordinates of the world, keeping its height and angles.
    MoveOver(Vec2),
    Face(Vec3),
    /// Goes to the world's viewpoint with this index.
    UseViewpoint(usize),
    FrameSelection,
    FrameLevel,
    /// Walks from the floor under a point.
    DropIn(Vec2),
    /// Puts the player back where they last stood, after a deadly fall.
    Recover,
    /// Walks by the keys that a search of the level found.
    Replay {
        from: Vec3,
        keys: KeyRecording,
    },
    PlayPath,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Fly,
    Plan,
    Walk,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SelectRequest {
    Only(Item),
    /// Adds the item to the selection, or removes it if it is already selected.
    Toggle(Item),
    /// Selects everything that a query matches.
    Matches(Query),
    Quads(Option<Item>, Vec<QuadId>),
    Nothing,
    Search(String),
    /// Selects the match that is this many places on in the search results. A negative number goes back.
    NextMatch(isize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum WorkRequest {
    Run(LevelTask),
    Cancel,
    MarkProblem(usize),
    ShowHeatMap(bool),
    ShowReach(bool),
    Compare(Baseline),
    CompareAgain,
    EndComparison,
    Preview(Vec<Source>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum PathRequest {
    Edit(PathEdit),
    Open(PathBuf),
    Save(PathBuf),
    /// Resumes editing an unsaved path, given the name that the settings keep it under.
    Resume(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PathEdit {
    AddKeyframe,
    /// Gives a keyframe the present camera.
    Replace(usize),
    Retime {
        index: usize,
        tick: u32,
    },
    Remove(usize),
    /// Starts or stops recording. A new recording continues from the end of the path.
    ToggleRecording,
    Clear,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShotRequest {
    /// The size in pixels. `None` means the size of the picture in the window.
    pub size: Option<UVec2>,
    pub is_transparent: bool,
    pub to_clipboard: bool,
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
}

#[derive(Clone, Debug, PartialEq)]
pub enum Baseline {
    /// The world as it is, for seeing what later reloads change.
    Current,
    Path(PathBuf),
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

impl SteerRequest {
    /// Whether the request needs to know what the picture shows at a point.
    pub fn points_at_picture(&self) -> bool {
        matches!(self, Self::Grab(_) | Self::Zoom { .. } | Self::GlideTo(_) | Self::DropIn(_))
    }
}

impl PathEdit {
    /// The words for this edit in the "Undid …" and "Redid …" notices.
    pub fn title(self) -> String {
        match self {
            Self::AddKeyframe => "adding a keyframe".into(),
            Self::Replace(index) => format!("putting the camera into keyframe {}", index + 1),
            Self::Retime { index, .. } => format!("changing the time of keyframe {}", index + 1),
            Self::Remove(index) => format!("removing keyframe {}", index + 1),
            Self::ToggleRecording => "the recording".into(),
            Self::Clear => "clearing the path".into(),
        }
    }
}

impl ShotRequest {
    pub const PLAIN: Self = Self { size: None, is_transparent: false, to_clipboard: false };
}

impl Browse {
    pub fn is_for_folder(&self) -> bool {
        matches!(self, Self::LevelFolder | Self::Export(_))
    }

    pub fn request(self, path: PathBuf) -> Request {
        match self {
            Self::LevelFile | Self::LevelFolder => Request::Open(path),
            Self::Baseline => WorkRequest::Compare(Baseline::Path(path)).into(),
            Self::Export(export) => WorkRequest::Run(LevelTask::Export(Export { folder: path, ..export })).into(),
            Self::OpenPath => PathRequest::Open(path).into(),
            Self::SavePath => PathRequest::Save(path).into(),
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

into_request!(Steer(SteerRequest), Select(SelectRequest), Work(WorkRequest), Path(PathRequest));
