//! The rail of tabs. A click on the open one folds it away.

use egui::{RichText, Ui};

use super::{Form, play, widgets};
use crate::scene::World;
use crate::viewer::settings::Tab;

struct Entry {
    tab: Tab,
    label: &'static str,
    icon: &'static str,
    applies_to: fn(&World) -> bool,
}

const TABS: [Entry; 8] = [
    Entry { tab: Tab::Outliner, label: "Outliner", icon: "list", applies_to: |_| true },
    Entry { tab: Tab::Levels, label: "Levels", icon: "folder", applies_to: |_| true },
    Entry { tab: Tab::Display, label: "Display", icon: "layers", applies_to: |_| true },
    Entry { tab: Tab::Play, label: "Play", icon: "play-circle", applies_to: play::applies_to },
    Entry { tab: Tab::Check, label: "Check", icon: "check-circle", applies_to: |_| true },
    Entry { tab: Tab::Places, label: "Places", icon: "bookmark", applies_to: |_| true },
    Entry { tab: Tab::Textures, label: "Textures", icon: "image", applies_to: World::has_textures },
    Entry { tab: Tab::Preferences, label: "Preferences", icon: "settings", applies_to: |_| true },
];

fn offered(world: Option<&World>) -> impl Iterator<Item = &'static Entry> {
    TABS.iter().filter(move |entry| world.map_or(matches!(entry.tab, Tab::Levels | Tab::Preferences), entry.applies_to))
}

/// The chosen one, unless the open level has no use for it.
fn current(form: &Form) -> &'static Entry {
    offered(form.world()).min_by_key(|entry| entry.tab != form.layout.tab).unwrap_or(&TABS[0])
}

pub fn rail(ui: &mut Ui, form: &mut Form) {
    let (open, side) = (current(form).tab, (ui.available_height() / TABS.len() as f32 - 4.0).clamp(20.0, 32.0));
    for &Entry { tab, label, icon, .. } in offered(form.world()) {
        let is_open = form.layout.shows_tab && tab == open;
        if widgets::sized_icon_button(ui, icon, label, "", is_open, side).clicked() {
            (form.layout.tab, form.layout.shows_tab) = (tab, !is_open);
        }
    }
}

/// Returns the tab to show under it.
pub fn heading(ui: &mut Ui, form: &mut Form) -> Tab {
    let entry = current(form);
    let fold = |ui: &mut Ui, form: &mut Form| {
        form.layout.shows_tab &= !widgets::small_icon_button(ui, "chevrons-left", "Fold the panel").clicked()
    };
    widgets::split(ui, form, fold, |ui, _| {
        let title = ui.label(RichText::new(entry.label).heading());
        // The rail's button has this name already.
        title.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Heading, true, format!("{} tab", entry.label)));
    });
    entry.tab
}
