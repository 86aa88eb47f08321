//! What is marked on a plan, in the world's x and z, and on which sheet.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::key::Symbol;
use super::sheet::Area;
use super::survey::Survey;
use super::words;
use crate::play::patrols::Patrols;
use crate::scene::thing::Route;
use crate::scene::{State, ThingId, ThingKind, World};
use crate::support::order::Order;

/// The distance within which two flights of stairs are one to a reader, in the world's units.
const ALONGSIDE: f32 = 40.0;

#[derive(Default)]
pub struct Marks {
    /// The player comes first, and then the kinds in the order that they were asked for.
    pub things: Vec<ThingMark>,
    pub patrols: Vec<PatrolMark>,
    pub stairs: Vec<StairMark>,
}

pub struct ThingMark {
    pub kind: ThingKind,
    pub name: String,
    pub place: Vec2,
    pub is_present: bool,
    /// The way that the player faces. Other things have none.
    pub facing: Option<Vec2>,
}

/// A stretch of a patrol that stays on one sheet.
pub struct PatrolMark {
    pub name: String,
    pub points: Vec<Vec2>,
}

pub struct StairMark {
    pub words: String,
    /// The arrow's tail and tip.
    pub ends: [Vec2; 2],
}

/// Returns the marks of each sheet.
pub fn by_sheet(world: &World, state: &State, survey: &Survey, kinds: &[ThingKind]) -> Vec<Marks> {
    let mut sheets: Vec<Marks> = (0..survey.storeys.count).map(|_| Marks::default()).collect();
    let distinct = kinds.iter().enumerate().filter(|&(index, kind)| !kinds[..index].contains(kind));
    let mut things: Vec<ThingId> = distinct.flat_map(|(_, &kind)| world.things_with(kind, None)).copied().collect();
    things.order_by_key(|&id| !world[id].is_player());
    let patrols = if kinds.contains(&ThingKind::Path) { Patrols::new(world, state) } else { Patrols::default() };
    let [min, max] = survey.storeys.ground.lattice.corners();
    let is_on_map = |point: Vec3| Area { min, max }.contains(point.xz());

    for id in things {
        let thing = &world[id];
        let name = words::name_of(world, state, id);
        let position = state.position(world, id, 0);
        let route = patrols.get(id).map(|patrol| &patrol.course).or(thing.route());
        // A patrol that stays in one place has no line, and gets a mark.
        if let Some(route) = route.filter(|route| route.legs().next().is_some()) {
            for (sheet, points) in stretches(route, survey, is_on_map) {
                sheets[sheet].patrols.push(PatrolMark { name: name.clone(), points });
            }
        } else if is_on_map(position) && !thing.is_unplaced() {
            let ahead = state.displacement(world, id, 0).transform_vector3(thing.orientation * Vec3::Z);
            sheets[survey.storeys.sheet_at(position)].things.push(ThingMark {
                kind: thing.kind,
                name,
                place: position.xz(),
                is_present: state.is_present(world, id),
                facing: thing.is_player().then(|| ahead.xz().normalize_or(Vec2::NEG_Y)),
            });
        }
    }
    for flight in &survey.flights {
        let [foot, head] = flight.ends;
        let [lower, upper] = flight.sheets;
        if lower == upper {
            sheets[lower].add_stairs("Up".into(), [foot, head]);
        } else {
            // Ground that had to make room for other ground can be on an earlier sheet than the foot of its stairs.
            let link = if lower < upper { " to" } else { ", see" };
            sheets[lower].add_stairs(format!("Up{link} floor {}", upper + 1), [foot, head]);
            sheets[upper].add_stairs(format!("Down{link} floor {}", lower + 1), [head, foot]);
        }
    }
    sheets
}

/// Cuts a route where it passes from one sheet to another.
fn stretches(route: &Route, survey: &Survey, is_on_map: impl Fn(Vec3) -> bool) -> Vec<(usize, Vec<Vec2>)> {
    let mut stretches: Vec<(usize, Vec<Vec2>)> = Vec::new();
    for ends in route.legs().filter(|ends| ends.iter().all(|&end| is_on_map(end))) {
        let [from, to] = ends.map(|end| end.xz());
        let [first, last] = ends.map(|end| survey.storeys.sheet_at(end));
        let middle = from.midpoint(to);
        let parts =
            if first == last { vec![(first, from, to)] } else { vec![(first, from, middle), (last, middle, to)] };
        for (sheet, start, end) in parts {
            match stretches.last_mut() {
                Some((own, points)) if *own == sheet && points.last() == Some(&start) => points.push(end),
                _ => stretches.push((sheet, vec![start, end])),
            }
        }
    }
    stretches
}

impl Marks {
    /// Flights that run side by side share the first one's arrow.
    fn add_stairs(&mut self, words: String, ends @ [tail, tip]: [Vec2; 2]) {
        let is_alongside = |other: &StairMark| {
            let [from, to] = other.ends;
            let is_parallel = (tip - tail).angle_to(to - from).abs() < 0.5;
            other.words == words && is_parallel && tail.midpoint(tip).distance(from.midpoint(to)) < ALONGSIDE
        };
        if !self.stairs.iter().any(is_alongside) {
            self.stairs.push(StairMark { words, ends });
        }
    }

    pub fn places(&self) -> impl Iterator<Item = Vec2> {
        let patrols = self.patrols.iter().flat_map(|patrol| patrol.points.iter().copied());
        self.things
            .iter()
            .map(|thing| thing.place)
            .chain(patrols)
            .chain(self.stairs.iter().flat_map(|stairs| stairs.ends))
    }

    /// What the key must explain.
    pub fn symbols(&self) -> Vec<Symbol> {
        let runs = self.things.chunk_by(|a, b| a.kind == b.kind && a.facing.is_some() == b.facing.is_some());
        let things = runs.map(|run| match run[0].facing {
            Some(_) => Symbol::Player,
            None => Symbol::Kind { kind: run[0].kind, count: run.len() },
        });
        let others = [
            self.things.iter().any(|thing| !thing.is_present && thing.facing.is_none()).then_some(Symbol::Absent),
            (!self.patrols.is_empty()).then_some(Symbol::Patrol),
            (!self.stairs.is_empty()).then_some(Symbol::Stairs),
        ];
        things.chain(others.into_iter().flatten()).collect()
    }
}
