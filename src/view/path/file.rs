//! The text file in which people share a camera path. docs/walking.md describes it.
//!
//! Version 2 adds takes and the target of third person. A path with neither is written as version 1, which earlier
//! releases can read.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::Vec3;
use serde::Deserialize;

use super::{CameraPath, Keyframe, LAST_TICK, MOST_KEYFRAMES, Take, TakeTime};
use crate::files::Files;
use crate::formats::limits::is_in_range;
use crate::formats::oni::particle::ParticleVerb;
use crate::play::keys::KeyRecording;
use crate::play::{Fired, Input, InputAction, StartConditions};
use crate::scene::{Camera, ThingKey};
use crate::support::text::{decimal, decimals, grouped, toml_error};
use crate::view::options::ViewOptions;
use crate::view::printing::start_options;

const MOST_BYTES: usize = 16 << 20;
const VERSIONS: std::ops::RangeInclusive<i64> = 1..=2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PathFile {
    #[serde(rename = "version")]
    _version: i64,
    keyframes: Vec<StoredKeyframe>,
    #[serde(default)]
    takes: Vec<StoredTake>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredKeyframe {
    tick: u32,
    camera: [f32; 5],
    #[serde(default)]
    roll: f32,
    fov: Option<f32>,
    /// The number of the take, counted from 1.
    take: Option<usize>,
    time: Option<u32>,
    jello: Option<[f32; 3]>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredTake {
    /// The start conditions, as view options.
    #[serde(default)]
    start: String,
    #[serde(default)]
    inputs: Vec<StoredInput>,
}

#[derive(Deserialize)]
struct StoredInput {
    time: u32,
    /// The one other key, which is a [`StoredAction`]. It is read apart, since serde cannot name a flattened typo.
    #[serde(flatten)]
    action: toml::Table,
}

/// Steps are stored in runs, so one of these can stand for many inputs.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredAction {
    Fire(ThingKey),
    Call(String),
    Enter(ThingKey),
    Exit(ThingKey),
    Open(ThingKey),
    Shut(ThingKey),
    Act(ThingKey, u32),
    /// A particle, and the words of its command.
    Particle(ThingKey, String),
    Place([f32; 3]),
    /// A run of steps, one in each tick.
    Walk(KeyRecording),
    /// A run of steps that are all in one tick.
    WalkPaused(KeyRecording),
    MoveDoors(u16),
    Do(BareAction),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum BareAction {
    ResetDoors,
    Settle,
    Leave,
}

impl CameraPath {
    pub fn read(file: &Path) -> Result<Self> {
        let bytes = Files::disk().read_start(file, MOST_BYTES + 1)?;
        Self::parse(&bytes).with_context(|| file.display().to_string())
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.len() <= MOST_BYTES, "it is over the limit of {} bytes", grouped(MOST_BYTES));
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let explained = |error| anyhow!(toml_error(&text, &error));
        // A later version may have another shape, so the version is looked at first.
        let table = text.parse::<toml::Table>().map_err(explained)?;
        let version = table.get("version").context("it has no version, so it is not a camera path")?;
        ensure!(
            version.as_integer().is_some_and(|version| VERSIONS.contains(&version)),
            "it has version {version}, and this gunkview knows versions 1 and 2"
        );
        let PathFile { keyframes, takes, .. } = toml::from_str(&text).map_err(explained)?;
        ensure!(
            (1..=MOST_KEYFRAMES).contains(&keyframes.len()),
            "a path has 1 to {} keyframes",
            grouped(MOST_KEYFRAMES)
        );

        let mut path = Self::default();
        for (take, number) in takes.into_iter().zip(1..) {
            path.read_take(take).with_context(|| format!("take {number}"))?;
        }
        let mut last_time = None;
        for (stored, number) in keyframes.into_iter().zip(1..) {
            let keyframe =
                path.read_keyframe(stored, last_time).map_err(|fault| anyhow!("keyframe {number} {fault}"))?;
            last_time = keyframe.recorded.or(last_time);
            path.keyframes.push(keyframe);
        }
        path.drop_unused_takes();
        Ok(path)
    }

    /// The error completes a sentence about the keyframe.
    fn read_keyframe(&self, stored: StoredKeyframe, last_time: Option<TakeTime>) -> Result<Keyframe, &'static str> {
        let StoredKeyframe { tick, camera: [x, y, z, yaw, pitch], roll, fov, take, time, jello } = stored;
        let target = jello.map(Vec3::from);
        let camera = Camera { position: Vec3::new(x, y, z), yaw, pitch, roll, fov: fov.unwrap_or(Camera::GAME_FOV) };
        let recorded = match (take, time) {
            (None, None) => None,
            (Some(take), Some(tick)) if (1..=self.takes.len()).contains(&take) => {
                Some(TakeTime { take: take - 1, tick })
            }
            (Some(_), Some(_)) => return Err("names a take that the path does not have"),
            _ => return Err("needs both a take and a time, or neither"),
        };
        if ![camera.position, Vec3::new(yaw, pitch, roll), target.unwrap_or_default()].into_iter().all(is_in_range) {
            Err("has an unusable number")
        } else if !(1.0..=170.0).contains(&camera.fov) {
            Err("has a field of view outside 1 to 170 degrees")
        } else if tick > LAST_TICK {
            Err("comes after the limit of an hour")
        } else if !self.keyframes.is_empty() && tick <= self.last_tick() {
            Err("does not come after the one before it")
        } else if recorded.is_some() && recorded < last_time {
            Err("has an earlier take or time than one before it")
        } else {
            Ok(Keyframe { tick, camera, recorded, target })
        }
    }

    fn read_take(&mut self, stored: StoredTake) -> Result<()> {
        let start = match stored.start.trim() {
            "" => StartConditions::default(),
            options => {
                ViewOptions::from_text(options).with_context(|| format!("its start, '{options}'"))?.start_conditions()
            }
        };
        let index = self.begin_take(start);
        self.check_room_for(&[])?;
        for (stored, number) in stored.inputs.into_iter().zip(1..) {
            let is_in_order = self.takes[index].inputs.last().is_none_or(|last| last.tick <= stored.time);
            ensure!(is_in_order, "input {number} comes before the one above it has ended");
            let inputs = stored.expand().with_context(|| format!("input {number}"))?;
            self.check_room_for(&inputs)?;
            Arc::make_mut(&mut self.takes[index]).inputs.extend(inputs);
        }
        Ok(())
    }

    pub fn to_text(&self) -> String {
        let is_plain = self.takes.is_empty() && self.keyframes.iter().all(|keyframe| keyframe.target.is_none());
        let version = if is_plain { 1 } else { 2 };
        let keyframes: String = self.keyframes.iter().map(keyframe_line).collect();
        let takes: String = self.takes.iter().map(|take| take_text(take)).collect();
        format!(
            "# A gunkview camera path. A camera is X, Y, Z, YAW, PITCH, and a second has 60 ticks.\n\
             version = {version}\nkeyframes = [\n{keyframes}]\n{takes}"
        )
    }
}

