//! The classes that a new thing may have, each with a picture of its model.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use egui::{Align2, ColorImage, FontId, TextureHandle, TextureOptions, Ui, vec2};

use crate::import::Workshop;
use crate::scene::{ThingKind, World};
use crate::support::order::Order;
use crate::support::text::grouped;
use crate::viewer::editor::classes::{self, OfferedClass};
use crate::viewer::editor::{LevelEditor, portrait};
use crate::viewer::panels::widgets::{self, PICTURE_ROW_HEIGHT};
use crate::viewer::panels::{PanelContext, theme};

/// Half a row shows that the list goes on.
const MOST_ROWS: f32 = 4.5;
const MOST_ROWS_ON_A_PHONE: f32 = 2.5;
/// Drawing more pictures than this in one frame would make the scrolling stutter.
const PICTURES_A_FRAME: usize = 2;

#[derive(Default)]
pub struct ClassList {
    pub search: String,
    /// The workshop whose models the pictures show. It outlasts the worlds that edits make.
    workshop: Weak<Workshop>,
    /// `None` for a class that has no model.
    pictures: HashMap<(ThingKind, String), Option<TextureHandle>>,
    pictures_left: usize,
}

impl ClassList {
    /// Returns the class that was chosen. `icon` stands in for a picture.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        panel: &PanelContext,
        editor: &LevelEditor,
        kind: ThingKind,
        current: Option<&str>,
        icon: &str,
    ) -> Option<String> {
        let world = panel.world()?;
        let takes_any_name = classes::class_kind(kind).is_some();
        ui.add_space(4.0);
        let field = takes_any_name.then(|| widgets::field(ui, &mut self.search, "Search or type a class", 0.0));
        let typed = self.search.trim().to_owned();
        let mut rows = classes::offered(editor, world, kind);
        let words: Vec<String> = typed.split_whitespace().map(str::to_lowercase).collect();
        rows.retain(|class| words.iter().all(|word| class.name.to_lowercase().contains(word)));
        rows.order_by_key(|class| !class.name.eq_ignore_ascii_case(&typed));
        let known = rows.len();
        let unlisted = Some(typed.as_str()).filter(|typed| !typed.is_empty()).or(current);
        if let Some(name) = unlisted.filter(|name| !rows.iter().any(|class| class.name.eq_ignore_ascii_case(name))) {
            rows.push(OfferedClass { name, uses: 0 });
        }
        if rows.is_empty() {
            let is_loading = panel.workbench.loader.is_busy();
            widgets::hint(ui, if is_loading { "Reading the classes…" } else { "The files have none. Type a name." });
        }

        let is_entered = field.is_some_and(|field| widgets::was_entered(ui, &field));
        let mut chosen = rows.first().filter(|_| is_entered).map(|class| class.name);
        let most_rows = if panel.screen.is_phone() { MOST_ROWS_ON_A_PHONE } else { MOST_ROWS };
        let height = (rows.len() as f32).min(most_rows) * PICTURE_ROW_HEIGHT;
        self.pictures_left = PICTURES_A_FRAME;
        ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
            widgets::list(ui, kind.name(), PICTURE_ROW_HEIGHT, rows.len(), |ui, index| {
                let OfferedClass { name, uses } = rows[index];
                let detail = match uses {
                    0 if index < known => "not in this level yet".into(),
                    0 => "as typed; no file has it".into(),
                    _ => format!("{} in this level", grouped(uses)),
                };
                let picture = (index < known).then(|| self.picture(ui, editor, world, kind, name)).flatten();
                if class_row(ui, picture.as_ref(), icon, current == Some(name), name, &detail) {
                    chosen = Some(name);
                }
            });
        });
        chosen.map(str::to_owned)
    }

    fn picture(
        &mut self,
        ui: &Ui,
        editor: &LevelEditor,
        world: &World,
        kind: ThingKind,
        class: &str,
    ) -> Option<TextureHandle> {
        let workshop = Arc::downgrade(&editor.workshop);
        if !workshop.ptr_eq(&self.workshop) {
            self.workshop = workshop;
            self.pictures.clear();
        }
        let key = (kind, class.to_owned());
        if let Some(known) = self.pictures.get(&key) {
            return known.clone();
        }
        ui.ctx().request_repaint();
        self.pictures_left = self.pictures_left.checked_sub(1)?;
        let image = editor.workshop.model(kind, class).and_then(|model| portrait::portrait(world, kind, &model));
        let pixels = image.map(|image| ColorImage::from_rgba_unmultiplied([portrait::SIDE as usize; 2], &image));
        let picture = pixels.map(|pixels| ui.ctx().load_texture(class, pixels, TextureOptions::LINEAR));
        self.pictures.entry(key).or_insert(picture).clone()
    }
}

/// Returns whether the row was clicked. Resting on it shows its picture large.
fn class_row(
    ui: &mut Ui,
    picture: Option<&TextureHandle>,
    icon: &str,
    is_current: bool,
    name: &str,
    detail: &str,
) -> bool {
    let row = widgets::picture_row(ui, picture, is_current, name, detail);
    let Some(picture) = picture else {
        let middle = row.rect.left_center() + vec2(PICTURE_ROW_HEIGHT / 2.0, 0.0);
        ui.painter().text(middle, Align2::CENTER_CENTER, widgets::icon(icon), FontId::proportional(20.0), theme::MUTED);
        return row.clicked();
    };
    let enlarged = |ui: &mut Ui| drop(ui.add(egui::Image::new(picture).corner_radius(4).alt_text("Preview")));
    row.on_hover_ui_at_pointer(enlarged).clicked()
}
