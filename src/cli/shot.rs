//! `gunkview shot`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::UVec2;
use image::RgbaImage;

use super::input::{Input, PictureSize};
use super::terminal;
use crate::overlay::Annotations;
use crate::render::{FrameStats, Gpu, Pace, Renderer, Stage, Target};
use crate::scene::Scene;
use crate::support::files::{StagedFile, has_extension};
use crate::view::options::ViewOptions;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The picture to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    #[command(flatten)]
    picture: PictureSize,
    /// Print the frame's counts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    view: ViewOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        // This also keeps a slip of the hand from replacing a game file.
        ensure!(has_extension(&self.output, "png"), "{}: the picture's name must end in .png", self.output.display());
        let (picture, stats) = render(self.input.load()?.scene, &self.view, self.picture.size)?;
        let path = StagedFile::png(&self.output, &picture)?.commit()?;
        if self.json {
            return terminal::print_json(&stats);
        }
        let FrameStats { solid, jello, alpha, dropped, draw_calls, .. } = stats;
        let counts = format!(
            "{solid} solid, {jello} jello and {alpha} alpha quads in {draw_calls} draw calls; {dropped} dropped"
        );
        terminal::print([format!("{}: {counts}", path.display())])
    }
}

pub fn render(scene: Scene, options: &ViewOptions, size: UVec2) -> Result<(RgbaImage, FrameStats)> {
    let view = options.resolve_strictly(&scene)?;
    let mut renderer = Renderer::new(Gpu::headless()?);
    let target = Target::new(&renderer.gpu, size)?;
    let annotations = Annotations { is_dense: size.y > 1600, ..Annotations::default() };
    let stats = Stage::new(&renderer, Arc::new(scene)).draw(&mut renderer, &target, &view, &annotations, Pace::Settled);
    Ok((target.read(&renderer.gpu)?, stats))
}
