//! Snapping, and typed moves of the selection.

use egui::{DragValue, Ui};
use glam::Vec3;

use crate::edit::Records;
use crate::edit::place::{Place, Places};
use crate::scene::{ThingKey, ThingKind, World};
use crate::support::keyed::Keyed;
use crate::support::text::{counted, parse_number, printable};
use crate::viewer::editor::LevelEditor;
use crate::viewer::editor::arranging::Floors;
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::request::EditRequest;

#[derive(Default)]
pub struct Moving {
    /// The typed texts stay, so that the same move can be made again.
    offset: String,
    degrees: String,
    /// Why the last button did nothing.
    complaint: Option<&'static str>,
    places: SelectedPlaces,
}

/// The places of the selected things, which are read again only when those or the records change.
#[derive(Default)]
pub struct SelectedPlaces(Keyed<(Vec<ThingKey>, Records), Places>);

impl SelectedPlaces {
    pub fn get(&mut self, panel: &PanelContext, records: &Records) -> &Places {
        let question = (panel.workbench.selected_keys(), records.clone());
        self.0.get(&question, || Places::of(records, &question.0))
    }
}

/// The sentence that says why a thing has no handles.
pub fn why_fixed(world: &World, key: &ThingKey, why: &str) -> String {
    let label = world.find(key).map_or_else(|| key.to_string(), |id| printable(&world[id].label));
    format!("{label} cannot be moved: {why}.")
}

impl Moving {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, editor: &LevelEditor) {
        let Some((world, simulation)) = panel.world().zip(panel.workbench.simulation()) else { return };
        // A field's scripts place its models.
        if !world.things_with(ThingKind::Model, None).is_empty() {
            return widgets::hint(ui, "Select a model. Change it in the inspector, or drag the arrows of its lights.");
        }
        widgets::section(ui, "Move");
        snapping(ui, panel, editor);
        let records = editor.history.records();
        let Places { movable, fixed } = self.places.get(panel, records);
        if let Some((key, why)) = fixed.first() {
            let others = (fixed.len() > 1).then(|| format!(" Nor can {}.", counted(fixed.len() - 1, "other")));
            widgets::hint(ui, why_fixed(world, key, why) + &others.unwrap_or_default());
        }
        if movable.is_empty() {
            self.complaint = None;
            if fixed.is_empty() {
                widgets::hint(ui, "Select a thing, and drag it or its handles.");
            }
            return;
        }

        let floors = || Floors::new(world, simulation.state());
        let mut asked = None;
        if let Some(text) = widgets::prompt(ui, &mut self.offset, "Move by X, Y, Z", "Move", false) {
            asked = Some(("Move", moved_by(movable, &text)));
        }
        if let Some(text) = widgets::prompt(ui, &mut self.degrees, "Turn by degrees", "Turn", false) {
            asked = Some(("Turn", turned_by(movable, &text, &floors())));
        }
        ui.horizontal_wrapped(|ui| {
            if world.has_collision() && ui.button("Drop to the floor").clicked() {
                asked = Some(("Drop", dropped(movable, &floors())));
            }
            panel.button(ui, "Duplicate", EditRequest::Duplicate);
            panel.button(ui, "Delete", EditRequest::Delete);
        });
        if let Some((verb, outcome)) = asked {
            self.complaint = outcome.as_ref().err().copied();
            if let Ok(new) = outcome {
                let title = format!("{verb} {}", panel.workbench.selection_title());
                panel.ask(EditRequest::commit(title, Places::edits(records, movable, &new)));
            }
        }
        if let Some(complaint) = self.complaint {
            ui.colored_label(theme::WARNING, complaint);
        }
    }
}

fn snapping(ui: &mut Ui, panel: &mut PanelContext, editor: &LevelEditor) {
    let mut snapping = editor.snapping;
    ui.horizontal(|ui| {
        ui.checkbox(&mut snapping.is_on, "Snap").on_hover_text("Hold Ctrl during a drag for the opposite");
        let speed = snapping.distance / 50.0;
        let distance = DragValue::new(&mut snapping.distance).range(0.001..=10_000.0).speed(speed).max_decimals(3);
        let degrees = DragValue::new(&mut snapping.degrees).range(0.1..=180.0).max_decimals(2).suffix("°");
        for (field, name) in [(distance, "Snapping distance"), (degrees, "Snapping angle")] {
            let response = ui.add(field).on_hover_text(name);
            ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(name));
        }
    });
    if snapping != editor.snapping && snapping.distance.is_finite() && snapping.degrees.is_finite() {
        panel.ask(EditRequest::SetSnapping(snapping));
    }
}

type Outcome = Result<Vec<Place>, &'static str>;

fn moved_by(places: &[Place], text: &str) -> Outcome {
    let words = text.split([' ', ',']).filter(|word| !word.is_empty());
    let numbers = words.map(parse_number).collect::<Result<Vec<f32>, _>>();
    let Ok(&[x, y, z]) = numbers.as_deref() else { return Err("Type three numbers, such as 10, 0, -4.") };
    Ok(places.iter().map(|place| place.moved(Vec3::new(x, y, z))).collect())
}

fn turned_by(places: &[Place], text: &str, floors: &Floors) -> Outcome {
    let degrees = parse_number(text.trim_end_matches('°')).map_err(|_| "Type one angle, such as 90 or -15.")?;
    if let [Place { angles: None, .. }] = places {
        return Err("It has no direction to turn.");
    }
    Ok(floors.turn(places, 1, degrees % 360.0))
}

fn dropped(places: &[Place], floors: &Floors) -> Outcome {
    let dropped: Vec<Option<Place>> = places.iter().map(|place| floors.dropped(place)).collect();
    if dropped.iter().all(Option::is_none) {
        return Err("There is no floor below.");
    }
    Ok(dropped.into_iter().zip(places).map(|(new, old)| new.unwrap_or_else(|| old.clone())).collect())
}
