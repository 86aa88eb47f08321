//! The cards that float over the picture.

use egui::{Align2, Area, Id, Label, Rect, RichText, Ui};

use super::hint::FirstHint;
use super::{PanelContext, edit_cards, overlays, play, theme, tool_cards, walk_card, widgets};
use crate::scene::World;
use crate::support::text::printable;
use crate::viewer::actions::{self, PanelCommand};
use crate::viewer::link::ViewLink;
use crate::viewer::notices::NoticeLevel;
use crate::viewer::request::{Mode, Request, Tool};

/// The width, in points, that notices leave free on the right, to keep clear of the minimap.
const CORNER_CLEARANCE: f32 = 200.0;
const GIZMO_CLEARANCE: f32 = 90.0;
const NARROWEST_NOTICE: f32 = 370.0;
const MARGIN: f32 = 10.0;

/// Returns the highest point of what stands in the bottom left corner.
pub fn show(ui: &Ui, panel: &mut PanelContext, free: Rect, hint: Option<&FirstHint>) -> f32 {
    let workbench = panel.workbench;
    let room = free.shrink(MARGIN);
    if panel.modes.hides_panels {
        way_back(ui, panel, room);
    }

    if let Some(progress) = workbench.loader.progress() {
        area(ui, "loading", room, Align2::CENTER_CENTER, 300.0, |ui| {
            card(ui, |ui| widgets::progress_bar(ui, progress, ui.available_width()));
        });
    } else if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        area(ui, "drop", room, Align2::CENTER_CENTER, 300.0, |ui| card(ui, |ui| ui.heading("Drop to open")));
    }
    if let Some(world) = panel.world() {
        upper_cards(ui, panel, world, room);
    }

    let widest = (room.width() - CORNER_CLEARANCE).clamp(NARROWEST_NOTICE, 640.0);
    // A cutscene has its words at the bottom.
    let is_watching = workbench.level.controller.is_directed();
    let corner = if is_watching { Align2::RIGHT_TOP } else { Align2::LEFT_BOTTOM };
    let notices = area(ui, "notices", room, corner, widest, |ui| {
        if workbench.store.settings().recent.is_empty() && workbench.loader.catalog.paths.is_empty() {
            for install in &workbench.installs {
                let offer = format!("Open the Oni in {}", printable(&install.display().to_string()));
                card(ui, |ui| panel.button(ui, &offer, Request::Open(install.clone())));
            }
        }
        for index in 0..workbench.notices.shown.len() {
            card(ui, |ui| notice(ui, panel, index));
        }
        if let Some(function) = play::cutscenes::on_offer(panel) {
            card(ui, |ui| play::cutscenes::offer(ui, panel, function));
        }
        if let Some(hint) = hint.filter(|_| !panel.modes.hides_panels) {
            card(ui, |ui| hint.show(ui, panel));
        }
    });
    if notices.height() > 0.0 && !is_watching { notices.top() } else { free.bottom() }
}

/// Shows content in a corner of `room`, or in its middle. Returns the rectangle that it takes.
fn area(ui: &Ui, name: &str, room: Rect, pivot: Align2, widest: f32, content: impl FnOnce(&mut Ui)) -> Rect {
    let area = Area::new(Id::unique(name)).pivot(pivot).fixed_pos(pivot.pos_in_rect(&room)).constrain_to(room);
    let shown = area.show(ui.ctx(), |ui| {
        ui.set_max_width(widest.min(room.width()));
        content(ui);
    });
    shown.response.rect
}

fn card<T>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> T) {
    theme::card().show(ui, content);
}

/// Shows the legend in the top left corner, and under it the cards of what the user is doing.
fn upper_cards(ui: &Ui, panel: &mut PanelContext, world: &World, room: Rect) {
    let workbench = panel.workbench;
    let level = &workbench.level;
    let widest = (room.width() - GIZMO_CLEARANCE).clamp(200.0, 400.0);
    area(ui, "doing", room, Align2::LEFT_TOP, widest, |ui| {
        if !panel.modes.hides_panels && overlays::has_legend(panel, world) {
            card(ui, |ui| overlays::legend(ui, panel, world));
        }
        if let Some(simulation) = workbench.simulation()
            && let Some(player) = simulation.player().filter(|_| level.controller.walk().is_some())
        {
            card(ui, |ui| walk_card::show(ui, panel, world, simulation.state(), player));
        } else if level.controller.mode(&level.view) == Mode::Plan {
            card(ui, |ui| plan_cut_height(ui, panel, world));
        }
        match level.measure_tool.tool {
            Tool::Select => {}
            Tool::Ruler => card(ui, |ui| tool_cards::ruler(ui, panel, world)),
            Tool::Route => card(ui, |ui| tool_cards::route(ui, panel, world)),
        }
        if let Some(editor) = panel.editor() {
            if editor.tool.adds().is_some() {
                card(ui, |ui| edit_cards::tool(ui, panel, editor, world));
            }
            let blocked = edit_cards::blocked_legs(panel, world);
            if !blocked.is_empty() {
                card(ui, |ui| edit_cards::show_blocked_legs(ui, &blocked));
            }
        }
        if let Some(link) = &workbench.awaited_link {
            card(ui, |ui| awaited_link(ui, panel, link));
        }
        if workbench.simulation().is_some_and(|simulation| !simulation.firings().is_empty()) {
            card(ui, |ui| play::last_firing(ui, panel));
        }
    });
}

/// Offers the hidden panels again. With a mouse the button waits for the pointer to come near, to leave the view clean.
fn way_back(ui: &Ui, panel: &mut PanelContext, room: Rect) {
    let is_near = ui.ctx().pointer_hover_pos().is_some_and(|at| at.y < room.top() + 2.0 * widgets::FINGER_SIDE);
    if !is_near && !panel.is_touch_screen(ui) {
        return;
    }
    let keys = panel.keys_of(ui.ctx(), actions::named("hide_panels"));
    area(ui, "way back", room, Align2::RIGHT_TOP, widgets::FINGER_SIDE, |ui| {
        theme::card().inner_margin(0).show(ui, |ui| {
            let button =
                widgets::sized_icon_button(ui, "minimize-2", "Show the panels", &keys, false, widgets::FINGER_SIDE);
            panel.modes.hides_panels &= !button.clicked();
        });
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
