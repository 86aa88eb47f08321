//! The scripts' source, in which ids, names and functions are links. In Edit mode a file can be written too.

mod writing;

use std::collections::BTreeSet;

use egui::{Color32, ComboBox, Frame, Label, Margin, Panel, RichText, ScrollArea, Sense, Ui};

use super::{PanelContext, theme, widgets};
use crate::analysis::relations::{self, Relation, RelationTarget};
use crate::edit::Edit;
use crate::edit::script_text::OWN_FILE;
use crate::formats::bsl::lexer::{self, ScriptToken, TokenKind};
use crate::play::{Directory, Fired, Simulation};
use crate::scene::{Item, World};
use crate::script::{Program, SourcePosition, Warning, builtins};
use crate::support::keyed::{ByAddress, Keyed};
use crate::support::text::{counted, printable};
use crate::viewer::actions::PanelCommand;
use crate::viewer::request::{CutsceneRequest, EditRequest, Request};

const LINE_HEIGHT: f32 = 17.0;
const RUNNING_FILL: Color32 = Color32::from_rgba_premultiplied(14, 30, 18, 30);
const LONGEST_LINE: usize = 400;
const MOST_LISTED: usize = 200;
/// In a narrower panel the finder goes above the source, which needs the whole width.
const NARROWEST_FOR_COLUMNS: f32 = 520.0;
const NARROWEST_AT_THE_SIDE: f32 = 280.0;
/// An argument's call is among this many calls before it. The others are in its earlier arguments.
const MOST_NESTED_CALLS: usize = 16;

#[derive(Default)]
pub struct ScriptPanel {
    pub is_open: bool,
    file: usize,
    /// The name of that file, by which it is found again when a new one has changed the indices.
    file_name: String,
    /// Whether the user chose to write the file or to read it. Without a choice, the mod's own files are written.
    is_writing: Option<bool>,
    /// Whether the mod's own file is to be shown as soon as the world has it.
    awaits_own_file: bool,
    problems: Keyed<(ByAddress<World>, usize), Vec<Warning>>,
    marked_line: u32,
    must_scroll: bool,
    /// The index of the file that was laid out in the last frame.
    laid_out_file: Option<usize>,
    wanted: String,
    /// The name of the function whose callers are listed.
    function: Option<String>,
}

enum ScriptLink {
    Function,
    Item(Item),
}

