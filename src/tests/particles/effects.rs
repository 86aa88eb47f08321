//! How effects run: in time, under commands, against walls and limits, and from moving objects.

use glam::Affine3A;

use super::*;
use crate::formats::oni::particle::{ParticleEvent, ParticleRecord, ParticleVerb};
use crate::play::particles::{EffectFault, Patience};
use crate::play::{Fired, InputAction, Simulation};

fn live(world: &Arc<World>, options: &str) -> usize {
    positions(world, options).len()
}

fn kept_live(world: &World, simulation: &Simulation) -> usize {
    let source = EffectSource::of(world, simulation.state(), first(world)).unwrap();
    simulation.effects().seek(&source, simulation.tick(), &mut Patience::Endless).0.live()
}

#[test]
fn an_effect_is_under_way_at_every_tick() {
    let world = with_one(JET, "jet", "func main { }");
    for tick in [0, 1, 17_999, 18_000, u32::MAX] {
        let found = positions(&world, &format!("--time {tick}"));
        assert_eq!(found.len(), 11, "{tick}");
        assert_near(found[1], Vec3::Y * 9.0);
    }
}

#[test]
fn commands_count_in_their_order_and_act_on_the_newest_particle() {
    for (commands, expected) in [
        ("stop", 1),
        ("do stop; start", 11),
        ("start; do stop", 1),
        ("kill; start", 0),
        ("kill; create", 11),
        ("create", 22),
        ("create; stop", 12),
        ("create; kill; kill", 11),
        ("stop; reset", 11),
        ("die", 11),
        ("do create", 11),
        ("dance", 11),
    ] {
        let lines: String = commands.split("; ").map(|verb| format!("particle jet {verb}\n")).collect();
        let world = with_one(JET, "jet", &format!("func main {{ {lines} particle JET kill }}"));
        assert_eq!([live(&world, "--time 0"), live(&world, "--save-point none")], [expected, 11], "{commands}");
    }
}

#[test]
fn a_command_in_time_acts_from_its_tick_and_can_be_taken_back() {
    let world = with_one(JET, "jet", "func main { }\nfunc calm { sleep 20\n particle jet stop }");
    let counts = [20, 24, 30, 18_000].map(|tick| live(&world, &format!("--play calm --time {tick}")));
    assert_eq!(counts, [11, 7, 1, 1]);

    let mut simulation = view(&world, "--time 100").time.simulate(&world);
    assert_eq!(kept_live(&world, &simulation), 11);
    simulation.fire(&world, Fired::Function("calm".into())).unwrap();
    assert_mentions(&simulation.firings()[0].differences[0].words, &["jet", "switched off"]);
    for (tick, expected) in [(124, 7), (500, 1), (110, 11), (130, 1)] {
        simulation.seek(&world, tick);
        assert_eq!(kept_live(&world, &simulation), expected, "{tick}");
    }
    simulation.undo_firing(&world);
    assert_eq!(kept_live(&world, &simulation), 11);
    simulation.push(&world, InputAction::Command { particle: first(&world), verb: ParticleVerb::Kill });
    assert_eq!(kept_live(&world, &simulation), 10);
    assert_eq!(ParticleVerb::parse(["do", "create"]), Some(ParticleVerb::Run(ParticleEvent::Create)));
}

#[test]
fn walls_stop_particles_wherever_they_stand_until_a_script_hides_them() {
    let classes = r#"
        [gun]
        emitters = [{ class = "dart", flags = "ON_AT_FIRST | LIMITED", rate = ["instant", []], speed = -50.0 }]
        [dart]
        flags = "HAS_VELOCITY | HITS_WALLS"
        on.update = [{ do = "move" }]
        on.hit_wall = [{ do = "stick" }]
    "#;
    for placement in [Affine3A::IDENTITY, random_placement(1), random_placement(2)] {
        let mut draft = room(classes);
        let shelf = [[-9.0, 9.0], [9.0, 9.0], [9.0, -9.0], [-9.0, -9.0]].map(|[x, z]| vec3(x, -20.0, z));
        draft.add_face("shelf", &shelf, GREY, NO_FLAGS).script_id = Some(7);
        let mut draft = placed(draft, placement);
        // The dart is born on the ceiling, which it does not hit since it moves away.
        place(&mut draft, "gun", placement.transform_point3(Vec3::Y * 60.0));
        let script = "func main { if (save_point eq 1) { env_show 7 0 } }\nfunc later { sleep 5\n env_show 7 0 }";
        let world = scripted(&draft.finish().unwrap(), script);
        for (options, height) in [("--time 0", -20.0), ("--save-point 1", -60.0), ("--play later --time 200", -20.0)] {
            assert_near(positions(&world, options)[1], placement.transform_point3(Vec3::Y * height));
        }
        let mut draft = placed(room(classes), placement);
        let on_the_floor = placement.transform_point3(Vec3::Y * -60.0);
        place(&mut draft, "gun", on_the_floor);
        assert_near(positions(&crate::tests::kit::world(draft), "--time 0")[1], on_the_floor);
    }
}

