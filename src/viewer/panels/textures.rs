//! The level's textures, the most used first.

use egui::Ui;

use super::thumbnails::Thumbnails;
use super::{PanelContext, widgets};
use crate::scene::{TextureId, World};
use crate::support::text::counted;
use crate::view::query::{Query, QueryField};
use crate::viewer::request::SelectRequest;

#[derive(Default)]
pub struct TextureList {}

impl TextureList {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, world: &World, thumbnails: &mut Thumbnails) {
        let uses = |id: TextureId| world.census().by_texture[id.index()];
        let mut ids: Vec<TextureId> =
            (0..world.textures.len() as u32).map(TextureId).filter(|&id| world[id].real_name().is_some()).collect();
        ids.sort_by_key(|&id| std::cmp::Reverse(uses(id)));
        widgets::list(ui, "textures", widgets::PICTURE_ROW_HEIGHT, ids.len(), |ui, index| {
            let id = ids[index];
            let texture = &world[id];
            let users = if uses(id) == 0 { String::new() } else { format!("{}; ", counted(uses(id), "quad")) };
            let picture = thumbnails.of(ui.ctx(), world, id);
            if widgets::picture_row(
                ui,
                Some(picture),
                false,
                &texture.name,
                &format!("{users}{}", texture.description()),
            )
            .clicked()
            {
                panel.ask(SelectRequest::Matches(Query::term(QueryField::Texture, &texture.name)));
            }
        });
    }
}
