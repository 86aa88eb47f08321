//! The cards that float over the picture.

use egui::{Align2, Area, Id, Label, Rect, RichText, Ui};

use super::{PanelContext, play, theme, widgets};
use crate::play::Player;
use crate::play::walker::Death;
use crate::scene::{State, World};
use crate::support::text::{abridged, counted, decimal, printable};
use crate::viewer::actions::PanelCommand;
use crate::viewer::link::ViewLink;
use crate::viewer::notices::NoticeLevel;
use crate::viewer::request::{Mode, Request, SteerRequest, Tool};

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
            card(ui, &mut |ui| walking(ui, panel, world, simulation.state(), player));
        } else if workbench.level.controller.mode(&workbench.level.view) == Mode::Plan {
            card(ui, &mut |ui| plan_cut_height(ui, panel, world));
        }
        if workbench.level.measure_tool.tool != Tool::Select {
            card(ui, &mut |ui| {
                if workbench.level.measure_tool.tool == Tool::Ruler {
                    ruler(ui, panel, world);
                } else {
                    route(ui, panel, world);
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

fn walking(ui: &mut Ui, panel: &mut PanelContext, world: &World, state: &State, player: &Player) {
    let health = (1.0 - player.walker.harm).max(0.0);
    let bar = egui::ProgressBar::new(health)
        .desired_width(190.0)
        .fill(if health > 0.3 { theme::GOOD } else { theme::ERROR }.gamma_multiply(0.45));
    ui.add(bar.text(format!("Health {:.0}%", health * 100.0)));
    if let Some(landing) = player.landing {
        let colour = if landing.damage > 0.0 { theme::WARNING } else { theme::MUTED };
        ui.colored_label(colour, format!("Fell {:.0} units, and lost {:.0}%", landing.fall, landing.damage * 100.0));
    }
    for &volume in player.volumes.iter().take(4) {
        let remark = match state[volume].is_active {
            Some(false) => ", which is off",
            _ if !player.sets_off(volume) => ", which is for other teams",
            _ => "",
        };
        ui.colored_label(
            widgets::colour(world[volume].colour),
            format!("In the trigger volume {}{remark}", printable(&world[volume].label)),
        );
    }
    let fate = match player.walker.death {
        Some(Death::Landing) => "That landing was deadly.",
        Some(Death::Void) => "You fell out of the level.",
        None if player.walker.is_under(world.bounds) => "You fell out of the level.",
        None => return,
    };
    ui.colored_label(theme::ERROR, fate);
    panel.button(ui, "Back to where you last stood", SteerRequest::Recover);
}

fn ruler(ui: &mut Ui, panel: &PanelContext, world: &World) {
    let Some(measure) = panel.workbench.level.measure_tool.measure() else {
        return widgets::hint(ui, "Click two points. A click near a corner takes the corner.");
    };
    let lengths = [("Distance", measure.straight), ("Horizontal", measure.horizontal), ("Vertical", measure.vertical)];
    let slope = ("Slope", format!("{} degrees", decimal((measure.degrees * 10.0).round() / 10.0)));
    egui::Grid::new("ruler").min_row_height(14.0).show(ui, |ui| {
        for (name, value) in
            lengths.map(|(name, units)| (name, world.scale.length_text(units))).into_iter().chain([slope])
        {
            ui.colored_label(theme::MUTED, name);
            ui.label(value);
            ui.end_row();
        }
    });
}

fn route(ui: &mut Ui, panel: &PanelContext, world: &World) {
    let measure_tool = &panel.workbench.level.measure_tool;
    let Some(route) = &measure_tool.route else {
        return widgets::hint(ui, "Click the floor where the AI starts, and where it should go.");
    };
    match &route.failure {
        Some(failure) => {
            ui.colored_label(theme::ERROR, format!("The AI cannot go there: {}.", printable(&failure.reason)))
        }
        None => ui.label(format!(
            "{}, by {}",
            world.scale.length_text(route.length(measure_tool.points[0])),
            counted(route.waypoints.len(), "waypoint")
        )),
    };
    if !route.volumes.is_empty() {
        widgets::hint(ui, format!("Through BNV {}", abridged(route.volumes.iter(), 16)));
    }
}
