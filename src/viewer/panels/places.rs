//! Going somewhere: a typed position, a world's viewpoints, bookmarks, and a camera path.

use egui::{DragValue, Ui};

use super::dialogs::Dialogs;
use super::{Form, widgets};
use crate::scene::World;
use crate::support::text::{counted, printable};
use crate::viewer::request::{Browse, PathEdit, Reel, Request, Steer};
use crate::viewer::settings::Bookmark;

const VISIBLE_KEYFRAMES: usize = 10;

#[derive(Default)]
pub struct Fields {
    destination: String,
    bookmark: String,
}

pub fn show(ui: &mut Ui, form: &mut Form, world: &World, fields: &mut Fields, dialogs: &mut Dialogs) {
    if let Some(text) = widgets::prompt(ui, &mut fields.destination, "X, Y, Z or a copied view", "Go", false) {
        form.ask(Request::going_to(text));
    }
    ui.horizontal(|ui| {
        form.undo_and_redo(ui);
        form.action(ui, "copy_view");
    });

    widgets::section(ui, "Viewpoints");
    for (index, viewpoint) in world.viewpoints.iter().enumerate() {
        let is_here = form.view.camera.position == viewpoint.camera.position;
        if widgets::row(ui, is_here, printable(&viewpoint.name), viewpoint.ride.map_or("", |_| "plays")).clicked() {
            form.ask(Steer::UseViewpoint(index));
        }
    }
    if widgets::row(ui, false, "Everything", "").clicked() {
        form.ask(Steer::FrameLevel);
    }
    bookmarks(ui, form, &mut fields.bookmark);
    camera_path(ui, form, world, dialogs);
}

fn bookmarks(ui: &mut Ui, form: &mut Form, typed: &mut String) {
    widgets::section(ui, "Bookmarks");
    if let Some(name) = widgets::prompt(ui, typed, "Name this view", "Add", false) {
        form.ask(Request::AddBookmark(name));
        typed.clear();
    }
    for Bookmark { level, name, view } in form.workbench.bookmarks() {
        let remove = |ui: &mut Ui, form: &mut Form| {
            if widgets::small_icon_button(ui, "trash-2", "Remove").clicked() {
                form.ask(Request::RemoveBookmark { level: level.into(), name: name.into() });
            }
        };
        widgets::split(ui, form, remove, |ui, form| {
            if widgets::row(ui, false, printable(name), "").on_hover_text(printable(view)).clicked() {
                form.ask(Steer::GoTo(view.into()));
            }
        });
    }
}

fn camera_path(ui: &mut Ui, form: &mut Form, world: &World, dialogs: &mut Dialogs) {
    let (reel, keyframes) = (&form.workbench.reel, form.workbench.reel.path().keyframes());
    widgets::section(ui, "Camera path");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        form.icon(ui, "record", reel.is_recording());
        form.icon(ui, "add_keyframe", false);
        if widgets::icon_button(ui, "folder", "Open a path…", "", false).clicked() {
            dialogs.ask_for_path(Browse::OpenPath, form);
        }
        ui.add_enabled_ui(!keyframes.is_empty(), |ui| {
            form.icon(ui, "play_path", false);
            if widgets::icon_button(ui, "save", "Save the path…", "", false).clicked() {
                dialogs.ask_for_path(Browse::SavePath, form);
            }
            if widgets::icon_button(ui, "trash-2", "Clear the path", "", false).clicked() {
                form.ask(PathEdit::Clear);
            }
        });
    });
    let kept = form.workbench.memory().into_iter().flat_map(|memory| &memory.unsaved_paths);
    for (name, text) in kept.filter(|(name, _)| Some(name.as_str()) != reel.kept_as()) {
        if widgets::row(ui, false, "Another unsaved path", &counted(text.matches("tick =").count(), "keyframe"))
            .clicked()
        {
            form.ask(Reel::Resume(name.clone()));
        }
    }
    if keyframes.is_empty() {
        return widgets::hint(
            ui,
            "Record a flight or a walk, or add keyframes. gunkview film makes a video of a saved path.",
        );
    }
    let (length, seconds) = (world.scale.length_text(reel.path().length()), reel.path().last_tick() as f32 / 60.0);
    widgets::hint(ui, format!("{}, {length} in {seconds:.1} s", counted(keyframes.len(), "keyframe")));
    if reel.is_unsaved() && !form.workbench.store.is_failing() {
        widgets::hint(ui, "Until you save it, it is kept with this level.");
    }
    let listed = if reel.is_recording() { 0 } else { keyframes.len() };
    ui.allocate_ui(
        egui::vec2(ui.available_width(), widgets::ROW_HEIGHT * listed.min(VISIBLE_KEYFRAMES) as f32),
        |ui| {
            widgets::list(ui, "keyframes", widgets::ROW_HEIGHT, listed, |ui, index| keyframe_row(ui, form, index));
        },
    );
}

fn keyframe_row(ui: &mut Ui, form: &mut Form, index: usize) {
    let (keyframe, name) = (form.workbench.reel.path().keyframes()[index], format!("keyframe {}", index + 1));
    let edits = |ui: &mut Ui, form: &mut Form| {
        for (icon, verb, edit) in
            [("x", "Remove", PathEdit::Remove(index)), ("camera", "Put the camera into", PathEdit::Replace(index))]
        {
            if widgets::small_icon_button(ui, icon, &format!("{verb} {name}")).clicked() {
                form.ask(edit);
            }
        }
        let mut seconds = f64::from(keyframe.tick) / 60.0;
        if ui
            .add(DragValue::new(&mut seconds).speed(0.05).fixed_decimals(1).suffix(" s"))
            .accessible_name("Time of the keyframe")
            .changed()
        {
            form.ask(PathEdit::Retime { index, tick: (seconds * 60.0).round() as u32 });
        }
    };
    widgets::split(ui, form, edits, |ui, form| {
        if widgets::row(ui, form.view.camera.position == keyframe.camera.position, &name, "").clicked() {
            form.ask(Steer::Visit(keyframe.camera));
        }
    });
}
