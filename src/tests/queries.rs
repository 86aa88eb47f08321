//! The search language, and hiding and isolating by it.

use proptest::prelude::*;

use super::kit::*;
use crate::scene::{Item, QuadId, ThingKind, VolumeId, World};
use crate::view::options::ViewOptions;
use crate::view::query::{Matches, Query, QueryField};
use crate::view::{Display, View};

fn search(world: &World, text: &str) -> Matches {
    text.parse::<Query>().unwrap().matches(world)
}

#[test]
fn one_search_box_takes_every_kind_of_thing() {
    let world = load(&sample());
    let cases = [
        ("quad:3", 1),
        ("object:7", 24),
        ("0x05000007", 24),
        ("script:42", 1),
        ("GLA", 3),
        ("texture:GLA", 0),
        ("NAME: trim", 2),
        ("door frame", 1),
        ("flag:0x80", 3),
        ("nothing", 0),
        ("object:7 AND NOT(glass or script:42)", 20),
    ];
    for (text, count) in cases {
        assert_eq!(search(&world, text).quad_ids().len(), count, "{text}");
    }
    assert_eq!(search(&world, "7").quad_ids()[..2], [QuadId(7), QuadId(15)]);
    assert_eq!(search(&world, "bnv:1").items(&world)[0], Item::Volume(VolumeId(1)));
    assert!(matches!(search(&world, "play").items(&world)[..], [Item::Thing(_)]));
}

fn display(world: &World, options: &str) -> Display {
    ViewOptions::from_text(options).unwrap().resolve(world).display
}

/// What a display leaves out, after checking that it survives being printed and read back.
#[track_caller]
fn left_out(world: &World, shown: &Display) -> Matches {
    let printed = View { display: shown.clone(), ..View::default() }.to_string();
    assert_eq!(&display(world, &printed), shown, "{printed}");
    Matches::of_things(world, []).union(shown.left_out(world))
}

#[test]
fn a_bnv_has_the_quads_that_face_into_it_and_the_things_that_stand_in_it() {
    let world = load(&sample());
    let count = |text| search(&world, text).quad_ids().len();
    assert_eq!(count("bnv:1 and texture:ROOM1"), 5, "the floor and the walls; the ceiling is above the BNV");
    assert_eq!([count("bnv:1 and texture:ROOM0"), count("bnv:1 and flag:ghost"), count("bnv:2")], [0, 1, 0]);
    assert_eq!([count("bnv:0 and object:7"), count("bnv:1 and object:7")], [24, 0]);

    let world = &*built_in();
    let player = world.player().unwrap();
    let home = world.volumes.containing(world[player].position + glam::Vec3::Y).unwrap();
    let gone = left_out(world, &display(world, &format!("--isolate bnv:{home}")));
    let own = world.quads().filter(|&(id, _)| world.volume_of(id) == Some(home)).map(|(id, _)| id).collect::<Vec<_>>();
    assert!(!own.is_empty() && own.iter().all(|id| !gone.quads.contains(id.index())));
    assert!(!gone.things.contains(player.index()) && gone.quads.count_ones(..) > world.quads.len() / 2);
}

#[test]
fn hiding_adds_and_showing_brings_back_one_thing() {
    let world = &*built_in();
    let doors = world.things_with(ThingKind::Door, None);
    let items = [Item::Quad(QuadId(5)), Item::Thing(doors[0]), Item::Volume(VolumeId(1)), Item::Quad(QuadId(9))];
    for options in [
        "--fog",
        "--hide kind:door",
        "--hide 'kind:flag or (kind:door and not id:2)'",
        "--isolate kind:character",
        "--isolate 'not kind:door and not kind:flag'",
        "--hide-type door --isolate 'kind:flag or bnv:1'",
    ] {
        let mut shown = display(world, options);
        for item in items {
            let expected = left_out(world, &shown).union(Query::for_item(world, item).unwrap().matches(world));
            shown.hide(world, item);
            assert_eq!(left_out(world, &shown), expected, "{options}: {item:?}");
        }
        for &door in doors {
            let expected = left_out(world, &shown).inverted().union(Matches::of_things(world, [door])).inverted();
            shown.show_thing(world, door);
            assert_eq!(left_out(world, &shown), expected, "{options}: {door:?}");
        }
        for item in items {
            let mut alone = shown.clone();
            alone.hide(world, item);
            alone.isolate(world, item);
            let kept = left_out(world, &alone).inverted();
            assert!(!kept.is_empty(), "{options}: {item:?}");
            assert!(!kept.overlaps(&Query::for_item(world, item).unwrap().matches(world).inverted()));
        }
    }
}

#[test]
fn a_filter_nests_no_deeper_with_each_edit() {
    let world = &*built_in();
    let door = world.things_with(ThingKind::Door, None)[0];
    for options in ["--fog", "--isolate kind:flag"] {
        let mut shown = display(world, options);
        for _ in 0..70 {
            shown.hide_matches("kind:door".parse().unwrap());
            shown.show_thing(world, door);
        }
        assert!(!left_out(world, &shown).things.contains(door.index()));
        assert!(shown.filter.unwrap().query.terms().len() <= 4);
    }
}

