//! Damaged Oni files: a broken structure is an error, a broken quad is skipped, and nothing panics.

use glam::Vec3;

use super::kit::*;
use crate::demo::GameFiles;
use crate::formats::oni::Level;
use crate::formats::oni::instance_file::{Descriptor, InstanceFileHeader, Tag};
use crate::formats::oni::octree::{Octree, OctreeLink};
use crate::formats::oni::records::PlaneLink;
use crate::formats::reader::Reader;
use crate::scene::QuadId;
use crate::view::options::ViewOptions;

/// Overwrites a word in the first instance with this tag.
pub fn patch(dat: &mut [u8], tag: &[u8; 4], offset: usize, value: u32) {
    let mut reader = Reader::new(dat);
    let header: InstanceFileHeader = reader.read().unwrap();
    let descriptors: Vec<Descriptor> = reader.vec(header.instances as usize).unwrap();
    let found = descriptors.iter().find(|descriptor| descriptor.tag == Tag::new(tag)).unwrap();
    dat[(header.data.offset + found.data_offset) as usize + offset..][..4].copy_from_slice(&value.to_le_bytes());
}

#[test]
fn a_broken_structure_is_an_error_with_file_instance_and_numbers() {
    let cases: [(&[u8; 4], usize, u32, &[&str]); 9] = [
        (b"AGQG", 0x14, 3_000_000, &["AGQG", "3000000 records"]),
        (b"AGQG", 0x14, u32::MAX, &["AGQG", "limit of 4,000,000"]),
        (b"PNTA", 0x34, 1 << 30, &["PNTA", "do not fit"]),
        (b"AGQR", 0x14, 3, &["AGQR", "3 entries for 40 quads"]),
        (b"AKEV", 0x00, 1, &["AKEV", "PNTA link", "a TXMP"]),
        (b"AKEV", 0x04, 0x00ff_ff01, &["AKEV", "instance 65535"]),
        (b"TXMP", 0x84, 0xffff_ffff, &["TXMP", "65,535 texels a side"]),
        (b"AKBP", 0x1c, 0, &["AKBP", "cycle"]),
        (b"AKVA", 0x18 + 0x1c, 1 << 30, &["AKVA", "BNV 0", "limit of 4,096"]),
    ];
    let clean = GameFiles::of(&sample());
    for (tag, offset, value, words) in cases {
        let mut files = clean.clone();
        patch(&mut files.level.dat, tag, offset, value);
        let message = format!("{:#}", try_load(&files).err().unwrap());
        assert_mentions(&message, &[&["level1_Final.dat", "instance"], words].concat());
    }
}

#[test]
fn broken_quads_are_skipped_and_counted() {
    let mut level = sample();
    let environment = &mut level.environment;
    environment.quads[0].points[1] = 1 << 20;
    environment.quads[1].uvs[0] = u32::MAX;
    environment.quad_textures[2] = 999;
    environment.quad_planes[3] = PlaneLink(5000);
    environment.points[environment.quads[20].points[0] as usize] = Vec3::NAN;
    environment.points[environment.quads[21].points[0] as usize] = Vec3::splat(-2_097_152.0);
    let world = load(&level);
    assert_eq!(world.broken.keys().copied().collect::<Vec<_>>(), [0, 1, 2, 3, 20, 21].map(QuadId));
    assert_mentions(&world.load.warnings[0], &["6 broken quads", "point 1048576"]);
    let mut studio = Studio::new(&world, [32, 32]);
    studio.shoot("--cull off");
    assert_eq!(studio.stats.counts.marked, 38 - 6);
}

#[test]
fn a_broken_octree_costs_only_the_games_culling() {
    type Damage = fn(&mut Octree);
    let cases: [(Damage, &str); 5] = [
        (|octree| octree.nodes[1][0] = OctreeLink(0), "cycle"),
        (|octree| octree.face_nodes[0][0] = OctreeLink(0), "cycle"),
        (|octree| octree.nodes[0][0] = OctreeLink::to_leaf(1 << 20), "leaf 1048576"),
        (|octree| octree.quad_list[0] = 999, "quad 999"),
        (|octree| octree.leaves[0].packed_quads = u32::MAX, "its quads would run"),
    ];
    let whole = Studio::new(&load(&sample()), [48, 32]).shoot("--cull exact");
    for (damage, cause) in cases {
        let mut level = sample();
        damage(level.environment.octree.as_mut().unwrap());
        let world = load(&level);
        assert_mentions(&world.load.warnings[0], &["AKOT", cause]);
        assert!(ViewOptions::from_text("--cull game").unwrap().resolve_strictly(&world).is_err());
        assert!(Studio::new(&world, [48, 32]).shoot("--cull exact") == whole);
    }
}

#[test]
fn a_cycle_of_materials_and_an_unknown_texel_type_are_warnings() {
    let mut files = GameFiles::of(&sample());
    patch(&mut files.level0.dat, b"Mtrl", 0x08, 1 << 8 | 1);
    patch(&mut files.level.dat, b"TXMP", 0x88, 5);
    let world = try_load(&files).unwrap();
    assert_mentions(&world.load.warnings.join("\n"), &["Mtrl Glass", "cycle", "texel type 5"]);
    assert_eq!(fact(&world, "missing_textures"), serde_json::json!(["GREY"]));
}

#[test]
fn textures_past_the_limit_are_refused_before_they_are_decoded() {
    let level: Level = sample();
    let mut huge = level.clone();
    huge.images[0].layout.width = 4096;
    huge.images[0].layout.height = 4096;
    huge.textures.extend((0..40).map(|copy| crate::formats::oni::texture::OniTexture {
        name: format!("c{copy}"),
        ..level.textures[0].clone()
    }));
    assert_mentions(&try_load(&GameFiles::of(&huge)).err().unwrap().to_string(), &["decoded texels", "limit"]);
}

#[test]
fn textures_that_overlap_cannot_multiply_a_small_file() {
    let mut level = sample();
    level.textures.extend(std::iter::repeat_n(level.textures[0].clone(), 200).enumerate().map(
        |(copy, mut texture)| {
            texture.name = format!("c{copy}");
            texture
        },
    ));
    // Each copy now claims the bytes of the sixty that follow it.
    level.images[0].layout.width = 32;
    level.images[0].layout.height = 32;
    assert_mentions(&try_load(&GameFiles::of(&level)).err().unwrap().to_string(), &["TXMP", "the textures claim"]);
}

#[test]
fn mutated_levels_load_cull_and_pick_without_a_panic() {
    let files = GameFiles::of(&sample());
    let packed = packed_for_fuzzing([&files.level0.dat, &files.level0.raw, &files.level.dat, &files.level.raw]);
    let loaded = mutate("oni", &packed, 2500, crate::fuzzing::oni);
    assert!(
        (500..2400).contains(&loaded),
        "{loaded} loaded, so the mutations miss either the parser or what follows it"
    );
}
