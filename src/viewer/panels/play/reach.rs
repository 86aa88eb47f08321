//! Where a player can get to: the ways out of the level, the islands that nobody reaches, and the doors in the way.

use egui::{RichText, Ui};
use glam::Vec3;

use crate::analysis::aim::{self, Side};
use crate::analysis::describe::InspectContext;
use crate::overlay::legend;
use crate::play::Simulation;
use crate::play::collision::{Passage, Solids};
use crate::play::reach::{Escape, Island, Reach};
use crate::play::walker::Terrain;
use crate::scene::{Aabb, Camera, Item, World};
use crate::support::text::{abridged, counted, grouped, printable};
use crate::viewer::findings::SurveyKind;
use crate::viewer::findings::reach_paint::{APPROACH_COLOUR, ISLAND_COLOUR, ReachFocus};
use crate::viewer::panels::builder::reading;
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::request::{SteerRequest, WorkRequest};
use crate::viewer::task::{LevelTask, ReachStart};

const ISLANDS_SHOWN: usize = 100;
/// A longer list starts folded, so that it does not bury the next.
const MOST_ROWS_UNFOLDED: usize = 6;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, world: &World) {
    let found = &panel.workbench.level.tools.found;
    widgets::section(ui, "Reach");
    ui.horizontal_wrapped(|ui| {
        panel.survey_button(ui, SurveyKind::Reach, "reach");
        let feet = panel.workbench.simulation().and_then(Simulation::player).map(|player| player.walker.last_stand);
        let from = ReachStart::At(feet.unwrap_or(panel.view.camera.position));
        panel.button(ui, "From here", WorkRequest::Run(LevelTask::Reach(from)));
    });
    let unasked = "Finds the rooms that no player gets to, and the ways out of the level.";
    panel.survey_status(ui, SurveyKind::Reach, unasked);
    let Some(answer) = &found.reach else { return };
    if !panel.is_current(ui, answer) {
        return;
    }
    let reach = &answer.value;
    if !answer.is_final {
        ui.label(format!("{} so far.", counted(reach.places.len(), "place")));
        return escapes(ui, panel, reach);
    }
    ui.label(format!("A player reaches {} of {}.", reach.ways.len(), counted(world.volumes.all.len(), "BNV")));
    let mut is_painted = found.reach_paint.is_some();
    if ui.checkbox(&mut is_painted, "Paint what is reached").changed() {
        panel.ask(WorkRequest::ShowReach(is_painted));
    }
    if is_painted {
        let islands = (!reach.islands.is_empty()).then_some((ISLAND_COLOUR, "not reached"));
        let escapes = [(APPROACH_COLOUR, "way there"), (legend::PROBLEM, "way out")];
        let escapes = escapes.into_iter().filter(|_| !reach.escapes.is_empty());
        reading::key(ui, [(legend::REACHED, "reached")].into_iter().chain(islands).chain(escapes));
    }
    escapes(ui, panel, reach);
    islands(ui, panel, world, reach);
    doors(ui, panel, reach);
    ways(ui, panel, reach);
    let [x, y, z] = reach.from.round().as_ivec3().to_array();
    widgets::hint(ui, format!("The search started at {x}, {y}, {z}. {}", reach.coarseness()));
}

/// Shows a list under a heading with its length, unless it is empty.
fn list(ui: &mut Ui, count: usize, heading: RichText, rows: impl FnOnce(&mut Ui)) {
    if count > 0 {
        reading::fold(ui, heading.text().to_owned(), heading, count <= MOST_ROWS_UNFOLDED, rows);
    }
}

fn escapes(ui: &mut Ui, panel: &mut PanelContext, reach: &Reach) {
    if reach.escapes.is_empty() && reach.is_complete {
        ui.colored_label(theme::GOOD, "No escape from the level was found.");
    }
    let heading = RichText::new(format!("{} from the level", counted(reach.escapes.len(), "escape")));
    list(ui, reach.escapes.len(), heading.color(theme::ERROR), |ui| {
        for (index, escape) in reach.escapes.iter().enumerate() {
            let is_chosen = panel.workbench.level.tools.found.reach_focus == ReachFocus::Escape(index);
            if widgets::row(ui, is_chosen, format!("Escape {}", index + 1), escape.cause.name()).clicked() {
                panel.ask(WorkRequest::FocusReach(ReachFocus::Escape(index)));
                look_at_escape(panel, escape);
            }
            if is_chosen {
                reading::inset(ui, |ui| escape_details(ui, panel, reach.from, escape));
            } else {
                reading::remark(ui, escape.keys_in_brief());
            }
        }
    });
}

