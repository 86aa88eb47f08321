//! The overlays' switches, which are also their legend.

use egui::Ui;

use super::{PanelContext, widgets};
use crate::formats::oni::flags::QuadFlags;
use crate::overlay::legend::{self, OverlaySwitch, SWITCHES};
use crate::scene::World;
use crate::support::text::grouped;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, world: &World) {
    widgets::section(ui, "Overlays");
    switches(ui, panel, world, if ui.available_width() >= 250.0 { 2 } else { 1 });
    if world.census().has_stored_flags {
        ui.collapsing("Tint by flag", |ui| flag_list(ui, panel, world));
    }
}

pub fn switches(ui: &mut Ui, panel: &mut PanelContext, world: &World, columns: usize) {
    let offered: Vec<&OverlaySwitch> = SWITCHES.iter().filter(|switch| switch.show.applies_to(world)).collect();
    egui::Grid::new("overlays").num_columns(columns).min_col_width(118.0).show(ui, |ui| {
        for row in offered.chunks(columns) {
            for switch in row {
                ui.horizontal(|ui| {
                    widgets::swatch(ui, switch.colour);
                    let mut is_on = panel.view.display.show.contains(switch.show);
                    ui.checkbox(&mut is_on, switch.label).on_hover_text(switch.help);
                    panel.view.display.show.set(switch.show, is_on);
                });
            }
            ui.end_row();
        }
    });
    let mut has_labels = !panel.view.display.hides_labels;
    ui.checkbox(&mut has_labels, "Labels");
    panel.view.display.hides_labels = !has_labels;
}

fn flag_list(ui: &mut Ui, panel: &mut PanelContext, world: &World) {
    widgets::legend_entry(ui, legend::HIGHLIGHT, "has any of the chosen flags");
    for (flag, name) in QuadFlags::all().iter().zip(QuadFlags::all().names()) {
        let count = world.census().with_flag(flag);
        let is_on = panel.view.display.highlight.contains(flag);
        if ui.add_enabled_ui(count > 0 || is_on, |ui| widgets::row(ui, is_on, name, &grouped(count))).inner.clicked() {
            panel.view.display.highlight.toggle(flag);
        }
    }
}
