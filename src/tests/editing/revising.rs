//! A world that is revised for edits is the world that a load with those edits gives.

use std::sync::Arc;

use glam::Vec3;
use proptest::prelude::*;

use super::records::{key, random_edit, stored};
use crate::analysis::describe;
use crate::edit::file::EditsFile;
use crate::edit::{Edit, History, Target, assign};
use crate::formats::fields::{ClassKind, Value};
use crate::formats::oni::objects::{Object, object_number};
use crate::formats::oni::write::DatForm;
use crate::import::{LevelFile, LoadOptions, Purpose, Revision, Source, Workshop};
use crate::play::{SavePoint, Simulation};
use crate::scene::rig::{Joint, Rig};
use crate::scene::{Item, Quad, QuadId, Ray, Texture, Thing, ThingKind, World};
use crate::tests::kit::*;
use crate::tests::sound_kit::{SoundFile, write_game};

/// A level with its history, as the window keeps them.
pub struct EditedLevel {
    source: Source,
    workshop: Workshop,
    history: History,
    world: Arc<World>,
}

impl EditedLevel {
    pub fn open(source: Source, purpose: Purpose) -> Self {
        let loaded = source.load(&LoadOptions { purpose, ..LoadOptions::default() }, &Default::default()).unwrap();
        let workshop = loaded.workshop.unwrap();
        Self {
            source,
            history: History::new(workshop.stored.clone(), Vec::new()),
            workshop,
            world: loaded.world.into(),
        }
    }

    fn court() -> Self {
        Self::open(Source::BUILT_IN, Purpose::Edit)
    }

    /// Returns whether the records need the files.
    fn revise(&mut self) -> bool {
        let Revision { world, needs_files } = self.workshop.revise(&self.world, self.history.records());
        self.world = world.unwrap().into();
        needs_files
    }

    #[track_caller]
    fn commit(&mut self, edits: impl IntoIterator<Item = Edit>) -> bool {
        self.history.commit("edit".into(), edits.into_iter().collect()).unwrap();
        self.revise()
    }

    fn load_afresh(&self, purpose: Purpose) -> (Arc<World>, Workshop) {
        let edits = EditsFile { label: String::new(), entries: self.history.entries() };
        let options = LoadOptions { edits, purpose, ..LoadOptions::default() };
        let loaded = self.source.load(&options, &Default::default()).unwrap();
        (loaded.world.into(), loaded.workshop.unwrap())
    }

    fn thing(&self, text: &str) -> &Thing {
        &self.world[self.world.find(&key(text)).unwrap()]
    }

    #[track_caller]
    fn assert_is_as_a_load(&self) {
        assert_alike(&self.world, &self.load_afresh(Purpose::Answer).0);
    }

    /// Makes random edits and undoes some, and compares the world with a load's along the way.
    pub fn edit_at_random(&mut self, seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..2 {
            for _ in 0..30 {
                let edit = self.any_edit(&mut random);
                if random.u8(..8) == 0 {
                    self.history.go_to(self.history.done().len().saturating_sub(2));
                } else if self.history.commit("edit".into(), vec![edit]).is_err() {
                    continue;
                }
                if self.revise() {
                    (self.world, self.workshop) = self.load_afresh(Purpose::Edit);
                    assert!(!self.revise(), "a load must bring all that the edits name");
                }
            }
            assert!(self.history.done().len() > 5);
            self.assert_is_as_a_load();
        }
        self.history.go_to(0);
        self.revise();
        self.assert_is_as_a_load();
    }

    /// Besides edits of any field, these name classes, flags and paths that the level has.
    fn any_edit(&self, random: &mut fastrand::Rng) -> Edit {
        let records = self.history.records();
        let mut any_of = |names: &[String]| Value::from(random.choice(names).cloned().unwrap_or_default());
        let character = any_of(self.workshop.classes(ClassKind::Character));
        let weapon = any_of(self.workshop.classes(ClassKind::Weapon));
        let texture = any_of(&records.oni().unwrap().quads.texture_table);
        let place = Value::list(random_point(random, self.world.main_bounds).to_array());
        let quad = Target::Quad(QuadId(random.u32(..self.world.quads.len() as u32)));
        let id = random.i64(1..6);
        let add = |kind, set: &[(&str, Value)]| Edit::Add { kind, set: assign(set.iter().cloned()) };
        match random.u8(..16) {
            0 => add(ThingKind::Character, &[("Class", character), ("Weapon", weapon), ("Position", place)]),
            1 => add(ThingKind::Weapon, &[("Class", weapon), ("Position", place)]),
            2 => add(ThingKind::Flag, &[("FlagId", id.into()), ("Position", place)]),
            3 => Edit::of_field(quad, "Texture", texture),
            4 => Edit::of_field(quad, "Flags", random.choice(["Invisible", "Transparent", "NoCollision"]).unwrap()),
            5 => script(&format!("func void main() {{ powerup_spawn hypo {id}\nai2_spawn porter\n}}\n")),
            6 => match random.choice(self.world.things_with(ThingKind::Flag, None)) {
                Some(&flag) => Edit::of_field(self.world.key_of(flag).clone(), "Position", place),
                None => add(ThingKind::Flag, &[]),
            },
            _ => random_edit(random, records),
        }
    }
}

