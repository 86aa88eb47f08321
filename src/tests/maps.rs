//! Maps of a level, as pictures and as SVG.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use glam::{Affine3A, UVec2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use svg::node::element::tag::Type;
use svg::parser::Event;

use super::kit::*;
use crate::demo::draft::Draft;
use crate::export::map::survey::{Cutaway, Survey};
use crate::export::map::{MapOptions, Paper};
use crate::export::{Export, ExportedLevel, Format};
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::objects::{Character, Details};
use crate::formats::oni::texels::TexelType;
use crate::formats::oni::texture::TextureFlags;
use crate::play::Setup;
use crate::play::collision::Solids;
use crate::play::walker::Terrain;
use crate::scene::{Aabb, Ray, State, World};
use crate::support::paths::name_of;
use crate::support::progress::Progress;

fn small() -> MapOptions {
    MapOptions { size: UVec2::splat(480), ..MapOptions::default() }
}

fn small_svg() -> MapOptions {
    MapOptions { is_svg: true, ..small() }
}

fn try_write(world: &World, map: MapOptions, folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let level = ExportedLevel { world, state: &Setup::default().state(world), name: "level", identity: "level" };
    Export { map, ..Export::new(Format::Map, folder) }.write(level, &Progress::default())
}

pub fn write(world: &World, map: MapOptions, folder: &Path) -> Vec<PathBuf> {
    try_write(world, map, folder).unwrap()
}

/// Tries a standing place on every floor quad. Returns their number, and those that no sheet shows in full strength.
pub fn places_and_lost(world: &World) -> (usize, Vec<Vec3>) {
    let state = State::stored(world);
    let survey = Survey::of(world, &state, &Progress::default()).unwrap();
    let cutaways: Vec<Cutaway> = (0..survey.storeys.count).map(|sheet| Cutaway::of(&survey, sheet)).collect();
    let terrain = Terrain { world, solids: &Solids::new(world, &state) };
    let floors = world.quads.iter().filter(|quad| quad.is_scenery() && quad.area_vector().y > 50.0);
    let places: Vec<Vec3> = floors.filter_map(|quad| Some(terrain.stance_at(quad.centre())?.feet)).collect();
    let shows = |cutaway: &Cutaway, feet: Vec3| {
        let top = feet.with_y(cutaway.top_at(feet.xz()));
        let cover = world.first_hit(&Ray::between(top, feet + Vec3::Y), |id, quad| {
            terrain.solids.block(id, quad) && quad.area_vector().y > 0.0
        });
        top.y > feet.y && cover.is_none() && cutaway.strength_at(feet) > 0.9
    };
    let is_lost = |feet: &Vec3| !cutaways.iter().any(|cutaway| shows(cutaway, *feet));
    (places.len(), places.into_iter().filter(is_lost).collect())
}

struct Element {
    layer: String,
    tag: String,
    attributes: HashMap<String, String>,
    text: String,
}

struct Drawing(Vec<Element>);

impl Element {
    fn number(&self, name: &str) -> f32 {
        self.attributes[name].parse().unwrap()
    }

    fn points(&self, name: &str) -> Vec<Vec2> {
        let pairs = self.attributes[name].split(['M', ' ']).filter_map(|pair| pair.split_once(','));
        pairs.map(|(x, y)| vec2(x.parse().unwrap(), y.parse().unwrap())).collect()
    }

    /// The box of a text's ink, or of a circle.
    fn bounds(&self) -> Aabb {
        if self.tag == "circle" {
            return Aabb::at(vec3(self.number("cx"), self.number("cy"), 0.0)).grown(self.number("r"));
        }
        let start = vec3(self.number("x"), self.number("y"), 0.0);
        Aabb::around([start, start + vec3(self.number("textLength"), -0.75 * self.number("font-size"), 0.0)])
    }
}

impl Drawing {
    fn sheets_of(world: &World, options: MapOptions) -> Vec<Self> {
        let folder = tempfile::tempdir().unwrap();
        write(world, options, folder.path()).iter().map(|path| Self::read(&fs::read_to_string(path).unwrap())).collect()
    }

    fn read(text: &str) -> Self {
        let mut elements: Vec<Element> = Vec::new();
        let mut layer = String::new();
        for event in svg::read(text).unwrap() {
            match event {
                Event::Tag(tag, Type::Start | Type::Empty, attributes) => {
                    let attributes: HashMap<_, _> = attributes.into_iter().map(|(k, v)| (k, v.to_string())).collect();
                    layer = attributes.get("id").cloned().unwrap_or(layer);
                    elements.push(Element { layer: layer.clone(), tag: tag.into(), attributes, text: String::new() });
                }
                Event::Text(text) => elements.last_mut().unwrap().text = text.trim().into(),
                Event::Error(error) => panic!("{error}"),
                _ => {}
            }
        }
        Self(elements)
    }

    fn all(&self, layer: &str, tag: &str) -> Vec<&Element> {
        self.0.iter().filter(|element| element.layer == layer && element.tag == tag).collect()
    }

