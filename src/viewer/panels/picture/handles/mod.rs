//! The handles by which the selection is moved, turned and resized.
//!
//! They follow the pointer itself, since egui ends a drag once a finger has rested for a moment.

mod body;
mod paint;
mod press;

use egui::{CursorIcon, Event, InputState, Key, Response, TouchPhase, Ui};
use glam::Vec2;

use self::body::{Bodies, Body};
use self::paint::HandlePainter;
use self::press::Press;
use super::pads::Pad;
use super::placement::Placement;
use crate::edit::place::Places;
use crate::scene::World;
use crate::viewer::editor::arranging::{self, Grab, Grip, Handle, Sight};
use crate::viewer::editor::{EditTool, LevelEditor};
use crate::viewer::panels::PanelContext;
use crate::viewer::panels::edit::SelectedPlaces;
use crate::viewer::request::{EditRequest, Tool};

/// How near a mouse and a finger must come to a handle, in points.
pub const REACH: [f32; 2] = [8.0, 18.0];
/// How far a mouse and a finger must go before a press is a drag, in points.
pub const SLACK: [f32; 2] = [4.0, 7.0];

#[derive(Default)]
pub struct Handles {
    hold: Hold,
    places: SelectedPlaces,
    bodies: Bodies,
}

#[derive(Default)]
enum Hold {
    #[default]
    Nothing,
    Held(Box<Press>),
    /// The drag is over, and the buttons mean nothing until all are up.
    Ended,
}

enum Target {
    Movable(Grab),
    Fixed(String),
}

/// What the handles work on in one frame.
struct Scene<'a> {
    editor: &'a LevelEditor,
    world: &'a World,
    sight: Sight,
    pointer: Option<Vec2>,
}

impl Handles {
    /// Whether a button or a finger is down on a handle or on a selected thing.
    pub fn are_held(&self) -> bool {
        !matches!(self.hold, Hold::Nothing)
    }

    /// Whether every button is theirs, so that the right click that cancels a drag does nothing else.
    pub fn have_the_mouse(&self) -> bool {
        match &self.hold {
            Hold::Nothing => false,
            Hold::Held(press) => press.is_drag,
            Hold::Ended => true,
        }
    }

    /// Keeps an Escape that cancels a drag from the keyboard's actions, to which it means "select nothing".
    pub fn take_escape(&mut self, ui: &Ui) -> Option<EditRequest> {
        if self.are_held() && take_escapes(ui) { self.cancel() } else { None }
    }

    /// Returns whether it took the primary button or the finger, which then neither selects nor looks around.
    pub fn follow(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext,
        response: &Response,
        placement: &Placement,
        pads: &[Pad],
    ) -> bool {
        let scene = Scene::new(ui, panel, placement);
        let cancel = ui.input(|input| self.let_go(input, scene.as_ref()));
        panel.requests.extend(cancel.map(Into::into));
        let Some(scene) = scene else { return self.are_held() };

        let painter = HandlePainter::new(ui, response.rect, placement, scene.sight);
        if !matches!(&self.hold, Hold::Held(press) if press.is_drag) {
            let is_on_pad = |at| pads.iter().any(|pad| pad.rect.contains(at));
            let is_on_picture = response.hovered() && !ui.ctx().pointer_interact_pos().is_some_and(is_on_pad);
            self.offer(ui, panel, &scene, &painter, is_on_picture);
        }
        if let Hold::Held(press) = &mut self.hold {
            let is_released = ui.input(|input| !input.pointer.primary_down());
            press.follow(ui, panel, &scene, is_released);
            press.paint(ui, panel, &painter);
            if is_released {
                // A press that went nowhere is a click, which selects as usual.
                self.hold = if press.is_drag { Hold::Ended } else { Hold::Nothing };
            }
        }
        self.are_held()
    }

    /// Ends the hold if anything but a release has put an end to it.
    fn let_go(&mut self, input: &InputState, scene: Option<&Scene>) -> Option<EditRequest> {
        let is_idle = !input.pointer.any_down() && !input.pointer.any_released();
        match &self.hold {
            Hold::Ended if is_idle || input.pointer.primary_pressed() => self.hold = Hold::Nothing,
            Hold::Held(press)
                if is_idle || is_interrupted(input) || scene.is_none_or(|scene| press.is_outdated(scene)) =>
            {
                return self.cancel();
            }
            _ => {}
        }
        None
    }

