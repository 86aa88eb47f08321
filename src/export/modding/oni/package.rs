//! A package for the Anniversary Edition's installer.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Packed;
use super::changes::Changes;
use crate::files::Files;
use crate::layers::LayerKind;
use crate::layers::layout::package_number;
use crate::support::paths::name_of;

pub const SCRIPTS: &str = "bsl/common";

pub(super) fn pack(changes: &Changes, folder: &Path) -> Result<Packed> {
    let level = format!("level{}_Final", changes.level_number()?);
    let order = |base: &Path| match package_number(base) {
        Some(number) if package_number(folder) > Some(number) => String::new(),
        Some(number) => format!(", and start this one's folder with a number above {number}, so that it wins"),
        None => ", and start this one's folder with the higher number, so that it wins".into(),
    };
    let note = |base| format!("The edits were made over the package {}. Install both{}.", name_of(base), order(base));
    Ok(Packed {
        home: PathBuf::from_iter(["oni", "common", &level]),
        owner: level,
        files: changes.instances.iter().map(|instance| changes.single_file(instance)).collect::<Result<_>>()?,
        notes: underneath(changes).into_iter().map(note).collect(),
    })
}

/// The opened packages that the level takes anything from.
pub(super) fn underneath<'a>(changes: &'a Changes) -> Vec<&'a Path> {
    let layers = changes.level.instance_layers.iter().chain(&changes.level.script_layers);
    let packages = layers.filter(|layer| layer.kind == LayerKind::Package && !layer.supplies.is_empty());
    let mut paths = Vec::from_iter(packages.map(|layer| layer.path.as_path()));
    paths.sort();
    paths.dedup();
    paths
}

/// The package's `Mod_Info.cfg`. `title` is one line.
pub(super) fn info(changes: &Changes, title: &str, folder: &Path) -> (PathBuf, Vec<u8>) {
    let scripts = folder.join(SCRIPTS);
    let is_anothers = |home: &PathBuf| Some(home) != changes.script_folder(&scripts).as_ref();
    let has_scripts = changes.has_scripts() || Files::disk().entries(&scripts).iter().any(is_anothers);
    let needed = underneath(changes).into_iter().filter_map(package_number).map(|number| number.to_string());
    let fields = [
        ("AEInstallVersion", "2.0"),
        // An arrow parts a key from its value.
        ("NameOfMod", &title.replace("->", "- >")),
        ("ModVersion", "1.0"),
        ("DependsOn", &Vec::from_iter(needed).join(",")),
        // Otherwise the installer takes the scripts for a whole scenario, which rules out the level's other script mods.
        ("HasBsl", if has_scripts { "Addon" } else { "" }),
    ];
    let lines =
        fields.iter().filter(|(_, value)| !value.is_empty()).map(|(key, value)| format!("{key} -> {value}\r\n"));
    ("Mod_Info.cfg".into(), String::from_iter(lines).into())
}

/// A `Mod_Info.cfg` with those lines of a fresh one that the installer needs and it lacks. Returns their keys too.
pub fn completed(own: &[u8], fresh: &[u8]) -> (Vec<u8>, Vec<&'static str>) {
    let line_of = |file: &[u8], key: &str| {
        file.split_inclusive(|&byte| byte == b'\n')
            .find(|line| line.trim_ascii_start().starts_with(key.as_bytes()))
            .map(<[u8]>::to_vec)
    };
    let mut whole = own.to_vec();
    let mut gained = Vec::new();
    for key in ["DependsOn", "HasBsl"] {
        if let (None, Some(line)) = (line_of(own, key), line_of(fresh, key)) {
            if !whole.is_empty() && !whole.ends_with(b"\n") {
                whole.extend(b"\r\n");
            }
            whole.extend(line);
            gained.push(key);
        }
    }
    (whole, gained)
}
