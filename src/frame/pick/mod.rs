//! What lies under a pixel. Only what the frame holds can be hit.
//!
//! [`hits`] gives the level's own surfaces, for whoever needs a point to measure or to go to. [`targets`] adds
//! particles and overlays, in the order in which a click prefers them.

mod areas;
mod overlays;
mod particles;
mod surfaces;

use glam::{Vec2, Vec3};

pub use self::areas::PickShapes;
use self::surfaces::Surfaces;
use super::Frame;
use crate::scene::{Item, Ray, World};
use crate::support::order::Order;

/// Which part of an item a pixel shows. The variants are in the order in which a click prefers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum HitPart {
    Label,
    /// A line or a solid mark of an overlay.
    Outline,
    /// The floor within a BNV or a trigger volume, in a plan.
    Area,
    Surface,
    /// Something that one looks through, or can hardly see. Only a repeated click gets to it.
    Faint,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub item: Item,
    pub part: HitPart,
    pub distance: f32,
    pub point: Vec3,
}

impl Hit {
    fn along(ray: &Ray, item: Item, part: HitPart, distance: f32) -> Self {
        Self { item, part, distance, point: ray.at(distance) }
    }

    /// A hit on a point that is near the ray, and need not be on it.
    fn beside(ray: &Ray, item: Item, part: HitPart, point: Vec3) -> Self {
        let distance = (point - ray.origin).dot(ray.direction) / ray.direction.length_squared();
        Self { item, part, distance, point }
    }
}

/// The quads, meshes and tiles that a frame shows at a point of the picture, nearest first.
pub fn hits(world: &World, frame: &Frame, fraction: Vec2) -> Vec<Hit> {
    let mut hits = Surfaces::new(world, frame).along(&frame.visible.projection.ray(fraction));
    hits.retain(|hit| hit.part == HitPart::Surface);
    hits
}

/// Everything that clicks at a point of the picture can select. A single click selects the first. An item is listed
/// once for each of its parts that is there.
pub fn targets(world: &World, frame: &Frame, fraction: Vec2) -> Vec<Hit> {
    let ray = frame.visible.projection.ray(fraction);
    let surfaces = Surfaces::new(world, frame);
    let mut targets = surfaces.along(&ray);
    let front = targets.iter().copied().find(|hit| hit.part == HitPart::Surface);
    for (hit, rank) in particles::hits(world, frame, &ray) {
        targets.insert(targets.iter().position(|other| other.distance > rank).unwrap_or(targets.len()), hit);
    }
    targets.extend(frame.pick_shapes.areas_over(world, &ray, front));
    targets.extend(overlays::hits(&surfaces, fraction));
    let faint_distance = |hit: &Hit| if hit.part == HitPart::Faint { hit.distance } else { 0.0 };
    targets.order_by(|a, b| a.part.cmp(&b.part).then(faint_distance(a).total_cmp(&faint_distance(b))));
    targets
}
