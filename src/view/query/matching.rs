//! What a query finds in a world.

use fixedbitset::FixedBitSet;

use super::values::ValueMatcher;
use super::{Query, QueryField, QueryTerm, volume};
use crate::formats::oni::environment::DebugNames;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::objects::object_number;
use crate::scene::{Item, Quad, QuadId, QuadSet, Shape, Thing, ThingId, ThingKind, VolumeId, World};
use crate::support::order::Order;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matches {
    pub quads: QuadSet,
    pub things: FixedBitSet,
    /// The quad or volume whose index was typed.
    first: Option<Item>,
}

impl Query {
    pub fn matches(&self, world: &World) -> Matches {
        let combined = |parts: &[Self], combine: fn(Matches, Matches) -> Matches| {
            parts.iter().map(|part| part.matches(world)).reduce(combine).unwrap_or_default()
        };
        match self {
            Self::Term(QueryTerm { field: QueryField::Key, text }) => {
                Matches::of_things(world, text.parse().ok().and_then(|key| world.find(&key)))
            }
            Self::Term(term @ QueryTerm { field: QueryField::Volume, .. }) => {
                match term.number().map(VolumeId).filter(|id| id.index() < world.volumes.all.len()) {
                    Some(id) => Matches { first: Some(Item::Volume(id)), ..volume::contents(world, id) },
                    None => Matches::of_things(world, []),
                }
            }
            Self::Term(term) => Matcher::new(term).matches(world),
            Self::All(parts) => combined(parts, Matches::intersection),
            Self::Any(parts) => combined(parts, Matches::union),
            Self::Not(inner) => {
                let mut others = inner.matches(world).inverted();
                for quad in world.broken.keys() {
                    others.quads.remove(quad.index());
                }
                others
            }
        }
    }
}

/// Lowers a kind's name, and drops the spaces and punctuation that people type in several ways.
fn normalised(name: &str) -> String {
    name.to_lowercase().replace(|c: char| c.is_whitespace() || "-_()".contains(c), "")
}

impl Matches {
    /// Matches these things and the quads that are part of them.
    pub fn of_things(world: &World, ids: impl IntoIterator<Item = ThingId>) -> Self {
        let mut quads = QuadSet::with_capacity(world.quads.len());
        let mut things = FixedBitSet::with_capacity(world.things.len());
        for id in ids {
            things.insert(id.index());
            quads.extend(world[id].baked.iter().map(|quad| quad.index()));
        }
        Self { quads, things, first: None }
    }

    pub fn is_empty(&self) -> bool {
        self.quads.is_clear() && self.things.is_clear() && self.first.is_none()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.quads.is_disjoint(&other.quads) || !self.things.is_disjoint(&other.things)
    }

    /// Whether all that is seen of a thing is among the matches. A thing without meshes is seen through its quads.
    pub fn has_all_of(&self, world: &World, id: ThingId) -> bool {
        let Thing { rig, baked, .. } = &world[id];
        if rig.parts.is_empty() && !baked.is_empty() {
            baked.iter().all(|quad| self.quads.contains(quad.index()))
        } else {
            self.things.contains(id.index())
        }
    }

    pub fn union(mut self, other: Self) -> Self {
        self.quads |= other.quads;
        self.things |= other.things;
        self
    }

    fn intersection(mut self, other: Self) -> Self {
        self.quads &= other.quads;
        self.things &= other.things;
        Self { first: None, ..self }
    }

    pub fn inverted(mut self) -> Self {
        self.quads.toggle_range(..);
        self.things.toggle_range(..);
        Self { first: None, ..self }
    }

    /// The matching quads in index order, except that the quad whose index was typed comes first.
    pub fn quad_ids(&self) -> Vec<QuadId> {
        let mut ids: Vec<QuadId> = self.quads.ones().map(|index| QuadId(index as u32)).collect();
        ids.order_by_key(|&id| self.first != Some(Item::Quad(id)));
        ids
    }

    /// The matches that a user can visit in turn. A thing that matches stands for its quads.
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

/// A term, ready to be compared.
struct Matcher {
    field: QueryField,
    /// The term's text, in lower case.
    text: String,
    number: Option<u32>,
    values: Option<ValueMatcher>,
}

impl Matcher {
    fn new(term: &QueryTerm) -> Self {
        Self {
            field: term.field,
            text: term.text.to_lowercase(),
            number: term.number(),
            values: ValueMatcher::new(term),
        }
    }

    fn covers(&self, field: QueryField) -> bool {
        !self.text.is_empty() && (self.field == field || self.field == QueryField::Any)
    }

