//! The keys and gestures, by topic. The keys are the user's own, from the table of actions.

use egui::{Label, RichText, Ui};

use super::{PanelContext, widgets};
use crate::viewer::actions::{self, ACTIONS};

const KEYS_WIDTH: f32 = 112.0;
const NARROWEST_COLUMN: f32 = 300.0;

enum Input {
    /// The names of actions whose keys share a row.
    Keys(&'static [&'static str]),
    Gesture(&'static str),
}

struct Topic {
    title: &'static str,
    rows: &'static [(Input, &'static str)],
}

use Input::{Gesture, Keys};

const TOUCH: Topic = Topic {
    title: "Touch",
    rows: &[
        (Gesture("Drag"), "Look; over a plan, pan"),
        (Gesture("Stick"), "Fly or walk"),
        (Gesture("Two fingers"), "Pan, and pinch to move closer"),
        (Gesture("Tap"), "Inspect; again for what is behind"),
        (Gesture("Double tap"), "Fly there"),
        (Gesture("Hold"), "Walk from there, hide, isolate"),
    ],
};

const TOPICS: [Topic; 8] = [
    Topic {
        title: "Move",
        rows: &[
            (Keys(&["forward", "left", "backward", "right"]), "Fly or walk"),
            (Keys(&["up", "down"]), "Up, down; move a plan's cut"),
            (Gesture("Shift"), "Fly fast; crouch when walking"),
            (either_input(Gesture("Ctrl"), Keys(&["slow"])), "Fly slowly"),
            (Gesture("Wheel"), "Set the speed; over a plan, zoom"),
            (Keys(&["jump"]), "Jump, when walking"),
            (Keys(&["break_glass"]), "Break glass, when walking"),
        ],
    },
    Topic {
        title: "Look",
        rows: &[
            (Gesture("Drag"), "Look, with either button"),
            (Keys(&["look_left", "look_right", "look_up", "look_down"]), "Look"),
            (Gesture("Alt+drag"), "Orbit what is under the cursor"),
            (Gesture("Middle-drag"), "Pan"),
            (Gesture("Alt+wheel"), "Move towards the cursor"),
        ],
    },
    Topic {
        title: "Edit",
        rows: &[
            (Keys(&["edit_mode"]), "Edit mode"),
            (Keys(&["duplicate", "delete"]), "Duplicate, delete"),
            (Gesture("Drag"), "Move the selection along the floor"),
            (Gesture("Ctrl+drag"), "Snap, or do not"),
            (Gesture("Right click"), "Cancel a drag, as Escape does"),
        ],
    },
    Topic {
        title: "Go somewhere",
        rows: &[
            (Gesture("Double click"), "Fly there"),
            (Keys(&["frame_selection", "frame_level"]), "Frame the selection, the level"),
            (Keys(&["go_back", "go_forward"]), "Go back, go forward"),
            (Keys(&["fly", "plan", "walk"]), "Fly, plan view, walk"),
            (Keys(&["third_person"]), "Third person"),
            (Keys(&["drop_in"]), "Walk from under the cursor"),
        ],
    },
    Topic {
        title: "Inspect",
        rows: &[
            (Gesture("Click"), "Select; again for what is behind"),
            (Gesture("Shift+click"), "Select one more"),
            (Gesture("Right click"), "Copy the point, hide, isolate"),
            (Keys(&["deselect"]), "Select nothing"),
            (Keys(&["select", "ruler", "route"]), "Select, ruler, AI route"),
            (Keys(&["find"]), "Find"),
        ],
    },
    Topic {
        title: "Show",
        rows: &[
            (Keys(&["show_doors", "show_ghosts", "show_stairs", "show_bnv"]), "Doors, ghosts, stairs, BNVs"),
            (Keys(&["show_objects", "show_routes", "show_collision"]), "Objects, routes, collision"),
            (Keys(&["show_grid", "show_wireframe", "show_invisible"]), "Path grids, wireframe, invisible"),
            (Keys(&["labels", "minimap"]), "Labels, minimap"),
            (Keys(&["hide_panels"]), "Hide or show the panels"),
            (Keys(&["full_screen"]), "Fill the screen"),
        ],
    },
    Topic {
        title: "Time and paths",
        rows: &[
            (Keys(&["play"]), "Play or pause"),
            (Keys(&["step_back", "step_on"]), "One tick back, on"),
            (Keys(&["scripts_camera"]), "Leave or take a cutscene's camera"),
            (Keys(&["undo"]), "Undo the last firing"),
            (Keys(&["add_keyframe", "record"]), "Add a keyframe, record a path"),
            (Keys(&["undo_edit", "redo_edit"]), "Undo, redo an edit"),
        ],
    },
    Topic {
        title: "Pictures and files",
        rows: &[
            (Keys(&["screenshot", "copy_picture"]), "Save, copy a screenshot"),
            (Gesture("Copy, paste"), "Copy the view, go to a copied one"),
            (Keys(&["open"]), "Open a level"),
            (Keys(&["reload"]), "Reload it"),
            (Keys(&["palette"]), "All commands"),
            (Keys(&["help"]), "This list"),
        ],
    },
];

