//! One drag, from the places at its start to the places that the pointer now asks for.

use glam::{Vec2, Vec3};

use super::floors::{Floors, in_hundredths};
use super::gizmo::{Grip, Handle};
use super::sight::Sight;
use super::tracks::{Dial, Line, Slide};
use crate::edit::place::{Dimension, Place, centre_of};
use crate::play::surroundings::RADIUS;
use crate::scene::QuadSet;
use crate::support::text::decimal;
use crate::viewer::editor::Snapping;
use crate::viewer::editor::snapping::power_of_ten_below;

/// A pointer that is within this many points of where it was pressed is back at its start.
const HOME: f32 = 2.0;
/// A view whose pitch has a smaller sine than this counts as level.
const LEVEL_VIEW: f32 = 0.17;

/// What the pointer took hold of.
#[derive(Clone, Debug)]
pub enum Grab {
    Grip(Grip),
    /// A point of a thing itself. `displacement` leads from its stored place to where a script or a patrol has it.
    Body {
        place: usize,
        point: Vec3,
        displacement: Vec3,
    },
}

impl Grab {
    pub fn grip(&self) -> Option<&Grip> {
        if let Self::Grip(grip) = self { Some(grip) } else { None }
    }
}

pub struct Drag {
    pub old: Vec<Place>,
    pub new: Vec<Place>,
    /// The distance, the angle or the length so far, in words.
    pub readout: String,
    /// For a turn, the direction in which the ring was grabbed, and the degrees since.
    pub sweep: Option<(Vec3, f32)>,
    motion: Motion,
    pressed: (Sight, Vec2),
}

enum Motion {
    /// The place with the index `lead` lands on the grid, and the others keep their distance from it.
    Slide {
        slide: Slide,
        lead: usize,
        displacement: Vec3,
    },
    /// Within the upright plane through `origin` that is square to an axis. `pressed_at` is relative to `origin`.
    Across {
        origin: Vec3,
        axis: usize,
        pressed_at: Vec3,
    },
    Along {
        line: Line,
        axis: usize,
    },
    Turn {
        dial: Dial,
        axis: usize,
    },
    Resize {
        line: Line,
        dimension: Dimension,
    },
}

impl Drag {
    /// `unseen` are the quads that the user has hidden, through which the pointer reaches.
    pub fn new(sight: &Sight, pointer: Vec2, floors: &Floors, places: &[Place], grab: &Grab, unseen: QuadSet) -> Self {
        let old = match grab {
            Grab::Grip(Grip { handle: Handle::Stop(index), .. }) => vec![places[*index].clone()],
            _ => places.to_vec(),
        };
        let slide = |lead: usize, held: Vec3, displacement: Vec3| {
            if let Some(across) = across(sight, pointer, held).filter(|_| !floors.exist()) {
                return across;
            }
            // What is held far from its foot, such as a large box, follows the floor under the hand.
            let foot = old[lead].foot() + displacement;
            let foot = if held.with_y(foot.y).distance(foot) > 2.0 * RADIUS { held.with_y(foot.y) } else { foot };
            Motion::Slide { slide: Slide::new(sight, pointer, floors, [held, foot], unseen), lead, displacement }
        };
        let motion = match *grab {
            Grab::Body { place, point, displacement } => slide(place, point, displacement),
            Grab::Grip(Grip { handle, origin, direction, .. }) => match handle {
                Handle::Middle | Handle::Stop(_) => slide(old.len() - 1, origin, Vec3::ZERO),
                Handle::Arrow(axis) => Motion::Along { line: Line::new(sight, pointer, origin, direction), axis },
                Handle::Ring(axis) => Motion::Turn { dial: Dial::new(sight, pointer, origin, direction), axis },
                Handle::Size(dimension) => {
                    Motion::Resize { line: Line::new(sight, pointer, origin, direction), dimension }
                }
            },
        };
        Self { new: old.clone(), old, readout: String::new(), sweep: None, motion, pressed: (*sight, pointer) }
    }

