//! The fields of each kind of placed object, in the order in which they are stored.
//!
//! Loading, the inspector, the edits file and the XML all go by this table. The names are those of OniSplit's XML.

use super::entries::EntryTable;
use super::names::*;
use super::storage::{Spec, Storage, unsigned};
use crate::formats::fields::Reference::{Class, Function, Id, OwnId, Texture};
use crate::formats::fields::{ClassKind, IdSpace, Names};
use crate::formats::limits;
use crate::formats::oni::instance_file::Tag;

pub struct RecordKind {
    pub tag: &'static [u8; 4],
    /// What follows `BINACJBO` in the name of the kind's collection.
    pub collection: &'static str,
    specs: &'static [Spec],
    /// The fields of a new record that are not zero.
    pub defaults: &'static [(&'static str, &'static str)],
}

#[rustfmt::skip]
pub const KINDS: [RecordKind; 16] = [
    kind(b"CHAR", "Character", CHARACTER, &[
        ("Team", "Syndicate"), ("AmmoPercentage", "100"), ("Alert.JobStart", "Low"), ("Alert.Investigate", "Medium"),
        ("Pursuit.StrongUnseen", "Look"), ("Pursuit.WeakUnseen", "Forget"), ("Pursuit.StrongSeen", "Look"),
        ("Pursuit.WeakSeen", "Look"),
    ]),
    kind(b"CMBT", "Combat", COMBAT, &[]),
    kind(b"CONS", "Console", CONSOLE, &[]),
    kind(b"DOOR", "Door", DOOR, &[]),
    kind(b"FLAG", "Flag", FLAG, &[("Color", "255 255 255")]),
    kind(b"FURN", "Furniture", FURNITURE, &[]),
    kind(b"MELE", "Melee Profile", MELEE, &[]),
    kind(b"NEUT", "Neutral", TALK, &[]),
    kind(b"PART", "Particle", PARTICLE, &[("DecalScale", "1 1")]),
    kind(b"PATR", "Patrol Path", PATH, &[]),
    kind(b"PWRU", "PowerUp", &[choice("Class", POWER_UPS)], &[("Class", "Ammo")]),
    kind(b"SNDG", "Sound", SPHERE_SOUND, &[(SHAPE, "Sphere"), ("Volume", "1"), ("Pitch", "1")]),
    kind(b"TRGV", "Trigger Volume", VOLUME, &[("Teams", "255"), ("Size", "20 20 20")]),
    kind(b"TRIG", "Trigger", TRIGGER, &[]),
    kind(b"TURR", "Turret", TURRET, &[]),
    kind(b"WEAP", "Weapon", &[class(32, ClassKind::Weapon)], &[]),
];

/// The tag and the object's id come first.
const HEADER: &[Spec] =
    &[padding(8), flags("Header.Flags", 4, OBJECT_FLAGS), floats("Position", 3), floats("Rotation", 3)];

#[rustfmt::skip]
const CHARACTER: &[Spec] = &[
    flags("Flags", 4, CHARACTER_FLAGS), class(64, ClassKind::Character), text("Name", 32),
    text("Weapon", 64).naming(Class(ClassKind::Weapon)),
    function("Scripts.Spawn"), function("Scripts.Die"), function("Scripts.Combat"), function("Scripts.Alarm"),
    function("Scripts.Hurt"), function("Scripts.Defeated"), function("Scripts.OutOfAmmo"), function("Scripts.NoPath"),
    long("AdditionalHealth"), choice("Job.Type", JOBS), short("Job.PatrolPathId").naming(Id(IdSpace::Path)),
    short("Behaviors.CombatId").naming(Id(IdSpace::Combat)), short("Behaviors.MeleeId").naming(Id(IdSpace::Melee)),
    short("Behaviors.NeutralId").naming(Id(IdSpace::Talk)),
    short("Inventory.Ammo.Use"), short("Inventory.Ammo.Drop"),
    short("Inventory.EnergyCell.Use"), short("Inventory.EnergyCell.Drop"),
    short("Inventory.Hypo.Use"), short("Inventory.Hypo.Drop"),
    short("Inventory.Shield.Use"), short("Inventory.Shield.Drop"),
    short("Inventory.Invisibility.Use"), short("Inventory.Invisibility.Drop"), padding(4),
    choice("Team", TEAMS), long("AmmoPercentage"),
    choice("Alert.Initial", ALERTS), choice("Alert.Minimal", ALERTS), choice("Alert.JobStart", ALERTS),
    choice("Alert.Investigate", ALERTS), long("AlarmGroups"),
    choice("Pursuit.StrongUnseen", PURSUITS), choice("Pursuit.WeakUnseen", PURSUITS),
    choice("Pursuit.StrongSeen", PURSUITS), choice("Pursuit.WeakSeen", PURSUITS), choice("Pursuit.Lost", LOST_PURSUITS),
];

