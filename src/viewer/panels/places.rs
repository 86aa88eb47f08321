//! The Places tab: a typed position, the world's viewpoints, bookmarks, and the camera path.

use egui::{DragValue, Ui};

use super::dialogs::Dialogs;
use super::{PanelContext, widgets};
use crate::scene::World;
use crate::support::text::{counted, printable};
use crate::viewer::request::{Browse, PathEdit, PathRequest, Request, SteerRequest};
use crate::viewer::settings::Bookmark;

const VISIBLE_KEYFRAMES: usize = 10;

#[derive(Default)]
pub struct Fields {
    destination: String,
    bookmark: String,
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext, world: &World, fields: &mut Fields, dialogs: &mut Dialogs) {
    if let Some(text) = widgets::prompt(ui, &mut fields.destination, "X, Y, Z or a copied view", "Go", false) {
        panel.ask(Request::going_to(text));
    }
    ui.horizontal(|ui| {
        panel.undo_and_redo(ui);
        panel.action(ui, "copy_view");
    });

    widgets::section(ui, "Viewpoints");
    for (index, viewpoint) in world.viewpoints.iter().enumerate() {
        let is_here = panel.view.camera.position == viewpoint.camera.position;
        if widgets::row(ui, is_here, printable(&viewpoint.name), viewpoint.ride.map_or("", |_| "plays")).clicked() {
            panel.ask(SteerRequest::UseViewpoint(index));
        }
    }
    if widgets::row(ui, false, "Everything", "").clicked() {
        panel.ask(SteerRequest::FrameLevel);
    }
    bookmarks(ui, panel, &mut fields.bookmark);
    camera_path(ui, panel, world, dialogs);
}

fn bookmarks(ui: &mut Ui, panel: &mut PanelContext, typed: &mut String) {
    widgets::section(ui, "Bookmarks");
    if let Some(name) = widgets::prompt(ui, typed, "Name this view", "Add", false) {
        panel.ask(Request::AddBookmark(name));
        typed.clear();
    }
    for Bookmark { level, name, view } in panel.workbench.bookmarks() {
        let remove = |ui: &mut Ui, panel: &mut PanelContext| {
            if widgets::small_icon_button(ui, "trash-2", "Remove").clicked() {
                panel.ask(Request::RemoveBookmark { level: level.into(), name: name.into() });
            }
        };
        widgets::split(ui, panel, remove, |ui, panel| {
            if widgets::row(ui, false, printable(name), "").on_hover_text(printable(view)).clicked() {
                panel.ask(SteerRequest::GoTo(view.into()));
            }
        });
    }
}

fn camera_path(ui: &mut Ui, panel: &mut PanelContext, world: &World, dialogs: &mut Dialogs) {
    let path_editor = &panel.workbench.level.path_editor;
    let keyframes = panel.workbench.level.path_editor.path().keyframes();
    widgets::section(ui, "Camera path");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        panel.icon(ui, "record", path_editor.is_recording());
        panel.icon(ui, "add_keyframe", false);
        if widgets::icon_button(ui, "folder", "Open a path…", "", false).clicked() {
            dialogs.ask_for_path(Browse::OpenPath, panel);
        }
        ui.add_enabled_ui(!keyframes.is_empty(), |ui| {
            panel.icon(ui, "play_path", false);
            if widgets::icon_button(ui, "save", "Save the path…", "", false).clicked() {
                dialogs.ask_for_path(Browse::SavePath, panel);
            }
            if widgets::icon_button(ui, "trash-2", "Clear the path", "", false).clicked() {
                panel.ask(PathEdit::Clear);
            }
        });
    });
    let kept = panel.workbench.memory().into_iter().flat_map(|memory| &memory.unsaved_paths);
    for (name, text) in kept.filter(|(name, _)| Some(name.as_str()) != path_editor.kept_as()) {
        if widgets::row(ui, false, "Another unsaved path", &counted(text.matches("tick =").count(), "keyframe"))
            .clicked()
        {
            panel.ask(PathRequest::Resume(name.clone()));
        }
    }
    if keyframes.is_empty() {
        return widgets::hint(
            ui,
            "Record a flight or a walk, or add keyframes. gunkview film makes a video of a saved path.",
        );
    }
    let length = world.scale.length_text(path_editor.path().length());
    let seconds = path_editor.path().last_tick() as f32 / 60.0;
    widgets::hint(ui, format!("{}, {length} in {seconds:.1}\u{a0}s", counted(keyframes.len(), "keyframe")));
    if path_editor.is_unsaved() && !panel.workbench.store.is_failing() {
        widgets::hint(ui, "Until you save it, it is kept with this level.");
    }
    let listed = if path_editor.is_recording() { 0 } else { keyframes.len() };
    ui.allocate_ui(
        egui::vec2(ui.available_width(), widgets::ROW_HEIGHT * listed.min(VISIBLE_KEYFRAMES) as f32),
        |ui| {
            widgets::list(ui, "keyframes", widgets::ROW_HEIGHT, listed, |ui, index| keyframe_row(ui, panel, index));
        },
    );
}

fn keyframe_row(ui: &mut Ui, panel: &mut PanelContext, index: usize) {
    let keyframe = panel.workbench.level.path_editor.path().keyframes()[index];
    let name = format!("keyframe {}", index + 1);
    let edits = |ui: &mut Ui, panel: &mut PanelContext| {
        for (icon, verb, edit) in
            [("x", "Remove", PathEdit::Remove(index)), ("camera", "Put the camera into", PathEdit::Replace(index))]
        {
            if widgets::small_icon_button(ui, icon, &format!("{verb} {name}")).clicked() {
                panel.ask(edit);
            }
        }
        let mut seconds = f64::from(keyframe.tick) / 60.0;
        if ui
            .add(DragValue::new(&mut seconds).speed(0.05).fixed_decimals(1).suffix(" s"))
            .accessible_name("Time of the keyframe")
            .changed()
        {
            panel.ask(PathEdit::Retime { index, tick: (seconds * 60.0).round() as u32 });
        }
    };
    widgets::split(ui, panel, edits, |ui, panel| {
        if widgets::row(ui, panel.view.camera.position == keyframe.camera.position, &name, "").clicked() {
            panel.ask(SteerRequest::Visit(keyframe.camera));
        }
    });
}
