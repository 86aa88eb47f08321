//! What the window remembers, in one TOML file. docs/settings.md describes it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::scene::Camera;
use crate::support::files::StagedFile;

const VERSION: i64 = 1;
const MOST_RECENT: usize = 10;

pub fn settings_path() -> Option<PathBuf> {
    Some(directories::ProjectDirs::from("", "", "gunkview")?.config_dir().join("settings.toml"))
}

/// Each table keeps the keys that it does not know, so that saving loses nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: i64,
    pub recent: Vec<String>,
    pub preferences: Preferences,
    /// By the path of the level's file.
    pub levels: BTreeMap<String, LevelMemory>,
    #[serde(flatten)]
    unknown: toml::Table,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// Multiplies the speed that suits the scene.
    pub speed: f64,
    pub sensitivity: f64,
    pub invert_look: bool,
    pub fov: f64,
    #[serde(flatten)]
    unknown: toml::Table,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LevelMemory {
    /// As command-line options.
    pub last_view: Option<String>,
    /// Names to views.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub bookmarks: BTreeMap<String, String>,
    #[serde(flatten)]
    unknown: toml::Table,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            recent: Vec::new(),
            preferences: Preferences::default(),
            levels: BTreeMap::new(),
            unknown: toml::Table::new(),
        }
    }
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            speed: 1.0,
            sensitivity: 1.0,
            invert_look: false,
            fov: Camera::GAME_FOV.into(),
            unknown: toml::Table::new(),
        }
    }
}

impl Preferences {
    pub const SPEEDS: RangeInclusive<f64> = 0.02..=50.0;
    pub const SENSITIVITIES: RangeInclusive<f64> = 0.1..=10.0;
    pub const FOVS: RangeInclusive<f64> = 1.0..=170.0;
}

impl Settings {
    fn parse(bytes: &[u8]) -> Result<Self> {
        let text = decode(bytes)?;
        let one_line = |error: toml::de::Error| {
            let line =
                error.span().map_or(1, |span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1);
            anyhow::anyhow!("line {line}: {}", error.message())
        };
        // A later version may have another shape, so the version is looked at first.
        let version = text.parse::<toml::Table>().map_err(one_line)?.get("version").and_then(toml::Value::as_integer);
        if let Some(version) = version.filter(|&version| version != VERSION) {
            bail!("it has version {version}, and this gunkview knows version {VERSION}");
        }
        let settings: Self = toml::from_str(&text).map_err(one_line)?;
        let Preferences { speed, sensitivity, fov, .. } = settings.preferences;
        for (name, value, range) in [
            ("speed", speed, Preferences::SPEEDS),
            ("sensitivity", sensitivity, Preferences::SENSITIVITIES),
            ("fov", fov, Preferences::FOVS),
        ] {
            ensure!(range.contains(&value), "{name} is {value}, and must be from {} to {}", range.start(), range.end());
        }
        Ok(settings)
    }

    fn read(path: &Path) -> Result<Self> {
        let settings = if path.try_exists().unwrap_or(true) {
            Self::parse(&crate::formats::read_file(path)?)
        } else {
            Ok(Self::default())
        };
        settings.with_context(|| {
            format!("cannot read the settings in {}, so the file is left as it is and nothing is saved", path.display())
        })
    }

    pub fn note_recent(&mut self, path: &str) {
        self.recent.retain(|other| other != path);
        self.recent.insert(0, path.into());
        self.recent.truncate(MOST_RECENT);
    }
}

/// Notepad saves as UTF-8 with or without a mark, as marked UTF-16 either way round, or in the ANSI code page.
fn decode(bytes: &[u8]) -> Result<String> {
    let unmarked = if std::str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    let (text, encoding, is_malformed) = unmarked.decode(bytes);
    ensure!(!is_malformed, "it is not valid {}", encoding.name());
    Ok(text.into_owned())
}

#[derive(Default)]
pub struct Store {
    /// Without one, settings last until the window closes.
    path: Option<PathBuf>,
    pub settings: Settings,
}

impl Store {
    pub fn open(path: Option<PathBuf>) -> Result<Self> {
        Ok(Self { settings: path.as_deref().map(Settings::read).transpose()?.unwrap_or_default(), path })
    }

    /// Applies `change` here and to the file as it is now, which an editor or another window may have changed.
    /// After a failure, later changes stay in memory.
    pub fn update(&mut self, change: impl Fn(&mut Settings)) -> Result<()> {
        change(&mut self.settings);
        let Some(path) = self.path.take() else { return Ok(()) };
        let before = Settings::read(&path)?;
        let mut after = before.clone();
        change(&mut after);
        if after != before {
            // Renaming onto a link would replace the link.
            let destination = path.canonicalize().unwrap_or_else(|_| path.clone());
            StagedFile::bytes(&destination, toml::to_string_pretty(&after)?.as_bytes())?.commit()?;
        }
        (self.settings.recent, self.settings.levels, self.path) = (after.recent, after.levels, Some(path));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As the first release wrote it. Every later release must read it whole.
    const VERSION_1: &str = include_str!("../../tests/data/settings-v1.toml");

    #[test]
    fn version_1_opens_whole() {
        let settings = Settings::parse(VERSION_1.as_bytes()).unwrap();
        assert_eq!(settings.recent, ["C:\\Oni\\GameDataFolder"]);
        let Preferences { speed, sensitivity, invert_look, fov, .. } = settings.preferences;
        assert_eq!((speed, sensitivity, invert_look, fov), (2.0, 0.5, true, 60.0));
        let memory = &settings.levels["built-in"];
        assert_eq!(memory.last_view.as_deref(), Some("--camera 1,18,3,90,0 --show ghost"));
        assert_eq!(memory.bookmarks["Café door"], "--camera 0,18,-100,0,0");
    }

    #[test]
    fn it_reads_the_same_from_notepad() {
        let windows = VERSION_1.replace('\n', "\r\n");
        let marked = format!("\u{feff}{windows}");
        let forms = [
            marked.clone().into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            windows.chars().map(|c| c as u8).collect(),
        ];
        for form in forms {
            assert_eq!(Settings::parse(&form).unwrap(), Settings::parse(VERSION_1.as_bytes()).unwrap());
        }
    }

    #[test]
    fn a_file_that_cannot_be_read_is_reported_and_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        for (content, cause) in
            [("version = 1\nrecent = [", "line 2"), ("version = 9", "version 9"), ("[preferences]\nfov = nan", "fov")]
        {
            let _ = std::fs::remove_file(&path);
            let mut opened_earlier = Store::open(Some(path.clone())).unwrap();
            std::fs::write(&path, content).unwrap();
            let message = format!("{:#}", Store::open(Some(path.clone())).err().unwrap());
            assert!(message.contains("settings.toml") && message.contains(cause), "{message}");
            assert!(opened_earlier.update(|settings| settings.note_recent("x")).is_err());
            assert_eq!(std::fs::read_to_string(&path).unwrap(), content);
        }
    }

    #[test]
    fn saving_keeps_what_others_wrote() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        let mut store = Store::open(Some(path.clone())).unwrap();
        std::fs::write(&path, format!("my_note = 'keep'\n{VERSION_1}")).unwrap();
        store.update(|settings| settings.note_recent("new")).unwrap();
        let saved = Settings::read(&path).unwrap();
        assert_eq!((saved.recent.len(), saved.levels["built-in"].bookmarks.len()), (2, 1));
        assert_eq!(saved.unknown["my_note"].as_str(), Some("keep"));
    }
}
