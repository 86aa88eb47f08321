//! A class of particles, with every name of a variable or a class turned into an index.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{ActionKind, ClassValue, DirectionKind, OffsetKind, ParticleEvent, RateKind, SpeedKind};

bitflags::bitflags! {
    /// The class's two words of flags, with the second in the high half.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ClassFlags: u64 {
        const OWN_Y_SCALE = 0x8;
        const MESH = 0x100;
        const HITS_WALLS = 0x200;
        const GROWS_WITH_SPEED = 0x800;
        const HAS_VELOCITY = 0x1000;
        const HAS_AXES = 0x2000;
        /// While it is locked to its link, it keeps the offset that it was born with.
        const KEEPS_OFFSET = 0x4000;
        /// It stays in the space of the moving object that its parent hangs from.
        const CAN_HANG = 0x8000;
        const OWN_FRAME = 0x4_0000;
        const OWN_CLOCK = 0x8_0000;
        const SKY = 0x10_0000 << 32;
        const UNSHADED = 0x20_0000 << 32;
        const DECAL = 0x80_0000 << 32;
        const HIDDEN_AT_FIRST = 0x100_0000 << 32;
        const NEVER_DRAWN = 0x200_0000 << 32;
        const EDGE_FADE = 0x400_0000 << 32;
        const LINE = 0x800_0000 << 32;
        const LOCKED = 0x1000_0000 << 32;
        const FLARE = 0x4000_0000 << 32;
        const ONE_SIDED = 0x8000_0000 << 32;
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct EmitterFlags: u32 {
        const ON_AT_FIRST = 0x1;
        /// Two bits, which only act together. The emitter switches off once its bursts reach its limit.
        const LIMITED = 0x6;
        const ADDS_VELOCITY = 0x10;
        /// The child keeps its y along its velocity.
        const ORIENTS = 0x40;
        const PASSES_TINT = 0x80;
    }
}

