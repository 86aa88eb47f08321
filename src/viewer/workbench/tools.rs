//! Hands each request for a tool to the level's tools or to the window's.

use super::Workbench;
use crate::support::progress::Progress;
use crate::viewer::document::OpenDocument;
use crate::viewer::request::WorkRequest;
use crate::viewer::task::{LevelTask, TaskLevel};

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
        }
    }

    pub(super) fn use_tool(&mut self, request: WorkRequest) {
        let level = self.level.document.as_ref().map(|document| self.task_level(document));
        match (request, level) {
            (WorkRequest::Cancel, _) => {
                self.level.tools.cancel();
                self.window_tools.cancel();
            }
            (WorkRequest::Preview(sources), _) => self.window_tools.preview(sources),
            (_, None) => {}
            (WorkRequest::Run(LevelTask::Export(export)), Some(level)) => self.window_tools.export(level, export),
            (WorkRequest::Run(task), Some(level)) => self.level.tools.survey(level, task),
            (WorkRequest::MarkProblem(index), Some(_)) => self.level.tools.found.mark(Some(index)),
            (WorkRequest::ShowHeatMap(is_shown), Some(level)) => {
                self.level.tools.found.show_heat_map(&level.world, is_shown);
            }
            (WorkRequest::ShowReach(is_shown), Some(_)) => self.level.tools.found.show_reach(is_shown),
            (WorkRequest::Compare(baseline), Some(level)) => self.level.tools.begin_comparison(level, baseline),
            (WorkRequest::CompareAgain, Some(level)) => self.level.tools.compare(&level.world),
            (WorkRequest::EndComparison, Some(_)) => self.level.tools.end_comparison(),
        }
    }
}
