//! The arrows of a field model's lights as handles. The point that is held moves over a sphere around the model.

use egui::{Color32, CursorIcon, InputState, Popup, Pos2, Rect, Response, Sense, Ui, vec2};
use glam::Vec3;

use super::guides::Guides;
use super::handles::{REACH, SLACK, is_interrupted, take_escapes};
use super::placement::Placement;
use crate::edit::{Edit, FieldRecords, Records};
use crate::formats::fields::Value;
use crate::import::LightAxes;
use crate::scene::thing::LightArrow;
use crate::scene::{Item, Ray, RecordId, ThingKey, World};
use crate::viewer::editor::LevelEditor;
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::request::{EditRequest, Tool};

const KNOB_RADIUS: f32 = 6.0;
/// An arrow can be held at this many points besides its tail, which may be outside the picture.
const POINTS_ON_A_SHAFT: u8 = 64;

#[derive(Default)]
pub enum LightHandles {
    #[default]
    AtRest,
    Held(Box<Drag>),
    /// The drag is over, and the buttons mean nothing until all are up.
    Ended,
}

pub struct Drag {
    /// The knob as it was at the press.
    knob: Knob,
    title: String,
    pressed_at: Pos2,
    has_moved: bool,
    /// The records at the press. An undo or a reload changes them, and so ends the drag.
    records: Records,
    axes: LightAxes,
    old: [i16; 3],
    new: [i16; 3],
}

/// A point of an arrow.
#[derive(Clone)]
struct Knob {
    model: ThingKey,
    arrow: LightArrow,
    /// How far it is from the model's chest.
    distance: f32,
    at: Pos2,
    /// Whether the light is on the viewer's side of the model.
    is_near: bool,
}

impl LightHandles {
    pub fn are_held(&self) -> bool {
        !matches!(self, Self::AtRest)
    }

    pub fn take_escape(&mut self, ui: &Ui) -> Option<EditRequest> {
        if self.are_held() && take_escapes(ui) { self.cancel() } else { None }
    }

    pub fn follow(&mut self, ui: &Ui, panel: &mut PanelContext, response: &Response, placement: &Placement) {
        let is_selecting = panel.workbench.level.measure_tool.tool == Tool::Select;
        let editor = panel.editor().filter(|editor| is_selecting && editor.records().field().is_some());
        let cancel = ui.input(|input| self.let_go(input, editor));
        panel.requests.extend(cancel.map(Into::into));
        let Some((editor, world)) = editor.zip(panel.world()) else { return };
        let projection = panel.view.projection(world, panel.workbench.canvas.pixels);
        let guides = Guides::new(ui, projection, response.rect, placement.slide);
        let selection = &panel.workbench.level.selection.items;
        let tails = knobs(world, selection, &guides, 0.0);

        let mut lit = None;
        if matches!(self, Self::AtRest) && response.hovered() {
            let pressed_at = ui.input(|input| input.pointer.press_origin().filter(|_| input.pointer.primary_pressed()));
            let shares = (1..=POINTS_ON_A_SHAFT).map(|point| f32::from(point) / f32::from(POINTS_ON_A_SHAFT));
            let shafts = Vec::from_iter(shares.flat_map(|share| knobs(world, selection, &guides, share)));
            let in_reach = |knobs: &[Knob]| ui.input(|input| knob_in_reach(input, knobs, pressed_at)).cloned();
            lit = in_reach(&tails).or_else(|| in_reach(&shafts));
            let drag = lit.clone().zip(pressed_at).and_then(|(knob, at)| Drag::new(editor, world, knob, at));
            *self = drag.map_or(Self::AtRest, |drag| Self::Held(drag.into()));
        }
        if let Self::Held(drag) = self {
            lit = Some(drag.knob.clone());
            drag.follow(ui, panel, &guides, placement);
            if ui.input(|input| !input.pointer.primary_down()) {
                panel.ask(EditRequest::commit(drag.title.clone(), drag.edit()));
                *self = Self::Ended;
            }
        }
        if lit.is_some() {
            ui.ctx().set_cursor_icon(if self.are_held() { CursorIcon::Grabbing } else { CursorIcon::Grab });
        }
        for knob in &tails {
            let is_lit = lit.as_ref().is_some_and(|lit| lit.model == knob.model && lit.arrow.light == knob.arrow.light);
            knob.show(ui, response.rect, is_lit);
        }
    }

    /// Ends the hold if anything but a release has put an end to it.
    fn let_go(&mut self, input: &InputState, editor: Option<&LevelEditor>) -> Option<EditRequest> {
        let is_idle = !input.pointer.any_down() && !input.pointer.any_released();
        let is_outdated = |drag: &Drag| editor.is_none_or(|editor| *editor.history.records() != drag.records);
        match self {
            Self::Ended if is_idle || input.pointer.primary_pressed() => *self = Self::AtRest,
            Self::Held(drag) if is_idle || is_interrupted(input) || is_outdated(drag) => return self.cancel(),
            _ => {}
        }
        None
    }

