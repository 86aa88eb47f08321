//! The choices for a map, in the dialog that exports it.

use egui::Ui;

use super::{PanelContext, widgets};
use crate::export::Export;
use crate::scene::ThingKind;

pub fn show(ui: &mut Ui, panel: &PanelContext, export: &mut Export) {
    let kinds = &mut export.kinds;
    let is_there = |kind: &&ThingKind| {
        **kind != ThingKind::Other && panel.world().is_some_and(|world| !world.things_with(**kind, None).is_empty())
    };
    widgets::hint(ui, "What it marks");
    ui.horizontal_wrapped(|ui| {
        for &kind in ThingKind::ALL.iter().filter(is_there) {
            let mut is_marked = kinds.contains(&kind);
            if ui.checkbox(&mut is_marked, kind.name()).changed() {
                kinds.retain(|&other| other != kind);
                kinds.extend(is_marked.then_some(kind));
            }
        }
    });
}
