//! The handles by which the selection is moved, turned and resized.

use egui::{Response, Ui};

use super::placement::Placement;
use crate::viewer::panels::PanelContext;

#[derive(Default)]
pub struct Handles {}

impl Handles {
    /// Returns whether it took the primary button or the finger, which then neither selects nor looks around.
    pub fn follow(
        &mut self,
        _ui: &Ui,
        _panel: &mut PanelContext,
        _response: &Response,
        _placement: &Placement,
    ) -> bool {
        false
    }
}
