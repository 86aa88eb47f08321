//! Carries out what the tools that add things ask for.

use glam::Vec2;

use super::Workbench;
use crate::edit::Edit;
use crate::scene::{ThingKey, ThingKind};
use crate::viewer::editor::floor::FloorFinder;
use crate::viewer::editor::footprint::{Footprint, USUAL_HEIGHT, VolumeBox};
use crate::viewer::editor::new_things::{self, NewThing};
use crate::viewer::editor::patrol::{LOOP_TITLE, POINT_TITLE, PatrolClick, PatrolTool};
use crate::viewer::editor::{EditTool, classes};
use crate::viewer::measure::MeasureTool;
use crate::viewer::notices::NoticeLevel;
use crate::viewer::request::{EditRequest, PlaceRequest, Tool};

const NO_FLOOR: &str = "There is no floor there. Choose a surface that a character could stand on.";

impl Workbench {
    /// The tool that is in hand, if it is one that adds things.
    pub fn adding_tool(&self) -> Option<&EditTool> {
        self.editor().map(|editor| &editor.tool).filter(|tool| tool.adds().is_some())
    }

    pub fn floor_finder(&self) -> Option<FloorFinder<'_>> {
        let document = self.level.document.as_ref()?;
        Some(FloorFinder {
            world: document.world(),
            state: self.simulation()?.state(),
            frame: document.frames().frame(),
            snapping: self.editor()?.snapping,
        })
    }

    pub(super) fn place(&mut self, request: PlaceRequest) {
        let Some(tool) = self.adding_tool().cloned() else { return };
        if let PlaceRequest::Click { at, .. } | PlaceRequest::Volume { at, .. } = request {
            // This keeps the picture from sliding when the inspector opens for the new thing.
            self.level.clicked_at = Some(at);
            self.build_frame();
        }
        match (request, tool) {
            (PlaceRequest::Finish, _) => self.hold(EditTool::Select),
            (PlaceRequest::Volume { shape, repeats, .. }, _) => self.add_volume(shape, repeats),
            (request, EditTool::Patrol(patrol)) => self.draw_patrol(patrol, request),
            (PlaceRequest::Click { at, repeats }, tool) => self.add_at(&tool, at, repeats),
            _ => {}
        }
    }

    /// Takes up the ruler or the route tool in place of any tool of Edit mode.
    pub(super) fn measure_with(&mut self, tool: Tool) {
        self.hold(EditTool::Select);
        self.level.measure_tool = MeasureTool::with(tool);
    }

    fn hold(&mut self, tool: EditTool) {
        if let Some(editor) = &mut self.level.editor {
            editor.tool = tool;
        }
    }

    fn add_at(&mut self, tool: &EditTool, at: Vec2, repeats: bool) {
        let (Some(editor), Some(finder)) = (self.editor(), self.floor_finder()) else { return };
        let Some(spot) = finder.spot(at) else { return self.notices.post(NoticeLevel::Info, NO_FLOOR) };
        let &EditTool::Place { kind, ref class } = tool else {
            let footprint = Footprint::starting_at(finder.world, spot).usual();
            return self.add_volume(footprint.with_height(USUAL_HEIGHT), repeats);
        };
        let class = classes::in_use(editor, finder.world, kind, class.as_deref());
        if class.is_none() && classes::has_classes(kind) {
            let words = format!("The files have no class of {}. Type its name in the Edit tab first.", kind.name());
            return self.notices.post(NoticeLevel::Info, words);
        }
        self.add(new_things::standing(editor.records(), finder.world, kind, class.unwrap_or_default(), spot), repeats);
    }

    fn add_volume(&mut self, shape: VolumeBox, repeats: bool) {
        self.hold(EditTool::Volume(None));
        if let (Some(editor), Some(world)) = (self.editor(), self.world()) {
            self.add(new_things::volume(editor.records(), world, shape), repeats);
        }
    }

    fn add(&mut self, NewThing { label, edit }: NewThing, repeats: bool) {
        let is_added = !self.commit_and_list(format!("Add {label}"), vec![edit]).is_empty();
        if is_added && !repeats {
            self.hold(EditTool::Select);
        }
    }

    /// Returns the keys of what the edits have made.
    fn commit_and_list(&mut self, title: String, edits: Vec<Edit>) -> Vec<ThingKey> {
        let before = self.editor().map_or(0, |editor| editor.history.done().len());
        self.edit(EditRequest::Commit { title, edits });
        let step = self.editor().and_then(|editor| editor.history.done().get(before));
        step.into_iter().flat_map(|step| &step.entries).filter_map(|entry| entry.made.clone()).collect()
    }

    fn draw_patrol(&mut self, mut patrol: PatrolTool, request: PlaceRequest) {
        let Some(editor) = self.editor() else { return };
        patrol.begin_step(editor.history.done().len());
        let added: Vec<usize> = patrol.added_points(&editor.history).collect();
        let loops = patrol.loops(editor.records());
        let mut is_finished = request == PlaceRequest::CancelPatrol;
        match (request, &added[..]) {
            (PlaceRequest::Click { at, .. }, _) => is_finished = self.click_patrol(&mut patrol, at, !added.is_empty()),
            (PlaceRequest::LoopPatrol(loops), _) => self.loop_patrol(&mut patrol, loops),
            (PlaceRequest::TakeBackPoint, &[before_last, ..]) => {
                self.edit(EditRequest::GoTo(before_last));
                self.loop_patrol(&mut patrol, loops);
            }
            (PlaceRequest::CancelPatrol, &[.., before_first]) => self.edit(EditRequest::GoTo(before_first)),
            _ => {}
        }
        let Some(editor) = &mut self.level.editor else { return };
        editor.to_select = patrol.subjects(editor.records());
        editor.tool = if is_finished { EditTool::Select } else { EditTool::Patrol(patrol) };
        self.show_edits();
    }

    /// Returns whether the click has finished the patrol.
    fn click_patrol(&mut self, patrol: &mut PatrolTool, at: Vec2, has_added: bool) -> bool {
        let (Some(editor), Some(finder)) = (self.editor(), self.floor_finder()) else { return false };
        let edits = match patrol.click_at(finder, at, self.canvas.is_dense) {
            Some(PatrolClick::NewFlag(spot)) => patrol.to_new_flag(editor.records(), finder.world, spot),
            Some(PatrolClick::UseFlag { id, at }) => patrol.to_flag(editor.records(), finder.world, id.into(), at),
            // One who goes on with a path may well begin by clicking its end.
            Some(PatrolClick::End(_)) => return has_added,
            Some(PatrolClick::Close(_)) => {
                self.loop_patrol(patrol, true);
                return true;
            }
            None => {
                self.notices.post(NoticeLevel::Info, NO_FLOOR);
                return false;
            }
        };
        let made = self.commit_and_list(POINT_TITLE.into(), edits);
        patrol.path = made.into_iter().find(|key| key.kind == ThingKind::Path).or(patrol.path.take());
        false
    }

    fn loop_patrol(&mut self, patrol: &mut PatrolTool, loops: bool) {
        patrol.will_loop = loops;
        if let Some(edit) = self.editor().and_then(|editor| patrol.to_loop(editor.records(), loops)) {
            self.edit(EditRequest::commit(LOOP_TITLE, [edit]));
        }
    }
}
