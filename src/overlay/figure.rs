//! The player in third person: a jointed figure of rounded limbs, shaded on the CPU.
//!
//! Lengths are shares of the figure's height. In its own space it stands on the origin and faces -z.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::canvas::OverlayCanvas;
use super::data::OverlayVertex;
use super::ink::Fade;
use crate::play::keys::Keys;
use crate::play::{InputAction, Simulation};
use crate::scene::Rgb;
use crate::view::input::FrameInput;

const JACKET: Rgb = [235, 238, 245];
const TROUSERS: Rgb = [88, 104, 150];
const SKIN: Rgb = [232, 190, 160];
const HAIR: Rgb = [112, 72, 160];
const BOOTS: Rgb = [52, 54, 66];

const THIGH: f32 = 0.24;
const SHIN: f32 = 0.23;
const ANKLE_HEIGHT: f32 = 0.035;
/// The player's steps, of which there is one a tick, in two strides.
const STEPS_A_CYCLE: usize = 40;

/// The angles of one side's joints, in radians. Positive ones swing a limb forwards.
#[derive(Clone, Copy)]
struct Side {
    hip: f32,
    knee: f32,
    shoulder: f32,
    elbow: f32,
}

struct Pose {
    /// How far the trunk leans forwards.
    lean: f32,
    /// The left side and the right.
    sides: [Side; 2],
}

impl Pose {
    const STANDING: Self = Self { lean: 0.0, sides: [Side { hip: 0.05, knee: -0.1, shoulder: -0.05, elbow: 0.35 }; 2] };
    const CROUCHING: Self = Self { lean: 0.45, sides: [Side { hip: 0.8, knee: -1.3, shoulder: 0.2, elbow: 1.1 }; 2] };
    const RUNNING: Self = Self { lean: 0.15, sides: [Side { hip: 0.2, knee: -0.55, shoulder: -0.1, elbow: 1.3 }; 2] };

    /// The pose of the simulation's player, if that is who stands at `feet`.
    fn of(simulation: &Simulation, feet: Vec3, height: f32) -> Self {
        let Some(player) = simulation.player().filter(|player| player.walker.feet.distance(feet) < height) else {
            return Self::STANDING;
        };
        let inputs = simulation.past_inputs();
        let last_keys = inputs.iter().rev().find_map(|input| match input.action {
            InputAction::Walk(step) => Some(step.keys),
            InputAction::PlacePlayer(_) => Some(Keys::empty()),
            _ => None,
        });
        let is_moving = last_keys.is_some_and(|keys| keys.intersects(Keys::W | Keys::A | Keys::S | Keys::D));
        let phase = (inputs.len() % STEPS_A_CYCLE) as f32 / STEPS_A_CYCLE as f32 * TAU;
        match (player.is_crouched, is_moving) {
            _ if !player.walker.is_standing() => Self::RUNNING.striding(0.9, 0.8),
            (true, true) => Self::CROUCHING.striding(phase, 0.3),
            (true, false) => Self::CROUCHING,
            (false, true) => Self::RUNNING.striding(phase, 0.65),
            (false, false) => Self::STANDING,
        }
    }

    /// Swings each leg against the other and against its arm. A knee bends most while its leg comes forwards.
    fn striding(mut self, phase: f32, swing: f32) -> Self {
        for (side, sign) in self.sides.iter_mut().zip([1.0, -1.0]) {
            let (ahead, speed) = phase.sin_cos();
            side.hip += sign * swing * ahead;
            side.knee -= sign * swing * speed * 0.7;
            side.shoulder -= sign * swing * ahead;
        }
        self
    }
}

/// The unit vector along a limb that hangs down and is swung forwards by an angle.
fn hanging(angle: f32) -> Vec3 {
    Quat::from_rotation_x(angle) * Vec3::NEG_Y
}

