//! The outliner, the search, the selection and the ruler.

use super::*;
use crate::formats::ati::{Block, Document, Payload, Signature};
use crate::scene::ThingKind;

#[test]
fn the_outliner_lists_selects_and_hides() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--time 0");
    let doors = built_in().things_with(ThingKind::Door, None).to_vec();
    assert!(window.shows(&format!("Door {}", doors.len())));
    let label = built_in()[doors[0]].label.clone();
    window.click("Unfold Door").harness.get_all_by_label_contains(&label).last().unwrap().click();
    window.harness.run_steps(3);
    assert_eq!(window.selection(), Some(Item::Thing(doors[0])));

    let is_hidden = |window: &mut Window, door: usize| {
        window.workbench().level.document.as_ref().unwrap().frames().leaves_out(doors[door])
    };
    window.click(&format!("Hide {label}"));
    assert!(is_hidden(&mut window, 0) && !is_hidden(&mut window, 1));
    assert!(window.selection().is_none() && !window.shows("Copy as text"), "the inspector lets go of what is hidden");
    window.click("Hide every Door").click(&format!("Show {label}"));
    assert!(!is_hidden(&mut window, 0) && is_hidden(&mut window, 1));
    assert!(window.shows(&format!("{} things hidden", doors.len() - 1)));
    assert!(window.click("Hide every Door").click("Show every Door").workbench().level.view.display.hidden.is_empty());
    assert!(window.click("Hide every Door").click("Show all").workbench().level.view.display.hidden.is_empty());
}

const SEARCH: &str = "Search for anything";

impl Window {
    fn search_for(&mut self, text: &str) -> &mut Self {
        self.press(Modifiers { ctrl: true, command: true, ..Modifiers::NONE }, Key::F);
        self.send([Event::Text(text.into())], Modifiers::NONE)
    }

    fn quads_left_out(&mut self) -> usize {
        let workbench = self.workbench();
        workbench.level.view.display.left_out(workbench.world().unwrap()).quads.count_ones(..)
    }
}

#[test]
fn an_eye_shows_a_thing_however_it_was_hidden() {
    let home = tempfile::tempdir().unwrap();
    let world = built_in();
    let doors = world.things_with(ThingKind::Door, None);
    let label = &world[doors[0]].label;
    let mut window = Window::court(&home, "--time 0");
    window.click("Unfold Door");
    for size in WIDE_AND_NARROW {
        for options in
            ["--hide 'kind:door or kind:flag'", "--isolate kind:console", "--hide-type door --hide-type flag"]
        {
            window.resize(size).ask(SteerRequest::GoTo(format!("{options} --time 0")));
            window.search_for("").tap(Key::Escape).harness.get_by_label(&format!("Show {label}")).click_accesskit();
            window.harness.run_steps(3);
            let drawn = |window: &mut Window, kind| {
                let frames = window.workbench().level.document.as_ref().unwrap().frames();
                world.things_with(kind, None).iter().filter(|&&id| !frames.leaves_out(id)).count()
            };
            assert!(window.shows(&format!("Hide {label}")) && drawn(&mut window, ThingKind::Door) == 1, "{options}");
            window.click("Hide every Door").click("Show every Door");
            assert_eq!([ThingKind::Door, ThingKind::Flag].map(|kind| drawn(&mut window, kind)), [doors.len(), 0]);
        }
    }
}

#[test]
fn hide_in_a_search_adds_to_what_is_hidden() {
    for size in WIDE_AND_NARROW {
        let folder = sample_folder();
        let mut window = Window::open(&folder, "");
        assert_eq!(window.resize(size).search_for("glass").click("Hide").quads_left_out(), 3);
        assert_eq!(window.search_for("texture:ROOM1").click("Hide").quads_left_out(), 3 + 6);
        assert_eq!(window.search_for("glass").click("Hide").quads_left_out(), 6, "a second click takes it back");
        assert_eq!(window.search_for("object:7").click("Isolate").quads_left_out(), 40 - 24);
        assert_eq!(window.search_for("glass").click("Hide").quads_left_out(), 40 - 21);
        assert_eq!(window.search_for("object:7").click("Isolate").quads_left_out(), 3 + 6);
    }
}

#[test]
fn enter_steps_through_the_matches_and_find_selects_the_old_text() {
    for size in WIDE_AND_NARROW {
        let folder = sample_folder();
        let mut window = Window::open(&folder, "");
        window.resize(size).search_for("glass");
        let [on, back] = [Modifiers::NONE, Modifiers::SHIFT];
        for (modifiers, quad) in [(on, 15), (on, 16), (on, 17), (on, 15), (back, 17), (back, 16)] {
            assert_eq!(window.press(modifiers, Key::Enter).selection(), Some(Item::Quad(QuadId(quad))));
            assert!(window.harness.get_by_label(SEARCH).is_focused());
        }
        assert_eq!(window.search_for("trim").workbench().level.selection.search.text, "trim");
        window.tap(Key::Escape).search_for("not nothing").press(back, Key::Enter).harness.run_steps(5);
        assert!(window.shows("Quad 39 ") && !window.shows("Quad 1 "), "the list follows");
    }
}

