//! `gunkview shot`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::UVec2;

use super::input::{InputOptions, PictureSize, resolve_view};
use super::terminal;
use crate::frame::{FrameCounts, Still};
use crate::render::{Gpu, Renderer};
use crate::scene::World;
use crate::support::paths::has_extension;
use crate::support::staged::StagedFile;
use crate::view::options::ViewOptions;
use crate::viewport::{FrameStats, Viewport};

#[derive(clap::Args)]
pub struct ShotArguments {
    #[command(flatten)]
    input: InputOptions,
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

impl ShotArguments {
    pub fn run(self) -> Result<()> {
        // This also keeps a slip of the hand from replacing a game file.
        ensure!(has_extension(&self.output, "png"), "{}: the picture's name must end in .png", self.output.display());
        let (file, stats) = render(self.input.load()?.world, &self.view, self.picture.size, &self.output)?;
        let path = file.commit()?;
        if self.json {
            return terminal::print_json(&stats);
        }
        let FrameStats { counts: FrameCounts { solid, jello, alpha, dropped, .. }, draw_calls, .. } = stats;
        let counts = format!(
            "{solid} solid, {jello} jello and {alpha} alpha quads in {draw_calls} draw calls; {dropped} dropped"
        );
        terminal::print([format!("{}: {counts}", path.display())])
    }
}

pub fn render(world: World, options: &ViewOptions, size: UVec2, path: &Path) -> Result<(StagedFile, FrameStats)> {
    let view = resolve_view(options, &world)?;
    let mut still = Still::new(Arc::new(world), view, size);
    still.annotations.is_dense = size.y > crate::view::DENSE_ABOVE;
    let mut renderer = Renderer::new(Gpu::headless()?);
    let mut stats = FrameStats::default();
    crate::render::RenderTarget::check_size(&renderer.gpu, size)?;
    let mut viewport = Viewport::new(&renderer.gpu, still.world.clone());
    let file = StagedFile::write(path, |out| {
        stats = viewport.write_png(&mut renderer, still.input(), out)?;
        Ok(())
    })?;
    terminal::warn(&Vec::from_iter(viewport.frames.warnings()));
    Ok((file, stats))
}