#[rustfmt::skip]
const COMBAT: &[Spec] = &[
    text("Name", 64), long("CombatId").naming(OwnId(IdSpace::Combat)),
    choice("Behaviors.LongRange", COMBAT_BEHAVIOURS), choice("Behaviors.MediumRange", COMBAT_BEHAVIOURS),
    choice("Behaviors.ShortRange", COMBAT_BEHAVIOURS), choice("Behaviors.MediumRetreat", COMBAT_BEHAVIOURS),
    choice("Behaviors.LongRetreat", COMBAT_BEHAVIOURS),
    float("Combat.MediumRange"), choice("Combat.MeleeOverride", MELEE_OVERRIDES),
    choice("Combat.NoGunBehavior", UNARMED_BEHAVIOURS), float("Combat.ShortRange"), float("Combat.PursuitDistance"),
    long("Panic.Hurt"), long("Panic.GunFire"), long("Panic.Melee"), long("Panic.Sight"),
    float("Alarm.SearchDistance"), float("Alarm.EnemyIgnoreDistance"), float("Alarm.EnemyAttackDistance"),
    long("Alarm.DamageThreshold"), long("Alarm.FightTimer"),
];

/// The techniques that follow are kept as bytes.
#[rustfmt::skip]
const MELEE: &[Spec] = &[
    long("MeleeId").naming(OwnId(IdSpace::Melee)), text("Name", 64),
    text("CharacterClass", 64).naming(Class(ClassKind::Character)), long("Notice"),
    long("Dodge.Base"), long("Dodge.Extra"), long("Dodge.ExtraDamageThreshold"),
    long("BlockSkill.Single"), long("BlockSkill.Group"),
    float("NotBlocked"), float("MustChangeStance"), float("BlockedButUnblockable"), float("BlockedButHasStagger"),
    float("BlockedButHasBlockstun"), float("Blocked"), float("ThrowDanger"),
    short("DazedMinFrames"), short("DazedMaxFrames"),
];

#[rustfmt::skip]
const TALK: &[Spec] = &[
    text("Name", 32), short("NeutralId").naming(OwnId(IdSpace::Talk)), count(2), flags("Flags", 4, TALK_FLAGS),
    float("Ranges.Trigger"), float("Ranges.Talk"), float("Ranges.Follow"), float("Ranges.Enemy"),
    text("Speech.Trigger", 32), text("Speech.Abort", 32), text("Speech.Enemy", 32), function("Script.AfterTalk"),
    text("Rewards.WeaponClass", 32).naming(Class(ClassKind::Weapon)),
    byte("Rewards.Ammo"), byte("Rewards.EnergyCell"), byte("Rewards.Hypo"), flags("Rewards.Other", 1, TALK_ITEMS),
    spec("DialogLines", Storage::Entries(&LINES)),
];

#[rustfmt::skip]
const CONSOLE: &[Spec] = &[
    class(63, ClassKind::Console), short("ConsoleId").naming(OwnId(IdSpace::Console)), flags("Flags", 2, CONSOLE_FLAGS),
    texture("InactiveTexture"), texture("ActiveTexture"), texture("TriggeredTexture"), count(2), EVENT_LIST,
];

#[rustfmt::skip]
const DOOR: &[Spec] = &[
    class(63, ClassKind::Door), short("DoorId").naming(OwnId(IdSpace::Door)), short("KeyId"),
    flags("Flags", 2, DOOR_FLAGS), floats("Center", 3), float("SquaredActivationRadius"),
    texture("Texture1"), texture("Texture2"), count(2), EVENT_LIST,
];

