//! What a field that refers to something can be given.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::picker::Choice;
use crate::analysis::relations;
use crate::edit::Records;
use crate::formats::fields::{IdSpace, Reference};
use crate::scene::{TextureId, ThingKey, World};
use crate::support::order::Order;
use crate::viewer::editor::LevelEditor;

/// The choices for each kind of reference, made when they are first needed.
#[derive(Default)]
pub struct Lists(Vec<(Reference, Arc<[Choice]>)>);

impl Lists {
    pub fn of(&mut self, reference: Reference, editor: &LevelEditor, world: &World) -> Arc<[Choice]> {
        if let Some((_, choices)) = self.0.iter().find(|(own, _)| *own == reference) {
            return choices.clone();
        }
        let choices: Arc<[Choice]> = match reference {
            Reference::Class(kind) => editor.workshop.classes(kind).iter().map(|name| Choice::of_name(name)).collect(),
            Reference::Function => functions(world).into(),
            Reference::Texture => textures(editor.records(), world).into(),
            Reference::Id(space) | Reference::OwnId(space) => ids(editor.records(), world, space).into(),
        };
        self.0.push((reference, choices.clone()));
        choices
    }
}

/// Names a thing after its kind, such as `path beat`.
pub fn full_name(world: &World, key: &ThingKey) -> String {
    world.find(key).map_or_else(|| key.to_string(), |id| relations::full_name(world, id))
}

/// Each choice's label starts with its id, and its detail is the key of the thing that has the id.
fn ids(records: &Records, world: &World, space: IdSpace) -> Vec<Choice> {
    let mut ids = records.ids(space);
    ids.order_by_key(|&(_, id)| id);
    let choice = |(key, id): (ThingKey, i64)| {
        let label = world.find(&key).map_or("", |thing| &world[thing].label);
        // Such a label as `flag 12` would say the id twice.
        let label = label.strip_prefix(key.kind.name()).filter(|rest| rest.starts_with(' ')).unwrap_or(label);
        let number = id.to_string();
        let words = label.split([' ', ':', ',']).filter(|word| !word.is_empty() && *word != number);
        let label = Vec::from_iter([number.as_str()].into_iter().chain(words)).join(" ");
        Choice { detail: key.to_string(), ..Choice::new(id, label) }
    };
    ids.into_iter().map(choice).collect()
}

fn functions(world: &World) -> Vec<Choice> {
    let names = world.scripts().into_iter().flat_map(|program| program.functions.keys());
    names.map(|name| Choice::of_name(name)).collect()
}

/// Those that the level has loaded come first, since only they have pictures.
fn textures(records: &Records, world: &World) -> Vec<Choice> {
    let Some(quads) = records.oni().map(|records| &records.quads) else { return Vec::new() };
    let all = (0..world.textures.len() as u32).rev().map(TextureId);
    let loaded: HashMap<&str, TextureId> = all.filter_map(|id| Some((world[id].real_name()?, id))).collect();
    let names: BTreeSet<&String> = quads.texture_table.iter().chain(&quads.textures_at_hand).collect();
    let choice = |name: &String| {
        let picture = loaded.get(name.as_str()).copied();
        let detail = picture.map_or("loaded once it is chosen".into(), |id| world[id].description());
        Choice { detail, picture, ..Choice::of_name(name) }
    };
    let mut choices: Vec<Choice> = names.into_iter().filter(|name| !name.is_empty()).map(choice).collect();
    choices.order_by_key(|choice| (choice.picture.is_none(), choice.label.to_lowercase()));
    choices
}
