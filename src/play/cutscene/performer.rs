//! One character in time: its feet, its facing and its animation, and what drives them.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::film::FilmPlayer;
use super::patrol::{PatrolWalker, Steps};
use crate::formats::oni::body::BodyAnimation;
use crate::formats::oni::film::Film;
use crate::formats::oni::flags::QuadFlags;
use crate::play::patrols::Patrols;
use crate::scene::repertoire::{Body, Gait, Gaits, MotionId, Phase, Posture, Repertoire};
use crate::scene::{ClipId, Ray, State, Thing, ThingId, World};
use crate::script::direction::Entrance;

const GAIT_BLEND: u32 = 8;
/// In units a tick.
const SLIDING_SPEED: f32 = 0.22;
/// The feet find a floor from this far above them to this far below.
const STEP_UP: f32 = 6.0;
const STEP_DOWN: f32 = 45.0;
const NO_FLOOR: QuadFlags =
    QuadFlags::WALL.union(QuadFlags::HIDDEN).union(QuadFlags::NO_CHARACTER_COLLISION).union(QuadFlags::NO_COLLISION);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stance {
    pub feet: Vec3,
    /// In radians about y, from +z.
    pub facing: f32,
}

/// What a step needs to know of the level.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub world: &'a World,
    pub repertoire: &'a Repertoire,
    pub state: &'a State,
    pub routes: Option<&'a Patrols>,
    pub are_all_passive: bool,
}

#[derive(Clone)]
pub struct Performer {
    pub stance: Stance,
    /// The patrols' mode of movement, as their steps number it.
    pub mode: u32,
    pub is_passive: bool,
    pub collides: bool,
    /// The gait of a walking user, who also decides where the feet are.
    pub steered: Option<Gait>,
    is_player: bool,
    gaits: Arc<Gaits>,
    scale: f32,
    gait: Gait,
    /// `None` while the rig's own pose stands in for a standing animation.
    motion: Option<MotionId>,
    frame: u32,
    /// The steps that a scripted animation has left.
    scripted: Option<u32>,
    blend: Option<Blend>,
    carry: Option<Carry>,
    film: Option<FilmPlayer>,
    patrol: Option<PatrolWalker>,
    /// The stance and the mode with which the patrol began.
    set_out: (Stance, u32),
}

#[derive(Clone)]
struct Blend {
    from: Arc<Posture>,
    steps: u32,
    length: u32,
}

#[derive(Clone, Copy)]
struct Carry {
    clip: ClipId,
    turns: bool,
    frame: u32,
}

impl Stance {
    /// Where a thing's record has it.
    pub fn of(thing: &Thing) -> Self {
        let ahead = thing.orientation * Vec3::Z;
        let facing = thing.header.map_or(ahead.x.atan2(ahead.z), |header| header.rotation.y.to_radians());
        Self { feet: thing.position, facing }
    }

    /// Where a thing is now.
    pub fn in_state(world: &World, state: &State, id: ThingId) -> Self {
        let stored = Self::of(&world[id]);
        let Some(now) = state[id].animation.moved_by.map(|moved| moved * stored.matrix()) else { return stored };
        Self { feet: now.translation.into(), facing: now.z_axis.x.atan2(now.z_axis.z) }
    }

    /// The move that takes a thing from `stored` to here.
    pub fn moved_from(self, stored: Self) -> Affine3A {
        self.matrix() * stored.matrix().inverse()
    }

    pub fn matrix(self) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_rotation_y(self.facing), self.feet)
    }
}

impl Performer {
    pub fn new(thing: &Thing, stance: Stance, repertoire: &Repertoire) -> Self {
        let gaits = thing.class.as_ref().and_then(|class| repertoire.gaits.get(class)).cloned().unwrap_or_default();
        let mut performer = Self {
            stance,
            mode: 0,
            is_passive: false,
            collides: true,
            steered: None,
            is_player: thing.is_player(),
            gaits,
            scale: thing.rig.joints.first().map_or(1.0, |root| root.offset.x_axis.length()),
            gait: Gait::STAND,
            motion: None,
            frame: 0,
            scripted: None,
            blend: None,
            carry: None,
            film: None,
            patrol: None,
            set_out: (stance, 0),
        };
        performer.stand(repertoire);
        performer
    }