#[rustfmt::skip]
const TRIGGER: &[Spec] = &[
    class(63, ClassKind::Trigger), short("TriggerId").naming(OwnId(IdSpace::Trigger)), flags("Flags", 2, TRIGGER_FLAGS),
    spec("LaserColor", Storage::Colour), float("StartPosition"), float("Speed"),
    short("EmitterCount"), short("TimeOn"), short("TimeOff"), count(2), EVENT_LIST,
];

#[rustfmt::skip]
const TURRET: &[Spec] = &[
    class(63, ClassKind::Turret), short("TurretId").naming(OwnId(IdSpace::Turret)), flags("Flags", 2, TURRET_FLAGS),
    padding(36), flags("TargetedTeams", 4, TEAM_BITS),
];

const FLAG: &[Spec] = &[
    spec("Color", Storage::Colour),
    short("Prefix"),
    short("FlagId").naming(OwnId(IdSpace::Flag)),
    text("Notes", 128),
];

const FURNITURE: &[Spec] = &[class(32, ClassKind::Furniture), text("Particle", 48)];

const PARTICLE: &[Spec] =
    &[class(64, ClassKind::Particle), text("Tag", 48), flags("Flags", 2, PARTICLE_FLAGS), floats("DecalScale", 2)];

#[rustfmt::skip]
const PATH: &[Spec] = &[
    text("Name", 32), count(4), short("PatrolId").naming(OwnId(IdSpace::Path)), short("ReturnToNearest"),
    spec("Points", Storage::Entries(&STEPS)),
];

#[rustfmt::skip]
const VOLUME: &[Spec] = &[
    text("Name", 63), function("Scripts.Entry"), function("Scripts.Inside"), function("Scripts.Exit"),
    flags("Teams", 1, TEAM_BITS), padding(3), floats("Size", 3),
    long("TriggerVolumeId").naming(OwnId(IdSpace::Volume)), long("ParentId").naming(Id(IdSpace::Volume)),
    text("Notes", 128), flags("Flags", 4, VOLUME_FLAGS),
];

/// The field that says which of the two layouts a sound has. The XML has no element for it.
pub const SHAPE: &str = "Shape";
/// The extent that a sound gets when it takes a shape.
pub const SHAPE_DEFAULTS: [(u32, &[f32]); 2] = [(BOX, &[-20.0, 0.0, -20.0, 20.0, 30.0, 20.0]), (SPHERE, &[20.0, 60.0])];

#[rustfmt::skip]
const BOX_SOUND: &[Spec] = &[
    class(32, ClassKind::Sound), choice(SHAPE, SHAPES), floats("Box.Min", 3), floats("Box.Max", 3),
    float("Volume"), float("Pitch"),
];

#[rustfmt::skip]
const SPHERE_SOUND: &[Spec] = &[
    class(32, ClassKind::Sound), choice(SHAPE, SHAPES), float("Sphere.MinRadius"), float("Sphere.MaxRadius"),
    float("Volume"), float("Pitch"), padding(16),
];

const EVENT_LIST: Spec = spec("Events", Storage::Entries(&EVENTS));

#[rustfmt::skip]
pub const EVENTS: EntryTable = EntryTable { tag: "event", plural: "events", code_size: 2, most: limits::EVENTS, kinds: &[
    ("None", &[]),
    ("Script", &[function("Function")]),
    ("ActivateTurret", &[target(IdSpace::Turret)]), ("DeactivateTurret", &[target(IdSpace::Turret)]),
    ("ActivateConsole", &[target(IdSpace::Console)]), ("DeactivateConsole", &[target(IdSpace::Console)]),
    ("ActivateAlarm", &[short("TargetId")]), ("DeactivateAlaram", &[short("TargetId")]),
    ("ActivateTrigger", &[target(IdSpace::Trigger)]), ("DeactivateTrigger", &[target(IdSpace::Trigger)]),
    ("LockDoor", &[target(IdSpace::Door)]), ("UnlockDoor", &[target(IdSpace::Door)]),
]};

const FLAG_ID: Spec = short("FlagId").naming(Id(IdSpace::Flag));

