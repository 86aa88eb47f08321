//! Edit mode in an actor file and in a field.

use egui::vec2;
use glam::{Quat, vec3};

use super::*;
use crate::formats::ati::Block;
use crate::scene::thing::LightArrow;
use crate::scene::{Camera, Thing};
use crate::support::text::decimals;
use crate::tests::actors::{document, floats, group, labelled, value};
use crate::tests::field_art::write_game;
use crate::tests::fields::plain_field;

const FAR: Vec3 = vec3(-3100.0, 88.0, 2900.0);
const GATE: &str = "actor:7";
const HERO: &str = "model:0";
const LIGHT: &str = "lights.0.direction";

fn editing(folder: &TempDir, view: &str, key: &str) -> Window {
    let home = folder.path().join("home");
    let mut window = Window::open_sized(&home, Some(folder.path()), view, 1.0, [1400.0, 900.0]);
    let layout =
        crate::viewer::settings::WindowLayout { shows_hint: false, ..window.workbench().store.settings().layout };
    window.ask(Request::SetLayout(layout));
    window.start_editing();
    window.inspect(&[key]);
    window
}

fn looking_at(point: Vec3, from: Vec3) -> String {
    format!("--camera={} --time 0", decimals(Camera::looking_along(point + from, -from).to_array(), ","))
}

/// The selected actor has only these blocks besides its `POS`. A second one stands beside it, and targets the ID 7.
fn actor_window(blocks: Vec<Block>, key: &str) -> (Window, TempDir) {
    let actor = |at: Vec3, blocks| labelled("ACTOR", "Gate.atr", [blocks, vec![floats("POS", at.into())]].concat());
    let switch = vec![value("ID", 5, &[9]), group("LINK", vec![value("TARGETID", 5, &[7])])];
    let folder = tempfile::tempdir().unwrap();
    let file = document(vec![actor(FAR, blocks), actor(FAR + Vec3::NEG_X * 30.0, switch)]);
    std::fs::write(folder.path().join("level.ati"), file.to_bytes().unwrap()).unwrap();
    (editing(&folder, &looking_at(FAR, vec3(12.0, 22.0, 40.0)), key), folder)
}

fn gate_window() -> (Window, TempDir) {
    let variables = group("ACTOR_VARIABLES", vec![value("W_SP", 5, &[3])]);
    let pose = [floats("ROT", [0.0, 30.0, 0.0]), floats("SCALE", [6.0, 4.0, 2.0])];
    actor_window([&[value("ID", 5, &[7]), variables], &pose[..]].concat(), GATE)
}

/// A pawn, or a model from files.
fn field_window(has_models: bool, options: &str) -> (Window, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    if has_models {
        write_game(folder.path());
    } else {
        std::fs::write(folder.path().join("room"), plain_field()).unwrap();
    }
    let view = looking_at(vec3(100.0, 120.0, -200.0), vec3(500.0, 300.0, 900.0));
    (editing(&folder, &format!("{view} {options}"), HERO), folder)
}

impl Window {
    #[track_caller]
    fn inspected(&mut self) -> Thing {
        let Some(Item::Thing(id)) = self.selection() else { panic!("no thing is selected") };
        self.workbench().world().unwrap()[id].clone()
    }

    #[track_caller]
    fn pull_handle(&mut self, name: &str, way: egui::Vec2) -> &mut Self {
        let from = self.handle(name);
        self.pull(from, from + way);
        self
    }

    fn vector(&mut self, key: &str, name: &str) -> Vec3 {
        self.field(key, name).to_vector().unwrap()
    }

    fn light_arrow(&mut self) -> LightArrow {
        self.inspected().light_arrows()[0]
    }

    fn is_unedited(&mut self) -> bool {
        let editor = self.workbench().level.editor.as_ref().unwrap();
        editor.records() == editor.history.stored() && editor.shown == *editor.records()
    }
}

#[test]
fn an_actor_is_moved_turned_and_scaled_by_its_handles() {
    let (mut window, _folder) = gate_window();
    let way = window.place_of(FAR + Vec3::X * 5.0) - window.place_of(FAR);
    let position = window.pull_handle("move along X", way).vector(GATE, "POS");
    assert!((position.x - FAR.x - 5.0).abs() < 0.6 && position.with_x(FAR.x) == FAR, "{position}");
    assert!(window.inspected().bounds.centre().distance(position) < 0.01);

    let angles = window.pull_handle("turn about Y", vec2(-50.0, 0.0)).vector(GATE, "ROT");
    assert!(angles.with_y(0.0) == Vec3::ZERO && (angles.y - 30.0).abs() > 10.0, "{angles}");
    assert!(window.inspected().orientation.angle_between(Quat::from_rotation_y(angles.y.to_radians())) < 0.01);

    let scale = window.pull_handle("face +Y", vec2(0.0, -40.0)).vector(GATE, "SCALE");
    assert!(scale.y > 6.0 && (scale.x, scale.z) == (6.0, 2.0), "{scale}");
    assert!((window.inspected().bounds.size().y - scale.y).abs() < 0.01);
    assert_eq!((window.vector(GATE, "POS"), window.step_titles().len()), (position, 3));

    window.ask(EditRequest::GoTo(0));
    assert!(window.is_unedited() && window.inspected().position == FAR);
}

