//! Builds the built-in level from the TOML files in assets/: it makes the geometry, bakes the light and writes instance
//! files. Tests use the same builder, [`draft::Draft`], for levels of their own.

pub mod baked;
pub mod draft;
pub mod particles;

mod bake;
mod cutscene;
mod figures;
mod gaits;
mod models;
mod paint;
mod plan;
mod props;
mod sky;
mod sounds;
mod spaces;
mod things;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use self::draft::Draft;
use self::plan::Plan;
use crate::formats::oni::Level;
use crate::formats::oni::write::{self, Container};

const TEXTURES: &str = include_str!("../../assets/textures.toml");
const PROPS: &str = include_str!("../../assets/props.toml");
const LEVEL: &str = include_str!("../../assets/level.toml");
const THINGS: &str = include_str!("../../assets/things.toml");
const FIGURES: &str = include_str!("../../assets/figures.toml");
const CUTSCENE: &str = include_str!("../../assets/cutscene.toml");
const PARTICLES: &str = include_str!("../../assets/particles.toml");
const SOUNDS: &str = include_str!("../../assets/sounds.toml");
const SCRIPTS: [(&str, &[u8]); 3] = [
    ("IGMD/Lantern_Court/court_cutscene.bsl", include_bytes!("../../assets/scripts/court_cutscene.bsl")),
    ("IGMD/Lantern_Court/court_events.bsl", include_bytes!("../../assets/scripts/court_events.bsl")),
    ("IGMD/Lantern_Court/court_main.bsl", include_bytes!("../../assets/scripts/court_main.bsl")),
];

pub const LEVEL_FILE: &str = "level1_Final.dat";

#[derive(Clone)]
pub struct GameFiles {
    pub level0: Container,
    pub level: Container,
    /// Whether the built-in level's scripts are among the files.
    pub has_scripts: bool,
}

impl GameFiles {
    pub fn of(level: &Level) -> Self {
        Self { level0: write::level0(level), level: write::level(level, 1), has_scripts: false }
    }

    /// Each file's path, relative to the game's folder, and its bytes.
    pub fn named(&self) -> Vec<(PathBuf, Arc<[u8]>)> {
        let Self { level0, level, has_scripts } = self;
        let containers: [(&str, &[u8]); 4] = [
            ("level0_Final.dat", &level0.dat),
            ("level0_Final.raw", &level0.raw),
            (LEVEL_FILE, &level.dat),
            ("level1_Final.raw", &level.raw),
        ];
        let scripts = SCRIPTS.into_iter().filter(|_| *has_scripts);
        containers.into_iter().chain(scripts).map(|(name, bytes)| (name.into(), bytes.into())).collect()
    }
}

/// Builds the built-in level's files from the recipes, which takes about a second.
pub fn bake_files() -> Result<GameFiles> {
    let mut level = build().context("the built-in level")?;
    level.played.sounds = sounds::synthesise(SOUNDS).context("the built-in level's sounds")?;
    Ok(GameFiles { has_scripts: true, ..GameFiles::of(&level) })
}

/// The built-in level without its scripts, and so without the sounds that only they play.
pub fn build() -> Result<Level> {
    let mut tables = toml::Table::new();
    for text in [LEVEL, THINGS, FIGURES, CUTSCENE, PARTICLES, PROPS, TEXTURES] {
        tables.extend(text.parse::<toml::Table>().context("assets")?);
    }
    let plan: Plan = tables.try_into().context("assets")?;
    let mut draft = Draft::new(&plan.name);
    let textures = paint::add_textures(&mut draft, &plan.textures);
    particles::add_classes(&mut draft, &plan.particles)?;
    sky::add_sky(&mut draft, &plan.sky);
    spaces::add_shell(&mut draft, &plan, &textures)?;
    let mut furnishings = props::add_props(&mut draft, &plan, &textures)?;
    furnishings.obstacles.extend(things::add_things(&mut draft, &plan, &textures)?);
    cutscene::add_cutscene(&mut draft, &plan)?;
    bake::light(&mut draft.faces, &plan.sky, &furnishings.lamps, &textures);
    spaces::add_volumes(&mut draft, &plan, &furnishings.obstacles);
    Ok(draft.finish()?)
}
