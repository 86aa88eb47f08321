//! How the overlays look, and what they let a click hit.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec2, vec3};
use image::RgbaImage;

use super::kit::*;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::texture::TextureFlags;
use crate::frame::pick::{self, Hit, HitPart};
use crate::frame::{Pace, Still};
use crate::overlay::legend::{self, SWITCHES};
use crate::scene::{Aabb, Camera, Item, QuadId, Rgb, ThingKind, World};
use crate::view::annotations::Annotations;
use crate::view::{Cull, Show};

const FRONT: &str = "--camera 0,0,40,0,0";
const WALL: Item = Item::Quad(QuadId(0));
const HELPER: Item = Item::Quad(QuadId(1));
const HELPERS: [(QuadFlags, &str); 4] = [
    (QuadFlags::DOOR_FRAME, "door"),
    (QuadFlags::GHOST, "ghost"),
    (QuadFlags::STAIRS_DOWN, "stairs"),
    (QuadFlags::INVISIBLE, "invisible"),
];

/// A grey wall at z = -30, and a square helper that faces the same way.
fn wall_and_helper(flags: QuadFlags, z: f32, half: f32) -> Arc<World> {
    let mut draft = draft();
    panel(&mut draft, Vec3::Z * -30.0, 400.0, GREY, NO_FLAGS);
    panel(&mut draft, Vec3::Z * z, half, GREY, flags);
    world(draft)
}

fn shoot_with(studio: &mut Studio, options: &str, annotations: Annotations) -> RgbaImage {
    let world = studio.viewport.frames.world().clone();
    let still = Still { annotations, ..Still::new(world.clone(), view(&world, options), studio.target.size) };
    studio.viewport.build(still.input(), Pace::Settled);
    studio.viewport.draw(&mut studio.renderer, &studio.target);
    studio.target.read(&studio.renderer.gpu).unwrap()
}

