//! The files that are loaded together, and how a link finds its instance among them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::instance_file::{Instance, InstanceFile, Tag};
use crate::formats::{Cause, Error, Result, Within, limits};

/// A source of named instances: one .dat, or a set of .oni files that are each opened when first asked for.
#[derive(Default)]
pub struct Provider {
    entries: BTreeMap<String, LibraryEntry>,
    /// This allows a second lookup without case, since file names lose theirs on a CD or a FAT disk.
    names_by_lower_case: BTreeMap<String, String>,
    /// The labels of the provider's files.
    labels: HashSet<String>,
}

type Opener = Box<dyn FnOnce() -> Result<Arc<InstanceFile>> + Send>;

enum LibraryEntry {
    Open(Instance),
    Loose { label: String, file: LazyLock<Result<Arc<InstanceFile>>, Opener> },
}

impl Provider {
    pub fn packed(file: &Arc<InstanceFile>) -> Self {
        let mut provider = Self { labels: [file.label().to_owned()].into(), ..Self::default() };
        for instance in file.instances() {
            if let Some(name) = instance.name() {
                provider.entries.entry(name).or_insert(LibraryEntry::Open(instance));
            }
        }
        provider
    }

    /// Adds a .oni file. If two have the same name, the first wins.
    pub fn add_loose(&mut self, name: String, label: String, open: Opener) {
        self.labels.insert(label.clone());
        self.names_by_lower_case.entry(name.to_lowercase()).or_insert_with(|| name.clone());
        self.entries.entry(name).or_insert(LibraryEntry::Loose { label, file: LazyLock::new(open) });
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    fn get(&self, name: &str) -> Option<&LibraryEntry> {
        self.entries.get(name).or_else(|| self.entries.get(self.names_by_lower_case.get(&name.to_lowercase())?))
    }

    fn starting_with(&self, prefix: &str) -> impl Iterator<Item = (&String, &LibraryEntry)> {
        let starts = |name: &str| name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
        self.entries.iter().filter(move |(name, _)| starts(name))
    }
}

impl LibraryEntry {
    fn instance(&self) -> Result<Instance> {
        match self {
            Self::Open(instance) => Ok(instance.clone()),
            Self::Loose { label, file } => {
                let first = Result::clone(file)?.instances().next();
                first.ok_or_else(|| Error::new(Cause::Lacks("holds no instance"))).within(label)
            }
        }
    }

    fn label(&self) -> &str {
        match self {
            Self::Open(instance) => instance.file.label(),
            Self::Loose { label, .. } => label,
        }
    }
}

/// The providers of instances, in the order in which the game asks them.
#[derive(Default)]
pub struct Library {
    /// Level 0 holds what all levels share.
    pub level0: Vec<Provider>,
    pub own: Vec<Provider>,
    /// The places that the user added are asked last.
    pub extra: Vec<Provider>,
    unresolved: Mutex<BTreeSet<String>>,
}

impl Library {
    fn providers(&self) -> impl Iterator<Item = &Provider> {
        self.level0.iter().chain(&self.own).chain(&self.extra)
    }

    pub fn find(&self, name: &str) -> Result<Option<Instance>> {
        self.providers().find_map(|provider| provider.get(name)).map(LibraryEntry::instance).transpose()
    }

    /// Finds an instance by its tag and its name without the tag, which is how records name classes.
    pub fn find_tagged(&self, tag: &[u8; 4], name: &str) -> Result<Option<Instance>> {
        let found = self.find(&format!("{}{name}", Tag::new(tag)))?;
        if let Some(found) = &found {
            found.require_tag(tag).within(found)?;
        }
        Ok(found)
    }

    /// Like [`Self::find_tagged`], but adds a name that is not found to [`Self::unresolved`].
    pub fn find_linked(&self, tag: &[u8; 4], name: &str) -> Result<Option<Instance>> {
        let found = self.find_tagged(tag, name)?;
        if found.is_none() && !name.is_empty() {
            self.note_unresolved(format!("{}{name}", Tag::new(tag)));
        }
        Ok(found)
    }

    fn note_unresolved(&self, name: String) {
        self.unresolved.lock().unwrap_or_else(PoisonError::into_inner).insert(name);
    }

