//! The search box's language.
//!
//! Bare text is tried as everything that it could be. A prefix such as `texture:` narrows it to one thing, and
//! asks for a whole name rather than a part. Terms join with `and`, `or`, `not` and brackets.

use fixedbitset::FixedBitSet;

use crate::scene::{Item, Kind, Quad, QuadFlags, QuadId, QuadSet, Shape, Thing, ThingId, VolumeId, World};

/// Each term is a pass over the world.
const MOST_TOKENS: usize = 256;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matches {
    pub quads: QuadSet,
    pub things: FixedBitSet,
    /// The quad or volume whose index was typed.
    first: Option<Item>,
}

/// Names may hold brackets and the joining words, so text that finds something as it stands is one term.
pub fn search(world: &World, text: &str) -> Matches {
    let text = text.trim().to_lowercase();
    let whole = Term::parse(&text).matches(world);
    if !whole.is_empty() {
        return whole;
    }
    let spaced = text.replace('(', " ( ").replace(')', " ) ");
    let tokens: Vec<&str> = spaced.split_whitespace().collect();
    let mut parser = Parser { world, rest: &tokens };
    let joined = (tokens.len() <= MOST_TOKENS).then(|| parser.any()).flatten();
    joined.filter(|_| parser.rest.is_empty()).unwrap_or(whole)
}

/// A kind's name without what would end a term, or what people type in several ways.
pub fn squeezed(name: &str) -> String {
    name.to_lowercase().replace(|c: char| c.is_whitespace() || "-_()".contains(c), "")
}

impl Matches {
    pub fn is_empty(&self) -> bool {
        self.quads.is_clear() && self.things.is_clear() && self.first.is_none()
    }

    pub fn inverted(mut self) -> Self {
        self.quads.toggle_range(..);
        self.things.toggle_range(..);
        Self { first: None, ..self }
    }

    /// In index order, except that the quad whose index was typed comes first.
    pub fn quad_ids(&self) -> Vec<QuadId> {
        let mut ids: Vec<QuadId> = self.quads.ones().map(|index| QuadId(index as u32)).collect();
        ids.sort_by_key(|&id| self.first != Some(Item::Quad(id)));
        ids
    }

    /// What a user can visit in turn. A thing that matches stands for its quads.
    pub fn items(&self, world: &World) -> Vec<Item> {
        let stands_alone = |&id: &QuadId| {
            self.first == Some(Item::Quad(id))
                || world.owner_of(id).is_none_or(|owner| !self.things.contains(owner.index()))
        };
        let quads = self.quad_ids().into_iter().filter(stands_alone).map(|id| world.whole(Item::Quad(id)));
        let things = self.things.ones().map(|index| Item::Thing(ThingId(index as u32)));
        let mut items: Vec<Item> = self.first.into_iter().map(|first| world.whole(first)).collect();
        let typed = items.first().copied();
        items.extend(things.chain(quads).filter(|&item| Some(item) != typed));
        items.dedup();
        items
    }
}

struct Parser<'a> {
    world: &'a World,
    rest: &'a [&'a str],
}

impl Parser<'_> {
    fn take(&mut self, word: &str) -> bool {
        self.rest.first() == Some(&word) && self.rest.split_off_first().is_some()
    }

    fn any(&mut self) -> Option<Matches> {
        let mut found = self.all()?;
        while self.take("or") {
            let more = self.all()?;
            found.quads |= more.quads;
            found.things |= more.things;
        }
        Some(found)
    }

    fn all(&mut self) -> Option<Matches> {
        let mut found = self.one()?;
        while self.take("and") {
            let also = self.one()?;
            found.quads &= also.quads;
            found.things &= also.things;
            found.first = None;
        }
        Some(found)
    }

    fn one(&mut self) -> Option<Matches> {
        if self.take("not") {
            let mut others = self.one()?.inverted();
            self.world.broken.keys().for_each(|quad| others.quads.remove(quad.index()));
            return Some(others);
        }
        if self.take("(") {
            return self.any().filter(|_| self.take(")"));
        }
        let length = self.rest.iter().take_while(|word| !matches!(**word, "and" | "or" | "(" | ")")).count();
        let words = self.rest.split_off(..length).filter(|words| !words.is_empty())?;
        Some(Term::parse(&words.join(" ")).matches(self.world))
    }
}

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
    Kind,
    Class,
    Id,
    Thing,
}

const PREFIXES: [(&str, Field); 11] = [
    ("quad", Field::Quad),
    ("object", Field::Object),
    ("script", Field::Script),
    ("texture", Field::Texture),
    ("name", Field::Name),
    ("flag", Field::Flag),
    ("bnv", Field::Volume),
    ("kind", Field::Kind),
    ("class", Field::Class),
    ("id", Field::Id),
    ("thing", Field::Thing),
];

