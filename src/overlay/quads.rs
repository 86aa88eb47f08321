//! What is drawn on single quads: those of the debug view, the highlighted, the missed and the selected.

use super::canvas::{OverlayCanvas, OverlayLayer};
use super::ink::{Fade, Ink};
use super::legend::{HIGHLIGHT, SELECTION, colour_of};
use super::see_through::{SeeThrough, share_of_view};
use crate::scene::{Aabb, Item, Quad, QuadId, QuadSet, Rgb, Surface};
use crate::view::Show;
use crate::view::input::FrameInput;
use crate::visibility::VisibleSet;

/// A door frame lies inside the leaves of its door. It is lifted by this many eye heights, which clears them.
const DOOR_LIFT: f32 = 0.35;
const DOOR_FILL_ALPHA: u8 = 84;
const SELECTED_FILL_ALPHA: u8 = 30;
/// Once the quads in view would cover it more often than this, their fills thin out, or they would add up to a wash.
const MOST_LAYERS: f32 = 4.0;
/// A flag may be on every wall, so its highlight shows through only the nearest.
const HIGHLIGHT_REACH: f32 = 0.4;

/// Draws the quads that the game does not. The selected ones are left out, or two colours would mix.
pub fn draw_helpers(canvas: &mut OverlayCanvas, input: FrameInput, visible: &VisibleSet) {
    let FrameInput { world, view, annotations, .. } = input;
    if visible.quads.helpers.is_empty() {
        return;
    }
    let show = view.display.show;
    let as_quad = |item: &Item| if let Item::Quad(id) = *item { Some(id) } else { None };
    let selected = annotations.selection.iter().filter_map(as_quad).chain(annotations.group.iter().copied());
    let selected: QuadSet = selected.map(QuadId::index).collect();
    // A quad that no switch brings in is listed because a script has hidden it.
    let of_hidden = if show.contains(Show::ABSENT) { Show::ABSENT } else { Show::INVISIBLE };
    let projection = canvas.projection;
    let is_wanted = |id: &QuadId| !selected.contains(id.index()) && projection.may_see(world[*id].bounds());
    let mut in_view: Vec<QuadId> = visible.quads.helpers.iter().copied().filter(is_wanted).collect();
    // A doorway mostly has a ghost in the same place, and its frame is drawn over that.
    in_view.sort_by_key(|&id| world[id].is(Surface::DOOR_FRAME));
    let layers: f32 = in_view.iter().map(|&id| share_of_view(projection, world[id].outline()).min(1.0)).sum();
    for id in in_view {
        let quad = &world[id];
        let is_highlighted = quad.flags.intersects(view.display.highlight);
        let colour = if is_highlighted { HIGHLIGHT } else { colour_of(show.helper_for(quad).unwrap_or(of_hidden)) };
        let look = SeeThrough { strength: (MOST_LAYERS / layers).min(1.0), ..look_of(canvas, quad, colour) };
        canvas.standing_for(Item::Quad(id), |canvas| look.draw_polygon(canvas, quad.outline()));
    }
}

fn look_of(canvas: &OverlayCanvas, quad: &Quad, colour: Rgb) -> SeeThrough {
    let mut look = SeeThrough::new(canvas, colour);
    if quad.is(Surface::DOOR_FRAME) {
        look.outline.lift = DOOR_LIFT * canvas.scale.eye_height;
        look.fill_alpha = DOOR_FILL_ALPHA;
    }
    look
}

/// Paints the drawn quads that are highlighted, missed or shown as wires.
pub fn draw_tints(
    canvas: &mut OverlayCanvas,
    input @ FrameInput { world, view, .. }: FrameInput,
    visible: &VisibleSet,
) {
    // Back faces are skipped, or the walls that one sees through from outside would be painted.
    let projection = canvas.projection;
    let facing = || visible.quads.drawn().map(|id| &world[id]).filter(|quad| quad.faces(projection));
    if !view.display.highlight.is_empty() {
        for quad in facing().filter(|quad| quad.flags.intersects(view.display.highlight)) {
            canvas.tint(quad.outline(), HIGHLIGHT, 130);
        }
        draw_hidden_highlights(canvas, input, visible);
    }
    for &id in &visible.missed {
        canvas.fill(OverlayLayer::Tested, world[id].outline(), colour_of(Show::MISSED), 170);
    }
    if view.display.show.contains(Show::WIREFRAME) {
        for quad in facing() {
            canvas.outline(quad.outline(), colour_of(Show::WIREFRAME), 150);
        }
    }
}

/// Culling leaves hidden quads out of the draw list, so these come from the spatial index.
fn draw_hidden_highlights(
    canvas: &mut OverlayCanvas,
    FrameInput { world, view, .. }: FrameInput,
    visible: &VisibleSet,
) {
    let projection = canvas.projection;
    let ink = Ink { reach: HIGHLIGHT_REACH, ..Ink::new(OverlayLayer::Hidden, HIGHLIGHT, 130) };
    let around = Aabb::at(projection.eye).grown(Fade::when_hidden(canvas.scale, projection, ink.reach).gone);
    world.derived.index.near(around, |item| {
        let id = QuadId(item);
        let quad = &world[id];
        let is_there = quad.is_scenery() && !visible.is_absent(id) && quad.faces(projection);
        if is_there && quad.flags.intersects(view.display.highlight) && !projection.is_orthographic {
            canvas.paint(ink, quad.outline());
        }
    });
}

/// Draws a selected quad. One of a group is marked more lightly, since there may be thousands.
pub fn draw_selected(canvas: &mut OverlayCanvas, input: FrameInput, id: QuadId, is_of_group: bool) {
    let quad = &input.world[id];
    if quad.is_broken() || !canvas.projection.may_see(quad.bounds()) {
        return;
    }
    if !quad.is_drawn() || input.state().hidden.contains(id.index()) {
        let look = SeeThrough { fill_alpha: SELECTED_FILL_ALPHA, ..look_of(canvas, quad, SELECTION) };
        let look = if is_of_group { look } else { look.on_top() };
        canvas.standing_for(Item::Quad(id), |canvas| look.draw_polygon(canvas, quad.outline()));
    } else if is_of_group {
        canvas.tint(quad.outline(), SELECTION, 70);
    } else {
        canvas.fill(OverlayLayer::Tested, quad.outline(), SELECTION, 40);
        canvas.bold_outline(OverlayLayer::OnTop, quad.outline(), SELECTION);
    }
}
