//! What a verification found. It holds no path, and no name or other content of the game, so anyone can pass it on.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::particles::ParticleCensus;
use crate::support::system::advice;
use crate::support::text::{counted, grouped};

/// The most lines in one list, so that a report fits in a message. The JSON has them all.
const MOST_LISTED: usize = 25;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VerifyReport {
    /// Whether the files are those of the PC game's CD.
    pub retail: bool,
    pub levels: usize,
    pub save_points: usize,
    pub troubles: Vec<String>,
    pub particles: ParticleCensus,
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    pub expected: CheckedValue,
    /// The value that was found, or `None` if a file could not be hashed.
    pub got: Option<CheckedValue>,
    pub passed: bool,
    /// Whether the expected figure is too unsure to fail a copy by.
    pub advisory: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum CheckedValue {
    Count(usize),
    Hash(String),
}

impl CheckedValue {
    pub fn hash(crc: u32) -> Self {
        Self::Hash(format!("{crc:08x}"))
    }
}

impl fmt::Display for CheckedValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Count(count) => f.write_str(&grouped(*count)),
            Self::Hash(digits) => f.write_str(digits),
        }
    }
}

impl Check {
    pub fn new(name: String, expected: CheckedValue, got: Option<CheckedValue>) -> Self {
        Self { name, passed: got.as_ref() == Some(&expected), expected, got, advisory: false }
    }

    fn line(&self) -> String {
        let Self { name, expected, .. } = self;
        let got = self.got.as_ref().map_or("none".into(), CheckedValue::to_string);
        match self.passed {
            true => format!("{name}: {got}, as on the CD"),
            false if self.advisory => format!("{name}: {got}; the CD may have {expected}"),
            false => format!("{name}: {got}; the CD has {expected}"),
        }
    }
}

impl VerifyReport {
    /// Only the CD's own files can fail.
    pub fn has_failed(&self) -> bool {
        self.retail && self.checks.iter().any(|check| !check.passed && !check.advisory)
    }

    pub fn verdict(&self) -> &'static str {
        match (self.retail, self.has_failed()) {
            (false, _) => "These are not the files of the PC game's CD, so their figures differ from it.",
            (true, false) => "These are the files of the PC game's CD, and gunkview reads them as expected.",
            (true, true) => {
                "These seem to be the files of the PC game's CD, and some figures differ. Please pass this on."
            }
        }
    }

    pub fn lines(&self) -> Vec<String> {
        use std::env::consts::{ARCH, OS};
        let system = if OS.is_empty() { "a browser".into() } else { format!("{OS} {ARCH}") };
        let mut lines = vec![
            format!("gunkview {} on {system}", env!("CARGO_PKG_VERSION")),
            self.verdict().into(),
            format!("Tried {} at {}.", counted(self.levels, "level"), counted(self.save_points, "save point")),
        ];
        lines.extend(self.troubles.iter().take(MOST_LISTED).map(|trouble| format!("trouble: {trouble}")));
        lines.extend(left_out(self.troubles.len()));

        let (hashes, counts): (Vec<&Check>, Vec<&Check>) =
            self.checks.iter().partition(|check| matches!(check.expected, CheckedValue::Hash(_)));
        let differing: Vec<&Check> = counts.iter().copied().filter(|check| !check.passed).collect();
        lines.extend(hashes.into_iter().map(Check::line));
        lines.push(format!("{} of {} counts are as on the CD.", counts.len() - differing.len(), counts.len()));
        if self.retail {
            lines.extend(differing.iter().take(MOST_LISTED).map(|check| check.line()));
            lines.extend(left_out(differing.len()));
        }
        lines.push(self.particles.summary());
        lines.extend(self.particles.kind_lines().take(MOST_LISTED));
        lines.extend(left_out(self.particles.skipped_kinds.len()));
        lines
    }
}

fn left_out(count: usize) -> Option<String> {
    (count > MOST_LISTED).then(|| format!("and {} more{}", count - MOST_LISTED, advice(", which --json lists", "")))
}
