//! Hands each request for a tool to the level's tools or to the window's.

use glam::{Vec2, Vec3Swizzles};

use super::Workbench;
use crate::scene::{Aabb, Camera, World};
use crate::support::progress::Progress;
use crate::viewer::document::OpenDocument;
use crate::viewer::findings::Answer;
use crate::viewer::findings::lit_view::LitView;
use crate::viewer::request::{Request, SteerRequest, WorkRequest};
use crate::viewer::task::{LevelTask, TaskLevel};

/// A plan is this many times as large as what it frames.
const PLAN_MARGIN: f32 = 1.35;
/// A plan shows at least this many eye heights, so that a small place is seen with what is around it.
const LEAST_PLAN_SPAN: f32 = 10.0;

impl Workbench {
    /// The progress of one of the tools that are running, if there are any.
    pub fn tool_progress(&self) -> Option<&Progress> {
        self.level.tools.progress().or(self.window_tools.progress())
    }

    pub(in crate::viewer) fn task_level(&self, document: &OpenDocument) -> TaskLevel {
        let catalog = &self.loader.catalog;
        TaskLevel {
            world: document.world().clone(),
            name: document.entry.name.clone(),
            source: document.entry.source.clone(),
            options: self.loader.options_for(&document.entry),
            setup: document.simulation.setup(document.world()),
            search_warnings: if catalog.levels.contains(&document.entry) {
                catalog.warnings.clone()
            } else {
                Vec::new()
            },
            reach_memory: None,
        }
    }

    pub(super) fn use_tool(&mut self, request: WorkRequest) {
        let level = self.level.document.as_ref().map(|document| self.task_level(document));
        match (request, level) {
            (WorkRequest::Cancel, _) if self.level.tools.progress().is_some() => {
                self.level.tools.cancel(&self.setup());
            }
            (WorkRequest::Cancel, _) => self.window_tools.cancel(),
            (WorkRequest::Preview(sources), _) => self.window_tools.preview(sources),
            (_, None) => {}
            (WorkRequest::Run(LevelTask::Export(export)), Some(level)) => self.window_tools.export(level, export),
            (WorkRequest::Run(task), Some(level)) => self.level.tools.survey(level, task),
            (WorkRequest::GiveUp(kind), Some(_)) => self.level.tools.surveys.give_up(kind, &mut self.level.tools.found),
            (WorkRequest::List(tool), Some(_)) => self.level.tools.listed = Some(tool),
            (WorkRequest::LightView(camera), Some(TaskLevel { world, setup, .. })) => {
                let view = camera.map(|camera| LitView::new(&world, &setup.state(&world), camera));
                self.level.tools.found.lit_view = view.map(|value| Answer { value, setup, is_final: true });
            }
            (WorkRequest::LightShare(share), Some(level)) => {
                if let Some(view) = &mut self.level.tools.found.lit_view {
                    view.value.light(&level.world, share);
                }
            }
            (WorkRequest::MarkProblem(index), Some(_)) => self.level.tools.found.mark(Some(index)),
            (WorkRequest::ShowHeatMap(is_shown), Some(level)) => {
                self.level.tools.found.show_heat_map(&level.world, is_shown);
            }
            (WorkRequest::ShowReach(is_shown), Some(_)) => self.level.tools.found.show_reach(is_shown),
            (WorkRequest::FocusReach(focus), Some(_)) => self.level.tools.found.focus_reach(focus),
            (WorkRequest::LookDownOn(floors), Some(level)) => self.look_down_on(&level.world, floors),
            (WorkRequest::Compare(baseline), Some(level)) => self.level.tools.begin_comparison(level, baseline),
            (WorkRequest::CompareAgain, Some(level)) => self.level.tools.compare(&level.world),
            (WorkRequest::EndComparison, Some(_)) => self.level.tools.end_comparison(),
        }
    }

    /// Goes to a plan that is cut at eye height above the highest of the floors, and fits them into the part of the
    /// picture that no panel covers.
    fn look_down_on(&mut self, world: &World, floors: Aabb) {
        let eye_height = world.scale.eye_height;
        let position = floors.centre().with_y(floors.max.y + eye_height);
        self.apply(SteerRequest::Visit(Camera { position, ..Camera::default() }).into());

        let uncovered = self.canvas.shot_size().as_vec2();
        let size = (floors.size().xz() * PLAN_MARGIN).max(Vec2::splat(LEAST_PLAN_SPAN * eye_height));
        let mut view = self.level.view.clone();
        view.lens.plan = Some((size / uncovered).max_element() * self.canvas.pixels.y as f32);
        self.apply(Request::SetView(view.into()));
    }
}
