//! The tools that add things.

use std::collections::HashMap;

use egui::{Align2, Color32, FontId, Response, Sense, Ui, vec2};

use super::class_list::ClassList;
use crate::scene::ThingKind;
use crate::viewer::editor::patrol::PatrolTool;
use crate::viewer::editor::{EditTool, LevelEditor, classes};
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::request::EditRequest;

struct ToolButton {
    adds: Option<ThingKind>,
    name: &'static str,
    icon: &'static str,
}

const TOOLS: [ToolButton; 9] = [
    ToolButton { adds: None, name: "Select", icon: "mouse-pointer" },
    ToolButton { adds: Some(ThingKind::Character), name: "Character", icon: "user" },
    ToolButton { adds: Some(ThingKind::Flag), name: "Flag", icon: "flag" },
    ToolButton { adds: Some(ThingKind::Weapon), name: "Weapon", icon: "crosshair" },
    ToolButton { adds: Some(ThingKind::PowerUp), name: "Power-up", icon: "battery-charging" },
    ToolButton { adds: Some(ThingKind::Particle), name: "Particle", icon: "wind" },
    ToolButton { adds: Some(ThingKind::Sound), name: "Sound", icon: "volume-2" },
    ToolButton { adds: Some(ThingKind::Volume), name: "Trigger volume", icon: "box" },
    ToolButton { adds: Some(ThingKind::Path), name: "Patrol", icon: "repeat" },
];
const BUTTON_HEIGHT: f32 = 40.0;
const GAP: f32 = 2.0;
/// From this width on, the tools take two rows instead of three.
const WIDTH_OF_FIVE: f32 = 340.0;

#[derive(Default)]
pub struct Placing {
    list: ClassList,
    /// The class that each tool had last.
    chosen: HashMap<ThingKind, String>,
}

impl Placing {
    pub fn forget_textures(&mut self) {
        self.list = ClassList::default();
    }

    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, editor: &LevelEditor) {
        let Some(world) = panel.world().filter(|world| world.is_oni()) else { return };
        self.tools(ui, panel, editor);
        match &editor.tool {
            &EditTool::Place { kind, ref class } if classes::has_classes(kind) => {
                let icon = TOOLS.iter().find(|tool| tool.adds == Some(kind)).map_or("", |tool| tool.icon);
                let current = classes::in_use(editor, world, kind, class.as_deref());
                if let Some(class) = self.list.show(ui, panel, editor, kind, current, icon) {
                    self.chosen.insert(kind, class.clone());
                    take_up(panel, EditTool::Place { kind, class: Some(class) });
                }
            }
            EditTool::Select => offer_patrol(ui, panel, editor),
            _ => {}
        }
    }

    fn tools(&mut self, ui: &mut Ui, panel: &mut PanelContext, editor: &LevelEditor) {
        let columns = if ui.available_width() < WIDTH_OF_FIVE { 3 } else { 5 };
        let width = ((ui.available_width() + GAP) / columns as f32 - GAP).floor();
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
            for row in TOOLS.chunks(columns) {
                ui.horizontal(|ui| {
                    for tool in row {
                        let is_in_hand = tool.adds == editor.tool.adds();
                        if tool.show(ui, width, is_in_hand).clicked() {
                            self.choose(panel, editor, tool.adds.filter(|_| !is_in_hand));
                        }
                    }
                });
            }
        });
    }

    fn choose(&mut self, panel: &mut PanelContext, editor: &LevelEditor, adds: Option<ThingKind>) {
        let tool = match adds {
            None => EditTool::Select,
            Some(ThingKind::Volume) => EditTool::Volume(None),
            Some(ThingKind::Path) => EditTool::Patrol(PatrolTool::new(editor, &panel.workbench.selected_keys())),
            Some(kind) => {
                // The last class may have been one of another level.
                let offered = panel.world().map(|world| classes::offered(editor, world, kind)).unwrap_or_default();
                let last = self.chosen.get(&kind).filter(|&last| offered.iter().any(|class| class.name == last));
                EditTool::Place { kind, class: last.cloned() }
            }
        };
        self.list.search.clear();
        if adds.is_none_or(classes::has_classes) {
            panel.ask(EditRequest::UseTool(tool));
        } else {
            take_up(panel, tool);
        }
    }
}

impl ToolButton {
    fn show(&self, ui: &mut Ui, width: f32, is_in_hand: bool) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(width, BUTTON_HEIGHT), Sense::click());
        let name = format!("{} tool", self.name);
        response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_in_hand, &name));
        let (fill, ink) = match (is_in_hand, response.hovered() || response.has_focus()) {
            (true, _) => (theme::ACCENT_FILL, Color32::WHITE),
            (false, true) => (ui.visuals().widgets.hovered.bg_fill, theme::TEXT),
            (false, false) => (ui.visuals().widgets.noninteractive.bg_fill, theme::TEXT.gamma_multiply(0.85)),
        };
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 5.0, fill);
        let icon = widgets::icon(self.icon);
        painter.text(rect.center() - vec2(0.0, 7.0), Align2::CENTER_CENTER, icon, FontId::proportional(15.0), ink);
        let lay_out = |text: &str| painter.layout_no_wrap(text.into(), FontId::proportional(11.0), ink);
        let first_word = self.name.split(' ').next().unwrap_or_default();
        let caption = Some(lay_out(self.name)).filter(|whole| whole.size().x < width - 4.0);
        let caption = caption.unwrap_or_else(|| lay_out(first_word));
        painter.galley(rect.center() + vec2(-caption.size().x / 2.0, 3.0), caption, ink);
        response
    }
}

/// Takes up a tool that needs nothing more from the tab. On a phone, the tab then gives way to the picture.
fn take_up(panel: &mut PanelContext, tool: EditTool) {
    panel.layout.shows_tab &= !panel.screen.is_phone();
    panel.ask(EditRequest::UseTool(tool));
}

fn offer_patrol(ui: &mut Ui, panel: &mut PanelContext, editor: &LevelEditor) {
    let selected = panel.workbench.selected_keys();
    let has = |kind: ThingKind| selected.iter().any(|key| key.kind == kind);
    let label = match (has(ThingKind::Path), has(ThingKind::Character)) {
        (true, _) => "Add points to the patrol",
        (false, true) => "Draw a patrol",
        (false, false) => return,
    };
    if ui.add_sized([ui.available_width(), widgets::ROW_HEIGHT], egui::Button::new(label)).clicked() {
        take_up(panel, EditTool::Patrol(PatrolTool::new(editor, &selected)));
    }
}
