//! What each handle does.

use egui::TouchPhase;

use super::*;
use crate::edit::place::Extent;

#[test]
fn a_body_follows_the_floor_up_a_ramp_and_stops_at_the_wall() {
    for size in WIDE_AND_NARROW {
        let (mut window, _folder) = workroom(&from_above(), size);
        let guard = window.put(ThingKind::Character, SPOT + Vec3::Y * 2.0, &[("Name", "guard".into())]);
        let camera = window.camera();
        let chest = window.place_of(far(SPOT + Vec3::Y * 9.0));
        let above_floor = chest - window.place_of(far(SPOT));
        window.hold_through(&[chest, chest + vec2(5.0, 0.0)]);
        assert_near(own(window.spot(&guard).position), SPOT + Vec3::Y * 2.0, 1.5);

        let mut at = chest;
        for (aim, expected) in [
            (vec3(10.0, 10.0, -20.0), vec3(10.0, 12.0, -20.0)),
            (vec3(0.0, 45.0, -90.0), vec3(0.0, 22.0, -88.0)),
            (vec3(-10.0, 20.0, -50.0), vec3(-10.0, 22.0, -50.0)),
        ] {
            at = window.place_of(far(aim)) + above_floor;
            window.send([Event::PointerMoved(at)], Modifiers::NONE);
            assert_near(own(window.spot(&guard).position), expected, 0.3);
        }
        window.let_go_at(at);
        let position = window.spot(&guard).position;
        assert!(position.y == FLOOR + 22.0 && position.x.to_string().len() <= "-3100.123".len());
        assert_eq!((window.step_titles(), window.camera()), (vec!["Test".into(), "Move guard".into()], camera));
        assert_eq!(window.workbench().selected_keys(), [guard]);
    }
}

#[test]
fn an_arrow_changes_one_coordinate_and_ctrl_snaps_it() {
    for size in WIDE_AND_NARROW {
        let (mut window, _folder) = workroom(&from_above(), size);
        let flag = window.put(ThingKind::Flag, SPOT + vec3(0.123_45, 0.0, 0.543_21), &[]);
        for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
            let old = window.spot(&flag).position;
            window.pull_by(&format!("move along {name}"), old, old + Vec3::AXES[axis] * 6.0);
            let change = window.spot(&flag).position - old;
            assert!((change[axis] - 6.0).abs() < 1.5 && change == Vec3::AXES[axis] * change[axis], "{change}");
        }
        let head = window.handle("move along Y");
        window.drag([head, head - vec2(0.0, 30.0)], PointerButton::Primary, Modifiers::CTRL);
        assert_eq!(window.spot(&flag).position.y % 4.0, 0.0);
    }
}

#[test]
fn a_plan_moves_and_turns_and_a_weapon_turns_by_its_x_angle() {
    let view = format!("{} --plan=200", looking(vec3(0.0, 40.0, 20.1), SPOT));
    let (mut window, _folder) = workroom(&view, WIDE_AND_NARROW[0]);
    assert!(!window.shows("Handle:"));
    for (kind, rotation) in [(ThingKind::Weapon, vec3(90.0, 0.0, 0.0)), (ThingKind::Flag, vec3(0.0, 90.0, 0.0))] {
        let key = window.put(kind, SPOT, &[]);
        assert!(!window.shows("move along Y") && !window.shows("turn about X"));
        let [middle, knob] = ["move along the floor", "turn about Y"].map(|name| window.handle(name));
        let turned = middle + (knob - middle).rot90();
        window.hold_through(&[knob, turned]);
        assert!(window.shows("+90°"));
        window.let_go_at(turned);
        assert_eq!(window.field(&key.to_string(), "Rotation"), rotation.into());
        assert_eq!(window.spot(&key).position, far(SPOT));

        window.pull_by("move along the floor", far(SPOT), far(vec3(15.0, 0.0, -10.0)));
        assert_near(own(window.spot(&key).position), vec3(15.0, 5.0, -10.0), 0.3);
    }
}

#[test]
fn an_eye_level_with_the_thing_still_turns_it_and_sends_it_no_further_than_the_room() {
    let (mut window, _folder) = workroom(&looking(vec3(0.0, 1.0, 120.0), SPOT), WIDE_AND_NARROW[0]);
    let flag = window.put(ThingKind::Flag, SPOT, &[]);
    let [middle, knob] = ["move along the floor", "turn about Y"].map(|name| window.handle(name));
    assert!((knob.y - middle.y).abs() > 18.0);
    window.pull(knob, egui::pos2(2.0 * middle.x - knob.x, knob.y));
    assert_eq!(window.field(&flag.to_string(), "Rotation"), vec3(0.0, 314.0, 0.0).into());
    for name in ["move along the floor", "move along X", "move along Z"] {
        let start = window.handle(name);
        window.hold_through(&[start]);
        for way in [vec2(6.0, -6.0), vec2(0.0, -60.0), vec2(-300.0, -300.0), vec2(2000.0, 0.0), vec2(0.0, 300.0)] {
            window.send([Event::PointerMoved(start + way)], Modifiers::NONE);
            assert!(own(window.spot(&flag).position).length() < 900.0, "{name} {way}");
        }
        window.tap(Key::Escape).let_go_at(start);
    }
}

