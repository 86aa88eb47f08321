//! Requests for the long jobs, and for how their answers are shown.

use std::path::PathBuf;

use crate::import::Source;
use crate::viewer::task::LevelTask;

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
pub enum Baseline {
    /// The world as it is, for seeing what later reloads change.
    Current,
    Path(PathBuf),
}