#[test]
fn runaway_classes_meet_the_limits() {
    let classes = r#"
        [echo]
        on.create = [{ do = "burst", with = [0, 1.0] }]
        emitters = [{ class = "echo", rate = ["instant", []] }]
        [swarm]
        emitters = [{ class = "speck", flags = "ON_AT_FIRST", rate = ["instant", []] }]
        [speck]
        [flood]
        on.update = [{ do = "burst", with = [0, 4e9] }]
        emitters = [{ class = "absent", copies = 0, rate = ["instant", []] }]
        [storm]
        emitters = [{ class = "speck", flags = "ON_AT_FIRST", copies = 1e30, rate = ["steady", [1.0]] }]
        [nan]
        flags = "HAS_VELOCITY"
        on.update = [{ do = "fall", with = [nan] }]
        [overflow]
        variables = [["size", 3e38]]
        on.update = [{ do = "add", to = ["size"], with = [3e38] }]
        [shapeless]
        texture = "WHITE"
        scale = inf
    "#;
    let [busy, not_finite] = [EffectFault::TooBusy, EffectFault::NotFinite].map(|fault| (0, Some(fault)));
    for (class, expected) in [
        ("echo", (9, None)),
        ("swarm", (2000, None)),
        ("flood", busy),
        ("storm", busy),
        ("nan", not_finite),
        ("overflow", not_finite),
        ("shapeless", not_finite),
    ] {
        let world = with_one(classes, class, "func main { }");
        let state = view(&world, "--time 0").time.simulate(&world).into_state();
        let effect = Effect::at(&EffectSource::of(&world, &state, first(&world)).unwrap(), 10);
        assert_eq!((effect.live(), effect.fault()), expected, "{class}");
    }

    let mut crowded = room(classes);
    for _ in 0..1000 {
        place(&mut crowded, "swarm", Vec3::ZERO);
    }
    assert_eq!(live(&world(crowded), "--time 0"), 500);
}

#[test]
fn particles_hang_from_a_moving_object_while_it_is_there() {
    let lamp = JET.replace("HAS_AXES", "HAS_AXES | CAN_HANG").replace("speed = 60.0", "speed = 0.0");
    for (flags, leaves_a_trail) in [("HAS_VELOCITY", true), ("HAS_VELOCITY | CAN_HANG", false)] {
        let mut draft = room(&lamp.replace("\"HAS_VELOCITY\"", &format!("\"{flags}\"")));
        let lift = crate::tests::things::court().scenery.movers.iter().find(|mover| mover.name == "lift").unwrap();
        let matrix = Affine3A::from_translation(Vec3::X * 5.0);
        let record =
            ParticleRecord { class: "jet".into(), tag: "pipe".into(), matrix, decal_size: Vec2::ONE, flags: 0 };
        let origin = Affine3A::from_rotation_y(std::f32::consts::FRAC_PI_2);
        let lift =
            crate::formats::oni::scenery::Mover { meshes: Vec::new(), origin, particles: vec![record], ..lift.clone() };
        draft.scenery.movers.push(lift);
        let script = "func main { if (save_point eq 1) { rise } }
            func rise { obj_create 2\n env_anim 2 }
            func appear { obj_create 2 }
            func start { env_anim 2 }
            func late { sleep 400\n rise\n sleep 200\n particle lift_pipe stop }";
        let world = scripted(&draft.finish().unwrap(), script);
        assert_eq!(live(&world, "--time 0"), 0);
        // Halfway up, the lift rises by 52 units in 300 ticks.
        for options in ["--save-point 1 --time 240", "--play late --time 590"] {
            let found = positions(&world, options);
            let height = if options.contains("late") { 100.0 } else { 150.0 } * 52.0 / 300.0;
            assert_near(found[0], vec3(0.0, height, -5.0));
            assert_near(found[1], found[0] - Vec3::Y * if leaves_a_trail { 9.0 * 52.0 / 300.0 } else { 0.0 });
        }
        // The object appears, is looked at, and starts to move, all on one tick.
        let mut simulation = view(&world, "--time 50").time.simulate(&world);
        for function in ["appear", "start"] {
            simulation.fire(&world, Fired::Function(function.into())).unwrap();
            kept_live(&world, &simulation);
        }
        simulation.seek(&world, 250);
        let source = EffectSource::of(&world, simulation.state(), first(&world)).unwrap();
        assert_eq!(simulation.effects().seek(&source, 250, &mut Patience::Endless).0, &Effect::at(&source, 250));
        assert_eq!([399, 403, 620].map(|tick| live(&world, &format!("--play late --time {tick}"))), [0, 4, 1]);
    }
}

#[test]
fn commands_from_earlier_rounds_do_not_add_up_to_the_limit_of_one_tick() {
    let classes = JET.replace("on.stop =", "on.pulse = [{ do = \"burst\", with = [0, 30000.0] }]\non.stop =");
    let world = with_one(
        &classes,
        "jet",
        "func main { }\nfunc pulse { particle jet pulse }\nfunc often { schedule pulse() repeat 5 every 20 }",
    );
    assert_eq!([200, 18_000].map(|tick| live(&world, &format!("--play often --time {tick}"))), [11, 11]);
}
