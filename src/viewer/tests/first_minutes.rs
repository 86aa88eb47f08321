//! What a newcomer meets first: the hint, the help, the main overlays, and pointing at the picture.

use egui::{OutputCommand, vec2};

use super::*;

const CTRL: Modifiers = Modifiers { ctrl: true, ..Modifiers::COMMAND };
const AT_THE_WALL: &str = "--camera 60,18,80,0,0";
/// A point on the wall that is quad 4.
const ON_THE_WALL: Vec3 = Vec3::new(62.0, 18.0, 0.0);

fn at_both_sizes(view: &str, test: impl Fn(&mut Window, &TempDir)) {
    for size in WIDE_AND_NARROW {
        let folder = sample_folder();
        test(&mut Window::open_sized(folder.path(), Some(folder.path()), view, 1.0, size), &folder);
    }
}

impl Window {
    fn right_click(&mut self, point: Vec3) -> &mut Self {
        let place = self.place_of(point);
        self.drag([place; 2], PointerButton::Secondary, Modifiers::NONE)
    }
}

#[test]
fn a_left_drag_looks_and_the_hint_goes_for_good_once_it_has_been_followed() {
    at_both_sizes(AT_THE_WALL, |window, folder| {
        assert!(window.shows("W A S D: Move") || window.shows("Stick: Move"));
        let middle = window.harness.get_by_label("Picture").rect().center();
        window.drag([middle, middle + vec2(100.0, 0.0)], PointerButton::Primary, Modifiers::NONE);
        assert!((window.camera().yaw + 16.0).abs() < 0.01 && window.selection().is_none());
        assert!(window.shows("Drag: Look") && !window.tap(Key::W).shows("Drag: Look"));
        window.workbench().save();
        assert!(!Window::open(folder, "").shows("Drag: Look"));
    });
}

#[test]
fn the_help_has_topics_and_keys_as_they_are_printed() {
    at_both_sizes("", |window, _| {
        window.tap(Key::F1);
        assert!(window.shows("GO SOMEWHERE") && window.shows("Keys: [ ]") && window.shows("Keys: Esc"));
        assert!(!window.shows("Bracket") && !window.shows("YOUR OWN KEYS"));
        window.ask(Request::Bind { action: "show_octree", chord: "Semicolon".parse().ok() });
        assert!(window.shows("YOUR OWN KEYS") && window.shows("Keys: ;"));
    });
}

#[test]
fn door_ghost_stairs_and_bnv_lead_the_toolbar_the_keys_and_the_palette() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--time 0");
    let all = Show::DOOR | Show::GHOST | Show::STAIRS | Show::BNV;
    let ghosts = window.workbench().world().unwrap().census().with_flag(QuadFlags::GHOST);
    for size in WIDE_AND_NARROW {
        window.resize(size).tap(Key::Num1).tap(Key::Num2).tap(Key::Num3).tap(Key::Num4);
        assert_eq!(window.workbench().level.view.display.show, all);
        assert!(ghosts > 0 && window.shows(&format!("On: Ghosts {ghosts}")) && window.shows("On: Door frames"));

        window.click("Show ghosts").click("Show the ends of stairs").click("Show BNVs");
        assert!(!window.shows("On: Ghosts") && window.shows("On: Door frames"));
        window.press(CTRL, Key::P).type_in("Type a command", "door").tap(Key::Enter);
        assert!(window.workbench().level.view.display.show.is_empty() && !window.shows("On: "));
    }
}

#[test]
fn the_status_bar_gives_the_point_under_the_cursor() {
    for size in [WIDE_AND_NARROW[0], [640.0, 480.0]] {
        let folder = sample_folder();
        let mut window = Window::open(&folder, AT_THE_WALL);
        let place = window.click("Fold the panel").resize(size).place_of(ON_THE_WALL);
        assert!(window.send([Event::PointerMoved(place)], Modifiers::NONE).shows("cursor 62.0, 18.0, 0.0"), "{size:?}");
        assert!(!window.send([Event::PointerGone], Modifiers::NONE).shows("cursor "));
    }
}

#[test]
fn a_right_click_copies_the_point_goes_there_and_walks_from_there() {
    at_both_sizes(AT_THE_WALL, |window, _| {
        window.right_click(ON_THE_WALL).harness.get_by_label("Copy the point").click();
        window.harness.step();
        let copied = OutputCommand::CopyText("62.0, 18.0, 0.0".into());
        assert!(window.harness.output().platform_output.commands.contains(&copied));
        window.harness.run_steps(3);

        window.right_click(ON_THE_WALL).click("Go there").pass_ticks(60);
        assert!((window.camera().position.distance(ON_THE_WALL) - 36.0).abs() < 0.1);
        window.harness.run_steps(3);
        window.right_click(ON_THE_WALL).click("Walk from there");
        let feet = window.workbench().simulation().unwrap().player().unwrap().walker.feet;
        assert!(feet.distance(ON_THE_WALL.with_y(0.0)) < 8.0, "{feet}");
    });
}

