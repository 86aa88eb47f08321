//! The drawing rules, on panels in front of a grey wall. Colours agree within 2 a channel.

use glam::{Vec3, vec3};
use image::{Rgba, RgbaImage};

use super::kit::*;
use crate::demo::draft::Draft;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::texels::TexelType;
use crate::formats::oni::texture::{TextureContent, TextureFlags};
use crate::render::RenderTarget;
use crate::scene::TextureId;

const FRONT: &str = "--camera 0,0,40,0,0";
const WALL: [u8; 3] = [100; 3];

fn studio(add: impl FnOnce(&mut Draft)) -> Studio {
    let mut draft = draft();
    panel(&mut draft, vec3(0.0, 0.0, -30.0), 100.0, GREY, NO_FLAGS);
    add(&mut draft);
    Studio::new(&world(draft), [33, 33])
}

fn one_panel(rgba: [u8; 4], texture_flags: TextureFlags, flags: QuadFlags) -> Studio {
    studio(|draft| {
        let texture = paint(draft, "T", rgba, texture_flags);
        panel(draft, Vec3::ZERO, 10.0, texture, flags);
    })
}

#[test]
fn a_pixel_is_texel_times_shade_unless_the_shading_says_otherwise() {
    let mut studio = studio(|draft| panel(draft, Vec3::ZERO, 10.0, GREY, NO_FLAGS).quad.shades = [[255, 128, 0]; 4]);
    studio.assert_centre(FRONT, [100, 50, 0]);
    studio.assert_centre(&format!("{FRONT} --shading texture"), WALL);
    studio.assert_centre(&format!("{FRONT} --shading light"), [255, 128, 0]);
}

#[test]
fn objects_differ_when_coloured_by_object() {
    let mut studio = studio(|draft| {
        for id in [1, 2] {
            panel(draft, Vec3::X * (id as f32 * 16.0 - 24.0), 6.0, GREY, NO_FLAGS).quad.object = Some(id);
        }
    });
    let picture = studio.shoot(&format!("{FRONT} --shading object"));
    let [left, none, right] = [8, 16, 24].map(|x| picture[(x, 16)]);
    assert!(left != right && left != none && none[0] == none[2]);
}

#[test]
fn only_two_sided_quads_have_backs() {
    let behind = "--camera 0,0,-20,180,0";
    one_panel([200, 0, 0, 255], TextureFlags::empty(), NO_FLAGS).assert_centre(behind, [0; 3]);
    one_panel([200, 0, 0, 255], TextureFlags::empty(), QuadFlags::TWO_SIDED).assert_centre(behind, [200, 0, 0]);
}

#[test]
fn alpha_cuts_out_blends_or_adds() {
    one_panel([200, 0, 0, 100], TextureFlags::empty(), NO_FLAGS).assert_centre(FRONT, WALL);
    one_panel([200, 0, 0, 100], TextureFlags::REFLECTIVE, NO_FLAGS).assert_centre(FRONT, [200, 0, 0]);
    one_panel([200, 0, 0, 128], TextureFlags::empty(), QuadFlags::TRANSPARENT).assert_centre(FRONT, [150, 50, 50]);
    one_panel([200, 0, 0, 128], TextureFlags::ADDITIVE, QuadFlags::TRANSPARENT).assert_centre(FRONT, [200, 100, 100]);
}

#[test]
fn glass_is_drawn_back_to_front_whatever_its_index() {
    let mut studio = studio(|draft| {
        for (z, rgba) in [(5.0, [200, 0, 0, 128]), (0.0, [0, 0, 200, 128])] {
            let texture = paint(draft, &format!("T{z}"), rgba, TextureFlags::empty());
            panel(draft, Vec3::Z * z, 10.0, texture, QuadFlags::TRANSPARENT);
        }
    });
    studio.assert_centre(FRONT, [125, 25, 75]);
}

