//! The overlays' switches, which are also their legend.

use egui::Ui;

use super::{Form, widgets};
use crate::overlay::legend::{self, SWITCHES, Switch};
use crate::scene::{QuadFlags, World};
use crate::support::text::grouped;
use crate::viewer::request::Request;

pub fn show(ui: &mut Ui, form: &mut Form, world: &World) {
    widgets::section(ui, "Overlays");
    let offered: Vec<&Switch> = SWITCHES.iter().filter(|switch| switch.show.applies_to(world)).collect();
    egui::Grid::new("overlays").num_columns(2).min_col_width(ui.available_width() / 2.0 - 8.0).show(ui, |ui| {
        for pair in offered.chunks(2) {
            for switch in pair {
                ui.horizontal(|ui| {
                    widgets::swatch(ui, switch.colour);
                    let mut is_on = form.view.show.contains(switch.show);
                    ui.checkbox(&mut is_on, switch.label).on_hover_text(switch.help);
                    form.view.show.set(switch.show, is_on);
                });
            }
            ui.end_row();
        }
    });
    if world.census().has_stored_flags {
        ui.collapsing("Tint by flag", |ui| flag_list(ui, form, world));
    }
    if let Some(variants) = &world.variants {
        widgets::section(ui, variants.title);
        for (index, label) in variants.labels.iter().enumerate() {
            if ui.radio(form.workbench.loader.options.variant == index, *label).clicked() {
                form.ask(Request::SetVariant(index));
            }
        }
        widgets::hint(ui, variants.note);
    }
}

fn flag_list(ui: &mut Ui, form: &mut Form, world: &World) {
    widgets::legend_entry(ui, legend::HIGHLIGHT, "has any of the chosen flags");
    for (flag, name) in QuadFlags::all().iter().zip(QuadFlags::all().names()) {
        let (count, is_on) = (world.census().with_flag(flag), form.view.highlight.contains(flag));
        if ui.add_enabled_ui(count > 0 || is_on, |ui| widgets::row(ui, is_on, name, &grouped(count))).inner.clicked() {
            form.view.highlight.toggle(flag);
        }
    }
}
