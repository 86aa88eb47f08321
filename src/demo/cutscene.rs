//! What the built-in level's cutscene names: its shots, films, gestures, portraits and texts.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{Vec2, Vec3, Vec4};
use serde::Deserialize;

use super::draft::Draft;
use super::figures::{Figure, Timing};
use super::models::{camera_animation, smoothed};
use super::paint::{picture, smoothstep};
use super::plan::Plan;
use crate::formats::oni::body::{AnimationRole, BodyAnimation};
use crate::formats::oni::film::{Buttons, Film, FilmKey, MOUSE_UNITS_A_RADIAN};
use crate::formats::oni::subtitles::{NamedText, TextTable};
use crate::formats::oni::texels::TexelType;
use crate::formats::oni::texture::TextureFlags;

const FRAMES_PER_SHOT_KEY: usize = 4;
const FRAMES_PER_GESTURE_KEY: usize = 5;
/// A gesture has a type that no gait has.
const GESTURE_TYPE: u16 = 0;
const PORTRAIT_TEXELS: u32 = 128;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CutscenePlan {
    /// Each key is a frame, the camera's position, and the point that it looks at.
    shots: BTreeMap<String, Vec<[f32; 7]>>,
    films: BTreeMap<String, FilmPlan>,
    gestures: BTreeMap<String, GesturePlan>,
    /// The shapes of every portrait, from the back to the front.
    likeness: Vec<Patch>,
    /// Each portrait's colours, by the names that the shapes give them.
    portraits: BTreeMap<String, BTreeMap<String, Vec3>>,
    subtitles: BTreeMap<String, String>,
    messages: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FilmPlan {
    at: Vec4,
    moves: Vec<FilmMove>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FilmMove {
    go: Pace,
    ticks: u32,
    /// The degrees by which the character turns to the left, evenly over the ticks.
    #[serde(default)]
    turn: f32,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Pace {
    Stand,
    Walk,
    Run,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GesturePlan {
    figure: String,
    /// Each has a frame, and the degrees that are added to the named bones' turns. The first is at frame 0.
    keys: Vec<(u32, BTreeMap<String, Vec3>)>,
}

#[derive(Deserialize)]
struct Patch {
    /// A portrait that has no such colour goes without the patch.
    colour: String,
    #[serde(flatten)]
    outline: Outline,
}

/// Coordinates are hundredths of the picture, from its top left.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outline {
    /// Its centre and its radii.
    Oval([Vec2; 2]),
    /// It is convex, and its corners run clockwise.
    Polygon(Vec<Vec2>),
}

pub fn add_cutscene(draft: &mut Draft, plan: &Plan) -> Result<()> {
    let CutscenePlan { shots, films, gestures, likeness, portraits, subtitles, messages } = &plan.cutscene;
    for (name, keys) in shots {
        draft.scenery.free_animations.push(camera_animation(name, &smoothed(keys, FRAMES_PER_SHOT_KEY)).into());
    }
    draft.scenery.films.extend(films.iter().map(|(name, film)| film.recorded(name)));
    for (name, gesture) in gestures {
        draft.played.animations.push(gesture.animation(name, plan).with_context(|| format!("the gesture {name}"))?);
    }
    for (name, colours) in portraits {
        let image = picture(PORTRAIT_TEXELS, |at| portrait_texel(likeness, colours, at * 100.0));
        let flags = TextureFlags::CLAMP_U | TextureFlags::CLAMP_V;
        let texture = draft.encode_texture(name, &[image], TexelType::Rgba8888, flags);
        draft.classes.textures.insert(name.clone(), texture.into());
    }
    draft.played.subtitles = text_table(subtitles);
    draft.played.messages = text_table(messages);
    Ok(())
}

fn text_table(texts: &BTreeMap<String, String>) -> TextTable {
    let entries = texts.iter().map(|(name, text)| NamedText { name: name.clone(), text: text.as_str().into() });
    TextTable { entries: entries.collect() }
}

impl FilmPlan {
    /// The keys that a player would press, and the mouse's moves.
    fn recorded(&self, name: &str) -> Film {
        let facing = self.at.w.to_radians();
        let mut film = Film { name: name.into(), position: self.at.truncate(), facing, aim: facing, ..Film::default() };
        for &FilmMove { go, ticks, turn } in &self.moves {
            let buttons = match go {
                Pace::Stand => Buttons::empty(),
                Pace::Walk => Buttons::FORWARD | Buttons::WALK,
                Pace::Run => Buttons::FORWARD,
            };
            let mouse = -turn.to_radians() * MOUSE_UNITS_A_RADIAN / ticks as f32;
            let key_count = if turn == 0.0 { 1 } else { ticks };
            film.keys.extend((film.ticks..film.ticks + key_count).map(|tick| FilmKey { tick, buttons, mouse }));
            film.ticks += ticks;
        }
        film
    }
}

impl GesturePlan {
    fn animation(&self, name: &str, plan: &Plan) -> Result<Arc<BodyAnimation>> {
        let figure = Figure::new(plan, &self.figure)?;
        let mut keys = Vec::new();
        for (frame, named) in &self.keys {
            let mut turns = figure.at_rest().turns;
            for (bone, &turn) in named {
                turns[figure.bone(bone)?] = turn;
            }
            keys.push((*frame as f32, turns));
        }
        let timing = Timing {
            frames: self.keys.last().context("it has no keys")?.0 + 1,
            frames_per_key: FRAMES_PER_GESTURE_KEY,
            travel: Vec2::ZERO,
            role: AnimationRole { kind: GESTURE_TYPE, ..AnimationRole::STANDING },
        };
        Ok(figure.animation(name.into(), &timing, |frame| {
            let mut pose = figure.at_rest();
            for [(start, _), (end, turns)] in keys.array_windows() {
                for (turn, &next) in pose.turns.iter_mut().zip(turns) {
                    *turn = turn.lerp(next, smoothstep(*start, *end, frame));
                }
            }
            pose
        }))
    }
}

impl Outline {
    /// How much of a texel at this place it covers.
    fn cover(&self, at: Vec2) -> f32 {
        let depth = match self {
            &Self::Oval([centre, radii]) => (1.0 - ((at - centre) / radii).length()) * radii.min_element(),
            Self::Polygon(corners) => {
                let edges = corners.iter().zip(corners.iter().cycle().skip(1));
                edges.map(|(&from, &to)| (to - from).normalize().perp_dot(at - from)).fold(f32::MAX, f32::min)
            }
        };
        smoothstep(-0.5, 0.5, depth)
    }
}

/// The first patch is the rim, which gives the picture its outline. All after the second stay within the second.
fn portrait_texel(likeness: &[Patch], colours: &BTreeMap<String, Vec3>, at: Vec2) -> Vec4 {
    let [rim, field, ..] = likeness else { return Vec4::ZERO };
    let colour_of = |patch: &Patch| colours.get(&patch.colour).copied();
    let rim_colour = colour_of(rim).unwrap_or_default();
    let inside = likeness[1..].iter().fold(rim_colour, |below, patch| {
        colour_of(patch).map_or(below, |own| below.lerp(own, patch.outline.cover(at)))
    });
    rim_colour.lerp(inside, field.outline.cover(at)).extend(255.0 * rim.outline.cover(at))
}
