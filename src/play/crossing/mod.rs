//! Can a player get straight from one point to another, with at most one jump?
//!
//! A real [`Walker`] tries it in the level as it stands, so walls, ceilings and falls all count. It runs towards the goal,
//! and if that fails, jumps from each place on the way.

#[cfg(test)]
mod tests;

use glam::{Vec3, Vec3Swizzles};

use super::keys::{Keys, WalkInput};
use super::standing::compass;
use super::surroundings::{RADIUS, STEP};
use super::trail::Trail;
use super::walker::{Terrain, Walker};
use crate::scene::{Camera, QuadId, Ray};

/// Jumps are tried from this many ticks before a run ends. That is more than a jump on a level floor lasts.
const TAKE_OFFS: usize = 64;
/// A body that runs this many units after its landing is well past the place where it had to jump.
const WELL_PAST: f32 = 100.0;
/// The limit on one try, in which a body runs twice across the game's world.
const MOST_TICKS: usize = 20_000;
/// A body cannot get nearer than this to a point in the corner of two walls.
const AT_A_WALL: f32 = 1.5 * RADIUS;
/// Less than this is no headway, in units a tick.
const LEAST_HEADWAY: f32 = 0.05;

#[derive(Clone, Debug, PartialEq)]
pub enum Crossing {
    /// No jump is needed.
    Runs {
        /// Whether a held jump from the start would get there too.
        is_within_a_jump: bool,
    },
    Flies(Flight),
    Fails(Failure),
}

/// A way across through the air.
#[derive(Clone, Debug, PartialEq)]
pub struct Flight {
    pub style: FlightStyle,
    /// Whether the jump must start in the few ticks for which a body runs on past an edge.
    pub is_late: bool,
    /// The health that the landing costs, as a share of full health.
    pub harm: f32,
    pub trail: Trail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlightStyle {
    Drop,
    TappedJump,
    HeldJump,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    /// The best jump ends this many units before the goal.
    TooFar(f32),
    /// The best jump stays this many units below the goal.
    TooHigh(f32),
    /// A quad is in the way, or else the box of an object.
    Blocked(Option<QuadId>),
    Deadly,
    /// Every try that gets far enough lands somewhere else.
    Misses,
}

/// Tries from the first point to the second, and back. Returns `None` unless both are on a floor.
pub fn both_ways(terrain: Terrain, [a, b]: [Vec3; 2]) -> Option<[Crossing; 2]> {
    let [a, b] = set_apart(terrain, [feet_at(terrain, a)?, feet_at(terrain, b)?]);
    Some([[a, b], [b, a]].map(|[start, goal]| Course { terrain, start, goal }.cross()))
}

fn feet_at(terrain: Terrain, point: Vec3) -> Option<Vec3> {
    let mut walker = Walker::new(point);
    walker.tick(terrain, WalkInput::default());
    walker.is_standing().then_some(walker.feet)
}

/// Points at the foot and the top of a wall give no direction. The top then moves onto its ledge, and the foot away.
fn set_apart(terrain: Terrain, points @ [a, b]: [Vec3; 2]) -> [Vec3; 2] {
    if a.xz().distance(b.xz()) >= RADIUS || (a.y - b.y).abs() < 1.0 {
        return points;
    }
    let top = if a.y > b.y { a } else { b };
    let leads_onto_ledge = |way: &Vec3| terrain.floor_below(top + way * RADIUS + Vec3::Y * 0.5, 1.0).is_some();
    let inward = compass(16).filter(leads_onto_ledge).sum::<Vec3>().normalize_or_zero();
    points.map(|point| {
        let shift = if point == top { 1.0 } else { -RADIUS - 0.5 };
        feet_at(terrain, point + inward * shift).unwrap_or(point)
    })
}

#[derive(Clone, Copy)]
struct Course<'a> {
    terrain: Terrain<'a>,
    start: Vec3,
    goal: Vec3,
}

/// How one try went.
struct Attempt {
    walker: Walker,
    /// The way through the air, which is empty for a plain run.
    flight: Trail,
    has_arrived: bool,
    /// The greatest height of the feet.
    top: f32,
    /// How far along the course the feet got while they were no lower than the goal.
    furthest: f32,
    /// The first thing that stopped the body while it was no lower than the goal.
    obstacle: Option<QuadId>,
}

