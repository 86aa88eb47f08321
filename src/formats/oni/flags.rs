//! The bits of a quad's flag word.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct QuadFlags: u32 {
        const DOOR_FRAME = 0x1;
        const GHOST = 0x2;
        const STAIRS_UP = 0x4;
        const STAIRS_DOWN = 0x8;
        const STAIRS = 0x10;
        const JELLO = 0x20;
        const TRIANGLE = 0x40;
        const TRANSPARENT = 0x80;
        const FLASH = 0x100;
        const TWO_SIDED = 0x200;
        const TRIGGER = 0x400;
        const NO_COLLISION = 0x800;
        const FLASH_STATE = 0x1000;
        const INVISIBLE = 0x2000;
        const NO_OBJECT_COLLISION = 0x4000;
        const NO_CHARACTER_COLLISION = 0x8000;
        const NO_OCCLUSION = 0x1_0000;
        const DANGER = 0x2_0000;
        const HIDDEN = 0x4_0000;
        const FLOOR = 0x8_0000;
        const WALL = 0x10_0000;
        const BREAKABLE = 0x20_0000;
        const GRID_IGNORE = 0x40_0000;
        const NO_DECALS = 0x80_0000;
        const FURNITURE = 0x100_0000;
        const PROJECTION_1 = 0x200_0000;
        const PROJECTION_2 = 0x400_0000;
        const SOUND_PASSES = 0x800_0000;
        const IMPASSABLE = 0x1000_0000;
    }
}

impl QuadFlags {
    pub const STAIR_ENDS: Self = Self::STAIRS_UP.union(Self::STAIRS_DOWN);
    pub const PORTAL: Self = Self::GHOST.union(Self::STAIR_ENDS);
    pub const UNSEEN: Self = Self::INVISIBLE.union(Self::HIDDEN);
    /// ComputeVis leaves these out: 0x4200f.
    pub const UNDRAWN: Self = Self::DOOR_FRAME.union(Self::PORTAL).union(Self::UNSEEN);
    /// These never face away: 0x2a0.
    pub const BOTH_SIDES: Self = Self::JELLO.union(Self::TRANSPARENT).union(Self::TWO_SIDED);
    /// The engine's rays go through these: 0x520a0.
    pub const SEE_THROUGH: Self = Self::JELLO.union(Self::TRANSPARENT).union(Self::NO_OCCLUSION).union(Self::UNSEEN);

    /// The names as users type them, such as `two-sided`.
    pub fn names(self) -> impl Iterator<Item = String> {
        self.iter_names().map(|(name, _)| name.to_ascii_lowercase().replace('_', "-"))
    }

    /// A hex mask, or a name in any case and with any separators.
    pub fn parse_one(text: &str) -> Option<Self> {
        let squeeze = |name: &str| name.to_ascii_lowercase().replace(['-', '_', ' '], "");
        let wanted = squeeze(text);
        let alias = match wanted.as_str() {
            "door" => Some(Self::DOOR_FRAME),
            "floorlike" => Some(Self::FLOOR),
            "walllike" => Some(Self::WALL),
            "breakableglass" => Some(Self::BREAKABLE),
            _ => None,
        };
        let named = || Self::all().iter_names().find(|(name, _)| squeeze(name) == wanted).map(|(_, flag)| flag);
        let mask = || u32::from_str_radix(wanted.strip_prefix("0x")?, 16).ok().map(Self::from_bits_retain);
        alias.or_else(named).or_else(mask)
    }
}
