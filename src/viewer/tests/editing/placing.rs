//! Edit mode: placing things on the floor, and drawing volumes.

use egui::{TouchPhase, vec2};
use glam::{Affine3A, Quat, vec3};

use super::*;
use crate::scene::{Thing, ThingKind};
use crate::viewer::editor::Snapping;
use crate::viewer::request::Tool;

/// Looks along -z, down at the middle of the first room's floor.
pub(super) const OVER_THE_FLOOR: &str = "--camera 80,45,150,0,-30 --time 0";

impl Window {
    pub(super) fn editing(folder: &TempDir, view: &str, size: [f32; 2]) -> Self {
        let mut window = Self::open_sized(folder.path(), Some(folder.path()), view, 1.0, size);
        window.start_editing();
        window
    }

    pub(super) fn take_tool(&mut self, name: &str) -> &mut Self {
        self.tab("Edit").click(&format!("{name} tool"))
    }

    /// Waits for any load that an edit has started.
    pub(super) fn settled(&mut self) -> &mut Self {
        self.until(|workbench| !workbench.loader.is_busy());
        self
    }

    pub(super) fn put_at(&mut self, point: Vec3) -> &mut Self {
        self.click_on(point, Modifiers::NONE).settled()
    }

    pub(super) fn hover_over(&mut self, point: Vec3) -> &mut Self {
        let place = self.place_of(point);
        self.send([Event::PointerMoved(place)], Modifiers::NONE)
    }

    /// Two clicks that come within one frame of each other.
    pub(super) fn click_twice_on(&mut self, point: Vec3) -> &mut Self {
        let pos = self.place_of(point);
        self.hover_over(point);
        let button =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        for _ in 0..2 {
            self.harness.input_mut().events.extend([button(true), button(false)]);
            self.harness.step();
        }
        self.settled()
    }

    #[track_caller]
    pub(super) fn selected_thing(&mut self) -> Thing {
        let Some(Item::Thing(id)) = self.selection() else { panic!("no thing is selected") };
        self.workbench().world().unwrap()[id].clone()
    }

    #[track_caller]
    pub(super) fn selected_field(&mut self, name: &str) -> Value {
        let key = self.workbench().selected_keys().pop().unwrap();
        self.field(&key.to_string(), name)
    }

    pub(super) fn count_of(&mut self, kind: ThingKind) -> usize {
        self.records().keys().iter().filter(|key| key.kind == kind).count()
    }

    pub(super) fn is_adding(&mut self) -> bool {
        self.workbench().adding_tool().is_some()
    }

    fn drag_over_floor(&mut self, ends: [Vec3; 2]) -> &mut Self {
        let ends = ends.map(|end| self.place_of(end));
        self.drag(ends, PointerButton::Primary, Modifiers::NONE)
    }
}

#[track_caller]
pub(super) fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 0.3), "{found} is not {expected}");
}

pub(super) fn folder_of(draft: crate::demo::draft::Draft) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_files(&draft.finish().unwrap(), folder.path());
    folder
}

fn one_room() -> TempDir {
    folder_of(rooms(&[[0, 0]], &[]))
}

#[test]
fn a_character_lands_under_the_cursor_with_a_free_name_and_the_team_of_its_class() {
    for size in WIDE_AND_NARROW {
        let home = tempfile::tempdir().unwrap();
        let mut window = Window::open_sized(home.path(), None, "--camera 0,30,110,0,-25 --time 0", 1.0, size);
        window.start_editing();
        let world = window.workbench().world().unwrap().clone();
        let (model, keeper) = world.things().find(|(_, thing)| thing.label == "keeper").unwrap();
        window.commit([Edit::of_field(world.key_of(model).clone(), "Team", "TCTF")]);
        for (name, point) in [("guard_1", vec3(-6.0, 0.0, 66.0)), ("guard_2", vec3(6.0, 0.0, 62.0))] {
            window
                .take_tool("Character")
                .type_in("Search or type a class", "KEEP")
                .click(keeper.class.as_ref().unwrap());
            assert!(window.shows("the floor to place"));
            let guard = window.put_at(point).selected_thing();
            assert_near(guard.position, point);
            assert_eq!((guard.label.as_str(), &guard.class), (name, &keeper.class));
            assert!(
                !guard.rig.parts.is_empty() && window.selected_field("Team") == "TCTF".into() && !window.is_adding()
            );
        }
        assert_eq!(window.selected_field("Rotation"), Vec3::ZERO.into());
    }
}

