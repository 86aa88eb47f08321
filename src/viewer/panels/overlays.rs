//! The overlays' switches: in the toolbar, in a list, and in the legend over the picture.

use egui::{Label, RichText, Ui};

use super::{PanelContext, switches, theme, widgets};
use crate::formats::oni::flags::QuadFlags;
use crate::overlay::legend::{self, OverlaySwitch, SWITCHES};
use crate::scene::World;
use crate::support::text::grouped;
use crate::view::Show;
use crate::viewer::actions::{self, ActionEffect};
use crate::viewer::request::Request;

/// The actions of the overlays that have a button in the toolbar, with the word on each.
const LEADING: [(&str, &str); 4] =
    [("show_doors", "Door"), ("show_ghosts", "Ghost"), ("show_stairs", "Stairs"), ("show_bnv", "BNV")];
const SWITCH_WIDTH: f32 = 118.0;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, world: &World) {
    widgets::section(ui, "Overlays");
    list(ui, panel, world, (ui.available_width() / (SWITCH_WIDTH + 6.0)) as usize);
    if world.census().has_stored_flags {
        ui.collapsing("Tint by flag", |ui| flag_list(ui, panel, world));
    }
}

/// Shows a button for each of the leading overlays that the level has.
pub fn chips(ui: &mut Ui, panel: &mut PanelContext) {
    for (name, word) in LEADING {
        let action = actions::named(name);
        if let ActionEffect::Ask(Request::Toggle(show)) = action.effect
            && action.applies_to(panel.world())
        {
            let colour = legend::colour_of(show.iter().next().unwrap_or(show));
            let is_on = panel.view.display.show.contains(show);
            let chip = switches::chip(ui, word, action.label, colour, is_on, panel.screen.is_phone());
            if widgets::with_tip(chip, action.label, &panel.keys_of(ui.ctx(), action)).clicked() {
                panel.perform(action);
            }
        }
    }
}

pub fn list(ui: &mut Ui, panel: &mut PanelContext, world: &World, columns: usize) {
    let offered: Vec<&OverlaySwitch> = SWITCHES.iter().filter(|switch| switch.show.applies_to(world)).collect();
    let columns = columns.max(1);
    egui::Grid::new("overlays").num_columns(columns).min_col_width(SWITCH_WIDTH).show(ui, |ui| {
        for row in offered.chunks(columns) {
            for switch in row {
                let is_on = panel.view.display.show.contains(switch.show);
                if switches::tick_box(ui, switch.label, switch.colour, is_on).on_hover_text(switch.help).clicked() {
                    panel.view.display.show.toggle(switch.show);
                }
            }
            ui.end_row();
        }
    });
    let mut has_labels = !panel.view.display.hides_labels;
    ui.checkbox(&mut has_labels, "Labels");
    panel.view.display.hides_labels = !has_labels;
}

fn flag_list(ui: &mut Ui, panel: &mut PanelContext, world: &World) {
    widgets::legend_entry(ui, legend::HIGHLIGHT, "has any of the chosen flags");
    for (flag, name) in QuadFlags::all().iter().zip(QuadFlags::all().names()) {
        let count = world.census().with_flag(flag);
        let is_on = panel.view.display.highlight.contains(flag);
        if ui.add_enabled_ui(count > 0 || is_on, |ui| widgets::row(ui, is_on, name, &grouped(count))).inner.clicked() {
            panel.view.display.highlight.toggle(flag);
        }
    }
}

fn switched_on<'a>(show: Show, world: &'a World) -> impl Iterator<Item = &'static OverlaySwitch> + 'a {
    SWITCHES.iter().filter(move |switch| show.contains(switch.show) && switch.show.applies_to(world))
}

pub fn has_legend(panel: &PanelContext, world: &World) -> bool {
    let display = &panel.view.display;
    switched_on(display.show, world).next().is_some() || !display.highlight.is_empty()
}

/// Says which overlays are on, and how many of each kind the level has.
pub fn legend(ui: &mut Ui, panel: &PanelContext, world: &World) {
    let display = &panel.view.display;
    let of_switches = switched_on(display.show, world)
        .map(|switch| (switch.colour, switch.label.to_owned(), legend::count(switch.show, world)));
    let flags = display.highlight.iter().zip(display.highlight.names());
    let of_flags =
        flags.map(|(flag, name)| (legend::HIGHLIGHT, format!("Flag {name}"), Some(world.census().with_flag(flag))));
    ui.spacing_mut().interact_size = egui::vec2(0.0, 14.0);
    egui::Grid::new("legend").spacing([7.0, 2.0]).show(ui, |ui| {
        for (colour, words, count) in of_switches.chain(of_flags) {
            let count = count.map(grouped).unwrap_or_default();
            widgets::swatch(ui, colour);
            let label = ui.add(Label::new(RichText::new(&words).size(12.0)).selectable(false));
            let name = format!("On: {words} {count}");
            label.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, name.trim_end()));
            ui.add(Label::new(RichText::new(count).size(12.0).color(theme::MUTED)).selectable(false));
            ui.end_row();
        }
    });
}