    /// Returns the request that takes back what the drag has shown.
    fn cancel(&mut self) -> Option<EditRequest> {
        let hold = std::mem::replace(&mut self.hold, Hold::Ended);
        matches!(hold, Hold::Held(press) if press.is_drag).then_some(EditRequest::CancelPreview)
    }

    /// Shows the handles at rest, and sees whether a press takes hold of something.
    fn offer(&mut self, ui: &Ui, panel: &PanelContext, scene: &Scene, painter: &HandlePainter, is_on_picture: bool) {
        let places = self.places.get(panel, scene.editor.records());
        let grips = arranging::lay_out(&scene.sight, &places.movable);
        let (pressed_at, is_busy, reach) = ui.input(|input| {
            // A quick hand has moved on by the end of the frame in which it pressed.
            let pressed_at = input.pointer.press_origin().filter(|_| input.pointer.primary_pressed());
            let is_flying = input.pointer.any_down() || panel.workbench.level.is_in_motion;
            let is_busy = input.modifiers.alt || (is_flying && pressed_at.is_none());
            (pressed_at.map(|at| painter.in_picture(at)), is_busy, REACH[usize::from(input.any_touches())])
        });
        let target = pressed_at.or(scene.pointer).filter(|_| is_on_picture && !is_busy).and_then(|pointer| {
            let body = self.bodies.at(ui, panel, &scene.sight, pointer);
            target_at(scene.world, places, &grips, body, pointer, reach)
        });
        let mut lit = None;
        if let Some(Target::Movable(grab)) = &target {
            lit = grab.grip().map(|grip| grip.handle);
            ui.ctx().set_cursor_icon(if lit.is_some() { CursorIcon::Grab } else { CursorIcon::Move });
        }
        if let Some((target, at)) = target.zip(pressed_at) {
            self.hold = Press::new(panel, scene, &places.movable, target, at)
                .map_or(Hold::Nothing, |press| Hold::Held(press.into()));
        }
        if let Hold::Held(press) = &self.hold {
            lit = press.handle();
        }
        painter.stand_ins(panel, &places.movable);
        painter.grips(&grips, lit);
    }
}

impl<'a> Scene<'a> {
    /// `None` unless things can be moved now.
    fn new(ui: &Ui, panel: &PanelContext<'a>, placement: &Placement) -> Option<Self> {
        let is_measuring = panel.workbench.level.measure_tool.tool != Tool::Select;
        let editor = panel.editor().filter(|editor| editor.tool == EditTool::Select && !is_measuring)?;
        let world = panel.world()?;
        // The view is a frame ahead of the last picture, as is the picture that the handles will lie on.
        let projection = panel.view.projection(world, panel.workbench.canvas.pixels);
        let sight = Sight { projection, size: super::to_glam(placement.rect().size()) };
        let pointer = ui.input(|input| input.pointer.interact_pos()).map(|at| placement.fraction_of(at) * sight.size);
        Some(Self { editor, world, sight, pointer })
    }
}

/// Removes the presses of Escape from this frame's events, and returns whether there was one.
pub fn take_escapes(ui: &Ui) -> bool {
    let is_escape = |event: &Event| matches!(event, Event::Key { key: Key::Escape, pressed: true, .. });
    ui.input_mut(|input| input.events.extract_if(.., |event| is_escape(event)).count()) > 0
}

/// A second finger interrupts too, since two pan and pinch wherever the first one landed.
pub fn is_interrupted(input: &InputState) -> bool {
    let interrupts =
        |event: &Event| matches!(event, Event::WindowFocused(false) | Event::Touch { phase: TouchPhase::Cancel, .. });
    input.pointer.secondary_pressed() || input.multi_touch().is_some() || input.events.iter().any(interrupts)
}

fn target_at(
    world: &World,
    places: &Places,
    grips: &[Grip],
    body: Option<Body>,
    at: Vec2,
    reach: f32,
) -> Option<Target> {
    let on_body = body.and_then(|body| body.target(world, places, grips));
    // The upright arrow runs through a figure, which is where one would take hold of that.
    let is_on_figure =
        matches!(on_body, Some(Target::Movable(Grab::Body { place, .. })) if places.movable[place].extent.is_none());
    let gives_way = |grip: &&Grip| is_on_figure && grip.handle == Handle::Arrow(1) && grip.knob.distance(at) > reach;
    let grip = arranging::grip_at(grips, at, reach).filter(|grip| !gives_way(grip));
    grip.map(|grip| Target::Movable(Grab::Grip(grip.clone()))).or(on_body)
}