    fn matches_name(&self, field: QueryField, name: &str) -> bool {
        // A bare number is an index or an id, not a part of every numbered name.
        let allows_substring = self.field == QueryField::Any && self.number.is_none();
        self.covers(field)
            && if allows_substring {
                name.to_lowercase().contains(&self.text)
            } else {
                name.to_lowercase() == self.text
            }
    }

    fn is_number(&self, field: QueryField, own: Option<u32>) -> bool {
        own.is_some() && own == self.number && self.covers(field)
    }

    fn matches(&self, world: &World) -> Matches {
        let textures: Vec<bool> =
            world.textures.iter().map(|texture| self.matches_name(QueryField::Texture, &texture.name)).collect();
        let named = self.named_quads(world);
        let flags = QuadFlags::parse_one(&self.text).filter(|flags| self.covers(QueryField::Flag) && !flags.is_empty());
        let is_match = |&(id, quad): &(QuadId, &Quad)| {
            self.is_number(QueryField::Quad, Some(id.0))
                || [quad.object, quad.object.map(object_number)]
                    .into_iter()
                    .any(|own| self.is_number(QueryField::Object, own))
                || textures[quad.texture.index()]
                || named.contains(id.index())
                || flags.is_some_and(|flags| quad.flags.contains(flags))
                || (self.number.is_some() && self.is_number(QueryField::Script, world.script_id(id)))
        };
        let mut quads = QuadSet::with_capacity(world.quads.len());
        let is_about_things = matches!(
            self.field,
            QueryField::Kind | QueryField::Class | QueryField::Id | QueryField::Thing | QueryField::Value
        );
        if !is_about_things {
            quads
                .extend(world.quads().filter(|(_, quad)| !quad.is_broken()).filter(is_match).map(|(id, _)| id.index()));
        }

        let mut things = FixedBitSet::with_capacity(world.things.len());
        for (id, thing) in world.things() {
            let is_all_there =
                matches!(thing.shape, Shape::Quads) && thing.baked.iter().all(|quad| quads.contains(quad.index()));
            let has_the_value = self.values.as_ref().is_some_and(|values| values.find_in(thing).is_some());
            if is_all_there || has_the_value || self.matches_thing(id, thing, &textures) {
                things.insert(id.index());
                quads.extend(thing.baked.iter().filter(|_| is_about_things || has_the_value).map(|quad| quad.index()));
            }
        }
        let typed = self.number.filter(|&number| self.covers(QueryField::Quad) && quads.contains(number as usize));
        Matches { quads, things, first: typed.map(QuadId).map(Item::Quad) }
    }

    /// Finds the quads by [`World::debug_name`]. Many quads share a name, so each name is compared only once.
    fn named_quads(&self, world: &World) -> QuadSet {
        let mut quads = QuadSet::with_capacity(world.quads.len());
        if !self.covers(QueryField::Name) {
            return quads;
        }
        let is_match = |names: [&str; 2]| names.iter().any(|name| self.matches_name(QueryField::Name, name));
        if let Some(DebugNames { names, of_quad }) = world.oni().map(|oni| &*oni.debug_names) {
            let matching: Vec<bool> = names.iter().map(|name| is_match([&name.object, &name.file])).collect();
            quads.extend((0..of_quad.len()).filter(|&quad| matching[of_quad[quad] as usize]));
        } else {
            for thing in &world.things {
                if !thing.is_marked() && is_match([&thing.label, thing.type_name()]) {
                    quads.extend(thing.baked.iter().map(|quad| quad.index()));
                }
            }
        }
        quads
    }

    fn matches_thing(&self, id: ThingId, thing: &Thing, textures: &[bool]) -> bool {
        match self.field {
            QueryField::Kind => {
                [thing.kind.name(), thing.type_name()].iter().any(|name| normalised(name) == normalised(&self.text))
            }
            QueryField::Class => thing.class.iter().any(|class| self.matches_name(QueryField::Class, class)),
            QueryField::Id => self.is_number(QueryField::Id, thing.id),
            QueryField::Thing => self.number == Some(id.0),
            // Such a thing is no more than its quads, so it is found through them.
            _ if !thing.is_marked() || (thing.kind == ThingKind::Other && !thing.baked.is_empty()) => false,
            _ => {
                let functions = thing.hooks().map(|hook| hook.function);
                let mut words = thing.class.as_deref().into_iter().chain([thing.type_name()]).chain(functions);
                [&thing.label].into_iter().chain(&thing.name).any(|name| self.matches_name(QueryField::Name, name))
                    || (self.field == QueryField::Any && words.any(|word| self.matches_name(QueryField::Any, word)))
                    || self.is_number(QueryField::Object, thing.object_id())
                    || self.is_number(QueryField::Script, thing.script_id())
                    || thing.rig.parts.iter().any(|part| textures[part.texture.index()])
            }
        }
    }
}