impl ScriptPanel {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, world: &World) {
        let Some(program) = world.scripts().map(AsRef::as_ref).filter(|program| !program.files.is_empty()) else {
            return;
        };
        self.find_file(program);
        if !self.is_open {
            return;
        }
        let room = ui.available_size();
        let frame = theme::padded(theme::INSET);
        // Between the timeline and the picture, it would leave little of the picture.
        if panel.workbench.level.theatre.shows_timeline && room.x >= 2.0 * NARROWEST_AT_THE_SIDE && room.x > room.y {
            let side = Panel::right("script at the side").frame(frame).default_size((room.x * 0.4).min(480.0));
            side.size_range(NARROWEST_AT_THE_SIDE..=room.x * 0.6)
                .show(ui, |ui| self.content(ui, panel, world, program));
            return;
        }
        let highest = room.y * 0.7;
        let bottom =
            Panel::bottom("script").frame(frame).resizable(true).default_size(panel.layout.script_height.into());
        let shown =
            bottom.size_range(highest.min(110.0)..=highest).show(ui, |ui| self.content(ui, panel, world, program));
        widgets::remember_size(ui, &mut panel.layout.script_height, shown.response.rect.height(), highest);
    }

    fn content(&mut self, ui: &mut Ui, panel: &mut PanelContext, world: &World, program: &Program) {
        let file = self.file;
        let problems = panel.workbench.world().filter(|_| self.writes(panel)).map(|shown| {
            let find = || writing::problems(world, program, file);
            self.problems.get(&(ByAddress(shown.clone()), file), find).clone()
        });
        self.finder(ui, panel, world, program, problems.as_deref());
        match problems.filter(|_| file == self.file) {
            Some(problems) => {
                let go_to = std::mem::take(&mut self.must_scroll).then_some(self.marked_line);
                let running = running_lines(panel, file);
                writing::show(ui, panel, &program.files[file], &problems, &running, go_to);
            }
            // The button that chooses writing has just been pressed, and the marked line is kept for the next frame.
            None if self.writes(panel) => ui.ctx().request_repaint(),
            None => self.source(ui, panel, program),
        }
    }

    pub fn go_to(&mut self, place: SourcePosition) {
        self.is_open = true;
        self.choose_file(place.file);
        self.marked_line = place.line;
        self.must_scroll = true;
    }

    pub fn open_own_file(&mut self) {
        self.is_open = true;
        self.awaits_own_file = true;
    }

    fn choose_file(&mut self, file: usize) {
        if file != self.file {
            self.is_writing = None;
        }
        self.file = file;
        self.file_name.clear();
    }

    fn find_file(&mut self, program: &Program) {
        let index_of = |name: &str| program.files.iter().position(|file| file.name.eq_ignore_ascii_case(name));
        if let Some(file) = index_of(OWN_FILE).filter(|_| self.awaits_own_file) {
            self.go_to(SourcePosition { file, line: u32::MAX, column: 1 });
            self.is_writing = Some(true);
            self.awaits_own_file = false;
        }
        // The global folder may have a file of the same name.
        let is_in_place = program.files.get(self.file).is_some_and(|file| file.name == self.file_name);
        if !is_in_place {
            self.file = index_of(&self.file_name).unwrap_or(self.file.min(program.files.len() - 1));
            self.file_name.clone_from(&program.files[self.file].name);
        }
    }

    fn writes(&self, panel: &PanelContext) -> bool {
        let records = panel.editor().and_then(|editor| editor.records().oni());
        records.is_some_and(|records| self.is_writing.unwrap_or(records.script(&self.file_name).is_some()))
    }

    /// Shows the file's name, the search and their findings: beside the source if there is room, and else above it.
    fn finder(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        world: &World,
        program: &Program,
        problems: Option<&[Warning]>,
    ) {
        if ui.available_width() < NARROWEST_FOR_COLUMNS {
            self.header(ui, panel, program);
            let area = ScrollArea::vertical().id_salt("findings").min_scrolled_height(0.0).auto_shrink([false, true]);
            area.max_height(ui.available_height() * 0.4)
                .show(ui, |ui| self.findings(ui, panel, world, program, problems));
            return;
        }
        let side = Panel::right("script finder").frame(Frame::new().inner_margin(Margin { left: 10, ..Margin::ZERO }));
        side.resizable(false).exact_size((ui.available_width() * 0.36).min(380.0)).show(ui, |ui| {
            self.header(ui, panel, program);
            widgets::scrolled(ui, 0, |ui| {
                if self.wanted.trim().is_empty() && self.function.is_none() && problems.is_none() {
                    widgets::hint(ui, "Click a name to fly to its thing, or a function to see who calls it.");
                }
                self.findings(ui, panel, world, program, problems);
            });
        });
    }

    fn header(&mut self, ui: &mut Ui, panel: &PanelContext, program: &Program) {
        let close = |ui: &mut Ui, reader: &mut Self| {
            reader.is_open = !widgets::small_icon_button(ui, "x", "Close the scripts").clicked();
            let is_writing = reader.writes(panel);
            if panel.editor().is_some() && ui.selectable_label(is_writing, "Write").clicked() {
                reader.is_writing = Some(!is_writing);
                reader.must_scroll = true;
            }
        };
        widgets::split(ui, self, close, |ui, reader| {
            let name = |index: usize| printable(&program.files[index].name);
            let chooser = ComboBox::from_id_salt("file").truncate();
            let mut file = reader.file;
            let chooser = chooser.width(ui.available_width()).show_index(ui, &mut file, program.files.len(), name);
            if chooser.accessible_name("Script file").changed() {
                reader.choose_file(file);
                reader.marked_line = 0;
                reader.must_scroll = true;
            }
        });
        widgets::field(ui, &mut self.wanted, "Search the scripts", 0.0);
    }

    fn findings(
        &self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        world: &World,
        program: &Program,
        problems: Option<&[Warning]>,
    ) {
        if !self.wanted.trim().is_empty() {
            let found = lines_with(program, self.wanted.trim());
            let relations = found.iter().take(MOST_LISTED).map(|&place| relations::to_line(program, "", place));
            widgets::hint(ui, format!("{} found", counted(found.len(), "line")));
            list(ui, panel, "found", &relations.collect::<Vec<_>>());
            widgets::rest_of(ui, found.len(), MOST_LISTED);
        }
        if let Some(name) = self.function.as_ref().filter(|name| program.functions.contains_key(*name)) {
            let callers = relations::callers(world, program, name);
            ui.horizontal_wrapped(|ui| {
                ui.label(format!("{name} has {}", counted(callers.len(), "caller")));
                panel.button(ui, "Fire it", Request::Fire(Fired::Function(name.clone())));
                panel.button(ui, "Play it", CutsceneRequest::Play(name.clone()));
            });
            list(ui, panel, "callers", &callers);
        }
        if let Some(problems) = problems {
            list_problems(ui, panel, problems);
        } else if !program.warnings.is_empty() {
            ui.collapsing(
                RichText::new(counted(program.warnings.len(), "script warning")).color(theme::WARNING),
                |ui| {
                    let warnings = program.warnings.iter().take(MOST_LISTED);
                    let relations = warnings.map(|warning| Relation {
                        words: program.report(warning),
                        to: warning.place.map(RelationTarget::Line),
                    });
                    list(ui, panel, "warnings", &relations.collect::<Vec<_>>());
                },
            );
        }
    }

    fn source(&mut self, ui: &mut Ui, panel: &mut PanelContext, program: &Program) {
        let Some(document) = &panel.workbench.level.document else { return };
        let directory = document.simulation.directory();
        let lines: Vec<&str> = program.files[self.file].text.lines().collect();
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        ui.spacing_mut().interact_size.y = LINE_HEIGHT;
        let mut area = ScrollArea::both().id_salt("source").min_scrolled_height(0.0).auto_shrink(false);
        // egui limits the scroll offset to the last frame's content, so a jump into another file waits for one frame.
        if self.laid_out_file != Some(self.file) {
            self.laid_out_file = Some(self.file);
            ui.ctx().request_repaint();
        } else if std::mem::take(&mut self.must_scroll) {
            // The marked line goes a third of the way down, however low the panel is.
            let lines_above = (ui.available_height() / LINE_HEIGHT / 3.0) as u32;
            let top = self.marked_line.saturating_sub(lines_above + 1) as f32 * LINE_HEIGHT;
            area = area.scroll_offset(egui::vec2(0.0, top));
        }
        let file = self.file;
        let running = running_lines(panel, file);
        area.show_rows(ui, LINE_HEIGHT, lines.len(), |ui, rows| {
            for (row, line) in rows.clone().zip(&lines[rows]) {
                let start = SourcePosition { file, line: row as u32 + 1, column: 1 };
                let fill = if start.line == self.marked_line {
                    theme::ACCENT.gamma_multiply(0.24)
                } else if running.contains(&start.line) {
                    RUNNING_FILL
                } else {
                    Color32::TRANSPARENT
                };
                let shown = Frame::new()
                    .fill(fill)
                    .show(ui, |ui| ui.horizontal(|ui| self.line(ui, panel, program, directory, start, line)));
                if running.contains(&start.line) {
                    mark_running(ui, shown.response.rect, start.line);
                }
            }
        });
    }

    fn line(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        program: &Program,
        directory: &Directory,
        start: SourcePosition,
        line: &str,
    ) {
        let code = |text: &str, colour| RichText::new(printable(&text.replace('\t', "    "))).monospace().color(colour);
        ui.add(Label::new(code(&format!("{:>4}  ", start.line), theme::MUTED)).selectable(false));
        let line = &line[..line.floor_char_boundary(LONGEST_LINE)];
        let mut end = 0;
        for token in lexer::tokens(line, start.file).into_iter().filter(|token| token.kind != TokenKind::End) {
            let gap = &line[end..token.bytes.start];
            end = token.bytes.end;
            if !gap.is_empty() {
                ui.add(Label::new(code(gap, theme::TEXT)).extend());
            }
            let Some(link) =
                link_of(program, directory, &token, SourcePosition { column: token.place.column, ..start })
            else {
                ui.add(Label::new(code(token.text, colour_of(&token))).extend());
                continue;
            };
            let label =
                Label::new(code(token.text, theme::LINK).underline()).extend().selectable(false).sense(Sense::click());
            if ui.add(label).on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                match link {
                    ScriptLink::Item(item) => panel.fly_to(item),
                    ScriptLink::Function => {
                        self.go_to(program.functions[token.text].name.place);
                        self.function = Some(token.text.into());
                        ui.ctx().request_repaint();
                    }
                }
            }
        }
    }
}

