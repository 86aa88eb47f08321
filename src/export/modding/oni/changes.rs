//! The instances and the scripts of an Oni level that its edits change.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::edit::{OniRecords, Target};
use crate::export::stamp::Stamp;
use crate::files::Files;
use crate::formats::oni::Library;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::placed::{Collection, table};
use crate::formats::oni::write::{ContainerWriter, QuadPatch, copy_environment};
use crate::import::Gathered;
use crate::support::text::{abridged, all_of, counted, decode, encode};

/// The compiler makes the AI's volumes and grids from these flags.
const IN_THE_GRIDS: QuadFlags = QuadFlags::PORTAL
    .union(QuadFlags::DOOR_FRAME)
    .union(QuadFlags::STAIRS)
    .union(QuadFlags::NO_COLLISION)
    .union(QuadFlags::NO_CHARACTER_COLLISION)
    .union(QuadFlags::DANGER)
    .union(QuadFlags::GRID_IGNORE)
    .union(QuadFlags::IMPASSABLE);

pub struct Changes<'a> {
    pub level: Gathered,
    pub files: Files,
    pub instances: Vec<ChangedInstance<'a>>,
    edited: &'a OniRecords,
}

pub struct ChangedInstance<'a> {
    /// With its tag.
    pub name: String,
    /// `None` for the environment.
    pub collection: Option<&'a Collection>,
}

impl<'a> Changes<'a> {
    /// What an earlier save has `installed` no longer differs from the files, but the mod must go on holding it.
    pub fn between(
        stored: &OniRecords,
        edited: &'a OniRecords,
        installed: &BTreeSet<Target>,
        level: Gathered,
        files: Files,
    ) -> Result<Self> {
        let home_of = |target: &Target| match target {
            Target::Thing(key) => edited.collection_of(key).map(|collection| collection.name.as_str()),
            Target::Quad(_) => None,
        };
        let held: BTreeSet<&str> = installed.iter().filter_map(home_of).collect();
        let mut instances = Vec::new();
        for collection in &edited.collections {
            let before = stored.collections.iter().find(|own| own.name == collection.name);
            let is_as_stored = before.map_or(collection.records.is_empty(), |before| before == collection);
            if is_as_stored && !held.contains(collection.name.as_str()) {
                continue;
            }
            let name = instance_name(collection);
            ensure!(
                before.is_some() || level.library.own.iter().all(|provider| !provider.has(&name)),
                "the level's {name} could not be read, and the mod would replace all that it holds"
            );
            instances.push(ChangedInstance { name, collection: Some(collection) });
        }
        if !edited.quad_changes.is_empty() || installed.iter().any(|target| matches!(target, Target::Quad(_))) {
            let name = format!("AKEV{}", level.roots.akev.short_name().unwrap_or_default());
            instances.push(ChangedInstance { name, collection: None });
        }
        Ok(Self { level, files, instances, edited })
    }

    pub fn has_scripts(&self) -> bool {
        !self.edited.scripts.is_empty()
    }

    pub fn level_number(&self) -> Result<u32> {
        self.level.number.filter(|number| (1..128).contains(number)).with_context(|| {
            format!(
                "{}: a package or a plug-in needs the level's number, from 1 to 127, and no name such as level1_Final \
                 gives it; rename the file or its folder, or save XML",
                self.level.roots.akev.file.label()
            )
        })
    }

    pub fn add(&self, instance: &ChangedInstance, file: &mut ContainerWriter) -> Result<()> {
        if let Some(collection) = instance.collection {
            file.add_binary(&instance.name["BINA".len()..], &collection.to_bytes());
            return Ok(());
        }
        let patches = self.edited.quad_changes.iter().map(|(id, change)| QuadPatch {
            quad: id.index(),
            flags: change.flags,
            texture: change.texture.as_deref(),
        });
        Ok(copy_environment(file, &self.level.library, &self.level.roots.akev, &Vec::from_iter(patches))?)
    }

    /// The name and the bytes of an instance's .oni file.
    pub fn single_file(&self, instance: &ChangedInstance) -> Result<(String, Vec<u8>)> {
        let mut file = ContainerWriter::single();
        self.add(instance, &mut file)?;
        Ok((instance.file_name("oni"), file.finish_single()))
    }