#[rustfmt::skip]
pub const STEPS: EntryTable = EntryTable { tag: "step", plural: "steps", code_size: 4, most: limits::PATROL_STEPS, kinds: &[
    ("MoveToFlag", &[FLAG_ID]),
    ("Stop", &[]),
    ("Pause", &[long("Frames")]),
    ("LookAtFlag", &[FLAG_ID]),
    ("LookAtPoint", &[float("X"), float("Y"), float("Z")]),
    ("MoveAndFaceFlag", &[FLAG_ID]),
    ("Loop", &[]),
    ("MovementMode", &[choice("Mode", GAITS)]),
    ("MoveToPoint", &[float("X"), float("Y"), float("Z")]),
    ("LockFacing", &[choice("Facing", FACINGS)]),
    ("MoveThroughFlag", &[FLAG_ID, float("Distance")]),
    ("MoveThroughPoint", &[float("X"), float("Y"), float("Z"), float("Distance")]),
    ("StopLooking", &[]),
    ("FreeFacing", &[]),
    ("GlanceAtFlagFor", &[FLAG_ID, long("Frames")]),
    ("MoveNearFlag", &[FLAG_ID, float("Distance")]),
    // The index counts from 0.
    ("LoopFrom", &[long("Index")]),
    ("Scan", &[short("Frames"), float("Rotation")]),
    ("StopScanning", &[]),
    ("MoveToFlagLookAndWait", &[short("Frames"), FLAG_ID, float("Rotation")]),
    ("CallScript", &[short("ScriptId")]),
    ("ForkScript", &[short("ScriptId")]),
    ("IgnorePlayer", &[spec("Value", Storage::Choice(1, NO_OR_YES))]),
    ("FaceToFlagAndFire", &[FLAG_ID, short("Frames"), float("Spread")]),
]};

#[rustfmt::skip]
const LINES: EntryTable = EntryTable { tag: "line", plural: "lines", code_size: 0, most: limits::EVENTS, kinds: &[
    ("DialogLine", &[flags("Flags", 2, LINE_FLAGS), padding(2), short("Anim"), short("OtherAnim"), text("SpeechName", 32)]),
]};

impl RecordKind {
    pub fn of(tag: Tag) -> Option<&'static Self> {
        const { &KINDS }.iter().find(|kind| Tag::new(kind.tag) == tag)
    }
}

/// The fields of a record that has this tag and these bytes. An unknown kind has only the header's.
pub(super) fn specs(tag: Tag, record: &[u8]) -> impl Iterator<Item = &'static Spec> + use<> {
    let shape_offset = HEADER.iter().chain(&BOX_SOUND[..1]).map(|spec| spec.storage.size()).sum();
    let is_box = tag == Tag::new(b"SNDG") && record.get(shape_offset..).map(unsigned) == Some(BOX);
    let own = if is_box { BOX_SOUND } else { RecordKind::of(tag).map_or(&[][..], |kind| kind.specs) };
    HEADER.iter().chain(own)
}

const fn kind(
    tag: &'static [u8; 4],
    collection: &'static str,
    specs: &'static [Spec],
    defaults: &'static [(&'static str, &'static str)],
) -> RecordKind {
    RecordKind { tag, collection, specs, defaults }
}

const fn spec(name: &'static str, storage: Storage) -> Spec {
    Spec { name, storage, refers_to: None }
}

/// Declares the short forms in which the table's rows are written.
macro_rules! rows {
    ($($row:ident($($argument:ident: $kind:ty),+) = $spec:expr;)+) => {$(
        const fn $row($($argument: $kind),+) -> Spec {
            $spec
        }
    )+};
}

rows! {
    padding(size: usize) = spec("", Storage::Padding(size));
    count(size: usize) = spec("", Storage::Count(size));
    byte(name: &'static str) = spec(name, Storage::Integer(1));
    short(name: &'static str) = spec(name, Storage::Integer(2));
    long(name: &'static str) = spec(name, Storage::Integer(4));
    float(name: &'static str) = floats(name, 1);
    floats(name: &'static str, count: usize) = spec(name, Storage::Floats(count));
    text(name: &'static str, size: usize) = spec(name, Storage::Text(size));
    choice(name: &'static str, names: Names) = spec(name, Storage::Choice(4, names));
    flags(name: &'static str, size: usize, names: Names) = spec(name, Storage::Flags(size, names));
    class(size: usize, kind: ClassKind) = text("Class", size).naming(Class(kind));
    function(name: &'static str) = text(name, 32).naming(Function);
    texture(name: &'static str) = text(name, 63).naming(Texture);
    target(space: IdSpace) = short("TargetId").naming(Id(space));
}
