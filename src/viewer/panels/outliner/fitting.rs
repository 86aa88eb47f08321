//! Fits the rows of a list to the screen, and long names into those rows.

use egui::{Color32, FontId, TextStyle, Ui};

use crate::support::text::printable;
use crate::viewer::panels::widgets;

/// No panel is wide enough for more characters than this, so longer forms of a name are not measured.
const MOST_CHARACTERS: usize = 200;
/// What a row spends on its margins, and on the gap between its title and its detail.
const ROW_PADDING: f32 = 30.0;
/// A detail may take this share of a row even if the title is then cut.
const DETAIL_SHARE: f32 = 0.36;

/// The height of a row, which is greater on a phone.
pub fn row_height(ui: &Ui) -> f32 {
    widgets::ROW_HEIGHT.max(ui.spacing().interact_size.y)
}

pub fn width_of(ui: &Ui, text: &str, font: &FontId) -> f32 {
    ui.painter().layout_no_wrap(text.into(), font.clone(), Color32::PLACEHOLDER).size().x
}

/// Cuts out the middle of a name until it fits. Names in a list often differ only at one end.
pub fn shortened(ui: &Ui, name: &str, font: &FontId, width: f32) -> String {
    let name = printable(name);
    let characters: Vec<char> = name.chars().collect();
    if characters.len() <= MOST_CHARACTERS && width_of(ui, &name, font) <= width {
        return name;
    }
    let keeping = |count: usize| -> String {
        let head = &characters[..count.div_ceil(2)];
        let tail = &characters[characters.len() - count / 2..];
        head.iter().chain(&['…']).chain(tail).collect()
    };
    let counts: Vec<usize> = (1..characters.len().min(MOST_CHARACTERS)).collect();
    keeping(counts.partition_point(|&count| width_of(ui, &keeping(count), font) <= width))
}

/// Shares the rest of a row between a title and the detail on its right. The title comes first.
pub fn title_and_detail(ui: &Ui, title: &str, detail: &str) -> (String, String) {
    let font = TextStyle::Button.resolve(ui.style());
    let room = ui.available_width() - ROW_PADDING;
    let spare = room - width_of(ui, &shortened(ui, title, &font, room), &font);
    let detail = shortened(ui, detail, &font, spare.max(room * DETAIL_SHARE));
    (shortened(ui, title, &font, room - width_of(ui, &detail, &font) + 0.5), detail)
}
