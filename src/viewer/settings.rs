//! What the window remembers, as one TOML file holds it. docs/settings.md describes it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::chord::Chord;
use crate::export::SaveMod;
use crate::scene::Camera;
use crate::support::paths::have_one_name;
use crate::support::text::toml_error;
use crate::support::words::Shell;
use crate::view::query::Query;

pub const VERSION: i64 = 1;

/// The settings have this in place of a chord for an action that has no key.
pub const NO_KEY: &str = "none";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub recent: Vec<String>,
    pub preferences: Preferences,
    pub layout: WindowLayout,
    /// The chords that the user has changed, by the name of their action.
    pub keys: BTreeMap<String, String>,
    /// What is remembered of each level, by the name in its [`LevelKey`].
    pub levels: BTreeMap<String, LevelMemory>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// A factor on the flying speed that suits the world.
    pub speed: f64,
    pub sensitivity: f64,
    pub invert_look: bool,
    pub fov: f64,
    /// Whether the pointer is locked while the user looks around.
    pub lock_pointer: bool,
}

/// Which panels are open, and their sizes in points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowLayout {
    pub tab: Tab,
    pub shows_tab: bool,
    pub shows_inspector: bool,
    pub shows_minimap: bool,
    /// Whether the user has yet to follow the hint on moving and looking.
    pub shows_hint: bool,
    /// Whether the user has yet to watch or decline the built-in level's cutscene.
    pub offers_cutscene: bool,
    pub left_width: u16,
    pub right_width: u16,
    pub script_height: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tab {
    Levels,
    Display,
    Play,
    Check,
    Edit,
    Places,
    Textures,
    Preferences,
    /// This also stands in for any tab that a later release adds.
    #[serde(other)]
    Outliner,
}

impl Default for WindowLayout {
    fn default() -> Self {
        Self {
            tab: Tab::Outliner,
            shows_tab: true,
            shows_inspector: true,
            shows_minimap: true,
            shows_hint: true,
            offers_cutscene: true,
            left_width: 280,
            right_width: 310,
            script_height: 260,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct LevelMemory {
    /// The view in which the level was left, as command-line options.
    pub last_view: Option<String>,
    /// The bookmarked views, by name.
    pub bookmarks: BTreeMap<String, String>,
    /// The text of each unsaved camera path. Each has a name of its own, so that two windows never replace each
    /// other's.
    pub unsaved_paths: BTreeMap<String, String>,
    /// The name of the kept edits file that was changed last, which the level opens with.
    pub last_edits: Option<String>,
    /// A digest of the edits that were last saved as a mod.
    pub exported_edits: Option<String>,
    /// Where and how they were saved.
    pub last_mod: Option<SaveMod>,
}

/// The names under which the settings remember a level.
#[derive(Clone, Debug, PartialEq)]
pub struct LevelKey {
    pub name: String,
    /// The path of the dropped file, in a browser. Stored settings may be under that name too, since a browser sees no
    /// true path.
    pub dropped_as: Option<String>,
}

pub struct Bookmark<'a> {
    /// The entry of [`Settings::levels`] that holds the bookmark.
    pub level: &'a str,
    pub name: &'a str,
    pub view: &'a str,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            speed: 1.0,
            sensitivity: 1.0,
            invert_look: false,
            fov: Camera::GAME_FOV.into(),
            lock_pointer: super::platform::LOCKS_POINTER_BY_DEFAULT,
        }
    }
}

impl Preferences {
    pub const SPEEDS: RangeInclusive<f64> = 0.02..=50.0;
    pub const SENSITIVITIES: RangeInclusive<f64> = 0.1..=10.0;
    pub const FOVS: RangeInclusive<f64> = 1.0..=170.0;
}

impl Settings {
    pub fn last_view(&self, key: &LevelKey) -> Option<&str> {
        [&key.name].into_iter().chain(&key.dropped_as).find_map(|name| self.levels.get(name)?.last_view.as_deref())
    }

    pub fn last_edits(&self, key: &LevelKey) -> Option<&str> {
        self.levels.get(&key.name)?.last_edits.as_deref()
    }

    /// Lists the level's own bookmarks, and those stored under any dropped path that ends in the same file name.
    pub fn bookmarks<'a>(&'a self, key: &'a LevelKey) -> impl Iterator<Item = Bookmark<'a>> {
        let is_its_own = |level: &str| {
            level == key.name
                || key.dropped_as.as_ref().is_some_and(|path| have_one_name(path.as_ref(), level.as_ref()))
        };
        let sets = self.levels.iter().filter(move |(level, _)| is_its_own(level));
        sets.flat_map(|(level, memory)| memory.bookmarks.iter().map(|(name, view)| Bookmark { level, name, view }))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let one_line = |error| anyhow::anyhow!(toml_error(text, &error));
        // A later version may have another shape, so the version is looked at first.
        let table = text.parse::<toml::Table>().map_err(one_line)?;
        if let Some(version) = table.get("version").filter(|version| version.as_integer() != Some(VERSION)) {
            bail!("it has version {version}, and this gunkview knows version {VERSION}");
        }
        let mut settings: Self = toml::from_str(text).map_err(one_line)?;
        for memory in settings.levels.values_mut() {
            for view in memory.last_view.iter_mut().chain(memory.bookmarks.values_mut()) {
                quote_odd_names(view);
            }
        }
        let Preferences { speed, sensitivity, fov, .. } = settings.preferences;
        for (name, value, range) in [
            ("speed", speed, Preferences::SPEEDS),
            ("sensitivity", sensitivity, Preferences::SENSITIVITIES),
            ("fov", fov, Preferences::FOVS),
        ] {
            ensure!(range.contains(&value), "{name} is {value}, and must be from {} to {}", range.start(), range.end());
        }
        for (action, keys) in settings.keys.iter().filter(|(_, keys)| !keys.eq_ignore_ascii_case(NO_KEY)) {
            keys.parse::<Chord>().map_err(|cause| anyhow::anyhow!("the key of {action}: {cause}"))?;
        }
        Ok(settings)
    }
}

