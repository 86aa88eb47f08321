//! The Places tab: a typed position, the world's viewpoints, bookmarks, and the camera path.

use egui::{DragValue, Key, Ui};

use super::dialogs::Dialogs;
use super::outliner::fitting::row_height;
use super::{PanelContext, widgets};
use crate::scene::{Camera, TICKS_A_SECOND, World};
use crate::support::text::{counted, parse_number, printable};
use crate::viewer::request::{Browse, Mode, PathEdit, PathRequest, Request, SteerRequest};
use crate::viewer::settings::Bookmark;

const VISIBLE_KEYFRAMES: usize = 10;
const TIME_WIDTH: f32 = 62.0;

#[derive(Default)]
pub struct Fields {
    destination: String,
    bookmark: String,
    /// The index of the keyframe whose time is being dragged, and its seconds so far.
    dragged: Option<(usize, f64)>,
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
        let is_here = is_at(panel, viewpoint.camera);
        if widgets::row(ui, is_here, printable(&viewpoint.name), viewpoint.ride.map_or("", |_| "plays")).clicked() {
            panel.ask(SteerRequest::UseViewpoint(index));
        }
    }
    if widgets::row(ui, false, "Everything", "").clicked() {
        panel.ask(SteerRequest::FrameLevel);
    }
    bookmarks(ui, panel, &mut fields.bookmark);
    camera_path(ui, panel, world, fields, dialogs);
}

/// Whether the view stands and looks as a camera does. Its field of view is the user's own, and does not count.
fn is_at(panel: &PanelContext, camera: Camera) -> bool {
    Camera { fov: camera.fov, ..panel.view.camera } == camera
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

fn camera_path(ui: &mut Ui, panel: &mut PanelContext, world: &World, fields: &mut Fields, dialogs: &mut Dialogs) {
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
            if !panel.workbench.level.controller.is_playing_path() {
                panel.icon(ui, "play_path", false);
            } else if widgets::icon_button(ui, "square", "Stop playing the path", "", true).clicked() {
                panel.ask(SteerRequest::Mode(Mode::Fly));
            }
            panel.icon(ui, "film", false);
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
            "Record a flight or a walk, or add keyframes. Then play the path, or make a film of it.",
        );
    }
    let length = world.scale.length_text(path_editor.path().length());
    let seconds = seconds_of(path_editor.path().last_tick());
    widgets::hint(ui, format!("{}, {length} in {seconds:.1}\u{a0}s", counted(keyframes.len(), "keyframe")));
    if path_editor.is_unsaved() && !panel.workbench.store.is_failing() {
        widgets::hint(ui, "Until you save it, it is kept with this level.");
    }
    let listed = if path_editor.is_recording() { 0 } else { keyframes.len() };
    keyframe_list(ui, panel, fields, listed);
}

/// A short list is part of the tab. Only a long one scrolls by itself, which is awkward inside a tab that scrolls too.
fn keyframe_list(ui: &mut Ui, panel: &mut PanelContext, fields: &mut Fields, count: usize) {
    let height = row_height(ui);
    ui.allocate_ui(egui::vec2(ui.available_width(), height * count.min(VISIBLE_KEYFRAMES) as f32), |ui| {
        if count > VISIBLE_KEYFRAMES {
            return widgets::list(ui, "keyframes", height, count, |ui, index| keyframe_row(ui, panel, fields, index));
        }
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        for index in 0..count {
            keyframe_row(ui, panel, fields, index);
        }
    });
}

fn keyframe_row(ui: &mut Ui, panel: &mut PanelContext, fields: &mut Fields, index: usize) {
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
        time_field(ui, panel, &mut fields.dragged, index);
        ui.add_space(4.0);
    };
    widgets::split(ui, panel, edits, |ui, panel| {
        if widgets::row(ui, is_at(panel, keyframe.camera), format!("Keyframe {}", index + 1), "").clicked() {
            panel.ask(SteerRequest::Visit(keyframe.camera));
        }
    });
}

fn seconds_of(tick: u32) -> f64 {
    f64::from(tick) / f64::from(TICKS_A_SECOND)
}

/// Shows a keyframe's time. The path is edited once, when the typing or the drag ends; Escape cancels either.
fn time_field(ui: &mut Ui, panel: &mut PanelContext, dragged: &mut Option<(usize, f64)>, index: usize) {
    let path = panel.workbench.level.path_editor.path();
    let stored = path.keyframes()[index].tick;
    let so_far = dragged.take_if(|(own, _)| *own == index).map(|(_, seconds)| seconds);
    let mut seconds = so_far.unwrap_or(seconds_of(stored));
    // Two decimals tell every tick from the next, so a field that is entered and left changes nothing.
    let field = DragValue::new(&mut seconds).speed(0.05).fixed_decimals(2).suffix(" s").update_while_editing(false);
    let field = field.custom_parser(|text| parse_number(text.trim().trim_end_matches('s')).ok().map(f64::from));
    let response = ui
        .add_sized([TIME_WIDTH, row_height(ui) - 2.0], field)
        .accessible_name(format!("Time of keyframe {}", index + 1));
    if response.dragged() {
        let (earliest, latest) = path.ticks_open_to(index).into_inner();
        *dragged = Some((index, seconds.clamp(seconds_of(earliest), seconds_of(latest))));
        return;
    }
    let tick = (seconds * f64::from(TICKS_A_SECOND)).round() as u32;
    let is_confirmed = response.changed() || response.drag_stopped();
    if is_confirmed && tick != stored && !ui.input(|input| input.key_pressed(Key::Escape)) {
        // The click that ends the typing may itself play the path or remove a keyframe, so this edit goes first.
        panel.requests.insert(0, PathEdit::Retime { index, tick }.into());
    }
}
