//! `gunkview objects`

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::input::{InputOptions, resolve_view};
use super::terminal;
use crate::analysis::listing::{self, ListedCutscene, ListedThing};
use crate::scene::ThingKind;
use crate::support::text::{counted, decimals, grouped};
use crate::view::options::ViewOptions;

#[derive(clap::Args)]
pub struct ObjectsArguments {
    #[command(flatten)]
    input: InputOptions,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    view: ViewOptions,
}

#[derive(Serialize)]
struct ObjectsReport {
    objects: Vec<ListedThing>,
    /// It is there only if a function is played.
    #[serde(flatten)]
    cutscene: Option<ListedCutscene>,
}

impl ObjectsArguments {
    pub fn run(self) -> Result<()> {
        let world = Arc::new(self.input.load()?.world);
        let view = resolve_view(&self.view, &world)?;
        let simulation = view.time.simulate(&world);
        let left_out = view.display.left_out(&world);
        let listed = world
            .things()
            .filter(|&(id, thing)| thing.kind != ThingKind::Other && !left_out.things.contains(id.index()));
        let objects: Vec<ListedThing> =
            listed.map(|(id, _)| listing::entry(&world, simulation.state(), id, view.time.tick)).collect();
        terminal::warn(&Vec::from_iter(objects.iter().filter_map(|object| object.effect.as_ref()?.ended.clone())));
        if self.json {
            return terminal::print_json(&ObjectsReport { objects, cutscene: ListedCutscene::of(&world, &simulation) });
        }
        let head = format!("{:10}{:28}{:>6}{:>8}  position", "kind", "name", "id", "object");
        terminal::print([head].into_iter().chain(objects.iter().map(line)).chain([counted(objects.len(), "object")]))
    }
}

fn line(entry: &ListedThing) -> String {
    let [id, object] = [entry.id.or(entry.script_id), entry.object_id]
        .map(|number| number.map_or("-".into(), |number| number.to_string()));
    let notes = [
        (!entry.present, "  not present"),
        (entry.locked == Some(true), "  locked"),
        (entry.active == Some(false), "  off"),
    ];
    let mut notes: String = notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect();
    if let Some(effect) = &entry.effect {
        notes += &format!("  {} live", grouped(effect.live));
        notes.extend(entry.name.as_ref().map(|tag| format!("  tag {tag}")));
    }
    format!(
        "{:10}{:28}{id:>6}{object:>8}  {}{notes}",
        entry.kind,
        entry.label,
        decimals(entry.position.to_array(), ",")
    )
}
