//! The two fields of a quad that can be changed without compiling the level again.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::OniRecords;
use crate::edit::Assignments;
use crate::formats::fields::{Field, FieldKind, Names, Reference, Refusal, Value, refuse};
use crate::formats::oni::flags::QuadFlags;
use crate::scene::QuadId;
use crate::support::wire;

/// These bits describe the quad's corners and plane, so an edit keeps them.
const OF_THE_SHAPE: QuadFlags = QuadFlags::TRIANGLE
    .union(QuadFlags::FLOOR)
    .union(QuadFlags::WALL)
    .union(QuadFlags::PROJECTION_1)
    .union(QuadFlags::PROJECTION_2);
const LONGEST_TEXTURE_NAME: usize = 59;

/// The bits that are stored, as OniSplit names them.
#[rustfmt::skip]
const FLAG_NAMES: Names = &[
    ("DoorFrame", 0x1), ("Ghost", 0x2), ("StairsUp", 0x4), ("StairsDown", 0x8), ("Stairs", 0x10), ("Triangle", 0x40),
    ("Transparent", 0x80), ("TwoSided", 0x200), ("NoCollision", 0x800), ("Invisible", 0x2000),
    ("NoObjectCollision", 0x4000), ("NoCharacterCollision", 0x8000), ("NoOcclusion", 0x1_0000), ("Danger", 0x2_0000),
    ("Horizontal", 0x8_0000), ("Vertical", 0x10_0000), ("GridIgnore", 0x40_0000), ("NoDecals", 0x80_0000),
    ("Furniture", 0x100_0000), ("ProjectionBit0", 0x200_0000), ("ProjectionBit1", 0x400_0000),
    ("SoundTransparent", 0x800_0000), ("Impassable", 0x1000_0000),
];

/// The quads as the files have them. The first three lists go by a quad's index.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredQuads {
    #[serde(with = "wire::plain_data")]
    pub flags: Vec<u32>,
    /// Indices into `texture_table`.
    #[serde(with = "wire::plain_data")]
    pub textures: Vec<u16>,
    #[serde(with = "wire::plain_data")]
    pub centres: Vec<Vec3>,
    pub texture_table: Vec<String>,
    /// The names of all textures in the level's files, whether a quad has them or not.
    pub textures_at_hand: BTreeSet<String>,
}

/// A field is `None` where the quad is as it is stored.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuadChange {
    pub flags: Option<u32>,
    pub texture: Option<String>,
}

impl StoredQuads {
    fn get(&self, id: QuadId) -> Result<(u32, &str), Refusal> {
        let (Some(&flags), Some(&texture)) = (self.flags.get(id.index()), self.textures.get(id.index())) else {
            refuse!("the level has no quad:{id}; it has {} quads", self.flags.len())
        };
        Ok((flags, self.texture_table.get(usize::from(texture)).map_or("", String::as_str)))
    }

    /// A texture's name as the files spell it.
    fn texture_called(&self, value: &Value) -> Result<&String, Refusal> {
        let name = value.as_text().unwrap_or_default();
        let known = || self.texture_table.iter().chain(&self.textures_at_hand);
        let found = known().find(|own| *own == name).or_else(|| known().find(|own| own.eq_ignore_ascii_case(name)));
        found.ok_or_else(|| Refusal(format!("the level's files have no texture {value}")))
    }
}

/// The flags that a quad has once it is given `value`, which may also use the names of a search, such as `two-sided`.
fn new_flags(stored: u32, value: &Value) -> Result<u32, Refusal> {
    let searched = |item: Value| item.as_text().and_then(QuadFlags::parse_one).map_or(item, |flag| flag.bits().into());
    let is_number = |item: &Value| item.to_integer(0..=u32::MAX.into()).is_ok();
    let items = value.items().into_iter().map(|item| if is_number(&item) { item } else { searched(item) });
    let given = Value::list(items).to_flags(FLAG_NAMES, u32::MAX)?;
    let untrue = given & !stored & OF_THE_SHAPE.bits();
    if untrue != 0 {
        refuse!("{} follows from a quad's corners, and cannot be set", Value::of_flags(untrue, FLAG_NAMES));
    }
    Ok(given | stored & OF_THE_SHAPE.bits())
}

impl OniRecords {
    /// The flags that no edit can change.
    pub const FIXED_QUAD_FLAGS: QuadFlags = OF_THE_SHAPE;

    pub(super) fn quad_fields(&self, id: QuadId) -> Result<Vec<Field>, Refusal> {
        let (flags, texture) = self.quads.get(id)?;
        let change = self.quad_changes.get(&id).cloned().unwrap_or_default();
        let flags = Value::of_flags(change.flags.unwrap_or(flags), FLAG_NAMES);
        let texture = change.texture.unwrap_or_else(|| texture.into());
        let texture = Field::new("Texture", FieldKind::Text { longest: LONGEST_TEXTURE_NAME }, texture);
        Ok(vec![
            Field::new("Flags", FieldKind::Flags(FLAG_NAMES), flags),
            Field { refers_to: Some(Reference::Texture), ..texture },
        ])
    }

    pub(super) fn change_quad(&mut self, id: QuadId, set: &Assignments) -> Result<(), Refusal> {
        let (flags, texture) = self.quads.get(id)?;
        let mut change = self.quad_changes.get(&id).cloned().unwrap_or_default();
        for (name, value) in set {
            let about = |why: Refusal| why.about(format_args!("quad:{id}: {name}"));
            if name.eq_ignore_ascii_case("Flags") {
                change.flags = Some(new_flags(flags, value).map_err(about)?).filter(|&new| new != flags);
            } else if name.eq_ignore_ascii_case("Texture") {
                change.texture =
                    Some(self.quads.texture_called(value).map_err(about)?).filter(|new| *new != texture).cloned();
            } else {
                return Err(Refusal::no_field(name, ["Flags", "Texture"]).about(format_args!("quad:{id}")));
            }
        }
        let changes = Arc::make_mut(&mut self.quad_changes);
        if change == QuadChange::default() {
            changes.remove(&id);
        } else {
            changes.insert(id, change);
        }
        Ok(())
    }
}
