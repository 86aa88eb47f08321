//! The builder's tools: problems, the budget, and a comparison with an older build.

use egui::{RichText, Ui};
use glam::Vec3;

use super::dialogs::Dialogs;
use super::{Form, theme, widgets};
use crate::analysis::aim::{self, Side};
use crate::analysis::budget::{Makeup, Share};
use crate::analysis::check::{Problem, SAMPLED, Severity};
use crate::analysis::part_diff::{Difference, PartDiff};
use crate::overlay::legend;
use crate::play::collision::Solids;
use crate::play::walker::Terrain;
use crate::scene::{Aabb, Camera, Item, QuadId, World};
use crate::support::text::{abridged, grouped, printable};
use crate::view::query::{Field, Query};
use crate::viewer::request::{Baseline, Browse, Select, Steer, Work};
use crate::viewer::tools::Differences;

const DIFFERENCES_SHOWN: usize = 100;

pub fn show(ui: &mut Ui, form: &mut Form, world: &World, dialogs: &mut Dialogs) {
    if form.workbench.is_behind_its_files {
        ui.colored_label(
            theme::WARNING,
            "The newest files are not loaded. All here is about the level as it was before.",
        );
    }
    if let Some(engine) = &world.engine {
        problems(ui, form);
        budget(ui, form, engine.cap);
    }
    comparison(ui, form, world, dialogs);
}

fn start_button(ui: &mut Ui, form: &mut Form, action: &str) {
    ui.add_enabled_ui(form.workbench.tools.running().is_none(), |ui| form.action(ui, action));
}

fn visit(form: &mut Form, camera: Camera, item: Option<Item>, quads: Vec<QuadId>) {
    form.ask(Steer::Visit(camera));
    form.ask(Select::Quads(item, quads));
}

fn look_at(form: &mut Form, bounds: Aabb, side: Vec3, item: Option<Item>) {
    let Some(stage) = form.stage() else { return };
    let terrain = Terrain { world: stage.world(), solids: &Solids::new(stage.world(), stage.state()) };
    visit(form, aim::at_bounds(terrain, bounds, Side::Best(side)), item, Vec::new());
}

fn problems(ui: &mut Ui, form: &mut Form) {
    widgets::section(ui, "Problems");
    start_button(ui, form, "check");
    let tools = &form.workbench.tools;
    let Some(answer) = &tools.found.report else {
        return match tools.found.wants_report {
            true if tools.is_checking() => widgets::hint(ui, "Checking…"),
            true => _ = ui.colored_label(theme::WARNING, "Not checked."),
            false => widgets::hint(ui, "Finds what is wrong with the level before the game does."),
        };
    };
    let report = &answer.value;
    if form.is_current(ui, answer) && report.problems.is_empty() && !form.workbench.is_behind_its_files {
        ui.colored_label(
            theme::GOOD,
            if report.inherited.is_empty() { "No problems found." } else { "No new problems found." },
        );
        widgets::hint(ui, SAMPLED);
    }
    let numbered: Vec<(usize, &Problem)> = report.entries().enumerate().collect();
    let (own, inherited) = numbered.split_at(report.problems.len());
    problems_by_kind(ui, form, own);
    if !inherited.is_empty() {
        let heading = format!("Inherited from the game's own level ({})", inherited.len());
        egui::CollapsingHeader::new(heading).id_salt("inherited").show(ui, |ui| problems_by_kind(ui, form, inherited));
    }
}

fn problems_by_kind(ui: &mut Ui, form: &mut Form, numbered: &[(usize, &Problem)]) {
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
                of_a_kind.iter().for_each(|&(index, problem)| problem_row(ui, form, index, problem));
                widgets::hint(ui, first.advice());
            },
        );
    }
}

fn problem_row(ui: &mut Ui, form: &mut Form, index: usize, problem: &Problem) {
    let sentence =
        egui::Button::selectable(form.workbench.tools.found.marked == Some(index), printable(&problem.message));
    if ui.add(sentence.wrap().min_size(egui::vec2(ui.available_width(), 0.0))).clicked() {
        form.ask(Work::MarkProblem(index));
        form.line_to_show = problem.place;
        if problem.place.is_none() {
            // Its own mark says more than the whole volume that it is in.
            let item = problem.item().filter(|item| problem.spot.is_none() || !matches!(item, Item::Volume(_)));
            visit(form, problem.camera, item, problem.quads.clone());
        }
    }
}