    /// The names that links have led to so far, and that are in no file. The game's own levels have dozens.
    pub fn unresolved(&self) -> BTreeSet<String> {
        self.unresolved.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The labels of all the files that have an instance of this name. The first is the one that wins.
    pub fn files_with(&self, name: &str) -> Vec<String> {
        let mut seen = HashSet::new();
        let labels = self.providers().filter_map(|provider| Some(provider.get(name)?.label()));
        labels.filter(|&label| seen.insert(label)).map(str::to_owned).collect()
    }

    /// The names of the instances that one of the level's own files holds.
    pub fn names_in(&self, label: &str) -> Vec<&str> {
        let entries = self.own.iter().flat_map(|provider| &provider.entries);
        entries.filter(|(_, entry)| entry.label() == label).map(|(name, _)| name.as_str()).collect()
    }

    /// The first instance with this tag. The game falls back on it when it cannot find a class.
    pub fn first_tagged(&self, tag: &[u8; 4]) -> Option<Instance> {
        let prefix = Tag::new(tag).to_string();
        let entries = self.providers().flat_map(|provider| provider.starting_with(&prefix));
        entries.filter_map(|(_, entry)| entry.instance().ok()).find(|instance| instance.is(tag))
    }

    /// What follows `prefix` in each name that starts with it. No file is opened.
    pub fn names_after(&self, prefix: &str) -> BTreeSet<String> {
        let entries = self.providers().flat_map(|provider| provider.starting_with(prefix));
        entries.map(|(name, _)| name[prefix.len()..].to_owned()).collect()
    }

    pub fn has_any(&self, prefix: &str) -> bool {
        self.providers().any(|provider| provider.starting_with(prefix).next().is_some())
    }

    /// Resolves a link's target. An unnamed one stands for itself, and a named one for the first instance with data
    /// under that name.
    pub fn resolve(&self, target: Instance, tag: &[u8; 4]) -> Result<Option<Instance>> {
        let find = |name: String| {
            // The game resolves level 0's links before it loads any level, so they never lead into the level's own
            // files.
            let is_shared = self.level0.iter().any(|provider| provider.labels.contains(target.file.label()));
            let own = if is_shared { &[] } else { &self.own[..] };
            self.level0.iter().chain(own).chain(&self.extra).find_map(|provider| provider.get(&name))
        };
        match target.name().and_then(find).map(LibraryEntry::instance).transpose()? {
            Some(found) => {
                found.require_tag(tag).within(&found)?;
                Ok(Some(found))
            }
            None if target.is_placeholder() => {
                if let Some(name) = target.name() {
                    self.note_unresolved(name);
                }
                Ok(None)
            }
            None => Ok(Some(target)),
        }
    }

    /// Follows a link that was read from `owner`.
    pub fn linked(&self, owner: &Instance, link: u32, tag: &[u8; 4]) -> Result<Option<Instance>> {
        owner.target(link, tag)?.map_or(Ok(None), |target| self.resolve(target, tag))
    }

    /// Follows the link at `offset` in `owner`.
    pub fn follow(&self, owner: &Instance, offset: usize, tag: &[u8; 4]) -> Result<Option<Instance>> {
        self.linked(owner, owner.field(offset)?, tag)
    }

    pub fn follow_required(&self, owner: &Instance, offset: usize, tag: &[u8; 4]) -> Result<Instance> {
        let dead = || Error::new(Cause::DeadLink { tag: Tag::new(tag).to_string(), offset });
        self.follow(owner, offset, tag)?.ok_or_else(dead).within(owner)
    }

    /// Reads the array that a link names. It is empty if the link leads nowhere.
    pub fn follow_array<T: bytemuck::Pod>(&self, owner: &Instance, offset: usize, tag: &[u8; 4]) -> Result<Vec<T>> {
        self.follow(owner, offset, tag)?.map_or(Ok(Vec::new()), |array| array.array())
    }

    /// An instance and its ancestors, each of which links its parent at `offset`.
    pub fn chain(&self, first: Instance, offset: usize, tag: &[u8; 4]) -> Result<Vec<Instance>> {
        let mut chain = vec![first];
        while let Some(parent) = self.follow(&chain[chain.len() - 1], offset, tag)? {
            let count = chain.len();
            let repeated = chain.iter().position(|link| link.key() == parent.key());
            chain[0].require(repeated.is_none(), Cause::Cycle { node: repeated.unwrap_or(0), count })?;
            limits::check("parents", count, limits::CHAIN_LINKS).within(&chain[0])?;
            chain.push(parent);
        }
        Ok(chain)
    }

    /// The level's own instances whose names start with `prefix`, each name once.
    pub fn own_starting_with(&self, prefix: &str) -> Vec<Result<Instance>> {
        starting_with(self.own.iter(), prefix)
    }

    pub fn all_starting_with(&self, prefix: &str) -> Vec<Result<Instance>> {
        starting_with(self.providers(), prefix)
    }
}

fn starting_with<'a>(providers: impl Iterator<Item = &'a Provider>, prefix: &str) -> Vec<Result<Instance>> {
    let mut seen = HashSet::new();
    providers
        .flat_map(|provider| provider.starting_with(prefix))
        .filter(|(name, _)| seen.insert(name.to_lowercase()))
        .map(|(_, entry)| entry.instance())
        .collect()
}

/// Reads the bytes of a BINA instance from the bulk file.
pub fn binary_data(bina: &Instance) -> Result<Vec<u8>> {
    let [size, offset] = bina.field::<[u32; 2]>(0)?;
    bina.file.binary_data().read(offset as usize, size as usize).within(bina)
}
