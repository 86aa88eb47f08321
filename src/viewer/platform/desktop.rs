//! Linux, Windows and macOS.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Icon, Window, WindowAttributes};

use super::Reading;
pub use super::watch::Watch;
use crate::files::Files;
use crate::import::Source;
use crate::scene::World;
use crate::support::progress::Progress;
use crate::support::staged::StagedFile;
use crate::verify;
use crate::viewer::Launch;
use crate::viewer::app::{App, Signal};
use crate::viewer::job::Job;
use crate::viewer::request::Browse;
use crate::viewer::task::{Finding, Origin, Preview, Task};

/// Nobody dismisses a dialog so soon. Without a portal or zenity, none opens, and the answer is the same.
const QUICKEST_ANSWER: Duration = Duration::from_millis(700);

#[derive(Debug, thiserror::Error)]
#[error("there is no display ({0})")]
pub struct NoDisplay(String);

/// Returns when the window is closed.
pub fn run(launch: Launch) -> Result<()> {
    let event_loop = EventLoop::<Signal>::with_user_event().build().map_err(|error| {
        // winit starts its message with the place in its own source.
        let message = error.to_string();
        NoDisplay(message.rsplit_once(": ").map_or(&*message, |(_, cause)| cause).trim_end_matches('.').into())
    })?;
    let mut app = App::new(launch, event_loop.create_proxy());
    event_loop.run_app(&mut app)?;
    app.failure.map_or(Ok(()), Err)
}

pub fn window_attributes(event_loop: &ActiveEventLoop) -> WindowAttributes {
    let mut size = winit::dpi::LogicalSize::new(1480.0, 860.0);
    // Wayland has no primary monitor.
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    if let Some(monitor) = monitor.filter(|monitor| monitor.size().height > 0) {
        let room = monitor.size().to_logical::<f64>(monitor.scale_factor());
        size.width = f64::min(size.width, room.width * 0.94);
        size.height = f64::min(size.height, room.height * 0.88);
    }
    let picture =
        image::load_from_memory(include_bytes!("../../../assets/icon.png")).map(|picture| picture.into_rgba8());
    let icon =
        picture.ok().and_then(|picture| Icon::from_rgba(picture.to_vec(), picture.width(), picture.height()).ok());
    Window::default_attributes().with_title("gunkview").with_inner_size(size).with_window_icon(icon)
}

pub fn run_soon(work: impl Future<Output = ()> + 'static) {
    pollster::block_on(work);
}

/// The caller of [`run`] reports it.
pub fn report_failure(_: &anyhow::Error) {}

/// egui-winit sees to the clipboard.
pub fn take_output(_: &mut egui::PlatformOutput) {}

pub fn show_title(window: &Window, title: &str) {
    window.set_title(title);
}

pub fn show_address(_file: Option<&Path>, _options: &str) {}

/// A window is asked before it closes.
pub fn ask_before_leaving(_: bool) {}

/// What opens a view for someone else.
pub fn shareable(command_line: String, _file: Option<&Path>, _options: &str) -> String {
    command_line
}

/// Whether that says where this file is.
pub fn is_shareable(_file: &Path) -> bool {
    true
}

pub fn spawn<T: Send + 'static>(
    ui: &egui::Context,
    work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
) -> Job<T> {
    Job::start(ui, |promise| {
        std::thread::spawn(move || {
            let result = work(&promise.progress);
            promise.keep(result);
        });
    })
}

pub fn read<T: Send + 'static>(
    ui: &egui::Context,
    _: Reading,
    work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
) -> Job<T> {
    spawn(ui, work)
}

pub fn survey(ui: &egui::Context, world: &Arc<World>, origin: Origin, task: Task) -> Job<Finding> {
    let world = world.clone();
    // In a pool of its own, or a long survey would hold up loading and streaming, which use the shared one.
    spawn(ui, move |progress| rayon::ThreadPoolBuilder::new().build()?.install(|| task.run(&world, &origin, progress)))
}

pub fn verify(ui: &egui::Context, paths: Vec<PathBuf>) -> Job<verify::VerifyReport> {
    spawn(ui, move |progress| verify::run(&paths, progress))
}

pub fn preview(ui: &egui::Context, sources: Vec<Source>) -> Job<Vec<Preview>> {
    spawn(ui, |_| Ok(sources.into_iter().map(Preview::of).collect()))
}

pub fn browse(ui: &egui::Context, parent: Option<&Arc<Window>>, purpose: &Browse) -> Job<Option<PathBuf>> {
    let dialog = parent.into_iter().fold(rfd::AsyncFileDialog::new(), |dialog, window| dialog.set_parent(&**window));
    // macOS wants the dialog begun on this thread; only the waiting happens elsewhere.
    let chosen: Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match purpose {
        Browse::SavePath => Box::pin(dialog.set_file_name("path.toml").save_file()),
        purpose if purpose.is_for_folder() => Box::pin(dialog.pick_folder()),
        _ => Box::pin(dialog.pick_file()),
    };
    let asked = Instant::now();
    spawn(ui, move |_| answer_of(pollster::block_on(chosen).map(|handle| handle.path().into()), asked.elapsed()))
}

pub fn answer_of(chosen: Option<PathBuf>, took: Duration) -> Result<Option<PathBuf>> {
    if chosen.is_none() && took < QUICKEST_ANSWER {
        bail!("no file dialog opened. Type the path instead, or install xdg-desktop-portal or zenity");
    }
    Ok(chosen)
}

pub fn settings_path() -> Option<PathBuf> {
    Some(directories::ProjectDirs::from("", "", "gunkview")?.config_dir().join("settings.toml"))
}

/// Nothing, if there are none yet.
pub fn read_settings(path: &Path) -> Result<Vec<u8>> {
    Ok(if path.try_exists().unwrap_or(true) { Files::disk().read(path)? } else { Vec::new() })
}

pub fn write_settings(path: &Path, text: &str) -> Result<()> {
    // Renaming onto a link would replace the link.
    StagedFile::bytes(&Files::disk().canonical(path), text.as_bytes())?.commit().map(drop)
}

/// The path as it is known beyond this run.
pub fn full_path(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

/// Where Oni's installer and its players usually put it.
pub fn usual_installs() -> Vec<PathBuf> {
    let home = directories::BaseDirs::new().map(|folders| folders.home_dir().to_owned());
    let programs = ["ProgramFiles(x86)", "ProgramFiles"].into_iter().filter_map(std::env::var_os).map(PathBuf::from);
    let fixed = if cfg!(windows) { &["C:\\Games", "C:\\"][..] } else { &["/Applications", "/Applications/Games"] };
    let own = ["Games", "Applications", ".wine/drive_c/Program Files (x86)", ".wine/drive_c/Program Files"];
    let parents = programs
        .chain(fixed.iter().map(PathBuf::from))
        .chain(home.iter().flat_map(|home| own.map(|folder| home.join(folder))));
    let disk = Files::disk();
    parents
        .filter_map(|parent| disk.find(&parent, "Oni"))
        .filter(|game| disk.find(game, "GameDataFolder").is_some())
        .collect()
}