fn script(text: &str) -> Edit {
    Edit::Script { name: "my_mod.bsl".into(), text: text.into() }
}

/// Loads number their meshes, clips and textures in their own ways, so this names them.
fn rig_in_words(world: &World, rig: &Rig) -> String {
    let clip_of = |joint: &Joint| joint.motion.map(|own| (&world[own.clip].name, own.drive));
    let joints = Vec::from_iter(rig.joints.iter().map(|joint| (joint.parent, joint.offset, clip_of(joint))));
    let parts =
        rig.parts.iter().map(|part| (part.joint, world[part.mesh].bounds, &world[part.texture].name, part.shade));
    format!("{joints:?} {:?} {:?}", Vec::from_iter(parts), rig.beams)
}

/// All that a world says, a line for each part.
fn in_words(world: &Arc<World>) -> Vec<String> {
    let frames = settled(world, &view(world, "--fov 60"));
    let things = world.things().flat_map(|(id, thing)| {
        [
            format!("{} {:?}", world.key_of(id), Thing { rig: Rig::default(), ..thing.clone() }),
            format!("{} {}", world.key_of(id), rig_in_words(world, &thing.rig)),
            format!("{:?}", describe::everything(frames.context(), Item::Thing(id))),
        ]
    });
    let quads = world.quads().map(|(id, quad)| {
        let Quad { surface, flags, stored_flags, shades, texture, .. } = *quad;
        let Texture { name, frames, .. } = &world[texture];
        let size = world[frames[0]].top().dimensions();
        format!("{id} {surface:?} {flags:?} {stored_flags:?} {shades:?} {:?} {name} {size:?}", world.owner_of(id))
    });
    let load = &world.load;
    let whole = [
        format!("{:?} {:?} {:?} {:?}", load.facts, load.warnings, load.omissions, load.unresolved),
        format!("{:?} {:?} {:?} {:?}", world.viewpoints, world.start, world.bounds, world.main_bounds),
        format!("{:?} {}", world.derived.helpers, world.derived.patches.all.len()),
        format!("{:?}", Vec::from_iter(world.things_to_show(false).map(|(id, _)| id))),
        format!("{:?}", world.scripts().map(|program| Vec::from_iter(program.files.iter().map(|file| &file.text)))),
    ];
    whole.into_iter().chain(things).chain(quads).collect()
}

#[track_caller]
fn assert_alike(revised: &Arc<World>, loaded: &Arc<World>) {
    let [revised, loaded] = [revised, loaded].map(in_words);
    for (revised, loaded) in revised.iter().zip(&loaded) {
        assert_eq!(revised, loaded);
    }
    assert_eq!(revised.len(), loaded.len());
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(4) })]

    #[test]
    fn a_revised_world_equals_a_load_with_the_same_edits(seed: u64) {
        EditedLevel::court().edit_at_random(seed);
    }
}

#[test]
fn a_move_shares_the_quads_their_indices_and_every_other_thing() {
    let mut level = EditedLevel::court();
    let before = level.world.clone();
    assert!(!level.commit([Edit::of_field(key("flag:53"), "Position", "3 0 -55")]));
    let after = &level.world;
    assert!(after.shares_quads_with(&before) && after.meshes.is_shared_with(&before.meshes));
    assert!(Arc::ptr_eq(&after.derived.index, &before.derived.index));
    assert!(Arc::ptr_eq(&after.derived.patches, &before.derived.patches));
    assert!(Arc::ptr_eq(after.scripts().unwrap(), before.scripts().unwrap()));
    let made_anew = after.things().filter(|&(id, thing)| !std::ptr::eq(thing, &before[id]));
    assert_eq!(Vec::from_iter(made_anew.map(|(id, _)| after.key_of(id).to_string())), ["flag:53", "path:58"]);
    level.assert_is_as_a_load();
}

#[test]
fn a_moved_flag_has_only_its_own_legs_searched_again() {
    let mut level = EditedLevel::court();
    let before = level.world.clone();
    let simulation = Simulation::new(&before, SavePoint::At(0));
    let searches = |simulation: &Simulation, world| simulation.patrols(world).legs.as_ref().unwrap().searches;
    assert!(searches(&simulation, &before) >= 4);

    level.commit([Edit::of_field(key("flag:53"), "Position", "3 0 -55")]);
    let world = &level.world;
    let revised = simulation.revised(&before, world);
    assert_eq!(searches(&revised, world), 2);
    let path = world.find(&key("path:58")).unwrap();
    let afresh = Simulation::new(world, SavePoint::At(0));
    assert_eq!(revised.course_of(world, path), afresh.course_of(world, path));
    assert_ne!(revised.course_of(world, path), simulation.course_of(&before, path));
}

