//! What is selected.

use egui::collapsing_header::CollapsingState;
use egui::{Label, RichText, Ui};

use super::thumbnails::Thumbnails;
use super::{Form, theme, widgets};
use crate::analysis::{describe, relations};
use crate::play::Fired;
use crate::scene::{Item, Property};
use crate::support::text::{counted, printable};
use crate::viewer::request::Request;

const NAME_WIDTH: f32 = 64.0;
/// Short lists start open.
const OPEN_UP_TO: usize = 8;
const MOST_ROWS: usize = 2000;

pub fn show(ui: &mut Ui, form: &mut Form, thumbnails: &mut Thumbnails) {
    let selection = &form.workbench.selection;
    widgets::section(ui, "Inspector");
    if selection.group.len() > 1 {
        ui.colored_label(theme::WARNING, format!("{} selected", counted(selection.group.len(), "quad")));
    }
    let (Some(document), Some(target)) = (&form.workbench.document, selection.item) else {
        return widgets::hint(
            ui,
            "Click anything in the picture to inspect it.\n\nWASD flies, right-drag looks, and F1 lists the keys.",
        );
    };
    let standing = document.viewport.stage.standing();
    let (world, title) = (standing.world, printable(&describe::title(standing.world, target)));
    ui.horizontal(|ui| {
        if let Item::Quad(id) = target
            && world[world[id].texture].real_name().is_some()
        {
            thumbnails.show(ui, world, world[id].texture, 72.0);
        }
        ui.vertical(|ui| {
            ui.add(Label::new(RichText::new(&title).heading()).truncate());
            ui.horizontal_wrapped(|ui| {
                if ui.button("Copy").on_hover_text("Copy everything below as text").clicked() {
                    ui.ctx().copy_text(format!(
                        "{title}\n{}",
                        Property::outline(&describe::everything(standing, target)).join("\n")
                    ));
                }
                form.button(ui, "Frame", Request::FrameSelection);
                actions(ui, form, standing, target);
            });
        });
    });
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().interact_size.y = 16.0;
    for group in relations::of(standing, target) {
        let header = egui::CollapsingHeader::new(RichText::new(group.title).color(theme::MUTED));
        header
            .default_open(group.ties.len() <= OPEN_UP_TO)
            .show(ui, |ui| group.ties.iter().for_each(|tie| form.link(ui, tie)));
    }
    property_rows(ui, &describe::properties(standing, target), true);
}

fn actions(ui: &mut Ui, form: &mut Form, describe::Standing { world, state, .. }: describe::Standing, target: Item) {
    match target {
        Item::Quad(id) => {
            if let Some(volume) = world.volume_of(id) {
                form.button(ui, &format!("BNV {volume}"), Request::Select(Item::Volume(volume)));
            }
            if let Some(name) = world[world[id].texture].real_name() {
                form.button(ui, "Same texture", Request::SelectGroup(format!("texture:{name}")));
            }
            if let Some(object) = world[id].object {
                form.button(ui, "Same object", Request::SelectGroup(format!("object:{object}")));
            }
        }
        Item::Thing(id) => {
            let thing = &world[id];
            if thing.open_frame.is_some() {
                let open = if state[id].is_locked == Some(true) { "Open anyway" } else { "Open it" };
                form.button(ui, if state[id].posture.opening > 0 { "Shut it" } else { open }, Request::Swing(id));
            }
            if !thing.events.is_empty() || thing.hooks.iter().any(|hook| hook.is_fired) {
                form.button(ui, "Fire", Request::Fire(Fired::Thing(id))).on_hover_text("Show what it changes");
            }
            if let Some(index) = world.viewpoints.iter().position(|viewpoint| viewpoint.ride == Some(id)) {
                form.button(ui, "Ride", Request::UseViewpoint(index));
            }
            if let Some(index) = world[id].leads_to.as_ref().and_then(|name| form.workbench.loader.catalog.find(name)) {
                form.button(ui, "Follow", Request::OpenListed(index));
            }
        }
        Item::Volume(id) => {
            for portal in world[id].portals.iter().take(12) {
                form.button(ui, &format!("To {}", portal.beyond), Request::Select(Item::Volume(portal.beyond)));
            }
        }
    }
}

fn property_rows(ui: &mut Ui, rows: &[Property], is_top: bool) {
    for (index, row) in rows.iter().enumerate().take(MOST_ROWS) {
        if row.children.is_empty() {
            ui.horizontal(|ui| property_line(ui, row));
        } else {
            let id = ui.make_persistent_id((index, &row.name));
            CollapsingState::load_with_default_open(ui.ctx(), id, is_top && row.children.len() <= OPEN_UP_TO)
                .show_header(ui, |ui| property_line(ui, row))
                .body(|ui| property_rows(ui, &row.children, false));
        }
    }
    if rows.len() > MOST_ROWS {
        widgets::hint(ui, format!("and {} more; Copy has them all", rows.len() - MOST_ROWS));
    }
}

fn property_line(ui: &mut Ui, row: &Property) {
    let name = ui.label(RichText::new(printable(&row.name)).color(theme::MUTED));
    if row.name.len() > 1 {
        ui.add_space((NAME_WIDTH - name.rect.width()).max(0.0));
    }
    row.swatch.into_iter().for_each(|colour| widgets::swatch(ui, colour));
    ui.add(Label::new(RichText::new(printable(&row.value)).monospace()).wrap());
}
