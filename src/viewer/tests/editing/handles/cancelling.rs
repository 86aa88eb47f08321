//! The presses and drags that must change nothing.

use super::*;

#[test]
fn whatever_ends_a_drag_early_leaves_the_records_and_the_camera() {
    let interruptions: [fn(&mut Window, Pos2); 5] = [
        |window, _| _ = window.tap(Key::Escape),
        |window, at| {
            window.send([true, false].map(|down| button(at, PointerButton::Secondary, down)), Modifiers::NONE);
        },
        |window, _| _ = window.send([false, true].map(Event::WindowFocused), Modifiers::NONE),
        |window, _| {
            window.ask(EditRequest::GoTo(1));
            window.ask(EditRequest::GoTo(2));
        },
        |window, _| {
            window.ask(EditRequest::ToggleMode);
            window.start_editing();
        },
    ];
    for size in WIDE_AND_NARROW {
        let (mut window, _folder) = workroom(&from_above(), size);
        let flag = window.put(ThingKind::Flag, SPOT, &[]);
        window.commit([Edit::of_field(flag.clone(), "Notes", "kept")]);
        let (records, camera) = (window.records().clone(), window.camera());
        for (index, interrupt) in interruptions.iter().enumerate() {
            let start = window.handle("move along the floor");
            let [halfway, end] = [30.0, 60.0].map(|x| start + vec2(x, 0.0));
            assert!(*window.hold_through(&[start, halfway]).records() != records);
            interrupt(&mut window, halfway);
            window.send([Event::PointerMoved(end)], Modifiers::NONE).let_go_at(end);
            assert!(*window.records() == records && window.camera() == camera, "{index}");
            assert!(window.workbench().selected_keys() == [flag.clone()] && !window.shows("Copy the point"), "{index}");
        }
        assert!(window.tap(Key::Escape).selection().is_none());
    }
}

#[test]
fn a_drag_that_comes_back_makes_no_step_even_off_the_grid() {
    let (mut window, _folder) = workroom(&from_above(), WIDE_AND_NARROW[0]);
    window.put(ThingKind::Volume, vec3(1.234_56, 0.3, 5.0), &[("Rotation", vec3(1.0, 2.0, 3.0).into())]);
    for _ in 0..2 {
        for name in ["move along the floor", "move along Z", "turn about Y", "face -X"] {
            let start = window.handle(name);
            window.hold_through(&[start, start + vec2(40.0, 25.0)]);
            assert!(window.workbench().editor().unwrap().preview.is_some(), "{name}");
            window.send([Event::PointerMoved(start)], Modifiers::NONE).let_go_at(start);
            assert!(window.step_titles().len() == 1 && window.workbench().editor().unwrap().preview.is_none());
        }
        window.click("Snap");
    }
}

#[test]
fn elsewhere_a_drag_looks_around_and_a_click_selects() {
    for size in WIDE_AND_NARROW {
        let (mut window, _folder) = workroom(&from_above(), size);
        let other = window.put(ThingKind::Character, vec3(-20.0, 0.0, 20.0), &[]);
        window.put(ThingKind::Character, SPOT + Vec3::X * 10.0, &[]);
        let camera = window.camera();
        let chest = window.place_of(far(vec3(-20.0, 10.0, 20.0)));
        window.pull(chest, chest + vec2(10.0, 0.0));
        assert!(window.camera() != camera && window.step_titles().len() == 2);
        window.click_on(far(vec3(-20.0, 10.0, 20.0)), Modifiers::NONE);
        assert_eq!(window.workbench().selected_keys(), [other]);
    }
}

#[test]
fn a_door_says_why_it_stays_and_the_rest_of_a_selection_moves() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::open_sized(home.path(), None, "--camera -60,18,3,90,0 --time 0", 1.0, WIDE_AND_NARROW[0]);
    window.start_editing();
    let [door, flag] = ["door:63", "flag:55"].map(|key| key.parse::<ThingKey>().unwrap());
    window.choose(&[&door]);
    assert!(!window.shows("Handle:") && window.shows("sliding_door 1 cannot be moved: its shape is baked"));
    let on_the_door = Vec3::new(-135.0, 20.0, 4.0);
    let start = window.place_of(on_the_door);
    window.hold_through(&[start, start + vec2(20.0, 0.0)]);
    assert_eq!(window.harness.get_all_by_label_contains("cannot be moved").count(), 2);
    window.let_go_at(start);
    let id = window.workbench().world().unwrap().find(&door).unwrap();
    assert!(!window.click_on(on_the_door, Modifiers::NONE).workbench().simulation().unwrap().is_opening(id));

    window.choose(&[&door, &flag]);
    window.type_in("Move by X, Y, Z", "1, 0, -2.5").click("Move");
    assert_eq!(window.spot(&flag).position, vec3(-41.0, 0.0, -2.5));
    let count = window.records().keys().len();
    assert_eq!(window.click("Duplicate").records().keys().len(), count + 1);
}