#[test]
fn an_actors_row_says_which_value_matched() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("level.ati");
    let value = |name: &str, kind, bytes: &[u8]| Block::new(name, Payload::Value { kind, bytes: bytes.into() });
    let children = vec![
        value("NAME", 11, b"Enemy 1\0"),
        value("HEALTH", 8, &[90]),
        value("MESH", 11, b"Y:/Data/Actors/Enemies/Raptor.mtf\0"),
    ];
    let blocks = vec![Block::new(
        "ACTOR",
        Payload::Labelled { label: "AVeryLongTypeOfEnemyWithAVeryLongNameIndeedAndMoreOfIt.atr".into(), children },
    )];
    std::fs::write(&file, Document { signature: Signature::Instances, blocks }.to_bytes().unwrap()).unwrap();
    let mut window = Window::open_scaled(folder.path(), Some(&file), "", 1.0);
    for size in WIDE_AND_NARROW {
        assert!(
            window.resize(size).search_for("raptor").shows("MESH = …/Enemies/Raptor.mtf") && window.shows("1 found")
        );
        assert!(
            window.shows("Enemy 1 ") && !window.shows("AVeryLongTypeOfEnemyWithAVeryLongNameIndeed"),
            "the name comes first"
        );
        assert!(window.search_for("90").shows("HEALTH = 90"));
    }
}

#[test]
fn the_texture_list_is_filtered_and_counted() {
    for size in WIDE_AND_NARROW {
        let folder = sample_folder();
        let mut window = Window::open(&folder, "");
        assert!(window.resize(size).tab("Textures").shows("Glass"));
        window.type_in("Filter the textures", "room");
        assert!(window.shows("2 of ") && window.shows("ROOM0") && window.shows("ROOM1") && !window.shows("Glass"));
        assert!(window.type_in("Filter the textures", " missing").shows("0 of "));
    }
}

#[test]
fn an_isolated_thing_is_followed_when_a_reload_renumbers_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut level = crate::tests::things::furnished();
    write_files(&level, folder.path());
    let mut window = Window::open(&folder, "");
    let old = window.workbench().world().unwrap().clone();
    window.workbench().level.view.display.isolate(&old, Item::Thing(old.things_with(ThingKind::Console, None)[0]));
    for object in &mut level.objects {
        object.id += 1;
    }
    write_files(&level, folder.path());
    window.until(|workbench| !std::sync::Arc::ptr_eq(workbench.world().unwrap(), &old));
    let new = window.workbench().world().unwrap().clone();
    let kept = window.workbench().level.view.display.left_out(&new).inverted().items(&new);
    assert_eq!(kept, [Item::Thing(new.things_with(ThingKind::Console, None)[0])]);
}

#[test]
fn one_search_finds_things_classes_textures_and_functions() {
    let home = tempfile::tempdir().unwrap();
    let world = built_in();
    let class = world[world.things_with(ThingKind::Door, None)[0]].class.clone().unwrap();
    let texture = world.textures[0].name.clone();
    for (typed, row) in [
        ("trigger", " Trigger".into()),
        ("lectern_", "lectern_used function".into()),
        (&class, format!("{class} class")),
        (&texture, format!("{texture} texture")),
    ] {
        let mut window = Window::court(&home, "--time 0");
        assert!(window.type_in("Search for anything", typed).shows(&row), "{row}");
    }
    let mut window = Window::court(&home, "--time 0");
    window.type_in("Search for anything", "lectern_").click("lectern_used function");
    assert!(window.shows("Close the scripts"));
}

#[test]
fn several_things_can_be_selected() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 104,10,60,0,0");
    let [first, second] = [100.0, 104.0].map(|x| Vec3::new(x, 10.0, 40.0));
    window.click_on(first, Modifiers::NONE).click_on(second, Modifiers::SHIFT);
    assert!(window.shows("2 selected") && window.shows("Quad 15") && window.shows("Quad 17"));
    assert_eq!(*window.click_on(first, Modifiers::SHIFT).workbench().level.selection.items, [Item::Quad(QuadId(17))]);
}

