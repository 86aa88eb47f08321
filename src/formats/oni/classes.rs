//! The classes that placed objects name. Only those that a level uses are read, unless it is to be edited.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::animation::RigidAnimation;
use super::assets::AssetReader;
use super::body::{self, BodyAnimation, BodyBone};
use super::instance_file::Instance;
use super::mesh::OniMesh;
use super::objects::{Details, Object, POWER_UP_TYPES};
use super::texture::OniTexture;
use crate::formats::limits::{self, check_number, check_point};
use crate::formats::{Cause, Result, fail};

/// By name. `None` is a class that is there but damaged; a missing one has no entry.
pub type ClassTable<T> = BTreeMap<String, Option<Arc<T>>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Classes {
    pub doors: ClassTable<DoorClass>,
    pub consoles: ClassTable<ConsoleClass>,
    pub triggers: ClassTable<TriggerClass>,
    pub turrets: ClassTable<TurretClass>,
    pub weapons: ClassTable<WeaponClass>,
    pub power_ups: ClassTable<PowerUpClass>,
    pub characters: ClassTable<CharacterClass>,
    /// Those that records and scripts name.
    pub textures: BTreeMap<String, Arc<OniTexture>>,
    /// The devices' classes that are in no file. The first class of the kind stands in for each.
    pub stand_ins: BTreeSet<StandIn>,
    /// False if the files hold no class of any kind, so that the lack of one says nothing about the level.
    pub are_at_hand: bool,
    pub spares: Spares,
}

