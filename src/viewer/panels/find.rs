//! The search box, the ruler and the texture browser.

use egui::{RichText, Ui};

use super::thumbnails::Thumbnails;
use super::{Form, theme, widgets};
use crate::overlay::length_text;
use crate::scene::{TextureId, World};
use crate::support::text::{counted, decimals};
use crate::view::{Filter, FilterMode};
use crate::viewer::request::Request;

const THUMBNAIL: f32 = 40.0;

pub fn show(ui: &mut Ui, form: &mut Form, world: &World, thumbnails: &mut Thumbnails) {
    search(ui, form, world);
    widgets::section(ui, "Ruler");
    ui.checkbox(&mut form.modes.measures, "Measure between two clicks");
    if let &[from, to] = &form.workbench.selection.ruler[..] {
        ui.label(length_text(world, from.distance(to)));
        widgets::hint(ui, format!("along x, y, z: {}", decimals((to - from).to_array(), ", ")));
    }
    if world.textures.iter().any(|texture| texture.real_name().is_some()) {
        textures(ui, form, world, thumbnails);
    }
}

fn search(ui: &mut Ui, form: &mut Form, world: &World) {
    let search = &form.workbench.selection.search;
    widgets::section(ui, "Search");
    let mut text = search.text.clone();
    let field = widgets::field(ui, &mut text, "Search for", 12.0);
    if field.changed() {
        form.ask(Request::Search(text));
    }
    if widgets::was_entered(ui, &field) {
        form.ask(Request::NextMatch(1));
    }
    if search.text.trim().is_empty() {
        let oni = "A quad, object or script number, a texture, a name or a flag. \
                   Narrow it with quad:, object:, script:, texture:, name:, flag:, bnv:, kind: or class:.";
        return widgets::hint(ui, if world.engine.is_some() { oni } else { "A name, a kind or a number." });
    }
    let count = search.matches.len();
    ui.label(match search.visiting {
        Some(index) => format!("Match {} of {count}", index + 1),
        None => format!("{count} found, with {}", counted(search.quad_count, "quad")),
    });
    ui.add_enabled_ui(count > 0, |ui| {
        ui.horizontal(|ui| {
            form.button(ui, "Back", Request::NextMatch(-1));
            form.button(ui, "Next", Request::NextMatch(1));
            form.button(ui, "Select", Request::SelectGroup(search.text.clone()));
            for (mode, label) in [(FilterMode::Isolate, "Isolate"), (FilterMode::Hide, "Hide")] {
                let filter = Some(Filter { mode, query: search.text.clone() });
                let is_on = form.view.filter == filter;
                if ui.add(egui::Button::new(label).selected(is_on)).clicked() {
                    form.view.filter = filter.filter(|_| !is_on);
                }
            }
        })
    });
}

fn textures(ui: &mut Ui, form: &mut Form, world: &World, thumbnails: &mut Thumbnails) {
    widgets::section(ui, "Textures");
    let uses = |id: TextureId| world.census().by_texture[id.index()];
    let mut ids: Vec<TextureId> = (0..world.textures.len() as u32).map(TextureId).collect();
    ids.sort_by_key(|&id| std::cmp::Reverse(uses(id)));
    for id in ids {
        let size = egui::vec2(ui.available_width(), THUMBNAIL);
        if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, size)) {
            ui.allocate_space(size);
            continue;
        }
        ui.horizontal(|ui| {
            thumbnails.show(ui, world, id, THUMBNAIL);
            ui.vertical(|ui| {
                let query = format!("texture:{}", world[id].name);
                if widgets::row(
                    ui,
                    form.workbench.selection.search.text == query,
                    crate::support::text::printable(&world[id].name),
                    &counted(uses(id), "quad"),
                )
                .clicked()
                {
                    form.ask(Request::Search(query.clone()));
                    form.ask(Request::SelectGroup(query));
                }
                ui.label(RichText::new(format!("   {}", world[id].description())).small().color(theme::MUTED));
            });
        });
    }
}