impl Course<'_> {
    fn cross(self) -> Crossing {
        let run = self.attempt(Walker::new(self.start), FlightStyle::Drop);
        if run.has_arrived && run.flight.0.is_empty() {
            let leap = self.attempt(Walker::new(self.start), FlightStyle::HeldJump);
            let is_within_a_jump = leap.flight.0.last().is_some_and(|&feet| self.progress(feet) >= self.length());
            return Crossing::Runs { is_within_a_jump };
        }
        if run.has_arrived {
            return run.into_flight(FlightStyle::Drop, false);
        }
        // The easiest ways come first, so that the answer is the least that it takes.
        let take_offs = self.take_offs();
        let mut failures = vec![run];
        for is_late in [false, true] {
            for style in [FlightStyle::TappedJump, FlightStyle::HeldJump] {
                for walker in take_offs.iter().rev().filter(|walker| walker.is_standing() != is_late) {
                    let attempt = self.attempt(walker.clone(), style);
                    if attempt.has_arrived {
                        return attempt.into_flight(style, is_late);
                    }
                    // A try that ran on this far has cleared the gap, and the others would all meet what stopped it.
                    let landed_at = attempt.flight.0.last().map_or(f32::MAX, |&feet| self.progress(feet));
                    if self.progress(attempt.walker.feet) - landed_at > WELL_PAST {
                        return Crossing::Fails(self.explain(&[attempt]));
                    }
                    failures.push(attempt);
                }
            }
        }
        Crossing::Fails(self.explain(&failures))
    }

    fn length(self) -> f32 {
        self.start.xz().distance(self.goal.xz())
    }

    fn progress(self, feet: Vec3) -> f32 {
        (feet - self.start).xz().dot((self.goal - self.start).xz().normalize_or_zero())
    }

    fn towards_goal(self, walker: &Walker, keys: Keys) -> WalkInput {
        WalkInput { yaw: Camera::looking_along(walker.feet, self.goal - walker.feet).yaw, keys }
    }

    /// The body at each of the last ticks of a run towards the goal. A run has no inertia, but a short jump may have to
    /// take off before the start, so the body backs away from there too.
    fn take_offs(self) -> Vec<Walker> {
        let steps = |keys: Keys| {
            let input = self.towards_goal(&Walker::new(self.start), keys);
            std::iter::successors(Some(Walker::new(self.start)), move |before| {
                let mut walker = before.clone();
                walker.tick(self.terrain, input);
                let is_moving = (self.progress(walker.feet) - self.progress(before.feet)).abs() > LEAST_HEADWAY;
                (is_moving && !walker.is_in_the_air() && self.progress(walker.feet) < self.length()).then_some(walker)
            })
        };
        let mut all: Vec<Walker> = steps(Keys::S).skip(1).take_while(Walker::is_standing).take(TAKE_OFFS).collect();
        all.reverse();
        all.extend(steps(Keys::W).take(MOST_TICKS));
        all.split_off(all.len().saturating_sub(TAKE_OFFS))
    }

    /// Takes off at once, unless the style is a drop, and runs on from the landing until the goal is reached or lost.
    fn attempt(self, walker: Walker, style: FlightStyle) -> Attempt {
        let top = walker.feet.y;
        let mut attempt =
            Attempt { walker, flight: Trail::default(), has_arrived: false, top, furthest: f32::MIN, obstacle: None };
        let mut has_landed = false;
        for tick in 0..MOST_TICKS {
            let before = attempt.walker.feet;
            let holds_jump = match style {
                FlightStyle::Drop => false,
                FlightStyle::TappedJump => tick == 0,
                FlightStyle::HeldJump => !has_landed,
            };
            let input = self.towards_goal(&attempt.walker, if holds_jump { Keys::W | Keys::J } else { Keys::W });
            let landing = attempt.walker.tick(self.terrain, input);
            let Walker { feet, death, .. } = attempt.walker;
            let is_in_the_air = attempt.walker.is_in_the_air();
            // To fall in and climb out is no crossing, and neither is a second flight.
            let has_fallen_in = feet.y < self.start.y.min(self.goal.y) - 2.0 * STEP;
            if death.is_some() || (is_in_the_air && (has_fallen_in || has_landed)) {
                break;
            }
            if is_in_the_air || landing.is_some() {
                attempt.flight.push(before);
                attempt.flight.push(feet);
            }
            has_landed |= landing.is_some();
            self.note_headway(&mut attempt, before);

            let left = feet.xz().distance(self.goal.xz());
            let is_stuck = before.xz().distance(self.goal.xz()) - left < LEAST_HEADWAY;
            if !is_in_the_air && (left < 1.0 || (is_stuck && landing.is_none())) {
                attempt.has_arrived = attempt.walker.is_standing() && self.is_at_goal(feet);
                if attempt.walker.is_standing() {
                    break;
                }
            }
        }
        attempt
    }

    fn note_headway(self, attempt: &mut Attempt, before: Vec3) {
        let feet = attempt.walker.feet;
        attempt.top = attempt.top.max(feet.y);
        if feet.y >= self.goal.y - 0.01 {
            attempt.furthest = attempt.furthest.max(self.progress(feet));
            let is_stopped = (self.progress(feet) - self.progress(before)) < LEAST_HEADWAY;
            let obstacle = attempt.walker.obstacle.filter(|_| is_stopped);
            attempt.obstacle = attempt.obstacle.or(obstacle.map(|contact| contact.quad));
        }
    }

    /// Whether feet that can get no nearer have arrived. On a slope they are a little above or below the goal.
    fn is_at_goal(self, feet: Vec3) -> bool {
        let left = feet.xz().distance(self.goal.xz());
        let to_goal = Ray { length: 0.95, ..Ray::between(feet + Vec3::Y * RADIUS, self.goal + Vec3::Y) };
        let is_against_wall = || left < AT_A_WALL && feet.y > self.goal.y - 0.5;
        (feet.y - self.goal.y).abs() < STEP
            && (left < 1.0 || (is_against_wall() && self.terrain.first_solid(&to_goal).is_none()))
    }

    fn explain(self, failures: &[Attempt]) -> Failure {
        let dies_there =
            |attempt: &Attempt| attempt.walker.death.is_some() && attempt.walker.feet.y > self.goal.y - STEP;
        let top = failures.iter().map(|attempt| attempt.top).fold(f32::MIN, f32::max);
        match failures.iter().max_by(|a, b| a.furthest.total_cmp(&b.furthest)) {
            _ if failures.iter().any(dies_there) => Failure::Deadly,
            _ if top < self.goal.y - 0.01 => Failure::TooHigh(self.goal.y - top),
            Some(&Attempt { obstacle: Some(quad), .. }) => {
                Failure::Blocked((quad.index() < self.terrain.world.quads.len()).then_some(quad))
            }
            Some(best) if best.furthest < self.length() => Failure::TooFar(self.length() - best.furthest),
            _ => Failure::Misses,
        }
    }
}

impl Attempt {
    fn into_flight(self, style: FlightStyle, is_late: bool) -> Crossing {
        Crossing::Flies(Flight { style, is_late, harm: self.walker.harm, trail: self.flight })
    }
}
