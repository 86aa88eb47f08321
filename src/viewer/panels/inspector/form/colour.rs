//! The control for a colour: its numbers, and a swatch that opens a bar for each of red, green and blue.
//!
//! egui's own picker needs a glyph that our fonts lack, and its round trip through hues changes the other channels.

use egui::{Color32, Mesh, Popup, PopupCloseBehavior, Rect, Sense, StrokeKind, Ui, vec2};

use super::boxes::paint_box;
use super::controls::Cell;
use super::rows::{self, Rows};
use crate::edit::alter::Alteration;

const BAR_WIDTH: f32 = 200.0;
const CHANNELS: [&str; 3] = ["Red", "Green", "Blue"];

impl Rows<'_> {
    pub fn colour(&mut self, ui: &mut Ui, cell: &Cell) {
        let [_, area] = self.named(ui, cell, 0.0);
        let [area, swatch] = rows::split_button(area);
        self.text_box(ui, area.with_max_x(area.right() - 2.0), cell, "");

        let [r, g, b, _] = cell.field.value.to_colour().unwrap_or_default();
        let ui = rows::within(ui, swatch, cell.id.with("swatch"), cell.is_enabled());
        let button = ui.interact(swatch, cell.id.with("swatch"), Sense::click());
        let fill = if cell.mixed.any() { Color32::TRANSPARENT } else { Color32::from_rgb(r, g, b) };
        paint_box(&ui, &button, fill, Some(""), 0.0);
        let label = format!("Choose {}", cell.name);
        button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, cell.is_enabled(), &label));

        let popup = Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        popup.accessible_name(format!("Picker for {}", cell.name)).show(|ui| {
            for (channel, name) in CHANNELS.into_iter().enumerate() {
                ui.weak(name);
                self.channel_bar(ui, cell, [r, g, b], channel);
            }
        });
    }

    fn channel_bar(&mut self, ui: &mut Ui, cell: &Cell, rgb: [u8; 3], channel: usize) {
        let (bar, response) = ui.allocate_exact_size(vec2(BAR_WIDTH, rows::height(ui)), Sense::drag());
        let name = format!("{} of {}", CHANNELS[channel], cell.name);
        response.widget_info(|| egui::WidgetInfo::slider(true, rgb[channel].into(), &name));
        paint_bar(ui, bar, rgb, channel);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            let level = egui::remap_clamp(pointer.x, bar.x_range(), 0.0..=255.0).round() as u8;
            if level == rgb[channel] {
                self.input.hold();
            } else {
                let change = self.change(&cell.address.item(channel), Alteration::Set(level.into()));
                self.input.drag_to(change);
            }
        }
    }
}

/// Paints the colours that this channel can make of `rgb`, and marks its level.
fn paint_bar(ui: &Ui, bar: Rect, rgb: [u8; 3], channel: usize) {
    let mut mesh = Mesh::default();
    for (x, level) in [(bar.left(), 0), (bar.right(), 255)] {
        let [r, g, b] = std::array::from_fn(|index| if index == channel { level } else { rgb[index] });
        for y in [bar.top(), bar.bottom()] {
            mesh.colored_vertex(egui::pos2(x, y), Color32::from_rgb(r, g, b));
        }
    }
    mesh.add_triangle(0, 1, 2);
    mesh.add_triangle(1, 2, 3);
    ui.painter().add(mesh);
    let x = egui::lerp(bar.x_range(), f32::from(rgb[channel]) / 255.0);
    let mark = Rect::from_center_size(egui::pos2(x, bar.center().y), vec2(3.0, bar.height()));
    ui.painter().rect(mark, 1.0, Color32::WHITE, (1.0, Color32::BLACK), StrokeKind::Outside);
}
