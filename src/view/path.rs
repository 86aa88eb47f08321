//! A camera path: keyframes, smooth motion through them, and the text file in which people share it.

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::Vec3;
use serde::Deserialize;

use crate::formats::limits::is_in_range;
use crate::scene::Camera;
use crate::support::text::{decimal, decimals, grouped, toml_error};

pub const VERSION: i64 = 1;
pub const MOST_KEYFRAMES: usize = 20_000;
pub const MOST_BYTES: usize = 4 << 20;
/// An hour.
pub const LAST_TICK: u32 = 216_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keyframe {
    pub tick: u32,
    pub camera: Camera,
}

/// Its keyframes have rising ticks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CameraPath(Vec<Keyframe>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: i64,
    keyframes: Vec<StoredKeyframe>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredKeyframe {
    tick: u32,
    camera: [f32; 5],
    #[serde(default)]
    roll: f32,
    fov: Option<f32>,
}

/// What is interpolated: the position, then yaw, pitch, roll and field of view.
type Channels = [f32; 7];

fn channels(Camera { position: Vec3 { x, y, z }, yaw, pitch, roll, fov }: Camera) -> Channels {
    [x, y, z, yaw, pitch, roll, fov]
}

/// From one keyframe to another. Yaw and roll take the short way round.
fn change(from: &Keyframe, to: &Keyframe) -> Channels {
    let [from, to] = [from.camera, to.camera].map(channels);
    std::array::from_fn(|channel| match to[channel] - from[channel] {
        turn if matches!(channel, 3 | 5) => (turn + 180.0).rem_euclid(360.0) - 180.0,
        step => step,
    })
}

impl CameraPath {
    pub fn keyframes(&self) -> &[Keyframe] {
        &self.0
    }

    pub fn last_tick(&self) -> u32 {
        self.0.last().map_or(0, |keyframe| keyframe.tick)
    }

    /// Replaces the keyframe that has its tick. One that is past the limits is left out.
    pub fn set(&mut self, keyframe: Keyframe) {
        match self.0.binary_search_by_key(&keyframe.tick, |own| own.tick) {
            Ok(index) => self.0[index] = keyframe,
            Err(index) if self.0.len() < MOST_KEYFRAMES && keyframe.tick <= LAST_TICK => self.0.insert(index, keyframe),
            Err(_) => {}
        }
    }

    pub fn remove(&mut self, index: usize) {
        if index < self.0.len() {
            self.0.remove(index);
        }
    }

    /// Moves a keyframe in time, and all later ones with it.
    pub fn retime(&mut self, index: usize, tick: u32) {
        let Some(was) = self.0.get(index).map(|keyframe| keyframe.tick) else { return };
        let earliest = index.checked_sub(1).map_or(0, |before| self.0[before].tick + 1);
        let tick = tick.clamp(earliest, LAST_TICK - (self.last_tick() - was));
        for keyframe in &mut self.0[index..] {
            keyframe.tick = keyframe.tick - was + tick;
        }
    }

    /// Along the curve, in units.
    pub fn length(&self) -> f32 {
        self.curve().array_windows().fold(0.0, |length, [from, to]| length + from.distance(*to))
    }

    /// Points on the way, close enough to draw it by.
    pub fn curve(&self) -> Vec<Vec3> {
        const PIECES: u8 = 8;
        let ticks = self.0.array_windows().flat_map(|[from, to]| {
            (0..PIECES)
                .map(|piece| from.tick as f32 + (to.tick - from.tick) as f32 * f32::from(piece) / f32::from(PIECES))
        });
        ticks.chain([self.last_tick() as f32]).filter_map(|tick| Some(self.at(tick)?.position)).collect()
    }

