//! The tools that add things, and the classes to choose from.

use egui::Ui;

use crate::viewer::editor::LevelEditor;
use crate::viewer::panels::PanelContext;

#[derive(Default)]
pub struct Placing {}

impl Placing {
    pub fn show(&mut self, _ui: &mut Ui, _panel: &mut PanelContext, _editor: &LevelEditor) {}
}
