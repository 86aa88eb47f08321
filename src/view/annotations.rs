//! What a picture shows besides the level: the selection, and a tool's heat map, route or place of a problem.

use std::sync::Arc;

use glam::{UVec2, Vec3};

use crate::scene::{Aabb, Item, QuadId, Rgb};
use crate::support::keyed::ByAddress;

/// What a user has pointed at or asked for, beyond the view.
#[derive(Clone, Default, PartialEq)]
pub struct Annotations {
    pub selection: Arc<[Item]>,
    /// Quads that are selected in addition to `selection`.
    pub group: Arc<[QuadId]>,
    pub drawings: Vec<ByAddress<Drawing>>,
    /// Whether a figure stands at the view's jello target.
    pub shows_target: bool,
    /// Whether all that records place in a level of Oni shows, as with the objects overlay, even if it is absent.
    pub is_editing: bool,
    /// Whether text and bold lines are doubled in size, for dense displays.
    pub is_dense: bool,
    /// The pixels at the left and at the bottom that the scale bar and the collision legend must keep clear of.
    pub card_inset: UVec2,
}

#[derive(Clone, Debug, Default)]
pub struct Drawing(pub Vec<Stroke>);

#[derive(Clone, Debug)]
pub struct Stroke {
    pub mark: Mark,
    pub colour: Rgb,
}

#[derive(Clone, Debug)]
pub enum Mark {
    /// A quad that lies on the floor.
    Tile([Vec3; 4]),
    /// A quad that is outlined, and shows faintly through walls.
    Patch([Vec3; 4]),
    /// One of thousands of quads, tinted lightly enough for the level to be recognised.
    Tint([Vec3; 4]),
    /// A convex piece of floor, with a bold outline.
    Area {
        outline: Vec<Vec3>,
        /// Whether it shows through whatever is above it.
        shows_through: bool,
    },
    /// A bold line. This mark and those below it show through walls.
    Line([Vec3; 2]),
    Arrow([Vec3; 2]),
    Dot(Vec3),
    Frame(Aabb),
    Note {
        at: Vec3,
        text: String,
    },
}

impl Drawing {
    pub fn add(&mut self, colour: Rgb, marks: impl IntoIterator<Item = Mark>) {
        self.0.extend(marks.into_iter().map(|mark| Stroke { mark, colour }));
    }
}
