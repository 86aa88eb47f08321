//! A quiet dark theme, so that the level has the colour.

use egui::{Color32, CornerRadius, FontId, Stroke, TextStyle, Theme, vec2};

pub const BAR: Color32 = Color32::from_rgb(19, 21, 26);
pub const PANEL: Color32 = Color32::from_rgb(28, 31, 38);
pub const INSET: Color32 = Color32::from_rgb(23, 25, 31);
pub const TEXT: Color32 = Color32::from_rgb(214, 218, 226);
pub const MUTED: Color32 = Color32::from_rgb(140, 147, 161);
pub const ACCENT: Color32 = Color32::from_rgb(240, 178, 84);
pub const WARNING: Color32 = Color32::from_rgb(244, 202, 96);
pub const ERROR: Color32 = Color32::from_rgb(255, 118, 110);
pub const LINK: Color32 = Color32::from_rgb(128, 190, 255);
pub const GOOD: Color32 = Color32::from_rgb(126, 214, 150);

pub fn apply(ui: &egui::Context) {
    ui.set_theme(Theme::Dark);
    ui.all_styles_mut(|style| {
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(17.0));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.spacing.item_spacing = vec2(7.0, 4.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.slider_width = 120.0;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (PANEL, PANEL, Color32::from_rgb(14, 16, 20));
        (visuals.hyperlink_color, visuals.weak_text_color) = (ACCENT, Some(MUTED));
        visuals.selection.bg_fill = Color32::from_rgb(92, 68, 32);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 226, 170));
        // A blinking cursor would keep the window drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(46, 50, 60);
        for (state, grey) in [
            (&mut widgets.noninteractive, 34),
            (&mut widgets.inactive, 48),
            (&mut widgets.hovered, 64),
            (&mut widgets.active, 76),
        ] {
            let fill = Color32::from_rgb(grey, grey + 4, grey + 14);
            (state.bg_fill, state.weak_bg_fill, state.corner_radius) = (fill, fill, CornerRadius::same(4));
        }
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
    });
}
