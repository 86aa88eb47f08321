//! Follows each finger by itself, so that one thumb can look while the other holds the stick.
//!
//! egui's pointer follows only the first finger, and ends its drag once that finger has rested for a moment.

use egui::{Event, Popup, Pos2, Response, TouchId, TouchPhase, Ui};

use super::pads::{Pad, PadKind};
use super::placement::Placement;
use super::{is_flat, to_glam};
use crate::viewer::camera::gestures::NOTCH;
use crate::viewer::panels::PanelContext;
use crate::viewer::request::SteerRequest;

/// A finger that stays within this many points of where it landed is tapping.
const TAP_REACH: f32 = 6.0;
/// A mouse that presses a pad counts as a finger with this id.
const MOUSE: TouchId = TouchId(u64::MAX);

#[derive(Default)]
pub struct Fingers {
    /// Whether an editing tool has a finger that is alone on the picture. Two still pan and pinch.
    pub is_first_taken: bool,
    down: Vec<Finger>,
}

struct Finger {
    id: TouchId,
    /// The pad that the finger landed on. `None` means the picture.
    pad: Option<PadKind>,
    landed_at: Pos2,
    at: Pos2,
    has_moved: bool,
}

impl Fingers {
    pub fn are_dragging(&self) -> bool {
        !self.is_first_taken && self.on_picture().any(|finger| finger.has_moved)
    }

    /// The place of the finger that holds a pad.
    pub fn on_pad(&self, pad: PadKind) -> Option<Pos2> {
        self.down.iter().find(|finger| finger.pad == Some(pad)).map(|finger| finger.at)
    }

    fn on_picture(&self) -> impl Iterator<Item = &Finger> {
        self.down.iter().filter(|finger| finger.pad.is_none())
    }

    pub fn follow(&mut self, ui: &Ui, panel: &mut PanelContext, picture: &Response, place: &Placement, pads: &[Pad]) {
        let events = ui.input(|input| input.events.clone());
        let has_touches = events.iter().any(|event| matches!(event, Event::Touch { .. }));
        for event in events {
            let (id, phase, at) = match event {
                Event::Touch { id, phase, pos, .. } => (id, phase, pos),
                Event::PointerButton { pos, pressed: true, .. } if !has_touches => (MOUSE, TouchPhase::Start, pos),
                Event::PointerButton { pos, pressed: false, .. } => (MOUSE, TouchPhase::End, pos),
                Event::PointerMoved(pos) => (MOUSE, TouchPhase::Move, pos),
                _ => continue,
            };
            match phase {
                TouchPhase::Start if ui.ctx().layer_id_at(at).is_none_or(|layer| layer == picture.layer_id) => {
                    let pad = pads.iter().find(|pad| pad.rect.contains(at)).map(|pad| pad.kind);
                    // The grip of a sheet reaches into the picture, so the first finger must be on the picture itself.
                    let is_on_picture = picture.rect.contains(at) && (picture.hovered() || !self.down.is_empty());
                    if pad.is_some() || (is_on_picture && id != MOUSE) {
                        self.land(panel, place, Finger { id, pad, landed_at: at, at, has_moved: false });
                    }
                }
                TouchPhase::Start => {}
                TouchPhase::Move => self.slide(ui, panel, place, id, at),
                TouchPhase::End | TouchPhase::Cancel => self.lift(panel, |finger| finger.id == id),
            }
        }
    }

    fn land(&mut self, panel: &mut PanelContext, placement: &Placement, finger: Finger) {
        match finger.pad {
            Some(PadKind::Button(control)) => panel.ask(SteerRequest::Press(control)),
            Some(PadKind::Stick) => {}
            None => panel.ask(SteerRequest::Grab(placement.fraction_of(finger.at))),
        }
        self.down.retain(|other| other.id != finger.id);
        self.down.push(finger);
    }

    fn lift(&mut self, panel: &mut PanelContext, is_lifted: impl Fn(&Finger) -> bool) {
        for finger in self.down.extract_if(.., |finger| is_lifted(finger)) {
            if let Some(PadKind::Button(control)) = finger.pad {
                panel.ask(SteerRequest::Release(control));
            }
        }
    }

    fn slide(&mut self, ui: &Ui, panel: &mut PanelContext, placement: &Placement, id: TouchId, to: Pos2) {
        let other = self.on_picture().find(|finger| finger.id != id).map(|finger| finger.at);
        let Some(finger) = self.down.iter_mut().find(|finger| finger.id == id) else { return };
        let from = std::mem::replace(&mut finger.at, to);
        finger.has_moved |= finger.landed_at.distance(to) > TAP_REACH;
        if finger.pad.is_some() || !finger.has_moved || (self.is_first_taken && other.is_none()) {
            return;
        }
        // A rest before the drag has opened the menu.
        Popup::close_all(ui.ctx());
        if let Some(other) = other {
            let growth = to.distance(other).max(1.0) / from.distance(other).max(1.0);
            let at = placement.fraction_of(to.lerp(other, 0.5));
            panel.ask(SteerRequest::Pan(placement.in_pixels((to - from) / 2.0)));
            panel.ask(SteerRequest::Zoom { at, notches: growth.log(NOTCH) });
        } else if is_flat(panel) {
            panel.ask(SteerRequest::Pan(placement.in_pixels(to - from)));
        } else {
            // A finger drags the world along with it, so the camera turns the opposite way.
            panel.ask(SteerRequest::Look(to_glam(from - to)));
        }
    }
}
