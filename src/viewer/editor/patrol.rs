//! Draws a patrol path point by point.
//!
//! Each click is a step of the history, which leaves a whole path behind. So nothing that was clicked can be lost, an
//! undo takes back one point with its flag, and finishing only puts the tool away.

use glam::{Vec2, Vec3};

use super::LevelEditor;
use super::floor::{FloorFinder, FloorSpot};
use super::new_things::{self, free_name};
use crate::edit::{Edit, History, Records, assign};
use crate::formats::fields::{IdSpace, Value};
use crate::scene::{Ray, Shape, ThingKey, ThingKind, World};

pub const POINT_TITLE: &str = "Add a point to a patrol";
pub const LOOP_TITLE: &str = "Switch a patrol's loop";
/// A click this near a flag's foot means the flag, however large it looks.
const FLAG_RADIUS: f32 = 2.0;
/// So does a click within this many points of its pole.
const POLE_REACH: f32 = 10.0;

#[derive(Clone, Debug, PartialEq)]
pub struct PatrolTool {
    /// The path that gets the points. While the records have no such path, the next point makes one.
    pub path: Option<ThingKey>,
    /// The characters that are to walk it.
    pub walkers: Vec<ThingKey>,
    /// Whether a path will loop once it has two steps.
    pub will_loop: bool,
    /// How many steps the history had when the tool was taken up.
    steps_before: usize,
}

/// What a click at some point of the picture would do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PatrolClick {
    NewFlag(FloorSpot),
    UseFlag {
        id: u32,
        at: Vec3,
    },
    /// The click is on the path's first point.
    Close(Vec3),
    /// The click is on its last.
    End(Vec3),
}

impl PatrolClick {
    pub fn point(self) -> Vec3 {
        match self {
            Self::NewFlag(FloorSpot { point: at, .. }) | Self::UseFlag { at, .. } | Self::Close(at) | Self::End(at) => {
                at
            }
        }
    }
}

impl PatrolTool {
    /// Goes on with the selected path, if there is one, and gives it to the selected characters.
    pub fn new(editor: &LevelEditor, selected: &[ThingKey]) -> Self {
        let has_record = |key: &&ThingKey| editor.records().identity(&(*key).clone().into()).is_some();
        let of_kind = |kind| selected.iter().filter(move |key| key.kind == kind).filter(has_record).cloned();
        Self {
            path: of_kind(ThingKind::Path).next_back(),
            walkers: of_kind(ThingKind::Character).collect(),
            will_loop: true,
            steps_before: editor.history.done().len(),
        }
    }

