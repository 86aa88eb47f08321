//! `gunkview pick`

use anyhow::{Result, ensure};
use glam::{UVec2, Vec3};
use serde::Serialize;

use super::input::{InputOptions, PictureSize, parse_pair, resolve_view};
use super::terminal;
use crate::analysis::describe;
use crate::analysis::listing::{self, ListedThing};
use crate::frame::Still;
use crate::frame::pick::{self, Hit, HitPart};
use crate::scene::{Item, Property, QuadId, Thing, ThingId, ThingKey, VolumeId, World};
use crate::support::order::Order;
use crate::support::text::abridged;
use crate::view::options::ViewOptions;

/// The most hits behind the first that are reported.
const MOST_OTHERS: usize = 100;

#[derive(clap::Args)]
pub struct PickArguments {
    #[command(flatten)]
    input: InputOptions,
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

/// What does not apply to the item under the pixel is null.
#[derive(Serialize)]
struct PickReport<'a> {
    quad: Option<QuadId>,
    flags: Option<u32>,
    object_id: Option<u32>,
    texture: Option<&'a str>,
    script_id: Option<u32>,
    name: Option<&'a str>,
    kind: Option<&'a str>,
    thing: Option<ListedThing>,
    bnv: Option<VolumeId>,
    part: Option<HitPart>,
    point: Option<Vec3>,
    properties: Vec<PropertyReport<'a>>,
    /// What else is at the pixel, from near to far. In the window, repeated clicks select these.
    others: Vec<OtherReport<'a>>,
}

#[derive(Serialize)]
struct OtherReport<'a> {
    title: String,
    quad: Option<QuadId>,
    key: Option<&'a ThingKey>,
    bnv: Option<VolumeId>,
    part: HitPart,
    point: Vec3,
}

impl<'a> OtherReport<'a> {
    /// Lists each item but the first once, by its nearest hit.
    fn of_all(world: &'a World, targets: &[Hit]) -> Vec<Self> {
        let Some((first, others)) = targets.split_first() else { return Vec::new() };
        let mut others = others.to_vec();
        others.order_by(|a, b| a.distance.total_cmp(&b.distance));
        let mut listed = vec![world.whole(first.item)];
        others.truncate(MOST_OTHERS);
        others.retain(|hit| {
            let item = world.whole(hit.item);
            let is_new = !listed.contains(&item);
            listed.push(item);
            is_new
        });
        let report = |Hit { item, part, point, .. }| Self {
            title: describe::title(world, world.whole(item)),
            quad: quad_of(item),
            key: thing_of(world, item).map(|thing| world.key_of(thing)),
            bnv: volume_of(item),
            part,
            point,
        };
        others.into_iter().map(report).collect()
    }
}

fn quad_of(item: Item) -> Option<QuadId> {
    if let Item::Quad(id) = item { Some(id) } else { None }
}

fn volume_of(item: Item) -> Option<VolumeId> {
    if let Item::Volume(id) = item { Some(id) } else { None }
}

/// The thing that an item is, or is a quad of.
fn thing_of(world: &World, item: Item) -> Option<ThingId> {
    if let Item::Thing(id) = item { Some(id) } else { world.owner_of(quad_of(item)?) }
}

#[derive(Serialize)]
struct PropertyReport<'a> {
    name: &'a str,
    value: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<PropertyReport<'a>>,
}

impl<'a> PropertyReport<'a> {
    fn of_all(rows: &'a [Property]) -> Vec<Self> {
        let report =
            |row: &'a Property| Self { name: &row.name, value: &row.value, children: Self::of_all(&row.children) };
        rows.iter().map(report).collect()
    }
}

impl PickArguments {
    pub fn run(self) -> Result<()> {
        let at = self.at;
        let size = self.picture.size;
        ensure!(at.cmplt(size).all(), "the pixel {},{} is outside a picture of {}x{}", at.x, at.y, size.x, size.y);
        let world = &std::sync::Arc::new(self.input.load()?.world);
        let still = Still::new(world.clone(), resolve_view(&self.view, world)?, size);
        let mut targets = pick::targets(world, still.settled().frame(), (at.as_vec2() + 0.5) / size.as_vec2());
        // Programs ask what lies at a pixel, and a label only happens to be written there.
        targets.order_by_key(|hit| hit.part == HitPart::Label);
        let hit = targets.first();
        let others = OtherReport::of_all(world, &targets);

        let id = hit.and_then(|hit| quad_of(hit.item));
        let item = hit.map(|hit| world.whole(hit.item));
        let context = describe::InspectContext::new(world, &still.simulation);
        let rows = item.map(|item| describe::everything(context, item)).unwrap_or_default();
        if !self.json {
            let title = item.map_or("Nothing is drawn there.".into(), |item| describe::title(world, item));
            let mut sections = vec![Property::new(title, "").with_children(rows)];
            if !others.is_empty() {
                sections.push(Property::new("Also there", abridged(others.iter().map(|other| &other.title), 8)));
            }
            return terminal::print(Property::outline(&sections));
        }
        let quad = id.map(|id| &world[id]);
        let thing_id = item.and_then(|item| if let Item::Thing(id) = item { Some(id) } else { None });
        let thing = thing_id.map(|id| &world[id]);
        let owner = hit.and_then(|hit| thing_of(world, hit.item));
        let debug_name = id.and_then(|id| world.debug_name(id)).map(|name| name.object);
        let report = PickReport {
            quad: id,
            flags: quad.map(|quad| quad.stored_flags.bits()),
            object_id: quad.and_then(|quad| quad.object),
            texture: quad.and_then(|quad| world[quad.texture].real_name()),
            script_id: id.and_then(|id| world.script_id(id)).or(thing.and_then(Thing::script_id)),
            name: thing.map(|thing| thing.label.as_str()).or(debug_name),
            kind: thing.map(Thing::type_name),
            thing: owner.map(|owner| listing::entry(world, context.state, owner, context.tick)),
            bnv: item.and_then(volume_of),
            part: hit.map(|hit| hit.part),
            point: hit.map(|hit| hit.point),
            properties: PropertyReport::of_all(&rows),
            others,
        };
        // A `Value` widens each `f32`, and so prints it with the digits that this command has always printed.
        terminal::print_json(&serde_json::to_value(report)?)
    }
}

fn parse_pixel(text: &str) -> Result<UVec2, &'static str> {
    parse_pair(text, &[',']).ok_or("expected a pixel, such as 640,360")
}
