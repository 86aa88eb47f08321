//! `check` does not bury a modder: what is harmless is a note, and what is old is set apart.

use glam::{Vec3, vec3};

use super::analysis::problems;
use super::kit::*;
use crate::analysis::check::{self, Baselines, CheckReport, ProblemKind, Severity};
use crate::demo::draft::Draft;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::objects::Details;
use crate::scene::World;

#[test]
fn what_is_harmless_is_a_note() {
    let mut draft = rooms(&[[0, 0]], &[]);
    draft.add_face("sliver", &[Vec3::ONE, Vec3::splat(2.0), Vec3::splat(3.0)], GREY, NO_FLAGS);
    draft.add_object(vec3(500.0, 90.0, 0.0), 0.0, Details::Flag { bgra: [255; 4], id: 7, note: String::new() });
    let mut level = draft.finish().unwrap();
    let sliver = level.environment.quads.len() as u32 - 1;
    for listed in level.environment.octree.as_mut().unwrap().quad_list.iter_mut().filter(|listed| **listed == sliver) {
        *listed = 0;
    }
    let found = problems(&scripted(&level, "func main { gs_farclipplane_set 900 spare }"));
    let found: Vec<_> = found.iter().map(|problem| (problem.kind, problem.severity)).collect();
    assert_eq!(
        found,
        [ProblemKind::DegenerateQuad, ProblemKind::OutsideBnv, ProblemKind::ScriptSlip]
            .map(|kind| (kind, Severity::Note))
    );
}

fn double(draft: &mut Draft, x: f32) {
    for _ in 0..2 {
        panel(draft, vec3(x, 20.0, 60.0), 4.0, GREY, NO_FLAGS);
    }
}

fn faulty() -> Draft {
    let mut draft = rooms(&[[0, 0]], &[]);
    draft.faces[4].quad.flags |= QuadFlags::INVISIBLE | QuadFlags::NO_COLLISION;
    double(&mut draft, 30.0);
    draft
}

fn report(world: &World, baselines: Baselines) -> CheckReport {
    check::run(world, &Default::default(), &[], baselines, &Default::default(), Default::default()).unwrap()
}

#[test]
fn only_new_problems_are_listed_though_quads_and_lines_have_moved() {
    let old = scripted(&faulty().finish().unwrap(), "func main {\n nonesuch\n}");
    let mut draft = faulty();
    double(&mut draft, 90.0);
    draft.faces.reverse();
    let new = scripted(&draft.finish().unwrap(), "# A new line.\nfunc main {\n nonesuch\n another\n}");

    let since = report(&new, Baselines { older: Some(&old), installed: None });
    let found: Vec<_> =
        since.problems.iter().map(|problem| (problem.kind, problem.place.map(|place| place.line))).collect();
    assert_eq!(found, [(ProblemKind::DuplicateQuad, None), (ProblemKind::ScriptUnknownCall, Some(4))]);
    assert!(since.problems[0].quads.iter().all(|&quad| new[quad].centre().x == 90.0));
    assert_eq!((since.unchanged, since.inherited.len()), (3, 0));

    let over = report(&new, Baselines { older: None, installed: Some(&old) });
    assert_eq!((over.problems.len(), over.inherited.len(), over.unchanged), (2, 3, 0));
    assert!(report(&old, Baselines { older: Some(&old), installed: None }).problems.is_empty());
}

#[test]
fn one_old_problem_does_not_excuse_two() {
    let [old, new] =
        ["nonesuch", "nonesuch\n nonesuch"].map(|calls| scripted(&sample(), &format!("func main {{\n {calls}\n}}")));
    assert_eq!(report(&new, Baselines { older: Some(&old), installed: Some(&old) }).problems.len(), 1);
}
