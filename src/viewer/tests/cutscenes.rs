//! Playing a function in the window, and its timeline.

use super::*;
use crate::play::Fired;
use crate::viewer::request::{CutsceneRequest, Mode};

const SCRIPT: &str = "func main { }
func void scene(void)
{
    begin_cutscene
    fade_out 0 0 0 0
    cm_anim both tour
    sleep 120
    door_lock 1
    chr_teleport keeper 4
    sleep 180
    cm_reset
}
";

/// The built-in level with [`SCRIPT`] in place of its own, and with time paused.
fn theatre(home: &TempDir, size: [f32; 2]) -> Window {
    std::fs::create_dir_all(home.path().join("scripts")).unwrap();
    std::fs::write(home.path().join("scripts/main.bsl"), SCRIPT).unwrap();
    let mut launch = Launch {
        view: ViewOptions::from_text("--camera 0,21,30,0,0 --fov 60 --time 0").unwrap(),
        settings: Some(home.path().join("settings.toml")),
        ..Launch::new(Catalog::open(&[], &[]).unwrap(), crate::viewer::LevelAddress::Listed(0))
    };
    launch.load_options.scripts = Some(home.path().join("scripts"));
    Window::launch(launch, 1.0, size)
}

impl Window {
    fn tick(&mut self) -> u32 {
        self.workbench().level.view.time.tick
    }

    fn is_at_the_scripts_camera(&mut self) -> bool {
        let workbench = self.workbench();
        workbench.simulation().unwrap().camera(workbench.world().unwrap()) == Some(workbench.level.view.camera)
    }

    fn is_black(&mut self) -> bool {
        self.picture().pixels().all(|pixel| pixel.0 == [0, 0, 0, 255])
    }
}

#[test]
fn a_cutscene_is_played_stepped_and_left_and_a_saved_script_keeps_its_tick() {
    let home = tempfile::tempdir().unwrap();
    let mut window = theatre(&home, [900.0, 700.0]);
    window.tab("Play").click("Play scene").click("door_lock 1");
    assert!(window.tick() == 120 && !window.workbench().modes().animates);
    assert!(window.is_at_the_scripts_camera() && window.is_black());
    assert!(
        window.shows("Line 8 is running")
            && window.shows("Line 10 is running")
            && window.shows("chr_teleport keeper 4")
    );
    window.tap(Key::Comma).tap(Key::Comma).tap(Key::Period);
    assert!(window.tick() == 119 && window.shows("Line 7 is running") && !window.shows("Line 8 is running"));
    assert_mentions(&window.workbench().shareable(), &["--time 119 --play scene"]);
    assert!(!window.workbench().shareable().contains("--camera"));

    let camera = window.camera();
    std::fs::write(home.path().join("scripts/main.bsl"), SCRIPT.replace("sleep 120", "sleep 120 (")).unwrap();
    window.until(|workbench| !workbench.world().unwrap().scripts().unwrap().warnings.is_empty());
    assert!(window.shows("main.bsl:7: syntax error") && window.camera() == camera);
    std::fs::write(home.path().join("scripts/main.bsl"), SCRIPT.replace("sleep 120", "sleep 100")).unwrap();
    window.until(|workbench| workbench.level.theatre.score.as_ref().unwrap().timeline.ticks == 280);
    assert!(window.tick() == 119 && window.is_at_the_scripts_camera() && window.shows("Line 10 is running"));

    for _ in 0..2 {
        window.ask(SteerRequest::Look(Vec2::X * 40.0));
        assert!(!window.is_at_the_scripts_camera() && !window.is_black() && window.camera().fov == 60.0);
        assert_eq!(window.workbench().level.theatre.drawings().count(), 2);
        assert!(window.tap(Key::U).is_at_the_scripts_camera() && window.is_black());
    }
    assert!(!window.tap(Key::U).is_at_the_scripts_camera() && window.tap(Key::U).is_at_the_scripts_camera());
    window.workbench().save();
    assert!(!std::fs::read_to_string(home.path().join("settings.toml")).unwrap().contains("--play"));

    window.click("Stop playing");
    assert!(!window.is_black() && window.workbench().level.view.time.play.is_none() && !window.shows("door_lock 1"));
}

#[test]
fn the_timeline_scrubs_loops_and_changes_the_speed_on_a_phone_too() {
    let home = tempfile::tempdir().unwrap();
    let mut window = theatre(&home, [390.0, 720.0]);
    assert!(!window.tab("Play").click("Play scene").shows("Play any function"));
    let last = window.workbench().level.theatre.score.as_ref().unwrap().ticks.end;
    let ruler = window.harness.get_by_label("Ruler of the timeline").rect();
    let at = |share: f32| ruler.lerp_inside([share, 0.5]);
    window.drag([at(0.9), at(0.25)], PointerButton::Primary, Modifiers::NONE);
    assert!(window.tick().abs_diff(last / 4) < 6, "{}", window.tick());

    window.ask(CutsceneRequest::GoTo(30));
    window.click("Start the loop here").ask(CutsceneRequest::GoTo(50));
    window.click("End the loop here").ask(CutsceneRequest::GoTo(40));
    window.ask(CutsceneRequest::SetSpeed(2.0));
    window.workbench().apply(Request::TogglePlay);
    window.pass_ticks(3);
    assert!((45..=47).contains(&window.tick()));
    window.pass_ticks(4);
    assert!((30..40).contains(&window.tick()));

    window.ask(SteerRequest::GoTo("--camera 0,21,30,0,0 --time 900".into()));
    let theatre = &window.workbench().level.theatre;
    assert!(theatre.looped.is_none() && theatre.speed == 1.0 && !theatre.shows_timeline);
}

#[test]
fn what_is_fired_borrows_the_camera_and_gives_it_back() {
    let home = tempfile::tempdir().unwrap();
    let mut window = theatre(&home, [700.0, 500.0]);
    for is_walking in [false, true] {
        if is_walking {
            window.ask(SteerRequest::Mode(Mode::Walk));
            window.pass_ticks(5);
        }
        let own = window.camera();
        window.workbench().apply(Request::Fire(Fired::Function("scene".into())));
        window.pass_ticks(200);
        assert!(window.is_at_the_scripts_camera());
        window.pass_ticks(200);
        assert_eq!(window.camera(), own);
    }

    window.ask(SteerRequest::Mode(Mode::Fly));
    window.ask(Request::Fire(Fired::Function("scene".into())));
    assert!(window.is_black() && !window.tap(Key::U).is_black());
}

#[test]
fn the_first_screen_offers_the_built_in_cutscene_once() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::open_sized(home.path(), None, "", 1.0, [700.0, 500.0]);
    let own = window.camera();
    window.click("Watch a cutscene");
    assert!(window.is_at_the_scripts_camera());
    let score = window.workbench().level.theatre.score.as_ref().unwrap();
    assert!((900..1600).contains(&score.ticks.end) && score.warnings.is_empty());
    assert!(!window.click("Stop playing").shows("Watch a cutscene") && window.camera() == own);
}
