//! The minimap, which shows the camera's floor from above. A click on it moves the camera there.

use egui::{Color32, ColorImage, Pos2, Rect, Sense, Shape, TextureHandle, TextureOptions, Ui, vec2};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{PanelContext, theme};
use crate::analysis::describe::InspectContext;
use crate::analysis::floors::{self, Floor};
use crate::export::floor_plan;
use crate::scene::{Aabb, Item, QuadSet, State, World};
use crate::support::keyed::Keyed;
use crate::viewer::request::SteerRequest;
use crate::viewer::workbench::OpeningStage;

const SIDE_POINTS: f32 = 168.0;
/// The width of the area that the minimap shows, as seconds of flight at the world's usual speed.
const SPAN_SECONDS: f32 = 7.0;
/// The width of the cached plan, as a multiple of the width that is shown. The margin lets the camera move by half the
/// shown width from one drawing of the plan to the next.
const DRAWN_SPANS: f32 = 1.5;
const PLAN_PIXELS: f32 = 384.0;

#[derive(Default)]
pub struct Minimap {
    floors: Vec<Floor>,
    plan: Keyed<MinimapRegion, TextureHandle>,
    /// Whether a texture has been repainted since the plan was drawn.
    pub has_old_colours: bool,
}

#[derive(Clone, PartialEq)]
struct MinimapRegion {
    floor: usize,
    /// The middle of the plan on the world's X and Z axes, in steps of half the width that is shown.
    centre: IVec2,
    /// The quads that scripts have hidden. Open doors are left out, or every door that opens would redraw the plan.
    hidden: QuadSet,
}

impl Minimap {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, free: Rect) {
        let is_wanted = panel.layout.shows_minimap
            && panel.workbench.level.opening == OpeningStage::Whole
            && panel.view.lens.plan.is_none()
            && free.width() > 2.8 * SIDE_POINTS
            && free.height() > 2.0 * SIDE_POINTS;
        let Some(InspectContext { world, simulation, .. }) =
            panel.shown().filter(|shown| is_wanted && !shown.world.volumes.all.is_empty())
        else {
            return;
        };
        let hidden = simulation.quads_hidden_by_scripts();
        let camera = panel.view.camera;
        if self.floors.is_empty() {
            self.floors = floors::of(world);
        }
        // The minimap stays over the level when the camera flies outside it.
        let span = world.scale.speed * SPAN_SECONDS;
        let bounds = world.main_bounds;
        let middle = camera.position.clamp(bounds.min, bounds.max).xz();
        let floor = floors::index_under(&self.floors, camera.position.y);
        let patch = MinimapRegion { floor, centre: (middle / (span / 2.0)).round().as_ivec2(), hidden: hidden.clone() };
        let region = region_of(world, self.floors[floor], patch.centre.as_vec2() * span / 2.0, span * DRAWN_SPANS);
        let plan = self.plan.get(&patch, || {
            let state = &State { hidden: hidden.clone(), ..simulation.state().clone() };
            let mut picture = floor_plan::draw(world, state, region, PLAN_PIXELS, 0.0).picture;
            floor_plan::brighten(&mut picture);
            let pixels =
                ColorImage::from_rgba_unmultiplied([picture.width() as usize, picture.height() as usize], &picture);
            ui.ctx().load_texture("minimap", pixels, TextureOptions::LINEAR)
        });

        let rect = Rect::from_min_size(
            free.right_bottom() - egui::Vec2::splat(SIDE_POINTS + 12.0),
            egui::Vec2::splat(SIDE_POINTS),
        );
        let [first, last] =
            [-0.5, 0.5].map(|side| Pos2::from(((middle + side * span - region.min.xz()) / region.size().x).to_array()));
        egui::Image::new(plan).uv(Rect::from_min_max(first, last)).corner_radius(7).paint_at(ui, rect);
        // A plan takes as long as a frame to draw, so the new texture is first shown in the picture.
        if std::mem::take(&mut self.has_old_colours) {
            self.plan = Keyed::default();
            ui.ctx().request_repaint();
        }
        ui.painter().rect_stroke(rect, 7.0, (1.0, theme::MUTED.gamma_multiply(0.6)), egui::StrokeKind::Outside);

        let place = |point: Vec3| {
            rect.shrink(7.0)
                .clamp(rect.center() + egui::Vec2::from(((point.xz() - middle) / span * SIDE_POINTS).to_array()))
        };
        for item in panel.workbench.level.selection.items.iter().take(64) {
            let bounds = match (*item, panel.shown()) {
                (Item::Thing(id), Some(shown)) => shown.state.bounds(world, id, shown.tick),
                _ => world.bounds_of(*item),
            };
            ui.painter().circle_filled(
                place(bounds.centre()),
                3.0,
                super::widgets::colour(crate::overlay::legend::SELECTION),
            );
        }
        draw_camera(ui, place(camera.position), camera.yaw);
        if self.floors.len() > 1 {
            let words = format!("Floor {} of {}", floor + 1, self.floors.len());
            let text = ui.painter().layout_no_wrap(words, egui::FontId::proportional(11.0), theme::TEXT);
            let corner = rect.left_bottom() + vec2(7.0, -19.0);
            ui.painter().rect_filled(
                Rect::from_min_size(corner, text.size()).expand(3.0),
                3.0,
                theme::BAR.gamma_multiply(0.85),
            );
            ui.painter().galley(corner, text, theme::TEXT);
        }

        let response = ui
            .interact(rect, ui.make_persistent_id("minimap"), Sense::CLICK)
            .on_hover_cursor(egui::CursorIcon::PointingHand);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Floor plan"));
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            panel.ask(SteerRequest::MoveOver(
                middle + Vec2::from(<[f32; 2]>::from(at - rect.center())) / SIDE_POINTS * span,
            ));
        }
    }
}

fn region_of(world: &World, floor: Floor, centre: Vec2, side: f32) -> Aabb {
    let slab = floor_plan::slab(world, floor);
    let [min, max] = [centre - side / 2.0, centre + side / 2.0];
    Aabb { min: Vec3::new(min.x, slab.min.y, min.y), max: Vec3::new(max.x, slab.max.y, max.y) }
}

fn draw_camera(ui: &Ui, at: Pos2, yaw: f32) {
    let towards = |degrees: f32, length: f32| at + egui::Vec2::angled(-(yaw + 90.0 + degrees).to_radians()) * length;
    let cone = vec![at, towards(34.0, 30.0), towards(0.0, 32.0), towards(-34.0, 30.0)];
    ui.painter().add(Shape::convex_polygon(cone, theme::ACCENT.gamma_multiply(0.45), egui::Stroke::NONE));
    ui.painter().circle(at, 4.5, theme::ACCENT, (1.5, Color32::WHITE));
}
