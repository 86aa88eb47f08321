//! Particles, against a separate simulator's counts, boxes and pixels.

use serde_json::{Value, json};

use super::*;
use crate::analysis::listing;
use crate::scene::{Aabb, ThingKind};
use crate::tests::kit::*;
use crate::view::DEFAULT_SIZE;

fn expected() -> Value {
    serde_json::from_slice(&std::fs::read(shared("oni/particles/expected.json")).unwrap()).unwrap()
}

fn boilers() -> [Arc<World>; 2] {
    ["pc", "split/level11_Final"].map(|form| open(&shared("oni/particles").join(form), None, &[]).unwrap()).map(
        |world| {
            let scripts =
                crate::import::read_scripts_at(&shared("oni/particles/pc/GameDataFolder/IGMD/boilers")).unwrap();
            let oni = world.oni().map(|oni| crate::scene::OniLevel { scripts: scripts.map(Into::into), ..oni.clone() });
            Arc::new(World { oni, ..World::clone(&world) })
        },
    )
}

fn aabb(value: &Value) -> Aabb {
    let [min, max] = bytemuck::cast::<[f32; 6], [glam::Vec3; 2]>(typed(value));
    Aabb { min, max }
}

#[test]
#[ignore = "needs ../shared"]
fn counts_and_boxes_match() {
    let expected = expected();
    let mut faults = Vec::new();
    let mut compared = 0;
    for world in boilers() {
        assert_eq!(world.things_with(ThingKind::Particle, None).len(), items(&expected["particles"]).len());
        for (save_point, tick) in ["0", "1", "none"].into_iter().flat_map(|at| [0, 37, 200, 455].map(|tick| (at, tick)))
        {
            let simulation = view(&world, &format!("--save-point {save_point} --time {tick}")).time.simulate(&world);
            let listed = world.things().map(|(id, _)| json!(listing::entry(&world, simulation.state(), id, tick)));
            let listed = Vec::from_iter(listed);
            for record in items(&expected["particles"]) {
                let got = listed.iter().find(|got| got["class"] == record["class"] && got["name"] == record["name"]);
                let got = got.unwrap_or_else(|| panic!("{record}"));
                let wanted = record["save_points"].get(save_point).unwrap_or(&record["save_points"]["all"]);
                let is_right = match wanted.get("ticks").map(|ticks| &ticks[tick.to_string()]) {
                    Some(wanted) if wanted["live"] == 0 => got["live"] == 0 && got["box"].is_null(),
                    Some(wanted) => {
                        let is_near = |at: usize| {
                            got["box"][at]
                                .as_f64()
                                .is_some_and(|own| (own - typed::<f64>(&wanted["box"][at])).abs() <= 0.1)
                        };
                        got["live"] == wanted["live"] && (0..6).all(is_near)
                    }
                    None => {
                        let [least, most]: [usize; 2] = typed(&wanted["live"]);
                        let [within, own, covers] = [&wanted["within"], &got["box"], &wanted["covers"]].map(aabb);
                        (least..=most).contains(&typed(&got["live"]))
                            && within.union(own) == within
                            && own.union(covers) == own
                    }
                };
                if !is_right || got["skipped"] != record["skipped"] {
                    let wanted = wanted.get("ticks").map_or(wanted, |ticks| &ticks[tick.to_string()]);
                    faults.push(format!(
                        "{} {save_point} {tick}: {} {} for {wanted}",
                        record["rule"], got["live"], got["box"]
                    ));
                }
                compared += 1;
            }
        }
    }
    assert!(faults.is_empty() && compared > 1000, "{} of {compared}:\n{}", faults.len(), faults.join("\n"));
}

#[test]
#[ignore = "needs ../shared"]
fn pixels_match() {
    let expected = expected();
    let mut faults = Vec::new();
    let mut probed = 0;
    for world in boilers() {
        let mut studio = Studio::new(&world, DEFAULT_SIZE);
        for values in items(&expected["views"]) {
            let camera = crate::support::text::decimals(typed::<[f32; 5]>(&values["camera"]), ",");
            let options = format!("--camera {camera} --save-point {} --time {}", values["save_point"], values["tick"]);
            let picture = studio.shoot(&options);
            for probe in items(&values["probes"]) {
                let (found, wanted) = (picture[typed(&probe["at"])], typed::<[u8; 3]>(&probe["rgb"]));
                if (0..3).any(|channel| found[channel].abs_diff(wanted[channel]) > 4) {
                    faults.push(format!("{options}: {:?} for {probe}", found.0));
                }
                probed += 1;
            }
            let reference = shared("oni/particles/pictures").join(values["picture"].as_str().unwrap());
            assert!(mean_difference(picture, &reference) < 1.0, "{options}");
        }
    }
    assert!(faults.is_empty() && probed > 500, "{} of {probed}:\n{}", faults.len(), faults.join("\n"));
}

#[test]
#[ignore = "needs ../shared"]
fn exact_culling_changes_no_pixel_and_rain_repeats() {
    let [world, _] = boilers();
    let mut studio = Studio::new(&world, [320, 180]);
    studio.assert_exact_matches_off(24);
    let camera = crate::support::text::decimals(typed::<[f32; 5]>(&expected()["random_view"]), ",");
    let [first, later, again] = [200, 201, 200].map(|tick| studio.shoot(&format!("--camera {camera} --time {tick}")));
    assert!(differing_pixels(&first, &later) > 100 && differing_pixels(&first, &again) == 0);
}

#[test]
#[ignore = "needs ../shared"]
fn check_and_verify_report_what_is_missing_and_skipped() {
    let [world, _] = boilers();
    let messages: String =
        crate::tests::analysis::problems(&world).into_iter().map(|problem| problem.message).collect();
    assert_mentions(
        &messages,
        &["class nothing, named by", "2 particles: hazard, missing", "no particle BUOY", "decal adrift"],
    );
    let report = crate::verify::run(&[shared("oni/particles/pc")], &Default::default()).unwrap();
    assert_eq!((report.particles.classes, report.particles.unreadable, report.particles.skipped), (62, 0, 5));
}
