//! Messages that show over the picture.

use web_time::{Duration, Instant};

use crate::support::text::printable;

const LIFETIME: Duration = Duration::from_secs(6);
const MOST_SHOWN: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeLevel {
    Info,
    Warning,
    /// An error stays until it is dismissed.
    Error,
}

pub struct Notice {
    pub tone: NoticeLevel,
    pub text: String,
    posted: Instant,
    source: Option<ErrorSource>,
}

/// What an error is about. A later success of the same thing takes the error down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ErrorSource {
    Load,
    Settings,
    Edits,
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
        if self.shown.len() == MOST_SHOWN {
            self.shown.remove(self.shown.iter().position(|notice| notice.tone != NoticeLevel::Error).unwrap_or(0));
        }
        self.shown.push(Notice { tone, text, posted: Instant::now(), source: None });
    }

    /// Shows the first few of a load's warnings, since the later ones often follow from them.
    pub fn post_warnings(&mut self, warnings: &[String]) {
        let shown = if warnings.len() > MOST_SHOWN { MOST_SHOWN - 1 } else { warnings.len() };
        for warning in &warnings[..shown] {
            self.post(NoticeLevel::Warning, warning);
        }
        for warning in &warnings[shown..] {
            (self.report)(&format!("warning: {}", printable(warning)));
        }
        if shown < warnings.len() {
            let words = format!("{} more warnings. Check the level to see what is missing.", warnings.len() - shown);
            self.post(NoticeLevel::Info, words);
        }
    }

    /// Returns the value of a result, or shows its error.
    pub fn accept<T>(&mut self, result: anyhow::Result<T>) -> Option<T> {
        if let Err(error) = &result {
            self.post(NoticeLevel::Error, format!("{error:#}"));
        }
        result.ok()
    }

    /// Shows an error in place of the last one from the same source.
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

    /// Takes down old errors when the user asks for a load. An error about storing stays, since it still holds.
    pub fn start_afresh(&mut self) {
        let still_holds = |notice: &Notice| matches!(notice.source, Some(ErrorSource::Settings | ErrorSource::Edits));
        self.shown.retain(|notice| notice.tone != NoticeLevel::Error || still_holds(notice));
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
