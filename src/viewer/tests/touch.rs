//! A phone: its layout, and moving by touch.

use egui::{Rect, TouchDeviceId, TouchId, TouchPhase, vec2};

use super::*;

const PHONE: [f32; 2] = WIDE_AND_NARROW[1];

impl Window {
    /// Sends a finger's event as egui-winit does, for which the first finger is also the pointer.
    pub(super) fn finger(&mut self, id: u64, phase: TouchPhase, pos: Pos2) -> &mut Self {
        let touch = Event::Touch { device_id: TouchDeviceId(0), id: TouchId(id), phase, pos, force: None };
        let button =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        let as_pointer = match phase {
            _ if id > 0 => vec![],
            TouchPhase::Start => vec![Event::PointerMoved(pos), button(true)],
            TouchPhase::Move => vec![Event::PointerMoved(pos)],
            TouchPhase::End | TouchPhase::Cancel => vec![button(false), Event::PointerGone],
        };
        self.harness.input_mut().events.extend([touch].into_iter().chain(as_pointer));
        self.harness.step();
        self
    }

    fn rect_of(&self, label: &str) -> Rect {
        self.harness.get_by_label(label).rect()
    }
}

fn phone(folder: &TempDir, view: &str) -> Window {
    Window::open_sized(folder.path(), Some(folder.path()), view, 1.0, PHONE)
}

#[test]
fn the_picture_comes_first_and_nothing_runs_off_the_edge() {
    let home = tempfile::tempdir().unwrap();
    for size in [PHONE, [320.0, 568.0], [720.0, 390.0]] {
        let mut window = Window::open_sized(home.path(), None, "--time 0", 1.0, size);
        let screen = window.harness.ctx.content_rect();
        assert!(window.rect_of("Picture").area() > 0.7 * screen.area(), "{size:?}");
        let names = ["Menu", "Show door frames", "Show BNVs", "Save a screenshot", "Outliner", "Preferences"];
        let places = names.map(|name| window.rect_of(name).shrink(0.5));
        for (index, place) in places.iter().enumerate() {
            assert!(screen.contains_rect(*place), "{} at {size:?}", names[index]);
            assert!(places[..index].iter().all(|other| !other.intersects(*place)), "{} at {size:?}", names[index]);
        }
        window.tap(Key::F1);
        let rows: Vec<Rect> = window.harness.get_all_by_label_contains("Fly").map(|row| row.rect()).collect();
        assert!(rows.len() > 3 && rows.iter().all(|row| screen.x_range().contains(row.right())), "{size:?}");
    }
}

#[test]
fn a_sheet_holds_a_tab_or_the_inspector_and_leaves_the_picture_its_size() {
    let folder = sample_folder();
    let mut window = phone(&folder, AT_THE_GLASS);
    let pixels = window.workbench().canvas.pixels;
    let whole = window.rect_of("Picture");
    window.click("Outliner").type_in("Search for anything", "glass").click("Next");
    assert!(window.shows("Outliner tab") && window.selection().is_some(), "the list stays while one goes through it");
    assert_eq!((window.rect_of("Picture").width(), window.workbench().canvas.pixels), (whole.width(), pixels));

    window.click("Inspect the selection");
    assert!(window.shows("Copy as text") && !window.shows("Outliner tab"));
    window.click("Select nothing").click("Display").ask(SelectRequest::Only(Item::Quad(QuadId(4))));
    assert!(window.shows("Copy as text") && !window.shows("Display tab"));
    assert_eq!(window.click("Select nothing").rect_of("Picture"), whole);
}

#[test]
fn hidden_panels_come_back_without_a_keyboard() {
    let folder = sample_folder();
    let mut window = phone(&folder, "");
    window.click("Menu").click("View").click_row("Hide the panels");
    assert!(!window.shows("Outliner") && window.click("Show the panels").shows("Outliner"));

    window.resize(WIDE_AND_NARROW[0]).send([Event::PointerMoved(Pos2::new(600.0, 400.0))], Modifiers::NONE).tap(Key::H);
    assert!(!window.shows("Show the panels"), "a mouse user keeps a clean view");
    window.send([Event::PointerMoved(Pos2::new(600.0, 30.0))], Modifiers::NONE);
    assert!(window.click("Show the panels").shows("Outliner"));
}

#[test]
fn a_drag_turns_the_view_even_after_a_rest() {
    for size in WIDE_AND_NARROW {
        let folder = sample_folder();
        let mut window = Window::open_sized(folder.path(), Some(folder.path()), AT_THE_GLASS, 1.0, size);
        let start = window.rect_of("Picture").center();
        window.finger(0, TouchPhase::Start, start).harness.run_steps(12);
        assert!(window.shows("Walk from there"), "a long touch opens the menu");
        window.finger(0, TouchPhase::Move, start + vec2(100.0, 0.0)).finger(
            0,
            TouchPhase::End,
            start + vec2(100.0, 0.0),
        );
        window.harness.run_steps(2);
        assert!((window.camera().yaw - 16.0).abs() < 0.01 && window.selection().is_none() && !window.shows("Go there"));
    }
}

