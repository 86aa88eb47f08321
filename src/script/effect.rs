//! The commands that bear on a level: what each one names, and what it does to that.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::formats::bsl::syntax::Value;

/// What a command's argument stands for. Ids can repeat, and then mean every match.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Numbered(Numbered, RangeInclusive<i32>),
    Named(Named, Arc<str>),
    /// All that have a record of their own, and not those that `chr_create` makes.
    EveryCharacter,
    Spawn(Spawn),
}

/// An item that a script makes at a flag.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spawn {
    pub kind: ItemKind,
    pub class: Arc<str>,
    pub flag: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ItemKind {
    PowerUp,
    Weapon,
}

/// As the id of a door or a console, it stands for all of them.
pub const EVERY_ID: i32 = 0xffff;

/// Their names start as those of the commands for a character do, but their first argument is something else.
const NOT_FOR_A_CHARACTER: [&str; 12] = [
    "ai2_allpassive",
    "ai2_debug_",
    "ai2_findconnections",
    "ai2_pathdebugsquare",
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
pub enum Numbered {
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
pub enum Named {
    Character,
    Volume,
    Patrol,
    Particle,
    Animation,
    Texture,
    Film,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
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
}

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub subject: Subject,
    pub change: Change,
}

/// The arguments of a command. `None` is one whose value is not known without running it.
#[derive(Clone, Copy)]
struct Arguments<'a>(&'a [Option<Value>]);

impl Arguments<'_> {
    fn get(&self, index: usize) -> Option<&Value> {
        self.0.get(index)?.as_ref()
    }

    fn whole(self, index: usize) -> Option<i32> {
        self.get(index)?.whole()
    }

    fn switch(self, index: usize) -> Option<bool> {
        Some(self.get(index)?.number()? != 0.0)
    }

    fn name(self, index: usize) -> Option<Arc<str>> {
        if let Value::Text(text) = self.get(index)? { Some(text.clone()) } else { None }
    }

    fn one(self, kind: Numbered, index: usize) -> Option<Subject> {
        self.whole(index).map(|id| Subject::Numbered(kind, id..=id))
    }

    /// The first one or two, in either order.
    fn range(self, kind: Numbered) -> Option<Subject> {
        let first = self.whole(0)?;
        let second = if self.0.len() > 1 { self.whole(1)? } else { first };
        Some(Subject::Numbered(kind, first.min(second)..=first.max(second)))
    }

    fn named(self, kind: Named, index: usize) -> Option<Subject> {
        self.name(index).map(|name| Subject::Named(kind, name))
    }

    fn who(self) -> Option<Subject> {
        self.named(Named::Character, 0).or_else(|| self.one(Numbered::Character, 0))
    }

    fn spawn(self, kind: ItemKind) -> Option<Subject> {
        Some(Subject::Spawn(Spawn { kind, class: self.name(0)?, flag: self.whole(1)? }))
    }

    fn shade(self) -> Option<Change> {
        let channel = |index| Some((self.get(index)?.number()?.clamp(0.0, 1.0) * 255.0).round() as u8);
        Some(Change::Shade([channel(2)?, channel(3)?, channel(4)?]))
    }
}

/// What a command acts on.
pub fn subject_of(command: &str, arguments: &[Option<Value>]) -> Option<Subject> {
    let arguments = Arguments(arguments);
    match command.trim_end_matches("_block") {
        "env_show" | "env_texswap" => arguments.one(Numbered::Quad, 0),
        "env_shade" | "env_broken" => arguments.range(Numbered::Quad),
        "obj_create" | "obj_kill" | "obj_show" | "obj_hide" | "obj_shade" | "env_anim" => {
            arguments.range(Numbered::Object)
        }
        "env_setanim" => arguments.one(Numbered::Object, 0),
        "door_lock" | "door_unlock" | "door_jam" | "door_unjam" | "door_open" | "door_close" => {
            arguments.one(Numbered::Door, 0)
        }
        "console_deactivate" if arguments.0.is_empty() => {
            Some(Subject::Numbered(Numbered::Console, EVERY_ID..=EVERY_ID))
        }
        "console_activate" | "console_deactivate" | "console_reset" => arguments.one(Numbered::Console, 0),
        "turret_activate" | "turret_deactivate" | "turret_reset" => arguments.one(Numbered::Turret, 0),
        "trig_activate" | "trig_deactivate" | "trig_reset" | "trig_hide" | "trig_show" | "trig_speed" => {
            arguments.one(Numbered::Trigger, 0)
        }
        "trigvolume_enable" | "trigvolume_reset" => arguments.named(Named::Volume, 0),
        "trigvolume_count" | "trigvolume_kill" | "trigvolume_corpse" => arguments.one(Numbered::Volume, 0),
        "ai2_spawn" => arguments.named(Named::Character, 0),
        "chr_create" => arguments.one(Numbered::Character, 0),
        "chr_delete" | "chr_teleport" | "ai2_dopath" | "playback" | "chr_playback" => arguments.who(),
        "restore_game" => Some(Subject::Numbered(Numbered::Character, 0..=0)),
        "ai2_spawnall" => Some(Subject::EveryCharacter),
        "powerup_spawn" => arguments.spawn(ItemKind::PowerUp),
        "weapon_spawn" => arguments.spawn(ItemKind::Weapon),
        _ if NOT_FOR_A_CHARACTER.iter().any(|start| command.starts_with(start)) => None,
        "particle" => arguments.named(Named::Particle, 0),
        _ if command.starts_with("ai2_") || command.starts_with("chr_") => arguments.named(Named::Character, 0),
        _ => None,
    }
}

