//! The volumes that a plan shows as areas of the floor.

use glam::Affine3A;

use super::{Hit, HitPart};
use crate::scene::{Aabb, Item, Ray, Shape, ThingKind, World};
use crate::support::order::Order;
use crate::view::Show;
use crate::view::input::FrameInput;
use crate::visibility::VisibleSet;

/// A volume that reaches less than this many eye heights above a floor belongs to the storey below.
const LEAST_HEIGHT: f32 = 0.05;

/// What picking needs of the view, besides what was drawn.
#[derive(Default)]
pub struct PickShapes {
    /// Each volume that a plan shows, with the transform that takes it to the unit cube.
    areas: Vec<(Item, Affine3A)>,
    pub(super) is_dense: bool,
}

impl PickShapes {
    pub(in crate::frame) fn collect(&mut self, input: FrameInput, visible: &VisibleSet) {
        let FrameInput { world, view, annotations, .. } = input;
        self.is_dense = annotations.is_dense;
        self.areas.clear();
        if view.lens.plan.is_none() {
            return;
        }
        let show = view.display.show;
        for &id in world.things_with(ThingKind::Volume, None).iter().filter(|&&id| visible.posed.includes(id)) {
            if let (true, Shape::Marker { world_from_cube, .. }) = (show.contains(Show::OBJECTS), world[id].shape) {
                self.areas.push((Item::Thing(id), world_from_cube.inverse()));
            }
        }
        for (id, volume) in world.volumes.iter().filter(|(_, volume)| show.contains(Show::for_volume(volume))) {
            let Aabb { min, max } = volume.bounds;
            let cube_from_world = Affine3A::from_scale((max - min).recip()) * Affine3A::from_translation(-min);
            self.areas.push((Item::Volume(id), cube_from_world));
        }
    }

    /// The volumes that a ray passes through before it meets the `front` surface. Trigger volumes come before BNVs,
    /// and small ones before large.
    pub(super) fn areas_over(&self, world: &World, ray: &Ray, front: Option<Hit>) -> Vec<Hit> {
        let floor = front.map_or(ray.length, |hit| hit.distance);
        let margin = LEAST_HEIGHT * world.scale.eye_height;
        // What stands in a volume is what a click on it means.
        let is_object = front.is_some_and(|hit| !matches!(hit.item, Item::Quad(id) if world[id].object.is_none()));
        let part = if is_object { HitPart::Faint } else { HitPart::Area };
        let hit = |&(item, cube_from_world): &(Item, Affine3A)| {
            let origin = cube_from_world.transform_point3(ray.origin);
            let local = Ray::new(origin, cube_from_world.transform_vector3(ray.direction), ray.length);
            let inside =
                Aabb::UNIT.clip(&local).filter(|inside| origin.is_finite() && inside.start < floor - margin)?;
            Some(Hit::along(ray, item, part, inside.end.min(floor)))
        };
        let mut hits: Vec<Hit> = self.areas.iter().filter_map(hit).collect();
        // The boxes of slanted rooms overlap, so a BNV whose true shape is there comes before one that only has its box.
        let rank = |hit: &Hit| match hit.item {
            Item::Volume(id) if world.volumes.contains(&world[id], ray.at(hit.distance - margin)) => 1,
            Item::Volume(_) => 2,
            _ => 0,
        };
        let size = |hit: &Hit| world.bounds_of(hit.item).size().length();
        hits.order_by(|a, b| rank(a).cmp(&rank(b)).then(size(a).total_cmp(&size(b))));
        hits
    }
}
