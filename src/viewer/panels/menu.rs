//! The menu bar.

use egui::{Button, RichText, Ui};

use super::dialogs::Dialogs;
use super::{Desk, theme};
use crate::export::Format;
use crate::support::text::printable;
use crate::viewer::workbench::{Browse, Request};

pub fn show(ui: &mut Ui, desk: &mut Desk, dialogs: &mut Dialogs) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.label(RichText::new("gunkview").color(theme::ACCENT).size(15.0));
        ui.add_space(8.0);
        ui.menu_button("File", |ui| file_menu(ui, desk, dialogs));
        ui.menu_button("Camera", |ui| {
            item(ui, desk, "Frame the selection", "F", Request::FrameSelection);
            item(ui, desk, "Frame the level", "Home", Request::FrameLevel);
            item(ui, desk, "Copy the view", "Ctrl+C", Request::CopyView);
        });
        dialogs.shows_help ^= ui.button("Keys").on_hover_text("F1").clicked();
    });
}

fn item(ui: &mut Ui, desk: &mut Desk, label: &str, shortcut: &str, request: Request) {
    if ui.add(Button::new(label).shortcut_text(shortcut)).clicked() {
        desk.ask(request);
    }
}

fn file_menu(ui: &mut Ui, desk: &mut Desk, dialogs: &mut Dialogs) {
    if ui.button("Open…").clicked() {
        dialogs.ask_for_path(Browse::LevelFile, "");
    }
    let recent = &desk.workbench.store.settings.recent;
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button("Recent", |ui| {
            recent.iter().for_each(|path| item(ui, desk, &printable(path), "", Request::Open(path.into())))
        });
    });
    item(ui, desk, "Built-in level", "", Request::OpenBuiltIn);
    item(ui, desk, "Reload", "F5", Request::Reload);
    ui.separator();
    item(ui, desk, "Save a screenshot", "F12", Request::Screenshot);
    for (format, label) in [(Format::Glb, "Export glTF…"), (Format::Obj, "Export OBJ…"), (Format::Png, "Export maps…")]
    {
        if ui.add_enabled(desk.workbench.level.is_some(), Button::new(label)).clicked() {
            dialogs.ask_for_path(
                Browse::Export(format),
                &desk.workbench.screenshots.join("gunkview-export").display().to_string(),
            );
        }
    }
    ui.separator();
    item(ui, desk, "Quit", "", Request::Quit);
}
