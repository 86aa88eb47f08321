//! Keeps the settings file, which an editor or another window may change at any time.
//!
//! Changes are held as a list of edits. Saving reads the file again and applies them to that, so that nobody else's
//! changes are lost.

use std::path::{Path, PathBuf};
use web_time::{Duration, Instant};

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

use super::actions::Action;
use super::chord::Chord;
use super::platform;
use super::settings::{self, Preferences, Settings, WindowLayout};
use crate::export::SaveMod;
use crate::support::text::numbered;

const MOST_RECENT: usize = 10;
/// Saving waits until the camera has rested this long, and is tried again this often.
const SAVE_DELAY: Duration = Duration::from_secs(1);

/// One change to the settings. `keys` is the path through the TOML tables to a value.
#[derive(Clone)]
pub enum Edit {
    /// Puts a path first in the list of recent ones.
    Opened(String),
    /// Sets a key, or removes it if there is no value.
    Set { keys: Vec<String>, value: Option<Value> },
    /// Removes a bookmark that was added, under whichever name it got.
    Retract { keys: Vec<String>, view: Value },
}

#[derive(Default)]
pub struct Store {
    /// The settings file. Without one, settings last until the window closes.
    path: Option<PathBuf>,
    /// The file as it was last read, with the unsaved edits applied.
    document: DocumentMut,
    settings: Settings,
    unsaved: Vec<Edit>,
    is_failing: bool,
    pub save_at: Option<Instant>,
}

impl Edit {
    fn set(keys: &[&str], value: Option<impl Into<Value>>) -> Self {
        Self::Set { keys: keys.iter().map(|&key| key.into()).collect(), value: value.map(Into::into) }
    }

    pub fn last_view(level: &str, view: &str) -> Self {
        Self::set(&["levels", level, "last_view"], Some(view))
    }

    pub fn last_edits(level: &str, file: &str) -> Self {
        Self::set(&["levels", level, "last_edits"], Some(file))
    }

    pub fn exported_edits(level: &str, digest: &str) -> Self {
        Self::set(&["levels", level, "exported_edits"], Some(digest))
    }

    pub fn last_mod(level: &str, save: Option<&SaveMod>) -> Self {
        let table = |SaveMod { folder, format, name }: &SaveMod| {
            Value::from_iter([
                ("folder", folder.display().to_string()),
                ("format", format.name()),
                ("name", name.clone()),
            ])
        };
        Self::set(&["levels", level, "last_mod"], save.map(table))
    }

    pub fn bookmark(level: &str, name: &str, view: Option<&str>) -> Self {
        Self::set(&["levels", level, "bookmarks", name], view)
    }

    pub fn unsaved_path(level: &str, name: &str, text: Option<&str>) -> Self {
        Self::set(&["levels", level, "unsaved_paths", name], text)
    }

    pub fn usual_key(action: &str) -> Self {
        Self::set(&["keys", action], None::<&str>)
    }

    pub fn key(action: &Action, chord: Option<Chord>) -> Self {
        let text = chord.map_or(settings::NO_KEY.into(), |chord| chord.to_string());
        Self::set(&["keys", action.name], (chord != action.usual_chord()).then_some(text))
    }

    fn keys(&self) -> Vec<&str> {
        match self {
            Self::Opened(_) => vec!["recent"],
            Self::Set { keys, .. } | Self::Retract { keys, .. } => keys.iter().map(String::as_str).collect(),
        }
    }

    /// Whether losing the edit would lose the user's work. A preference or a last view is quickly set again.
    fn is_work(&self) -> bool {
        matches!(self.keys()[..], ["keys", _] | ["levels", _, "bookmarks" | "unsaved_paths", _])
    }

    fn is_of_a_bookmark(&self) -> bool {
        matches!(self.keys()[..], ["levels", _, "bookmarks", _])
    }

