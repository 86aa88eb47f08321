//! The words that describe quads, volumes and things.

use std::sync::Arc;

use glam::{Vec3, vec3};

use super::kit::*;
use crate::analysis::describe::{self, many};
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::instance_file::Tag;
use crate::formats::oni::objects::{Character, Details, Door};
use crate::formats::oni::patrol::{self, PatrolStep};
use crate::formats::oni::placed::Record;
use crate::formats::reader::Append;
use crate::scene::property::RelationTarget;
use crate::scene::{Item, Property, QuadId, Surface, ThingKind, Topic, VolumeId, World};

fn rows_of(world: &Arc<World>, item: Item) -> Vec<Property> {
    describe::everything(settled(world, &view(world, "--time 0")).context(), item)
}

fn text_of(world: &Arc<World>, item: Item) -> String {
    Property::outline(&rows_of(world, item)).join("\n")
}

fn first_of(world: &World, kind: ThingKind) -> Item {
    Item::Thing(world.things_with(kind, None)[0])
}

fn flag(id: u16) -> Details {
    Details::Flag { bgra: [255; 4], id, note: String::new() }
}

fn step(code: u32, operands: &[&[u8]]) -> PatrolStep {
    let mut bytes = Vec::new();
    bytes.put(code);
    bytes.extend(operands.concat());
    patrol::read(&Record::blank(Tag::new(b"PATR"), 1).with_entries(1, &bytes).layout()).unwrap()[0]
}

#[test]
fn every_type_of_step_is_a_sentence_with_all_its_values() {
    let [flag, short] = [44u16, 41].map(u16::to_le_bytes);
    let [long, three] = [41u32, 3].map(u32::to_le_bytes);
    let float = 20f32.to_le_bytes();
    let point = bytemuck::bytes_of(&[1f32, 2.0, -3.5]);
    let cases: [(&[&[u8]], &str); 24] = [
        (&[&flag], "Go to flag 44"),
        (&[], "Stop"),
        (&[&long], "Wait 41 ticks"),
        (&[&flag], "Look at flag 44"),
        (&[point], "Look at the point (1, 2, -3.5)"),
        (&[&flag], "Go to flag 44 and face the way that it points"),
        (&[], "Start again from step 1"),
        (&[&three], "Creep from here on (mode 3)"),
        (&[point], "Go to the point (1, 2, -3.5)"),
        (&[&three], "Keep facing to the right (direction 3)"),
        (&[&flag, &float], "Pass within 20 units of flag 44"),
        (&[point, &float], "Pass within 20 units of the point (1, 2, -3.5)"),
        (&[], "Stop looking"),
        (&[], "Face freely again"),
        (&[&flag, &long], "Glance at flag 44 for 41 ticks"),
        (&[&flag, &float], "Go to within 20 units of flag 44"),
        (&[&three], "Start again from step 4"),
        (&[&short, &float], "Scan through 20 degrees for 41 ticks"),
        (&[], "Stop scanning"),
        (&[&short, &flag, &float], "Go to flag 44 and wait 41 ticks, looking around through 20 degrees"),
        (&[&short], "Run the script patrolscript0041"),
        (&[&short], "Run the script patrolscript0041"),
        (&[&[0]], "Stop ignoring the player"),
        (&[&flag, &short, &float], "Fire at flag 44 for 41 ticks, with a spread of 20"),
    ];
    let steps = cases.iter().zip(0..).map(|((operands, _), code)| step(code, operands)).collect();
    let mut draft = rooms(&[[0, 0]], &[]);
    draft.add_object(Vec3::ZERO, 0.0, Details::Patrol { name: "all".into(), id: 1, steps });
    let world = world(draft);
    let text = text_of(&world, first_of(&world, ThingKind::Path));
    for ((_, sentence), number) in cases.into_iter().zip(1..) {
        assert_mentions(&text, &[&format!("  Step {number}: {sentence}\n")]);
    }
    assert_mentions(&text, &["Missing: the level has no flag 44"]);
}