    fn words(&self, layer: &str) -> Vec<&str> {
        self.all(layer, "text").into_iter().map(|element| &*element.text).collect()
    }

    /// From the tail of the only stair arrow to its tip.
    fn arrow(&self) -> Vec2 {
        let paths = self.all("stairs", "path");
        assert_eq!(paths.len(), 2, "a line and its casing");
        let points = paths[0].points("d");
        (points[1] - points[0]).normalize()
    }
}

fn slab(draft: &mut Draft, min: Vec3, max: Vec3) {
    let corners = [vec3(min.x, min.y, min.z), vec3(min.x, min.y, max.z), max, vec3(max.x, max.y, min.z)];
    draft.add_face("slab", &corners, GREY, QuadFlags::TWO_SIDED);
}

/// A hall with a ramp that rises towards +x to a gallery. It has no BNVs.
fn hall_with_gallery() -> Draft {
    let mut draft = draft();
    closed_box(&mut draft, room_bounds([0, 0]), GREY);
    slab(&mut draft, vec3(30.0, 0.0, 20.0), vec3(100.0, 26.0, 50.0));
    slab(&mut draft, vec3(100.0, 26.0, 0.0), vec3(160.0, 26.0, 160.0));
    draft
}

#[test]
fn the_built_in_level_has_names_in_plain_words_that_cover_nothing() {
    let sheets = Drawing::sheets_of(&built_in(), MapOptions { size: UVec2::splat(800), ..small_svg() });
    let [lower, upper] = &sheets[..] else { panic!("{} sheets", sheets.len()) };
    for name in ["Player", "Lamplighter", "Door 3 (locked)", "Energy cell", "Round the pond", "Up to floor 2"] {
        assert!(lower.words("names").contains(&name), "{name}");
    }
    assert_eq!(upper.words("names"), ["Down to floor 1", "Watchman", "Onlooker", "Door 2", "Flare gun"]);
    assert!(lower.arrow().y < -0.99 && upper.arrow().y > 0.99);
    assert_eq!(sheets.iter().map(|sheet| sheet.all("patrols", "title").len()).collect::<Vec<_>>(), [1, 0]);
    assert_mentions(&lower.words("heading").concat(), &["Lantern Court", "Floor 1 of 2", "y = 0"]);
    assert!(lower.words("key").contains(&"Character (5)") && lower.words("scale")[0].contains(" units ("));
    for sheet in &sheets {
        assert_names_are_clear(sheet);
    }
}

#[track_caller]
fn assert_names_are_clear(sheet: &Drawing) {
    let names = sheet.all("names", "text");
    let marks = [sheet.all("things", "circle"), sheet.all("player", "circle")].concat();
    for (index, name) in names.iter().enumerate() {
        assert!(name.number("font-size") > 9.5 && name.attributes["paint-order"] == "stroke");
        assert!(
            !names[..index].iter().chain(&marks).any(|other| other.bounds().overlaps(name.bounds())),
            "{}",
            name.text
        );
    }
}

#[test]
fn a_crowd_with_hostile_names_is_spread_out_and_stays_text() {
    let mut draft = rooms(&[[0, 0]], &[]);
    for _ in 0..6 {
        let character = Character { name: "<a>&\x1b_b".into(), ..Character::default() };
        draft.add_object(vec3(40.0, 0.0, 100.0), 0.0, Details::Character(character.into()));
    }
    let sheet = &Drawing::sheets_of(&world(draft), small_svg())[0];
    assert!(sheet.words("names").contains(&"&lt;a&gt;&amp;\\u001b b"));
    assert_names_are_clear(sheet);
    let centres: Vec<Vec3> = sheet.all("things", "circle").iter().step_by(2).map(|c| c.bounds().centre()).collect();
    assert!(centres.len() == 6 && (1..6).all(|i| centres[..i].iter().all(|other| other.distance(centres[i]) > 12.0)));
}

#[test]
fn stairs_and_the_player_point_the_right_way_however_the_level_is_placed() {
    for yaw in [0.0f32, 0.6, 2.5] {
        let placement = Affine3A::from_translation(vec3(-3000.0, 400.0, 2000.0)) * Affine3A::from_rotation_y(yaw);
        let mut draft = placed(hall_with_gallery(), placement);
        let player = Details::Character(Character { flags: Character::PLAYER, ..Character::default() }.into());
        draft.add_object(placement.transform_point3(vec3(50.0, 0.0, 120.0)), 90.0 + yaw.to_degrees(), player);
        let world = world(draft);
        let sheets = Drawing::sheets_of(&world, small_svg());
        let uphill = placement.transform_vector3(Vec3::X).xz();
        assert_eq!(sheets.len(), 2);
        assert!(sheets[0].arrow().dot(uphill) > 0.97 && sheets[1].arrow().dot(uphill) < -0.97, "{yaw}");
        assert_eq!(sheets[1].words("names"), ["Down to floor 1"]);
        assert_eq!(places_and_lost(&world), (3, Vec::new()));

        let tip = sheets[0].all("player", "polygon")[0].points("points")[0];
        let facing = (tip - sheets[0].all("player", "circle")[0].bounds().centre().xy()).normalize();
        assert!(facing.dot(uphill) > 0.99);
    }
}

