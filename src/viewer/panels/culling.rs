//! The culling mode with its counts, and streaming.

use egui::{Grid, Ui};

use super::{PanelContext, room_map, theme, widgets};
use crate::scene::World;
use crate::support::text::{byte_size, grouped};
use crate::view::{Cull, Streaming};

pub fn show(ui: &mut Ui, panel: &mut PanelContext, world: &World) {
    widgets::section(ui, "Culling");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.selectable_value(&mut panel.view.display.cull, Cull::Exact, "Exact")
            .on_hover_text("Leaves out only what cannot change a pixel");
        if world.is_oni() {
            let game = ui.add_enabled_ui(world.engine_octree().is_ok(), |ui| {
                ui.selectable_value(&mut panel.view.display.cull, Cull::Game, "Game")
            });
            game.inner
                .on_hover_text("The engine's rays and its cap of 8,192 quads")
                .on_disabled_hover_text("The level's octree is damaged");
        }
        ui.selectable_value(&mut panel.view.display.cull, Cull::Off, "Off").on_hover_text("Every drawn quad");
        ui.checkbox(&mut panel.modes.freezes_culling, "Freeze")
            .on_hover_text("Keep what is in view now, and fly out to look at it");
    });
    let stats = panel.workbench.canvas.stats;
    let frame_time = panel.workbench.canvas.frame_time;
    let milliseconds = |time: std::time::Duration| format!("{:.1} ms", time.as_secs_f64() * 1000.0);
    let figures = [
        [("Marked", grouped(stats.counts.marked)), ("Dropped", grouped(stats.counts.dropped))],
        [("Solid", grouped(stats.counts.solid)), ("Draw calls", grouped(stats.draw_calls))],
        [("Posed", grouped(stats.counts.posed)), ("Meshes", grouped(stats.counts.meshes))],
        [("Jello", grouped(stats.counts.jello)), ("CPU", milliseconds(stats.cpu))],
        [("Alpha", grouped(stats.counts.alpha)), ("Frame", milliseconds(frame_time))],
    ];
    Grid::new("counts").min_col_width(44.0).min_row_height(14.0).show(ui, |ui| {
        for row in figures {
            for (name, value) in row {
                ui.colored_label(theme::MUTED, name);
                ui.monospace(value);
            }
            ui.end_row();
        }
    });
    widgets::hint(ui, format!("{} on {}", byte_size(stats.resident_bytes), panel.workbench.canvas.gpu().name()));
    if !world.volumes.all.is_empty() {
        streaming(ui, panel);
    }
}

fn streaming(ui: &mut Ui, panel: &mut PanelContext) {
    widgets::section(ui, "Streaming");
    let mut is_on = panel.view.display.stream.is_some();
    let mut is_strict = panel.view.display.stream == Some(Streaming::Strict);
    ui.horizontal(|ui| {
        ui.checkbox(&mut is_on, "Stream rooms").on_hover_text("Keep only the rooms around the camera on the GPU");
        ui.add_enabled(is_on, egui::Checkbox::new(&mut is_strict, "Strict"))
            .on_hover_text("Change room only at a portal, as Soul Reaver does");
    });
    panel.view.display.stream = is_on.then_some(if is_strict { Streaming::Strict } else { Streaming::Follow });
    if let Some(status) = panel.frames().and_then(|frames| frames.streaming()) {
        room_map::show(ui, status, &panel.view.camera, panel.workbench.canvas.stats.resident_bytes);
    }
}
