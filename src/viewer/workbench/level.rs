//! All that belongs to the open level, as one value.
//!
//! Opening a level replaces the whole value, so nothing is reset by hand and nothing is carried over by mistake.

use std::collections::HashSet;

use glam::Vec2;

use crate::support::system::CAN_BLOCK;
use crate::view::View;
use crate::viewer::camera::Controller;
use crate::viewer::clock::Clock;
use crate::viewer::document::OpenDocument;
use crate::viewer::editor::LevelEditor;
use crate::viewer::measure::MeasureTool;
use crate::viewer::path_editor::CameraPathEditor;
use crate::viewer::selection::Selection;
use crate::viewer::theatre::Theatre;
use crate::viewer::tools::LevelTools;

/// What the next frame adds. A page takes up a new level over several, since it cannot answer during one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OpeningStage {
    Panels,
    Culling,
    Picture,
    /// The last to be added is the minimap.
    Whole,
}

pub struct OpenLevel {
    /// The loaded level. It is `None` only until the first level has loaded.
    pub document: Option<OpenDocument>,
    pub opening: OpeningStage,
    pub view: View,
    pub controller: Controller,
    pub selection: Selection,
    /// Where the picture was last clicked, in fractions of its size. It is forgotten once the camera is aimed anew.
    pub clicked_at: Option<Vec2>,
    pub measure_tool: MeasureTool,
    /// `None` for a file that has nothing to edit.
    pub editor: Option<LevelEditor>,
    pub path_editor: CameraPathEditor,
    pub theatre: Theatre,
    pub tools: LevelTools,
    /// Whether the world may be older than its files, because a reload is running or has failed.
    pub is_behind_its_files: bool,
    /// The slider reaches this far, so that one can come forward again after going back.
    pub furthest_tick: u32,
    /// The warnings of pictures that have been shown, each of which is given once.
    pub(super) warned_of: HashSet<String>,
    pub(super) clock: Clock,
    /// Whether the camera, the player or a door moved in the last frame. If so, the time since then was spent on one
    /// frame, and not asleep.
    pub is_in_motion: bool,
}

impl OpenLevel {
    /// What the window holds before any level has loaded.
    pub(super) fn none(ui: &egui::Context) -> Self {
        Self {
            document: None,
            opening: if CAN_BLOCK { OpeningStage::Whole } else { OpeningStage::Panels },
            view: View::default(),
            controller: Controller::default(),
            selection: Selection::default(),
            clicked_at: None,
            measure_tool: MeasureTool::default(),
            editor: None,
            path_editor: CameraPathEditor::default(),
            theatre: Theatre::opening(false),
            tools: LevelTools::new(ui),
            is_behind_its_files: false,
            furthest_tick: 0,
            warned_of: HashSet::new(),
            clock: Clock::start(),
            is_in_motion: false,
        }
    }
}
