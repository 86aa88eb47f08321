//! Messages that show over the picture.

use web_time::{Duration, Instant};

use crate::support::text::printable;

const LIFETIME: Duration = Duration::from_secs(6);
const MOST: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Info,
    Warning,
    /// Stays until it is dismissed.
    Error,
}

pub struct Notice {
    pub tone: Tone,
    pub text: String,
    posted: Instant,
    trouble: Option<Trouble>,
}

/// What an error is about, if it can be seen to end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trouble {
    Load,
    Settings,
}

pub struct Notices {
    pub shown: Vec<Notice>,
    report: fn(&str),
}

impl Notices {
    pub fn new(report: fn(&str)) -> Self {
        Self { shown: Vec::new(), report }
    }

    pub fn post(&mut self, tone: Tone, text: impl AsRef<str>) {
        let text = printable(text.as_ref());
        (self.report)(&match tone {
            Tone::Info => text.clone(),
            Tone::Warning => format!("warning: {text}"),
            Tone::Error => format!("error: {text}"),
        });
        self.shown.retain(|notice| notice.text != text);
        if self.shown.len() == MOST {
            self.shown.remove(self.shown.iter().position(|notice| notice.tone != Tone::Error).unwrap_or(0));
        }
        self.shown.push(Notice { tone, text, posted: Instant::now(), trouble: None });
    }

    /// Shows the error, if it is one.
    pub fn accept<T>(&mut self, result: anyhow::Result<T>) -> Option<T> {
        result.inspect_err(|error| self.post(Tone::Error, format!("{error:#}"))).ok()
    }

    /// It takes the place of the last error about the same.
    pub fn post_trouble(&mut self, trouble: Trouble, error: &anyhow::Error) {
        self.end_trouble(trouble);
        self.post(Tone::Error, format!("{error:#}"));
        if let Some(notice) = self.shown.last_mut() {
            notice.trouble = Some(trouble);
        }
    }

    pub fn end_trouble(&mut self, trouble: Trouble) {
        self.shown.retain(|notice| notice.trouble != Some(trouble));
    }

    /// For when the user asks for a load, and so has moved on from what failed before.
    pub fn start_afresh(&mut self) {
        self.shown.retain(|notice| notice.tone != Tone::Error || notice.trouble == Some(Trouble::Settings));
    }

    pub fn dismiss(&mut self, index: usize) {
        if index < self.shown.len() {
            self.shown.remove(index);
        }
    }

    pub fn expire(&mut self, ui: &egui::Context) {
        self.shown.retain(|notice| notice.tone == Tone::Error || notice.posted.elapsed() < LIFETIME);
        for notice in self.shown.iter().filter(|notice| notice.tone != Tone::Error) {
            ui.request_repaint_after(LIFETIME.saturating_sub(notice.posted.elapsed()));
        }
    }
}
