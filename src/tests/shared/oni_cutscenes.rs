//! Scripts in time, against an independent player's values and the retail scripts.

use serde_json::{Value, json};

use super::*;
use crate::analysis::listing::{self, ListedCutscene};
use crate::import::read_scripts_at;
use crate::play::cutscene::bare;
use crate::play::cutscene::timeline::Timeline;
use crate::play::{SavePoint, Scenario, Simulation, StartConditions};
use crate::script::{Program, ScriptValue};

fn expected(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(shared(&format!("oni/cutscenes/{name}.json"))).unwrap()).unwrap()
}

pub fn studio(form: &str) -> Arc<World> {
    open(&shared(&format!("oni/cutscenes/{form}")), Some("10"), &[]).unwrap()
}

fn each(list: &Value) -> &[Value] {
    Some(list.as_array().unwrap()).filter(|list| !list.is_empty()).unwrap()
}

fn start_of(play: &Value) -> StartConditions {
    let save_point = SavePoint::At(play["save_point"].as_u64().unwrap() as u32);
    StartConditions { play: play["function"].as_str().map(String::from), ..save_point.into() }
}

/// Lists where `got` differs from `wanted`, whose keys alone count.
fn differences(path: &str, wanted: &Value, got: &Value, tolerance: &dyn Fn(&str) -> f64) -> Vec<String> {
    let within = |path: String, wanted, got| differences(&path, wanted, got, tolerance);
    match (wanted, got) {
        (Value::Object(keys), _) => {
            keys.iter().flat_map(|(key, own)| within(format!("{path}.{key}"), own, &got[key])).collect()
        }
        (Value::Array(wanted), Value::Array(got)) if wanted.len() == got.len() => {
            wanted.iter().zip(got).enumerate().flat_map(|(at, (a, b))| within(format!("{path}[{at}]"), a, b)).collect()
        }
        (Value::Number(a), Value::Number(b))
            if (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() <= tolerance(path) =>
        {
            vec![]
        }
        _ if wanted == got => vec![],
        _ => vec![format!("{path}: {wanted} is wanted, not {got}")],
    }
}

fn assert_none(found: &[String]) {
    assert!(found.is_empty(), "{} differences:\n{}", found.len(), found[..found.len().min(30)].join("\n"));
}

fn assert_timeline(program: &Program, timeline: &Timeline, play: &Value) {
    let value = |value: &ScriptValue| value.number().map_or_else(|| json!(value.text()), |number| json!(number));
    let events = timeline.events.iter().map(|event| {
        let command = &event.command;
        let arguments = Vec::from_iter(command.arguments.iter().map(value));
        let file = &program.files[command.place.file].name;
        json!({"tick": event.tick, "command": command.name, "arguments": arguments, "file": file, "line": command.place.line})
    });
    let name = format!("{} at {}", play["function"], play["save_point"]);
    let pairs = each(&play["events"]).iter().zip(events).enumerate();
    assert_none(&Vec::from_iter(pairs.flat_map(|(at, (a, b))| differences(&format!("{name} {at}"), a, &b, &|_| 1e-4))));
    assert_eq!(
        json!([timeline.ticks, timeline.events.len()]),
        json!([play["ticks"], each(&play["events"]).len()]),
        "{name}"
    );
}

fn assert_bare(program: &Program, play: &Value) {
    let start = start_of(play);
    assert_timeline(program, &bare::play(program, &start.scenario, &start.play.unwrap()), play);
}

#[test]
#[ignore = "needs ../shared"]
fn the_studios_timelines_are_exact() {
    let expected = expected("expected");
    for world in ["pc", "mac"].map(studio) {
        let program = world.scripts().unwrap();
        for play in each(&expected["bare"]) {
            assert_bare(program, play);
        }
        for play in each(&expected["plays"]).iter().rev() {
            assert_timeline(program, &Simulation::new(&world, start_of(play)).timeline(&world), play);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_studios_views_match() {
    let expected = expected("expected");
    let is_coarse = |path: &str| ["position", "box", "eye", ".x", ".y"].iter().any(|word| path.contains(word));
    let tolerance = |path: &str| expected[if is_coarse(path) { "tolerance" } else { "fine" }].as_f64().unwrap();
    for world in ["pc", "mac"].map(studio) {
        let mut found = Vec::new();
        let mut compared = 0;
        for play in each(&expected["plays"]).iter().rev() {
            let mut simulation = Simulation::new(&world, start_of(play));
            for view in play["views"].as_array().unwrap() {
                let mut view = view.as_object().unwrap().clone();
                let tick = view.remove("tick").unwrap().as_u64().unwrap() as u32;
                let name = format!("{} at {tick}", play["function"]);
                simulation.seek(&world, tick);
                let things = world.things().map(|(id, _)| json!(listing::entry(&world, simulation.state(), id, tick)));
                let things = Vec::from_iter(things);
                for mut wanted in each(&view.remove("objects").unwrap()).iter().cloned() {
                    wanted.as_object_mut().unwrap().remove("frame");
                    let key = if wanted["kind"] == "door" { "id" } else { "name" };
                    let got =
                        things.iter().find(|got| got["kind"] == wanted["kind"] && got[key] == wanted[key]).unwrap();
                    found.extend(differences(&format!("{name} {}", wanted[key]), &wanted, got, &tolerance).pop());
                    compared += 1;
                }
                found.extend(differences(
                    &name,
                    &view.into(),
                    &json!(ListedCutscene::of(&world, &simulation)),
                    &tolerance,
                ));
            }
        }
        assert_none(&found);
        assert!(compared > 2000, "{compared}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_retail_timelines_are_exact() {
    for play in each(&expected("retail")["plays"]) {
        let folder = shared(&format!("oni/retail-scripts/{}", play["folder"].as_str().unwrap()));
        assert_bare(&read_scripts_at(&folder).unwrap().unwrap(), play);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_retail_function_plays_or_stops_at_a_limit() {
    let mut counts = [0; 3];
    let folders = std::fs::read_dir(shared("oni/retail-scripts")).unwrap().map(|entry| entry.unwrap().path());
    for program in folders.filter(|path| path.is_dir()).filter_map(|folder| read_scripts_at(&folder).unwrap()) {
        counts[0] += program.files.len();
        for function in program.functions.keys() {
            let timeline = bare::play(&program, &Scenario::default(), function);
            assert!(timeline.ticks <= crate::script::MOST_TICKS, "{function}");
            counts[1 + timeline.warnings.len()] += 1;
        }
    }
    println!("{counts:?}");
    assert!(counts[0] == 59 && counts[1] > 1000, "{counts:?}");
}
