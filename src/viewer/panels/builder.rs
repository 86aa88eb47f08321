//! The builder's tools: problems, the budget, and a comparison with an older build.

use egui::{RichText, Ui};
use glam::Vec3;

use super::dialogs::Dialogs;
use super::{PanelContext, theme, widgets};
use crate::analysis::aim::{self, Side};
use crate::analysis::budget::{CostBreakdown, Share};
use crate::analysis::check::{Problem, SAMPLED, Severity};
use crate::analysis::part_diff::{PartDiff, PartDifference};
use crate::overlay::{heat, legend};
use crate::play::collision::Solids;
use crate::play::walker::Terrain;
use crate::scene::{Aabb, Camera, Item, QuadId, World};
use crate::support::text::{abridged, grouped, printable};
use crate::view::query::{Query, QueryField};
use crate::viewer::request::{Baseline, Browse, SelectRequest, SteerRequest, WorkRequest};
use crate::viewer::tools::Differences;

const DIFFERENCES_SHOWN: usize = 100;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, world: &World, dialogs: &mut Dialogs) {
    if panel.workbench.level.is_behind_its_files {
        ui.colored_label(
            theme::WARNING,
            "The newest files are not loaded. All here is about the level as it was before.",
        );
    }
    if world.is_oni() {
        problems(ui, panel);
        budget(ui, panel, world.quad_cap());
    }
    comparison(ui, panel, world, dialogs);
}

fn start_button(ui: &mut Ui, panel: &mut PanelContext, action: &str) {
    ui.add_enabled_ui(panel.workbench.tool_progress().is_none(), |ui| panel.action(ui, action));
}

fn visit(panel: &mut PanelContext, camera: Camera, item: Option<Item>, quads: Vec<QuadId>) {
    panel.ask(SteerRequest::Visit(camera));
    panel.ask(SelectRequest::Quads(item, quads));
}

fn look_at(panel: &mut PanelContext, bounds: Aabb, side: Vec3, item: Option<Item>) {
    let Some(shown) = panel.shown() else { return };
    let terrain = Terrain { world: shown.world, solids: &Solids::new(shown.world, shown.state) };
    visit(panel, aim::at_bounds(terrain, bounds, Side::Best(side)), item, Vec::new());
}

fn problems(ui: &mut Ui, panel: &mut PanelContext) {
    widgets::section(ui, "Problems");
    start_button(ui, panel, "check");
    let tools = &panel.workbench.level.tools;
    let Some(answer) = &tools.found.report else {
        if !tools.found.wants_report {
            widgets::hint(ui, "Finds what is wrong with the level before the game does.");
        } else if tools.is_checking() {
            widgets::hint(ui, "Checking…");
        } else {
            ui.colored_label(theme::WARNING, "Not checked.");
        }
        return;
    };
    let report = &answer.value;
    if panel.is_current(ui, answer) && report.problems.is_empty() && !panel.workbench.level.is_behind_its_files {
        ui.colored_label(
            theme::GOOD,
            if report.inherited.is_empty() { "No problems found." } else { "No new problems found." },
        );
        widgets::hint(ui, SAMPLED);
    }
    let numbered: Vec<(usize, &Problem)> = report.entries().enumerate().collect();
    let (own, inherited) = numbered.split_at(report.problems.len());
    problems_by_kind(ui, panel, own);
    if !inherited.is_empty() {
        let heading = format!("Inherited from the game's own level ({})", inherited.len());
        egui::CollapsingHeader::new(heading).id_salt("inherited").show(ui, |ui| problems_by_kind(ui, panel, inherited));
    }
}

fn problems_by_kind(ui: &mut Ui, panel: &mut PanelContext, numbered: &[(usize, &Problem)]) {
    for of_a_kind in numbered.chunk_by(|(_, a), (_, b)| (a.kind, a.severity) == (b.kind, b.severity)) {
        let (_, first) = of_a_kind[0];
        let colour = match first.severity {
            Severity::Error => theme::ERROR,
            Severity::Warning => theme::WARNING,
            Severity::Note => theme::MUTED,
        };
        let heading = RichText::new(format!("{} ({})", first.kind.heading(), of_a_kind.len())).color(colour);
        let is_open = of_a_kind.len() <= 3 && first.severity != Severity::Note;
        egui::CollapsingHeader::new(heading).id_salt((first.kind, first.severity)).default_open(is_open).show(
            ui,
            |ui| {
                for &(index, problem) in of_a_kind {
                    problem_row(ui, panel, index, problem);
                }
                widgets::hint(ui, first.advice());
            },
        );
    }
}

fn problem_row(ui: &mut Ui, panel: &mut PanelContext, index: usize, problem: &Problem) {
    let sentence =
        egui::Button::selectable(panel.workbench.level.tools.found.marked == Some(index), printable(&problem.message));
    if ui.add(sentence.wrap().min_size(egui::vec2(ui.available_width(), 0.0))).clicked() {
        panel.ask(WorkRequest::MarkProblem(index));
        panel.line_to_show = problem.place;
        if problem.place.is_none() {
            // A problem with a marked spot does not select its whole volume, since the mark is more precise.
            let item = problem.item().filter(|item| problem.spot.is_none() || !matches!(item, Item::Volume(_)));
            visit(panel, problem.camera, item, problem.quads.clone());
        }
    }
}

