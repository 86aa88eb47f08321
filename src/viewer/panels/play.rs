//! The level as it is played: its scripts, doors and patrols, where a player can get to, and what was fired.

use egui::Ui;

use super::{PanelContext, theme, widgets};
use crate::analysis::describe::InspectContext;
use crate::analysis::relations::{Relation, RelationTarget};
use crate::play::Simulation;
use crate::play::collision::Passage;
use crate::play::reach::Reach;
use crate::scene::{Item, ThingKind, World};
use crate::script::{Assumption, Question};
use crate::support::text::{counted, decimals, printable};
use crate::view::Doors;
use crate::viewer::request::{Request, SteerRequest, WorkRequest};
use crate::viewer::task::LevelTask;

const DIFFERENCES_SHOWN: usize = 100;
/// The greatest height of the list of changes, in points.
const DIFFERENCES_HEIGHT: f32 = 220.0;

pub fn applies_to(world: &World) -> bool {
    world.has_collision()
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext, world: &World) {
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
        ui.checkbox(&mut panel.view.time.walks_patrols, "Characters walk them");
    }
    if !world.things_with(ThingKind::Volume, None).is_empty() {
        widgets::section(ui, "Trigger volumes");
        ui.checkbox(&mut panel.modes.fires_volumes, "Walking into one fires it");
    }
    reach(ui, panel, world);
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

fn reach(ui: &mut Ui, panel: &mut PanelContext, world: &World) {
    let tools = &panel.workbench.level.tools;
    widgets::section(ui, "Reach");
    ui.add_enabled_ui(panel.workbench.tool_progress().is_none(), |ui| {
        ui.horizontal_wrapped(|ui| {
            panel.action(ui, "reach");
            let feet = panel.workbench.simulation().and_then(Simulation::player).map(|player| player.walker.last_stand);
            panel.button(
                ui,
                "From here",
                WorkRequest::Run(LevelTask::Reach { from: feet.unwrap_or(panel.view.camera.position) }),
            );
        })
    });
    let Some(answer) = &tools.found.reach else {
        return widgets::hint(
            ui,
            "Runs, crouches, jumps and drops all over the level, to find where a player can get to, and the ways out.",
        );
    };
    if !panel.is_current(ui, answer) {
        return;
    }
    let reach = &answer.value;
    ui.label(format!("A player reaches {} of {}.", reach.ways.len(), counted(world.volumes.all.len(), "BNV")));
    let mut is_painted = tools.found.reach_paint.is_some();
    if ui.checkbox(&mut is_painted, "Paint what is reached").changed() {
        panel.ask(WorkRequest::ShowReach(is_painted));
    }
    if reach.escapes.is_empty() && reach.is_complete {
        ui.colored_label(theme::GOOD, "No way out of the level was found.");
    }
    for (escape, number) in reach.escapes.iter().zip(1..) {
        let title = egui::RichText::new(format!("Play escape {number}: {}", escape.cause.name())).color(theme::ERROR);
        if widgets::row(ui, false, title, &decimals(escape.from.round().to_array(), ", "))
            .on_hover_text(format!("It leads {}.", escape.words()))
            .clicked()
        {
            panel.ask(SteerRequest::Replay { from: escape.from, keys: escape.keys.clone() });
        }
    }
    ways_and_doors(ui, panel, reach);
    widgets::hint(ui, reach.coarseness());
}

fn ways_and_doors(ui: &mut Ui, panel: &mut PanelContext, reach: &Reach) {
    let Some(InspectContext { world, state, .. }) = panel.shown() else { return };
    for &door in &reach.stopped_by {
        let label = &world[door].label;
        let passage = Passage::of(world, state, door);
        panel.link(
            ui,
            &Relation {
                words: format!("Stopped by {label}, {}", passage.name()),
                to: Some(RelationTarget::Item(Item::Thing(door))),
            },
        );
    }
    ui.collapsing("Play the way to a BNV", |ui| {
        ui.horizontal_wrapped(|ui| {
            for (volume, keys) in &reach.ways {
                if ui.small_button(volume.to_string()).clicked() {
                    panel.ask(SteerRequest::Replay { from: reach.from, keys: keys.clone() });
                }
            }
        })
    });
}

/// Shows what the last firing changed. This card is over the picture, whichever tab is open.
pub fn last_firing(ui: &mut Ui, panel: &mut PanelContext) {
    let firings = panel.workbench.simulation().map_or(&[][..], Simulation::firings);
    let Some(firing) = firings.last() else { return };
    ui.horizontal_wrapped(|ui| {
        let earlier = if firings.len() > 1 { format!(" (firing {})", firings.len()) } else { String::new() };
        ui.label(format!("Fired {}{earlier}", printable(&firing.title)));
        if panel.workbench.level.controller.recorded_simulation().is_none() {
            panel.button(ui, "Undo", Request::UndoFiring);
        }
    });
    if firing.differences.is_empty() {
        widgets::hint(ui, "Nothing that can be seen has changed.");
    }
    // Without a least height, the list would be held to the size that the card had before.
    egui::ScrollArea::vertical().min_scrolled_height(DIFFERENCES_HEIGHT).max_height(DIFFERENCES_HEIGHT).show(
        ui,
        |ui| {
            for difference in firing.differences.iter().take(DIFFERENCES_SHOWN) {
                panel.link(
                    ui,
                    &Relation { words: difference.words.clone(), to: difference.item.map(RelationTarget::Item) },
                );
            }
            widgets::rest_of(ui, firing.differences.len(), DIFFERENCES_SHOWN);
        },
    );
}
