//! Lays a form out, in the columns of the inspector's grid.

use std::sync::Arc;

use egui::{Color32, FontId, Id, Label, Rect, RichText, Sense, Ui, pos2, vec2};

use super::controls::Cell;
use super::input::Input;
use super::lists::Lists;
use super::subject::{Node, Subject};
use crate::analysis::describe::fields;
use crate::scene::World;
use crate::support::text::printable;
use crate::viewer::editor::LevelEditor;
use crate::viewer::panels::inspector::grid::{self, ARROW_WIDTH, COLUMN_GAP, FONT, PropertyGrid};
use crate::viewer::panels::outliner::fitting::{shortened, width_of};
use crate::viewer::panels::thumbnails::Thumbnails;
use crate::viewer::panels::{theme, widgets};

pub const GAP: f32 = 3.0;
pub const SMALL_FONT: FontId = FontId::proportional(11.0);
/// Rows are laid out even while they are out of sight, so a long form shows this many more at each click.
const PAGE: usize = 200;
const LONGEST_NOTE: usize = 300;

/// All that the controls of one subject need in one frame.
pub struct Rows<'a> {
    pub editor: &'a LevelEditor,
    pub world: &'a World,
    pub subject: &'a Arc<Subject>,
    pub grid: &'a PropertyGrid,
    pub input: &'a mut Input,
    pub lists: &'a mut Lists,
    pub thumbnails: &'a mut Thumbnails,
    /// Whether a filter has chosen the fields, in which case their groups start open.
    pub is_filtered: bool,
    pub depth: usize,
    /// How many more lines may be laid out.
    pub room: usize,
}

/// The height of a control, which is greater on a phone.
pub fn height(ui: &Ui) -> f32 {
    ui.spacing().interact_size.y.max(20.0)
}

