//! An answer that is old, cancelled or missing never passes for a clean one.

mod current;
mod explaining;

use glam::vec3;

use super::*;
use crate::play::Fired;
use crate::scene::ThingKind;
use crate::view::{SavePoint, Time, View};
use crate::viewer::platform::messages::run_as_posted;
use crate::viewer::request::Baseline;
use crate::viewer::task::{Finding, ReachStart, Task};
use crate::viewer::tools::LevelTools;

impl Window {
    /// Keeps the surveys from starting again by themselves, however slowly a test runs.
    fn put_off_surveys(&mut self) {
        self.workbench().level.tools.due = Some(Instant::now() + Duration::from_secs(3600));
    }
}

/// Does to the tools what the end of a reload does.
fn renew_tools(workbench: &mut Workbench) {
    let level = workbench.task_level(workbench.level.document.as_ref().unwrap());
    workbench.level.tools = LevelTools::for_new_build(std::mem::take(&mut workbench.level.tools), level);
}

#[test]
fn a_cancelled_second_look_is_no_all_clear() {
    let folder = leaky_folder();
    let mut window = Window::open(&folder, "");
    window.click("Check").click("Check the level").until(is_idle);
    window.click("From now on").until(is_idle);
    assert!(window.shows("0 added") && window.click("Problems").shows("The level has holes"));

    let workbench = window.workbench();
    // A real reload could finish its check before there is time to cancel.
    renew_tools(workbench);
    workbench.apply(WorkRequest::Cancel.into());
    window.harness.run_steps(3);
    assert!(window.shows("Not checked") && !window.shows("No problems found"));
    assert!(window.shows("Not compared") && !window.shows("0 quads"));

    window.ask(Request::Reload);
    window.until(is_idle);
    assert!(window.shows("The level has holes") && window.shows("0 quads"));
}

#[test]
fn files_that_do_not_load_end_an_all_clear() {
    let home = tempfile::tempdir().unwrap();
    let zip = home.path().join("court.zip");
    let whole = include_bytes!("../../../../assets/built-in.zip");
    std::fs::write(&zip, whole).unwrap();
    let mut window = Window::open(&home, "--time 0");
    window.click("Check").click("Check the level").until(is_idle);
    assert!(window.shows("No problems found"));
    std::fs::write(&zip, &whole[..5000]).unwrap();
    window.ask(Request::Reload);
    window.until(is_idle);
    assert!(window.shows("The newest files are not loaded") && !window.shows("No problems found"));
}

#[test]
fn an_answer_is_old_until_the_level_stands_as_it_did() {
    let home = tempfile::tempdir().unwrap();
    let world = built_in();
    let mut window = Window::court(&home, "--time 0");
    let [door, console] = [ThingKind::Door, ThingKind::Console].map(|kind| world.things_with(kind, None)[0]);
    let set_save_point = |number| {
        let view = View { time: Time { save_point: SavePoint::At(number), ..Time::default() }, ..View::default() };
        Request::SetView(view.into())
    };
    window.click("Check").click("Check the level").until(is_idle);
    window.put_off_surveys();
    let changes = [
        (set_save_point(1), set_save_point(0), "the save point has changed"),
        (Request::Fire(Fired::Thing(console)), Request::UndoFiring, "something was fired"),
        (Request::Swing(door), Request::Swing(door), "doors have moved"),
    ];
    for (change, back, words) in changes {
        window.ask(change);
        assert!(window.shows(words) && !window.shows("No problems found"), "{words}");
        window.ask(back);
        assert!(!window.shows("is old") && window.shows("No problems found"), "{words}");
    }
}

#[test]
fn a_survey_that_ends_after_a_change_is_old_and_paints_nothing() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    window.put_off_surveys();
    let workbench = window.workbench();
    let view = View {
        time: Time { doors: Some(crate::view::Doors::Open), ..workbench.level.view.time.clone() },
        ..workbench.level.view.clone()
    };
    for task in [LevelTask::Budget, LevelTask::Reach(ReachStart::At(Vec3::new(80.0, 0.0, 80.0)))] {
        workbench.apply(WorkRequest::Run(task).into());
    }
    workbench.apply(Request::SetView(view.into()));
    window.until(is_idle);
    assert!(window.click("Play").shows("is old") && !window.shows("No escape"));
    assert!(window.click("Check").shows("is old") && !window.shows("of 8,192"));
    let workbench = window.workbench();
    assert_eq!(
        [workbench.setup(), Default::default()].map(|setup| workbench.level.tools.drawings(&setup).count()),
        [0, 2]
    );
}

#[test]
fn reach_honours_all_open_also_when_it_is_posted_to_a_worker() {
    let folder = tempfile::tempdir().unwrap();
    write_files(&divided_hall(60.0), folder.path());
    for (options, volumes) in [("", 1), ("--doors open", 2)] {
        let mut window = Window::open(&folder, options);
        let workbench = window.workbench();
        let task = || {
            let level = workbench.task_level(workbench.level.document.as_ref().unwrap());
            Task::OnLevel(level, LevelTask::Reach(ReachStart::At(vec3(0.0, 0.0, 30.0))))
        };
        for finding in [task().start(&egui::Context::default()).into_result(), run_as_posted(task())] {
            let Finding::Reach(answer, _) = finding.unwrap() else { panic!("it is not the answer of reach") };
            assert_eq!((answer.value.ways.len(), answer.setup), (volumes, workbench.setup()), "{options}");
        }
    }
}

#[test]
fn a_comparison_outlasts_a_reload_while_it_loads_and_the_files_being_opened_again() {
    let folder = sample_folder();
    let older = leaky_folder();
    let copy = sample_folder();
    let mut window = Window::open(&folder, "");
    window.click("Check");
    let workbench = window.workbench();
    workbench.apply(WorkRequest::Compare(Baseline::Path(older.path().into())).into());
    renew_tools(workbench);
    window.until(is_idle);
    assert!(window.shows("34 added"));

    window.ask(Request::Open(copy.path().into()));
    window.until(is_idle);
    assert!(window.shows("34 added") && window.shows("In BNVs: 1"));
    window.ask(Request::OpenBuiltIn);
    window.until(is_idle);
    assert!(window.workbench().level.tools.comparison.is_none());
}

#[test]
fn firing_where_no_script_runs_says_so() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--time 0 --save-point none");
    window.ask(Request::Fire(Fired::Function("store_opened".into())));
    assert!(window.shows("Nothing happens, since no script runs") && !window.shows("Fired"));
    window.ask(Request::Fire(Fired::Thing(built_in().things_with(ThingKind::Console, None)[0])));
    assert!(window.shows("is unlocked") && window.shows("did not run: no script runs"));
    window.ask(SteerRequest::GoTo("--save-point 9".into()));
    assert!(window.shows("no script saves point 9"));
}
