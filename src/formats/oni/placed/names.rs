//! The names of stored numbers and bits. They are spelled as OniSplit spells them, slips included, since modders know
//! them from its XML.

use crate::formats::fields::Names;

const fn letters(text: &[u8; 4]) -> u32 {
    u32::from_le_bytes(*text)
}

pub const BOX: u32 = letters(b"EMLV");
pub const SPHERE: u32 = letters(b"RHPS");

pub const OBJECT_FLAGS: Names = &[("Locked", 0x1), ("PlacedInGame", 0x2), ("Temporary", 0x4), ("Gunk", 0x8)];

pub const CHARACTER_FLAGS: Names = &[
    ("IsPlayer", 0x1), ("RandomCostume", 0x2), ("NotInitiallyPresent", 0x4), ("NonCombatant", 0x8),
    ("CanSpawnMultiple", 0x10), ("Spawned", 0x20), ("Unkillable", 0x40), ("InfiniteAmmo", 0x80), ("Omniscient", 0x100),
    ("HasLSI", 0x200), ("Boss", 0x400), ("UpgradeDifficulty", 0x800), ("NoAutoDrop", 0x1000),
];
pub const TEAMS: Names = &[
    ("Konoko", 0), ("TCTF", 1), ("Syndicate", 2), ("Neutral", 3), ("SecurityGuard", 4), ("RogueKonoko", 5),
    ("Switzerland", 6), ("SyndicateAccessory", 7),
];
pub const TEAM_BITS: Names = &[
    ("Konoko", 0x1), ("TCTF", 0x2), ("Syndicate", 0x4), ("Neutral", 0x8), ("SecurityGuard", 0x10),
    ("RogueKonoko", 0x20), ("Switzerland", 0x40), ("SyndicateAccessory", 0x80),
];
pub const JOBS: Names = &[
    ("None", 0), ("Idle", 1), ("Guard", 2), ("Patrol", 3), ("TeamBatle", 4), ("Combat", 5), ("Melee", 6), ("Alarm", 7),
    ("Neutral", 8), ("Panic", 9),
];
pub const ALERTS: Names = &[("Lull", 0), ("Low", 1), ("Medium", 2), ("High", 3), ("Combat", 4)];
pub const PURSUITS: Names = &[
    ("None", 0), ("Forget", 1), ("GoTo", 2), ("Wait", 3), ("Look", 4), ("Move", 5), ("Hunt", 6), ("Glanc", 7),
];
pub const LOST_PURSUITS: Names = &[("ReturnToJob", 0), ("KeepLooking", 1), ("FindAlarm", 2)];

pub const COMBAT_BEHAVIOURS: Names = &[
    ("None", 0), ("Stare", 1), ("HoldAndFire", 2), ("FiringCharge", 3), ("Melee", 4), ("BarabasShoot", 5),
    ("BarabasAdvance", 6), ("BarabasMelee", 7), ("SuperNinjaFireball", 8), ("SuperNinjaAdvance", 9),
    ("SuperNinjaMelee", 10), ("RunForAlarm", 11), ("MutantMuroMelee", 12), ("MuroThunderbolt", 13),
];
pub const MELEE_OVERRIDES: Names = &[
    ("None", 0), ("IfPunched", 1), ("Cancelled", 2), ("ShortRange", 3), ("MediumRange", 4), ("AlwaysMelee", 5),
];
pub const UNARMED_BEHAVIOURS: Names = &[("Melee", 0), ("Retreat", 1), ("RunForAlarm", 2)];
pub const TALK_FLAGS: Names = &[("NoResume", 0x1), ("NoResumeAfterGive", 0x2), ("Uninterruptible", 0x4)];
pub const TALK_ITEMS: Names = &[("Shield", 0x1), ("Invisibility", 0x2), ("LSI", 0x4)];
pub const LINE_FLAGS: Names = &[("IsPlayer", 0x1), ("GiveItems", 0x2), ("AnimOnce", 0x4), ("OtherAnimOnce", 0x8)];

pub const CONSOLE_FLAGS: Names = &[("InitialActive", 0x8), ("Punch", 0x20), ("IsAlarm", 0x40)];
pub const DOOR_FLAGS: Names = &[
    ("InitialLocked", 0x1), ("InDoorFrame", 0x4), ("Manual", 0x10), ("DoubleDoor", 0x80), ("Mirror", 0x100),
    ("OneWay", 0x200), ("Reverse", 0x400), ("Jammed", 0x800), ("InitialOpen", 0x1000),
];
pub const TRIGGER_FLAGS: Names = &[("InitialActive", 0x8), ("ReverseAnim", 0x10), ("PingPong", 0x20)];
pub const TURRET_FLAGS: Names = &[("InitialActive", 0x2)];
pub const PARTICLE_FLAGS: Names = &[("NotInitiallyCreated", 0x2)];
pub const VOLUME_FLAGS: Names = &[
    ("OneTimeEnter", 0x1), ("OneTimeInside", 0x2), ("OneTimeExit", 0x4), ("EnterDisabled", 0x8),
    ("InsideDisabled", 0x10), ("ExitDisabled", 0x20), ("Disabled", 0x40), ("PlayerOnly", 0x80),
];
pub const POWER_UPS: Names = &[
    ("Ammo", letters(b"AMMB")), ("EnergyCell", letters(b"AMME")), ("Hypo", letters(b"HYPO")),
    ("Shield", letters(b"SHLD")), ("Invisibility", letters(b"INVI")), ("LSI", letters(b"ALSI")),
];
pub const SHAPES: Names = &[("Box", BOX), ("Sphere", SPHERE)];

pub const GAITS: Names = &[
    ("ByAlertLevel", 0), ("Stop", 1), ("Crouch", 2), ("Creep", 3), ("WalkNoAim", 4), ("Walk", 5), ("RunNoAim", 6),
    ("Run", 7),
];
/// OniSplit gives `Left` the number of `Backward`, so its last three names are each one too low.
pub const FACINGS: Names = &[("Forward", 0), ("Backward", 1), ("Left", 2), ("Right", 3), ("Stopped", 4)];
pub const NO_OR_YES: Names = &[("No", 0), ("Yes", 1)];
