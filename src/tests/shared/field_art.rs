//! A real background, mesh, animation and texture, against the values of an independent reader.

use std::fs;

use glam::{IVec2, Vec3, vec3};

use super::shared;
use crate::formats::ff7::motion::Motion;
use crate::formats::ff7::{mesh, texture};
use crate::scene::{Aabb, State, ThingId};
use crate::tests::kit::*;

fn read(name: &str) -> Vec<u8> {
    fs::read(shared("ff7").join(name)).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn the_background_of_md1stin() {
    let world = open(&shared("ff7/md1stin"), None, &[]).unwrap();
    assert_eq!(
        serde_json::json!(["tiles", "palettes", "pages"].map(|key| fact(&world, key))),
        serde_json::json!([[795, 320, 0, 0], 13, 5])
    );
    let painting = world.backdrop.painting.as_ref().unwrap();
    let composed = painting.compose(&Default::default());
    assert_eq!((composed.dimensions(), painting.corner), ((512, 512), IVec2::splat(-256)));
    assert_eq!(
        (crc32fast::hash(&composed), composed.pixels().filter(|pixel| pixel[3] == 0).count()),
        (0x5791_1cd5, 16_494)
    );

    // The camera's rows are rounded, so the odd pixel at a tile's edge comes from its neighbour.
    let picture = Studio::new(&world, [320, 240]).shoot("--isolate nothing");
    let differs = |&(x, y, pixel): &(u32, u32, &image::Rgba<u8>)| {
        (0..3).any(|channel| pixel[channel].abs_diff(composed[(x + 96, y + 136)][channel]) > 1)
    };
    assert!(picture.enumerate_pixels().filter(differs).count() < 400);
}

#[test]
#[ignore = "needs ../shared"]
fn the_mesh_and_the_texture() {
    let groups = mesh::parse(&read("model.p")).unwrap();
    let summary: Vec<_> = groups.iter().map(|group| (group.triangles.len(), group.texture)).collect();
    assert_eq!(summary, [(172, None), (3, Some(0)), (3, Some(1)), (2, Some(2))]);
    let corners = || groups.iter().flat_map(|group| group.triangles.as_flattened());
    let bounds = Aabb::around(corners().map(|corner| corner.position));
    assert!(
        bounds.min.abs_diff_eq(vec3(-6.862, -4.112, -12.822), 1e-3)
            && bounds.max.abs_diff_eq(vec3(5.983, 6.595, 0.0), 1e-3)
    );
    assert!(
        corners().any(
            |corner| corner.position.abs_diff_eq(vec3(2.779, -2.273, -7.242), 1e-3) && corner.rgb == [252, 168, 52]
        )
    );

    let image = texture::parse(&read("opac.tex")).unwrap();
    assert_eq!(
        (image.dimensions(), crc32fast::hash(&image), image[(200, 100)].0),
        ((256, 256), 0x8ac5_ddc2, [32, 41, 32, 255])
    );
}

#[test]
#[ignore = "needs ../shared"]
fn the_animation_puts_the_left_foot_where_it_should() {
    let frames = Motion::parse(&read("animation.a")).unwrap().frames;
    assert!(
        frames.len() == 80
            && frames[0].bones.len() == 21
            && frames[0].root_rotation.abs_diff_eq(vec3(80.156, 205.313, 343.125), 1e-3)
    );

    // Only the chain to bone 16 is known.
    let length_of = |bone: usize| [1.98165, 5.28867, 7.7258].get(bone.wrapping_sub(13)).copied().unwrap_or(1.0);
    let parent_of = |bone: usize| if (14..=16).contains(&bone) { format!("b{}", bone - 1) } else { "root".into() };
    let bones: String = (0..21).map(|bone| format!("b{bone}\n{}\n{}\n0\n", parent_of(bone), length_of(bone))).collect();
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("leg.hrc"), format!(":HEADER_BLOCK 2\n:SKELETON leg\n:BONES 21\n{bones}")).unwrap();
    fs::write(folder.path().join("walk.a"), read("animation.a")).unwrap();
    let world = open(&folder.path().join("leg.hrc"), None, &[]).unwrap();
    for (frame, expected) in [(0, vec3(-68.23, -66.58, -18.07)), (79, vec3(3.69, -0.66, 1.30))] {
        let foot = Vec3::from(State::stored(&world).posed(&world, ThingId(0), 2 * frame)[17].translation);
        assert!(foot.abs_diff_eq(expected * vec3(1.0, -1.0, -1.0), 0.01), "{foot}");
    }
}
