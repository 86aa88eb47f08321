//! `diff` sees every part of a level.

use super::kit::*;
use super::things::furnished;
use crate::analysis::diff::Diff;
use crate::formats::oni::Level;
use crate::scene::World;

fn summary(old: &World, new: &World) -> Vec<String> {
    let diff = Diff::between(old, new);
    let quads = diff.changed.iter().map(|change| change.what());
    let parts = diff
        .parts
        .iter()
        .flat_map(|part| part.differences.iter().map(|one| format!("{} {}", part.part, one.verb.name())));
    let mut words: Vec<String> = quads.chain(parts).collect();
    words.dedup();
    assert_eq!(diff.is_empty(), words.is_empty());
    words
}

#[test]
fn each_change_is_told_and_nothing_else() {
    type Change = fn(&mut Level);
    let cases: [(Change, &[&str]); 9] = [
        (|_| {}, &[]),
        (
            |level| {
                for uv in &mut level.environment.uvs {
                    uv.x += 0.01;
                }
            },
            &["UVs"],
        ),
        (
            |level| {
                for bnv in &mut level.environment.bnvs.volumes {
                    bnv.adjacencies.clear();
                }
            },
            &["links removed"],
        ),
        (|level| level.environment.bnvs.volumes[0].cells[300] ^= 1, &["grids changed"]),
        (|level| level.environment.bnvs.volumes[0].record.flags = 0, &["BNVs changed"]),
        (|level| level.images[1].bytes[0] ^= 0x40, &["textures changed"]),
        (|level| level.breakable.extend(level.textures.iter().map(|texture| texture.name.to_lowercase())), &["flags"]),
        (|level| level.sky.clear(), &["backdrops removed"]),
        (|level| level.environment.script_ids.clear(), &["ids"]),
    ];
    for (change, expected) in cases {
        let mut level = sample();
        change(&mut level);
        assert_eq!(summary(&load(&sample()), &load(&level)), expected);
    }
}

#[test]
fn scripts_and_meshes_are_compared_but_line_ends_are_not() {
    let [old, same, new] =
        ["func main {\n}", "func main {\r\n}", "func main {\nsleep 1 }"].map(|text| scripted(&sample(), text));
    assert_eq!([summary(&old, &same), summary(&old, &new)], [vec![], vec!["scripts changed"]]);

    let mut level = furnished();
    let class = level.classes.weapons.values_mut().flatten().next().unwrap();
    std::sync::Arc::make_mut(std::sync::Arc::make_mut(class).mesh.as_mut().unwrap()).uvs[0].x += 0.5;
    assert_eq!(summary(&load(&furnished()), &load(&level)), ["meshes changed"]);
}

#[test]
fn a_script_that_was_skipped_leaves_the_answer_in_doubt() {
    let [old, new] = ["x", "y"].map(|letter| scripted(&sample(), &format!("#{}", letter.repeat(1 << 20))));
    let diff = Diff::between(&old, &new);
    assert!(diff.is_in_doubt && diff.not_compared.iter().any(|words| words.contains("1 MiB")));
}

#[test]
fn renumbered_bnvs_are_no_change() {
    let with_order = |order: [usize; 2]| {
        let mut world = try_load(&crate::demo::GameFiles::of(&sample())).unwrap();
        let volumes = &mut std::sync::Arc::get_mut(&mut world.volumes).unwrap().all;
        volumes.swap(order[0], order[1]);
        for (index, volume) in volumes.iter_mut().enumerate() {
            volume.portals[0].beyond = crate::scene::VolumeId(1 - index as u32);
        }
        world
    };
    assert_eq!(summary(&with_order([0, 0]), &with_order([0, 1])), [""; 0]);
}
