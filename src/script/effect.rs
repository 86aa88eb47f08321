//! The commands that bear on a level: what each one names, and what it does to that.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::arguments::Arguments;
use crate::formats::bsl::syntax::ScriptValue;
use crate::formats::oni::particle::ParticleVerb;

/// What a command's argument stands for. Ids can repeat, and then mean every match.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CommandTarget {
    Numbered(NumberedKind, RangeInclusive<i32>),
    Named(NamedKind, Arc<str>),
    /// All that have a record of their own, and not those that `chr_create` makes.
    EveryCharacter,
    Spawn(Spawn),
}

/// An item that a script makes at a flag.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Spawn {
    pub kind: ItemKind,
    pub class: Arc<str>,
    pub flag: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum ItemKind {
    PowerUp,
    Weapon,
}

/// As the id of a door or a console, it stands for all of them.
pub const EVERY_ID: i32 = 0xffff;

/// Their names start as those of the commands for a character do, but their first argument is something else.
const NOT_FOR_A_CHARACTER: [&str; 13] = [
    "ai2_allpassive",
    "ai2_debug_",
    "ai2_findconnections",
    "ai2_pathdebugsquare",
    "ai2_reset",
    "ai2_set_",
    "ai2_skill_",
    "ai2_takecontrol",
    "ai2_tripalarm",
    "chr_draw_dot",
    "chr_kill_all_ai",
    "chr_main_class",
    "chr_playback_debug",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NumberedKind {
    Quad,
    Object,
    Door,
    Console,
    Trigger,
    Turret,
    Volume,
    Flag,
    /// 0 is the player; the others are those that `chr_create` makes.
    Character,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NamedKind {
    Character,
    Volume,
    Patrol,
    Particle,
    Animation,
    Texture,
    Film,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ItemChange {
    /// It only names its subject.
    None,
    Show(bool),
    Shade([u8; 3]),
    Retexture(Arc<str>),
    Create(bool),
    /// Its own animation, or the one named.
    Play(Option<Arc<str>>),
    Lock(bool),
    Jam(bool),
    Open(bool),
    Activate(bool),
    Reset,
    Speed(f32),
    Teleport {
        flag: i32,
    },
    Patrol(Arc<str>),
    /// Goes to where a film starts, or with `stays` only turns as it does.
    Film {
        name: Arc<str>,
        stays: bool,
    },
    /// Goes to where the game was saved.
    Restore,
    Command(ParticleVerb),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScriptEffect {
    pub subject: CommandTarget,
    pub change: ItemChange,
}

/// The arguments of a command. `None` is one whose value is not known without running it.
#[derive(Clone, Copy)]
pub(super) struct CommandArguments<'a>(pub &'a [Option<ScriptValue>]);

impl Arguments for CommandArguments<'_> {
    fn get(&self, index: usize) -> Option<&ScriptValue> {
        self.0.get(index)?.as_ref()
    }
}

impl CommandArguments<'_> {
    fn switch(self, index: usize) -> Option<bool> {
        Some(self.get(index)?.number()? != 0.0)
    }

    /// The first one or two, in either order.
    fn range(self, kind: NumberedKind) -> Option<CommandTarget> {
        let first = self.whole(0)?;
        let second = if self.0.len() > 1 { self.whole(1)? } else { first };
        Some(CommandTarget::Numbered(kind, first.min(second)..=first.max(second)))
    }

    fn spawn(self, kind: ItemKind) -> Option<CommandTarget> {
        Some(CommandTarget::Spawn(Spawn { kind, class: self.text(0)?, flag: self.whole(1)? }))
    }

    fn shade(self) -> Option<ItemChange> {
        let channel = |index| Some((self.get(index)?.number()?.clamp(0.0, 1.0) * 255.0).round() as u8);
        Some(ItemChange::Shade([channel(2)?, channel(3)?, channel(4)?]))
    }
}

/// What a command acts on.
pub fn subject_of(command: &str, arguments: &[Option<ScriptValue>]) -> Option<CommandTarget> {
    let arguments = CommandArguments(arguments);
    match command.trim_end_matches("_block") {
        "env_show" | "env_texswap" => arguments.one(NumberedKind::Quad, 0),
        "env_shade" | "env_broken" => arguments.range(NumberedKind::Quad),
        "obj_create" | "obj_kill" | "obj_show" | "obj_hide" | "obj_shade" | "env_anim" => {
            arguments.range(NumberedKind::Object)
        }
        "env_setanim" => arguments.one(NumberedKind::Object, 0),
        "door_lock" | "door_unlock" | "door_jam" | "door_unjam" | "door_open" | "door_close" => {
            arguments.one(NumberedKind::Door, 0)
        }
        "console_deactivate" if arguments.0.is_empty() => {
            Some(CommandTarget::Numbered(NumberedKind::Console, EVERY_ID..=EVERY_ID))
        }
        "console_activate" | "console_deactivate" | "console_reset" => arguments.one(NumberedKind::Console, 0),
        "turret_activate" | "turret_deactivate" | "turret_reset" => arguments.one(NumberedKind::Turret, 0),
        "trig_activate" | "trig_deactivate" | "trig_reset" | "trig_hide" | "trig_show" | "trig_speed" => {
            arguments.one(NumberedKind::Trigger, 0)
        }
        "trigvolume_enable" | "trigvolume_reset" => arguments.named(NamedKind::Volume, 0),
        "trigvolume_count" | "trigvolume_kill" | "trigvolume_corpse" => arguments.one(NumberedKind::Volume, 0),
        "ai2_spawn" => arguments.named(NamedKind::Character, 0),
        "chr_create" => arguments.one(NumberedKind::Character, 0),
        "chr_delete" | "chr_teleport" | "ai2_dopath" | "playback" | "chr_playback" => arguments.who(0),
        "restore_game" => Some(CommandTarget::Numbered(NumberedKind::Character, 0..=0)),
        "ai2_spawnall" => Some(CommandTarget::EveryCharacter),
        "powerup_spawn" => arguments.spawn(ItemKind::PowerUp),
        "weapon_spawn" => arguments.spawn(ItemKind::Weapon),
        "particle" => arguments.named(NamedKind::Particle, 0),
        _ if is_for_a_character(command) => arguments.named(NamedKind::Character, 0),
        _ => None,
    }
}

/// Whether a command's first argument is a character.
pub(super) fn is_for_a_character(command: &str) -> bool {
    let starts_with_any = |starts: &[&str]| starts.iter().any(|start| command.starts_with(start));
    starts_with_any(&["ai2_", "chr_"]) && !starts_with_any(&NOT_FOR_A_CHARACTER)
}

/// The index of the argument that [`object_of`] reads.
pub(super) fn object_index(command: &str) -> usize {
    if matches!(command, "cm_interpolate" | "target_set") { 0 } else { 1 }
}

/// What else it names.
pub fn object_of(command: &str, arguments: &[Option<ScriptValue>]) -> Option<CommandTarget> {
    let arguments = CommandArguments(arguments);
    let command = command.trim_end_matches("_block");
    let index = object_index(command);
    match command {
        "env_texswap" => arguments.named(NamedKind::Texture, index),
        "env_setanim" | "cm_anim" | "cm_interpolate" | "chr_envanim" => arguments.named(NamedKind::Animation, index),
        "chr_teleport" | "powerup_spawn" | "weapon_spawn" => arguments.one(NumberedKind::Flag, index),
        "playback" | "chr_playback" => arguments.named(NamedKind::Film, index),
        // Flag 0 switches the compass off.
        "target_set" if arguments.whole(index) != Some(0) => arguments.one(NumberedKind::Flag, index),
        "ai2_dopath" => arguments.named(NamedKind::Patrol, index),
        _ => None,
    }
}

/// `None` for a command that changes nothing here, or that got a string for a number or a number for a name.
pub fn effect_of(command: &str, values: &[Option<ScriptValue>]) -> Option<ScriptEffect> {
    let subject = subject_of(command, values)?;
    let arguments = CommandArguments(values);
    let change = match command.trim_end_matches("_block") {
        "env_show" => ItemChange::Show(arguments.switch(1)?),
        "obj_show" | "trig_show" => ItemChange::Show(true),
        "obj_hide" | "trig_hide" => ItemChange::Show(false),
        "env_shade" | "obj_shade" => arguments.shade()?,
        "env_texswap" => ItemChange::Retexture(arguments.text(1)?),
        "obj_create" | "ai2_spawn" | "ai2_spawnall" | "chr_create" | "powerup_spawn" | "weapon_spawn" => {
            ItemChange::Create(true)
        }
        "restore_game" => ItemChange::Restore,
        "playback" | "chr_playback" => ItemChange::Film {
            name: arguments.text(1)?,
            stays: arguments.text(2).is_some_and(|mode| &*mode == "fromhere"),
        },
        "obj_kill" | "chr_delete" => ItemChange::Create(false),
        "env_anim" => ItemChange::Play(None),
        "env_setanim" => ItemChange::Play(Some(arguments.text(1)?)),
        "door_lock" | "door_unlock" => ItemChange::Lock(command == "door_lock"),
        "door_jam" | "door_unjam" => ItemChange::Jam(command == "door_jam"),
        "door_open" | "door_close" => ItemChange::Open(command == "door_open"),
        "console_activate" | "trig_activate" | "turret_activate" => ItemChange::Activate(true),
        "console_deactivate" | "trig_deactivate" | "turret_deactivate" => ItemChange::Activate(false),
        "trigvolume_enable" => ItemChange::Activate(arguments.switch(1)?),
        "console_reset" | "trig_reset" | "turret_reset" | "trigvolume_reset" => ItemChange::Reset,
        "trig_speed" => ItemChange::Speed(arguments.get(1)?.number()? as f32),
        "chr_teleport" => ItemChange::Teleport { flag: arguments.whole(1)? },
        "ai2_dopath" => ItemChange::Patrol(arguments.text(1)?),
        "particle" => particle_verb(values).map_or(ItemChange::None, ItemChange::Command),
        _ => return None,
    };
    Some(ScriptEffect { subject, change })
}

impl CommandTarget {
    pub fn is_a_character(&self) -> bool {
        matches!(self, Self::Numbered(NumberedKind::Character, _) | Self::Named(NamedKind::Character, _))
    }

    pub fn is_every_device(&self) -> bool {
        matches!(self, Self::Numbered(NumberedKind::Door | NumberedKind::Console, ids) if *ids.start() == EVERY_ID)
    }
}

impl std::fmt::Display for CommandTarget {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let noun = |kind: &dyn std::fmt::Debug| format!("{kind:?}").to_lowercase();
        match self {
            Self::Named(kind, name) => write!(f, "{} {name}", noun(kind)),
            Self::EveryCharacter => f.write_str("character"),
            Self::Spawn(Spawn { kind, class, flag }) => write!(f, "{} {class} at flag {flag}", noun(kind)),
            Self::Numbered(kind, ids) => {
                let of_quads = if *kind == NumberedKind::Quad { " with the script id" } else { "" };
                write!(f, "{}{of_quads} {}", noun(kind), ids.start())?;
                if ids.start() == ids.end() { Ok(()) } else { write!(f, " to {}", ids.end()) }
            }
        }
    }
}

/// The verb among the arguments of `particle`, of which the first is the tag.
pub fn particle_verb(values: &[Option<ScriptValue>]) -> Option<ParticleVerb> {
    ParticleVerb::parse(values.iter().skip(1).flatten().filter_map(ScriptValue::text))
}
