//! Requests for the long jobs, and for how their answers are shown.

use std::path::PathBuf;

use crate::import::Source;
use crate::scene::{Aabb, Camera};
use crate::viewer::findings::lit_view::ShareName;
use crate::viewer::findings::reach_paint::ReachFocus;
use crate::viewer::findings::{CheckTool, SurveyKind};
use crate::viewer::task::LevelTask;

#[derive(Clone, Debug, PartialEq)]
pub enum WorkRequest {
    Run(LevelTask),
    Cancel,
    /// Drops an answer, and no longer keeps it current.
    GiveUp(SurveyKind),
    /// Shows a tool's list in the Check tab.
    List(CheckTool),
    MarkProblem(usize),
    /// Breaks down the view from a camera, and lights what puts it over the cap.
    LightView(Option<Camera>),
    /// Lights another row of that breakdown.
    LightShare(Option<ShareName>),
    ShowHeatMap(bool),
    ShowReach(bool),
    FocusReach(ReachFocus),
    /// Goes to a plan that frames some floors.
    LookDownOn(Aabb),
    Compare(Baseline),
    CompareAgain,
    EndComparison,
    Preview(Vec<Source>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Baseline {
    /// The world as it is, for seeing what later reloads change.
    Current,
    Path(PathBuf),
}
