//! The menu bar.

use egui::{Button, RichText, Ui};

use super::dialogs::Dialogs;
use super::{Form, theme};
use crate::export::Format;
use crate::support::text::printable;
use crate::viewer::actions::{ACTIONS, Binding, Menu};
use crate::viewer::request::{Browse, Request};

pub fn show(ui: &mut Ui, form: &mut Form, dialogs: &mut Dialogs) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.label(RichText::new("gunkview").color(theme::ACCENT).size(15.0));
        ui.add_space(8.0);
        ui.menu_button("File", |ui| file_menu(ui, form, dialogs));
        ui.menu_button("Camera", |ui| items(ui, form, Menu::Camera));
        ui.menu_button("Time", |ui| items(ui, form, Menu::Play));
        form.button(ui, "Keys", Request::ToggleHelp).on_hover_text("F1");
    });
}

fn items(ui: &mut Ui, form: &mut Form, menu: Menu) {
    for action in ACTIONS.iter().filter(|action| action.menu == Some(menu)) {
        if let Binding::Pressed(_, request) = &action.binding {
            item(ui, form, action.label, action.keys, request.clone());
        }
    }
}

fn item(ui: &mut Ui, form: &mut Form, label: &str, shortcut: &str, request: Request) {
    if ui.add(Button::new(label).shortcut_text(shortcut)).clicked() {
        form.ask(request);
    }
}

fn file_menu(ui: &mut Ui, form: &mut Form, dialogs: &mut Dialogs) {
    if ui.button("Open…").clicked() {
        dialogs.ask_for_path(Browse::LevelFile, "");
    }
    let recent = &form.workbench.store.settings().recent;
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button("Recent", |ui| {
            recent.iter().for_each(|path| item(ui, form, &printable(path), "", Request::Open(path.into())))
        });
    });
    ui.separator();
    for (format, label) in [(Format::Glb, "Export glTF…"), (Format::Obj, "Export OBJ…"), (Format::Png, "Export maps…")]
    {
        if ui.add_enabled(form.workbench.document.is_some(), Button::new(label)).clicked() {
            dialogs.ask_for_path(
                Browse::Export(format),
                &form.workbench.screenshots.join("gunkview-export").display().to_string(),
            );
        }
    }
    ui.separator();
    items(ui, form, Menu::File);
}
