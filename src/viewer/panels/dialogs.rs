//! The list of keys, and the question for a path.

use egui::{Align2, Context, Grid, RichText, Window};

use super::{Form, theme, widgets};
use crate::viewer::request::{Browse, Request};

use crate::viewer::actions::ACTIONS;

#[derive(Default)]
pub struct Dialogs {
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

    pub fn show(&mut self, ui: &Context, form: &mut Form) {
        let mut shows_help = form.workbench.shows_help;
        centred("Keys and mouse").open(&mut shows_help).show(ui, |ui| {
            Grid::new("keys").spacing([24.0, 6.0]).show(ui, |ui| {
                for action in ACTIONS.iter().filter(|action| !action.keys.is_empty()) {
                    ui.label(RichText::new(action.keys).color(theme::ACCENT));
                    ui.label(action.label);
                    ui.end_row();
                }
            });
        });
        if shows_help != form.workbench.shows_help {
            form.ask(Request::ToggleHelp);
        }
        self.question.take_if(|question| !question.show(ui, form));
    }
}

impl PathQuestion {
    /// Whether it is still open.
    fn show(&mut self, ui: &Context, form: &mut Form) -> bool {
        let (title, action, browsers): (_, _, &[_]) = match self.purpose {
            Browse::LevelFile | Browse::LevelFolder => (
                "Open a level",
                "Load",
                &[("Choose a file…", Browse::LevelFile), ("Choose a folder…", Browse::LevelFolder)],
            ),
            Browse::Baseline => ("Compare with an older build", "Load", &[("Choose a file…", Browse::Baseline)]),
            purpose @ Browse::Export(_) => ("Export into a folder", "Export", &[("Choose a folder…", purpose)]),
        };
        let (mut is_open, asked_before) = (true, form.requests.len());
        centred(title).open(&mut is_open).default_width(460.0).show(ui, |ui| {
            if let Some(path) = widgets::prompt(ui, &mut self.typed, "Type a path", action) {
                // Explorer's "Copy as path" adds quotes.
                form.ask(self.purpose.request(path.trim_matches('"').into()));
            }
            ui.horizontal(|ui| {
                browsers.iter().for_each(|&(label, purpose)| _ = form.button(ui, label, Request::Browse(purpose)))
            });
        });
        is_open && form.requests.len() == asked_before
    }
}
