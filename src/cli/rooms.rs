//! `gunkview rooms`

use anyhow::{Result, ensure};
use serde_json::json;

use super::input::InputOptions;
use super::terminal;
use crate::render::vertices::bytes_for;
use crate::support::text::{byte_size, counted, grouped};
use crate::visibility::rooms::{Room, Rooms};

#[derive(clap::Args)]
pub struct RoomsArguments {
    #[command(flatten)]
    input: InputOptions,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl RoomsArguments {
    pub fn run(self) -> Result<()> {
        let world = &self.input.load()?.world;
        let rooms = Rooms::build(world);
        ensure!(!rooms.all.is_empty(), "{} has no volumes, so it has no rooms", world.name);
        let bytes = |room: &Room| bytes_for(world, room.quads.iter().copied());
        let portals = |room: &Room| room.portals.iter().map(|portal| rooms.portal_name(portal)).collect::<Vec<_>>();
        let total = bytes_for(world, world.quads().map(|(id, _)| id));
        if self.json {
            let entry = |room: &Room| {
                json!({
                    "name": room.name,
                    "bnvs": room.volumes,
                    "quads": room.quads.len(),
                    "bytes": bytes(room),
                    "portals": portals(room),
                })
            };
            return terminal::print_json(
                &json!({ "rooms": rooms.all.iter().map(entry).collect::<Vec<_>>(), "bytes": total }),
            );
        }
        let line = |room: &Room| {
            let quads = grouped(room.quads.len());
            let size = byte_size(bytes(room));
            format!("{:12}{:>5}{quads:>9}{size:>12}  {}", room.name, room.volumes.len(), portals(room).join(" "))
        };
        let summary =
            format!("{}; {} with shared textures counted once", counted(rooms.all.len(), "room"), byte_size(total));
        terminal::print(
            ["room         BNVs    quads       bytes  portals".to_owned()]
                .into_iter()
                .chain(rooms.all.iter().map(line))
                .chain([summary]),
        )
    }
}
