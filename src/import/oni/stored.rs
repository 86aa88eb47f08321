//! A level's records before any edit.

use crate::edit::{OniRecords, StoredQuads};
use crate::formats::Result;
use crate::formats::oni::environment::{Environment, QuadRecord};
use crate::formats::oni::level::Roots;
use crate::formats::oni::placed::Collection;
use crate::formats::oni::{Library, Warnings};

pub fn records(
    library: &Library,
    roots: &Roots,
    environment: &Environment,
    warnings: &mut Warnings,
) -> Result<OniRecords> {
    let centre = |quad: &QuadRecord| {
        let corners =
            quad.points[..quad.corner_count()].iter().filter_map(|&index| environment.points.get(index as usize));
        let centre = corners.sum::<glam::Vec3>() / quad.corner_count() as f32;
        if centre.is_finite() { centre } else { glam::Vec3::ZERO }
    };
    let table = roots.texture_table(library)?;
    let name = |&link: &u32| table.owner.target(link, b"TXMP").ok().flatten().and_then(|txmp| txmp.short_name());
    let quads = StoredQuads {
        flags: environment.quads.iter().map(|quad| quad.flags).collect(),
        textures: environment.quad_textures.clone(),
        centres: environment.quads.iter().map(centre).collect(),
        texture_table: table.links.iter().map(|link| name(link).unwrap_or_default()).collect(),
        textures_at_hand: library.names_after("TXMP"),
    };
    Ok(OniRecords::new(Collection::read_all(library, roots, warnings)?, quads))
}