#[test]
fn undrawn_quads_show_only_under_their_own_switch() {
    for (flag, switch) in [
        (QuadFlags::DOOR_FRAME, "door"),
        (QuadFlags::GHOST, "ghost"),
        (QuadFlags::STAIRS_DOWN, "stairs"),
        (QuadFlags::INVISIBLE, "invisible"),
    ] {
        let mut studio = one_panel([200, 0, 0, 255], TextureFlags::empty(), flag);
        studio.assert_centre(&format!("{FRONT} --show {}", "door,ghost,stairs,invisible".replace(switch, "")), WALL);
        assert_ne!(studio.shoot(&format!("{FRONT} --show {switch}"))[(16, 16)], Rgba([100, 100, 100, 255]));
    }
}

#[test]
fn textures_wrap_or_clamp_and_animate() {
    let halves = RgbaImage::from_fn(16, 16, |x, _| Rgba(if x < 8 { [200, 0, 0, 255] } else { [0, 200, 0, 255] }));
    for (flags, expected) in [(TextureFlags::empty(), [200, 0, 0]), (TextureFlags::CLAMP_U, [0, 200, 0])] {
        let mut studio = studio(|draft| {
            let texture = draft.add_texture(
                "T",
                &[halves.clone(), RgbaImage::from_pixel(16, 16, Rgba([0, 0, 200, 255]))],
                TexelType::Rgb888,
                flags,
            );
            panel(draft, Vec3::ZERO, 10.0, texture, NO_FLAGS).quad.uvs = [glam::Vec2::new(1.25, 0.5); 4];
        });
        studio.assert_centre(FRONT, expected);
        studio.assert_centre(&format!("{FRONT} --time 12"), [0, 0, 200]);
    }
}

#[test]
fn a_missing_texture_is_magenta() {
    studio(|draft| draft.textures[0].content = TextureContent::Missing).assert_centre(FRONT, [255, 0, 255]);
}

#[test]
fn black_boxes_show_under_the_games_culling_or_their_switch() {
    let mut studio = studio(|draft| {
        let black = paint(draft, "BLACKNESS", [0, 0, 0, 255], TextureFlags::empty());
        panel(draft, Vec3::ZERO, 10.0, black, QuadFlags::TWO_SIDED | QuadFlags::NO_COLLISION);
    });
    for (options, expected) in [
        ("", WALL),
        ("--cull off", WALL),
        ("--cull off --show blackness", [0; 3]),
        ("--show blackness", [0; 3]),
        ("--cull game", [0; 3]),
    ] {
        studio.assert_centre(&format!("{FRONT} {options}"), expected);
    }
}

#[test]
fn fog_follows_the_projected_depth() {
    // At a depth of 320, z is 0.9879: 52% of the way into the fog.
    let mut studio = studio(|_| {});
    studio.assert_centre("--camera 0,0,290,0,0 --fog", [81; 3]);
    studio.assert_centre("--camera 0,0,100,0,0 --fog", WALL);
}

#[test]
fn a_wall_between_camera_and_target_turns_to_jello() {
    let mut studio = one_panel([255, 0, 0, 255], TextureFlags::empty(), NO_FLAGS);
    studio.assert_centre(&format!("{FRONT} --jello 0,-18,-15"), [112, 92, 92]);
    assert_eq!((studio.stats.counts.solid, studio.stats.counts.jello), (1, 1));
    studio.assert_centre(&format!("{FRONT} --jello 0,-18,3"), [255, 0, 0]);
    studio.assert_centre(&format!("{FRONT} --jello 0,9,-15"), [255, 0, 0]);
}

#[test]
fn jello_ignores_the_sign_of_a_plane_as_the_game_does() {
    // The camera and the feet are behind the panel, and the head is in front of it.
    let jello_count = |is_negated| {
        let mut studio = studio(|draft| {
            let slope =
                [vec3(-20.0, 5.0, 20.0), vec3(20.0, 5.0, 20.0), vec3(20.0, 5.0, -20.0), vec3(-20.0, 5.0, -20.0)];
            draft
                .add_face("shelf", &slope, TextureId(0), NO_FLAGS)
                .quad
                .surface
                .set(crate::scene::Surface::NEGATED_PLANE, is_negated);
        });
        studio.shoot("--camera 0,2,30,0,0 --jello 0,0,0");
        studio.stats.counts.jello
    };
    assert_eq!([false, true].map(jello_count), [1, 0]);
}