#[test]
fn flags_blocked_legs_and_route_points_name_their_steps_from_one() {
    let mut draft = rooms(&[[0, 0], [2, 0]], &[]);
    draft.add_object(vec3(80.0, 0.0, 80.0), 0.0, flag(7));
    draft.add_object(vec3(400.0, 0.0, 80.0), 0.0, flag(8));
    let wait = step(2, &[&9u32.to_le_bytes()]);
    let steps = vec![wait, PatrolStep::go_to(7), PatrolStep::go_to(99), wait, PatrolStep::go_to(8), PatrolStep::LOOP];
    draft.add_object(Vec3::ZERO, 0.0, Details::Patrol { name: "far".into(), id: 1, steps });
    let world = world(draft);
    let path = world.things_with(ThingKind::Path, None)[0];
    assert_eq!(Vec::from_iter(world[path].route_step_numbers()), [2, 5]);
    let expected = ["Blocked: at step 5: ", "Blocked: at step 2: ", "flag 7, in step 2", "flag 8, in step 5"];
    assert_mentions(&text_of(&world, Item::Thing(path)), &expected);
    assert_mentions(&text_of(&world, first_of(&world, ThingKind::Flag)), &["path far, in step 2"]);
}

#[test]
fn a_character_is_described_in_words() {
    for (extra_health, health) in
        [(0, "normal for its class"), (25, "25 points more than normal"), (-1, "1 point less")]
    {
        let inventory = [[2, 1], [0, 0], [1, 0], [0, 0], [0, 0]];
        let flags = Character::BOSS | Character::ABSENT_AT_FIRST | 0x8000;
        let mut draft = draft();
        closed_box(&mut draft, room_bounds([0, 0]), GREY);
        let record = Character { extra_health, inventory, flags, team: 4, job: 77, ..Character::default() };
        draft.add_object(Vec3::ONE, 90.0, Details::Character(record.into()));
        let world = world(draft);
        let expected = [
            &format!("Health: {health}"),
            "Flags: absent until spawned, boss, other bits 0x8000\nObject id: 1\n",
            "Team: Security Guard\nJob: unknown (77)",
            "Weapon: none\nCarries: 2 clips, 1 hypo\nDrops: 1 clip\n",
            "Position: 1, 1, 1 units\nRotation: 0, 90, 0 degrees",
        ];
        assert_mentions(&text_of(&world, first_of(&world, ThingKind::Character)), &expected);
    }
}

#[test]
fn every_thing_starts_with_its_identity_and_has_no_two_rows_of_one_name() {
    let actors = Arc::new(crate::import::actor_world("level".into(), &super::actors::level()).unwrap());
    for world in [built_in(), super::field_art::game_with(|_| {}), actors] {
        assert!(world.things.len() > 2);
        let frames = settled(&world, &view(&world, "--time 0"));
        for (id, thing) in world.things() {
            let sheet = describe::sheet(frames.context(), Item::Thing(id));
            let (topic, rows) = sheet.groups().next().unwrap();
            assert_eq!((topic, &rows[0]), (Topic::Identity, &Property::new("Kind", thing.type_label())));
            let names: Vec<String> = sheet.into_rows().into_iter().map(|row| row.name).collect();
            assert_eq!(std::collections::HashSet::<&String>::from_iter(&names).len(), names.len(), "{names:?}");
        }
    }
}

#[test]
fn a_power_up_has_one_name_for_people_and_one_for_programs() {
    let world = built_in();
    let hypo = thing_labelled(&world, ThingKind::PowerUp, "HYPO");
    assert_eq!(world[hypo].type_name(), "PowerUp");
    assert_mentions(&text_of(&world, Item::Thing(hypo)), &["Kind: Power-up", "Gives: a hypo, which heals"]);
}

#[test]
fn a_ghost_is_named_by_its_bnvs_and_links_to_both() {
    let mut draft = rooms(&[[0, 0], [1, 0], [2, 0]], &[[2, 1]]);
    panel(&mut draft, vec3(80.0, 10.0, 80.0), 5.0, GREY, QuadFlags::STAIRS_UP);
    let world = world(draft);
    let [ghost, stair_end] = [Surface::GHOST, Surface::STAIR_END].map(|bit| world.quads_where(|quad| quad.is(bit))[0]);
    assert_eq!(describe::title(&world, Item::Quad(ghost)), format!("Quad {ghost} (Ghost between BNV 1 and 2)"));
    assert_eq!(describe::heading(&world, Item::Quad(stair_end)), "Stair end that joins no BNVs");
    let rows = rows_of(&world, Item::Quad(ghost));
    assert_eq!(rows[0], Property::new("Quad", ghost));
    let links: Vec<_> = rows[1].children.iter().map(|entry| entry.link.clone()).collect();
    assert_eq!(links, [1, 2].map(|id| Some(RelationTarget::Item(Item::Volume(VolumeId(id))))));
    assert_mentions(&text_of(&world, Item::Volume(VolumeId(2))), &[&format!("Quad {ghost}, to BNV 1")]);
}

