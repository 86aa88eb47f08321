//! A web page. What only JavaScript can do is in web/page.js, which offers it as `host`.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use wasm_bindgen::prelude::*;
use winit::dpi::PhysicalSize;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowAttributes};

pub use super::glyphs::add_system_fonts;
use super::narration::Narrator;
use super::typing;
pub use super::worker::{breathe, start_task};
use crate::import::Catalog;
use crate::support::job::Job;
use crate::support::progress::Progress;
use crate::support::staged::encode_png;
use crate::support::system::without_made_up_folders;
use crate::viewer::app::{App, Signal};
use crate::viewer::link::{LevelLocation, ViewLink};
use crate::viewer::request::{Browse, Request};
use crate::viewer::{Launch, LevelAddress};

/// A page sees only the files that were there when their folder was dropped.
pub const SEES_NEW_FILES: bool = false;
/// A page is not told whether a download was cancelled.
pub const CONFIRMS_SAVES: bool = false;
/// A page sees only as much of a path as was dropped, and what it saves goes to the downloads.
pub const HAS_PATHS: bool = false;
/// A browser keeps its own shortcuts. Ctrl+W, for one, closes the tab.
pub const OWNS_SHORTCUTS: bool = false;
pub const CAN_QUIT: bool = false;
/// A browser shows a banner each time the pointer is locked.
pub const LOCKS_POINTER_BY_DEFAULT: bool = false;
pub const PRIVACY_NOTE: Option<&str> = Some("Files are read on this device. Nothing is uploaded.");

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    fn canvas() -> web_sys::HtmlCanvasElement;
    #[wasm_bindgen(js_name = canvasPixels)]
    fn canvas_pixels() -> Vec<u32>;
    fn fail(message: &str);
    fn notice(text: &str);
    fn announce(words: &str);
    #[wasm_bindgen(js_name = setTitle)]
    fn set_title(title: &str);
    #[wasm_bindgen(js_name = copyText)]
    fn copy_text(text: &str);
    #[wasm_bindgen(js_name = copyPng)]
    fn copy_png(png: &[u8]);
    #[wasm_bindgen(js_name = showAddress)]
    fn set_address(batch: Option<String>, options: &str);
    #[wasm_bindgen(js_name = linkTo)]
    fn link_to(batch: Option<String>, options: &str) -> String;
    #[wasm_bindgen(js_name = wasFetched)]
    fn was_fetched(batch: Option<String>) -> bool;
    #[wasm_bindgen(js_name = askBeforeLeaving)]
    pub fn ask_before_leaving(asks: bool);
    #[wasm_bindgen(js_name = claimEditingKeys)]
    pub fn claim_editing_keys(is_editing: bool);
    async fn choose(is_folder: bool, is_level: bool) -> JsValue;
    #[wasm_bindgen(catch, js_name = readSettings)]
    fn stored_settings() -> Result<String, JsValue>;
    #[wasm_bindgen(catch, js_name = writeSettings)]
    fn store_settings(text: &str) -> Result<(), JsValue>;
}

thread_local! {
    static SIGNALS: OnceCell<EventLoopProxy<Signal>> = const { OnceCell::new() };
    static NARRATOR: RefCell<Narrator> = RefCell::default();
}

pub(super) fn send(signal: Signal) {
    SIGNALS.with(|signals| {
        if let Some(signals) = signals.get() {
            // Sending fails only after the viewer has stopped.
            let _ = signals.send_event(signal);
        }
    });
}

/// Opens the viewer. The page then tells it which link to follow.
#[wasm_bindgen]
pub fn start() -> Result<(), JsError> {
    std::panic::set_hook(Box::new(|panic| fail(&format!("gunkview has stopped: {panic}"))));
    let event_loop = EventLoop::<Signal>::with_user_event().build()?;
    SIGNALS
        .with(|signals| signals.set(event_loop.create_proxy()))
        .map_err(|_| JsError::new("it is running already"))?;
    let launch = Launch {
        settings: Some("the browser's storage".into()),
        report: notice,
        opens_sound_device: true,
        ..Launch::new(Catalog::built_in(), LevelAddress::Listed(0))
    };
    let app = App::new(launch, event_loop.create_proxy());
    event_loop.spawn_app(app);
    Ok(())
}

/// Opens a path among the files that the page holds.
#[wasm_bindgen]
pub fn open(path: String) {
    send(Signal::Ask(Request::Open(path.into())));
}

/// Follows a link. `path` is where the page holds the link's files, if it names any and they have been fetched.
#[wasm_bindgen]
pub fn follow(path: Option<String>, first_file: Option<String>, options: &str) {
    let files =
        path.map(|path| LevelLocation::Fetched(path.into())).or(first_file.as_deref().map(LevelLocation::named_by));
    send(Signal::Ask(Request::Follow(ViewLink::new(files, options))));
}

/// Stores the unsaved camera path and the edits again, after another tab has changed the storage.
#[wasm_bindgen(js_name = keepPath)]
pub fn keep_path() {
    send(Signal::Ask(Request::KeepPath));
}

/// Loads the level again, after some of its files have been dropped again.
#[wasm_bindgen]
pub fn reload() {
    send(Signal::Ask(Request::Reload));
}

/// Shows an error that the page has met.
#[wasm_bindgen]
pub fn complain(message: String) {
    send(Signal::Ask(Request::Complain(message)));
}

/// Hands over what the user has pasted.
#[wasm_bindgen]
pub fn paste(text: String) {
    send(Signal::Input(egui::Event::Paste(text)));
}

