//! A .dat that lies beside the level's own. Of two files with one instance, the one whose suffix sorts first wins.

use std::path::Path;

use anyhow::{Context, Result};

use super::changes::Changes;
use super::{Packed, package};
use crate::formats::oni::write::{Container, ContainerWriter, DatForm, file_id};
use crate::formats::reader::Reader;
use crate::layers::layout::LevelFileName;
use crate::layers::{LayerKind, Supply};
use crate::support::paths::{has_extension, name_of, stem_of};

/// With `level127_` and the extension, this makes 31 characters, which even the oldest Mac allows.
const LONGEST_SUFFIX: usize = 18;
/// Each of these sorts earlier than the one before it.
const PREFIXES: [&str; 7] = ["", "A", "AA", "0", "00", "000", "0000"];
const OBJECTS_IN_DOUBT: &str = "Oni's wiki reports that the game takes placed objects from the file that sorts last. If \
    it ignores this plug-in's, save a package.";

pub fn pack(changes: &Changes, name: &str) -> Result<Packed> {
    let number = changes.level_number()?;
    let wanted = as_suffix(name);
    let mut packed = Packed { owner: format!("level{number}_{wanted}"), ..Packed::default() };
    if changes.instances.is_empty() {
        return Ok(packed);
    }
    let suffix = winning_suffix(changes, number, &wanted)?;
    let stem = format!("level{number}_{suffix}");
    let mut file = ContainerWriter::of_form(form_of(changes)?, file_id(number, &suffix));
    for instance in &changes.instances {
        changes.add(instance, &mut file)?;
    }
    let Container { dat, raw, sep } = file.finish();
    let parts = [("dat", dat), ("raw", raw)].into_iter().chain(sep.map(|sep| ("sep", sep)));
    packed.files = parts.map(|(extension, bytes)| (format!("{stem}.{extension}"), bytes)).collect();

    if suffix != wanted {
        packed
            .notes
            .push(format!("The plug-in is called {stem}, so that it sorts before the files that it overrides."));
    }
    if changes.instances.iter().any(|instance| instance.collection.is_some()) {
        packed.notes.push(OBJECTS_IN_DOUBT.into());
    }
    let note = |base| {
        format!("The edits were made over the package {}. Install it first; the plug-in is built on it.", name_of(base))
    };
    packed.notes.extend(package::underneath(changes).into_iter().map(note));
    Ok(packed)
}

/// Joins a name's words, each with a capital: `night shift` gives `NightShift`.
fn as_suffix(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let joined = String::from_iter(words.map(|word| word[..1].to_ascii_uppercase() + &word[1..]));
    if joined.is_empty() { "Edits".into() } else { joined.chars().take(LONGEST_SUFFIX).collect() }
}

fn suffix_of(path: &Path) -> Option<String> {
    let name = LevelFileName::of(path).filter(|_| has_extension(path, "dat"))?;
    Some(if name.is_final() { "Final".into() } else { stem_of(path).split_once('_')?.1.into() })
}

/// The game's files that the level is read from, its own before level 0's.
fn game_files<'a>(changes: &'a Changes) -> impl Iterator<Item = &'a Path> {
    let layers = changes.level.instance_layers.iter().filter(|layer| layer.kind == LayerKind::GameFile);
    let (own, shared): (Vec<_>, Vec<_>) = layers.partition(|layer| matches!(layer.supplies[..], [Supply::Own(_)]));
    own.into_iter().chain(shared).map(|layer| layer.path.as_path())
}

fn winning_suffix(changes: &Changes, number: u32, wanted: &str) -> Result<String> {
    let library = &changes.level.library;
    let mut suppliers =
        Vec::from_iter(changes.instances.iter().flat_map(|instance| library.files_with(&instance.name)));
    // An earlier save that is installed is replaced, so that versions do not pile up. Nothing of it may be lost.
    let is_outdone = |label: &String| {
        let names = library.names_in(label);
        !names.is_empty() && names.iter().all(|name| changes.instances.iter().any(|own| own.name == *name))
    };
    let candidates =
        PREFIXES.map(|prefix| String::from_iter(prefix.chars().chain(wanted.chars()).take(LONGEST_SUFFIX)));
    let is_namesake =
        |label: &String| suffix_of(label.as_ref()).is_some_and(|own| own != "Final" && candidates.contains(&own));
    let earlier = suppliers.extract_if(.., |label| is_namesake(label) && is_outdone(label));
    let earlier = earlier.filter_map(|label| suffix_of(label.as_ref())).collect::<Vec<_>>();
    let rivals: Vec<String> =
        suppliers.iter().filter_map(|label| suffix_of(label.as_ref())).chain(["Final".into()]).collect();
    let is_of_level = |path: &&Path| LevelFileName::of(path).is_some_and(|name| name.number == number);
    let neighbours = game_files(changes).filter(is_of_level).filter_map(suffix_of).chain(["Final".into()]);
    // Names that differ only in letter case have one id, so a free id is also a free name.
    let taken_ids: Vec<u32> =
        neighbours.filter(|own| !earlier.contains(own)).map(|suffix| file_id(number, &suffix)).collect();
    // Some disks sort by ASCII, and some ignore letter case.
    let beats = |own: &String, rival: &String| own < rival && own.to_ascii_uppercase() < rival.to_ascii_uppercase();
    let will_do = |own: &String| {
        rivals.iter().chain(earlier.iter().filter(|&rival| rival != own)).all(|rival| beats(own, rival))
            && !taken_ids.contains(&file_id(number, own))
    };
    candidates.iter().find(|own| will_do(own)).cloned().with_context(|| {
        let first = rivals.iter().min().map_or("", String::as_str);
        format!("no name sorts before level{number}_{first}, so a plug-in cannot win; save a package")
    })
}

/// A level that is all .oni files has no form of its own, and gets the PC's.
fn form_of(changes: &Changes) -> Result<DatForm> {
    let is_final = |path: &&Path| LevelFileName::of(path).is_some_and(|name| name.is_final());
    let Some(model) = game_files(changes).find(is_final).or(game_files(changes).next()) else { return Ok(DatForm::Pc) };
    Ok(DatForm::of(&Reader::new(&changes.files.read_start(model, 0x40)?).read()?))
}
