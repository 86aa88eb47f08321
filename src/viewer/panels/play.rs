//! The level as it is played: its scripts, doors and patrols, where a player can get to, and what was fired.

use egui::Ui;

use super::{Form, theme, widgets};
use crate::analysis::relations::{Destination, Tie};
use crate::scene::{Kind, World};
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
    let Some(reach) = &tools.found.reach else {
        return widgets::hint(
            ui,
            "Runs, jumps and drops all over the level, to find where a player can get to, and the ways out.",
        );
    };
    ui.label(format!("A player reaches {} of {}.", reach.volumes.len(), counted(world.volumes.all.len(), "BNV")));
    let mut is_painted = tools.found.reach_paint.is_some();
    if ui.checkbox(&mut is_painted, "Paint what is reached").changed() {
        form.ask(Work::ShowReach(is_painted));
    }
    if reach.escapes.is_empty() {
        ui.colored_label(theme::GOOD, "No way out of the level was found.");
    }
    for (escape, number) in reach.escapes.iter().zip(1..) {
        let title = egui::RichText::new(format!("Play escape {number}")).color(theme::ERROR);
        if widgets::row(ui, false, title, &decimals(escape.from.round().to_array(), ", "))
            .on_hover_text(escape.keys.to_string())
            .clicked()
        {
            form.ask(Steer::Replay(escape.clone()));
        }
    }
    widgets::hint(ui, reach.coarseness());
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
    });
}
