//! What the ONLV holds besides the environment: moving objects, corpses, particles, planets and cameras.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};

use super::animation::RigidAnimation;
use super::assets::{AssetReader, Cache};
use super::classes::{CharacterClass, read_character};
use super::film::Film;
use super::instance_file::Instance;
use super::mesh::OniMesh;
use super::particle::ParticleRecord;
use super::records::{MatrixRecord, QuaternionRecord};
use super::texture::OniTexture;
use crate::formats::limits::{self, check_number, check_point};
use crate::formats::reader::{Reader, padded_text};
use crate::formats::{Result, Within};

pub const IN_USE: u32 = 0x200;
/// Of a moving object: characters collide with its box.
pub const BLOCKS: u32 = 0x1000;
pub const EXTRA_BYTES: usize = 0x160;
pub const EXTRA_CLASS_OFFSET: usize = 0x28;
/// Added to a door's id for its second leaf.
pub const SECOND_LEAF: u32 = 0x1000;
pub const CORPSE_BYTES: usize = 0x44c;
const CORPSE_BONES: usize = 19;
const MOST_CORPSES: usize = 1024;
const MOST_FILMS: usize = 4096;
const MOST_PLANETS: usize = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MoverRecord {
    pub meshes: u32,
    pub animation: u32,
    pub particles: u32,
    pub flags: u32,
    pub door_quad: u32,
    pub door: u32,
    pub physics: u32,
    pub script_id: u32,
    pub position: Vec3,
    pub rotation: QuaternionRecord,
    pub scale: f32,
    pub origin: MatrixRecord,
    pub name: [u8; 64],
    pub file: [u8; 64],
}

