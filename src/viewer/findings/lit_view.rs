//! One costly view, with its culprit and the quads that the game drops from it lit in the picture.

use glam::Vec3;

use crate::analysis::budget::{CostBreakdown, CostMeter, Grouping};
use crate::overlay::heat;
use crate::scene::{Camera, Projection, QuadId, Rgb, State, World};
use crate::support::keyed::ByAddress;
use crate::support::text::{grouped, printable};
use crate::view::DEFAULT_SIZE;
use crate::view::annotations::{Drawing, Mark};

pub const SHARE_COLOUR: Rgb = [20, 110, 255];
pub const DROPPED_COLOUR: Rgb = heat::OVER;
/// A label has room for this much of a name beside its count.
const NAME_LENGTH: usize = 23;

/// Names one row of a breakdown.
#[derive(Clone, Debug, PartialEq)]
pub struct ShareName {
    pub grouping: Grouping,
    pub name: String,
}

pub struct LitView {
    pub camera: Camera,
    pub breakdown: CostBreakdown,
    /// The share that is lit. In a view that is over the cap, this starts as the culprit.
    pub share: Option<ShareName>,
    /// This is `None` while no share is lit and no quad is dropped.
    pub lights: Option<ByAddress<Drawing>>,
    pub dropped: Vec<QuadId>,
    drawn: Vec<QuadId>,
}

impl LitView {
    pub fn new(world: &World, state: &State, camera: Camera) -> Self {
        let mut drawn = CostMeter::new(world, state).quads_of(&camera);
        let breakdown = CostBreakdown::of(world, &drawn);
        let dropped = drawn.split_off(drawn.len().min(world.quad_cap()));
        let culprit = breakdown.culprit().filter(|_| !dropped.is_empty());
        let culprit = culprit.map(|(grouping, share)| ShareName { grouping, name: share.name.clone() });
        let mut view = Self { camera, breakdown, share: None, lights: None, dropped, drawn };
        view.light(world, culprit);
        view
    }

    pub fn light(&mut self, world: &World, share: Option<ShareName>) {
        let tint = |&id: &QuadId| Mark::Tint(world[id].corners);
        let mut drawing = Drawing::default();
        if let Some(ShareName { grouping, name }) = &share {
            let members = |quads: &[QuadId]| -> Vec<QuadId> {
                quads.iter().copied().filter(|&id| grouping.name_of(world, id) == *name).collect()
            };
            let [drawn, dropped] = [members(&self.drawn), members(&self.dropped)];
            let name: String = printable(name).chars().take(NAME_LENGTH).collect();
            let words = format!("{name}: {}", grouped(drawn.len() + dropped.len()));
            drawing.add(SHARE_COLOUR, drawn.iter().map(tint));
            drawing.add(SHARE_COLOUR, self.note(world, if drawn.is_empty() { &dropped } else { &drawn }, words));
        }
        drawing.add(DROPPED_COLOUR, self.dropped.iter().map(tint));
        drawing
            .add(DROPPED_COLOUR, self.note(world, &self.dropped, format!("{} dropped", grouped(self.dropped.len()))));
        self.lights = (!drawing.0.is_empty()).then(|| drawing.into());
        self.share = share;
    }

    /// A label on the middlemost of the quads that are in the picture. The game marks many that are not.
    fn note(&self, world: &World, quads: &[QuadId], text: String) -> Option<Mark> {
        let projection = Projection::perspective(&self.camera, &world.scale, DEFAULT_SIZE);
        let centres = quads.iter().map(|&id| world[id].centre());
        let in_sight: Vec<Vec3> =
            centres.filter(|&centre| !projection.excludes(&[projection.to_view(centre)])).collect();
        let middle = in_sight.iter().sum::<Vec3>() / in_sight.len() as f32;
        let at = in_sight.into_iter().min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)))?;
        Some(Mark::Note { at, text })
    }
}