const fn either_input(desktop: Input, browser: Input) -> Input {
    if crate::viewer::platform::OWNS_SHORTCUTS { desktop } else { browser }
}

/// A topic as it is shown: each row has its key caps and its words.
struct Section {
    title: &'static str,
    rows: Vec<(Vec<String>, &'static str)>,
}

/// What is printed on the keys of the named actions. An action without a key is left out.
pub fn key_caps(ui: &egui::Context, panel: &PanelContext, names: &[&str]) -> Vec<String> {
    names.iter().map(|name| panel.keys_of(ui, actions::named(name))).filter(|cap| !cap.is_empty()).collect()
}

fn is_listed(name: &str) -> bool {
    let mut inputs = TOPICS.iter().flat_map(|topic| topic.rows).map(|(input, _)| input);
    inputs.any(|input| matches!(input, Keys(names) if names.contains(&name)))
}

fn sections(ui: &Ui, panel: &PanelContext) -> Vec<Section> {
    let row = |(input, words): &(Input, &'static str)| match input {
        Keys(names) => (key_caps(ui.ctx(), panel, names), *words),
        Gesture(gesture) => (vec![(*gesture).to_owned()], *words),
    };
    let touch = panel.is_touch_screen(ui).then_some(&TOUCH);
    let topics = touch.into_iter().chain(&TOPICS);
    let mut sections: Vec<Section> =
        topics.map(|topic| Section { title: topic.title, rows: topic.rows.iter().map(row).collect() }).collect();
    let unlisted = ACTIONS.iter().filter(|action| !is_listed(action.name));
    let rows = unlisted.map(|action| (key_caps(ui.ctx(), panel, &[action.name]), action.label)).collect();
    sections.push(Section { title: "Your own keys", rows });
    for section in &mut sections {
        section.rows.retain(|(caps, _)| !caps.is_empty());
    }
    sections.retain(|section| !section.rows.is_empty());
    sections
}

pub fn show(ui: &mut Ui, panel: &PanelContext) -> bool {
    let sections = sections(ui, panel);
    let count = ((ui.available_width() / NARROWEST_COLUMN) as usize).max(1);
    let lines = |section: &Section| section.rows.len() + 1;
    let all_lines: usize = sections.iter().map(lines).sum();
    let height = ui.ctx().content_rect().height() - 130.0;
    let scrolled = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    scrolled.auto_shrink([false, true]).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.columns(count, |columns| {
            let mut lines_before = 0;
            for section in &sections {
                // A section goes into the column that its middle falls in.
                let column = (lines_before + lines(section) / 2) * count / all_lines;
                show_section(&mut columns[column.min(count - 1)], section);
                lines_before += lines(section);
            }
        });
    });
    widgets::hint(ui, "Keys go by their place on the keyboard. Preferences can change them.");
    false
}

fn show_section(ui: &mut Ui, section: &Section) {
    widgets::section(ui, section.title);
    for (caps, words) in &section.rows {
        ui.horizontal(|ui| {
            let used = widgets::key_caps(ui, caps).rect.width();
            ui.add_space((KEYS_WIDTH - used).max(0.0));
            ui.add(Label::new(RichText::new(*words)).wrap());
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_key_has_a_topic() {
        let with_keys: Vec<_> = ACTIONS.iter().filter(|action| action.usual_chord().is_some()).collect();
        assert!(with_keys.len() > 40);
        for action in with_keys {
            assert!(is_listed(action.name), "{}", action.name);
        }
    }
}
