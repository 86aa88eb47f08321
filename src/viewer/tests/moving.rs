//! Orbit, pan, zoom and the other ways of getting about.

use egui::{MouseWheelUnit, vec2};

use super::*;

const PANE: Vec3 = Vec3::new(104.0, 10.5, 40.0);

fn wheel(unit: MouseWheelUnit, amount: f32, modifiers: Modifiers) -> Event {
    Event::MouseWheel {
        unit,
        delta: vec2(0.0, amount),
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Unknown,
        modifiers,
    }
}

#[test]
fn orbit_pan_and_zoom_keep_hold_of_the_point_under_the_cursor() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 100,12,70,0,0");
    let place = window.place_of(PANE);
    let distance = window.camera().position.distance(PANE);

    window.drag([place, place + vec2(80.0, 30.0)], PointerButton::Primary, Modifiers::ALT);
    assert!(window.camera().yaw < -15.0 && (window.camera().position.distance(PANE) - distance).abs() < 0.1);
    assert!(window.place_of(PANE).distance(place) < 1.0);

    window.send([Event::PointerMoved(place), wheel(MouseWheelUnit::Line, 2.0, Modifiers::ALT)], Modifiers::ALT);
    assert!(
        (window.camera().position.distance(PANE) * 1.5625 - distance).abs() < 0.1
            && window.place_of(PANE).distance(place) < 1.0
    );

    let aside = place + vec2(-120.0, 50.0);
    assert!(window.drag([place, aside], PointerButton::Middle, Modifiers::NONE).place_of(PANE).distance(aside) < 1.0);
}

#[test]
fn a_double_click_flies_there_and_the_side_buttons_go_back_and_forward() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 100,12,140,0,0");
    let start = window.camera();
    let pos = window.place_of(PANE);
    let click = [true, false].map(|pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    });
    // Each queued event would get a frame of its own, too long apart for a double click.
    window.send([Event::PointerMoved(pos)], Modifiers::NONE);
    for _ in 0..2 {
        window.harness.input_mut().events.extend(click.clone());
        window.harness.step();
    }
    window.until(|workbench| (workbench.level.view.camera.position.distance(PANE) - 36.0).abs() < 0.01);

    let arrived = window.camera();
    assert_eq!(window.drag([pos; 2], PointerButton::Extra1, Modifiers::NONE).camera(), start);
    assert!(
        window.drag([pos; 2], PointerButton::Extra2, Modifiers::NONE).camera().position.distance(arrived.position)
            < 0.1
    );
}

#[test]
fn a_flick_on_a_trackpad_changes_the_speed_by_three_notches_at_most() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    let middle = window.harness.get_by_label("Picture").rect().center();
    window.send([Event::PointerMoved(middle)], Modifiers::NONE);
    for _ in 0..40 {
        window.harness.input_mut().events.push(wheel(MouseWheelUnit::Point, 180.0, Modifiers::NONE));
        window.harness.step();
    }
    assert!((window.workbench().store.settings().preferences.speed - 1.25f64.powi(3)).abs() < 1e-3);
}

#[test]
fn a_plan_after_an_overview_shows_the_level() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    let picture = window.tap(Key::Home).click("Plan view").picture();
    assert!(
        picture.pixels().filter(|pixel| pixel[0] > 150).count() > picture.pixels().count() / 8
            && window.shows("Cut at")
    );
}

#[test]
fn the_minimap_and_the_gizmo_move_the_camera() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 80,18,80,0,0");
    let plan = window.harness.get_by_label("Floor plan").rect();
    window.drag([plan.lerp_inside([0.75, 0.5]); 2], PointerButton::Primary, Modifiers::NONE);
    assert!(window.camera().position.abs_diff_eq(Vec3::new(220.0, 18.0, 80.0), 0.5));
    assert!(window.click("Look from +X").camera().forward().abs_diff_eq(Vec3::NEG_X, 1e-4));
    assert!(!window.tap(Key::M).shows("Floor plan"));
}

#[test]
fn a_background_is_panned_and_zoomed_without_leaving_its_camera() {
    let folder = tempfile::tempdir().unwrap();
    crate::tests::field_art::write_game(folder.path());
    let mut window = Window::open(&folder, "");
    let camera = window.camera();
    let corner = Vec3::new(100.0, 10.0, -200.0);
    let place = window.place_of(corner);
    window.send([Event::PointerMoved(place), wheel(MouseWheelUnit::Line, 3.0, Modifiers::NONE)], Modifiers::NONE);
    assert!(window.camera().fov < camera.fov / 1.8 && window.place_of(corner).distance(place) < 1.0);
    let aside = place + vec2(40.0, -30.0);
    assert!(
        window.drag([place, aside], PointerButton::Primary, Modifiers::NONE).place_of(corner).distance(aside) < 1.0
    );
    assert_eq!(window.camera().position, camera.position);
}
