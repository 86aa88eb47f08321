//! Going somewhere: a typed position, a scene's viewpoints, and bookmarks.

use egui::Ui;

use super::{Desk, widgets};
use crate::scene::Scene;
use crate::support::text::printable;
use crate::viewer::workbench::Request;

#[derive(Default)]
pub struct Fields {
    destination: String,
    bookmark: String,
}

pub fn show(ui: &mut Ui, desk: &mut Desk, scene: &Scene, fields: &mut Fields) {
    widgets::section(ui, "Go to");
    if let Some(text) = widgets::prompt(ui, &mut fields.destination, "X, Y, Z or a copied view", "Go") {
        desk.ask(Request::GoTo(text));
    }
    desk.button(ui, "Copy this view", Request::CopyView).on_hover_text("As a command line");

    widgets::section(ui, "Viewpoints");
    for viewpoint in &scene.viewpoints {
        if widgets::row(ui, desk.view.camera.position == viewpoint.camera.position, &viewpoint.name, "").clicked() {
            desk.ask(Request::UseViewpoint(viewpoint.camera));
        }
    }
    if widgets::row(ui, false, "Everything", "Home").clicked() {
        desk.ask(Request::FrameLevel);
    }

    widgets::section(ui, "Bookmarks");
    if let Some(name) = widgets::prompt(ui, &mut fields.bookmark, "Name this view", "Add") {
        desk.ask(Request::AddBookmark(name));
        fields.bookmark.clear();
    }
    for (name, view) in desk.workbench.memory().iter().flat_map(|memory| &memory.bookmarks) {
        ui.horizontal(|ui| {
            ui.scope(|ui| {
                ui.set_width(ui.available_width() - 78.0);
                if widgets::row(ui, false, printable(name), "").on_hover_text(printable(view)).clicked() {
                    desk.ask(Request::GoTo(view.clone()));
                }
            });
            desk.button(ui, "Remove", Request::RemoveBookmark(name.clone()));
        });
    }
}