/// What else it names.
pub fn object_of(command: &str, arguments: &[Option<Value>]) -> Option<Subject> {
    let arguments = Arguments(arguments);
    match command.trim_end_matches("_block") {
        "env_texswap" => arguments.named(Named::Texture, 1),
        "env_setanim" | "cm_anim" | "chr_envanim" => arguments.named(Named::Animation, 1),
        "cm_interpolate" => arguments.named(Named::Animation, 0),
        "chr_teleport" | "powerup_spawn" | "weapon_spawn" => arguments.one(Numbered::Flag, 1),
        "playback" | "chr_playback" => arguments.named(Named::Film, 1),
        // Flag 0 switches the compass off.
        "target_set" if arguments.whole(0) != Some(0) => arguments.one(Numbered::Flag, 0),
        "ai2_dopath" => arguments.named(Named::Patrol, 1),
        _ => None,
    }
}

/// `None` for a command that changes nothing here, or that got a string for a number or a number for a name.
pub fn effect_of(command: &str, values: &[Option<Value>]) -> Option<Effect> {
    let (subject, arguments) = (subject_of(command, values)?, Arguments(values));
    let change = match command.trim_end_matches("_block") {
        "env_show" => Change::Show(arguments.switch(1)?),
        "obj_show" | "trig_show" => Change::Show(true),
        "obj_hide" | "trig_hide" => Change::Show(false),
        "env_shade" | "obj_shade" => arguments.shade()?,
        "env_texswap" => Change::Retexture(arguments.name(1)?),
        "obj_create" | "ai2_spawn" | "ai2_spawnall" | "chr_create" | "powerup_spawn" | "weapon_spawn" => {
            Change::Create(true)
        }
        "restore_game" => Change::Restore,
        "playback" | "chr_playback" => {
            Change::Film { name: arguments.name(1)?, stays: arguments.name(2).is_some_and(|mode| &*mode == "fromhere") }
        }
        "obj_kill" | "chr_delete" => Change::Create(false),
        "env_anim" => Change::Play(None),
        "env_setanim" => Change::Play(Some(arguments.name(1)?)),
        "door_lock" | "door_unlock" => Change::Lock(command == "door_lock"),
        "door_jam" | "door_unjam" => Change::Jam(command == "door_jam"),
        "door_open" | "door_close" => Change::Open(command == "door_open"),
        "console_activate" | "trig_activate" | "turret_activate" => Change::Activate(true),
        "console_deactivate" | "trig_deactivate" | "turret_deactivate" => Change::Activate(false),
        "trigvolume_enable" => Change::Activate(arguments.switch(1)?),
        "console_reset" | "trig_reset" | "turret_reset" | "trigvolume_reset" => Change::Reset,
        "trig_speed" => Change::Speed(arguments.get(1)?.number()? as f32),
        "chr_teleport" => Change::Teleport { flag: arguments.whole(1)? },
        "ai2_dopath" => Change::Patrol(arguments.name(1)?),
        "particle" => match values.iter().skip(1).flatten().filter_map(Value::text).find(|&word| word != "do")? {
            "start" | "create" => Change::Activate(true),
            "stop" | "kill" => Change::Activate(false),
            "reset" => Change::Reset,
            _ => Change::None,
        },
        _ => return None,
    };
    Some(Effect { subject, change })
}

impl Subject {
    pub fn is_every_device(&self) -> bool {
        matches!(self, Self::Numbered(Numbered::Door | Numbered::Console, ids) if *ids.start() == EVERY_ID)
    }
}

impl std::fmt::Display for Subject {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let noun = |kind: &dyn std::fmt::Debug| format!("{kind:?}").to_lowercase();
        match self {
            Self::Named(kind, name) => write!(f, "{} {name}", noun(kind)),
            Self::EveryCharacter => f.write_str("character"),
            Self::Spawn(Spawn { kind, class, flag }) => write!(f, "{} {class} at flag {flag}", noun(kind)),
            Self::Numbered(kind, ids) => {
                let of_quads = if *kind == Numbered::Quad { " with the script id" } else { "" };
                write!(f, "{}{of_quads} {}", noun(kind), ids.start())?;
                if ids.start() == ids.end() { Ok(()) } else { write!(f, " to {}", ids.end()) }
            }
        }
    }
}
