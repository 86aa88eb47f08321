//! The command palette, which finds an action by the words of its label.

use egui::{Key, Modifiers, Ui};

use super::{PanelContext, widgets};
use crate::support::order::Order;
use crate::viewer::actions::{ACTIONS, Action, ActionEffect};

#[derive(Default)]
pub struct CommandPalette {
    typed: String,
    marked: usize,
}

impl CommandPalette {
    /// Returns whether an action was chosen.
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext) -> bool {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let field = widgets::field(ui, &mut self.typed, "Type a command", 0.0);
        field.request_focus();

        let typed = self.typed.to_lowercase();
        let is_wanted = |action: &&Action| {
            let fits = typed.split_whitespace().all(|word| action.label.to_lowercase().contains(word));
            fits && action.applies_to(panel.world()) && !matches!(action.effect, ActionEffect::Hold(_))
        };
        let mut found: Vec<&Action> = ACTIONS.iter().filter(is_wanted).collect();
        // The overlays are in no menu, and lead the list.
        found.order_by_key(|action| action.menu.is_some());
        let marked = if field.changed() { 0 } else { (self.marked + usize::from(down)).saturating_sub(up.into()) };
        self.marked = marked.min(found.len().saturating_sub(1));
        if found.is_empty() {
            widgets::hint(ui, "No command has those words.");
        }

        let mut is_done = false;
        if enter && let Some(action) = found.get(self.marked) {
            panel.perform(action);
            is_done = true;
        }
        let height = (ui.ctx().content_rect().height() - 170.0).min(320.0);
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
            for (index, action) in found.into_iter().enumerate() {
                is_done |= panel.entry(ui, action, index == self.marked);
                if index == self.marked && (up || down) {
                    ui.scroll_to_cursor(Some(egui::Align::Center));
                }
            }
        });
        is_done
    }
}
