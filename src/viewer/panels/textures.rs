//! The level's textures, the most used first.

use egui::{FontId, Ui};

use super::outliner::fitting::{shortened, width_of};
use super::thumbnails::Thumbnails;
use super::{PanelContext, widgets};
use crate::scene::{Texture, TextureId, World};
use crate::support::order::Order;
use crate::support::text::{counted, grouped, printable};
use crate::view::query::{Query, QueryField};
use crate::viewer::request::SelectRequest;

#[derive(Default)]
pub struct TextureList {
    filter: String,
}

impl TextureList {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, world: &World, thumbnails: &mut Thumbnails) {
        widgets::field(ui, &mut self.filter, "Filter the textures", 0.0);
        let filter = self.filter.trim().to_lowercase();
        let mut ids: Vec<TextureId> =
            (0..world.textures.len() as u32).map(TextureId).filter(|&id| world[id].real_name().is_some()).collect();
        let total = counted(ids.len(), "texture");
        ids.retain(|&id| filter.split_whitespace().all(|word| has_word(&world[id], word)));
        ids.order_by_key(|&id| std::cmp::Reverse(quads_with(world, id)));
        widgets::hint(ui, if filter.is_empty() { total } else { format!("{} of {total}", grouped(ids.len())) });
        widgets::list(ui, "textures", widgets::PICTURE_ROW_HEIGHT, ids.len(), |ui, index| {
            row(ui, panel, world, ids[index], thumbnails);
        });
    }
}

/// Whether a word in lower case is part of the texture's name, or a whole word of its size, format or state.
fn has_word(texture: &Texture, word: &str) -> bool {
    texture.name.to_lowercase().contains(word)
        || texture.description().split([' ', ',']).any(|own| own.eq_ignore_ascii_case(word))
}

fn quads_with(world: &World, id: TextureId) -> usize {
    world.census().by_texture[id.index()]
}

fn row(ui: &mut Ui, panel: &mut PanelContext, world: &World, id: TextureId, thumbnails: &mut Thumbnails) {
    let texture = &world[id];
    let count = quads_with(world, id);
    let users = if count == 0 { String::new() } else { format!("{}; ", counted(count, "quad")) };
    let detail = format!("{users}{}", texture.description());
    let selected = &panel.workbench.level.selection.group;
    let is_selected = count > 0 && selected.len() == count && selected.iter().all(|&quad| world[quad].texture == id);
    let picture = thumbnails.of(ui.ctx(), world, id);
    let room = ui.available_width() - widgets::PICTURE_ROW_HEIGHT - 8.0;
    let name = shortened(ui, &texture.name, &FontId::proportional(13.0), room);
    let short_detail = parts_that_fit(ui, &detail, room);
    let mut row = widgets::picture_row(ui, Some(picture), is_selected, &name, short_detail);
    if name != texture.name || short_detail != detail {
        row = row.on_hover_text(format!("{}\n{detail}", printable(&texture.name)));
    }
    if row.clicked() {
        panel.ask(SelectRequest::Matches(Query::term(QueryField::Texture, &texture.name)));
    }
}

/// Drops whole parts from the end of a row's second line until it fits.
fn parts_that_fit<'a>(ui: &Ui, detail: &'a str, width: f32) -> &'a str {
    let shorter = |text: &&'a str| text.rsplit_once(", ").map(|(start, _)| start);
    let mut forms = std::iter::successors(Some(detail), shorter);
    forms.find(|text| width_of(ui, text, &FontId::proportional(11.0)) <= width).unwrap_or(detail)
}
