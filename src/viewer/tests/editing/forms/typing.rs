//! Typed text reaches the thing that it was typed for, and nothing else does.

use super::*;

#[test]
fn enter_commits_escape_cancels_and_the_windows_keys_stay_out() {
    at_both_sizes(|window| {
        window.inspect(&[LAMPLIGHTER]).fill_in("Name", "guard").fill_in("Position Y", "1.5");
        assert_eq!(window.field_text(LAMPLIGHTER, "Position"), "[-14, 1.5, 44]");
        for name in ["Name", "Position Y"] {
            window.type_over(name, "7").tap(Key::Delete).press(Modifiers::COMMAND, Key::Z);
            window.send([Event::Text("8".into())], Modifiers::NONE).tap(Key::Escape);
        }
        assert_eq!((window.field(LAMPLIGHTER, "Name"), window.steps_done()), ("guard".into(), 2));
        assert!(window.selection().is_some());
    });
}

#[test]
fn text_goes_to_its_own_thing_however_the_typing_ends() {
    at_both_sizes(|window| {
        let endings: [fn(&mut Window) -> &mut Window; 6] = [
            |window| window.tap(Key::Tab),
            |window| window.inspect(&["character:47"]),
            |window| window.click("Select nothing"),
            |window| window.use_control("Position Z"),
            |window| window.click("Outliner"),
            |window| window.click("Picture"),
        ];
        for (ending, number) in endings.into_iter().zip(1..) {
            let name = format!("guard_{number}");
            // On a phone, only a new selection brings the inspector back.
            window.inspect(&["character:45"]);
            ending(window.inspect(&[LAMPLIGHTER]).type_over("Name", &name)).let_edits_show();
            assert_eq!((window.field(LAMPLIGHTER, "Name"), window.steps_done()), (name.into(), number));
        }
        window.inspect(&[LAMPLIGHTER]).type_over("Position X", "3").click("Fold the inspector");
        assert_eq!(window.field_text(LAMPLIGHTER, "Position"), "[3, 0, 44]");
        assert_eq!(window.field("character:47", "Name"), "watchman".into());
    });
}

#[test]
fn text_that_cannot_be_stored_is_said_at_once_and_waits_to_be_mended() {
    at_both_sizes(|window| {
        assert!(window.inspect(&[LAMPLIGHTER]).type_over("Name", "Ж").shows("a character that the game cannot store"));
        assert!(window.fill_in("Name", &"n".repeat(32)).shows("it has 32 characters, and 31 fit"));
        assert!(window.form_control("Name").is_focused() && !window.shows("Nothing was changed"));
        assert!(window.inspect(&["character:47"]).shows("Nothing was changed"));
        window.inspect(&[LAMPLIGHTER]).use_control("Name").tap(Key::End).tap(Key::Backspace);
        assert_eq!(window.tap(Key::Enter).field(LAMPLIGHTER, "Name"), "n".repeat(31).into());
        for text in ["NaN", "1e99", "west"] {
            assert!(window.fill_in("Position X", text).shows("is not a usable number"), "{text}");
        }
        assert_eq!(window.tap(Key::Escape).steps_done(), 1);
    });
}

#[test]
fn tabbing_through_the_fields_changes_nothing() {
    at_both_sizes(|window| {
        let odd = Value::list([0.123_456_79_f32, -1e-30, 1510.8912]);
        let target: Target = LAMPLIGHTER.parse().unwrap();
        window.commit([Edit::of_field(target.clone(), "Rotation", odd.clone()), Edit::of_field(target, "Team", 99)]);
        window.inspect(&[LAMPLIGHTER]).use_control("Name");
        let mut was_reached = false;
        for _ in 0..14 {
            was_reached |= window.tap(Key::Tab).form_control("Rotation Z").is_focused();
        }
        window.use_control("Rotation X").tap(Key::Enter);
        assert!(was_reached && window.steps_done() == 1 && window.shows("This number has no name"));
        window.fill_in("Rotation Y", "90");
        assert_eq!(window.field(LAMPLIGHTER, "Rotation"), Value::list([0.123_456_79_f32, 90.0, 1510.8912]));
    });
}
