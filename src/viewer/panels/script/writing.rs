//! Edits one script file. Each change is an edit of the level, so its errors and its effects show as one types.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{Align, Align2, Color32, FontId, Galley, Id, Margin, Pos2, ScrollArea, TextEdit, TextFormat, TextStyle, Ui};

use super::{RUNNING_FILL, colour_of, mark_running};
use crate::edit::Edit;
use crate::formats::bsl::lexer;
use crate::play::lint::{self, Depth};
use crate::scene::World;
use crate::script::{Fault, Program, SourceFile, Warning};
use crate::support::order::Order;
use crate::viewer::panels::{PanelContext, theme};
use crate::viewer::request::EditRequest;

/// The width of the lines' numbers.
const GUTTER: i8 = 42;

/// What is wrong in one file, in the order of its lines.
pub fn problems(world: &World, program: &Program, file: usize) -> Vec<Warning> {
    let all = program.warnings.iter().cloned().chain(lint::missing_subjects(world, program, Depth::Thorough));
    let mut own: Vec<Warning> = all.filter(|warning| warning.place.is_some_and(|place| place.file == file)).collect();
    own.order_by_key(|warning| warning.place);
    own
}

pub fn colour_of_fault(fault: Fault) -> Color32 {
    if matches!(fault, Fault::Syntax | Fault::UnknownCall) { theme::ERROR } else { theme::WARNING }
}

/// With `go_to`, the cursor moves to the start of that line.
pub fn show(
    ui: &mut Ui,
    panel: &mut PanelContext,
    file: &SourceFile,
    problems: &[Warning],
    running: &BTreeSet<u32>,
    go_to: Option<u32>,
) {
    // The world is behind the records while it waits for an asset that the script names.
    let written = panel.editor().and_then(|editor| editor.records().oni()?.script(&file.name));
    let mut text = written.unwrap_or(&file.text).to_owned();
    let font = TextStyle::Monospace.resolve(ui.style());
    let faulty: BTreeSet<u32> = problems.iter().filter_map(|warning| Some(warning.place?.line)).collect();
    let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _width: f32| {
        ui.fonts_mut(|fonts| fonts.layout_job(highlighted(text.as_str(), &font, &faulty)))
    };
    ScrollArea::both().id_salt(("writing", &file.name)).min_scrolled_height(0.0).auto_shrink(false).show(ui, |ui| {
        let id = ui.make_persistent_id("text");
        forget_typing_unless_it_gave(ui, id, &text);
        let editor = TextEdit::multiline(&mut text).id(id).code_editor().layouter(&mut layouter);
        let editor = editor.frame(egui::Frame::new().inner_margin(Margin { left: GUTTER, ..Margin::same(2) }));
        let mut shown = editor.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
        let response = (*shown.response).clone().accessible_name("Script text");
        number_lines(ui, &shown.galley, shown.galley_pos, &font, problems, running);
        if let Some(line) = go_to {
            let before = text.split_inclusive('\n').take(line.saturating_sub(1) as usize);
            let cursor = CCursor::new(before.map(|line| line.chars().count()).sum::<usize>());
            ui.scroll_to_rect(
                shown.galley.pos_from_cursor(cursor).translate(shown.galley_pos.to_vec2()),
                Some(Align::Center),
            );
            shown.state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
            shown.state.store(ui.ctx(), response.id);
            response.request_focus();
        }
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
        if response.changed() {
            let script = Edit::Script { name: file.name.clone(), text };
            panel.ask(EditRequest::commit(format!("Type in {}", file.name), [script]));
        }
    });
}

/// The field's own undo must not bring back the text of another level, or remove a function that a volume now calls.
fn forget_typing_unless_it_gave(ui: &Ui, id: Id, text: &str) {
    let is_as_typed = ui.data(|data| data.get_temp::<String>(id)).is_some_and(|typed| typed == text);
    if let Some(mut state) = TextEdit::load_state(ui.ctx(), id).filter(|_| !is_as_typed) {
        state.clear_undoer();
        state.store(ui.ctx(), id);
    }
}

fn highlighted(text: &str, font: &FontId, faulty_lines: &BTreeSet<u32>) -> LayoutJob {
    let mut job = LayoutJob::default();
    let mut end = 0;
    for token in lexer::tokens(text, 0) {
        let is_faulty = faulty_lines.contains(&token.place.line);
        let background = if is_faulty { theme::ERROR.gamma_multiply(0.16) } else { Color32::TRANSPARENT };
        let format = TextFormat { background, ..TextFormat::simple(font.clone(), colour_of(&token)) };
        job.append(&text[end..token.bytes.end], 0.0, format);
        end = token.bytes.end;
    }
    job
}

fn number_lines(
    ui: &Ui,
    galley: &Arc<Galley>,
    origin: Pos2,
    font: &FontId,
    problems: &[Warning],
    running: &BTreeSet<u32>,
) {
    for (row, line) in galley.rows.iter().zip(1..) {
        let rect = row.rect().translate(origin.to_vec2());
        if ui.clip_rect().y_range().intersects(rect.y_range()) {
            if running.contains(&line) {
                let whole_row = rect.with_min_x(origin.x - f32::from(GUTTER));
                ui.painter().rect_filled(whole_row, 0.0, RUNNING_FILL);
                mark_running(ui, whole_row, line);
            }
            let problem = problems.iter().find(|warning| warning.place.is_some_and(|place| place.line == line));
            let colour = problem.map_or(theme::MUTED, |warning| colour_of_fault(warning.fault));
            ui.painter().text(Pos2::new(origin.x - 10.0, rect.top()), Align2::RIGHT_TOP, line, font.clone(), colour);
        }
    }
}