pub fn draw(canvas: &mut OverlayCanvas, FrameInput { world, simulation, view, .. }: FrameInput, feet: Vec3) {
    let height = world.scale.eye_height;
    let facing = Quat::from_rotation_y(view.camera.yaw.to_radians());
    let world_from_figure = Affine3A::from_scale_rotation_translation(Vec3::splat(height), facing, feet);

    let Pose { lean, sides } = Pose::of(simulation, feet, height);
    let leg = |side: Side| hanging(side.hip) * THIGH + hanging(side.hip + side.knee) * SHIN;
    // The lower foot is on the ground.
    let pelvis = Vec3::Y * (ANKLE_HEIGHT - leg(sides[0]).y.min(leg(sides[1]).y));
    let spine = |along: f32| pelvis - hanging(-lean) * along;
    let head = spine(0.35) + Vec3::Y * 0.06;
    // The trunk is wider than it is deep.
    let world_from_trunk = world_from_figure * Affine3A::from_scale(vec3(1.6, 1.0, 1.0));
    let solids = &mut canvas.overlay.solids;
    draw_limb(solids, world_from_trunk, [(spine(0.1), 0.046), (spine(0.25), 0.064)], JACKET);
    draw_limb(solids, world_from_trunk, [(spine(0.02), 0.062), (spine(0.07), 0.052)], TROUSERS);
    let mut limb = |from, to, colour| draw_limb(solids, world_from_figure, [from, to], colour);
    limb((spine(0.3), 0.028), (head, 0.026), SKIN);
    limb((head + vec3(0.0, -0.022, -0.016), 0.042), (head + vec3(0.0, 0.004, -0.01), 0.053), SKIN);
    limb((head + vec3(0.0, -0.012, 0.018), 0.048), (head + vec3(0.0, 0.012, 0.004), 0.058), HAIR);
    for (side, outwards) in sides.into_iter().zip([Vec3::NEG_X, Vec3::X]) {
        let hip = pelvis + outwards * 0.042;
        let knee = hip + hanging(side.hip) * THIGH + outwards * 0.014;
        let ankle = hip + leg(side) + outwards * 0.022;
        limb((hip, 0.053), (knee, 0.038), TROUSERS);
        limb((knee, 0.038), (ankle, 0.026), TROUSERS);
        limb((ankle, ANKLE_HEIGHT), (ankle + vec3(0.0, -0.01, -0.075), 0.025), BOOTS);

        let shoulder = spine(0.27) + outwards * 0.092;
        let elbow = shoulder + hanging(side.shoulder) * 0.16 + outwards * 0.035;
        let forearm = hanging(side.shoulder + side.elbow);
        limb((shoulder, 0.038), (elbow, 0.028), JACKET);
        limb((elbow, 0.028), (elbow + forearm * 0.13, 0.022), JACKET);
        limb((elbow + forearm * 0.16, 0.023), (elbow + forearm * 0.19, 0.02), SKIN);
    }
}

/// Draws two balls, each a centre and a radius, and the cone that joins them.
fn draw_limb(list: &mut Vec<OverlayVertex>, world_from_figure: Affine3A, ends: [(Vec3, f32); 2], colour: Rgb) {
    const SIDES: usize = 12;
    const RINGS_AN_END: usize = 4;
    let axis = (ends[1].0 - ends[0].0).normalize_or(Vec3::Y);
    let (u, v) = axis.any_orthonormal_pair();
    let vertex = |[ring, side]: [usize; 2]| {
        let end = ring / RINGS_AN_END;
        let (centre, radius) = ends[end];
        let latitude = Vec2::from_angle(((ring - end) as f32 / (RINGS_AN_END - 1) as f32 - 1.0) * FRAC_PI_2);
        let longitude = Vec2::from_angle((side % SIDES) as f32 / SIDES as f32 * TAU);
        let normal = (u * longitude.x + v * longitude.y) * latitude.x + axis * latitude.y;
        let position = world_from_figure.transform_point3(centre + normal * radius);
        OverlayVertex { position, rgba: shaded(colour, normal), fade: Fade::NONE, across: 0.0 }
    };
    for ring in 0..2 * RINGS_AN_END - 1 {
        for side in 0..SIDES {
            let [a, b, c, d] = [[ring, side], [ring, side + 1], [ring + 1, side + 1], [ring + 1, side]].map(vertex);
            list.extend([a, b, c, a, c, d]);
        }
    }
}

/// The light turns with the figure, and comes over the left shoulder of a camera that follows it.
fn shaded(colour: Rgb, normal: Vec3) -> [u8; 4] {
    const TO_THE_LIGHT: Vec3 = vec3(-0.55, 0.65, 0.52);
    let light = 0.42 + 0.08 * normal.y + 0.52 * normal.dot(TO_THE_LIGHT).max(0.0);
    let [r, g, b] = colour.map(|channel| (f32::from(channel) * light) as u8);
    [r, g, b, 255]
}
