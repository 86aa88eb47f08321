//! What a search has found: functions, classes and textures, then things and quads.

use egui::{RichText, Ui};

use super::{PanelContext, theme, widgets};
use crate::analysis::describe;
use crate::scene::{Item, World};
use crate::support::text::{counted, grouped, printable};
use crate::view::query::{Query, QueryField};
use crate::view::{Filter, FilterMode};
use crate::viewer::request::{SelectRequest, SteerRequest};
use crate::viewer::search::SearchState;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, world: &World) {
    let search @ SearchState { functions, classes, textures, matches, .. } = &panel.workbench.level.selection.search;
    let first_class = functions.len();
    let first_texture = first_class + classes.len();
    let first_match = first_texture + textures.len();
    let count = first_match + matches.len();
    if let Some(Err(error)) = &search.query {
        ui.colored_label(theme::WARNING, printable(&format!("The search cannot be read {error}.")));
        if count == 0 {
            return;
        }
    }
    if count == 0 {
        ui.label("Nothing is called that.");
        return widgets::hint(ui, "Try part of a name, or a term such as kind:door or bnv:7.");
    }
    controls(ui, panel, search, count);
    widgets::list(ui, "results", widgets::ROW_HEIGHT, count, |ui, row| {
        if row < first_class {
            let name = &functions[row];
            if widgets::row(ui, false, printable(name), "function").clicked() {
                panel.line_to_show = world.scripts().map(|program| program.functions[name].name.place);
            }
        } else if row < first_texture {
            select_all_row(ui, panel, QueryField::Class, "class", &classes[row - first_class]);
        } else if row < first_match {
            select_all_row(ui, panel, QueryField::Texture, "texture", &world[textures[row - first_texture]].name);
        } else {
            let item = matches[row - first_match];
            panel.item_row(ui, item, RichText::new(printable(&describe::title(world, item))), detail_of(world, item));
        }
    });
}

fn detail_of(world: &World, item: Item) -> &str {
    match item {
        Item::Thing(id) => world[id].type_name(),
        Item::Quad(id) => world.debug_name(id).map_or(&world[world[id].texture].name, |name| name.object),
        Item::Volume(_) | Item::Tile(_) => "",
    }
}

/// Shows a row that selects everything with a given class or texture.
fn select_all_row(ui: &mut Ui, panel: &mut PanelContext, field: QueryField, noun: &str, name: &str) {
    if widgets::row(ui, false, printable(name), noun).clicked() {
        panel.ask(SelectRequest::Matches(Query::term(field, name)));
    }
}

fn controls(ui: &mut Ui, panel: &mut PanelContext, search: &SearchState, count: usize) {
    let steps = |ui: &mut Ui, panel: &mut PanelContext| {
        for (icon, label, step) in [("chevron-down", "Next", 1), ("chevron-up", "Previous", -1)] {
            if widgets::small_icon_button(ui, icon, label).clicked() {
                panel.ask(SelectRequest::NextMatch(step));
                panel.ask(SteerRequest::FrameSelection);
            }
        }
    };
    let words = match search.visiting {
        Some(index) => format!("Match {} of {}", index + 1, grouped(search.matches.len())),
        None => format!("{} found, with {}", grouped(count), counted(search.quad_count, "quad")),
    };
    widgets::split(ui, panel, steps, |ui, _| {
        ui.add(egui::Label::new(RichText::new(words).color(theme::MUTED)).truncate());
    });
    let Some(Ok(query)) = &search.query else { return };
    ui.add_enabled_ui(!search.matches.is_empty(), |ui| {
        ui.horizontal(|ui| {
            panel.button(ui, "Select all", SelectRequest::Matches(query.clone()));
            for (mode, label) in [(FilterMode::Isolate, "Isolate"), (FilterMode::Hide, "Hide")] {
                let filter = Some(Filter { mode, query: query.clone() });
                let is_on = panel.view.display.filter == filter;
                if ui.add(egui::Button::new(label).selected(is_on)).clicked() {
                    panel.view.display.filter = filter.filter(|_| !is_on);
                }
            }
        })
    });
    ui.add_space(2.0);
}
