//! What the tools that add things do on the picture, and what they show under the cursor.

use std::sync::Arc;

use egui::{Color32, CursorIcon, Pos2, Response, Ui};
use glam::{Vec2, Vec3};

use super::guides::Guides;
use super::placement::Placement;
use super::volume_drag::VolumeDrag;
use crate::overlay::legend;
use crate::play::routing::{Itinerary, Router, VolumeLinks};
use crate::scene::thing::Route;
use crate::scene::{Ray, ThingKind, World};
use crate::support::keyed::{ByAddress, Keyed};
use crate::support::text::printable;
use crate::viewer::editor::floor::FloorFinder;
use crate::viewer::editor::patrol::{PatrolClick, PatrolTool};
use crate::viewer::editor::{EditTool, Snapping};
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::request::PlaceRequest;

/// The two clicks of a double click are at most this many points apart.
const DOUBLE_CLICK_REACH: f32 = 12.0;

/// How much of the primary button, or of the first finger, a tool has taken in a frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Taken {
    Nothing,
    /// A click selects nothing, but a drag still looks around.
    Click,
    Drag,
}

#[derive(Default)]
pub struct Placing {
    volume: VolumeDrag,
    /// Where the last click was, if a tool took it.
    last_click: Option<Pos2>,
    aim: Keyed<AimInput, Option<Aim>>,
    /// The links take far longer to find than a route along them.
    links: Option<(Situation, Arc<VolumeLinks>)>,
}

/// A world, and its simulation's revision.
type Situation = (ByAddress<World>, u64);

#[derive(Clone, PartialEq)]
struct AimInput {
    situation: Situation,
    ray: [Vec3; 2],
    tool: EditTool,
    snapping: Snapping,
}

/// What a click would do.
struct Aim {
    click: PatrolClick,
    /// Where the patrol would come from, and the AI's way from there.
    leg: Option<(Vec3, Itinerary)>,
}

impl Placing {
    pub fn follow(&mut self, ui: &Ui, panel: &mut PanelContext, response: &Response, placement: &Placement) -> Taken {
        let click = response.interact_pointer_pos().filter(|_| response.clicked());
        let is_repeat = (response.double_clicked() || response.triple_clicked())
            && click.zip(self.last_click).is_some_and(|(now, last)| now.distance(last) < DOUBLE_CLICK_REACH);
        let workbench = panel.workbench;
        let (Some(tool), Some(finder)) = (workbench.adding_tool(), workbench.floor_finder()) else {
            let last_click = if click.is_some() && !is_repeat { None } else { self.last_click };
            *self = Self { last_click, ..Self::default() };
            // The first click has put the tool away. The second must not fly to the new thing.
            return if is_repeat { Taken::Click } else { Taken::Nothing };
        };
        self.last_click = click.or(self.last_click);
        let projection = panel.view.projection(finder.world, workbench.canvas.pixels);
        let guides = Guides::new(ui, projection, response.rect, placement.slide);
        if let EditTool::Volume(footprint) = *tool {
            let is_dragged = self.volume.follow(ui, panel, response, placement, &guides, footprint);
            if is_dragged || footprint.is_some() {
                return if is_dragged { Taken::Drag } else { Taken::Click };
            }
        } else {
            self.volume = VolumeDrag::default();
        }
        match click {
            Some(_) if is_repeat && matches!(tool, EditTool::Patrol(_)) => panel.ask(PlaceRequest::Finish),
            Some(at) if !is_repeat => {
                let repeats = ui.input(|input| input.modifiers.shift);
                panel.ask(PlaceRequest::Click { at: placement.fraction_of(at), repeats });
            }
            _ => {}
        }
        // A moving camera has no aim, since a pick in each frame would slow the flight.
        if let Some(cursor) = response.hover_pos().filter(|_| !response.dragged() && !workbench.level.is_in_motion) {
            let aim = self.aim(panel, finder, tool, placement.fraction_of(cursor));
            ui.ctx().set_cursor_icon(if aim.is_some() { CursorIcon::Crosshair } else { CursorIcon::NotAllowed });
            match aim {
                Some(aim) => aim.show(&guides, cursor, tool),
                None => guides.note(cursor, "No floor here", theme::MUTED),
            }
        }
        Taken::Click
    }

