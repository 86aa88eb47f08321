//! A map for a wiki: the plan of each floor, with icons, labels, a legend and a scale bar.

use anyhow::Result;
use glam::{IVec2, ivec2, vec3};
use image::RgbaImage;
use rayon::prelude::*;

use super::floor_plan;
use super::folder::{Folder, is_number_between};
use super::raster::{self, BACKGROUND, GLYPH, SECTION, SoftwareRaster};
use super::storeys::Storeys;
use crate::analysis::floors;
use crate::scene::{Rgb, State, ThingId, ThingKind, World};
use crate::support::progress::Progress;
use crate::support::staged::StagedFile;
use crate::support::text::decimal;

pub const USUAL_KINDS: [ThingKind; 8] = [
    ThingKind::Character,
    ThingKind::Console,
    ThingKind::Door,
    ThingKind::Weapon,
    ThingKind::PowerUp,
    ThingKind::Model,
    ThingKind::Gateway,
    ThingKind::Actor,
];
const LONGEST_SIDE: f32 = 1600.0;
const BORDER: f32 = 48.0;
const LEGEND_WIDTH: u32 = 250;
const ICON_RADIUS: i32 = 9;
const LINE: i32 = 26;
/// Labels stop when they cover this share of the plan.
const LABEL_SHARE: f32 = 0.04;
const LONGEST_LABEL: usize = 20;
const INK: Rgb = [14, 16, 20];
const MUTED: Rgb = [150, 157, 170];

struct Icon {
    letter: &'static str,
    colour: Rgb,
}

#[derive(Clone, Copy)]
struct MapRect {
    corner: IVec2,
    size: IVec2,
}

impl MapRect {
    fn overlaps(self, other: Self) -> bool {
        self.corner.cmplt(other.corner + other.size).all() && other.corner.cmplt(self.corner + self.size).all()
    }
}

impl Icon {
    fn of(kind: ThingKind) -> Self {
        let (letter, colour) = match kind {
            ThingKind::Character | ThingKind::Model => ("C", [255, 120, 110]),
            ThingKind::Console => ("K", [90, 225, 235]),
            ThingKind::Door | ThingKind::Gateway => ("D", [130, 170, 255]),
            ThingKind::Weapon => ("W", [255, 165, 70]),
            ThingKind::PowerUp => ("P", [120, 235, 140]),
            ThingKind::Trigger => ("L", [255, 130, 210]),
            ThingKind::Turret => ("T", [235, 110, 160]),
            ThingKind::Volume => ("V", [205, 150, 255]),
            ThingKind::Flag | ThingKind::Path => ("F", [200, 225, 160]),
            ThingKind::Sound => ("S", [140, 210, 195]),
            ThingKind::Corpse => ("X", [200, 165, 165]),
            ThingKind::Mover
            | ThingKind::Furniture
            | ThingKind::Particle
            | ThingKind::Camera
            | ThingKind::Actor
            | ThingKind::Other => ("O", [205, 210, 220]),
        };
        Self { letter, colour }
    }

    fn draw(&self, picture: &mut RgbaImage, centre: IVec2) {
        raster::disc(picture, centre, ICON_RADIUS + 2, INK);
        raster::disc(picture, centre, ICON_RADIUS, self.colour);
        for bold in [0, 1] {
            raster::write(picture, centre - GLYPH / 2 - IVec2::X * bold, self.letter, INK);
        }
    }
}

struct MapSheet<'a> {
    world: &'a World,
    state: &'a State,
    kinds: &'a [ThingKind],
    storeys: Storeys,
}

pub fn stage(
    world: &World,
    state: &State,
    kinds: &[ThingKind],
    stem: &str,
    folder: &mut Folder,
    progress: &Progress,
) -> Result<Vec<StagedFile>> {
    let map = MapSheet { world, state, kinds, storeys: Storeys::of(world) };
    progress.begin("drawing floors", map.storeys.sheets.len());
    let stem = folder.take_stem(stem, |ending| is_number_between(ending, "-floor", ".png"));
    let draw = |sheet: usize| {
        progress.proceed()?;
        let picture = map.draw(sheet);
        progress.step();
        folder.stamp.stage_png(&folder.path_of(&format!("{stem}-floor{}.png", sheet + 1)), &picture)
    };
    (0..map.storeys.sheets.len()).into_par_iter().map(draw).collect()
}

