//! Takes arbitrary bytes through loading, culling and picking. The fuzz targets and the mutation tests share it.
//!
//! It exists only in those builds. Each function says whether the bytes loaded, and must not panic or hang.

use glam::{UVec2, Vec2};

use crate::analysis::describe;
use crate::formats::ati::Document;
use crate::formats::ff7::field::Field;
use crate::formats::ff7::lgp::Archive;
use crate::formats::oni::write::Container;
use crate::import::{actor_scene, field_scene, load_from_memory};
use crate::overlay::{self, Annotations};
use crate::scene::{Scene, Target};
use crate::support::progress::Progress;
use crate::view::{Cull, Show, View};
use crate::visibility::rooms::Rooms;
use crate::visibility::{Culler, Effort, pick};

/// The input is four u32 lengths, then level 0's .dat and .raw and the level's.
pub fn oni(bytes: &[u8]) -> bool {
    let Some((lengths, mut rest)) = bytes.split_first_chunk::<16>() else { return false };
    let [dat0, raw0, dat, raw] = bytemuck::pod_read_unaligned::<[u32; 4]>(lengths)
        .map(|length| rest.split_off(..rest.len().min(length as usize)).unwrap_or_default().to_vec());
    let (level0, level) = (Container { dat: dat0, raw: raw0 }, Container { dat, raw });
    load_from_memory(&level0, &level, &Progress::default()).map(|scene| exercise(&scene)).is_ok()
}

/// A field in any packaging, or an archive of them.
pub fn field(bytes: &[u8]) -> bool {
    let load = |bytes: &[u8], names: &[String]| {
        let Ok(field) = Field::parse(bytes) else { return false };
        let written = field.loader.to_bytes().expect("what was read can be written");
        assert_eq!(crate::formats::ff7::ModelLoader::parse(&written).as_ref(), Ok(&field.loader));
        exercise(&field_scene("field".into(), &field, names, 0));
        true
    };
    let in_archive = Archive::parse(bytes).is_ok_and(|archive| {
        let entries = archive.entries.iter().take(4).filter_map(|entry| archive.data(entry).ok());
        entries.filter(|data| load(data, &archive.map_list())).count() > 0
    });
    load(bytes, &[]) || in_archive
}

/// An ATI or ATR file.
pub fn actors(bytes: &[u8]) -> bool {
    let Ok(document) = Document::parse(bytes) else { return false };
    assert_eq!(document.to_bytes().as_deref(), Ok(bytes));
    actor_scene("actors".into(), &document).map(|scene| exercise(&scene)).is_ok()
}

fn exercise(scene: &Scene) {
    let camera = scene.default_camera();
    let mut culler = Culler::new(scene, Effort::THOROUGH);
    for cull in [Cull::Game, Cull::Exact] {
        let view = View {
            camera,
            cull,
            show: Show::all(),
            jello: Some(camera.position + camera.forward() * 40.0),
            ..View::default()
        };
        let projection = view.projection(scene, UVec2::new(64, 36));
        culler.update(scene, &view, &projection, None);
        let hit = pick::hits(scene, &view, culler.list(), &projection, Vec2::splat(0.5)).first().map(|hit| hit.target);
        let volume = scene.volumes.iter().next().map(|(id, _)| Target::Volume(id));
        for target in [hit, volume].into_iter().flatten() {
            describe::properties(scene, target);
            let notes = Annotations { selection: Some(target), ..Annotations::default() };
            overlay::build(&mut Default::default(), scene, &view, &projection, &culler, &notes);
        }
    }
    Rooms::build(scene);
}