    /// Applies the edit to a document. The edit is skipped if the file has a plain value where a table should be.
    fn apply(&self, document: &mut DocumentMut) {
        document.entry("version").or_insert(settings::VERSION.into());
        let keys = self.keys();
        let Some((key, parents)) = keys.split_last() else { return };
        let Some(table) = table_at(document, parents) else { return };
        let holds = |name: &String, view: &Value| table.get(name).map(|old| old.as_str() == view.as_str());
        match self {
            Self::Set { value: Some(view), .. } if self.is_of_a_bookmark() => {
                // Another window may have taken the name, so the bookmark gets the first one that is free.
                if let Some(name) = numbered(key, ' ').find(|name| holds(name, view) != Some(false)) {
                    table.insert(&name, Item::Value(view.clone()));
                }
            }
            Self::Retract { view, .. } => {
                let mut names = numbered(key, ' ').take(table.len() + 1);
                if let Some(name) = names.find(|name| holds(name, view) == Some(true)) {
                    table.remove(&name);
                }
            }
            Self::Opened(path) => {
                let earlier = table.get(key).and_then(Item::as_array).into_iter().flatten().filter_map(Value::as_str);
                let others = earlier.filter(|other| other != path);
                let recent: Array = [path.as_str()].into_iter().chain(others).take(MOST_RECENT).collect();
                set_keeping_comment(table, key, recent.into());
            }
            Self::Set { value: Some(value), .. } => set_keeping_comment(table, key, value.clone()),
            Self::Set { value: None, .. } => {
                table.remove(key);
            }
        }
    }
}

/// Finds the table at a path of keys, and makes those on the way that are missing.
fn table_at<'a>(document: &'a mut DocumentMut, keys: &[&str]) -> Option<&'a mut dyn TableLike> {
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for key in keys {
        if !table.contains_key(key) {
            let mut new = Table::new();
            new.set_implicit(true);
            table.insert(key, Item::Table(new));
        }
        table = table.get_mut(key)?.as_table_like_mut()?;
    }
    Some(table)
}

fn set_keeping_comment(table: &mut dyn TableLike, key: &str, mut new: Value) {
    if let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) {
        // A comment after the value is part of its decor.
        *new.decor_mut() = old.decor().clone();
        *old = new;
    } else {
        table.insert(key, Item::Value(new));
    }
}

