//! The menu of a right click or a long touch, about the spot that was pointed at.

use egui::{Label, Popup, Response, RichText, SetOpenCommand, Ui};

use super::placement::Placement;
use crate::analysis::describe;
use crate::frame::pick::{self, Hit};
use crate::scene::{Item, World};
use crate::support::text::printable;
use crate::viewer::panels::{PanelContext, status, theme};
use crate::viewer::request::{EditRequest, SelectRequest, SteerRequest};
use crate::viewer::selection;

const WIDTH: f32 = 200.0;

#[derive(Default)]
pub struct SpotMenu {
    hit: Option<Hit>,
}

impl SpotMenu {
    pub fn show(&mut self, panel: &mut PanelContext, picture: &Response, placement: &Placement, opens: bool) {
        let Some(frames) = panel.frames() else { return };
        let world = frames.world();
        if let Some(at) = picture.ctx.pointer_interact_pos().filter(|_| opens) {
            let at = placement.fraction_of(at);
            // Flags, volumes and the like have no surface, and in Edit mode the menu is for them too.
            let marker = || {
                let first = *pick::targets(world, frames.frame(), at).first()?;
                matches!(first.item, Item::Thing(_)).then_some(first)
            };
            let surface = || pick::hits(world, frames.frame(), at).first().copied();
            self.hit = panel.editor().and_then(|_| marker()).or_else(surface);
        }
        let command = if self.hit.is_none() { Some(false) } else { opens.then_some(true) };
        let popup = Popup::context_menu(picture).open_memory(command.map(SetOpenCommand::Bool));
        popup.show(|ui| {
            if let Some(hit) = self.hit {
                entries(ui, panel, world, hit);
            }
        });
    }
}

fn entries(ui: &mut Ui, panel: &mut PanelContext, world: &World, hit: Hit) {
    let item = selection::item_of(world, hit);
    let point = status::point_text(hit.point);
    ui.set_width(WIDTH);
    ui.add(Label::new(printable(&describe::title(world, item))).truncate().selectable(false));
    ui.add(Label::new(RichText::new(&point).monospace().color(theme::MUTED)).truncate().selectable(false));
    ui.separator();
    panel.button(ui, "Inspect", SelectRequest::Only(item));
    if ui.button("Copy the point").clicked() {
        ui.ctx().copy_text(point);
    }
    // The camera may have moved since the menu opened, so the spot is found in the picture again.
    let at = panel.frames().and_then(|frames| frames.frame().visible.projection.fraction_of(hit.point));
    if let Some(at) = at {
        panel.button(ui, "Go there", SteerRequest::GlideTo(at));
        if world.has_collision() {
            panel.button(ui, "Walk from there", SteerRequest::DropIn(at));
        }
    }
    if matches!(item, Item::Tile(_)) {
        return;
    }
    if panel.editor().is_some() && matches!(item, Item::Thing(_)) {
        ui.separator();
        for (label, request) in [("Duplicate", EditRequest::Duplicate), ("Delete", EditRequest::Delete)] {
            if ui.button(label).clicked() {
                // A thing that is selected stands for the whole selection.
                if !panel.workbench.level.selection.items.contains(&item) {
                    panel.ask(SelectRequest::Only(item));
                }
                panel.ask(request);
            }
        }
    }
    ui.separator();
    if ui.button("Hide").clicked() {
        panel.view.display.hide(world, item);
    }
    if ui.button("Isolate").clicked() {
        panel.view.display.isolate(world, item);
    }
}
