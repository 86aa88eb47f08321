//! Walking, routes, reach and camera paths in the window.

use super::*;
use crate::scene::{Camera, ThingKind};
use crate::view::path::{CameraPath, TakePlayer};
use crate::viewer::camera::fly::Control;
use crate::viewer::clock::TICK;
use crate::viewer::request::{Mode, PathEdit, Tool};

fn player(workbench: &Workbench) -> &crate::play::Player {
    workbench.simulation().unwrap().player().unwrap()
}

fn feet(workbench: &Workbench) -> Vec3 {
    player(workbench).walker.feet
}

#[test]
fn a_walk_does_not_depend_on_how_ticks_fall_into_frames() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    let workbench = window.workbench();
    let mut walked = |seed: u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        workbench.apply(SteerRequest::GoTo("80,18,80,25,0".into()).into());
        workbench.apply(SteerRequest::Mode(Mode::Walk).into());
        for control in [Control::Forward, Control::Jump, Control::Left] {
            workbench.level.controller.fly.press(control);
            workbench.pass_time(Duration::ZERO);
            let mut left = TICK * 50;
            while !left.is_zero() {
                let frame = left.min(Duration::from_micros(random.u64(1..1 << (seed + 10))));
                workbench.pass_time(frame);
                left -= frame;
            }
        }
        workbench.level.controller.fly.halt();
        feet(workbench)
    };
    let first = walked(0);
    assert!((1..8).all(|seed| walked(seed) == first) && first.x < 10.0);
}

#[test]
fn a_recording_goes_by_the_walkers_ticks_and_plays_back_what_the_walker_saw() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--camera -90,18,3,90,0 --save-point 1 --time 700");
    let workbench = window.workbench();
    let world = workbench.world().unwrap().clone();
    workbench.apply(Request::Fire(crate::play::Fired::Function("festival".into())));
    workbench.apply(SteerRequest::Mode(Mode::Walk).into());
    workbench.apply(PathEdit::ToggleRecording.into());
    workbench.level.controller.fly.press(Control::Forward);
    let mut seen = Vec::new();
    for _ in 0..6 {
        // Each of these frames stalls for three seconds, of which the walker is given a quarter of one.
        workbench.pass_time(Duration::from_secs(3));
        let simulation = workbench.simulation().unwrap();
        seen.push((simulation.tick() - 700, simulation.state().clone(), feet(workbench)));
    }
    workbench.apply(PathEdit::ToggleRecording.into());

    let path = CameraPath::parse(workbench.level.path_editor.path().to_text().as_bytes()).unwrap();
    let door = world.things_with(ThingKind::Door, Some(1))[0];
    assert!(path.last_tick() == 90 && seen[3].1[door].animation.opening > 30);
    let mut film = TakePlayer::default();
    for (tick, state, feet) in seen {
        film.seek(&world, &path, tick as f32);
        assert!(*film.simulation().unwrap().state() == state, "at tick {tick}");
        assert!(path.at(tick as f32).unwrap().position.abs_diff_eq(feet + Vec3::Y * 16.0, 0.05), "at tick {tick}");
    }

    workbench.level.controller.fly.halt();
    workbench.apply(SteerRequest::PlayPath.into());
    window.pass_ticks(60);
    assert!(window.workbench().simulation().unwrap().state()[door].animation.opening > 30);
}

#[test]
fn a_recording_is_not_disturbed_by_a_keyframe_or_by_playing_the_path() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--camera -90,18,3,90,0");
    window.workbench().apply(PathEdit::ToggleRecording.into());
    window.pass_ticks(8);
    window.workbench().apply(PathEdit::AddKeyframe.into());
    window.workbench().apply(SteerRequest::PlayPath.into());
    window.pass_ticks(12);
    let workbench = window.workbench();
    workbench.apply(PathEdit::ToggleRecording.into());
    let ticks: Vec<u32> = workbench.level.path_editor.path().keyframes().iter().map(|keyframe| keyframe.tick).collect();
    assert_eq!(ticks, [0, 6, 8, 14, 20]);
    assert!(!workbench.level.controller.is_on_the_clock());

    workbench.apply(SteerRequest::PlayPath.into());
    assert!(workbench.level.controller.recorded_simulation().is_some());
    workbench.apply(PathEdit::ToggleRecording.into());
    assert!(workbench.level.controller.recorded_simulation().is_none());
}