#[test]
fn floors_side_by_side_share_a_sheet_and_a_beam_gets_none_of_its_own() {
    let mut draft = rooms(&[[0, 0]], &[]);
    slab(&mut draft, vec3(0.0, 25.0, 30.0), vec3(40.0, 25.0, 38.0));
    closed_box(&mut draft, Aabb { min: vec3(170.0, 90.0, 0.0), max: vec3(1100.0, 130.0, 160.0) }, GREY);
    let world = world(draft);
    assert_eq!(Drawing::sheets_of(&world, small_svg()).len(), 1);
    assert_eq!(places_and_lost(&world), (3, Vec::new()));
}

#[test]
fn a_fence_is_a_line_and_plants_are_none() {
    let line_counts = |turns: &[Vec3], flags: QuadFlags| {
        let mut draft = rooms(&[[0, 0]], &[]);
        let mut image = flat([0, 200, 0, 255]);
        image[(0, 0)][3] = 0;

        let leaves = draft.add_texture("LEAVES", &[image], TexelType::Argb4444, TextureFlags::empty());
        for turn in turns {
            let turn = glam::Quat::from_scaled_axis(*turn);
            let corners = [[-9.0, -9.0], [9.0, -9.0], [9.0, 9.0], [-9.0, 9.0]];
            let corners = corners.map(|[x, y]| vec3(50.0, 9.0, 110.0) + turn * vec3(x, y, 0.0));
            draft.add_face("leaves", &corners, leaves, flags | QuadFlags::TWO_SIDED);
        }
        let sheet = &Drawing::sheets_of(&world(draft), small_svg())[0];
        sheet.all("walls", "path").len()
    };
    assert_eq!(line_counts(&[Vec3::ZERO], NO_FLAGS), 2, "walls and a fence");
    assert_eq!(line_counts(&[Vec3::ZERO], QuadFlags::NO_COLLISION), 1);
    assert_eq!(line_counts(&[Vec3::ZERO, Vec3::Y * 1.5], NO_FLAGS), 1, "crossed");
    assert_eq!(line_counts(&[Vec3::X * 0.5], NO_FLAGS), 1, "tilted");
}

#[test]
fn a_sheet_has_the_size_and_the_paper_that_are_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let mut draft = rooms(&[[0, 0], [1, 0], [2, 0]], &[]);
    for face in &mut draft.faces {
        face.quad.shades = [[2; 3]; 4];
    }
    let world = world(draft);
    for (paper, corner, least_ground) in [(Paper::Dark, [18, 20, 25], 110), (Paper::Light, [252, 251, 247], 180)] {
        let options = MapOptions { size: UVec2::new(700, 500), paper, ..small() };
        let picture = image::open(&write(&world, options.clone(), folder.path())[0]).unwrap().into_rgb8();
        assert!(picture.width() == 700 && picture.height() < 450, "it is cropped to the three rooms");
        assert!(picture[(0, 0)].0 == corner && picture[(350, picture.height() / 2)][0] > least_ground, "{paper:?}");
        let svg = &Drawing::sheets_of(&world, MapOptions { is_svg: true, ..options })[0].0[0];
        assert_eq!((svg.number("width") as u32, svg.number("height") as u32), picture.dimensions());
    }
    let error = try_write(&world, MapOptions { size: UVec2::new(480, 9000), ..small() }, folder.path()).unwrap_err();
    assert_mentions(&error.to_string(), &["480", "8192"]);
}

#[test]
fn an_svg_replaces_only_the_untouched_svgs_of_its_level() {
    let folder = tempfile::tempdir().unwrap();
    let names = || entries(folder.path()).iter().map(|path| name_of(path).to_string()).collect::<Vec<_>>();
    let [two_floors, one_floor] = [hall_with_gallery(), rooms(&[[0, 0]], &[])].map(world);
    write(&one_floor, small(), folder.path());
    assert_eq!(write(&two_floors, small_svg(), folder.path()).len(), 2);
    let own = &write(&one_floor, small_svg(), folder.path())[0];
    assert_eq!(names(), ["level-floor1.png", "level-floor1.svg"]);

    let edited = fs::read_to_string(own).unwrap().replace("Player", "Konoko");
    fs::write(own, &edited).unwrap();
    assert_eq!(name_of(&write(&one_floor, small_svg(), folder.path())[0]), "level-2-floor1.svg");
    assert_eq!(fs::read_to_string(own).unwrap(), edited);
}

#[test]
fn the_options_reach_a_worker() {
    let export = Export { map: MapOptions { paper: Paper::Light, ..small_svg() }, ..Export::new(Format::Map, "out") };
    assert_eq!(postcard::from_bytes::<Export>(&postcard::to_stdvec(&export).unwrap()).unwrap(), export);
}
