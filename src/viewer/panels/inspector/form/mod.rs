//! The form in which the selection's fields are edited. It is made from the records, and knows no game.
//!
//! The controls only note what the user did. [`Form::finish`] makes requests of that once every panel has been shown.

mod boxes;
mod colour;
mod controls;
mod entries;
mod flags;
mod input;
mod lists;
mod offer;
mod picker;
mod references;
mod rows;
mod subject;

use std::sync::{Arc, Weak};

use egui::Ui;

use self::input::{Input, Outcome};
use self::lists::Lists;
use self::offer::Offer;
use self::rows::Rows;
use self::subject::{Node, Subject};
use super::grid::{self, PropertyGrid};
use crate::analysis::relations;
use crate::edit::{Records, Target, users};
use crate::scene::{Item, QuadId, ThingKind, World};
use crate::support::text::{counted, printable};
use crate::viewer::panels::thumbnails::Thumbnails;
use crate::viewer::panels::{PanelContext, spawning, widgets};
use crate::viewer::request::{EditRequest, Request, SelectRequest};
use crate::viewer::selection::Selection;

/// A form with more fields than this has a filter.
const MOST_UNFILTERED: usize = 60;

#[derive(Default)]
pub struct Form {
    digest: Option<Digest>,
    input: Input,
    filter: String,
    offer: Option<Offer>,
}

/// What is worked out once for a selection and its records, since a selection can hold every quad of a level.
struct Digest {
    world: Weak<World>,
    selection: (Arc<[Item]>, Arc<[QuadId]>),
    records: Records,
    /// The things and then the quads, each with the tree of its fields.
    sections: Vec<(Arc<Subject>, Vec<Node>)>,
    /// How many of the selected items have no record.
    left_out: usize,
    lists: Lists,
}

impl Digest {
    fn of(world: &Arc<World>, selection: &Selection, records: &Records, filter: &str) -> Self {
        let of_items = selection.items.iter().filter_map(|&item| Target::of(world, item));
        let all = of_items.chain(selection.group.iter().map(|&id| Target::Quad(id)));
        let (mut quads, things): (Vec<_>, Vec<_>) = all.partition(|target| matches!(target, Target::Quad(_)));
        quads.sort();
        quads.dedup();
        let mut left_out = things.len();
        let title = |targets: &[Target]| match targets {
            [Target::Thing(key)] => world.find(key).map_or(key.to_string(), |id| world[id].label.clone()),
            [Target::Quad(id)] => format!("quad {id}"),
            [Target::Quad(_), ..] => counted(targets.len(), "quad"),
            _ => counted(targets.len(), "thing"),
        };
        let [things, quads] = [things, quads].map(|targets| Subject::of(records, targets, title));
        left_out -= things.as_ref().map_or(0, |things| things.targets.len());
        let section = |subject: Arc<Subject>| {
            let tree = subject.tree(if subject.fields.len() > MOST_UNFILTERED { filter } else { "" });
            (subject, tree)
        };
        Self {
            world: Arc::downgrade(world),
            selection: selection.contents(),
            records: records.clone(),
            sections: things.into_iter().chain(quads).map(section).collect(),
            left_out,
            lists: Lists::default(),
        }
    }

    fn is_of(&self, world: &Arc<World>, selection: &Selection, records: &Records) -> bool {
        self.world.ptr_eq(&Arc::downgrade(world))
            && Arc::ptr_eq(&self.selection.0, &selection.items)
            && Arc::ptr_eq(&self.selection.1, &selection.group)
            && self.records == *records
    }
}

