//! Reading classes, and what holds for any class at all.

use proptest::prelude::*;

use super::*;
use crate::formats::oni::particle::*;
use crate::play::particles::Patience;

fn random_value(random: &mut fastrand::Rng, variables: u8) -> ClassValue {
    let mut number = || [0.0, 1.0, random.f32(), random.f32() * 12.0 - 2.0][random.usize(..4)];
    let [a, b] = [number(), number()];
    let colour = [random.u8(..), random.u8(..), random.u8(..)];
    match random.u8(..14) {
        0 => ClassValue::Variable(random.u8(..variables)),
        1 => ClassValue::Between([a, b]),
        2 => ClassValue::Around { mean: a, deviation: b / 8.0 },
        3 => ClassValue::Cycle { seconds: a.abs() + 0.1, top: b },
        4 => [ClassValue::Colour(colour), ClassValue::ColourBetween([colour, [9; 3]])][random.usize(..2)],
        5 => ClassValue::ColourAround { mean: colour, deviation: [9; 3] },
        6..9 => ClassValue::Whole(random.i32(0..3)),
        _ => ClassValue::Number(a),
    }
}

/// Its children are among the classes `0`, `1` and `2`, and mostly those after its own `number`.
fn random_class(random: &mut fastrand::Rng, number: usize) -> ParticleClass {
    let rare = ClassFlags::DECAL | ClassFlags::MESH | ClassFlags::NEVER_DRAWN | ClassFlags::HIDDEN_AT_FIRST;
    let mut flags = ClassFlags::from_bits_truncate(random.u64(..));
    flags.remove(rare & ClassFlags::from_bits_truncate(random.u64(..) | random.u64(..) | random.u64(..)));
    flags.set(ClassFlags::LOCKED, random.u8(..8) == 0);
    let mut class = ParticleClass { flags, ..ParticleClass::default() };
    let own = &mut random.fork();
    let mut value = || random_value(own, 3);
    class.variables = ["a", "b", "c"].map(|name| ClassVariable { name: name.into(), first: value() }).into();
    class.life = if number == 0 { ClassValue::Number(0.0) } else { ClassValue::Between([0.05, random.f32()]) };
    class.look = ParticleLook {
        mode: SpriteMode::ALL[[0, 0, 1, 2, 3, 4, 7][random.usize(..7)]],
        asset: ["WHITE", "LIGHT"][random.usize(..2)].into(),
        scale: value(),
        y_scale: value(),
        rotation: value(),
        alpha: ClassValue::Between([0.2, 1.0]),
        shift: value(),
        cut: value(),
        tint: value(),
        edge_fade: [ClassValue::Number(0.0), value()],
        flare_distance: value(),
        wrap_angle: value(),
    };
    let child = |random: &mut fastrand::Rng| if random.u8(..16) == 0 { number } else { number + 1 }.to_string();
    for (event, _) in ParticleEvent::ALL {
        let first = class.actions.len();
        for _ in 0..random.usize(..if event == ParticleEvent::Update { 6 } else { 2 }) {
            let kinds = [random.u32(..80), random.u32(..6), random.u32(47..58), 47];
            let kind = ActionKind::from(kinds[random.usize(..4)]);
            let mut values = [(); 8].map(|()| value());
            if kind == ActionKind::LeaveChild {
                values[0] = ClassValue::Class(class.child_named(child(random)));
            }
            class.actions.push(ParticleAction { kind, slots: [(); 2].map(|()| Some(random.u8(..3))), values });
        }
        class.events[event as usize] = first..class.actions.len();
    }
    for _ in 0..random.usize(1..3) {
        let emitter = Emitter {
            child: class.child_named(child(random)),
            flags: EmitterFlags::from_bits_truncate(random.u32(..)) | EmitterFlags::ON_AT_FIRST,
            limit: random.u16(..2000),
            chance: random.u16(20_000..),
            copies: random.f32() * 2.0,
            link: random.u32(..12),
            rate: ([0, 1, 3][random.usize(..3)].into(), [0.2, 0.5].map(ClassValue::Number)),
            offset: (random.u32(..7).into(), [(); 3].map(|()| value())),
            direction: (random.u32(..6).into(), [(); 3].map(|()| value())),
            speed: (random.u32(..2).into(), [(); 2].map(|()| value())),
            axes: [(); 2].map(|()| random.u32(..17)),
        };
        class.emitters.push(emitter);
    }
    class
}

