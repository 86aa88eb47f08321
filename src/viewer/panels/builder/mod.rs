//! The Check tab: problems, the budget, and a comparison with an older build.
//!
//! Each tool has a card at the top with its button and its total. Below them is the list of one tool at a time, so that
//! no list buries another.

mod breakdown;
mod budget;
mod comparison;
mod problems;
pub mod reading;

use egui::{Button, Frame, Margin, RichText, Ui};

use super::dialogs::Dialogs;
use super::{PanelContext, theme, widgets};
use crate::scene::{Camera, Item, QuadId, World};
use crate::viewer::findings::{CheckTool, SurveyKind};
use crate::viewer::request::{Baseline, SelectRequest, SteerRequest, WorkRequest};

pub fn show(ui: &mut Ui, panel: &mut PanelContext, world: &World, dialogs: &mut Dialogs) {
    let level = &panel.workbench.level;
    if level.is_behind_its_files {
        ui.colored_label(
            theme::WARNING,
            "The newest files are not loaded. All here is about the level as it was before.",
        );
    }
    if world.is_oni() {
        card(ui, panel, CheckTool::Problems, problems::summary);
        card(ui, panel, CheckTool::Budget, |ui, panel| budget::summary(ui, panel, world));
    }
    card(ui, panel, CheckTool::Differences, |ui, panel| comparison::summary(ui, panel, dialogs));
    ui.add_space(4.0);
    match level.tools.listed {
        Some(CheckTool::Problems) => problems::list(ui, panel),
        Some(CheckTool::Budget) => budget::list(ui, panel, world),
        Some(CheckTool::Differences) => comparison::list(ui, panel, world),
        None => {}
    }
}

/// Shows a tool's name, which brings up its list, with its button beside it and its summary below.
fn card(ui: &mut Ui, panel: &mut PanelContext, tool: CheckTool, summary: impl FnOnce(&mut Ui, &mut PanelContext)) {
    let tools = &panel.workbench.level.tools;
    let (title, has_list) = match tool {
        CheckTool::Problems => ("Problems", tools.found.report.is_some()),
        CheckTool::Budget => ("Budget", tools.found.budget.is_some()),
        CheckTool::Differences => ("Changes", tools.comparison.is_some()),
    };
    let is_listed = has_list && tools.listed == Some(tool);
    let edge = if is_listed { theme::ACCENT.gamma_multiply(0.6) } else { theme::RULE };
    let frame = Frame::new().fill(theme::INSET).stroke((1.0, edge)).corner_radius(5);
    frame.inner_margin(Margin::symmetric(6, 4)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let name = |ui: &mut Ui, panel: &mut PanelContext| {
            let colour = if has_list && !is_listed { theme::LINK } else { theme::TEXT };
            let text = RichText::new(title).color(colour);
            if !has_list {
                ui.label(text);
                return;
            }
            let name = Button::new((text, egui::Atom::grow()))
                .frame(false)
                .min_size(egui::vec2(ui.available_width(), widgets::ROW_HEIGHT));
            if ui.add(name).on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                panel.ask(WorkRequest::List(tool));
            }
        };
        widgets::split(ui, panel, |ui, panel| button(ui, panel, tool), name);
        summary(ui, panel);
    });
}

fn button(ui: &mut Ui, panel: &mut PanelContext, tool: CheckTool) {
    match tool {
        CheckTool::Problems => panel.survey_button(ui, SurveyKind::Check, "check"),
        CheckTool::Budget => panel.survey_button(ui, SurveyKind::Budget, "budget"),
        CheckTool::Differences if panel.workbench.level.tools.comparison.is_some() => {
            panel.button(ui, "Stop comparing", WorkRequest::EndComparison);
        }
        CheckTool::Differences => {
            let button = panel.button(ui, "From now on", WorkRequest::Compare(Baseline::Current));
            button.on_hover_text("Show what each reload changes");
        }
    }
}

fn visit(panel: &mut PanelContext, camera: Camera, item: Option<Item>, quads: Vec<QuadId>) {
    panel.ask(SteerRequest::Visit(camera));
    panel.ask(SelectRequest::Quads(item, quads));
}
