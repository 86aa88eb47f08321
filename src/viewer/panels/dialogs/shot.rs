//! The dialog for a screenshot, with a preview of it.

use egui::{Checkbox, Color32, Rect, Sense, Ui, vec2};
use glam::UVec2;

use super::size;
use crate::view::Samples;
use crate::viewer::panels::{PanelContext, theme};
use crate::viewer::request::{Request, ShotRequest};

const USUAL_SIZES: [[u32; 2]; 4] = [[1280, 720], [1920, 1080], [3840, 2160], [7680, 4320]];
const TALLEST_PREVIEW: f32 = 248.0;
/// The side of a square of the checkerboard, in points.
const SQUARE: f32 = 8.0;

/// The choices, which last until the window closes.
#[derive(Default)]
pub struct ShotOptions {
    /// `None` until the user chooses a size.
    size: Option<ShotSize>,
    is_aliased: bool,
    is_transparent: bool,
    includes_selection: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum ShotSize {
    /// A multiple of the pixels that no panel covers.
    Shown(u32),
    Fixed(UVec2),
}

impl ShotSize {
    fn pixels(self, panel: &PanelContext) -> UVec2 {
        match self {
            Self::Shown(times) => panel.workbench.canvas.shot_size() * times,
            Self::Fixed(pixels) => pixels,
        }
    }

    fn can_be_drawn(self, panel: &PanelContext) -> bool {
        self.pixels(panel).max_element() <= size::longest_side(panel)
    }
}

impl ShotOptions {
    /// Until a size is chosen, the screenshot has about two pixels to a point.
    fn size(&self, panel: &PanelContext) -> ShotSize {
        let usual = ShotSize::Shown(if panel.workbench.canvas.is_dense { 1 } else { 2 });
        Some(self.size.unwrap_or(usual)).filter(|size| size.can_be_drawn(panel)).unwrap_or(ShotSize::Shown(1))
    }

    pub fn request(&self, panel: &PanelContext) -> ShotRequest {
        ShotRequest {
            size: Some(self.size(panel).pixels(panel)),
            samples: Some(if self.is_aliased { Samples::One } else { Samples::Four }),
            is_transparent: self.is_transparent,
            includes_selection: self.includes_selection,
            to_clipboard: false,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext) -> bool {
        preview(ui, panel, self.size(panel).pixels(panel));
        self.choose_size(ui, panel);
        let mut is_smooth = !self.is_aliased;
        self.is_aliased ^= ui.checkbox(&mut is_smooth, "Antialiasing").changed();
        if panel.view.display.is_transparent {
            ui.add_enabled(false, Checkbox::new(&mut true, "Transparent background"));
        } else {
            ui.checkbox(&mut self.is_transparent, "Transparent background");
        }
        ui.checkbox(&mut self.includes_selection, "Include the selection")
            .on_hover_text("Its yellow outline, and the line of the camera path");

        let shot = self.request(panel);
        let copy = ShotRequest { to_clipboard: true, ..shot };
        let buttons = |ui: &mut Ui| {
            super::main_button(ui, panel, "Save", Request::Shoot(shot))
                | panel.button(ui, "To the clipboard", Request::Shoot(copy)).clicked()
        };
        ui.horizontal(buttons).inner
    }

    fn choose_size(&mut self, ui: &mut Ui, panel: &PanelContext) {
        let before = self.size(panel);
        let mut chosen = before;
        let mut pixels = before.pixels(panel);
        ui.horizontal_wrapped(|ui| {
            size::fields(ui, panel, &mut pixels);
            ui.spacing_mut().item_spacing.x = 2.0;
            for (multiple, label) in [(ShotSize::Shown(1), "As shown"), (ShotSize::Shown(2), "Doubled")] {
                if multiple.can_be_drawn(panel) {
                    ui.selectable_value(&mut chosen, multiple, label);
                }
            }
        });
        size::presets(ui, panel, &mut pixels, &USUAL_SIZES);
        if pixels != before.pixels(panel) {
            self.size = Some(ShotSize::Fixed(pixels));
        } else if chosen != before {
            self.size = Some(chosen);
        }
    }
}

/// The preview's place has one size whatever the picture's shape, so that the controls below it stay where they are.
fn preview(ui: &mut Ui, panel: &PanelContext, pixels: UVec2) {
    let height = (ui.ctx().content_rect().height() * 0.36).min(TALLEST_PREVIEW);
    let (place, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    ui.painter().rect_filled(place, 4.0, theme::BAR);
    let shape = vec2(pixels.x as f32, pixels.y as f32);
    let rect = Rect::from_center_size(place.center(), shape * (place.size() / shape).min_elem());
    let response = ui.interact(rect, ui.make_persistent_id("preview"), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Preview"));
    if let Some(picture) = &panel.workbench.shots.preview.picture {
        checkerboard(&ui.painter_at(rect), rect);
        egui::Image::new(picture).paint_at(ui, rect);
    }
}

fn checkerboard(painter: &egui::Painter, rect: Rect) {
    painter.rect_filled(rect, 0.0, Color32::from_gray(96));
    for row in 0..=(rect.height() / SQUARE) as u16 {
        for column in (row % 2..=(rect.width() / SQUARE) as u16).step_by(2) {
            let corner = rect.min + vec2(column.into(), row.into()) * SQUARE;
            painter.rect_filled(Rect::from_min_size(corner, egui::Vec2::splat(SQUARE)), 0.0, Color32::from_gray(136));
        }
    }
}
