//! What is selected and searched for.

mod clicks;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Vec3;

use self::clicks::ClickRun;
pub use self::clicks::{Click, item_of};
use super::request::SelectRequest;
use super::search::SearchState;
use crate::analysis::aim::{self, Side};
use crate::analysis::describe::InspectContext;
use crate::analysis::diff::outline;
use crate::analysis::thing_pairs::ThingPairs;
use crate::play::collision::Solids;
use crate::play::walker::Terrain;
use crate::scene::{Aabb, Camera, Item, QuadId, ThingId, World};
use crate::view::query::{Matches, Query};

/// The most things that a query selects as items, since each is outlined and labelled. Any further things are selected
/// by their quads alone.
const MOST_ITEMS: usize = 2000;

#[derive(Default)]
pub struct Selection {
    /// The selected items. The last one is the current item.
    pub items: Arc<[Item]>,
    pub group: Arc<[QuadId]>,
    pub search: SearchState,
    /// Where a click hit the current item. It is `None` if the item was selected in another way.
    pub clicked_point: Option<Vec3>,
    /// The search whose matches are selected.
    group_query: Option<Query>,
    clicks: Option<ClickRun>,
}

impl Selection {
    pub fn item(&self) -> Option<Item> {
        self.items.last().copied()
    }

    pub fn contents(&self) -> (Arc<[Item]>, Arc<[QuadId]>) {
        (self.items.clone(), self.group.clone())
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.group.is_empty()
    }

    pub fn apply(&mut self, request: SelectRequest, world: &World) {
        match request {
            SelectRequest::Only(item) => self.select(Some(item)),
            SelectRequest::Toggle(item) => {
                let others = self.items.iter().copied().filter(|&other| other != item);
                self.items = others.chain((!self.items.contains(&item)).then_some(item)).collect();
                self.forget_clicks();
            }
            SelectRequest::Matches(query) => {
                let found = query.matches(world);
                self.items =
                    found.things.ones().take(MOST_ITEMS).map(|index| Item::Thing(ThingId(index as u32))).collect();
                self.group = found.quad_ids().into();
                self.group_query = Some(query);
                self.forget_clicks();
            }
            SelectRequest::Quads(item, quads) => {
                self.select(item);
                self.group = quads.into();
            }
            SelectRequest::Nothing => self.select(None),
            SelectRequest::Search(text) => self.search = SearchState::new(world, text),
            SelectRequest::NextMatch(step) => {
                if let Some(item) = self.search.step(step) {
                    self.select(Some(item));
                }
            }
        }
    }

    fn select(&mut self, item: Option<Item>) {
        self.select_all(item);
    }

    pub fn select_all(&mut self, items: impl IntoIterator<Item = Item>) {
        self.items = items.into_iter().collect();
        self.group = Arc::default();
        self.group_query = None;
        self.forget_clicks();
    }

    fn forget_clicks(&mut self) {
        self.clicked_point = None;
        self.clicks = None;
    }

    pub fn bounds(&self, InspectContext { world, state, tick, .. }: InspectContext) -> Option<Aabb> {
        let of_item = |&item: &Item| {
            if let Item::Thing(id) = item { state.bounds(world, id, tick) } else { world.bounds_of(item) }
        };
        let of_group = (!self.group.is_empty()).then(|| world.bounds_of_quads(&self.group));
        self.items.iter().map(of_item).chain(of_group).reduce(Aabb::union)
    }

    /// A camera from which the selection can be seen, chosen for a user who is now at `camera`.
    pub fn framed(&self, context: InspectContext, camera: Camera) -> Option<Camera> {
        let world = context.world;
        let bounds = self.bounds(context)?;
        let terrain = Terrain { world, solids: &Solids::new(world, context.state) };
        let is_one = self.items.len() <= 1 && self.group.len() <= 1;
        match self.item() {
            Some(item @ (Item::Quad(_) | Item::Volume(_))) if is_one => aim::at(terrain, item),
            // A door is flat, and shows little from any side but its two faces.
            Some(Item::Thing(id)) if is_one && world[id].open_frame().is_some() => {
                let face = world[id].orientation * Vec3::Z;
                let nearer_face = face * face.dot(camera.position - bounds.centre()).signum();
                Some(aim::at_bounds(terrain, bounds, Side::Best(nearer_face)))
            }
            // A selection this large is too much for a player's view. It is framed from above, where no floor is
            // in the way.
            _ if !is_one && bounds.size().length() > world.scale.speed => {
                Some(Camera { pitch: camera.pitch.min(-20.0), ..camera }.framing(bounds, world.scale.near))
            }
            _ => Some(aim::at_bounds(terrain, bounds, Side::Best(Vec3::Y * 0.3 - camera.forward()))),
        }
    }

