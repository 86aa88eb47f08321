//! The commands that only mean something in time: those for the camera, characters' moves, sound and the screen.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::arguments::Arguments;
use super::effect::CommandTarget;
use super::{Command, ScriptValue};

/// How many steps `playback ... interp` takes, unless it says.
const APPROACH_STEPS: u32 = 30;

#[derive(Clone, Debug, PartialEq)]
pub enum Direction {
    Camera(CameraMove),
    Character(CommandTarget, CharacterMove),
    /// Sets the switch that pauses every patrol but the player's.
    AllPassive(bool),
    /// Sets the letterbox, and with `pauses_patrols` the switch too.
    Cutscene {
        begins: bool,
        pauses_patrols: bool,
    },
    Line(LineOrder),
    Sound(Arc<str>, SoundOrder),
    Screen(ScreenOrder),
}

#[derive(Clone, Debug, PartialEq)]
pub enum CameraMove {
    Interpolate {
        name: Arc<str>,
        ticks: u32,
    },
    Animate(Arc<str>),
    Reset,
    Detach,
    /// The speed is in degrees a tick.
    Orbit {
        speed: f32,
        stop: Option<f32>,
    },
    Wait,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CharacterMove {
    Film {
        name: Arc<str>,
        entrance: Entrance,
    },
    /// `ticks` is as written: 0 and -1 both play it once, but only the second is waited for.
    Animate {
        name: Arc<str>,
        ticks: i32,
        blend: u32,
    },
    Carry {
        name: Arc<str>,
        turns: bool,
    },
    StopCarrying,
    Teleport {
        flag: i32,
    },
    FaceAs {
        flag: i32,
    },
    Patrol(Arc<str>),
    GoTo {
        flag: i32,
        takes_facing: bool,
    },
    /// The mode is numbered as in a patrol's steps.
    Mode(u32),
    Passive(bool),
    Collide(bool),
}

/// How a character gets to the place at which a film starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entrance {
    Jump,
    Stay,
    Approach { steps: u32 },
}

