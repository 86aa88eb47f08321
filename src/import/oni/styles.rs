//! What a quad's flags and its texture make of it. These are the parts of a quad that edits can change.

use std::collections::{BTreeSet, HashMap, HashSet};

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::edit::OniRecords;
use crate::formats::oni::Level;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::instance_file::Tag;
use crate::formats::oni::objects::{BakedType, Details, Door, Object};
use crate::formats::oni::placed::Record;
use crate::scene::oni::DoorFrameBox;
use crate::scene::{Quad, QuadId, Surface, Texture, TextureId, World};

pub const NO_TEXTURE: u16 = u16::MAX;
/// These bits follow from a quad's shape and its neighbours.
const NOT_OF_THE_STYLE: Surface = Surface::NEGATED_PLANE.union(Surface::DECAL);

#[derive(Default, Serialize, Deserialize)]
pub struct QuadStyles {
    /// The traits of each of the world's textures.
    traits: Vec<TextureTraits>,
    /// The number of textures in the quads' table, which come first in the world's.
    table_length: usize,
    /// The textures that a quad can be given.
    pub by_name: FxHashMap<String, TextureId>,
    /// This is for the quads that name no texture, which the game allows of those that it never draws.
    untextured: TextureId,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct TextureTraits {
    breaks: bool,
    is_blackness: bool,
    is_additive: bool,
    has_holes: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct QuadStyle {
    surface: Surface,
    flags: QuadFlags,
    stored_flags: QuadFlags,
    texture: TextureId,
}

impl QuadStyle {
    pub fn of(quad: &Quad) -> Self {
        let &Quad { flags, stored_flags, texture, .. } = quad;
        Self { surface: quad.surface - NOT_OF_THE_STYLE, flags, stored_flags, texture }
    }

    pub fn apply_to(self, quad: &mut Quad) {
        quad.surface = quad.surface & NOT_OF_THE_STYLE | self.surface;
        quad.flags = self.flags;
        quad.stored_flags = self.stored_flags;
        quad.texture = self.texture;
    }
}

impl QuadStyles {
    pub fn new(world: &World, level: &Level, by_name: FxHashMap<String, TextureId>, untextured: TextureId) -> Self {
        let traits = |texture: &Texture| {
            let name = texture.name.to_lowercase();
            TextureTraits {
                breaks: level.breakable.contains(&name),
                // OniSplit renames it when it rebuilds a level.
                is_blackness: matches!(name.as_str(), "blackness" | "_marker_blackness"),
                is_additive: texture.is_additive,
                has_holes: texture.is_cutout,
            }
        };
        let traits = world.textures.iter().map(traits).collect();
        Self { traits, table_length: level.textures.len(), by_name, untextured }
    }

    /// A quad as the game has it once the level has started. It keeps its stored texture if its new one is not at hand.
    pub fn style(
        &self,
        records: &OniRecords,
        id: QuadId,
        object: Option<u32>,
        opened_frames: &BTreeSet<QuadId>,
    ) -> Result<QuadStyle, String> {
        let stored_flags = stored_flags(records, id);
        let given = records.quad_changes.get(&id).and_then(|change| self.by_name.get(change.texture.as_ref()?));
        let stored = records.quads.textures[id.index()];
        let in_table = (usize::from(stored) < self.table_length).then_some(TextureId(stored.into()));
        let (texture, traits) = match given.copied().or(in_table) {
            Some(texture) => (texture, self.traits[texture.index()]),
            None if stored == NO_TEXTURE && stored_flags.intersects(QuadFlags::UNDRAWN) => {
                (self.untextured, TextureTraits::default())
            }
            None => return Err(format!("names texture {stored} of {}", self.table_length)),
        };
        // The game clears this flag every frame.
        let mut flags = stored_flags - QuadFlags::JELLO;
        if traits.breaks {
            flags |= QuadFlags::BREAKABLE;
        }
        let is_of_a_door = object.and_then(BakedType::of_id) == Some(BakedType::Door);
        if opened_frames.contains(&id) {
            flags |= QuadFlags::INVISIBLE;
        } else if is_of_a_door && !flags.contains(QuadFlags::DOOR_FRAME) {
            // Every door starts shut.
            flags -= QuadFlags::INVISIBLE | QuadFlags::NO_COLLISION;
        }
        Ok(QuadStyle { surface: surface(flags, traits), flags, stored_flags, texture })
    }
}

/// The flags that the quad would have in the saved level.
pub fn stored_flags(records: &OniRecords, id: QuadId) -> QuadFlags {
    let given = records.quad_changes.get(&id).and_then(|change| change.flags);
    QuadFlags::from_bits_retain(given.unwrap_or(records.quads.flags[id.index()]))
}

pub fn is_door(record: &&Record) -> bool {
    record.tag() == Tag::new(b"DOOR")
}

/// The frames that belong to a door.
pub fn opened_frames(records: &OniRecords, frames: &HashMap<QuadId, DoorFrameBox>) -> BTreeSet<QuadId> {
    let key = |centre: Vec3| (centre * 64.0).round().as_ivec3();
    let centres = records.records().filter(is_door).filter_map(|record| match Object::read(record).ok()?.details {
        Details::Door(door) if door.flags & Door::HAS_FRAME != 0 => Some(key(door.centre)),
        _ => None,
    });
    let centres: HashSet<IVec3> = centres.collect();
    frames.iter().filter(|(_, frame)| centres.contains(&key(frame.centre))).map(|(&quad, _)| quad).collect()
}

fn surface(flags: QuadFlags, texture: TextureTraits) -> Surface {
    let has = |bits| flags.intersects(bits);
    let is_solid = !has(QuadFlags::HIDDEN | QuadFlags::NO_COLLISION);
    let bits = [
        (Surface::TRIANGLE, has(QuadFlags::TRIANGLE)),
        (Surface::DRAWN, !has(QuadFlags::UNDRAWN)),
        (Surface::BLENDED, has(QuadFlags::TRANSPARENT) || texture.is_additive),
        (Surface::TRANSPARENT, has(QuadFlags::TRANSPARENT)),
        (Surface::TWO_SIDED, has(QuadFlags::BOTH_SIDES)),
        (Surface::HOLES, texture.has_holes),
        (Surface::BLACK_BOX, texture.is_blackness && flags.contains(QuadFlags::TWO_SIDED | QuadFlags::NO_COLLISION)),
        (Surface::BLOCKS_BODIES, is_solid && !has(QuadFlags::NO_CHARACTER_COLLISION)),
        (Surface::BEARS_FEET, is_solid && !has(QuadFlags::NO_CHARACTER_COLLISION | QuadFlags::WALL)),
        (Surface::BLOCKS_SHOTS, is_solid && !has(QuadFlags::NO_OBJECT_COLLISION)),
        (Surface::STOPS_RAYS, !has(QuadFlags::SEE_THROUGH)),
        (Surface::BREAKABLE, has(QuadFlags::BREAKABLE)),
        (Surface::DOOR_FRAME, has(QuadFlags::DOOR_FRAME)),
        (Surface::GHOST, has(QuadFlags::GHOST)),
        (Surface::STAIR_END, has(QuadFlags::STAIR_ENDS)),
        (Surface::INVISIBLE, has(QuadFlags::UNSEEN)),
    ];
    bits.into_iter().filter_map(|(bit, is_set)| is_set.then_some(bit)).collect()
}
