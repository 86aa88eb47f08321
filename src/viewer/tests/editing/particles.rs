//! Particles in the window: commanded, placed, moved and reloaded.

use super::*;
use crate::edit::assign;
use crate::scene::ThingKind;
use crate::tests::editing::records::key;
use crate::tests::particles::{AT_THE_MIDDLE, JET, place, room};

fn write_room(folder: &TempDir, classes: &str, has_record: bool) {
    let mut draft = room(classes);
    if has_record {
        place(&mut draft, "jet", Vec3::ZERO);
    }
    write_files(&draft.finish().unwrap(), folder.path());
}

fn sprites(workbench: &Workbench) -> Vec<Vec3> {
    let particles = &workbench.level.document.as_ref().unwrap().frames().frame().visible.particles;
    particles.sprites.iter().map(|sprite| sprite.corners[0].midpoint(sprite.corners[2])).collect()
}

#[test]
fn a_click_selects_an_effect_its_buttons_command_it_and_a_saved_class_shows() {
    let folder = tempfile::tempdir().unwrap();
    write_room(&folder, JET, true);
    let mut window = Window::open(&folder, &format!("{AT_THE_MIDDLE} --time 30"));
    window.click_on(Vec3::Y * 5.0, Modifiers::NONE);
    assert!(window.shows("jet") && window.shows("Live"));
    for (button, expected) in [("stop", 0), ("start", 10), ("create", 20)] {
        window.click(button).pass_ticks(12);
        window.until(|workbench| sprites(workbench).len() == expected);
    }
    write_room(&folder, &JET.replace("life = 0.1667", "life = 0.05"), true);
    window.until(|workbench| sprites(workbench).len() == 3);
}

#[test]
fn a_new_particle_plays_and_follows_its_record() {
    let folder = tempfile::tempdir().unwrap();
    write_room(&folder, JET, false);
    let mut window = Window::open(&folder, &format!("{AT_THE_MIDDLE} --time 9000"));
    window.start_editing();
    window.commit([Edit::Add { kind: ThingKind::Particle, set: assign([("Class", "jet".into())]) }]);
    window.until(|workbench| sprites(workbench).len() == 10);
    assert!(window.shows("Resume"), "a level in which only particles move has a clock");
    let target = Target::from(key("particle:1"));
    window.commit([Edit::Change { target, set: assign([("Position", (Vec3::X * 8.0).into())]) }]);
    window.until(|workbench| sprites(workbench).iter().filter(|sprite| (sprite.x - 8.0).abs() < 0.01).count() == 10);
}
