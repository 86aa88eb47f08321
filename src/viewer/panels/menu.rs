//! The menus, from the table of actions.

use egui::containers::menu::MenuButton;
use egui::{Button, Popup, PopupCloseBehavior, Ui};

use super::{PanelContext, theme, widgets};
use crate::support::text::printable;
use crate::viewer::actions::{ACTIONS, Menu};
use crate::viewer::platform;
use crate::viewer::request::Request;

const MENUS: [(Menu, &str); 4] =
    [(Menu::File, "File"), (Menu::View, "View"), (Menu::Camera, "Camera"), (Menu::Tools, "Tools")];

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    for (menu, title) in MENUS {
        MenuButton::from_button(Button::new(title).frame_when_inactive(false)).ui(ui, |ui| {
            ui.set_width(250.0);
            egui::ScrollArea::vertical().show(ui, |ui| entries(ui, panel, menu));
        });
    }
}

/// Shows one button for all four menus. They are pages of one list, since a phone has no room for a menu beside another.
pub fn show_on_phone(ui: &mut Ui, panel: &mut PanelContext) {
    let button = widgets::sized_icon_button(ui, "menu", "Menu", "", false, widgets::FINGER_SIDE);
    let page_id = button.id.with("page");
    let screen = ui.ctx().content_rect();
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        theme::enlarge_for_fingers(ui.style_mut());
        ui.set_width(290.0_f32.min(screen.width() - 30.0));
        let mut page = ui.data(|data| data.get_temp(page_id)).unwrap_or(Menu::File);
        ui.scope(|ui| {
            ui.spacing_mut().button_padding.x = 14.0;
            widgets::choice(ui, &mut page, MENUS);
        });
        ui.data_mut(|data| data.insert_temp(page_id, page));
        ui.separator();
        let asked_before = panel.requests.len() + panel.commands.len();
        let height = screen.height() - 120.0;
        let list = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        list.show(ui, |ui| entries(ui, panel, page));
        if panel.requests.len() + panel.commands.len() > asked_before {
            ui.close();
        }
    });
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
