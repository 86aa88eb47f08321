//! Opens the layers of a level, in the order in which the game would ask their files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::files::Files;
use crate::formats::oni::bulk::Bulk;
use crate::formats::oni::level::Roots;
use crate::formats::oni::library::Provider;
use crate::formats::oni::{InstanceFile, Library, Warnings};
use crate::formats::{self, Cause, Error};
use crate::layers::layout::{self, DEEPEST_FOLDER, LevelFileName};
use crate::layers::{FoundLayer, Layer, LayerScope, OniLayers, Supply};
use crate::support::omission::Omission;
use crate::support::paths::{folder_of, have_one_name, stem_of};
use crate::support::system::advice;

pub struct Gathered {
    pub library: Library,
    pub roots: Roots,
    pub warnings: Warnings,
    pub number: Option<u32>,
    /// The folder of the level 0 .dat.
    pub data_folder: Option<PathBuf>,
    pub instance_layers: Vec<Layer>,
    pub script_layers: Vec<Layer>,
    /// The game's own level, if packages lie over one.
    pub installed: Option<PathBuf>,
}

pub fn open_file(files: &Files, path: &Path) -> formats::Result<Arc<InstanceFile>> {
    let bulk = |extension: &str| {
        let folder = folder_of(path);
        let name = format!("{}.{extension}", stem_of(path));
        let bytes = match files.find(folder, &name) {
            Some(found) => files.open(&found).map_err(Error::unreadable),
            None => Err(Error::new(Cause::Lacks(advice(
                "is missing; it holds the level's bulk data, so copy it beside the .dat",
                "is missing; it holds the level's bulk data, so drop it along with the .dat",
            )))),
        };
        Bulk { label: folder.join(name).display().to_string(), bytes }
    };
    let bytes = files.read(path).map_err(Error::unreadable)?;
    InstanceFile::parse(path.display().to_string(), layout::name_in_file_name(path), bytes, bulk)
}

/// `path` is a .dat, or with `is_loose` an AKEV .oni.
pub fn level(files: &Files, path: &Path, is_loose: bool, mods: &[FoundLayer], scope: LayerScope) -> Result<Gathered> {
    let file = open_file(files, path)?;
    let layers = OniLayers::new(files, path, is_loose, mods);
    // A plug-in may replace the Final file's environment. Any other file that has one is shown as it is.
    let is_final = !is_loose && LevelFileName::of(path).is_some_and(|name| name.is_final());
    let akev = file.instances().find(|instance| instance.is(b"AKEV")).filter(|_| !is_final);
    let in_scope = |mut all: Vec<Layer>| {
        all.retain(|layer| scope != LayerScope::Original || layer.is_original());
        all
    };
    let instance_layers = in_scope(layers.instances(akev.is_some()));

    let mut library = Library::default();
    let mut warnings = Warnings::default();
    library.own.extend(is_loose.then(|| Provider::packed(&file)));
    for supply in instance_layers.iter().flat_map(|layer| &layer.supplies) {
        let (providers, place) = match supply {
            Supply::Shared(place) => (&mut library.level0, place),
            Supply::Own(place) => (&mut library.own, place),
            Supply::Spare(place) => (&mut library.extra, place),
            Supply::Scripts(_) | Supply::Models(_) => continue,
        };
        let is_opened = have_one_name(place, path) && folder_of(place) == folder_of(path);
        let provider = if is_opened { Ok(Provider::packed(&file)) } else { provider_of(files, place) };
        providers.push(warnings.tolerate("shared data", provider));
    }

    let label = file.label();
    if !layers.has_level0() {
        let remedy = advice(
            "put level0_Final.dat and its .raw beside the level, or name their folder with --data",
            "drop level0_Final.dat and its .raw along with the level, or drop the game's folder",
        );
        warnings.omit(Omission::NotLoaded(format!(
            "{label}: level 0 was not found, so shared textures, the sky and breakable glass may be missing; {remedy}"
        )));
    }
    for warning in layers.unapplied() {
        warnings.omit(Omission::NotLoaded(warning));
    }
    let roots = Roots::find(&library, akev, label, &mut warnings)?;
    let shown = roots.akev.file.label();
    if shown != label {
        warnings.mention(format!("{label}: the environment shown is that of the plug-in {shown}"));
    }
    Ok(Gathered {
        script_layers: in_scope(layers.scripts(&roots.script_folder().unwrap_or_default())),
        number: layers.number,
        data_folder: layers.data_folder().map(Path::to_owned),
        installed: layers.installed_level(),
        library,
        roots,
        warnings,
        instance_layers,
    })
}

/// The files of a folder are opened when they are first asked for.
fn provider_of(files: &Files, place: &Path) -> formats::Result<Provider> {
    if !files.is_folder(place) {
        return Ok(Provider::packed(&open_file(files, place)?));
    }
    files.note_opened(place);
    let mut provider = Provider::default();
    for path in layout::oni_files_under(files, place, DEEPEST_FOLDER) {
        let files = files.clone();
        let name = layout::name_in_file_name(&path);
        let label = path.display().to_string();
        provider.add_loose(name, label, Box::new(move || open_file(&files, &path)));
    }
    Ok(provider)
}
