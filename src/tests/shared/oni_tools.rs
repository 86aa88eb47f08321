//! The builder's tools, streaming and export on the compiled levels.

use std::process::Command;

use glam::vec3;

use super::{pc, shared};
use crate::analysis::budget::{self, Sampling};
use crate::analysis::check::ProblemKind;
use crate::export::Format;
use crate::frame::Pace;
use crate::support::progress::Progress;
use crate::tests::analysis::{kinds, problems};
use crate::tests::exports;
use crate::tests::kit::*;
use crate::visibility::Effort;

#[test]
#[ignore = "needs ../shared"]
fn every_mistake_in_level8_is_found_and_none_in_level2() {
    assert_eq!(kinds(&pc("2")), [ProblemKind::NoScripts]);
    let world = pc("8");
    let found = problems(&world);
    let summary: Vec<String> = found
        .iter()
        .map(|problem| format!("{} {}", problem.kind.name(), serde_json::json!([problem.quads, problem.volumes])))
        .collect();
    let expected = [
        "missing-texture [[16844],[]]",
        "outside-world [[16845],[]]",
        "not-in-octree [[16845],[]]",
        "over-budget [[],[2]]",
        "orphan-ghost [[16881],[]]",
        "unreachable-room [[],[0,1,2]]",
        "duplicate-quad [[16842,16843],[]]",
        "leak [[],[2]]",
    ];
    assert_eq!(summary, expected);
    let camera = found[7].camera;
    assert!((vec3(240.0, 18.0, 648.0) - camera.position).normalize().dot(camera.forward()) > 0.99);

    let worst = budget::survey(
        &world,
        &crate::scene::State::stored(&world),
        Sampling { spacing: 120.0, directions: 4 },
        &Progress::default(),
    )
    .unwrap()[0];
    assert!(worst.visible > 8192 && worst.camera.yaw == 0.0 && worst.camera.position.z > 640.0, "{worst:?}");
}

#[test]
#[ignore = "needs ../shared"]
fn level2_has_its_objects() {
    let world = pc("2");
    let count = |kind: &str| world.things.iter().filter(|thing| thing.type_name() == kind).count();
    assert_eq!(
        ["Character", "Flag", "Furniture", "PowerUp", "Weapon", "Trigger Volume"].map(count),
        [21, 56, 191, 20, 20, 20]
    );
}

#[test]
#[ignore = "needs ../shared"]
fn level6_is_drawn_whole_checked_and_streamed_in_a_twentieth() {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        Command::new("tar")
            .arg("xf")
            .arg(shared("oni/large-level6.tar.xz"))
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    let data = shared("oni/pc");
    let world = open(folder.path(), None, &[&data]).unwrap();
    assert_eq!([fact(&world, "quads"), fact(&world, "drawn")], [308_137, 306_530]);
    let source =
        crate::import::Source::from(crate::import::LevelFile::OniPacked(folder.path().join("level6_Final.dat")));
    assert_eq!(
        source.hash(&crate::import::LoadOptions { data: vec![data], ..Default::default() }).unwrap().0.hash,
        0xd417_a2a2
    );

    let overflow = &problems(&world)[0];
    assert_eq!((overflow.kind.name().as_str(), overflow.quads.len()), ("leaf-overflow", 131_870));
    assert!(Studio::new(&world, [640, 360]).assert_exact_matches_off(40) < 0.25);
    assert!(crate::tests::rays::assert_packets_match(&world, 24) > 1000);
    let through_doorways = view(&world, "--camera -1660,18,-1096,-90,0");
    for effort in [Effort::THOROUGH, Effort::LIGHT, Effort::for_card(world.quads.len())] {
        let mut frames = TestFrames::new(&world, effort);
        frames.update(&through_doorways, Pace::Settled);
        let drawn = frames.frame().visible.quads.drawn().count();
        assert!((400..2000).contains(&drawn), "{drawn} quads");
    }
    for seed in 1..=3 {
        let walk = crate::bench::walk(&renderer(), &world, seed).unwrap().unwrap();
        assert!(
            walk.rooms == 20 && walk.peak_bytes * 20 <= walk.whole_bytes && walk.final_bytes == walk.final_needed_bytes,
            "{walk:?}"
        );
    }
}

#[test]
#[ignore = "needs ../shared, and the npm package gltf-validator on NODE_PATH"]
fn glb_files_pass_the_khronos_validator() {
    const VALIDATE: &str = "
        const bytes = new Uint8Array(require('fs').readFileSync(process.argv[1]));
        require('gltf-validator').validateBytes(bytes).then(({ issues }) => {
            console.log(issues.messages.filter(message => message.severity == 0));
            process.exit(issues.numErrors ? 1 : 0);
        })";
    let others = ["ff7/md1stin", "turok/Test0.ati", "oni/world/pc"].map(|path| open(&shared(path), None, &[]).unwrap());
    for world in [pc("1"), pc("2"), built_in(), world(draft())].into_iter().chain(others) {
        let folder = tempfile::tempdir().unwrap();
        let output = Command::new("node")
            .args(["-e", VALIDATE])
            .arg(&exports::write(&world, Format::Glb, folder.path())[0])
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}: {}",
            world.name,
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
        );
    }
}
