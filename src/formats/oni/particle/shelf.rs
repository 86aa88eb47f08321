//! Reads the classes that a level's records name, all that those lead to, and what they are drawn with.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::{ClassFlags, ParticleClass, layout};
use crate::formats::oni::assets::AssetReader;
use crate::formats::oni::instance_file::Instance;
use crate::formats::oni::library::binary_data;
use crate::formats::oni::mesh::OniMesh;
use crate::formats::oni::texture::OniTexture;
use crate::formats::{Result, Within, limits};
use crate::support::omission::Omission;

/// What comes before a class's name in the name of its instance.
pub const CLASS_PREFIX: &str = "BINA3RAP";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ParticleShelf {
    pub classes: BTreeMap<String, ShelvedClass>,
    /// The classes that are in the files and cannot be used. Each has had its warning.
    pub unusable: Vec<String>,
    /// False if the files hold no class of particles, so that the lack of one says nothing about the level.
    pub are_at_hand: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ShelvedClass {
    pub class: ParticleClass,
    pub appearance: ParticleAppearance,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ParticleAppearance {
    /// It is never drawn, or has nothing to be drawn with.
    None,
    Line,
    Textured(Arc<OniTexture>),
    Mesh(Arc<OniMesh>),
    MissingMesh,
}

/// See [`ParticleClass::parse`].
pub fn read_class(bina: &Instance) -> Result<Option<ParticleClass>> {
    bina.require_tag(b"BINA").within(bina)?;
    limits::check("bytes of a class", bina.field::<u32>(0)? as usize, limits::PARTICLE_CLASS_BYTES).within(bina)?;
    ParticleClass::parse(&binary_data(bina)?).within(bina)
}

impl ParticleShelf {
    pub fn read<'a>(reader: &mut AssetReader, placed: impl Iterator<Item = &'a str>) -> Self {
        let mut shelf = Self { are_at_hand: reader.library.has_any(CLASS_PREFIX), ..Self::default() };
        let mut seen = HashSet::new();
        let mut wanted: Vec<String> = placed.map(String::from).collect();
        while let Some(name) = wanted.pop() {
            if !seen.insert(name.clone()) {
                continue;
            }
            let Some(bina) = reader.library.find(&format!("{CLASS_PREFIX}{name}")).transpose() else { continue };
            let class = bina.and_then(|bina| shelf.read_one(reader, &bina));
            match reader.warnings.skip("class of particles", class).flatten() {
                Some(class) => {
                    wanted.extend_from_slice(&class.children);
                    let appearance = appearance_of(reader, &class);
                    let appearance = reader.warnings.skip("look of a particle", appearance);
                    let appearance = appearance.unwrap_or(ParticleAppearance::None);
                    shelf.classes.insert(name, ShelvedClass { class, appearance });
                }
                None => shelf.unusable.push(name),
            }
        }
        shelf
    }

    fn read_one(&self, reader: &mut AssetReader, bina: &Instance) -> Result<Option<ParticleClass>> {
        limits::check("classes of particles", self.classes.len() + 1, limits::PARTICLE_CLASSES).within(bina)?;
        let class = read_class(bina)?;
        if class.is_none() {
            let message = format!("{bina}: left out, since only version {} of a class is read", layout::VERSION);
            reader.warnings.omit(Omission::NotLoaded(message));
        }
        Ok(class)
    }
}

fn appearance_of(reader: &mut AssetReader, class: &ParticleClass) -> Result<ParticleAppearance> {
    let name = &class.look.asset;
    let is_decal = class.has(ClassFlags::DECAL);
    Ok(if class.has(ClassFlags::NEVER_DRAWN) {
        ParticleAppearance::None
    } else if class.has(ClassFlags::LINE) && !is_decal {
        ParticleAppearance::Line
    } else if name.is_empty() {
        ParticleAppearance::None
    } else if class.has(ClassFlags::MESH) && !is_decal {
        let mesh = reader.library.find_linked(b"M3GM", name)?.map(|m3gm| reader.mesh(&m3gm)).transpose()?;
        mesh.map_or(ParticleAppearance::MissingMesh, ParticleAppearance::Mesh)
    } else {
        ParticleAppearance::Textured(reader.named_texture(name)?.unwrap_or_else(|| OniTexture::missing(name).into()))
    })
}