#[test]
fn one_thumb_walks_and_jumps_while_the_other_looks() {
    let folder = sample_folder();
    let mut window = phone(&folder, "--camera 20,18,80,-90,0");
    let feet = |window: &mut Window| window.workbench().simulation().unwrap().player().unwrap().walker.feet;
    window.click("Walk");
    let stick = window.rect_of("Stick for moving").center();
    let before = feet(&mut window);
    window.finger(0, TouchPhase::Start, stick).finger(0, TouchPhase::Move, stick - vec2(0.0, 60.0)).pass_ticks(20);
    let walked = feet(&mut window) - before;
    assert!(walked.x > 10.0 && walked.z.abs() < 0.01, "{walked}");

    let middle = window.rect_of("Picture").center();
    window.finger(1, TouchPhase::Start, middle).finger(1, TouchPhase::Move, middle + vec2(50.0, 0.0));
    assert!((window.camera().yaw + 82.0).abs() < 0.01, "the stick's finger makes no pinch");
    let jump = window.rect_of("Jump").center();
    window.finger(1, TouchPhase::End, middle).finger(2, TouchPhase::Start, jump).pass_ticks(6);
    assert!(feet(&mut window).y > before.y + 1.0);

    window.finger(2, TouchPhase::End, jump).finger(0, TouchPhase::Cancel, stick).pass_ticks(120);
    let at_rest = feet(&mut window);
    window.pass_ticks(20);
    assert!(feet(&mut window) == at_rest && window.selection().is_none());
}

#[test]
fn two_fingers_pinch_towards_what_is_between_them() {
    let folder = sample_folder();
    let mut window = phone(&folder, "--camera 60,18,80,0,0");
    let middle = window.rect_of("Picture").center();
    let [near, far] = [vec2(30.0, 0.0), vec2(60.0, 0.0)];
    window.finger(0, TouchPhase::Start, middle - near).finger(1, TouchPhase::Start, middle + near);
    window.finger(0, TouchPhase::Move, middle - far).finger(1, TouchPhase::Move, middle + far);
    let camera = window.camera();
    assert!(camera.yaw == 0.0 && camera.position.abs_diff_eq(Vec3::new(60.0, 18.0, 40.0), 1.5), "{camera:?}");
}

#[test]
fn the_stick_stays_while_the_bar_of_alerts_shows() {
    let folder = sample_folder();
    let mut window = phone(&folder, "--camera 20,18,80,-90,0 --hide quad:4");
    let stick = window.rect_of("Stick for moving").center();
    window.finger(0, TouchPhase::Start, stick).finger(0, TouchPhase::Move, stick - vec2(0.0, 60.0)).pass_ticks(20);
    assert!(window.shows("Show all") && window.camera().position.x > 30.0);
}

#[test]
fn the_scripts_and_a_tab_take_each_others_place() {
    let home = tempfile::tempdir().unwrap();
    for size in [PHONE, [720.0, 390.0]] {
        let mut window = Window::open_sized(home.path(), None, "--time 0", 1.0, size);
        window.click("Display").click("Menu").click("View").click_row("Read the scripts");
        assert!(window.shows("Close the scripts") && !window.shows("Display tab"), "{size:?}");
        assert!(window.click("Display").shows("Display tab") && !window.shows("Close the scripts"), "{size:?}");
    }
}

#[test]
fn a_tablets_keyboard_leaves_the_layout_and_the_focus_alone() {
    let folder = sample_folder();
    let mut window = Window::open_sized(folder.path(), Some(folder.path()), "", 1.0, [1024.0, 700.0]);
    window.click("Places").type_in("X, Y, Z or a copied view", "1").resize([1024.0, 330.0]);
    assert!(window.harness.get_by_label("X, Y, Z or a copied view").is_focused() && !window.shows("Menu"));
}

#[test]
fn a_plans_scale_bar_stands_above_the_stick_and_the_sheet() {
    let folder = sample_folder();
    let mut window = phone(&folder, "--plan");
    let bottom = window.click("Close the hint").rect_of("Picture").bottom();
    let stick_height = bottom - window.rect_of("Stick for moving").top();
    assert_eq!(window.workbench().canvas.card_inset.y, stick_height as u32);
    let canvas = &window.click("Display").workbench().canvas;
    assert_eq!(canvas.card_inset.y, canvas.pixels.y - canvas.uncovered.end.y);
}
