//! The menus and buttons over the picture. A narrow window gets two rows, and a phone one short one.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{ComboBox, DragValue, PopupCloseBehavior, Slider, SliderClamping, Ui};

use super::{PanelContext, menu, overlays, theme, widgets};
use crate::scene::{ThingKind, World};
use crate::view::SavePoint;
use crate::viewer::request::{Mode, Tool};

const ONE_ROW_MIN_WIDTH: f32 = 1250.0;
/// A phone that is narrower than this leaves the camera's modes to its menu.
const MODES_MIN_WIDTH: f32 = 350.0;
/// A phone that is narrower than this has room for those or for Edit mode, and shows the latter while it matters.
const BOTH_MIN_WIDTH: f32 = 400.0;
/// The time slider grows by a minute whenever time reaches its end.
const TICKS_A_MINUTE: u32 = 3600;

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    let shortcuts = ["help", "palette", "screenshot"];
    ui.spacing_mut().item_spacing.y = 2.0;
    if ui.available_width() >= ONE_ROW_MIN_WIDTH {
        row(ui, panel, &shortcuts, |ui, panel| {
            menu::show(ui, panel);
            divider(ui);
            everyday_tools(ui, panel);
            save_point_and_time(ui, panel, divider);
        });
    } else {
        row(ui, panel, &shortcuts, |ui, panel| {
            menu::show(ui, panel);
            save_point_and_time(ui, panel, divider);
        });
        row(ui, panel, &[], everyday_tools);
    }
}

pub fn show_on_phone(ui: &mut Ui, panel: &mut PanelContext) {
    let width = ui.available_width();
    ui.spacing_mut().interact_size.y = widgets::FINGER_SIDE;
    let has_room = width >= BOTH_MIN_WIDTH;
    let is_editing = panel.editor().is_some() || panel.workbench.keeper.is_unexported;
    row(ui, panel, &["screenshot"], |ui, panel| {
        menu::show_on_phone(ui, panel);
        overlays::chips(ui, panel);
        if has_room || (width >= MODES_MIN_WIDTH && !is_editing) {
            modes(ui, panel);
        }
        if has_room || is_editing {
            edit_mode(ui, panel);
        }
    });
}

/// Shows one row, with the icons of the named actions at its right end.
fn row(ui: &mut Ui, panel: &mut PanelContext, on_the_right: &[&str], rest: impl FnOnce(&mut Ui, &mut PanelContext)) {
    let size = egui::vec2(ui.available_width(), widgets::ICON_SIDE.max(ui.spacing().interact_size.y));
    ui.allocate_ui_with_layout(size, egui::Layout::right_to_left(egui::Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for name in on_the_right {
            panel.icon(ui, name, false);
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| rest(ui, panel));
    });
}

fn divider(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(10.0).shrink(5.0));
}

fn everyday_tools(ui: &mut Ui, panel: &mut PanelContext) {
    let Some(world) = panel.world() else { return };
    let level = &panel.workbench.level;
    overlays::chips(ui, panel);
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::from_button(egui::Button::new("Overlays").frame_when_inactive(false)).config(stays_open).ui(ui, |ui| {
        egui::ScrollArea::vertical().show(ui, |ui| overlays::list(ui, panel, world, 2));
    });
    divider(ui);
    modes(ui, panel);
    panel.icon(ui, "third_person", level.controller.is_third_person());
    divider(ui);
    for (name, tool) in [("select", Tool::Select), ("ruler", Tool::Ruler), ("route", Tool::Route)] {
        panel.icon(ui, name, level.measure_tool.tool == tool);
    }
    edit_mode(ui, panel);
}

/// A dot on the button marks edits that are not exported.
fn edit_mode(ui: &mut Ui, panel: &mut PanelContext) {
    if panel.workbench.level.editor.is_none() {
        return;
    }
    let is_on = panel.editor().is_some();
    let button = ui.scope(|ui| panel.icon(ui, "edit_mode", is_on)).response.rect;
    if panel.workbench.keeper.is_unexported {
        ui.painter().circle_filled(button.right_top() + egui::vec2(-4.0, 4.0), 3.0, theme::WARNING);
    }
}

fn modes(ui: &mut Ui, panel: &mut PanelContext) {
    let level = &panel.workbench.level;
    for (name, mode) in [("fly", Mode::Fly), ("plan", Mode::Plan), ("walk", Mode::Walk)] {
        panel.icon(ui, name, level.controller.mode(&level.view) == mode);
    }
}

/// Shows those of the two that the level has, each after a `gap`.
pub fn save_point_and_time(ui: &mut Ui, panel: &mut PanelContext, gap: fn(&mut Ui)) {
    let Some(world) = panel.world() else { return };
    if let Some(program) = world.scripts() {
        gap(ui);
        save_point(ui, panel, program.last_save_point());
    }
    if has_motion(world) || has_sounds(world) || panel.view.time.walks_patrols {
        gap(ui);
        time(ui, panel);
    }
}

fn has_motion(world: &World) -> bool {
    let has_particles = !world.things_with(ThingKind::Particle, None).is_empty();
    has_particles || !world.clips.is_empty() || world.textures.iter().any(|texture| texture.is_animated())
}

fn has_sounds(world: &World) -> bool {
    world.oni().is_some_and(|oni| !oni.sounds.waveforms.is_empty())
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

fn sound(ui: &mut Ui, panel: &mut PanelContext) {
    let action = crate::viewer::actions::named("sound");
    let icon = if panel.modes.has_sound { action.icon } else { "volume-x" };
    if widgets::icon_button(ui, icon, action.label, &panel.keys_of(ui.ctx(), action), panel.modes.has_sound).clicked() {
        panel.perform(action);
    }
}

fn time(ui: &mut Ui, panel: &mut PanelContext) {
    const NUMBER_WIDTH: f32 = 76.0;
    let (icon, label) = if panel.modes.animates { ("pause", "Pause") } else { ("play", "Resume") };
    let keys = panel.keys_of(ui.ctx(), crate::viewer::actions::named("play"));
    if widgets::icon_button(ui, icon, label, &keys, false).clicked() {
        panel.modes.animates = !panel.modes.animates;
    }
    if panel.world().is_some_and(has_sounds) {
        sound(ui, panel);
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