#[test]
fn several_turn_about_their_centre_and_each_lands_on_its_own_floor() {
    let (mut window, _folder) = workroom(&from_above(), WIDE_AND_NARROW[0]);
    let [left, right] = [-30.0, 30.0].map(|x| window.put(ThingKind::Character, vec3(x, 0.0, 10.0), &[]));
    window.choose(&[&left, &right]);
    window.type_in("Turn by degrees", "90").click("Turn");
    assert_near(own(window.spot(&left).position), vec3(0.0, 0.0, 40.0), 0.02);
    assert_near(own(window.spot(&right).position), vec3(0.0, 10.0, -20.0), 0.02);

    window.choose(&[&right, &left]);
    let chest = window.place_of(far(vec3(0.0, 4.0, 40.0)));
    let way = window.place_of(far(vec3(0.0, 0.0, 10.0))) - window.place_of(far(vec3(0.0, 0.0, 40.0)));
    window.pull(chest, chest + way);
    assert_near(own(window.spot(&left).position), vec3(0.0, 0.0, 10.0), 0.3);
    assert_near(own(window.spot(&right).position), vec3(0.0, 20.0, -50.0), 0.3);
    assert_eq!(window.step_titles()[2..], ["Turn 2 things", "Move 2 things"]);
}

#[test]
fn a_face_resizes_a_turned_volume_and_never_through_zero() {
    for size in WIDE_AND_NARROW {
        let (mut window, _folder) = workroom(&from_above(), size);
        let set = [("Size", vec3(30.0, 20.0, 24.0).into()), ("Rotation", vec3(0.0, 50.0, 0.0).into())];
        let volume = window.put(ThingKind::Volume, vec3(-15.0, 0.0, 10.0), &set);
        let old = window.spot(&volume);
        let outward = old.face_normal(0, 0);
        let face = old.centre() + outward * 15.0;
        window.pull_by("face -X", face, face + outward * 5.0);
        let new = window.spot(&volume);
        let Some(Extent::Size(extent)) = new.extent else { panic!() };
        assert_near(extent, vec3(35.0, 20.0, 24.0), 0.2);
        assert_near(new.position - outward * extent.x, old.position - outward * 30.0, 0.003);

        let top = window.handle("face +Y");
        window.pull(top, top + vec2(0.0, 200.0));
        let height = window.field(&volume.to_string(), "Size").to_vector().unwrap().y;
        assert!(height > 0.0 && height <= 1.0 && window.spot(&volume).position == new.position);
        assert!(window.step_titles()[2].starts_with("Resize"));
    }
}

#[test]
fn a_sound_has_two_radii_or_a_box_and_no_ring() {
    let (mut window, _folder) = workroom(&from_above(), WIDE_AND_NARROW[0]);
    let sound = window.put(ThingKind::Sound, SPOT, &[("Sphere.MaxRadius", 30f32.into())]);
    assert!(!window.shows("turn about"));
    window.pull_by("inner radius", far(SPOT + Vec3::X * 20.0), far(SPOT + Vec3::X * 10.0));
    window.pull_by("outer radius", far(SPOT + Vec3::X * 30.0), far(SPOT + Vec3::X * 34.0));
    assert_eq!(window.spot(&sound).extent, Some(Extent::Radii([10.0, 34.0])));

    let sound = window.put(ThingKind::Sound, SPOT, &[("Shape", "Box".into())]);
    let face = far(SPOT) + vec3(-20.0, 15.0, 0.0);
    window.pull_by("face -X", face, face + Vec3::X * 8.0);
    assert_eq!(window.spot(&sound).extent, Some(Extent::Corners([vec3(-12.0, 0.0, -20.0), vec3(20.0, 30.0, 20.0)])));
}

#[test]
fn a_path_moves_by_its_points_or_as_a_whole() {
    let (mut window, _folder) = workroom(&from_above(), WIDE_AND_NARROW[0]);
    let (path, flag) = window.put_path();
    let point =
        |window: &mut Window| own(Places::of(window.records(), std::slice::from_ref(&path)).movable[1].position);
    window.pull_by("move point 1", far(vec3(-25.0, 0.0, 20.0)), far(vec3(-25.0, 0.0, 30.0)));
    window.pull_by("move point 2", far(vec3(25.0, 0.0, 20.0)), far(vec3(25.0, 5.0, -10.0)));
    assert_near(own(window.spot(&flag).position), vec3(-25.0, 0.0, 30.0), 0.2);
    assert_near(point(&mut window), vec3(25.0, 5.0, -10.0), 0.2);

    window.pull_by("move along the floor", far(vec3(0.0, 0.0, 10.0)), far(vec3(0.0, 0.0, 30.0)));
    assert_near(own(window.spot(&flag).position), vec3(-25.0, 0.0, 50.0), 1.0);
    assert_near(point(&mut window), vec3(25.0, 0.0, 10.0), 1.0);
    assert_eq!(window.step_titles()[2..], ["Move flag 7", "Move a point of beat", "Move beat"]);
}

#[test]
fn a_finger_drags_also_after_a_rest_and_a_second_one_cancels() {
    let (mut window, _folder) = workroom(&from_above(), WIDE_AND_NARROW[1]);
    let flag = window.put(ThingKind::Flag, SPOT, &[]);
    let camera = window.camera();
    let start = window.handle("move along the floor") + vec2(-6.0, 0.0);
    let end = start + (window.place_of(far(SPOT - Vec3::X * 12.0)) - window.place_of(far(SPOT)));
    window.finger(0, TouchPhase::Start, start).harness.run_steps(6);
    window.finger(0, TouchPhase::Move, end).finger(0, TouchPhase::End, end).choose(&[&flag]);
    assert_near(own(window.spot(&flag).position), SPOT - Vec3::X * 12.0, 0.2);
    assert!(window.camera() == camera && !window.shows("Copy the point"));

    let moved = window.spot(&flag);
    let second = start + vec2(60.0, -60.0);
    window.finger(0, TouchPhase::Start, end).finger(0, TouchPhase::Move, start).finger(1, TouchPhase::Start, second);
    window.finger(1, TouchPhase::Move, second + vec2(30.0, 0.0)).finger(0, TouchPhase::End, start);
    assert!(window.spot(&flag) == moved && window.camera() != camera);
}
