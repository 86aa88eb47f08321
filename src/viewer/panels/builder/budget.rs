//! The views in which the game comes nearest to its cap on quads.

use egui::{RichText, Ui};

use super::{breakdown, reading};
use crate::overlay::heat;
use crate::scene::World;
use crate::support::text::{counted, grouped};
use crate::viewer::findings::SurveyKind;
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::request::WorkRequest;

const WORST_VIEWS: usize = 6;

pub fn summary(ui: &mut Ui, panel: &mut PanelContext, world: &World) {
    panel.survey_status(ui, SurveyKind::Budget, "Where too many quads show.");
    let Some(answer) = &panel.workbench.level.tools.found.budget else { return };
    if !panel.is_current(ui, answer) {
        return;
    }
    let samples = &answer.value.samples;
    let over = samples.iter().filter(|sample| sample.visible > world.quad_cap()).count();
    if over > 0 {
        let so_far = if answer.is_final { "" } else { " so far" };
        ui.colored_label(theme::ERROR, format!("{} over the cap{so_far}", counted(over, "place")));
    } else if let Some(worst) = samples.first().filter(|_| answer.is_final) {
        ui.colored_label(
            theme::GOOD,
            format!("At most {}% of the cap, standing", (100 * worst.visible).div_ceil(world.quad_cap())),
        );
    }
}

pub fn list(ui: &mut Ui, panel: &mut PanelContext, world: &World) {
    let found = &panel.workbench.level.tools.found;
    let setup = panel.workbench.setup();
    let Some(answer) = found.budget.as_ref().filter(|answer| answer.setup == setup) else { return };
    let samples = &answer.value.samples;
    let cap = world.quad_cap();

    let mut shows_heat = found.heat_map.is_some() && found.lights(&setup).is_none();
    if ui.checkbox(&mut shows_heat, "Heat map").changed() {
        panel.ask(WorkRequest::ShowHeatMap(shows_heat));
    }
    if shows_heat {
        reading::key(ui, heat::KEY);
    }
    widgets::section(ui, if answer.is_final { "Worst views, standing" } else { "Worst views so far" });
    for sample in samples.iter().take(WORST_VIEWS) {
        let count = RichText::new(format!("{} of {}", grouped(sample.visible), grouped(cap)));
        let count = count.color(if sample.visible > cap { theme::ERROR } else { theme::TEXT });
        let is_visited = found.current_lit_view(&setup).is_some_and(|view| view.camera == sample.camera);
        if widgets::row(ui, is_visited, count, &format!("BNV {}", sample.volume)).clicked() {
            breakdown::go_to(panel, sample.camera);
        }
        breakdown::show(ui, panel, sample.camera);
    }
    if let Some(most) = samples.iter().max_by_key(|sample| sample.moving) {
        let words = format!(
            "A camera that runs and turns keeps up to {}, in BNV\u{a0}{}.",
            counted(most.moving, "quad"),
            most.volume
        );
        ui.colored_label(if most.moving > cap { theme::WARNING } else { theme::MUTED }, words);
    }
    widgets::hint(ui, "Over the cap, the game says \"Exceeded max visible GQs\".");
}