impl Store {
    /// The file is not read until [`Self::synchronise`] is called.
    pub fn new(path: Option<PathBuf>) -> Self {
        Self { path, ..Self::default() }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Whether the file could not be read or written at the last try.
    pub fn is_failing(&self) -> bool {
        self.is_failing
    }

    pub fn save_soon(&mut self) {
        self.save_at = Some(Instant::now() + SAVE_DELAY);
    }

    pub fn edit(&mut self, edit: Edit) {
        edit.apply(&mut self.document);
        if let Ok(settings) = Settings::parse(&self.document.to_string()) {
            self.settings = settings;
        }
        self.unsaved.retain(|earlier| matches!(earlier, Edit::Opened(_)) || earlier.keys() != edit.keys());
        self.unsaved.push(edit);
        self.save_soon();
    }

    pub fn set_preferences(&mut self, new: &Preferences) {
        self.set_table("preferences", &self.settings.preferences.clone(), new);
    }

    pub fn set_layout(&mut self, new: &WindowLayout) {
        self.set_table("layout", &self.settings.layout.clone(), new);
    }

    /// Makes an edit for each value of a table that differs between `old` and `new`.
    fn set_table<T: serde::Serialize>(&mut self, table: &'static str, old: &T, new: &T) {
        let [old, new] = [old, new].map(|values| toml::Table::try_from(values).unwrap_or_default());
        for (name, value) in new.into_iter().filter(|(name, value)| old.get(name) != Some(value)) {
            self.edit(Edit::set(&[table, &name], value.to_string().parse::<Value>().ok()));
        }
    }

    /// Applies the edits, and returns those that would undo them.
    pub fn exchange(&mut self, edits: Vec<Edit>) -> Vec<Edit> {
        let mut inverses = Vec::new();
        for edit in edits {
            let keys = edit.keys();
            let old = keys.iter().try_fold(self.document.as_item(), |item, key| item.get(key));
            let inverse = match edit.clone() {
                Edit::Set { keys, value: Some(view) } if edit.is_of_a_bookmark() => Edit::Retract { keys, view },
                Edit::Retract { keys, view } => Edit::Set { keys, value: Some(view) },
                _ => Edit::set(&keys, old.and_then(Item::as_value).cloned()),
            };
            inverses.insert(0, inverse);
            self.edit(edit);
        }
        inverses
    }

    /// Whether bookmarks, keys or a camera path are not in the file yet.
    pub fn holds_unsaved_work(&self) -> bool {
        self.unsaved.iter().any(Edit::is_work)
    }

    /// Reads the file, and writes the unsaved edits into it. They are kept if that fails.
    pub fn synchronise(&mut self) -> Result<()> {
        let outcome = match self.path.clone() {
            Some(path) => self.merge_into(&path),
            None => Ok(()),
        };
        self.is_failing = outcome.is_err();
        self.save_at = None;
        if self.is_failing {
            self.save_soon();
        } else {
            self.unsaved.clear();
        }
        outcome
    }

    fn merge_into(&mut self, path: &Path) -> Result<()> {
        let read = || -> Result<(Settings, DocumentMut)> {
            let text = settings::decode(&platform::read_settings(path)?)?;
            Ok((Settings::parse(&text)?, text.parse()?))
        };
        let (before, mut document) = read().with_context(|| {
            format!(
                "cannot read the settings in {}, so the file is left as it is and nothing is saved until it is mended",
                path.display()
            )
        })?;
        for edit in &self.unsaved {
            edit.apply(&mut document);
        }
        let text = document.to_string();
        self.settings = Settings::parse(&text)?;
        self.document = document;
        if self.settings != before {
            platform::write_settings(path, &text)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bookmark(name: &str) -> Edit {
        Edit::bookmark("built-in", name, Some("--fog"))
    }

    #[test]
    fn only_what_changed_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        let mut store = Store::new(Some(path.clone()));
        store.synchronise().unwrap();
        let typed =
            "# mine\nversion = 1\n\n[preferences]\nfov = 70.0 # wide\n# how fast\nspeed = 1.0 # calm\nmood = 'good'\n";
        std::fs::write(&path, typed).unwrap();
        store.set_preferences(&Preferences { speed: 2.5, ..Preferences::default() });
        store.synchronise().unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), typed.replace("1.0", "2.5"));
        assert_eq!(store.settings().preferences.fov, 70.0);
    }

    #[test]
    fn a_bookmark_made_blind_takes_a_free_name_and_is_undone_there() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        let mut store = Store::new(Some(path.clone()));
        let undo = store.exchange(vec![bookmark("door")]);
        std::fs::write(&path, "[levels.built-in.bookmarks]\ndoor = '--patrols'").unwrap();
        let views = |store: &mut Store| {
            store.synchronise().unwrap();
            Vec::from_iter(store.settings().levels["built-in"].bookmarks.values().cloned())
        };
        assert_eq!(views(&mut store), ["--patrols", "--fog"]);
        store.exchange(undo);
        assert_eq!(views(&mut store), ["--patrols"]);
    }

    #[test]
    fn a_broken_file_is_kept_and_gets_every_edit_once_it_is_mended() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        for (content, cause) in
            [("version = 1\nrecent = [", "line 2"), ("version = 9", "version 9"), ("[preferences]\nfov = nan", "fov")]
        {
            std::fs::write(&path, content).unwrap();
            let mut store = Store::new(Some(path.clone()));
            store.edit(bookmark("one"));
            let message = format!("{:#}", store.synchronise().unwrap_err());
            assert!(message.contains("settings.toml") && message.contains(cause), "{message}");
            assert!(store.is_failing() && store.save_at.is_some());
            assert_eq!(std::fs::read_to_string(&path).unwrap(), content);

            std::fs::write(&path, "levels = { other = { last_view = '--fog' } }").unwrap();
            for name in ["two", "a.b \"c\""] {
                store.edit(bookmark(name));
            }
            store.synchronise().unwrap();
            let saved = Settings::parse(&std::fs::read_to_string(&path).unwrap()).unwrap();
            assert_eq!(
                (saved.levels.len(), saved.levels["built-in"].bookmarks.len(), store.is_failing()),
                (2, 3, false)
            );
        }
    }
}
