//! What the user has typed, dragged and chosen, until it becomes edits.
//!
//! Each piece knows the subject that it is for. So it reaches that subject even if its control is never shown again.

use std::sync::Arc;

use egui::{Id, Key};

use super::subject::Subject;
use crate::edit::alter::{Address, Alteration};
use crate::edit::{Edit, Records};
use crate::formats::fields::{FieldKind, Refusal, Value};

#[derive(Clone)]
pub struct Change {
    pub subject: Arc<Subject>,
    pub address: Address,
    pub alteration: Alteration,
}

/// Text that has been typed into a control, and not yet stored.
pub struct Draft {
    pub control: Id,
    pub text: String,
    /// The control's text before the typing. It is `None` if the targets differ.
    pub original: Option<String>,
    pub change: Change,
    pub refusal: Option<Refusal>,
    pub state: DraftState,
}

#[derive(Clone, Copy, PartialEq)]
pub enum DraftState {
    /// Its control was shown in this frame.
    Shown,
    Unseen,
    /// The user left it and it could not be stored. It waits in its control to be mended.
    Refused,
}

/// A value that is being dragged.
struct Drag {
    change: Change,
    has_moved: bool,
    goes_on: bool,
}

#[derive(Default)]
pub struct Input {
    pub drafts: Vec<Draft>,
    pub chosen: Vec<Change>,
    drag: Option<Drag>,
}

/// What is to be done at the end of a frame.
#[derive(Default)]
pub struct Outcome {
    /// Each is a step of the history.
    pub finished: Vec<Change>,
    pub preview: Option<Change>,
    pub cancels_preview: bool,
}

impl Change {
    pub fn edits(&self, records: &Records) -> Vec<Edit> {
        self.alteration.edits(records, &self.subject.targets, &self.address)
    }

    pub fn title(&self) -> String {
        format!("Change {} of {}", self.address.field, self.subject.title)
    }

    /// Tries the change on the first of its targets.
    pub fn check(&self, records: &Records) -> Result<(), Refusal> {
        let edits = self.alteration.edits(records, &self.subject.targets[..1], &self.address);
        edits.iter().try_for_each(|edit| records.clone().apply(edit, None).map(drop))
    }
}

impl Input {
    pub fn draft(&self, control: Id) -> Option<&Draft> {
        self.drafts.iter().find(|draft| draft.control == control)
    }

    /// Gives a drag a new value, and keeps it going for this frame.
    pub fn drag_to(&mut self, change: Change) {
        self.drag = Some(Drag { change, has_moved: true, goes_on: true });
    }

    /// Keeps a drag going for this frame. One that is not kept going is committed.
    pub fn hold(&mut self) {
        if let Some(drag) = &mut self.drag {
            drag.goes_on = true;
        }
    }

    pub fn is_dragged(&self) -> bool {
        self.drag.is_some()
    }

    /// Ends the frame. Typing ends if its control has lost the focus or was not shown, or if `is_leaving`.
    pub fn finish(&mut self, ui: &egui::Context, is_leaving: bool) -> Outcome {
        let is_escape = ui.input(|input| input.key_pressed(Key::Escape));
        let mut outcome = Outcome::default();
        self.drafts.retain_mut(|draft| {
            let has_focus = ui.memory(|memory| memory.has_focus(draft.control));
            match draft.state {
                DraftState::Refused => return true,
                DraftState::Shown if has_focus && !is_leaving => {
                    draft.state = DraftState::Unseen;
                    return true;
                }
                _ if is_escape || draft.original.as_ref() == Some(&draft.text) => return false,
                _ => draft.state = DraftState::Refused,
            }
            // Text that cannot be stored is sent too, since the notice of its refusal is seen from anywhere.
            outcome.finished.push(draft.change.clone());
            draft.refusal.is_some()
        });
        // The typing comes first, since a click may move or remove the entry that it was for.
        outcome.finished.append(&mut self.chosen);
        match self.drag.take() {
            Some(_) if is_escape => {
                ui.stop_dragging();
                outcome.cancels_preview = true;
            }
            Some(drag) if drag.goes_on => {
                outcome.preview = drag.has_moved.then(|| drag.change.clone());
                self.drag = Some(Drag { has_moved: false, goes_on: false, ..drag });
            }
            Some(drag) => outcome.finished.push(drag.change),
            None => {}
        }
        outcome
    }
}

/// A value as it is typed, with every digit that it needs to be read back the same.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::Text(text) => text.clone(),
        Value::List(items) => Vec::from_iter(items.iter().map(text_of)).join(", "),
        other => other.to_string(),
    }
}

pub fn parse(kind: &FieldKind, text: &str) -> Result<Value, Refusal> {
    let value = Value::from(text);
    match kind {
        FieldKind::Integer(range) => value.to_integer(range.clone()).map(Value::from),
        FieldKind::Number => value.to_number().map(Value::from),
        FieldKind::Colour => value.to_colour().map(|rgba| Value::list(rgba.into_iter().take(value.items().len()))),
        FieldKind::Text { longest } => value.to_stored_text(*longest).map(|_| value.clone()),
        FieldKind::Choice([]) => Err(Refusal(format!("{value} is not in the list"))),
        FieldKind::Choice(names) => value.to_choice(names, u32::MAX).map(|number| Value::of_choice(number, names)),
        _ => Ok(value),
    }
}
