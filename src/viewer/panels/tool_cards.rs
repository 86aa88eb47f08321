//! The cards of the ruler and the AI route.

use egui::{Color32, Label, RichText, Ui};

use super::{PanelContext, theme, widgets};
use crate::play::crossing::{Crossing, Failure, Flight, FlightStyle};
use crate::scene::World;
use crate::support::text::{abridged, counted, decimal, printable};

/// The ruler's words wrap at this width, in points.
const RULER_WIDTH: f32 = 240.0;

pub fn ruler(ui: &mut Ui, panel: &PanelContext, world: &World) {
    let Some(measure) = panel.workbench.level.measure_tool.measure() else {
        return widgets::hint(ui, "Click two points. A click near a corner takes the corner.");
    };
    let lengths = [("Distance", measure.straight), ("Horizontal", measure.horizontal), ("Vertical", measure.vertical)];
    let slope = ("Slope", format!("{} degrees", decimal((measure.degrees * 10.0).round() / 10.0)));
    ui.set_max_width(ui.available_width().min(RULER_WIDTH));
    egui::Grid::new("ruler").min_row_height(14.0).spacing([10.0, 2.0]).show(ui, |ui| {
        for (name, value) in
            lengths.map(|(name, units)| (name, world.scale.length_text(units))).into_iter().chain([slope])
        {
            ui.colored_label(theme::MUTED, name);
            ui.label(value);
            ui.end_row();
        }
    });
    match &panel.workbench.level.measure_tool.crossings {
        Some(crossings) => verdicts(ui, crossings),
        None if world.has_collision() => widgets::hint(ui, "Put both points on floors to try a jump."),
        None => {}
    }
}

fn verdicts(ui: &mut Ui, crossings: &[Crossing; 2]) {
    let [there, back] = crossings.each_ref().map(verdict);
    let lines = if there == back { vec![("Both ways", there)] } else { vec![("A to B", there), ("B to A", back)] };
    for (way, (colour, words)) in lines {
        ui.add(Label::new(RichText::new(format!("{way}: {words}")).color(colour)).wrap());
    }
    let caveat = RichText::new("Tried along the line, without a dash or a flip.").small().color(theme::MUTED);
    ui.add(Label::new(caveat).wrap());
}

fn verdict(crossing: &Crossing) -> (Color32, String) {
    match *crossing {
        Crossing::Runs { is_within_a_jump: true } => (theme::GOOD, "no gap, and within one jump".into()),
        Crossing::Runs { is_within_a_jump: false } => (theme::GOOD, "no gap, but beyond one jump".into()),
        Crossing::Flies(Flight { style, is_late, harm, .. }) => {
            let how = match style {
                FlightStyle::Drop => "run off the edge, with no jump",
                FlightStyle::TappedJump => "can be jumped with a tap",
                FlightStyle::HeldJump => "can be jumped with jump held",
            };
            let late = if is_late { ", just after the edge" } else { "" };
            if harm > 0.0 {
                (theme::WARNING, format!("{how}{late}; the fall costs {:.0}%", (harm * 100.0).max(1.0)))
            } else {
                (theme::GOOD, format!("{how}{late}"))
            }
        }
        Crossing::Fails(failure) => {
            let units = |length: f32| counted(length.ceil() as usize, "unit");
            let why = match failure {
                Failure::TooFar(length) => format!("{} too far", units(length)),
                Failure::TooHigh(height) => format!("{} too high", units(height)),
                Failure::Blocked(Some(quad)) => format!("quad {quad} is in the way"),
                Failure::Blocked(None) => "an object is in the way".into(),
                Failure::Deadly => "the fall is deadly".into(),
                Failure::Misses => "no jump lands there".into(),
            };
            (theme::ERROR, format!("cannot be jumped, {why}"))
        }
    }
}

pub fn route(ui: &mut Ui, panel: &PanelContext, world: &World) {
    let measure_tool = &panel.workbench.level.measure_tool;
    let Some(route) = &measure_tool.route else {
        return widgets::hint(ui, "Click the floor where the AI starts, and where it should go.");
    };
    match &route.failure {
        Some(failure) => {
            ui.colored_label(theme::ERROR, format!("The AI cannot go there: {}.", printable(&failure.reason)))
        }
        None => ui.label(format!(
            "{}, by {}",
            world.scale.length_text(route.length(measure_tool.points[0])),
            counted(route.waypoints.len(), "waypoint")
        )),
    };
    if !route.volumes.is_empty() {
        widgets::hint(ui, format!("Through BNV {}", abridged(route.volumes.iter(), 16)));
    }
}