/// For each pixel, the most by which a channel differs.
fn changes(a: &RgbaImage, b: &RgbaImage) -> Vec<u8> {
    a.pixels()
        .zip(b.pixels())
        .map(|(a, b)| (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap())
        .collect()
}

fn count_over(least: u8, changes: &[u8]) -> usize {
    changes.iter().filter(|&&change| change > least).count()
}

fn targets(frames: &TestFrames, at: Vec2) -> Vec<Hit> {
    pick::targets(&frames.still.world, frames.frame(), at)
}

fn place_of(frames: &TestFrames, point: Vec3) -> Vec2 {
    frames.frame().visible.projection.fraction_of(point).unwrap()
}

fn items_at(frames: &TestFrames, point: Vec3) -> Vec<Item> {
    let mut items = Vec::from_iter(targets(frames, place_of(frames, point)).iter().map(|hit| hit.item));
    items.dedup();
    items
}

#[test]
fn a_door_frame_inside_a_shut_door_is_plain_to_see() {
    let mut studio = Studio::new(&built_in(), [320, 180]);
    for camera in ["-70,18,3,90,0", "-100,18,40,45,0", "-230,18,0,-90,0 --msaa 4"] {
        let [plain, shown] = ["", "--show door"].map(|show| studio.shoot(&format!("--camera {camera} {show}")));
        assert!(count_over(60, &changes(&plain, &shown)) > 150, "{camera}");
    }
}

#[test]
fn a_hidden_helper_is_dim_when_near_and_gone_when_far() {
    for (flags, name) in HELPERS {
        let strongest = |z: f32, options: &str| {
            let mut studio = Studio::new(&wall_and_helper(flags, z, 10.0), [160, 90]);
            let shown = studio.shoot(&format!("{FRONT} --show {name} {options}"));
            changes(&studio.shoot(FRONT), &shown).into_iter().max().unwrap()
        };
        for options in ["", "--msaa 4"] {
            let [open, near, far] = [0.0, -45.0, -260.0].map(|z| strongest(z, options));
            assert!(open > 120 && (45..open - 20).contains(&near) && far == 0, "{name}: {open}, {near}, {far}");
        }
    }
}

#[test]
fn boxes_links_markers_and_tints_show_through_a_wall() {
    let mut draft = rooms(&[[0, 0], [1, 0]], &[[0, 1]]);
    panel(&mut draft, vec3(80.0, 25.0, 100.0), 200.0, GREY, QuadFlags::TWO_SIDED);
    let mut studio = Studio::new(&world(draft), [160, 90]);
    let camera = "--camera 60,22,112,-35,-10 --fov 80 --no-labels";
    let plain = studio.shoot(camera);
    for option in ["--show bnv", "--show links", "--show objects", "--highlight floor"] {
        let shown = studio.shoot(&format!("{camera} {option}"));
        assert!(count_over(10, &changes(&plain, &shown)) > 20, "{option}");
    }
}

#[test]
fn a_helper_before_the_eye_does_not_colour_the_view_even_when_selected() {
    for (flags, name) in HELPERS {
        for z in [30.0, 0.0] {
            let mut studio = Studio::new(&wall_and_helper(flags, z, 100.0), [64, 36]);
            let plain = studio.shoot(FRONT);
            let selected = Annotations { selection: [HELPER].into(), ..Annotations::default() };
            let grouped = Annotations { group: [QuadId(1)].into(), ..Annotations::default() };
            for annotations in [Annotations::default(), selected, grouped] {
                let shown = shoot_with(&mut studio, &format!("{FRONT} --show {name}"), annotations);
                assert_eq!(count_over(3, &changes(&plain, &shown)), 0, "{name} at {z}");
            }
        }
    }
}

#[test]
fn a_row_of_ghosts_does_not_add_up_to_a_wash() {
    let mut draft = draft();
    panel(&mut draft, Vec3::Z * -130.0, 400.0, GREY, NO_FLAGS);
    for step in 0..40u8 {
        panel(&mut draft, Vec3::Z * -2.0 * f32::from(step), 30.0, GREY, QuadFlags::GHOST);
    }
    let mut studio = Studio::new(&world(draft), [33, 33]);
    let change = changes(&studio.shoot(FRONT), &studio.shoot(&format!("{FRONT} --show ghost")))[16 * 33 + 16];
    assert!((1..40).contains(&change), "{change}");
}

#[test]
fn ghosts_leave_the_first_view_its_colours_and_its_clicks() {
    let world = built_in();
    let mut studio = Studio::new(&world, [320, 180]);
    let changed = count_over(12, &changes(&studio.shoot("--time 0"), &studio.shoot("--show ghost")));
    assert!((500..320 * 180 / 6).contains(&changed), "{changed}");

    let frames = settled(&world, &view(&world, "--show ghost"));
    let places = (0..100u8).map(|index| (vec2((index % 10).into(), (index / 10).into()) + 0.5) / 10.0);
    let is_solid = |&at: &Vec2| targets(&frames, at).first().is_some_and(|hit| hit.part == HitPart::Surface);
    assert!(places.filter(is_solid).count() > 85);
}

#[test]
fn exact_culling_changes_no_pixel_of_what_shows_through_walls() {
    let world = built_in();
    let mut studio = Studio::new(&world, [160, 90]);
    for seed in 0..8 {
        let mut view = view(&world, "--show door,ghost,stairs,invisible,bnv,links,objects,routes,grid");
        view.camera = random_camera(&mut fastrand::Rng::with_seed(seed), &world);
        let exact = studio.shoot_view(&view);
        view.display.cull = Cull::Off;
        assert_eq!(differing_pixels(&exact, &studio.shoot_view(&view)), 0, "{view}");
    }
}

#[test]
fn a_click_takes_a_helper_on_its_outline_and_else_what_is_solid_wherever_they_are() {
    for (seed, (flags, name)) in (0..).zip(HELPERS) {
        let placement = random_placement(seed);
        let mut draft = draft();
        panel(&mut draft, Vec3::Z * -30.0, 100.0, GREY, NO_FLAGS);
        panel(&mut draft, Vec3::ZERO, 10.0, GREY, flags);
        let world = world(placed(draft, placement));
        let mut view = view(&world, &format!("--show {name}"));
        let eye = placement.transform_point3(vec3(12.0, 0.0, 40.0));
        view.camera = Camera::looking_along(eye, Vec3::from(placement.translation) - eye);
        let frames = settled(&world, &view);
        let [inside, edge, outside] = [3.0, 9.9, 11.0].map(|x| placement.transform_point3(vec3(x, 2.0, 0.0)));
        assert_eq!(items_at(&frames, inside), [WALL, HELPER]);
        assert_eq!(items_at(&frames, edge)[..2], [HELPER, WALL]);
        assert_eq!(items_at(&frames, outside), [WALL]);
        let on_the_edge = targets(&frames, place_of(&frames, edge))[0].point;
        assert!(on_the_edge.distance(placement.transform_point3(vec3(10.0, 2.0, 0.0))) < 0.05);
        assert_eq!(frames.hits(place_of(&frames, edge))[0].item, WALL, "a point to go to is on the level");
    }
}

#[test]
fn a_hidden_outline_takes_a_click_only_while_it_shows() {
    for (z, first) in [(-45.0, HELPER), (-260.0, WALL)] {
        let world = wall_and_helper(QuadFlags::GHOST, z, 10.0);
        let frames = settled(&world, &view(&world, &format!("{FRONT} --show ghost")));
        assert_eq!(items_at(&frames, vec3(10.0, 0.0, z))[0], first);
    }
}

#[test]
fn a_click_goes_through_a_trigger_volume_unless_it_is_on_an_edge() {
    let world = built_in();
    let id = world.things_with(ThingKind::Volume, None)[0];
    let Aabb { min, max } = world[id].bounds;
    let frames = settled(&world, &view(&world, "--camera 0,18,-230,180,0 --show objects --no-labels"));
    let through = items_at(&frames, min.midpoint(max).with_z(min.z) + Vec3::X * 5.0);
    assert!(through[0] != Item::Thing(id) && through.contains(&Item::Thing(id)));
    assert_eq!(items_at(&frames, min.with_y(min.y + 15.0))[0], Item::Thing(id));
}

#[test]
fn a_pickup_takes_clicks_on_its_body_and_not_across_its_halo() {
    let world = built_in();
    let id = thing_labelled(&world, ThingKind::PowerUp, "AMME");
    let floor = world[id].position;
    let frames = settled(&world, &view(&world, "--camera 22,16,62,0,-35"));
    let is_hit = |point| items_at(&frames, point).contains(&Item::Thing(id));
    assert!(is_hit(world[id].bounds.centre()));
    let glow = frames.frame().visible.posed.blended.iter().find(|part| part.thing == id).unwrap();
    let radius = world[glow.mesh].bounds.max.x;
    for share in [-0.9, -0.5, 0.5, 0.9] {
        assert!(!is_hit(floor + vec3(radius * share, 0.1, 0.0)), "{share} of {radius}");
    }
}

#[test]
fn a_click_goes_through_glass_and_light_that_cannot_be_seen() {
    for (rgba, flags, first) in [
        ([200, 0, 0, 128], TextureFlags::empty(), HELPER),
        ([200, 0, 0, 5], TextureFlags::empty(), WALL),
        ([200, 0, 0, 255], TextureFlags::ADDITIVE, HELPER),
        ([6, 6, 6, 255], TextureFlags::ADDITIVE, WALL),
    ] {
        let mut draft = draft();
        panel(&mut draft, Vec3::Z * -30.0, 100.0, GREY, NO_FLAGS);
        let texture = paint(&mut draft, "T", rgba, flags);
        panel(&mut draft, Vec3::ZERO, 10.0, texture, QuadFlags::TRANSPARENT);
        let world = world(draft);
        let items = items_at(&settled(&world, &view(&world, FRONT)), Vec3::X);
        assert_eq!((items[0], items.len()), (first, 2), "{rgba:?}");
    }
}

#[test]
fn every_label_takes_a_click_in_every_view() {
    let world = built_in();
    for options in ["--show objects,bnv", "--show objects,bnv --plan"] {
        let frames = settled(&world, &view(&world, options));
        let labels = &frames.frame().overlay.clickable.labels;
        assert!(labels.len() > 8 && labels.iter().any(|label| matches!(label.item, Item::Volume(_))));
        for label in labels {
            let at = (label.rect.min + 2.0) / frames.still.pixels.as_vec2();
            let first = targets(&frames, at)[0];
            assert_eq!((first.item, first.part), (label.item, HitPart::Label));
        }
    }
}

#[test]
fn a_plan_picks_the_volumes_of_its_own_storey_while_they_are_shown() {
    let world = built_in();
    let at = |height: f32, show: &str, point: Vec3| {
        let options = format!("--camera {},{height},{},0,0 --plan=200 --no-labels {show}", point.x, point.z);
        items_at(&settled(&world, &view(&world, &options)), point)
    };
    let volume_at = |point: Vec3| Item::Volume(world.volumes.containing(point + Vec3::Y).unwrap());
    for floor in [vec3(-170.0, 0.0, -30.0), vec3(-170.0, 54.0, -30.0)] {
        let items = at(floor.y + 18.0, "--show bnv", floor);
        assert_eq!(items[0], volume_at(floor));
        assert!(items.iter().all(|&item| !matches!(item, Item::Volume(_)) || item == items[0]));
        assert!(matches!(at(floor.y + 18.0, "", floor)[0], Item::Quad(_)));
    }
    let trigger = world.things_with(ThingKind::Volume, None)[0];
    let floor = world[trigger].bounds.centre().with_y(0.0) - Vec3::Z * 4.0;
    assert_eq!(at(18.0, "--show bnv,objects", floor)[..2], [Item::Thing(trigger), volume_at(floor)]);
}

#[test]
fn a_plans_grid_and_scale_bar_follow_the_zoom() {
    let mut studio = Studio::new(&world(rooms(&[[0, 0]], &[])), [400, 300]);
    for (span, cell_pixels) in [(75, 80), (30, 100)] {
        let options = format!("--camera 80,18,80,0,0 --plan={span}");
        let picture = studio.shoot(&options);
        let bare = studio.shoot(&format!("{options} --no-labels"));
        // The floor is pure red, and the grid is pale.
        let is_on_a_line = |x: u32| picture[(x, 20)][2] > 10 && picture[(x - 1, 20)][2] <= 10;
        let lines = Vec::from_iter((5..395).filter(|&x| is_on_a_line(x)));
        assert!(lines.len() >= 3 && lines.iter().any(|x| x.abs_diff(200) <= 1), "{lines:?}");
        assert!(lines.array_windows().all(|[a, b]| b - a == cell_pixels), "{lines:?}");
        let bar = (0..400).skip_while(|&x| picture[(x, 279)][2] < 200).take_while(|&x| picture[(x, 279)][2] > 200);
        assert_eq!(bar.count() as u32, cell_pixels);
        assert!(bare.pixels().all(|pixel| pixel[2] == 0));
    }
}

#[test]
fn the_player_is_a_figure_that_faces_the_way_the_camera_looks() {
    let world = built_in();
    let feet = vec3(20.0, 0.0, 67.0);
    for yaw in [0.0, 90.0, 215.0] {
        let mut still = Still::new(world.clone(), view(&world, "--jello 20,0,67"), [160, 90].into());
        still.view.camera.yaw = yaw;
        still.annotations.shows_target = true;
        let builder = still.settled();
        let solids = &builder.frame().overlay.solids;
        let own =
            Vec::from_iter(solids.iter().map(|vertex| {
                Camera { yaw, ..Camera::default() }.orientation().transpose() * (vertex.position - feet)
            }));
        let between = |low, high| Aabb::around(own.iter().copied().filter(|point| (low..high).contains(&point.y)));
        let [whole, shoes, shoulders, head] =
            [(-9.0, 99.0), (-9.0, 1.0), (11.0, 15.0), (16.0, 99.0)].map(|(low, high)| between(low, high));
        assert!(whole.min.y.abs() < 0.1 && (whole.max.y - world.scale.eye_height).abs() < 0.8, "{whole:?}");
        assert!(shoes.min.z < -2.0 * shoes.max.z, "the toes point ahead");
        assert!(shoulders.size().x > 2.0 * head.size().x);
    }
}

#[track_caller]
fn assert_distinct(colours: &[(&str, Rgb)]) {
    for (place, &(a, first)) in colours.iter().enumerate() {
        for &(b, second) in &colours[..place] {
            let [first, second] = [first, second].map(|colour| Vec3::from(colour.map(f32::from)));
            assert!(first.distance(second) > 50.0, "{a} and {b}");
        }
    }
}

#[test]
fn no_two_switches_and_no_two_kinds_of_thing_share_a_colour() {
    assert_distinct(&SWITCHES.map(|switch| (switch.label, switch.colour)));
    let world = built_in();
    // A flag has the colour that its file gives it.
    let kinds = ThingKind::ALL.into_iter().filter(|&kind| kind != ThingKind::Flag);
    let colour = |kind: ThingKind| Some((kind.name(), world[*world.things_with(kind, None).last()?].colour));
    let colours = Vec::from_iter(kinds.filter_map(colour));
    assert!(colours.len() >= 12);
    assert_distinct(&colours);
}

#[test]
fn each_switch_counts_what_it_shows() {
    let world = load(&sample());
    let shows = [Show::DOOR, Show::GHOST, Show::STAIRS, Show::BNV_ROOMS, Show::BNV_STAIRS, Show::LINKS, Show::OBJECTS];
    assert_eq!(shows.map(|show| legend::count(show, &world)), [1, 1, 0, 2, 0, 2, 1].map(Some));
    assert_eq!(legend::count(Show::WIREFRAME, &world), None);
}

#[test]
fn a_scale_bar_has_metres_where_the_game_has_a_scale() {
    use crate::scene::Scale;
    let oni = Scale { metres_per_unit: Some(0.1), ..Scale::default() };
    assert_eq!([50.0, 1.0].map(|length| oni.round_length_text(length)), ["50 units (5 m)", "1 unit (0.1 m)"]);
    assert_eq!(Scale::default().round_length_text(0.05), "0.05 units");
}
