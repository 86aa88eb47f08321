//! Turok actor files, made here.

use glam::{Vec2, vec3};
use proptest::prelude::*;

use super::kit::*;
use crate::formats::ati::{Block, Count, Document, Payload, Signature, SizeWidth, Value};
use crate::import::actor_world;
use crate::scene::{Item, Property, ThingId};

pub fn value(name: &str, kind: u8, bytes: &[u8]) -> Block {
    Block::new(name, Payload::Value { kind, bytes: bytes.into() })
}

pub fn floats(name: &str, values: [f32; 3]) -> Block {
    value(name, 10, bytemuck::bytes_of(&values))
}

pub fn labelled(name: &str, label: &str, children: Vec<Block>) -> Block {
    Block::new(name, Payload::Labelled { label: label.into(), children })
}

pub fn group(name: &str, children: Vec<Block>) -> Block {
    Block { count: Count::Children, ..Block::new(name, Payload::Group(children)) }
}

pub fn document(blocks: Vec<Block>) -> Document {
    Document { signature: Signature::Instances, blocks }
}

pub fn level() -> Document {
    let link = group("LINK", vec![labelled("EVENT", "open", vec![value("TARGETID", 7, &[2, 0, 0, 0])])]);
    let switch = vec![
        value("ID", 5, &[1]),
        value("NAME", 11, b"switch\0"),
        floats("POS", [0.0; 3]),
        group("ACTOR_VARIABLES", vec![floats("POS", [9.0; 3])]),
        link,
    ];
    let door = vec![
        value("ID", 8, &[2]),
        floats("POS", [10.0, 0.0, 0.0]),
        floats("ROT", [0.0, 90.0, 0.0]),
        floats("SCALE", [4.0, 2.0, 1.0]),
    ];
    let node = group("NAVDATA", vec![group("NAVNODE", vec![floats("POS", [5.0, 5.0, 0.0])])]);
    document(vec![labelled("ACTOR", "Y:\\Data/Switch.atr", switch), labelled("ACTOR", "$/Door.atr", door), node])
}

#[test]
fn the_layout_is_the_documented_one() {
    let variables = group("ACTOR_VARIABLES", vec![value("HP", 10, &2f32.to_le_bytes())]);
    let made = document(vec![labelled("ACTOR", "a.atr", vec![value("ID", 5, &[7]), variables])]);
    let bytes = b"\x01ati\x42\x00\x30\x05ACTOR\0\x05a.atr\0\x45\x01\x01\x02ID\0\x07\
        \x61\x01\x0b\x01\x00\x0fACTOR_VARIABLES\0\x4a\x02\x04\x02HP\0\0\0\0\x40";
    assert_eq!(made.to_bytes().unwrap(), bytes);
    assert_eq!(Document::parse(bytes).unwrap(), made);
    assert_eq!([5, 8].map(|kind| value("N", kind, &[0xff]).value() == Some(Value::Integer(-1))), [true, false]);
}

#[test]
fn a_size_field_widens_only_when_it_must() {
    for (length, width) in
        [(255, SizeWidth::One), (256, SizeWidth::Two), (65_535, SizeWidth::Two), (65_536, SizeWidth::Four)]
    {
        let bytes = document(vec![value("X", 12, &vec![0; length])]).to_bytes().unwrap();
        assert_eq!(Document::parse(&bytes).unwrap().blocks[0].size_width, width);
    }
}

#[test]
fn bad_blocks_are_refused_with_their_place() {
    let message = |bytes: &[u8]| Document::parse(bytes).unwrap_err().to_string();
    assert_mentions(&message(b"\x01ati\x03\x00\x00"), &["offset 4", "size width 0"]);
    assert_mentions(&message(b"\x01ati\xc5\x00\xff\xff\xff\xff\x00\x00"), &["offset 4", "4294967295 bytes"]);
    let nested = (0..100).fold(Vec::new(), |inner: Vec<u8>, _| {
        [&[0x81, 0], &(inner.len() as u16).to_le_bytes()[..], &[0, 0], &inner].concat()
    });
    assert_mentions(&message(&[b"\x01atr", &nested[..]].concat()), &["nesting", "limit of 64"]);
}

#[test]
fn actors_are_pickable_boxes_joined_by_their_events() {
    let world = actor_world("level".into(), &level()).unwrap();
    assert_eq!(["actors", "blocks", "targets", "markers"].map(|key| fact(&world, key)), [2, 17, 1, 1]);
    let [switch, door, node] = &world.things[..] else { panic!("three things") };
    assert_eq!([&switch.label, &door.label, &node.label], ["switch", "Door.atr 2", "NAVNODE"]);
    assert!(door.bounds.size().abs_diff_eq(vec3(1.0, 2.0, 4.0), 1e-4) && door.colour != switch.colour);
    assert!(world[switch.targets()[0]].bounds.centre().abs_diff_eq(vec3(10.0, 0.0, 0.0), 1e-4));
    assert!(Property::outline(&switch.properties()).contains(&"  POS: 9.0, 9.0, 9.0".into()));

    let view = view(&world, "--camera 10,0,20,0,0");
    let world = std::sync::Arc::new(world);
    let hits = settled(&world, &view).hits(Vec2::splat(0.5));
    assert_eq!(world.whole(hits[0].item), Item::Thing(ThingId(1)));
}

#[test]
fn mutated_actor_files_load_without_a_panic() {
    assert!(mutate("actors", &level().to_bytes().unwrap(), 3000, crate::fuzzing::actors) > 50);
}

fn any_block() -> impl Strategy<Value = Block> {
    let bytes = |most| prop::collection::vec(any::<u8>(), 0..most);
    let dressed = move |payload: BoxedStrategy<Payload>| {
        let width = prop::sample::select(vec![SizeWidth::One, SizeWidth::Two, SizeWidth::Four]);
        let count = prop_oneof![Just(Count::Absent), Just(Count::Children), (100..u16::MAX).prop_map(Count::Stored)];
        (bytes(12), payload, width, count, prop::option::of(100..u8::MAX)).prop_map(
            |(name, payload, size_width, count, stale_depth)| Block { name, payload, size_width, count, stale_depth },
        )
    };
    let leaf = dressed((3..32u8, bytes(300)).prop_map(|(kind, bytes)| Payload::Value { kind, bytes }).boxed());
    leaf.prop_recursive(4, 40, 5, move |inner| {
        let parent = (prop::option::of(bytes(20)), prop::collection::vec(inner, 0..5));
        dressed(
            parent
                .prop_map(|(label, children)| {
                    label.map_or(Payload::Group(children.clone()), |label| Payload::Labelled { label, children })
                })
                .boxed(),
        )
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn loading_then_saving_is_byte_for_byte(blocks in prop::collection::vec(any_block(), 0..4)) {
        let made = document(blocks);
        let bytes = made.to_bytes()?;
        let read = Document::parse(&bytes)?;
        prop_assert_eq!(read.block_count(), made.block_count());
        prop_assert_eq!(read.to_bytes()?, bytes);
    }
}

#[test]
fn a_pile_of_actors_is_drawn_as_a_few() {
    let actors = vec![labelled("ACTOR", "a.atr", vec![floats("POS", [0.0; 3])]); 10_000];
    let world = actor_world("pile".into(), &document(actors)).unwrap();
    let painted = world.quads_where(|quad| !quad.is(crate::scene::Surface::BURIED)).len();
    assert!(world.things.len() == 10_000 && (6..1000).contains(&painted), "{painted}");
}
