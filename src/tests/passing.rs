//! What lets a body through, and what `reach` says of it.

use glam::{Affine3A, Vec3, vec3};

use super::kit::*;
use super::things::court;
use super::walking::{floor, walk};
use crate::demo::draft::Draft;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::objects::{Details, Door};
use crate::play::collision::Solids;
use crate::play::locate::volume_at;
use crate::play::reach::{self, Reach};
use crate::play::walker::{Death, Terrain};
use crate::play::{Scenario, Simulation};
use crate::scene::{Aabb, State, ThingKind, VolumeId, World};

/// Every way and every escape is replayed.
pub fn explore(world: &World, state: &State, from: Vec3) -> Reach {
    let terrain = Terrain { world, solids: &Solids::new(world, state) };
    let found = reach::explore(terrain, from, &Default::default()).unwrap();
    for (&volume, keys) in &found.ways {
        let walker = walk(world, state, from, &keys.to_string().parse().unwrap()).walker;
        assert_eq!((volume_at(world, walker.feet), walker.death), (Some(volume), None), "{keys}");
    }
    for escape in &found.escapes {
        assert_eq!(walk(world, state, escape.from, &escape.keys).walker.death, Some(Death::Void));
        assert!(escape.from == found.places[0] || terrain.stance_on(escape.from).is_some(), "{}", escape.from);
    }
    found
}

/// A closed hall, 40 wide and high, with a BNV on each side of z = 0.
fn hall() -> Draft {
    let mut draft = draft();
    closed_box(&mut draft, Aabb { min: vec3(-20.0, 0.0, -60.0), max: vec3(20.0, 40.0, 60.0) }, GREY);
    for [near, far] in [[0.0, 60.0], [-60.0, 0.0]] {
        draft.add_volume(Aabb { min: vec3(-20.0, 0.0, near), max: vec3(20.0, 40.0, far) }, None, |_| 0);
    }
    draft
}

const FRONT: Vec3 = vec3(0.0, 0.0, 30.0);

fn crosses(world: &World, from: Vec3) -> bool {
    explore(world, &Simulation::new(world, Scenario::default()).into_state(), from).ways.len() == 2
}

#[test]
fn a_crouch_gets_under_17_units_and_not_under_15() {
    for (gap, fits) in [(17.0, true), (15.0, false)] {
        let mut draft = hall();
        panel(&mut draft, Vec3::Y * (gap + 20.0), 20.0, GREY, QuadFlags::TWO_SIDED);
        let world = world(draft);
        let passes =
            |keys: &str| walk(&world, &State::stored(&world), FRONT, &keys.parse().unwrap()).walker.feet.z < 0.0;
        assert_eq!([passes("0:w:200"), passes("0:wc:200"), crosses(&world, FRONT)], [false, fits, fits]);
    }
}

#[test]
fn doors_open_as_their_locks_jams_and_sides_say() {
    let one_way = Door::LOCKED | Door::ONE_WAY;
    let sides = |flags: u16, calls: &str| {
        let mut draft = hall();
        let id = draft.add_object(Vec3::ZERO, 0.0, Details::Door(Door { id: 1, flags, ..Door::default() }));
        panel(&mut draft, Vec3::Y * 20.0, 20.0, GREY, QuadFlags::TWO_SIDED).quad.object = Some(3 << 24 | id);
        let world = scripted(&draft.finish().unwrap(), &format!("func main {{ {calls} }}"));
        let state = Simulation::new(&world, Scenario::default()).into_state();
        [FRONT, -FRONT].map(|from| {
            let found = explore(&world, &state, from);
            assert!(found.ways.len() == 2 || found.stopped_by.iter().eq(world.things_with(ThingKind::Door, None)));
            found.ways.len() == 2
        })
    };
    assert_eq!(sides(0, ""), [true; 2]);
    assert_eq!([sides(Door::LOCKED, ""), sides(0, "door_jam 1"), sides(one_way, "door_jam 1")], [[false; 2]; 3]);
    let [plain, reversed] = [sides(one_way, ""), sides(one_way | Door::REVERSED, "")];
    assert!(plain[0] != plain[1] && reversed == plain.map(|passes| !passes));
    assert_eq!(sides(one_way, "door_unlock 1"), [true; 2]);
}

