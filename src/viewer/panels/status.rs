//! The bar under the picture. What needs attention comes first, and figures take the room that is left.

use egui::{Label, RichText, Ui};

use super::{PanelContext, theme, widgets};
use crate::support::text::{counted, grouped, printable};
use crate::view::{Display, FilterMode, HiddenThings, name_of};
use crate::viewer::request::{PathEdit, WorkRequest};

const LONGEST_QUERY: usize = 24;
/// The width in points that a line of figures needs.
const FIGURES_WIDTH: f32 = 230.0;

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    let workbench = panel.workbench;
    let figures = |text: String| Label::new(RichText::new(text).monospace().size(11.0).color(theme::MUTED)).truncate();
    let right = |ui: &mut Ui, panel: &mut PanelContext| {
        alerts(ui, panel);
        if let Some(world) = panel.world().filter(|_| ui.available_width() > 2.5 * FIGURES_WIDTH) {
            let counts = workbench.canvas.stats.counts;
            let milliseconds = workbench.canvas.frame_time.as_secs_f64() * 1000.0;
            let drawn = counted(counts.marked - counts.dropped, "quad");
            ui.add(figures(format!(
                "{}   {drawn}   {milliseconds:.1} ms",
                name_of(workbench.level.view.culling(world))
            )));
        }
    };
    widgets::split(ui, panel, right, |ui, _| {
        let [x, y, z, yaw, pitch] = workbench.level.view.camera.to_array();
        // Adding zero turns -0 into 0.
        let [yaw, pitch] = [yaw, pitch].map(|angle| angle.round() + 0.0);
        ui.add(figures(format!(
            "{x:.1}, {y:.1}, {z:.1}   yaw {yaw:.0}  pitch {pitch:.0}   speed {:.0}",
            workbench.speed()
        )));
    });
}

/// The alerts are laid out from right to left.
fn alerts(ui: &mut Ui, panel: &mut PanelContext) {
    let workbench = panel.workbench;
    ui.spacing_mut().button_padding.y = 1.0;
    if let Some(progress) = workbench.tool_progress() {
        panel.button(ui, "Cancel", WorkRequest::Cancel);
        widgets::progress_bar(ui, progress, 180.0);
    }
    if !panel.layout.shows_inspector && !workbench.level.selection.is_empty() {
        panel.layout.shows_inspector = ui.button("Inspect the selection").clicked();
    }
    if workbench.level.path_editor.is_recording() {
        panel.button(ui, "Stop", PathEdit::ToggleRecording);
        ui.colored_label(theme::ERROR, "Recording");
    }
    let Display { filter, hidden, .. } = &workbench.level.view.display;
    if (filter.is_some() || !hidden.is_empty()) && ui.button("Show all").clicked() {
        panel.view.display.filter = None;
        panel.view.display.hidden = HiddenThings::default();
    }
    if let Some(world) = panel.world().filter(|_| !hidden.is_empty()) {
        ui.colored_label(theme::WARNING, format!("{} hidden", counted(hidden.ids(world).count(), "thing")));
    }
    if let Some(filter) = filter {
        let verb = if filter.mode == FilterMode::Hide { "hiding" } else { "only" };
        let query = printable(&filter.query.to_string());
        let shown = if query.chars().count() > LONGEST_QUERY { "some things" } else { &query };
        ui.colored_label(theme::WARNING, format!("Filter on: {verb} {shown}")).on_hover_text(&query);
    }
    let dropped = workbench.canvas.stats.counts.dropped;
    let warnings = [
        workbench.store.is_failing().then(|| RichText::new("Settings are unsaved").color(theme::ERROR)),
        panel.modes.freezes_culling.then(|| RichText::new("Culling is frozen").color(theme::WARNING)),
        (dropped > 0)
            .then(|| RichText::new(format!("Exceeded max visible GQs by {}", grouped(dropped))).color(theme::ERROR)),
    ];
    for warning in warnings.into_iter().flatten() {
        ui.add(Label::new(warning).truncate());
    }
}
