//! The rows for a particle: its class, what comes of it, and how many of those are alive.

use std::collections::BTreeMap;

use super::InspectContext;
use crate::formats::oni::particle::*;
use crate::play::particles::EffectSource;
use crate::scene::particles::{LinkedClass, ParticleLibrary, ParticleShape};
use crate::scene::texture::TextureState;
use crate::scene::{Item, Property, PropertySheet, ThingId, Topic, World};
use crate::support::text::{all_of, decimal, grouped};

/// A list of classes or skipped parts has at most this many entries.
const MOST_ENTRIES: usize = 40;

/// It is empty for any other thing.
pub fn sheet(context: InspectContext, id: ThingId) -> PropertySheet {
    let world = context.world;
    let mut sheet = PropertySheet::default();
    let Some((placed, library)) = world[id].particle().zip(world.particles()) else { return sheet };
    let name = &placed.record.class;
    let lack = |class: &str| Property::new("Missing", format!("the class {class} is in no file"));
    sheet.add(Topic::Identity, library.missing_from(name).into_iter().take(MOST_ENTRIES).map(lack));
    let is_unusable = library.unusable.contains(name);
    sheet.add(Topic::Identity, is_unusable.then(|| Property::new("Missing", "its class cannot be read")));
    let carrier = |id: ThingId| Property::new("Hangs from", &world[id].label).with_link(Item::Thing(id));
    sheet.add(Topic::Place, world.carrier_of(id).map(carrier));
    // This row comes and goes, so it stands below the buttons that change it.
    let last_switch = |is_on| Property::new("Last told to", if is_on { "start" } else { "stop" });
    sheet.add(Topic::Scripts, context.state[id].is_active.map(last_switch));
    let Some(class) = library.find(name) else { return sheet };

    let mut skipped: BTreeMap<(&str, SkippedPart), usize> = BTreeMap::new();
    for (class, part) in library.skipped(class) {
        *skipped.entry((&class.name, part)).or_default() += 1;
    }
    let skipped_entry = |(&(class, part), &count): (&(&str, SkippedPart), &usize)| {
        Property::new(class, if count > 1 { format!("{part}, {count} times") } else { part.to_string() })
    };
    let entries = skipped.iter().take(MOST_ENTRIES).map(skipped_entry);
    let family = library.family(class);
    let offspring = family[1..]
        .iter()
        .take(MOST_ENTRIES)
        .map(|class| Property::new(&class.name, shape(world, class)).with_children(class_rows(library, class)));
    sheet.add(Topic::Effect, live_rows(context, id));
    sheet.add(Topic::Effect, [Property::new("Drawn as", shape(world, family[0]))]);
    sheet.add(Topic::Effect, class_rows(library, family[0]));
    let others = family.len() - 1;
    let leads_to =
        Property::new("Leads to", grouped(others)).with_suffix(if others == 1 { "class" } else { "classes" });
    sheet.add(Topic::Effect, (others > 0).then(|| leads_to.with_children(offspring)));
    sheet.add(Topic::Effect, [Property::new("Skipped", skipped.values().sum::<usize>()).with_children(entries)]);
    sheet
}

fn live_rows(
    InspectContext { world, simulation, state, tick, mut patience }: InspectContext,
    id: ThingId,
) -> Vec<Property> {
    let Some(source) = EffectSource::of(world, state, id) else { return vec![Property::new("Live", 0)] };
    let mut effects = simulation.effects();
    let (effect, is_exact) = effects.seek(&source, tick, &mut patience);
    let count = format!("{}{}", if is_exact { "" } else { "about " }, grouped(effect.live()));
    let is_full = effect.live() == EffectSource::room_in(world);
    let live = Property::new("Live", count).with_suffix(if is_full { "(the limit)" } else { "" });
    let note = source.lacks_wall().then(|| Property::new("Note", "no wall lies within 10 units along its -y"));
    [live].into_iter().chain(effect.fault().map(|fault| Property::new("Ended", fault))).chain(note).collect()
}

fn shape(world: &World, class: &LinkedClass) -> String {
    let asset = &class.stored.look.asset;
    let is_missing = class.shape.texture().is_some_and(|id| world[id].state == TextureState::Missing);
    let words = match class.shape {
        ParticleShape::None if class.stored.look.mode.is_contrail() => "nothing, since contrails are left out".into(),
        ParticleShape::None if !class.stored.emitters.is_empty() => "nothing, it only emits".into(),
        ParticleShape::None => "nothing".into(),
        ParticleShape::MissingMesh => format!("the mesh {asset}, which is in no file"),
        ParticleShape::Line(_) => "a line".into(),
        ParticleShape::Mesh(..) => format!("the mesh {asset}"),
        ParticleShape::Sprite(_) => format!("a sprite of {asset}"),
        ParticleShape::Flare(_) => format!("a flare of {asset}"),
        ParticleShape::Decal(_) => format!("a decal of {asset}"),
    };
    words + if is_missing { ", whose texture is in no file" } else { "" }
}

fn class_rows(library: &ParticleLibrary, class: &LinkedClass) -> Vec<Property> {
    let stored = &class.stored;
    let life =
        if stored.life.range() == Some([0.0; 2]) { "endless".into() } else { number(stored, stored.life) + " s" };
    let emitter_row = |(emitter, index): (&Emitter, u32)| {
        let child = &stored.children[usize::from(emitter.child)];
        let lack = if library.find(child).is_none() { " (missing)" } else { "" };
        Property::new(format!("Emitter {index}"), format!("{child}{lack}, {}", manner(stored, emitter)))
    };
    let events = Vec::from_iter(stored.events().map(ParticleEvent::name));
    let events = (!events.is_empty()).then(|| Property::new("Events", all_of(events.iter())));
    [Property::new("Life", life)]
        .into_iter()
        .chain(events)
        .chain(stored.emitters.iter().zip(0..).map(emitter_row))
        .collect()
}

/// Says when an emitter bursts, such as `2 every 0.5 s`.
fn manner(class: &ParticleClass, emitter: &Emitter) -> String {
    let (kind, values) = emitter.rate;
    let [a, b] = values.map(|value| number(class, value));
    let when = match kind {
        _ if emitter.skipped().is_some() => return "skipped".into(),
        RateKind::Steady => format!("every {a} s"),
        RateKind::Random => format!("every {a} to {b} s"),
        RateKind::Spaced => format!("every {a} units"),
        _ => "in each burst".into(),
    };
    let is_on = emitter.flags.contains(EmitterFlags::ON_AT_FIRST);
    format!("{} {when}{}", decimal(emitter.copies), if is_on { "" } else { ", off at first" })
}

fn number(class: &ParticleClass, value: ClassValue) -> String {
    match (value, value.range()) {
        (ClassValue::Variable(index), _) => class.variables[usize::from(index)].name.clone(),
        (ClassValue::Around { mean, .. }, _) => format!("about {}", decimal(mean)),
        (_, Some([least, most])) if least < most => format!("{} to {}", decimal(least), decimal(most)),
        (_, range) => decimal(range.map_or(0.0, |[only, _]| only)),
    }
}
