//! "On entry, spawn these", for a trigger volume in Edit mode.

use egui::Ui;

use super::{PanelContext, widgets};
use crate::edit::Edit;
use crate::edit::spawning::Spawner;
use crate::formats::fields::Refusal;
use crate::scene::{ThingData, ThingId, ThingKind};
use crate::support::order::Order;
use crate::support::text::printable;
use crate::viewer::request::{EditRequest, Request};

pub const TITLE: &str = "On entry, spawn these";
/// The list grows on request, since one that scrolled would trap a finger that is scrolling the inspector.
const FIRST_ROWS: usize = 5;

/// Lists the characters, the nearest first, each with a box that says whether the volume spawns it.
pub fn show(ui: &mut Ui, panel: &mut PanelContext, volume: ThingId) {
    let (Some(editor), Some(world)) = (panel.editor(), panel.world()) else { return };
    let spawner = Spawner { world, records: editor.history.records(), volume };
    let is_placed = |&id: &ThingId| matches!(world[id].data, ThingData::Character(_)) && !world[id].is_player();
    let mut characters =
        Vec::from_iter(world.things_with(ThingKind::Character, None).iter().copied().filter(is_placed));
    let distance = |id: ThingId| world[id].position.distance(world[volume].bounds.centre());
    characters.order_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    if characters.is_empty() {
        widgets::hint(ui, "The level has no characters to spawn yet.");
    }
    let id = egui::Id::unique((TITLE, "rows"));
    let shown: usize = ui.data(|data| data.get_temp(id)).unwrap_or(FIRST_ROWS);
    for &character in characters.iter().take(shown) {
        let label = printable(&world[character].label);
        let mut spawns = spawner.spawns(character);
        if ui.checkbox(&mut spawns, format!("Spawn {label}")).changed() {
            if spawns {
                ask(panel, format!("Spawn {label} on entry"), spawner.add(&[character]));
            } else {
                ask(panel, format!("Stop spawning {label}"), spawner.remove(character, editor.history.stored()));
            }
        }
    }
    if shown < characters.len() && ui.button("Show more characters").clicked() {
        ui.data_mut(|data| data.insert_temp(id, shown * 2));
    }
    let function = world.scripts().and_then(|program| program.functions.get(spawner.function()));
    if let Some(function) = function
        && ui.link(format!("Open {}", function.name.text)).clicked()
    {
        panel.line_to_show = Some(function.name.place);
    }
}

/// Offers the same in one click, while one volume and some characters are selected together.
pub fn offer_for_selection(ui: &mut Ui, panel: &mut PanelContext) {
    let (Some(editor), Some(world)) = (panel.editor(), panel.world()) else { return };
    let selected = panel.workbench.selected_keys();
    let of_kind =
        |kind| Vec::from_iter(selected.iter().filter(|key| key.kind == kind).filter_map(|key| world.find(key)));
    let characters = of_kind(ThingKind::Character);
    if let [volume] = of_kind(ThingKind::Volume)[..]
        && !characters.is_empty()
        && ui.button(TITLE).clicked()
    {
        let spawner = Spawner { world, records: editor.history.records(), volume };
        ask(panel, format!("Spawn on entering {}", printable(&world[volume].label)), spawner.add(&characters));
    }
}

fn ask(panel: &mut PanelContext, title: String, edits: Result<Vec<Edit>, Refusal>) {
    match edits {
        Ok(edits) => panel.ask(EditRequest::commit(title, edits)),
        Err(why) => panel.ask(Request::Complain(format!("Nothing was changed: {why}"))),
    }
}
