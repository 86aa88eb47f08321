//! The list of keys and gestures.

use egui::{Grid, RichText, Ui};

use super::{PanelContext, theme, widgets};
use crate::viewer::actions::{ACTIONS, GESTURES};

pub fn show(ui: &mut Ui, panel: &PanelContext) -> bool {
    let keys = ACTIONS
        .iter()
        .map(|action| [panel.keys_of(ui.ctx(), action), action.label.into()])
        .filter(|[keys, _]| !keys.is_empty());
    let rows: Vec<[String; 2]> =
        GESTURES.iter().map(|gesture| [gesture.input, gesture.effect].map(String::from)).chain(keys).collect();
    let columns = if ui.available_width() > 700.0 { 2 } else { 1 };
    let height = ui.ctx().content_rect().height() - 130.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]).show(
        ui,
        |ui| {
            ui.horizontal_top(|ui| {
                for (column, rows) in rows.chunks(rows.len().div_ceil(columns)).enumerate() {
                    Grid::new(column).spacing([16.0, 2.0]).min_row_height(16.0).show(ui, |ui| {
                        for [keys, effect] in rows {
                            ui.label(RichText::new(keys).color(theme::ACCENT));
                            ui.label(effect);
                            ui.end_row();
                        }
                    });
                    ui.add_space(30.0);
                }
            });
        },
    );
    widgets::hint(ui, "Keys can be changed under Preferences.");
    false
}
