//! Compares a copy of the game with what is known of the retail CD. Where the copy is the CD's, a difference is a fault
//! of this program.

mod census;
mod particles;
mod report;
mod retail;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use self::particles::ParticleCensus;
pub use self::report::VerifyReport;
use self::report::{Check, CheckedValue};
use crate::files::Files;
use crate::formats::oni::digest::{Asset, Counts};
use crate::formats::oni::hash::TotalHash;
use crate::import::{Catalog, LevelFile, LoadOptions, Source, open_instance_file};
use crate::layers::LayerScope;
use crate::layers::layout::{self, LevelFileName};
use crate::support::paths::folder_of;
use crate::support::progress::Progress;

/// What no game should have, retail or not: the name of its count, and what is said of a level that has it.
const FAULTS: [(&str, &str); 3] = [
    ("levels that do not load", "does not load"),
    ("levels with unreadable parts", "has parts that cannot be read"),
    ("save points whose scripts do not end", "has scripts that do not end"),
];

/// A .dat of the game.
struct DatFile {
    /// The level's number. A custom map has none.
    number: Option<u32>,
    path: PathBuf,
}

struct InstallSurvey {
    files: Files,
    counts: Counts,
    particles: ParticleCensus,
    /// A total is `None` once a file could not be hashed.
    akev_hash: Option<TotalHash>,
    asset_hashes: [Option<TotalHash>; Asset::ALL.len()],
    /// What went wrong, by level, in words that name nothing of the game or the machine.
    troubles: Vec<String>,
}

/// Verifies the game at `paths`, leaving out any mods there.
pub fn run(paths: &[PathBuf], progress: &Progress) -> Result<VerifyReport> {
    let (files, subjects) = find_game(paths)?;
    let is_on_the_cd = |subject: &DatFile| subject.number.is_some_and(|number| retail::LEVELS.contains(&number));
    let has_every_level = subjects.iter().filter(|subject| is_on_the_cd(subject)).count() == retail::LEVELS.len();
    let mut survey = InstallSurvey {
        counts: Counts::default(),
        particles: ParticleCensus::default(),
        akev_hash: Some(TotalHash::default()),
        asset_hashes: Asset::ALL.map(|_| Some(TotalHash::default())),
        troubles: Vec::new(),
        files,
    };
    progress.begin("verifying levels", subjects.len());
    for subject in &subjects {
        progress.proceed()?;
        // A map that was added to a whole game is loaded, and does not spoil the game's figures.
        survey.add(subject, is_on_the_cd(subject) || !has_every_level);
        progress.step();
    }
    Ok(survey.finish(folder_of(folder_of(&subjects[0].path))))
}

/// Finds the game's .dat files. Level 0 comes first.
fn find_game(paths: &[PathBuf]) -> Result<(Files, Vec<DatFile>)> {
    ensure!(!paths.is_empty(), "open the game's folder first, and then verify it");
    let catalog = Catalog::open(paths, &[])?;
    let packed =
        |source: &Source| if let LevelFile::OniPacked(path) = &source.file { Some(path.clone()) } else { None };
    let mut dats: Vec<PathBuf> = catalog.main_levels().filter_map(|level| packed(&level.source)).collect();
    if dats.is_empty() {
        dats.extend(catalog.levels.iter().filter_map(|level| packed(&level.source)));
    }
    ensure!(!dats.is_empty(), "{}: holds no .dat levels of Oni; give the game's folder", paths[0].display());
    let files = Source::from(LevelFile::OniPacked(dats[0].clone())).mount()?;
    let home = folder_of(&dats[0]).to_owned();
    // A second copy of the game would count everything twice.
    dats.retain(|path| path.starts_with(&home));
    let subject = |path: PathBuf| {
        let name = LevelFileName::of(&path).filter(|name| name.is_final() && folder_of(&path) == home);
        DatFile { number: name.map(|name| name.number), path }
    };
    let subjects = layout::level0_near(&files, &home).into_iter().map(|path| DatFile { number: Some(0), path });
    Ok((files.clone(), subjects.chain(dats.into_iter().map(subject)).collect()))
}

