//! The flags of an Oni quad, by name and by meaning.

use crate::formats::oni::flags::QuadFlags;
use crate::scene::{Property, Quad};

/// These two bits hold a number for the game's collision, and are no flags that a builder sets.
const PROJECTION: QuadFlags = QuadFlags::PROJECTION_1.union(QuadFlags::PROJECTION_2);

/// The flags that say something about a quad.
pub fn telling(quad: &Quad) -> QuadFlags {
    quad.flags - PROJECTION
}

/// Names the flags as searches spell them.
pub fn names_row(quad: &Quad) -> Property {
    let names: Vec<String> = telling(quad).names().collect();
    Property::new("Flags", if names.is_empty() { "none".into() } else { names.join(", ") })
}

/// Gives the stored word, and opens into what each bit means.
pub fn bits_row(quad: &Quad) -> Property {
    let bit_row = |flag: QuadFlags| {
        let when = match [quad.stored_flags, quad.flags].map(|flags| flags.contains(flag)) {
            [false, _] => ", set at load",
            [_, false] => ", cleared at load",
            _ => "",
        };
        Property::new(name(flag), format!("{} ({:#x}{when})", meaning(flag), flag.bits()))
    };
    let bits = (quad.flags | quad.stored_flags).iter().map(bit_row);
    Property::new("Flag bits", format!("{:#010x}", quad.stored_flags.bits())).with_children(bits)
}

pub fn name(flag: QuadFlags) -> String {
    flag.names().next().unwrap_or_else(|| "unknown".into())
}

/// What the level's compiler works out from a flag, and so does not follow an edit of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compiled {
    /// A few words, such as `AI grids`.
    pub part: &'static str,
    /// What happens in the game until the level is compiled again, as a sentence without its full stop.
    pub meanwhile: &'static str,
}

/// `None` for a flag that the game reads as it runs, whose change takes effect in full.
pub fn needs_compiling(flag: QuadFlags) -> Option<Compiled> {
    let (part, meanwhile) = match flag {
        QuadFlags::DOOR_FRAME => ("door frames", "It only hides or shows the quad, and the list of frames stays"),
        QuadFlags::GHOST | QuadFlags::STAIRS_UP | QuadFlags::STAIRS_DOWN => {
            ("BNV links", "It only hides or shows the quad, and the links between BNVs stay")
        }
        QuadFlags::STAIRS => ("AI grids", "The AI's grids stay, as does the collision of the steps above the ramp"),
        QuadFlags::TRANSPARENT => ("alpha tree", "It blends or not, but the tree that sorts transparent quads stays"),
        QuadFlags::NO_COLLISION | QuadFlags::NO_CHARACTER_COLLISION => {
            ("AI grids", "Collision changes, but the AI plans its routes as before")
        }
        QuadFlags::DANGER | QuadFlags::GRID_IGNORE | QuadFlags::IMPASSABLE => {
            ("AI grids", "It does nothing, since it only guides the building of the AI's grids")
        }
        _ => return None,
    };
    Some(Compiled { part, meanwhile })
}

pub fn meaning(flag: QuadFlags) -> &'static str {
    match flag {
        QuadFlags::DOOR_FRAME => "marks where a door stands",
        QuadFlags::GHOST => "a portal between two BNVs",
        QuadFlags::STAIRS_UP | QuadFlags::STAIRS_DOWN => "a portal at one end of a flight of stairs",
        QuadFlags::STAIRS => "the ramp of a flight of stairs",
        QuadFlags::JELLO => "see-through while it is in the camera's way",
        QuadFlags::TRIANGLE => "has three corners",
        QuadFlags::TRANSPARENT => "blends with what is behind it",
        QuadFlags::FLASH | QuadFlags::FLASH_STATE => "the game uses it while it runs",
        QuadFlags::TWO_SIDED => "both of its sides count as the front",
        QuadFlags::TRIGGER => "not used",
        QuadFlags::NO_COLLISION => "stops nothing",
        QuadFlags::INVISIBLE => "is not drawn",
        QuadFlags::NO_OBJECT_COLLISION => "lets objects and shots through",
        QuadFlags::NO_CHARACTER_COLLISION => "lets characters through",
        QuadFlags::NO_OCCLUSION => "the game draws what is behind it",
        QuadFlags::DANGER => "the AI keeps away from it",
        QuadFlags::HIDDEN => "is neither drawn nor solid",
        QuadFlags::FLOOR => "counts as a floor",
        QuadFlags::WALL => "counts as a wall",
        QuadFlags::BREAKABLE => "glass that can be broken",
        QuadFlags::GRID_IGNORE => "the AI's grids leave it out",
        QuadFlags::NO_DECALS => "takes no bullet holes or other marks",
        QuadFlags::FURNITURE => "part of a piece of furniture",
        QuadFlags::PROJECTION_1 | QuadFlags::PROJECTION_2 => "half of a number that says which axis it faces most",
        QuadFlags::SOUND_PASSES => "lets sound through",
        QuadFlags::IMPASSABLE => "the AI finds no way through it",
        _ => "has no known meaning",
    }
}
