//! What a page says to a screen reader, since AccessKit has no adapter for browsers. It is built for tests on a
//! desktop too.

use egui::accesskit::{Node, NodeId, Role, Toggled, TreeUpdate};
use egui::output::OutputEvent;

#[derive(Default)]
pub struct Narrator {
    /// The control that had the focus in the last frame, and its description.
    focus: Option<(NodeId, String)>,
}

impl Narrator {
    /// The words for a frame: the focused control if it is new or has changed, or else the control that was used.
    pub fn narrate(&mut self, output: &egui::PlatformOutput) -> Option<String> {
        let focus = output.accesskit_update.as_ref().and_then(focused_control);
        let has_changed = focus != self.focus;
        self.focus = focus;
        match &self.focus {
            Some((_, description)) if has_changed => Some(description.clone()),
            _ => output.events.iter().rev().find_map(describe_use),
        }
    }
}

fn node_of(tree: &TreeUpdate, wanted: NodeId) -> Option<&Node> {
    tree.nodes.iter().find(|(id, _)| *id == wanted).map(|(_, node)| node)
}

fn focused_control(tree: &TreeUpdate) -> Option<(NodeId, String)> {
    // The window itself has the focus while no control does.
    let node = node_of(tree, tree.focus).filter(|node| node.role() != Role::Window)?;
    let label_beside = || node.labelled_by().iter().find_map(|&id| node_of(tree, id)?.value());
    let name = node.label().or_else(label_beside).or(node.placeholder());
    let state = node.toggled().map(|toggled| if toggled == Toggled::True { "on" } else { "off" });
    // A screen reader echoes typing by itself, so a field's text is left out.
    let value = node.value().filter(|_| node.role() != Role::TextInput).map(String::from);
    let value = value.or(node.numeric_value().map(|number| (number as f32).to_string()));
    let role = egui::role_description(node.role());
    let parts = [name, Some(&role), state, value.as_deref()];
    let words: Vec<&str> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
    Some((tree.focus, words.join(", ")))
}

fn describe_use(event: &OutputEvent) -> Option<String> {
    let control = event.widget_info();
    let is_news = !matches!(event, OutputEvent::FocusGained(_)) && control.role != Role::TextInput;
    is_news.then(|| control.description())
}

#[cfg(test)]
mod tests {
    use egui::Key;

    use super::*;

    #[derive(Default)]
    struct Form {
        text: String,
        has_fog: bool,
    }

    /// What is said while these events come, with idle frames between them.
    fn narrated(steps: Vec<egui::Event>) -> Vec<String> {
        let context = egui::Context::default();
        context.enable_accesskit();
        let mut form = Form::default();
        let mut narrator = Narrator::default();
        let frames = steps.into_iter().flat_map(|event| [Vec::new(), vec![event], Vec::new()]);
        let words_of = |events| {
            let mut output = context.run_ui(egui::RawInput { events, ..Default::default() }, |ui| {
                let field = ui.text_edit_singleline(&mut form.text);
                ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Search"));
                ui.checkbox(&mut form.has_fog, "Fog");
            });
            output.textures_delta.clear();
            narrator.narrate(&output.platform_output)
        };
        frames.filter_map(words_of).collect()
    }

    #[test]
    fn each_move_of_the_focus_and_each_change_is_said_once_and_typing_is_not() {
        let press = |key| {
            let modifiers = egui::Modifiers::NONE;
            egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
        };
        let said =
            narrated(vec![press(Key::Tab), egui::Event::Text("door".into()), press(Key::Tab), press(Key::Space)]);
        assert_eq!(said, ["Search, text input", "Fog, check box, off", "Fog, check box, on"]);
    }
}