fn budget(ui: &mut Ui, form: &mut Form, cap: usize) {
    widgets::section(ui, "Visibility budget");
    start_button(ui, form, "budget");
    let Some(answer) = &form.workbench.tools.found.budget else {
        return widgets::hint(ui, "Finds where the game comes nearest to \"Exceeded max visible GQs\".");
    };
    if !form.is_current(ui, answer) {
        return;
    }
    let budget = &answer.value;
    ui.horizontal_wrapped(|ui| {
        let mut is_shown = form.workbench.tools.found.heat_map.is_some();
        if ui.checkbox(&mut is_shown, "Heat map").changed() {
            form.ask(Work::ShowHeatMap(is_shown));
        }
        for (load, label) in [(0.0, "0"), (0.5, "half"), (1.0, "cap")] {
            widgets::legend_entry(ui, legend::heat_colour(load), label);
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
        let is_visited = form.workbench.view.camera.position == sample.camera.position;
        if widgets::row(ui, is_visited, count, &format!("BNV {}", sample.volume)).clicked() {
            visit(form, sample.camera, None, Vec::new());
        }
        if is_visited {
            ui.indent("makeup", |ui| shares(ui, form, makeup));
        }
    }
}

fn shares(ui: &mut Ui, form: &mut Form, Makeup { objects, textures }: &Makeup) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for (title, field, shares) in
        [("Most quads by object", Field::Name, objects), ("By texture", Field::Texture, textures)]
    {
        widgets::hint(ui, title);
        for Share { name, quads } in shares {
            if widgets::row(ui, false, printable(name), &grouped(*quads)).clicked() {
                form.ask(Select::Matches(Query::term(field, name)));
            }
        }
    }
}

fn comparison(ui: &mut Ui, form: &mut Form, world: &World, dialogs: &mut Dialogs) {
    widgets::section(ui, "Differences");
    let Some(comparison) = &form.workbench.tools.comparison else {
        ui.horizontal_wrapped(|ui| {
            if ui.button("From an older build…").clicked() {
                dialogs.ask_for_path(Browse::Baseline, form);
            }
            form.button(ui, "From now on", Work::Compare(Baseline::Current))
                .on_hover_text("Show what each reload changes");
        });
        return;
    };
    widgets::hint(ui, format!("Against {}", printable(&comparison.label)));
    form.button(ui, "Stop comparing", Work::EndComparison);
    let Some(Differences { diff, .. }) = &comparison.differences else {
        if !form.workbench.tools.is_comparing() {
            ui.colored_label(theme::WARNING, "Not compared.");
            form.button(ui, "Compare again", Work::CompareAgain);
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
                    look_at(form, home[id].bounds(), home[id].plane.normal, item);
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
            look_at(form, home[id].bounds, Vec3::ONE, std::ptr::eq(home, world).then_some(Item::Thing(id)));
        }
    }
    widgets::rest_of(ui, all.len(), DIFFERENCES_SHOWN);
    for part in diff.parts.iter().filter(|part| !part.differences.is_empty()) {
        part_rows(ui, form, part);
    }
    widgets::hint(ui, printable(&format!("Not compared: {}.", abridged(diff.not_compared.iter(), 4))));
}

fn part_rows(ui: &mut Ui, form: &mut Form, PartDiff { part, differences }: &PartDiff) {
    egui::CollapsingHeader::new(format!("In {part}: {}", grouped(differences.len()))).id_salt(part).show(ui, |ui| {
        for Difference { verb, name, place } in differences.iter().take(DIFFERENCES_SHOWN) {
            if widgets::row(ui, false, printable(name), verb.name()).clicked()
                && let Some(place) = place
            {
                look_at(form, *place, Vec3::ONE, None);
            }
        }
        widgets::rest_of(ui, differences.len(), DIFFERENCES_SHOWN);
    });
}
