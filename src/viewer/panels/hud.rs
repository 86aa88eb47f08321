//! The cards that float over the picture.

use egui::{Align2, Area, Id, Label, Rect, RichText, Ui};

use super::{PanelContext, play, theme, tool_cards, walk_card, widgets};
use crate::scene::World;
use crate::support::text::printable;
use crate::viewer::actions::PanelCommand;
use crate::viewer::link::ViewLink;
use crate::viewer::notices::NoticeLevel;
use crate::viewer::request::{Mode, Request, Tool};

/// The width, in points, that notices leave free on the right, to keep clear of the gizmo and the minimap.
const CORNER_CLEARANCE: f32 = 200.0;

pub fn show(ui: &Ui, panel: &mut PanelContext, free: Rect) {
    let workbench = panel.workbench;
    let room = free.shrink(12.0);
    let area = |name: &str, pivot: Align2, widest: f32, content: &mut dyn FnMut(&mut Ui)| {
        Area::new(Id::unique(name)).pivot(pivot).fixed_pos(pivot.pos_in_rect(&room)).constrain_to(room).show(
            ui.ctx(),
            |ui| {
                ui.set_max_width(widest.min(room.width()));
                content(ui);
            },
        );
    };
    let card = |ui: &mut Ui, content: &mut dyn FnMut(&mut Ui)| {
        theme::card().show(ui, content);
    };

    if let Some(progress) = workbench.loader.progress() {
        area("loading", Align2::CENTER_CENTER, 300.0, &mut |ui| {
            card(ui, &mut |ui| widgets::progress_bar(ui, progress, ui.available_width()));
        });
    } else if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        area("drop", Align2::CENTER_CENTER, 300.0, &mut |ui| {
            card(ui, &mut |ui| {
                ui.heading("Drop to open");
            });
        });
    }
    area("doing", Align2::CENTER_TOP, (room.width() - 150.0).clamp(200.0, 400.0), &mut |ui| {
        let Some(world) = panel.world() else { return };
        if let Some(simulation) = workbench.simulation()
            && let Some(player) = simulation.player().filter(|_| workbench.level.controller.walk().is_some())
        {
            card(ui, &mut |ui| walk_card::show(ui, panel, world, simulation.state(), player));
        } else if workbench.level.controller.mode(&workbench.level.view) == Mode::Plan {
            card(ui, &mut |ui| plan_cut_height(ui, panel, world));
        }
        if workbench.level.measure_tool.tool != Tool::Select {
            card(ui, &mut |ui| {
                if workbench.level.measure_tool.tool == Tool::Ruler {
                    tool_cards::ruler(ui, panel, world);
                } else {
                    tool_cards::route(ui, panel, world);
                }
            });
        }
        if let Some(link) = &workbench.awaited_link {
            card(ui, &mut |ui| awaited_link(ui, panel, link));
        }
        if workbench.simulation().is_some_and(|simulation| !simulation.firings().is_empty()) {
            card(ui, &mut |ui| play::last_firing(ui, panel));
        }
    });
    area("notices", Align2::LEFT_BOTTOM, (room.width() - CORNER_CLEARANCE).clamp(300.0, 640.0), &mut |ui| {
        if workbench.store.settings().recent.is_empty() && workbench.loader.catalog.paths.is_empty() {
            for install in &workbench.installs {
                let offer = format!("Open the Oni in {}", printable(&install.display().to_string()));
                card(ui, &mut |ui| {
                    panel.button(ui, &offer, Request::Open(install.clone()));
                });
            }
        }
        for (index, _) in workbench.notices.shown.iter().enumerate() {
            card(ui, &mut |ui| notice(ui, panel, index));
        }
    });
}

fn notice(ui: &mut Ui, panel: &mut PanelContext, index: usize) {
    let notice = &panel.workbench.notices.shown[index];
    let colour = match notice.tone {
        NoticeLevel::Info => theme::TEXT,
        NoticeLevel::Warning => theme::WARNING,
        NoticeLevel::Error => theme::ERROR,
    };
    ui.add(Label::new(RichText::new(&notice.text).color(colour)).wrap());
    if notice.tone == NoticeLevel::Error {
        panel.button(ui, "Dismiss", Request::Dismiss(index));
    }
}

fn awaited_link(ui: &mut Ui, panel: &mut PanelContext, link: &ViewLink) {
    let level = link.level_name().map_or("a level".into(), |name| printable(&name));
    let words = format!("That view is of {level}, which is not open. Open or drop its files to go to the spot.");
    ui.add(Label::new(RichText::new(words).color(theme::WARNING)).wrap());
    ui.horizontal_wrapped(|ui| {
        if ui.button("Open its files…").clicked() {
            panel.commands.push(PanelCommand::Open);
        }
        panel.button(ui, "Go there anyway", Request::DropLink { goes_anyway: true });
        panel.button(ui, "Forget it", Request::DropLink { goes_anyway: false });
    });
}

fn plan_cut_height(ui: &mut Ui, panel: &mut PanelContext, world: &World) {
    ui.horizontal(|ui| {
        let label = ui.label("Cut at");
        ui.add(
            egui::DragValue::new(&mut panel.view.camera.position.y).speed(world.scale.speed / 160.0).max_decimals(1),
        )
        .labelled_by(label.id);
    });
}
