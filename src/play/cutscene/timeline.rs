//! All that a play does, from its start to its end.

use std::collections::{HashMap, HashSet};

use crate::scene::Camera;
use crate::script::direction::{CameraMove, Direction, ScreenOrder};
use crate::script::effect::{self, CommandTarget, NumberedKind};
use crate::script::{Event, Fault, MOST_TICKS, Machine, Program, Warning};
use crate::support::log::Log;

#[derive(Clone, Debug, Default)]
pub struct Timeline {
    /// The tick on which the last thread ends, or the play is stopped.
    pub ticks: u32,
    pub events: Log<Event>,
    pub warnings: Vec<Warning>,
    /// The scripts' camera at each tick on which it has moved.
    pub cameras: Vec<(u32, Camera)>,
}

/// What an event is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Track {
    Camera,
    Character(CommandTarget),
    Objects,
    Sound,
    Screen,
    Other,
}

impl Timeline {
    /// The machine's threads must have ended.
    pub fn of(machine: &Machine, mut warnings: Vec<Warning>) -> Self {
        let before_the_play =
            |warning: Warning| Warning { message: format!("before the play, {}", warning.message), ..warning };
        warnings.extend(
            machine.set_up_stopped.clone().map(before_the_play).into_iter().chain(machine.outcome.stopped.clone()),
        );
        Self { ticks: machine.ended_at().unwrap_or(0), events: machine.events.clone(), warnings, cameras: Vec::new() }
    }

    /// The play's own warnings, and those from reading the scripts that explain a gap in it: syntax errors, and the
    /// slips in the functions that it ran commands of.
    pub fn warnings_with_slips(&self, program: &Program) -> Vec<Warning> {
        let played =
            HashSet::<_>::from_iter(self.events.iter().filter_map(|event| program.function_at(event.command.place)));
        let matters = |warning: &&Warning| {
            let function = warning.place.and_then(|place| program.function_at(place));
            warning.fault == Fault::Syntax || function.is_some_and(|function| played.contains(function))
        };
        program.warnings.iter().filter(matters).chain(&self.warnings).cloned().collect()
    }

    /// The tick by which the last thread, camera move, line and fade have ended. It is at most a play's limit past
    /// [`Self::ticks`].
    pub fn last_tick(&self) -> u32 {
        let is_awaited = |event: &&Event| {
            use ScreenOrder::{FadeIn, FadeOut};
            matches!(
                event.command.direction(),
                Some(Direction::Camera(_) | Direction::Line(_) | Direction::Screen(FadeIn { .. } | FadeOut { .. }))
            )
        };
        // A later move, line or fade cuts short the one before, so only the last of each counts.
        let awaited = self.events.iter().filter(is_awaited).filter(|event| length_of(event) > 0 || cuts(event));
        let ends: HashMap<Track, u32> =
            awaited.map(|event| (Track::of(event), event.tick.saturating_add(length_of(event)))).collect();
        ends.into_values().fold(self.ticks, u32::max).min(self.ticks.saturating_add(MOST_TICKS))
    }
}

/// Whether an event that takes no time ends what its track was doing.
fn cuts(event: &Event) -> bool {
    matches!(
        event.command.direction(),
        Some(Direction::Camera(CameraMove::Reset | CameraMove::Orbit { .. }) | Direction::Screen(_))
    )
}

/// How long an event goes on.
pub fn length_of(event: &Event) -> u32 {
    match event.command.direction() {
        Some(Direction::Screen(
            ScreenOrder::FadeOut { ticks, .. } | ScreenOrder::FadeIn { ticks } | ScreenOrder::Message { ticks, .. },
        )) => ticks,
        _ => event.lasts,
    }
}

impl Track {
    pub fn of(Event { command, .. }: &Event) -> Self {
        let arguments = Vec::from_iter(command.arguments.iter().cloned().map(Some));
        match (command.direction(), effect::subject_of(&command.name, &arguments)) {
            (Some(Direction::Camera(_)), _) => Self::Camera,
            (Some(Direction::Character(who, _)), _) => Self::Character(who),
            (Some(Direction::Line(_) | Direction::Sound(..)), _) => Self::Sound,
            (Some(Direction::Screen(_) | Direction::Cutscene { .. }), _) => Self::Screen,
            (_, Some(who)) if who.is_a_character() => Self::Character(who),
            (_, Some(CommandTarget::Numbered(NumberedKind::Volume, _) | CommandTarget::EveryCharacter)) => Self::Other,
            (_, Some(_)) => Self::Objects,
            _ if command.name.starts_with("cm_") || &*command.name == "gs_fov_set" => Self::Camera,
            _ => Self::Other,
        }
    }
}
