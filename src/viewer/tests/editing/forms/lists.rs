//! Fields that name other things, and lists of entries.

use super::*;

fn entry(tag: &str, kind: &str, operand: Option<(&str, i64)>) -> Value {
    let operand = operand.map(|(name, value)| (name.to_owned(), value.into()));
    Value::Table([(tag.to_owned(), kind.into())].into_iter().chain(operand).collect())
}

fn step_to(flag: i64) -> Value {
    entry("step", "MoveToFlag", Some(("FlagId", flag)))
}

fn loop_from(index: i64) -> Value {
    entry("step", "LoopFrom", Some(("Index", index)))
}

#[test]
fn choices_come_from_lists_and_what_is_not_listed_is_marked() {
    at_both_sizes(|window| {
        const KEEPER: &str = "character:46";
        window.inspect(&[KEEPER]).choose_from("Team", "TCTF").choose_from("Choose Scripts.Die", "festival");
        window.choose_from("Choose Job.PatrolPathId", "1 round_the_pond");
        let values = ["Team", "Scripts.Die", "Job.Type"].map(|name| window.field(KEEPER, name));
        assert_eq!((values, window.steps_done()), (["TCTF", "festival", "Patrol"].map(Value::from), 3));
        assert!(!window.shows("Missing: "));
        assert!(window.fill_in("Scripts.Die", "avenge").shows("Missing: no script defines it"));
        assert!(window.fill_in("Job.PatrolPathId", "9").shows("Missing: nothing has this id"));
        window.choose_from("Choose Job.PatrolPathId", "none");
        assert!(window.field(KEEPER, "Job.Type") == "None".into() && !window.shows("nothing has this id"));
    });
}

#[test]
fn a_class_is_chosen_from_those_of_the_level() {
    at_both_sizes(|window| {
        let (own, other) = (window.field(LAMPLIGHTER, "Class"), window.field("character:45", "Class"));
        assert_ne!(own, other);
        window.inspect(&[LAMPLIGHTER]).choose_from("Choose Class", other.as_text().unwrap());
        assert!(window.field(LAMPLIGHTER, "Class") == other && !window.shows("Missing from"));
        assert!(window.fill_in("Class", "nobody").shows("Missing from the level's files"));
        assert!(window.inspect(&["furniture:10"]).shows("a new class's shape only when the level is compiled"));
    });
}

#[test]
fn a_volume_is_told_whom_to_spawn() {
    at_both_sizes(|window| {
        assert!(!window.inspect(&["volume:62"]).shows("Spawn watchman"));
        window.use_control("Show more characters").use_control("Spawn watchman");
        let script = window.records().oni().unwrap().script("my_mod.bsl").unwrap().to_owned();
        let function = window.field("volume:62", "Scripts.Entry");
        assert!(script.contains("ai2_spawn(\"watchman\")") && script.contains(function.as_text().unwrap()), "{script}");
        assert_eq!(window.steps_done(), 1);
    });
}

#[test]
fn steps_are_added_moved_changed_and_removed_and_a_loop_keeps_its_goal() {
    at_both_sizes(|window| {
        set(window, PATH, "Points", Value::list([step_to(1), step_to(2), step_to(3)]));
        window.inspect(&[PATH]).choose_from("Add step", "LoopFrom").choose_from("Index of step 4", "2 MoveToFlag");
        assert_eq!(window.field(PATH, "Points"), Value::list([step_to(1), step_to(2), step_to(3), loop_from(1)]));
        window.use_control("Move step 2 down");
        assert_eq!(window.field(PATH, "Points"), Value::list([step_to(1), step_to(3), step_to(2), loop_from(2)]));
        // The click that ends the typing also renumbers the step that it was for.
        window.type_over("FlagId of step 2", "5").use_control("Remove step 1");
        assert_eq!(window.field(PATH, "Points"), Value::list([step_to(5), step_to(2), loop_from(1)]));
        window.choose_from("Kind of step 1", "LookAtFlag").choose_from("Choose FlagId of step 2", "4");
        let look = entry("step", "LookAtFlag", Some(("FlagId", 5)));
        assert_eq!(window.field(PATH, "Points"), Value::list([look, step_to(4), loop_from(1)]));
    });
}

#[test]
fn an_event_goes_to_all_only_where_the_game_has_that() {
    at_both_sizes(|window| {
        set(window, "door:63", "Events", Value::List(Vec::new()));
        window.inspect(&["door:63"]).choose_from("Add event", "UnlockDoor");
        window.choose_from("Choose TargetId of event 1", "all");
        let unlock_all = entry("event", "UnlockDoor", Some(("TargetId", -1)));
        assert_eq!(window.field("door:63", "Events"), Value::list([unlock_all]));
        assert!(!window.shows("nothing has this id"));
        window.choose_from("Kind of event 1", "ActivateTrigger").fill_in("TargetId of event 1", "-1");
        assert!(window.shows("nothing has this id"));
    });
}

#[test]
fn the_users_of_an_id_stay_with_another_thing_that_has_it() {
    at_both_sizes(|window| {
        set(window, PATH, "Points", Value::list([step_to(2)]));
        set(window, "flag:53", "FlagId", 2);
        window.inspect(&["flag:53"]).fill_in("FlagId", "77");
        assert!(window.field("flag:53", "FlagId") == 77.into() && !window.shows("id changed from"));
    });
}

#[test]
fn a_new_id_takes_its_users_along_in_one_step_and_names_the_script_lines() {
    at_both_sizes(|window| {
        let steps = |flag| Value::list([step_to(flag), step_to(2), step_to(flag)]);
        set(window, PATH, "Points", steps(1));
        assert!(window.inspect(&["flag:53"]).type_over("FlagId", "2").shows("This id is taken by flag 2"));
        window.fill_in("FlagId", "77");
        for words in ["The flag's id changed from 1 to 77", "path round_the_pond, steps 1, 3", "chr_teleport keeper 1"]
        {
            assert!(window.shows(words), "{words}");
        }
        window.use_control("Change them to 77");
        assert_eq!((window.field(PATH, "Points"), window.steps_done()), (steps(77), 2));
        assert!(!window.shows("is still used by") && window.shows("old id yourself in 2 script lines"));
        window.ask(EditRequest::GoTo(1));
        assert_eq!((window.field(PATH, "Points"), window.field("flag:53", "FlagId")), (steps(1), 1.into()));
        assert!(!window.shows("id changed from"));

        window.inspect(&[PATH]).fill_in("PatrolId", "5").fill_in("PatrolId", "6").use_control("Change them to 6");
        assert_eq!(window.field(LAMPLIGHTER, "Job.PatrolPathId"), 6.into());
        assert!(
            window.inspect(&["character:51"]).fill_in("Name", "carrier").shows("old name yourself in 2 script lines")
        );
        assert!(!window.use_control("Leave them").shows("old name yourself"));
        let script = |name: &str| format!("func void mine() {{ ai2_spawn(\"{name}\"); }}");
        window.commit([Edit::Script { name: "my_mod.bsl".into(), text: script("carrier") }]);
        window.fill_in("Name", "bearer").use_control("Change it in the mod's scripts");
        assert_eq!(window.records().oni().unwrap().script("my_mod.bsl"), Some(&*script("bearer")));
    });
}
