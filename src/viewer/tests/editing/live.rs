//! The window shows each edit at once, and keeps all else as it was.

use std::sync::Arc;

use super::*;
use crate::edit::assign;
use crate::play::Fired;
use crate::scene::{ThingId, ThingKind, World};
use crate::tests::editing::records::key;

/// Looks at the place of the porter, character:51, who is not there at first.
const AT_THE_PORTER: &str = "--camera 20,14,150,180,0 --time 40";

impl Window {
    fn shown_world(&mut self) -> Arc<World> {
        self.workbench().world().unwrap().clone()
    }

    fn id_of(&mut self, text: &str) -> ThingId {
        self.shown_world().find(&key(text)).unwrap()
    }

    fn is_in_the_picture(&mut self, text: &str) -> bool {
        let id = self.id_of(text);
        self.workbench().level.document.as_ref().unwrap().frames().frame().visible.posed.includes(id)
    }

    fn legs_searched(&mut self) -> usize {
        let world = self.shown_world();
        self.workbench().simulation().unwrap().patrols(&world).legs.as_ref().unwrap().searches
    }
}

#[test]
fn entering_edit_mode_and_editing_keep_the_view_the_selection_and_the_firings() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, AT_THE_PORTER);
    let [console, door] = ["console:66", "door:65"].map(|text| window.id_of(text));
    window.ask(Request::Fire(Fired::Thing(console)));
    window.ask(SelectRequest::Only(Item::Thing(door)));
    let view = window.workbench().level.view.clone();

    window.start_editing();
    assert!(window.workbench().editor().unwrap().workshop.offers_every_class() && !window.shows("Reloaded"));
    // This gives every later thing another id.
    window.commit([Edit::Delete(key("character:46"))]);
    let moved_door = window.id_of("door:65");
    assert_ne!(moved_door, door);
    assert_eq!(window.selection(), Some(Item::Thing(moved_door)));
    let workbench = window.workbench();
    let simulation = workbench.simulation().unwrap();
    assert!(workbench.level.view == view);
    assert_eq!((simulation.tick(), simulation.firings().len()), (40, 1));
    assert_eq!(simulation.state()[moved_door].is_locked, Some(false));
}

#[test]
fn a_drag_uploads_no_quads_rebuilds_no_index_and_searches_only_its_own_legs() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--camera 0,60,40,0,-35 --time 0");
    window.start_editing();
    let before = window.shown_world();
    let uploader_of =
        |window: &mut Window| window.workbench().level.document.as_ref().unwrap().viewport.buffers.uploader().clone();
    let uploader = uploader_of(&mut window);
    let first = window.picture();
    for (thing, legs) in [("flag:53", 2), ("character:46", 0)] {
        for x in [4.0, 8.0, 12.0] {
            let picture = window.picture();
            let edit = Edit::of_field(key(thing), "Position", Value::list([x, 0.0, -55.0]));
            window.ask(EditRequest::Preview(vec![edit]));
            let world = window.shown_world();
            assert_eq!(world[window.id_of(thing)].position.x, x);
            assert!(window.picture() != picture && !window.workbench().loader.is_busy());
            assert!(Arc::ptr_eq(&uploader_of(&mut window), &uploader) && world.shares_quads_with(&before));
            assert!(Arc::ptr_eq(&world.derived.index, &before.derived.index));
            assert!(Arc::ptr_eq(&world.derived.patches, &before.derived.patches));
            assert_eq!(window.legs_searched(), legs);
        }
        window.ask(EditRequest::CancelPreview);
        assert!(window.picture() == first);
    }
}

#[test]
fn what_is_absent_or_only_a_marker_shows_and_can_be_clicked_while_editing() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, AT_THE_PORTER);
    let things = ["character:51", "flag:53", "path:58", "volume:62"];
    assert_eq!(things.map(|thing| window.is_in_the_picture(thing)), [false; 4]);
    window.start_editing();
    assert_eq!(things.map(|thing| window.is_in_the_picture(thing)), [true; 4]);
    window.click_on(Vec3::new(20.0, 9.0, 176.0), Modifiers::NONE);
    assert_eq!(window.workbench().selected_keys(), [key("character:51")]);

    for kind in [ThingKind::Sound, ThingKind::Particle] {
        window.commit([Edit::Add { kind, set: assign([("Position", "14 12 176".into())]) }]);
        let added = window.workbench().selected_keys()[0].to_string();
        assert!(added.starts_with(kind.name()) && window.is_in_the_picture(&added));
    }
    window.ask(EditRequest::ToggleMode);
    assert_eq!(things.map(|thing| window.is_in_the_picture(thing)), [false; 4]);
}

#[test]
fn a_quads_new_texture_and_flags_are_drawn_and_undone() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 80,18,80,0,0 --time 0");
    window.start_editing();
    window.ask(CLICK);
    let Some(Item::Quad(wall)) = window.selection() else { panic!("no quad was hit") };
    window.ask(SelectRequest::Nothing);
    let stored = window.picture();
    window.commit([Edit::of_field(Target::Quad(wall), "Texture", "ROOM1")]);
    let painted = window.picture();
    window.commit([Edit::of_field(Target::Quad(wall), "Flags", "Invisible")]);
    assert!(painted != stored && window.picture() != painted);
    window.ask(EditRequest::GoTo(1));
    assert!(window.picture() == painted);
    window.ask(EditRequest::GoTo(0));
    assert!(window.picture() == stored);
}

#[test]
fn the_check_follows_each_edit() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--time 0");
    window.start_editing();
    let problems = |window: &mut Window| {
        window.until(|workbench| is_idle(workbench) && workbench.level.tools.found.report.is_some());
        window.workbench().level.tools.found.report.as_ref().unwrap().value.entries().count()
    };
    window.click("Check").click("Check the level");
    let at_first = problems(&mut window);
    // The patrol has a step to this flag.
    window.commit([Edit::Delete(key("flag:53"))]);
    assert!(problems(&mut window) > at_first);
    window.ask(EditRequest::GoTo(0));
    assert_eq!(problems(&mut window), at_first);
}

#[test]
fn a_walker_stays_where_it_is_and_falls_once_its_floor_stops_nothing() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 40,18,40,0,0");
    window.start_editing();
    window.click("Walk");
    window.pass_ticks(30);
    let feet = |window: &mut Window| window.workbench().simulation().unwrap().player().unwrap().walker.feet;
    let standing = feet(&mut window);
    window.commit([Edit::Add { kind: ThingKind::Flag, set: Vec::new() }]);
    assert_eq!(feet(&mut window), standing);
    let floors = window.shown_world().quads_where(|quad| quad.plane.normal.y > 0.9);
    window.commit(floors.into_iter().map(|floor| Edit::of_field(Target::Quad(floor), "Flags", "NoCollision")));
    window.pass_ticks(20);
    assert!(feet(&mut window).y < standing.y - 1.0);
}
