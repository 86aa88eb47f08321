//! A report lists all that was left out, and all that is to blame.

use glam::{Vec3, vec3};

use super::analysis::{kinds, problems};
use super::kit::*;
use super::things::court;
use crate::analysis::check::{self, Baselines, Problem, ProblemKind, Severity};
use crate::demo::GameFiles;
use crate::formats::oni::Level;
use crate::formats::oni::objects::{Character, Details, Object};
use crate::formats::oni::patrol::PatrolStep;
use crate::formats::oni::texture::{OniTexture, TextureContent};
use crate::overlay::legend;
use crate::play::collision::Solids;
use crate::play::walker::Terrain;
use crate::play::{SavePoint, Scenario, Simulation, reach};
use crate::scene::{State, World};

fn of_kind(world: &World, kind: ProblemKind) -> Vec<Problem> {
    problems(world).into_iter().filter(|problem| problem.kind == kind).collect()
}

fn with(mut level: Level, objects: impl IntoIterator<Item = (Vec3, Details)>) -> Level {
    let object = |((position, details), id)| Object { id, flags: 0, position, rotation: Vec3::ZERO, details };
    level.objects.extend(objects.into_iter().zip(900..).map(object));
    level
}

fn flag(position: Vec3, id: u16) -> (Vec3, Details) {
    (position, Details::Flag { bgra: [255; 4], id, note: String::new() })
}

fn path(name: &str, id: u16, flags: impl IntoIterator<Item = u16>) -> (Vec3, Details) {
    (Vec3::ZERO, Details::Patrol { name: name.into(), id, steps: flags.into_iter().map(PatrolStep::go_to).collect() })
}

fn person(position: Vec3, character: Character) -> (Vec3, Details) {
    (position, Details::Character(character.into()))
}

#[test]
fn a_collection_that_is_cut_anywhere_is_an_error() {
    let whole = GameFiles::of(&sample());
    let start = whole.level.raw.windows(4).position(|tag| tag == b"CJBO").unwrap();
    let length = 8 + bytemuck::pod_read_unaligned::<u32>(&whole.level.raw[start + 4..start + 8]);
    let size_and_offset = [length, start as u32].map(u32::to_le_bytes).concat();
    let at = whole.level.dat.windows(8).position(|bytes| bytes == size_and_offset).unwrap();
    for kept in [8, 12, 14, 16, 100, length - 4, length - 1] {
        let mut files = whole.clone();
        files.level.dat[at..at + 4].copy_from_slice(&kept.to_le_bytes());
        let found = of_kind(&try_load(&files).unwrap(), ProblemKind::Unreadable);
        assert!(found.len() == 1 && found[0].severity == Severity::Error, "{kept}: {found:?}");
        assert_mentions(&found[0].message, &["level1_Final.dat", "Character"]);
    }
}

#[test]
fn what_went_unchecked_is_listed_even_if_the_older_build_has_it_too() {
    let mut draft = draft();
    panel(&mut draft, Vec3::ZERO, 5.0, GREY, NO_FLAGS);
    assert_eq!(kinds(&world(draft)), [ProblemKind::NotChecked]);

    let too_large = format!("func main {{ }}\n#{}", "x".repeat(1 << 20));
    for (script, words) in [("func other { }", "main"), (&*too_large, "1 MiB")] {
        let world = scripted(&sample(), script);
        let baselines = Baselines { older: Some(&world), installed: None };
        let passed_over = ["a.rar".into()];
        let report =
            check::run(&world, &Default::default(), &passed_over, baselines, &Default::default(), Default::default())
                .unwrap();
        assert!(
            report
                .problems
                .iter()
                .any(|found| found.kind == ProblemKind::ScriptNotRun && found.message.contains(words))
        );
        assert_eq!(report.problems.last().unwrap().kind, ProblemKind::PassedOver);
    }
}

#[test]
fn patrols_past_the_limit_are_named() {
    let flags = [flag(vec3(60.0, 0.0, 80.0), 1), flag(vec3(64.0, 0.0, 80.0), 2)];
    let paths = (0..21).map(|id| path(&format!("beat{id}"), id, [1, 2].into_iter().cycle().take(1000)));
    let found = problems(&load(&with(sample(), flags.into_iter().chain(paths))));
    assert!(found.len() == 1 && found[0].kind == ProblemKind::NotChecked);
    assert_mentions(&found[0].message, &["1 route unwalked: beat20"]);
}

#[test]
fn a_meshs_missing_texture_names_its_things() {
    let mut level = court().clone();
    let class = level.classes.weapons.values_mut().flatten().next().unwrap();
    let mesh = std::sync::Arc::make_mut(std::sync::Arc::make_mut(class).mesh.as_mut().unwrap());
    let texture = OniTexture {
        name: "GONE".into(),
        content: TextureContent::Missing,
        ..OniTexture::clone(mesh.texture.as_ref().unwrap())
    };
    mesh.texture = Some(texture.into());
    let found = of_kind(&load(&level), ProblemKind::MissingTexture);
    assert!(found.len() == 1 && found[0].message.contains("GONE, on the meshes of") && found[0].thing.is_some());
}

#[test]
fn an_id_that_is_used_twice_names_both_users() {
    let volume = court().objects.iter().find(|object| matches!(object.details, Details::TriggerVolume(_))).unwrap();
    let twins = [30.0, 130.0].into_iter().zip(["near", "far"]).flat_map(|(x, name)| {
        let place = vec3(x, 0.0, 80.0);
        [flag(place, 7), path(name, 3, [7]), (place, volume.details.clone())]
    });
    let found = of_kind(&load(&with(sample(), twins)), ProblemKind::DuplicateId);
    assert_eq!(found.len(), 3);
    assert_mentions(&found[0].message, &["2 flags have the id 7", "30,0,80", "130,0,80"]);
    assert_mentions(&found[1].message, &["2 paths", "near", "far"]);
}

