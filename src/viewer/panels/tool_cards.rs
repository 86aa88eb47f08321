//! The cards of the ruler and the AI route.

use egui::Ui;

use super::{PanelContext, theme, widgets};
use crate::scene::World;
use crate::support::text::{abridged, counted, decimal, printable};

pub fn ruler(ui: &mut Ui, panel: &PanelContext, world: &World) {
    let Some(measure) = panel.workbench.level.measure_tool.measure() else {
        return widgets::hint(ui, "Click two points. A click near a corner takes the corner.");
    };
    let lengths = [("Distance", measure.straight), ("Horizontal", measure.horizontal), ("Vertical", measure.vertical)];
    let slope = ("Slope", format!("{} degrees", decimal((measure.degrees * 10.0).round() / 10.0)));
    egui::Grid::new("ruler").min_row_height(14.0).show(ui, |ui| {
        for (name, value) in
            lengths.map(|(name, units)| (name, world.scale.length_text(units))).into_iter().chain([slope])
        {
            ui.colored_label(theme::MUTED, name);
            ui.label(value);
            ui.end_row();
        }
    });
}

pub fn route(ui: &mut Ui, panel: &PanelContext, world: &World) {
    let measure_tool = &panel.workbench.level.measure_tool;
    let Some(route) = &measure_tool.route else {
        return widgets::hint(ui, "Click the floor where the AI starts, and where it should go.");
    };
    match &route.failure {
        Some(failure) => {
            ui.colored_label(theme::ERROR, format!("The AI cannot go there: {}.", printable(&failure.reason)))
        }
        None => ui.label(format!(
            "{}, by {}",
            world.scale.length_text(route.length(measure_tool.points[0])),
            counted(route.waypoints.len(), "waypoint")
        )),
    };
    if !route.volumes.is_empty() {
        widgets::hint(ui, format!("Through BNV {}", abridged(route.volumes.iter(), 16)));
    }
}
