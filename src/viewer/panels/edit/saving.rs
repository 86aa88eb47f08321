//! Saving the edits as a mod, and the edits that no longer apply.

use egui::Ui;

use crate::viewer::editor::LevelEditor;
use crate::viewer::panels::PanelContext;

#[derive(Default)]
pub struct Saving {}

impl Saving {
    pub fn show(&mut self, _ui: &mut Ui, _panel: &mut PanelContext, _editor: &LevelEditor) {}
}
