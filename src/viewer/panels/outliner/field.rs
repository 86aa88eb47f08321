//! The field in which a search is typed.

use egui::text::CCursorRange;
use egui::{Id, Key, Modifiers, TextEdit, Ui, UiBuilder};

use super::found;
use crate::viewer::panels::{PanelContext, widgets};
use crate::viewer::request::SelectRequest;

#[derive(Default)]
pub struct SearchField {
    id: Option<Id>,
}

impl SearchField {
    /// With `takes_focus`, the old text is selected, so that typing replaces it.
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, takes_focus: bool) {
        let step = self.take_enter(ui);
        let search = &panel.workbench.level.selection.search;
        let mut text = search.text.clone();
        // The focus goes by the field's id, which must not change when a visit to a match opens the inspector.
        let scope = UiBuilder::new().scope_id(Id::unique("search field"));
        let field = ui.scope_builder(scope, |ui| widgets::field(ui, &mut text, "Search for anything", 0.0)).inner;
        self.id = Some(field.id);
        if takes_focus {
            field.request_focus();
            let mut state = TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::select_all_str(&text)));
            state.store(ui.ctx(), field.id);
        }
        if field.changed() {
            panel.ask(SelectRequest::Search(text));
        }
        if let Some(step) = step.filter(|_| field.changed() || !search.matches.is_empty()) {
            found::visit(panel, step);
        }
    }

    /// Takes Enter before the field sees it and gives up the focus. Returns how many matches to move on by.
    fn take_enter(&self, ui: &Ui) -> Option<isize> {
        let has_focus = self.id.is_some_and(|id| ui.memory(|memory| memory.has_focus(id)));
        let was_pressed = |modifiers| has_focus && ui.input_mut(|input| input.consume_key(modifiers, Key::Enter));
        // Plain Enter would match with Shift too, so it comes second.
        if was_pressed(Modifiers::SHIFT) { Some(-1) } else { was_pressed(Modifiers::NONE).then_some(1) }
    }
}