impl MapSheet<'_> {
    /// All floors have one frame and one scale, so that they can be laid over each other.
    fn draw(&self, sheet: usize) -> RgbaImage {
        let mut plan = self.plan(sheet);
        let things = self.things_on(sheet);
        self.mark(&mut plan, &things);

        let legend_height = (self.kinds.len() as i32 + 10) * LINE + BORDER as i32;
        let width = plan.picture.width();
        let height = plan.picture.height().max(legend_height as u32);
        let mut picture = RgbaImage::from_pixel(width + LEGEND_WIDTH, height, BACKGROUND);
        image::imageops::replace(&mut picture, &plan.picture, 0, 0);
        self.legend(&mut picture, ivec2(width as i32, BORDER as i32), sheet, &things, plan.pixels_per_unit);
        picture
    }

    fn plan(&self, sheet: usize) -> SoftwareRaster {
        let plan_of = |floor: usize| {
            let region = floor_plan::slab(self.world, self.storeys.floors[floor]);
            floor_plan::draw(self.world, self.state, region, LONGEST_SIDE, BORDER)
        };
        let floors = self.storeys.sheets[sheet].clone();
        let choice = self.storeys.choice(sheet);
        let mut plan = plan_of(floors.start);
        let world_from_sheet = plan.sheet_from_world.inverse();
        for floor in floors.skip(1) {
            for (x, y, &pixel) in plan_of(floor).picture.enumerate_pixels() {
                if choice.floor_at(world_from_sheet.transform_point3(vec3(x as f32, y as f32, 0.0))) == floor {
                    plan.picture[(x, y)] = pixel;
                }
            }
        }
        floor_plan::brighten(&mut plan.picture);
        plan
    }

    fn things_on(&self, sheet: usize) -> Vec<ThingId> {
        let region = self.world.main_bounds;
        let all = self.kinds.iter().flat_map(|&kind| self.world.things_with(kind, None)).copied();
        let is_here = |&id: &ThingId| {
            let place = self.state.position(self.world, id, 0);
            region.grown(1.0).contains(place.with_y(region.max.y))
                && self.storeys.sheets[sheet]
                    .contains(&floors::index_under(&self.storeys.floors, place.y + self.world.scale.eye_height / 4.0))
        };
        all.filter(is_here).collect()
    }

    /// Every thing gets its icon. A label goes beside it where it covers no icon and no other label.
    fn mark(&self, plan: &mut SoftwareRaster, things: &[ThingId]) {
        const MOST_TRIED: usize = 1000;
        let centres: Vec<IVec2> =
            things.iter().map(|&id| plan.pixel_of(self.state.position(self.world, id, 0)).as_ivec2()).collect();
        let icon_at = |&centre: &IVec2| MapRect { corner: centre - ICON_RADIUS, size: IVec2::splat(2 * ICON_RADIUS) };
        let mut taken: Vec<MapRect> = centres.iter().map(icon_at).collect();
        let whole = glam::UVec2::from(plan.picture.dimensions()).as_ivec2();
        let mut room = whole.element_product() as f32 * LABEL_SHARE;
        for (index, (&id, &centre)) in things.iter().zip(&centres).enumerate() {
            let thing = &self.world[id];
            let icon = Icon::of(self.world[id].kind);
            icon.draw(&mut plan.picture, centre);
            let text: String = thing.label.chars().take(LONGEST_LABEL).collect();
            let size = GLYPH * ivec2(text.chars().count() as i32, 1) + ivec2(6, 2);
            let gap = ICON_RADIUS + 3;
            let sides = [
                ivec2(gap, -size.y / 2),
                ivec2(-gap - size.x, -size.y / 2),
                ivec2(-size.x / 2, -gap - size.y),
                ivec2(-size.x / 2, gap),
            ];
            let is_free = |rect: &MapRect| {
                let is_inside =
                    rect.corner.min_element() >= BORDER as i32 / 2 && (rect.corner + size).cmple(whole).all();
                is_inside && !taken.iter().any(|other| other.overlaps(*rect))
            };
            let places = sides.into_iter().filter(|_| room > 0.0 && index < MOST_TRIED);
            let Some(rect) = places.map(|side| MapRect { corner: centre + side, size }).find(is_free) else { continue };
            raster::rectangle(&mut plan.picture, rect.corner, size, INK, 210);
            raster::write(
                &mut plan.picture,
                rect.corner + ivec2(3, 1),
                &text,
                icon.colour.map(|channel| channel / 2 + 127),
            );
            taken.push(rect);
            room -= size.element_product() as f32;
        }
    }

    fn legend(&self, picture: &mut RgbaImage, corner: IVec2, sheet: usize, things: &[ThingId], pixels_per_unit: f32) {
        let line = |row: i32| corner + IVec2::Y * row * LINE;
        let floors = &self.storeys.floors[self.storeys.sheets[sheet].clone()];
        let [low, high] = [floors[0].low, floors[floors.len() - 1].high].map(|height| decimal(height.round()));
        let heights =
            if floors.len() == 1 { format!("Ground at y = {low}") } else { format!("From y = {low} to {high}") };
        raster::write(picture, line(0), &self.world.name, SECTION);
        raster::write(picture, line(1), &format!("Floor {} of {}", sheet + 1, self.storeys.sheets.len()), MUTED);
        raster::write(picture, line(2), &heights, MUTED);
        raster::write(picture, line(3), "Up is -z, and right is +x", MUTED);

        let mut row = 5;
        for &kind in self.kinds {
            let count = things.iter().filter(|&&id| self.world[id].kind == kind).count();
            if count > 0 {
                Icon::of(kind).draw(picture, line(row) + ivec2(ICON_RADIUS + 2, GLYPH.y / 2));
                raster::write(picture, line(row) + IVec2::X * 32, &format!("{} ({count})", kind.name()), SECTION);
                row += 1;
            }
        }
        raster::rectangle(picture, line(row) + ivec2(1, GLYPH.y / 2 - 1), ivec2(20, 2), SECTION, 255);
        raster::write(picture, line(row) + IVec2::X * 32, "wall", SECTION);

        let units = round_length(200.0 / pixels_per_unit);
        let bar = line(row + 2);
        let length = (units * pixels_per_unit).round() as i32;
        raster::rectangle(picture, bar, ivec2(length, 3), SECTION, 255);
        for x in [0, length / 2, length] {
            raster::rectangle(picture, bar + ivec2(x, -6), ivec2(2, 9), SECTION, 255);
        }
        raster::write(picture, bar + IVec2::Y * 10, &self.world.scale.length_text(units), MUTED);
    }
}

/// The largest of 1, 2, 5, 10, 20 and so on that does not exceed `most`.
fn round_length(most: f32) -> f32 {
    let power = 10f32.powf(most.log10().floor());
    [5.0, 2.0].into_iter().map(|digit| digit * power).find(|&length| length <= most).unwrap_or(power)
}
