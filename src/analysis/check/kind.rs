//! The kinds of problem, each with its words.

use serde::{Deserialize, Serialize};

use crate::support::system::advice;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    /// Harmless. The game's own levels have these.
    Note,
}

/// Declares each kind with its severity, its heading in the window, and what to do about it.
macro_rules! kinds {
    ($($kind:ident: $severity:ident, $heading:literal, $advice:expr;)+) => {
        /// The kinds of problem, in the order in which a report lists them within each severity.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, clap::ValueEnum, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum ProblemKind {
            $($kind),+
        }

        impl ProblemKind {
            pub fn severity(self) -> Severity {
                match self { $(Self::$kind => Severity::$severity),+ }
            }

            pub fn heading(self) -> &'static str {
                match self { $(Self::$kind => $heading),+ }
            }

            pub fn advice(self) -> &'static str {
                match self { $(Self::$kind => $advice),+ }
            }
        }
    };
}

kinds! {
    Unreadable: Error, "Data cannot be read",
        "Build or copy the file again, or add one that it links. The level was checked without this part.";
    MissingTexture: Error, "Textures are missing",
        "Add the texture to the level or to level 0, or correct its name where it is used.";
    OutsideWorld: Error, "Quads lie outside the world",
        "Move the geometry to within 4,096 units of the origin, or delete it.";
    LeafOverflow: Error, "The octree overflows",
        "Use fewer or larger quads, or split the level in two.";
    BrokenQuad: Error, "Quads cannot be read",
        "Compile the level again. If it stays broken, look for vertices without a position.";
    TooManyTransparent: Error, "Too much is transparent",
        "Use fewer, larger transparent quads, or put a wall between them.";
    ScriptSyntax: Error, "Scripts have syntax errors",
        "Mend it: the game drops the whole function.";
    NotLoaded: Warning, "Data was left out",
        "Supply it if you can, since the level was checked without it.";
    NotChecked: Warning, "Checks were left out",
        "Remove the cause, or look at these yourself: they may hide problems.";
    NotInOctree: Warning, "Quads are not in the octree",
        "Mend any outside-world or leaf-overflow error, then compile the level again.";
    MissingFromLeaf: Warning, "Leaves lack their quads",
        "Compile the level again, after splitting the quad if it is large or bent.";
    OverBudget: Warning, "Views have too many quads",
        advice("Use fewer quads here, or block the view. `gunkview budget` lists more such views.",
            "Use fewer quads here, or block the view. The budget lists more such views.");
    OrphanGhost: Warning, "Ghosts join nothing",
        "Make the ghost stand on an edge that two BNV floors share, or delete it.";
    UnreachableRoom: Warning, "The AI cannot reach rooms",
        "Add ghosts where the BNVs meet: the AI neither jumps nor rides.";
    DuplicateQuad: Warning, "Quads are there twice",
        "Delete one of each pair.";
    DegenerateQuad: Warning, "Quads have no area",
        "Merge its vertices, or delete it.";
    Leak: Warning, "The level has holes",
        "Close the gap, or make the cells in front of it impassable.";
    TextureSize: Warning, "Textures have odd sizes",
        "Scale it to a power of two on each side, such as 128 x 256.";
    GridSize: Warning, "Grids are too large",
        "Split the BNV into smaller ones, joined by ghosts.";
    SearchGivesUp: Warning, "The AI's search gives up",
        "Split the BNV where its walls are, and join the parts by ghosts.";
    PatrolBlocked: Warning, "Patrols cannot be walked",
        advice("Move the flag, or open the way. `gunkview route` shows how far the AI gets.",
            "Move the flag, or open the way.");
    FloorWithoutBnv: Warning, "Floors have no BNV",
        "Add a BNV there, or close the floor off.";
    MissingGhost: Warning, "Ghosts are missing",
        "Add a ghost on the edge that the two floors share.";
    MisplacedGhost: Warning, "Ghosts are out of place",
        "Stand the ghost on the edge that the two floors share.";
    BlockedLink: Warning, "Links are blocked",
        "Clear what stands 4 to 20 units above the floor there, such as a low lintel, or give it the flag grid-ignore.";
    ConcaveBnv: Warning, "BNVs are not convex",
        "Split it into convex ones, joined by ghosts.";
    UnevenGround: Warning, "BNVs are off the ground",
        "Keep the ground from 0.5 units below the BNV's floor to 4 above it.";
    HighStep: Warning, "Steps are too high",
        "Add an invisible ramp, or keep the step to 4 units.";
    SteepRamp: Warning, "Ramps are too steep",
        "Keep it under 60 degrees.";
    TiltedFloor: Warning, "Floors count as stairs",
        "Keep the BNV's floor within 2.5 degrees of level.";
    LowBnv: Warning, "BNVs are too low",
        "Make one of its ghosts higher: a BNV is as high as its highest.";
    DuplicateId: Warning, "Ids are used twice",
        "Give each its own id, and correct what refers to them.";
    MissingTarget: Warning, "Events have no target",
        "Give the event the target's own id, which is not its object id, or delete it.";
    MissingMesh: Warning, "Meshes are missing",
        "Add the mesh to the level or to level 0. The unresolved-link note has its name.";
    MissingClass: Warning, "Classes are missing",
        "Add the class to the level or to level 0, or correct its name.";
    EffectEnds: Warning, "Effects of particles end early",
        "Give its classes finite numbers, and fewer bursts or actions.";
    DecalWithoutWall: Warning, "Decals have no wall",
        "Move it to within 10 units of a wall, and turn its y away from that.";
    MissingFlag: Warning, "Flags are missing",
        "Add the flag, or correct its id in the path.";
    MissingPatrol: Warning, "Patrol paths are missing",
        "Add the path, or give the character another path or job.";
    OutsideBnv: Warning, "Things are outside every BNV",
        "Move it onto a BNV's floor, or add a BNV there.";
    InsideWall: Warning, "Things are inside walls",
        "Move it into the open.";
    ScriptUnknownCall: Warning, "Scripts call what is unknown",
        "Define the function or correct its name, in which letter case matters.";
    ScriptMissingName: Warning, "Scripts name what is missing",
        "Correct the id or name, or add what it stands for to the level.";
    ScriptMissingFunction: Warning, "Functions are missing",
        "Define the function, or clear its name from the object.";
    ScriptNotRun: Warning, "Scripts did not run whole",
        "Mend it, since the level was checked without what the rest of the scripts would do.";
    ScriptSlip: Note, "Scripts have harmless slips",
        "The game carries on, so mend it only if it is not what you meant.";
    NoScripts: Note, "No scripts were checked",
        advice("Put them in IGMD beside the level, or name their folder with --scripts.",
            "Drop the IGMD folder along with the level.");
    PassedOver: Note, "Files were passed over",
        "Open them themselves, if they belong to the level.";
    UnresolvedLink: Note, "Links lead nowhere",
        "The game does without them. Add any that should show to the level or to level 0.";
}

impl ProblemKind {
    pub fn name(self) -> String {
        crate::view::name_of(self)
    }

    /// Whether this kind says what went unchecked, as opposed to what was found.
    pub fn is_a_gap(self) -> bool {
        matches!(self, Self::Unreadable | Self::NotLoaded | Self::NotChecked | Self::NoScripts | Self::ScriptNotRun)
    }
}