/// Three random classes, of which the first is placed a few times: in the room, and behind its walls.
pub fn random_level(seed: u64) -> Arc<World> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut draft = room("");
    for number in 0..3 {
        let class = random_class(&mut random, number);
        draft
            .particles
            .classes
            .insert(number.to_string(), ShelvedClass { class, appearance: ParticleAppearance::None });
    }
    for reach in [40.0, 70.0, 160.0] {
        place(&mut draft, "0", random_point(&mut random, Aabb::default().grown(reach)));
    }
    scripted(&draft.finish().unwrap(), "func main { particle \"0\" pulse\n particle \"0\" start }")
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_class_reads_back_as_it_was_written(seed: u64) {
        let class = random_class(&mut fastrand::Rng::with_seed(seed), 0);
        prop_assert_eq!(ParticleClass::parse(&class.to_bytes()), Ok(Some(class)));
    }

}

proptest! {
    #![proptest_config(seeded(12))]

    /// The window's way, with stand-ins and in any order, ends where a fresh run does.
    #[test]
    fn a_tick_is_the_same_however_it_is_reached(seed: u64, ticks in prop::collection::vec(0u32..900, 3), round in 0u32..2) {
        let world = random_level(seed);
        let mut simulation = view(&world, "--time 0").time.simulate(&world);
        for tick in ticks.into_iter().map(|tick| tick + round * crate::play::particles::PERIOD) {
            simulation.seek(&world, tick);
            let source = EffectSource::of(&world, simulation.state(), first(&world)).unwrap();
            let mut effects = simulation.effects();
            while !effects.seek(&source, tick, &mut Patience::Limited(200)).1 {}
            let [kept, fresh] = [effects.seek(&source, tick, &mut Patience::Endless).0, &Effect::at(&source, tick)];
            prop_assert_eq!(kept, fresh);
        }
    }
}

/// Culling relies on it.
#[test]
fn all_that_an_effect_draws_is_within_its_reach() {
    let mut corners = 0;
    for seed in 0..60 {
        let world = random_level(seed);
        let frames =
            settled(&world, &view(&world, &format!("--camera 0,0,900,0,0 --cull off --time {}", seed % 7 * 30)));
        for quad in frames.frame().visible.particles.quads() {
            let Some(reach) = EffectSource::of(&world, frames.state(), quad.thing).unwrap().reach() else { continue };
            assert!(quad.corners.iter().all(|&corner| reach.contains(corner)), "seed {seed}: {quad:?} {reach:?}");
            corners += 4;
        }
    }
    assert!(corners > 300, "{corners}");
}

#[test]
fn damaged_classes_load_or_are_refused() {
    let class = random_class(&mut fastrand::Rng::with_seed(3), 1);
    let class = ParticleClass { emitters: Vec::new(), flags: class.flags - ClassFlags::NEVER_DRAWN, ..class };
    assert!(mutate("particle", &class.to_bytes(), 100, crate::fuzzing::particle) > 50);
    let jet = &room(JET).particles.classes["jet"].class;
    let once = Emitter { flags: jet.emitters[0].flags | EmitterFlags::LIMITED, limit: 0, ..jet.emitters[0] };
    let class = ParticleClass { emitters: vec![once], life: ClassValue::Number(0.1), ..jet.clone() };
    assert!(mutate("particle", &class.to_bytes(), 100, crate::fuzzing::particle) > 50);
}

#[test]
fn limits_versions_and_lost_emitters_are_read_as_the_game_has_them() {
    let bytes = room(JET).particles.classes["jet"].class.to_bytes();
    let with = |offset: usize, value: u16| {
        let mut bytes = bytes.clone();
        bytes[offset..offset + 2].copy_from_slice(&value.to_le_bytes());
        ParticleClass::parse(&bytes)
    };
    assert_eq!(with(0x0a, 17), Ok(None));
    assert_eq!(with(0x1c, 3).unwrap().unwrap().emitters.len(), 1);
    for (offset, count, words) in [(0x18, 65, "65 variables"), (0x1a, 257, "257 actions"), (0x1c, 9, "9 emitters")] {
        assert_mentions(&with(offset, count).unwrap_err().to_string(), &[words, "limit"]);
    }
    assert_mentions(&with(0x1a, 5).unwrap_err().to_string(), &["data ends"]);
}

#[test]
fn a_damaged_class_costs_only_its_own_particles() {
    let mut draft = room(JET);
    place(&mut draft, "jet", Vec3::ZERO);
    let mut files = crate::demo::GameFiles::of(&draft.finish().unwrap());
    let spark = files.level.raw.windows(4).rposition(|bytes| bytes == b"3RAP").unwrap();
    files.level.raw[spark + 0x1c] = 200;
    let world = Arc::new(try_load(&files).unwrap());
    assert_mentions(&world.load.warnings.concat(), &["level1_Final", "3RAPspark", "200 emitters"]);
    assert_eq!(positions(&world, "--time 0").len(), 1);
}