/// How a sprite is turned. D is its y, or without axes the way that it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SpriteMode {
    #[default]
    Screen,
    /// It faces the screen, and leans as D does.
    Leaning,
    /// It lies along D, and turns about that to face the eye.
    Beam,
    /// It lies in its own y and z.
    Arrow,
    /// It lies in its own x and z.
    Flat,
    Contrail,
    OrientedContrail,
    /// It lies in its own y and x.
    Discus,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ParticleClass {
    #[serde(with = "crate::support::wire::flags")]
    pub flags: ClassFlags,
    /// In seconds. It is endless at 0.
    pub life: ClassValue,
    pub look: ParticleLook,
    pub variables: Vec<ClassVariable>,
    pub actions: Vec<ParticleAction>,
    /// A bit for each of the first actions.
    pub off_at_first: u32,
    /// The actions of each event.
    pub events: [Range<usize>; ParticleEvent::ALL.len()],
    pub emitters: Vec<Emitter>,
    /// The names of the classes that its emitters and actions make, each once.
    pub children: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ParticleLook {
    pub mode: SpriteMode,
    /// The name of its texture or its mesh.
    pub asset: String,
    pub scale: ClassValue,
    pub y_scale: ClassValue,
    /// In degrees.
    pub rotation: ClassValue,
    pub alpha: ClassValue,
    /// How far a sprite is moved along its first axis, in half lengths.
    pub shift: ClassValue,
    /// The share of a sprite's length that is cut away.
    pub cut: ClassValue,
    pub tint: ClassValue,
    /// The cosines at which a sprite has faded out, and is whole.
    pub edge_fade: [ClassValue; 2],
    /// How far in front of a flare the test of its sight ends.
    pub flare_distance: ClassValue,
    /// A decal spreads to the quads that face within this many degrees of its own.
    pub wrap_angle: ClassValue,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassVariable {
    pub name: String,
    pub first: ClassValue,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ParticleAction {
    pub kind: ActionKind,
    /// The variables that it changes. `None` is one that the class lacks.
    pub slots: [Option<u8>; 2],
    pub values: [ClassValue; 8],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Emitter {
    /// An index into the class's children.
    pub child: u16,
    #[serde(with = "crate::support::wire::flags")]
    pub flags: EmitterFlags,
    pub limit: u16,
    /// How many bursts in 65,535 have children.
    pub chance: u16,
    /// How many children a burst has. The fraction is the chance of one more.
    pub copies: f32,
    /// See [`Self::link`].
    pub link: u32,
    pub rate: (RateKind, [ClassValue; 2]),
    pub offset: (OffsetKind, [ClassValue; 3]),
    pub direction: (DirectionKind, [ClassValue; 3]),
    pub speed: (SpeedKind, [ClassValue; 2]),
    /// The child's y and its up. See [`Self::axes`].
    pub axes: [u32; 2],
}

/// What a child is linked to.
#[derive(Clone, Copy)]
pub enum ChildLink {
    Parent,
    LastChildOf(usize),
    ParentsLink,
}

/// Where one of a child's axes points. The numbers are an axis, from 0 to 2, and a sign.
#[derive(Clone, Copy)]
pub enum ChildAxis {
    Parents(usize, f32),
    Spaces(usize, f32),
    Direction(f32),
    Offset(f32),
}

/// Something in a class that gunkview does not carry out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SkippedPart {
    Action(u32),
    /// An emitter's part, such as `offset`, and its kind.
    Emitter(&'static str, u32),
}

impl ParticleClass {
    pub fn has(&self, flags: ClassFlags) -> bool {
        self.flags.contains(flags)
    }

    pub fn actions_of(&self, event: ParticleEvent) -> Range<usize> {
        self.events[event as usize].clone()
    }

    /// The events that have an action.
    pub fn events(&self) -> impl Iterator<Item = ParticleEvent> {
        ParticleEvent::ALL.into_iter().map(|(event, _)| event).filter(|&event| !self.actions_of(event).is_empty())
    }

    pub fn skipped(&self) -> impl Iterator<Item = SkippedPart> {
        let actions = self.actions.iter().filter_map(|action| match action.kind {
            ActionKind::Other(number) => Some(SkippedPart::Action(number)),
            _ => None,
        });
        actions.chain(self.emitters.iter().filter_map(Emitter::skipped))
    }

    /// Returns the index of a class among the children, and adds it if it is new.
    pub fn child_named(&mut self, name: String) -> u16 {
        let known = self.children.iter().position(|known| *known == name);
        known.unwrap_or_else(|| {
            self.children.push(name);
            self.children.len() - 1
        }) as u16
    }

    pub fn variable_named(&self, name: &str) -> Option<u8> {
        let index = self.variables.iter().position(|variable| !name.is_empty() && variable.name == name)?;
        Some(index as u8)
    }
}

impl SpriteMode {
    pub const ALL: [Self; 8] = [
        Self::Screen,
        Self::Leaning,
        Self::Beam,
        Self::Arrow,
        Self::Flat,
        Self::Contrail,
        Self::OrientedContrail,
        Self::Discus,
    ];

    pub fn is_contrail(self) -> bool {
        matches!(self, Self::Contrail | Self::OrientedContrail)
    }
}

impl ParticleLook {
    pub fn values(&self) -> [ClassValue; 11] {
        let &Self { scale, y_scale, rotation, alpha, shift, cut, tint, edge_fade: [least, most], .. } = self;
        [scale, y_scale, rotation, alpha, shift, cut, tint, least, most, self.flare_distance, self.wrap_angle]
    }
}

impl Emitter {
    /// Says why the emitter is never run, if it is not.
    pub fn skipped(&self) -> Option<SkippedPart> {
        let (part, kind) = match (self.rate.0, self.offset.0, self.direction.0, self.speed.0) {
            (RateKind::Other(kind), ..) => ("rate", kind),
            (_, OffsetKind::Other(kind), ..) => ("offset", kind),
            (.., DirectionKind::Other(kind), _) => ("direction", kind),
            (.., SpeedKind::Other(kind)) => ("speed", kind),
            _ => return None,
        };
        Some(SkippedPart::Emitter(part, kind))
    }

    pub fn link(&self) -> Option<ChildLink> {
        match self.link {
            1 => Some(ChildLink::Parent),
            link @ 2..10 => Some(ChildLink::LastChildOf(link as usize - 2)),
            10 => Some(ChildLink::ParentsLink),
            _ => None,
        }
    }

    /// The child's y and its up. For a number that means nothing, they are the parent's y and z.
    pub fn axes(&self) -> [ChildAxis; 2] {
        [1, 2].map(|own: usize| {
            let number = self.axes[own - 1] as usize;
            let sign = if number.is_multiple_of(2) { 1.0 } else { -1.0 };
            match number / 2 {
                axis @ 0..3 => ChildAxis::Parents(axis, sign),
                axis @ 3..6 => ChildAxis::Spaces(axis - 3, sign),
                6 => ChildAxis::Direction(sign),
                7 => ChildAxis::Offset(-sign),
                _ => ChildAxis::Parents(own, 1.0),
            }
        })
    }
}

impl std::fmt::Display for SkippedPart {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (number, purpose) = match *self {
            Self::Emitter(part, kind) => return write!(f, "emitter with {part} {kind}"),
            Self::Action(number @ 20..=23) => (number, " (sound)"),
            Self::Action(number @ (26 | 27 | 29 | 30)) => (number, " (damage)"),
            Self::Action(number @ 37..=40) => (number, " (attractor)"),
            Self::Action(number @ (49 | 53)) => (number, " (spiral)"),
            Self::Action(number @ 60) => (number, " (impact)"),
            Self::Action(number) => (number, ""),
        };
        write!(f, "action {number}{purpose}")
    }
}
