//! The level as it is played: its scripts, doors and patrols, where a player can get to, and what was fired.

use egui::Ui;

use super::{Form, theme, widgets};
use crate::analysis::relations::{Destination, Tie};
use crate::play::collision::Passage;
use crate::play::reach::Reach;
use crate::scene::{Item, Kind, World};
use crate::script::{Assumption, Question};
use crate::support::text::{counted, decimals, printable};
use crate::view::Doors;
use crate::viewer::request::{Request, Steer, Work};
use crate::viewer::task::Task;

const DIFFERENCES_SHOWN: usize = 100;

pub fn applies_to(world: &World) -> bool {
    world.engine.is_some()
}

pub fn show(ui: &mut Ui, form: &mut Form, world: &World) {
    widgets::section(ui, "Scripts");
    if let Some(program) = &world.scripts {
        form.action(ui, "scripts");
        let files = counted(program.files.len(), "file");
        widgets::hint(ui, format!("{files}. Fire a trigger volume, a console or a function to see what it changes."));
        assumptions(ui, form);
    } else {
        widgets::hint(ui, "None were found for this level, so all that it stores is shown.");
    }
    if !world.things_with(Kind::Door, None).is_empty() {
        widgets::section(ui, "Doors");
        widgets::choice(
            ui,
            &mut form.view.doors,
            [(None, "As left"), (Some(Doors::Open), "All open"), (Some(Doors::Frame(0)), "All shut")],
        );
    }
    if !world.things_with(Kind::Path, None).is_empty() {
        widgets::section(ui, "Patrols");
        ui.checkbox(&mut form.view.walks_patrols, "Characters walk them");
    }
    reach(ui, form, world);
}

/// No game is in progress, so the user answers what the scripts ask about one.
fn assumptions(ui: &mut Ui, form: &mut Form) {
    let questions = form.stage().and_then(|stage| stage.situation().outcome.as_ref()).map(|outcome| &outcome.questions);
    let Some(questions) = questions.filter(|questions| !questions.is_empty()) else { return };
    widgets::section(ui, "Assumptions");
    for Question { text, answer, place } in questions {
        ui.horizontal(|ui| {
            let (mut is_so, mut number) = (*answer != 0, *answer);
            if ui.checkbox(&mut is_so, "").accessible_name(printable(text)).changed() {
                number = is_so.into();
            }
            ui.add(egui::DragValue::new(&mut number).speed(0.05)).accessible_name("The answer as a number");
            form.link(ui, &Tie { words: text.clone(), to: Some(Destination::Line(*place)) });
            if number != *answer {
                form.view.assumptions.set(Assumption { question: text.clone(), answer: number });
            }
        });
    }
    widgets::hint(ui, "The scripts asked these about a game in progress. Tick one to answer yes.");
}

fn reach(ui: &mut Ui, form: &mut Form, world: &World) {
    let tools = &form.workbench.tools;
    widgets::section(ui, "Reach");
    ui.add_enabled_ui(tools.running().is_none(), |ui| {
        ui.horizontal_wrapped(|ui| {
            form.action(ui, "reach");
            let feet = form.workbench.controller.stroll().map(|stroll| stroll.walker.last_stand);
            form.button(ui, "From here", Work::Run(Task::Reach { from: feet.unwrap_or(form.view.camera.position) }));
        })
    });
    let Some(answer) = &tools.found.reach else {
        return widgets::hint(
            ui,
            "Runs, crouches, jumps and drops all over the level, to find where a player can get to, and the ways out.",
        );
    };
    if !form.is_current(ui, answer) {
        return;
    }
    let reach = &answer.value;
    ui.label(format!("A player reaches {} of {}.", reach.ways.len(), counted(world.volumes.all.len(), "BNV")));
    let mut is_painted = tools.found.reach_paint.is_some();
    if ui.checkbox(&mut is_painted, "Paint what is reached").changed() {
        form.ask(Work::ShowReach(is_painted));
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
            form.ask(Steer::Replay { from: escape.from, keys: escape.keys.clone() });
        }
    }
    ways_and_doors(ui, form, reach);
    widgets::hint(ui, reach.coarseness());
}

fn ways_and_doors(ui: &mut Ui, form: &mut Form, reach: &Reach) {
    let Some(stage) = form.stage() else { return };
    for &door in &reach.stopped_by {
        let (label, passage) = (&stage.world()[door].label, Passage::of(stage.world(), stage.state(), door));
        form.link(
            ui,
            &Tie {
                words: format!("Stopped by {label}, {}", passage.name()),
                to: Some(Destination::Item(Item::Thing(door))),
            },
        );
    }
    ui.collapsing("Play the way to a BNV", |ui| {
        ui.horizontal_wrapped(|ui| {
            for (volume, keys) in &reach.ways {
                if ui.small_button(volume.to_string()).clicked() {
                    form.ask(Steer::Replay { from: reach.from, keys: keys.clone() });
                }
            }
        })
    });
}

/// Shown over the picture, whichever tab is open.
pub fn last_firing(ui: &mut Ui, form: &mut Form) {
    let steps = &form.workbench.what_if.steps;
    let Some(step) = steps.last() else { return };
    ui.horizontal_wrapped(|ui| {
        let earlier = if steps.len() > 1 { format!(", after {} more", steps.len() - 1) } else { String::new() };
        ui.label(format!("Fired {}{earlier}", printable(&step.title)));
        form.button(ui, "Undo", Request::Undo);
    });
    if step.differences.is_empty() {
        widgets::hint(ui, "Nothing that can be seen has changed.");
    }
    egui::ScrollArea::vertical().max_height(220.0).show(ui, |ui| {
        for difference in step.differences.iter().take(DIFFERENCES_SHOWN) {
            form.link(ui, &Tie { words: difference.words.clone(), to: difference.item.map(Destination::Item) });
        }
        widgets::rest_of(ui, step.differences.len(), DIFFERENCES_SHOWN);
    });
}
