//! The timeline's ruler and its tracks.

use std::ops::Range;

use egui::{Align2, Color32, FontId, Painter, Rangef, Rect, Response, ScrollArea, Sense, Stroke, Ui, pos2, vec2};

use super::clock_time;
use crate::play::cutscene::timeline::{Track, length_of};
use crate::script::direction::Direction;
use crate::script::{Event, Program};
use crate::support::text::printable;
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::request::CutsceneRequest;
use crate::viewer::theatre::{NamedTrack, PATH_COLOUR, Score};

pub const ROW_HEIGHT: f32 = 18.0;
const NAMES_WIDTH: f32 = 84.0;
/// Events that are closer than this many points share one mark.
const MARK_WIDTH: f32 = 7.0;
const MOST_POINTS_A_TICK: f64 = 24.0;
/// The ruler's marks are the first of these many ticks apart that leaves room for their labels.
const RULER_STEPS: [u32; 13] = [6, 12, 30, 60, 120, 300, 600, 1800, 3600, 7200, 18_000, 54_000, 216_000];
const RULER_LABEL_WIDTH: f32 = 64.0;
const MOST_IN_A_TIP: usize = 12;

#[derive(Default)]
pub struct Tracks {
    /// The ticks that are in sight, once the user has zoomed in.
    zoomed: Option<Range<f64>>,
    /// The event that was clicked last. A click on its mark goes on to the next that shares it.
    chosen: Option<usize>,
    /// The tick of the last frame, to see that the playhead has moved.
    known_tick: u32,
}

/// Maps ticks to the screen.
#[derive(Clone, Copy)]
struct Axis {
    across: Rangef,
    first: f64,
    points_a_tick: f64,
}

impl Axis {
    fn x_of(self, tick: u32) -> f32 {
        self.across.min + ((f64::from(tick) - self.first) * self.points_a_tick) as f32
    }

    fn exact_tick_at(self, x: f32) -> f64 {
        self.first + f64::from(self.across.clamp(x) - self.across.min) / self.points_a_tick
    }

    fn tick_at(self, x: f32) -> u32 {
        self.exact_tick_at(x).round() as u32
    }
}

fn colour_of(track: &Track) -> Color32 {
    match track {
        Track::Camera => widgets::colour(PATH_COLOUR),
        Track::Character(_) => Color32::from_rgb(140, 170, 255),
        Track::Objects => Color32::from_rgb(140, 214, 130),
        Track::Sound => Color32::from_rgb(214, 160, 245),
        Track::Screen => Color32::from_rgb(245, 155, 150),
        Track::Other => theme::MUTED,
    }
}

/// The track already says whom a command is for, and what it is about. So a move or a line goes by its name alone.
fn short_words(track: &Track, Event { command, .. }: &Event) -> String {
    if let Some(name) = command.direction().as_ref().and_then(Direction::played_name) {
        return printable(name);
    }
    let prefixes = ["cm_", "chr_", "ai2_", "sound_"];
    let name = prefixes.iter().find_map(|prefix| command.name.strip_prefix(prefix)).unwrap_or(&command.name);
    let arguments = command.arguments.iter().skip(usize::from(matches!(track, Track::Character(_))));
    let words = arguments.fold(name.trim_end_matches("_block").to_owned(), |words, next| format!("{words} {next}"));
    printable(&words)
}

impl Tracks {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, program: &Program, score: &Score) {
        let whole = ui.available_rect_before_wrap();
        let across =
            Rangef::new(whole.left() + NAMES_WIDTH, (whole.right() - MARK_WIDTH).max(whole.left() + NAMES_WIDTH + 1.0));
        let axis = self.navigate(ui, whole, across, score, panel.view.time.tick);
        ui.spacing_mut().item_spacing.y = 0.0;
        let (ruler, _) = ui.allocate_exact_size(vec2(whole.width(), ROW_HEIGHT), Sense::hover());
        let on_ruler = ui.interact(ruler.with_min_x(across.min), ui.scope_id().with("ruler"), Sense::click_and_drag());
        scrub(ui, panel, &on_ruler.accessible_name("Ruler of the timeline"), axis);

