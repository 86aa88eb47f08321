//! What the window keeps about scripts in time: their timeline, how it is played, and the camera as seen from outside.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::play::Simulation;
use crate::play::cutscene::timeline::{Timeline, Track};
use crate::scene::{Camera, Item, Rgb, World};
use crate::script::Warning;
use crate::support::keyed::ByAddress;
use crate::view::annotations::{Drawing, Mark};

pub const PATH_COLOUR: Rgb = [90, 225, 240];
const CAMERA_COLOUR: Rgb = [255, 255, 255];
/// A camera that goes further than this in one tick has cut.
const LONGEST_MOVE: f32 = 12.0;
const MOST_PATH_LINES: usize = 4000;
/// How far the drawn pyramid reaches from the eye.
const PYRAMID_DEPTH: f32 = 9.0;
/// Any more characters share the last track.
const MOST_CHARACTERS: usize = 64;

pub struct Theatre {
    pub shows_timeline: bool,
    pub speed: f32,
    pub looped: Option<Range<u32>>,
    /// `None` until a function is played or the timeline is shown.
    pub score: Option<Score>,
    /// The scripts' camera, while the user looks at it from outside.
    pyramid: Option<(Camera, ByAddress<Drawing>)>,
}

/// A timeline, as it is shown.
pub struct Score {
    /// The [`Simulation::script_revision`] that it was played from.
    script_revision: u64,
    pub timeline: Timeline,
    pub ticks: Range<u32>,
    pub tracks: Vec<NamedTrack>,
    pub warnings: Vec<Warning>,
    path: ByAddress<Drawing>,
}

pub struct NamedTrack {
    pub track: Track,
    pub name: String,
    /// The indices of its events, in order.
    pub events: Vec<usize>,
}

impl Theatre {
    pub fn opening(shows_timeline: bool) -> Self {
        Self { shows_timeline, speed: 1.0, looped: None, score: None, pyramid: None }
    }

    /// The loop and the speed of one function do not carry over to another.
    pub fn change_play(&mut self, old: &Option<String>, new: &Option<String>) {
        if old != new {
            *self = Self::opening(new.is_some());
        }
    }

    /// Plays the scripts through, if they would now do something else than the score says.
    pub fn follow(&mut self, world: &World, simulation: &Simulation) {
        self.score.take_if(|score| score.script_revision != simulation.script_revision());
        if (self.shows_timeline || simulation.start().play.is_some()) && self.score.is_none() {
            self.score = Some(Score::new(world, simulation));
        }
    }

    /// Keeps the score of scripts that are gone, but not its warnings, whose lines may be gone too.
    pub fn suspend(&mut self) {
        if let Some(score) = &mut self.score {
            score.warnings.clear();
        }
    }

    /// Whether the playhead is in sight, and moves.
    pub fn is_under_way(&self, tick: u32) -> bool {
        self.shows_timeline && self.score.as_ref().is_some_and(|score| score.ticks.contains(&tick))
    }

    pub fn show_camera(&mut self, camera: Option<Camera>) {
        self.pyramid.take_if(|(shown, _)| Some(*shown) != camera);
        if let Some(camera) = camera.filter(|_| self.pyramid.is_none()) {
            self.pyramid = Some((camera, ByAddress(Arc::new(pyramid_of(camera)))));
        }
    }

    pub fn drawings(&self) -> impl Iterator<Item = &ByAddress<Drawing>> {
        let both = self.score.as_ref().zip(self.pyramid.as_ref()).filter(|_| self.shows_timeline);
        both.into_iter().flat_map(|(score, (_, pyramid))| [&score.path, pyramid])
    }
}

