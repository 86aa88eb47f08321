//! The bar under the picture.

use egui::{Align, Layout, RichText, Ui};

use super::{Form, theme, widgets};
use crate::support::text::{counted, grouped};
use crate::view::{Cull, FilterMode, name_of};
use crate::viewer::request::Request;

pub fn show(ui: &mut Ui, form: &mut Form) {
    let workbench = form.workbench;
    let figures = |text: String| RichText::new(text).monospace().color(theme::MUTED);
    ui.horizontal(|ui| {
        ui.set_min_height(22.0);
        let [x, y, z, yaw, pitch] = workbench.view.camera.to_array();
        // Adding zero turns -0 into 0.
        let [yaw, pitch] = [yaw, pitch].map(|angle| angle.round() + 0.0);
        ui.label(figures(format!(
            "{x:.1}, {y:.1}, {z:.1}   yaw {yaw:.0}  pitch {pitch:.0}   speed {:.0}",
            workbench.speed()
        )));
        if let Some(filter) = &workbench.view.filter {
            let verb = if filter.mode == FilterMode::Hide { "hiding" } else { "only" };
            ui.colored_label(
                theme::WARNING,
                format!("Filter on: {verb} {}", crate::support::text::printable(&filter.query)),
            );
            if ui.small_button("Show all").clicked() {
                form.view.filter = None;
            }
        }
        if workbench.store.is_failing() {
            ui.colored_label(theme::ERROR, "Settings are unsaved");
        }
        if form.modes.freezes_culling {
            ui.colored_label(theme::WARNING, "Culling is frozen");
        }
        if let Some(progress) = workbench.tools.running() {
            widgets::progress_bar(ui, progress, 220.0);
            form.button(ui, "Cancel", Request::CancelJobs);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (stats, cull) = (
                workbench.canvas.stats.counts,
                workbench.world().map_or(Cull::default(), |world| workbench.view.culling(world)),
            );
            let drawn = counted(stats.marked - stats.dropped, "quad");
            ui.label(figures(format!(
                "{}   {drawn}   {:.1} ms",
                name_of(cull),
                workbench.canvas.frame_time.as_secs_f64() * 1000.0
            )));
            if stats.dropped > 0 {
                ui.colored_label(theme::ERROR, format!("Exceeded max visible GQs by {}", grouped(stats.dropped)));
            }
        });
    });
}
