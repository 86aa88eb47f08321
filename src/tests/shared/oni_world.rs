//! Everything in oni/world/expected.json, from the .dat files and from the .oni files.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use serde_json::{Value, json};

use super::{items, mean_difference, shared, typed};
use crate::analysis::listing;
use crate::import::{Catalog, Purpose};
use crate::play::{Simulation, StartConditions};
use crate::scene::rig::{PartRole, RigPart};
use crate::scene::{Aabb, Camera, Shape, State, ThingId, ThingKind, World};
use crate::tests::editing::revising::EditedLevel;
use crate::tests::kit::*;
use crate::view::{DEFAULT_SIZE, Doors, SavePoint};

struct Works {
    world: Arc<World>,
    state: State,
    expected: Value,
}

fn both_forms() -> [Works; 2] {
    let expected: Value = serde_json::from_slice(&std::fs::read(shared("oni/world/expected.json")).unwrap()).unwrap();
    ["pc", "split"].map(|form| {
        let world = open(&shared("oni/world").join(form), Some("9"), &[]).unwrap();
        Works { state: State::stored(&world), world, expected: expected.clone() }
    })
}

/// Every number within the file's tolerance, and all else equal.
#[track_caller]
fn assert_near(found: impl serde::Serialize, expected: &Value) {
    fn is_near(found: &Value, expected: &Value) -> bool {
        match (found, expected) {
            (Value::Number(a), Value::Number(b)) => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() <= 0.02,
            (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_near(a, b)),
            _ => found == expected,
        }
    }
    let found = json!(found);
    assert!(is_near(&found, expected), "found {found}, expected {expected}");
}

fn area([a, b, c]: &[Vec3; 3]) -> f32 {
    (b - a).cross(c - a).length()
}

#[track_caller]
fn assert_shape(triangles: &[[Vec3; 3]], expected: &Value) {
    assert_near(Aabb::around(triangles.iter().flatten().copied()).to_array(), &expected["box"]);
    let frame_input: Vec3 = triangles.iter().map(|triangle| triangle.iter().sum::<Vec3>() / 3.0 * area(triangle)).sum();
    assert_near(frame_input / triangles.iter().map(area).sum::<f32>(), &expected["centre"]);
}

fn by_number(table: &Value) -> impl Iterator<Item = (u32, &Value)> {
    assert_eq!(table.as_object().unwrap().len(), 3);
    table.as_object().unwrap().iter().map(|(number, value)| (number.parse().unwrap(), value))
}

impl Works {
    /// The things of a kind, each with its expected values.
    fn pairs(&self, kind: ThingKind, list: &str) -> Vec<(ThingId, &Value)> {
        let ids = self.world.things_with(kind, None);
        let expected = items(&self.expected[list]);
        assert!(ids.len() == expected.len() && self.expected["counts"][list] == ids.len() && !ids.is_empty(), "{list}");
        let with_own_id = |values: &Value| {
            ids.iter().find(|&&id| self.world[id].object_id().is_some_and(|own| values["object_id"] == own))
        };
        expected.iter().zip(ids).map(|(values, by_order)| (*with_own_id(values).unwrap_or(by_order), values)).collect()
    }

