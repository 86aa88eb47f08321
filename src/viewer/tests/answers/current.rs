//! Once asked for, the answers follow each reload, edit and door.

use super::*;
use crate::edit::Edit;
use crate::viewer::findings::SurveyKind;
use crate::viewer::request::EditRequest;

const KINDS: [SurveyKind; 3] = [SurveyKind::Check, SurveyKind::Budget, SurveyKind::Reach];

fn is_answered(workbench: &Workbench) -> bool {
    let tools = &workbench.level.tools;
    is_idle(workbench) && tools.due.is_none() && KINDS.iter().all(|&kind| tools.found.holds(kind, &workbench.setup()))
}

fn hall_with_answers(folder: &TempDir) -> Window {
    write_files(&divided_hall(60.0), folder.path());
    let mut window = Window::open(folder, "");
    for task in [LevelTask::Check, LevelTask::Budget, LevelTask::Reach(ReachStart::At(vec3(0.0, 0.0, 30.0)))] {
        window.ask(WorkRequest::Run(task));
    }
    window.until(is_answered);
    window
}

impl Window {
    /// The BNVs that are reached and the standpoints, once the answers hold.
    fn figures(&mut self) -> [usize; 2] {
        self.until(is_answered);
        let found = &self.workbench().level.tools.found;
        [found.reach.as_ref().unwrap().value.ways.len(), found.budget.as_ref().unwrap().value.samples.len()]
    }
}

#[test]
fn answers_follow_a_door_an_edit_its_undo_and_a_new_build() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = hall_with_answers(&folder);
    assert_eq!(window.figures(), [1, 2]);
    window.ask(WorkRequest::ShowHeatMap(false));

    let world = window.workbench().world().unwrap().clone();
    let door = world.things_with(ThingKind::Door, None)[0];
    let view = window.workbench().level.view.clone();
    let time = Time { doors: Some(crate::view::Doors::Open), ..view.time.clone() };
    window.ask(Request::SetView(View { time, ..view.clone() }.into()));
    assert_eq!(window.figures(), [2, 2]);
    window.ask(Request::SetView(view.into()));
    assert_eq!(window.figures(), [1, 2]);

    window.ask(EditRequest::ToggleMode);
    window.until(is_idle);
    let unlock = Edit::of_field(world.key_of(door).clone(), "Flags", crate::formats::fields::Value::List(Vec::new()));
    window.commit([unlock]);
    assert_eq!(window.figures(), [2, 2]);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.figures(), [1, 2]);

    write_files(&divided_hall(100.0), folder.path());
    window.until(|workbench| workbench.world().unwrap().bounds.max.z == 100.0);
    assert_eq!(window.figures(), [1, 4]);
    let found = &window.workbench().level.tools.found;
    assert!(found.heat_map.is_none() && found.reach_paint.is_some());
}

#[test]
fn a_cleared_answer_stays_away_and_a_cancelled_one_waits_for_the_next_change() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = hall_with_answers(&folder);
    window.tab("Play").click("Clear");
    let workbench = window.workbench();
    renew_tools(workbench);
    workbench.apply(WorkRequest::Cancel.into());
    window.until(is_idle);
    assert!(window.tab("Check").shows("Not measured") && window.shows("Run again"));
    let workbench = window.workbench();
    assert!(workbench.level.tools.due.is_none() && !workbench.level.tools.surveys.are_behind(&workbench.setup()));

    window.ask(Request::Reload);
    window.until(is_idle);
    assert!(window.shows("At most") && window.workbench().level.tools.found.reach.is_none());
}

#[test]
fn cancelling_also_stops_what_waits_for_a_pause() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = hall_with_answers(&folder);
    let workbench = window.workbench();
    let view = workbench.level.view.clone();
    let time = Time { doors: Some(crate::view::Doors::Open), ..view.time.clone() };
    workbench.apply(Request::SetView(View { time, ..view.clone() }.into()));
    workbench.apply(WorkRequest::Run(LevelTask::Budget).into());
    workbench.level.tools.note_edit(crate::viewer::tools::PAUSE);
    let setup = workbench.setup();
    assert!(KINDS.iter().all(|&kind| workbench.level.tools.surveys.is_under_way(kind, &setup)));

    workbench.apply(WorkRequest::Cancel.into());
    window.harness.run_steps(3);
    let tools = &window.workbench().level.tools;
    assert!(tools.due.is_none() && tools.found.report.is_none());
    assert!(KINDS.iter().all(|&kind| !tools.surveys.is_under_way(kind, &setup) && !tools.found.holds(kind, &setup)));

    window.ask(Request::SetView(view.into()));
    assert_eq!(window.figures(), [1, 2]);
}

#[test]
fn an_unfinished_answer_is_no_all_clear_and_goes_with_its_job() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = hall_with_answers(&folder);
    assert!(window.tab("Check").shows("At most"));
    let workbench = window.workbench();
    let world = workbench.world().unwrap().clone();
    for task in [LevelTask::Budget, LevelTask::Reach(ReachStart::At(vec3(0.0, 0.0, 30.0)))] {
        let level = workbench.task_level(workbench.level.document.as_ref().unwrap());
        let (job, so_far) = Task::OnLevel(level, task).start_showing::<Finding>(&egui::Context::default());
        job.into_result().unwrap();
        workbench.level.tools.found.add(so_far.take().unwrap(), &world);
    }
    window.harness.run_steps(3);
    assert!(window.shows("WORST VIEWS SO FAR") && !window.shows("At most"));
    assert!(window.tab("Play").shows(" so far.") && !window.shows("A player reaches"));
    let setup = window.workbench().setup();
    window.workbench().level.tools.cancel(&setup);
    let found = &window.workbench().level.tools.found;
    assert!(
        found.budget.is_none() && found.heat_map.is_none() && found.reach_paint.is_none() && found.report.is_some()
    );
}
