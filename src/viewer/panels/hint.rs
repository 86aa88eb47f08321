//! Tells a newcomer how to get about. It goes for good once they have both moved and looked.

use egui::{RichText, Ui};

use super::{PanelContext, help, theme, widgets};

/// With less room than this many points, the hint keeps to the first things to try.
const WIDTH_OF_ALL_TIPS: f32 = 380.0;

#[derive(Default)]
pub struct FirstHint {
    has_moved: bool,
    has_looked: bool,
}

impl FirstHint {
    /// Notes what the user has done, and returns whether the hint is still wanted.
    pub fn follow(&mut self, panel: &mut PanelContext, is_dragged: bool) -> bool {
        self.has_moved |= panel.workbench.level.controller.fly.is_thrusting();
        self.has_looked |= is_dragged || panel.workbench.level.controller.fly.is_turning();
        if self.has_moved && self.has_looked {
            panel.layout.shows_hint = false;
        }
        panel.layout.shows_hint && panel.world().is_some()
    }

    pub fn show(&self, ui: &mut Ui, panel: &mut PanelContext) {
        let caps = |names: &[&str]| help::key_caps(ui.ctx(), panel, names);
        let word = |word: &str| vec![word.to_owned()];
        let mut tips = if panel.is_touch_screen(ui) {
            vec![
                (word("Stick"), "Move", self.has_moved),
                (word("Drag"), "Look", self.has_looked),
                (word("Tap"), "Inspect", false),
            ]
        } else {
            vec![
                (caps(&["forward", "left", "backward", "right"]), "Move", self.has_moved),
                (caps(&["up", "down"]), "Up, down", false),
                (word("Drag"), "Look", self.has_looked),
                (word("Click"), "Inspect", false),
                (caps(&["help"]), "All keys", false),
            ]
        };
        if ui.available_width() < WIDTH_OF_ALL_TIPS {
            tips.retain(|(_, words, _)| ["Move", "Look", "Inspect"].contains(words));
        }
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 16.0;
            for (caps, words, is_done) in tips.into_iter().filter(|(caps, ..)| !caps.is_empty()) {
                ui.vertical(|ui| {
                    widgets::key_caps(ui, &caps);
                    let text = RichText::new(words).color(if is_done { theme::GOOD } else { theme::TEXT });
                    let label = ui.add(egui::Label::new(text).selectable(false).extend());
                    let name = format!("{}: {words}", caps.join(" "));
                    label.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &name));
                });
            }
            if widgets::small_icon_button(ui, "x", "Close the hint").clicked() {
                panel.layout.shows_hint = false;
            }
        });
    }
}