#[test]
fn a_recording_in_third_person_keeps_the_feet_that_the_camera_follows() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--camera -90,18,3,90,0");
    let workbench = window.workbench();
    workbench.apply(SteerRequest::Mode(Mode::Walk).into());
    workbench.apply(SteerRequest::ToggleThirdPerson.into());
    workbench.apply(PathEdit::ToggleRecording.into());
    workbench.level.controller.fly.press(Control::Forward);
    window.pass_ticks(15);
    let halfway = feet(window.workbench());
    window.pass_ticks(15);
    let workbench = window.workbench();
    workbench.apply(PathEdit::ToggleRecording.into());
    let path = CameraPath::parse(workbench.level.path_editor.path().to_text().as_bytes()).unwrap();
    assert!(halfway.x < -100.0 && path.target_at(15.0).unwrap().abs_diff_eq(halfway, 0.05), "{halfway}");

    workbench.level.controller.fly.halt();
    workbench.apply(SteerRequest::PlayPath.into());
    window.pass_ticks(15);
    assert!(window.workbench().level.controller.recorded_target().unwrap().abs_diff_eq(halfway, 1.0));
    window.pass_ticks(30);
    assert_eq!(window.workbench().level.controller.recorded_target(), None);
}

#[test]
fn doors_open_for_a_walker_and_trigger_volumes_fire_unless_that_is_switched_off() {
    let home = tempfile::tempdir().unwrap();
    let world = built_in();
    let mut window = Window::court(&home, "--camera -100,18,3,90,0 --time 0");
    window.harness.set_size(egui::vec2(700.0, 500.0));
    let door = world.things_with(ThingKind::Door, Some(1))[0];
    window.click("Walk").harness.key_down(Key::W);
    window.until(|workbench| feet(workbench).x < world[door].position.x - 8.0);
    window.harness.key_up(Key::W);
    assert!(window.workbench().level.document.as_ref().unwrap().simulation.state()[door].animation.opening > 0);

    window.harness.set_size(egui::vec2(1100.0, 700.0));
    window.harness.run_steps(2);
    assert!(window.click("Third person").workbench().level.view.display.jello.is_some());
    assert!(window.click("Fly").workbench().level.view.display.jello.is_none() && window.camera().position.y == 16.0);

    let volume = &world[world.things_with(ThingKind::Volume, None)[0]];
    window.ask(SteerRequest::Visit(Camera { position: volume.bounds.centre(), ..Camera::default() }));
    assert!(window.click("Walk").shows(&format!("In the trigger volume {}", volume.label)));
    assert!(window.shows("by walking in") && window.shows("guest: appears"));
    let place = feet(window.workbench());
    assert!(!window.click("Undo").shows("guest: appears") && feet(window.workbench()) == place);
    window.click("Play").click("Walking into one fires it").click("Fly").click("Walk");
    assert!(window.shows("In the trigger volume") && !window.shows("Fired"));
}

#[test]
fn the_card_gives_the_speed_and_each_jumps_length_and_height() {
    let folder = sample_folder();
    for size in WIDE_AND_NARROW {
        let mut window = Window::open(&folder, "--camera 20,18,100,-90,0");
        window.resize(size).ask(SteerRequest::Mode(Mode::Walk));
        window.workbench().level.controller.fly.press(Control::Forward);
        window.pass_ticks(5);
        window.harness.step();
        assert!(window.shows("53 units/s (5.3 m/s)") && !window.shows(" long, "));

        window.workbench().level.controller.fly.halt();
        let keys = "-90:wj:1,-90::49,-90:wj:30,-90::40".parse().unwrap();
        window.ask(SteerRequest::Replay { from: Vec3::new(20.0, 0.0, 100.0), keys });
        window.pass_ticks(130);
        window.harness.run_steps(3);
        assert!(window.shows("46.6 long, 18.1 high") && window.shows("33.4") && window.shows("0 units/s"));
    }
}

