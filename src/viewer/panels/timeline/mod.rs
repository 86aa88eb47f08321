//! The timeline under the picture: what scripts do in time, and the controls that move through it.

mod tracks;

use egui::{ComboBox, Label, Panel, RichText, Ui};

use self::tracks::Tracks;
use super::{PanelContext, theme, widgets};
use crate::analysis::relations::{Relation, RelationTarget};
use crate::scene::World;
use crate::script::Program;
use crate::support::text::{counted, printable};
use crate::viewer::request::CutsceneRequest;
use crate::viewer::theatre::Score;

const SPEEDS: [f32; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
/// Until it is dragged, the panel takes at most this share of the room.
const USUAL_SHARE: f32 = 0.32;
const LOWEST: f32 = 84.0;
/// A narrower panel has the loop and the speed on a row of their own.
const ONE_ROW_MIN_WIDTH: f32 = 640.0;

#[derive(Default)]
pub struct TimelinePanel {
    tracks: Tracks,
}

/// Such as `1:02.5`.
fn clock_time(tick: u32) -> String {
    format!("{}:{:02}.{}", tick / 3600, tick / 60 % 60, tick / 6 % 10)
}

impl TimelinePanel {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, world: &World) {
        let theatre = &panel.workbench.level.theatre;
        let Some((score, program)) = theatre.score.as_ref().zip(world.scripts()).filter(|_| theatre.shows_timeline)
        else {
            return;
        };
        let room = ui.available_size();
        let control_rows = if room.x >= ONE_ROW_MIN_WIDTH { 1.0 } else { 2.0 };
        let rows_height = (score.tracks.len() + 1) as f32 * tracks::ROW_HEIGHT;
        let needed = control_rows * (ui.spacing().interact_size.y.max(widgets::ICON_SIDE) + 2.0) + rows_height + 12.0;
        // Its size is forgotten when the tracks are others.
        let bottom =
            Panel::bottom(egui::Id::unique(("timeline", needed as u32))).frame(theme::bar(8, 4).fill(theme::INSET));
        let bottom = bottom.resizable(true).default_size(needed.min(room.y * USUAL_SHARE).max(LOWEST));
        bottom.size_range(LOWEST..=needed.min(room.y * 0.7).max(LOWEST)).show(ui, |ui| {
            ui.set_min_size(ui.available_size());
            ui.spacing_mut().item_spacing.y = 2.0;
            controls(ui, panel, program, score, room.x >= ONE_ROW_MIN_WIDTH);
            if let Err(refusal) = panel.view.time.start().check_play(Some(program)) {
                ui.colored_label(theme::WARNING, printable(&refusal.to_string()));
            } else if score.timeline.events.len() > 0 {
                self.tracks.show(ui, panel, program, score);
            } else if panel.view.time.play.is_some() {
                widgets::hint(ui, "This function runs no command of the game.");
            } else {
                widgets::hint(ui, "Play a function from the Play tab, or fire a trigger volume or a console.");
            }
        });
    }
}

fn controls(ui: &mut Ui, panel: &mut PanelContext, program: &Program, score: &Score, has_one_row: bool) {
    let on_the_right = |ui: &mut Ui, panel: &mut PanelContext| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let label = if panel.view.time.play.is_some() { "Stop playing" } else { "Close the timeline" };
        if widgets::icon_button(ui, "x", label, "", false).clicked() {
            panel.ask(CutsceneRequest::Stop);
        }
        panel.icon(ui, "scripts_camera", panel.workbench.level.controller.is_directed());
        if has_one_row {
            pace(ui, panel, program, score);
        }
    };
    widgets::split(ui, panel, on_the_right, |ui, panel| transport(ui, panel, score));
    if !has_one_row {
        widgets::split(ui, panel, |ui, panel| pace(ui, panel, program, score), |_, _| {});
    }
}

fn transport(ui: &mut Ui, panel: &mut PanelContext, score: &Score) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let tick = panel.view.time.tick;
    if widgets::icon_button(ui, "skip-back", "Go to the start", "", false).clicked() {
        panel.ask(CutsceneRequest::Rewind);
    }
    panel.icon(ui, "step_back", false);
    let (icon, label) = if panel.modes.animates { ("pause", "Pause the play") } else { ("play", "Play on") };
    if widgets::icon_button(ui, icon, label, "", false).clicked() {
        panel.modes.animates ^= true;
        if panel.modes.animates && tick >= score.ticks.end && panel.view.time.play.is_some() {
            panel.ask(CutsceneRequest::Rewind);
        }
    }
    panel.icon(ui, "step_on", false);
    ui.spacing_mut().item_spacing.x = 10.0;
    ui.add_space(6.0);
    let time = format!("{} / {}", clock_time(tick.min(score.ticks.end)), clock_time(score.ticks.end));
    ui.add(Label::new(RichText::new(time).monospace()).truncate()).on_hover_text(format!("Tick {tick}"));
    if ui.available_width() > 40.0 {
        let title = panel.view.time.play.as_deref().map_or("What was fired".into(), printable);
        let ending = if tick >= score.ticks.end && score.timeline.events.len() > 0 { " has ended" } else { "" };
        ui.add(Label::new(RichText::new(title + ending).strong()).truncate());
    }
}

/// The loop, the speed and the warnings, from right to left.
fn pace(ui: &mut Ui, panel: &mut PanelContext, program: &Program, score: &Score) {
    let theatre = &panel.workbench.level.theatre;
    ui.spacing_mut().item_spacing.x = 2.0;
    let mut speed = theatre.speed;
    let chooser = ComboBox::from_id_salt("speed").width(62.0).selected_text(format!("{speed}×")).show_ui(ui, |ui| {
        for choice in SPEEDS {
            ui.selectable_value(&mut speed, choice, format!("{choice}×"));
        }
    });
    ui.ctx().accesskit_node_builder(chooser.response.id, |node| node.set_label("Speed"));
    if speed != theatre.speed {
        panel.ask(CutsceneRequest::SetSpeed(speed));
    }

    let tick = panel.view.time.tick;
    let looped = theatre.looped.clone().unwrap_or(score.ticks.clone());
    if widgets::icon_button(ui, "corner-right-up", "End the loop here", "", false).clicked() {
        let start = if looped.start < tick { looped.start } else { score.ticks.start };
        panel.ask(CutsceneRequest::Loop(Some(start..tick)));
    }
    if widgets::icon_button(ui, "corner-left-down", "Start the loop here", "", false).clicked() {
        let end = if looped.end > tick { looped.end } else { score.ticks.end };
        panel.ask(CutsceneRequest::Loop(Some(tick..end)));
    }
    if widgets::icon_button(ui, "repeat", "Loop", "Shift and a drag choose a range", theatre.looped.is_some()).clicked()
    {
        panel.ask(CutsceneRequest::Loop(theatre.looped.is_none().then_some(looped)));
    }

    if !score.warnings.is_empty() {
        ui.menu_button(RichText::new(counted(score.warnings.len(), "warning")).color(theme::WARNING), |ui| {
            ui.set_max_width(ui.ctx().content_rect().width().min(560.0) - 20.0);
            egui::ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
                for warning in &score.warnings {
                    let to = warning.place.map(RelationTarget::Line);
                    panel.link(ui, &Relation { words: program.report(warning), to });
                }
            });
        });
    }
}
