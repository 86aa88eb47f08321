//! All that scripts in time have set going, and the stage that carries out their commands.

use std::sync::Arc;

use glam::Vec2;

use super::door_cycles::DoorCycles;
use super::writer::StateWriter;
use crate::play::Directory;
use crate::play::cutscene::camera::ScriptCamera;
use crate::play::cutscene::cast::{Cast, Stance};
use crate::play::cutscene::cue::{SoundChange, SoundCue};
use crate::play::cutscene::screen::ScriptScreen;
use crate::play::cutscene::waits::{Lengths, STAND_IN_TICKS, Waits};
use crate::scene::{Camera, Item, OniLevel, State, ThingId, ThingKind, World};
use crate::script::direction::{CameraMove, Direction, LineOrder, ScreenOrder, SoundOrder};
use crate::script::effect::{CommandTarget, ItemChange, ScriptEffect};
use crate::script::{Command, Fault, Reply, SourcePosition, Stage, Warning};
use crate::support::log::Log;

const MOST_WARNINGS: usize = 256;

#[derive(Clone)]
pub struct Performance {
    pub cast: Cast,
    pub doors: DoorCycles,
    pub camera: ScriptCamera,
    pub screen: ScriptScreen,
    pub cues: Log<SoundCue>,
    pub waits: Waits<ThingId>,
    /// What commands named in vain, each once.
    pub warnings: Arc<Vec<Warning>>,
}

/// Carries out the commands of one tick.
pub struct Director<'a> {
    pub writer: StateWriter<'a>,
    pub performance: &'a mut Performance,
    pub player: Option<ThingId>,
    pub tick: u32,
}

struct LevelLengths<'a> {
    world: &'a World,
    oni: &'a OniLevel,
    directory: &'a Directory,
}

impl Lengths for LevelLengths<'_> {
    fn rigid_frames(&self, name: &str) -> Option<u32> {
        self.directory.clip(name).map(|clip| self.world[clip].frames)
    }

    fn body_frames(&self, name: &str) -> Option<u32> {
        self.oni.repertoire.find(name).ok().map(|(_, animation)| animation.heights.len() as u32)
    }

    fn film_ticks(&self, name: &str) -> Option<u32> {
        self.oni.films.get(name).map(|film| film.ticks)
    }

    fn line_ticks(&self, name: &str) -> u32 {
        self.oni.sounds.line_ticks(name).unwrap_or(STAND_IN_TICKS)
    }
}

impl Performance {
    /// Where the level has no player, the camera stays at `camera` until a script moves it.
    pub fn new(camera: Camera) -> Self {
        Self {
            cast: Cast::default(),
            doors: DoorCycles::default(),
            camera: ScriptCamera::new(camera),
            screen: ScriptScreen::default(),
            cues: Log::default(),
            waits: Waits::default(),
            warnings: Arc::default(),
        }
    }

    /// Ends the camera's move, the sounds and all that is on the screen.
    pub fn clear_stage(&mut self) {
        self.camera.let_go();
        self.screen = ScriptScreen::default();
        self.cues = Log::default();
        self.waits = Waits::default();
    }

    pub fn stance_of(&self, world: &World, state: &State, player: Option<ThingId>) -> Option<Stance> {
        self.cast.stance_of(world, state, player?)
    }

    fn warn(&mut self, place: SourcePosition, message: String) {
        let warning = Warning { fault: Fault::MissingSubject, place: Some(place), message };
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            Arc::make_mut(&mut self.warnings).push(warning);
        }
    }
}

