//! Reads the sounds that a level's scripts and placed sounds name.

use std::collections::{BTreeSet, HashMap};

use crate::formats::oni::instance_file::Instance;
use crate::formats::oni::library::binary_data;
use crate::formats::oni::objects::Details;
use crate::formats::oni::sound::{AmbientRecord, GroupRecord, ImpulseRecord};
use crate::formats::oni::waveform::Waveform;
use crate::formats::oni::{Level, Library, Warnings};
use crate::formats::{Result, Within, limits};
use crate::scene::sound::{Ambient, NamedWaveform, SoundBank, SoundGroup, WaveformId};

/// An error is the sentence for whoever tries to play the sound.
type Playable<T> = std::result::Result<T, String>;

/// The instances of one type, by names in any case.
struct Shelf<'a> {
    library: &'a Library,
    tag: &'static [u8; 4],
    names_by_lower_case: HashMap<String, String>,
}

struct SoundReader<'a> {
    records: Shelf<'a>,
    waveforms: Shelf<'a>,
    warnings: &'a mut Warnings,
    bank: SoundBank,
    /// What has been looked for already, by names in lower case.
    read_groups: HashMap<String, Playable<SoundGroup>>,
    read_waveforms: HashMap<String, Result<Option<WaveformId>>>,
    bytes: usize,
}

/// The names of the ambients and impulses in the files.
pub fn names_in(library: &Library) -> BTreeSet<String> {
    let name = |full: String| {
        let full = full.to_lowercase();
        [AmbientRecord::SUFFIX, ImpulseRecord::SUFFIX].iter().find_map(|end| full.strip_suffix(end)).map(String::from)
    };
    library.names_after("OSBD").into_iter().filter_map(name).collect()
}

/// `named` are the words that scripts may give as a sound. What is damaged is warned of now, and what is only missing
/// when a script plays it.
pub fn read(library: &Library, level: &Level, named: &BTreeSet<String>, warnings: &mut Warnings) -> SoundBank {
    let mut reader = SoundReader {
        records: Shelf::new(library, b"OSBD"),
        waveforms: Shelf::new(library, b"SNDD"),
        warnings,
        bank: SoundBank::default(),
        read_groups: HashMap::new(),
        read_waveforms: HashMap::new(),
        bytes: 0,
    };
    let placed = level.objects.iter().filter_map(|object| match &object.details {
        Details::Sound(sound) => Some(&sound.name),
        _ => None,
    });
    for name in BTreeSet::from_iter(named.iter().chain(placed).map(|name| name.to_lowercase())) {
        if let Some(record) = reader.record(&name, AmbientRecord::SUFFIX, AmbientRecord::parse) {
            let ambient = record.map(|record| reader.ambient(&record));
            reader.bank.ambients.insert(name.clone(), ambient);
        }
        if let Some(record) = reader.record(&name, ImpulseRecord::SUFFIX, ImpulseRecord::parse) {
            let group = record.and_then(|record| reader.group(&record.group));
            reader.bank.impulses.insert(name, group);
        }
    }
    reader.bank
}

impl<'a> Shelf<'a> {
    fn new(library: &'a Library, tag: &'static [u8; 4]) -> Self {
        let names = library.names_after(&String::from_utf8_lossy(tag));
        Self { library, tag, names_by_lower_case: names.into_iter().map(|name| (name.to_lowercase(), name)).collect() }
    }

    fn find(&self, name: &str) -> Result<Option<Instance>> {
        let spelling = self.names_by_lower_case.get(&name.to_lowercase());
        spelling.map_or(Ok(None), |name| self.library.find_tagged(self.tag, name))
    }
}

impl SoundReader<'_> {
    fn warn_of_damage<T>(&mut self, result: Result<T>) -> Playable<T> {
        result.map_err(|error| {
            let why = error.to_string();
            self.warnings.tolerate::<()>("sounds", Err(error));
            why
        })
    }

    /// Returns `None` if no file has the record.
    fn record<T>(&mut self, name: &str, suffix: &str, parse: fn(&[u8]) -> Result<T>) -> Option<Playable<T>> {
        let read = |osbd: Instance| {
            limits::check("bytes of a sound's record", osbd.field::<u32>(0)? as usize, limits::SOUND_RECORD_BYTES)
                .within(&osbd)?;
            parse(&binary_data(&osbd)?).within(&osbd)
        };
        let osbd = self.records.find(&format!("{name}{suffix}")).transpose()?;
        Some(self.warn_of_damage(osbd.and_then(read)))
    }

    fn ambient(&mut self, record: &AmbientRecord) -> Ambient {
        let mut fault = None;
        let part = |name: &String| {
            let group = (!name.is_empty()).then(|| self.group(name))?;
            if let Err(why) = &group {
                fault.get_or_insert_with(|| why.clone());
            }
            group.ok()
        };
        let [base, second_base, intro, outro] =
            [&record.base, &record.second_base, &record.intro, &record.outro].map(part);
        Ambient {
            intro,
            bases: [base, second_base],
            outro,
            plays_once: record.flags & AmbientRecord::PLAYS_ONCE != 0,
            stops_at_once: record.flags & AmbientRecord::STOPS_AT_ONCE != 0,
            fault,
        }
    }

    fn group(&mut self, name: &str) -> Playable<SoundGroup> {
        let key = name.to_lowercase();
        if !self.read_groups.contains_key(&key) {
            let group = self.read_group(name);
            self.read_groups.insert(key.clone(), group);
        }
        self.read_groups[&key].clone()
    }

    fn read_group(&mut self, name: &str) -> Playable<SoundGroup> {
        let record = self.record(name, GroupRecord::SUFFIX, GroupRecord::parse);
        let GroupRecord { volume, pitch, waveforms, .. } =
            record.unwrap_or_else(|| Err(format!("the level has no sound group {name}")))?;
        let first = waveforms.iter().find_map(|name| self.waveform(name).transpose());
        let first = first.ok_or_else(|| format!("the level has no usable SNDD of the sound group {name}"))?;
        Ok(SoundGroup { waveform: self.warn_of_damage(first)?, volume, pitch })
    }

    fn waveform(&mut self, name: &str) -> Result<Option<WaveformId>> {
        let read = || {
            let Some(sndd) = self.waveforms.find(name)? else { return Ok(None) };
            limits::check("bytes of sounds", self.bytes, limits::WAVEFORM_BYTES_IN_ALL).within(&sndd)?;
            let Some(waveform) = Waveform::read(&sndd)? else { return Ok(None) };
            self.bytes += waveform.bytes.len();
            self.bank.waveforms.push(NamedWaveform::new(sndd.to_string(), waveform));
            Ok(Some(WaveformId(self.bank.waveforms.len() as u32 - 1)))
        };
        self.read_waveforms.entry(name.to_lowercase()).or_insert_with(read).clone()
    }
}
