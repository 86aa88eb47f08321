//! The builder's tools: problems, the budget, and a comparison with an older build.

use egui::{RichText, Ui};

use super::dialogs::Dialogs;
use super::{Desk, theme, widgets};
use crate::analysis::aim;
use crate::analysis::check::Severity;
use crate::overlay::legend;
use crate::scene::{QuadId, Scene, Target};
use crate::support::text::{counted, grouped, printable};
use crate::viewer::workbench::{Baseline, Browse, Request};
use crate::visibility::compute_vis::GAME_CAP;

const WORST_SHOWN: usize = 6;
const DIFFERENCES_SHOWN: usize = 100;

pub fn show(ui: &mut Ui, desk: &mut Desk, scene: &Scene, dialogs: &mut Dialogs) {
    if scene.engine.is_some() {
        problems(ui, desk);
        budget(ui, desk);
    }
    comparison(ui, desk, scene, dialogs);
}

fn start_button(ui: &mut Ui, desk: &mut Desk, label: &str, request: Request) {
    ui.add_enabled_ui(desk.workbench.tools.running().is_none(), |ui| desk.button(ui, label, request));
}

fn problems(ui: &mut Ui, desk: &mut Desk) {
    widgets::section(ui, "Problems");
    start_button(ui, desk, "Check the level", Request::Check);
    let Some(problems) = &desk.workbench.tools.problems else { return };
    if problems.is_empty() {
        ui.colored_label(theme::GOOD, "No problems found.");
    }
    for problem in problems {
        let colour = if problem.severity == Severity::Error { theme::ERROR } else { theme::WARNING };
        let is_visited = desk.workbench.view.camera.position == problem.camera.position;
        let extent = if problem.quads.is_empty() {
            counted(problem.volumes.len(), "BNV")
        } else {
            counted(problem.quads.len(), "quad")
        };
        if widgets::row(ui, is_visited, RichText::new(problem.kind.name()).color(colour), &extent)
            .on_hover_text(&problem.message)
            .clicked()
        {
            desk.ask(Request::Visit { camera: problem.camera, target: problem.target(), group: problem.quads.clone() });
        }
        if is_visited {
            ui.indent("explanation", |ui| {
                ui.add(egui::Label::new(&problem.message).wrap());
                widgets::hint(ui, problem.advice);
            });
        }
    }
}

fn budget(ui: &mut Ui, desk: &mut Desk) {
    widgets::section(ui, "Visibility budget");
    start_button(ui, desk, "Survey the views", Request::Budget);
    let Some(samples) = &desk.workbench.tools.budget else {
        return widgets::hint(ui, "Finds where the game comes nearest to \"Exceeded max visible GQs\".");
    };
    ui.horizontal(|ui| {
        let mut is_shown = !desk.workbench.annotations.heat_map.is_empty();
        if ui.checkbox(&mut is_shown, "Heat map").changed() {
            desk.ask(Request::ShowHeatMap(is_shown));
        }
        for (load, label) in [(0.0, "0"), (0.5, "half"), (1.0, "the cap")] {
            widgets::legend_entry(ui, legend::heat_colour(load), label);
        }
    });
    for sample in samples.iter().take(WORST_SHOWN) {
        let count = RichText::new(format!("{} of {}", grouped(sample.visible), grouped(GAME_CAP)));
        let count = count.color(if sample.visible > GAME_CAP { theme::ERROR } else { theme::TEXT });
        if widgets::row(
            ui,
            desk.workbench.view.camera.position == sample.camera.position,
            count,
            &format!("BNV {}", sample.volume),
        )
        .clicked()
        {
            desk.ask(Request::Visit { camera: sample.camera, target: None, group: Vec::new() });
        }
    }
}

fn comparison(ui: &mut Ui, desk: &mut Desk, scene: &Scene, dialogs: &mut Dialogs) {
    widgets::section(ui, "Differences");
    let Some(comparison) = &desk.workbench.tools.comparison else {
        ui.horizontal(|ui| {
            if ui.button("From an older build…").clicked() {
                dialogs.ask_for_path(Browse::Baseline, "");
            }
            desk.button(ui, "From now on", Request::Compare(Baseline::Current))
                .on_hover_text("Show what each reload changes");
        });
        return;
    };
    widgets::hint(ui, format!("Against {}", printable(&comparison.label)));
    desk.button(ui, "Stop comparing", Request::EndComparison);
    let diff = &comparison.diff;
    let changed: Vec<QuadId> = diff.changed.iter().map(|change| change.new).collect();
    let kinds = [
        ("added", legend::ADDED, &diff.added, scene),
        ("removed", legend::REMOVED, &diff.removed, &comparison.old),
        ("changed", legend::CHANGED, &changed, scene),
    ];
    for (word, colour, quads, home) in kinds {
        let title = RichText::new(format!("{} {word}", grouped(quads.len()))).color(widgets::colour(colour));
        egui::CollapsingHeader::new(title).id_salt(word).show(ui, |ui| {
            for &id in quads.iter().take(DIFFERENCES_SHOWN) {
                if widgets::row(ui, false, format!("Quad {id}"), &home[home[id].texture].name).clicked() {
                    let camera = aim::at_bounds(scene, home[id].bounds(), home[id].plane.normal);
                    desk.ask(Request::Visit {
                        camera,
                        target: std::ptr::eq(home, scene).then_some(Target::Quad(id)),
                        group: Vec::new(),
                    });
                }
            }
        });
    }
}
