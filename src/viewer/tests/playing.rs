//! Time, doors, save points and scripts, in the built-in level.

use super::*;
use crate::play::Fired;
use crate::scene::{ThingId, ThingKind};
use crate::view::SavePoint;

fn opening(workbench: &Workbench, door: ThingId) -> u32 {
    workbench.level.document.as_ref().unwrap().simulation.state()[door].animation.opening
}

#[test]
fn time_runs_while_something_moves_in_view_and_stops_on_pause() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--camera 0,21,30,0,0 --time 5");
    assert!(!window.workbench().draw());
    window.click("Resume").until(|workbench| workbench.level.view.time.tick > 20);
    window.click("Pause");
    assert!(!window.workbench().draw() && window.workbench().shareable().contains("--time"));
    window.ask(SteerRequest::GoTo("-230,18,50,90,0".into()));
    window.click("Resume").until(|workbench| {
        workbench.canvas.changes_at().is_none_or(|tick| tick > workbench.level.view.time.tick + 600)
    });
    assert!(!window.workbench().draw(), "nothing moves in this corner");
}

#[test]
fn a_second_click_swings_a_door_unless_it_is_locked() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--camera -100,18,3,90,0 --time 0");
    let [library, store] = [1, 3].map(|id| built_in().things_with(ThingKind::Door, Some(id))[0]);
    window.ask(CLICK);
    window.ask(CLICK);
    window.until(|workbench| opening(workbench, library) == 50);
    window.click("Shut it").until(|workbench| opening(workbench, library) == 0);

    window.ask(SteerRequest::GoTo("3,18,100,180,0".into()));
    window.ask(CLICK);
    window.ask(CLICK);
    assert!(window.shows("is locked") && opening(window.workbench(), store) == 0);
    window.click_row("unlocks door 3");
    assert_eq!(window.selection(), Some(Item::Thing(built_in().things_with(ThingKind::Console, None)[0])));
    window.click("Fire");
    assert!(window.shows("porter: appears"));
    window.click("Undo");
    assert!(!window.shows("porter: appears") && window.workbench().setup().fired.is_empty());
}

#[test]
fn the_script_panel_leads_to_things_and_callers() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--time 0");
    window.click("Save point").click("Save 2").click("Play").click("Read the scripts");
    assert_eq!(window.workbench().level.view.time.save_point, SavePoint::At(2));
    window.click("Script file").click("court_events.bsl").click("lectern_used");
    assert!(window.shows("lectern_used has 1 caller"));
    window.click("store_opened").click("porter");
    assert_eq!(window.selection(), Some(Item::Thing(thing_labelled(&built_in(), ThingKind::Character, "porter"))));
    assert!(window.shows("Spawned by court_main.bsl"));
    window.type_in("Search the scripts", "FOG_RED");
    assert!(window.shows("2 lines found"));
}

#[test]
fn a_line_in_the_inspector_opens_the_script_panel() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--time 0 --save-point 2");
    window.ask(SelectRequest::Only(Item::Thing(thing_labelled(&built_in(), ThingKind::Character, "porter"))));
    assert!(!window.shows("Search the scripts"));
    window.harness.get_by_label_contains("Spawned by court_main.bsl").click();
    window.harness.run_steps(3);
    assert!(window.shows("Search the scripts"));
}

#[test]
fn given_scripts_stay_with_the_files_that_they_were_given_for() {
    let folder = sample_folder();
    let catalog = Catalog::open(&[folder.path().into()], &[]).unwrap();
    let options = crate::import::LoadOptions { scripts: Some("mine".into()), ..Default::default() };
    let loader = crate::viewer::loader::Loader::new(catalog.clone(), options);
    assert_eq!(loader.options_for(&catalog.levels[0]).scripts, Some("mine".into()));
    assert_eq!(loader.options_for(&Catalog::open(&[], &[]).unwrap().levels[0]).scripts, None);
}

