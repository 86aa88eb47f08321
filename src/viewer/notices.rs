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
}

pub struct Notices {
    pub shown: Vec<Notice>,
    load_failure: Option<String>,
    report: fn(&str),
}

impl Notices {
    pub fn new(report: fn(&str)) -> Self {
        Self { shown: Vec::new(), load_failure: None, report }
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
        self.shown.push(Notice { tone, text, posted: Instant::now() });
    }

    /// Shows the error, if it is one.
    pub fn accept<T>(&mut self, result: anyhow::Result<T>) -> Option<T> {
        result.inspect_err(|error| self.post(Tone::Error, format!("{error:#}"))).ok()
    }

    /// Unlike other errors, it goes away when a level loads.
    pub fn post_load_failure(&mut self, error: &anyhow::Error) {
        self.clear_load_failure();
        self.post(Tone::Error, format!("{error:#}"));
        self.load_failure = self.shown.last().map(|notice| notice.text.clone());
    }

    pub fn clear_load_failure(&mut self) {
        let text = self.load_failure.take();
        self.shown.retain(|notice| Some(&notice.text) != text.as_ref());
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