#[test]
fn a_class_that_no_record_names_needs_the_files_unless_the_load_was_for_editing() {
    let class = EditedLevel::court().thing("weapon:59").class.clone().unwrap();
    let add = Edit::Add { kind: ThingKind::Weapon, set: assign([("Class", class.as_str().into())]) };
    for (purpose, needs_files) in [(Purpose::Show, true), (Purpose::Edit, false)] {
        let mut level = EditedLevel::court();
        level.commit([Edit::Delete(key("weapon:59"))]);
        (level.world, level.workshop) = level.load_afresh(purpose);
        assert_eq!(level.workshop.classes(ClassKind::Weapon), std::slice::from_ref(&class));
        assert_eq!(level.workshop.model(ThingKind::Weapon, &class).is_none(), needs_files);
        assert_eq!(level.commit([add.clone()]), needs_files);
        assert_eq!(level.thing("weapon:75").rig.parts.is_empty(), needs_files);
    }
}

#[test]
fn a_class_that_is_in_no_file_is_warned_of_and_needs_no_load() {
    let mut level = EditedLevel::court();
    assert!(!level.commit([Edit::of_field(key("character:46"), "Class", "nobody")]));
    assert!(level.thing("character:46").lacks_class);
    assert_mentions(&level.world.load.warnings.join("\n"), &["missing classes", "nobody"]);
    level.history.go_to(0);
    level.revise();
    assert_eq!(level.world.load.warnings, built_in().load.warnings);
}

#[test]
fn the_classes_on_offer_include_the_particles_and_sounds_that_records_name() {
    let mut records = stored();
    let mut depot = sample();
    for (kind, class) in [(ThingKind::Particle, "sparks"), (ThingKind::Sound, "rain")] {
        records.apply(&Edit::Add { kind, set: assign([("Class", class.into())]) }, None).unwrap();
    }
    let is_wanted = |object: &Object| object_number(object.id) > 74;
    depot.objects = records.oni().unwrap().collections.iter().flat_map(|own| own.objects()).filter(is_wanted).collect();
    let folder = tempfile::tempdir().unwrap();
    write_files(&depot, folder.path());
    let source = LevelFile::OniPacked(folder.path().join("level1_Final.dat"));
    let workshop = EditedLevel::open(source.into(), Purpose::Edit).workshop;
    assert_eq!([ClassKind::Particle, ClassKind::Sound].map(|kind| workshop.classes(kind)), [["sparks"], ["rain"]]);
}

#[test]
fn a_sound_that_an_edit_names_comes_with_another_load() {
    let in_a_script = |name: &str| script(&format!("func other {{ sound_music_start {name} }}"));
    let placed = |name: &str| Edit::Add { kind: ThingKind::Sound, set: assign([("Class", name.into())]) };
    let mut file = SoundFile::new(DatForm::Pc);
    file.flat("drops", 1, 1).ambient("rain", 0, ["drops", "", "", ""]);
    let folder = tempfile::tempdir().unwrap();
    write_game(folder.path(), file.game("", &[]));
    for edit in [&in_a_script as &dyn Fn(&str) -> Edit, &placed] {
        let source = LevelFile::OniPacked(folder.path().join("level1_Final.dat"));
        let mut level = EditedLevel::open(source.into(), Purpose::Edit);
        assert!(!level.commit([edit("snow")]) && level.commit([edit("RAIN")]));
        (level.world, level.workshop) = level.load_afresh(Purpose::Edit);
        assert!(!level.revise());
        assert_eq!(level.world.oni().unwrap().sounds.line_ticks("Rain"), Ok(1));
    }
}

#[test]
fn a_quads_flags_and_texture_show_and_a_weapon_falls_through_a_floor_that_stops_nothing() {
    let mut level = EditedLevel::court();
    let weapon = level.thing("weapon:59");
    let height = weapon.bounds.min.y;
    let down = Ray::new(weapon.position + Vec3::Y, Vec3::NEG_Y, 100.0);
    let floors = level.world.quads_where(|quad| quad.intersect(&down).is_some_and(|hit| hit.distance < 30.0));
    let set = assign([("Flags", "NoCollision".into()), ("Texture", "MOSS".into())]);
    let change = |&floor: &QuadId| Edit::Change { target: Target::Quad(floor), set: set.clone() };
    assert!(!level.commit(floors.iter().map(change)));
    assert_eq!(level.world[level.world[floors[0]].texture].name, "MOSS");
    assert!(level.thing("weapon:59").bounds.min.y < height);
    level.assert_is_as_a_load();
}

#[test]
fn a_script_of_the_mod_replaces_its_namesake_and_brings_the_items_that_it_spawns() {
    let mut level = EditedLevel::court();
    let things = level.world.things.len();
    let program = level.world.scripts().unwrap().clone();
    let name = program.files[0].name.to_uppercase();
    let text = "func void main() { powerup_spawn hypo 1\n}\n";
    level.commit([script(text)]);
    assert_eq!(level.world.things.len(), things + 1);
    level.commit([Edit::Script { name, text: "# nothing\n".into() }]);
    let files = &level.world.scripts().unwrap().files;
    assert_eq!(files.len(), program.files.len() + 1);
    assert!(files.iter().all(|file| file.text != program.files[0].text));
    level.assert_is_as_a_load();
}
