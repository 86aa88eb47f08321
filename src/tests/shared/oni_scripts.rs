//! Four retail levels' scripts, the small ones with a quirk each, and those of level 9.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{items, shared, typed};
use crate::import::{LoadOptions, Source, read_scripts_at};
use crate::play::Simulation;
use crate::play::lint::{self, Depth};
use crate::scene::ThingKind;
use crate::script::Program;
use crate::tests::kit::run;
use crate::view::SavePoint;

fn read(path: &str) -> Program {
    read_scripts_at(&shared("oni").join(path)).unwrap().unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn retail_scripts_at_every_save_point() {
    let expected: Value =
        serde_json::from_slice(&std::fs::read(shared("oni/retail-scripts/expected.json")).unwrap()).unwrap();
    assert_eq!(expected.as_object().unwrap().len(), 4);
    for (folder, values) in expected.as_object().unwrap() {
        let program = read(&format!("retail-scripts/{folder}"));
        let save_points = Vec::from_iter(0..=program.last_save_point());
        assert_eq!(
            json!([program.files.len(), program.functions.len(), save_points]),
            json!([values["files"], values["functions"], values["save_points"]])
        );
        let places: Vec<String> =
            program.warnings.iter().map(|warning| program.describe(warning.place.unwrap())).collect();
        let wanted = items(&values["warnings"])
            .iter()
            .map(|warning| format!("{}:{}", warning["file"].as_str().unwrap(), warning["line"]));
        assert_eq!(places, wanted.collect::<Vec<_>>(), "{folder}");
        assert_eq!(items(&values["states"]).len(), save_points.len());
        for state in items(&values["states"]) {
            let outcome = run(&program, typed(&state["save_point"]));
            let lists = json!([
                outcome.hidden(),
                outcome.created(),
                outcome.doors_left(true),
                outcome.doors_left(false),
                outcome.spawned(&[])
            ]);
            assert_eq!(
                lists,
                json!(["hidden", "created", "locked", "unlocked", "spawned"].map(|key| &state[key])),
                "{folder} {}",
                state["save_point"]
            );
            let atmosphere = outcome.atmosphere;
            let fog = &state["fog"];
            assert_eq!(
                (atmosphere.fog_colour, [atmosphere.far, atmosphere.fog_start, atmosphere.fog_end]),
                (typed(&fog["colour"]), [&state["far"], &fog["start"], &fog["end"]].map(typed))
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn each_quirk_reads_as_the_game_reads_it() {
    // Hidden, created, locked, unlocked, and the count of warnings.
    let cases = [
        ("two_calls", 0, json!([[116, 4242], [5, 6, 7], [], [], 0])),
        ("headers", 0, json!([[], [], [1, 2, 3], [], 0])),
        ("line_ends", 0, json!([[116], [], [], [], 0])),
        ("bare_words", 0, json!([[], [], [], [12], 0])),
        ("letter_case", 0, json!([[], [1], [], [], 1])),
        ("slips", 0, json!([[116], [], [4], [], 6])),
        ("save_points", 0, json!([[], [], [], [], 0])),
        ("save_points", 1, json!([[4242], [], [], [], 0])),
        ("save_points", 2, json!([[116, 4242], [], [], [], 0])),
        ("endless", 0, json!([[], [], [9], [], 0])),
        ("mod_style", 0, json!([[4242], [], [], [], 0])),
    ];
    for (name, save_point, expected) in cases {
        let program = read(&format!("scripts/{name}.bsl"));
        let outcome = run(&program, save_point);
        let found = json!([
            outcome.hidden(),
            outcome.created(),
            outcome.doors_left(true),
            outcome.doors_left(false),
            program.warnings.len()
        ]);
        assert_eq!(found, expected, "{name}: {:?}", program.warnings);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn level_9_stands_as_its_scripts_leave_it() {
    let options = LoadOptions { scripts: Some(shared("oni/scripts/works")), ..LoadOptions::default() };
    let source =
        Source::from(crate::import::LevelFile::OniPacked(shared("oni/world/pc/GameDataFolder/level9_Final.dat")));
    let world = Arc::new(source.load(&options, &Default::default()).unwrap().world);
    let program = world.scripts().unwrap();
    let expected = [
        json!([["fan", "cart"], ["guard_b"], 1, 2000.0, null]),
        json!([["fan", "lift", "drone"], ["guard_a"], 3, 600.0, "porch"]),
        json!([["lift", "cart"], ["guard_a", "boss"], 4, 300.0, "askew"]),
    ];
    for (number, expected) in (0..).zip(expected) {
        let state = Simulation::new(&world, SavePoint::At(number)).into_state();
        let names = |kind, is_present| {
            let ids = world.things_with(kind, None).iter().filter(|&&id| state.is_present(&world, id) == is_present);
            ids.map(|&id| world[id].name.clone()).collect::<Vec<_>>()
        };
        let saver = lint::saving_volume(&world, program, number).map(|id| &world[id].name);
        assert_eq!(
            json!([
                names(ThingKind::Mover, true),
                names(ThingKind::Character, false),
                state.hidden.count_ones(..),
                state.fog.unwrap().far,
                saver
            ]),
            expected
        );
    }
    let slips = lint::missing_subjects(&world, program, Depth::Essential)
        .into_iter()
        .map(|warning| program.describe(warning.place.unwrap()));
    assert_eq!(slips.collect::<Vec<_>>(), ["works_events.bsl:27", "works_main.bsl:44"]);
    assert_eq!((lint::missing_functions(&world, program).len(), program.warnings.len()), (1, 0));
}