#[test]
fn the_sky_shows_behind_everything_and_below_it_too() {
    let mut studio = Studio::new(&load(&sample()), [33, 33]);
    studio.assert_centre("--camera 0,100,0,0,10", [0, 0, 200]);
    studio.assert_centre("--camera 0,-100,0,0,-89", [0, 0, 200]);
    studio.assert_centre("--camera 80,18,80,90,0", [200, 0, 0]);
}

#[test]
fn a_plan_shows_what_is_below_its_cut() {
    let mut draft = rooms(&[[0, 0]], &[]);
    let shelf = [[70.0, 90.0], [90.0, 90.0], [90.0, 70.0], [70.0, 70.0]].map(|[x, z]| vec3(x, 25.0, z));
    draft.add_face("shelf", &shelf, GREY, NO_FLAGS);
    let mut studio = Studio::new(&world(draft), [65, 65]);
    studio.assert_centre("--plan --cut 20", [200, 0, 0]);
    studio.assert_centre("--plan --cut 30", WALL);
}

#[test]
fn filters_hide_or_isolate() {
    let mut studio = one_panel([200, 0, 0, 255], TextureFlags::empty(), NO_FLAGS);
    studio.assert_centre(&format!("{FRONT} --hide texture:t"), WALL);
    studio.assert_centre(&format!("{FRONT} --isolate 1"), [200, 0, 0]);
    assert_eq!(studio.stats.counts.solid, 1);
}

#[test]
fn every_overlay_changes_the_picture() {
    let mut studio = Studio::new(&built_in(), [320, 180]);
    let camera = "--camera 168,30,110,15,-12";
    let plain = studio.shoot(camera);
    let shows = ["stairs", "invisible", "bnv-rooms", "bnv-stairs", "grid", "links", "octree", "wireframe", "objects"]
        .map(|name| format!("--show {name}"));
    for option in shows.iter().map(String::as_str).chain(["--highlight wall"]) {
        assert!(differing_pixels(&studio.shoot(&format!("{camera} {option}")), &plain) > 20, "{option}");
    }
}

#[test]
fn pictures_of_any_width_are_read_back_whole() {
    let world = studio(|_| {}).viewport.frames.world().clone();
    for width in [1, 333, 1366] {
        let picture = Studio::new(&world, [width, 700]).shoot(FRONT);
        assert!(picture.width() == width && picture.pixels().all(|pixel| pixel.0 == [100, 100, 100, 255]));
    }
    assert_mentions(
        &RenderTarget::new(&renderer().gpu, [100_000, 10].into()).err().unwrap().to_string(),
        &["100000", "limit"],
    );
}

#[test]
fn multisampling_softens_edges_and_anisotropy_sharpens_floors() {
    let mut studio = Studio::new(&built_in(), [320, 180]);
    let [plain, smooth, sharp] = ["", "--msaa 4", "--filtering anisotropic"]
        .map(|options| studio.shoot(&format!("--camera 0,6,60,20,0 {options}")));
    let contrast = |picture: &image::RgbaImage| {
        picture.as_raw().windows(5).map(|bytes| u64::from(bytes[0].abs_diff(bytes[4])).pow(2)).sum::<u64>()
    };
    assert!(contrast(&smooth) < contrast(&plain) && contrast(&plain) < contrast(&sharp));
}

#[test]
fn the_sky_has_a_bottom_and_a_transparent_picture_has_none() {
    let mut studio = Studio::new(&load(&sample()), [33, 33]);
    assert!(studio.shoot("--camera 900,0,900,0,-70").pixels().all(|pixel| pixel[2] > 190));
    let glass = studio.shoot("--camera 102,10,45,0,0 --isolate texture:Glass --transparent");
    assert_eq!([glass[(16, 16)].0, glass[(16, 0)].0], [[0, 0, 255, 136], [0; 4]]);
}

#[test]
fn a_plan_that_is_cut_through_a_thing_keeps_its_label() {
    let world = load(&sample());
    let labels = |options: &str| settled(&world, &view(&world, options)).frame().overlay.clickable.labels.len();
    assert!(labels("--plan --cut 18 --show objects") > 0 && labels("--plan --cut 9 --show objects") > 0);
    assert_eq!(labels("--plan --cut 18 --show objects --no-labels"), 0);
}
