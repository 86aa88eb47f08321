//! What a level's scripts bring into it: textures, animations, and items that no record places.

use crate::formats::oni::level::Wanted;
use crate::formats::oni::objects::{Details, POWER_UP_TYPES};
use crate::scene::oni::ScriptAssets;
use crate::script::Program;
use crate::script::effect::{CommandTarget, ItemKind, NamedKind, Spawn};

/// The names that scripts use for power-ups, in the order of [`POWER_UP_TYPES`].
const POWER_UP_NAMES: [&str; 6] = ["ammo", "cell", "hypo", "shield", "invis", "lsi"];

pub fn assets(program: Option<&Program>) -> ScriptAssets {
    let Some(program) = program else { return ScriptAssets::default() };
    let rigid = [("cm_interpolate", 0), ("cm_anim", 1), ("env_setanim", 1), ("chr_envanim", 1)];
    let mut assets = ScriptAssets {
        animations: rigid.into_iter().flat_map(|(command, index)| program.names_for(command, index)).collect(),
        body_animations: program.names_for("chr_animate", 1),
        portraits: program.names_for("cinematic_start", 0),
        sounds: program.names_for("sound_", 0),
        ..ScriptAssets::default()
    };
    for subject in program.calls.iter().flat_map(|call| call.subjects()) {
        match subject {
            CommandTarget::Named(NamedKind::Texture, name) => assets.textures.insert(name.to_string()),
            CommandTarget::Spawn(spawn) => assets.spawns.insert(spawn),
            _ => continue,
        };
    }
    assets
}

/// The record that would place the same item. `None` for a power-up that the game does not know.
pub fn details_of(Spawn { kind, class, .. }: &Spawn) -> Option<Details> {
    Some(match kind {
        ItemKind::Weapon => Details::Weapon { class: class.to_string() },
        ItemKind::PowerUp => {
            let index = POWER_UP_NAMES.iter().position(|name| name.eq_ignore_ascii_case(class))?;
            Details::PowerUp { class: POWER_UP_TYPES[index].into() }
        }
    })
}

pub fn wanted(ScriptAssets { textures, animations, portraits, spawns, .. }: &ScriptAssets) -> Wanted {
    let mut wanted = Wanted {
        textures: textures.clone(),
        animations: animations.clone(),
        portraits: portraits.clone(),
        ..Wanted::default()
    };
    for details in spawns.iter().filter_map(details_of) {
        match details {
            Details::Weapon { class } => wanted.weapons.insert(class),
            Details::PowerUp { class } => wanted.power_ups.insert(class),
            _ => continue,
        };
    }
    wanted
}
