//! Edit mode: drawing patrols.

use glam::vec3;

use super::placing::{OVER_THE_FLOOR, assert_near, folder_of};
use super::*;
use crate::formats::oni::objects::{Character, Details};
use crate::overlay::legend::PROBLEM;
use crate::scene::ThingKind;

const POINTS: [Vec3; 3] = [vec3(68.0, 0.0, 76.0), vec3(92.0, 0.0, 76.0), vec3(90.0, 0.0, 52.0)];
const GUARD: &str = "character:2";

/// Two rooms with no way between them, a guard, and flag 7.
fn barracks() -> TempDir {
    let mut draft = rooms(&[[0, 0], [1, 0]], &[]);
    let guard = Character { name: "sentry".into(), ..Character::default() };
    draft.add_object(vec3(30.0, 0.0, 30.0), 0.0, Details::Character(guard.into()));
    draft.add_object(vec3(70.0, 0.0, 50.0), 0.0, Details::Flag { bgra: [255; 4], id: 7, note: String::new() });
    folder_of(draft)
}

impl Window {
    fn select_key(&mut self, key: &str) -> &mut Self {
        let id = self.workbench().world().unwrap().find(&key.parse().unwrap()).unwrap();
        self.ask(SelectRequest::Only(Item::Thing(id)));
        self
    }

    /// The selected path's steps, each as its flag's id or else as its kind.
    fn patrol_steps(&mut self) -> String {
        let word = |step: &Value| step.member("FlagId").or(step.member("step")).unwrap().to_string().replace('"', "");
        Vec::from_iter(self.settled().selected_field("Points").items().iter().map(word)).join(" ")
    }

    fn red_pixels(&mut self) -> usize {
        self.picture().pixels().filter(|pixel| pixel.0[..3] == PROBLEM).count()
    }
}

#[test]
fn a_selected_character_gets_the_patrol_that_is_clicked() {
    for size in WIDE_AND_NARROW {
        let folder = barracks();
        let mut window = Window::editing(&folder, OVER_THE_FLOOR, size);
        window.select_key(GUARD).tab("Edit").click("Draw a patrol");
        for point in POINTS {
            window.put_at(point);
        }
        window.put_at(vec3(70.0, 6.0, 50.0)).put_at(POINTS[0]);
        assert_eq!((window.patrol_steps().as_str(), window.is_adding()), ("8 9 10 7 Loop", false));
        let path = window.selected_thing();
        assert_eq!((path.label.as_str(), window.count_of(ThingKind::Flag)), ("patrol_1", 4));
        for (index, point) in POINTS.into_iter().enumerate() {
            assert_near(path.route().unwrap().points[index], point);
        }
        assert_eq!(window.field(GUARD, "Job.Type"), "Patrol".into());
        assert_eq!(window.field(GUARD, "Job.PatrolPathId"), path.id.unwrap().into());

        window.tab("Edit").click("Add points to the patrol").click_twice_on(vec3(80.0, 0.0, 62.0));
        assert_eq!((window.patrol_steps().as_str(), window.is_adding()), ("8 9 10 7 11 Loop", false));

        window.select_key(GUARD).take_tool("Patrol").put_at(POINTS[1]).put_at(POINTS[2]).click("Loop").tap(Key::Enter);
        assert_eq!((window.patrol_steps().as_str(), window.is_adding()), ("9 10", false));
        assert_eq!(window.selected_thing().label, "patrol_2");
        assert_eq!(window.field(GUARD, "Job.PatrolPathId"), 2.into());
    }
}

#[test]
fn points_are_taken_back_one_by_one_and_cancelling_leaves_nothing() {
    for size in WIDE_AND_NARROW {
        let folder = barracks();
        let mut window = Window::editing(&folder, OVER_THE_FLOOR, size);
        let before = window.records().clone();
        window.select_key(GUARD).take_tool("Patrol").put_at(POINTS[0]).put_at(POINTS[1]).put_at(POINTS[2]);
        assert_eq!(window.click("Loop").tap(Key::Backspace).patrol_steps(), "8 9");
        assert_eq!(window.put_at(POINTS[2]).press(Modifiers::COMMAND, Key::Z).patrol_steps(), "8 9");
        window.tap(Key::Backspace).settled().click("Take back").settled();
        assert!(*window.records() == before && window.is_adding());

        assert_eq!(window.put_at(POINTS[2]).put_at(POINTS[1]).patrol_steps(), "8 9");
        assert_eq!(window.field(GUARD, "Job.Type"), "Patrol".into());
        window.click("Cancel").settled();
        assert!(*window.records() == before && !window.is_adding() && window.selected_thing().label == "sentry");
    }
}

#[test]
fn neither_a_reload_nor_escape_loses_a_point() {
    let folder = barracks();
    let mut window = Window::editing(&folder, OVER_THE_FLOOR, WIDE_AND_NARROW[0]);
    window.take_tool("Patrol").put_at(POINTS[0]).ask(Request::Reload);
    window.settled().put_at(POINTS[1]).tap(Key::Escape);
    assert_eq!((window.patrol_steps().as_str(), window.is_adding()), ("8 9 Loop", false));
    assert_eq!(window.field(GUARD, "Job.Type"), "None".into());
}

#[test]
fn a_leg_that_cannot_be_walked_is_red_before_the_click_and_while_its_flag_moves() {
    let folder = barracks();
    let mut window = Window::editing(&folder, "--camera 160,20,80,0,0 --plan=400", WIDE_AND_NARROW[0]);
    let [near, beyond] = [vec3(140.0, 0.0, 120.0), vec3(200.0, 0.0, 120.0)];
    window.select_key(GUARD).take_tool("Patrol").put_at(vec3(100.0, 0.0, 120.0));
    assert!(!window.hover_over(near).shows("cannot walk"));
    assert!(window.hover_over(beyond).shows("The AI cannot walk there: no chain of ghosts"));
    let path = window.put_at(near).click("Finish").workbench().selected_keys()[0].to_string();
    let flag = window.records().ids(crate::formats::fields::IdSpace::Flag).pop().unwrap().0;
    assert!(window.select_key(&flag.to_string()).red_pixels() == 0 && !window.shows("cannot walk"));

    window.ask(EditRequest::Preview(vec![Edit::of_field(flag.clone(), "Position", beyond)]));
    for selected in [&flag.to_string(), &path, GUARD] {
        assert!(window.select_key(selected).shows("The AI cannot walk to step 2 of patrol_1: no chain"), "{selected}");
        assert!(window.red_pixels() > 50, "{selected}");
    }
}