    /// Deselects whatever a filter has taken out of the picture.
    pub fn drop_all_of(&mut self, gone: &Matches) {
        let stays = |item: &Item| match *item {
            Item::Quad(id) => !gone.quads.contains(id.index()),
            Item::Thing(id) => !gone.things.contains(id.index()),
            Item::Volume(_) | Item::Tile(_) => true,
        };
        if !self.item().is_some_and(|item| stays(&item)) {
            self.forget_clicks();
        }
        self.items = self.items.iter().copied().filter(stays).collect();
        self.group = self.group.iter().copied().filter(|&id| stays(&Item::Quad(id))).collect();
    }

    /// Finds the selection and the search's matches again in a revision of their world, where things keep their keys.
    pub fn follow_revision(&mut self, old: &World, new: &World) {
        // Quads keep their ids, unless they are the shapes of things that have come or gone.
        let keeps_quads = old.quads.len() == new.quads.len();
        let find = |&item: &Item| match item {
            Item::Thing(id) => new.counterpart_of(old, id).map(Item::Thing),
            Item::Quad(_) if !keeps_quads => None,
            _ => Some(item),
        };
        self.forget_clicks();
        let items: Arc<[Item]> = self.items.iter().filter_map(find).collect();
        // Panels keep what they work out from the selection for as long as it is the same list.
        if items != self.items {
            self.items = items;
        }
        if !keeps_quads {
            self.group = Arc::default();
        }
        if !keeps_quads || !new.numbers_things_like(old) {
            let search = &mut self.search;
            let visited = search.visiting.and_then(|index| find(&search.matches[index]));
            search.matches = search.matches.iter().filter_map(find).collect();
            search.visiting = search.matches.iter().position(|&item| Some(item) == visited);
        }
    }

    /// Finds the selection and the search again in a reloaded world, where the old ids mean nothing.
    pub fn carry_over(&mut self, old: &World, new: &World) {
        self.forget_clicks();
        match self.group_query.take() {
            Some(query) => self.apply(SelectRequest::Matches(query), new),
            None => {
                let kind_of = |item: &Item| if let Item::Thing(id) = *item { Some(old[id].kind) } else { None };
                let kinds: HashSet<_> = self.items.iter().filter_map(kind_of).collect();
                let new_ids = ThingPairs::among(old, new, |thing| kinds.contains(&thing.kind)).new_ids();
                self.items = self.items.iter().filter_map(|&item| counterpart(old, new, &new_ids, item)).collect();
                self.group = Arc::default();
            }
        }
        self.search = SearchState::new(new, std::mem::take(&mut self.search.text));
    }
}

/// The same item in a new build. Compilers renumber quads, so a quad is found by its corners.
fn counterpart(old: &World, new: &World, new_ids: &HashMap<ThingId, ThingId>, item: Item) -> Option<Item> {
    match item {
        Item::Quad(id) => {
            let wanted = outline(&old[id]);
            let mut twins = Vec::new();
            new.derived.index.near(old[id].bounds().grown(0.1), |quad| twins.push(QuadId(quad)));
            twins
                .into_iter()
                .filter(|&twin| outline(&new[twin]) == wanted)
                .min_by_key(|&twin| (twin != id, twin))
                .map(Item::Quad)
        }
        Item::Thing(id) => new_ids.get(&id).copied().map(Item::Thing),
        Item::Volume(id) => {
            new.volumes.iter().find(|(_, volume)| volume.bounds == old[id].bounds).map(|(id, _)| Item::Volume(id))
        }
        Item::Tile(_) => None,
    }
}
