//! The kinds of problem, and one entry of a report.

use serde::{Serialize, Serializer};

use crate::analysis::aim;
use crate::scene::{Camera, Item, QuadId, ThingId, VolumeId, World};
use crate::script::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// In the order of a report, within each severity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Kind {
    MissingTexture,
    OutsideWorld,
    LeafOverflow,
    BrokenQuad,
    TooManyTransparent,
    ScriptSyntax,
    NotInOctree,
    MissingFromLeaf,
    OverBudget,
    OrphanGhost,
    UnreachableRoom,
    DuplicateQuad,
    DegenerateQuad,
    Leak,
    TextureSize,
    GridSize,
    MissingTarget,
    MissingClass,
    MissingFlag,
    MissingPatrol,
    OutsideBnv,
    InsideWall,
    ScriptUnknownCall,
    ScriptMissingName,
    ScriptMissingFunction,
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
    #[serde(serialize_with = "crate::analysis::camera_as_numbers")]
    pub camera: Camera,
    /// These two are for a problem in a script.
    pub file: Option<String>,
    pub line: Option<u32>,
    #[serde(skip)]
    pub place: Option<Place>,
    #[serde(skip)]
    pub thing: Option<ThingId>,
    #[serde(skip)]
    pub(super) has_camera: bool,
}

impl Kind {
    pub fn name(self) -> String {
        crate::view::name_of(self)
    }

    fn severity_and_advice(self) -> (Severity, &'static str) {
        use Severity::{Error, Warning};
        match self {
            Self::MissingTexture => {
                (Error, "Add the texture to the level or to level 0, or correct its name in the material.")
            }
            Self::OutsideWorld => (Error, "Move the geometry to within 4,096 units of the origin, or delete it."),
            Self::LeafOverflow => (Error, "Use fewer or larger quads, or split the level in two."),
            Self::BrokenQuad => {
                (Error, "Compile the level again. If it stays broken, look for vertices without a position.")
            }
            Self::TooManyTransparent => (Error, "Use fewer, larger transparent quads, or put a wall between them."),
            Self::ScriptSyntax => (Error, "Mend it: the game drops the whole function."),
            Self::NotInOctree => {
                (Warning, "Mend any outside-world or leaf-overflow error, then compile the level again.")
            }
            Self::MissingFromLeaf => {
                (Warning, "Compile the level again, after splitting the quad if it is large or bent.")
            }
            Self::OverBudget => {
                (Warning, "Use fewer quads here, or block the view. `gunkview budget` lists more such views.")
            }
            Self::OrphanGhost => (Warning, "Make the ghost stand on an edge that two BNV floors share, or delete it."),
            Self::UnreachableRoom => (Warning, "Add ghosts where the BNVs meet: the AI neither jumps nor rides."),
            Self::DuplicateQuad => (Warning, "Delete one of each pair."),
            Self::DegenerateQuad => (Warning, "Merge its vertices, or delete it."),
            Self::Leak => (Warning, "Close the gap, or make the cells in front of it impassable."),
            Self::TextureSize => (Warning, "Scale it to a power of two on each side, such as 128 x 256."),
            Self::GridSize => (Warning, "Split the BNV into smaller ones, joined by ghosts."),
            Self::MissingTarget => {
                (Warning, "Give the event the target's own id, which is not its object id, or delete it.")
            }
            Self::MissingClass => (Warning, "Add the class to the level or to level 0, or correct its name."),
            Self::MissingFlag => (Warning, "Add the flag, or correct its id in the path."),
            Self::MissingPatrol => (Warning, "Add the path, or give the character another path or job."),
            Self::OutsideBnv => (Warning, "Move it onto a BNV's floor, or add a BNV there."),
            Self::InsideWall => (Warning, "Move it into the open."),
            Self::ScriptUnknownCall => {
                (Warning, "Define the function or correct its name, in which letter case matters.")
            }
            Self::ScriptMissingName => (Warning, "Correct the id or name, or add what it stands for to the level."),
            Self::ScriptMissingFunction => (Warning, "Define the function, or clear its name from the object."),
        }
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.name())
    }
}

impl Problem {
    pub(super) fn new(kind: Kind, message: String) -> Self {
        let (severity, advice) = kind.severity_and_advice();
        Self {
            kind,
            severity,
            message,
            advice,
            quads: Vec::new(),
            volumes: Vec::new(),
            camera: Camera::default(),
            file: None,
            line: None,
            place: None,
            thing: None,
            has_camera: false,
        }
    }

    pub(super) fn about_quads(kind: Kind, message: String, quads: Vec<QuadId>) -> Self {
        Self { quads, ..Self::new(kind, message) }
    }

    pub(super) fn about_volumes(kind: Kind, message: String, volumes: Vec<VolumeId>) -> Self {
        Self { volumes, ..Self::new(kind, message) }
    }

    pub(super) fn about_thing(kind: Kind, message: String, thing: ThingId) -> Self {
        Self { thing: Some(thing), ..Self::new(kind, message) }
    }

    pub(super) fn seen_from(self, camera: Camera) -> Self {
        Self { camera, has_camera: true, ..self }
    }

    /// Gives it a camera that looks at its item, unless it has one.
    pub(super) fn aim(&mut self, world: &World) {
        if !self.has_camera {
            self.camera = self.item().map_or_else(|| world.default_camera(), |item| aim::at(world, item));
        }
    }

    /// What to select when flying there.
    pub fn item(&self) -> Option<Item> {
        let quad = self.quads.first().copied().map(Item::Quad);
        self.thing.map(Item::Thing).or(quad).or(self.volumes.first().copied().map(Item::Volume))
    }
}
