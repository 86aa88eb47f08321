//! What was opened, as an ordered list of layers. Nothing here reads a record.
//!
//! One [`LayerSearch`] finds packages, data folders, packs, scripts and model folders under any path, zip or drop. One rule,
//! the order of [`LayerKind`], says which of them wins. [`OniLayers`] and [`of_models`] apply it to a level.

pub mod layout;

mod oni;
mod search;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use self::layout::LevelFileName;
pub use self::oni::OniLayers;
pub use self::search::{FolderContent, FoundLayer, LayerSearch};
use crate::files::Files;
use crate::support::order::Order;

/// The rule: a layer of an earlier kind wins over one of a later kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LayerKind {
    /// Scripts that are no part of a package or an install.
    LooseScripts,
    Package,
    /// Loose .oni files, or the loose files of field models.
    Folder,
    TexturePack,
    /// The game's own files, with the plug-ins among them.
    GameFile,
    GameScripts,
    /// Asked only for what all the others lack.
    Spare,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub kind: LayerKind,
    pub path: PathBuf,
    pub supplies: Vec<Supply>,
}

/// Instances are in a .dat, or in a folder of .oni files.
#[derive(Clone, Debug, PartialEq)]
pub enum Supply {
    /// The instances of level 0, which the game asks before any of the level's own.
    Shared(PathBuf),
    Own(PathBuf),
    Spare(PathBuf),
    /// A folder of .bsl files, or one of them.
    Scripts(PathBuf),
    /// A folder or an archive.
    Models(PathBuf),
}

/// Which of a level's layers are applied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum LayerScope {
    #[default]
    All,
    /// As the game has it before its packages are installed.
    WithoutPackages,
    /// Without plug-ins and packs as well.
    Original,
}

/// A layer as `info` and the window list it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayerSummary {
    pub kind: String,
    pub path: String,
    pub supplies: Vec<String>,
}

impl Layer {
    pub fn single(kind: LayerKind, path: &Path, supply: fn(PathBuf) -> Supply) -> Self {
        Self { kind, path: path.into(), supplies: vec![supply(path.into())] }
    }

    /// Whether the game's own installer could have put it there.
    pub fn is_original(&self) -> bool {
        matches!(self.kind, LayerKind::GameFile | LayerKind::GameScripts) && !self.is_plug_in()
    }

    fn is_plug_in(&self) -> bool {
        self.kind == LayerKind::GameFile && LevelFileName::of(&self.path).is_some_and(|name| !name.is_final())
    }

    fn title(&self) -> &'static str {
        match self.kind {
            LayerKind::LooseScripts => "loose scripts",
            LayerKind::Package => "package",
            LayerKind::Folder => "folder",
            LayerKind::TexturePack => "texture pack",
            LayerKind::GameFile if self.is_plug_in() => "plug-in",
            LayerKind::GameFile => "game file",
            LayerKind::GameScripts => "game scripts",
            LayerKind::Spare => "spare",
        }
    }
}

impl Supply {
    fn noun(&self) -> &'static str {
        match self {
            Self::Shared(_) | Self::Own(_) | Self::Spare(_) => "instances",
            Self::Scripts(_) => "scripts",
            Self::Models(_) => "models",
        }
    }
}

/// Applies the rule. Layers of one kind keep their order, and those with one path become one.
pub fn in_order(layers: impl IntoIterator<Item = Layer>) -> Vec<Layer> {
    let mut ordered: Vec<Layer> = Vec::new();
    for layer in layers {
        match ordered.iter_mut().find(|known| known.kind == layer.kind && known.path == layer.path) {
            Some(known) => known.supplies.extend(layer.supplies),
            None => ordered.push(layer),
        }
    }
    ordered.order_by_key(|layer| layer.kind);
    ordered
}

pub fn summaries(layers: &[Layer]) -> Vec<LayerSummary> {
    let summary = |layer: &Layer| {
        let mut supplies: Vec<String> = layer.supplies.iter().map(|supply| supply.noun().into()).collect();
        supplies.dedup();
        LayerSummary { kind: layer.title().into(), path: layer.path.display().to_string(), supplies }
    };
    layers.iter().map(summary).collect()
}

/// Where the models of a field in `folder` are. Mods keep them in a folder that is named like the game's archive.
pub fn of_models(files: &Files, folder: &Path, mods: &[FoundLayer]) -> Vec<Layer> {
    let found =
        mods.iter().filter(|found| found.content == FolderContent::Models).map(|found| found.path.to_path_buf());
    let beside = [layout::MODEL_ARCHIVE, "char"].into_iter().filter_map(|name| files.find(folder, name));
    let layer = |path: PathBuf| {
        let kind = if files.is_folder(&path) { LayerKind::Folder } else { LayerKind::GameFile };
        Layer::single(kind, &files.canonical(&path), Supply::Models)
    };
    in_order(found.chain(beside).map(layer))
}
