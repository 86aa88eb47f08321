//! When a `_block` command may go on. The rules are the same with a level and without one; only the lengths differ.

use std::collections::HashMap;
use std::hash::Hash;

use crate::script::Reply;
use crate::script::direction::{CameraMove, CharacterMove, Direction, LineOrder};

/// The length of a line whose sound is missing, and without a level that of every animation, film and line.
pub const STAND_IN_TICKS: u32 = 120;

/// The lengths of what commands name. `None` is something that is missing or damaged.
pub trait Lengths {
    fn rigid_frames(&self, name: &str) -> Option<u32>;
    fn body_frames(&self, name: &str) -> Option<u32>;
    fn film_ticks(&self, name: &str) -> Option<u32>;
    fn line_ticks(&self, name: &str) -> u32;
}

/// The tick at which each kind of wait ends. `Who` tells characters apart.
#[derive(Clone)]
pub struct Waits<Who> {
    pub camera: u32,
    line: u32,
    carries: HashMap<Who, u32>,
    animations: HashMap<Who, u32>,
}

impl<Who> Default for Waits<Who> {
    fn default() -> Self {
        Self { camera: 0, line: 0, carries: HashMap::new(), animations: HashMap::new() }
    }
}

impl<Who: Clone + Eq + Hash> Waits<Who> {
    /// Whether the `_block` form of a command has to wait. `cast` are the characters that it names and that are there.
    pub fn holds_back(&self, direction: &Direction, cast: &[Who], tick: u32) -> bool {
        let is_any_busy =
            |ends: &HashMap<Who, u32>| cast.iter().any(|who| ends.get(who).is_some_and(|&end| tick < end));
        match direction {
            Direction::Camera(_) => tick < self.camera,
            Direction::Line(_) => self.is_speaking(tick),
            Direction::Character(_, CharacterMove::Carry { .. }) => is_any_busy(&self.carries),
            Direction::Character(_, CharacterMove::Animate { .. }) => is_any_busy(&self.animations),
            _ => false,
        }
    }

    pub fn is_speaking(&self, tick: u32) -> bool {
        tick < self.line
    }

    pub fn forget(&mut self, who: &Who) {
        self.carries.remove(who);
        self.animations.remove(who);
    }

    /// Notes a command that takes effect now, and says how long it lasts.
    pub fn note(&mut self, direction: &Direction, blocks: bool, cast: &[Who], tick: u32, of: &impl Lengths) -> Reply {
        let lasts = match direction {
            Direction::Camera(order) => self.note_camera(order, tick, of),
            Direction::Line(LineOrder::Say(_)) if self.is_speaking(tick) => None,
            Direction::Line(LineOrder::Say(name) | LineOrder::Interrupt(name)) => {
                let ticks = of.line_ticks(name);
                self.line = tick.saturating_add(ticks);
                Some(ticks)
            }
            Direction::Character(_, order) if !cast.is_empty() => self.note_character(order, cast, tick, of),
            _ => None,
        };
        let lasts = lasts.unwrap_or(0);
        // A film is the one move whose `_block` form waits for its own end.
        let holds = blocks && matches!(direction, Direction::Character(_, CharacterMove::Film { .. }));
        if holds { Reply::Hold { lasts } } else { Reply::Done { lasts } }
    }

    fn note_camera(&mut self, order: &CameraMove, tick: u32, of: &impl Lengths) -> Option<u32> {
        let ticks = match order {
            CameraMove::Interpolate { name, ticks } => of.rigid_frames(name).map(|_| *ticks.max(&1))?,
            CameraMove::Animate(name) => (of.rigid_frames(name)? - 1).max(1),
            CameraMove::Detach => 1,
            CameraMove::Reset | CameraMove::Orbit { .. } => 0,
            CameraMove::Wait => return None,
        };
        self.camera = tick.saturating_add(ticks);
        Some(ticks)
    }

    fn note_character(&mut self, order: &CharacterMove, cast: &[Who], tick: u32, of: &impl Lengths) -> Option<u32> {
        let (ends, wait, lasts) = match *order {
            CharacterMove::Film { ref name, .. } => (&mut self.carries, 0, of.film_ticks(name)?),
            CharacterMove::StopCarrying => (&mut self.carries, 0, 0),
            CharacterMove::Carry { ref name, .. } => {
                let frames = of.rigid_frames(name)?;
                (&mut self.carries, frames.saturating_sub(2), frames)
            }
            CharacterMove::Animate { ref name, ticks, .. } => {
                let frames = of.body_frames(name)?;
                let lasts = if ticks > 0 { ticks as u32 } else { frames };
                (&mut self.animations, if ticks > 0 || ticks == -1 { lasts } else { 0 }, lasts)
            }
            _ => return None,
        };
        ends.extend(cast.iter().map(|who| (who.clone(), tick.saturating_add(wait))));
        Some(lasts)
    }
}
