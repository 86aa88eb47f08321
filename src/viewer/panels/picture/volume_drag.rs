//! The gestures that draw a trigger volume: a drag for its footprint, and then a move or a drag for its height.
//!
//! They follow the pointer's own events, because egui ends a drag once a finger has rested for a moment.

use egui::{Event, PointerButton, Popup, Pos2, Response, Ui};

use super::guides::Guides;
use super::placement::Placement;
use crate::support::text::decimals;
use crate::viewer::editor::footprint::{Footprint, USUAL_HEIGHT};
use crate::viewer::editor::{EditTool, Snapping};
use crate::viewer::panels::{PanelContext, theme};
use crate::viewer::request::{EditRequest, PlaceRequest};

/// A pointer that stays within this many points of where it was pressed is clicking.
const CLICK_REACH: f32 = 6.0;

#[derive(Default)]
pub struct VolumeDrag {
    press: Option<Press>,
}

#[derive(Clone, Copy)]
struct Press {
    origin: Pos2,
    at: Pos2,
    has_moved: bool,
    is_finger: bool,
    footprint: Footprint,
}

/// What turns a place on the screen into a place in the level.
#[derive(Clone, Copy)]
struct Screen<'a> {
    placement: &'a Placement,
    guides: &'a Guides<'a>,
    snapping: Snapping,
}

impl VolumeDrag {
    /// `finished` is the footprint, once it has been dragged. Returns whether the pointer was pressed on the floor for
    /// some of this frame.
    pub fn follow(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext,
        response: &Response,
        placement: &Placement,
        guides: &Guides,
        finished: Option<Footprint>,
    ) -> bool {
        let Some(finder) = panel.workbench.floor_finder() else { return false };
        let screen = Screen { placement, guides, snapping: finder.snapping };
        let is_on_picture = response.hovered() || response.is_pointer_button_down_on() || response.clicked();
        let events = ui.input(|input| input.events.clone());
        let is_finger = events.iter().any(|event| matches!(event, Event::Touch { .. }));
        let mut is_taken = self.press.is_some();
        for event in events {
            match event {
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers }
                    if is_on_picture && response.rect.contains(pos) && !modifiers.alt =>
                {
                    let start = || Some(Footprint::starting_at(finder.world, finder.spot(placement.fraction_of(pos))?));
                    let press = |footprint| Press { origin: pos, at: pos, has_moved: false, is_finger, footprint };
                    self.press = finished.or_else(start).map(press);
                    is_taken |= self.press.is_some();
                }
                Event::PointerMoved(pos) => {
                    if let Some(press) = &mut self.press {
                        press.move_to(ui, pos, screen, finished.is_none());
                    }
                }
                Event::PointerButton { button: PointerButton::Primary, pressed: false, modifiers, .. } => {
                    if let Some(press) = self.press.take() {
                        press.release(panel, screen, finished.is_some(), modifiers.shift);
                    }
                }
                _ => {}
            }
        }
        // A touch that the system cancels has no release.
        self.press.take_if(|_| !ui.input(|input| input.pointer.primary_down() && input.pointer.has_pointer()));
        match (self.press, finished) {
            (Some(press), Some(footprint)) => screen.show(footprint, press.height(screen), press.at),
            (Some(press), None) if press.has_moved => screen.show(press.footprint, 0.0, press.at),
            (None, Some(footprint)) => match response.hover_pos() {
                Some(cursor) => screen.show(footprint, screen.height_to(footprint, cursor), cursor),
                None => guides.open_box(footprint.with_height(USUAL_HEIGHT).corners(), theme::ACCENT),
            },
            _ => {}
        }
        is_taken
    }
}

impl Press {
    fn move_to(&mut self, ui: &Ui, at: Pos2, screen: Screen, drags_footprint: bool) {
        self.at = at;
        self.has_moved |= self.origin.distance(at) > CLICK_REACH;
        if self.has_moved {
            // A rest before the drag has opened the menu.
            Popup::close_all(ui.ctx());
        }
        if drags_footprint {
            let ray = screen.guides.projection.ray(screen.placement.fraction_of(at));
            self.footprint = self.footprint.dragged_to(&ray, screen.snapping);
        }
    }

    fn release(self, panel: &mut PanelContext, screen: Screen, sets_height: bool, repeats: bool) {
        let at = screen.placement.fraction_of(self.origin);
        if sets_height {
            panel.ask(PlaceRequest::Volume { shape: self.footprint.with_height(self.height(screen)), at, repeats });
        } else if self.has_moved {
            panel.ask(EditRequest::UseTool(EditTool::Volume(Some(self.footprint))));
        } else {
            panel.ask(PlaceRequest::Click { at, repeats });
        }
    }

    /// A finger may land anywhere, and lifts the top by as far as it moves.
    fn height(self, screen: Screen) -> f32 {
        let corner = screen.guides.place_of(self.footprint.end()).filter(|_| self.is_finger);
        screen.height_to(self.footprint, corner.map_or(self.at, |corner| corner + (self.at - self.origin)))
    }
}

impl Screen<'_> {
    fn height_to(self, footprint: Footprint, cursor: Pos2) -> f32 {
        footprint.height_to(&self.guides.projection, self.placement.fraction_of(cursor), self.snapping)
    }

    fn show(self, footprint: Footprint, height: f32, cursor: Pos2) {
        let shape = footprint.with_height(height);
        self.guides.open_box(shape.corners(), theme::ACCENT);
        let ground = decimals([shape.size.x, shape.size.z], " × ");
        let words = if height > 0.0 { format!("{ground}, {} high", shape.size.y) } else { ground };
        self.guides.note(cursor, words, theme::TEXT);
    }
}