#[test]
fn the_ruler_says_for_each_way_whether_a_gap_can_be_jumped() {
    let folder = tempfile::tempdir().unwrap();
    let mut draft = draft();
    for centre in [Vec3::ZERO, Vec3::new(0.0, 0.0, -65.0), Vec3::new(0.0, 30.0, 60.0)] {
        crate::tests::walking::floor(&mut draft, centre, 20.0);
    }
    write_files(&draft.finish().unwrap(), folder.path());
    let cases = [
        (Vec3::new(0.0, 0.0, -65.0), &["Both ways: can be jumped with a tap"][..]),
        (Vec3::new(0.0, 30.0, 60.0), &["A to B: cannot be jumped, 12 units too high", "B to A: run off the edge"]),
    ];
    for size in WIDE_AND_NARROW {
        let mut window = Window::open(&folder, "--camera 0,500,0,0,-89.9");
        window.resize(size).ask(Request::UseTool(Tool::Ruler));
        for (goal, verdicts) in cases {
            for point in [Vec3::ZERO, goal] {
                let Workbench { level, canvas, .. } = window.workbench();
                let projection = level.view.projection(level.document.as_ref().unwrap().world(), canvas.pixels);
                window.ask(Request::Click { at: projection.fraction_of(point).unwrap(), adds: false });
            }
            assert!(verdicts.iter().all(|words| window.shows(words)) && window.shows("without a dash"), "{verdicts:?}");
        }
    }
}

#[test]
fn the_ruler_says_nothing_of_jumps_in_a_game_without_collision() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("flevel.lgp"), crate::tests::fields::archive()).unwrap();
    let mut window = Window::open(&folder, "");
    window.ask(Request::UseTool(Tool::Ruler));
    let level = &mut window.workbench().level;
    let document = level.document.as_ref().unwrap();
    level.measure_tool.points = vec![Vec3::ZERO, Vec3::X * 30.0];
    level.measure_tool.refresh(document.world(), document.simulation.state());
    window.harness.run_steps(3);
    assert!(window.shows("30 units") && !window.shows("jump"));
}

#[test]
fn one_drops_in_under_the_cursor_and_a_landing_shows_its_damage() {
    let folder = tempfile::tempdir().unwrap();
    let mut draft = rooms(&[[0, 0]], &[]);
    crate::tests::walking::floor(&mut draft, Vec3::new(80.0, 90.0, 80.0), 10.0);
    draft.faces.remove(3);
    write_files(&draft.finish().unwrap(), folder.path());
    let mut window = Window::open(&folder, "--camera 80,120,110,0,-40");
    let ledge = window.place_of(Vec3::new(78.0, 90.0, 76.0));
    window.send([Event::PointerMoved(ledge)], Modifiers::NONE).tap(Key::G);
    assert!(feet(window.workbench()).abs_diff_eq(Vec3::new(78.0, 90.0, 76.0), 0.2));
    window.harness.key_down(Key::W);
    window.until(|workbench| feet(workbench).y == 0.0);
    assert!(window.shows("Fell 90 units, and lost 50%"));
}

#[test]
fn two_clicks_give_the_route_of_the_ai() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 160,600,80,0,-89.9");
    window.click("AI route");
    for x in [40.0, 280.0] {
        window.click_on(Vec3::new(x, 0.0, 80.0), Modifiers::NONE);
    }
    assert!(window.shows("Through BNV 0, 1") && window.shows("240 units"));
}

#[test]
fn a_path_is_made_edited_saved_opened_and_played() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 20,18,80,0,0");
    window.click("Places").click("Add a keyframe").ask(SteerRequest::GoTo("70,18,80".into()));
    window.tap(Key::K).ask(SteerRequest::GoTo("120,18,80".into()));
    window.click("Put the camera into keyframe 2").ask(PathEdit::Retime { index: 1, tick: 30 });
    assert!(window.shows("2 keyframes, 100 units (10.00 m) in 0.5\u{a0}s"));

    window.click("Save the path…").click("Save").click("Clear the path");
    let file = folder.path().join("shots/path.toml").display().to_string();
    window.click("Open a path…").type_in("Type a path", &file).click("Load");
    window.until(|workbench| workbench.level.path_editor.path().keyframes().len() == 2);
    window.ask(SteerRequest::GoTo("5,5,5".into()));
    window.click("Play the path").until(|workbench| !workbench.level.controller.is_on_the_clock());
    assert_eq!(window.camera().position, Vec3::new(120.0, 18.0, 80.0));

    window.click("Record a path").until(|workbench| workbench.level.path_editor.path().keyframes().len() > 3);
    assert!(!window.click("Stop").workbench().level.path_editor.is_recording());
}
