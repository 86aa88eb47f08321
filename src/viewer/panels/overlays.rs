//! The overlays' switches, which are also their legend.

use egui::Ui;

use super::{Desk, widgets};
use crate::overlay::legend::{self, SWITCHES, Switch};
use crate::scene::{QuadFlags, Scene};
use crate::support::text::grouped;
use crate::view::Show;
use crate::viewer::workbench::Request;

pub fn show(ui: &mut Ui, desk: &mut Desk, scene: &Scene) {
    widgets::section(ui, "Overlays");
    let offered: Vec<&Switch> = SWITCHES.iter().filter(|switch| applies(switch.show, scene)).collect();
    egui::Grid::new("overlays").num_columns(2).min_col_width(ui.available_width() / 2.0 - 8.0).show(ui, |ui| {
        for pair in offered.chunks(2) {
            for switch in pair {
                ui.horizontal(|ui| {
                    widgets::swatch(ui, switch.colour);
                    let mut is_on = desk.view.show.contains(switch.show);
                    ui.checkbox(&mut is_on, switch.label).on_hover_text(switch.help);
                    desk.view.show.set(switch.show, is_on);
                });
            }
            ui.end_row();
        }
    });
    if scene.engine.is_some() {
        ui.collapsing("Tint by flag", |ui| flag_list(ui, desk, scene));
    }
    if let Some(variants) = &scene.variants {
        widgets::section(ui, variants.title);
        for (index, label) in variants.labels.iter().enumerate() {
            if ui.radio(desk.workbench.load_options.variant == index, *label).clicked() {
                desk.ask(Request::SetVariant(index));
            }
        }
        widgets::hint(ui, variants.note);
    }
}

fn applies(show: Show, scene: &Scene) -> bool {
    match show {
        Show::WIREFRAME => true,
        Show::BNV_ROOMS | Show::BNV_STAIRS | Show::GRID | Show::LINKS => !scene.volumes.all.is_empty(),
        Show::OBJECTS => scene.entities.iter().any(|entity| entity.is_marker()),
        Show::OCTREE | Show::MISSED => scene.engine_octree().is_ok(),
        Show::BLACKNESS => scene.census().black_boxes > 0,
        _ => scene.engine.is_some(),
    }
}

fn flag_list(ui: &mut Ui, desk: &mut Desk, scene: &Scene) {
    widgets::legend_entry(ui, legend::HIGHLIGHT, "has any of the chosen flags");
    for (flag, name) in QuadFlags::all().iter().zip(QuadFlags::all().names()) {
        let (count, is_on) = (scene.census().with_flag(flag), desk.view.highlight.contains(flag));
        if ui.add_enabled_ui(count > 0 || is_on, |ui| widgets::row(ui, is_on, name, &grouped(count))).inner.clicked() {
            desk.view.highlight.toggle(flag);
        }
    }
}
