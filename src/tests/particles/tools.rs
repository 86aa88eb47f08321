//! Particles in picks, the inspector and checks, and in the built-in level.

use super::*;
use crate::analysis::check::ProblemKind;
use crate::analysis::describe;
use crate::frame::pick;
use crate::scene::{Item, Property};
use crate::tests::analysis::problems;

const FAULTY: &str = r#"
    [vent]
    texture = "NOWHERE"
    on.start = [{ do = { other = 20 } }, { do = { other = 20 } }]
    emitters = [{ class = "absent", rate = ["steady", [0.5]] }, { class = "vent", rate = [{ other = 4 }, []] }]
    [broken]
    life = nan
"#;

#[test]
fn a_click_takes_a_particle_that_is_plain_to_see_and_measuring_does_not() {
    for (alpha, more, is_first) in [(0.9, 0, true), (0.1, 0, false), (0.1, 1, false), (0.1, 3, true)] {
        let script = format!("func main {{\n{}}}", "particle puff create\n".repeat(more));
        let world = with_one(&format!("[puff]\ntexture = \"WHITE\"\nalpha = {alpha}"), "puff", &script);
        let frames = settled(&world, &view(&world, AT_THE_MIDDLE));
        let targets = pick::targets(&world, frames.frame(), Vec2::splat(0.5));
        let place = targets.iter().position(|hit| hit.item == Item::Thing(first(&world)));
        assert_eq!(place, Some(usize::from(!is_first)));
        assert!(matches!(frames.hits(Vec2::splat(0.5))[..], [pick::Hit { item: Item::Quad(_), .. }]));
    }
}

#[test]
fn the_inspector_says_what_a_particle_is_made_of_and_who_commands_it() {
    let words = |classes, class| {
        let world = with_one(classes, class, &format!("func main {{\n particle {class} do start\n}}"));
        let frames = settled(&world, &view(&world, "--time 0"));
        Property::outline(&describe::everything(frames.context(), Item::Thing(first(&world)))).join("\n")
    };
    let jet =
        ["Class: jet", "Live: 11", "Emitter 0: spark, 1 every", "spark: a sprite of WHITE", "main.bsl:2: particle jet"];
    assert_mentions(&words(JET, "jet"), &jet);
    let skipped = ["Skipped: 3", "action 20 (sound), 2 times", "emitter with rate 4"];
    assert_mentions(
        &words(FAULTY, "vent"),
        &[&skipped[..], &["class absent is in no file", "texture is in no"]].concat(),
    );
    assert_mentions(&words(FAULTY, "broken"), &["Live: 0", "Ended: one of its numbers is not finite"]);
}

#[test]
fn check_finds_what_particles_and_their_scripts_name_in_vain() {
    let mut draft = room(FAULTY);
    for class in ["vent", "broken", "typo"] {
        place(&mut draft, class, Vec3::ZERO);
    }
    let world = scripted(
        &draft.finish().unwrap(),
        "func main { particle vent start\n particle Vent start\n particle vent strat }",
    );
    assert_eq!(world.load.warnings, ["missing classes of particles: absent, typo"]);
    let problems = problems(&world);
    let said = |kind| String::from_iter(problems.iter().filter(|own| own.kind == kind).map(|own| &*own.message));
    assert_mentions(&said(ProblemKind::MissingClass), &["class absent, named by the class vent,", "class typo is"]);
    assert_mentions(&said(ProblemKind::MissingTexture), &["NOWHERE, named by the class vent,", "1 particle: vent."]);
    assert_mentions(&said(ProblemKind::ScriptSlip), &["main.bsl:3", "so it does nothing"]);
    assert_eq!(said(ProblemKind::ScriptSlip).matches("does nothing").count(), 1);
    assert_mentions(&said(ProblemKind::EffectEnds), &["broken", "not finite"]);
    assert!(said(ProblemKind::ScriptMissingName).ends_with("the level has no particle Vent."));
    assert_eq!(said(ProblemKind::ScriptMissingName).matches("no particle").count(), 1);
    assert_eq!(said(ProblemKind::UnresolvedLink), "");
}

#[test]
fn the_built_in_lock_light_turns_green_with_its_console() {
    let world = built_in();
    let mut frames = settled(&world, &view(&world, "--camera -24,24,120,180,0"));
    let colour = |frames: &TestFrames| frames.frame().visible.particles.flares[0].colours[0];
    let [red, green, ..] = colour(&frames);
    assert!(red > green);
    let console = world.things_with(ThingKind::Console, None)[0];
    frames.still.simulation.fire(&world, crate::play::Fired::Thing(console)).unwrap();
    frames.builder.build(frames.still.input(), crate::frame::Pace::Live);
    let [red, green, ..] = colour(&frames);
    assert!(green > red);
}