impl Form {
    /// Shows the form, in Edit mode. Returns whether it has any fields.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        grid: &PropertyGrid,
        thumbnails: &mut Thumbnails,
    ) -> bool {
        let workbench = panel.workbench;
        let (Some(editor), Some(world)) = (panel.editor(), workbench.world()) else { return false };
        let (selection, records) = (&workbench.level.selection, editor.records());
        let outdated = self.digest.take_if(|digest| !digest.is_of(world, selection, records));
        let digest = self.digest.get_or_insert_with(|| Digest::of(world, selection, records, &self.filter));
        // A drag changes the records in every frame, and the lists are slow to make.
        if let Some(outdated) = outdated.filter(|_| editor.preview.is_some()) {
            digest.lists = outdated.lists;
        }
        self.offer.take_if(|offer| !offer.show(ui, panel, grid.width));
        if digest.sections.is_empty() {
            widgets::hint(ui, "This cannot be edited, since it is not one of the level's placed records.");
        } else if digest.left_out > 0 {
            widgets::hint(ui, format!("{} cannot be edited, and will not change.", counted(digest.left_out, "thing")));
        }
        way_between_thing_and_quads(ui, panel, world);

        let has_headings = digest.sections.len() > 1 || digest.left_out > 0;
        for (subject, tree) in &mut digest.sections {
            if has_headings {
                widgets::section(ui, &printable(&subject.title));
            }
            let can_filter = subject.fields.len() > MOST_UNFILTERED;
            let spare = ui.available_width() - grid.width;
            if can_filter && widgets::field(ui, &mut self.filter, "Filter the fields", spare).changed() {
                *tree = subject.tree(&self.filter);
            }
            let is_filtered = can_filter && !self.filter.trim().is_empty();
            if tree.is_empty() {
                widgets::hint(ui, if is_filtered { "No field has such a name." } else { "They share no field." });
            }
            let (input, lists) = (&mut self.input, &mut digest.lists);
            Rows { editor, world, subject, grid, input, lists, thumbnails, is_filtered, depth: 0, room: 0 }
                .show(ui, tree);
        }
        if let [Item::Thing(id)] = *selection.items
            && world[id].kind == ThingKind::Volume
        {
            let strip = grid::strip(ui, grid.width, spawning::TITLE);
            if grid::fold(ui, strip, egui::Id::unique(spawning::TITLE), spawning::TITLE, true) {
                spawning::show(ui, panel, id);
            }
        }
        widgets::section(ui, "Details");
        !digest.sections.is_empty()
    }

    /// Whether a value is being dragged, in which case Escape is meant for that.
    pub fn is_dragged(&self) -> bool {
        self.input.is_dragged()
    }

    /// Asks for the edits that the user has finished. They go before the frame's other requests, which may change the
    /// selection or end Edit mode.
    pub fn finish(&mut self, ui: &egui::Context, panel: &mut PanelContext) {
        let (Some(editor), Some(world)) = (panel.editor(), panel.world()) else {
            *self = Self::default();
            return;
        };
        let is_leaving = panel.requests.iter().any(|request| matches!(request, Request::Edit(EditRequest::ToggleMode)));
        let Outcome { finished, preview, cancels_preview } = self.input.finish(ui, is_leaving);
        if finished.is_empty() && preview.is_none() && !cancels_preview {
            return;
        }
        let mut records = editor.history.records().clone();
        let mut requests = Vec::new();
        for change in finished {
            let edits = change.edits(&records);
            let before = records.clone();
            // Two changes in one frame may be to one list, so the second starts from the first.
            if edits.iter().try_for_each(|edit| records.apply(edit, None).map(drop)).is_ok() {
                Offer::after(&mut self.offer, &change, [&before, &records], world);
            } else {
                records = before.clone();
            }
            requests.push(EditRequest::commit(change.title(), edits));
            if let [Target::Thing(key)] = &change.subject.targets[..]
                && panel.workbench.selected_keys().contains(key)
            {
                requests.extend(users::new_key(key, [&before, &records]).map(EditRequest::Reselect));
            }
        }
        requests.extend(preview.map(|change| EditRequest::Preview(change.edits(&records))));
        requests.extend(cancels_preview.then_some(EditRequest::CancelPreview));
        panel.requests.splice(..0, requests.into_iter().map(Request::from));
        ui.request_repaint();
    }
}

/// A door or a piece of furniture has fields, and so have its quads. A click on it selects only one of the two.
fn way_between_thing_and_quads(ui: &mut Ui, panel: &mut PanelContext, world: &World) {
    let (label, request) = match *panel.workbench.level.selection.items {
        _ if !world.is_oni() => return,
        [Item::Quad(quad)] => {
            let Some(owner) = world.owner_of(quad) else { return };
            (format!("Edit {}", relations::full_name(world, owner)), SelectRequest::Only(Item::Thing(owner)))
        }
        [Item::Thing(id)] if !world[id].baked.is_empty() => {
            let quads = &world[id].baked;
            (format!("Edit its {}", counted(quads.len(), "quad")), SelectRequest::Quads(None, quads.to_vec()))
        }
        _ => return,
    };
    if ui.add(egui::Button::new(printable(&label)).truncate()).clicked() {
        panel.ask(request);
    }
}