#[test]
fn an_isolation_ends_without_unhiding_anything() {
    let world = load(&sample());
    let mut shown = display(&world, "--hide glass");
    let query: Query = "object:7 and not script:42".parse().unwrap();
    shown.isolate_matches(&world, query.clone());
    shown.hide(&world, Item::Quad(QuadId(30)));
    assert!(shown.is_isolating(&query) && left_out(&world, &shown).inverted().quad_ids().len() == 19);
    shown.stop_isolating(query);
    assert_eq!(shown, display(&world, "--hide 'glass or quad:30'"));
}

#[test]
fn an_actor_is_found_by_its_values() {
    let world = crate::import::actor_world("level".into(), &super::actors::level()).unwrap();
    let cases: [(&str, &[&str]); 10] = [
        ("ope", &["switch: EVENT open"]),
        ("value:ope", &[]),
        ("value:2", &["switch: TARGETID 2", "Door.atr 2: ID 2"]),
        ("targetid = 2", &["switch: TARGETID 2"]),
        ("90.0", &["Door.atr 2: ROT 0.0, 90.0, 0.0"]),
        ("value:9", &["switch: POS 9.0, 9.0, 9.0"]),
        ("0.9", &[]),
        ("y:/data\\sw", &["switch: ACTOR Y:\\Data/Switch.atr"]),
        ("value:Y:\\Data\\Switch.atr", &["switch: ACTOR Y:\\Data/Switch.atr"]),
        ("scale=", &["Door.atr 2: SCALE 4.0, 2.0, 1.0"]),
    ];
    for (text, expected) in cases {
        let query: Query = text.parse().unwrap();
        let found = query.matches(&world);
        let row = |index: usize| {
            let block = query.matching_block(&world.things[index]).unwrap();
            format!("{}: {} {}", world.things[index].label, block.name, block.value)
        };
        assert_eq!(found.things.ones().map(row).collect::<Vec<_>>(), expected, "{text}");
        assert_eq!(found.quad_ids().len(), 6 * expected.len(), "{text}");
    }
}

#[test]
fn a_slip_is_refused_with_its_place() {
    let cases = [
        ("kind:door and", 14, "found the end"),
        ("(kind:door", 1, "not closed"),
        ("kind:door)", 10, "closes nothing"),
        ("knid:door", 1, "'knid' is not a prefix"),
        ("not knid:door", 5, "'knid' is not a prefix"),
        ("kind:door kind:flag", 11, "'and' or 'or'"),
        ("name:café (big)", 11, "in quotes"),
        ("name:'open", 6, "quote is not closed"),
        ("quad:first", 6, "not a number"),
        ("flag:two-sidde", 6, "not a flag"),
        ("key:dor:3", 5, "not a key"),
        ("key:door:", 10, "found the end"),
        ("kind:", 6, "found the end"),
        ("or door", 1, "found 'or'"),
        ("()", 2, "found ')'"),
        (" ", 2, "found the end"),
        (&"(".repeat(100_000), 66, "64 deep"),
        (&["a"; 5000].join(" or "), 20_481, "4096 terms"),
    ];
    for (text, column, words) in cases {
        let error = text.parse::<Query>().unwrap_err();
        assert_eq!(error.column, column, "{error}");
        assert_mentions(&error.to_string(), &[words]);
    }
}

#[test]
fn quotes_hold_odd_names() {
    let mut draft = draft();
    for name in ["salt and pepper", "crate (big)", "a:b", "it's", "salt"] {
        panel(&mut draft, glam::Vec3::ZERO, 5.0, GREY, NO_FLAGS).name = name.into();
    }
    let world = world(draft);
    let found = |text| search(&world, text).quad_ids().iter().map(|id| id.0).collect::<Vec<_>>();
    assert_eq!(found("name:\"salt and pepper\""), [0]);
    assert_eq!(found("name:“Crate (big)” or 'a:b'"), [1, 2]);
    assert_eq!([found("name:it's"), found("name:'it''s'")], [[3], [3]]);
    assert!(found("name:salt and pepper").is_empty(), "without quotes, these are two terms");
}

#[test]
fn mutated_queries_parse_without_a_panic() {
    let text = "not (kind:door or name:'it''s (big)') and flag:0x80 or “texte bouclé”";
    assert!(mutate("query", text.as_bytes(), 3000, crate::fuzzing::query) < 3000);
}

fn any_query() -> impl Strategy<Value = Query> {
    let piece = prop::sample::select(&["a", "é", " ", "(", ")", "'", "\"", "“", ":", "and", "not", "\\"][..]);
    let field = prop::sample::select(&[QueryField::Any, QueryField::Name, QueryField::Kind][..]);
    let term = (field, prop::collection::vec(piece, 0..4)).prop_map(|(field, text)| Query::term(field, text.concat()));
    term.prop_recursive(4, 24, 3, |inner| {
        prop_oneof![
            inner.clone().prop_map(|query| Query::Not(query.into())),
            prop::collection::vec(inner.clone(), 2..4).prop_map(Query::All),
            prop::collection::vec(inner, 2..4).prop_map(Query::Any),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_query_prints_as_text_that_parses_to_it(query in any_query()) {
        prop_assert_eq!(query.to_string().parse(), Ok(query));
    }
}
