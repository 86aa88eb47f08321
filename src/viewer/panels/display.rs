//! Shading, the plan, third person and the feel of the camera.

use egui::{DragValue, Slider, SliderClamping, Ui};

use super::{Form, widgets};
use crate::scene::World;
use crate::view::Shading;
use crate::viewer::settings::Preferences;

pub fn show(ui: &mut Ui, form: &mut Form, world: &World) {
    if world.has_textures() {
        widgets::section(ui, "Shading");
        ui.horizontal(|ui| {
            for (shading, label) in [
                (Shading::Lit, "Lit"),
                (Shading::Texture, "Texture"),
                (Shading::Light, "Light"),
                (Shading::Object, "By object"),
            ] {
                ui.selectable_value(&mut form.view.shading, shading, label);
            }
        });
        ui.horizontal(|ui| {
            ui.add_enabled(world.look.fog.is_some(), egui::Checkbox::new(&mut form.view.fog, "Fog"));
            ui.checkbox(&mut form.modes.animates, "Animate");
            ui.add_enabled(world.engine.is_some(), egui::Checkbox::new(&mut form.modes.third_person, "Third person"))
                .on_hover_text("Fly a target with the game's camera behind it; walls between turn to jello");
        });
    }
    widgets::section(ui, "Plan");
    ui.horizontal(|ui| {
        let mut is_plan = form.view.plan.is_some();
        if ui.checkbox(&mut is_plan, "Plan view").changed() {
            form.view.plan =
                is_plan.then(|| world.main_bounds.size().max_element().clamp(1.0, world.scale.speed * 8.0));
        }
        if is_plan {
            ui.label("cut at");
            ui.add(DragValue::new(&mut form.view.camera.position.y).speed(world.scale.speed / 160.0).max_decimals(1));
        }
    });

    widgets::section(ui, "Camera");
    let slider = |ui: &mut Ui, value: &mut f64, range, name: &str| {
        ui.add(Slider::new(value, range).clamping(SliderClamping::Edits).logarithmic(true).max_decimals(2).text(name))
            .changed()
    };
    slider(ui, &mut form.preferences.speed, Preferences::SPEEDS, "Speed");
    slider(ui, &mut form.preferences.sensitivity, Preferences::SENSITIVITIES, "Sensitivity");
    let mut fov = form.view.camera.fov.into();
    if slider(ui, &mut fov, 10.0..=120.0, "Field of view") {
        (form.preferences.fov, form.view.camera.fov) = (fov, fov as f32);
    }
    ui.checkbox(&mut form.preferences.invert_look, "Invert look");
}
