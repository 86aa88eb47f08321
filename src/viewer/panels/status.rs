//! The bar under the picture. What needs attention comes first, and figures take the room that is left.

use egui::{Label, RichText, Ui};
use glam::Vec3;

use super::{PanelContext, theme, widgets};
use crate::support::text::{counted, grouped, printable};
use crate::view::{Display, FilterMode, HiddenThings, name_of};
use crate::viewer::actions::PanelCommand;
use crate::viewer::request::{PathEdit, WorkRequest};

const LONGEST_QUERY: usize = 24;
/// The width in points that a line of figures needs.
const FIGURES_WIDTH: f32 = 230.0;

/// A point as it is shown and copied. It can be pasted back as a place to go to.
pub fn point_text(point: Vec3) -> String {
    // Adding zero turns -0 into 0.
    let [x, y, z] = point.to_array().map(|value| (f64::from(value) * 10.0).round() / 10.0 + 0.0);
    format!("{x:.1}, {y:.1}, {z:.1}")
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext, under_cursor: Option<Vec3>) {
    let workbench = panel.workbench;
    let figures =
        |text: String, colour| Label::new(RichText::new(text).monospace().size(11.0).color(colour)).truncate();
    let right = |ui: &mut Ui, panel: &mut PanelContext| {
        alerts(ui, panel);
        if workbench.keeper.is_unexported {
            let reminder = egui::Button::new(RichText::new("Edits not exported").color(theme::WARNING)).frame(false);
            if ui.add(reminder).on_hover_text("Click to save them as a mod").clicked() {
                panel.commands.push(PanelCommand::SaveMod);
            }
        }
        if let Some(world) = panel.world().filter(|_| ui.available_width() > 4.0 * FIGURES_WIDTH) {
            let counts = workbench.canvas.stats.counts;
            let milliseconds = workbench.canvas.frame_time.as_secs_f64() * 1000.0;
            let drawn = counted(counts.marked - counts.dropped, "quad");
            let culling = name_of(workbench.level.view.culling(world));
            ui.add(figures(format!("{culling}   {drawn}   {milliseconds:.1} ms"), theme::MUTED));
        }
    };
    widgets::split(ui, panel, right, |ui, _| {
        let camera = workbench.level.view.camera;
        let place = point_text(camera.position);
        let [yaw, pitch] = [camera.yaw, camera.pitch].map(|angle| angle.round() + 0.0);
        let of_camera = format!("camera {place}   yaw {yaw:.0}  pitch {pitch:.0}   speed {:.0}", workbench.speed());
        // The cursor's point has the bar to itself where both do not fit.
        if under_cursor.is_none() || ui.available_width() > 2.8 * FIGURES_WIDTH {
            ui.add(figures(of_camera, theme::MUTED));
            ui.add_space(16.0);
        }
        if let Some(point) = under_cursor {
            ui.add(figures(format!("cursor {}", point_text(point)), theme::TEXT));
        }
    });
}

/// A phone has no room for figures, and shows the bar only while there are alerts.
pub fn show_on_phone(ui: &mut Ui, panel: &mut PanelContext) {
    let layout = egui::Layout::right_to_left(egui::Align::Center).with_main_wrap(true);
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), widgets::ROW_HEIGHT), layout, |ui| alerts(ui, panel));
}

pub fn has_alerts(panel: &PanelContext) -> bool {
    let level = &panel.workbench.level;
    panel.workbench.tool_progress().is_some()
        || is_inspector_out_of_sight(panel)
        || level.path_editor.is_recording()
        || leaves_something_out(&level.view.display)
        || warnings(panel).next().is_some()
}

fn is_inspector_out_of_sight(panel: &PanelContext) -> bool {
    let is_behind_a_tab = panel.screen.is_phone() && panel.layout.shows_tab;
    (!panel.layout.shows_inspector || is_behind_a_tab) && !panel.workbench.level.selection.is_empty()
}

fn leaves_something_out(display: &Display) -> bool {
    display.filter.is_some() || !display.hidden.is_empty()
}

/// The alerts are laid out from right to left.
fn alerts(ui: &mut Ui, panel: &mut PanelContext) {
    let workbench = panel.workbench;
    ui.spacing_mut().button_padding.y = 1.0;
    if let Some(progress) = workbench.tool_progress() {
        panel.button(ui, "Cancel", WorkRequest::Cancel);
        widgets::progress_bar(ui, progress, 180.0);
    }
    if is_inspector_out_of_sight(panel) && ui.button("Inspect the selection").clicked() {
        panel.layout.shows_inspector = true;
        panel.layout.shows_tab &= !panel.screen.is_phone();
    }
    if workbench.level.path_editor.is_recording() {
        panel.button(ui, "Stop", PathEdit::ToggleRecording);
        ui.colored_label(theme::ERROR, "Recording");
    }
    let Display { filter, hidden, .. } = &workbench.level.view.display;
    if leaves_something_out(&workbench.level.view.display) && ui.button("Show all").clicked() {
        panel.view.display.filter = None;
        panel.view.display.hidden = HiddenThings::default();
    }
    if let Some(world) = panel.world().filter(|_| !hidden.is_empty()) {
        ui.colored_label(theme::WARNING, format!("{} hidden", counted(hidden.ids(world).count(), "thing")));
    }
    if let Some(filter) = filter {
        let verb = if filter.mode == FilterMode::Hide { "hiding" } else { "only" };
        let query = printable(&filter.query.to_string());
        let mut shown: String = query.chars().take(LONGEST_QUERY).collect();
        if shown != query {
            shown.push('…');
        }
        ui.colored_label(theme::WARNING, format!("Filter on: {verb} {shown}")).on_hover_text(&query);
    }
    for warning in warnings(panel) {
        ui.add(Label::new(warning).truncate());
    }
}

fn warnings(panel: &PanelContext) -> impl Iterator<Item = RichText> {
    let workbench = panel.workbench;
    let dropped = workbench.canvas.stats.counts.dropped;
    let warnings = [
        workbench.store.is_failing().then(|| RichText::new("Settings are unsaved").color(theme::ERROR)),
        workbench.keeper.is_failing.then(|| RichText::new("Edits are not kept").color(theme::ERROR)),
        panel.modes.freezes_culling.then(|| RichText::new("Culling is frozen").color(theme::WARNING)),
        (dropped > 0)
            .then(|| RichText::new(format!("Exceeded max visible GQs by {}", grouped(dropped))).color(theme::ERROR)),
    ];
    warnings.into_iter().flatten()
}