    /// The points that the path has in a world.
    pub fn points<'a>(&self, world: &'a World) -> &'a [Vec3] {
        self.path.as_ref().and_then(|key| world[world.find(key)?].route()).map_or(&[], |route| &route.points)
    }

    /// The path, if it is there, or else the characters that wait for it.
    pub fn subjects(&self, records: &Records) -> Vec<ThingKey> {
        self.stored(records).map_or_else(|| self.walkers.clone(), |(key, _)| vec![key.clone()])
    }

    pub fn loops(&self, records: &Records) -> bool {
        let steps = self.stored(records).map(|(_, steps)| steps).unwrap_or_default();
        if steps.len() < 2 { self.will_loop } else { steps.iter().any(is_loop) }
    }

    pub fn click_at(&self, finder: FloorFinder, at: Vec2, is_dense: bool) -> Option<PatrolClick> {
        let world = finder.world;
        let spot = finder.spot(at);
        let points = self.points(world);
        let ends = [points.last().copied().map(PatrolClick::End), points.first().copied().map(PatrolClick::Close)];
        let flags = world.things_with(ThingKind::Flag, None).iter().filter_map(|&thing| {
            // Of two flags with one id, a path finds only the first.
            let id = world[thing].id.filter(|&id| world.things_with(ThingKind::Flag, Some(id))[0] == thing)?;
            let Shape::Flag { height } = world[thing].shape else { return None };
            Some((PatrolClick::UseFlag { id, at: world[thing].position }, height))
        });
        let reach = if is_dense { 2.0 * POLE_REACH } else { POLE_REACH };
        let near = ends.into_iter().flatten().map(|end| (end, 0.0)).chain(flags).filter_map(|(click, height)| {
            let foot = click.point();
            let is_at_foot = spot.is_some_and(|spot| spot.point.distance(foot) < FLAG_RADIUS);
            let pixels = if is_at_foot { 0.0 } else { pixels_from_pole(finder, at, foot, height)? };
            (is_at_foot || (pixels < reach && is_in_sight(finder, foot))).then_some((click.point(), click, pixels))
        });
        let Some((foot, nearest, _)) = near.min_by(|a, b| a.2.total_cmp(&b.2)) else {
            return spot.map(PatrolClick::NewFlag);
        };
        Some(ends.into_iter().flatten().find(|end| end.point() == foot).unwrap_or(nearest))
    }

    /// The edits that make a flag, and lead the path to it.
    pub fn to_new_flag(&self, records: &Records, world: &World, spot: FloorSpot) -> Vec<Edit> {
        let id = records.free_ids(IdSpace::Flag).next().unwrap_or_default();
        let flag = new_things::standing(records, world, ThingKind::Flag, "", spot).edit;
        [vec![flag], self.to_flag(records, world, id, spot.point)].concat()
    }

    /// The edits that lead the path to a flag. They make the path if need be, and give it to the characters.
    pub fn to_flag(&self, records: &Records, world: &World, flag: i64, position: Vec3) -> Vec<Edit> {
        let step = Value::Table(assign([("step", "MoveToFlag".into()), ("FlagId", flag.into())]));
        let (edit, path_id) = if let Some((key, mut steps)) = self.stored(records) {
            steps.insert(steps.iter().position(is_loop).unwrap_or(steps.len()), step);
            let edit = Edit::of_field(key.clone(), "Points", looped(steps, self.loops(records)));
            (edit, records.value(&key.clone().into(), "PatrolId"))
        } else {
            let name = free_name(records, world, "patrol");
            let set = assign([("Name", name.into()), ("Position", position.into()), ("Points", Value::list([step]))]);
            (Edit::Add { kind: ThingKind::Path, set }, records.free_ids(IdSpace::Path).next().map(Value::from))
        };
        let job = assign([("Job.Type", "Patrol".into()), ("Job.PatrolPathId", path_id.unwrap_or(0.into()))]);
        let lacks_job = |walker: &&ThingKey| {
            let differs = |name: &str, value: &Value| {
                records.value(&(*walker).clone().into(), name).is_some_and(|own| own != *value)
            };
            job.iter().any(|(name, value)| differs(name, value))
        };
        let walkers = self.walkers.iter().filter(lacks_job);
        let jobs = walkers.map(|walker| Edit::Change { target: walker.clone().into(), set: job.clone() });
        [edit].into_iter().chain(jobs).collect()
    }

    /// The edit that makes the path loop or end. `None` if it does so already.
    pub fn to_loop(&self, records: &Records, loops: bool) -> Option<Edit> {
        let (key, steps) = self.stored(records)?;
        let new = looped(steps.clone(), loops);
        (new != Value::List(steps)).then(|| Edit::of_field(key.clone(), "Points", new))
    }

    /// For each point that the tool has added, from the last, how many steps the history had before it. The list ends
    /// at any other edit, which taking back a point must not undo.
    pub fn added_points(&self, history: &History) -> impl Iterator<Item = usize> {
        let steps = history.done().iter().enumerate().skip(self.steps_before).rev();
        let own = steps.take_while(|(_, step)| step.title == POINT_TITLE || step.title == LOOP_TITLE);
        own.filter(|(_, step)| step.title == POINT_TITLE).map(|(index, _)| index)
    }

    /// Notes that the history is about to grow from this many steps, which undos may have made fewer than at first.
    pub fn begin_step(&mut self, steps: usize) {
        self.steps_before = self.steps_before.min(steps);
    }

    fn stored(&self, records: &Records) -> Option<(&ThingKey, Vec<Value>)> {
        let key = self.path.as_ref()?;
        Some((key, records.value(&key.clone().into(), "Points")?.items()))
    }
}

fn is_loop(step: &Value) -> bool {
    matches!(step.member("step").and_then(Value::as_text), Some("Loop" | "LoopFrom"))
}

fn looped(mut steps: Vec<Value>, loops: bool) -> Value {
    if !loops {
        steps.retain(|step| !is_loop(step));
    } else if steps.len() > 1 && !steps.iter().any(is_loop) {
        steps.push(Value::Table(assign([("step", "Loop".into())])));
    }
    Value::List(steps)
}

fn pixels_from_pole(finder: FloorFinder, at: Vec2, foot: Vec3, height: f32) -> Option<f32> {
    let projection = &finder.frame.visible.projection;
    let pixel_of = |point: Vec3| Some((projection.fraction_of(point)? - at) * projection.pixels.as_vec2());
    let bottom = pixel_of(foot)?;
    let pole = pixel_of(foot + Vec3::Y * height).unwrap_or(bottom) - bottom;
    let share = (-bottom.dot(pole) / pole.length_squared().max(1.0)).clamp(0.0, 1.0);
    Some((bottom + pole * share).length())
}

fn is_in_sight(FloorFinder { world, frame, .. }: FloorFinder, foot: Vec3) -> bool {
    let point = foot + Vec3::Y;
    let projection = &frame.visible.projection;
    let is_clear = |at: Vec2| !frame.visible.is_blocked(world, &Ray::between(projection.ray(at).origin, point));
    projection.fraction_of(point).is_some_and(is_clear)
}