/// Passes on the browser's Copy command.
#[wasm_bindgen]
pub fn copy() {
    send(Signal::Input(egui::Event::Copy));
}

/// Stops drawing, when WebGL has lost its context.
#[wasm_bindgen]
pub fn suspend() {
    send(Signal::Suspend);
}

/// Starts over with the graphics, when WebGL has given back a context that it had lost.
#[wasm_bindgen]
pub fn renew() {
    send(Signal::Renew);
}

pub fn window_attributes(_: &ActiveEventLoop) -> WindowAttributes {
    // The page decides which keys the browser keeps.
    Window::default_attributes().with_title("gunkview").with_canvas(Some(canvas())).with_prevent_default(false)
}

/// The canvas's size in the page, times the pixel ratio. winit's own size counts the pixels of the real screen, which
/// disagrees with the ratio and with the pointer's positions while a browser emulates another device.
pub fn surface_size(_: &Window) -> PhysicalSize<u32> {
    let pixels = canvas_pixels();
    PhysicalSize::new(pixels[0], pixels[1])
}

pub fn run_soon(work: impl Future<Output = ()> + 'static) {
    wasm_bindgen_futures::spawn_local(work);
}

pub fn report_failure(error: &anyhow::Error) {
    fail(&format!("gunkview cannot draw here: {error:#}"));
}

/// A page is not told whether a screen reader listens, so the controls are always described.
pub fn connect_screen_reader(
    input: &mut egui_winit::State,
    _: &ActiveEventLoop,
    _: &Window,
    _: &EventLoopProxy<Signal>,
) {
    input.egui_ctx().enable_accesskit();
}

pub fn take_output(ui: &egui::Context, output: &mut egui::PlatformOutput) {
    if let Some(words) = NARRATOR.with_borrow_mut(|narrator| narrator.narrate(output)) {
        announce(&words);
    }
    typing::follow_text_focus(ui, output.ime);
    for command in output.commands.drain(..) {
        match command {
            egui::OutputCommand::CopyText(text) => copy_text(&without_made_up_folders(&text)),
            egui::OutputCommand::CopyImage(image) => {
                let bytes = image.pixels().iter().flat_map(egui::Color32::to_srgba_unmultiplied).collect();
                let picture = image::RgbaImage::from_raw(image.width() as u32, image.height() as u32, bytes);
                let mut png = Vec::new();
                if picture.is_some_and(|picture| encode_png(&picture, &mut png).is_ok()) {
                    copy_png(&png);
                }
            }
            _ => {}
        }
    }
}

pub fn show_title(_: &Window, title: &str) {
    set_title(title);
}

/// The name of the folder that the page made up for the batch of files that this file came in.
fn batch_of(file: Option<&Path>) -> Option<String> {
    Some(file?.iter().next()?.to_string_lossy().into_owned())
}

pub fn show_address(file: Option<&Path>, options: &str) {
    set_address(batch_of(file), options);
}

pub fn shareable(_command_line: String, file: Option<&Path>, options: &str) -> String {
    link_to(batch_of(file), options)
}

pub fn is_shareable(file: &Path) -> bool {
    was_fetched(batch_of(Some(file)))
}

/// Drives a future on the page's thread as a job, and wakes the window when it has finished.
pub(super) fn spawn<T: Send + 'static>(
    ui: &egui::Context,
    work: impl AsyncFnOnce(Arc<Progress>) -> T + 'static,
) -> Job<T> {
    let (job, runner) = Job::with_runner();
    let ui = ui.clone();
    run_soon(async move {
        let result = work(runner.progress.clone()).await;
        runner.run(|_| result);
        ui.request_repaint();
    });
    job
}

pub fn browse(ui: &egui::Context, _: Option<&Arc<Window>>, purpose: &Browse) -> Job<Result<Option<PathBuf>>> {
    let is_folder = purpose.is_for_folder();
    let is_level = matches!(purpose, Browse::LevelFile | Browse::LevelFolder);
    spawn(ui, async move |_| Ok(choose(is_folder, is_level).await.as_string().map(PathBuf::from)))
}

/// A browser always has a file chooser, so an empty choice needs no explaining.
pub fn advice_for_empty_choice() -> Option<&'static str> {
    None
}

/// The message of something that JavaScript threw.
pub(super) fn message_of(error: &JsValue) -> String {
    let message = error.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or(error.as_string()).unwrap_or_else(|| "the browser refused".into())
}

pub fn read_settings(_: &Path) -> Result<Vec<u8>> {
    stored_settings().map(String::into_bytes).map_err(|error| anyhow!(message_of(&error)))
}

pub fn write_settings(_: &Path, text: &str) -> Result<()> {
    store_settings(text).map_err(|error| anyhow!("cannot save the settings: {}", message_of(&error)))
}

/// The form of a path that can be stored or shown: without the folder that the page made up for its batch of files.
pub fn full_path(path: &Path) -> PathBuf {
    if path.iter().count() > 1 { path.iter().skip(1).collect() } else { path.into() }
}

/// A watch that never reports a change, since a page is not told when a file changes.
pub struct Watch;

impl Watch {
    pub fn new(_: &egui::Context) -> Result<Self> {
        Ok(Self)
    }

    pub fn set_inputs(&mut self, _: &BTreeSet<PathBuf>) -> Result<()> {
        Ok(())
    }

    pub fn take_change(&mut self) -> Option<BTreeSet<PathBuf>> {
        None
    }
}
