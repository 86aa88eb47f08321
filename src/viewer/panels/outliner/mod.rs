//! The outliner, which lists all things by their type, or the results while there is a search.

pub mod fitting;

mod field;
mod found;

use std::collections::{BTreeMap, BTreeSet};

use egui::{Response, RichText, Ui};

use self::field::SearchField;
use self::found::FoundList;
use super::{PanelContext, theme, widgets};
use crate::scene::{Item, ThingId, World};
use crate::support::text::{grouped, printable};
use crate::view::Display;
use crate::view::query::Matches;

const ABSENT_EYE: &str =
    "The scripts have not put it in the level now. The eye decides whether it is drawn when they do.";

#[derive(Default)]
pub struct Outliner {
    pub wants_focus: bool,
    field: SearchField,
    found: FoundList,
    /// The titles of the groups that are unfolded.
    unfolded: BTreeSet<String>,
    groups: Option<Vec<OutlinerGroup>>,
    left_out: LeftOut,
}

/// What the view leaves out. It is kept from frame to frame, because a filter takes a pass over the world.
#[derive(Default)]
struct LeftOut {
    matches: Matches,
    found_for: Display,
}

impl LeftOut {
    fn of(&mut self, display: &Display, world: &World) -> &Matches {
        if !display.leaves_out_the_same_as(&self.found_for) {
            self.matches = display.left_out(world);
            self.found_for = display.clone();
        }
        &self.matches
    }
}

struct OutlinerGroup {
    title: String,
    things: Vec<ThingId>,
}

fn groups_of(world: &World) -> Vec<OutlinerGroup> {
    let mut by_type: BTreeMap<(_, &str), Vec<ThingId>> = BTreeMap::new();
    for (id, thing) in world.things() {
        by_type.entry((thing.kind, thing.type_name())).or_default().push(id);
    }
    let group = |((_, title), things): ((_, &str), _)| OutlinerGroup { title: title.into(), things };
    by_type.into_iter().map(group).collect()
}

impl Outliner {
    pub fn for_another_world(self) -> Self {
        Self { groups: None, left_out: LeftOut::default(), ..self }
    }

    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, world: &World) {
        self.field.show(ui, panel, std::mem::take(&mut self.wants_focus));
        if panel.workbench.level.selection.search.query.is_some() {
            return self.found.show(ui, panel, world);
        }
        if world.things.is_empty() {
            return widgets::hint(
                ui,
                "Nothing is placed in this level. A search finds its quads by number, name, texture or flag.",
            );
        }
        self.tree(ui, panel, world);
    }

    fn tree(&mut self, ui: &mut Ui, panel: &mut PanelContext, world: &World) {
        let groups = self.groups.get_or_insert_with(|| groups_of(world));
        let left_out = self.left_out.of(&panel.view.display, world);
        let rows_of =
            |group: &OutlinerGroup| 1 + if self.unfolded.contains(&group.title) { group.things.len() } else { 0 };
        let ends: Vec<usize> = groups
            .iter()
            .scan(0, |end, group| {
                *end += rows_of(group);
                Some(*end)
            })
            .collect();
        let mut folded = None;
        widgets::list(ui, "outliner", fitting::row_height(ui), ends.last().copied().unwrap_or(0), |ui, row| {
            let index = ends.partition_point(|&end| end <= row);
            let group = &groups[index];
            match (row + rows_of(group) - ends[index]).checked_sub(1) {
                Some(member) => thing_row(ui, panel, world, left_out, group.things[member]),
                None if group_row(ui, panel, world, left_out, group, self.unfolded.contains(&group.title)) => {
                    folded = Some(&group.title);
                }
                None => {}
            }
        });
        if let Some(title) = folded
            && !self.unfolded.remove(title)
        {
            self.unfolded.insert(title.clone());
        }
    }
}

/// Shows the button that hides or shows something.
fn eye(ui: &mut Ui, is_hidden: bool, name: &str) -> Response {
    let (icon, verb) = if is_hidden { ("eye-off", "Show") } else { ("eye", "Hide") };
    ui.add_space(6.0);
    widgets::small_icon_button(ui, icon, &format!("{verb} {name}"))
}

/// Shows the heading of a group, and returns whether it was clicked to fold or unfold the group.
fn group_row(
    ui: &mut Ui,
    panel: &mut PanelContext,
    world: &World,
    left_out: &Matches,
    group: &OutlinerGroup,
    is_unfolded: bool,
) -> bool {
    let label = world[group.things[0]].type_label();
    let title = printable(label);
    let is_hidden = group.things.iter().all(|&id| left_out.has_all_of(world, id));
    let mut is_clicked = false;
    widgets::split(
        ui,
        panel,
        |ui, panel| {
            if eye(ui, is_hidden, &format!("every {title}")).clicked() {
                if is_hidden {
                    panel.view.display.show_type(world, &group.title);
                } else {
                    panel.view.display.hidden.hide_type(world, &group.title);
                }
            }
        },
        |ui, _| {
            let (icon, verb) = if is_unfolded { ("chevron-down", "Fold") } else { ("chevron-right", "Unfold") };
            is_clicked = widgets::small_icon_button(ui, icon, &format!("{verb} {title}")).clicked();
            widgets::swatch(ui, world[group.things[0]].colour);
            ui.add_space(2.0);
            let (shown, count) = fitting::title_and_detail(ui, label, &grouped(group.things.len()));
            let text = RichText::new(&shown).color(if is_hidden { theme::MUTED } else { theme::TEXT });
            let row = widgets::row(ui, false, text, &count);
            is_clicked |= if shown == title { row } else { row.on_hover_text(&title) }.clicked();
        },
    );
    is_clicked
}

fn thing_row(ui: &mut Ui, panel: &mut PanelContext, world: &World, left_out: &Matches, id: ThingId) {
    let Some(shown) = panel.shown() else { return };
    let label = printable(&world[id].label);
    let title = printable(world[id].title());
    let state = shown.state[id];
    let is_hidden = left_out.has_all_of(world, id);
    let note = match state.is_locked {
        _ if !state.shows() => "absent",
        Some(true) => "locked",
        _ if title != label => &title,
        _ => "",
    };
    widgets::split(
        ui,
        panel,
        |ui, panel| {
            let mut eye = eye(ui, is_hidden, &label);
            if !state.shows() {
                eye = eye.on_hover_text(ABSENT_EYE);
            }
            if eye.clicked() {
                if is_hidden {
                    panel.view.display.show_thing(world, id);
                } else {
                    panel.view.display.hide(world, Item::Thing(id));
                }
            }
        },
        |ui, panel| {
            ui.add_space(fitting::row_height(ui) + 12.0);
            let text =
                RichText::new(&label).color(if state.shows() && !is_hidden { theme::TEXT } else { theme::MUTED });
            panel.item_row(ui, Item::Thing(id), text, note);
        },
    );
}
