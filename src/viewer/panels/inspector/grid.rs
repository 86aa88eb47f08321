//! A grid of names and values in folding groups.
//!
//! The columns' widths follow from the panel's alone. So the values line up across groups and from one item to the
//! next, and nothing in a file can make the panel wider.

use egui::text::LayoutJob;
use egui::{Align, Align2, Color32, FontId, Id, Label, Layout, Link, Rect, RichText, Sense, TextFormat, Ui, vec2};

use crate::scene::property::RelationTarget;
use crate::scene::{Property, Topic};
use crate::support::text::{grouped, printable};
use crate::viewer::panels::{theme, widgets};

pub const FONT: FontId = FontId::proportional(12.5);
const LINE_HEIGHT: f32 = 15.0;
/// The room for the arrow of a fold, at the left of each name.
pub const ARROW_WIDTH: f32 = 15.0;
pub const INDENT: f32 = 8.0;
/// Deeper rows are indented no further, so that their names keep some room.
pub const DEEPEST_INDENT: usize = 3;
const SCROLL_BAR_ROOM: f32 = 5.0;
pub const COLUMN_GAP: f32 = 6.0;
/// A list with more entries than this starts folded.
const LONGEST_OPEN_LIST: usize = 8;
/// Rows are laid out even while they are out of sight, so their number and their length need limits.
const MOST_ROWS: usize = 1100;
const LONGEST_TEXT: usize = 1000;

pub struct PropertyGrid {
    pub width: f32,
    pub name_width: f32,
    /// Whether a form above the grid has the fields, so that the groups which repeat them start folded.
    pub follows_form: bool,
    /// The link that was clicked in this frame.
    pub followed: Option<RelationTarget>,
    topic: Topic,
}

impl PropertyGrid {
    pub fn new(ui: &Ui) -> Self {
        let width = ui.available_width() - SCROLL_BAR_ROOM;
        let name_width = (width * 0.36).clamp(86.0, 150.0).round();
        Self { width, name_width, follows_form: false, followed: None, topic: Topic::Identity }
    }

    /// Shows a group's heading, and its contents unless it is folded. A fold lasts from one item to the next.
    pub fn group(&mut self, ui: &mut Ui, topic: Topic, contents: impl FnOnce(&mut Ui, &mut Self)) {
        self.topic = topic;
        let is_repeat = self.follows_form && matches!(topic, Topic::Settings | Topic::Place | Topic::Blocks);
        let strip = strip(ui, self.width, topic.title());
        if fold(ui, strip, Id::unique((topic, is_repeat)), topic.title(), !is_repeat) {
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing = vec2(0.0, 3.0);
                ui.spacing_mut().interact_size.y = LINE_HEIGHT;
                contents(ui, self);
            });
        }
    }

    pub fn rows(&mut self, ui: &mut Ui, rows: &[Property]) {
        self.rows_at(ui, rows, Id::unique(self.topic), 0);
    }

    /// Shows a row with any widgets as its value.
    pub fn widget_row(&self, ui: &mut Ui, name: &str, value: impl FnOnce(&mut Ui)) {
        self.cells(ui, name, 0, value);
    }

    fn rows_at(&mut self, ui: &mut Ui, rows: &[Property], parent: Id, depth: usize) {
        for (index, row) in rows.iter().enumerate().take(MOST_ROWS) {
            // A fold is known by its name, so that it lasts from one item to the next, and by its place among namesakes.
            let namesakes = || rows[..index].iter().filter(|other| other.name == row.name).count();
            let id = if row.children.is_empty() { parent } else { parent.with((&row.name, namesakes())) };
            self.row(ui, row, id, depth);
        }
        if rows.len() > MOST_ROWS {
            let words = format!("and {} more, which Copy as text includes", grouped(rows.len() - MOST_ROWS));
            self.cells(ui, "", depth, |ui| widgets::hint(ui, words));
        }
    }

    fn row(&mut self, ui: &mut Ui, row: &Property, id: Id, depth: usize) {
        let entries = row.children.len();
        let is_list = entries > 0 && row.value.is_empty() && row.children.iter().all(|child| child.name.is_empty());
        let is_short_list = is_list && entries <= LONGEST_OPEN_LIST;
        let mut followed = None;
        let name_cell = self.cells(ui, &row.name, depth, |ui| {
            if is_list && !is_short_list {
                ui.label(RichText::new(format!("{} entries", grouped(entries))).font(FONT).color(theme::MUTED));
                return;
            }
            for shown in if is_short_list { &row.children } else { std::slice::from_ref(row) } {
                if value(ui, shown) {
                    followed.clone_from(&shown.link);
                }
            }
        });
        self.followed = followed.or(self.followed.take());
        if entries > 0 && !is_short_list && fold(ui, name_cell, id, &row.name, self.starts_open(row, depth)) {
            self.rows_at(ui, &row.children, id, depth + 1);
        }
    }

    /// What a thing is set up to do starts open, such as a path's steps. Corners, bits and long lists are for a closer
    /// look.
    fn starts_open(&self, row: &Property, depth: usize) -> bool {
        let is_short = row.children.len() <= LONGEST_OPEN_LIST;
        depth == 0 && (self.topic == Topic::Settings || (self.topic == Topic::Blocks && is_short))
    }

    /// Lays out one row, and returns the first line of its name's cell.
    fn cells(&self, ui: &mut Ui, name: &str, depth: usize, value: impl FnOnce(&mut Ui)) -> Rect {
        let indent = depth.min(DEEPEST_INDENT) as f32 * INDENT;
        let corner = ui.cursor().min + vec2(indent, 0.0);
        ui.horizontal_top(|ui| {
            ui.add_space(indent + ARROW_WIDTH);
            column(ui, self.name_width - indent - ARROW_WIDTH - COLUMN_GAP, |ui| {
                let name = RichText::new(printable(&shortened(name, LONGEST_TEXT))).font(FONT).color(theme::MUTED);
                if !name.is_empty() {
                    ui.add(Label::new(name).wrap());
                }
            });
            ui.add_space(COLUMN_GAP);
            column(ui, self.width - self.name_width, value);
        });
        Rect::from_min_size(corner, vec2(self.name_width - indent, LINE_HEIGHT))
    }
}