/// What went wrong in reading the classes that the level does not use. None of it is the level's fault.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spares {
    /// The tag and the name of each class that would have caused a warning.
    pub troubled: BTreeSet<([u8; 4], String)>,
    /// The names that only these classes link to, and that are in no file.
    pub unresolved: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StandIn {
    pub tag: [u8; 4],
    pub name: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DoorClass {
    pub animation: Option<Arc<RigidAnimation>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ConsoleClass {
    /// Where its user stands.
    pub stand: Vec3,
    pub screen: Option<Arc<OniMesh>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TriggerClass {
    pub emitter: Option<Arc<OniMesh>>,
    pub beam_start: Vec3,
    pub beam_direction: Vec3,
    pub animation: Option<Arc<RigidAnimation>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TurretClass {
    pub head: Option<Arc<OniMesh>>,
    pub barrel: Option<Arc<OniMesh>>,
    pub head_pivot: Vec3,
    pub barrel_pivot: Vec3,
    /// Least and most, in radians.
    pub pitch: [f32; 2],
    pub yaw: [f32; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub struct WeaponClass {
    pub mesh: Option<Arc<OniMesh>>,
    /// Added to the height at which the game creates it.
    pub lift: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PowerUpClass {
    pub mesh: Option<Arc<OniMesh>>,
    pub glow: Option<Arc<OniTexture>>,
    pub glow_half_size: Vec2,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CharacterClass {
    pub name: String,
    pub limbs: Vec<Limb>,
    pub scale: f32,
    pub is_left_handed: bool,
    /// It has a track for each limb.
    pub standing: Option<Arc<BodyAnimation>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Limb {
    pub bone: BodyBone,
    pub mesh: Option<Arc<OniMesh>>,
    /// Beats the mesh's own.
    pub texture: Option<Arc<OniTexture>>,
}

/// Where an ONCC links its animations.
pub const COLLECTION_OFFSET: usize = 0xc80;
pub const SETTINGS_NAME: &str = "game_settings";
/// The limit on the unused classes of one kind that are read. The game has about 150 classes of characters.
const MOST_SPARES: usize = 1024;

impl Classes {
    pub fn read(reader: &mut AssetReader, objects: &[Object]) -> Self {
        const TAGS: [&str; 7] = ["DOOR", "CONS", "TRIG", "TURR", "ONWC", "ONCC", "ONGS"];
        let mut classes = Self { are_at_hand: TAGS.iter().any(|tag| reader.library.has_any(tag)), ..Self::default() };
        for object in objects {
            match &object.details {
                Details::Door(door) => classes.add_door(reader, &door.class),
                Details::Trigger(trigger) => classes.add_trigger(reader, &trigger.class),
                Details::Turret(turret) => classes.add_turret(reader, &turret.class),
                Details::Console(console) => {
                    classes.add_console(reader, &console.class);
                    for name in &console.screens {
                        classes.add_texture(reader, name);
                    }
                }
                Details::Weapon { class } => classes.add_weapon(reader, class),
                Details::PowerUp { class } => classes.add_power_up(reader, class),
                Details::Character(character) => {
                    classes.add_character(reader, &character.class);
                    if let Some(weapon) = character.weapon_class() {
                        classes.add_weapon(reader, weapon);
                    }
                }
                _ => {}
            }
        }
        classes
    }

    /// Adds every other class in the files, and a stand-in for each kind of device. It leaves the warnings as they are.
    pub fn add_spares(&mut self, reader: &mut AssetReader) {
        type Adder = fn(&mut Classes, &mut AssetReader, &str);
        const ADDERS: [(&[u8; 4], Adder); 7] = [
            (b"ONGS", Classes::add_power_up),
            (b"ONWC", Classes::add_weapon),
            (b"DOOR", Classes::add_door),
            (b"CONS", Classes::add_console),
            (b"TRIG", Classes::add_trigger),
            (b"TURR", Classes::add_turret),
            (b"ONCC", Classes::add_character),
        ];
        let warnings = std::mem::take(reader.warnings);
        let unresolved = reader.library.unresolved();
        let mut unresolved_count = unresolved.len();
        for (tag, add) in ADDERS {
            let mut names = match tag {
                b"ONGS" => POWER_UP_TYPES.map(String::from).into(),
                _ => reader.library.names_after(&String::from_utf8_lossy(tag)),
            };
            // No class has an empty name, so asking for that brings the stand-in.
            names.insert(String::new());
            for name in names.into_iter().take(MOST_SPARES) {
                add(self, reader, &name);
                let before = std::mem::replace(&mut unresolved_count, reader.library.unresolved().len());
                if !std::mem::take(reader.warnings).omissions.is_empty() || unresolved_count > before {
                    self.spares.troubled.insert((*tag, name));
                }
            }
        }
        self.spares.unresolved = &reader.library.unresolved() - &unresolved;
        *reader.warnings = warnings;
    }

    fn add_door(&mut self, reader: &mut AssetReader, name: &str) {
        self.stand_ins.extend(add_device(&mut self.doors, reader, b"DOOR", name, read_door));
    }

    fn add_console(&mut self, reader: &mut AssetReader, name: &str) {
        self.stand_ins.extend(add_device(&mut self.consoles, reader, b"CONS", name, read_console));
    }

    fn add_trigger(&mut self, reader: &mut AssetReader, name: &str) {
        self.stand_ins.extend(add_device(&mut self.triggers, reader, b"TRIG", name, read_trigger));
    }

    fn add_turret(&mut self, reader: &mut AssetReader, name: &str) {
        self.stand_ins.extend(add_device(&mut self.turrets, reader, b"TURR", name, read_turret));
    }

    pub fn add_character(&mut self, reader: &mut AssetReader, name: &str) {
        add(&mut self.characters, reader, b"ONCC", name, read_character);
    }

    pub fn add_weapon(&mut self, reader: &mut AssetReader, name: &str) {
        add(&mut self.weapons, reader, b"ONWC", name, read_weapon);
    }

    pub fn add_texture(&mut self, reader: &mut AssetReader, name: &str) {
        if !name.is_empty() {
            let texture = reader.named_texture(name);
            self.textures.extend(reader.warnings.skip("texture", texture).flatten().map(|found| (name.into(), found)));
        }
    }

    pub fn add_power_up(&mut self, reader: &mut AssetReader, letters: &str) {
        let index = POWER_UP_TYPES.iter().position(|known| *known == letters).unwrap_or(0);
        if !self.power_ups.contains_key(letters) {
            let class = read_named(reader, b"ONGS", SETTINGS_NAME, |reader, ongs| read_power_up(reader, ongs, index));
            self.power_ups.extend(class.map(|class| (letters.into(), class)));
        }
    }
}

fn add<T>(
    table: &mut ClassTable<T>,
    reader: &mut AssetReader,
    tag: &[u8; 4],
    name: &str,
    read: fn(&mut AssetReader, &Instance) -> Result<T>,
) {
    if !table.contains_key(name) {
        table.extend(read_named(reader, tag, name, read).map(|class| (name.into(), class)));
    }
}

/// Says so if another class had to stand in.
fn add_device<T>(
    table: &mut ClassTable<T>,
    reader: &mut AssetReader,
    tag: &[u8; 4],
    name: &str,
    read: fn(&mut AssetReader, &Instance) -> Result<T>,
) -> Option<StandIn> {
    add(table, reader, tag, name, read);
    if table.contains_key(name) {
        return None;
    }
    let first = reader.library.first_tagged(tag).and_then(|first| read(reader, &first).ok());
    table.insert(name.into(), first.map(Arc::new));
    Some(StandIn { tag: *tag, name: name.into() })
}

/// `None` if there is no such class, and `Some(None)` if it is damaged.
fn read_named<T>(
    reader: &mut AssetReader,
    tag: &[u8; 4],
    name: &str,
    read: impl Fn(&mut AssetReader, &Instance) -> Result<T>,
) -> Option<Option<Arc<T>>> {
    let class = reader.library.find_tagged(tag, name).transpose()?.and_then(|instance| read(reader, &instance));
    Some(reader.warnings.skip("class", class).map(Arc::new))
}

fn read_door(reader: &mut AssetReader, door: &Instance) -> Result<DoorClass> {
    Ok(DoorClass { animation: reader.linked_animation(door, door.field(0x08)?)? })
}

fn read_console(reader: &mut AssetReader, cons: &Instance) -> Result<ConsoleClass> {
    let stand = cons.parse(|data| check_point("user's place", data.at(0x04).read()?))?;
    Ok(ConsoleClass { stand, screen: reader.mesh_at(cons, 0x20)? })
}

fn read_trigger(reader: &mut AssetReader, trig: &Instance) -> Result<TriggerClass> {
    let trge = reader.library.follow_required(trig, 0x1c, b"TRGE")?;
    let vector = |offset| trge.parse(|data| check_point("beam", data.at(offset).read()?));
    Ok(TriggerClass {
        emitter: reader.mesh_at(&trge, 0x18)?,
        beam_start: vector(0x00)?,
        beam_direction: vector(0x0c)?,
        animation: reader.linked_animation(trig, trig.field(0x20)?)?,
    })
}

fn read_turret(reader: &mut AssetReader, turr: &Instance) -> Result<TurretClass> {
    let pivot = |offset| turr.parse(|data| check_point("pivot", data.at(offset).read()?));
    let limit = |offset| turr.parse(|data| check_number("limit", data.at(offset).f32()?));
    Ok(TurretClass {
        head: reader.mesh_at(turr, 0x64)?,
        barrel: reader.mesh_at(turr, 0x6c)?,
        head_pivot: pivot(0x74)?,
        barrel_pivot: pivot(0x80)?,
        pitch: [limit(0x604)?, limit(0x608)?],
        yaw: [limit(0x60c)?, limit(0x610)?],
    })
}

fn read_weapon(reader: &mut AssetReader, onwc: &Instance) -> Result<WeaponClass> {
    let lift = onwc.parse(|data| check_number("height", data.at(0x710).f32()?))?;
    Ok(WeaponClass { mesh: reader.mesh_at(onwc, 0x58)?, lift })
}

fn read_power_up(reader: &mut AssetReader, ongs: &Instance, index: usize) -> Result<PowerUpClass> {
    let name = |table: usize| ongs.parse(|data| data.at(table + 0x80 * index).text(0x80));
    let half_size = |offset: usize| ongs.parse(|data| check_number("glow size", data.at(offset + 8 * index).f32()?));
    let m3gm = reader.library.find_linked(b"M3GM", &name(0x98)?)?;
    Ok(PowerUpClass {
        mesh: m3gm.map(|m3gm| reader.mesh(&m3gm)).transpose()?,
        glow: reader.named_texture(&name(0x418)?)?,
        glow_half_size: Vec2::new(half_size(0x798)?, half_size(0x79c)?),
    })
}

pub fn read_character(reader: &mut AssetReader, oncc: &Instance) -> Result<CharacterClass> {
    let library = reader.library;
    let trbs = library.follow_required(oncc, 0xc34, b"TRBS")?;
    let bodies = (0..5).rev().filter_map(|detail| library.follow(&trbs, 4 * detail, b"TRCM").transpose());
    let Some(trcm) = { bodies }.next().transpose()? else { fail!(Cause::unusable("class without a body:", oncc)) };
    let bones = body::read_skeleton(library, &trcm)?;
    let trga = library.follow_required(&trcm, 0x54, b"TRGA")?;
    let mesh_links: Vec<u32> = trga.short_array("bones", limits::BONES)?;
    let trma = library.follow(oncc, 0xc38, b"TRMA")?;
    let texture_links: Vec<u32> =
        trma.as_ref().map_or(Ok(Vec::new()), |trma| trma.short_array("bones", limits::BONES))?;

    let mut limbs = Vec::new();
    for (index, bone) in bones.into_iter().enumerate() {
        let link = |links: &[u32]| links.get(index).copied().unwrap_or(0);
        let texture = reader.linked_texture(trma.as_ref().unwrap_or(oncc), link(&texture_links))?;
        limbs.push(Limb { bone, mesh: reader.linked_mesh(&trga, link(&mesh_links))?, texture });
    }
    let standing = read_standing(reader, oncc);
    let standing = reader.warnings.skip("animation", standing).flatten();
    let [least, greatest] = oncc.field::<[f32; 2]>(0xc58)?;
    Ok(CharacterClass {
        name: oncc.short_name().unwrap_or_default(),
        scale: Some(least.midpoint(greatest)).filter(|scale| (1e-3..1e3).contains(scale)).unwrap_or(1.0),
        is_left_handed: oncc.field::<u8>(0xc8c)? != 0,
        standing: standing.filter(|animation| animation.tracks.len() == limbs.len()),
        limbs,
    })
}

fn read_standing(reader: &mut AssetReader, oncc: &Instance) -> Result<Option<Arc<BodyAnimation>>> {
    let Some(trac) = reader.library.follow(oncc, COLLECTION_OFFSET, b"TRAC")? else { return Ok(None) };
    body::find_standing(reader.library, trac, reader.level_number)?.map(|tram| reader.body_animation(&tram)).transpose()
}
