//! Reads the characters' animations that a level can play, and its subtitles and messages.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::formats::oni::body::{self, PackedAnimation};
use crate::formats::oni::classes::{COLLECTION_OFFSET, CharacterClass};
use crate::formats::oni::instance_file::{Instance, InstanceKey};
use crate::formats::oni::subtitles::TextTable;
use crate::formats::oni::{Level, Library, Warnings};
use crate::formats::{Result, Within, limits};
use crate::scene::repertoire::{Gait, Gaits, MotionId, Repertoire};

struct RepertoireReader<'a> {
    library: &'a Library,
    level_number: Option<u32>,
    repertoire: Repertoire,
    read: HashMap<InstanceKey, Result<MotionId>>,
    /// The gaits' animations in each collection. Many classes share their collections' ancestors.
    in_collections: HashMap<InstanceKey, Result<Vec<Instance>>>,
    bytes: usize,
}

/// `named` are the words that scripts may give as an animation. What is damaged is warned of when it is played.
pub fn read(library: &Library, level: &Level, level_number: Option<u32>, named: &BTreeSet<String>) -> Repertoire {
    let mut reader = RepertoireReader {
        library,
        level_number,
        repertoire: Repertoire::default(),
        read: HashMap::new(),
        in_collections: HashMap::new(),
        bytes: 0,
    };
    let of_films = level.scenery.films.iter().flat_map(|film| film.animations.iter().flatten());
    for name in named.iter().chain(of_films) {
        if let Some(tram) = library.find_tagged(b"TRAM", name).transpose() {
            let motion = tram.and_then(|tram| reader.motion(&tram)).map_err(|error| error.to_string());
            reader.repertoire.by_name.insert(name.clone(), motion);
        }
    }
    let placed = level.classes.characters.iter().filter_map(|(name, class)| Some((name, class.as_ref()?)));
    let scripted = level.scenery.extras.iter().filter_map(|extra| Some((&extra.class_name, extra.class.as_ref()?)));
    for (name, class) in placed.chain(scripted) {
        if !reader.repertoire.gaits.contains_key(name) {
            let mut gaits = Gaits { bones: class.limbs.len(), ..Gaits::default() };
            if let Err(error) = reader.add_gaits(&mut gaits, name, class) {
                gaits.faults.push(error.to_string());
            }
            reader.repertoire.gaits.insert(name.clone(), Arc::new(gaits));
        }
    }
    reader.repertoire
}

impl RepertoireReader<'_> {
    fn motion(&mut self, tram: &Instance) -> Result<MotionId> {
        let read = || {
            limits::check("bytes of animations", self.bytes, limits::BODY_ANIMATION_BYTES).within(tram)?;
            let packed = PackedAnimation::read(tram)?;
            self.bytes += packed.size();
            self.repertoire.motions.push(packed.into());
            Ok(MotionId(self.repertoire.motions.len() as u32 - 1))
        };
        self.read.entry(tram.key()).or_insert_with(read).clone()
    }

    fn add_gaits(&mut self, gaits: &mut Gaits, name: &str, class: &CharacterClass) -> Result<()> {
        let library = self.library;
        let Some(oncc) = library.find_tagged(b"ONCC", name)? else { return Ok(()) };
        let Some(trac) = library.follow(&oncc, COLLECTION_OFFSET, b"TRAC")? else { return Ok(()) };
        let mut trams = Vec::new();
        // Without heights the body would stand in the floor, which the rig's own pose makes up for.
        if class.standing.as_ref().is_some_and(|standing| standing.heights.iter().any(|&height| height != 0.0)) {
            trams.extend(body::find_standing(library, trac.clone(), self.level_number)?);
        }
        let kinds = Vec::from_iter(Gait::moving().map(|gait| gait.0));
        for collection in library.chain(trac, body::PARENT_OFFSET, b"TRAC")? {
            let find = || body::find_of_kinds(library, &collection, &kinds);
            trams.extend(self.in_collections.entry(collection.key()).or_insert_with(find).clone()?);
        }
        for tram in trams {
            match self.motion(&tram).map(|id| (id, &self.repertoire.motions[id.index()].packed)) {
                Ok((id, packed)) if packed.bones == gaits.bones => {
                    gaits.motions.entry(Gait(packed.role.kind)).or_default().push(id);
                }
                Ok(_) => {}
                Err(error) => gaits.faults.push(error.to_string()),
            }
        }
        Ok(())
    }
}

pub fn texts(library: &Library, name: &str, warnings: &mut Warnings) -> TextTable {
    let table = library.find_tagged(b"SUBT", name).and_then(|subt| subt.as_ref().map(TextTable::read).transpose());
    warnings.tolerate("subtitles and messages", table).unwrap_or_default()
}
