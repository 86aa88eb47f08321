//! The arguments that say which level to open.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use glam::UVec2;

use super::terminal;
use crate::edit::file::EditsFile;
use crate::import::{Catalog, LevelEntry, LightAxes, LoadOptions, Source};
use crate::play::{Scenario, Simulation};
use crate::scene::{Camera, State, World};
use crate::script::Assumption;
use crate::support::text::{abridged, decimals};
use crate::support::words::Shell;
use crate::view::options::{ViewOptions, parse_save_point};
use crate::view::{SavePoint, View};

#[derive(Args, Clone, Default)]
pub struct InputOptions {
    /// A file or a folder [default: the built-in level]
    pub path: Option<PathBuf>,
    #[command(flatten)]
    pub choice: LevelChoice,
}

#[derive(Args, Clone, Default)]
pub struct LevelChoice {
    /// One of several levels: 1, level1, md1stin
    #[arg(long, value_name = "NAME")]
    pub level: Option<String>,
    /// Another folder or zip to take layers from: the game, a mod, or a field's models; may be repeated
    #[arg(long, value_name = "DIR")]
    data: Vec<PathBuf>,
    /// A folder of .bsl files, read in place of the level's own scripts
    #[arg(long, value_name = "DIR")]
    pub scripts: Option<PathBuf>,
    /// An edits file, whose changes are made to the level as it is read
    #[arg(long, value_name = "FILE")]
    pub edits: Option<PathBuf>,
    /// How a field's light vectors map onto its walkmesh
    #[arg(long, value_name = "MAPPING", default_value = "derived")]
    light_axes: LightAxes,
}

/// The options that choose a scenario, for the commands that take no view.
#[derive(Args)]
pub struct AtSavePoint {
    /// Take the level as its scripts leave it at a save point; none takes all that is stored [default: 0]
    #[arg(long, value_name = "N|none", value_parser = parse_save_point)]
    save_point: Option<SavePoint>,
    /// Answer what a script asks, such as did_kill_griffen or 'trigvolume_count(30)=2'; may be repeated [default: 0]
    #[arg(long, value_name = "QUESTION[=N]")]
    assume: Vec<Assumption>,
}

impl AtSavePoint {
    pub fn scenario(&self) -> Scenario {
        Scenario { save_point: self.save_point.unwrap_or_default(), assumptions: self.assume.iter().cloned().collect() }
    }

    pub fn is_given(&self) -> bool {
        self.save_point.is_some() || !self.assume.is_empty()
    }

    /// The options that show what a camera saw here.
    pub fn view_from(&self, camera: Camera) -> String {
        let camera = format!("--camera {}", decimals(camera.to_array(), ","));
        [vec![camera], self.scenario().options(Shell::OWN)].concat().join(" ")
    }

    /// Runs the scripts to the save point. Prints what had to be assumed, since another answer might give another
    /// result.
    pub fn state(&self, world: &World) -> State {
        let simulation = Simulation::new(world, self.scenario());
        terminal::warn(&simulation.doubts(world));
        let questions = simulation.outcome().into_iter().flat_map(|outcome| &outcome.questions);
        let answers: Vec<String> = questions.map(|question| format!("{}={}", question.text, question.answer)).collect();
        if !answers.is_empty() {
            terminal::note(format_args!("note: assuming {}; --assume changes that", abridged(answers.iter(), 8)));
        }
        simulation.into_state()
    }
}

pub struct OpenedInput {
    /// The level's name, as `--level` knows it.
    pub name: String,
    pub source: Source,
    pub world: World,
    /// The warnings about what the search for the level passed over.
    pub passed_over: Vec<String>,
}

impl LevelChoice {
    pub fn load_options(&self) -> Result<LoadOptions> {
        Ok(LoadOptions {
            data: self.data.clone(),
            scripts: self.scripts.clone(),
            variant: self.light_axes as usize,
            edits: self.edits.as_deref().map(EditsFile::read).transpose()?.unwrap_or_default(),
            ..LoadOptions::default()
        })
    }
}