/// An element of the OBOA: a moving object, or a door's leaf.
#[derive(Clone, Debug, PartialEq)]
pub struct Mover {
    pub name: String,
    pub script_id: u32,
    /// 0, or the door whose leaf this is.
    pub door: u32,
    pub blocks: bool,
    pub meshes: Vec<Arc<OniMesh>>,
    pub animation: Option<Arc<RigidAnimation>>,
    /// Where a local animation plays, or without an animation where it stands.
    pub origin: Affine3A,
    /// The particles that hang from it, under the tags that scripts know them by.
    pub particles: Vec<ParticleRecord>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Corpse {
    pub name: String,
    pub class: Arc<CharacterClass>,
    /// Each takes a limb straight to the world.
    pub limbs: Vec<Affine3A>,
}

/// A character that scripts create at a flag.
#[derive(Clone, Debug, PartialEq)]
pub struct Extra {
    pub name: String,
    pub id: u16,
    pub flag: u16,
    /// Empty if it links none.
    pub class_name: String,
    pub class: Option<Arc<CharacterClass>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlanetRecord {
    pub texture: Arc<OniTexture>,
    pub half_size: Vec2,
    /// In radians.
    pub elevation: f32,
    pub azimuth: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenery {
    pub movers: Vec<Mover>,
    pub corpses: Vec<Corpse>,
    pub particles: Vec<ParticleRecord>,
    pub extras: Vec<Extra>,
    pub planets: Vec<PlanetRecord>,
    pub films: Vec<Film>,
    /// Those that scripts name, which may be level 0's.
    pub named_animations: Vec<Arc<RigidAnimation>>,
    /// The level's named animations that no moving object links: its cameras, and those that scripts swap in.
    pub free_animations: Vec<Arc<RigidAnimation>>,
}

impl Scenery {
    pub fn read(reader: &mut AssetReader, onlv: &Instance) -> Self {
        fn part<T: Default>(
            reader: &mut AssetReader,
            name: &'static str,
            array: Result<Option<Instance>>,
            read: impl Fn(&mut AssetReader, &Instance) -> Result<T>,
        ) -> T {
            let result = array.and_then(|array| array.map_or(Ok(T::default()), |array| read(reader, &array)));
            reader.warnings.tolerate(name, result)
        }
        let library = reader.library;
        let oboa = library.follow(onlv, 0x44, b"OBOA");
        Self {
            movers: part(reader, "moving objects", oboa.clone(), read_movers),
            corpses: part(reader, "corpses", library.follow(onlv, 0x2f8, b"CRSA"), read_corpses),
            particles: part(reader, "particles", library.follow(onlv, 0x70, b"ENVP"), read_particles),
            extras: part(reader, "scripted characters", library.follow(onlv, 0x5c, b"AISA"), read_extras),
            films: read_films(reader),
            named_animations: Vec::new(),
            planets: part(reader, "planets", library.follow(onlv, 0x54, b"ONSK"), read_planets),
            free_animations: read_free_animations(reader, oboa.ok().flatten()),
        }
    }
}

fn records_in_use(oboa: &Instance) -> Result<Vec<MoverRecord>> {
    let mut records: Vec<MoverRecord> = oboa.short_array("moving objects", usize::MAX)?;
    records.retain(|record| record.flags & IN_USE != 0);
    Ok(records)
}

fn read_movers(reader: &mut AssetReader, oboa: &Instance) -> Result<Vec<Mover>> {
    let mover = |record: &MoverRecord| {
        let mover = read_mover(reader, oboa, record).within(padded_text(&record.name));
        reader.warnings.skip("moving object", mover)
    };
    Ok(records_in_use(oboa)?.iter().filter_map(mover).collect())
}

fn read_mover(reader: &mut AssetReader, oboa: &Instance, record: &MoverRecord) -> Result<Mover> {
    // A leaf takes the animation of its door's class.
    let animation = if record.door == 0 { reader.linked_animation(oboa, record.animation)? } else { None };
    let standing = || {
        let scale = check_number("scale", record.scale)?;
        let position = check_point("position", record.position)?;
        Ok(Affine3A::from_scale_rotation_translation(Vec3::splat(scale), record.rotation.checked()?, position))
    };
    let origin = if record.door == 0 && animation.is_none() { standing() } else { record.origin.checked() };
    let particles = read_hanging(reader, oboa, record);
    Ok(Mover {
        particles: reader.warnings.tolerate("particles", particles),
        name: padded_text(&record.name),
        script_id: record.script_id,
        door: record.door,
        blocks: record.flags & BLOCKS != 0,
        meshes: reader.linked_meshes(oboa, record.meshes)?,
        animation,
        origin: origin.within(oboa)?,
    })
}

fn read_free_animations(reader: &mut AssetReader, oboa: Option<Instance>) -> Vec<Arc<RigidAnimation>> {
    let name_of_linked = |oboa: &Instance, record: MoverRecord| oboa.target(record.animation, b"OBAN").ok()??.name();
    let taken: std::collections::HashSet<String> = oboa
        .iter()
        .flat_map(|oboa| records_in_use(oboa).into_iter().flatten().filter_map(|record| name_of_linked(oboa, record)))
        .map(|name| name.to_lowercase())
        .collect();
    let is_free =
        |oban: &Instance| oban.is(b"OBAN") && oban.name().is_some_and(|name| !taken.contains(&name.to_lowercase()));
    let mut animations = Vec::new();
    for oban in reader.library.own_starting_with("OBAN").into_iter().filter(|oban| oban.as_ref().map_or(true, is_free))
    {
        let animation = oban.and_then(|oban| reader.animation(&oban));
        animations.extend(reader.warnings.skip("animation", animation));
    }
    animations
}

fn read_corpses(reader: &mut AssetReader, crsa: &Instance) -> Result<Vec<Corpse>> {
    // The other slots are the game's scratch space.
    let count = crsa.field::<u32>(0x0c)?.min(crsa.field(0x14)?) as usize;
    limits::check("corpses", count, MOST_CORPSES).within(crsa)?;
    let mut classes = Cache::new();
    let mut read_slot = |reader: &mut AssetReader, start: usize| {
        let Some(oncc) = reader.library.linked(crsa, crsa.field(start + 0xa0)?, b"ONCC")? else { return Ok(None) };
        let class = classes.entry(oncc.key()).or_insert_with(|| read_character(reader, &oncc).map(Arc::new)).clone()?;
        crsa.parse(|data| {
            let limbs =
                data.at(start + 0xa4).records(CORPSE_BONES)?.map(MatrixRecord::checked).collect::<Result<_>>()?;
            Ok(Some(Corpse { name: data.at(start).text(32)?, class, limbs }))
        })
    };
    let corpse = |slot: usize| {
        let corpse = read_slot(reader, 0x18 + slot * CORPSE_BYTES);
        reader.warnings.skip("corpse", corpse).flatten()
    };
    Ok((0..count).filter_map(corpse).collect())
}

fn each_element<T>(array: &Instance, size: usize, parse: impl Fn(Reader) -> Result<T>) -> Result<Vec<T>> {
    array.parse(|data| {
        let mut data = data.at(0x16);
        (0..data.u16()?).map(|_| parse(Reader::new(data.take(size)?))).collect()
    })
}

fn read_particles(reader: &mut AssetReader, envp: &Instance) -> Result<Vec<ParticleRecord>> {
    let records = each_element(envp, ParticleRecord::BYTES, |mut data| {
        let [class, tag] = [data.text(64)?, data.text(48)?];
        let matrix = data.read::<MatrixRecord>()?.checked().within(&class);
        let (decal_size, flags) = (data.read()?, data.u16()?);
        Ok(matrix.map(|matrix| ParticleRecord { class, tag, matrix, decal_size, flags }))
    })?;
    reader.particle_records += records.len();
    limits::check("particles in all", reader.particle_records, limits::THINGS).within(envp)?;
    Ok(records.into_iter().filter_map(|record| reader.warnings.skip("particle", record.within(envp))).collect())
}

/// A door's leaf has none.
fn read_hanging(reader: &mut AssetReader, oboa: &Instance, mover: &MoverRecord) -> Result<Vec<ParticleRecord>> {
    let link = if mover.door == 0 { mover.particles } else { 0 };
    let Some(envp) = reader.library.linked(oboa, link, b"ENVP")? else { return Ok(Vec::new()) };
    let name = padded_text(&mover.name);
    let mut records = read_particles(reader, &envp)?;
    for record in records.iter_mut().filter(|record| !record.tag.starts_with(&name)) {
        record.tag = format!("{name}_{}", record.tag);
    }
    Ok(records)
}

fn read_extras(reader: &mut AssetReader, aisa: &Instance) -> Result<Vec<Extra>> {
    let records = each_element(aisa, EXTRA_BYTES, |mut data| {
        let link = data.at(EXTRA_CLASS_OFFSET).u32()?;
        let name = data.text(32)?;
        let id = data.u16()?;
        let flag = data.u16()?;
        Ok((Extra { name, id, flag, class_name: String::new(), class: None }, link))
    })?;
    let (mut extras, mut classes) = (Vec::new(), Cache::new());
    for (mut extra, link) in records {
        let mut read_class = || {
            extra.class_name = aisa.target(link, b"ONCC")?.and_then(|oncc| oncc.short_name()).unwrap_or_default();
            let Some(oncc) = reader.library.linked(aisa, link, b"ONCC")? else { return Ok(None) };
            classes.entry(oncc.key()).or_insert_with(|| read_character(reader, &oncc).map(Arc::new)).clone().map(Some)
        };
        let class = read_class();
        extra.class = reader.warnings.skip("class", class).flatten();
        extras.push(extra);
    }
    Ok(extras)
}

fn read_films(reader: &mut AssetReader) -> Vec<Film> {
    let all = reader.library.all_starting_with("FILM").into_iter().take(MOST_FILMS);
    all.filter_map(|film| reader.warnings.skip("film", film.and_then(|film| Film::read(&film)))).collect()
}

fn read_planets(reader: &mut AssetReader, onsk: &Instance) -> Result<Vec<PlanetRecord>> {
    let mut planets = Vec::new();
    for index in 0..(onsk.field::<u32>(0x50)? as usize).min(MOST_PLANETS) {
        let number =
            |table: usize| onsk.parse(|data| check_number("planet's number", data.at(table + 4 * index).f32()?));
        if let Some(texture) = reader.linked_texture(onsk, onsk.field(0x18 + 4 * index)?)? {
            let half_size = Vec2::new(number(0x58)?, number(0x78)?);
            planets.push(PlanetRecord { texture, half_size, elevation: number(0x98)?, azimuth: number(0xb8)? });
        }
    }
    Ok(planets)
}
