//! The steps that can be undone and redone.

use egui::Ui;

use crate::viewer::editor::LevelEditor;
use crate::viewer::panels::PanelContext;

pub fn show(_ui: &mut Ui, _panel: &mut PanelContext, _editor: &LevelEditor) {}