/// Rewrites a stored filter that does not parse as a query, such as `name:crate (big)`, by quoting it as a name.
fn quote_odd_names(view: &mut String) {
    let Some(mut words) = shlex::split(view) else { return };
    let is_filter = |word: &String| matches!(word.split('=').next(), Some("--hide" | "--isolate"));
    let Some(index) = words.iter().position(is_filter) else { return };
    let word = words.remove(index);
    let (option, text) = match word.split_once('=') {
        Some((option, text)) => (option, text.to_owned()),
        None if index < words.len() => (word.as_str(), words.remove(index)),
        None => return,
    };
    let alternative = |part: &str| part.parse().unwrap_or_else(|_| Query::literal(part));
    if text.parse::<Query>().is_err()
        && let Some(query) = Query::any_of(text.split(" or ").map(alternative).collect())
    {
        words.insert(index, format!("{option}={query}"));
        *view = words.iter().map(|word| Shell::Posix.quoted(word)).collect::<Vec<_>>().join(" ");
    }
}

/// Decodes the file. Notepad saves as UTF-8 with or without a byte order mark, as UTF-16 with one, or in the ANSI code
/// page.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let unmarked = if std::str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    let (text, encoding, is_malformed) = unmarked.decode(bytes);
    ensure!(!is_malformed, "it is not valid {}", encoding.name());
    Ok(text.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A settings file as the first release wrote it. Every later release must read it whole.
    const VERSION_1: &str = include_str!("../../tests/data/settings-v1.toml");

    #[test]
    fn version_1_opens_whole() {
        let settings = Settings::parse(VERSION_1).unwrap();
        assert_eq!(settings.recent, ["C:\\Oni\\GameDataFolder"]);
        assert_eq!(
            settings.preferences,
            Preferences { speed: 2.0, sensitivity: 0.5, invert_look: true, fov: 60.0, lock_pointer: true }
        );
        assert!(settings.layout == WindowLayout::default() && settings.keys.is_empty());
        let memory = &settings.levels["built-in"];
        assert_eq!(memory.last_view.as_deref(), Some("--camera 1,18,3,90,0 --show ghost"));
        assert_eq!(memory.bookmarks["Café door"], "--camera 0,18,-100,0,0");
    }

    #[test]
    fn version_1_keeps_filters_that_are_bare_names() {
        let settings = Settings::parse(include_str!("../../tests/data/settings-v1-filters.toml")).unwrap();
        let filter = |view: &String| {
            let options = crate::view::options::ViewOptions::from_text(view).unwrap();
            options.resolve(&Default::default()).display.filter.unwrap().query.to_string()
        };
        let memory = &settings.levels["built-in"];
        let filters: Vec<String> = memory.last_view.iter().chain(memory.bookmarks.values()).map(filter).collect();
        assert_eq!(filters, ["name:'crate (big)'", "'rig:arm' or thing:3", "kind:door and not id:2"]);
    }

    #[test]
    fn version_1_keeps_unsaved_paths_and_the_bookmarks_of_dropped_files() {
        let settings = Settings::parse(include_str!("../../tests/data/settings-v1-browser.toml")).unwrap();
        let key = LevelKey { name: "level9 (works)".into(), dropped_as: Some("level9_Final.dat".into()) };
        assert_eq!(Vec::from_iter(settings.bookmarks(&key).map(|bookmark| bookmark.name)), ["porch", "gate", "lift"]);
        assert_eq!(settings.last_view(&key), Some("--camera 1,18,3,90,0"));
        let text = settings.levels[&key.name].unsaved_paths.values().next().unwrap();
        assert_eq!(crate::view::path::CameraPath::parse(text.as_bytes()).unwrap().last_tick(), 120);
    }

    #[test]
    fn it_reads_the_same_from_notepad() {
        let windows = VERSION_1.replace('\n', "\r\n");
        let marked = format!("\u{feff}{windows}");
        let encodings = [
            marked.clone().into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            windows.chars().map(|c| c as u8).collect(),
        ];
        for bytes in encodings {
            assert_eq!(Settings::parse(&decode(&bytes).unwrap()).unwrap(), Settings::parse(VERSION_1).unwrap());
        }
    }
}
