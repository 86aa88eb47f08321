//! The list of keys, and the question for a path.

use egui::{Align2, Context, Grid, RichText, Window};

use super::{Desk, theme, widgets};
use crate::viewer::workbench::{Browse, Request};

const KEYS: [[&str; 2]; 13] = [
    ["W A S D", "Fly"],
    ["E, Q", "Up, down; in a plan, move the cut"],
    ["Shift, Ctrl", "Fast, slow"],
    ["Wheel", "Set the speed; in a plan, zoom"],
    ["Right-drag, arrows", "Look"],
    ["Click", "Select; again for what is behind"],
    ["Escape", "Select nothing"],
    ["F", "Frame the selection"],
    ["Home", "Frame the level"],
    ["Ctrl+C, Ctrl+V", "Copy the view, paste one"],
    ["F5", "Reload"],
    ["F12", "Save a screenshot"],
    ["F1", "This list"],
];

#[derive(Default)]
pub struct Dialogs {
    pub shows_help: bool,
    question: Option<PathQuestion>,
}

/// A path can always be typed, since not every desktop has a file dialog.
struct PathQuestion {
    purpose: Browse,
    typed: String,
}

fn centred(title: &str) -> Window<'_> {
    Window::new(title).collapsible(false).resizable(false).anchor(Align2::CENTER_CENTER, [0.0, 0.0])
}

impl Dialogs {
    pub fn ask_for_path(&mut self, purpose: Browse, suggestion: &str) {
        self.question = Some(PathQuestion { purpose, typed: suggestion.into() });
    }

    pub fn show(&mut self, ui: &Context, desk: &mut Desk) {
        centred("Keys and mouse").open(&mut self.shows_help).show(ui, |ui| {
            Grid::new("keys").spacing([24.0, 6.0]).show(ui, |ui| {
                for [keys, action] in KEYS {
                    ui.label(RichText::new(keys).color(theme::ACCENT));
                    ui.label(action);
                    ui.end_row();
                }
            });
        });
        self.question.take_if(|question| !question.show(ui, desk));
    }
}

impl PathQuestion {
    /// Whether it is still open.
    fn show(&mut self, ui: &Context, desk: &mut Desk) -> bool {
        let (title, action, browsers): (_, _, &[_]) = match self.purpose {
            Browse::LevelFile | Browse::LevelFolder => (
                "Open a level",
                "Load",
                &[("Choose a file…", Browse::LevelFile), ("Choose a folder…", Browse::LevelFolder)],
            ),
            Browse::Baseline => ("Compare with an older build", "Load", &[("Choose a file…", Browse::Baseline)]),
            purpose @ Browse::Export(_) => ("Export into a folder", "Export", &[("Choose a folder…", purpose)]),
        };
        let (mut is_open, asked_before) = (true, desk.requests.len());
        centred(title).open(&mut is_open).default_width(460.0).show(ui, |ui| {
            if let Some(path) = widgets::prompt(ui, &mut self.typed, "Type a path", action) {
                // Explorer's "Copy as path" adds quotes.
                desk.ask(self.purpose.request(path.trim_matches('"').into()));
            }
            ui.horizontal(|ui| {
                browsers.iter().for_each(|&(label, purpose)| _ = desk.button(ui, label, Request::Browse(purpose)))
            });
        });
        is_open && desk.requests.len() == asked_before
    }
}
