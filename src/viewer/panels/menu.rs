//! The menus, from the table of actions.

use egui::containers::menu::MenuButton;
use egui::{Button, Ui};

use super::PanelContext;
use crate::support::text::printable;
use crate::viewer::actions::{ACTIONS, Menu};
use crate::viewer::platform;
use crate::viewer::request::Request;

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    for (menu, title) in [(Menu::File, "File"), (Menu::View, "View"), (Menu::Camera, "Camera"), (Menu::Tools, "Tools")]
    {
        MenuButton::from_button(Button::new(title).frame_when_inactive(false)).ui(ui, |ui| {
            ui.set_width(250.0);
            egui::ScrollArea::vertical().show(ui, |ui| entries(ui, panel, menu));
        });
    }
}

fn entries(ui: &mut Ui, panel: &mut PanelContext, menu: Menu) {
    let world = panel.world();
    for action in ACTIONS.iter().filter(|action| action.menu == Some(menu) && action.applies_to(world)) {
        panel.entry(ui, action, false);
        let recent = &panel.workbench.store.settings().recent;
        if action.name == "open" && !recent.is_empty() && platform::HAS_PATHS {
            ui.menu_button("Recent", |ui| {
                for path in recent {
                    panel.button(ui, &printable(path), Request::Open(path.into()));
                }
            });
        }
    }
}