fn column(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    let width = width.max(1.0);
    ui.allocate_ui_with_layout(vec2(width, LINE_HEIGHT), Layout::top_down(Align::Min), |ui| {
        ui.set_width(width);
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
        contents(ui);
    });
}

/// Shows a row's value, and returns whether it is a link that was clicked.
fn value(ui: &mut Ui, row: &Property) -> bool {
    let format = |colour: Color32| TextFormat::simple(FONT, colour);
    let colour = if row.link.is_some() { theme::LINK } else { theme::TEXT };
    let swatch_width = if row.swatch.is_some() { 16.0 } else { 0.0 };
    let mut text = LayoutJob::default();
    text.append(&printable(&shortened(&row.value, LONGEST_TEXT)), swatch_width, format(colour));
    if !row.suffix.is_empty() {
        text.append(&format!(" {}", row.suffix), 0.0, format(theme::MUTED));
    }
    if let Some(rgb) = row.swatch {
        let swatch = Rect::from_min_size(ui.cursor().min + vec2(1.0, 2.0), vec2(10.0, 10.0));
        ui.painter().rect(swatch, 2.0, widgets::colour(rgb), (1.0, theme::RULE), egui::StrokeKind::Outside);
    }
    if row.link.is_some() {
        return ui.add(Link::new(text)).clicked();
    }
    ui.label(text);
    false
}

/// Paints the heading of a group, and returns its area.
pub fn strip(ui: &mut Ui, width: f32, title: &str) -> Rect {
    let strip = ui.allocate_space(vec2(width, ui.spacing().interact_size.y.max(20.0))).1;
    ui.painter().rect_filled(strip, 3.0, theme::RULE.gamma_multiply(0.8));
    let start = strip.left_center() + vec2(ARROW_WIDTH, 0.0);
    ui.painter_at(strip).text(start, Align2::LEFT_CENTER, title, FONT, theme::TEXT);
    strip
}

/// Makes `area` the switch of a fold, with an arrow at its left. Returns whether the fold is open.
pub fn fold(ui: &Ui, area: Rect, id: Id, name: &str, starts_open: bool) -> bool {
    let response = ui.interact(area, id, Sense::click());
    let mut is_open = ui.data(|data| data.get_temp(id)).unwrap_or(starts_open);
    if response.clicked() {
        is_open = !is_open;
        ui.data_mut(|data| data.insert_temp(id, is_open));
    }
    let (icon, verb) = if is_open { ("chevron-down", "Fold") } else { ("chevron-right", "Unfold") };
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{verb} {}", printable(name))));
    let ink = if response.hovered() || response.has_focus() { theme::ACCENT } else { theme::MUTED };
    let middle = area.left_center() + vec2(ARROW_WIDTH / 2.0, 0.0);
    ui.painter().text(middle, Align2::CENTER_CENTER, widgets::icon(icon), FONT, ink);
    is_open
}

/// Cuts a text after `most` characters, and marks the cut.
pub fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}
