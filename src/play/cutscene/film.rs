//! Turns a film's recorded keys into a gait and a facing.
//!
//! The game feeds the keys to its whole engine, with walls, jumps and fights. So a long film may end off its mark here.

use std::f32::consts::FRAC_PI_4;
use std::sync::Arc;

use glam::Vec3;

use crate::formats::oni::film::{Buttons, Film, MOUSE_UNITS_A_RADIAN};
use crate::scene::repertoire::Gait;

const TURN_A_STEP: f32 = 4.5_f32.to_radians();
/// In the order of a gait's directions. The first that is held counts.
const DIRECTIONS: [Buttons; 4] = [Buttons::FORWARD, Buttons::BACKWARD, Buttons::LEFT, Buttons::RIGHT];

#[derive(Clone)]
pub struct FilmPlayer {
    film: Arc<Film>,
    steps: u32,
    next_key: usize,
    held: Buttons,
    /// The direction in which the character looks, in radians. Its facing follows when it turns or moves.
    pub aim: f32,
    /// What each of the first steps adds to the feet, and how many such steps there are.
    approach: (Vec3, u32),
}

pub struct FilmStep<'a> {
    pub gait: Gait,
    pub facing: Option<f32>,
    /// The name of an animation that a button has started.
    pub animation: Option<&'a str>,
    pub approach: Vec3,
}

pub fn gait_for(held: Buttons) -> Gait {
    let direction = DIRECTIONS.iter().position(|&direction| held.contains(direction));
    match direction {
        Some(direction) if held.contains(Buttons::CROUCH) => Gait::CREEP[direction],
        Some(direction) if held.contains(Buttons::WALK) => Gait::WALK[direction],
        Some(direction) => Gait::RUN[direction],
        None if held.contains(Buttons::CROUCH) => Gait::CROUCH,
        None => Gait::STAND,
    }
}

/// 1 if the first button is held, or else -1 if the second is.
fn way(held: Buttons, [first, second]: [Buttons; 2]) -> f32 {
    if held.contains(first) { 1.0 } else { -f32::from(held.contains(second)) }
}

/// How far a character turns from its aim to go diagonally.
pub fn diagonal(held: Buttons) -> f32 {
    way(held, [Buttons::FORWARD, Buttons::BACKWARD]) * way(held, [Buttons::LEFT, Buttons::RIGHT]) * FRAC_PI_4
}

impl FilmPlayer {
    pub fn new(film: Arc<Film>, approach: (Vec3, u32)) -> Self {
        Self { aim: film.aim, film, steps: 0, next_key: 0, held: Buttons::empty(), approach }
    }

    pub fn has_ended(&self) -> bool {
        self.steps >= self.film.ticks
    }

    pub fn step(&mut self) -> FilmStep<'_> {
        let mut turn = 0.0;
        let mut animation = None;
        while let Some(key) = self.film.keys.get(self.next_key).filter(|key| key.tick <= self.steps) {
            let pressed = key.buttons - self.held;
            let buttons = [Buttons::FIRST_ANIMATION, Buttons::SECOND_ANIMATION];
            if let Some(index) = buttons.iter().position(|&button| pressed.contains(button)) {
                animation = self.film.animations[index].as_deref();
            }
            if !key.buttons.contains(Buttons::LOOK) {
                turn -= key.mouse / MOUSE_UNITS_A_RADIAN;
            }
            self.held = key.buttons;
            self.next_key += 1;
        }
        let held = self.held;
        let pace = if held.contains(Buttons::WALK) { 0.5 } else { 1.0 };
        turn += way(held, [Buttons::TURN_LEFT, Buttons::TURN_RIGHT]) * TURN_A_STEP * pace;
        self.aim += turn;

        let is_going = DIRECTIONS.iter().any(|&direction| held.contains(direction));
        let (share, approach_steps) = self.approach;
        let approach = if self.steps < approach_steps { share } else { Vec3::ZERO };
        self.steps += 1;
        let facing = (is_going || turn != 0.0).then(|| self.aim + diagonal(held));
        FilmStep { gait: gait_for(held), facing, animation, approach }
    }
}
