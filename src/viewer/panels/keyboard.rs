//! Turns key presses into actions.

use egui::{Event, Key};

use crate::viewer::actions::{ACTIONS, Action, ActionEffect, PanelCommand};
use crate::viewer::camera::fly::Control;
use crate::viewer::chord::Chord;
use crate::viewer::editor::EditTool;
use crate::viewer::platform;
use crate::viewer::request::{EditRequest, PlaceRequest, Request};
use crate::viewer::workbench::Workbench;

/// Carries out the actions of this frame's keys, and returns the commands that the panels must carry out themselves.
pub fn take(
    ui: &egui::Context,
    workbench: &mut Workbench,
    is_occupied: bool,
    rebinding: &mut Option<&'static str>,
) -> Vec<PanelCommand> {
    let (events, modifiers) = ui.input(|input| (input.events.clone(), input.modifiers));
    workbench.level.controller.fly.hold(Control::Fast, modifiers.shift);
    workbench.level.controller.fly.hold(Control::Slow, modifiers.ctrl && platform::OWNS_SHORTCUTS);

    let mut commands = Vec::new();
    for event in events {
        let Event::Key { key, physical_key, pressed, repeat: false, modifiers } = event else { continue };
        let chord = Chord::of(key, physical_key, modifiers);
        let place = Chord::plain(physical_key.unwrap_or(key));
        let is_modifier = ["Shift", "Control", "Alt", "Super"].iter().any(|name| key.name().starts_with(name));
        if !pressed {
            // A release always counts, or the key would stick.
            let controls: Vec<Control> = bound_to(workbench, place).filter_map(control_of).collect();
            for control in controls {
                workbench.level.controller.fly.release(control);
            }
        } else if let Some(action) = rebinding.take_if(|_| !is_modifier) {
            let is_held = control_of(crate::viewer::actions::named(action)).is_some();
            match key {
                Key::Escape => {}
                Key::Delete => workbench.apply(Request::Bind { action, chord: None }),
                _ => workbench.apply(Request::Bind { action, chord: Some(if is_held { place } else { chord }) }),
            }
        } else if let Some(request) = request_to_tool(workbench, chord).filter(|_| !is_occupied) {
            // A button that has the focus would take Enter too.
            ui.input_mut(|input| input.consume_key(modifiers, key));
            workbench.apply(request.into());
        } else if !is_occupied || chord.is_free_while_typing() {
            match action_for_key(workbench, chord, place).map(|action| &action.effect) {
                Some(ActionEffect::Hold(control)) => workbench.level.controller.fly.press(*control),
                Some(ActionEffect::Ask(request)) => workbench.apply(request.clone()),
                Some(ActionEffect::Panels(command)) => {
                    // Without this, the shortcut's letter would be typed into the field that the command opens.
                    ui.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Text(_))));
                    commands.push(*command);
                }
                None => {}
            }
        }
    }
    commands
}

/// A tool that adds things comes before the actions that have the same keys.
fn request_to_tool(workbench: &Workbench, chord: Chord) -> Option<PlaceRequest> {
    let is_patrol = matches!(workbench.adding_tool()?, EditTool::Patrol(_));
    match chord.key {
        Key::Escape => Some(PlaceRequest::Finish),
        Key::Enter if is_patrol && !chord.alt => Some(PlaceRequest::Finish),
        Key::Backspace if is_patrol => Some(PlaceRequest::TakeBackPoint),
        _ => None,
    }
}

fn control_of(action: &Action) -> Option<Control> {
    if let ActionEffect::Hold(control) = action.effect { Some(control) } else { None }
}

fn bound_to(workbench: &Workbench, chord: Chord) -> impl Iterator<Item = &'static Action> {
    ACTIONS.iter().filter(move |action| action.chord(workbench.store.settings()) == Some(chord))
}

/// Finds the action for a key press. Shift and Ctrl also set the speed, so in flight a key means what it does without
/// them. At rest, a chord that has no action falls back on its plain key: with Shift for any action, but with Ctrl or
/// Alt only for a movement.
fn action_for_key(workbench: &Workbench, chord: Chord, place: Chord) -> Option<&'static Action> {
    let is_walking = workbench.level.controller.walk().is_some();
    let can_duplicate = workbench.editor().is_some() && !workbench.level.selection.is_empty();
    let is_usable = |action: &&Action| {
        action.applies_to(workbench.world().map(|world| &**world))
            // Otherwise Ctrl+D is a slow move to the right.
            && (can_duplicate || action.effect != ActionEffect::Ask(EditRequest::Duplicate.into()))
            && (is_walking || control_of(action) != Some(Control::Jump))
    };
    let is_the_browsers = chord.command && !platform::OWNS_SHORTCUTS;
    let is_in_flight = workbench.level.controller.fly.is_steered() && !chord.alt;
    let may_fall_back =
        |action: &&Action| is_in_flight || control_of(action).is_some() || !(chord.command || chord.alt);
    let plain = bound_to(workbench, place).filter(may_fall_back).find(is_usable).filter(|_| !is_the_browsers);
    let whole = bound_to(workbench, chord).find(is_usable);
    if is_in_flight { plain.or(whole.filter(|_| !(chord.shift || chord.command))) } else { whole.or(plain) }
}