    fn aim(&mut self, panel: &PanelContext, finder: FloorFinder, tool: &EditTool, at: Vec2) -> Option<&Aim> {
        let situation = (ByAddress(panel.workbench.world()?.clone()), panel.workbench.simulation()?.revision());
        let Ray { origin, direction, .. } = finder.frame.visible.projection.ray(at);
        let input = AimInput { situation, ray: [origin, direction], tool: tool.clone(), snapping: finder.snapping };
        let find = || {
            let EditTool::Patrol(patrol) = tool else {
                return Some(Aim { click: PatrolClick::NewFlag(finder.spot(at)?), leg: None });
            };
            let click = patrol.click_at(finder, at, panel.workbench.canvas.is_dense)?;
            let from = start_of_leg(patrol, finder.world).filter(|&from| from != click.point());
            let leg = from.map(|from| (from, route(&mut self.links, &input.situation, finder, [from, click.point()])));
            Some(Aim { click, leg })
        };
        self.aim.get(&input, find).as_ref()
    }
}

impl Aim {
    fn show(&self, guides: &Guides, cursor: Pos2, tool: &EditTool) {
        let point = self.click.point();
        let mut colour =
            if matches!(tool, EditTool::Patrol(_)) { widgets::colour(legend::ROUTE) } else { theme::ACCENT };
        let mut note = match self.click {
            PatrolClick::NewFlag(_) => None,
            PatrolClick::UseFlag { id, .. } => Some((format!("Use flag {id}"), theme::TEXT)),
            PatrolClick::Close(_) => Some(("Close the loop".into(), theme::TEXT)),
            PatrolClick::End(_) => Some(("The last point".into(), theme::TEXT)),
        };
        if let Some((from, itinerary)) = &self.leg {
            let walked = Route { points: [&[*from], &itinerary.waypoints[..]].concat(), loops_to: None };
            guides.lines(walked.legs(), colour);
            if let Some(failure) = &itinerary.failure {
                colour = widgets::colour(legend::PROBLEM);
                note = Some((format!("The AI cannot walk there: {}.", printable(&failure.reason)), theme::ERROR));
            }
            let got_to = itinerary.waypoints.last().unwrap_or(from);
            guides.lines(Route { points: vec![*got_to, point], loops_to: None }.legs(), colour);
        }
        self.mark_the_floor(guides, tool, colour);
        if let Some((words, colour)) = note {
            guides.note(cursor, words, colour);
        }
    }

    fn mark_the_floor(&self, guides: &Guides, tool: &EditTool, colour: Color32) {
        let facing = match (self.click, tool) {
            (PatrolClick::NewFlag(spot), EditTool::Place { kind, .. }) if *kind != ThingKind::Sound => {
                Some(spot.facing)
            }
            _ => None,
        };
        guides.ring(self.click.point(), facing, colour);
    }
}

/// The path's last point, or for a new path the place of its character.
fn start_of_leg(patrol: &PatrolTool, world: &World) -> Option<Vec3> {
    patrol.points(world).last().copied().or_else(|| Some(world[world.find(patrol.walkers.last()?)?].position))
}

/// In a level without BNVs, a leg goes straight.
fn route(
    kept: &mut Option<(Situation, Arc<VolumeLinks>)>,
    situation: &Situation,
    FloorFinder { world, state, .. }: FloorFinder,
    [from, to]: [Vec3; 2],
) -> Itinerary {
    if world.volumes.all.is_empty() {
        return Itinerary::default();
    }
    let links = kept.take().filter(|(own, _)| own == situation).map(|(_, links)| links);
    let mut router = Router::along(world, links.unwrap_or_else(|| VolumeLinks::new(world, state).into()));
    let itinerary = router.route(from, to);
    *kept = Some((situation.clone(), router.links));
    itinerary
}