impl InstallSurvey {
    fn add(&mut self, subject: &DatFile, is_counted: bool) {
        let label = subject.number.map_or("a custom map".into(), |number| format!("level {number}"));
        let source = Source::from(LevelFile::OniPacked(subject.path.clone()));
        let mut counts = Counts::default();
        if subject.number != Some(0) {
            let loads = load(&source, &mut counts).is_ok();
            counts.add("levels", true);
            counts.add("levels that do not load", !loads);
        }
        let failures = FAULTS.iter().filter(|(name, _)| counts.get(name) > 0);
        self.troubles.extend(failures.map(|(_, words)| format!("{label} {words}")));
        self.counts.add("levels tried", counts.get("levels"));
        self.counts.add("save points tried", counts.get("save points"));
        if let Some(number) = subject.number.filter(|_| is_counted) {
            self.hash(&source, &subject.path, number, &mut counts);
            for (name, count) in counts.0 {
                self.counts.add(format!("{label} {name}"), count);
                self.counts.add(name, count);
            }
        }
    }

    fn hash(&mut self, source: &Source, path: &Path, number: u32, counts: &mut Counts) {
        let mut failed = Vec::new();
        let mut extend = |total: &mut Option<TotalHash>, tag: &str, hash: Option<u32>| match hash {
            Some(hash) => {
                for total in total.iter_mut() {
                    total.add(&format!("level{number}"), hash);
                }
            }
            None => {
                *total = None;
                failed.push(tag.to_owned());
            }
        };
        if number != 0 {
            extend(&mut self.akev_hash, "AKEV", source.hash(&as_shipped()).ok().map(|(own, _)| own.hash));
        }
        let file = open_instance_file(&self.files, path).ok();
        for (asset, total) in Asset::ALL.into_iter().zip(&mut self.asset_hashes) {
            let digest = file.as_ref().and_then(|file| asset.digest(file).ok());
            extend(total, &asset.tag().to_string(), digest.as_ref().map(|digest| digest.hash));
            for (name, count) in digest.into_iter().flat_map(|digest| digest.counts.0) {
                counts.add(name, count);
            }
        }
        if !failed.is_empty() {
            self.troubles.push(format!("level {number} has no hash of its {}", failed.join(", ")));
        }
        if let Some(file) = &file {
            census::of_file(counts, file);
            self.particles.add(file);
        }
    }

    fn finish(self, game_folder: &Path) -> VerifyReport {
        let Self { files, counts, particles, akev_hash, asset_hashes, troubles } = self;
        let hash = |tag: String, expected: u32, total: Option<TotalHash>| {
            Check::new(
                format!("{tag} hash"),
                CheckedValue::hash(expected),
                total.map(|total| CheckedValue::hash(total.finish())),
            )
        };
        let of_assets = Asset::ALL.into_iter().zip(asset_hashes);
        let mut checks = vec![hash("AKEV".into(), retail::AKEV_HASH, akev_hash)];
        checks.extend(of_assets.map(|(asset, total)| hash(asset.tag().to_string(), retail::hash_of(asset), total)));

        // The hashes are what is being tested, so other signs must be able to identify the CD's files without them.
        let is_retail = checks.iter().any(|check| check.passed)
            || counts.get("instances") == retail::INSTANCES
            || has_retail_program(&files, game_folder);

        let count = |&(name, expected): &(&str, usize)| {
            Check::new(name.into(), CheckedValue::Count(expected), Some(CheckedValue::Count(counts.get(name))))
        };
        checks.extend(FAULTS.iter().map(|&(name, _)| count(&(name, 0))));
        checks.extend(retail::COUNTS.iter().map(count));
        checks.extend(retail::HEARSAY.iter().map(|figure| Check { advisory: true, ..count(figure) }));
        VerifyReport {
            retail: is_retail,
            levels: counts.get("levels tried"),
            save_points: counts.get("save points tried"),
            troubles,
            particles,
            checks,
        }
    }
}

fn as_shipped() -> LoadOptions {
    LoadOptions { scope: LayerScope::Original, ..LoadOptions::default() }
}

fn load(source: &Source, counts: &mut Counts) -> Result<()> {
    census::of_level(counts, &source.read_level(&as_shipped())?);
    census::of_world(counts, &source.load(&as_shipped(), &Progress::default())?.world);
    Ok(())
}

fn has_retail_program(files: &Files, game_folder: &Path) -> bool {
    let start =
        files.find(game_folder, "Oni.exe").and_then(|path| files.read_start(&path, retail::PROGRAM_BYTES + 1).ok());
    start.is_some_and(|bytes| bytes.len() == retail::PROGRAM_BYTES && crc32fast::hash(&bytes) == retail::PROGRAM_CRC)
}
