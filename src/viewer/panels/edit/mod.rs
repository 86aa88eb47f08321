//! The Edit tab.

mod class_list;
mod history;
mod moving;
mod placing;
mod saving;

use egui::Ui;

pub use self::moving::{SelectedPlaces, why_fixed};
use super::{PanelContext, script, spawning, widgets};
use crate::viewer::request::EditRequest;

#[derive(Default)]
pub struct EditTab {
    placing: placing::Placing,
    moving: moving::Moving,
}

impl EditTab {
    pub fn forget_textures(&mut self) {
        self.placing.forget_textures();
    }

    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        let Some(editor) = &panel.workbench.level.editor else {
            return widgets::hint(ui, "This kind of file has nothing to edit.");
        };
        if ui.checkbox(&mut { editor.is_on }, "Edit mode").changed() {
            panel.ask(EditRequest::ToggleMode);
        }
        if editor.is_on {
            self.placing.show(ui, panel, editor);
            spawning::offer_for_selection(ui, panel);
            self.moving.show(ui, panel, editor);
            script::offer_own_file(ui, panel);
        } else {
            widgets::hint(ui, "Switch it on to change the level. Your game's files are never written to.");
        }
        saving::show(ui, panel, editor);
        if editor.is_on {
            history::show(ui, panel, editor);
        }
    }
}