impl StoredInput {
    fn expand(self) -> Result<Vec<Input<ThingKey>>> {
        let now = |action| Input { tick: self.time, action };
        ensure!(self.action.len() == 1, "it needs a time and one other key, such as fire or walk");
        let stored = self.action.try_into().map_err(|error: toml::de::Error| anyhow!("{}", error.message()))?;
        let action = match stored {
            StoredAction::Walk(keys) => {
                let steps = keys.inputs().zip(0..);
                let tick_of = |step| self.time.saturating_add(step);
                return Ok(steps
                    .map(|(keys, step)| Input { tick: tick_of(step), action: InputAction::Walk(keys) })
                    .collect());
            }
            StoredAction::WalkPaused(keys) => return Ok(keys.inputs().map(InputAction::Walk).map(now).collect()),
            StoredAction::MoveDoors(frames) => return Ok(vec![now(InputAction::MoveDoors); frames.into()]),
            StoredAction::Place(feet) if !is_in_range(feet.into()) => bail!("it has an unusable number"),
            StoredAction::Place(feet) => InputAction::PlacePlayer(feet.into()),
            StoredAction::Fire(key) => InputAction::Fire(Fired::Thing(key)),
            StoredAction::Call(name) => InputAction::Fire(Fired::Function(name)),
            StoredAction::Enter(key) => InputAction::Fire(Fired::Entry(key)),
            StoredAction::Exit(key) => InputAction::Fire(Fired::Exit(key)),
            StoredAction::Open(door) => InputAction::Swing { door, opens: true },
            StoredAction::Shut(door) => InputAction::Swing { door, opens: false },
            StoredAction::Act(thing, act) => InputAction::Act { thing, act },
            StoredAction::Particle(particle, words) => {
                let verb = ParticleVerb::parse(words.split_whitespace());
                InputAction::Command {
                    particle,
                    verb: verb.with_context(|| format!("no particle can be told '{words}'"))?,
                }
            }
            StoredAction::Do(BareAction::ResetDoors) => InputAction::ResetDoors,
            StoredAction::Do(BareAction::Settle) => InputAction::Settle,
            StoredAction::Do(BareAction::Leave) => InputAction::RemovePlayer,
        };
        Ok(vec![now(action)])
    }
}

