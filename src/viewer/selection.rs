//! What is selected, searched for and measured.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::analysis::aim;
use crate::analysis::describe::Standing;
use crate::analysis::diff::outline;
use crate::scene::{Aabb, Camera, Item, QuadId, ThingId, World};
use crate::view::query;
use crate::visibility::pick::Hit;

/// A click within this many pixels of the last is the same click again.
const SAME_CLICK: f32 = 4.0;

#[derive(Default)]
pub struct Selection {
    pub item: Option<Item>,
    pub group: Arc<[QuadId]>,
    pub search: Search,
    /// Clicks go to the ruler.
    pub measures: bool,
    pub ruler: Vec<Vec3>,
    /// The search whose matches are the group.
    group_query: Option<String>,
    last_click: Option<Vec2>,
}

#[derive(Default)]
pub struct Search {
    pub text: String,
    pub quad_count: usize,
    pub matches: Vec<Item>,
    pub visiting: Option<usize>,
}

impl Selection {
    pub fn select(&mut self, item: Option<Item>) {
        (self.item, self.group, self.group_query) = (item, Arc::default(), None);
    }

    pub fn select_group(&mut self, world: &World, text: String) {
        self.group = query::search(world, &text).quad_ids().into();
        self.group_query = Some(text);
    }

    pub fn search(&mut self, world: &World, text: String) {
        let found = query::search(world, &text);
        self.search =
            Search { matches: found.items(world), quad_count: found.quads.count_ones(..), visiting: None, text };
    }

    /// Returns whether there is a match to select.
    pub fn next_match(&mut self, step: isize) -> bool {
        let Search { matches, visiting, .. } = &mut self.search;
        let next = visiting.map_or(step.min(0), |current| current as isize + step);
        *visiting = next.checked_rem_euclid(matches.len() as isize).map(|next| next as usize);
        visiting.map(|next| matches[next]).inspect(|&item| self.select(Some(item))).is_some()
    }

    /// Returns the door that was clicked, if one was.
    pub fn click(&mut self, world: &World, pixel: Vec2, hits: &[Hit]) -> Option<ThingId> {
        if self.measures {
            if self.ruler.len() == 2 {
                self.ruler.clear();
            }
            self.ruler.extend(hits.first().map(|hit| hit.point));
            return None;
        }
        let door = hits.first().and_then(|hit| match hit.item {
            Item::Thing(id) => Some(id),
            Item::Quad(id) => world.owner_of(id),
            Item::Volume(_) => None,
        });
        let door = door.filter(|&id| world[id].open_frame.is_some());
        let mut items = Vec::from_iter(door.map(Item::Thing));
        for item in hits.iter().map(|hit| world.whole(hit.item)) {
            if !items.contains(&item) {
                items.push(item);
            }
        }
        let is_repeat = self.last_click.replace(pixel).is_some_and(|last| last.distance(pixel) <= SAME_CLICK);
        let current = items.iter().position(|&item| is_repeat && Some(item) == self.item);
        self.select(items.get(current.map_or(0, |current| (current + 1) % items.len())).copied());
        door
    }

    pub fn bounds(&self, Standing { world, state, tick, .. }: Standing) -> Option<Aabb> {
        match self.item {
            _ if self.group.len() > 1 => Some(world.bounds_of_quads(&self.group)),
            Some(Item::Thing(id)) => Some(state.bounds(world, id, tick)),
            item => item.map(|item| world.bounds_of(item)),
        }
    }

    /// A place from which it can be seen, for a camera that is now at `camera`.
    pub fn framed(&self, standing: Standing, camera: Camera) -> Option<Camera> {
        let (world, bounds) = (standing.world, self.bounds(standing)?);
        Some(match self.item {
            Some(item @ Item::Quad(_)) if self.group.len() <= 1 => aim::at(world, item),
            _ if self.group.len() > 1 && bounds.size().length() > world.scale.speed => {
                camera.framing(bounds, world.scale.near)
            }
            _ => aim::at_bounds(world, bounds, Vec3::Y * 0.3 - camera.forward()),
        })
    }

    /// After a reload, nothing may name the old world's quads.
    pub fn carry_over(&mut self, old: &World, new: &World) {
        let (item, group_query) = (self.item.and_then(|item| counterpart(old, new, item)), self.group_query.take());
        self.select(item);
        group_query.into_iter().for_each(|text| self.select_group(new, text));
        self.search(new, self.search.text.clone());
    }
}

/// The same item in a new build. Compilers renumber quads, so a quad is found by its corners.
fn counterpart(old: &World, new: &World, item: Item) -> Option<Item> {
    match item {
        Item::Quad(id) => {
            let wanted = outline(&old[id]);
            let twins =
                new.quads_where(|quad| quad.bounds().overlaps(old[id].bounds().grown(0.1)) && outline(quad) == wanted);
            let same_index = (id.index() < new.quads.len()).then_some(id);
            twins.into_iter().min_by_key(|&twin| twin != id).or(same_index).map(Item::Quad)
        }
        Item::Thing(id) => {
            let namesakes =
                new.things_with(old[id].kind, None).iter().copied().filter(|&other| new[other].label == old[id].label);
            let same_index = (id.index() < new.things.len()).then_some(id);
            namesakes.min_by_key(|&other| other != id).or(same_index).map(Item::Thing)
        }
        Item::Volume(id) => (id.index() < new.volumes.all.len()).then_some(item),
    }
}
