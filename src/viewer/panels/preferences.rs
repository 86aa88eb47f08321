//! The Preferences tab: how the camera responds, and which key each action has.

use egui::{Slider, SliderClamping, Ui};

use super::{PanelContext, widgets};
use crate::viewer::actions::ACTIONS;
use crate::viewer::request::Request;
use crate::viewer::settings::Preferences;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, rebinding: &mut Option<&'static str>) {
    widgets::section(ui, "Camera");
    ui.spacing_mut().slider_width = (ui.available_width() - 150.0).max(40.0);
    let slider = |ui: &mut Ui, value: &mut f64, range, name: &str| {
        ui.add(Slider::new(value, range).clamping(SliderClamping::Edits).logarithmic(true).max_decimals(2).text(name))
            .changed()
    };
    slider(ui, &mut panel.preferences.speed, Preferences::SPEEDS, "Speed");
    slider(ui, &mut panel.preferences.sensitivity, Preferences::SENSITIVITIES, "Sensitivity");
    let mut fov = panel.view.camera.fov.into();
    if slider(ui, &mut fov, 10.0..=120.0, "Field of view") {
        panel.preferences.fov = fov;
        panel.view.camera.fov = fov as f32;
    }
    ui.checkbox(&mut panel.preferences.invert_look, "Invert look");
    ui.checkbox(&mut panel.preferences.lock_pointer, "Hold the pointer while looking");

    widgets::section(ui, "Keys");
    widgets::hint(ui, "Click an action, then press its new key. Delete leaves it without one.");
    ui.horizontal(|ui| {
        panel.undo_and_redo(ui);
        if !panel.workbench.store.settings().keys.is_empty() {
            panel.button(ui, "Restore the usual keys", Request::RestoreKeys);
        }
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    for action in ACTIONS {
        let is_waiting = *rebinding == Some(action.name);
        let keys = if is_waiting { "press a key".into() } else { panel.keys_of(ui.ctx(), action) };
        if widgets::row(ui, is_waiting, action.label, &keys).clicked() {
            *rebinding = Some(action.name);
        }
    }
}