    fn triangles<'a>(&self, parts: impl IntoIterator<Item = &'a RigPart>, pose: &[Affine3A]) -> Vec<[Vec3; 3]> {
        let of_part = |part: &'a RigPart| {
            let mesh = &self.world[part.mesh];
            let matrix = pose[part.joint];
            mesh.triangles.iter().map(move |corners| {
                corners.map(|corner| matrix.transform_point3(mesh.vertices[corner as usize].position))
            })
        };
        parts.into_iter().flat_map(of_part).collect()
    }

    fn own_triangles(&self, id: ThingId, tick: u32) -> Vec<[Vec3; 3]> {
        self.triangles(
            self.world[id].rig.parts.iter().filter(|part| part.is_own()),
            &self.state.posed(&self.world, id, tick),
        )
    }

    /// What `objects` lists, and the baked quads.
    fn assert_record(&self, id: ThingId, values: &Value) {
        let entry = json!(listing::entry(&self.world, &self.state, id, 0));
        for key in ["id", "name", "script_id", "position", "active", "events", "route", "loops_to"] {
            if let Some(expected) = values.get(key) {
                assert_near(&entry[key], expected);
            }
        }
        if let Some(baked) = values.get("baked") {
            assert_shape(
                &self.world[id].baked.iter().flat_map(|&quad| self.world[quad].triangles()).collect::<Vec<_>>(),
                baked,
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn records_and_baked_quads() {
    let lists = [
        (ThingKind::Door, "doors"),
        (ThingKind::Console, "consoles"),
        (ThingKind::Turret, "turrets"),
        (ThingKind::Furniture, "furniture"),
        (ThingKind::Trigger, "triggers"),
        (ThingKind::Mover, "objects"),
        (ThingKind::Character, "characters"),
        (ThingKind::Flag, "flags"),
        (ThingKind::Path, "patrols"),
        (ThingKind::Volume, "volumes"),
        (ThingKind::Sound, "sounds"),
        (ThingKind::Camera, "cameras"),
    ];
    for works in both_forms() {
        let Works { world, expected, .. } = &works;
        for key in ["quads", "drawn"] {
            assert_eq!(fact(world, key), expected["environment"][key]);
        }
        for (id, values) in lists.into_iter().flat_map(|(kind, list)| works.pairs(kind, list)) {
            works.assert_record(id, values);
        }
        for (id, values) in
            [works.pairs(ThingKind::Volume, "volumes"), works.pairs(ThingKind::Sound, "sounds")].concat()
        {
            match world[id].shape {
                Shape::Spheres { inner, outer } => assert_near([inner, outer], &values["radii"]),
                _ => assert_near(world[id].bounds.to_array(), &values["box"]),
            }
        }
        for values in items(&expected["script_quads"]) {
            let quads: Vec<_> = world
                .oni()
                .unwrap()
                .script_ids
                .iter()
                .filter(|(_, id)| values["id"] == **id)
                .map(|(&quad, _)| quad)
                .collect();
            assert_near(
                json!([quads.len(), world.bounds_of_quads(&quads).to_array()]),
                &json!([values["quads"], values["box"]]),
            );
        }
        assert_eq!(world.backdrop.planets.len(), 2);
        for (planet, values) in world.backdrop.planets.iter().zip(items(&expected["planets"])) {
            assert_near(
                json!([world[planet.texture].name, planet.half_size, planet.from_eye]),
                &json!([values["texture"], values["half_size"], values["from_eye"]]),
            );
        }
        assert_mentions(&world.load.warnings.join("\n"), &["nobody"]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn meshes() {
    for Works { world, expected, .. } in both_forms() {
        let is_baked_only = |name: &str| ["desk_body", "sentry_base", "wire_rail"].contains(&name);
        let mut compared = 0;
        for mesh in &world.meshes {
            let triangles: Vec<_> =
                mesh.triangles.iter().map(|corners| corners.map(|corner| mesh.vertices[corner as usize])).collect();
            let points: Vec<_> = triangles.iter().map(|corners| corners.map(|corner| corner.position)).collect();
            // A mesh inside another instance has no name, so it is known by its box.
            let has_its_box = |values: &&Value| {
                Aabb::around(typed::<Vec<f32>>(&values["box"]).chunks(3).map(Vec3::from_slice))
                    .grown(0.01)
                    .to_array()
                    .iter()
                    .zip(mesh.bounds.to_array())
                    .all(|(a, b)| (a - b).abs() < 0.02)
            };
            let candidates = expected["meshes"].as_object().unwrap().iter().filter(|(name, _)| !is_baked_only(name));
            let Some(values) = candidates.map(|(_, values)| values).find(has_its_box) else { continue };
            assert_shape(&points, values);
            let total: f32 = points.iter().map(area).sum();
            let weighted = || {
                triangles
                    .iter()
                    .zip(&points)
                    .flat_map(|(corners, own)| corners.map(|corner| (corner, area(own) / total / 3.0)))
            };
            let uv: Vec2 = weighted().map(|(corner, weight)| corner.uv * weight).sum();
            let grey: f32 = weighted().map(|(corner, weight)| world.look.light.grey(corner.normal) * weight).sum();
            let volume: f32 = points.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
            assert_near(
                json!([points.len(), volume, uv, grey]),
                &json!([values["triangles"], values["volume"], values["uv"], values["grey"]]),
            );
            compared += 1;
        }
        assert!(compared >= 21, "{compared}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn devices_and_pickups() {
    for works in both_forms() {
        let Works { world, state, .. } = &works;
        for (id, values) in works.pairs(ThingKind::Door, "doors") {
            let leaves: Vec<_> = world[id].rig.parts.chunk_by(|a, b| a.joint == b.joint).collect();
            assert_eq!(
                (leaves.len(), json!(world[id].open_frame())),
                (items(&values["leaves"]).len(), values["open_frame"].clone())
            );
            for (parts, leaf) in leaves.into_iter().zip(items(&values["leaves"])) {
                assert_near(parts.iter().map(|part| &world[part.texture].name).collect::<Vec<_>>(), &leaf["textures"]);
                for (frame, shape) in by_number(&leaf["frames"]) {
                    let start = StartConditions { doors: Some(Doors::Frame(frame)), ..SavePoint::None.into() };
                    let state = Simulation::new(world, start).into_state();
                    assert_shape(&works.triangles(parts, &state.posed(world, id, 0)), shape);
                }
            }
        }
        for (id, values) in works.pairs(ThingKind::Console, "consoles") {
            assert_shape(&works.own_triangles(id, 0), &values["screen"]);
            let screen = &world[id].rig.parts[0];
            let PartRole::Screen { active, .. } = screen.role else { panic!("{values}") };
            assert_eq!(world[if values["active"] == true { active } else { screen.texture }].name, values["texture"]);
        }
        for (id, values) in works.pairs(ThingKind::Turret, "turrets") {
            for (part, name) in world[id].rig.parts.iter().zip(["head", "barrel"]) {
                assert_shape(&works.triangles([part], &state.posed(world, id, 0)), &values[name]);
            }
        }
        for (id, values) in [
            works.pairs(ThingKind::Weapon, "weapons"),
            works.pairs(ThingKind::PowerUp, "powerups"),
            works.pairs(ThingKind::Corpse, "corpses"),
        ]
        .concat()
        {
            assert_shape(&works.own_triangles(id, 0), values);
            let glow = world[id].rig.parts.iter().find(|part| matches!(part.role, PartRole::Glow { .. }));
            assert_near(glow.map(|part| &world[part.texture].name), &values["glow"]);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn all_that_moves_at_ticks_0_37_and_200() {
    for works in both_forms() {
        let Works { world, state, .. } = &works;
        for (id, values) in works.pairs(ThingKind::Mover, "objects") {
            for (tick, shape) in by_number(&values["ticks"]) {
                assert_shape(&works.own_triangles(id, tick), shape);
            }
        }
        for (id, values) in works.pairs(ThingKind::Trigger, "triggers") {
            for (tick, emitters) in by_number(&values["ticks"]) {
                for (part, shape) in world[id].rig.parts.iter().zip(items(emitters)) {
                    assert_shape(&works.triangles([part], &state.posed(world, id, tick)), shape);
                }
                let beams =
                    items(emitters).iter().map(|emitter| emitter["beam"].clone()).filter(|beam| !beam.is_null());
                assert_near(listing::entry(world, state, id, tick).beams, &beams.collect());
            }
        }
        for (id, values) in works.pairs(ThingKind::Character, "characters") {
            assert_eq!(world[id].rig.parts.is_empty(), values["kind"] == "nobody");
            for (tick, shape) in values["ticks"].as_object().into_iter().flatten() {
                let tick = tick.parse().unwrap();
                let pose = state.posed(world, id, tick);
                assert_shape(&works.own_triangles(id, tick), shape);
                assert_near(pose[1..20].iter().map(|joint| joint.translation).collect::<Vec<_>>(), &shape["joints"]);
                let weapon =
                    works.triangles(world[id].rig.parts.iter().filter(|part| part.role == PartRole::Carried), &pose);
                if shape["weapon"].is_null() {
                    assert!(weapon.is_empty());
                } else {
                    assert_shape(&weapon, &shape["weapon"]);
                }
            }
        }
        for (id, values) in works.pairs(ThingKind::Camera, "cameras") {
            for (tick, values) in by_number(&values["ticks"]) {
                let camera = Camera::at(state.posed(world, id, tick)[0]);
                assert_near(
                    [camera.position, camera.forward(), camera.orientation().y_axis],
                    &json!([values["eye"], values["forward"], values["up"]]),
                );
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn pictures_and_exact_culling() {
    for Works { world, expected, .. } in both_forms() {
        assert_eq!(items(&expected["views"]).len(), 4);
        for values in items(&expected["views"]) {
            let picture = Studio::new(&world, DEFAULT_SIZE).shoot(&values["camera"].to_string());
            assert!(
                mean_difference(picture, &shared("oni/world/pictures").join(values["picture"].as_str().unwrap())) < 3.0
            );
        }
        assert!(Studio::new(&world, [320, 180]).assert_exact_matches_off(60) < 0.6);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn mutated_things_cost_no_more_than_themselves() {
    let parts = ["level0_Final.dat", "level0_Final.raw", "level9_Final.dat", "level9_Final.raw"];
    let parts = parts.map(|name| std::fs::read(shared("oni/world/pc/GameDataFolder").join(name)).unwrap());
    let loaded = mutate("oni", &packed_for_fuzzing(parts.each_ref().map(Vec::as_slice)), 450, crate::fuzzing::oni);
    assert!(loaded > 300, "{loaded}");
}

#[test]
#[ignore = "needs ../shared"]
fn check_names_each_linked_file_that_is_taken_away() {
    let copy = tempfile::tempdir().unwrap();
    let folders = entries(&shared("oni/world/split"));
    let files: Vec<_> = folders.iter().flat_map(|folder| entries(folder)).collect();
    let copy_of = |file: &std::path::Path| copy.path().join(file.strip_prefix(shared("oni/world/split")).unwrap());
    for file in &files {
        std::fs::create_dir_all(copy_of(file).parent().unwrap()).unwrap();
        std::fs::write(copy_of(file), std::fs::read(file).unwrap()).unwrap();
    }
    let report = || {
        let problems = crate::tests::analysis::problems(&open(copy.path(), Some("9"), &[]).unwrap());
        problems.into_iter().map(|problem| problem.message).collect::<String>()
    };
    let whole = report();
    let cases = [
        ("TXMPsky_top", "sky_top"),
        ("ONSKmoonrise", "the sky moonrise"),
        ("TXMPMOON", "MOON"),
        ("TXMPSCREEN_ON", "SCREEN_ON"),
        ("TXMPGLOW_HYPO", "GLOW_HYPO"),
        ("TRMAfigure", "TRMAfigure"),
        ("TRACfigure", "TRACfigure"),
        ("TRAMfigure_stand", "figure_stand"),
        ("ONLVworks", "ONLV"),
        ("M3GMcart", "has no mesh"),
    ];
    for (name, words) in cases {
        let file = files.iter().find(|file| file.ends_with(format!("{name}.oni"))).unwrap();
        std::fs::remove_file(copy_of(file)).unwrap();
        assert!(!whole.contains(words) && report().contains(words), "{name}");
        std::fs::write(copy_of(file), std::fs::read(file).unwrap()).unwrap();
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_revised_level_equals_a_load_with_the_same_edits() {
    for (seed, form) in [(1, "pc"), (2, "split"), (3, "pc")] {
        let catalog = Catalog::open(&[shared("oni/world").join(form)], &[]).unwrap();
        let source = catalog.levels[catalog.choose(Some("9")).unwrap()].source.clone();
        EditedLevel::open(source, Purpose::Edit).edit_at_random(seed);
    }
}
