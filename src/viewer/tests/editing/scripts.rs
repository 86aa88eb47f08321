//! Writing the mod's scripts, by hand and by "On entry, spawn these".

use super::*;
use crate::edit::assign;
use crate::edit::spawning::Spawner;
use crate::play::Fired;
use crate::scene::{ThingId, ThingKind};

impl Window {
    fn thing_keyed(&mut self, key: &str) -> ThingId {
        self.workbench().world().unwrap().find(&key.parse().unwrap()).unwrap()
    }

    fn own_script(&mut self) -> String {
        self.records().oni().unwrap().script("my_mod.bsl").unwrap().into()
    }

    fn spawn_on_entry(&mut self, volume: &str, characters: &[&str]) {
        self.ask(SelectRequest::Nothing);
        for key in characters.iter().chain([&volume]) {
            let thing = self.thing_keyed(key);
            self.ask(SelectRequest::Toggle(Item::Thing(thing)));
        }
        self.click("On entry, spawn these");
        self.until(|workbench| !workbench.loader.is_busy());
    }

    fn is_there(&mut self, key: &str) -> bool {
        let thing = self.thing_keyed(key);
        self.workbench().simulation().unwrap().state()[thing].exists
    }
}

fn editing_the_court(home: &TempDir) -> Window {
    let mut window = Window::court(home, "");
    window.resize([1280.0, 1400.0]).start_editing();
    window
}

#[test]
fn a_new_volume_spawns_its_characters_once_it_is_entered() {
    let home = tempfile::tempdir().unwrap();
    let mut window = editing_the_court(&home);
    window.commit([Edit::Add { kind: ThingKind::Volume, set: assign([("Name", "2nd gate".into())]) }]);
    window.spawn_on_entry("volume:75", &["character:48"]);
    window.spawn_on_entry("volume:75", &["character:48", "character:49"]);
    let script =
        "func void nd_gate_entry(string who)\n{\n\tai2_spawn(\"doorkeeper\");\n\tai2_spawn(\"lamplighter\");\n}\n";
    assert_eq!(window.own_script(), script);
    assert_eq!(window.field("volume:75", "Flags"), Value::list(["OneTimeEnter"]));
    assert!(!window.is_there("character:48"));
    let volume = window.thing_keyed("volume:75");
    window.ask(Request::Fire(Fired::Entry(volume)));
    assert!(window.is_there("character:48") && window.is_there("character:49"));

    let (world, records) = (window.workbench().world().unwrap().clone(), window.records().clone());
    let stored = window.workbench().editor().unwrap().history.stored().clone();
    let edits =
        Spawner { world: &world, records: &records, volume }.remove(window.thing_keyed("character:48"), &stored);
    window.commit(edits.unwrap());
    assert_eq!(window.own_script(), script.replace("\tai2_spawn(\"lamplighter\");\n", ""));
    assert!(!window.field("character:48", "Flags").items().contains(&"NotInitiallyPresent".into()));
}

#[test]
fn a_volume_of_the_level_goes_on_doing_what_it_did() {
    let home = tempfile::tempdir().unwrap();
    let mut window = editing_the_court(&home);
    let flags = window.field("volume:62", "Flags");
    window.spawn_on_entry("volume:62", &["character:49"]);
    assert_mentions(&window.own_script(), &["ai2_spawn(\"doorkeeper\");\n\tenter_hall(who);"]);
    assert_eq!(
        [window.field("volume:62", "Scripts.Entry"), window.field("volume:62", "Flags")],
        ["hall_entry".into(), flags]
    );
    assert_eq!(window.workbench().world().unwrap().scripts().unwrap().warnings, []);
}

#[test]
fn errors_show_as_one_types_and_the_typing_is_one_step() {
    let home = tempfile::tempdir().unwrap();
    let mut window = editing_the_court(&home);
    window.click("Write the mod's script");
    window.until(|workbench| !workbench.loader.is_busy());
    for (typed, words) in [("func void mine() { ai2_spawn nobody\n", "Line 3"), ("}\n", "the level has no character")] {
        window.harness.run_steps(3);
        window.type_in("Script text", typed);
        window.until(|workbench| !workbench.loader.is_busy());
        window.harness.run_steps(2);
        assert!(window.shows(words), "{words}");
    }
    assert!(window.own_script().ends_with("\nfunc void mine() { ai2_spawn nobody\n}\n"));
    assert_eq!(window.workbench().editor().unwrap().history.done().len(), 2);
}