#[test]
fn all_culprits_are_named() {
    let mut draft = rooms(&[[0, 0]], &[]);
    let corners = [[60.0, 5.0], [100.0, 5.0], [100.0, 25.0]].map(|[x, y]| vec3(x, y, 20.0));
    for name in ["castor", "pollux"] {
        draft.add_face(name, &corners, GREY, NO_FLAGS);
    }
    let caller = |name: &str| {
        let scripts = std::array::from_fn(|_| "nonesuch".into());
        person(vec3(40.0, 0.0, 80.0), Character { name: name.into(), scripts, ..Character::default() })
    };
    let world = scripted(&with(draft.finish().unwrap(), ["ann", "bob"].map(caller)), "func main { }");
    assert_mentions(&of_kind(&world, ProblemKind::DuplicateQuad)[0].message, &["of castor and of pollux"]);
    assert_mentions(
        &of_kind(&world, ProblemKind::ScriptMissingFunction)[0].message,
        &["ann and the character bob call nonesuch"],
    );
}

#[test]
fn a_patrol_through_a_locked_door_is_blocked_and_drawn_so() {
    let ends = [vec3(12.0, 0.0, 112.0), vec3(14.0, 0.0, 170.0)];
    let beat = with(court().clone(), [flag(ends[0], 701), flag(ends[1], 702), path("errand", 77, [701, 702])]);
    let guard = Character { name: "guard".into(), job: Character::PATROL_JOB, patrol: 77, ..Character::default() };
    let severities =
        |world: &World| Vec::from_iter(of_kind(world, ProblemKind::PatrolBlocked).iter().map(|found| found.severity));
    assert_eq!(severities(&load(&beat)), [Severity::Note], "a console unlocks it");

    let guarded = with(beat, [person(ends[0], guard)]);
    let [locked, unlocked] = ["func main { }", "func main { door_unlock 3 }"].map(|script| scripted(&guarded, script));
    assert_eq!([severities(&locked), severities(&unlocked)], [vec![Severity::Warning], vec![]]);
    let red_pixels = |world| {
        let picture =
            Studio::new(world, [160, 120]).shoot("--camera 12,30,140,0,0 --plan=100 --show routes --no-labels");
        picture.pixels().filter(|pixel| pixel.0[..3] == legend::PROBLEM).count()
    };
    assert!(red_pixels(&locked) > 40 && red_pixels(&unlocked) == 0);
}

#[test]
fn a_guard_behind_a_locked_door_cannot_get_to_the_patrol() {
    let ends = [vec3(14.0, 0.0, 170.0), vec3(-14.0, 0.0, 170.0)];
    let beat = with(court().clone(), [flag(ends[0], 701), flag(ends[1], 702), path("errand", 77, [701, 702])]);
    let guard = Character { name: "guard".into(), job: Character::PATROL_JOB, patrol: 77, ..Character::default() };
    let guarded = with(beat, [person(vec3(12.0, 0.0, 112.0), guard)]);
    let [locked, unlocked] = ["func main { }", "func main { door_unlock 3 }"].map(|script| scripted(&guarded, script));
    assert_mentions(&of_kind(&locked, ProblemKind::PatrolBlocked)[0].message, &["guard cannot get to", "locked door"]);
    assert!(of_kind(&unlocked, ProblemKind::PatrolBlocked).is_empty());
}

#[test]
fn reach_refuses_to_start_outside_the_level() {
    let world = load(&sample());
    let terrain = Terrain { world: &world, solids: &Solids::new(&world, &State::stored(&world)) };
    for from in [vec3(-500.0, 0.0, 80.0), vec3(80.0, -40.0, 80.0), vec3(9000.0, 9000.0, 0.0)] {
        assert_mentions(
            &reach::explore(terrain, from, &Default::default()).unwrap_err().to_string(),
            &["outside the level"],
        );
    }
}

#[test]
fn a_save_point_or_an_assumption_that_changes_nothing_is_doubted() {
    let world = scripted(&sample(), "func main { if (trigvolume_count(30) eq 1) { save_game 2 autosave } }");
    let doubts = |save_point: u32, assumed: &str| {
        let assumptions = [assumed.parse().unwrap()].into_iter().collect();
        Simulation::new(&world, Scenario { save_point: SavePoint::At(save_point), assumptions })
            .doubts(&world)
            .join("; ")
    };
    assert_eq!([doubts(2, "trigvolume_count"), doubts(0, "trigvolume_count(30)")], ["", ""]);
    assert_mentions(&doubts(9, "trigvolume_count(3)"), &["point 9", "last save point is 2", "trigvolume_count(3)"]);
}

#[test]
fn text_is_written_as_it_is_read() {
    let mut draft = draft();
    let texture = paint(&mut draft, "Café", [9, 9, 9, 255], Default::default());
    draft.add_face("façade €", &[Vec3::ZERO, Vec3::X, Vec3::Y], texture, NO_FLAGS);
    draft.add_object(Vec3::ZERO, 0.0, person(Vec3::ZERO, Character { name: "Zoë".into(), ..Character::default() }).1);
    let world = world(draft);
    let names = [
        world[world.quads[0].texture].name.as_str(),
        world.debug_name(crate::scene::QuadId(0)).unwrap().object,
        &world.things[0].label,
    ];
    assert_eq!(names, ["Café", "façade €", "Zoë"]);
}
