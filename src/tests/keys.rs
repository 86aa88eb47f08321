//! A thing's key is unique and stable, and one matcher finds a thing again in another build.

use std::collections::HashSet;
use std::sync::Arc;

use super::kit::*;
use super::things::furnished;
use crate::analysis::thing_diff::ThingDiff;
use crate::analysis::thing_pairs::ThingPairs;
use crate::import::actor_world;
use crate::scene::{Item, RecordId, ThingKey, ThingKind, World};
use crate::view::View;
use crate::view::options::ViewOptions;
use crate::view::query::{Query, QueryField};

fn keys(world: &World) -> Vec<String> {
    world.things().map(|(id, _)| world.key_of(id).to_string()).collect()
}

#[test]
fn every_key_is_unique_and_finds_its_thing_as_text_and_as_a_query() {
    let mut unnumbered = furnished();
    for object in &mut unnumbered.objects {
        object.id = 0;
    }
    let actors = Arc::new(actor_world("level".into(), &super::actors::level()).unwrap());
    assert_eq!(keys(&actors), ["actor:1", "actor:2", "other:navnode@5,5,0"]);
    assert!(keys(&load(&unnumbered)).contains(&"flag:0#2".into()));
    for world in [built_in(), load(&unnumbered), super::field_art::game_with(|_| {}), actors] {
        assert!(world.things.len() >= 3);
        assert_eq!(HashSet::<String>::from_iter(keys(&world)).len(), world.things.len());
        for ((id, _), key) in world.things().zip(keys(&world)) {
            assert_eq!(world.find(&key.to_uppercase().parse().unwrap()), Some(id), "{key}");
            let text = Query::term(QueryField::Key, &key).to_string();
            assert_eq!(text, format!("key:{key}"));
            assert_eq!(text.parse::<Query>().unwrap().matches(&world).items(&world), [Item::Thing(id)], "{key}");
        }
    }
}

#[test]
fn odd_names_make_keys_that_read_back_and_bad_keys_are_refused() {
    for name in ["", "7", "and", "a b:c#2", "(é)", "99999999999"] {
        let key = ThingKey { kind: ThingKind::Camera, record: RecordId::named(name), repeat: 0 };
        assert_eq!(key.to_string().parse().as_ref(), Ok(&key));
        let query = Query::term(QueryField::Key, key);
        assert_eq!(query.to_string().parse(), Ok(query));
    }
    for text in ["", "door", "door:", "dor:1", "door:1#0", "door:1#x", "door:a b", "door:99999999999"] {
        assert!(text.parse::<ThingKey>().is_err(), "{text}");
    }
}

#[test]
fn keys_stay_when_other_things_are_removed() {
    let mut level = furnished();
    let whole = load(&level);
    level.objects.remove(0);
    level.objects.reverse();
    level.scenery.movers.reverse();
    let rest = load(&level);
    assert_eq!(rest.things.len() + 1, whole.things.len());
    for (id, thing) in rest.things() {
        assert_eq!(whole[whole.find(rest.key_of(id)).unwrap()].label, thing.label);
    }
}

#[test]
fn things_are_found_again_after_their_records_are_renumbered() {
    let mut level = furnished();
    let old = load(&level);
    for object in &mut level.objects {
        object.id += 1;
    }
    level.objects.reverse();
    let new = load(&level);
    assert!(ThingDiff::between(&old, &new).is_empty());
    let pairs = ThingPairs::between(&old, &new).pairs;
    assert_eq!(pairs.len(), old.things.len());
    assert!(pairs.iter().any(|pair| old.key_of(pair.old) != new.key_of(pair.new)));
}

#[test]
fn hundreds_of_hidden_things_stay_hidden_through_a_link_and_in_a_reordered_build() {
    let mut level = furnished();
    let model = level.objects[0].clone();
    for id in 1000..1300 {
        let mut copy = model.clone();
        copy.id = id;
        level.objects.push(copy);
    }
    let old = load(&level);
    let mut view = View::default();
    let is_chosen = |key: &ThingKey| matches!(key.record, RecordId::Number(1000..1200));
    for (id, _) in old.things().filter(|&(id, _)| is_chosen(old.key_of(id))) {
        view.display.hidden.hide(&old, id);
    }
    level.objects.reverse();
    let new = load(&level);
    let linked = ViewOptions::from_text(&view.to_string()).unwrap().resolve(&new);
    let left_out = linked.display.left_out(&new).things;
    assert_eq!(left_out.count_ones(..), 200);
    for (id, _) in new.things() {
        assert_eq!(left_out.contains(id.index()), is_chosen(new.key_of(id)));
    }
    assert!(linked.display.hidden.unknown_in(&new).is_empty());
    assert_eq!(linked.display.hidden.unknown_in(&load(&furnished())).len(), 200);
}
