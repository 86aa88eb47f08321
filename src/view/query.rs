//! The search box's language.
//!
//! Bare text is tried as everything that it could be. A prefix such as `texture:` narrows it to one thing, and
//! asks for a whole name rather than a part.

use crate::scene::{EntityId, QuadFlags, QuadId, Scene, Target, VolumeId};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    Any,
    Quad,
    Object,
    Script,
    Texture,
    Name,
    Flag,
    Volume,
}

pub struct Query {
    field: Field,
    /// In lower case.
    text: String,
    number: Option<u32>,
}

impl Query {
    pub fn parse(input: &str) -> Self {
        let input = input.trim().to_lowercase();
        let (field, text) = match input.split_once(':') {
            Some(("quad", rest)) => (Field::Quad, rest),
            Some(("object", rest)) => (Field::Object, rest),
            Some(("script", rest)) => (Field::Script, rest),
            Some(("texture", rest)) => (Field::Texture, rest),
            Some(("name", rest)) => (Field::Name, rest),
            Some(("flag", rest)) => (Field::Flag, rest),
            Some(("bnv", rest)) => (Field::Volume, rest),
            _ => (Field::Any, input.as_str()),
        };
        let text = text.trim();
        let number = text.strip_prefix("0x").map_or(text.parse(), |hex| u32::from_str_radix(hex, 16)).ok();
        Self { field, text: text.to_owned(), number }
    }

    fn covers(&self, field: Field) -> bool {
        !self.text.is_empty() && (self.field == field || self.field == Field::Any)
    }

    fn matches_name(&self, field: Field, name: &str) -> bool {
        self.covers(field) && {
            let name = name.to_lowercase();
            // A bare number is an index or an id, not a part of every numbered name.
            if self.field == Field::Any && self.number.is_none() {
                name.contains(&self.text)
            } else {
                name == self.text
            }
        }
    }

    fn number_for(&self, field: Field) -> Option<u32> {
        self.number.filter(|_| self.covers(field))
    }

    /// In index order, except that the quad whose index was typed comes first.
    pub fn quads(&self, scene: &Scene) -> Vec<QuadId> {
        let textures: Vec<bool> =
            scene.textures.iter().map(|texture| self.matches_name(Field::Texture, &texture.name)).collect();
        let names = scene.names.names.iter();
        let names: Vec<bool> = names
            .map(|name| [&name.object, &name.file].iter().any(|text| self.matches_name(Field::Name, text)))
            .collect();
        let flags = QuadFlags::parse_one(&self.text).filter(|flags| self.covers(Field::Flag) && !flags.is_empty());
        let [index, object, script] = [Field::Quad, Field::Object, Field::Script].map(|field| self.number_for(field));
        let matching = scene.quads().filter(|&(id, quad)| {
            let by_object =
                object.zip(quad.object).is_some_and(|(wanted, own)| wanted == own || wanted == own & 0xff_ffff);
            !quad.is_broken
                && (index == Some(id.0)
                    || by_object
                    || textures[quad.texture.index()]
                    || scene.names.of_quad.get(id.index()).is_some_and(|&name| names[name as usize])
                    || flags.is_some_and(|flags| quad.flags.contains(flags))
                    || script.is_some_and(|wanted| scene.script_ids.get(&id) == Some(&wanted)))
        });
        let mut found: Vec<QuadId> = matching.map(|(id, _)| id).collect();
        found.sort_by_key(|id| index != Some(id.0));
        found
    }

    /// What a user can visit in turn. An entity stands for all the quads of its body.
    pub fn targets(&self, scene: &Scene, quads: &[QuadId]) -> Vec<Target> {
        let owners = scene.owners();
        let markers = (0..scene.entities.len() as u32)
            .map(EntityId)
            .filter(|&id| scene[id].is_marker() && self.matches_name(Field::Name, &scene[id].label));
        let mut targets: Vec<Target> =
            quads.iter().map(|&quad| owners[quad.index()].map_or(Target::Quad(quad), Target::Entity)).collect();
        targets.dedup();
        let volume =
            self.number.filter(|&number| self.field == Field::Volume && (number as usize) < scene.volumes.all.len());
        targets.extend(markers.map(Target::Entity).chain(volume.map(|number| Target::Volume(VolumeId(number)))));
        targets
    }
}
