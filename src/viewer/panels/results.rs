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
    let search @ SearchState { functions, classes, textures, matches, .. } = &panel.workbench.selection.search;
    let count = functions.len() + classes.len() + textures.len() + matches.len();
    if let Some(Err(error)) = &search.query {
        ui.colored_label(theme::WARNING, printable(&format!("The search cannot be read {error}.")));
        if count == 0 {
            return;
        }
    }
    if count == 0 {
        ui.label("Nothing is called that.");
        return widgets::hint(
            ui,
            "Narrow a search with kind:, class:, name:, texture:, flag:, quad:, object:, script: or bnv:, and join terms with and, or, not and brackets.",
        );
    }
    controls(ui, panel, search, count);
    widgets::list(ui, "results", widgets::ROW_HEIGHT, count, |ui, row| {
        let mut row = row;
        let mut within = |length: usize| row.checked_sub(length).map(|rest| row = rest).is_none().then_some(row);
        if let Some(name) = within(functions.len()).map(|index| &functions[index]) {
            if widgets::row(ui, false, printable(name), "function").clicked() {
                panel.line_to_show = world.scripts().map(|program| program.functions[name].name.place);
            }
        } else if let Some(name) = within(classes.len()).map(|index| &classes[index]) {
            family_row(ui, panel, QueryField::Class, "class", name);
        } else if let Some(index) = within(textures.len()) {
            family_row(ui, panel, QueryField::Texture, "texture", &world[textures[index]].name);
        } else if let Some(item) = within(matches.len()).map(|index| matches[index]) {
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

/// Selects all that have a class or a texture.
fn family_row(ui: &mut Ui, panel: &mut PanelContext, field: QueryField, noun: &str, name: &str) {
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
        _ = ui.add(egui::Label::new(RichText::new(words).color(theme::MUTED)).truncate());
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
