//! The script language, and what scripts do to a level.

use proptest::prelude::*;

use super::analysis::problems;
use super::kit::*;
use crate::analysis::check::Severity;
use crate::analysis::relations;
use crate::play::{Fired, Simulation};
use crate::scene::{Item, ThingKind};
use crate::script::Fault;
use crate::view::SavePoint;

const COURT: &str =
    concat!(include_str!("../../assets/scripts/court_main.bsl"), include_str!("../../assets/scripts/court_events.bsl"));

/// The sample level, whose quad 20 has the script id 42, with a script in its game folder.
fn with_script(folder: &str, text: &str) -> std::sync::Arc<crate::scene::World> {
    let root = tempfile::tempdir().unwrap();
    write_files(&sample(), root.path());
    std::fs::create_dir_all(root.path().join(folder)).unwrap();
    std::fs::write(root.path().join(folder).join("Main.BSL"), text).unwrap();
    open(root.path(), None, &[]).unwrap()
}

#[test]
fn a_syntax_error_has_its_place_and_spares_the_other_functions() {
    let program = program("func broken {\n  if (1 eq ) { }\n}\nfunc main { door_lock 4 }");
    let place = program.warnings[0].place.unwrap();
    assert_eq!((program.warnings[0].fault, place.line, place.column), (Fault::Syntax, 2, 12));
    assert_eq!(run(&program, 0).doors_left(true), [4]);
}

#[test]
fn line_ends_marks_tabs_and_letter_case_do_not_change_the_reading() {
    let clean = "# hides it\nfunc void main(void)\n{\n  env_show 42 0\n}\n";
    let forms = [
        clean.into(),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.replace(' ', "\t"),
    ];
    for (text, folder) in forms.iter().zip(["IGMD/depot", "igmd/DEPOT", "Igmd/Depot"].into_iter().cycle()) {
        let world = with_script(folder, text);
        let hidden = Simulation::new(&world, SavePoint::At(0)).into_state().hidden;
        assert_eq!(
            (hidden.ones().collect::<Vec<_>>(), world.scripts().unwrap().warnings.len()),
            (vec![20], 0),
            "{text:?}"
        );
    }
}

#[test]
fn scripts_that_never_end_are_stopped() {
    let doubling: String = (0..60).map(|depth| format!("func g{depth} {{\n g{0}\n g{0}\n}}\n", depth + 1)).collect();
    let outcome = run(&program(&format!("{doubling}func g60 {{ door_lock 1 }}\nfunc main {{ g0 }}")), 0);
    assert!(outcome.stopped.is_some());
    let deep = program(&format!("func main {{ x = {}1{}; }}", "(".repeat(100_000), ")".repeat(100_000)));
    assert_eq!(deep.warnings[0].fault, Fault::Syntax);
}

#[test]
fn check_names_each_slip_with_its_line_and_only_a_syntax_error_is_an_error() {
    let world = with_script(
        "IGMD/depot",
        "func main {\n env_show 42 0\n env_show 43 0\n nonesuch\n}\nfunc other {\n if (\n}\n",
    );
    let found: Vec<_> = problems(&world)
        .iter()
        .map(|problem| {
            (problem.kind.name(), problem.kind.severity() == Severity::Error, problem.place.map(|place| place.line))
        })
        .collect();
    for (kind, is_error, line) in [("script-missing-name", false, 3), ("script-unknown-call", false, 4)] {
        assert!(found.contains(&(kind.into(), is_error, Some(line))), "{found:?}");
    }
    assert_eq!(
        found.iter().filter(|(_, is_error, _)| *is_error).map(|(kind, ..)| kind).collect::<Vec<_>>(),
        ["script-syntax"]
    );
}

