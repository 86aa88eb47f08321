//! The rail of tabs, or on a phone their bar. A click on the open one folds it away.

use egui::{Align2, FontId, RichText, Sense, Ui, vec2};

use super::{PanelContext, play, theme, widgets};
use crate::scene::World;
use crate::viewer::settings::Tab;

struct TabEntry {
    tab: Tab,
    label: &'static str,
    icon: &'static str,
    applies_to: fn(&World) -> bool,
}

const TABS: [TabEntry; 9] = [
    TabEntry { tab: Tab::Outliner, label: "Outliner", icon: "list", applies_to: |_| true },
    TabEntry { tab: Tab::Levels, label: "Levels", icon: "folder", applies_to: |_| true },
    TabEntry { tab: Tab::Display, label: "Display", icon: "layers", applies_to: |_| true },
    TabEntry { tab: Tab::Play, label: "Play", icon: "play-circle", applies_to: play::applies_to },
    TabEntry { tab: Tab::Check, label: "Check", icon: "check-circle", applies_to: |_| true },
    TabEntry { tab: Tab::Edit, label: "Edit", icon: "edit-3", applies_to: |_| true },
    TabEntry { tab: Tab::Places, label: "Places", icon: "bookmark", applies_to: |_| true },
    TabEntry { tab: Tab::Textures, label: "Textures", icon: "image", applies_to: World::has_textures },
    TabEntry { tab: Tab::Preferences, label: "Preferences", icon: "settings", applies_to: |_| true },
];

fn offered(world: Option<&World>) -> impl Iterator<Item = &'static TabEntry> {
    TABS.iter().filter(move |entry| world.map_or(matches!(entry.tab, Tab::Levels | Tab::Preferences), entry.applies_to))
}

/// The tab that the user chose, or the first one on offer if that tab does not apply to the open level.
fn current(panel: &PanelContext) -> &'static TabEntry {
    offered(panel.world()).min_by_key(|entry| entry.tab != panel.layout.tab).unwrap_or(&TABS[0])
}

pub fn rail(ui: &mut Ui, panel: &mut PanelContext) {
    let open = current(panel).tab;
    let side = (ui.available_height() / TABS.len() as f32 - 4.0).clamp(20.0, 32.0);
    for &TabEntry { tab, label, icon, .. } in offered(panel.world()) {
        let is_open = panel.layout.shows_tab && tab == open;
        if widgets::sized_icon_button(ui, icon, label, "", is_open, side).clicked() {
            panel.layout.tab = tab;
            panel.layout.shows_tab = !is_open;
        }
    }
}

/// Shows the tabs side by side. Each has its name under it, since a finger gets no tooltip.
pub fn tab_bar(ui: &mut Ui, panel: &mut PanelContext) {
    const HEIGHT: f32 = 44.0;
    let open = current(panel).tab;
    let caption = |label: &str| ui.painter().layout_no_wrap(label.into(), FontId::proportional(10.0), theme::MUTED);
    let tabs: Vec<_> = offered(panel.world()).map(|entry| (entry, caption(entry.label))).collect();
    let captions_width: f32 = tabs.iter().map(|(_, caption)| caption.size().x).sum();
    let padding = (ui.available_width() - captions_width) / tabs.len() as f32;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for (&TabEntry { tab, label, icon, .. }, caption) in tabs {
            let is_open = panel.layout.shows_tab && tab == open;
            let (rect, response) = ui.allocate_exact_size(vec2(caption.size().x + padding, HEIGHT), Sense::click());
            response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_open, label));
            let ink = if is_open { theme::ACCENT } else { theme::MUTED };
            let middle = rect.center_top() + vec2(0.0, 15.0);
            ui.painter().text(middle, Align2::CENTER_CENTER, widgets::icon(icon), FontId::proportional(18.0), ink);
            let corner = middle + vec2(-caption.size().x / 2.0, 13.0);
            ui.painter().galley_with_override_text_color(corner, caption, ink);
            if response.clicked() {
                panel.layout.tab = tab;
                panel.layout.shows_tab = !is_open;
            }
        }
    });
}

/// Shows the panel's heading, and returns the tab to show under it.
pub fn heading(ui: &mut Ui, panel: &mut PanelContext) -> Tab {
    let entry = current(panel);
    let fold = |ui: &mut Ui, panel: &mut PanelContext| {
        let icon = if panel.screen.is_phone() { "x" } else { "chevrons-left" };
        if widgets::small_icon_button(ui, icon, "Fold the panel").clicked() {
            panel.layout.shows_tab = false;
        }
    };
    widgets::split(ui, panel, fold, |ui, _| {
        let title = ui.label(RichText::new(entry.label).heading());
        // The heading gets its own name for screen readers, since the rail's button already has the tab's label.
        title.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Heading, true, format!("{} tab", entry.label)));
    });
    entry.tab
}
