//! Takes a character through the steps of a patrol path.

use glam::{Vec3, Vec3Swizzles};

use super::performer::Stance;
use crate::formats::oni::patrol::PatrolStep;
use crate::play::patrols::Patrols;
use crate::scene::repertoire::Gait;
use crate::scene::{ThingData, ThingId, ThingKind, World};

/// A place is reached from this far away, in x and z.
const WITHIN: f32 = 3.0;
/// A route's waypoints lie at corners, which must not be cut.
const WAYPOINT_WITHIN: f32 = 1.0;

#[derive(Clone)]
pub struct PatrolWalker {
    steps: Steps,
    index: usize,
    /// The ticks that the character has stood at this step.
    waited: u32,
    /// The place that it last reached, or at which it set out.
    came_from: Vec3,
    /// How many waypoints of the route from there it has passed.
    waypoints_passed: usize,
}

#[derive(Clone)]
pub enum Steps {
    OfPath(ThingId),
    One(PatrolStep),
}

impl Steps {
    fn in_world<'a>(&'a self, world: &'a World) -> &'a [PatrolStep] {
        match self {
            Self::One(step) => std::slice::from_ref(step),
            &Self::OfPath(path) => match &world[path].data {
                ThingData::Path { steps, .. } => steps,
                _ => &[],
            },
        }
    }
}

/// Where the first flag with this id stands.
pub fn flag(world: &World, id: i32) -> Option<Stance> {
    let &flag = world.things_with(ThingKind::Flag, Some(id.try_into().ok()?)).first()?;
    Some(Stance::of(&world[flag]))
}

fn gait_of(mode: u32) -> Gait {
    match mode {
        2 | 3 => Gait::CREEP[0],
        6 | 7 => Gait::RUN[0],
        _ => Gait::WALK[0],
    }
}

fn level_distance(feet: Vec3, place: Vec3) -> f32 {
    feet.xz().distance(place.xz())
}

impl PatrolWalker {
    pub fn new(steps: Steps, feet: Vec3) -> Self {
        Self { steps, index: 0, waited: 0, came_from: feet, waypoints_passed: 0 }
    }

    pub fn restarted(&self, feet: Vec3) -> Self {
        Self::new(self.steps.clone(), feet)
    }

    pub fn step_count(&self, world: &World) -> usize {
        self.steps.in_world(world).len()
    }

    pub fn has_ended(&self, world: &World) -> bool {
        self.index >= self.step_count(world)
    }

    pub fn is_endless(&self, world: &World) -> bool {
        self.steps.in_world(world).iter().any(|step| step.loops_to().is_some())
    }

    /// Goes through the path until one of its steps takes time. Without `routes`, each leg is straight. `tries` counts
    /// the steps that were looked at.
    pub fn step(
        &mut self,
        world: &World,
        routes: Option<&Patrols>,
        stance: &mut Stance,
        mode: &mut u32,
        tries: &mut usize,
    ) -> Gait {
        for _ in 0..=self.step_count(world) {
            let Some(&step) = self.steps.in_world(world).get(self.index) else { break };
            *tries += 1;
            let flag = step.flag.and_then(|id| flag(world, id.into()));
            let place = step.point.or(flag.map(|flag| flag.feet)).filter(|_| step.moves());
            if let Some(place) = place {
                if level_distance(stance.feet, place) > WITHIN {
                    let ahead = self.next_waypoint(routes, stance.feet, place) - stance.feet;
                    stance.facing = ahead.x.atan2(ahead.z);
                    return gait_of(*mode);
                }
                self.came_from = place;
                self.waypoints_passed = 0;
                stance.facing = flag.filter(|_| step.takes_facing()).map_or(stance.facing, |flag| flag.facing);
            }
            if self.waited < step.ticks_to_stand() && (place.is_some() || !step.moves()) {
                self.waited += 1;
                break;
            }
            *mode = step.mode().unwrap_or(*mode);
            self.waited = 0;
            self.index = step.loops_to().unwrap_or(self.index + 1);
        }
        Gait::STAND
    }

    fn next_waypoint(&mut self, routes: Option<&Patrols>, feet: Vec3, place: Vec3) -> Vec3 {
        let waypoints = routes.map_or(&[][..], |routes| routes.waypoints(self.came_from, place));
        let ahead = waypoints.iter().skip(self.waypoints_passed);
        self.waypoints_passed +=
            ahead.take_while(|&&waypoint| level_distance(feet, waypoint) <= WAYPOINT_WITHIN).count();
        waypoints.get(self.waypoints_passed).copied().unwrap_or(place)
    }
}