    /// The first word of the step's title.
    pub fn verb(&self) -> &'static str {
        match self.motion {
            Motion::Slide { .. } | Motion::Across { .. } | Motion::Along { .. } => "Move",
            Motion::Turn { .. } => "Turn",
            Motion::Resize { .. } => "Resize",
        }
    }

    pub fn follow(&mut self, sight: &Sight, pointer: Vec2, floors: &Floors, snapping: Snapping) {
        let is_home = *sight == self.pressed.0 && pointer.distance(self.pressed.1) < HOME;
        let unless_home = |amount: f32| if is_home { 0.0 } else { amount };
        let old = &self.old;
        let finest = sight.unit_at(centre_of(old));
        match &mut self.motion {
            &mut Motion::Slide { ref mut slide, lead, displacement } => {
                let travel = (slide.offset(sight, pointer, floors) + displacement).map(unless_home);
                let offset = snapping.level_offset(old[lead].position, travel, finest).with_y(travel.y);
                let is_aimed = |index| index == lead && slide.is_on_floors;
                let carried =
                    old.iter().enumerate().map(|(index, place)| carry(floors, place, offset, is_aimed(index)));
                self.new = carried.collect();
                self.readout = decimal(in_hundredths(self.new[lead].position.distance(old[lead].position)));
            }
            &mut Motion::Across { origin, axis, pressed_at } => {
                let Some(at) = sight.on_plane(pointer, origin, Vec3::AXES[axis]) else { return };
                let travel = (at - pressed_at).clamp_length_max(sight.reach_from(origin)).map(unless_home);
                let from = old[old.len() - 1].position;
                let along = |own: usize| Vec3::AXES[own] * snapping.change(from[own], travel[own], finest);
                let offset = along(1) + along(2 - axis);
                self.new = old.iter().map(|place| place.moved(offset)).collect();
                self.readout = decimal(in_hundredths(offset.length()));
            }
            Motion::Along { line, axis } => {
                let from = old[old.len() - 1].position[*axis];
                let distance = snapping.change(from, unless_home(line.travel(sight, pointer)), finest);
                self.new = old.iter().map(|place| place.moved(Vec3::AXES[*axis] * distance)).collect();
                self.readout = format!("{} {}", ["X", "Y", "Z"][*axis], signed(distance));
            }
            Motion::Turn { dial, axis } => {
                let degrees = snapping.angle(unless_home(dial.degrees(sight, pointer))) % 360.0;
                self.new = floors.turn(old, *axis, degrees);
                self.sweep = Some((dial.first_spoke, degrees));
                self.readout = format!("{}°", signed(degrees));
            }
            Motion::Resize { line, dimension } => {
                let from = old[0].length(*dimension);
                let travel = unless_home(line.travel(sight, pointer)) * old[0].leverage();
                let least = if snapping.is_on { snapping.distance } else { power_of_ten_below(finest * 10.0) };
                let length = (from + snapping.change(from, travel, finest)).max(least.min(from));
                self.new = vec![old[0].resized(*dimension, length)];
                self.readout = format!("{} ({})", decimal(length), signed(length - from));
            }
        }
    }
}

/// The motion for a level view of things that stand on nothing, such as the actors of a menu. A level plane is seen edge
/// on there, and would take them far into the distance.
fn across(sight: &Sight, pointer: Vec2, origin: Vec3) -> Option<Motion> {
    let forward = Some(sight.projection.forward()).filter(|forward| forward.y.abs() < LEVEL_VIEW)?;
    let axis = if forward.x.abs() > forward.z.abs() { 0 } else { 2 };
    Some(Motion::Across { origin, axis, pressed_at: sight.on_plane(pointer, origin, Vec3::AXES[axis])? })
}

/// Moves a thing sideways and onto its floor. `offset.y` is how much the floor under the pointer has risen.
fn carry(floors: &Floors, place: &Place, offset: Vec3, is_aimed: bool) -> Place {
    let moved = place.moved(offset.with_y(0.0));
    match place.extent {
        _ if moved == *place => moved,
        // The middle of a large thing passes over furniture, which it should not ride up and down.
        Some(_) if is_aimed => moved.moved(Vec3::Y * in_hundredths(offset.y)),
        extent => floors.land(place, moved, offset.y, extent.is_none() && !is_aimed),
    }
}

fn signed(number: f32) -> String {
    format!("{}{}", if number > 0.0 { "+" } else { "" }, decimal(number))
}
