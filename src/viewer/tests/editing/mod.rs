//! Edit mode.

mod forms;
mod handles;
mod history;
mod keeping;
mod live;
mod other_games;
mod particles;
mod patrols;
mod placing;
mod scripts;

use super::*;
use crate::edit::{Edit, Records, Target};
use crate::formats::fields::Value;
use crate::viewer::request::EditRequest;

impl Window {
    /// Switches Edit mode on, and waits for the classes that it offers.
    fn start_editing(&mut self) {
        self.ask(EditRequest::ToggleMode);
        self.until(|workbench| is_idle(workbench) && !workbench.loader.is_busy());
    }

    pub(in crate::viewer::tests) fn commit(&mut self, edits: impl IntoIterator<Item = Edit>) {
        self.ask(EditRequest::commit("Test", edits));
        self.until(|workbench| !workbench.loader.is_busy());
    }

    fn records(&mut self) -> &Records {
        self.workbench().level.editor.as_ref().unwrap().records()
    }

    fn field(&mut self, target: &str, name: &str) -> Value {
        self.records().value(&target.parse::<Target>().unwrap(), name).unwrap()
    }
}
