//! The same form for an actor and for a field's model.

use super::*;
use crate::tests::actors::{document, floats, group, labelled, value};
use crate::tests::fields::plain_field;

fn editing(name: &str, bytes: &[u8]) -> (Window, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(name);
    std::fs::write(&file, bytes).unwrap();
    let mut window = Window::open_sized(&folder.path().join("home"), Some(&file), "--time 0", 1.0, [1200.0, 900.0]);
    window.start_editing();
    (window, folder)
}

#[test]
fn the_links_to_an_actor_follow_its_id() {
    let actor = |id: u8| {
        let link = group("LINK", vec![value("TARGETID", 5, &[7])]);
        labelled("ACTOR", "Gate.atr", vec![value("ID", 5, &[id]), floats("POS", [id.into(), 0.0, 0.0]), link])
    };
    let (mut window, _folder) = editing("level.ati", &document(vec![actor(7), actor(9)]).to_bytes().unwrap());
    assert!(window.inspect(&["actor:7"]).fill_in("ID", "9").shows("the ID 9 is taken"));
    window.fill_in("ID", "300").use_control("Change them to 300");
    let links = ["actor:300", "actor:9"].map(|key| window.field(key, "LINK.TARGETID"));
    assert_eq!((links, window.steps_done()), ([300.into(), 300.into()], 1));
    assert_eq!(window.workbench().selected_keys(), ["actor:300".parse().unwrap()]);
}

#[test]
fn a_models_animations_are_added_moved_and_removed() {
    const HERO: &str = "model:0";
    let (mut window, _folder) = editing("room", &plain_field());
    set(&mut window, HERO, "animations", Value::list(["IDLE", "WALK"]));
    window.inspect(&[HERO]).fill_in("animations 3", "WAVE").use_control("Move animations 3 up");
    window.use_control("Remove animations 1").fill_in("lights.0.direction Y", "-200");
    assert_eq!(window.field(HERO, "animations"), Value::list(["WAVE", "WALK"]));
    assert_eq!(window.field(HERO, "lights.0.direction").items()[1], (-200).into());
}