impl Rows<'_> {
    pub fn show(mut self, ui: &mut Ui, tree: &[Node]) {
        let id = self.subject.id.with("pages");
        let pages: usize = ui.data(|data| data.get_temp(id)).unwrap_or(1);
        self.room = pages * PAGE;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = GAP;
            self.nodes(ui, tree, true);
        });
        if self.room == 0 && ui.button("Show more fields").clicked() {
            ui.data_mut(|data| data.insert_temp(id, pages + 1));
        }
    }

    fn nodes(&mut self, ui: &mut Ui, nodes: &[Node], is_top: bool) {
        let subject = self.subject;
        let fixed = |node: Option<&Node>| match node {
            Some(&Node::Field(index)) => subject.fields[index].field.fixed,
            _ => None,
        };
        for (place, node) in nodes.iter().enumerate() {
            match node {
                _ if self.room == 0 => return,
                Node::Field(index) => {
                    let cell = Cell::of(subject, &subject.fields[*index]);
                    self.field(ui, &cell);
                    if let Some(caveat) = fields::caveat(cell.field) {
                        self.note(ui, caveat, theme::MUTED);
                    }
                    // Neighbours that are fixed for one reason share it.
                    if let Some(why) = cell.field.fixed.filter(|&why| fixed(nodes.get(place + 1)) != Some(why)) {
                        self.note(ui, &format!("Cannot be changed: {why}."), theme::MUTED);
                    }
                }
                Node::Group { path, members } => self.group(ui, path, members, is_top),
            }
        }
    }

    fn group(&mut self, ui: &mut Ui, path: &str, members: &[Node], is_top: bool) {
        let title = printable(&fields::last_words(path));
        let starts_open = self.is_filtered || fields::starts_open(path, self.subject.fields.len());
        if is_top && self.heading(ui, &title, path, starts_open) {
            self.nodes(ui, members, false);
        } else if !is_top && self.subheading(ui, &title, path, starts_open) {
            self.depth += 1;
            self.nodes(ui, members, false);
            self.depth -= 1;
        }
    }

    /// Shows the heading of a group, and returns whether the group is open.
    pub fn heading(&mut self, ui: &mut Ui, title: &str, path: &str, starts_open: bool) -> bool {
        self.room = self.room.saturating_sub(1);
        ui.add_space(2.0);
        let strip = grid::strip(ui, self.grid.width, &shortened(ui, title, &FONT, self.grid.width - ARROW_WIDTH));
        self.fold(ui, strip, path, starts_open)
    }

    fn subheading(&mut self, ui: &mut Ui, title: &str, path: &str, starts_open: bool) -> bool {
        let line = self.line(ui);
        let title = shortened(ui, title, &FONT, line.width());
        ui.painter().text(line.left_center(), egui::Align2::LEFT_CENTER, title, FONT, theme::TEXT);
        self.fold(ui, line.with_min_x(line.left() - ARROW_WIDTH), path, starts_open)
    }

    /// A fold lasts from one subject to the next.
    pub fn fold(&self, ui: &Ui, area: Rect, path: &str, starts_open: bool) -> bool {
        let id = Id::unique(("form", path, starts_open, self.subject.is_quads()));
        grid::fold(ui, area, id, &format!("{path} fields"), starts_open)
    }

    /// Where names start, measured from the grid's left edge.
    fn indent(&self) -> f32 {
        ARROW_WIDTH + self.depth.min(grid::DEEPEST_INDENT) as f32 * grid::INDENT
    }

    /// Takes a line across both columns.
    pub fn line(&mut self, ui: &mut Ui) -> Rect {
        self.line_of(ui, height(ui))
    }

    fn line_of(&mut self, ui: &mut Ui, height: f32) -> Rect {
        self.room = self.room.saturating_sub(1);
        let line = ui.allocate_space(vec2(self.grid.width, height)).1;
        line.with_min_x(line.left() + self.indent())
    }

    /// Shows a cell's name. Returns the area of that, and the area for its control, which is at least `least_width`
    /// wide if the panel allows. The control goes under its name where the two do not fit side by side.
    pub fn named(&mut self, ui: &mut Ui, cell: &Cell, least_width: f32) -> [Rect; 2] {
        let words = fields::last_words(&cell.field.name);
        let words = printable(&grid::shortened(&words, LONGEST_NOTE));
        let column = self.grid.name_width - self.indent() - COLUMN_GAP;
        let beside = ui.painter().layout(words.clone(), FONT, theme::MUTED, column);
        let fits = beside.rows.len() <= 2 && words.split(' ').all(|word| width_of(ui, word, &FONT) <= column);
        let (name, galley, control) = if fits && self.grid.width - self.grid.name_width >= least_width {
            let line = self.line_of(ui, height(ui).max(beside.size().y));
            let control = line.with_min_x(line.left() + column + COLUMN_GAP);
            let control = Rect::from_center_size(control.center(), vec2(control.width(), height(ui)));
            (line.with_max_x(line.left() + column), beside, control)
        } else {
            let words = shortened(ui, &words, &FONT, self.grid.width - self.indent());
            let above = ui.painter().layout_no_wrap(words, FONT, theme::MUTED);
            let both = self.line_of(ui, above.size().y + 2.0 + height(ui));
            let (name, control) = both.split_top_bottom_at_y(both.bottom() - height(ui));
            (name, above, control)
        };
        ui.painter().galley(pos2(name.left(), name.center().y - galley.size().y / 2.0), galley, theme::MUTED);
        ui.interact(name, cell.id.with("name"), Sense::hover()).on_hover_text(printable(&cell.field.name));
        [name, control]
    }

    /// Shows a few words about the control above. They start under the control if they fit there.
    pub fn note(&mut self, ui: &mut Ui, words: &str, colour: Color32) {
        let words = printable(&grid::shortened(words, LONGEST_NOTE));
        let fits = width_of(ui, &words, &SMALL_FONT) <= self.grid.width - self.grid.name_width;
        let indent = if fits { self.grid.name_width } else { self.indent() };
        ui.scope(|ui| {
            ui.spacing_mut().interact_size.y = 0.0;
            ui.horizontal_top(|ui| {
                ui.set_max_width(self.grid.width);
                ui.add_space(indent);
                ui.add(Label::new(RichText::new(words).font(SMALL_FONT).color(colour)).wrap());
            });
        });
    }
}

/// Cuts a square button off the right of an area. Returns what is left, and the button's area.
pub fn split_button(area: Rect) -> [Rect; 2] {
    let (rest, button) = area.split_left_right_at_x(area.right() - area.height());
    [rest.with_max_x(rest.right() - 1.0), button]
}

/// Shows widgets in an area that has been taken already. Their ids follow from `id` alone.
pub fn within(ui: &mut Ui, area: Rect, id: Id, is_enabled: bool) -> Ui {
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let builder = egui::UiBuilder::new().scope_id(id.with("area")).max_rect(area).layout(layout);
    ui.new_child(if is_enabled { builder } else { builder.disabled() })
}

/// Shows an icon button in a square area.
pub fn icon_button(ui: &mut Ui, area: Rect, id: Id, [icon, label]: [&str; 2], is_enabled: bool) -> egui::Response {
    let mut ui = within(ui, area, id.with(icon), is_enabled);
    widgets::sized_icon_button(&mut ui, icon, label, "", false, area.height())
}