/// The lines of a file at which threads have paused, and those whose commands ran on this very tick.
fn running_lines(panel: &PanelContext, file: usize) -> BTreeSet<u32> {
    let places = panel.workbench.simulation().into_iter().flat_map(Simulation::running_lines);
    places.filter(|place| place.file == file).map(|place| place.line).collect()
}

fn mark_running(ui: &Ui, row: egui::Rect, line: u32) {
    let bar = row.with_max_x(row.left() + 3.0);
    ui.painter().rect_filled(bar, 1.0, theme::GOOD);
    ui.interact(bar, ui.scope_id().with(("running", line)), Sense::hover())
        .accessible_name(format!("Line {line} is running"));
}

fn list(ui: &mut Ui, panel: &mut PanelContext, name: &str, relations: &[Relation]) {
    ui.push_id(name, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for relation in relations {
            panel.link(ui, relation);
        }
    });
}

fn list_problems(ui: &mut Ui, panel: &mut PanelContext, problems: &[Warning]) {
    if problems.is_empty() {
        widgets::hint(
            ui,
            "No errors. What you type is saved with the mod, and the level's own files stay as they are.",
        );
    }
    for Warning { fault, place, message } in problems.iter().take(MOST_LISTED) {
        let words = format!("Line {}: {}", place.map_or(0, |place| place.line), printable(message));
        let words = RichText::new(words).color(writing::colour_of_fault(*fault));
        if ui.add(egui::Button::new(words).frame(false).wrap()).clicked() {
            panel.line_to_show = *place;
        }
    }
    widgets::rest_of(ui, problems.len(), MOST_LISTED);
}

