//! A whole level: the environment, and what it needs from the rest of its files.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::assets::AssetReader;
use super::classes::Classes;
use super::environment::Environment;
use super::instance_file::Instance;
use super::objects::{Details, Object};
use super::particle::ParticleShelf;
use super::placed::Collection;
use super::scenery::Scenery;
use super::texture::{LoneImage, OniTexture, StoredImage, TextureContent, TextureReader};
use super::write::PlayedAssets;
use super::{Library, Warnings, materials};
use crate::formats::{Cause, Error, Result, Within, limits};
use crate::support::omission::Omission;

#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub name: String,
    pub environment: Environment,
    pub textures: Vec<OniTexture>,
    pub images: Vec<StoredImage>,
    /// The images that have a file to themselves, by their indices into `images`.
    pub lone_images: BTreeMap<usize, LoneImage>,
    /// The sky cube's faces in the order +y, -x, +x, -z, +z. It is empty if the level has no sky.
    pub sky: Vec<OniTexture>,
    pub objects: Vec<Object>,
    pub classes: Classes,
    pub scenery: Scenery,
    pub particles: ParticleShelf,
    /// The names of the textures that the classes and the scenery use.
    pub mesh_texture_names: BTreeSet<String>,
    /// The indices into `images` of those textures' images.
    pub mesh_images: BTreeSet<usize>,
    /// The names of the textures that are breakable glass, in lower case.
    pub breakable: BTreeSet<String>,
    /// Only for writing. Reading leaves it empty.
    pub played: PlayedAssets,
}

/// The instances from which everything else is reached.
pub struct Roots {
    pub akev: Instance,
    pub onlv: Option<Instance>,
}

