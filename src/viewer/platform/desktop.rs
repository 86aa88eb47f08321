//! The platform layer for Linux, Windows and macOS.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use egui_system_font_provider::SystemFontProvider;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::error::{EventLoopError, OsError};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Icon, Window, WindowAttributes};

pub use super::dialogs::{advice_for_empty_choice, browse};
pub use super::screen_reader::connect_screen_reader;
pub use super::watch::Watch;
use crate::files::Files;
use crate::support::crew::Crew;
use crate::support::job::Job;
use crate::support::progress::Progress;
use crate::viewer::Launch;
use crate::viewer::app::{App, Signal};
use crate::viewer::task::{Task, TaskOutput, TaskSite};

/// A reload searches the folders again, and so finds files that were added.
pub const SEES_NEW_FILES: bool = true;
/// A file whose writing succeeded is known to be saved.
pub const CONFIRMS_SAVES: bool = true;
/// A file has a whole path, which can be typed, stored and opened again.
pub const HAS_PATHS: bool = true;
/// Shortcuts with Ctrl and the function keys are the window's to use.
pub const OWNS_SHORTCUTS: bool = true;
pub const CAN_QUIT: bool = true;
pub const LOCKS_POINTER_BY_DEFAULT: bool = true;
/// Nobody expects a desktop program to send their files anywhere.
pub const PRIVACY_NOTE: Option<&str> = None;

#[derive(Debug, thiserror::Error)]
#[error("there is no display ({0})")]
pub struct NoDisplay(String);

impl NoDisplay {
    fn new(cause: &OsError) -> Self {
        let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        Self(match ["WAYLAND_DISPLAY", "WAYLAND_SOCKET", "DISPLAY"].into_iter().find(is_set) {
            Some(name) => format!("the one that {name} names cannot be used: {cause}"),
            None => "neither WAYLAND_DISPLAY nor DISPLAY is set".into(),
        })
    }
}

/// Opens the window, and returns when it is closed.
pub fn run(launch: Launch) -> Result<()> {
    let event_loop = match EventLoop::<Signal>::with_user_event().build() {
        Err(EventLoopError::Os(cause)) => bail!(NoDisplay::new(&cause)),
        built => built?,
    };
    #[cfg(target_os = "macos")]
    super::finder::listen(event_loop.create_proxy());
    let mut app = App::new(launch, event_loop.create_proxy());
    event_loop.run_app(&mut app)?;
    app.failure.map_or(Ok(()), Err)
}

/// Finds an installed font for each character that the built-in ones lack, such as Chinese and Japanese.
pub fn add_system_fonts(ui: &egui::Context) {
    ui.add_font_provider(Arc::new(SystemFontProvider::new()));
}

pub fn window_attributes(event_loop: &ActiveEventLoop) -> WindowAttributes {
    let mut size = LogicalSize::new(1480.0, 860.0);
    // Wayland has no primary monitor.
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    if let Some(monitor) = monitor.filter(|monitor| monitor.size().height > 0) {
        let available = monitor.size().to_logical::<f64>(monitor.scale_factor());
        size.width = f64::min(size.width, available.width * 0.94);
        size.height = f64::min(size.height, available.height * 0.88);
    }
    let picture =
        image::load_from_memory(include_bytes!("../../../assets/icon.png")).map(|picture| picture.into_rgba8());
    let icon =
        picture.ok().and_then(|picture| Icon::from_rgba(picture.to_vec(), picture.width(), picture.height()).ok());
    Window::default_attributes().with_title("gunkview").with_inner_size(size).with_window_icon(icon)
}

pub fn surface_size(window: &Window) -> PhysicalSize<u32> {
    window.inner_size()
}

pub fn run_soon(work: impl Future<Output = ()> + 'static) {
    pollster::block_on(work);
}

/// Does nothing, since [`run`] returns the error.
pub fn report_failure(_: &anyhow::Error) {}

/// Does nothing, since egui-winit handles the clipboard, input methods and screen readers.
pub fn take_output(_: &egui::Context, _: &mut egui::PlatformOutput) {}

pub fn show_title(window: &Window, title: &str) {
    window.set_title(title);
}

pub fn show_address(_file: Option<&Path>, _options: &str) {}

/// Does nothing, since the window gets an event before it closes, and can ask then.
pub fn ask_before_leaving(_: bool) {}

/// Does nothing, since the window has all shortcuts to itself.
pub fn claim_editing_keys(_: bool) {}

/// The text that opens a view for someone else.
pub fn shareable(command_line: String, _file: Option<&Path>, _options: &str) -> String {
    command_line
}

/// Whether the text from [`shareable`] says where this file is.
pub fn is_shareable(_file: &Path) -> bool {
    true
}

/// Does the work on a thread of its own, and wakes the window when it has finished.
pub(super) fn spawn<T: Send + 'static>(
    ui: &egui::Context,
    work: impl FnOnce(&Progress) -> T + Send + 'static,
) -> Job<T> {
    let (job, runner) = Job::with_runner();
    let ui = ui.clone();
    std::thread::spawn(move || {
        runner.run(work);
        ui.request_repaint();
    });
    job
}

/// Runs a task and then `finish`, both on one new thread.
pub fn start_task<T: Send + 'static>(
    ui: &egui::Context,
    task: Task,
    show: impl Fn(TaskOutput) + Send + 'static,
    finish: impl AsyncFnOnce(TaskOutput, &Progress) -> Result<T> + Send + 'static,
) -> Job<Result<T>> {
    spawn(ui, move |progress| {
        let is_survey = matches!(task, Task::OnLevel(..));
        let run = move || pollster::block_on(task.run(TaskSite { progress, crew: &Crew::default(), show: &show }));
        // A long survey in rayon's shared pool would hold up loading and streaming, so it gets a pool of its own.
        let output = if is_survey { rayon::ThreadPoolBuilder::new().build()?.install(run) } else { run() };
        pollster::block_on(finish(output?, progress))
    })
}

/// A task's last step has a thread of its own here, and so need not pause for the window.
pub async fn breathe() {}

pub fn settings_path() -> Option<PathBuf> {
    Some(directories::ProjectDirs::from("", "", "gunkview")?.config_dir().join("settings.toml"))
}

/// Reads the settings file. Returns no bytes if nothing has been saved yet.
pub fn read_settings(path: &Path) -> Result<Vec<u8>> {
    Ok(if path.try_exists().unwrap_or(true) { Files::disk().read(path)? } else { Vec::new() })
}

pub fn write_settings(path: &Path, text: &str) -> Result<()> {
    super::storage::replace(path, text)
}

/// The form of a path that can be stored or shown to someone else.
pub fn full_path(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

/// The copies of Oni in the folders where its installer and its players usually put it.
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
