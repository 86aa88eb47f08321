//! A whole level: the environment, and what it needs from the rest of its files.

use std::collections::BTreeSet;

use super::environment::Environment;
use super::instance_file::Instance;
use super::objects::{self, Object};
use super::texture::{StoredImage, Texture, TextureReader};
use super::{Library, materials};
use crate::formats::{Result, Within, fail, limits};

/// The game has one for each of some twenty kinds of object. Thousands could all name the same large data.
const MOST_COLLECTIONS: usize = 64;

/// What went wrong without stopping the load.
#[derive(Clone, Debug, Default)]
pub struct Warnings {
    pub messages: Vec<String>,
    /// The parts that are wholly or partly left out.
    pub lost: BTreeSet<&'static str>,
}

impl Warnings {
    /// More would only repeat the first ones.
    const MOST: usize = 40;

    pub fn add(&mut self, message: String) {
        if self.messages.len() < Self::MOST {
            self.messages.push(message);
        }
    }

    /// Goes on without `part` if it cannot be read, and says so the first time.
    pub fn tolerate<T: Default>(&mut self, part: &'static str, result: Result<T>) -> T {
        result.unwrap_or_else(|error| {
            if self.lost.insert(part) {
                self.add(format!("{error} (the level opens without the {part} affected)"));
            }
            T::default()
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub name: String,
    pub environment: Environment,
    pub textures: Vec<Texture>,
    pub images: Vec<StoredImage>,
    /// The faces +y, -x, +x, -z, +z; or none.
    pub sky: Vec<Texture>,
    pub objects: Vec<Object>,
    /// Texture names in lower case.
    pub breakable: BTreeSet<String>,
}

/// The instances from which everything else is reached.
pub struct Roots {
    pub akev: Instance,
    pub onlv: Option<Instance>,
}

impl Roots {
    /// `akev` picks the environment; by default it is the first that the level's own files name.
    pub fn find(library: &Library, akev: Option<Instance>, label: &str, warnings: &mut Warnings) -> Result<Self> {
        for onlv in library.own_starting_with("ONLV") {
            let linked = onlv.and_then(|onlv| Ok(library.follow(&onlv, 0x40, b"AKEV")?.map(|akev| (akev, onlv))));
            if let Some((linked, onlv)) = warnings.tolerate("sky", linked)
                && akev.as_ref().is_none_or(|chosen| chosen.name() == linked.name())
            {
                return Ok(Self { akev: akev.unwrap_or(linked), onlv: Some(onlv) });
            }
        }
        match akev.map(Ok).or_else(|| library.own_starting_with("AKEV").into_iter().next()).transpose()? {
            Some(akev) if akev.is(b"AKEV") => Ok(Self { akev, onlv: None }),
            _ => fail!("{label}: holds no environment (AKEV); open a level such as level1_Final.dat"),
        }
    }

    pub fn texture_table(&self, library: &Library) -> Result<TextureTable> {
        let owner = library.follow_required(&self.akev, 0x1c, b"TXMA")?;
        Ok(TextureTable { links: owner.array_of_at_most("textures", limits::TEXTURES)?, owner })
    }
}

pub struct TextureTable {
    pub owner: Instance,
    pub links: Vec<u32>,
}

impl Level {
    pub fn read(library: &Library, roots: &Roots, warnings: &mut Warnings) -> Result<Self> {
        let mut reader = TextureReader::new(library);
        let table = roots.texture_table(library)?;
        let textures =
            table.links.iter().map(|&link| reader.read(&table.owner, link, warnings)).collect::<Result<_>>()?;
        let environment = Environment::read(library, &roots.akev, warnings)?;
        let sky = read_sky(library, roots, &mut reader, warnings);

        let mut objects = Vec::new();
        for bina in library.own_starting_with("BINACJBO").into_iter().take(MOST_COLLECTIONS) {
            objects.extend(warnings.tolerate("objects", bina.and_then(|bina| objects::read_collection(&bina))));
            limits::check("objects", objects.len(), limits::ENTITIES).within(roots.akev.file.label())?;
        }
        Ok(Self {
            name: roots.akev.short_name().unwrap_or_default(),
            environment,
            textures,
            images: reader.into_images(),
            sky: warnings.tolerate("sky", sky),
            objects,
            breakable: warnings.tolerate("breakable glass", materials::breakable_textures(library)),
        })
    }
}

fn read_sky(
    library: &Library,
    roots: &Roots,
    reader: &mut TextureReader,
    warnings: &mut Warnings,
) -> Result<Vec<Texture>> {
    let Some(onlv) = &roots.onlv else { return Ok(Vec::new()) };
    let Some(onsk) = library.follow(onlv, 0x54, b"ONSK")? else { return Ok(Vec::new()) };
    let links = onsk.parse(|mut data| data.read::<[u32; 5]>())?;
    links.iter().map(|&link| reader.read(&onsk, link, warnings)).collect()
}
