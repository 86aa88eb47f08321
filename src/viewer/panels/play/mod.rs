//! The level as it is played: its cutscenes, scripts, doors and patrols, where a player can get to, and what was fired.

pub mod cutscenes;

mod firing_card;
mod reach;

use egui::Ui;

pub use self::firing_card::show as last_firing;
use super::{PanelContext, widgets};
use crate::analysis::relations::{Relation, RelationTarget};
use crate::play::Simulation;
use crate::scene::{ThingKind, World};
use crate::script::{Assumption, Question};
use crate::support::text::{counted, printable};
use crate::view::Doors;

pub fn applies_to(world: &World) -> bool {
    world.has_collision()
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext, world: &World) {
    if let Some(program) = world.scripts() {
        cutscenes::show(ui, panel, program);
    }
    widgets::section(ui, "Scripts");
    if let Some(program) = world.scripts() {
        panel.action(ui, "scripts");
        let files = counted(program.files.len(), "file");
        widgets::hint(ui, format!("{files}. Fire a trigger volume, a console or a function to see what it changes."));
        assumptions(ui, panel);
    } else {
        widgets::hint(ui, "None were found for this level, so all that it stores is shown.");
    }
    if !world.things_with(ThingKind::Door, None).is_empty() {
        widgets::section(ui, "Doors");
        widgets::choice(
            ui,
            &mut panel.view.time.doors,
            [(None, "As left"), (Some(Doors::Open), "All open"), (Some(Doors::Frame(0)), "All shut")],
        );
    }
    if !world.things_with(ThingKind::Path, None).is_empty() {
        widgets::section(ui, "Patrols");
        let is_free = panel.view.time.play.is_none();
        let switch = egui::Checkbox::new(&mut panel.view.time.walks_patrols, "Characters walk them");
        ui.add_enabled(is_free, switch).on_disabled_hover_text("They always do while a function is played.");
    }
    if !world.things_with(ThingKind::Volume, None).is_empty() {
        widgets::section(ui, "Trigger volumes");
        ui.checkbox(&mut panel.modes.fires_volumes, "Walking into one fires it");
    }
    reach::show(ui, panel, world);
}

/// Lets the user answer what the scripts ask about a game in progress, since the viewer has no such game.
fn assumptions(ui: &mut Ui, panel: &mut PanelContext) {
    let questions = panel.workbench.simulation().and_then(Simulation::outcome).map(|outcome| &outcome.questions);
    let Some(questions) = questions.filter(|questions| !questions.is_empty()) else { return };
    widgets::section(ui, "Assumptions");
    for Question { text, answer, place } in questions {
        ui.horizontal(|ui| {
            let mut is_yes = *answer != 0;
            let mut number = *answer;
            if ui.checkbox(&mut is_yes, "").accessible_name(printable(text)).changed() {
                number = is_yes.into();
            }
            ui.add(egui::DragValue::new(&mut number).speed(0.05)).accessible_name("The answer as a number");
            panel.link(ui, &Relation { words: text.clone(), to: Some(RelationTarget::Line(*place)) });
            if number != *answer {
                panel.view.time.assumptions.set(Assumption { question: text.clone(), answer: number });
            }
        });
    }
    widgets::hint(ui, "The scripts asked these about a game in progress. Tick one to answer yes.");
}
