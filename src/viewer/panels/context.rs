//! What every panel is given for one frame: the workbench to read, and a place for its requests.

use egui::{Button, Response, RichText, Ui};

use super::screen::ScreenSize;
use super::{theme, widgets};
use crate::analysis::describe::InspectContext;
use crate::analysis::relations::{Relation, RelationTarget};
use crate::frame::FrameBuilder;
use crate::play::particles::Patience;
use crate::scene::{Item, World};
use crate::script::SourcePosition;
use crate::support::text::printable;
use crate::view::View;
use crate::viewer::actions::{self, Action, ActionEffect, PanelCommand};
use crate::viewer::editor::LevelEditor;
use crate::viewer::findings::{Answer, SurveyKind};
use crate::viewer::request::{Modes, Request, SelectRequest, SteerRequest, WorkRequest};
use crate::viewer::settings::{Preferences, WindowLayout};
use crate::viewer::undo::UndoDirection;
use crate::viewer::workbench::Workbench;

/// The panels' access to the workbench. Widgets edit the copies of the view, modes, preferences and layout, and each
/// copy that changed becomes a request.
pub struct PanelContext<'a> {
    pub workbench: &'a Workbench,
    pub screen: ScreenSize,
    pub view: View,
    pub modes: Modes,
    pub preferences: Preferences,
    pub layout: WindowLayout,
    pub requests: Vec<Request>,
    pub commands: Vec<PanelCommand>,
    /// The place that the script panel should open at.
    pub line_to_show: Option<SourcePosition>,
}

impl<'a> PanelContext<'a> {
    pub fn new(workbench: &'a Workbench, screen: ScreenSize) -> Self {
        let settings = workbench.store.settings();
        Self {
            workbench,
            screen,
            view: workbench.level.view.clone(),
            modes: workbench.modes(),
            preferences: settings.preferences,
            layout: settings.layout,
            requests: Vec::new(),
            commands: Vec::new(),
            line_to_show: None,
        }
    }

    /// Whether the user may have no keyboard. A touch screen is only known after its first touch, so a phone's size
    /// counts too.
    pub fn is_touch_screen(&self, ui: &Ui) -> bool {
        self.screen.is_phone() || ui.input(egui::InputState::has_touch_screen)
    }

