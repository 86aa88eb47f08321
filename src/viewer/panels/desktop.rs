//! The layout of a desktop's window: the toolbar on top, a rail of tabs on the left, and the inspector over the
//! picture's right edge.

use egui::{CentralPanel, Frame, Panel, Ui};

use super::screen::ScreenSize;
use super::{PanelContext, Panels, inspector, side, status, theme, toolbar, widgets};

const RAIL_WIDTH: f32 = 42.0;
const NARROWEST_PANEL: f32 = 220.0;

impl Panels {
    pub(super) fn lay_out_for_desktop(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        let under_cursor = self.picture.under_cursor(panel).map(|hit| hit.point);
        Panel::top("toolbar").frame(theme::bar(8, 4)).show(ui, |ui| toolbar::show(ui, panel));
        Panel::bottom("status").frame(theme::bar(10, 1)).show(ui, |ui| status::show(ui, panel, under_cursor));
        let rail = Panel::left("rail").frame(theme::bar(5, 6)).resizable(false).exact_size(RAIL_WIDTH);
        rail.show(ui, |ui| side::rail(ui, panel));

        let is_under_the_tab = panel.screen == ScreenSize::Narrow && panel.layout.shows_tab;
        if panel.layout.shows_tab {
            self.left_panel(ui, panel, is_under_the_tab && inspector::is_shown(panel));
        }
        if let Some(world) = panel.world() {
            self.timeline.show(ui, panel, world);
            self.script.show(ui, panel, world);
        }
        self.picture_under(ui, panel, |panels, ui, panel| {
            let zone = ui.max_rect().with_min_x(ui.max_rect().right() - f32::from(panel.layout.right_width));
            let is_inspecting =
                !is_under_the_tab && inspector::is_shown(panel) && !panels.picture.awaits_second_click(ui, zone);
            if is_inspecting {
                panels.right_panel(ui, panel);
            }
            is_inspecting
        });
    }

    fn left_panel(&mut self, ui: &mut Ui, panel: &mut PanelContext, holds_inspector: bool) {
        let widest = (ui.available_width() * 0.42).max(NARROWEST_PANEL);
        let left =
            Panel::left("tab").frame(Frame::new().fill(theme::PANEL)).default_size(panel.layout.left_width.into());
        let shown = left.size_range(NARROWEST_PANEL..=widest).show(ui, |ui| {
            if holds_inspector {
                let height = ui.available_height();
                let below = Panel::bottom("low inspector").frame(theme::padded(theme::INSET));
                let below = below.resizable(true).default_size(height * 0.55).size_range(height * 0.25..=height * 0.7);
                below.show(ui, |ui| inspector::show(ui, panel, &mut self.form, &mut self.of_world.thumbnails));
            }
            CentralPanel::default().frame(theme::padded(theme::PANEL)).show(ui, |ui| self.tab(ui, panel));
        });
        widgets::remember_size(ui, &mut panel.layout.left_width, shown.response.rect.width(), widest);
    }

    fn right_panel(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        let widest = (ui.available_width() * 0.45).max(NARROWEST_PANEL);
        let right =
            Panel::right("inspector").frame(theme::padded(theme::PANEL)).default_size(panel.layout.right_width.into());
        let shown = right
            .size_range(NARROWEST_PANEL..=widest)
            .show(ui, |ui| inspector::show(ui, panel, &mut self.form, &mut self.of_world.thumbnails));
        widgets::remember_size(ui, &mut panel.layout.right_width, shown.response.rect.width(), widest);
    }
}