        let area = ScrollArea::vertical().id_salt("tracks").min_scrolled_height(0.0).auto_shrink(false);
        area.show_rows(ui, ROW_HEIGHT, score.tracks.len(), |ui, rows| {
            for index in rows {
                self.row(ui, panel, program, score, index, axis);
            }
        });
        let painter = ui.painter_at(whole.with_min_x(across.min - 4.0));
        paint_ruler(&painter, ruler, whole.bottom(), axis);
        if let Some(looped) = &panel.workbench.level.theatre.looped {
            let range = Rect::from_x_y_ranges(axis.x_of(looped.start)..=axis.x_of(looped.end), whole.y_range());
            painter.rect_filled(range, 0.0, theme::ACCENT.gamma_multiply(0.08));
            painter.rect_filled(range.with_max_y(ruler.top() + 3.0), 1.0, theme::ACCENT);
        }
        let x = axis.x_of(panel.view.time.tick.min(score.ticks.end));
        painter.vline(x, whole.y_range(), Stroke::new(1.5, Color32::WHITE));
        painter.circle_filled(pos2(x, ruler.top() + 4.0), 4.0, Color32::WHITE);
    }

    /// Zooms by Ctrl and the wheel or by a pinch, slides by a sideways scroll, and keeps a moving playhead in sight.
    fn navigate(&mut self, ui: &Ui, whole: Rect, across: Rangef, score: &Score, tick: u32) -> Axis {
        let all = f64::from(score.ticks.start)..f64::from(score.ticks.end);
        let width = f64::from(across.span());
        let shown = self.zoomed.clone().unwrap_or(all.clone());
        let mut span = shown.end - shown.start;
        let mut first = shown.start;
        if let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(whole)) {
            let (zoom, slide) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta().x));
            let share = f64::from(across.clamp(pointer.x) - across.min) / width;
            let zoomed_span = (span / f64::from(zoom)).max((width / MOST_POINTS_A_TICK).min(span));
            first += (span - zoomed_span) * share - f64::from(slide) * span / width;
            span = zoomed_span;
        }
        let has_moved = std::mem::replace(&mut self.known_tick, tick) != tick;
        if has_moved && !(first - 1.0..=first + span + 1.0).contains(&f64::from(tick)) {
            first = f64::from(tick) - span / 10.0;
        }
        span = span.min(all.end - all.start).max(1.0);
        first = first.min(all.end - span).max(all.start);
        self.zoomed = (span < all.end - all.start).then_some(first..first + span);
        Axis { across, first, points_a_tick: width / span }
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        program: &Program,
        score: &Score,
        index: usize,
        axis: Axis,
    ) {
        let NamedTrack { track, name, events } = &score.tracks[index];
        let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
        let lane = Rect::from_x_y_ranges(axis.across.min..=axis.across.max + MARK_WIDTH, row.y_range().shrink(1.0));
        let font = FontId::proportional(11.5);
        let names = ui.painter_at(row.with_max_x(lane.left() - 6.0));
        names.text(row.left_center(), Align2::LEFT_CENTER, printable(name), font.clone(), colour_of(track));
        let painter = ui.painter_at(lane);
        painter.rect_filled(lane, 2.0, theme::PANEL);
        let id = ui.scope_id().with(("track", index));
        let background = ui.interact(lane, id, Sense::CLICK | Sense::DRAG);
        scrub(ui, panel, &background.accessible_name(printable(name)), axis);

        let all = &score.timeline.events;
        // The event before the first in sight may reach into it.
        let before = events.partition_point(|&event| axis.x_of(all[event].tick) < lane.left());
        let mut rest = &events[before.saturating_sub(1)..];
        while let Some(left) = rest.first().map(|&event| axis.x_of(all[event].tick)).filter(|&left| left < lane.right())
        {
            let count = rest.partition_point(|&event| axis.x_of(all[event].tick) < left + MARK_WIDTH).max(1);
            let (marked, later) = rest.split_at(count);
            rest = later;
            let next = later.first().map_or(lane.right(), |&event| axis.x_of(all[event].tick));
            let candidates = marked.iter().enumerate().take(MOST_IN_A_TIP);
            let Some((shown, &longest)) = candidates.max_by_key(|&(_, &event)| length_of(&all[event])) else { break };
            let longest = &all[longest];
            let end = axis.x_of(longest.tick.saturating_add(length_of(longest))).min(next - 1.0);
            let bar = Rect::from_x_y_ranges(left..=end.max(left + MARK_WIDTH - 1.0), lane.y_range());

            let words = longest.command.to_string();
            let mark = ui.interact(bar.intersect(lane), id.with(marked[0]), Sense::click());
            mark.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, printable(&words)));
            let is_lit =
                mark.hovered() || mark.has_focus() || self.chosen.is_some_and(|own| marked.binary_search(&own).is_ok());
            painter.rect_filled(bar, 2.0, colour_of(track).gamma_multiply(if is_lit { 0.5 } else { 0.24 }));
            painter.rect_filled(bar.with_max_x(left + 2.0), 1.0, colour_of(track));
            if bar.right() > lane.left() && next - left.max(lane.left()) > 3.0 * MARK_WIDTH {
                let start = pos2(left.max(lane.left()) + MARK_WIDTH + 1.0, lane.center().y);
                let mut job =
                    egui::text::LayoutJob::simple_singleline(short_words(track, longest), font.clone(), theme::TEXT);
                job.wrap = egui::text::TextWrapping::truncate_at_width(next - start.x - 2.0);
                let galley = painter.layout_job(job);
                painter.galley(start - vec2(0.0, galley.size().y / 2.0), galley, theme::TEXT);
            }
            if mark.on_hover_ui(|ui| tip(ui, program, score, marked, self.chosen)).clicked() {
                let after_chosen =
                    marked.iter().position(|&event| Some(event) == self.chosen).map_or(shown, |at| at + 1);
                let event = marked[after_chosen % marked.len()];
                self.chosen = Some(event);
                panel.ask(CutsceneRequest::GoTo(all[event].tick));
                panel.line_to_show = Some(all[event].command.place);
            }
        }
    }
}

