//! What the mouse and the clipboard do on the picture. A finger's tap arrives here too, as a click.

use egui::{Event, MouseWheelUnit, PointerButton, Response, Ui};
use glam::Vec2;

use super::placement::Placement;
use super::{is_flat, to_glam};
use crate::scene::Camera;
use crate::viewer::panels::PanelContext;
use crate::viewer::request::{Request, SteerRequest, Tool};

/// The distance, in points, that a browser or a trackpad scrolls for about one notch of a wheel.
const POINTS_A_NOTCH: f32 = 100.0;
/// The most notches by which one gesture changes the speed. A trackpad's flick goes on for thousands of points.
const MOST_FLICK_NOTCHES: f32 = 3.0;
/// A gesture ends once the scrolling has paused for this long.
const FLICK_GAP_SECONDS: f64 = 0.3;
/// A hand that only means to click turns the camera by less than this many degrees.
const SHAKE_DEGREES: f32 = 0.75;

#[derive(Default)]
pub struct Mouse {
    right_press: Option<RightPress>,
    is_dragging: bool,
    flick: WheelScroll,
}

/// The right button, while it is held. A locked pointer reports no motion, so only the camera tells a look from a click.
struct RightPress {
    camera: Camera,
    has_moved: bool,
}

#[derive(Default)]
struct WheelScroll {
    notches: f32,
    last_moved: f64,
}

impl Mouse {
    pub fn is_looking(&self) -> bool {
        self.right_press.is_some()
    }

    pub fn is_dragging(&self) -> bool {
        self.is_dragging || self.right_press.as_ref().is_some_and(|press| press.has_moved)
    }

    /// Turns input into requests. Returns whether the user asked for the menu, by a right click or a long touch.
    /// With `is_taken`, the primary button is an editing tool's.
    pub fn follow(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext,
        response: &Response,
        placement: &Placement,
        is_taken: bool,
    ) -> bool {
        let is_selecting = panel.workbench.level.measure_tool.tool == Tool::Select;
        if let Some(at) = response.interact_pointer_pos().filter(|_| !is_taken).map(|at| placement.fraction_of(at)) {
            if response.double_clicked() && is_selecting {
                panel.ask(SteerRequest::GlideTo(at));
            } else if response.clicked() {
                let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command);
                panel.ask(Request::Click { at, adds });
            }
        }
        let steers =
            (response.dragged_by(PointerButton::Primary) && !is_taken) || response.dragged_by(PointerButton::Middle);
        self.is_dragging =
            steers && !response.dragged_by(PointerButton::Secondary) && !ui.input(egui::InputState::any_touches);
        if self.is_dragging {
            drag(ui, panel, response, placement);
        }
        self.follow_events(ui, panel, response.hover_pos().map(|at| placement.fraction_of(at)));
        if response.hovered() && !is_selecting {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
        }
        let was_a_look = self.follow_right_button(ui, panel, response);
        response.secondary_clicked() && !was_a_look
    }

    /// Returns whether the camera has moved since the right button went down.
    fn follow_right_button(&mut self, ui: &Ui, panel: &PanelContext, response: &Response) -> bool {
        let camera = panel.view.camera;
        let mut press = self.right_press.take().unwrap_or(RightPress { camera, has_moved: false });
        let turned = Vec2::new(camera.yaw - press.camera.yaw, camera.pitch - press.camera.pitch);
        press.has_moved |= turned.length() > SHAKE_DEGREES || camera.position != press.camera.position;
        let has_moved = press.has_moved;
        if response.is_pointer_button_down_on() && ui.input(|input| input.pointer.secondary_down()) {
            self.right_press = Some(press);
        }
        has_moved
    }

    fn follow_events(&mut self, ui: &Ui, panel: &mut PanelContext, hovering: Option<Vec2>) {
        let takes_clipboard = !ui.ctx().text_edit_focused() && !panel.workbench.level.controller.fly.is_steered();
        for event in ui.input(|input| input.events.clone()) {
            match (event, hovering) {
                (Event::MouseWheel { unit, delta, modifiers, .. }, Some(at)) => {
                    // With Shift held, a wheel scrolls sideways.
                    let notches =
                        (delta.x + delta.y) / if unit == MouseWheelUnit::Point { POINTS_A_NOTCH } else { 1.0 };
                    if is_flat(panel) || modifiers.alt {
                        panel.ask(SteerRequest::Zoom { at, notches });
                    } else if unit == MouseWheelUnit::Line && notches.fract() == 0.0 {
                        panel.ask(SteerRequest::Throttle(notches.clamp(-MOST_FLICK_NOTCHES, MOST_FLICK_NOTCHES)));
                    } else {
                        panel.ask(SteerRequest::Throttle(self.flick.take(notches, ui.input(|input| input.time))));
                    }
                }
                (Event::PointerButton { button: PointerButton::Extra1, pressed: true, .. }, _) => {
                    panel.ask(SteerRequest::Back);
                }
                (Event::PointerButton { button: PointerButton::Extra2, pressed: true, .. }, _) => {
                    panel.ask(SteerRequest::Forward);
                }
                // Outside the picture, Copy is left to copy the text that is selected in a panel.
                (Event::Copy, Some(_)) if takes_clipboard => panel.ask(Request::CopyView),
                (Event::Paste(text), _) if takes_clipboard => panel.ask(Request::going_to(text)),
                _ => {}
            }
        }
    }
}

fn drag(ui: &Ui, panel: &mut PanelContext, response: &Response, placement: &Placement) {
    if let Some(origin) = ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started()) {
        panel.ask(SteerRequest::Grab(placement.fraction_of(origin)));
    }
    let points = response.drag_delta();
    if points == egui::Vec2::ZERO {
        return;
    }
    let is_left = response.dragged_by(PointerButton::Primary);
    if is_left && ui.input(|input| input.modifiers.alt) {
        panel.ask(SteerRequest::Orbit(placement.in_pixels(points)));
    } else if is_left && !is_flat(panel) {
        panel.ask(SteerRequest::Look(to_glam(points)));
    } else if is_left || response.dragged_by(PointerButton::Middle) {
        panel.ask(SteerRequest::Pan(placement.in_pixels(points)));
    }
}

impl WheelScroll {
    /// Adds scrolling to the current gesture, and returns the part of it that fits within the gesture's limit.
    fn take(&mut self, notches: f32, now: f64) -> f32 {
        let before = if now - self.last_moved > FLICK_GAP_SECONDS { 0.0 } else { self.notches };
        *self = Self { notches: (before + notches).clamp(-MOST_FLICK_NOTCHES, MOST_FLICK_NOTCHES), last_moved: now };
        self.notches - before
    }
}
