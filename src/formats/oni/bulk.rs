//! The .raw or .sep beside an instance file.
//!
//! Most of a retail bulk file is sound and animation, so it is read piecemeal. It is not mapped: a compiler that
//! truncates a mapped file would kill the viewer with SIGBUS.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::formats::reader::Reader;
use crate::formats::{Result, Within, fail, require};
use crate::support::files::{find_entry, folder_of, stem_of};

pub struct Bulk {
    name: String,
    store: Store,
}

enum Store {
    Memory(Vec<u8>),
    Disk { file: Mutex<File>, length: usize },
    Unreadable(String),
}

impl Bulk {
    pub fn in_memory(name: String, bytes: Vec<u8>) -> Self {
        Self { name, store: Store::Memory(bytes) }
    }

    pub fn beside(instance_file: &Path, extension: &str) -> Self {
        let (folder, wanted) = (folder_of(instance_file), format!("{}.{extension}", stem_of(instance_file)));
        let Some(path) = find_entry(folder, &wanted).filter(|path| path.is_file()) else {
            let advice = "is missing; it holds the level's bulk data, so copy it beside the .dat";
            return Self { name: folder.join(wanted).display().to_string(), store: Store::Unreadable(advice.into()) };
        };
        let store = File::open(&path)
            .and_then(|file| Ok(Store::Disk { length: file.metadata()?.len() as usize, file: Mutex::new(file) }))
            .unwrap_or_else(|error| Store::Unreadable(format!("cannot be opened: {error}")));
        Self { name: path.display().to_string(), store }
    }

    pub fn len(&self) -> usize {
        match &self.store {
            Store::Memory(bytes) => bytes.len(),
            Store::Disk { length, .. } => *length,
            Store::Unreadable(_) => 0,
        }
    }

    pub fn check(&self, offset: usize, length: usize) -> Result<()> {
        if let Store::Unreadable(why) = &self.store {
            fail!("{} {why}", self.name);
        }
        let (name, size, end) = (&self.name, self.len(), offset.saturating_add(length));
        require!(
            end <= size,
            "{name} is cut short: it has {size} bytes, and data is expected up to {end}; copy it again"
        );
        Ok(())
    }

    pub fn read(&self, offset: usize, length: usize) -> Result<Cow<'_, [u8]>> {
        self.check(offset, length)?;
        match &self.store {
            Store::Memory(bytes) => Reader::new(bytes).at(offset).take(length).map(Cow::Borrowed),
            Store::Disk { file, .. } => {
                let mut bytes = vec![0; length];
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(offset as u64))
                    .and_then(|_| file.read_exact(&mut bytes))
                    .within(&self.name)?;
                Ok(Cow::Owned(bytes))
            }
            Store::Unreadable(why) => fail!("{} {why}", self.name),
        }
    }
}
