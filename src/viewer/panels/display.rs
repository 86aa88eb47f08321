//! The Display tab, which sets how the level is drawn.

use egui::Ui;

use super::{PanelContext, background, culling, overlays, widgets};
use crate::scene::World;
use crate::view::{Filtering, Samples, Shading};
use crate::viewer::request::Request;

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