impl Stage for Director<'_> {
    fn perform(&mut self, command: &Command, effect: Option<&ScriptEffect>) -> Reply {
        let world = self.writer.world;
        let Some(oni) = world.oni() else { return Reply::Done { lasts: 0 } };
        let directory = self.writer.runner.directory.clone();
        let direction = command.direction();
        let cast = match &direction {
            Some(Direction::Character(who, _)) => self.present(who),
            _ => Vec::new(),
        };
        let is_held_back = match &direction {
            Some(direction) => self.performance.waits.holds_back(direction, &cast, self.tick),
            None => waits_for_objects(command) && effect.is_some_and(|effect| self.ticks_left(&effect.subject) > 0),
        };
        if command.blocks() && is_held_back {
            return Reply::Wait;
        }

        let applied = effect.map_or(Ok(0), |effect| self.apply(effect));
        let directed = direction.as_ref().map_or(Ok(()), |direction| self.direct(oni, direction, &cast));
        if let Some(why) = applied.as_ref().err().or(directed.as_ref().err()) {
            self.performance.warn(command.place, format!("{}: {why}", command.name));
        }
        let Some(direction) = direction else { return Reply::Done { lasts: applied.unwrap_or(0) } };
        let lengths = LevelLengths { world, oni, directory: &directory };
        self.performance.waits.note(&direction, command.blocks(), &cast, self.tick, &lengths)
    }
}

/// `env_anim_block` waits only if it is given a range.
fn waits_for_objects(command: &Command) -> bool {
    match &*command.name {
        "env_anim_block" => command.arguments.get(1).is_some_and(|last| last.whole() != Some(0)),
        name => name == "env_setanim_block",
    }
}