struct Term {
    field: Field,
    /// In lower case.
    text: String,
    number: Option<u32>,
}

impl Term {
    fn parse(input: &str) -> Self {
        let prefixed = input
            .split_once(':')
            .and_then(|(prefix, rest)| Some((PREFIXES.iter().find(|known| known.0 == prefix)?.1, rest)));
        let (field, text) = prefixed.unwrap_or((Field::Any, input));
        let text = text.trim();
        let number = text.strip_prefix("0x").map_or(text.parse(), |hex| u32::from_str_radix(hex, 16)).ok();
        Self { field, text: text.to_owned(), number }
    }

    fn covers(&self, field: Field) -> bool {
        !self.text.is_empty() && (self.field == field || self.field == Field::Any)
    }

    fn matches_name(&self, field: Field, name: &str) -> bool {
        // A bare number is an index or an id, not a part of every numbered name.
        let takes_part = self.field == Field::Any && self.number.is_none();
        self.covers(field)
            && if takes_part { name.to_lowercase().contains(&self.text) } else { name.to_lowercase() == self.text }
    }

    fn is_number(&self, field: Field, own: Option<u32>) -> bool {
        own.is_some() && own == self.number && self.covers(field)
    }

    fn matches(&self, world: &World) -> Matches {
        let textures: Vec<bool> =
            world.textures.iter().map(|texture| self.matches_name(Field::Texture, &texture.name)).collect();
        let names = world
            .names
            .names
            .iter()
            .map(|name| [&name.object, &name.file].iter().any(|text| self.matches_name(Field::Name, text)));
        let names: Vec<bool> = names.collect();
        let flags = QuadFlags::parse_one(&self.text).filter(|flags| self.covers(Field::Flag) && !flags.is_empty());
        let is_match = |&(id, quad): &(QuadId, &Quad)| {
            self.is_number(Field::Quad, Some(id.0))
                || [quad.object, quad.object.map(|own| own & 0xff_ffff)]
                    .into_iter()
                    .any(|own| self.is_number(Field::Object, own))
                || textures[quad.texture.index()]
                || world.names.of_quad.get(id.index()).is_some_and(|&name| names[name as usize])
                || flags.is_some_and(|flags| quad.flags.contains(flags))
                || (self.number.is_some() && self.is_number(Field::Script, world.script_ids.get(&id).copied()))
        };
        let mut quads = QuadSet::with_capacity(world.quads.len());
        let is_about_things = matches!(self.field, Field::Kind | Field::Class | Field::Id | Field::Thing);
        if !is_about_things {
            quads
                .extend(world.quads().filter(|(_, quad)| !quad.is_broken()).filter(is_match).map(|(id, _)| id.index()));
        }

        let mut things = FixedBitSet::with_capacity(world.things.len());
        for (id, thing) in world.things() {
            let is_all_there =
                matches!(thing.shape, Shape::Quads) && thing.baked.iter().all(|quad| quads.contains(quad.index()));
            if is_all_there || self.matches_thing(id, thing, &textures) {
                things.insert(id.index());
                quads.extend(thing.baked.iter().filter(|_| is_about_things).map(|quad| quad.index()));
            }
        }
        let index = |field, count: usize| self.number.filter(|&number| self.covers(field) && (number as usize) < count);
        let quad = index(Field::Quad, world.quads.len())
            .filter(|&index| quads.contains(index as usize))
            .map(QuadId)
            .map(Item::Quad);
        let volume = index(Field::Volume, world.volumes.all.len())
            .filter(|_| self.field == Field::Volume)
            .map(VolumeId)
            .map(Item::Volume);
        Matches { quads, things, first: quad.or(volume) }
    }

    fn matches_thing(&self, id: ThingId, thing: &Thing, textures: &[bool]) -> bool {
        match self.field {
            Field::Kind => {
                [thing.kind.name(), thing.type_name.clone()].iter().any(|name| squeezed(name) == squeezed(&self.text))
            }
            Field::Class => thing.class.iter().any(|class| self.matches_name(Field::Class, class)),
            Field::Id => self.is_number(Field::Id, thing.id),
            Field::Thing => self.number == Some(id.0),
            // Its quads speak for it, or it is no more than they are.
            _ if !thing.is_marked() || (thing.kind == Kind::Other && !thing.baked.is_empty()) => false,
            _ => {
                let functions = thing.hooks.iter().map(|hook| &hook.function);
                let mut words = thing.class.iter().chain([&thing.type_name]).chain(functions);
                [&thing.label].into_iter().chain(&thing.name).any(|name| self.matches_name(Field::Name, name))
                    || (self.field == Field::Any && words.any(|word| self.matches_name(Field::Any, word)))
                    || self.is_number(Field::Object, thing.object_id)
                    || self.is_number(Field::Script, thing.script_id)
                    || thing.rig.parts.iter().any(|part| textures[part.texture.index()])
            }
        }
    }
}
