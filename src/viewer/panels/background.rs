//! The switches of a painted background.

use egui::Ui;

use super::{PanelContext, widgets};
use crate::scene::painting::Painting;
use crate::viewer::request::SteerRequest;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, painting: &Painting) {
    widgets::section(ui, "Background");
    if !painting.is_seen_from(panel.view.camera.position) {
        panel.button(ui, "Back to its camera", SteerRequest::UseViewpoint(0));
    }
    let switches = &mut panel.view.display.switches;
    ui.horizontal_wrapped(|ui| {
        for layer in painting.layers() {
            let mut is_shown = switches.hidden_layers >> layer & 1 == 0;
            if ui.checkbox(&mut is_shown, format!("Layer {layer}")).changed() {
                switches.hidden_layers ^= 1u8 << layer;
            }
        }
    });
    for (&group, &used) in &painting.groups {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.label(format!("Group {group} "));
            let states = painting.states_of(group, switches);
            for state in (0..8).filter(|state| used >> state & 1 == 1) {
                let button = ui.add(egui::Button::new(state.to_string()).selected(states >> state & 1 == 1));
                button.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Group {group}, state {state}"))
                });
                if button.clicked() {
                    switches.groups.insert(group, states ^ 1 << state);
                }
            }
        });
    }
    if !painting.groups.is_empty() {
        widgets::hint(ui, "A group's states are the frames of an animation, or a door shut and open.");
    }
}