#[test]
fn the_scripts_far_plane_and_fog_apply_only_with_fog_or_the_games_culling() {
    let world = with_script(
        "IGMD/depot",
        "func main {\n gs_farclipplane_set 60\n gl_fog_red=0\n gl_fog_green=1\n gl_fog_blue=0\n gl_fog_start=0\n}",
    );
    let mut studio = Studio::new(&world, [33, 33]);
    studio.assert_centre("--camera 110,18,80,-90,0", [200, 0, 0]);
    studio.assert_centre("--camera 110,18,80,-90,0 --cull game --save-point none", [200, 0, 0]);
    for options in ["--fog", "--cull game"] {
        let pixel = studio.shoot(&format!("--camera 110,18,80,-90,0 {options}"))[(16, 16)];
        assert!(pixel[1] > 200 && pixel[0] < 40, "{options}: {pixel:?}");
    }
}

#[test]
fn the_built_in_level_has_three_save_points_and_says_which_line_did_what() {
    let world = built_in();
    let guest = thing_labelled(&world, ThingKind::Character, "guest");
    let store = world.things_with(ThingKind::Door, Some(3))[0];
    let reading = |number| {
        let state = Simulation::new(&world, SavePoint::At(number)).into_state();
        (state[store].is_locked, state.is_present(&world, guest), state.hidden.is_clear())
    };
    assert_eq!(
        [0, 1, 2].map(reading),
        [(Some(true), false, true), (Some(false), false, false), (Some(false), true, false)]
    );
    let frames = settled(&world, &view(&world, "--save-point 1"));
    let words: Vec<String> = relations::of(frames.context(), Item::Thing(store))
        .into_iter()
        .flat_map(|group| group.relations)
        .map(|relation| relation.words)
        .collect();
    assert_mentions(&words.join("\n"), &["Unlocked by court_main.bsl:", "door_unlock 3", "console"]);
}

#[test]
fn firing_a_console_runs_its_events_and_its_script() {
    let world = built_in();
    let mut simulation = Simulation::new(&world, SavePoint::At(0));
    simulation.fire(&world, Fired::Thing(world.things_with(ThingKind::Console, None)[0])).unwrap();
    let words: Vec<&str> = simulation.firings()[0].differences.iter().map(|change| change.words.as_str()).collect();
    assert_mentions(&words.join("\n"), &["is unlocked", "porter: appears", "quads hidden"]);
}

#[test]
fn mutated_scripts_parse_and_run_without_a_panic() {
    let clean = mutate("script", COURT.as_bytes(), 4000, crate::fuzzing::script);
    assert!((100..3900).contains(&clean), "{clean}");
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_run_of_tokens_is_survived(words in prop::collection::vec(prop::sample::select(Vec::from_iter(COURT.split([' ', '\t']).chain(
        ["\n", "(", ")", "{", "}", ",", ";", "=", "-", "!", "else", "var", "int", "fork", "sleep", "return", "schedule", "2147483648", "\"", "é"]))), 0..120)) {
        let program = program(&format!("func main {{ {} }}", words.join(" ")));
        run(&program, 1);
        let lines = program.files[0].text.lines().count() as u32;
        prop_assert!(program.warnings.iter().filter_map(|warning| warning.place).all(|place| (1..=lines).contains(&place.line) && place.column > 0));
    }

    #[test]
    fn the_last_word_on_each_door_stands(orders in prop::collection::vec((0..6i32, any::<bool>(), any::<bool>()), 1..30)) {
        let line = |&(id, locks, is_bracketed): &(i32, bool, bool)| {
            let command = if locks { "door_lock" } else { "door_unlock" };
            if is_bracketed { format!("{command}({id});\n") } else { format!("{command} {id}\n") }
        };
        let outcome = run(&program(&format!("func main {{\n{}}}", orders.iter().map(line).collect::<String>())), 0);
        let locked = (0..6).filter(|id| orders.iter().rfind(|order| order.0 == *id).is_some_and(|order| order.1));
        prop_assert_eq!(outcome.doors_left(true), locked.collect::<Vec<_>>());
    }
}
