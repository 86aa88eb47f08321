//! The layout of a phone's screen. The picture comes first, between one row of buttons and a bar of tabs. A tab or the
//! inspector is a sheet over it, one at a time.

use egui::{Panel, Ui};

use super::screen::ScreenSize;
use super::{PanelContext, Panels, inspector, side, status, theme, toolbar};
use crate::viewer::request::{CutsceneRequest, Request};

/// The share of the picture that a sheet covers until it is dragged.
const SHEET_SHARE: f32 = 0.52;
const GRIP_SIZE: egui::Vec2 = egui::vec2(36.0, 4.0);

impl Panels {
    pub(super) fn lay_out_for_phone(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        Panel::top("phone toolbar").frame(theme::bar(4, 3)).show(ui, |ui| toolbar::show_on_phone(ui, panel));
        if panel.screen == ScreenSize::Phone {
            Panel::bottom("tab bar").frame(theme::bar(2, 2)).show(ui, |ui| side::tab_bar(ui, panel));
        } else {
            let rail = Panel::left("phone rail").frame(theme::bar(5, 4)).resizable(false).exact_size(42.0);
            rail.show(ui, |ui| side::rail(ui, panel));
        }
        if let Some(world) = panel.world() {
            self.timeline.show(ui, panel, world);
        }
        self.picture_under(ui, panel, |panels, ui, panel| {
            let room = ui.available_size();
            if let Some(world) = panel.world() {
                panels.script.show(ui, panel, world);
            }
            if ui.available_size() == room {
                panels.sheet(ui, panel);
            }
            let has_sheet = ui.available_size() != room;
            // Under the sheet, this bar would move a list beneath the user's finger as it came and went.
            if status::has_alerts(panel) {
                Panel::bottom("alerts").frame(theme::bar(8, 4)).show(ui, |ui| status::show_on_phone(ui, panel));
            }
            has_sheet
        });
    }

    /// A phone starts with no sheet. A new selection then brings up the inspector, unless it was made in the open tab,
    /// whose list the user may still be going through.
    pub(super) fn choose_sheet(&mut self, panel: &mut PanelContext) {
        let selection = &panel.workbench.level.selection;
        if !self.has_started || (selection.contents() != self.known_selection && !selection.is_empty()) {
            panel.layout.shows_tab = false;
        }
        self.known_selection = selection.contents();
    }

    /// The scripts are a sheet too. They take the place of the open tab, and give way to one that is opened.
    pub(super) fn keep_to_one_sheet(&mut self, panel: &mut PanelContext) {
        // A sheet would hide the cutscene that it has started.
        if panel.requests.iter().any(|request| matches!(request, Request::Cutscene(CutsceneRequest::Play(_)))) {
            panel.layout.shows_tab = false;
            self.script.is_open = false;
        }
        let has_opened_a_tab = panel.layout.shows_tab && !panel.workbench.store.settings().layout.shows_tab;
        if has_opened_a_tab {
            self.script.is_open = false;
        } else if self.script.is_open {
            panel.layout.shows_tab = false;
        }
    }

    fn sheet(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        let is_inspecting = inspector::is_shown(panel) && !self.picture.awaits_second_click(ui, ui.max_rect());
        if !panel.layout.shows_tab && !is_inspecting {
            return;
        }
        let is_upright = panel.screen == ScreenSize::Phone;
        let (sheet, room) = if is_upright {
            (Panel::bottom("sheet"), ui.available_height())
        } else {
            (Panel::right("side sheet"), ui.available_width())
        };
        let sheet = sheet.frame(theme::padded(theme::PANEL)).resizable(true);
        let shown = sheet.default_size(room * SHEET_SHARE).size_range(room * 0.3..=room * 0.9).show(ui, |ui| {
            // A list that is short must not shrink the sheet under the user's finger.
            ui.set_min_size(ui.available_size());
            if panel.layout.shows_tab {
                self.tab(ui, panel);
            } else {
                inspector::show(ui, panel, &mut self.form, &mut self.of_world.thumbnails);
            }
        });
        if is_upright {
            let centre = shown.response.rect.center_top() + egui::vec2(0.0, GRIP_SIZE.y + 1.0);
            let grip = egui::Rect::from_center_size(centre, GRIP_SIZE);
            ui.painter().rect_filled(grip, 2.0, theme::MUTED.gamma_multiply(0.5));
        }
    }
}
