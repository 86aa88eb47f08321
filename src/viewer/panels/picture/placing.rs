//! What the tools that add things do on the picture.

use egui::{Response, Ui};

use super::placement::Placement;
use crate::viewer::panels::PanelContext;

#[derive(Default)]
pub struct Placing {}

impl Placing {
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
