//! What the game puts right or puts up with as a level starts.

use std::sync::Arc;

use glam::{Vec3, vec3};

use super::analysis::kinds;
use super::damage::patch;
use super::kit::*;
use super::things::furnished;
use crate::analysis::check::ProblemKind as Fault;
use crate::demo::GameFiles;
use crate::formats::oni::body::TrackKey;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::objects::{Details, Door};
use crate::formats::oni::octree::OctreeLink;
use crate::play::locate::volume_at;
use crate::scene::{QuadId, Surface, ThingKind, VolumeId};

#[test]
fn a_doors_frame_lets_the_games_rays_through() {
    for (flags, sees_beyond) in [(Door::HAS_FRAME, true), (0, false)] {
        let mut draft = draft();
        super::culling::tiled_wall(&mut draft, vec3(20.0, 20.0, -300.0), 12, NO_FLAGS);
        panel(&mut draft, Vec3::Z * -20.0, 90.0, GREY, QuadFlags::DOOR_FRAME | QuadFlags::NO_COLLISION);
        draft.add_object(
            Vec3::Y * -40.0,
            0.0,
            Details::Door(Door { flags, centre: Vec3::Z * -20.0, ..Door::default() }),
        );
        let world = world(draft);
        let frames = settled(&world, &view(&world, "--camera 0,0,0,0,0 --cull game"));
        assert_eq!(frames.frame().visible.quads.drawn().any(|quad| quad == QuadId(0)), sees_beyond);
    }
}

#[test]
fn a_shut_door_is_seen_solid_and_evenly_lit_however_it_is_stored() {
    let mut draft = draft();
    let id = draft.add_object(Vec3::ZERO, 0.0, Details::Door(Door::default()));
    let face = panel(&mut draft, Vec3::ZERO, 20.0, GREY, QuadFlags::INVISIBLE | QuadFlags::NO_COLLISION);
    face.quad.object = Some(3 << 24 | id);
    face.quad.shades = [0x20, 0x20, 0xc0, 0xc1].map(|shade| [shade; 3]);
    let door = world(draft).quads[0];
    assert!(door.surface.contains(Surface::DRAWN | Surface::BLOCKS_BODIES | Surface::STOPS_RAYS));
    assert_eq!(door.shades, [[0xc1; 3]; 4]);
}

#[test]
fn a_bad_link_or_box_costs_only_itself() {
    for (tag, offset, value, volumes) in
        [(b"AKAA", 0x18, u32::MAX, [Some(0), Some(1)]), (b"AKVA", 0x18 + 0x30, f32::NAN.to_bits(), [None, Some(1)])]
    {
        let mut files = GameFiles::of(&sample());
        patch(&mut files.level.dat, tag, offset, value);
        let world = try_load(&files).unwrap();
        assert_mentions(&world.load.warnings[0], &["level1_Final.dat", "BNV 0"]);
        assert_eq!([80.0, 240.0].map(|x| volume_at(&world, vec3(x, 0.0, 80.0)).map(|id| id.0)), volumes);
        assert_eq!((world.volumes.portals().count(), world.quads.len()), (1, 40));
    }
}

#[test]
fn oddities_of_grids_octrees_and_ghosts_cost_nothing() {
    let mut level = sample();
    let environment = &mut level.environment;
    environment.bnvs.volumes[1].cells.truncate(100);
    let ghost = environment.quads.iter().position(|quad| quad.flags().contains(QuadFlags::GHOST)).unwrap();
    environment.quad_textures[ghost] = 0xffff;
    for (leaf, index) in environment.octree.as_mut().unwrap().leaves.iter_mut().zip(0..) {
        leaf.packed_bnvs |= 0xde << 24;
        leaf.neighbours[1] = OctreeLink::to_leaf(index);
    }
    let world = load(&level);
    assert!(world.load.warnings.is_empty() && world.broken.is_empty(), "{:?}", world.load.warnings);
    assert!(world.volumes.all[1].grid.is_walkable(glam::UVec2::splat(20)));
    assert_eq!(volume_at(&world, vec3(240.0, 0.0, 80.0)), Some(VolumeId(1)));
    let marked =
        |world| settled(world, &view(world, "--camera 20,18,80,-90,0 --cull game")).frame().visible.quads.marked();
    assert_eq!(marked(&world), marked(&load(&sample())));
}

#[test]
fn a_bad_number_or_a_doubled_key_costs_no_mesh_and_no_pose() {
    let mut level = furnished();
    let keeper = Arc::make_mut(level.classes.characters.get_mut("keeper").unwrap().as_mut().unwrap());
    let mesh = Arc::make_mut(keeper.limbs[0].mesh.as_mut().unwrap());
    mesh.name = "odd".into();
    mesh.normals[0] = Vec3::NAN;
    mesh.uvs[1].x = f32::NAN;
    let track = &mut Arc::make_mut(keeper.standing.as_mut().unwrap()).tracks[0];
    track.insert(0, TrackKey { frame: 0, ..track[0] });
    let mut files = GameFiles::of(&level);
    patch(&mut files.level.dat, b"TRAM", 0x04, 0);
    let world = try_load(&files).unwrap();
    let whole = load(&furnished());
    let [rig, whole_rig] =
        [&world, &*whole].map(|world| &world[thing_labelled(world, ThingKind::Character, "keeper")].rig);
    assert_eq!((&world.load.warnings, rig.parts.len()), (&whole.load.warnings, whole_rig.parts.len()));
    assert!(rig.joints.iter().any(|joint| joint.motion.is_some()));
}

#[test]
fn another_class_stands_in_for_a_devices_own() {
    let mut level = furnished();
    for object in &mut level.objects {
        if let Details::Console(console) = &mut object.details {
            console.class = "unknown".into();
        }
    }
    let world = load(&level);
    assert!(!world[world.things_with(ThingKind::Console, None)[0]].rig.parts.is_empty());
    assert!(kinds(&world).contains(&Fault::MissingClass));
}

#[test]
fn a_weapon_falls_to_the_floor() {
    let mut level = furnished();
    let weapon = level.objects.iter_mut().find(|object| matches!(object.details, Details::Weapon { .. })).unwrap();
    weapon.position = vec3(80.0, 20.0, 80.0);
    let world = load(&level);
    let bounds = world[world.things_with(ThingKind::Weapon, None)[0]].bounds;
    assert!(bounds.min.y.abs() < 3.0, "{bounds:?}");
}
