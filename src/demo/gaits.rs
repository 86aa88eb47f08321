//! The cycles in which figures walk, run and creep.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use anyhow::Result;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use super::figures::{ANKLE_HEIGHT, Figure, Foot, Pose, SIDES, Timing};
use super::paint::smoothstep;
use super::plan::{GaitPlan, GaitPlans, rotation};
use crate::formats::oni::body::{AnimationRole, BodyAnimation};
use crate::scene::repertoire::Gait;

const FRAMES_PER_KEY: usize = 2;
/// Where a foot rolls on the ground, ahead of its ankle.
const TOE: f32 = 1.4;
const HEEL: f32 = -0.5;

struct Direction {
    name: &'static str,
    way: Vec3,
    /// The degrees by which the hips turn to the left. They face nearly along a sidestep, so that the legs do not cross.
    hips: f32,
    /// The share of the gait's pace, as a walking user has it.
    pace: f32,
}

/// In the order of a gait's directions.
const DIRECTIONS: [Direction; 4] = [
    Direction { name: "forward", way: Vec3::Z, hips: 0.0, pace: 1.0 },
    Direction { name: "backward", way: Vec3::NEG_Z, hips: 0.0, pace: 0.91 },
    Direction { name: "left", way: Vec3::X, hips: 70.0, pace: 0.95 },
    Direction { name: "right", way: Vec3::NEG_X, hips: -70.0, pace: 0.95 },
];

/// The bones that a gait moves, besides the hips and the legs.
struct Cycler<'a> {
    figure: &'a Figure<'a>,
    torso: usize,
    head: usize,
    /// The left and the right arm and forearm.
    arms: [[usize; 2]; 2],
}

/// Only the player's figure needs to go in every direction, and to crouch.
pub fn gaits(figure: &Figure, plans: &GaitPlans, is_player: bool) -> Result<Vec<Arc<BodyAnimation>>> {
    let arm = |side| anyhow::Ok([figure.bone(&format!("{side}_arm"))?, figure.bone(&format!("{side}_forearm"))?]);
    let arms = [arm(SIDES[0])?, arm(SIDES[1])?];
    let cycler = Cycler { figure, torso: figure.bone("torso")?, head: figure.bone("head")?, arms };
    let mut animations = Vec::new();
    for (verb, plan, kinds) in
        [("walks", &plans.walk, Gait::WALK), ("runs", &plans.run, Gait::RUN), ("creeps", &plans.creep, Gait::CREEP)]
    {
        for (direction, kind) in DIRECTIONS.iter().zip(kinds).take(if is_player { DIRECTIONS.len() } else { 1 }) {
            animations.push(cycler.cycle(&format!("{verb}_{}", direction.name), kind, plan, direction));
        }
    }
    if is_player {
        animations.push(cycler.cycle("crouches", Gait::CROUCH, &plans.crouch, &DIRECTIONS[0]));
    }
    Ok(animations)
}

impl Cycler<'_> {
    fn cycle(&self, name: &str, gait: Gait, plan: &GaitPlan, direction: &Direction) -> Arc<BodyAnimation> {
        let travel: Vec2 = direction.way.xz() * plan.pace * direction.pace;
        let role = AnimationRole { kind: gait.0, ..AnimationRole::STANDING };
        let timing = Timing { frames: plan.frames, frames_per_key: FRAMES_PER_KEY, travel, role };
        // A cycle starts with the left foot under the body, which is nearest to standing.
        let pose_at = |frame: f32| self.pose(plan, direction, frame / plan.frames as f32 + plan.contact / 2.0);
        self.figure.animation(format!("{}_{name}", self.figure.name), &timing, pose_at)
    }

    /// The left foot lands at phase 0, and the right at a half.
    fn pose(&self, plan: &GaitPlan, direction: &Direction, phase: f32) -> Pose {
        let mut pose = self.figure.at_rest();
        let hips = rotation(Vec3::Y * direction.hips);
        let onward = (hips.inverse() * direction.way).z;
        // This is 1 when the left foot is furthest ahead.
        let left_leads = (TAU * (phase - plan.contact / 2.0 + 0.25)).cos() * onward;
        let bounce = (2.0 * TAU * (phase - plan.contact / 2.0)).cos();
        let twist = plan.swing * 0.2 * left_leads;
        pose.height += plan.bounce * bounce - plan.sink;
        pose.turns[0] = vec3(plan.lean * 0.4, direction.hips - twist, 0.0);
        pose.turns[self.torso] = vec3(plan.lean * 0.6, twist * 1.8 - direction.hips * 0.55, 0.0);
        pose.turns[self.head] = vec3(-plan.lean * 0.7, -twist * 0.8 - direction.hips * 0.4, 0.0);
        let swings = [(left_leads, 1.0), (-left_leads, if self.figure.carries { 0.2 } else { 1.0 })];
        for ([arm, forearm], (back, freedom)) in self.arms.into_iter().zip(swings) {
            let elbow = plan.elbows + self.figure.bones[forearm].turn.x - plan.swing * 0.4 * back;
            pose.turns[arm].x = plan.swing * back * freedom;
            pose.turns[forearm].x = -elbow * freedom;
        }
        for (turn, bone) in pose.turns.iter_mut().zip(&self.figure.bones).filter(|(_, bone)| bone.hangs) {
            *turn = bone.sway * vec3((2.0 * TAU * phase).sin(), 0.0, (TAU * phase).sin());
        }
        for (foot, delay) in pose.feet.iter_mut().zip([0.0, 0.5]) {
            let home = hips * Vec3::X * foot.ankle.x * plan.width;
            *foot = step(plan, direction, home, (phase + delay).fract());
        }
        pose
    }
}

/// A foot that lands at phase 0, and passes `home` halfway through its time on the ground.
fn step(plan: &GaitPlan, direction: &Direction, home: Vec3, phase: f32) -> Foot {
    let stride = plan.pace * direction.pace * plan.frames as f32;
    let reach = stride * plan.contact / 2.0;
    let swung = if phase > plan.contact { (phase - plan.contact) / (1.0 - plan.contact) } else { 0.0 };
    // In the air it trails at first, and draws back again before it lands.
    let trail = stride * (1.0 - plan.contact) * 0.6 * swung * (1.0 - swung) * (1.0 - 2.0 * swung);
    let along = reach - stride * phase.min(plan.contact) + 2.0 * reach * smoothstep(0.0, 1.0, swung) - trail;
    let lift = plan.lift * (PI * swung.powf(0.8)).sin().max(0.0);

    let heading = rotation(Vec3::Y * direction.hips);
    let ahead = (heading.inverse() * direction.way * along).z;
    let toe_down = 34.0 * smoothstep(0.5, 5.0, -ahead) - 16.0 * smoothstep(1.0, 4.0, ahead) + 7.0 * lift;
    let roll = Quat::from_rotation_x(toe_down.to_radians());
    let pivot = Vec3::Z * if toe_down > 0.0 { TOE } else { HEEL };
    let ankle = heading * (pivot + roll * (Vec3::Y * ANKLE_HEIGHT - pivot));
    Foot { ankle: home + direction.way * along + Vec3::Y * lift + ankle, rotation: heading * roll }
}
