//! Finds the selected thing whose body is under the pointer.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::Target;
use crate::edit::place::Places;
use crate::frame::pick::{self, Hit, HitPart};
use crate::scene::{Item, Ray, ThingId, ThingKind, World};
use crate::support::keyed::Keyed;
use crate::viewer::editor::arranging::{Grab, Grip, Handle, Sight};
use crate::viewer::panels::PanelContext;
use crate::viewer::panels::edit::why_fixed;
use crate::viewer::selection;

#[derive(Default)]
pub struct Bodies(Keyed<Question, Option<Body>>);

/// What decides the answer, so that a pointer at rest needs no pick.
#[derive(Clone, PartialEq)]
struct Question {
    sight: Sight,
    pointer: Vec2,
    selection: Arc<[Item]>,
    /// A press always gets a new answer, since things walk about and the level may have been edited.
    pressed_in_frame: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Body {
    thing: ThingId,
    hit: Hit,
    displacement: Vec3,
}

impl Bodies {
    pub fn at(&mut self, ui: &egui::Ui, panel: &PanelContext, sight: &Sight, pointer: Vec2) -> Option<Body> {
        let selection = panel.workbench.level.selection.items.clone();
        let pressed_in_frame = ui.input(|input| input.pointer.any_down()).then_some(ui.ctx().cumulative_frame_nr());
        *self.0.get(&Question { sight: *sight, pointer, selection, pressed_in_frame }, || find(panel, sight, pointer))
    }
}

fn find(panel: &PanelContext, sight: &Sight, pointer: Vec2) -> Option<Body> {
    let selected = &panel.workbench.level.selection.items;
    let frames = panel.frames().filter(|_| !selected.is_empty())?;
    let (world, simulation) = (frames.world(), panel.workbench.simulation()?);
    let moved = |id| simulation.state().displacement(world, id, simulation.tick());
    let hits = pick::targets(world, frames.frame(), pointer / sight.size);
    let is_in_front = |hit: &Hit| {
        let is_opaque = |other: &&Hit| other.part == HitPart::Surface && world.has_collision();
        hits.iter().find(is_opaque).is_none_or(|wall| hit.distance <= wall.distance * 1.002)
    };
    let is_grabbed = |id: ThingId, hit: &Hit| match hit.part {
        HitPart::Label | HitPart::Outline | HitPart::Area => true,
        // A box around the eye fills the picture, and would leave nowhere to look around by.
        HitPart::Surface | HitPart::Faint => is_in_front(hit) && !world[id].bounds.contains(sight.projection.eye),
    };
    // The gaps between a figure's limbs count too.
    let ray = sight.ray(pointer);
    let in_box = |&item: &Item| {
        let Item::Thing(id) = item else { return None };
        let bounds = Some(world[id].bounds).filter(|_| is_small(world[id].kind))?;
        let to_stored = moved(id).inverse();
        let stored_ray =
            Ray::new(to_stored.transform_point3(ray.origin), to_stored.transform_vector3(ray.direction), ray.length);
        let distance = bounds.clip(&stored_ray)?.start;
        Some(Hit { item, part: HitPart::Faint, distance, point: ray.at(distance) })
    };
    hits.iter().copied().chain(selected.iter().filter_map(in_box)).find_map(|hit| {
        let item @ Item::Thing(thing) = selection::item_of(world, hit) else { return None };
        let displacement = || moved(thing).transform_point3(world[thing].position) - world[thing].position;
        (selected.contains(&item) && is_grabbed(thing, &hit)).then(|| Body { thing, hit, displacement: displacement() })
    })
}

fn is_small(kind: ThingKind) -> bool {
    matches!(
        kind,
        ThingKind::Character | ThingKind::Flag | ThingKind::Weapon | ThingKind::PowerUp | ThingKind::Particle
    )
}

impl Body {
    /// What a drag from here would take hold of.
    pub(super) fn target(self, world: &World, places: &Places, grips: &[Grip]) -> Option<Target> {
        let Self { thing, hit, displacement } = self;
        let key = world.things.get(thing.index()).map(|_| world.key_of(thing))?;
        if let Some((_, why)) = places.fixed.iter().find(|(own, _)| own == key) {
            // In a field nothing moves, and a drag from anywhere pans.
            return world.is_oni().then(|| Target::Fixed(why_fixed(world, key, why)));
        }
        let is_path = key.kind == ThingKind::Path;
        let own = places
            .movable
            .iter()
            .enumerate()
            .filter(|(_, place)| if is_path { place.is_on_path } else { place.key == *key });
        let distance = |point: Vec3| point.distance(hit.point);
        let (place, _) = own.min_by(|(_, a), (_, b)| distance(a.position).total_cmp(&distance(b.position)))?;
        // A path's labels are the numbers of its points.
        let stop =
            grips.iter().find(|grip| is_path && hit.part == HitPart::Label && grip.handle == Handle::Stop(place));
        Some(Target::Movable(stop.cloned().map_or(Grab::Body { place, point: hit.point, displacement }, Grab::Grip)))
    }
}
