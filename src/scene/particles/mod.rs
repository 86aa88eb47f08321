//! The classes of a level's particles, linked to each other and to the world's textures and meshes.

mod reach;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use self::reach::Reach;
use super::rig::AnimationState;
use super::{Mesh, MeshId, QuadId, TextureId, ThingId, World, id};
use crate::formats::oni::particle::{ClassFlags, ParticleClass, ParticleRecord, ParticleVerb, SkippedPart};

id!(ClassId);

#[derive(Default, Serialize, Deserialize)]
pub struct ParticleLibrary {
    classes: Vec<LinkedClass>,
    ids: BTreeMap<String, ClassId>,
    /// The classes that are in the files, and are damaged or of another version.
    pub unusable: BTreeSet<String>,
    /// False if the files hold no class of particles. A missing one is then no fault of the level.
    pub are_at_hand: bool,
    /// Whether any class looks for walls in its way.
    pub hit_walls: bool,
    /// The most that any class has, for which each particle is given room.
    pub most_variables: usize,
    pub most_emitters: usize,
}

#[derive(Serialize, Deserialize)]
pub struct LinkedClass {
    pub name: String,
    pub stored: ParticleClass,
    pub shape: ParticleShape,
    /// For each of the stored class's children, `None` if it is missing.
    pub children: Vec<Option<ClassId>>,
    /// `None` if neither it nor anything that comes of it is ever drawn.
    pub reach: Option<Reach>,
}

/// What a particle is drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ParticleShape {
    None,
    MissingMesh,
    Sprite(ParticleTexture),
    Flare(ParticleTexture),
    Decal(ParticleTexture),
    /// The texture is plain white.
    Line(TextureId),
    Mesh(MeshId, TextureId),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ParticleTexture {
    pub id: TextureId,
    /// Whether each particle starts the animation at a frame of its own.
    pub starts_at_random: bool,
}

/// A record, as the data of a thing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlacedParticle {
    pub record: ParticleRecord,
    /// If it hangs from a moving object, that is so many things before it. Edits change the ids of both.
    pub after_carrier: Option<u32>,
}

/// Something that has happened and bears on particles. An effect follows from its record, the cues and the tick.
#[derive(Clone, Debug, PartialEq)]
pub struct ParticleCue {
    /// `None` on the way to the save point.
    pub tick: Option<u32>,
    pub change: CueChange,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CueChange {
    Command(ThingId, ParticleVerb),
    /// An object that carries particles has begun to move in another way.
    Motion(ThingId, Box<AnimationState>),
    Wall {
        quad: QuadId,
        is_hidden: bool,
    },
}

impl ParticleCue {
    /// Later cues are dropped, since every effect has to look at each one.
    pub const MOST: usize = 250_000;

    pub fn is_due(&self, now: i64) -> bool {
        self.tick.is_none_or(|tick| i64::from(tick) <= now)
    }
}

impl ParticleShape {
    pub fn is_drawn(self) -> bool {
        !matches!(self, Self::None | Self::MissingMesh)
    }

    pub fn texture(self) -> Option<TextureId> {
        match self {
            Self::Sprite(texture) | Self::Flare(texture) | Self::Decal(texture) => Some(texture.id),
            Self::Mesh(_, texture) => Some(texture),
            Self::None | Self::MissingMesh | Self::Line(_) => None,
        }
    }
}

impl LinkedClass {
    pub fn is_decal(&self) -> bool {
        self.stored.has(ClassFlags::DECAL)
    }

    /// Whether two ticks may draw a particle differently although nothing has happened to it.
    pub fn flickers(&self, world: &World) -> bool {
        let is_animated = self.shape.texture().is_some_and(|texture| world[texture].is_animated());
        let varies = !self.is_decal() && self.stored.look.values().iter().any(|value| value.varies());
        self.shape.is_drawn() && (is_animated || varies)
    }
}

impl ParticleLibrary {
    /// `meshes` are the world's.
    pub fn new(classes: Vec<(String, ParticleClass, ParticleShape)>, meshes: &[Mesh]) -> Self {
        let ids: BTreeMap<String, ClassId> =
            classes.iter().map(|(name, ..)| name.clone()).zip((0..).map(ClassId)).collect();
        let link = |(name, stored, shape): (String, ParticleClass, ParticleShape)| {
            let children = stored.children.iter().map(|child| ids.get(child).copied()).collect();
            LinkedClass { name, stored, shape, children, reach: None }
        };
        let mut classes: Vec<LinkedClass> = classes.into_iter().map(link).collect();
        let reaches = reach::of_each(&classes, meshes);
        for (class, reach) in classes.iter_mut().zip(reaches) {
            class.reach = reach;
        }
        Self {
            hit_walls: classes.iter().any(|class| class.stored.has(ClassFlags::HITS_WALLS)),
            most_variables: classes.iter().map(|class| class.stored.variables.len()).max().unwrap_or(0),
            most_emitters: classes.iter().map(|class| class.stored.emitters.len()).max().unwrap_or(0),
            classes,
            ids,
            ..Self::default()
        }
    }

    pub fn find(&self, name: &str) -> Option<ClassId> {
        self.ids.get(name).copied()
    }

    /// Whether a class is in no file. An empty name asks for none.
    pub fn lacks(&self, name: &str) -> bool {
        !name.is_empty() && self.find(name).is_none() && !self.unusable.contains(name)
    }

    pub fn textures(&self) -> impl Iterator<Item = TextureId> {
        self.classes.iter().filter_map(|class| class.shape.texture())
    }

    /// A class and all that it leads to, each once.
    pub fn family(&self, first: ClassId) -> Vec<&LinkedClass> {
        let successors = |&id: &ClassId| self[id].children.iter().flatten().copied();
        pathfinding::prelude::bfs_reach(first, successors).map(|id| &self[id]).collect()
    }

    /// What is skipped in a class's family, with the class that has it.
    pub fn skipped(&self, first: ClassId) -> impl Iterator<Item = (&LinkedClass, SkippedPart)> {
        self.family(first).into_iter().flat_map(|class| class.stored.skipped().map(move |part| (class, part)))
    }

    /// The classes that a record names or leads to, and that are in no file.
    pub fn missing_from<'a>(&'a self, class: &'a str) -> BTreeSet<&'a str> {
        let family = self.find(class).map(|id| self.family(id)).unwrap_or_default();
        let children = family.into_iter().flat_map(|class| &class.stored.children).map(String::as_str);
        children.chain([class]).filter(|name| self.lacks(name)).collect()
    }
}

impl std::ops::Index<ClassId> for ParticleLibrary {
    type Output = LinkedClass;

    fn index(&self, id: ClassId) -> &LinkedClass {
        &self.classes[id.index()]
    }
}

impl World {
    pub fn particles(&self) -> Option<&ParticleLibrary> {
        self.oni().map(|oni| &*oni.particles)
    }

    /// The moving object that a particle hangs from.
    pub fn carrier_of(&self, particle: ThingId) -> Option<ThingId> {
        Some(ThingId(particle.0 - self[particle].particle()?.after_carrier?))
    }

    pub fn carries_particles(&self, thing: ThingId) -> bool {
        let next = self.things.get(thing.index() + 1).and_then(|next| next.particle());
        next.is_some_and(|particle| particle.after_carrier == Some(1))
    }
}