impl InputOptions {
    pub fn catalog(&self) -> Result<Catalog> {
        Catalog::open(self.path.as_slice(), &self.choice.data)
    }

    pub fn entry(&self) -> Result<LevelEntry> {
        self.entry_in(&self.catalog()?)
    }

    fn entry_in(&self, catalog: &Catalog) -> Result<LevelEntry> {
        terminal::warn(&catalog.warnings);
        Ok(catalog.levels[catalog.choose(self.choice.level.as_deref())?].clone())
    }

    /// The arguments that open the same level from any folder.
    pub fn words(&self, level: &str) -> Vec<String> {
        let quoted =
            |path: &PathBuf| Shell::OWN.quoted(&std::path::absolute(path).unwrap_or(path.clone()).to_string_lossy());
        let path = self.path.iter().map(|path| format!("{} --level {}", quoted(path), Shell::OWN.quoted(level)));
        let data = self.choice.data.iter().map(|place| format!("--data {}", quoted(place)));
        let scripts = self.choice.scripts.iter().map(|place| format!("--scripts {}", quoted(place)));
        let edits = self.choice.edits.iter().map(|file| format!("--edits {}", quoted(file)));
        path.chain(data).chain(scripts).chain(edits).collect()
    }

    pub fn load(&self) -> Result<OpenedInput> {
        let options = self.choice.load_options()?;
        let catalog = self.catalog()?;
        let LevelEntry { name, source, .. } = self.entry_in(&catalog)?;
        let world = terminal::with_progress(|progress| source.load(&options, progress))?.world;
        terminal::warn(&world.load.warnings);
        Ok(OpenedInput { name, source, world, passed_over: catalog.warnings })
    }

    /// Loads a level that can be walked, for the commands that need an engine's rules of movement.
    pub fn load_playable(&self) -> Result<OpenedInput> {
        let loaded = self.load()?;
        let world = &loaded.world;
        anyhow::ensure!(
            world.has_collision(),
            "{} is a {}; only Oni levels can be walked",
            world.name,
            world.load.facts.file_kind()
        );
        Ok(loaded)
    }
}

/// Resolves a view, and warns of the terms of a filter that find nothing, since a misspelt name would otherwise pass
/// for an answer.
pub fn resolve_view(options: &ViewOptions, world: &World) -> Result<View> {
    let view = options.resolve_strictly(world)?;
    match world.scripts().filter(|_| view.time.play.is_some()) {
        Some(program) => {
            terminal::warn(&view.scenario().doubts_about_save_point(Some(program)));
            let timeline = Simulation::new(world, view.time.start()).timeline(world);
            terminal::warn(&Vec::from_iter(timeline.warnings.iter().map(|warning| program.report(warning))));
        }
        None => terminal::warn(&Simulation::new(world, view.scenario()).doubts(world)),
    }
    let terms = view.display.filter.iter().flat_map(|filter| filter.query.terms());
    let idle_terms = terms.filter(|term| term.matches(world).is_empty()).map(ToString::to_string);
    let idle = idle_terms.chain(view.display.hidden.unknown_in(world));
    terminal::warn(&Vec::from_iter(idle.map(|term| format!("{term} finds nothing in {}", world.name))));
    Ok(view)
}

#[derive(Args)]
pub struct PictureSize {
    /// The picture's width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    pub size: UVec2,
}

pub fn parse_pair(text: &str, separators: &[char]) -> Option<UVec2> {
    let (x, y) = text.split_once(separators)?;
    Some(UVec2::new(x.trim().parse().ok()?, y.trim().parse().ok()?))
}

fn parse_size(text: &str) -> Result<UVec2, &'static str> {
    parse_pair(text, &['x', 'X'])
        .filter(|size| size.min_element() > 0)
        .ok_or("expected a width and a height, such as 1280x720")
}
