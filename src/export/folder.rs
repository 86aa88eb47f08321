//! The folder that is exported into: which names are free there, and which files an export takes the place of.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, bail};

use super::stamp::Stamp;
use crate::files::Files;
use crate::support::paths::name_of;
use crate::support::staged::StagedFile;
use crate::support::text::numbered;

/// A survey of the folder's files. Names are compared in lower case, as many disks do.
pub struct Folder {
    pub stamp: Stamp,
    path: PathBuf,
    existing: BTreeMap<String, PathBuf>,
    /// The version of each file at the time of the survey.
    versions: HashMap<PathBuf, Option<Version>>,
    claimed: HashSet<String>,
    /// The files of the earlier export. Those that are not written again are deleted.
    replaced: Vec<PathBuf>,
}

/// A file's length, and when it was last written.
type Version = (u64, SystemTime);

#[derive(Debug, thiserror::Error)]
#[error("{} appeared or changed meanwhile, so nothing was written", .0.display())]
pub struct Clash(PathBuf);

fn version_of(path: &Path) -> Option<Version> {
    path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok()
}

/// Whether a text is a number between these two parts, as in `-floor2.png`.
pub fn is_number_between(text: &str, before: &str, after: &str) -> bool {
    let digits = text.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
    digits.is_some_and(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

impl Folder {
    pub fn survey(path: &Path, stamp: Stamp) -> Self {
        let entries = Files::disk().entries(path).into_iter().filter(|entry| !entry.is_dir());
        let existing: BTreeMap<_, _> = entries.map(|entry| (name_of(&entry).to_lowercase(), entry)).collect();
        let versions = existing.values().map(|file| (file.clone(), version_of(file))).collect();
        Self { stamp, path: path.into(), existing, versions, claimed: HashSet::new(), replaced: Vec::new() }
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.existing.values()
    }

    pub fn existing(&self, name: &str) -> Option<&PathBuf> {
        self.existing.get(&name.to_lowercase())
    }

    /// The files whose names are the stem and an ending that fits. The error is one of them that is not this
    /// export's own untouched work.
    pub fn earlier_export(&self, stem: &str, fits: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>, PathBuf> {
        let stem = stem.to_lowercase();
        let members = self.existing.iter().filter(|(name, _)| name.strip_prefix(&stem).is_some_and(&fits));
        members
            .map(|(_, path)| if self.stamp.is_intact_in(path) { Ok(path.clone()) } else { Err(path.clone()) })
            .collect()
    }

    pub fn replace(&mut self, earlier: Vec<PathBuf>) {
        self.replaced = earlier;
    }

    /// Takes the first numbered stem whose files may all be replaced. `earlier` lists a stem's files, or refuses the
    /// stem.
    pub fn take_stem_by(&mut self, stem: &str, earlier: impl Fn(&Self, &str) -> Option<Vec<PathBuf>>) -> String {
        let found = numbered(stem, '-').find_map(|stem| Some((earlier(self, &stem)?, stem)));
        let (files, stem) = found.expect("a folder has fewer files than there are numbers");
        self.replace(files);
        stem
    }

    /// Like [`Self::take_stem_by`], for an export that consists of all the files with the stem and an ending that fits.
    pub fn take_stem(&mut self, stem: &str, fits: impl Fn(&str) -> bool) -> String {
        self.take_stem_by(stem, |folder, stem| folder.earlier_export(stem, &fits).ok())
    }

    /// The path for a name. If a file has that name already, its letter case is kept.
    pub fn path_of(&self, name: &str) -> PathBuf {
        self.existing(name).cloned().unwrap_or_else(|| self.path.join(name))
    }

    /// Chooses the path for a picture that levels may share: its plain name, or else a longer one. A name will do if it
    /// is free, is being replaced, or holds these same bytes.
    pub fn claim_picture(&mut self, plain: &str, longer: &str, png: &[u8]) -> PathBuf {
        let is_same = |path: &Path| Files::disk().read_start(path, png.len() + 1).is_ok_and(|bytes| bytes == png);
        let mut names = [plain.to_owned()].into_iter().chain(numbered(longer, '-')).map(|stem| stem + ".png");
        let name = names.find(|name| {
            let will_do = self.existing(name).is_none_or(|path| self.replaced.contains(path) || is_same(path));
            will_do && self.claimed.insert(name.to_lowercase())
        });
        self.path_of(&name.expect("a folder has fewer files than there are numbers"))
    }

    /// Gives the staged files their names. Fails with a [`Clash`] if that would replace or delete a file that has
    /// appeared or changed since the survey.
    pub fn commit(mut self, staged: Vec<StagedFile>) -> Result<Vec<PathBuf>> {
        if let Some(blocked) = staged.iter().find(|file| file.destination().is_dir()) {
            bail!("cannot write {}: a folder has that name", blocked.destination().display());
        }
        let written: HashSet<&Path> = staged.iter().map(StagedFile::destination).collect();
        // Two exports take turns from here on, on systems that can lock a folder.
        let _turn = File::open(&self.path).and_then(|folder| folder.lock().map(|()| folder));
        let has_changed =
            |path: &&Path| version_of(path).is_some_and(|now| self.versions.get(*path) != Some(&Some(now)));
        if let Some(path) = written.iter().copied().chain(self.replaced.iter().map(PathBuf::as_path)).find(has_changed)
        {
            bail!(Clash(path.into()));
        }
        self.replaced.retain(|path| !written.contains(&**path) && path.exists());
        StagedFile::commit_all(staged, &self.replaced)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_appears_or_changes_after_the_survey_stays() {
        let home = tempfile::tempdir().unwrap();
        let stamp = Stamp::of("level");
        let written = home.path().join("a-1.obj");
        let obsolete = home.path().join("a-2.obj");
        let stage = |path: &Path| stamp.stage(path, |out| Ok(out.write_all(b"ours")?)).unwrap();
        for touched in [&written, &obsolete] {
            stage(&obsolete).commit().unwrap();
            let mut folder = Folder::survey(home.path(), stamp);
            assert_eq!(folder.take_stem("a", |ending| is_number_between(ending, "-", ".obj")), "a");
            std::fs::write(touched, "theirs").unwrap();
            assert!(folder.commit(vec![stage(&written)]).unwrap_err().is::<Clash>());
            assert_eq!(std::fs::read(touched).unwrap(), b"theirs");
            std::fs::remove_file(touched).unwrap();
        }
    }
}
