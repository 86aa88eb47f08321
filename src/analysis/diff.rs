//! Compares two builds of a level. Compilers renumber quads freely, so they are matched by their corners.

use std::collections::BTreeSet;

use glam::{IVec2, IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::pairing::pair_off;
use super::part_diff::{self, PartDiff};
use super::thing_diff::ThingDiff;
use crate::scene::{Quad, QuadId, Rgb, Surface, World};
use crate::support::omission::Omission;
use crate::support::text::counted;

/// Corners are rounded to this many steps a unit before they are compared.
const STEPS_PER_UNIT: f32 = 256.0;
/// UVs are rounded to this many steps a texture. A step is a sixteenth of a texel of the game's largest textures.
const STEPS_PER_TEXTURE: f32 = 4096.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Diff {
    /// The added quads, by their ids in the new world.
    pub added: Vec<QuadId>,
    /// The removed quads, by their ids in the old world.
    pub removed: Vec<QuadId>,
    pub changed: Vec<QuadChange>,
    pub things: ThingDiff,
    pub parts: Vec<PartDiff>,
    /// Descriptions of what was not compared.
    pub not_compared: Vec<String>,
    /// Whether a file of either build could not be read, so that the builds may differ though nothing is listed.
    pub is_in_doubt: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct QuadChange {
    pub old: QuadId,
    pub new: QuadId,
    pub flags: bool,
    pub texture: bool,
    pub shade: bool,
    pub uv: bool,
    /// Whether the quad has another script id, or has gained or lost its object.
    pub id: bool,
}

/// The corners in their winding order, whichever of them the quad starts at.
type Outline = [[i32; 3]; 4];

#[derive(PartialEq, Eq, Hash)]
struct QuadAppearance<'a> {
    flags: u32,
    /// This flag comes from the materials, and is not among the stored ones.
    is_breakable: bool,
    texture: &'a str,
    shades: [Rgb; 4],
    uvs: [IVec2; 4],
    script_id: Option<u32>,
    /// The number of the object is left out, since editors renumber records.
    has_object: bool,
}

/// The corner indices, starting from the least corner.
fn canonical_order(quad: &Quad) -> [usize; 4] {
    let count = quad.corner_count();
    let rotated = |first: usize| std::array::from_fn(|place| (first + place.min(count - 1)) % count);
    (0..count).map(rotated).min_by_key(|&order| corners_in(quad, order)).unwrap_or_default()
}

pub fn rounded(point: Vec3) -> IVec3 {
    (point * STEPS_PER_UNIT).round().as_ivec3()
}

fn corners_in(quad: &Quad, order: [usize; 4]) -> Outline {
    order.map(|corner| rounded(quad.corners[corner]).to_array())
}

/// A key that is equal for quads in the same place that face the same way.
pub fn outline(quad: &Quad) -> Outline {
    corners_in(quad, canonical_order(quad))
}

fn appearance(world: &World, id: QuadId) -> QuadAppearance<'_> {
    let quad = &world[id];
    let order = canonical_order(&world[id]);
    QuadAppearance {
        flags: quad.stored_flags.bits(),
        is_breakable: quad.is(Surface::BREAKABLE),
        texture: &world[quad.texture].name,
        shades: order.map(|corner| quad.shades[corner]),
        uvs: order.map(|corner| (quad.uvs[corner] * STEPS_PER_TEXTURE).round().as_ivec2()),
        script_id: world.script_id(id),
        has_object: quad.object.is_some(),
    }
}

fn not_compared(old: &World, new: &World) -> Vec<String> {
    let never = if new.is_oni() {
        "the octree, debug names, textures that nothing uses, and the data of classes that is not drawn"
    } else {
        "data that the inspector does not show"
    };
    let broken = old.broken.len() + new.broken.len();
    let broken = (broken > 0).then(|| format!("{} that cannot be read", counted(broken, "quad")));
    let left_out: BTreeSet<&str> = left_out(old).chain(left_out(new)).collect();
    [never.to_owned()].into_iter().chain(broken).chain(left_out.into_iter().map(String::from)).collect()
}

fn skipped_scripts(world: &World) -> &[String] {
    world.scripts().map_or(&[], |program| &program.skipped)
}

/// Lists what a load left out. Only an Oni level tells its omissions from its other warnings, so for other levels every
/// warning counts.
fn left_out(world: &World) -> impl Iterator<Item = &str> {
    let warnings = world.load.warnings.iter().filter(|_| !world.is_oni());
    world.load.omissions.iter().map(Omission::message).chain(warnings.chain(skipped_scripts(world)).map(String::as_str))
}

fn has_unread_files(world: &World) -> bool {
    world.load.omissions.iter().any(|omission| matches!(omission, Omission::Unreadable(_)))
        || !skipped_scripts(world).is_empty()
}

impl Diff {
    pub fn between(old: &World, new: &World) -> Self {
        let mut diff = Self {
            removed: old.quads_where(|_| true),
            added: new.quads_where(|_| true),
            changed: Vec::new(),
            things: ThingDiff::between(old, new),
            parts: part_diff::between(old, new),
            not_compared: not_compared(old, new),
            is_in_doubt: has_unread_files(old) || has_unread_files(new),
        };
        // Identical quads pair off first, so that duplicates in another order are no change.
        let worlds = [old, new];
        pair_off([&mut diff.removed, &mut diff.added], |side, &id| {
            Some((outline(&worlds[side][id]), appearance(worlds[side], id)))
        });
        let in_place = pair_off([&mut diff.removed, &mut diff.added], |side, &id| Some(outline(&worlds[side][id])));
        let change = |[before, after]: [QuadId; 2]| {
            let a = appearance(old, before);
            let b = appearance(new, after);
            QuadChange {
                old: before,
                new: after,
                flags: (a.flags, a.is_breakable) != (b.flags, b.is_breakable),
                texture: a.texture != b.texture,
                shade: a.shades != b.shades,
                uv: a.uvs != b.uvs,
                id: (a.script_id, a.has_object) != (b.script_id, b.has_object),
            }
        };
        diff.changed = in_place.into_iter().map(change).collect();
        diff
    }

    pub fn is_empty(&self) -> bool {
        let has_same_quads = self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty();
        has_same_quads && self.things.is_empty() && self.parts.iter().all(|part| part.differences.is_empty())
    }
}

impl QuadChange {
    pub fn what(&self) -> String {
        let parts = [
            (self.flags, "flags"),
            (self.texture, "texture"),
            (self.shade, "shade"),
            (self.uv, "UVs"),
            (self.id, "ids"),
        ];
        parts.iter().filter(|part| part.0).map(|part| part.1).collect::<Vec<_>>().join(", ")
    }
}
