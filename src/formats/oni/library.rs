//! The files that are loaded together, and how a link finds its instance among them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::instance_file::{Instance, InstanceFile, Tag, name_in_file_name};
use crate::formats::{Result, Within, fail};

/// Something that supplies named instances: one container, or a set of .oni files opened when first asked for.
pub struct Shelf {
    entries: BTreeMap<String, Entry>,
    /// Lower-case names to true ones. File names lose their case on a CD or a FAT disk.
    folded: BTreeMap<String, String>,
}

enum Entry {
    Open(Instance),
    OnDisk { path: PathBuf, file: OnceLock<Result<Arc<InstanceFile>>> },
}

impl Shelf {
    pub fn packed(file: &Arc<InstanceFile>) -> Self {
        let mut entries = BTreeMap::new();
        for instance in file.instances() {
            if let Some(name) = instance.name() {
                entries.entry(name).or_insert(Entry::Open(instance));
            }
        }
        Self { entries, folded: BTreeMap::new() }
    }

    /// Of two files with one name, the first counts.
    pub fn loose(paths: Vec<PathBuf>) -> Self {
        let (mut entries, mut folded) = (BTreeMap::new(), BTreeMap::new());
        for path in paths {
            let name = name_in_file_name(&path);
            folded.entry(name.to_lowercase()).or_insert_with(|| name.clone());
            entries.entry(name).or_insert(Entry::OnDisk { path, file: OnceLock::new() });
        }
        Self { entries, folded }
    }

    fn get(&self, name: &str) -> Option<&Entry> {
        self.entries.get(name).or_else(|| self.entries.get(self.folded.get(&name.to_lowercase())?))
    }
}

impl Entry {
    fn instance(&self) -> Result<Instance> {
        match self {
            Self::Open(instance) => Ok(instance.clone()),
            Self::OnDisk { path, file } => {
                match file.get_or_init(|| InstanceFile::open(path)).clone()?.instances().next() {
                    Some(instance) => Ok(instance),
                    None => fail!("{}: holds no instance", path.display()),
                }
            }
        }
    }
}

/// Shelves in the order in which the game asks them.
#[derive(Default)]
pub struct Library {
    pub level0: Vec<Shelf>,
    pub own: Vec<Shelf>,
    /// Places that the user added, asked last.
    pub extra: Vec<Shelf>,
}

impl Library {
    fn shelves(&self) -> impl Iterator<Item = &Shelf> {
        self.level0.iter().chain(&self.own).chain(&self.extra)
    }

    pub fn find(&self, name: &str) -> Result<Option<Instance>> {
        self.shelves().find_map(|shelf| shelf.get(name)).map(Entry::instance).transpose()
    }

    /// What a link's target stands for: itself if unnamed, else the first instance with data under its name.
    pub fn resolve(&self, target: Instance, tag: &[u8; 4]) -> Result<Option<Instance>> {
        let found = match target.name() {
            Some(name) => self.find(&name)?,
            None => None,
        };
        match found {
            Some(found) if !found.is(tag) => fail!("{found}: stands where a {} is expected", Tag::new(tag)),
            Some(found) => Ok(Some(found)),
            None => Ok((!target.is_placeholder()).then_some(target)),
        }
    }

    /// Follows the link at `offset` in `owner`.
    pub fn follow(&self, owner: &Instance, offset: usize, tag: &[u8; 4]) -> Result<Option<Instance>> {
        let link = owner.parse(|data| data.at(offset).u32())?;
        owner.target(link, tag)?.map_or(Ok(None), |target| self.resolve(target, tag))
    }

    pub fn follow_required(&self, owner: &Instance, offset: usize, tag: &[u8; 4]) -> Result<Instance> {
        match self.follow(owner, offset, tag)? {
            Some(instance) => Ok(instance),
            None => fail!("{owner}: its {} link at offset {offset:#x} leads nowhere", Tag::new(tag)),
        }
    }

    /// The array that a link names; empty if there is none.
    pub fn follow_array<T: bytemuck::Pod>(&self, owner: &Instance, offset: usize, tag: &[u8; 4]) -> Result<Vec<T>> {
        self.follow(owner, offset, tag)?.map_or(Ok(Vec::new()), |array| array.array())
    }

    /// The level's own instances whose names start with `prefix`, each name once.
    pub fn own_starting_with(&self, prefix: &str) -> Vec<Result<Instance>> {
        starting_with(self.own.iter(), prefix)
    }

    pub fn all_starting_with(&self, prefix: &str) -> Vec<Result<Instance>> {
        starting_with(self.shelves(), prefix)
    }
}

fn starting_with<'a>(shelves: impl Iterator<Item = &'a Shelf>, prefix: &str) -> Vec<Result<Instance>> {
    let mut seen = std::collections::HashSet::new();
    shelves
        .flat_map(|shelf| &shelf.entries)
        .filter(|(name, _)| name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix)))
        .filter(|(name, _)| seen.insert(name.to_lowercase()))
        .map(|(_, entry)| entry.instance())
        .collect()
}

/// The bytes of a BINA.
pub fn binary_data(bina: &Instance) -> Result<Cow<'_, [u8]>> {
    let [size, offset] = bina.parse(|mut data| data.read::<[u32; 2]>())?;
    bina.file.binary_data().read(offset as usize, size as usize).within(bina)
}
