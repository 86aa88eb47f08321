//! Several things at once, and quads.

use egui::accesskit::Toggled;

use super::*;
use crate::view::query::{Query, QueryField};

#[test]
fn shared_fields_are_set_for_all_and_each_keeps_the_rest() {
    at_both_sizes(|window| {
        let pair = ["character:45", LAMPLIGHTER];
        let flags = [Value::list(["NotInitiallyPresent"]), Value::list(["Unkillable"])];
        let set_flags = |(key, flags): (&str, Value)| Edit::of_field(key.parse::<Target>().unwrap(), "Flags", flags);
        window.commit(pair.into_iter().zip(flags).map(set_flags));
        window.inspect(&pair);
        let shown = ["Position X", "Position Y"].map(|name| window.form_control(name).value().unwrap());
        assert_eq!(shown, ["mixed", "0"]);
        window.fill_in("Position X", "5").use_control("Unfold Flags fields").use_control("Boss");
        assert_eq!(window.form_control("Unkillable").accesskit_node().toggled(), Some(Toggled::Mixed));
        assert_eq!(pair.map(|key| window.field_text(key, "Position")), ["[5, 0, 99]", "[5, 0, 44]"]);
        let expected = [["NotInitiallyPresent", "Boss"], ["Unkillable", "Boss"]].map(Value::list);
        assert_eq!((pair.map(|key| window.field(key, "Flags")), window.steps_done()), (expected, 3));

        window.inspect(&["flag:53", "flag:54"]);
        assert!(window.shows("Choose Color") && window.harness.query_by_label("FlagId").is_none());
        window.inspect(&["flag:53", LAMPLIGHTER]).fill_in("Position Y", "2");
        assert_eq!(window.field_text("flag:53", "Position"), "[0, 2, -60]");
        assert!(!window.shows("Choose Color"));
    });
}

#[test]
fn the_quads_that_a_search_finds_take_a_flag_and_a_texture() {
    at_both_sizes(|window| {
        let world = window.workbench().world().unwrap().clone();
        let texture = world[world[QuadId(0)].texture].name.clone();
        let other = world.quads.iter().map(|quad| &world[quad.texture].name).find(|name| **name != texture).unwrap();
        window.commit([Edit::of_field(Target::Quad(QuadId(0)), "Flags", Value::list(["NoDecals", "Danger"]))]);
        window.ask(SelectRequest::Matches(Query::term(QueryField::Texture, &texture)));
        let quads = window.workbench().level.selection.group.clone();
        assert!(quads.len() > 10 && window.shows("recompile for AI grids"));
        assert!(window.harness.query_by_label("Triangle").is_none());
        assert_eq!(window.form_control("NoDecals").accesskit_node().toggled(), Some(Toggled::Mixed));

        window.use_control("NoDecals").choose_from("Choose Texture", other);
        for quad in quads.iter() {
            let target = format!("quad:{quad}");
            let flags = window.field_text(&target, "Flags");
            assert!(flags.contains("NoDecals") && flags.contains("Danger") == (quad.0 == 0), "{flags}");
            assert_eq!(window.field(&target, "Texture"), other.into());
        }
        assert_eq!(window.steps_done(), 3);
    });
}

#[test]
fn a_doors_quad_leads_to_the_door_and_back() {
    at_both_sizes(|window| {
        let world = window.workbench().world().unwrap().clone();
        let door = world.find(&"door:63".parse().unwrap()).unwrap();
        window.ask(SelectRequest::Only(Item::Quad(world[door].baked[0])));
        window.use_control("Edit door sliding_door 1");
        assert_eq!(window.selection(), Some(Item::Thing(door)));
        window.use_control(&format!("Edit its {} quads", world[door].baked.len()));
        assert_eq!(*window.workbench().level.selection.group, *world[door].baked);
    });
}
