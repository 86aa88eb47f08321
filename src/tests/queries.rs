//! The search language.

use proptest::prelude::*;

use super::kit::*;
use crate::scene::{Item, QuadId, VolumeId, World};
use crate::view::query::{Matches, Query, QueryField};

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
    assert_eq!(search(&world, "bnv:1").items(&world), [Item::Volume(VolumeId(1))]);
    assert!(matches!(search(&world, "play").items(&world)[..], [Item::Thing(_)]));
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
