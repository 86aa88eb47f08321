//! What the quads of one costly view belong to, with a key to how they are lit in the picture.

use egui::Ui;

use super::{reading, visit};
use crate::analysis::budget::{Grouping, Share};
use crate::scene::Camera;
use crate::support::text::{counted, grouped, printable};
use crate::view::query::{Query, QueryField};
use crate::viewer::findings::lit_view::{DROPPED_COLOUR, LitView, SHARE_COLOUR, ShareName};
use crate::viewer::panels::{PanelContext, widgets};
use crate::viewer::request::{SelectRequest, WorkRequest};

pub fn go_to(panel: &mut PanelContext, camera: Camera) {
    visit(panel, camera, None, Vec::new());
    panel.ask(WorkRequest::LightView(Some(camera)));
}

/// Shows the breakdown of the view from `camera`, if that is the one that is lit.
pub fn show(ui: &mut Ui, panel: &mut PanelContext, camera: Camera) {
    let view = panel.workbench.level.tools.found.current_lit_view(&panel.workbench.setup());
    let Some(view) = view.filter(|view| view.camera == camera) else { return };
    reading::inset(ui, |ui| {
        if let Some(share) = &view.share {
            reading::key(ui, [(SHARE_COLOUR, &*printable(&share.name))]);
        }
        if !view.dropped.is_empty() {
            reading::key(ui, [(DROPPED_COLOUR, &*format!("{} dropped", counted(view.dropped.len(), "quad")))]);
        }
        shares(ui, panel, view, "Most quads by object", Grouping::Object, &view.breakdown.objects);
        shares(ui, panel, view, "By texture", Grouping::Texture, &view.breakdown.textures);
        ui.horizontal_wrapped(|ui| {
            if let Some(ShareName { grouping, name }) = &view.share {
                let field = if *grouping == Grouping::Object { QueryField::Name } else { QueryField::Texture };
                panel.button(ui, "Select it", SelectRequest::Matches(Query::term(field, name)));
            }
            panel.button(ui, "Done", WorkRequest::LightView(None));
        });
    });
}

fn shares(ui: &mut Ui, panel: &mut PanelContext, view: &LitView, title: &str, grouping: Grouping, shares: &[Share]) {
    widgets::hint(ui, title);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for Share { name, quads } in shares {
            let share = Some(ShareName { grouping, name: name.clone() });
            let is_lit = view.share == share;
            if widgets::row(ui, is_lit, printable(name), &grouped(*quads)).clicked() {
                panel.ask(WorkRequest::LightShare(share.filter(|_| !is_lit)));
            }
        }
    });
}
