//! The culling mode with its counts, and streaming.

use egui::{Grid, Ui};

use super::{Desk, room_map, theme, widgets};
use crate::scene::Scene;
use crate::support::text::{byte_size, grouped};
use crate::view::{Cull, Streaming};

pub fn show(ui: &mut Ui, desk: &mut Desk, scene: &Scene) {
    widgets::section(ui, "Culling");
    ui.horizontal(|ui| {
        ui.selectable_value(&mut desk.view.cull, Cull::Exact, "Exact")
            .on_hover_text("Leaves out only what cannot change a pixel");
        if scene.engine.is_some() {
            let game = ui.add_enabled_ui(scene.engine_octree().is_ok(), |ui| {
                ui.selectable_value(&mut desk.view.cull, Cull::Game, "Game")
            });
            game.inner
                .on_hover_text("The engine's rays and its cap of 8,192 quads")
                .on_disabled_hover_text("The level's octree is damaged");
        }
        ui.selectable_value(&mut desk.view.cull, Cull::Off, "Off").on_hover_text("Every drawn quad");
        ui.checkbox(&mut desk.modes.freezes_culling, "Freeze")
            .on_hover_text("Keep what is in view now, and fly out to look at it");
    });
    let (stats, frame_time) = (desk.workbench.stats, desk.workbench.frame_time);
    let milliseconds = |time: std::time::Duration| format!("{:.1} ms", time.as_secs_f64() * 1000.0);
    let figures = [
        [("Marked", grouped(stats.marked)), ("Dropped", grouped(stats.dropped))],
        [("Solid", grouped(stats.solid)), ("Draw calls", grouped(stats.draw_calls))],
        [("Jello", grouped(stats.jello)), ("Culling", milliseconds(stats.cpu))],
        [("Alpha", grouped(stats.alpha)), ("Frame", milliseconds(frame_time))],
    ];
    Grid::new("counts").min_col_width(66.0).min_row_height(14.0).show(ui, |ui| {
        for row in figures {
            for (name, value) in row {
                ui.colored_label(theme::MUTED, name);
                ui.monospace(value);
            }
            ui.end_row();
        }
    });
    widgets::hint(ui, format!("{} on {}", byte_size(stats.resident_bytes), desk.workbench.adapter_name()));
    if !scene.volumes.all.is_empty() {
        streaming(ui, desk);
    }
}

fn streaming(ui: &mut Ui, desk: &mut Desk) {
    widgets::section(ui, "Streaming");
    let (mut is_on, mut is_strict) = (desk.view.stream.is_some(), desk.view.stream == Some(Streaming::Strict));
    ui.horizontal(|ui| {
        ui.checkbox(&mut is_on, "Stream rooms").on_hover_text("Keep only the rooms around the camera on the GPU");
        ui.add_enabled(is_on, egui::Checkbox::new(&mut is_strict, "Strict"))
            .on_hover_text("Change room only at a portal, as Soul Reaver does");
    });
    desk.view.stream = is_on.then_some(if is_strict { Streaming::Strict } else { Streaming::Follow });
    if let Some(status) = desk.workbench.level.as_ref().and_then(|level| level.stage.stream_status()) {
        room_map::show(ui, status, &desk.view.camera, desk.workbench.stats.resident_bytes);
    }
}
