//! The picture, and what the pointer, the wheel and fingers do on it.

use egui::{Event, MouseWheelUnit, PointerButton, Pos2, Rect, Response, Sense, Ui};
use glam::{UVec2, Vec2};

use super::PanelContext;
use crate::viewer::camera::gestures::NOTCH;
use crate::viewer::present;
use crate::viewer::request::{Request, SteerRequest, Tool};

/// The distance, in points, that a browser or a trackpad scrolls for about one notch of a wheel.
const POINTS_A_NOTCH: f32 = 100.0;
/// The most notches by which one gesture changes the speed. A trackpad's flick goes on for thousands of points.
const MOST_FLICK_NOTCHES: f32 = 3.0;
/// A gesture ends once the scrolling has paused for this long.
const FLICK_GAP_SECONDS: f64 = 0.3;

#[derive(Default)]
pub struct Pointer {
    pub is_looking: bool,
    /// The pointer's position over the picture, in fractions of the picture's size.
    pub hovering: Option<Vec2>,
    flick: WheelScroll,
}

#[derive(Default)]
struct WheelScroll {
    notches: f32,
    last_moved: f64,
}

/// Paints the picture over the whole `Ui`, and returns its rectangle.
pub fn paint(ui: &mut Ui, panel: &mut PanelContext) -> Rect {
    // The rectangle lies on whole pixels, so that the picture is copied and not resampled.
    let scale = ui.pixels_per_point();
    let rect = egui::emath::GuiRounding::round_to_pixels(ui.max_rect(), scale);
    let pixels = (Vec2::new(rect.width(), rect.height()) * scale).round().as_uvec2().max(UVec2::ONE);
    let is_dense = scale >= 1.75;
    if panel.workbench.canvas.pixels != pixels || panel.workbench.canvas.is_dense != is_dense {
        panel.ask(Request::Resize { pixels, is_dense });
    }
    ui.painter().add(present::picture(rect));
    rect
}

impl Pointer {
    /// Turns the pointer's input into requests. `free` is the part of the picture that no panel covers.
    pub fn follow(&mut self, ui: &mut Ui, panel: &mut PanelContext, whole: Rect, free: Rect) {
        let response = ui.interact(free, ui.make_persistent_id("picture"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Picture"));
        let fraction = |at: Pos2| Vec2::from(<[f32; 2]>::from((at - whole.min) / whole.size()));
        let in_pixels = |at: Pos2| (fraction(at) * panel.workbench.canvas.pixels.as_vec2()).round().as_uvec2();
        let uncovered = in_pixels(free.min)..in_pixels(free.max).min(panel.workbench.canvas.pixels);
        if uncovered != panel.workbench.canvas.uncovered {
            panel.ask(Request::Uncover(uncovered));
        }
        let is_flat = panel.view.lens.plan.is_some()
            || panel.world().is_some_and(|world| panel.view.painting_in_place(world).is_some());
        self.hovering = response.hover_pos().map(fraction);
        self.is_looking = response.is_pointer_button_down_on()
            && ui.input(|input| input.pointer.button_down(PointerButton::Secondary));

        if let Some(at) = response.interact_pointer_pos().map(fraction) {
            click(ui, panel, &response, at);
            let origin = ui.input(|input| input.pointer.press_origin()).map_or(at, fraction);
            drag(ui, panel, &response, origin, is_flat);
        }
        let takes_clipboard = !ui.ctx().text_edit_focused() && !panel.workbench.level.controller.fly.is_steered();
        for event in ui.input(|input| input.events.clone()) {
            match (event, self.hovering) {
                (Event::MouseWheel { unit, delta, modifiers, .. }, Some(at)) => {
                    // With Shift held, a wheel scrolls sideways.
                    let notches =
                        (delta.x + delta.y) / if unit == MouseWheelUnit::Point { POINTS_A_NOTCH } else { 1.0 };
                    if is_flat || modifiers.alt {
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
        if response.hovered() && panel.workbench.level.measure_tool.tool != Tool::Select {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
        }
    }
}

fn click(ui: &Ui, panel: &mut PanelContext, response: &Response, at: Vec2) {
    if response.double_clicked() && panel.workbench.level.measure_tool.tool == Tool::Select {
        panel.ask(SteerRequest::GlideTo(at));
    } else if response.clicked() {
        panel.ask(Request::Click { at, adds: ui.input(|input| input.modifiers.shift || input.modifiers.command) });
    }
}

fn drag(ui: &Ui, panel: &mut PanelContext, response: &Response, origin: Vec2, is_flat: bool) {
    let in_pixels = |points: egui::Vec2| Vec2::new(points.x, points.y) * ui.pixels_per_point();
    let pixels = in_pixels(response.drag_delta());
    let (alt, is_touch) = ui.input(|input| (input.modifiers.alt, input.any_touches()));
    if response.drag_started() && !response.dragged_by(PointerButton::Secondary) {
        panel.ask(SteerRequest::Grab(origin));
    }
    if let Some(fingers) = ui.ctx().multi_touch() {
        panel.ask(SteerRequest::Pan(in_pixels(fingers.translation_delta)));
        panel.ask(SteerRequest::Zoom { at: origin, notches: fingers.zoom_delta.log(NOTCH) });
    } else if pixels != Vec2::ZERO {
        match response.dragged_by(PointerButton::Primary) {
            true if alt => panel.ask(SteerRequest::Orbit(pixels)),
            true if is_flat => panel.ask(SteerRequest::Pan(pixels)),
            // A finger drags the world along with it, so the camera turns the opposite way.
            true if is_touch => panel.ask(SteerRequest::Look(-pixels / ui.pixels_per_point())),
            false if response.dragged_by(PointerButton::Middle) => panel.ask(SteerRequest::Pan(pixels)),
            _ => {}
        }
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