#[test]
fn glass_is_broken_on_the_way() {
    let mut draft = hall();
    panel(&mut draft, Vec3::Y * 20.0, 20.0, GREY, QuadFlags::TRANSPARENT | QuadFlags::BREAKABLE);
    let world = world(draft);
    assert!(walk(&world, &State::stored(&world), FRONT, &"0:w:99".parse().unwrap()).walker.feet.z > 3.9);
    assert!(explore(&world, &State::stored(&world), FRONT).ways[&VolumeId(1)].to_string().contains('b'));
}

#[test]
fn a_created_object_blocks_if_its_flag_says_so() {
    for (blocks, calls, passes) in [(true, "obj_create 1", false), (true, "", true), (false, "obj_create 1", true)] {
        let mut draft = hall();
        let mut mover = court().scenery.movers[0].clone();
        let mut mesh = (*mover.meshes[0]).clone();
        let bounds = Aabb::around(mesh.points.iter().copied());
        mesh.texture = None;
        for point in &mut mesh.points {
            *point = (*point - bounds.centre()) / bounds.size() * vec3(40.0, 40.0, 8.0);
        }
        mover.meshes = vec![mesh.into()];
        mover.animation = None;
        mover.origin = Affine3A::from_translation(Vec3::Y * 20.0);
        mover.script_id = 1;
        mover.door = 0;
        mover.blocks = blocks;
        draft.scenery.movers.push(mover);
        assert_eq!(crosses(&scripted(&draft.finish().unwrap(), &format!("func main {{ {calls} }}")), FRONT), passes);
    }
}

#[test]
fn a_touched_wall_blocks_from_behind_its_plane() {
    let mut draft = draft();
    floor(&mut draft, Vec3::ZERO, 99.0);
    panel(&mut draft, vec3(-20.0, 20.0, 0.0), 20.0, GREY, NO_FLAGS);
    let world = world(draft);
    let end =
        |keys: &str| walk(&world, &State::stored(&world), vec3(2.0, 0.0, -1.0), &keys.parse().unwrap()).walker.feet.z;
    assert!(end("0:w:20") == -1.0 && end("180:w:20") > 16.0);
}

#[test]
fn a_bnv_behind_a_thin_wall_is_not_reached() {
    let mut draft = draft();
    for (lane, volume) in [([0.0, 12.0], [0.0, 2.0]), ([12.5, 30.0], [12.5, 30.0])] {
        let between = |[min, max]: [f32; 2]| Aabb { min: Vec3::X * min, max: vec3(max, 40.0, 60.0) };
        closed_box(&mut draft, between(lane), GREY);
        draft.add_volume(between(volume), None, |_| 0);
    }
    let world = world(draft);
    assert_eq!(volume_at(&world, vec3(7.9, 0.0, 30.0)), Some(VolumeId(1)));
    assert!(explore(&world, &State::stored(&world), vec3(6.0, 0.0, 30.0)).ways.keys().eq(&[VolumeId(0)]));
}

#[test]
fn each_escape_has_its_cause_however_the_level_is_placed() {
    // How far the top of the far wall leans out, or no wall.
    let cases =
        [(Some(0.0), None), (None, Some("hole")), (Some(40.0), Some("steep slope")), (Some(9.0), Some("leaning wall"))];
    for ((lean, cause), seed) in cases.into_iter().cycle().zip(0..12) {
        let mut draft = draft();
        closed_box(&mut draft, Aabb { min: vec3(-30.0, 0.0, -30.0), max: vec3(30.0, 100.0, 30.0) }, GREY);
        let corners = draft.faces.iter_mut().flat_map(|face| &mut face.quad.corners);
        for corner in corners.filter(|corner| corner.y > 0.0 && corner.z < 0.0) {
            corner.z -= lean.unwrap_or(0.0);
        }
        for face in &mut draft.faces {
            face.quad.plane = crate::scene::Quad::plain(&face.quad.corners, [0; 3]).plane;
        }
        if lean.is_none() {
            draft.faces.remove(4);
        }
        floor(&mut draft, vec3(0.0, 80.0, -10.0), 10.0);
        let placement = random_placement(seed);
        let world = world(placed(draft, placement));
        let escapes =
            explore(&world, &State::stored(&world), placement.transform_point3(vec3(0.0, 80.0, -10.0))).escapes;
        let causes: std::collections::BTreeSet<_> = escapes.iter().map(|escape| escape.cause.name()).collect();
        assert_eq!(Vec::from_iter(causes), Vec::from_iter(cause), "seed {seed}");
    }
}
