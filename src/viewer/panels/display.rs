//! The Display tab, which sets how the level is drawn.

use egui::{DragValue, Slider, SliderClamping, Ui};

use super::{PanelContext, background, culling, overlays, widgets};
use crate::scene::World;
use crate::view::{Display, Filtering, Samples, Shading};
use crate::viewer::request::Request;

/// The part of [`Display::EXPOSURES`] that is of use on most levels. The rest can be typed.
const SLIDER_STOPS: f32 = 4.0;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, world: &World) {
    if let Some(painting) = &world.backdrop.painting {
        background::show(ui, panel, painting);
    }
    overlays::show(ui, panel, world);

    widgets::section(ui, "Picture");
    if world.has_textures() {
        let shadings = [
            (Shading::Lit, "Lit"),
            (Shading::Texture, "Texture"),
            (Shading::Light, "Light"),
            (Shading::Object, "By object"),
        ];
        widgets::choice(ui, &mut panel.view.display.shading, shadings);
    }
    exposure(ui, &mut panel.view.display.exposure);
    if world.look.fog.is_some() {
        ui.checkbox(&mut panel.view.display.fog, "Fog");
    }
    let shown = panel.view.display.quality.in_window(panel.workbench.canvas.gpu().is_software());
    let chosen = &mut panel.view.display.quality;
    let mut is_smooth = shown.msaa == Some(Samples::Four);
    if ui.checkbox(&mut is_smooth, "Antialiasing").changed() {
        chosen.msaa = Some(if is_smooth { Samples::Four } else { Samples::One });
    }
    let mut is_sharp = shown.filtering == Some(Filtering::Anisotropic);
    if ui.checkbox(&mut is_sharp, "Anisotropic filtering").changed() {
        chosen.filtering = Some(if is_sharp { Filtering::Anisotropic } else { Filtering::Trilinear });
    }

    if let Some(variants) = &world.load.variants {
        widgets::section(ui, &variants.title);
        for (index, label) in variants.labels.iter().enumerate() {
            if ui.radio(panel.workbench.loader.variant() == index, label).clicked() {
                panel.ask(Request::SetVariant(index));
            }
        }
        widgets::hint(ui, &variants.note);
    }
    culling::show(ui, panel, world);
}

fn exposure(ui: &mut Ui, stops: &mut f32) {
    let number = |ui: &mut Ui, stops: &mut f32| {
        let reset = |ui: &mut Ui| widgets::small_icon_button(ui, "rotate-ccw", "Reset the exposure");
        if ui.add_enabled_ui(*stops != 0.0, reset).inner.clicked() {
            *stops = 0.0;
        }
        let typed = DragValue::new(stops).range(Display::EXPOSURES).speed(0.02).min_decimals(1).max_decimals(2);
        ui.add(typed).accessible_name("Stops").on_hover_text("Each stop doubles the light");
    };
    widgets::split(ui, stops, number, |ui, stops| {
        ui.label("Exposure");
        ui.spacing_mut().slider_width = ui.available_width();
        let mut dragged = *stops;
        let slider = Slider::new(&mut dragged, -SLIDER_STOPS..=SLIDER_STOPS).clamping(SliderClamping::Edits);
        if ui
            .add(slider.step_by(0.1).show_value(false).trailing_fill(false))
            .accessible_name("Exposure in stops")
            .changed()
        {
            *stops = dragged;
        }
    });
}