#[test]
fn each_kind_is_placed_facing_the_camera_and_a_class_can_be_typed() {
    for size in WIDE_AND_NARROW {
        let folder = one_room();
        let mut window = Window::editing(&folder, "--camera 150,45,60,90,-30", size);
        let point = vec3(80.0, 0.0, 60.0);
        window.take_tool("Weapon").put_at(point);
        assert!(window.count_of(ThingKind::Weapon) == 0 && window.shows("Type its name"));
        window.tap(Key::Escape);
        for (tool, class, rotation) in [
            ("Weapon", "w1_tap", Vec3::X),
            ("Particle", "sparks", Vec3::Y),
            ("Sound", "hum", Vec3::Y),
            ("Character", "striker", Vec3::Y),
        ] {
            window.take_tool(tool).type_in("Search or type a class", class).tap(Key::Enter).put_at(point);
            assert_eq!(window.selected_field("Class"), class.into());
            assert_eq!(window.selected_field("Rotation"), (rotation * 90.0).into());
            assert_near(window.selected_field("Position").to_vector().unwrap(), point);
        }
        window.take_tool("Power-up").click("EnergyCell").put_at(point);
        assert_eq!(window.selected_field("Class"), "EnergyCell".into());
    }
}

#[test]
fn only_a_floor_takes_a_thing_and_a_drag_still_looks_around() {
    for size in WIDE_AND_NARROW {
        let folder = one_room();
        let mut window = Window::editing(&folder, "--camera 80,25,150,0,0", size);
        window.take_tool("Flag");
        window.drag_over_floor([vec3(80.0, 25.0, 40.0), vec3(85.0, 25.0, 40.0)]);
        assert!(window.camera().yaw != 0.0 && window.count_of(ThingKind::Flag) == 0 && window.is_adding());
        for no_floor in [vec3(80.0, 20.0, 0.0), vec3(110.0, 50.0, 10.0)] {
            assert!(window.hover_over(no_floor).shows("No floor here"));
            assert!(window.put_at(no_floor).shows("There is no floor there") && window.selection().is_none());
        }
    }
}

#[test]
fn shift_keeps_the_tool_and_escape_or_the_ruler_puts_it_away() {
    for size in WIDE_AND_NARROW {
        let folder = one_room();
        let mut window = Window::editing(&folder, OVER_THE_FLOOR, size);
        window.take_tool("Flag");
        for (id, x) in [(1, 72.0), (2, 88.0)] {
            let flag = window.click_on(vec3(x, 0.0, 70.0), Modifiers::SHIFT).settled().selected_thing();
            assert_near(flag.position, vec3(x, 0.0, 70.0));
            assert!(flag.id == Some(id) && window.is_adding());
        }
        assert!(!window.tap(Key::Escape).is_adding() && window.selection().is_some());
        assert!(window.tap(Key::Escape).selection().is_none());
        window.take_tool("Flag").ask(Request::UseTool(Tool::Ruler));
        assert!(!window.is_adding());

        let camera = window.camera();
        window.take_tool("Flag").click_twice_on(vec3(80.0, 0.0, 50.0)).pass_ticks(60);
        assert!(window.count_of(ThingKind::Flag) == 3 && window.camera() == camera);
    }
}

#[test]
fn a_plan_takes_things_and_snapping_keeps_them_out_of_walls() {
    let folder = one_room();
    let mut window = Window::editing(&folder, "--camera 80,20,80,0,0 --plan=300", WIDE_AND_NARROW[0]);
    window.ask(EditRequest::SetSnapping(Snapping { is_on: true, distance: 16.0, ..Snapping::default() }));
    for (clicked, snapped) in [([51.0, 60.0], [48.0, 64.0]), ([158.0, 99.0], [144.0, 96.0])] {
        let flag = window.take_tool("Flag").put_at(vec3(clicked[0], 0.0, clicked[1])).selected_thing();
        assert_eq!((flag.position, flag.orientation), (vec3(snapped[0], 0.0, snapped[1]), Quat::IDENTITY));
    }
}

