//! The rail of tabs. A click on the open one folds it away.

use egui::{RichText, Ui};

use super::{PanelContext, play, widgets};
use crate::scene::World;
use crate::viewer::settings::Tab;

struct TabEntry {
    tab: Tab,
    label: &'static str,
    icon: &'static str,
    applies_to: fn(&World) -> bool,
}

const TABS: [TabEntry; 8] = [
    TabEntry { tab: Tab::Outliner, label: "Outliner", icon: "list", applies_to: |_| true },
    TabEntry { tab: Tab::Levels, label: "Levels", icon: "folder", applies_to: |_| true },
    TabEntry { tab: Tab::Display, label: "Display", icon: "layers", applies_to: |_| true },
    TabEntry { tab: Tab::Play, label: "Play", icon: "play-circle", applies_to: play::applies_to },
    TabEntry { tab: Tab::Check, label: "Check", icon: "check-circle", applies_to: |_| true },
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

/// Shows the panel's heading, and returns the tab to show under it.
pub fn heading(ui: &mut Ui, panel: &mut PanelContext) -> Tab {
    let entry = current(panel);
    let fold = |ui: &mut Ui, panel: &mut PanelContext| {
        if widgets::small_icon_button(ui, "chevrons-left", "Fold the panel").clicked() {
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
