//! The builder's tools: problems, the budget, and a comparison with an older build.

use egui::{RichText, Ui};

use super::dialogs::Dialogs;
use super::{Form, theme, widgets};
use crate::analysis::aim;
use crate::analysis::check::Severity;
use crate::overlay::legend;
use crate::scene::{Item, QuadId, World};
use crate::support::text::{counted, grouped, printable};
use crate::viewer::request::{Baseline, Browse, Request};

const WORST_SHOWN: usize = 6;
const DIFFERENCES_SHOWN: usize = 100;

pub fn show(ui: &mut Ui, form: &mut Form, world: &World, dialogs: &mut Dialogs) {
    if let Some(engine) = &world.engine {
        problems(ui, form);
        budget(ui, form, engine.cap);
    }
    comparison(ui, form, world, dialogs);
}

fn start_button(ui: &mut Ui, form: &mut Form, label: &str, request: Request) {
    ui.add_enabled_ui(form.workbench.tools.running().is_none(), |ui| form.button(ui, label, request));
}

fn problems(ui: &mut Ui, form: &mut Form) {
    widgets::section(ui, "Problems");
    start_button(ui, form, "Check the level", Request::Check);
    let Some(problems) = &form.workbench.tools.problems else { return };
    if problems.is_empty() && form.workbench.tools.running().is_none() {
        ui.colored_label(theme::GOOD, "No problems found.");
    }
    for problem in problems {
        let colour = if problem.severity == Severity::Error { theme::ERROR } else { theme::WARNING };
        let is_visited = form.workbench.view.camera.position == problem.camera.position;
        let extent = if let Some((file, line)) = problem.file.as_ref().zip(problem.line) {
            format!("{file}:{line}")
        } else if let Some((thing, world)) = problem.thing.zip(form.workbench.world()) {
            world[thing].label.clone()
        } else if problem.quads.is_empty() {
            counted(problem.volumes.len(), "BNV")
        } else {
            counted(problem.quads.len(), "quad")
        };
        if widgets::row(ui, is_visited, RichText::new(problem.kind.name()).color(colour), &extent)
            .on_hover_text(printable(&problem.message))
            .clicked()
        {
            form.line_to_show = problem.place;
            form.ask(Request::Visit { camera: problem.camera, item: problem.item(), group: problem.quads.clone() });
        }
        if is_visited {
            ui.indent("explanation", |ui| {
                ui.add(egui::Label::new(printable(&problem.message)).wrap());
                widgets::hint(ui, problem.advice);
            });
        }
    }
}

fn budget(ui: &mut Ui, form: &mut Form, cap: usize) {
    widgets::section(ui, "Visibility budget");
    start_button(ui, form, "Survey the views", Request::Budget);
    let Some(samples) = &form.workbench.tools.budget else {
        return widgets::hint(ui, "Finds where the game comes nearest to \"Exceeded max visible GQs\".");
    };
    ui.horizontal(|ui| {
        let mut is_shown = !form.workbench.tools.heat_map.is_empty();
        if ui.checkbox(&mut is_shown, "Heat map").changed() {
            form.ask(Request::ShowHeatMap(is_shown));
        }
        for (load, label) in [(0.0, "0"), (0.5, "half"), (1.0, "the cap")] {
            widgets::legend_entry(ui, legend::heat_colour(load), label);
        }
    });
    for sample in samples.iter().take(WORST_SHOWN) {
        let count = RichText::new(format!("{} of {}", grouped(sample.visible), grouped(cap)));
        let count = count.color(if sample.visible > cap { theme::ERROR } else { theme::TEXT });
        if widgets::row(
            ui,
            form.workbench.view.camera.position == sample.camera.position,
            count,
            &format!("BNV {}", sample.volume),
        )
        .clicked()
        {
            form.ask(Request::Visit { camera: sample.camera, item: None, group: Vec::new() });
        }
    }
}

fn comparison(ui: &mut Ui, form: &mut Form, world: &World, dialogs: &mut Dialogs) {
    widgets::section(ui, "Differences");
    let Some(comparison) = &form.workbench.tools.comparison else {
        ui.horizontal(|ui| {
            if ui.button("From an older build…").clicked() {
                dialogs.ask_for_path(Browse::Baseline, "");
            }
            form.button(ui, "From now on", Request::Compare(Baseline::Current))
                .on_hover_text("Show what each reload changes");
        });
        return;
    };
    widgets::hint(ui, format!("Against {}", printable(&comparison.label)));
    form.button(ui, "Stop comparing", Request::EndComparison);
    let diff = &comparison.diff;
    let changed: Vec<QuadId> = diff.changed.iter().map(|change| change.new).collect();
    let kinds = [
        ("added", legend::ADDED, &diff.added, world),
        ("removed", legend::REMOVED, &diff.removed, &comparison.old),
        ("changed", legend::CHANGED, &changed, world),
    ];
    for (word, colour, quads, home) in kinds {
        let title = RichText::new(format!("{} {word}", grouped(quads.len()))).color(widgets::colour(colour));
        egui::CollapsingHeader::new(title).id_salt(word).show(ui, |ui| {
            for &id in quads.iter().take(DIFFERENCES_SHOWN) {
                if widgets::row(ui, false, format!("Quad {id}"), &home[home[id].texture].name).clicked() {
                    let camera = aim::at_bounds(world, home[id].bounds(), home[id].plane.normal);
                    form.ask(Request::Visit {
                        camera,
                        item: std::ptr::eq(home, world).then_some(Item::Quad(id)),
                        group: Vec::new(),
                    });
                }
            }
        });
    }
    let things = &diff.things;
    let added = things.added.iter().map(|&id| ("added", world, id));
    let removed = things.removed.iter().map(|&id| ("removed", &*comparison.old, id));
    let moved = things.moved.iter().map(|pair| ("moved", world, pair.new));
    let changed = things.changed.iter().map(|pair| ("changed", world, pair.new));
    for (word, home, id) in added.chain(removed).chain(moved).chain(changed).take(DIFFERENCES_SHOWN) {
        if widgets::row(ui, false, printable(&home[id].label), &format!("{} {word}", home[id].kind.name())).clicked() {
            let camera = aim::at_bounds(world, home[id].bounds, glam::Vec3::ONE);
            form.ask(Request::Visit {
                camera,
                item: std::ptr::eq(home, world).then_some(Item::Thing(id)),
                group: Vec::new(),
            });
        }
    }
}
