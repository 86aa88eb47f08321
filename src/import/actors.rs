//! A Turok actor file as a world: a box for each actor, tied to the actors that its events target.

use std::collections::{BTreeSet, HashMap};

use glam::{Affine3A, EulerRot, Quat, Vec3};

use crate::formats::ati::{Block, Document, Payload, Value};
use crate::formats::limits::is_in_range;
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

pub fn world(name: String, document: &Document) -> Result<World> {
    let mut placed = Vec::new();
    find_placed(&document.blocks, true, &mut placed);
    limits::check("actors and markers", placed.len(), limits::THINGS)?;

    let mut sketch = Sketch::new(name);
    let mut types = HashMap::new();
    let mut drawn = Vec::new();
    for item in &placed {
        let Some(world_from_cube) = transform(item) else { continue };
        let kind = type_name(item);
        let next_type = types.len() as u32;
        let colour = distinct_colour(*types.entry(kind.to_lowercase()).or_insert(next_type));
        let corners = Aabb::UNIT.transformed_corners(world_from_cube);
        let id = id_of(item.block).filter(|_| item.is_actor);
        let faces = BOX_FACES.map(|face| Quad {
            object: id.map(|id| id as u32),
            ..Quad::plain(&face.map(|corner| corners[corner]), colour)
        });
        let label = item.block.child("NAME").map(Block::summary).filter(|name| !name.is_empty());
        let label = label.unwrap_or_else(|| id_of(item.block).map_or(kind.clone(), |id| format!("{kind} {id}")));
        // Actors overlap freely, so they are seen through.
        let style = if item.is_actor { SketchStyle::Glassy } else { SketchStyle::Opaque };
        let mut thing = sketch.thing_of_quads(label, colour, faces, style);
        thing.kind = if item.is_actor { ThingKind::Actor } else { ThingKind::Other };
        thing.id = id.map(|id| id as u32);
        thing.record = thing.id.map_or_else(|| RecordId::placed(&kind, thing.position), RecordId::Number);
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
    sketch.world.load.facts = Facts::Actors(ActorFacts { actors, blocks: document.block_count(), targets, markers });
    Ok(sketch.finish())
}

fn find_placed<'a>(blocks: &'a [Block], is_top: bool, placed: &mut Vec<Placed<'a>>) {
    // An actor's variables may be called anything.
    for block in blocks.iter().filter(|block| !block.is("ACTOR_VARIABLES")) {
        let is_actor = is_top && block.is("ACTOR");
        if is_actor || position(block).is_some() {
            placed.push(Placed { block, is_actor });
        }
        find_placed(block.children(), false, placed);
    }
}

fn vector(block: &Block, name: &str) -> Option<Vec3> {
    let Value::Floats(floats) = block.child(name)?.value()? else { return None };
    <[f32; 3]>::try_from(floats).ok().map(Vec3::from)
}

fn position(block: &Block) -> Option<Vec3> {
    vector(block, "POS").or_else(|| vector(block, "POSITION"))
}

fn integer(block: &Block) -> Option<i64> {
    if let Some(Value::Integer(number)) = block.value() { Some(number) } else { None }
}

fn id_of(block: &Block) -> Option<i64> {
    integer(block.child("ID")?)
}

/// Places a block's box as the community's editor does: translate, Rx, Ry, Rz, scale, with angles in degrees.
fn transform(&Placed { block, is_actor }: &Placed) -> Option<Affine3A> {
    let scale = if is_actor { vector(block, "SCALE").unwrap_or(Vec3::ONE) } else { Vec3::splat(MARKER_SIZE) };
    let position = position(block).unwrap_or_default();
    let degrees = vector(block, "ROT").unwrap_or_default();
    let [x, y, z] = degrees.to_array().map(f32::to_radians);
    [position, degrees, scale].into_iter().all(is_in_range).then(|| {
        Affine3A::from_scale_rotation_translation(
            scale.abs().max(Vec3::splat(THINNEST)),
            Quat::from_euler(EulerRot::XYZ, x, y, z),
            position,
        ) * Affine3A::from_translation(Vec3::splat(-0.5))
    })
}

/// An actor's type is the file name of its definition.
fn type_name(&Placed { block, is_actor }: &Placed) -> String {
    let Payload::Labelled { label, .. } = &block.payload else { return block.name_text() };
    let file = label.rsplit(|byte| b"/\\".contains(byte)).next().filter(|file| is_actor && !file.is_empty());
    file.map_or(block.name_text(), crate::formats::reader::padded_text)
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
        targets.extend(integer(block).filter(|_| block.is("TARGETID")));
        for child in block.children() {
            collect(child, targets);
        }
    }
    let actors = || drawn.iter().enumerate().filter(|(_, item)| item.is_actor);
    let by_id: HashMap<i64, ThingId> =
        actors().filter_map(|(index, item)| Some((id_of(item.block)?, ThingId(index as u32)))).collect();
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
