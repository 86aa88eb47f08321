//! The cards of Edit mode: what to do next with the tool in hand, and why a patrol cannot be walked.

use egui::{Button, Label, RichText, Ui};

use super::{PanelContext, theme, widgets};
use crate::overlay;
use crate::scene::{Item, ThingId, World};
use crate::support::text::{abridged, counted, printable};
use crate::viewer::editor::patrol::PatrolTool;
use crate::viewer::editor::{EditTool, LevelEditor, classes};
use crate::viewer::request::PlaceRequest;

/// The cards' words wrap at this width, in points.
const WIDTH: f32 = 290.0;
const MOST_BLOCKED_LEGS: usize = 3;

pub fn tool(ui: &mut Ui, panel: &mut PanelContext, editor: &LevelEditor, world: &World) {
    ui.set_max_width(ui.available_width().min(WIDTH));
    let is_touch = panel.is_touch_screen(ui);
    let click = if is_touch { "Tap" } else { "Click" };
    let words = match &editor.tool {
        EditTool::Select => return,
        EditTool::Patrol(patrol) => return patrol_card(ui, panel, editor, world, patrol),
        &EditTool::Place { kind, ref class } => match classes::in_use(editor, world, kind, class.as_deref()) {
            Some(class) => format!("{click} the floor to place {}.", printable(class)),
            None if classes::has_classes(kind) => "Type the name of a class in the Edit tab.".into(),
            None => format!("{click} the floor to place a {}.", kind.name()),
        },
        EditTool::Volume(None) => format!("Drag the volume's footprint on the floor. {click} for a usual size."),
        EditTool::Volume(Some(_)) if is_touch => "Now drag up for its height. Tap for a usual one.".into(),
        EditTool::Volume(Some(_)) => "Now move up for its height, and click.".into(),
    };
    ui.add(Label::new(words).wrap());
    ui.horizontal(|ui| {
        panel.button(ui, "Cancel", PlaceRequest::Finish);
        if !is_touch {
            ui.label(RichText::new("Hold Shift to add several.").small().color(theme::MUTED));
        }
    });
}

fn patrol_card(ui: &mut Ui, panel: &mut PanelContext, editor: &LevelEditor, world: &World, patrol: &PatrolTool) {
    let click = if panel.is_touch_screen(ui) { "Tap" } else { "Click" };
    let walkers = patrol.walkers.iter().filter_map(|key| Some(printable(&world[world.find(key)?].label)));
    let walkers: Vec<String> = walkers.collect();
    let whose = if walkers.is_empty() { "the patrol".into() } else { abridged(walkers.iter(), 2) };
    let words = match patrol.points(world).len() {
        0 => format!("{click} the floor or a flag for the first point of {whose}."),
        1 => format!("{click} the next point."),
        count => format!("{}. {click} the next, or the first to close the loop.", counted(count, "point")),
    };
    ui.add(Label::new(words).wrap());
    ui.horizontal_wrapped(|ui| {
        let key = |ui: &Ui, key: &'static str| if panel.is_touch_screen(ui) { "" } else { key };
        let [enter, backspace] = [key(ui, "Enter"), key(ui, "Backspace")];
        widgets::with_tip(panel.button(ui, "Finish", PlaceRequest::Finish), "Keep the patrol as it is", enter);
        let has_added = patrol.added_points(&editor.history).next().is_some();
        let back = ui.add_enabled(has_added, Button::new("Take back"));
        if widgets::with_tip(back, "Take back the last point", backspace).clicked() {
            panel.ask(PlaceRequest::TakeBackPoint);
        }
        let cancel = panel.button(ui, "Cancel", PlaceRequest::CancelPatrol);
        widgets::with_tip(cancel, "Take back all the new points", "");
        let mut loops = patrol.loops(editor.records());
        if ui.checkbox(&mut loops, "Loop").changed() {
            panel.ask(PlaceRequest::LoopPatrol(loops));
        }
    });
}

/// A sentence for each leg that the AI cannot walk, in the paths that have to do with the selection.
pub fn blocked_legs(panel: &PanelContext, world: &World) -> Vec<String> {
    let Some(simulation) = panel.workbench.simulation() else { return Vec::new() };
    let items = &panel.workbench.level.selection.items;
    let things = || items.iter().filter_map(|item| if let Item::Thing(id) = *item { Some(id) } else { None });
    let mut paths = overlay::paths_through(world, items);
    paths.extend(things().filter(|&id| world[id].route().is_some()));
    paths.extend(things().filter_map(|id| simulation.state()[id].patrol));
    let sentences = |path: ThingId| {
        let blocked = simulation.patrols(world).get(path).map_or(&[][..], |patrol| &patrol.blocked);
        blocked.iter().map(move |leg| {
            let step = world[path].route_step_numbers().nth(leg.goal).unwrap_or_default();
            printable(&format!("The AI cannot walk to step {step} of {}: {}.", world[path].label, leg.failure.reason))
        })
    };
    paths.into_iter().flat_map(sentences).collect()
}

pub fn show_blocked_legs(ui: &mut Ui, sentences: &[String]) {
    ui.set_max_width(ui.available_width().min(WIDTH));
    for sentence in sentences.iter().take(MOST_BLOCKED_LEGS) {
        ui.add(Label::new(RichText::new(sentence).color(theme::ERROR)).wrap());
    }
    widgets::rest_of(ui, sentences.len(), MOST_BLOCKED_LEGS);
}