#[test]
fn a_camera_animation_plays_until_the_user_steers() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--time 0");
    window.click("Places").click_row("tour");
    window.until(|workbench| workbench.level.view.camera.position.z < 95.0);
    window.ask(SteerRequest::Look(Vec2::ONE));
    assert!(!window.workbench().level.controller.is_on_the_clock());
}

#[test]
fn a_saved_script_is_read_again() {
    let folder = sample_folder();
    let script = folder.path().join("IGMD/depot/main.bsl");
    std::fs::create_dir_all(script.parent().unwrap()).unwrap();
    std::fs::write(&script, "func main { }").unwrap();
    let mut window = Window::open(&folder, "");
    std::fs::write(&script, "func main { env_show 42 0 }").unwrap();
    window.until(|workbench| workbench.level.document.as_ref().unwrap().simulation.state().hidden.contains(20));
}

#[test]
fn an_assumption_is_flipped_in_the_play_tab() {
    let folder = sample_folder();
    let script = folder.path().join("IGMD/depot/main.bsl");
    std::fs::create_dir_all(script.parent().unwrap()).unwrap();
    std::fs::write(&script, "func main { if (did_kill_griffen() eq 1) { env_show 42 0 } }").unwrap();
    let mut window = Window::open(&folder, "");
    window.click("Play").click("Explore from the start").until(|workbench| workbench.level.tools.found.reach.is_some());
    window.harness.get_by_role_and_label(egui::Role::CheckBox, "did_kill_griffen").click();
    window.until(|workbench| workbench.level.document.as_ref().unwrap().simulation.state().hidden.contains(20));
    assert!(window.shows("This answer is old: an assumption has changed"));
    assert!(window.workbench().shareable().contains("did_kill_griffen=1"));
}

#[test]
fn the_game_is_verified_from_the_levels_tab() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    window.click("Levels").click("Verify the game").until(|workbench| workbench.window_tools.verification.is_some());
    assert!(window.shows("Tried 1 level at 1 save point") && window.shows("Copy the report"));
    window.ask(Request::OpenBuiltIn);
    assert!(window.workbench().window_tools.verification.is_none());
}

#[test]
fn a_door_that_was_opened_and_shut_by_hand_opens_when_it_is_fired() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--time 0");
    let door = built_in().things_with(ThingKind::Door, Some(1))[0];
    for (request, frame) in
        [(Request::Swing(door), 50), (Request::Swing(door), 0), (Request::Fire(Fired::Thing(door)), 50)]
    {
        window.workbench().apply(request);
        window.pass_ticks(60);
        assert_eq!(opening(window.workbench(), door), frame);
    }
    window.harness.run_steps(3);
    assert!(window.shows("opens") && window.workbench().level.view.time.tick == 0);
}

#[test]
fn a_click_draws_nothing_and_drawing_moves_nothing_on() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--camera 0,21,30,0,0");
    let workbench = window.workbench();
    let tick = workbench.level.view.time.tick;
    workbench.apply(SteerRequest::GoTo("-100,18,3,90,0".into()).into());
    workbench.apply(CLICK);
    assert_eq!(
        workbench.level.selection.item(),
        Some(Item::Thing(built_in().things_with(ThingKind::Door, Some(1))[0]))
    );
    std::thread::sleep(Duration::from_millis(40));
    assert!(workbench.draw(), "the click left the picture to be drawn");
    assert_eq!(workbench.simulation().unwrap().tick(), tick);
}

#[test]
fn the_slider_goes_back_before_a_firing_and_a_bookmark_takes_it_along() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--time 500");
    window.ask(Request::Fire(Fired::Function("store_opened".into())));
    for (tick, is_fired) in [(100, false), (600, true)] {
        let mut view = window.workbench().level.view.clone();
        view.time.tick = tick;
        window.ask(Request::SetView(view.into()));
        assert_eq!(window.shows("porter: appears"), is_fired);
        assert_eq!(window.workbench().level.furthest_tick, tick.max(500));
    }
    window.ask(SteerRequest::GoTo("--camera 0,18,0,0,0 --time 3".into()));
    assert!(window.shows("porter: appears") && window.workbench().level.view.time.tick == 3);
}