/// Looks from behind the player, along the way out.
fn look_at_escape(panel: &mut PanelContext, escape: &Escape) {
    let Some(InspectContext { world, state, .. }) = panel.shown() else { return };
    let terrain = Terrain { world, solids: &Solids::new(world, state) };
    let ahead = Camera { yaw: escape.keys.first().yaw, ..Default::default() }.forward();
    // From straight behind, the trail would be a line from the bottom of the picture to its middle.
    let side = -ahead + ahead.cross(Vec3::Y) * 0.6;
    let bounds = Aabb::around([escape.from, escape.from + Vec3::Y * world.scale.eye_height, escape.exit]).grown(6.0);
    panel.ask(SteerRequest::Visit(aim::at_bounds(terrain, bounds, Side::Best(side))));
}

fn escape_details(ui: &mut Ui, panel: &mut PanelContext, start: Vec3, escape: &Escape) {
    let [x, y, z] = escape.from.round().as_ivec3().to_array();
    ui.label(format!("At {x}, {y}, {z}, {}.", escape.keys_in_words()));
    widgets::hint(ui, escape.cause.explanation());
    if let Some(quad) = escape.quad {
        panel.item_row(ui, Item::Quad(quad), RichText::new(format!("Through quad {quad}")).color(theme::LINK), "");
    }
    ui.horizontal_wrapped(|ui| {
        panel.button(ui, "Play it", SteerRequest::Replay { from: escape.from, keys: escape.keys.clone() });
        panel
            .button(ui, "Play it all", SteerRequest::Replay { from: start, keys: escape.keys_from_start() })
            .on_hover_text("Play it from where the search started");
        if ui.button("Trail from above").clicked() {
            let standing = escape.approach.0.iter().copied().chain([escape.from, escape.exit]);
            panel.ask(WorkRequest::ShowReach(true));
            panel.ask(WorkRequest::LookDownOn(Aabb::around(standing)));
        }
    });
}

fn islands(ui: &mut Ui, panel: &mut PanelContext, world: &World, reach: &Reach) {
    let focus = panel.workbench.level.tools.found.reach_focus;
    let heading = RichText::new(format!("{} not reached", counted(reach.islands.len(), "island")));
    list(ui, reach.islands.len(), heading.color(theme::WARNING), |ui| {
        if widgets::row(ui, focus == ReachFocus::AllIslands, "All from above", "").clicked() {
            let all = reach.islands.iter().map(Island::bounds).chain(reach.places.iter().copied().map(Aabb::at));
            panel.ask(WorkRequest::FocusReach(ReachFocus::AllIslands));
            panel.ask(WorkRequest::LookDownOn(all.reduce(Aabb::union).unwrap_or_default()));
        }
        for (index, island) in reach.islands.iter().enumerate().take(ISLANDS_SHOWN) {
            let is_chosen = focus == ReachFocus::Island(index);
            let size = format!("{}, {}", counted(island.volumes.len(), "BNV"), area_text(world, island.area));
            if widgets::row(ui, is_chosen, format!("Island {}", index + 1), &size).clicked() {
                panel.ask(WorkRequest::FocusReach(ReachFocus::Island(index)));
                panel.ask(WorkRequest::LookDownOn(island.bounds()));
            }
            if is_chosen {
                reading::remark(ui, format!("BNV {}", abridged(island.volumes.iter(), 24)));
            }
        }
        widgets::rest_of(ui, reach.islands.len(), ISLANDS_SHOWN);
    });
}

fn area_text(world: &World, square_units: f32) -> String {
    let (area, unit) = match world.scale.metres_per_unit {
        Some(metres) => (square_units * metres * metres, "m²"),
        None => (square_units, "units²"),
    };
    format!("{} {unit}", grouped(area.round() as usize))
}

fn doors(ui: &mut Ui, panel: &mut PanelContext, reach: &Reach) {
    let Some(InspectContext { world, state, .. }) = panel.shown() else { return };
    let count = reach.stopped_by.len();
    list(ui, count, RichText::new(format!("Stopped by {}", counted(count, "door"))), |ui| {
        for &door in &reach.stopped_by {
            if widgets::row(ui, false, printable(&world[door].label), Passage::of(world, state, door).name()).clicked()
            {
                panel.fly_to(Item::Thing(door));
            }
        }
    });
}

fn ways(ui: &mut Ui, panel: &mut PanelContext, reach: &Reach) {
    reading::fold(ui, "ways", RichText::new("Play the way to a BNV"), false, |ui| {
        ui.horizontal_wrapped(|ui| {
            for (volume, keys) in &reach.ways {
                if ui.add(egui::Button::new(volume.to_string()).min_size(egui::vec2(38.0, 0.0))).clicked() {
                    panel.ask(SteerRequest::Replay { from: reach.from, keys: keys.clone() });
                }
            }
        });
    });
}
