//! The steps that can be undone and redone.

use egui::{RichText, ScrollArea, Ui};

use crate::support::text::printable;
use crate::viewer::editor::LevelEditor;
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::request::EditRequest;

/// A longer history scrolls.
const MOST_ROWS: f32 = 7.5;

/// The newest step is first. A click on a step undoes or redoes all that came after or before it.
pub fn show(ui: &mut Ui, panel: &mut PanelContext, editor: &LevelEditor) {
    widgets::section(ui, "History");
    ui.horizontal(|ui| panel.undo_and_redo(ui));
    let history = &editor.history;
    let steps = history.done().iter().chain(history.undone()).map(|step| step.title.as_str());
    let titles: Vec<&str> = ["The level as it is stored"].into_iter().chain(steps).collect();
    let done = history.done().len();
    let row_height = widgets::ROW_HEIGHT.max(ui.spacing().interact_size.y);
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().id_salt("history").min_scrolled_height(0.0).auto_shrink([false, true]);
    area.max_height(MOST_ROWS * row_height).show_rows(ui, row_height, titles.len(), |ui, rows| {
        for steps in rows.map(|row| titles.len() - 1 - row) {
            let title = RichText::new(printable(titles[steps]));
            let (title, detail) = if steps > done { (title.color(theme::MUTED), "undone") } else { (title, "") };
            if widgets::row(ui, steps == done, title, detail).clicked() {
                panel.ask(EditRequest::GoTo(steps));
            }
        }
    });
}