impl Roots {
    /// Finds the environment (AKEV) and the level record (ONLV) that links to it. Without `akev`, the first environment
    /// in the level's own files is taken.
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
            Some(akev) if akev.is(b"AKEV") => {
                let words = "no ONLV names this environment, so it has no sky, moving objects or corpses";
                warnings.record(Omission::NotLoaded(words.into()));
                Ok(Self { akev, onlv: None })
            }
            _ => {
                let cause = Cause::Lacks("holds no environment (AKEV); open a level such as level1_Final.dat");
                Err(Error::new(cause)).within(label)
            }
        }
    }

    /// The name of the folder that holds the level's scripts.
    pub fn script_folder(&self) -> Option<String> {
        self.onlv.as_ref()?.parse(|mut data| data.text(64)).ok()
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

/// The assets that only a level's scripts or its edits name, so that no link in its records leads to them.
#[derive(Default)]
pub struct Wanted {
    pub level_number: Option<u32>,
    pub textures: BTreeSet<String>,
    /// Textures that are read if they are there, and are not missed otherwise.
    pub portraits: BTreeSet<String>,
    pub animations: BTreeSet<String>,
    pub weapons: BTreeSet<String>,
    /// A power-up is named by the four letters of its type.
    pub power_ups: BTreeSet<String>,
    /// Whether to read the classes that nothing names, too.
    pub spares: bool,
}

impl Wanted {
    fn read(&self, assets: &mut AssetReader, classes: &mut Classes, scenery: &mut Scenery) {
        let library = assets.library;
        let portraits = self.portraits.iter().filter(|name| !matches!(library.find_tagged(b"TXMP", name), Ok(None)));
        for name in self.textures.iter().chain(portraits) {
            classes.add_texture(assets, name);
        }
        for name in &self.weapons {
            classes.add_weapon(assets, name);
        }
        for letters in &self.power_ups {
            classes.add_power_up(assets, letters);
        }
        for name in &self.animations {
            let oban = assets.library.find_tagged(b"OBAN", name);
            let animation = oban.and_then(|oban| oban.map(|oban| assets.animation(&oban)).transpose());
            if let Some(animation) = assets.warnings.skip("animation", animation).flatten() {
                scenery.named_animations.push(animation);
            }
        }
        // These come last, so that they only take what the level leaves of each limit.
        if self.spares {
            classes.add_spares(assets);
        }
    }
}

impl Level {
    pub fn read(
        library: &Library,
        roots: &Roots,
        environment: Environment,
        collections: &[Arc<Collection>],
        wanted: &Wanted,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let mut reader = TextureReader::new(library);
        let table = roots.texture_table(library)?;
        let textures =
            table.links.iter().map(|&link| reader.read(&table.owner, link, warnings)).collect::<Result<_>>()?;
        let sky = read_sky(library, roots, &mut reader, warnings);

        let objects: Vec<Object> = collections.iter().flat_map(|collection| collection.objects()).collect();
        let mut assets = AssetReader::new(library, reader, warnings);
        assets.level_number = wanted.level_number;
        let mut classes = Classes::read(&mut assets, &objects);
        let mut scenery = roots.onlv.as_ref().map(|onlv| Scenery::read(&mut assets, onlv)).unwrap_or_default();
        let particles = ParticleShelf::read(&mut assets, particle_classes(&objects, &scenery));
        wanted.read(&mut assets, &mut classes, &mut scenery);
        Ok(Self {
            name: roots.akev.short_name().unwrap_or_default(),
            environment,
            textures,
            mesh_texture_names: assets.textures().map(|texture| texture.name.clone()).collect(),
            mesh_images: assets.textures().flat_map(OniTexture::images).collect(),
            images: assets.images.images,
            lone_images: assets.images.lone_images,
            classes,
            scenery,
            particles,
            sky: warnings.tolerate("sky", sky),
            objects,
            breakable: warnings.tolerate("breakable glass", materials::breakable_textures(library)),
            played: PlayedAssets::default(),
        })
    }
}

fn particle_classes<'a>(objects: &'a [Object], scenery: &'a Scenery) -> impl Iterator<Item = &'a str> {
    let placed = objects.iter().filter_map(|object| match &object.details {
        Details::Particle { class, .. } => Some(class.as_str()),
        _ => None,
    });
    let hanging = scenery.movers.iter().flat_map(|mover| &mover.particles);
    placed.chain(scenery.particles.iter().chain(hanging).map(|record| record.class.as_str()))
}

/// The titles that the game's menu shows, by level number. A level can have two.
pub fn chapter_titles(library: &Library) -> BTreeMap<u32, Vec<String>> {
    let mut titles: BTreeMap<u32, Vec<String>> = BTreeMap::new();
    for onld in library.all_starting_with("ONLD").into_iter().flatten() {
        if let Ok((number, title)) = onld.parse(|mut data| Ok((data.u16()?, data.at(4).text(64)?))) {
            titles.entry(number.into()).or_default().push(title);
        }
    }
    titles
}

fn read_sky(
    library: &Library,
    roots: &Roots,
    reader: &mut TextureReader,
    warnings: &mut Warnings,
) -> Result<Vec<OniTexture>> {
    let Some(onlv) = &roots.onlv else { return Ok(Vec::new()) };
    let Some(target) = onlv.target(onlv.field(0x54)?, b"ONSK")? else { return Ok(Vec::new()) };
    let name = target.short_name().unwrap_or_default();
    let Some(onsk) = library.resolve(target, b"ONSK")? else {
        warnings.record(Omission::NotLoaded(format!("the sky {name} is in none of the level's files")));
        return Ok(Vec::new());
    };
    let links = onsk.parse(|mut data| data.read::<[u32; 5]>())?;
    let faces: Vec<OniTexture> = links.iter().map(|&link| reader.read(&onsk, link, warnings)).collect::<Result<_>>()?;
    for (face, link) in faces.iter().zip(links) {
        if face.content == TextureContent::Missing && link != 0 {
            let message = format!("the sky's texture {} is in none of the level's files", face.name);
            warnings.omit(Omission::NotLoaded(message));
        }
    }
    Ok(faces)
}