    pub fn gaits(&self) -> &Gaits {
        &self.gaits
    }

    /// Drops all that drives it but its patrol, and stands it on frame 0.
    fn stand(&mut self, repertoire: &Repertoire) {
        self.gait = Gait::STAND;
        self.motion = self.first_motion_of(Gait::STAND, repertoire);
        self.frame = 0;
        self.scripted = None;
        self.blend = None;
        self.carry = None;
        self.film = None;
    }

    /// Stands it up, and takes a patrol that never ends back to its start.
    pub fn begin_round(&mut self, world: &World, repertoire: &Repertoire, are_all_passive: bool) {
        self.stand(repertoire);
        self.patrol.take_if(|patrol| !patrol.is_endless(world));
        let is_patrolling = self.is_patrolling(world, are_all_passive);
        if let Some(patrol) = self.patrol.as_mut().filter(|_| is_patrolling) {
            (self.stance, self.mode) = self.set_out;
            *patrol = patrol.restarted(self.stance.feet);
        }
    }

    fn first_motion_of(&self, gait: Gait, repertoire: &Repertoire) -> Option<MotionId> {
        self.motions_of(gait, repertoire).next().map(|(id, _)| id)
    }

    fn motions_of<'a>(
        &self,
        gait: Gait,
        repertoire: &'a Repertoire,
    ) -> impl Iterator<Item = (MotionId, &'a BodyAnimation)> {
        let all = self.gaits.motions.get(&gait).into_iter().flatten();
        all.filter_map(|&id| Some((id, repertoire.animation(id).ok()?)))
    }

    fn animation<'a>(&self, repertoire: &'a Repertoire) -> Option<&'a BodyAnimation> {
        repertoire.animation(self.motion?).ok()
    }

    /// Whether a film, an animation or a carry has it.
    pub fn is_directed(&self) -> bool {
        self.film.is_some() || self.scripted.is_some() || self.carry.is_some()
    }

    fn is_patrolling(&self, world: &World, are_all_passive: bool) -> bool {
        let is_paused = (self.is_passive || are_all_passive) && !self.is_player;
        !is_paused && self.steered.is_none() && self.patrol.as_ref().is_some_and(|patrol| !patrol.has_ended(world))
    }

    /// Whether a step would only go on with its standing animation.
    pub fn is_idle(&self, world: &World, are_all_passive: bool) -> bool {
        let stands = self.gait == Gait::STAND && self.steered.is_none_or(|gait| gait == Gait::STAND);
        stands && self.blend.is_none() && !self.is_directed() && !self.is_patrolling(world, are_all_passive)
    }

    /// Goes on with its animation, and with nothing else.
    pub fn idle(&mut self, repertoire: &Repertoire, ticks: u32) {
        let frames = self.motion.map_or(1, |id| repertoire.motions[id.index()].packed.frames as u32);
        self.frame = (self.frame + ticks % frames) % frames;
    }

    pub fn follow(&mut self, steps: Steps) {
        self.patrol = Some(PatrolWalker::new(steps, self.stance.feet));
        self.set_out = (self.stance, self.mode);
    }

    pub fn play_film(&mut self, film: Arc<Film>, entrance: Entrance) {
        let mut approach = (Vec3::ZERO, 0);
        match entrance {
            Entrance::Jump => self.stance.feet = film.position,
            Entrance::Stay => {}
            Entrance::Approach { steps } => approach = ((film.position - self.stance.feet) / steps as f32, steps),
        }
        self.stance.facing = film.facing;
        self.carry = None;
        self.film = Some(FilmPlayer::new(film, approach));
    }

    /// Plays an animation for some ticks, or once through.
    pub fn animate(&mut self, repertoire: &Repertoire, name: &str, ticks: u32, blend: u32) -> Result<(), String> {
        let (id, animation) = repertoire.find(name)?;
        let bones = animation.tracks.len();
        if bones != self.gaits.bones {
            return Err(format!("{name} is for {bones} bones, and the body has {}", self.gaits.bones));
        }
        self.change(repertoire, Some(id), blend);
        self.scripted = Some(if ticks > 0 { ticks } else { animation.heights.len() as u32 });
        Ok(())
    }

    pub fn carry(&mut self, clip: ClipId, turns: bool) {
        self.carry = Some(Carry { clip, turns, frame: 0 });
    }

    pub fn stop_carrying(&mut self) {
        self.carry = None;
    }

    /// Puts the feet of a carried body under its root. They stay there when the carry ends.
    pub fn hang(&mut self, world: &World, repertoire: &Repertoire) {
        if self.carry.is_some() {
            let height = self.animation(repertoire).map_or(0.0, |animation| self.phase().height(animation));
            self.stance.feet = Vec3::from(self.root(world).translation) - Vec3::Y * height;
        }
    }

    fn root(&self, world: &World) -> Affine3A {
        let place = self.carry.map_or(self.stance.matrix(), |Carry { clip, turns, frame }| {
            let y_up = Affine3A::from_rotation_x(FRAC_PI_2);
            let track = &world[clip].tracks[0];
            let carrier = track.at(frame);
            if turns {
                return carrier * y_up;
            }
            let unturned = if world[clip].is_absolute { track.base } else { y_up * track.base };
            Affine3A::from_translation(track.position_at(frame)) * unturned
        });
        place * Affine3A::from_scale(Vec3::splat(self.scale))
    }

    /// `None` while the rig's own pose shows.
    pub fn body(&self, world: &World) -> Option<Body> {
        Some(Body {
            motion: self.motion?,
            root: self.root(world),
            is_carried: self.carry.is_some(),
            phase: self.phase(),
        })
    }

    fn phase(&self) -> Phase {
        let blend = self.blend.as_ref().map(|blend| (blend.from.clone(), blend.steps as f32 / blend.length as f32));
        Phase { frame: self.frame, blend }
    }

    fn turn(&mut self, radians: f32) {
        self.stance.facing = (self.stance.facing + radians) % TAU;
        if let Some(film) = &mut self.film {
            film.aim += radians;
        }
    }

    /// A standing animation never turns the character, so that standing needs no steps.
    fn final_turn(&self, animation: &BodyAnimation) -> f32 {
        if self.is_standing() { 0.0 } else { animation.role.final_turn }
    }

    fn is_standing(&self) -> bool {
        self.gait == Gait::STAND && self.scripted.is_none()
    }

    fn change(&mut self, repertoire: &Repertoire, motion: Option<MotionId>, blend: u32) {
        let old = self.animation(repertoire);
        let turn = old.map_or(0.0, |old| self.final_turn(old));
        let from = old.filter(|_| blend > 0 && motion.is_some()).map(|old| {
            let mut posture = self.phase().posture(old);
            if let Some(pelvis) = posture.rotations.first_mut() {
                *pelvis = Quat::from_rotation_y(-turn) * *pelvis;
            }
            Arc::new(posture)
        });
        self.turn(turn);
        self.blend = from.map(|from| Blend { from, steps: 0, length: blend });
        self.motion = motion;
        self.frame = 0;
    }

    /// Takes one tick's step. `work` counts what that took.
    pub fn step(&mut self, scene: Scene, work: &mut usize) {
        let Scene { world, repertoire, .. } = scene;
        self.carry.take_if(|carry| carry.frame + 1 >= world[carry.clip].frames);
        self.film.take_if(|film| film.has_ended());
        let (wanted, mut approach) = self.intend(scene, work);
        let gait = if self.first_motion_of(wanted, repertoire).is_some() { wanted } else { Gait::STAND };
        // Routed patrols are there to show the routes, so even a marker without a body goes along them.
        if gait != wanted && scene.routes.is_some() && self.film.is_none() && self.steered.is_none() {
            approach += Quat::from_rotation_y(self.stance.facing) * Vec3::Z * SLIDING_SPEED;
        }
        if self.scripted == Some(0) || (self.scripted.is_none() && gait != self.gait) {
            self.change(repertoire, self.first_motion_of(gait, repertoire), GAIT_BLEND);
            self.scripted = None;
            self.gait = gait;
        }
        match &mut self.carry {
            Some(carry) => carry.frame += 1,
            None => self.travel(scene, approach),
        }
        self.next_frame(repertoire);
        self.hang(world, repertoire);
    }

    /// Lets a film, or else a patrol, turn the character. Returns the gait that it asks for, and how far it drags the
    /// feet.
    fn intend(&mut self, scene: Scene, work: &mut usize) -> (Gait, Vec3) {
        let is_free = self.carry.is_none() && self.scripted.is_none_or(|steps_left| steps_left == 0);
        let is_patrolling = is_free && self.is_patrolling(scene.world, scene.are_all_passive);
        if let Some(film) = &mut self.film {
            let step = film.step();
            let intent = (step.gait, step.approach);
            self.stance.facing = step.facing.unwrap_or(self.stance.facing);
            if let Some(name) = step.animation.map(str::to_owned) {
                // One that is missing was warned of when the film started.
                _ = self.animate(scene.repertoire, &name, 0, 0);
            }
            return intent;
        }
        let gait = match self.patrol.as_mut().filter(|_| is_patrolling) {
            Some(patrol) => patrol.step(scene.world, scene.routes, &mut self.stance, &mut self.mode, work),
            None => self.steered.unwrap_or(Gait::STAND),
        };
        (gait, Vec3::ZERO)
    }

    fn travel(&mut self, scene: Scene, approach: Vec3) {
        let travels = !self.is_standing() && (self.steered.is_none() || self.is_directed());
        let animation = self.animation(scene.repertoire).filter(|_| travels);
        let own = animation.map(|animation| animation.travel[self.frame as usize]).unwrap_or_default();
        let step = Quat::from_rotation_y(self.stance.facing) * Vec3::new(own.x, 0.0, own.y) + approach;
        self.stance.feet += step;
        if step != Vec3::ZERO && self.collides {
            self.stance.feet.y = floor_under(scene, self.stance.feet).unwrap_or(self.stance.feet.y);
        }
    }

    fn next_frame(&mut self, repertoire: &Repertoire) {
        if let Some(blend) = &mut self.blend {
            blend.steps += 1;
        }
        self.blend.take_if(|blend| blend.steps >= blend.length);
        self.scripted = self.scripted.map(|steps_left| steps_left - 1);
        let Some(animation) = self.animation(repertoire).filter(|_| self.scripted != Some(0)) else { return };
        self.frame += 1;
        if (self.frame as usize) < animation.heights.len() {
            return;
        }
        self.turn(self.final_turn(animation));
        self.frame = 0;
        let follows = |(_, next): &(MotionId, &BodyAnimation)| next.role.from_state == animation.role.to_state;
        let next = self.motions_of(self.gait, repertoire).find(follows).filter(|_| self.scripted.is_none());
        self.motion = next.map(|(id, _)| id).or(self.motion);
    }
}

/// The height of the highest floor that the feet can reach.
fn floor_under(Scene { world, state, .. }: Scene, feet: Vec3) -> Option<f32> {
    let down = Ray::new(feet + Vec3::Y * STEP_UP, Vec3::NEG_Y, STEP_UP + STEP_DOWN);
    let distance = world.first_hit(&down, |id, quad| {
        let up = quad.plane.normal.y;
        let faces_up = up > 0.5 || (up < -0.5 && quad.flags.contains(QuadFlags::TWO_SIDED));
        faces_up && !quad.flags.intersects(NO_FLOOR) && !state.hidden.contains(id.index())
    });
    distance.map(|distance| down.at(distance).y)
}
