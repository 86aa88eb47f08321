//! Shading, the plan, third person and the feel of the camera.

use egui::{DragValue, Slider, SliderClamping, Ui};

use super::{Desk, widgets};
use crate::scene::Scene;
use crate::view::Shading;
use crate::viewer::settings::Preferences;

pub fn show(ui: &mut Ui, desk: &mut Desk, scene: &Scene) {
    if scene.engine.is_some() {
        widgets::section(ui, "Shading");
        ui.horizontal(|ui| {
            for (shading, label) in [
                (Shading::Lit, "Lit"),
                (Shading::Texture, "Texture"),
                (Shading::Light, "Light"),
                (Shading::Object, "By object"),
            ] {
                ui.selectable_value(&mut desk.view.shading, shading, label);
            }
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut desk.view.fog, "Fog");
            ui.checkbox(&mut desk.modes.animates, "Animate");
            ui.checkbox(&mut desk.modes.third_person, "Third person")
                .on_hover_text("Fly a target with the game's camera behind it; walls between turn to jello");
        });
    }
    widgets::section(ui, "Plan");
    ui.horizontal(|ui| {
        let mut is_plan = desk.view.plan.is_some();
        if ui.checkbox(&mut is_plan, "Plan view").changed() {
            desk.view.plan = is_plan.then(|| scene.bounds.size().max_element().clamp(1.0, scene.scale.speed * 8.0));
        }
        if is_plan {
            ui.label("cut at");
            ui.add(DragValue::new(&mut desk.view.camera.position.y).speed(scene.scale.speed / 160.0).max_decimals(1));
        }
    });

    widgets::section(ui, "Camera");
    let slider = |ui: &mut Ui, value: &mut f64, range, name: &str| {
        ui.add(Slider::new(value, range).clamping(SliderClamping::Edits).logarithmic(true).max_decimals(2).text(name))
            .changed()
    };
    slider(ui, &mut desk.preferences.speed, Preferences::SPEEDS, "Speed");
    slider(ui, &mut desk.preferences.sensitivity, Preferences::SENSITIVITIES, "Sensitivity");
    let mut fov = desk.view.camera.fov.into();
    if slider(ui, &mut fov, 10.0..=120.0, "Field of view") {
        (desk.preferences.fov, desk.view.camera.fov) = (fov, fov as f32);
    }
    ui.checkbox(&mut desk.preferences.invert_look, "Invert look");
}
