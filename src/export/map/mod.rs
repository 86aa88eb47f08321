//! Maps for a wiki: a few sheets that between them show every floor, with marks, names, a key and a scale.
//!
//! A [`Survey`] finds the ground and shares it out. Each sheet is then composed as plain shapes, which `output` turns
//! into a PNG or an SVG.

pub mod survey;

mod annotate;
mod floor;
mod key;
mod layout;
mod lettering;
mod marks;
mod output;
mod pen;
mod sheet;
mod space;
mod walls;
mod words;

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use glam::{UVec2, Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use self::key::Symbol;
use self::layout::Layout;
use self::lettering::Lettering;
use self::marks::Marks;
use self::pen::{Palette, Pen};
use self::sheet::{Area, Shape, Sheet};
use self::survey::{Cutaway, Survey};
use super::ExportedLevel;
use super::floor_plan::Barrier;
use super::folder::{Folder, is_number_between};
use crate::scene::ThingKind;
use crate::support::progress::Progress;
use crate::support::staged::StagedFile;
use crate::support::text::decimal;

const USUAL_KINDS: [ThingKind; 9] = [
    ThingKind::Character,
    ThingKind::Console,
    ThingKind::Door,
    ThingKind::Weapon,
    ThingKind::PowerUp,
    ThingKind::Path,
    ThingKind::Model,
    ThingKind::Gateway,
    ThingKind::Actor,
];
/// A sheet shows at least this share of the level's length, so that a small floor is seen with what lies around it.
const LEAST_SHOWN: f32 = 0.15;
const LONGEST_TITLE: usize = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
pub enum Paper {
    #[default]
    Dark,
    Light,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapOptions {
    /// The kinds of things that are marked.
    pub kinds: Vec<ThingKind>,
    /// The most pixels that a sheet may take. It fills them one way, and is cropped the other way.
    pub size: UVec2,
    pub paper: Paper,
    pub is_svg: bool,
}

impl Default for MapOptions {
    fn default() -> Self {
        Self { kinds: USUAL_KINDS.into(), size: UVec2::splat(1600), paper: Paper::default(), is_svg: false }
    }
}

impl MapOptions {
    /// A smaller sheet would be all key, and a larger one would not fit in a browser's memory.
    pub const SIDES: RangeInclusive<u32> = 480..=8192;

    pub fn check_size(size: UVec2) -> Result<()> {
        let fits = Self::SIDES.contains(&size.x) && Self::SIDES.contains(&size.y);
        ensure!(fits, "a map's sides must be from {} to {} pixels", Self::SIDES.start(), Self::SIDES.end());
        Ok(())
    }
}

struct Atlas<'a> {
    level: ExportedLevel<'a>,
    size: UVec2,
    survey: Survey,
    pen: Pen<'a>,
}

pub(super) fn stage(
    level: ExportedLevel,
    options: &MapOptions,
    stem: &str,
    folder: &mut Folder,
    progress: &Progress,
) -> Result<Vec<StagedFile>> {
    MapOptions::check_size(options.size)?;
    let survey = Survey::of(level.world, level.state, progress)?;
    let marks = marks::by_sheet(level.world, level.state, &survey, &options.kinds);
    let lettering = Lettering::new();
    let pen = Pen { palette: Palette::of(options.paper), unit: Layout::unit_for(options.size), lettering: &lettering };
    let atlas = Atlas { level, size: options.size, survey, pen };

    let extension = if options.is_svg { ".svg" } else { ".png" };
    let stem = folder.take_stem(stem, |ending| is_number_between(ending, "-floor", extension));
    progress.begin("drawing floors", marks.len());
    // One sheet is drawn at a time, since a large one takes most of a gigabyte.
    let stage_sheet = |(index, marks): (usize, &Marks)| {
        progress.proceed()?;
        let sheet = atlas.compose(index, marks);
        progress.step();
        let path = folder.path_of(&format!("{stem}-floor{}{extension}", index + 1));
        if options.is_svg {
            folder.stamp.stage_svg(&path, &output::svg::text_of(&sheet)?)
        } else {
            folder.stamp.stage_png(&path, &output::png::draw(&sheet, &lettering))
        }
    };
    marks.iter().enumerate().map(stage_sheet).collect()
}

impl Atlas<'_> {
    fn compose(&self, index: usize, marks: &Marks) -> Sheet {
        let Self { level: ExportedLevel { world, state, name, .. }, pen, .. } = self;
        let cutaway = Cutaway::of(&self.survey, index);
        let walls = walls::on_sheet(world, state, &cutaway);
        let barriers = Barrier::ALL.into_iter().filter(|&barrier| walls.iter().any(|&(own, _)| own == barrier));
        let symbols: Vec<Symbol> = marks.symbols().into_iter().chain(barriers.clone().map(Symbol::Barrier)).collect();
        let layout = Layout::fitting(self.shown(&cutaway, marks), self.size, |width| key::height(&symbols, pen, width));

        let picture = floor::draw(world, state, &cutaway, &layout, &pen.palette);
        let segments_of = |barrier: Barrier| {
            let own = walls.iter().filter(move |&&(own, _)| own == barrier);
            own.filter_map(|(_, ends)| layout.plan.clip(ends.map(|end| layout.to_sheet(end))))
        };
        let lines_of = |barrier: Barrier| pen.barriers(barrier, segments_of(barrier).map(Vec::from).collect());
        let title = words::plain(world.title_of(name).unwrap_or(&world.name), LONGEST_TITLE);
        let subtitle = self.subtitle(index);
        let mut layers = vec![
            ("floor", vec![Shape::Picture { corner: layout.plan.min.as_uvec2(), picture }]),
            ("walls", barriers.rev().map(lines_of).collect()),
        ];
        layers.extend(annotate::layers(marks, segments_of(Barrier::Wall), pen, &layout));
        layers.extend([
            ("heading", key::heading(&title, &subtitle, pen, &layout)),
            ("scale", key::scale(world, pen, &layout)),
            ("key", key::draw(&symbols, pen, &layout)),
        ]);
        Sheet { title: format!("{title}: {subtitle}"), size: layout.size, paper: pen.palette.paper, layers }
    }

    /// The x and z that a sheet is cropped to.
    fn shown(&self, cutaway: &Cutaway, marks: &Marks) -> Area {
        let whole = self.level.world.main_bounds;
        let ground = cutaway.bounds.map_or(whole, |bounds| bounds.grown(cutaway.cell_size()));
        let held = marks.places().fold(Area { min: ground.min.xz(), max: ground.max.xz() }, Area::including);
        let least = LEAST_SHOWN * whole.size().xz().max_element();
        Area::around(held.centre(), held.size().max(Vec2::splat(least).min(whole.size().xz())))
    }

    fn subtitle(&self, index: usize) -> String {
        let floor = match self.survey.storeys.count {
            1 => "From above".into(),
            count => format!("Floor {} of {count}", index + 1),
        };
        match self.survey.heights_of(index).map(|heights| heights.map(|height| decimal(height.round()))) {
            None => floor,
            Some([low, high]) if low == high => format!("{floor}, ground at y = {low}"),
            Some([low, high]) => format!("{floor}, ground from y = {low} to {high}"),
        }
    }
}
