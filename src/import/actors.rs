//! A Turok actor file as a world: a box for each actor, tied to the actors that its events target.

use std::collections::{BTreeSet, HashMap};

use glam::{Affine3A, Vec3};

use crate::edit::{ActorRecords, actor_record};
use crate::formats::ati::actor::Pose;
use crate::formats::ati::{Block, Payload, Value};
use crate::formats::{Result, limits};
use crate::scene::facts::{ActorFacts, Facts};
use crate::scene::geometry::{BOX_EDGES, BOX_FACES};
use crate::scene::quad::distinct_colour;
use crate::scene::sketch::{Sketch, SketchStyle};
use crate::scene::thing::{ActorBlock, BlockValue, LineStyle};
use crate::scene::{Aabb, Quad, RecordId, ThingData, ThingId, ThingKind, ThingLine, World};
use crate::support::text::counted;

/// The least size of a box on each axis, so that one scaled to nothing can still be seen and picked.
const THINNEST: f32 = 0.05;
const MARKER_SIZE: f32 = 0.6;

struct Placed<'a> {
    block: &'a Block,
    is_actor: bool,
}

/// `blocks` are those at the file's top level.
pub fn world<'a>(name: String, blocks: impl Iterator<Item = &'a Block> + Clone) -> Result<World> {
    let mut placed = Vec::new();
    find_placed(blocks.clone(), true, &mut placed);
    limits::check("actors and markers", placed.len(), limits::THINGS)?;
    Ok(of_placed(name, &placed, Block::count_in(blocks)))
}

/// An actor is its quads, so the whole world is made anew.
pub fn revise(shown: &World, records: &ActorRecords) -> World {
    let mut placed = Vec::new();
    find_placed(records.blocks(), true, &mut placed);
    let mut world = of_placed(shown.name.clone(), &placed, Block::count_in(records.blocks()));
    for omission in &shown.load.omissions {
        world.load.leave_out(omission.message().into());
    }
    world
}

fn of_placed(name: String, placed: &[Placed], blocks: usize) -> World {
    let mut sketch = Sketch::new(name);
    let mut types = HashMap::new();
    let mut drawn = Vec::new();
    for item in placed {
        let Some(pose) = item.pose() else { continue };
        let kind = item.type_name();
        let next_type = types.len() as u32;
        let colour = distinct_colour(*types.entry(kind.to_lowercase()).or_insert(next_type));
        let corners = Aabb::UNIT.transformed_corners(world_from_cube(pose));
        let id = item.block.id().filter(|_| item.is_actor);
        let faces = BOX_FACES.map(|face| Quad {
            object: id.map(|id| id as u32),
            ..Quad::plain(&face.map(|corner| corners[corner]), colour)
        });
        let by_type = || item.block.id().map_or(kind.clone(), |id| format!("{kind} {id}"));
        let label = item.block.given_name().unwrap_or_else(by_type);
        // Actors overlap freely, so they are seen through.
        let style = if item.is_actor { SketchStyle::Glassy } else { SketchStyle::Opaque };
        let mut thing = sketch.thing_of_quads(label, colour, faces, style);
        thing.kind = if item.is_actor { ThingKind::Actor } else { ThingKind::Other };
        thing.id = id.map(|id| id as u32);
        thing.position = pose.position;
        thing.orientation = pose.orientation;
        let record = actor_record(item.block).filter(|_| item.is_actor);
        thing.record = record.unwrap_or_else(|| RecordId::placed(&kind, pose.position));
        thing.class = Some(kind);
        // A marker's descendants may be markers too; keeping them all would repeat the tree at every level.
        let depth = if item.is_actor { limits::BLOCK_NESTING } else { 1 };
        thing.data = ThingData::Actor { block: actor_block(item.block, depth), targets: Vec::new() };
        sketch.world.things.push(thing);
        let owner = Some(ThingId(drawn.len() as u32));
        let outline = BOX_EDGES.map(|edge| ThingLine {
            ends: edge.map(|corner| corners[corner]),
            colour,
            style: LineStyle::Faint,
            owner,
        });
        sketch.world.lines.extend(outline);
        drawn.push(item);
    }
    if drawn.len() < placed.len() {
        sketch.world.load.warnings.push(format!(
            "skipped {} with an unusable position, rotation or scale",
            counted(placed.len() - drawn.len(), "block")
        ));
    }
    let targets = link_targets(&mut sketch.world, &drawn);
    let actors = placed.iter().filter(|item| item.is_actor).count();
    let markers = placed.len() - actors;
    sketch.world.load.facts = Facts::Actors(ActorFacts { actors, blocks, targets, markers });
    sketch.finish()
}

