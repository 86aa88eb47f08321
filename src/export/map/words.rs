//! What a player would call things, in place of the names in the files.

use crate::play::collision::Passage;
use crate::scene::{State, ThingId, ThingKind, World};
use crate::support::text::printable;

const LONGEST_NAME: usize = 26;

/// The classes of Oni's own power-ups and weapons.
const PICKUPS: [(&str, &str); 16] = [
    ("AMMB", "Ballistic ammo"),
    ("AMME", "Energy cell"),
    ("HYPO", "Hypo"),
    ("SHLD", "Force shield"),
    ("INVI", "Phase cloak"),
    ("ALSI", "Mission item"),
    ("w1_tap", "Pistol"),
    ("w2_sap", "Submachine gun"),
    ("w3_phr", "Plasma rifle"),
    ("w4_psm", "Phase stream projector"),
    ("w5_sbg", "Superball gun"),
    ("w6_vdg", "Van de Graaff pistol"),
    ("w7_scc", "Scram cannon"),
    ("w8_mbo", "Mercury bow"),
    ("w9_scr", "Screaming cannon"),
    ("w11_ba1", "Wave motion cannon"),
];

pub fn name_of(world: &World, state: &State, id: ThingId) -> String {
    let thing = &world[id];
    let pickup = PICKUPS.iter().find(|(class, _)| class.eq_ignore_ascii_case(&thing.label));
    match (thing.kind, thing.id, pickup) {
        _ if thing.is_player() => "Player".into(),
        (ThingKind::Door, Some(number), _) => match Passage::of(world, state, id) {
            Passage::Opens => format!("Door {number}"),
            passage => format!("Door {number} ({})", passage.name()),
        },
        (ThingKind::Console | ThingKind::Trigger | ThingKind::Turret, Some(number), _) => {
            format!("{} {number}", kind_name(thing.kind))
        }
        (ThingKind::Weapon | ThingKind::PowerUp, _, Some(&(_, name))) => name.into(),
        _ => plain(&thing.label, LONGEST_NAME),
    }
}

pub fn kind_name(kind: ThingKind) -> String {
    match kind {
        ThingKind::Volume => "Trigger volume".into(),
        ThingKind::Mover => "Moving object".into(),
        ThingKind::Path => "Patrol".into(),
        _ => plain(kind.name(), LONGEST_NAME),
    }
}

/// Writes `round_the_pond` as `Round the pond`, and cuts it short if it is long.
pub fn plain(name: &str, longest: usize) -> String {
    let spaced = printable(name).replace(['_', '\u{fffe}', '\u{ffff}'], " ");
    let words = spaced.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut letters = words.chars();
    let mut text: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
    text.extend(letters.by_ref().take(longest.saturating_sub(1)));
    text.extend(letters.next().map(|_| '…'));
    text
}
