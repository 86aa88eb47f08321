//! Typed moves, and copies.

use super::*;

#[test]
fn typed_values_move_and_drop_and_bad_ones_say_what_to_type() {
    for size in WIDE_AND_NARROW {
        let (mut window, _folder) = workroom(&from_above(), size);
        let volume = window.put(ThingKind::Volume, vec3(0.0, 30.0, 60.0), &[]);
        let old = window.spot(&volume).position;
        window.tab("Edit").type_in("Move by X, Y, Z", "0 -4").tap(Key::Enter);
        assert!(window.shows("Type three numbers") && window.step_titles().len() == 1);
        window.type_in("Move by X, Y, Z", " 0").tap(Key::Enter);
        assert!(window.spot(&volume).position == old - Vec3::Y * 4.0 && !window.shows("Type three numbers"));
        for _ in 0..2 {
            window.harness.get_by_label("Drop to the floor").click_accesskit();
            window.choose(&[&volume]);
            window.tab("Edit");
            assert_eq!((window.spot(&volume).position, window.step_titles().len()), (old.with_y(FLOOR), 3));
        }
    }
}

#[test]
fn copies_stand_apart_inside_the_room_and_none_is_a_second_player() {
    let (mut window, _folder) = workroom(&from_above(), WIDE_AND_NARROW[0]);
    let set = [("Name", "konoko".into()), ("Flags", "IsPlayer Boss".into())];
    let player = window.put(ThingKind::Character, vec3(85.0, 10.0, -20.0), &set);
    let mut taken = vec![window.spot(&player).position];
    for name in ["konoko_2", "konoko_3", "konoko_4"] {
        window.choose(&[&player]);
        window.press(Modifiers::COMMAND, Key::D).until(|workbench| !workbench.loader.is_busy());
        let copy = window.workbench().selected_keys().remove(0);
        assert_eq!(window.field(&copy.to_string(), "Name"), name.into());
        assert_eq!(window.field(&copy.to_string(), "Flags"), Value::list(["Boss"]));
        let position = window.spot(&copy).position;
        let Vec3 { x, y, z } = own(position);
        assert!(x < 88.0 && (y + z / 2.0).abs() < 0.03, "{x} {y} {z}");
        assert!(taken.iter().all(|other| (8.0..40.0).contains(&other.distance(position))), "{position} {taken:?}");
        taken.push(position);
    }
}

#[test]
fn a_guard_and_its_path_are_copied_with_their_wiring() {
    let (mut window, _folder) = workroom(&from_above(), WIDE_AND_NARROW[0]);
    let (path, flag) = window.put_path();
    let guard =
        window.put(ThingKind::Character, SPOT, &[("Job.Type", "Patrol".into()), ("Job.PatrolPathId", 3.into())]);
    window.choose(&[&guard, &path]);
    window.click("Duplicate").until(|workbench| !workbench.loader.is_busy());
    let [new_guard, new_path, new_flag] = <[ThingKey; 3]>::try_from(window.workbench().selected_keys()).unwrap();
    assert_eq!(window.field(&new_guard.to_string(), "Job.PatrolPathId"), 4.into());
    assert_eq!(window.field(&new_path.to_string(), "PatrolId"), 4.into());
    let offset = (window.spot(&new_guard).position - window.spot(&guard).position).with_y(0.0);
    let [old, new] = [path, new_path].map(|key| Places::of(window.records(), &[key]).movable);
    assert!(offset.length() >= 8.0 && (&old[0].key, &new[0].key) == (&flag, &new_flag));
    for stop in 0..2 {
        assert_near((new[stop].position - old[stop].position).with_y(0.0), offset, 0.002);
    }
}

#[test]
fn the_pictures_menu_duplicates_and_deletes_what_was_clicked() {
    for size in WIDE_AND_NARROW {
        let (mut window, _folder) = workroom(&from_above(), size);
        let flag = window.put(ThingKind::Flag, SPOT, &[]);
        for (entry, count) in [("Duplicate", 2), ("Delete", 1)] {
            window.ask(SelectRequest::Nothing);
            let pole = window.place_of(far(SPOT + Vec3::Y * 5.0));
            window.drag([pole; 2], PointerButton::Secondary, Modifiers::NONE).click(entry);
            window.until(|workbench| !workbench.loader.is_busy());
            assert_eq!(window.records().keys().len(), count);
        }
        assert!(!window.records().keys().contains(&flag));
    }
}