    /// A cubic Hermite curve through the keyframes. Outside them the nearest holds.
    pub fn at(&self, tick: f32) -> Option<Camera> {
        let next = self.0.partition_point(|keyframe| keyframe.tick as f32 <= tick);
        let (Some(from), Some(to)) = (next.checked_sub(1).map(|index| &self.0[index]), self.0.get(next)) else {
            return self.0.get(next.saturating_sub(1)).map(|keyframe| keyframe.camera);
        };
        let ticks = (to.tick - from.tick) as f32;
        let t = (tick - from.tick as f32) / ticks;
        let start = channels(from.camera);
        let whole = change(from, to);
        let slopes = [next - 1, next].map(|index| self.slope(index));
        let [x, y, z, yaw, pitch, roll, fov] = std::array::from_fn(|channel| {
            let eased = whole[channel] * t * t * (3.0 - 2.0 * t);
            start[channel] + eased + ticks * t * (1.0 - t) * (slopes[0][channel] * (1.0 - t) - slopes[1][channel] * t)
        });
        Some(Camera { position: Vec3::new(x, y, z), yaw, pitch, roll, fov })
    }

    /// A tick's change at a keyframe. The harmonic mean of the two sides never overshoots, so a camera that is held
    /// still stays still, and one that stops before a wall stays before it.
    fn slope(&self, index: usize) -> Channels {
        let over = |[from, to]: &[Keyframe; 2]| change(from, to).map(|change| change / (to.tick - from.tick) as f32);
        let sides: Vec<Channels> =
            self.0[index.saturating_sub(1)..].array_windows().take(index.min(1) + 1).map(over).collect();
        std::array::from_fn(|channel| {
            let [before, after] = [sides[0][channel], sides[sides.len() - 1][channel]];
            if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
        })
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.len() <= MOST_BYTES, "it is over the limit of {} bytes", grouped(MOST_BYTES));
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let explained = |error| anyhow!(toml_error(&text, &error));
        // A later version may have another shape, so the version is looked at first.
        let table = text.parse::<toml::Table>().map_err(explained)?;
        let version = table.get("version").context("it has no version, so it is not a camera path")?;
        ensure!(
            version.as_integer() == Some(VERSION),
            "it has version {version}, and this gunkview knows version {VERSION}"
        );
        let File { keyframes, .. } = toml::from_str(&text).map_err(explained)?;
        ensure!(
            (1..=MOST_KEYFRAMES).contains(&keyframes.len()),
            "a path has 1 to {} keyframes",
            grouped(MOST_KEYFRAMES)
        );

        let mut path = Self::default();
        for (StoredKeyframe { tick, camera: [x, y, z, yaw, pitch], roll, fov }, number) in
            keyframes.into_iter().zip(1..)
        {
            let camera =
                Camera { position: Vec3::new(x, y, z), yaw, pitch, roll, fov: fov.unwrap_or(Camera::GAME_FOV) };
            let fault = match tick {
                _ if !is_in_range(camera.position) || !is_in_range(Vec3::new(yaw, pitch, roll)) => {
                    "has an unusable number"
                }
                _ if !(1.0..=170.0).contains(&camera.fov) => "has a field of view outside 1 to 170 degrees",
                tick if tick > LAST_TICK => "comes after the limit of an hour",
                tick if number > 1 && tick <= path.last_tick() => "does not come after the one before it",
                _ => {
                    path.0.push(Keyframe { tick, camera });
                    continue;
                }
            };
            bail!("keyframe {number} {fault}");
        }
        Ok(path)
    }

    pub fn to_text(&self) -> String {
        let line = |&Keyframe { tick, camera }: &Keyframe| {
            let extra = |name: &str, value: f32, usual: f32| {
                if value == usual { String::new() } else { format!(", {name} = {}", decimal(value)) }
            };
            let [roll, fov] = [extra("roll", camera.roll, 0.0), extra("fov", camera.fov, Camera::GAME_FOV)];
            format!("    {{ tick = {tick}, camera = [{}]{roll}{fov} }},\n", decimals(camera.to_array(), ", "))
        };
        let lines: String = self.0.iter().map(line).collect();
        format!(
            "# A gunkview camera path. A camera is X, Y, Z, YAW, PITCH, and a second has 60 ticks.\n\
             version = {VERSION}\nkeyframes = [\n{lines}]\n"
        )
    }
}
