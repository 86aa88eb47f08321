//! Messages that show over the picture.

use web_time::{Duration, Instant};

use crate::support::text::printable;

const LIFETIME: Duration = Duration::from_secs(6);
const MOST: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeLevel {
    Info,
    Warning,
    /// Stays until it is dismissed.
    Error,
}

pub struct Notice {
    pub tone: NoticeLevel,
    pub text: String,
    posted: Instant,
    source: Option<ErrorSource>,
}

/// What an error is about, if it can be seen to end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ErrorSource {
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

    pub fn post(&mut self, tone: NoticeLevel, text: impl AsRef<str>) {
        let text = printable(text.as_ref());
        (self.report)(&match tone {
            NoticeLevel::Info => text.clone(),
            NoticeLevel::Warning => format!("warning: {text}"),
            NoticeLevel::Error => format!("error: {text}"),
        });
        self.shown.retain(|notice| notice.text != text);
        if self.shown.len() == MOST {
            self.shown.remove(self.shown.iter().position(|notice| notice.tone != NoticeLevel::Error).unwrap_or(0));
        }
        self.shown.push(Notice { tone, text, posted: Instant::now(), source: None });
    }

    /// Shows the error, if it is one.
    pub fn accept<T>(&mut self, result: anyhow::Result<T>) -> Option<T> {
        result.inspect_err(|error| self.post(NoticeLevel::Error, format!("{error:#}"))).ok()
    }

    /// It takes the place of the last error about the same.
    pub fn post_error(&mut self, source: ErrorSource, error: &anyhow::Error) {
        self.end_error(source);
        self.post(NoticeLevel::Error, format!("{error:#}"));
        if let Some(notice) = self.shown.last_mut() {
            notice.source = Some(source);
        }
    }

    pub fn end_error(&mut self, source: ErrorSource) {
        self.shown.retain(|notice| notice.source != Some(source));
    }

    /// For when the user asks for a load, and so has moved on from what failed before.
    pub fn start_afresh(&mut self) {
        self.shown.retain(|notice| notice.tone != NoticeLevel::Error || notice.source == Some(ErrorSource::Settings));
    }

    pub fn dismiss(&mut self, index: usize) {
        if index < self.shown.len() {
            self.shown.remove(index);
        }
    }

    pub fn expire(&mut self, ui: &egui::Context) {
        self.shown.retain(|notice| notice.tone == NoticeLevel::Error || notice.posted.elapsed() < LIFETIME);
        for notice in self.shown.iter().filter(|notice| notice.tone != NoticeLevel::Error) {
            ui.request_repaint_after(LIFETIME.saturating_sub(notice.posted.elapsed()));
        }
    }
}
