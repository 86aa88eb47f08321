//! The check boxes of a field of flags.

use egui::{Checkbox, Rect, RichText, Sense, Ui};

use super::boxes::{PADDING, paint_box};
use super::controls::Cell;
use super::input::text_of;
use super::rows::{self, Rows, SMALL_FONT};
use crate::analysis::describe::quad_flags::{self, Compiled};
use crate::edit::OniRecords;
use crate::edit::alter::Alteration;
use crate::formats::fields::Names;
use crate::formats::oni::flags::QuadFlags;
use crate::support::order::Order;
use crate::viewer::panels::inspector::grid::{ARROW_WIDTH, FONT};
use crate::viewer::panels::outliner::fitting::width_of;
use crate::viewer::panels::theme;

/// More flags than this start folded, behind a line that names those which are set.
const MOST_OPEN: usize = 4;

impl Rows<'_> {
    pub fn flags(&mut self, ui: &mut Ui, cell: &Cell, names: Names) {
        if self.subject.is_quads() {
            return self.quad_flags(ui, cell, names);
        }
        let [name, area] = self.named(ui, cell, 0.0);
        let bits = bits_of(cell, names);
        let summary = cell.value().map(|value| match text_of(value) {
            text if text.is_empty() => "none".into(),
            _ if names.len() > MOST_OPEN && names.iter().all(|(_, bit)| bits & bit != 0) => "all".into(),
            text => text,
        });
        let response = ui.interact(area, cell.id, Sense::hover());
        let fill = ui.visuals().widgets.inactive.weak_bg_fill;
        paint_box(ui, &response, fill, summary.as_deref(), area.width() - 2.0 * PADDING);
        let switch = name.union(area).with_min_x(name.left() - ARROW_WIDTH);
        if self.fold(ui, switch, &cell.name, names.len() <= MOST_OPEN && cell.address.field == "Flags") {
            self.depth += 1;
            for &flag in names {
                let line = self.line(ui);
                self.check_box(ui, line, cell, names, flag);
            }
            self.depth -= 1;
        }
    }

    /// The flags that take effect at once come first.
    fn quad_flags(&mut self, ui: &mut Ui, cell: &Cell, names: Names) {
        if !self.heading(ui, "Flags", &cell.name, true) {
            return;
        }
        let flags = names.iter().map(|&(name, bit)| (name, QuadFlags::from_bits_retain(bit)));
        let mut flags: Vec<_> = flags.filter(|(_, flag)| !OniRecords::FIXED_QUAD_FLAGS.contains(*flag)).collect();
        flags.order_by_key(|&(_, flag)| quad_flags::needs_compiling(flag).map(|compiled| compiled.part));
        for (name, flag) in flags {
            let line = self.line(ui);
            let response = self.check_box(ui, line, cell, names, (name, flag.bits()));
            let mut tip = format!("{name}: {}.", quad_flags::meaning(flag));
            if let Some(Compiled { part, meanwhile }) = quad_flags::needs_compiling(flag) {
                tip += &format!("\nThe game's {part} follow only once the level is compiled again. {meanwhile}.");
                self.aside(ui, line.with_min_x(response.rect.right()), &format!("recompile for {part}"));
            }
            response.on_hover_text(tip);
        }
    }

    /// Shows words at the right of a line, or under it if they do not fit.
    fn aside(&mut self, ui: &mut Ui, rest: Rect, words: &str) {
        let width = width_of(ui, words, &SMALL_FONT);
        let area = if width + PADDING <= rest.width() {
            rest
        } else {
            ui.allocate_space(egui::vec2(self.grid.width, SMALL_FONT.size + 2.0))
                .1
                .translate(-egui::vec2(0.0, rows::GAP))
        };
        let label = egui::Label::new(RichText::new(words).font(SMALL_FONT).color(theme::MUTED)).extend();
        ui.place(area.with_min_x(area.right() - width), label);
    }

    fn check_box(
        &mut self,
        ui: &mut Ui,
        line: Rect,
        cell: &Cell,
        names: Names,
        (name, bit): (&str, u32),
    ) -> egui::Response {
        let is_mixed = cell.mixed.0 & bit != 0;
        let mut is_on = !is_mixed && bits_of(cell, names) & bit != 0;
        let check_box = Checkbox::new(&mut is_on, RichText::new(name).font(FONT)).indeterminate(is_mixed);
        let response = rows::within(ui, line, cell.id.with(bit), cell.is_enabled()).add(check_box);
        if response.changed() {
            self.choose(&cell.address, Alteration::Flag { names, bit, is_on });
        }
        response
    }
}

fn bits_of(cell: &Cell, names: Names) -> u32 {
    cell.field.value.to_flags(names, u32::MAX).unwrap_or(0)
}
