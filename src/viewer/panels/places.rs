//! Going somewhere: a typed position, a world's viewpoints, and bookmarks.

use egui::Ui;

use super::{Form, widgets};
use crate::scene::World;
use crate::support::text::printable;
use crate::viewer::request::Request;

#[derive(Default)]
pub struct Fields {
    destination: String,
    bookmark: String,
}

pub fn show(ui: &mut Ui, form: &mut Form, world: &World, fields: &mut Fields) {
    widgets::section(ui, "Go to");
    if let Some(text) = widgets::prompt(ui, &mut fields.destination, "X, Y, Z or a copied view", "Go") {
        form.ask(Request::GoTo(text));
    }
    form.button(ui, "Copy this view", Request::CopyView).on_hover_text("As a command line");

    widgets::section(ui, "Viewpoints");
    for (index, viewpoint) in world.viewpoints.iter().enumerate() {
        let is_here = form.view.camera.position == viewpoint.camera.position;
        if widgets::row(ui, is_here, printable(&viewpoint.name), viewpoint.ride.map_or("", |_| "plays")).clicked() {
            form.ask(Request::UseViewpoint(index));
        }
    }
    if widgets::row(ui, false, "Everything", "Home").clicked() {
        form.ask(Request::FrameLevel);
    }

    widgets::section(ui, "Bookmarks");
    if let Some(name) = widgets::prompt(ui, &mut fields.bookmark, "Name this view", "Add") {
        form.ask(Request::AddBookmark(name));
        fields.bookmark.clear();
    }
    for (name, view) in form.workbench.memory().iter().flat_map(|memory| &memory.bookmarks) {
        ui.horizontal(|ui| {
            ui.scope(|ui| {
                ui.set_width(ui.available_width() - 78.0);
                if widgets::row(ui, false, printable(name), "").on_hover_text(printable(view)).clicked() {
                    form.ask(Request::GoTo(view.clone()));
                }
            });
            form.button(ui, "Remove", Request::RemoveBookmark(name.clone()));
        });
    }
}
