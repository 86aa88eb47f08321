//! What a click on the picture selects.

use super::*;
use crate::scene::{Surface, ThingId, ThingKind};

impl Window {
    fn clicked_point(&mut self) -> Option<Vec3> {
        self.workbench().level.selection.clicked_point
    }

    fn is_opening(&mut self, door: ThingId) -> bool {
        self.workbench().simulation().unwrap().is_opening(door)
    }

    /// Clicks where a point of the world shows, whatever panel the last click has opened over it.
    fn pick_at(&mut self, point: Vec3, adds: bool) -> Option<Item> {
        let frame = self.workbench().level.document.as_ref().unwrap().frames().frame();
        let at = frame.visible.projection.fraction_of(point).unwrap();
        self.ask(Request::Click { at, adds });
        self.selection()
    }
}

#[test]
fn a_door_is_selected_then_opened_and_then_stepped_through() {
    let world = built_in();
    let door = world.things_with(ThingKind::Door, Some(1))[0];
    let on_the_door = Vec3::new(-135.0, 20.0, 4.0);
    for size in WIDE_AND_NARROW {
        let home = tempfile::tempdir().unwrap();
        let mut window = Window::court(&home, "--camera -90,18,3,90,0 --time 0 --show door");
        window.resize(size);
        assert_eq!(window.click_on(on_the_door, Modifiers::NONE).selection(), Some(Item::Thing(door)));
        assert!(!window.is_opening(door) && window.clicked_point().unwrap().distance(on_the_door) < 2.0);

        assert_eq!(window.pick_at(on_the_door, false), Some(Item::Thing(door)));
        window.pass_ticks(90);
        assert!(window.is_opening(door));

        let [leaf, frame, behind] = [(); 3].map(|()| window.pick_at(on_the_door, false).unwrap());
        assert!(matches!(leaf, Item::Quad(id) if world.owner_of(id) == Some(door) && world[id].is_drawn()));
        assert!(matches!(frame, Item::Quad(id) if world[id].is(Surface::DOOR_FRAME)));
        assert!(world.bounds_of(behind).max.x < -140.0 && window.clicked_point().unwrap().x < -140.0);
        assert!(window.is_opening(door));
    }
}

#[test]
fn a_click_prefers_the_wall_to_a_ghost_and_repeats_come_round() {
    let folder = tempfile::tempdir().unwrap();
    let mut draft = draft();
    panel(&mut draft, Vec3::Z * -30.0, 100.0, GREY, NO_FLAGS);
    for z in [0.0, -10.0] {
        panel(&mut draft, Vec3::Z * z, 6.0, GREY, QuadFlags::GHOST);
    }
    write_files(&draft.finish().unwrap(), folder.path());
    let mut window = Window::open(&folder, "--camera 0,0,40,0,0 --show ghost");
    let quad = |index| Some(Item::Quad(QuadId(index)));
    for size in WIDE_AND_NARROW {
        window.resize(size).ask(SelectRequest::Nothing);
        for (index, z) in [(0, -30.0), (1, 0.0), (2, -10.0), (0, -30.0), (1, 0.0)] {
            assert_eq!(window.pick_at(Vec3::X, false), quad(index));
            assert!((window.clicked_point().unwrap().z - z).abs() < 0.01);
        }
        window.ask(SelectRequest::Nothing);
        assert_eq!(window.click_on(Vec3::new(6.0, -1.0, 0.0), Modifiers::NONE).selection(), quad(1));
    }
}

#[test]
fn the_clicked_point_is_always_on_the_current_item() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 104,10,60,0,0");
    let [first, second] = [100.0, 104.0].map(|x| Vec3::new(x, 10.0, 40.0));
    window.pick_at(first, false);
    window.pick_at(second, true);
    assert!(window.clicked_point().unwrap().distance(second) < 0.01);
    window.pick_at(second, true);
    assert_eq!((window.selection(), window.clicked_point()), (Some(Item::Quad(QuadId(15))), None));
}

#[test]
fn a_plan_selects_a_bnv_and_then_its_floor() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 200,18,60,0,0 --plan=300 --show bnv");
    let floor = Vec3::new(200.0, 0.0, 40.0);
    for size in WIDE_AND_NARROW {
        window.resize(size).ask(SelectRequest::Nothing);
        assert_eq!(window.click_on(floor, Modifiers::NONE).selection(), Some(Item::Volume(crate::scene::VolumeId(1))));
        assert_eq!(window.pick_at(floor, false), Some(Item::Quad(QuadId(9))));
    }
}
