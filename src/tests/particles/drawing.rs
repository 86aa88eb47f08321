//! The pixels of particles.

use super::*;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::texels::TexelType;

const SPRITES: &str = r#"
    [red]
    texture = "WHITE"
    scale = 5.0
    alpha = 0.5
    tint = [200, 0, 0]
    [glow]
    texture = "LIGHT"
    scale = 5.0
    alpha = 0.5
    tint = [0, 0, 200]
    [flare]
    flags = "FLARE"
    texture = "WHITE"
    scale = 20.0
    tint = [0, 200, 0]
"#;

fn studio_with(classes: &str, records: &[(&str, Vec3)], more: impl FnOnce(&mut Draft)) -> Studio {
    let mut draft = room(classes);
    for &(class, position) in records {
        place(&mut draft, class, position);
    }
    more(&mut draft);
    Studio::new(&world(draft), [128, 72])
}

#[test]
fn sprites_are_blended_or_added_in_their_place_among_glass() {
    for (red, glow, expected) in [(-9.0, -5.0, [75, 125, 75]), (-9.0, 5.0, [75, 125, 125]), (9.0, 5.0, [125, 75, 75])] {
        let mut studio = studio_with(SPRITES, &[("red", Vec3::Z * red), ("glow", Vec3::Z * glow)], |draft| {
            let glass = paint(draft, "GLASS", [0, 200, 0, 128], TextureFlags::empty());
            panel(draft, Vec3::ZERO, 9.0, glass, QuadFlags::TRANSPARENT);
        });
        studio.assert_centre(AT_THE_MIDDLE, expected);
        studio.assert_centre(&format!("{AT_THE_MIDDLE} --msaa 4"), expected);
    }
}

#[test]
fn a_flare_shows_whole_or_not_at_all() {
    for (position, expected) in [(Vec3::ZERO, [100; 3]), (Vec3::X * 10.0, [0, 200, 0])] {
        let mut studio = studio_with(SPRITES, &[("flare", position)], |draft| {
            panel(draft, Vec3::Z * 10.0, 4.0, GREY, NO_FLAGS);
        });
        studio.assert_centre(AT_THE_MIDDLE, expected);
    }
}

#[test]
fn fog_takes_its_share_off_a_sprites_colour_and_its_alpha() {
    let script = "func main { gl_fog_red=0\n gl_fog_green=0\n gl_fog_blue=0\n gl_fog_start=0\n gl_fog_end=1.84 }";
    // Fog takes a half at the sprite, and a little more at the wall.
    let clouds = SPRITES.replace("[red]", "[red]\nflags = \"SKY\"");
    for (classes, class, expected) in
        [(SPRITES, "red", [61, 36, 36]), (&clouds, "red", [86, 36, 36]), (SPRITES, "glow", [48, 48, 98])]
    {
        Studio::new(&with_one(classes, class, script), [128, 72])
            .assert_centre(&format!("{AT_THE_MIDDLE} --fog"), expected);
    }
}

#[test]
fn a_line_is_a_pixel_wide_at_any_distance() {
    let classes = JET.replace("\"HAS_VELOCITY\"", "\"HAS_VELOCITY | LINE\"\nscale = 0.2");
    let mut studio = studio_with(&classes, &[("jet", vec3(0.1, -10.0, 0.0))], |_| {});
    for distance in [8, 55] {
        let picture = studio.shoot(&format!("--camera 0,0,{distance},0,0"));
        assert_eq!((0..128).filter(|&x| picture[(x, 36)][0] == 255).count(), 1, "{distance}");
    }
}

#[test]
fn a_decal_lies_on_the_quads_that_face_its_way_wherever_they_are() {
    let classes = "[stain]\nflags = \"DECAL\"\ntexture = \"WHITE\"\nscale = 10.0\nalpha = 0.25\ntint = [200, 0, 0]";
    for placement in [glam::Affine3A::IDENTITY, random_placement(4)] {
        let mut draft = room(classes);
        draft.faces[2].quad.shades = [[128; 3]; 4];
        let mut draft = placed(draft, placement);
        for point in [vec3(0.0, -55.0, -56.0), vec3(30.0, -49.0, 0.0)] {
            place(&mut draft, "stain", placement.transform_point3(point));
        }
        let mut studio = Studio::new(&world(draft), [128, 72]);
        let floor = [50; 3];
        let cases = [([0.0, -60.0, -54.0], [75, 25, 25]), ([0.0, -58.0, -60.0], [100; 3]), ([30.0, -60.0, 0.0], floor)];
        for (point, expected) in cases {
            let [eye, point] = [Vec3::ZERO, point.into()].map(|point| placement.transform_point3(point));
            let camera = crate::scene::Camera::looking_along(eye, point - eye).to_array();
            studio.assert_centre(&format!("--camera {}", crate::support::text::decimals(camera, ",")), expected);
        }
    }
}

#[test]
fn images_of_any_size_share_one_draw_and_none_bleeds_into_another() {
    let mut draft = room("");
    let sides = [[4, 4], [512, 256], [2, 64], [1, 1], [256, 256], [24, 40]];
    for ([width, height], number) in sides.into_iter().zip(0u8..) {
        let image = image::RgbaImage::from_pixel(width, height, image::Rgba([40 * number, 9, 200, 255]));
        draft.add_texture(&format!("T{number}"), &[image], TexelType::Rgba8888, TextureFlags::empty());
        add_classes(&mut draft, &format!("[c{number}]\ntexture = \"T{number}\"\nscale = 2.0"));
        place(&mut draft, &format!("c{number}"), Vec3::X * (f32::from(number) * 12.0 - 30.0));
    }
    let mut studio = Studio::new(&world(draft), [128, 72]);
    // Each image comes into view by itself, so the atlas has to grow.
    for number in 0..6 {
        studio.assert_centre(&format!("--camera {},0,4,0,0", i32::from(number) * 12 - 30), [40 * number, 9, 200]);
    }
    let picture = studio.shoot("--camera 0,0,59,0,0");
    let colours = std::collections::BTreeSet::from_iter(picture.pixels().map(|pixel| pixel.0));
    assert_eq!((colours.len(), studio.stats.counts.particles, studio.stats.draw_calls), (7, 6, 2));
}

#[test]
fn exact_culling_changes_no_pixel_of_random_effects() {
    let mut drawn = 0;
    for seed in 0..4 {
        let world = super::classes::random_level(seed);
        let mut studio = Studio::new(&world, [96, 54]);
        studio.assert_exact_matches_off(4);
        studio.shoot("--camera 0,0,400,0,0 --cull off");
        drawn += studio.stats.counts.particles;
    }
    assert!(drawn > 10, "{drawn}");
}
