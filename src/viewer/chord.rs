//! A key with its modifiers, as the settings spell it: `Ctrl+Shift+P`.

use std::fmt;
use std::str::FromStr;

use egui::{Key, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    pub key: Key,
    /// The command key is Cmd on macOS, and Ctrl elsewhere.
    pub command: bool,
    pub alt: bool,
    pub shift: bool,
}

impl Chord {
    pub const fn plain(key: Key) -> Self {
        Self { key, command: false, alt: false, shift: false }
    }

    /// A plain key goes by its place on the keyboard, so that WASD is a cluster on any layout. A shortcut goes by its
    /// letter, as in other programs.
    pub fn of(letter: Key, place: Option<Key>, Modifiers { command, alt, shift, .. }: Modifiers) -> Self {
        Self { key: if command { letter } else { place.unwrap_or(letter) }, command, alt, shift }
    }

    /// Whether the chord still works while a text field has the focus, because the field has no use for it.
    pub fn is_free_while_typing(self) -> bool {
        (Key::F1..=Key::F12).contains(&self.key) || (self.command && matches!(self.key, Key::F | Key::O | Key::P))
    }

    /// Spells the chord as it is printed on the keys.
    pub fn label(self, ui: &egui::Context) -> String {
        let [command, alt] = if ui.os().is_mac() { ["Cmd+", "Option+"] } else { ["Ctrl+", "Alt+"] };
        let held = [(self.command, command), (self.alt, alt), (self.shift, "Shift+")];
        let cap = match self.key {
            Key::Escape => "Esc",
            Key::Quote => "'",
            // The fonts have no symbols for these.
            Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown => self.key.name(),
            key => key.symbol_or_name(),
        };
        held.into_iter().filter_map(|(is_held, name)| is_held.then_some(name)).chain([cap]).collect()
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let held = [(self.command, "Ctrl+"), (self.alt, "Alt+"), (self.shift, "Shift+")];
        for (is_held, name) in held {
            if is_held {
                f.write_str(name)?;
            }
        }
        f.write_str(self.key.name())
    }
}

impl FromStr for Chord {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.rsplit('+').map(str::trim);
        let name = parts.next().unwrap_or_default();
        let key =
            Key::from_name(name).or_else(|| Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name)));
        let mut chord = Self::plain(key.ok_or_else(|| format!("'{name}' is not a key"))?);
        for part in parts {
            match part.to_lowercase().as_str() {
                "ctrl" | "cmd" => chord.command = true,
                "alt" | "option" => chord.alt = true,
                "shift" => chord.shift = true,
                _ => return Err(format!("'{part}' is not Ctrl, Alt or Shift")),
            }
        }
        Ok(chord)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_chord_reads_back() {
        for (&key, held) in Key::ALL.iter().zip((0..8u8).cycle()) {
            let chord = Chord { key, command: held & 1 != 0, alt: held & 2 != 0, shift: held & 4 != 0 };
            assert_eq!(chord.to_string().parse(), Ok(chord));
        }
        assert_eq!(" cmd + SHIFT + pageup ".parse::<Chord>().unwrap().to_string(), "Ctrl+Shift+PageUp");
        assert_eq!("Hyper+Q".parse::<Chord>(), Err("'Hyper' is not Ctrl, Alt or Shift".into()));
    }

    #[test]
    fn macos_says_cmd() {
        let ui = egui::Context::default();
        ui.set_os(egui::os::OperatingSystem::Mac);
        assert_eq!("Ctrl+O".parse::<Chord>().unwrap().label(&ui), "Cmd+O");
    }
}
