//! What one picture shows of a world, as plain data.

use super::compute_vis::DrawList;
use super::particles::ParticlePicture;
use super::posed::PosedInstances;
use crate::scene::{Projection, QuadId, QuadSet, Ray, World};

pub struct VisibleSet {
    pub projection: Projection,
    /// The projection from which culling is done while it is frozen.
    pub frozen: Option<Projection>,
    pub quads: DrawList,
    pub posed: PosedInstances,
    /// Its sprites and flares are sorted from far to near. Its meshes are among the posed ones too.
    pub particles: ParticlePicture,
    /// The quads that the state, the filter or streaming leaves out.
    pub absent: QuadSet,
    /// The quads between the camera and its target. The set has no length while there is no target.
    pub jello: QuadSet,
    /// The quads on screen that the game's rays miss or its cap drops, while the view shows those.
    pub missed: Vec<QuadId>,
}

impl VisibleSet {
    pub fn empty(projection: Projection) -> Self {
        Self {
            projection,
            frozen: None,
            quads: DrawList::default(),
            posed: PosedInstances::default(),
            particles: ParticlePicture::default(),
            absent: QuadSet::new(),
            jello: QuadSet::new(),
            missed: Vec::new(),
        }
    }

    pub fn is_absent(&self, quad: QuadId) -> bool {
        self.absent.contains(quad.index())
    }

    /// Whether a wall that is really there is in the ray's way.
    pub fn is_blocked(&self, world: &World, ray: &Ray) -> bool {
        let is_there = |id: QuadId| !self.is_absent(id) && !self.jello.contains(id.index());
        world.first_hit(ray, |id, quad| quad.blocks_sight() && is_there(id)).is_some()
    }
}
