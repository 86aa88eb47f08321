//! `gunkview pick`

use anyhow::{Result, ensure};
use glam::UVec2;
use serde_json::json;

use super::input::{Input, PictureSize, parse_pair};
use super::terminal;
use crate::analysis::describe;
use crate::scene::{Property, Target};
use crate::view::options::ViewOptions;
use crate::visibility::rooms::Rooms;
use crate::visibility::streaming::Policy;
use crate::visibility::{Culler, Effort, pick};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The pixel, counted from the top left
    #[arg(long, value_name = "X,Y", value_parser = parse_pixel)]
    at: UVec2,
    #[command(flatten)]
    picture: PictureSize,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    view: ViewOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (at, size) = (self.at, self.picture.size);
        ensure!(at.cmplt(size).all(), "the pixel {},{} is outside a picture of {}x{}", at.x, at.y, size.x, size.y);
        let scene = &self.input.load()?.scene;
        let view = self.view.resolve_strictly(scene)?;
        let projection = view.projection(scene, size);
        let resident = view.stream.map(|_| Policy::settled_at(scene, &Rooms::build(scene), view.camera.position));
        let mut culler = Culler::new(scene, Effort::LIGHT);
        culler.settle(scene, &view, &projection, resident.as_ref());
        let hit = pick::hits(scene, &view, culler.list(), &projection, (at.as_vec2() + 0.5) / size.as_vec2())
            .first()
            .copied();

        let target = hit.map(|hit| hit.target);
        let id = target.and_then(|target| if let Target::Quad(id) = target { Some(id) } else { None });
        let target = target.map(|target| scene.whole(target));
        let rows = target.map(|target| describe::properties(scene, target)).unwrap_or_default();
        if !self.json {
            let title = target.map_or("Nothing is drawn there.".into(), |target| describe::title(scene, target));
            return terminal::print(Property::outline(&[Property::new(title, "").with_children(rows)]));
        }
        let quad = id.map(|id| &scene[id]);
        let entity = target.and_then(|target| if let Target::Entity(id) = target { Some(&scene[id]) } else { None });
        let debug_name = id.and_then(|id| scene.debug_name(id)).map(|name| &name.object);
        terminal::print_json(&json!({
            "quad": id,
            "flags": quad.map(|quad| quad.stored_flags.bits()),
            "object_id": quad.and_then(|quad| quad.object),
            "texture": quad.and_then(|quad| scene[quad.texture].real_name()),
            "script_id": id.and_then(|id| scene.script_ids.get(&id)),
            "name": entity.map(|entity| &entity.label).or(debug_name),
            "kind": entity.map(|entity| &entity.kind),
            "point": hit.map(|hit| hit.point),
            "properties": rows,
        }))
    }
}

fn parse_pixel(text: &str) -> Result<UVec2, &'static str> {
    parse_pair(text, &[',']).ok_or("expected a pixel, such as 640,360")
}
