//! What is selected.

use egui::collapsing_header::CollapsingState;
use egui::{Label, RichText, Ui};

use super::thumbnails::Thumbnails;
use super::{Desk, theme, widgets};
use crate::analysis::describe;
use crate::scene::{Property, Scene, Target};
use crate::support::text::counted;
use crate::viewer::workbench::Request;

const NAME_WIDTH: f32 = 64.0;
/// Short lists start open.
const OPEN_UP_TO: usize = 8;
const MOST_ROWS: usize = 2000;

pub fn show(ui: &mut Ui, desk: &mut Desk, thumbnails: &mut Thumbnails) {
    let annotations = &desk.workbench.annotations;
    widgets::section(ui, "Inspector");
    if annotations.group.len() > 1 {
        ui.colored_label(theme::WARNING, format!("{} selected", counted(annotations.group.len(), "quad")));
    }
    let (Some(scene), Some(target)) = (desk.workbench.scene(), annotations.selection) else {
        return widgets::hint(
            ui,
            "Click anything in the picture to inspect it.\n\nWASD flies, right-drag looks, and F1 lists the keys.",
        );
    };
    let (title, rows) = (describe::title(scene, target), describe::properties(scene, target));
    ui.horizontal(|ui| {
        if let (Target::Quad(id), Some(_)) = (target, &scene.engine) {
            thumbnails.show(ui, scene, scene[id].texture, 72.0);
        }
        ui.vertical(|ui| {
            ui.add(Label::new(RichText::new(&title).heading()).truncate());
            ui.horizontal_wrapped(|ui| {
                if ui.button("Copy").on_hover_text("Copy everything below as text").clicked() {
                    ui.ctx().copy_text(format!("{title}\n{}", Property::outline(&rows).join("\n")));
                }
                desk.button(ui, "Frame", Request::FrameSelection);
                actions(ui, desk, scene, target);
            });
        });
    });
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().interact_size.y = 16.0;
    property_rows(ui, &rows, true);
}

fn actions(ui: &mut Ui, desk: &mut Desk, scene: &Scene, target: Target) {
    match target {
        Target::Quad(id) => {
            if let Some(volume) = scene.volume_of(id) {
                desk.button(ui, &format!("BNV {volume}"), Request::Select(Target::Volume(volume)));
            }
            if let Some(name) = scene[scene[id].texture].real_name() {
                desk.button(ui, "Same texture", Request::SelectGroup(format!("texture:{name}")));
            }
            if let Some(object) = scene[id].object {
                desk.button(ui, "Same object", Request::SelectGroup(format!("object:{object}")));
            }
        }
        Target::Entity(id) => {
            if let Some(index) = scene[id].leads_to.as_ref().and_then(|name| desk.workbench.catalog.find(name)) {
                desk.button(ui, "Follow", Request::OpenListed(index));
            }
        }
        Target::Volume(id) => {
            for portal in scene[id].portals.iter().take(12) {
                desk.button(ui, &format!("To {}", portal.beyond), Request::Select(Target::Volume(portal.beyond)));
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
    let name = ui.label(RichText::new(&row.name).color(theme::MUTED));
    if row.name.len() > 1 {
        ui.add_space((NAME_WIDTH - name.rect.width()).max(0.0));
    }
    row.swatch.into_iter().for_each(|colour| widgets::swatch(ui, colour));
    ui.add(Label::new(RichText::new(&row.value).monospace()).wrap());
}