impl Score {
    fn new(world: &World, simulation: &Simulation) -> Self {
        let timeline = simulation.timeline(world);
        let first_event = timeline.events.iter().next().filter(|_| simulation.start().play.is_none());
        let first = first_event.map_or(0, |event| event.tick);
        Self {
            script_revision: simulation.script_revision(),
            ticks: first..timeline.last_tick().max(first.saturating_add(1)),
            tracks: tracks_of(world, simulation, &timeline),
            warnings: world.scripts().map(|program| timeline.warnings_with_slips(program)).unwrap_or_default(),
            path: ByAddress(Arc::new(path_of(&timeline.cameras))),
            timeline,
        }
    }
}

/// The camera comes first, then each character as it first appears, and then the rest.
fn tracks_of(world: &World, simulation: &Simulation, timeline: &Timeline) -> Vec<NamedTrack> {
    let fixed = [
        (Track::Camera, "Camera"),
        (Track::Objects, "Objects"),
        (Track::Sound, "Sound"),
        (Track::Screen, "Screen"),
        (Track::Other, "Other"),
    ];
    let mut fixed = fixed.map(|(track, name)| NamedTrack { track, name: name.into(), events: Vec::new() });
    let mut characters: Vec<NamedTrack> = Vec::new();
    // The player is both 0 and a name, so a track goes by the thing that is meant.
    let mut index_of = HashMap::new();
    for (index, event) in timeline.events.iter().enumerate() {
        let mut track = Track::of(event);
        if let Track::Character(who) = &track {
            let thing = simulation.directory().items(who).find_map(Item::thing);
            let own = *index_of.entry(thing.ok_or_else(|| who.clone())).or_insert(characters.len());
            if own == characters.len() && own < MOST_CHARACTERS {
                let name = thing.map_or_else(|| format!("No {who}"), |id| world[id].label.clone());
                characters.push(NamedTrack { track: track.clone(), name, events: Vec::new() });
            }
            match characters.get_mut(own) {
                Some(character) => character.events.push(index),
                None => track = Track::Other,
            }
        }
        if let Some(own) = fixed.iter_mut().find(|own| own.track == track) {
            own.events.push(index);
        }
    }
    let [camera, rest @ ..] = fixed;
    let rest = rest.into_iter().filter(|own| own.track != Track::Other || !own.events.is_empty());
    [camera].into_iter().chain(characters).chain(rest).collect()
}

/// A line for each move, and a dot wherever a shot begins.
fn path_of(cameras: &[(u32, Camera)]) -> Drawing {
    let is_one_shot = |(_, a): &(u32, Camera), (_, b): &(u32, Camera)| a.position.distance(b.position) < LONGEST_MOVE;
    let stride = cameras.len().div_ceil(MOST_PATH_LINES).max(3);
    let marks = cameras.chunk_by(is_one_shot).flat_map(|shot| {
        let points = shot.iter().step_by(stride).chain(shot.last()).map(|(_, camera)| camera.position);
        let lines = points.clone().zip(points.skip(1)).filter(|(from, to)| from != to);
        [Mark::Dot(shot[0].1.position)].into_iter().chain(lines.map(|(from, to)| Mark::Line([from, to])))
    });
    let mut drawing = Drawing::default();
    drawing.add(PATH_COLOUR, marks.take(2 * MOST_PATH_LINES));
    drawing
}

fn pyramid_of(camera: Camera) -> Drawing {
    let half = Camera::USUAL_WINDOW * (camera.fov.to_radians() / 2.0).tan().min(1.0);
    let point = |at: Vec2| camera.position + camera.orientation() * (at * half).extend(-1.0) * PYRAMID_DEPTH;
    let corners = [[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]].map(|at| point(at.into()));
    let top = point(Vec2::new(0.0, 1.5));
    let edges = (0..4).flat_map(|at| [[camera.position, corners[at]], [corners[at], corners[(at + 1) % 4]]]);
    let roof: [[Vec3; 2]; 2] = [[corners[0], top], [top, corners[1]]];
    let mut drawing = Drawing::default();
    drawing.add(CAMERA_COLOUR, edges.chain(roof).map(Mark::Line));
    drawing
}
