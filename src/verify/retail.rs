//! What is known of the PC game's CD. The figures are those that OpenOni publishes, unless they are hearsay.

use crate::formats::oni::digest::Asset;

pub const LEVELS: [u32; 15] = [0, 1, 2, 3, 4, 6, 8, 9, 10, 11, 12, 13, 14, 18, 19];
pub const PROGRAM_BYTES: usize = 1_527_808;
pub const PROGRAM_CRC: u32 = 0xa822_3704;
pub const AKEV_HASH: u32 = 0x1f7a_d149;
pub const INSTANCES: usize = 155_232;

pub fn hash_of(asset: Asset) -> u32 {
    match asset {
        Asset::Texture => 0x69e0_2682,
        Asset::Mesh => 0x8d97_4ee1,
        Asset::RigidAnimation => 0x1f2b_ffdc,
        Asset::BodyAnimation => 0xa992_f7fd,
    }
}

#[rustfmt::skip]
pub const COUNTS: &[(&str, usize)] = &[
    ("levels", 14),
    ("instances", INSTANCES),
    ("level 0 instances", 9_347), ("level 0 placeholders", 43),
    ("level 1 instances", 9_356), ("level 1 placeholders", 39),
    ("level 8 instances", 13_501), ("level 8 placeholders", 73),
    ("level 19 instances", 12_633), ("level 19 placeholders", 79),

    ("quads", 450_921),
    ("quads with flag 0x1", 1_944), ("quads with flag 0x2", 2_587),
    ("quads with flag 0x4", 356), ("quads with flag 0x8", 356),
    ("quads with flag 0x40", 123_886), ("quads with flag 0x80", 7_072),
    ("quads with flag 0x2000", 19_882), ("quads with flag 0x40000", 0),
    ("ghosts in a leaf", 0), ("other quads in no leaf", 1_532),
    ("broken quads", 0), ("points that are nowhere", 6_770),

    ("TXMP", 8_918),
    ("TXMP of type 0", 1_197), ("TXMP of type 1", 2_576), ("TXMP of type 2", 7),
    ("TXMP of type 8", 65), ("TXMP of type 9", 5_073),
    ("TXMP with flags 0x1001", 5_052), ("TXMP with flags 0x154d", 1_255), ("TXMP with flags 0x1211", 353),
    ("TXMP without flag 0x1000", 0),
    ("M3GM", 37_862), ("M3GM with flags", 0), ("M3GM with lists of unequal length", 0),
    ("OBAN", 1_067), ("OBAN frames", 334_386), ("OBAN that loop", 37), ("OBAN that are local", 13),
    ("OBAN with flag 0x2, 0x4 or 0x8", 0), ("OBAN with ticks other than 80", 0),
    ("TRAM", 8_604), ("TRAM frames", 393_903), ("TRAM with other than 19 bones", 0),
    ("TRAM with keys of 16 bytes", 308), ("TRAM with keys of 6 bytes", 8_296),

    ("trigger volumes", 787), ("moving objects and door leaves", 912), ("players", 14),
    ("level 0 turret classes", 24), ("levels with turrets", 7), ("level 2 turrets", 7),
    ("level 1 corpses", 1), ("level 3 corpses", 17), ("level 12 corpses", 0),

    ("level 1 quads", 32_089), ("level 1 drawn quads", 30_555), ("level 1 breakable quads", 18),
    ("level 1 BNVs", 240), ("level 1 stair BNVs", 41), ("level 1 links", 528), ("level 1 blocked links", 32),
    ("level 1 doors", 97), ("level 1 doors without leaves", 0),
    ("level 1 consoles", 21), ("level 1 inactive consoles", 10),
    ("level 1 patrol paths", 63), ("level 1 patrol steps", 207),
    ("level 1 talk settings", 39), ("level 1 power-ups", 8), ("level 1 character classes", 29),
    ("level 1 characters at the start", 1), ("level 1 players who land at the known start", 1),
    ("level 1 known places in a BNV", 2),
];

/// Figures from the community's wiki and its copy of the scripts, which is not known to be the CD's.
#[rustfmt::skip]
pub const HEARSAY: &[(&str, usize)] = &[
    ("level 3 quads", 35_349),
    ("save points", 67), ("unknown calls", 14), ("syntax errors", 0),
    ("save points with nowhere for the player to stand", 0),
    ("level 1 functions", 175), ("level 2 functions", 90), ("level 3 functions", 81), ("level 4 functions", 70),
    ("level 6 functions", 113), ("level 8 functions", 141), ("level 9 functions", 87), ("level 10 functions", 96),
    ("level 11 functions", 64), ("level 12 functions", 123), ("level 13 functions", 103), ("level 14 functions", 107),
    ("level 18 functions", 130), ("level 19 functions", 115),
];

/// The player's feet in level 1.
pub const START: [f32; 3] = [-1101.0, -340.0, -126.3];
/// Two places in level 1, each of which is in a BNV.
pub const PLACES: [[f32; 3]; 2] = [[-1101.0, -339.0, -126.3], [48.0, 1.0, 10.0]];