#[test]
fn a_reload_drops_a_selected_quad_that_is_gone() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, AT_THE_GLASS);
    window.ask(SelectRequest::Only(Item::Quad(QuadId(2))));
    write_files(&rooms(&[[3, 3]], &[]).finish().unwrap(), folder.path());
    window.until(|workbench| workbench.world().unwrap().quads.len() == 7);
    assert!(window.selection().is_none() && !window.shows("Quad 2"));
}

#[test]
fn a_hidden_thing_stays_hidden_when_a_reload_renumbers_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut level = crate::tests::things::furnished();
    write_files(&level, folder.path());
    let mut window = Window::open(&folder, "");
    let old = window.workbench().world().unwrap().clone();
    let console = old.things_with(ThingKind::Console, None)[0];
    window.workbench().level.view.display.hidden.hide(&old, console);

    for object in &mut level.objects {
        object.id += 1;
    }
    write_files(&level, folder.path());
    window.until(|workbench| !std::sync::Arc::ptr_eq(workbench.world().unwrap(), &old));
    let new = window.workbench().world().unwrap().clone();
    let hidden: Vec<_> = window.workbench().level.view.display.hidden.ids(&new).collect();
    assert_eq!(hidden, new.things_with(ThingKind::Console, None)[..1]);
    assert_ne!(new.key_of(hidden[0]), old.key_of(console));
}

#[test]
fn the_ruler_snaps_to_corners_and_gives_run_rise_and_slope() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 15,6,40,0,0");
    window.click("Ruler");
    // Just inside two corners of the trim.
    for point in [Vec3::new(10.15, 0.05, 9.0), Vec3::new(19.95, 8.85, 9.0)] {
        window.click_on(point, Modifiers::NONE);
    }
    assert_eq!(window.workbench().level.measure_tool.points, [Vec3::new(10.0, 0.0, 9.0), Vec3::new(20.0, 9.0, 9.0)]);
    for words in ["13.5 units (1.35 m)", "10 units (1.00 m)", "9 units (0.90 m)", "42 degrees"] {
        assert!(window.shows(words), "{words}");
    }
}

#[test]
fn a_leak_is_a_sentence_and_is_marked_in_the_picture() {
    let folder = leaky_folder();
    let mut window = Window::open(&folder, "");
    window.click("Check").click("Check the level").until(|workbench| workbench.level.tools.found.report.is_some());
    assert!(window.shows("The level has holes"));
    window.click_row("There is a hole in a wall");
    assert!(window.picture().pixels().filter(|pixel| pixel.0[..3] == crate::overlay::legend::PROBLEM).count() > 100);
}

#[test]
fn a_fields_list_has_pictures_and_its_layers_and_animations_can_be_switched() {
    let folder = tempfile::tempdir().unwrap();
    crate::tests::field_art::write_game(folder.path());
    let mut window = Window::open(&folder, "--time 0");
    window
        .click("Levels")
        .until(|workbench| workbench.window_tools.previews.values().any(|preview| preview.size == [96, 96]));

    let before = window.picture();
    window.click("Display").click("Layer 0").click("Group 3, state 2");
    assert!(window.workbench().shareable().contains("--layers 1,2,3 --group 3=6 ") && window.picture() != before);

    window.ask(SelectRequest::Only(Item::Thing(crate::scene::ThingId(2))));
    let open = window.click("wave").workbench().level.document.as_ref().unwrap();
    assert_eq!(
        open.simulation.state().things[2].animation.act.map(|act| open.world()[act].name.as_str()),
        Some("wave")
    );
}

#[test]
fn a_damaged_level_leaves_the_others_listed() {
    let home = tempfile::tempdir().unwrap();
    let game = sample_folder();
    for extension in ["dat", "raw"] {
        let [first, second] = [1, 2].map(|number| game.path().join(format!("level{number}_Final.{extension}")));
        std::fs::rename(first, second).unwrap();
    }
    std::fs::write(game.path().join("level1_Final.dat"), "noise").unwrap();
    let mut window = Window::court(&home, "");
    window.ask(Request::Open(game.path().into()));
    window.until(|workbench| workbench.loader.catalog.levels.len() == 2);
    assert!(window.shows("level1_Final.dat: not an Oni instance file"));

    window.ask(Request::Reload);
    window.until(|workbench| workbench.loader.progress().is_none());
    assert_eq!(window.workbench().level.document.as_ref().unwrap().entry.name, "built-in");
    window.click_row("level2");
    window.until(|workbench| workbench.world().is_some_and(|world| world.name == "depot"));
    window.click_row("2 layers");
    assert!(window.shows("level0_Final.dat"));
}

#[test]
fn a_slip_in_a_search_is_shown_with_its_place() {
    let mut window = Window::open(&sample_folder(), "");
    window.ask(SelectRequest::Search("kind:door and".into()));
    window.harness.run_steps(3);
    assert!(window.shows("at character 14"));
}