fn budget(ui: &mut Ui, panel: &mut PanelContext, cap: usize) {
    widgets::section(ui, "Visibility budget");
    start_button(ui, panel, "budget");
    let Some(answer) = &panel.workbench.level.tools.found.budget else {
        return widgets::hint(ui, "Finds where the game comes nearest to \"Exceeded max visible GQs\".");
    };
    if !panel.is_current(ui, answer) {
        return;
    }
    let budget = &answer.value;
    ui.horizontal_wrapped(|ui| {
        let mut is_shown = panel.workbench.level.tools.found.heat_map.is_some();
        if ui.checkbox(&mut is_shown, "Heat map").changed() {
            panel.ask(WorkRequest::ShowHeatMap(is_shown));
        }
        for (load, label) in [(0.0, "0"), (0.5, "half"), (1.0, "cap")] {
            widgets::legend_entry(ui, heat::colour(load), label);
        }
    });
    if let Some(most) = budget.samples.iter().max_by_key(|sample| sample.moving) {
        let words = format!(
            "A camera that runs and turns keeps up to {}, in BNV {}. One that stands has:",
            grouped(most.moving),
            most.volume
        );
        ui.colored_label(if most.moving > cap { theme::WARNING } else { theme::MUTED }, words);
    }
    for (sample, makeup) in budget.samples.iter().zip(&budget.makeups) {
        let count = RichText::new(format!("{} of {}", grouped(sample.visible), grouped(cap)));
        let count = count.color(if sample.visible > cap { theme::ERROR } else { theme::TEXT });
        let is_visited = panel.workbench.level.view.camera.position == sample.camera.position;
        if widgets::row(ui, is_visited, count, &format!("BNV {}", sample.volume)).clicked() {
            visit(panel, sample.camera, None, Vec::new());
        }
        if is_visited {
            ui.indent("makeup", |ui| shares(ui, panel, makeup));
        }
    }
}

fn shares(ui: &mut Ui, panel: &mut PanelContext, CostBreakdown { objects, textures }: &CostBreakdown) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for (title, field, shares) in
        [("Most quads by object", QueryField::Name, objects), ("By texture", QueryField::Texture, textures)]
    {
        widgets::hint(ui, title);
        for Share { name, quads } in shares {
            if widgets::row(ui, false, printable(name), &grouped(*quads)).clicked() {
                panel.ask(SelectRequest::Matches(Query::term(field, name)));
            }
        }
    }
}

fn comparison(ui: &mut Ui, panel: &mut PanelContext, world: &World, dialogs: &mut Dialogs) {
    widgets::section(ui, "Differences");
    let Some(comparison) = &panel.workbench.level.tools.comparison else {
        ui.horizontal_wrapped(|ui| {
            if ui.button("From an older build…").clicked() {
                dialogs.ask_for_path(Browse::Baseline, panel);
            }
            panel
                .button(ui, "From now on", WorkRequest::Compare(Baseline::Current))
                .on_hover_text("Show what each reload changes");
        });
        return;
    };
    widgets::hint(ui, format!("Against {}", printable(&comparison.label)));
    panel.button(ui, "Stop comparing", WorkRequest::EndComparison);
    let Some(Differences { diff, .. }) = &comparison.differences else {
        if !panel.workbench.level.tools.is_comparing() {
            ui.colored_label(theme::WARNING, "Not compared.");
            panel.button(ui, "Compare again", WorkRequest::CompareAgain);
        }
        return;
    };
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
                    let item = std::ptr::eq(home, world).then_some(Item::Quad(id));
                    look_at(panel, home[id].bounds(), home[id].plane.normal, item);
                }
            }
            widgets::rest_of(ui, quads.len(), DIFFERENCES_SHOWN);
        });
    }
    let things = &diff.things;
    let added = things.added.iter().map(|&id| ("added", world, id));
    let removed = things.removed.iter().map(|&id| ("removed", &*comparison.old, id));
    let moved = things.moved.iter().map(|pair| ("moved", world, pair.new));
    let changed = things.changed.iter().map(|pair| ("changed", world, pair.new));
    let all: Vec<_> = added.chain(removed).chain(moved).chain(changed).collect();
    for &(word, home, id) in all.iter().take(DIFFERENCES_SHOWN) {
        if widgets::row(ui, false, printable(&home[id].label), &format!("{} {word}", home[id].kind.name())).clicked() {
            look_at(panel, home[id].bounds, Vec3::ONE, std::ptr::eq(home, world).then_some(Item::Thing(id)));
        }
    }
    widgets::rest_of(ui, all.len(), DIFFERENCES_SHOWN);
    for part in diff.parts.iter().filter(|part| !part.differences.is_empty()) {
        part_rows(ui, panel, part);
    }
    widgets::hint(ui, printable(&format!("Not compared: {}.", abridged(diff.not_compared.iter(), 4))));
}

fn part_rows(ui: &mut Ui, panel: &mut PanelContext, PartDiff { part, differences }: &PartDiff) {
    egui::CollapsingHeader::new(format!("In {part}: {}", grouped(differences.len()))).id_salt(part).show(ui, |ui| {
        for PartDifference { verb, name, place } in differences.iter().take(DIFFERENCES_SHOWN) {
            if widgets::row(ui, false, printable(name), verb.name()).clicked()
                && let Some(place) = place
            {
                look_at(panel, *place, Vec3::ONE, None);
            }
        }
        widgets::rest_of(ui, differences.len(), DIFFERENCES_SHOWN);
    });
}
