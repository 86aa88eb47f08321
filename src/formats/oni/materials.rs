//! Finds which textures are breakable glass, from the tree of materials in level 0.

use std::collections::{BTreeSet, HashMap};

use super::Library;
use super::library::binary_data;
use crate::formats::reader::Reader;
use crate::formats::{Result, Within};

/// The names of the textures that break, in lower case.
pub fn breakable_textures(library: &Library) -> Result<BTreeSet<String>> {
    let Some(table) = library.all_starting_with("BINADBMT").into_iter().next().transpose()? else {
        return Ok(BTreeSet::new());
    };
    let mut is_breakable = HashMap::new();
    let mut textures = BTreeSet::new();
    for [material, texture] in parse_table(&binary_data(&table)?).within(&table)? {
        if !is_breakable.contains_key(&material) {
            is_breakable.insert(material.clone(), breaks(library, &material)?);
        }
        if is_breakable[&material] {
            textures.insert(texture.to_lowercase());
        }
    }
    Ok(textures)
}

/// Reads pairs of a material's name and a texture's name.
fn parse_table(bytes: &[u8]) -> Result<Vec<[String; 2]>> {
    let mut data = Reader::new(bytes);
    data.expect(b"DBMT", "a table of materials")?;
    let [_size, _version, count] = data.read::<[u32; 3]>()?;
    (0..count).map(|_| Ok([data.text(32)?, data.text(32)?])).collect()
}

fn breaks(library: &Library, material: &str) -> Result<bool> {
    let Some(first) = library.find(&format!("Mtrl{material}"))? else { return Ok(false) };
    let chain = library.chain(first, 0x08, b"Mtrl")?;
    let has = |name: &str| chain.iter().any(|link| link.short_name().is_some_and(|own| own.eq_ignore_ascii_case(name)));
    Ok(has("Glass") && !has("Unbreak_Glass"))
}
