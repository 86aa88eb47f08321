//! Finds what is wrong with a level before the game does.

mod leaks;
mod navigation;
mod octree;
mod quads;

use anyhow::{Result, bail};
use serde::{Serialize, Serializer};

use super::aim;
use crate::scene::{Camera, QuadId, Scene, Target, VolumeId};
use crate::support::progress::Progress;

/// Past this, further causes of one kind share an entry.
const MOST_ENTRIES_OF_A_KIND: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    MissingTexture,
    OutsideWorld,
    LeafOverflow,
    BrokenQuad,
    NotInOctree,
    OrphanGhost,
    UnreachableRoom,
    DuplicateQuad,
    DegenerateQuad,
    Leak,
    TextureSize,
    GridSize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    pub kind: Kind,
    pub severity: Severity,
    pub message: String,
    pub advice: &'static str,
    pub quads: Vec<QuadId>,
    #[serde(rename = "bnvs")]
    pub volumes: Vec<VolumeId>,
    #[serde(serialize_with = "super::camera_as_numbers")]
    pub camera: Camera,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::MissingTexture => "missing-texture",
            Self::OutsideWorld => "outside-world",
            Self::LeafOverflow => "leaf-overflow",
            Self::BrokenQuad => "broken-quad",
            Self::NotInOctree => "not-in-octree",
            Self::OrphanGhost => "orphan-ghost",
            Self::UnreachableRoom => "unreachable-room",
            Self::DuplicateQuad => "duplicate-quad",
            Self::DegenerateQuad => "degenerate-quad",
            Self::Leak => "leak",
            Self::TextureSize => "texture-size",
            Self::GridSize => "grid-size",
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Self::MissingTexture => "Add the texture to the level or to level 0, or correct its name in the material.",
            Self::OutsideWorld => "Move the geometry to within 4,096 units of the origin, or delete it.",
            Self::LeafOverflow => "Use fewer or larger quads, or split the level in two.",
            Self::BrokenQuad => "Compile the level again. If it stays broken, look for vertices without a position.",
            Self::NotInOctree => "Mend any outside-world or leaf-overflow error, then compile the level again.",
            Self::OrphanGhost => "Make the ghost stand on an edge that two BNV floors share, or delete it.",
            Self::UnreachableRoom => {
                "Add a ghost where it meets a reachable BNV. If it is reached by a lift or a jump, ignore this."
            }
            Self::DuplicateQuad => "Delete one of each pair.",
            Self::DegenerateQuad => "Merge its vertices, or delete it.",
            Self::Leak => "Close the gap, or make the cells in front of it impassable.",
            Self::TextureSize => "Scale it to a power of two on each side, such as 128 x 256.",
            Self::GridSize => "Split the BNV into smaller ones, joined by ghosts.",
        }
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Problem {
    fn new(kind: Kind, message: String, camera: Camera) -> Self {
        let severity = if kind <= Kind::BrokenQuad { Severity::Error } else { Severity::Warning };
        Self { kind, severity, message, advice: kind.advice(), quads: Vec::new(), volumes: Vec::new(), camera }
    }

    /// Its camera looks at the first of them.
    fn about_quads(scene: &Scene, kind: Kind, message: String, quads: Vec<QuadId>) -> Self {
        let camera = quads.first().map_or_else(|| scene.default_camera(), |&first| aim::at(scene, Target::Quad(first)));
        Self { quads, ..Self::new(kind, message, camera) }
    }

    fn about_volumes(scene: &Scene, kind: Kind, message: String, volumes: Vec<VolumeId>) -> Self {
        let camera = aim::at(scene, Target::Volume(volumes[0]));
        Self { volumes, ..Self::new(kind, message, camera) }
    }

    /// What to select when flying there.
    pub fn target(&self) -> Option<Target> {
        self.quads.first().copied().map(Target::Quad).or(self.volumes.first().copied().map(Target::Volume))
    }
}

/// Errors first.
pub fn run(scene: &Scene, progress: &Progress) -> Result<Vec<Problem>> {
    if scene.engine.is_none() {
        bail!("{} is a {}; the checks are for Oni levels", scene.name, scene.kind);
    }
    progress.begin("checking quads", 0);
    let mut found: Vec<Problem> =
        [quads::check(scene), octree::check(scene), navigation::check(scene), leaks::check(scene, progress)].concat();
    found.sort_by_key(|problem| problem.kind);

    let mut problems = Vec::new();
    for of_a_kind in found.chunk_by(|a, b| a.kind == b.kind) {
        let (own, rest) = of_a_kind.split_at(of_a_kind.len().min(MOST_ENTRIES_OF_A_KIND));
        problems.extend_from_slice(own);
        problems.extend(rest.first().map(|first| Problem {
            message: format!("{} more of this kind. The first: {}", rest.len(), first.message),
            quads: rest.iter().flat_map(|problem| problem.quads.iter().copied()).collect(),
            volumes: rest.iter().flat_map(|problem| problem.volumes.iter().copied()).collect(),
            ..first.clone()
        }));
    }
    Ok(problems)
}
