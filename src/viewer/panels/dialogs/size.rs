//! The size of a screenshot or a film.

use egui::{DragValue, Ui};
use glam::UVec2;

use crate::viewer::panels::{PanelContext, widgets};

/// The longest side that the adapter can draw.
pub fn longest_side(panel: &PanelContext) -> u32 {
    panel.workbench.canvas.gpu().device.limits().max_texture_dimension_2d
}

pub fn fields(ui: &mut Ui, panel: &PanelContext, size: &mut UVec2) {
    ui.horizontal(|ui| {
        for (side, name) in [(&mut size.x, "Width"), (&mut size.y, "Height")] {
            let label = ui.label(name);
            // Each digit that is typed would otherwise be drawn as a size of its own.
            let field = DragValue::new(side).range(1..=longest_side(panel)).speed(8).update_while_editing(false);
            ui.add(field).labelled_by(label.id);
        }
    });
}

/// Offers those of the sizes that the adapter can draw.
pub fn presets(ui: &mut Ui, panel: &PanelContext, size: &mut UVec2, usual: &[[u32; 2]]) {
    let possible = usual.iter().map(|&sides| UVec2::from(sides)).filter(|usual| usual.x <= longest_side(panel));
    widgets::choice(ui, size, possible.map(|usual| (usual, format!("{} x {}", usual.x, usual.y))));
}
