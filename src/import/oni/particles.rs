//! Adds the textures and meshes of particles to a world, and links their classes.

use std::collections::BTreeSet;

use super::models::ModelBuilder;
use crate::formats::oni::particle::{ClassFlags, ParticleAppearance, ParticleShelf, ShelvedClass};
use crate::formats::oni::texture::TextureFlags;
use crate::scene::World;
use crate::scene::particles::{ParticleLibrary, ParticleShape, ParticleTexture};
use crate::support::text::abridged;

pub fn library(models: &mut ModelBuilder, shelf: &ParticleShelf) -> ParticleLibrary {
    let linked =
        |(name, shelved): (&String, &ShelvedClass)| (name.clone(), shelved.class.clone(), shape(models, shelved));
    let classes = shelf.classes.iter().map(linked).collect();
    let mut library = ParticleLibrary::new(classes, &models.world.meshes);
    library.unusable = shelf.unusable.iter().cloned().collect();
    library.are_at_hand = shelf.are_at_hand;
    library
}

fn shape(models: &mut ModelBuilder, ShelvedClass { class, appearance }: &ShelvedClass) -> ParticleShape {
    match appearance {
        ParticleAppearance::None => ParticleShape::None,
        ParticleAppearance::MissingMesh => ParticleShape::MissingMesh,
        ParticleAppearance::Line => ParticleShape::Line(models.texture(None)),
        ParticleAppearance::Mesh(mesh) => {
            let part = models.lone_part(mesh);
            ParticleShape::Mesh(part.mesh, part.texture)
        }
        ParticleAppearance::Textured(stored) => {
            let starts_at_random =
                class.has(ClassFlags::OWN_FRAME) && stored.flags.contains(TextureFlags::RANDOM_START);
            let texture = ParticleTexture { id: models.texture(Some(stored)), starts_at_random };
            match class.look.mode {
                _ if class.has(ClassFlags::DECAL) => ParticleShape::Decal(texture),
                mode if mode.is_contrail() => ParticleShape::None,
                _ if class.has(ClassFlags::FLARE) => ParticleShape::Flare(texture),
                _ => ParticleShape::Sprite(texture),
            }
        }
    }
}

/// Warns of the classes that records name or lead to, and that no file has.
pub fn warning(world: &World) -> Option<String> {
    let library = world.particles().filter(|library| library.are_at_hand)?;
    let classes = world.things.iter().filter_map(|thing| Some(thing.particle()?.record.class.as_str()));
    let missing: BTreeSet<&str> =
        BTreeSet::from_iter(classes).into_iter().flat_map(|class| library.missing_from(class)).collect();
    let is_any_missing = !missing.is_empty();
    is_any_missing.then(|| format!("missing classes of particles: {}", abridged(missing.into_iter(), 8)))
}