fn keyframe_line(&Keyframe { tick, camera, recorded, target }: &Keyframe) -> String {
    let mut line = format!("    {{ tick = {tick}, camera = [{}]", decimals(camera.to_array(), ", "));
    for (name, value, usual) in [("roll", camera.roll, 0.0), ("fov", camera.fov, Camera::GAME_FOV)] {
        if value != usual {
            line += &format!(", {name} = {}", decimal(value));
        }
    }
    if let Some(feet) = target {
        line += &format!(", jello = [{}]", decimals(feet.to_array(), ", "));
    }
    if let Some(TakeTime { take, tick }) = recorded {
        line += &format!(", take = {}, time = {tick}", take + 1);
    }
    line + " },\n"
}

fn take_text(take: &Take) -> String {
    let mut text = format!("\n[[takes]]\nstart = {}\ninputs = [\n", quoted(start_options(&take.start)));
    let mut rest = &take.inputs[..];
    while let [first, ..] = rest {
        let (words, count) = first_entry(rest);
        text += &format!("    {{ time = {}, {words} }},\n", first.tick);
        rest = &rest[count..];
    }
    text + "]\n"
}

/// The key and value that store the first inputs of a list, and how many inputs those are.
fn first_entry(inputs: &[Input<ThingKey>]) -> (String, usize) {
    let first_tick = inputs[0].tick;
    let words = match &inputs[0].action {
        InputAction::Walk(_) => {
            let is_paused = inputs
                .get(1)
                .is_some_and(|next| next.tick == first_tick && matches!(next.action, InputAction::Walk(_)));
            let mut keys = KeyRecording::default();
            let mut count = 0;
            while let Some(&Input { tick, action: InputAction::Walk(step) }) = inputs.get(count)
                && (tick - first_tick) as usize == if is_paused { 0 } else { count }
            {
                keys.push(step);
                count += 1;
            }
            return (format!("{} = {}", if is_paused { "walk_paused" } else { "walk" }, quoted(keys)), count);
        }
        InputAction::MoveDoors => {
            let count = inputs.iter().take(u16::MAX.into()).take_while(|input| **input == inputs[0]).count();
            return (format!("move_doors = {count}"), count);
        }
        InputAction::Fire(Fired::Thing(key)) => format!("fire = {}", quoted(key)),
        InputAction::Fire(Fired::Function(name)) => format!("call = {}", quoted(name)),
        InputAction::Fire(Fired::Entry(key)) => format!("enter = {}", quoted(key)),
        InputAction::Fire(Fired::Exit(key)) => format!("exit = {}", quoted(key)),
        InputAction::Swing { door, opens: true } => format!("open = {}", quoted(door)),
        InputAction::Swing { door, opens: false } => format!("shut = {}", quoted(door)),
        InputAction::Act { thing, act } => format!("act = [{}, {act}]", quoted(thing)),
        InputAction::Command { particle, verb } => format!("particle = [{}, {}]", quoted(particle), quoted(verb)),
        // Every digit is kept, since a walk from elsewhere would end elsewhere.
        InputAction::PlacePlayer(Vec3 { x, y, z }) => format!("place = [{x:?}, {y:?}, {z:?}]"),
        InputAction::ResetDoors => format!("do = {}", quoted("reset_doors")),
        InputAction::Settle => format!("do = {}", quoted("settle")),
        InputAction::RemovePlayer => format!("do = {}", quoted("leave")),
    };
    (words, 1)
}

fn quoted(text: impl ToString) -> toml::Value {
    text.to_string().into()
}
