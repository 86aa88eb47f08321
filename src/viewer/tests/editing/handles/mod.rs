//! Moving, turning, resizing and copying things, in a room that is turned and far from the origin.

mod cancelling;
mod dragging;
mod tab;

use egui::vec2;
use glam::{Affine3A, Quat, vec3};

use super::*;
use crate::edit::assign;
use crate::edit::place::{Place, Places};
use crate::scene::{Aabb, Camera, ThingKey, ThingKind};

const FLOOR: f32 = 88.25;
/// A little before the ramp, in the room's own coordinates.
const SPOT: Vec3 = vec3(0.0, 0.0, 20.0);

fn far(own: Vec3) -> Vec3 {
    far_away().transform_point3(own)
}

fn far_away() -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(0.6), vec3(-3100.0, FLOOR, 2900.0))
}

/// The camera's option for an eye that looks at a point, both in the room's coordinates.
fn looking(eye: Vec3, at: Vec3) -> String {
    let camera = Camera::looking_along(far(eye), far(at) - far(eye));
    format!("--camera={} --show objects --time 0", crate::support::text::decimals(camera.to_array(), ","))
}

fn from_above() -> String {
    looking(vec3(0.0, 70.0, 130.0), vec3(0.0, 0.0, 10.0))
}

/// A window in Edit mode. From z = 0 to -40 the room has a ramp, which rises to a platform 20 high.
fn workroom(view: &str, size: [f32; 2]) -> (Window, TempDir) {
    let mut draft = draft();
    closed_box(&mut draft, Aabb { min: vec3(-90.0, 0.0, -90.0), max: vec3(90.0, 80.0, 150.0) }, GREY);
    for [(near, low), (back, high)] in [[(0.0, 0.0), (-40.0, 20.0)], [(-40.0, 20.0), (-90.0, 20.0)]] {
        let corners = [vec3(-90.0, low, near), vec3(90.0, low, near), vec3(90.0, high, back), vec3(-90.0, high, back)];
        draft.add_face("ramp", &corners, GREY, NO_FLAGS);
    }
    let folder = tempfile::tempdir().unwrap();
    write_files(&placed(draft, far_away()).finish().unwrap(), folder.path());
    let mut window = Window::open_sized(folder.path(), Some(folder.path()), view, 1.0, size);
    let layout =
        crate::viewer::settings::WindowLayout { shows_hint: false, ..window.workbench().store.settings().layout };
    window.ask(Request::SetLayout(layout));
    window.start_editing();
    (window, folder)
}

/// A point of the world in the room's coordinates.
fn own(point: Vec3) -> Vec3 {
    far_away().inverse().transform_point3(point)
}

fn button(pos: Pos2, button: PointerButton, pressed: bool) -> Event {
    Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }
}

impl Window {
    /// Adds a thing at a point of the room. It is then selected.
    fn put(&mut self, kind: ThingKind, at: Vec3, set: &[(&str, Value)]) -> ThingKey {
        let before = self.records().keys();
        let set = assign([("Position", far(at).into())].into_iter().chain(set.iter().cloned()));
        self.commit([Edit::Add { kind, set }]);
        let key = self.records().keys().into_iter().find(|key| !before.contains(key)).unwrap();
        self.choose(&[&key]);
        key
    }

    /// Adds the path 3, which goes to the flag 7 and then to a point.
    fn put_path(&mut self) -> (ThingKey, ThingKey) {
        let flag = self.put(ThingKind::Flag, vec3(-25.0, 0.0, 20.0), &[("FlagId", 7.into())]);
        let [x, y, z] = far(vec3(25.0, 0.0, 20.0)).to_array().map(Value::from);
        let steps = [
            assign([("step", "MoveToFlag".into()), ("FlagId", 7.into())]),
            assign([("step", "MoveToPoint".into()), ("X", x), ("Y", y), ("Z", z)]),
        ];
        let set = [("Name", "beat".into()), ("PatrolId", 3.into()), ("Points", Value::list(steps.map(Value::Table)))];
        (self.put(ThingKind::Path, Vec3::ZERO, &set), flag)
    }

    fn choose(&mut self, keys: &[&ThingKey]) {
        self.until(|workbench| !workbench.loader.is_busy());
        let world = self.workbench().world().unwrap().clone();
        self.workbench().level.selection.select_all(keys.iter().map(|key| Item::Thing(world.find(key).unwrap())));
        self.workbench().notices.shown.clear();
        self.harness.run_steps(3);
    }

    fn spot(&mut self, key: &ThingKey) -> Place {
        Places::of(self.records(), std::slice::from_ref(key)).movable.remove(0)
    }

    #[track_caller]
    pub(super) fn handle(&self, name: &str) -> Pos2 {
        self.harness.get_all_by_label(&format!("Handle: {name}")).next().unwrap().rect().center()
    }

    pub(super) fn step_titles(&mut self) -> Vec<String> {
        self.workbench().level.editor.as_ref().unwrap().history.done().iter().map(|step| step.title.clone()).collect()
    }

    /// Presses at the first point and goes through the others, without letting go.
    pub(super) fn hold_through(&mut self, points: &[Pos2]) -> &mut Self {
        let press = [Event::PointerMoved(points[0]), button(points[0], PointerButton::Primary, true)];
        self.send(press.into_iter().chain(points[1..].iter().copied().map(Event::PointerMoved)), Modifiers::NONE)
    }

    pub(super) fn let_go_at(&mut self, at: Pos2) {
        self.send([button(at, PointerButton::Primary, false)], Modifiers::NONE);
        self.until(|workbench| !workbench.loader.is_busy());
    }

    pub(super) fn pull(&mut self, from: Pos2, to: Pos2) {
        self.hold_through(&[from, from.lerp(to, 0.5), to]).let_go_at(to);
    }

    /// Pulls a handle as far as it is from one point of the world to another.
    #[track_caller]
    fn pull_by(&mut self, name: &str, from: Vec3, to: Vec3) {
        let start = self.handle(name);
        let way = self.place_of(to) - self.place_of(from);
        self.pull(start, start + way);
    }
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.distance(expected) < tolerance, "{found} is not {expected}");
}
