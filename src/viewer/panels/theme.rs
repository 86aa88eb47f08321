//! A quiet dark theme, so that the colours of the level stand out. Blue marks what is on or can be followed, orange a
//! warning, red an error and green success. Yellow is reserved for the selection in the picture.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Color32, CornerRadius, FontData, FontFamily, FontId, Frame, Margin, Stroke, TextStyle, Theme, vec2};

pub const BAR: Color32 = Color32::from_rgb(19, 21, 26);
pub const PANEL: Color32 = Color32::from_rgb(28, 31, 38);
pub const INSET: Color32 = Color32::from_rgb(23, 25, 31);
pub const RULE: Color32 = Color32::from_rgb(44, 48, 58);
/// The edge of a control that must be seen while it is off.
pub const OUTLINE: Color32 = Color32::from_rgb(108, 115, 132);
pub const TEXT: Color32 = Color32::from_rgb(222, 226, 233);
pub const MUTED: Color32 = Color32::from_rgb(146, 153, 168);
pub const ACCENT: Color32 = Color32::from_rgb(128, 184, 255);
pub const ACCENT_FILL: Color32 = Color32::from_rgb(40, 68, 112);
pub const LINK: Color32 = ACCENT;
pub const WARNING: Color32 = Color32::from_rgb(255, 162, 92);
pub const ERROR: Color32 = Color32::from_rgb(255, 112, 112);
pub const GOOD: Color32 = Color32::from_rgb(126, 214, 150);

pub fn bar(x: i8, y: i8) -> Frame {
    Frame::new().fill(BAR).inner_margin(Margin::symmetric(x, y))
}

pub fn padded(fill: Color32) -> Frame {
    Frame::new().fill(fill).inner_margin(Margin::symmetric(10, 8))
}

/// The frame of a card that floats over the picture.
pub fn card() -> Frame {
    Frame::new()
        .fill(BAR.gamma_multiply(0.95))
        .stroke((1.0, RULE))
        .corner_radius(7)
        .inner_margin(Margin::symmetric(11, 8))
}

/// Makes controls tall enough for a finger.
pub fn enlarge_for_fingers(style: &mut egui::Style) {
    style.spacing.interact_size.y = 28.0;
    style.interaction.resize_grab_radius_side = 10.0;
}

pub fn apply(ui: &egui::Context) {
    for font in iconflow::fonts() {
        let family = InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Lowest };
        ui.add_font(FontInsert::new(font.family, FontData::from_static(font.bytes), vec![family]));
    }
    ui.set_theme(Theme::Dark);
    ui.options_mut(|options| options.zoom_with_keyboard = crate::viewer::platform::OWNS_SHORTCUTS);
    ui.all_styles_mut(|style| {
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(16.0));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.slider_width = 96.0;
        style.spacing.window_margin = Margin::same(14);

        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = Color32::from_rgb(14, 16, 20);
        visuals.hyperlink_color = LINK;
        visuals.weak_text_color = Some(MUTED);
        visuals.window_stroke = Stroke::new(1.0, RULE);
        visuals.window_corner_radius = CornerRadius::same(8);
        visuals.selection.bg_fill = ACCENT_FILL;
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(214, 232, 255));
        visuals.slider_trailing_fill = true;
        // A blinking cursor would keep the window drawing.
        visuals.text_cursor.blink = false;

        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = RULE;
        let states = [
            &mut widgets.noninteractive,
            &mut widgets.inactive,
            &mut widgets.open,
            &mut widgets.hovered,
            &mut widgets.active,
        ];
        for (state, grey) in states.into_iter().zip([34, 46, 54, 60, 72]) {
            let fill = Color32::from_rgb(grey, grey + 4, grey + 14);
            state.bg_fill = fill;
            state.weak_bg_fill = fill;
            state.corner_radius = CornerRadius::same(4);
        }
        // Without an edge, an empty check box can hardly be told from its panel.
        widgets.inactive.bg_stroke = Stroke::new(1.0, OUTLINE.gamma_multiply(0.55));
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.inactive.fg_stroke.color = TEXT;
    });
}