    /// The level's folder of scripts within `home`. Its name comes from a file, so it must not lead elsewhere.
    pub fn script_folder(&self, home: &Path) -> Option<PathBuf> {
        let is_plain = |name: &String| !name.contains(is_reserved) && !name.trim_matches(['.', ' ']).is_empty();
        Some(home.join(self.level.roots.script_folder().filter(is_plain)?))
    }

    pub fn scripts(&self, home: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let file = |(name, text): (&String, &std::sync::Arc<str>)| {
            let folder = self.script_folder(home);
            let folder = folder.with_context(|| format!("{name}: the level names no folder for its scripts"))?;
            // A script that was opened from an earlier save ends with that save's stamp.
            let lines = text.lines().filter(|line| !Stamp::is_line(line.as_bytes()));
            let mut bytes = Vec::new();
            for (line, number) in lines.zip(1..) {
                let stored = encode(line);
                ensure!(decode(&stored) == line, "{name}: line {number} has a character that the game cannot read");
                bytes.extend([&*stored, b"\r\n"].concat());
            }
            Ok((folder.join(name), bytes))
        };
        self.edited.scripts.iter().map(file).collect()
    }

    pub fn notes(&self) -> Vec<String> {
        self.awaiting_the_compiler().into_iter().chain(self.borrowed_textures()).collect()
    }

    /// Names the new textures that only a spare layer has.
    fn borrowed_textures(&self) -> Option<String> {
        let Library { level0, own, .. } = &self.level.library;
        let is_in_game = |name: &str| level0.iter().chain(own).any(|provider| provider.has(&format!("TXMP{name}")));
        let textures = self.edited.quad_changes.values().filter_map(|change| change.texture.as_deref());
        let borrowed: BTreeSet<&str> = textures.filter(|name| !is_in_game(name)).collect();
        let names = abridged(borrowed.iter(), 8);
        (!borrowed.is_empty())
            .then(|| format!("Neither the mod nor the level's own files hold these textures, so add them: {names}."))
    }

    /// Says which changes take full effect only when the level is compiled again.
    fn awaiting_the_compiler(&self) -> Vec<String> {
        let OniRecords { quads, quad_changes, .. } = self.edited;
        let toggled = quad_changes.iter().filter_map(|(id, change)| Some(change.flags? ^ quads.flags.get(id.index())?));
        let toggled: Vec<QuadFlags> = toggled.map(QuadFlags::from_bits_retain).collect();
        let note = |(flags, what): (QuadFlags, &str)| {
            let affected: Vec<_> = toggled.iter().map(|&own| own & flags).filter(|own| !own.is_empty()).collect();
            let names = Vec::from_iter(QuadFlags::from_iter(affected.iter().copied()).names());
            let (names, quads) = (all_of(names.iter()), counted(affected.len(), "quad"));
            let words = format!("The edits change {names} on {quads}. {what} only when the level is compiled again.");
            (!affected.is_empty()).then_some(words)
        };
        let compiled = [
            (IN_THE_GRIDS, "The AI's volumes and grids follow"),
            (QuadFlags::TRANSPARENT, "The tree that sorts transparent quads follows"),
        ];
        compiled.into_iter().filter_map(note).collect()
    }
}

impl ChangedInstance<'_> {
    /// Like OniSplit, this writes `%XX` for what a file's name cannot have.
    pub fn file_name(&self, extension: &str) -> String {
        let escaped = |letter: char| match letter {
            _ if is_reserved(letter) || letter == '%' => format!("%{:02X}", u32::from(letter)),
            _ => letter.into(),
        };
        format!("{}.{extension}", String::from_iter(self.name.chars().map(escaped)))
    }
}

/// Whether Windows forbids a character in a file's name.
fn is_reserved(letter: char) -> bool {
    letter.is_ascii_control() || r#""*/:<>?\|"#.contains(letter)
}

/// The name as the game spells it, even if it was read from a file whose name has lost its letter case.
fn instance_name(collection: &Collection) -> String {
    let own = format!("BINA{}", collection.name);
    let mut known = table::KINDS.iter().map(|kind| format!("BINACJBO{}", kind.collection));
    known.find(|name| name.eq_ignore_ascii_case(&own)).unwrap_or(own)
}
