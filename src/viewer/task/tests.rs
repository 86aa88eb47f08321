//! Each task gives the same result whether it is moved to a thread or posted to a worker.

use glam::Vec3;
use tempfile::TempDir;

use super::*;
use crate::export::{Export, Format, ModFormat, SaveMod};
use crate::formats::oni::Level;
use crate::import::{Catalog, LoadOptions};
use crate::scene::Camera;
use crate::tests::kit::*;
use crate::view::path::Keyframe;
use crate::viewer::platform::messages::run_as_posted;

/// The results of running a task directly, and through its serialised form.
fn both_ways<T: FromOutput>(task: impl Fn() -> Task) -> [T; 2] {
    let site = TaskSite { progress: &Progress::default(), crew: &Crew::default(), show: &drop };
    let direct = T::from_output(pollster::block_on(task().run(site)).unwrap()).unwrap();
    [direct, run_as_posted(task()).unwrap()]
}

fn folder_with(level: &Level) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_files(level, folder.path());
    folder
}

/// One room that lacks a face.
fn leaky_level() -> Level {
    let mut draft = rooms(&[[0, 0]], &[]);
    draft.faces.remove(0);
    draft.finish().unwrap()
}

fn search(folder: &TempDir, level: &str) -> Task {
    let target = LoadTarget::Search { paths: vec![folder.path().into()], level: Some(level.into()) };
    Task::Load(LoadTask { target, options: LoadOptions::default(), earlier: None })
}

#[test]
fn a_posted_load_gives_the_world_and_lists_the_levels_even_if_it_fails() {
    let folder = folder_with(&sample());
    let [direct, posted] = both_ways(|| search(&folder, "1")).map(|output: LoadOutput| output.level.unwrap());
    assert!(posted.world.quads.len() == 40 && Diff::between(&direct.world, &posted.world).is_empty());
    assert_eq!((posted.entry, posted.inputs), (direct.entry, direct.inputs));

    let failed: LoadOutput = run_as_posted(search(&folder, "7")).unwrap();
    assert_mentions(&failed.level.err().unwrap(), &["no level '7'"]);
    let catalog = failed.catalog.unwrap();
    assert_eq!((&*catalog.levels[0].name, catalog.paths), ("level1", vec![folder.path().into()]));
}

#[test]
fn a_posted_comparison_finds_the_same_differences() {
    let older = folder_with(&sample());
    let task = BaselineTask { path: older.path().into(), name: "level1".into(), options: LoadOptions::default() };
    let OlderBuild { label, world: old } = run_as_posted(Task::LoadBaseline(task)).unwrap();
    assert_mentions(&label, &["level1_Final.dat"]);
    for new in [load(&leaky_level()), built_in()] {
        let [direct, posted]: [Diff; 2] = both_ways(|| Task::Compare { old: old.clone(), new: new.clone() });
        assert!(!posted.removed.is_empty() && posted.parts.iter().any(|part| !part.differences.is_empty()));
        assert_eq!(format!("{posted:?}"), format!("{direct:?}"));
    }
}

#[test]
fn posted_surveys_and_exports_find_the_same() {
    let folder = folder_with(&leaky_level());
    let FoundLevel { entry, world, .. } = run_as_posted::<LoadOutput>(search(&folder, "1")).unwrap().level.unwrap();
    let level = || TaskLevel {
        world: world.clone(),
        name: entry.name.clone(),
        source: entry.source.clone(),
        options: LoadOptions::default(),
        setup: Default::default(),
        search_warnings: Vec::new(),
        reach_memory: None,
    };
    let reach = LevelTask::Reach(ReachStart::At(room_bounds([0, 0]).centre().with_y(0.0)));
    let export = LevelTask::Export(Export::new(Format::Glb, folder.path().join("out")));
    for task in [LevelTask::Check, LevelTask::Budget, reach, export] {
        let [direct, posted]: [Finding; 2] = both_ways(|| Task::OnLevel(level(), task.clone()));
        let count = match &posted {
            Finding::Problems(report) => report.value.problems.len(),
            Finding::Budget(budget) => budget.value.samples.len(),
            Finding::Reach(reach, _) => reach.value.places.len(),
            Finding::Exported(files) => files.len(),
        };
        assert!(count > 0, "{task:?}");
        assert!(postcard::to_stdvec(&posted).unwrap() == postcard::to_stdvec(&direct).unwrap(), "{task:?}");
    }
}

#[test]
fn a_posted_verification_says_the_same() {
    let folder = folder_with(&sample());
    let [direct, posted]: [Verification; 2] = both_ways(|| Task::Verify(vec![folder.path().into()]));
    assert_mentions(&posted.report.lines().join("\n"), &["Tried 1 level"]);
    assert_eq!((posted.report.lines(), posted.paths), (direct.report.lines(), vec![folder.path().into()]));
}

#[test]
fn posted_previews_have_the_same_pixels() {
    let folder = tempfile::tempdir().unwrap();
    crate::tests::field_art::write_game(folder.path());
    let levels = Catalog::open(&[folder.path().into()], &[]).unwrap().levels;
    let task = || Task::Preview(levels.iter().map(|level| level.source.clone()).collect());
    let pixels = |previews: Vec<Preview>| Vec::from_iter(previews.into_iter().map(|one| (one.size, one.rgba)));
    let [direct, posted] = both_ways(task).map(pixels);
    assert!(posted.iter().any(|(_, rgba)| !rgba.is_empty()) && posted == direct);
}

#[test]
fn a_posted_camera_path_is_read_or_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tour.toml");
    let mut path = CameraPath::default();
    path.set(Keyframe::new(30, Camera { position: Vec3::X, ..Camera::default() }));
    std::fs::write(&file, path.to_text()).unwrap();
    assert_eq!(run_as_posted::<CameraPath>(Task::ReadPath(file.clone())).unwrap(), path);
    std::fs::write(&file, "no path").unwrap();
    assert_mentions(&run_as_posted::<CameraPath>(Task::ReadPath(file)).unwrap_err().to_string(), &["tour.toml"]);
}

#[test]
fn an_edits_file_is_read_and_saved_as_a_mod_by_posted_tasks() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("edits.toml");
    std::fs::write(&file, "version = 1\n[[edit]]\ndelete = 'flag:53'").unwrap();
    let edits: Option<EditsFile> = run_as_posted(Task::ReadEdits { file, is_optional: true }).unwrap();
    let options = LoadOptions { edits: edits.unwrap(), ..LoadOptions::default() };
    let save = SaveMod { folder: folder.path().join("mod"), format: ModFormat::Package, name: String::new() };
    let task = || Task::SaveMod(ModTask { save: save.clone(), source: Source::BUILT_IN, options: options.clone() });
    let [direct, posted]: [SavedMod; 2] = both_ways(task);
    assert!(direct == posted && posted.written.len() == 2, "{posted:?}");
}