#[test]
fn in_a_level_view_an_actor_stays_under_the_pointer_and_at_its_depth() {
    let (mut window, _folder) = gate_window();
    window.workbench().level.view.camera = Camera::looking_along(FAR + vec3(2.0, -3.0, 50.0), Vec3::NEG_Z);
    window.harness.run_steps(3);
    let goal = FAR + vec3(-7.0, 4.0, 0.0);
    let way = window.place_of(goal) - window.place_of(FAR);
    let position = window.pull_handle("move along the floor", way).vector(GATE, "POS");
    assert!(position.distance(goal) < 0.2 && position.z == FAR.z, "{position}");
}

#[test]
fn an_actor_that_has_only_a_place_has_handles_and_stays_selected() {
    let (mut window, _folder) = actor_window(Vec::new(), "actor:gate.atr@-3100,88,2900");
    window.pull_handle("move along X", vec2(60.0, 0.0)).pull_handle("face +Y", vec2(0.0, -40.0));
    let actor = window.inspected();
    assert!(actor.position.x > FAR.x + 1.0 && actor.bounds.size().y > 2.0, "{actor:?}");
}

#[test]
fn an_actor_is_copied_to_beside_itself_and_deleted() {
    let (mut window, _folder) = gate_window();
    let original = window.inspected();
    let copy = window.click("Duplicate").inspected();
    assert!(copy.id == Some(10) && copy.position.distance(original.position) > 4.0, "{copy:?}");
    assert_eq!(window.field("actor:10", "ACTOR_VARIABLES.W_SP"), 3.into());
    window.inspect(&[GATE]).click("Delete");
    let ids = Vec::from_iter(window.workbench().world().unwrap().things.iter().map(|thing| thing.id));
    assert_eq!((ids, window.selection()), (vec![Some(9), Some(10)], None));
}

#[test]
fn an_actors_values_are_typed_and_it_stays_selected_under_a_new_id() {
    let (mut window, _folder) = gate_window();
    window.fill_in("ACTOR_VARIABLES.W_SP", "70000");
    assert_eq!(window.field(GATE, "ACTOR_VARIABLES.W_SP"), 70_000.into());
    assert_eq!(window.fill_in("ID", "300").inspected().id, Some(300));
}

#[test]
fn a_lights_arrow_follows_the_pointer_under_either_mapping() {
    for (has_models, options) in [(false, ""), (true, "--light-axes early")] {
        let (mut window, _folder) = field_window(has_models, options);
        let (old, camera) = (window.light_arrow(), window.camera());
        let from = window.handle("aim light 0");
        assert!(from.distance(window.place_of(old.at(old.to_tail))) < 1.0);
        let to = window.place_of(old.chest) + vec2(40.0, -25.0);
        window.hold_through(&[from, from.lerp(to, 0.5), to]);
        assert!(window.handle("aim light 0").distance(to) < 1.5 && window.step_titles().is_empty());
        window.let_go_at(to);

        let new = window.light_arrow();
        assert!(window.place_of(new.at(new.to_tail)).distance(to) < 1.5 && window.camera() == camera);
        assert!((window.vector(HERO, LIGHT).length() - 4096.0).abs() < 1.0);
        assert_eq!(window.step_titles(), ["Aim light 0 of 0 hero"]);

        let depth = |arrow: LightArrow| arrow.towards.dot((arrow.chest - camera.position).normalize());
        window.drag([to, to + vec2(8.0, 0.0)], PointerButton::Primary, Modifiers::SHIFT);
        assert!(depth(new) * depth(window.light_arrow()) < -0.3);
    }
}

#[test]
fn an_arrow_can_be_held_by_its_shaft() {
    let (mut window, _folder) = field_window(false, "");
    let middle = |arrow: LightArrow| arrow.at(arrow.to_head.midpoint(arrow.to_tail));
    let old = window.light_arrow();
    let [from, to] = [window.place_of(middle(old)), window.place_of(old.chest) + vec2(-30.0, -20.0)];
    window.pull(from, to);
    let new = window.light_arrow();
    assert!(window.place_of(middle(new)).distance(to) < 4.0);
}

#[test]
fn a_click_on_a_light_and_a_cancelled_drag_change_nothing() {
    let (mut window, _folder) = field_window(false, "");
    let (from, camera) = (window.handle("aim light 0"), window.camera());
    let to = from + vec2(60.0, 40.0);
    assert!(window.drag([from; 2], PointerButton::Primary, Modifiers::NONE).is_unedited());
    assert!(!window.hold_through(&[from, to]).is_unedited());
    window.tap(Key::Escape).send([Event::PointerMoved(to + vec2(20.0, 0.0))], Modifiers::NONE).let_go_at(to);
    assert!(window.is_unedited() && window.selection().is_some() && window.camera() == camera);
    window.ask(EditRequest::ToggleMode);
    assert!(!window.shows("Handle: aim light"));
}

#[test]
fn a_models_fields_are_typed_and_a_new_animation_is_read_from_its_file() {
    let (mut window, _folder) = field_window(true, "");
    let height = window.inspected().bounds.size().y;
    let model = window.fill_in("scale", "512").fill_in("ambient", "1 2 3").inspected();
    assert!((model.bounds.size().y - height / 2.0).abs() < 0.01 && model.lamps().unwrap().ambient == [1, 2, 3]);

    window.commit([Edit::of_field(HERO.parse::<Target>().unwrap(), "animations", Value::list(["WAVE"]))]);
    let acts = window.inspected().rig.acts;
    let world = window.workbench().world().unwrap();
    assert_eq!(Vec::from_iter(acts.iter().map(|&act| world[act].name.as_str())), ["wave"]);
}
