//! The kinds of event, action and emitter, with the numbers that the files give them.

use serde::{Deserialize, Serialize};

/// The acceleration of a fall at full strength, in units a second squared.
pub const GRAVITY: f32 = 98.0;
/// A bounce puts a particle this far in front of the wall.
pub const BOUNCE_CLEARANCE: f32 = 0.01;

/// Declares an enum that keeps any number which it has no name for.
macro_rules! numbered {
    ($(#[$about:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $number:literal,)+ }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            $($(#[$note])* $variant,)+
            Other(u32),
        }

        impl From<u32> for $name {
            fn from(number: u32) -> Self {
                match number {
                    $($number => Self::$variant,)+
                    other => Self::Other(other),
                }
            }
        }

        impl From<$name> for u32 {
            fn from(kind: $name) -> Self {
                match kind {
                    $($name::$variant => $number,)+
                    $name::Other(other) => other,
                }
            }
        }
    };
}

numbered! {
    /// Any other action is skipped. Most of those are for sound, damage and attractors.
    ActionKind {
        Add = 0,
        Accelerate = 1,
        Wander = 2,
        PingPong = 3,
        Loop = 4,
        Approach = 5,
        MixColours = 6,
        FadeOut = 8,
        OnNearDeath = 9,
        OffNearDeath = 10,
        Die = 11,
        SetLife = 12,
        StartEmitter = 13,
        StopEmitter = 14,
        Burst = 15,
        ChangeClass = 16,
        KillLastChild = 17,
        ExplodeLastChild = 18,
        Explode = 28,
        Stop = 31,
        TurnAboutX = 33,
        TurnAboutY = 34,
        TurnAboutZ = 35,
        Move = 47,
        Fall = 48,
        Drag = 50,
        Drift = 51,
        SetSpeed = 52,
        DieBeyond = 54,
        LeaveChild = 55,
        Stick = 56,
        Bounce = 57,
        Show = 62,
        Hide = 63,
        SetClock = 64,
        DrawFrame = 65,
        Set = 70,
        ResetVariables = 71,
        OnIfOver = 72,
        OnIfUnder = 73,
        SwitchOn = 74,
        SwitchOff = 75,
    }
}

numbered! {
    RateKind {
        Steady = 0,
        Random = 1,
        Instant = 2,
        /// It bursts when its last child is far enough away, which leaves a trail.
        Spaced = 3,
    }
}

numbered! {
    OffsetKind {
        None = 0,
        Line = 1,
        Circle = 2,
        Sphere = 3,
        Given = 4,
        Cylinder = 5,
    }
}

numbered! {
    DirectionKind {
        Straight = 0,
        Any = 1,
        Cone = 2,
        Ring = 3,
        Given = 4,
        /// A cone that takes its bias from the third value.
        Inaccurate = 5,
    }
}

numbered! {
    SpeedKind {
        Uniform = 0,
        /// The speed follows the draw that placed or aimed the child.
        Layered = 1,
    }
}

/// The events, in the order of a class's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ParticleEvent {
    Update,
    Pulse,
    Start,
    Stop,
    BgfxStart,
    BgfxStop,
    HitWall,
    HitChar,
    Lifetime,
    Explode,
    Brokenlink,
    Create,
    Die,
    Newattractor,
    DelayStart,
    DelayStop,
}

impl ParticleEvent {
    /// Each event, with the name that scripts know it by.
    pub const ALL: [(Self, &str); 16] = [
        (Self::Update, "update"),
        (Self::Pulse, "pulse"),
        (Self::Start, "start"),
        (Self::Stop, "stop"),
        (Self::BgfxStart, "bgfx_start"),
        (Self::BgfxStop, "bgfx_stop"),
        (Self::HitWall, "hit_wall"),
        (Self::HitChar, "hit_char"),
        (Self::Lifetime, "lifetime"),
        (Self::Explode, "explode"),
        (Self::Brokenlink, "brokenlink"),
        (Self::Create, "create"),
        (Self::Die, "die"),
        (Self::Newattractor, "newattractor"),
        (Self::DelayStart, "delay_start"),
        (Self::DelayStop, "delay_stop"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// What a script or a user tells a record to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParticleVerb {
    Create,
    Kill,
    Reset,
    Run(ParticleEvent),
}

impl ParticleVerb {
    /// Reads the words that follow the tag in a `particle` command.
    pub fn parse<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let mut words = words.into_iter();
        let name = match words.next()? {
            "create" => return Some(Self::Create),
            "kill" => return Some(Self::Kill),
            "reset" => return Some(Self::Reset),
            "do" => words.next()?,
            name => name,
        };
        ParticleEvent::ALL.into_iter().find(|&(_, known)| known == name).map(|(event, _)| Self::Run(event))
    }
}

/// Prints the words that [`ParticleVerb::parse`] reads.
impl std::fmt::Display for ParticleVerb {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Self::Create => "create",
            Self::Kill => "kill",
            Self::Reset => "reset",
            Self::Run(ParticleEvent::Create) => "do create",
            Self::Run(event) => event.name(),
        })
    }
}