    pub fn frames(&self) -> Option<&'a FrameBuilder> {
        self.workbench.level.document.as_ref().map(|document| document.frames())
    }

    /// The open level as the picture shows it.
    pub fn shown(&self) -> Option<InspectContext<'a>> {
        let context = InspectContext::new(self.world()?, self.workbench.simulation()?);
        Some(InspectContext { patience: Patience::OF_A_FRAME, ..context })
    }

    pub fn world(&self) -> Option<&'a World> {
        self.workbench.world().map(|world| &**world)
    }

    /// The level's editor, while Edit mode is on.
    pub fn editor(&self) -> Option<&'a LevelEditor> {
        self.workbench.editor()
    }

    pub fn ask(&mut self, request: impl Into<Request>) {
        self.requests.push(request.into());
    }

    pub fn button(&mut self, ui: &mut Ui, label: &str, request: impl Into<Request>) -> Response {
        let response = ui.button(label);
        if response.clicked() {
            self.ask(request);
        }
        response
    }

    pub fn perform(&mut self, action: &Action) {
        match &action.effect {
            ActionEffect::Ask(request) => self.ask(request.clone()),
            ActionEffect::Panels(command) => self.commands.push(*command),
            ActionEffect::Hold(_) => {}
        }
    }

    /// The label of an action's key, or an empty string if it has no key.
    pub fn keys_of(&self, ui: &egui::Context, action: &Action) -> String {
        action.chord(self.workbench.store.settings()).map(|chord| chord.label(ui)).unwrap_or_default()
    }

    /// Shows the named action as an icon button, if the action applies to the open level.
    pub fn icon(&mut self, ui: &mut Ui, name: &str, is_on: bool) {
        let action = actions::named(name);
        let side = if self.screen.is_phone() { widgets::FINGER_SIDE } else { widgets::ICON_SIDE };
        let keys = self.keys_of(ui.ctx(), action);
        if action.applies_to(self.world())
            && widgets::sized_icon_button(ui, action.icon, action.label, &keys, is_on, side).clicked()
        {
            self.perform(action);
        }
    }

    pub fn undo_and_redo(&mut self, ui: &mut Ui) {
        for (name, direction) in [("undo_edit", UndoDirection::Undo), ("redo_edit", UndoDirection::Redo)] {
            ui.add_enabled_ui(self.workbench.can_retrace(direction), |ui| self.icon(ui, name, false));
        }
    }

    /// Returns whether an answer still holds, and shows a warning if the level's setup has changed since it was found.
    pub fn is_current<T>(&self, ui: &mut Ui, answer: &Answer<T>) -> bool {
        let Some(change) = answer.setup.change_to(&self.workbench.setup()) else { return true };
        ui.colored_label(theme::WARNING, format!("This answer is old: {change} since."));
        false
    }

    /// Says where a survey stands, unless its answer holds: `unasked` before it has been asked for, or else that it is
    /// at work, or has stopped and can be run again.
    pub fn survey_status(&mut self, ui: &mut Ui, kind: SurveyKind, unasked: &str) {
        let tools = &self.workbench.level.tools;
        let Some(task) = tools.surveys.task(kind) else { return widgets::hint(ui, unasked) };
        let setup = self.workbench.setup();
        let [working, stopped] = match kind {
            _ if tools.found.holds(kind, &setup) => return,
            SurveyKind::Check => ["Checking…", "Not checked."],
            SurveyKind::Budget => ["Measuring…", "Not measured."],
            SurveyKind::Reach => ["Searching…", "Not searched."],
        };
        if tools.surveys.is_under_way(kind, &setup) {
            return widgets::hint(ui, working);
        }
        ui.horizontal(|ui| {
            ui.colored_label(theme::WARNING, stopped);
            self.button(ui, "Run again", WorkRequest::Run(task.clone()));
        });
    }

    /// Shows the button that asks for a survey, or once it is kept current, the one that ends that.
    pub fn survey_button(&mut self, ui: &mut Ui, kind: SurveyKind, action: &str) {
        if self.workbench.level.tools.surveys.task(kind).is_none() {
            return self.action(ui, action);
        }
        let clear = ui.button("Clear").on_hover_text("Drop this answer, which is otherwise kept current");
        // It takes the other button's place, so the second half of a double click on that lands here.
        if clear.clicked() && !clear.double_clicked() {
            self.ask(WorkRequest::GiveUp(kind));
        }
    }

    /// Shows the named action as a button with its label.
    pub fn action(&mut self, ui: &mut Ui, name: &str) {
        let action = actions::named(name);
        if ui.button(action.label).clicked() {
            self.perform(action);
        }
    }

    /// Shows an action as a line of a menu or of the palette. Returns whether it was chosen.
    pub fn entry(&mut self, ui: &mut Ui, action: &Action, is_marked: bool) -> bool {
        let keys = if self.screen.is_phone() { String::new() } else { self.keys_of(ui.ctx(), action) };
        let button = Button::selectable(is_marked, action.label).shortcut_text(keys);
        let is_chosen = ui.add(button.min_size(egui::vec2(ui.available_width().min(520.0), 0.0))).clicked();
        if is_chosen {
            self.perform(action);
        }
        is_chosen
    }

    pub fn fly_to(&mut self, item: Item) {
        self.ask(SelectRequest::Only(item));
        self.ask(SteerRequest::FrameSelection);
    }

    /// Shows a list row that selects an item. Shift or Ctrl adds it to the selection, and a double click flies to it.
    pub fn item_row(&mut self, ui: &mut Ui, item: Item, text: RichText, detail: &str) {
        let row = widgets::row(ui, self.workbench.level.selection.items.contains(&item), text, detail);
        if row.double_clicked() {
            self.fly_to(item);
        } else if row.clicked() {
            let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command);
            self.ask(if adds { SelectRequest::Toggle(item) } else { SelectRequest::Only(item) });
        }
    }

    /// Shows a relation as a link to its item or its line of script.
    pub fn link(&mut self, ui: &mut Ui, relation: &Relation) {
        let text = RichText::new(printable(&relation.words)).color(if relation.to.is_some() {
            theme::LINK
        } else {
            theme::MUTED
        });
        if ui.add(Button::new(text).frame(false).wrap()).on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            match relation.to {
                Some(RelationTarget::Item(item)) => self.fly_to(item),
                Some(RelationTarget::Line(place)) => self.line_to_show = Some(place),
                None => {}
            }
        }
    }

    pub fn into_requests(self) -> Vec<Request> {
        let Self { workbench, view, modes, preferences, layout, requests, .. } = self;
        let settings = workbench.store.settings();
        let edits = [
            (view != workbench.level.view).then(|| Request::SetView(view.into())),
            (modes != workbench.modes()).then_some(Request::SetModes(modes)),
            (preferences != settings.preferences).then_some(Request::SetPreferences(preferences)),
            (layout != settings.layout).then_some(Request::SetLayout(layout)),
        ];
        edits.into_iter().flatten().chain(requests).collect()
    }
}
