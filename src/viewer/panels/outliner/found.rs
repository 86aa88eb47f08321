//! What a search has found: functions, classes and textures, then things and quads.

use egui::{Button, Label, RichText, Ui};

use super::fitting::{self, title_and_detail};
use crate::analysis::describe;
use crate::scene::{Item, World};
use crate::support::text::{counted, grouped, printable};
use crate::view::query::{Query, QueryField};
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::request::{SelectRequest, SteerRequest};
use crate::viewer::search::SearchState;

/// The height of the second line of a row, which gives the value that matched.
const VALUE_HEIGHT: f32 = 17.0;

#[derive(Default)]
pub struct FoundList {
    /// The match that the list last scrolled to.
    scrolled_to: Option<usize>,
}

/// Selects the match that is `step` places on, and flies to it.
pub fn visit(panel: &mut PanelContext, step: isize) {
    panel.ask(SelectRequest::NextMatch(step));
    panel.ask(SteerRequest::FrameSelection);
}

impl FoundList {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, world: &World) {
        let search @ SearchState { functions, classes, textures, matches, .. } =
            &panel.workbench.level.selection.search;
        let first_class = functions.len();
        let first_texture = first_class + classes.len();
        let first_match = first_texture + textures.len();
        let count = first_match + matches.len();
        if let Some(Err(error)) = &search.query {
            ui.colored_label(theme::WARNING, printable(&format!("The search cannot be read {error}.")));
        } else if count == 0 {
            ui.label("Nothing is called that.");
            widgets::hint(ui, "Try part of a name, or a term such as kind:door, bnv:7 or value:100.");
        }
        if count == 0 {
            return;
        }
        progress(ui, panel, search, count);
        if let Some(Ok(query)) = &search.query
            && !matches.is_empty()
        {
            actions(ui, panel, world, query);
        }

        let row_height = fitting::row_height(ui) + if search.has_values { VALUE_HEIGHT } else { 0.0 };
        let mut target =
            search.visiting.filter(|_| search.visiting != self.scrolled_to).map(|index| first_match + index);
        self.scrolled_to = search.visiting;
        widgets::list(ui, "results", row_height, count, |ui, row| {
            // The target's own row may be out of sight, and so not laid out.
            if let Some(target) = target.take() {
                let offset = (target as f32 - row as f32) * row_height;
                ui.scroll_to_rect(ui.max_rect().translate(egui::vec2(0.0, offset)), None);
            }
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
                match_row(ui, panel, world, search, matches[row - first_match]);
            }
        });
    }
}

fn match_row(ui: &mut Ui, panel: &mut PanelContext, world: &World, search: &SearchState, item: Item) {
    let detail = match item {
        Item::Thing(id) => world[id].type_label(),
        Item::Quad(id) => world.debug_name(id).map_or(&*world[world[id].texture].name, |name| name.object),
        Item::Volume(_) | Item::Tile(_) => "",
    };
    let (title, detail) = title_and_detail(ui, &describe::title(world, item), detail);
    ui.vertical(|ui| {
        panel.item_row(ui, item, RichText::new(title), &detail);
        let Some(value) = search.value_of(world, item) else { return };
        let indent = egui::Margin { left: 16, ..Default::default() };
        egui::Frame::new().inner_margin(indent).show(ui, |ui| {
            ui.add(Label::new(RichText::new(printable(&value)).small().color(theme::MUTED)).truncate());
        });
    });
}

/// Shows a row that selects everything with a given class or texture.
fn select_all_row(ui: &mut Ui, panel: &mut PanelContext, field: QueryField, noun: &str, name: &str) {
    let (title, noun) = title_and_detail(ui, name, noun);
    if widgets::row(ui, false, title, &noun).clicked() {
        panel.ask(SelectRequest::Matches(Query::term(field, name)));
    }
}

fn progress(ui: &mut Ui, panel: &mut PanelContext, search: &SearchState, count: usize) {
    let steps = |ui: &mut Ui, panel: &mut PanelContext| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for (icon, label, keys, step) in
            [("chevron-down", "Next", "Enter", 1), ("chevron-up", "Previous", "Shift+Enter", -1)]
        {
            let button =
                |ui: &mut Ui| widgets::sized_icon_button(ui, icon, label, keys, false, fitting::row_height(ui));
            if ui.add_enabled(!search.matches.is_empty(), button).clicked() {
                visit(panel, step);
            }
        }
    };
    let words = match search.visiting {
        Some(index) => format!("Match {} of {}", grouped(index + 1), grouped(search.matches.len())),
        None if search.quad_count == 0 => format!("{} found", grouped(count)),
        None => format!("{} found, {}", grouped(count), counted(search.quad_count, "quad")),
    };
    widgets::split(ui, panel, steps, |ui, _| {
        ui.add(Label::new(RichText::new(words).color(theme::MUTED)).truncate());
    });
}

fn actions(ui: &mut Ui, panel: &mut PanelContext, world: &World, query: &Query) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        panel.button(ui, "Select all", SelectRequest::Matches(query.clone()));
        let display = &mut panel.view.display;
        let is_isolating = display.is_isolating(query);
        if ui.add(Button::new("Isolate").selected(is_isolating)).clicked() {
            if is_isolating {
                display.stop_isolating(query.clone());
            } else {
                display.isolate_matches(world, query.clone());
            }
        }
        let is_hiding = display.is_hiding(query);
        if ui.add(Button::new("Hide").selected(is_hiding)).clicked() {
            if is_hiding {
                display.stop_hiding(query.clone());
            } else {
                display.hide_matches(query.clone());
            }
        }
    });
    ui.add_space(2.0);
}
