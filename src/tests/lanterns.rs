//! The built-in level's cutscene, played from its files.

use glam::{Vec2, Vec3Swizzles};

use super::kit::*;
use crate::play::cutscene::timeline::Timeline;
use crate::scene::{Ray, World};

fn timeline(world: &std::sync::Arc<World>) -> Timeline {
    settled(world, &view(world, "--play lanterns")).still.simulation.timeline(world)
}

#[test]
fn it_is_the_only_cutscene_and_lasts_twenty_seconds_without_a_warning() {
    let world = built_in();
    assert_eq!(world.scripts().unwrap().cutscenes(), ["lanterns"]);
    let Timeline { ticks, warnings, .. } = timeline(&world);
    assert!((1140..1320).contains(&ticks), "{ticks}");
    assert!(warnings.is_empty() && world.load.warnings.is_empty());
}

#[test]
fn its_camera_goes_through_nothing() {
    let world = built_in();
    let cameras = timeline(&world).cameras;
    let steps = cameras.array_windows().map(|[(_, from), (_, to)]| (from.position, to.position - from.position));
    // A longer step is a cut.
    let moves = Vec::from_iter(steps.filter(|(_, step)| (1e-3..5.0).contains(&step.length())));
    assert!(moves.len() > 1000);
    for (from, step) in moves {
        let ahead = Ray::new(from, step.normalize(), step.length() + 2.0);
        assert_eq!(world.first_hit(&ahead, |_, quad| quad.is_scenery() && quad.object.is_none()), None, "{from}");
    }
}

#[test]
fn its_figures_meet_at_the_pond_and_it_leaves_the_screen_clear() {
    let world = built_in();
    let at = |tick: u32| settled(&world, &view(&world, &format!("--play lanterns --time {tick}")));
    let meeting = at(640);
    let screen = meeting.still.simulation.screen();
    assert!(screen.subtitle.unwrap().contains("just in time") && screen.portraits.len() == 1);
    for (name, place) in [("lamplighter", Vec2::new(-12.0, 46.0)), ("guest", Vec2::new(12.0, 46.0))] {
        let id = thing_labelled(&world, crate::scene::ThingKind::Character, name);
        let moved = meeting.state()[id].animation.moved_by.unwrap();
        let feet = moved.transform_point3(world[id].position);
        assert!(feet.xz().distance(place) < 3.0, "{name} is at {feet}");
    }
    let last = at(timeline(&world).ticks).still.simulation.screen();
    assert!(last.fade == 0.0 && last.letterbox == 0.0 && last.portraits.is_empty() && last.subtitle.is_none());
}