impl Director<'_> {
    pub fn player_stance(&self) -> Option<Stance> {
        self.performance.stance_of(self.writer.world, self.writer.state, self.player)
    }

    fn things(&self, subject: &CommandTarget) -> impl Iterator<Item = ThingId> {
        self.writer.runner.directory.items(subject).filter_map(Item::thing)
    }

    /// The things that take a command. A name may stand for thousands, so each but the first counts as a change.
    fn present(&mut self, subject: &CommandTarget) -> Vec<ThingId> {
        let named = Vec::from_iter(self.things(subject).take(self.writer.runner.changes_left));
        self.writer.runner.changes_left -= named.len().saturating_sub(1);
        named.into_iter().filter(|&id| self.writer.state[id].exists).collect()
    }

    /// How long it is until each of some objects has played its animation once.
    fn ticks_left(&mut self, objects: &CommandTarget) -> u32 {
        let objects = self.present(objects);
        let StateWriter { world, state, .. } = &self.writer;
        let ticks_left = |id: ThingId| {
            let animation = Some(&state[id].animation).filter(|own| own.is_running && !own.has_played)?;
            let rig = Some(&world[id].rig).filter(|rig| !rig.joints.is_empty())?;
            let motion = rig.motion_of(0, &world.clips, animation)?;
            Some(animation.started_at.saturating_add(world[motion.clip].frames - 1).saturating_sub(self.tick))
        };
        objects.into_iter().filter_map(ticks_left).max().unwrap_or(0)
    }

    /// Changes the level. Returns how long what that has started lasts.
    fn apply(&mut self, effect: &ScriptEffect) -> Result<u32, String> {
        let world = self.writer.world;
        if let ItemChange::Play(Some(name)) = &effect.change {
            self.writer.runner.directory.clip_or_why(name)?;
        }
        if !self.writer.runner.directory.has(&effect.subject) {
            return Err(format!("the level has no {}", effect.subject));
        }
        let known_newcomers = self.writer.newcomers.len();
        for id in self.writer.apply(effect) {
            let Performance { cast, doors, waits, .. } = &mut *self.performance;
            match effect.change {
                ItemChange::Open(true) => doors.open(world, self.writer.state, id),
                ItemChange::Open(false) => doors.shut(world, self.writer.state, id),
                ItemChange::Jam(false) if self.writer.runner.open_doors.remove(&id) => {
                    doors.adopt(self.writer.state, id);
                }
                ItemChange::Create(false) if world[id].kind == ThingKind::Character => {
                    cast.dismiss(self.writer.state, id);
                    waits.forget(&id);
                }
                ItemChange::Restore => {
                    if let Some(feet) = self.writer.saved_at().filter(|_| world[id].is_player()) {
                        cast.move_to(world, self.writer.state, id, feet);
                    }
                }
                _ => {}
            }
        }
        for &id in self.writer.newcomers.range(known_newcomers..) {
            self.performance.cast.enlist_afresh(world, self.writer.state, id);
        }
        Ok(if let ItemChange::Play(_) = effect.change { self.ticks_left(&effect.subject) } else { 0 })
    }

    /// An error says what the level lacks for the command.
    fn direct(&mut self, oni: &OniLevel, direction: &Direction, cast: &[ThingId]) -> Result<(), String> {
        let tick = self.tick;
        let player = self.player_stance();
        let StateWriter { world, state, runner, .. } = &self.writer;
        let performance = &mut *self.performance;
        match direction {
            Direction::Camera(order) => {
                let clip = match order {
                    CameraMove::Interpolate { name, .. } | CameraMove::Animate(name) => {
                        Some(runner.directory.clip_or_why(name)?)
                    }
                    _ => None,
                };
                performance.camera.obey(order, clip, world, player, tick);
                if player.is_none() && matches!(order, CameraMove::Reset | CameraMove::Orbit { .. }) {
                    return Err("the player is not there, so the camera stays".into());
                }
            }
            Direction::Character(who, _) if cast.is_empty() => return Err(format!("{who} is not there")),
            Direction::Character(_, order) => {
                let outcomes =
                    cast.iter().map(|&id| performance.cast.direct(world, state, &runner.directory, id, order));
                outcomes.fold(Ok(()), Result::and)?;
            }
            &Direction::AllPassive(are_passive) => performance.cast.are_all_passive = are_passive,
            &Direction::Cutscene { begins, pauses_patrols } => {
                performance.screen.set_letterbox(begins, tick);
                if pauses_patrols {
                    performance.cast.are_all_passive = begins;
                }
            }
            Direction::Line(LineOrder::Say(_)) if performance.waits.is_speaking(tick) => {}
            Direction::Line(LineOrder::Say(name) | LineOrder::Interrupt(name)) => self.say(oni, name)?,
            Direction::Line(LineOrder::Wait) => {}
            Direction::Sound(name, order) => {
                performance.cues.push(SoundCue { tick, change: SoundChange::Other(name.clone(), *order) });
                match order {
                    SoundOrder::Start { .. } => oni.sounds.check_ambient(name)?,
                    SoundOrder::Impulse { .. } => oni.sounds.impulse(name).map(drop)?,
                    SoundOrder::Stop | SoundOrder::Volume { .. } => {}
                }
            }
            Direction::Screen(order) => self.show(oni, order)?,
        }
        Ok(())
    }

    fn say(&mut self, oni: &OniLevel, name: &Arc<str>) -> Result<(), String> {
        let ticks = oni.sounds.line_ticks(name);
        self.performance.cues.push(SoundCue { tick: self.tick, change: SoundChange::Line(name.clone()) });
        if let Some(text) = oni.subtitles.subtitle(name) {
            let ticks = *ticks.as_ref().unwrap_or(&STAND_IN_TICKS);
            self.performance.screen.show_subtitle(name.clone(), text.clone(), ticks, self.tick);
        }
        ticks.map(drop).map_err(|why| format!("{why}, so the line lasts {STAND_IN_TICKS} ticks"))
    }

    fn show(&mut self, oni: &OniLevel, order: &ScreenOrder) -> Result<(), String> {
        let tick = self.tick;
        let world = self.writer.world;
        let screen = &mut self.performance.screen;
        match *order {
            ScreenOrder::FadeOut { colour, ticks } => screen.fade_out(colour, ticks, tick),
            ScreenOrder::FadeIn { ticks } => screen.fade_in(ticks, tick),
            ScreenOrder::Letterbox(is_on) => screen.set_letterbox(is_on, tick),
            ScreenOrder::Message { ref name, ticks } => {
                let text = oni.messages.message(name).ok_or_else(|| format!("the level has no message {name}"))?;
                screen.show_message(name.clone(), text.clone(), ticks, tick);
            }
            ScreenOrder::RemoveMessage(ref name) => screen.remove_message(name.as_deref()),
            ScreenOrder::Portrait(ref order) => {
                let texture = oni.portraits.get(&*order.name).copied();
                let texture = texture.ok_or_else(|| format!("the level has no TXMP {}", order.name))?;
                let (width, height) = world[world[texture].frames[0]].top().dimensions();
                screen.show_portrait(order, texture, Vec2::new(width as f32, height as f32), tick);
            }
            ScreenOrder::RemovePortrait { ref name, to, speed } => screen.remove_portrait(name, to, speed, tick),
        }
        Ok(())
    }
}
