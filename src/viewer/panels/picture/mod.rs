//! The picture among the panels, and what the mouse and fingers do on it.

mod guides;
mod handles;
mod lights;
mod mouse;
mod pads;
mod placement;
mod placing;
mod spot_menu;
mod touch;
mod volume_drag;

use egui::{Pos2, Rect, Sense, Ui};
use glam::{Vec2, Vec3};

use self::mouse::Mouse;
use self::placement::Placement;
use self::placing::Taken;
use self::spot_menu::SpotMenu;
use self::touch::Fingers;
use super::PanelContext;
use crate::frame::pick::{self, Hit};
use crate::support::keyed::Keyed;
use crate::viewer::request::{EditRequest, Request};

#[derive(Default)]
pub struct Picture {
    /// The pointer's position over the picture, in fractions of the picture's size.
    pub hovering: Option<Vec2>,
    /// How far the picture is moved left and up, in points.
    slide: egui::Vec2,
    /// The place and the time of the last click that came while no panel lay over the picture.
    last_click: Option<(Pos2, f64)>,
    placing: placing::Placing,
    handles: handles::Handles,
    lights: lights::LightHandles,
    mouse: Mouse,
    fingers: Fingers,
    menu: SpotMenu,
    under_cursor: Keyed<CursorRay, Option<Hit>>,
}

/// What decides the hit under the cursor. Time is left out, or each frame of an animation would need a pick.
#[derive(Clone, PartialEq)]
struct CursorRay {
    origin: Vec3,
    direction: Vec3,
    /// This changes when something is hidden.
    solid_quads: usize,
    revision: u64,
}

impl Picture {
    /// Whether the right button is held on the picture.
    pub fn is_looking(&self) -> bool {
        self.mouse.is_looking()
    }

    /// Whether the user is turning or moving the view by a drag.
    pub fn is_dragged(&self) -> bool {
        self.mouse.is_dragging() || self.fingers.are_dragging()
    }

    /// Whether a click in `zone` may yet become a double click. A panel that opened there would take the second click.
    pub fn awaits_second_click(&self, ui: &Ui, zone: Rect) -> bool {
        let Some((at, time)) = self.last_click else { return false };
        let left =
            time + ui.options(|options| options.input_options.max_double_click_delay) - ui.input(|input| input.time);
        let awaits = left > 0.0 && zone.contains(at);
        if awaits {
            ui.ctx().request_repaint_after_secs(left as f32);
        }
        awaits
    }

    /// Takes an Escape that is meant for a drag of the selection, and returns the request that cancels the drag.
    pub fn take_escape(&mut self, ui: &Ui) -> Option<EditRequest> {
        self.handles.take_escape(ui).or_else(|| self.lights.take_escape(ui))
    }

    /// Forgets the items of a world that is gone.
    pub fn forget_world(&mut self) {
        self.under_cursor = Keyed::default();
        self.menu = SpotMenu::default();
    }

    /// Paints the picture at the size of `whole`, and turns input into requests. `free` is the part that no
    /// panel covers. Returns the part of that which the touch controls leave to the cards.
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, whole: Rect, free: Rect, is_covered: bool) -> Rect {
        let placement = Placement::new(ui, whole, free, self.slide, panel.workbench.level.clicked_at);
        self.slide = placement.slide;
        placement.paint(ui, panel);

        let response = ui.interact(free, ui.make_persistent_id("picture"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Picture"));
        let hovering = response.hover_pos().map(|at| placement.fraction_of(at));
        if hovering != self.hovering {
            // The status bar was laid out before the pointer's new place was known.
            ui.ctx().request_repaint();
        }
        self.hovering = hovering;
        if response.clicked() && !is_covered {
            self.last_click = response.interact_pointer_pos().map(|at| (at, ui.input(|input| input.time)));
        }

        // They would cover a cutscene's words. A drag leaves its camera, and brings them back.
        let is_watching = panel.workbench.level.controller.is_directed();
        let pads = if is_watching || (panel.screen.is_phone() && is_covered) {
            Vec::new()
        } else {
            pads::lay_out(ui, panel, free)
        };
        let taken = self.placing.follow(ui, panel, &response, &placement);
        self.lights.follow(ui, panel, &response, &placement);
        let is_held = self.handles.follow(ui, panel, &response, &placement, &pads) || self.lights.are_held();
        if is_held && self.awaits_second_click(ui, whole) {
            // A panel that opened now would slide the picture under the hand.
            self.last_click = self.last_click.map(|(at, _)| (at, ui.input(|input| input.time)));
        }
        self.fingers.is_first_taken = is_held || taken == Taken::Drag;
        self.fingers.follow(ui, panel, &response, &placement, &pads);
        pads::show(ui, panel, &pads, &self.fingers);
        let is_taken = self.fingers.is_first_taken || (taken == Taken::Click && response.clicked());
        let is_mouse_free = !self.handles.have_the_mouse() && !self.lights.are_held();
        let asks_for_menu = is_mouse_free && self.mouse.follow(ui, panel, &response, &placement, is_taken);
        self.menu.show(panel, &response, &placement, asks_for_menu);
        free.with_max_y(pads.iter().map(|pad| pad.rect.top()).fold(free.bottom(), f32::min))
    }

    /// Keeps the cards that are drawn into the picture in sight, and above `height` points of controls.
    pub fn keep_cards_clear(&self, ui: &Ui, panel: &mut PanelContext, height: f32) {
        let inset = (Vec2::new(self.slide.x, height - self.slide.y) * ui.pixels_per_point()).round().as_uvec2();
        if inset != panel.workbench.canvas.card_inset {
            panel.ask(Request::InsetCards(inset));
        }
    }

    /// What the cursor points at. A moving camera has no answer, since a pick in each frame would slow the flight.
    pub fn under_cursor(&mut self, panel: &PanelContext) -> Option<Hit> {
        let is_still = !self.is_looking() && !self.is_dragged() && !panel.workbench.level.is_in_motion;
        let at = self.hovering.filter(|_| is_still)?;
        let frames = panel.frames()?;
        let ray = frames.frame().visible.projection.ray(at);
        let key = CursorRay {
            origin: ray.origin,
            direction: ray.direction,
            solid_quads: frames.frame().visible.quads.solid.len(),
            revision: panel.workbench.simulation()?.revision(),
        };
        *self.under_cursor.get(&key, || pick::hits(frames.world(), frames.frame(), at).first().copied())
    }
}

/// Whether the view is a plan or a painted background, over which a drag pans instead of turning.
fn is_flat(panel: &PanelContext) -> bool {
    panel.view.lens.plan.is_some() || panel.world().is_some_and(|world| panel.view.painting_in_place(world).is_some())
}

fn to_glam(points: egui::Vec2) -> Vec2 {
    Vec2::new(points.x, points.y)
}
