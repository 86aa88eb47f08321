//! The built-in level. Its plan is in assets/; this folder builds it, lights it and writes it as instance files.

pub mod draft;

mod bake;
mod paint;
mod plan;
mod props;
mod sky;
mod spaces;

use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};

use self::draft::Draft;
use self::plan::Plan;
use crate::formats::oni::Level;
use crate::formats::oni::write::{self, Container};

const TEXTURES: &str = include_str!("../../assets/textures.toml");
const PROPS: &str = include_str!("../../assets/props.toml");
const LEVEL: &str = include_str!("../../assets/level.toml");

#[derive(Clone)]
pub struct GameFiles {
    pub level0: Container,
    pub level: Container,
}

impl GameFiles {
    pub fn of(level: &Level) -> Self {
        Self { level0: write::level0(level), level: write::level(level, 1) }
    }

    pub fn named(&self) -> [(&'static str, &[u8]); 4] {
        [
            ("level0_Final.dat", &self.level0.dat),
            ("level0_Final.raw", &self.level0.raw),
            ("level1_Final.dat", &self.level.dat),
            ("level1_Final.raw", &self.level.raw),
        ]
    }
}

/// Built once for each run of the program.
pub fn files() -> Result<&'static GameFiles> {
    static FILES: OnceLock<Result<GameFiles, String>> = OnceLock::new();
    let built = FILES.get_or_init(|| build().map(|level| GameFiles::of(&level)).map_err(|error| format!("{error:#}")));
    built.as_ref().map_err(|cause| anyhow!("the built-in level: {cause}"))
}

fn build() -> Result<Level> {
    let plan: Plan = toml::from_str(&[LEVEL, PROPS, TEXTURES].join("\n")).context("assets")?;
    let mut draft = Draft::new(&plan.name);
    let palette = paint::add_textures(&mut draft, &plan.textures);
    sky::add_sky(&mut draft, &plan.sky);
    spaces::add_shell(&mut draft, &plan, &palette)?;
    let furnishings = props::add_props(&mut draft, &plan, &palette)?;
    bake::light(&mut draft.faces, &plan.sky, &furnishings.lamps, &palette);
    spaces::add_volumes(&mut draft, &plan, &furnishings.obstacles);
    props::add_objects(&mut draft, &plan);
    Ok(draft.finish()?)
}