#[cfg(any(test, fuzzing))]
pub fn of_document(name: String, document: &crate::formats::ati::Document) -> Result<World> {
    world(name, document.blocks.iter())
}

fn find_placed<'a>(blocks: impl IntoIterator<Item = &'a Block>, is_top: bool, placed: &mut Vec<Placed<'a>>) {
    // An actor's variables may be called anything.
    for block in blocks.into_iter().filter(|block| !block.is("ACTOR_VARIABLES")) {
        let is_actor = is_top && block.is_actor();
        if is_actor || block.position().is_some() {
            placed.push(Placed { block, is_actor });
        }
        find_placed(block.children(), false, placed);
    }
}

impl Placed<'_> {
    fn pose(&self) -> Option<Pose> {
        if self.is_actor { self.block.actor_pose() } else { self.block.pose_with_scale(Vec3::splat(MARKER_SIZE)) }
    }

    fn type_name(&self) -> String {
        if self.is_actor { self.block.actor_type() } else { self.block.name_text() }
    }
}

fn world_from_cube(Pose { position, orientation, scale }: Pose) -> Affine3A {
    Affine3A::from_scale_rotation_translation(scale.abs().max(Vec3::splat(THINNEST)), orientation, position)
        * Affine3A::from_translation(Vec3::splat(-0.5))
}

/// Copies a block and `depth` levels of its descendants.
fn actor_block(block: &Block, depth: usize) -> ActorBlock {
    let value = match block.value() {
        Some(Value::Integer(number)) => BlockValue::Integer(number),
        Some(Value::Floats(floats)) => BlockValue::Floats(floats),
        Some(Value::Raw(bytes)) => BlockValue::Raw(bytes.into()),
        None if matches!(block.payload, Payload::Group(_)) => BlockValue::None,
        Some(Value::Text(_)) | None => BlockValue::Text(block.summary()),
    };
    let children = block.children().iter().filter(|_| depth > 0).map(|child| actor_block(child, depth - 1));
    ActorBlock { name: block.name_text(), value, children: children.collect() }
}

/// Ties each actor to those that its events name, and counts the events' targets.
fn link_targets(world: &mut World, drawn: &[&Placed]) -> usize {
    fn collect(block: &Block, targets: &mut Vec<i64>) {
        targets.extend(block.integer().filter(|_| block.is("TARGETID")));
        for child in block.children() {
            collect(child, targets);
        }
    }
    let actors = || drawn.iter().enumerate().filter(|(_, item)| item.is_actor);
    let by_id: HashMap<i64, ThingId> =
        actors().filter_map(|(index, item)| Some((item.block.id()?, ThingId(index as u32)))).collect();
    let mut count = 0;
    for (index, item) in actors() {
        let mut targets = Vec::new();
        collect(item.block, &mut targets);
        count += targets.len();
        let found = BTreeSet::from_iter(targets).into_iter().filter_map(|id| by_id.get(&id).copied());
        if let ThingData::Actor { targets, .. } = &mut world.things[index].data {
            *targets = found.filter(|target| target.index() != index).collect();
        }
    }
    count
}
