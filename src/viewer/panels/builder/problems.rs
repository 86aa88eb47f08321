//! The problems that a check has found.

use egui::{Color32, RichText, Ui};

use super::{breakdown, reading, visit};
use crate::analysis::check::{Problem, ProblemKind, SAMPLED, Severity};
use crate::scene::Item;
use crate::support::text::{counted, printable};
use crate::viewer::findings::SurveyKind;
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::request::WorkRequest;

pub fn summary(ui: &mut Ui, panel: &mut PanelContext) {
    let level = &panel.workbench.level;
    panel.survey_status(ui, SurveyKind::Check, "What is wrong with the level.");
    let Some(answer) = &level.tools.found.report else { return };
    let report = &answer.value;
    let is_current = panel.is_current(ui, answer) && answer.is_final && !level.is_behind_its_files;
    if !report.problems.is_empty() {
        let totals = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Note, "note")];
        let totals = totals.map(|(severity, noun)| {
            let count = Problem::total(report.problems.iter().filter(|problem| problem.severity == severity));
            (if count > 0 { colour_of(severity) } else { theme::MUTED }, counted(count, noun))
        });
        reading::totals(ui, totals);
    } else if is_current {
        let words = if report.inherited.is_empty() { "No problems found." } else { "No new problems found." };
        ui.colored_label(theme::GOOD, words);
    }
}

pub fn list(ui: &mut Ui, panel: &mut PanelContext) {
    let Some(answer) = &panel.workbench.level.tools.found.report else { return };
    let report = &answer.value;
    let numbered: Vec<(usize, &Problem)> = report.entries().enumerate().collect();
    let (own, inherited) = numbered.split_at(report.problems.len());
    by_kind(ui, panel, own);
    if !inherited.is_empty() {
        let heading =
            RichText::new(format!("Inherited from the game's own level ({})", Problem::total(&report.inherited)));
        reading::fold(ui, "inherited", heading, false, |ui| by_kind(ui, panel, inherited));
    }
    widgets::hint(ui, SAMPLED);
}

fn colour_of(severity: Severity) -> Color32 {
    match severity {
        Severity::Error => theme::ERROR,
        Severity::Warning => theme::WARNING,
        Severity::Note => theme::MUTED,
    }
}

fn by_kind(ui: &mut Ui, panel: &mut PanelContext, numbered: &[(usize, &Problem)]) {
    for of_a_kind in numbered.chunk_by(|(_, a), (_, b)| (a.kind, a.severity) == (b.kind, b.severity)) {
        let (_, first) = of_a_kind[0];
        let count = Problem::total(of_a_kind.iter().map(|&(_, problem)| problem));
        let heading = RichText::new(format!("{} ({count})", first.kind.heading()));
        let is_open = of_a_kind.len() <= 3 && first.severity != Severity::Note;
        reading::fold(ui, (first.kind, first.severity), heading.color(colour_of(first.severity)), is_open, |ui| {
            for &(index, problem) in of_a_kind {
                row(ui, panel, index, problem);
            }
            reading::remark(ui, first.advice());
        });
    }
}

fn row(ui: &mut Ui, panel: &mut PanelContext, index: usize, problem: &Problem) {
    let is_marked = panel.workbench.level.tools.found.marked == Some(index);
    let is_a_view = problem.kind == ProblemKind::OverBudget;
    let sentence = egui::Button::selectable(is_marked, printable(&problem.message));
    if ui.add(sentence.wrap().min_size(egui::vec2(ui.available_width(), 0.0))).clicked() {
        panel.ask(WorkRequest::MarkProblem(index));
        panel.line_to_show = problem.place;
        if is_a_view {
            breakdown::go_to(panel, problem.camera);
        } else if problem.place.is_none() {
            // A problem with a marked spot does not select its whole volume, since the mark is more precise.
            let item = problem.item().filter(|item| problem.spot.is_none() || !matches!(item, Item::Volume(_)));
            visit(panel, problem.camera, item, problem.quads.clone());
        }
    }
    if is_a_view {
        breakdown::show(ui, panel, problem.camera);
    }
}