#[derive(Clone, Debug, PartialEq)]
pub enum LineOrder {
    /// It is dropped if another line is being spoken.
    Say(Arc<str>),
    Interrupt(Arc<str>),
    Wait,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SoundOrder {
    Start { volume: f32 },
    Stop,
    Volume { to: f32, ticks: u32 },
    Impulse { volume: f32 },
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScreenOrder {
    FadeOut {
        colour: Vec3,
        ticks: u32,
    },
    FadeIn {
        ticks: u32,
    },
    Letterbox(bool),
    /// With 0 ticks it stays.
    Message {
        name: Arc<str>,
        ticks: u32,
    },
    RemoveMessage(Option<Arc<str>>),
    Portrait(PortraitOrder),
    RemovePortrait {
        name: Arc<str>,
        to: i32,
        speed: f32,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct PortraitOrder {
    pub name: Arc<str>,
    /// A negative side stands for the texture's own.
    pub size: Vec2,
    /// The numbers of two places on the screen.
    pub from: i32,
    pub to: i32,
    pub speed: f32,
    pub is_mirrored: bool,
}

impl Direction {
    /// The name of the animation, the film or the line that it plays.
    pub fn played_name(&self) -> Option<&str> {
        use CharacterMove::{Animate, Carry, Film};
        match self {
            Self::Camera(CameraMove::Interpolate { name, .. } | CameraMove::Animate(name))
            | Self::Character(_, Film { name, .. } | Animate { name, .. } | Carry { name, .. })
            | Self::Line(LineOrder::Say(name) | LineOrder::Interrupt(name)) => Some(name),
            _ => None,
        }
    }
}

impl Command {
    /// Whether it first waits for the move before it.
    pub fn blocks(&self) -> bool {
        self.name.ends_with("_block") || &*self.name == "cm_wait"
    }

    /// `None` for any other command, and for one that got a string for a number or a number for a name.
    pub fn direction(&self) -> Option<Direction> {
        let name = self.name.trim_end_matches("_block");
        Some(match name {
            "ai2_allpassive" => Direction::AllPassive(self.switch(0)?),
            "begin_cutscene" => Direction::Cutscene { begins: true, pauses_patrols: !self.has_word("ai") },
            "end_cutscene" => Direction::Cutscene { begins: false, pauses_patrols: true },
            "sound_dialog_play_interrupt" => Direction::Line(LineOrder::Interrupt(self.text(0)?)),
            "sound_dialog_play" if self.blocks() && (self.arguments.is_empty() || self.has_word("pause")) => {
                Direction::Line(LineOrder::Wait)
            }
            "sound_dialog_play" => Direction::Line(LineOrder::Say(self.text(0)?)),
            _ if name.starts_with("sound_") => Direction::Sound(self.text(0)?, self.sound_order(name)?),
            _ if name.starts_with("cm_") => Direction::Camera(self.camera_move(name)?),
            _ => match self.character_move(name) {
                Some(order) => Direction::Character(self.who(0)?, order),
                None => Direction::Screen(self.screen_order(name)?),
            },
        })
    }

    fn camera_move(&self, name: &str) -> Option<CameraMove> {
        Some(match name {
            "cm_interpolate" => CameraMove::Interpolate { name: self.text(0)?, ticks: self.ticks(1)? },
            "cm_anim" => CameraMove::Animate(self.text(1)?),
            "cm_reset" => CameraMove::Reset,
            "cm_detach" => CameraMove::Detach,
            "cm_orbit" => {
                let stop = self.number_or(1, -1.0)?;
                CameraMove::Orbit { speed: self.number(0)?, stop: (stop >= 0.0).then_some(stop) }
            }
            "cm_wait" => CameraMove::Wait,
            _ => return None,
        })
    }

    fn character_move(&self, name: &str) -> Option<CharacterMove> {
        Some(match name {
            "playback" | "chr_playback" => CharacterMove::Film { name: self.text(1)?, entrance: self.entrance()? },
            "chr_animate" => CharacterMove::Animate {
                name: self.text(1)?,
                ticks: self.arguments.get(2).map_or(Some(0), ScriptValue::whole)?,
                blend: self.ticks_or(3, 0)?,
            },
            "chr_envanim" => {
                CharacterMove::Carry { name: self.text(1)?, turns: self.text(2).as_deref() != Some("norotation") }
            }
            "chr_envanim_stop" => CharacterMove::StopCarrying,
            "chr_teleport" => CharacterMove::Teleport { flag: self.whole(1)? },
            "chr_facetoflag" => CharacterMove::FaceAs { flag: self.whole(1)? },
            "ai2_dopath" => CharacterMove::Patrol(self.text(1)?),
            "ai2_movetoflag" => {
                CharacterMove::GoTo { flag: self.whole(1)?, takes_facing: self.text(2).as_deref() == Some("setfacing") }
            }
            "ai2_setmovementmode" => CharacterMove::Mode(match &*self.text(1)? {
                "creep" => 3,
                "run" | "run_noaim" => 7,
                _ => 5,
            }),
            "ai2_passive" => CharacterMove::Passive(self.switch(1)?),
            "chr_nocollision" => CharacterMove::Collide(!self.switch(1)?),
            _ => return None,
        })
    }

    fn entrance(&self) -> Option<Entrance> {
        Some(match self.text(2).as_deref() {
            Some("fromhere") => Entrance::Stay,
            Some("interp") => Entrance::Approach { steps: self.ticks_or(3, APPROACH_STEPS)?.max(1) },
            _ => Entrance::Jump,
        })
    }

    fn sound_order(&self, name: &str) -> Option<SoundOrder> {
        let volume = || Some(self.number_or(1, 1.0)?.clamp(0.0, 1.0));
        Some(match name {
            "sound_ambient_start" | "sound_music_start" => SoundOrder::Start { volume: volume()? },
            "sound_ambient_stop" | "sound_music_stop" => SoundOrder::Stop,
            "sound_ambient_volume" | "sound_music_volume" => {
                SoundOrder::Volume { to: volume()?, ticks: (self.number_or(2, 0.0)? * 60.0).round() as u32 }
            }
            "sound_impulse_play" => SoundOrder::Impulse { volume: volume()? },
            _ => return None,
        })
    }

    fn screen_order(&self, name: &str) -> Option<ScreenOrder> {
        Some(match name {
            "fade_out" => ScreenOrder::FadeOut {
                colour: Vec3::new(self.number(0)?, self.number(1)?, self.number(2)?).clamp(Vec3::ZERO, Vec3::ONE),
                ticks: self.ticks(3)?,
            },
            "fade_in" => ScreenOrder::FadeIn { ticks: self.ticks_or(0, 0)? },
            "letterbox" => ScreenOrder::Letterbox(self.switch(0)?),
            "message" => ScreenOrder::Message { name: self.text(0)?, ticks: self.ticks_or(1, 0)? },
            "message_remove" if self.arguments.is_empty() => ScreenOrder::RemoveMessage(None),
            "message_remove" => ScreenOrder::RemoveMessage(Some(self.text(0)?)),
            "cinematic_start" => ScreenOrder::Portrait(PortraitOrder {
                name: self.text(0)?,
                size: Vec2::new(self.whole(1)? as f32, self.whole(2)? as f32),
                from: self.whole(3)?,
                to: self.whole(4)?,
                speed: self.number(5)?,
                is_mirrored: self.switch(6).unwrap_or(false),
            }),
            "cinematic_stop" => {
                ScreenOrder::RemovePortrait { name: self.text(0)?, to: self.whole(1)?, speed: self.number(2)? }
            }
            _ => return None,
        })
    }

    fn has_word(&self, word: &str) -> bool {
        self.arguments.iter().any(|argument| argument.text() == Some(word))
    }

    /// A sum can overflow a float, and that is no number.
    fn number(&self, index: usize) -> Option<f32> {
        Some(self.arguments.get(index)?.number()? as f32).filter(|number| number.is_finite())
    }

    fn number_or(&self, index: usize, default: f32) -> Option<f32> {
        if index < self.arguments.len() { self.number(index) } else { Some(default) }
    }

    fn switch(&self, index: usize) -> Option<bool> {
        Some(self.number(index)? != 0.0)
    }

    fn ticks(&self, index: usize) -> Option<u32> {
        self.whole(index).map(|ticks| ticks.max(0) as u32)
    }

    fn ticks_or(&self, index: usize, default: u32) -> Option<u32> {
        if index < self.arguments.len() { self.ticks(index) } else { Some(default) }
    }
}
