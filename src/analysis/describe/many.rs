//! What is said about a selection of many items: a summary, and the text that is copied.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{InspectContext, clicked_sheet, quad_flags, title};
use crate::analysis::relations;
use crate::formats::oni::flags::QuadFlags;
use crate::scene::{Aabb, Item, Property, PropertySheet, QuadId, QuadSet, Topic, World};
use crate::support::order::Order;
use crate::support::text::{counted, grouped, printable};

/// The summary links to this many of the items.
const MOST_LISTED: usize = 100;
/// The copied text describes this many of the items, which is about a megabyte.
pub const MOST_COPIED: usize = 1000;

/// Joins a selection's items and its group of quads. A quad is left out if it is among the items already, or belongs
/// to one that is nothing but quads.
pub fn members(world: &World, items: &[Item], group: &[QuadId]) -> Vec<Item> {
    let mut covered = QuadSet::with_capacity(world.quads.len());
    for &item in items {
        match item {
            Item::Quad(id) => covered.insert(id.index()),
            Item::Thing(id) if !world[id].is_marked() => covered.extend(world[id].baked.iter().map(|id| id.index())),
            _ => {}
        }
    }
    let others = group.iter().filter(|id| !covered.put(id.index())).map(|&id| Item::Quad(id));
    items.iter().copied().chain(others).collect()
}

/// Counts the items by kind, flag, object and texture, measures them, and links to the first of them.
pub fn summary(world: &World, members: &[Item]) -> PropertySheet {
    let mut sheet = totals(world, members);
    let link = |(&item, number): (&Item, u32)| {
        let name = if let Item::Thing(id) = item { relations::full_name(world, id) } else { title(world, item) };
        Property::new(number.to_string(), name).with_link(item)
    };
    sheet.add(Topic::Members, members.iter().zip(1..).take(MOST_LISTED).map(link));
    let rest = members.len().saturating_sub(MOST_LISTED);
    sheet.add(Topic::Members, (rest > 0).then(|| Property::entry(format!("and {} more", grouped(rest)))));
    sheet
}

/// Describes each item in full. `clicked` is the point at which a click hit the item, if there is only one.
pub fn as_text(context: InspectContext, members: &[Item], clicked: Option<Vec3>) -> String {
    let world = context.world;
    let mut parts = Vec::new();
    if members.len() > 1 {
        let mut heading = format!("{} selected", grouped(members.len()));
        if members.len() > MOST_COPIED {
            heading += &format!(". The summary counts them all; only the first {} follow.", grouped(MOST_COPIED));
        }
        parts.push(Property::list(heading, totals(world, members).into_tree()));
    }
    let clicked = clicked.filter(|_| members.len() == 1);
    for &item in members.iter().take(MOST_COPIED) {
        parts.push(Property::list(title(world, item), clicked_sheet(context, item, clicked).into_tree()));
    }
    let text_of = |part| Property::outline(part).iter().map(|line| printable(line) + "\n").collect::<String>();
    parts.chunks(1).map(text_of).collect::<Vec<_>>().join("\n")
}

fn kind_of(world: &World, item: Item) -> &str {
    match item {
        Item::Quad(id) => super::quad::noun(&world[id]),
        Item::Thing(id) => world[id].type_label(),
        Item::Volume(_) => "BNV",
        Item::Tile(_) => "Tile",
    }
}

fn totals(world: &World, members: &[Item]) -> PropertySheet {
    let quad_of = |item: &Item| if let Item::Quad(id) = *item { Some(&world[id]) } else { None };
    let quads = || members.iter().filter_map(quad_of).filter(|quad| !quad.is_broken());
    let mut sheet = PropertySheet::default();

    let kinds = tally(members.iter().map(|&item| kind_of(world, item)));
    let kind_row = |(kind, count): (&str, usize)| Property::entry(format!("{} × {kind}", grouped(count)));
    sheet.add(Topic::Summary, [Property::list("Kinds", kinds.into_iter().map(kind_row))]);
    if world.is_oni() {
        let flags = quads().flat_map(|quad| quad_flags::telling(quad).iter()).map(|flag| flag.bits());
        let flag_name = |bits| quad_flags::name(QuadFlags::from_bits_retain(bits));
        sheet.add(Topic::Summary, quads_by("Flags", flags, flag_name));
        let objects = quads().filter_map(|quad| quad.object);
        sheet.add(Topic::Summary, quads_by("Objects", objects, |id| world.object_name(id)));
    }
    let textures = quads().map(|quad| quad.texture).filter(|&id| world[id].real_name().is_some());
    sheet.add(Topic::Summary, quads_by("Textures", textures, |id| world[id].name.clone()));

    let is_sound = |item: &&Item| quad_of(item).is_none_or(|quad| !quad.is_broken());
    if let Some(bounds) = members.iter().filter(is_sound).map(|&item| world.bounds_of(item)).reduce(Aabb::union) {
        let centre = Property::lengths("Centre", bounds.centre().to_array());
        sheet.add(Topic::Geometry, [centre, Property::lengths("Box size", bounds.size().to_array())]);
    }
    let area = quads().map(|quad| f64::from(quad.area_vector().length())).reduce(|sum, area| sum + area);
    let area_row = |area: f64| Property::new("Area", format!("{area:.1}")).with_suffix("square units");
    sheet.add(Topic::Geometry, area.map(area_row));
    sheet
}

/// Counts each value, and puts the commonest first.
fn tally<T: Ord>(values: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    for value in values {
        *counts.entry(value).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.order_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}

/// Lists how many quads have each value. Returns `None` if there are no values.
fn quads_by<T: Ord>(title: &str, values: impl Iterator<Item = T>, name: impl Fn(T) -> String) -> Option<Property> {
    let entry = |(value, count)| Property::entry(format!("{}: {}", name(value), counted(count, "quad")));
    Some(Property::list(title, tally(values).into_iter().map(entry))).filter(|row| !row.is_blank())
}
