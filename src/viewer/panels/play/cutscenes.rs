//! The level's cutscenes, and the offer of the built-in one.

use egui::{Button, ComboBox, RichText, Ui};

use crate::import::Source;
use crate::script::Program;
use crate::support::text::printable;
use crate::viewer::panels::{PanelContext, widgets};
use crate::viewer::request::CutsceneRequest;

const MOST_LISTED: usize = 100;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, program: &Program) {
    widgets::section(ui, "Cutscenes");
    let cutscenes = program.cutscenes();
    let playing = panel.view.time.play.clone();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for &name in cutscenes.iter().take(MOST_LISTED) {
            let words = format!("{}  {}", widgets::icon("play"), printable(name));
            let file = program.functions.get(name).map_or("", |function| &program.files[function.place.file].name);
            let row = widgets::row(ui, playing.as_deref() == Some(name), words, &printable(file));
            if row.accessible_name(format!("Play {}", printable(name))).clicked() {
                panel.ask(CutsceneRequest::Play(name.into()));
            }
        }
    });
    widgets::rest_of(ui, cutscenes.len(), MOST_LISTED);
    if cutscenes.is_empty() {
        widgets::hint(ui, "No function begins a cutscene or moves the camera.");
    }
    let chooser = ComboBox::from_id_salt("function").width(ui.available_width()).truncate().height(320.0);
    let chooser = chooser.selected_text("Play any function…").show_ui(ui, |ui| {
        for name in program.functions.keys() {
            if ui.selectable_label(playing.as_ref() == Some(name), printable(name)).clicked() {
                panel.ask(CutsceneRequest::Play(name.clone()));
            }
        }
    });
    ui.ctx().accesskit_node_builder(chooser.response.id, |node| node.set_label("Play any function"));
}

/// The built-in level's cutscene, until the user has played one or declined.
pub fn on_offer<'a>(panel: &PanelContext<'a>) -> Option<&'a str> {
    let document = panel.workbench.level.document.as_ref()?;
    let is_wanted = panel.layout.offers_cutscene && !panel.modes.hides_panels && panel.view.time.play.is_none();
    let is_at_leisure = panel.editor().is_none() && panel.workbench.level.controller.walk().is_none();
    let is_offered = is_wanted && is_at_leisure && document.entry.source == Source::BUILT_IN;
    panel.world()?.scripts().filter(|_| is_offered)?.cutscenes().first().copied()
}

pub fn offer(ui: &mut Ui, panel: &mut PanelContext, function: &str) {
    const WORDS: &str = "Watch a cutscene";
    ui.horizontal(|ui| {
        let button = Button::new(RichText::new(format!("{}  {WORDS}", widgets::icon("play"))).strong());
        if ui.add(button.fill(crate::viewer::panels::theme::ACCENT_FILL)).accessible_name(WORDS).clicked() {
            panel.ask(CutsceneRequest::Play(function.into()));
            panel.layout.offers_cutscene = false;
        }
        if widgets::small_icon_button(ui, "x", "Not now").clicked() {
            panel.layout.offers_cutscene = false;
        }
    });
}
