//! The choices for a map, in the dialog that exports it.

use egui::{DragValue, Ui};
use glam::UVec2;

use super::{PanelContext, widgets};
use crate::export::Export;
use crate::export::map::{MapOptions, Paper};
use crate::scene::ThingKind;

const USUAL_SIZES: [(u32, &str); 3] = [(800, "Small"), (1600, "Medium"), (3200, "Large")];

pub fn show(ui: &mut Ui, panel: &PanelContext, export: &mut Export) {
    let is_there = |&kind: &ThingKind| {
        kind != ThingKind::Other && panel.world().is_some_and(|world| !world.things_with(kind, None).is_empty())
    };
    choices(ui, &mut export.map, ThingKind::ALL.into_iter().filter(is_there));
}

fn choices(ui: &mut Ui, options: &mut MapOptions, kinds: impl Iterator<Item = ThingKind>) {
    row(ui, "File", |ui| widgets::choice(ui, &mut options.is_svg, [(false, "PNG"), (true, "SVG")]));
    row(ui, "Ground", |ui| widgets::choice(ui, &mut options.paper, [(Paper::Dark, "Dark"), (Paper::Light, "Light")]));
    row(ui, "Size", |ui| {
        widgets::choice(ui, &mut options.size, USUAL_SIZES.map(|(side, name)| (UVec2::splat(side), name)));
    });
    row(ui, "At most", |ui| {
        side(ui, &mut options.size.x, "Greatest width");
        widgets::hint(ui, "by");
        side(ui, &mut options.size.y, "Greatest height");
        widgets::hint(ui, "pixels");
    });
    widgets::hint(ui, "What it marks");
    ui.horizontal_wrapped(|ui| {
        for kind in kinds {
            let mut is_marked = options.kinds.contains(&kind);
            if ui.checkbox(&mut is_marked, kind.name()).changed() {
                options.kinds.retain(|&other| other != kind);
                options.kinds.extend(is_marked.then_some(kind));
            }
        }
    });
}

fn row(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui)) {
    const NAME_WIDTH: f32 = 64.0;
    ui.horizontal(|ui| {
        ui.horizontal(|ui| {
            ui.set_width(NAME_WIDTH);
            widgets::hint(ui, name);
        });
        content(ui);
    });
}

fn side(ui: &mut Ui, pixels: &mut u32, name: &str) {
    let response = ui.add(DragValue::new(pixels).range(MapOptions::SIDES).speed(8).update_while_editing(false));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(name));
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;

    #[test]
    fn every_option_can_be_chosen_in_a_wide_and_a_narrow_dialog() {
        for width in [440.0, 320.0] {
            let show = |ui: &mut Ui, options: &mut MapOptions| choices(ui, options, ThingKind::ALL.into_iter());
            let mut harness = Harness::builder().with_size([width, 400.0]).build_ui_state(show, MapOptions::default());
            for label in ["SVG", "Light", "Large", "Greatest width", "Greatest height", "pixels", "path", "flag"] {
                assert!(harness.get_by_label(label).rect().right() <= width, "{label}");
                harness.get_by_label(label).click();
                harness.run_steps(3);
            }
            let MapOptions { kinds, size, paper, is_svg } = harness.state().clone();
            assert_eq!((size, paper, is_svg), (UVec2::splat(3200), Paper::Light, true));
            assert_eq!([ThingKind::Path, ThingKind::Flag].map(|kind| kinds.contains(&kind)), [false, true]);
        }
    }
}