    fn cancel(&mut self) -> Option<EditRequest> {
        matches!(std::mem::replace(self, Self::Ended), Self::Held(_)).then_some(EditRequest::CancelPreview)
    }
}

/// The point of each of the selection's arrows that is this share of the way from its tail to its head.
fn knobs(world: &World, selection: &[Item], guides: &Guides, share: f32) -> Vec<Knob> {
    let mut knobs = Vec::new();
    for &item in selection {
        let Item::Thing(id) = item else { continue };
        for arrow in world[id].light_arrows() {
            let distance = egui::lerp(arrow.to_tail..=arrow.to_head, share);
            let point = arrow.at(distance);
            let is_near = guides.projection.sight_line(point).dot(arrow.towards) < 0.0;
            let knob = |at| Knob { model: world.key_of(id).clone(), arrow, distance, at, is_near };
            knobs.extend(guides.place_of(point).map(knob));
        }
    }
    knobs
}

/// Alt and a button that is down already belong to the camera.
fn knob_in_reach<'a>(input: &InputState, knobs: &'a [Knob], pressed_at: Option<Pos2>) -> Option<&'a Knob> {
    let resting_at = input.pointer.hover_pos().filter(|_| !input.pointer.any_down());
    let pointer = pressed_at.or(resting_at).filter(|_| !input.modifiers.alt)?;
    let nearest = knobs.iter().min_by(|a, b| a.at.distance(pointer).total_cmp(&b.at.distance(pointer)))?;
    (nearest.at.distance(pointer) <= REACH[usize::from(input.any_touches())]).then_some(nearest)
}

impl Knob {
    /// The direction in which a ray meets the knob's sphere, or else in which it passes nearest.
    fn direction_under(&self, ray: &Ray, changes_sides: bool) -> Vec3 {
        let ahead = ray.direction.normalize();
        let aside = (ray.origin - self.arrow.chest).reject_from_normalized(ahead) / self.distance;
        let depth = (1.0 - aside.length_squared()).max(0.0).sqrt();
        let is_near = self.is_near != changes_sides;
        (aside + ahead * if is_near { -depth } else { depth }).normalize_or(self.arrow.towards)
    }

    /// A light beyond the model has a hollow knob.
    fn show(&self, ui: &Ui, free: Rect, is_lit: bool) {
        let radius = KNOB_RADIUS + if is_lit { 2.0 } else { 0.0 };
        let painter = ui.painter_at(free);
        painter.circle_filled(self.at, radius + 1.5, Color32::from_black_alpha(190));
        let colour = widgets::colour(self.arrow.colour).lerp_to_gamma(Color32::WHITE, 0.25);
        painter.circle(self.at, radius - 2.0, if self.is_near { colour } else { Color32::TRANSPARENT }, (2.0, colour));

        let spot = Rect::from_center_size(self.at, vec2(2.0, 2.0));
        if free.contains_rect(spot) {
            let name = format!("Handle: aim light {}", self.arrow.light);
            let response = ui.interact(spot, ui.make_persistent_id((&self.model, self.arrow.light)), Sense::hover());
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, &name));
        }
    }
}

impl Drag {
    fn new(editor: &LevelEditor, world: &World, knob: Knob, pressed_at: Pos2) -> Option<Self> {
        let records = editor.history.records().clone();
        let RecordId::Number(model) = knob.model.record else { return None };
        let old = records.field()?.loader.models.get(model as usize)?.lights[knob.arrow.light].direction;
        let title = format!("Aim light {} of {}", knob.arrow.light, world[world.find(&knob.model)?].label);
        let axes = editor.workshop.light_axes()?;
        Some(Self { knob, title, pressed_at, has_moved: false, records, axes, old, new: old })
    }

    fn follow(&mut self, ui: &Ui, panel: &mut PanelContext, guides: &Guides, placement: &Placement) {
        let Some(pointer) = ui.ctx().pointer_interact_pos() else { return };
        let (slack, changes_sides) = ui.input(|input| (SLACK[usize::from(input.any_touches())], input.modifiers.shift));
        if !self.has_moved && pointer.distance(self.pressed_at) > slack {
            // A rest before the drag has opened the menu.
            Popup::close_all(ui.ctx());
            self.has_moved = true;
        }
        if !self.has_moved {
            return;
        }
        let ray = guides.projection.ray(placement.fraction_of(self.knob.at + (pointer - self.pressed_at)));
        let direction = self.knob.direction_under(&ray, changes_sides);
        let new = self.axes.turned(self.old, direction);
        if std::mem::replace(&mut self.new, new) != new {
            panel.ask(EditRequest::Preview(self.edit().into_iter().collect()));
        }
        let [x, y, z] = new;
        let words = format!("Light {}: {x}, {y}, {z}\nHold Shift for the model's other side", self.knob.arrow.light);
        guides.note(pointer, words, theme::TEXT);
    }

    fn edit(&self) -> Option<Edit> {
        let name = FieldRecords::direction_of(self.knob.arrow.light);
        (self.new != self.old).then(|| Edit::of_field(self.knob.model.clone(), &name, Value::list(self.new)))
    }
}