#[test]
fn a_frame_is_named_by_its_door_with_or_without_the_table_of_frames() {
    let world = built_in();
    let frames = world.quads_where(|quad| quad.is(Surface::DOOR_FRAME));
    let mut names: Vec<String> = frames.iter().map(|&id| describe::heading(&world, Item::Quad(id))).collect();
    names.sort();
    assert_eq!(names[..3], ["Door frame without a door"; 3], "the hall's and the stairs' doorways are open");
    assert_eq!(names[3..], [1, 2, 3].map(|id| format!("Frame of door sliding_door {id}")));

    for placement in (0..4).map(random_placement) {
        let mut draft = draft();
        for (x, id) in [(0.0, 7), (33.0, 8), (400.0, 0)] {
            panel(&mut draft, vec3(x, 16.0, 0.0), 16.0, GREY, QuadFlags::DOOR_FRAME);
            if id != 0 {
                let sill = placement.transform_point3(Vec3::X * x);
                draft.add_object(sill, 0.0, Details::Door(Door { class: "slab".into(), id, ..Door::default() }));
            }
        }
        let mut level = placed(draft, placement).finish().unwrap();
        level.environment.door_frames.clear();
        let world = load(&level);
        assert_eq!(
            [0, 1, 2].map(|id| describe::heading(&world, Item::Quad(QuadId(id)))),
            ["Frame of door slab 7", "Frame of door slab 8", "Door frame without a door"]
        );
        assert_mentions(&text_of(&world, first_of(&world, ThingKind::Door)), &["Door frame: Quad 0"]);
    }
}

#[test]
fn a_copy_of_very_many_quads_says_where_it_stops() {
    let world = built_in();
    let group = world.quads_where(|_| true);
    let members = many::members(&world, &[Item::Quad(group[5])], &group);
    assert!(members.len() == group.len() && group.len() > many::MOST_COPIED);
    let text = many::as_text(settled(&world, &view(&world, "--time 0")).context(), &members, None);
    assert!(text.lines().next().unwrap().ends_with("The summary counts them all; only the first 1,000 follow."));
    assert_eq!(text.matches("\n  Identity\n").count(), many::MOST_COPIED);
}

#[test]
fn each_argument_of_a_command_names_its_own_thing() {
    let cases: [(&str, &[&str]); 16] = [
        ("cm_anim both tour", &["", "animation tour"]),
        ("cm_anim_block both tour", &["", "animation tour"]),
        ("cm_interpolate tour 60", &["animation tour", ""]),
        ("chr_envanim 101 ride norotation", &["character 101", "animation ride", ""]),
        ("chr_teleport guard 7", &["character guard", "flag 7"]),
        ("chr_animate 0 wave 20", &["character 0", "", ""]),
        ("ai2_movetoflag 0 12 setfacing", &["character 0", "flag 12", ""]),
        ("ai2_attack guard 0", &["character guard", "character 0"]),
        ("ai2_tripalarm 1 guard", &["", "character guard"]),
        ("ai2_doalarm guard 4", &["character guard", "console 4"]),
        ("ai2_allpassive 1", &[""]),
        ("obj_shade 9 3 1 1 1", &["object 9", "object 3", "", "", ""]),
        ("env_setanim 5 spin", &["object 5", "animation spin"]),
        ("door_lock 3 4", &["door 3", ""]),
        ("target_set 12 30", &["flag 12", ""]),
        ("target_set 0 30", &["", ""]),
    ];
    for (line, expected) in cases {
        let program = program(&format!("func main {{\n{line}\n}}"));
        let call = &program.calls[0];
        let name = |index| call.named_by(index).map(|target| target.to_string()).unwrap_or_default();
        assert_eq!(Vec::from_iter((0..call.arguments.len()).map(name)), expected, "{line}");
    }
}