#[test]
fn a_volume_is_dragged_in_any_direction_along_the_sides_of_a_turned_room() {
    let turn = Quat::from_rotation_y(31f32.to_radians());
    let placement = Affine3A::from_rotation_translation(turn, vec3(-1600.0, 97.0, 1200.0));
    let at = |x, y, z| placement.transform_point3(vec3(x, y, z));
    let eye = at(80.0, 45.0, 150.0);
    for size in WIDE_AND_NARROW {
        let folder = folder_of(placed(rooms(&[[0, 0]], &[]), placement));
        let mut window = Window::editing(&folder, &format!("--camera={},{},{},31,-30", eye.x, eye.y, eye.z), size);
        for (name, [from, to]) in
            [("volume_1", [[70.0, 60.0], [90.0, 84.0]]), ("volume_2", [[90.0, 84.0], [70.0, 60.0]])]
        {
            window.take_tool("Trigger volume").drag_over_floor([from, to].map(|[x, z]| at(x, 0.0, z)));
            assert!(window.shows("for its height") && window.camera().yaw == 31.0);
            let volume = window.put_at(at(to[0], 12.0, to[1])).selected_thing();
            assert_near(volume.position, at(70.0, 0.0, 60.0));
            assert_eq!(window.selected_field("Size"), vec3(20.0, 12.0, 24.0).into());
            assert_eq!(window.selected_field("Rotation"), vec3(0.0, 31.0, 0.0).into());
            assert_eq!(window.selected_field("Flags"), Value::list(["PlayerOnly"]));
            assert!(volume.label == name && !window.is_adding());
        }
        assert_near(
            window.take_tool("Flag").put_at(at(75.0, 0.0, 70.0)).selected_thing().position,
            at(75.0, 0.0, 70.0),
        );
    }
}

#[test]
fn a_click_gives_a_usual_volume_and_escape_gives_none() {
    for size in WIDE_AND_NARROW {
        let folder = one_room();
        let mut window = Window::editing(&folder, OVER_THE_FLOOR, size);
        let ends = [vec3(70.0, 0.0, 60.0), vec3(90.0, 0.0, 84.0)];
        window.take_tool("Trigger volume").drag_over_floor(ends).tap(Key::Escape);
        assert!(window.count_of(ThingKind::Volume) == 0 && !window.is_adding());

        window.take_tool("Trigger volume");
        let [from, to] = ends.map(|end| window.place_of(end));
        window.finger(0, TouchPhase::Start, from).finger(0, TouchPhase::Move, to).tap(Key::Escape);
        assert!(window.finger(0, TouchPhase::End, to).count_of(ThingKind::Volume) == 0 && !window.is_adding());

        let volume = window.take_tool("Trigger volume").put_at(vec3(80.0, 0.0, 70.0)).selected_thing();
        assert_near(volume.bounds.min, vec3(60.0, 0.0, 50.0));
        assert_near(volume.bounds.max, vec3(100.0, 30.0, 90.0));
    }
}

#[test]
fn a_finger_places_a_flag_and_draws_a_volume_in_two_drags() {
    for size in WIDE_AND_NARROW {
        let folder = one_room();
        let mut window = Window::editing(&folder, OVER_THE_FLOOR, size);
        let stroke = |window: &mut Window, from, to| {
            window.finger(0, TouchPhase::Start, from).finger(0, TouchPhase::Move, to).finger(0, TouchPhase::End, to);
            window.settled();
        };
        window.take_tool("Trigger volume");
        let points = [vec3(70.0, 0.0, 60.0), vec3(90.0, 0.0, 84.0), vec3(90.0, 15.0, 84.0)];
        let [from, to, top] = points.map(|point| window.place_of(point));
        stroke(&mut window, from, to);
        stroke(&mut window, to - vec2(60.0, 0.0), top - vec2(60.0, 0.0));
        assert_eq!(window.selected_field("Size"), vec3(20.0, 15.0, 24.0).into());

        let place = window.take_tool("Flag").place_of(points[0]);
        stroke(&mut window, place, place);
        assert_near(window.selected_thing().position, points[0]);
    }
}

#[test]
fn a_field_has_no_tools_that_add_things() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("flevel.lgp"), crate::tests::fields::archive()).unwrap();
    let mut window = Window::editing(&folder, "", WIDE_AND_NARROW[0]);
    assert!(window.tab("Edit").shows("Edit tab") && !window.shows("Flag tool"));
}
