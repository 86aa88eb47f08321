//! The rows for a BNV.

use std::collections::BTreeSet;

use crate::scene::volume::{Grid, Portal};
use crate::scene::{Item, Property, PropertySheet, Topic, Volume, VolumeId, World};
use crate::support::text::{decimal, grouped};

pub fn sheet(world: &World, id: VolumeId) -> PropertySheet {
    let volume = &world[id];
    let mut sheet = PropertySheet::default();
    let identity = [
        Property::new("BNV", id),
        Property::new("Kind", if volume.slope.is_some() { "stairs" } else { "room" }),
        Property::new("AI routes", if volume.is_node { "may pass through it" } else { "never pass through it" }),
    ];
    sheet.add(Topic::Identity, identity);
    sheet.add(Topic::Geometry, shape(volume));
    sheet.add(Topic::Geometry, grid(&volume.grid));
    sheet.add(Topic::Relations, neighbours(&volume.portals));
    sheet
}

fn shape(volume: &Volume) -> Vec<Property> {
    let mut rows = vec![
        Property::lengths("Box from", volume.bounds.min.to_array()),
        Property::lengths("Box to", volume.bounds.max.to_array()),
        Property::lengths("Box size", volume.bounds.size().to_array()),
    ];
    if let Some(floor) = volume.slope {
        let degrees = floor.normal.normalize_or_zero().y.abs().acos().to_degrees();
        rows.push(Property::new("Slope", format!("{degrees:.1}")).with_suffix("degrees"));
        rows.push(Property::lengths("Headroom", [volume.headroom]));
    }
    rows
}

fn grid(grid: &Grid) -> [Property; 2] {
    let Grid { size, cell_size, cells, .. } = grid;
    let all = size.x as usize * size.y as usize;
    let walkable = all.saturating_sub(cells.iter().filter(|&&value| value >= Grid::DANGER).count());
    [
        Property::new("AI grid", format!("{} x {} cells, each {} units wide", size.x, size.y, decimal(*cell_size))),
        Property::new("Walkable", format!("{} of {} cells", grouped(walkable), grouped(all))),
    ]
}

fn neighbours(portals: &[Portal]) -> Vec<Property> {
    if portals.is_empty() {
        return vec![Property::new("Neighbours", "none")];
    }
    let beyond: BTreeSet<VolumeId> = portals.iter().map(|portal| portal.beyond).collect();
    let neighbour = |id| Property::entry(format!("BNV {id}")).with_link(Item::Volume(id));
    let portal =
        |&Portal { beyond, quad }| Property::entry(format!("Quad {quad}, to BNV {beyond}")).with_link(Item::Quad(quad));
    vec![
        Property::list("Neighbours", beyond.into_iter().map(neighbour)),
        Property::list("Portals", portals.iter().map(portal)),
    ]
}
