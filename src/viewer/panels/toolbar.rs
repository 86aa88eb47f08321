//! The menus and the icons over the picture. A narrow window gets two rows, and fewer icons.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{ComboBox, DragValue, PopupCloseBehavior, Slider, SliderClamping, Ui};

use super::{PanelContext, menu, overlays, widgets};
use crate::scene::World;
use crate::view::SavePoint;
use crate::viewer::actions::{ACTIONS, ActionEffect};
use crate::viewer::request::{Mode, Request, Tool};

const ONE_ROW_MIN_WIDTH: f32 = 1180.0;
const OVERLAY_ICONS_MIN_WIDTH: f32 = 760.0;
/// The time slider grows by a minute whenever time reaches its end.
const TICKS_A_MINUTE: u32 = 3600;

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    let width = ui.available_width();
    ui.spacing_mut().item_spacing.y = 2.0;
    let row = |ui: &mut Ui,
               panel: &mut PanelContext,
               right: &dyn Fn(&mut Ui, &mut PanelContext),
               rest: &dyn Fn(&mut Ui, &mut PanelContext)| {
        ui.allocate_ui_with_layout(egui::vec2(width, 28.0), egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            right(ui, panel);
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| rest(ui, panel));
        });
    };
    let shortcuts = |ui: &mut Ui, panel: &mut PanelContext| {
        for name in ["help", "palette", "screenshot"] {
            panel.icon(ui, name, false);
        }
    };
    let tools = |ui: &mut Ui, panel: &mut PanelContext| {
        if let Some(world) = panel.world() {
            tools(ui, panel, world, width);
        }
    };
    if width >= ONE_ROW_MIN_WIDTH {
        row(ui, panel, &shortcuts, &|ui, panel| {
            menu::show(ui, panel);
            divider(ui);
            tools(ui, panel);
        });
    } else {
        row(ui, panel, &shortcuts, &menu::show);
        row(ui, panel, &|_, _| {}, &tools);
    }
}

fn divider(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(10.0).shrink(5.0));
}

fn tools(ui: &mut Ui, panel: &mut PanelContext, world: &World, width: f32) {
    let workbench = panel.workbench;
    for (name, mode) in [("fly", Mode::Fly), ("plan", Mode::Plan), ("walk", Mode::Walk)] {
        panel.icon(ui, name, workbench.level.controller.mode(&workbench.level.view) == mode);
    }
    panel.icon(ui, "third_person", workbench.level.controller.is_third_person());
    divider(ui);
    for (name, tool) in [("select", Tool::Select), ("ruler", Tool::Ruler), ("route", Tool::Route)] {
        panel.icon(ui, name, workbench.level.measure_tool.tool == tool);
    }
    divider(ui);
    for action in ACTIONS.iter().filter(|action| !action.icon.is_empty() && width >= OVERLAY_ICONS_MIN_WIDTH) {
        if let ActionEffect::Ask(Request::Toggle(show)) = action.effect {
            panel.icon(ui, action.name, panel.view.display.show.contains(show));
        }
    }
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::from_button(egui::Button::new("Overlays").frame_when_inactive(false)).config(stays_open).ui(ui, |ui| {
        egui::ScrollArea::vertical().show(ui, |ui| overlays::switches(ui, panel, world, 1));
    });
    if let Some(program) = world.scripts() {
        divider(ui);
        save_point(ui, panel, program.last_save_point());
    }
    if !world.clips.is_empty()
        || panel.view.time.walks_patrols
        || world.textures.iter().any(|texture| texture.is_animated())
    {
        divider(ui);
        time(ui, panel);
    }
}

fn save_point(ui: &mut Ui, panel: &mut PanelContext, last: u32) {
    let label = |point: SavePoint| match point {
        SavePoint::At(0) => "Start".into(),
        SavePoint::At(number) => format!("Save {number}"),
        SavePoint::None => "As stored".to_owned(),
    };
    let chooser = ComboBox::from_id_salt("save point")
        .width(84.0)
        .selected_text(label(panel.view.time.save_point))
        .show_ui(ui, |ui| {
            for point in (0..=last).map(SavePoint::At).chain([SavePoint::None]) {
                ui.selectable_value(&mut panel.view.time.save_point, point, label(point));
            }
        });
    ui.ctx().accesskit_node_builder(chooser.response.id, |node| node.set_label("Save point"));
    chooser.response.on_hover_text("The level as its scripts leave it at a save point");
}

fn time(ui: &mut Ui, panel: &mut PanelContext) {
    const NUMBER_WIDTH: f32 = 76.0;
    let (icon, label) = if panel.modes.animates { ("pause", "Pause") } else { ("play", "Resume") };
    let keys = panel.keys_of(ui.ctx(), crate::viewer::actions::named("play"));
    if widgets::icon_button(ui, icon, label, &keys, false).clicked() {
        panel.modes.animates = !panel.modes.animates;
    }

    // Each seek would begin another take.
    if panel.workbench.level.path_editor.is_recording() {
        ui.disable();
    }
    ui.spacing_mut().item_spacing.x = 8.0;
    ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH).min(320.0);
    let furthest = panel.workbench.level.furthest_tick;
    let last = furthest.checked_next_multiple_of(TICKS_A_MINUTE).unwrap_or(u32::MAX).max(TICKS_A_MINUTE);
    let mut is_dragged = false;
    if ui.spacing().slider_width > 40.0 {
        is_dragged = ui
            .add(Slider::new(&mut panel.view.time.tick, 0..=last).clamping(SliderClamping::Never).show_value(false))
            .accessible_name("Timeline")
            .dragged();
    }
    if ui.available_width() > 50.0 {
        let number = ui
            .add(DragValue::new(&mut panel.view.time.tick))
            .accessible_name("Tick")
            .on_hover_text("The time, at 60 ticks a second");
        is_dragged |= number.dragged() || number.has_focus();
    }
    panel.modes.animates &= !is_dragged;
}
