//! The level as it is played: time, save points, doors, and what was fired.

use egui::{Slider, SliderClamping, Ui};

use super::{Form, script, theme, widgets};
use crate::analysis::relations::{Destination, Tie};
use crate::scene::{Kind, World};
use crate::support::text::{counted, printable};
use crate::view::{Doors, SavePoint};
use crate::viewer::request::Request;

/// The slider grows by a minute whenever time reaches its end.
const MINUTE: u32 = 3600;
const DIFFERENCES_SHOWN: usize = 100;

pub fn applies_to(world: &World) -> bool {
    world.scripts.is_some() || world.things.iter().any(|thing| thing.open_frame.is_some() || !thing.events.is_empty())
}

pub fn time_bar(ui: &mut Ui, form: &mut Form) {
    ui.horizontal(|ui| {
        let label = if form.modes.animates { "Pause" } else { "Resume" };
        form.modes.animates ^=
            ui.add(egui::Button::new(label).min_size(egui::vec2(72.0, 0.0))).on_hover_text("Space").clicked();
        ui.spacing_mut().slider_width = (ui.available_width() - 130.0).max(40.0);
        let last = form.view.time.checked_next_multiple_of(MINUTE).unwrap_or(u32::MAX).max(MINUTE);
        if ui.add(Slider::new(&mut form.view.time, 0..=last).clamping(SliderClamping::Never).text("tick")).dragged() {
            form.modes.animates = false;
        }
    });
}

pub fn show(ui: &mut Ui, form: &mut Form, world: &World, reader: &mut script::Reader) {
    widgets::section(ui, "Save point");
    if let Some(program) = &world.scripts {
        ui.horizontal_wrapped(|ui| {
            for number in 0..=program.last_save_point() {
                let label = if number == 0 { "Start".into() } else { format!("Save {number}") };
                ui.selectable_value(&mut form.view.save_point, SavePoint::At(number), label);
            }
            ui.selectable_value(&mut form.view.save_point, SavePoint::None, "As stored")
                .on_hover_text("Runs no script");
        });
        ui.checkbox(&mut reader.is_open, format!("Read the scripts ({})", counted(program.files.len(), "file")));
    } else {
        widgets::hint(ui, "No scripts were found for this level, so all that it stores is shown.");
    }
    if !world.things_with(Kind::Door, None).is_empty() {
        widgets::section(ui, "Doors");
        ui.horizontal(|ui| {
            for (doors, label) in
                [(None, "As left"), (Some(Doors::Open), "All open"), (Some(Doors::Frame(0)), "All shut")]
            {
                ui.selectable_value(&mut form.view.doors, doors, label);
            }
        });
    }
    widgets::section(ui, "What if");
    widgets::hint(ui, "Select a trigger volume, a console or a function, and fire it to see what changes.");
}

/// Shown over the picture, whichever tab is open.
pub fn last_firing(ui: &mut Ui, form: &mut Form) {
    let steps = &form.workbench.what_if.steps;
    let Some(step) = steps.last() else { return };
    ui.horizontal(|ui| {
        let earlier = if steps.len() > 1 { format!(", after {} more", steps.len() - 1) } else { String::new() };
        ui.colored_label(theme::ACCENT, format!("Fired {}{earlier}", printable(&step.title)));
        form.button(ui, "Undo", Request::Undo).on_hover_text("Backspace");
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