#[test]
fn a_right_click_hides_and_isolates() {
    at_both_sizes(AT_THE_WALL, |window, _| {
        let left_out = |window: &mut Window| {
            let world = window.workbench().world().unwrap().clone();
            window.workbench().level.view.display.left_out(&world).quad_ids()
        };
        assert_eq!(left_out(window.right_click(ON_THE_WALL).click("Hide")), [QuadId(4)]);
        let all_but_one = left_out(window.click("Show all").right_click(ON_THE_WALL).click("Isolate"));
        assert!(all_but_one.len() == 39 && !all_but_one.contains(&QuadId(4)));
    });
}

#[test]
fn a_look_with_a_locked_pointer_opens_no_menu() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, AT_THE_WALL);
    let pos = window.place_of(ON_THE_WALL);
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Secondary, pressed, modifiers: Modifiers::NONE };
    window.harness.input_mut().events.extend([Event::PointerMoved(pos), button(true)]);
    window.harness.step();
    window.workbench().apply(SteerRequest::Look(Vec2::new(40.0, 0.0)).into());
    window.harness.input_mut().events.push(button(false));
    window.harness.run_steps(3);
    assert!(!window.shows("Copy the point"));
}

#[test]
fn the_inspector_never_covers_what_was_clicked_and_framing_uses_what_it_leaves() {
    at_both_sizes("--camera 60,18,150,0,0", |window, _| {
        let camera = window.click("Close the hint").camera();
        let picture = window.harness.get_by_label("Picture").rect();
        let place = picture.max - vec2(90.0, 230.0);
        window.drag([place; 2], PointerButton::Primary, Modifiers::NONE);
        let free = window.harness.get_by_label("Picture").rect();
        let clicked = window.workbench().level.selection.clicked_point.unwrap();
        assert!(!free.contains(place) && free.shrink(40.0).contains(window.place_of(clicked)));
        assert_eq!(window.camera(), camera);

        window.ask(SelectRequest::Only(Item::Quad(QuadId(16))));
        let pane = window.click("Frame").workbench().world().unwrap()[QuadId(16)].bounds();
        assert!(window.place_of(pane.centre()).distance(free.center()) < 1.5);
        assert!(pane.corners().into_iter().all(|corner| free.contains(window.place_of(corner))));
    });
}

#[test]
fn every_control_has_a_name_and_stays_within_the_window() {
    use egui::Role::{
        Button, CheckBox, ComboBox, Link, MultilineTextInput, RadioButton, Slider, SpinButton, TextInput,
    };
    use egui_kittest::kittest::NodeT;
    let roles = [Button, CheckBox, RadioButton, ComboBox, Slider, SpinButton, TextInput, MultilineTextInput, Link];
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--time 0");
    let mut faults = Vec::new();
    let mut look_over = |window: &Window, place: &str| {
        let screen = window.harness.ctx.content_rect();
        let controls: Vec<_> = window.harness.query_all_by(|node| roles.contains(&node.role())).collect();
        assert!(controls.len() > 10, "{place}");
        for control in controls {
            let name = control.accesskit_node().label().unwrap_or_default();
            if !name.chars().any(char::is_alphanumeric) || control.rect().right() > screen.right() {
                faults.push(format!("{place}: {:?} '{name}' at {}", control.accesskit_node().role(), control.rect()));
            }
        }
    };
    window.tap(Key::K);
    for size in WIDE_AND_NARROW {
        window.resize(size);
        for tab in ["Outliner", "Levels", "Display", "Play", "Check", "Places", "Textures", "Preferences"] {
            look_over(window.tab(tab), tab);
        }
        window.click("Fold the panel").ask(CLICK);
        look_over(&window, "the inspector");
        for command in ["open", "any size", "film", "wiki"] {
            window.press(CTRL, Key::P).type_in("Type a command", command).tap(Key::Enter);
            look_over(&window, command);
            window.tap(Key::Escape);
        }
        window.click("Select nothing");
    }
    assert_eq!(faults, Vec::<String>::new());
}

#[test]
fn a_right_click_on_a_shut_door_is_about_the_door() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--time 0 --camera -90,18,3,90,0");
    assert!(window.right_click(Vec3::new(-134.0, 18.0, 8.0)).click("Inspect").shows("Open it"));
}

#[test]
fn the_tour_faces_a_door_and_comes_back_from_a_plan_to_where_there_is_something_to_see() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--time 0");
    assert_eq!(window.tap(Key::X).camera().yaw, 0.0, "the start faces 18 degrees");
    window.workbench().level.view.camera.position = Vec3::new(0.0, 900.0, 60.0);
    assert!(window.tap(Key::Z).camera().position.y < 30.0);

    window.ask(SteerRequest::GoTo("38,18,99,18,0".into()));
    window.type_in("Search for anything", "kind:door").tap(Key::Enter);
    assert!(window.shows("Open it") && window.camera().forward().x < -0.9, "the first door is in a west wall");
}
