//! What the window remembers, as one TOML file holds it. docs/settings.md describes it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use crate::scene::Camera;

pub const VERSION: i64 = 1;

pub fn settings_path() -> Option<PathBuf> {
    Some(directories::ProjectDirs::from("", "", "gunkview")?.config_dir().join("settings.toml"))
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub recent: Vec<String>,
    pub preferences: Preferences,
    /// By the path of the level's file.
    pub levels: BTreeMap<String, LevelMemory>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// Multiplies the speed that suits the world.
    pub speed: f64,
    pub sensitivity: f64,
    pub invert_look: bool,
    pub fov: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct LevelMemory {
    /// As command-line options.
    pub last_view: Option<String>,
    /// Names to views.
    pub bookmarks: BTreeMap<String, String>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { speed: 1.0, sensitivity: 1.0, invert_look: false, fov: Camera::GAME_FOV.into() }
    }
}

impl Preferences {
    pub const SPEEDS: RangeInclusive<f64> = 0.02..=50.0;
    pub const SENSITIVITIES: RangeInclusive<f64> = 0.1..=10.0;
    pub const FOVS: RangeInclusive<f64> = 1.0..=170.0;
}

impl Settings {
    pub fn parse(text: &str) -> Result<Self> {
        let one_line = |error: toml::de::Error| {
            let line =
                error.span().map_or(1, |span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1);
            anyhow::anyhow!("line {line}: {}", error.message())
        };
        // A later version may have another shape, so the version is looked at first.
        let table = text.parse::<toml::Table>().map_err(one_line)?;
        if let Some(version) = table.get("version").filter(|version| version.as_integer() != Some(VERSION)) {
            bail!("it has version {version}, and this gunkview knows version {VERSION}");
        }
        let settings: Self = toml::from_str(text).map_err(one_line)?;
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
}

/// Notepad saves as UTF-8 with or without a mark, as marked UTF-16 either way round, or in the ANSI code page.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let unmarked = if std::str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    let (text, encoding, is_malformed) = unmarked.decode(bytes);
    ensure!(!is_malformed, "it is not valid {}", encoding.name());
    Ok(text.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As the first release wrote it. Every later release must read it whole.
    const VERSION_1: &str = include_str!("../../tests/data/settings-v1.toml");

    #[test]
    fn version_1_opens_whole() {
        let settings = Settings::parse(VERSION_1).unwrap();
        assert_eq!(settings.recent, ["C:\\Oni\\GameDataFolder"]);
        assert_eq!(settings.preferences, Preferences { speed: 2.0, sensitivity: 0.5, invert_look: true, fov: 60.0 });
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
            assert_eq!(Settings::parse(&decode(&form).unwrap()).unwrap(), Settings::parse(VERSION_1).unwrap());
        }
    }
}
