//! What clicks on the picture select. The first takes what picking prefers, and repeats step through all the rest.

use glam::{Vec2, Vec3};

use super::Selection;
use crate::frame::pick::{Hit, HitPart};
use crate::scene::{Item, Projection, ThingId, World};
use crate::viewer::request::SelectRequest;

/// A click within this many pixels of the last one counts as a repeat.
const REPEAT_PIXELS: f32 = 4.0;
/// A dense screen is often a phone's, and a finger is less steady than a mouse.
const DENSE_REPEAT_PIXELS: f32 = 16.0;

#[derive(Clone, Copy)]
pub struct Click<'a> {
    pub projection: &'a Projection,
    /// The place of the click, in fractions of the picture's size.
    pub at: Vec2,
    /// What is there, with the preferred first.
    pub hits: &'a [Hit],
    /// Whether the click adds to the selection.
    pub adds: bool,
    pub is_dense: bool,
}

/// Clicks that follow each other in one place.
pub(super) struct ClickRun {
    /// The place is kept as a point of the world, since the first click opens a panel that may shift the picture.
    point: Vec3,
    /// What the run has selected so far. What is under the pointer changes as doors open and labels appear, so a place
    /// in that list would not do.
    passed: Vec<Item>,
    has_swung: bool,
    /// The quad of the door that was swung. It stays a step of the run, although it has left the picture.
    leaf: Option<Hit>,
}

impl ClickRun {
    fn new(click: Click, first: Hit) -> Self {
        Self {
            point: click.projection.ray(click.at).at(first.distance),
            passed: Vec::new(),
            has_swung: false,
            leaf: None,
        }
    }

    fn is_repeated_by(&self, Click { projection, at, is_dense, .. }: Click) -> bool {
        let reach = if is_dense { DENSE_REPEAT_PIXELS } else { REPEAT_PIXELS };
        projection
            .fraction_of(self.point)
            .is_some_and(|own| ((own - at) * projection.pixels.as_vec2()).length() <= reach)
    }

    /// The nearest choice that has not had its turn.
    fn next(&self, choices: &[Hit]) -> Option<Hit> {
        let left = self.leaf.iter().chain(choices).filter(|choice| !self.passed.contains(&choice.item));
        left.min_by(|a, b| a.distance.total_cmp(&b.distance)).copied()
    }
}

impl Selection {
    /// Selects what a click hit. A click on the door that is selected already returns it, to be opened or shut.
    pub fn click(&mut self, world: &World, click: Click) -> Option<ThingId> {
        let choices = choices(world, click.hits);
        let Some(&first) = choices.first() else {
            if !click.adds {
                self.select(None);
            }
            return None;
        };
        if click.adds {
            self.apply(SelectRequest::Toggle(first.item), world);
            self.clicked_point = point_on(first, &choices).filter(|_| self.item() == Some(first.item));
            return None;
        }
        let earlier = self.clicks.take().filter(|run| run.is_repeated_by(click));
        let is_door_next = *self.items == [first.item] && earlier.as_ref().is_none_or(|run| !run.has_swung);
        let door = as_door(world, first.item).filter(|_| is_door_next);
        let next = earlier.filter(|_| door.is_none()).and_then(|run| Some((run.next(&choices)?, run)));
        let (chosen, mut run) = next.unwrap_or_else(|| (first, ClickRun::new(click, first)));
        if door.is_some() {
            run.has_swung = true;
            run.leaf = choices.iter().copied().find(|&choice| door_of_leaf(world, choice) == door);
        }
        run.passed.push(chosen.item);
        self.select(Some(chosen.item));
        self.clicked_point = point_on(chosen, &choices);
        self.clicks = Some(run);
        door
    }
}

/// The item that a first click on a hit selects.
pub fn item_of(world: &World, hit: Hit) -> Item {
    door_of_leaf(world, hit).map_or(world.whole(hit.item), Item::Thing)
}

/// The hits, with the items that they select. The quad of a shut door gives the door, and then itself.
fn choices(world: &World, hits: &[Hit]) -> Vec<Hit> {
    let items_of = |hit: Hit| door_of_leaf(world, hit).map(Item::Thing).into_iter().chain([world.whole(hit.item)]);
    hits.iter().flat_map(|&hit| items_of(hit).map(move |item| Hit { item, ..hit })).collect()
}

fn as_door(world: &World, item: Item) -> Option<ThingId> {
    let Item::Thing(id) = item else { return None };
    world[id].open_frame().map(|_| id)
}

fn door_of_leaf(world: &World, hit: Hit) -> Option<ThingId> {
    let (Item::Quad(id), HitPart::Surface) = (hit.item, hit.part) else { return None };
    as_door(world, Item::Thing(world.owner_of(id)?))
}

/// Where the click hit the chosen item itself. A label is no part of its item.
fn point_on(chosen: Hit, choices: &[Hit]) -> Option<Vec3> {
    let mut own = [&chosen].into_iter().chain(choices).filter(|choice| choice.item == chosen.item);
    own.find(|choice| choice.part != HitPart::Label).map(|choice| choice.point)
}