/// Shows the button that opens the mod's own script file, which is made if the level does not have it yet.
pub fn offer_own_file(ui: &mut Ui, panel: &mut PanelContext) {
    let Some(world) = panel.world().filter(|world| world.is_oni()) else { return };
    widgets::section(ui, "Scripts");
    if ui.button("Write the mod's script").clicked() {
        let mut files = world.scripts().into_iter().flat_map(|program| &program.files);
        if !files.any(|file| file.name.eq_ignore_ascii_case(OWN_FILE)) {
            let script = Edit::Script { name: OWN_FILE.into(), text: "# The functions of this mod.\n".into() };
            panel.ask(EditRequest::commit(format!("Add {OWN_FILE}"), [script]));
        }
        panel.commands.push(PanelCommand::OwnScript);
    }
}

fn lines_with(program: &Program, wanted: &str) -> Vec<SourcePosition> {
    let wanted = wanted.to_lowercase();
    let lines = program.files.iter().enumerate().flat_map(|(file, source)| {
        source.text.lines().zip(1..).map(move |(text, line)| (text, SourcePosition { file, line, column: 1 }))
    });
    let found = lines.filter(|(text, _)| text.to_lowercase().contains(&wanted));
    found.map(|(_, place)| place).collect()
}

fn link_of(program: &Program, directory: &Directory, token: &ScriptToken, place: SourcePosition) -> Option<ScriptLink> {
    let earlier = &program.calls[..program.calls.partition_point(|call| call.place < place)];
    let item = earlier.iter().rev().take(MOST_NESTED_CALLS).find_map(|call| {
        let argument = call.argument_places.iter().position(|&own| own == place)?;
        directory.items(&call.named_by(argument)?).next()
    });
    item.map(ScriptLink::Item)
        .or_else(|| (token.is_name() && program.functions.contains_key(token.text)).then_some(ScriptLink::Function))
}

fn colour_of(token: &ScriptToken) -> Color32 {
    match token.kind {
        TokenKind::Comment => theme::MUTED,
        TokenKind::Integer | TokenKind::Float => Color32::from_rgb(240, 160, 170),
        TokenKind::Text => theme::GOOD,
        TokenKind::Stray => theme::ERROR,
        TokenKind::Word if token.is_keyword() => Color32::from_rgb(204, 150, 240),
        TokenKind::Word if builtins::find(token.text).is_some() => Color32::from_rgb(110, 214, 208),
        _ => theme::TEXT,
    }
}