fn tip(ui: &mut Ui, program: &Program, score: &Score, events: &[usize], chosen: Option<usize>) {
    egui::Grid::new("events").show(ui, |ui| {
        for &index in events.iter().take(MOST_IN_A_TIP) {
            let Event { tick, command, .. } = &score.timeline.events[index];
            ui.colored_label(theme::MUTED, tick.to_string());
            let colour = if chosen == Some(index) { theme::ACCENT } else { theme::TEXT };
            ui.colored_label(colour, printable(&command.to_string()));
            ui.colored_label(theme::MUTED, printable(&program.describe(command.place)));
            ui.end_row();
        }
    });
    widgets::rest_of(ui, events.len(), MOST_IN_A_TIP);
}

/// A click or a drag goes to the tick under the pointer. With Shift, a drag chooses the ticks that loop.
fn scrub(ui: &Ui, panel: &mut PanelContext, response: &Response, axis: Axis) {
    let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged() || response.clicked()) else {
        return;
    };
    let tick = axis.tick_at(pointer.x);
    match ui.input(|input| input.pointer.press_origin().filter(|_| input.modifiers.shift)) {
        Some(origin) => {
            let anchor = axis.tick_at(origin.x);
            panel.ask(CutsceneRequest::Loop(Some(anchor.min(tick)..anchor.max(tick))));
        }
        None => panel.ask(CutsceneRequest::GoTo(tick)),
    }
}

fn paint_ruler(painter: &Painter, ruler: Rect, bottom: f32, axis: Axis) {
    let has_room = |&step: &u32| f64::from(step) * axis.points_a_tick >= f64::from(RULER_LABEL_WIDTH);
    let Some(step) = RULER_STEPS.into_iter().find(has_room) else { return };
    let first = (axis.first as u32).div_ceil(step).saturating_mul(step);
    for tick in (first..=axis.tick_at(axis.across.max)).step_by(step as usize) {
        let x = axis.x_of(tick);
        painter.vline(x, ruler.top() + 4.0..=bottom, Stroke::new(1.0, Color32::from_white_alpha(10)));
        let label = clock_time(tick);
        let label = if step >= 60 { label.trim_end_matches(".0") } else { &label };
        painter.text(
            pos2(x + 6.0, ruler.center().y),
            Align2::LEFT_CENTER,
            label,
            FontId::proportional(11.0),
            theme::MUTED,
        );
    }
}
