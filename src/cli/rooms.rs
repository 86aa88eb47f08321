//! `gunkview rooms` lists the rooms that streaming loads, with their sizes on the GPU.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::input::InputOptions;
use super::terminal;
use crate::render::vertices::bytes_for;
use crate::scene::{VolumeId, World};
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

#[derive(Serialize)]
struct RoomsReport<'a> {
    rooms: Vec<RoomEntry<'a>>,
    /// The whole level's size, in which a texture that rooms share counts once.
    bytes: u64,
}

#[derive(Serialize)]
struct RoomEntry<'a> {
    name: &'a str,
    bnvs: &'a [VolumeId],
    quads: usize,
    bytes: u64,
    portals: Vec<String>,
}

impl RoomsArguments {
    pub fn run(self) -> Result<()> {
        let world = &self.input.load()?.world;
        let rooms = Rooms::build(world);
        ensure!(!rooms.all.is_empty(), "{} has no volumes, so it has no rooms", world.name);
        let report = RoomsReport::of(world, &rooms);
        if self.json { terminal::print_json(&report) } else { terminal::print(report.lines()) }
    }
}

impl<'a> RoomsReport<'a> {
    fn of(world: &World, rooms: &'a Rooms) -> Self {
        let entry = |room: &'a Room| RoomEntry {
            name: &room.name,
            bnvs: &room.volumes,
            quads: room.quads.len(),
            bytes: bytes_for(world, room.quads.iter().copied()),
            portals: room.portals.iter().map(|portal| rooms.portal_name(portal)).collect(),
        };
        Self { rooms: rooms.all.iter().map(entry).collect(), bytes: bytes_for(world, world.quads().map(|(id, _)| id)) }
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = vec!["room         BNVs    quads       bytes  portals".to_owned()];
        for room in &self.rooms {
            let quads = grouped(room.quads);
            let size = byte_size(room.bytes);
            lines.push(format!(
                "{:12}{:>5}{quads:>9}{size:>12}  {}",
                room.name,
                room.bnvs.len(),
                room.portals.join(" ")
            ));
        }
        let rooms = counted(self.rooms.len(), "room");
        lines.push(format!("{rooms}; {} with shared textures counted once", byte_size(self.bytes)));
        lines
    }
}
