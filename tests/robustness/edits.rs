//! Real operations in any order, sensible or not, among undoing, redoing and reopening.

use fastrand::Rng;
use nalgebra::Point2;
use selvedge_project::records::{Capture, Direction, Fragment, Mark, MarkKind, Reconstruction};
use selvedge_project::{Edit, Id, Project};
use selvedge_workflow::table::assemble;
use selvedge_workflow::unfolding::{self, Correction, UnfoldOptions};
use selvedge_workflow::{
    Result, Work, WorkError, captures, crop, evaluate, flatten, group, laying, marks, open_out, outfit, photograph,
    projects, restore, scale, split, weave,
};

use crate::find::{Find, ids, state};
use crate::trials;

const STEPS: usize = 30;

/// It may well be refused, as flattening a photograph is.
fn any_operation(work: &Work, random: &mut Rng) -> Result<Edit> {
    let snapshot = &work.snapshot;
    let capture: Id<Capture> = random.choice(ids(work)).ok_or(WorkError::Gone)?;
    let (own, other): (_, Id<Fragment>) =
        (work.get(capture)?.fragment, random.choice(ids(work)).ok_or(WorkError::Gone)?);
    let mark: Result<Id<Mark>> = random.choice(ids(work)).ok_or(WorkError::Gone);
    let rival: Result<Id<Reconstruction>> = random.choice(ids(work)).ok_or(WorkError::Gone);
    let points: Vec<_> = (0..random.usize(1..5)).map(|_| Point2::new(random.f64(), random.f64()) * 300.0).collect();
    let garment = random.bool().then(|| unfolding::stance(Direction::Y, None));
    match random.u8(..25) {
        0 => Ok(captures::unite(snapshot, &[own, other])),
        1 => Ok(captures::part(snapshot, capture)),
        2 => Ok(captures::remove(snapshot, capture)),
        3 => Ok(scale::set(
            snapshot,
            &[capture],
            (random.u8(..4) > 0).then(|| scale::stated(1e-4 + 1e-4 * random.f64())),
        )),
        4 => photograph::keep_whole(work, capture),
        5 => crop::split_faces(work, capture),
        6 => Ok(flatten::flatten(work, capture, random.bool())?.edit),
        7..=9 => Ok(marks::draw(work, capture, random.choice(marks::FLAT_KINDS).unwrap_or(MarkKind::Seam), &points)?.0),
        10 => Ok(split::split_off(work, mark?)?.0),
        11 => Ok(open_out::open_out(work, mark?)?.0),
        12 => Ok(weave::measure(work, &[own])?.edit),
        13 => Ok(group::group(work)?.edit),
        14 => Ok(assemble::assemble(work, &Default::default(), None)?.edit),
        15 | 16 => Ok(unfolding::unfold(work, capture, &UnfoldOptions { garment, ..Default::default() })?.edit),
        17 => Ok(unfolding::make_garment(work, capture)?.0),
        18 => Ok(unfolding::correct(
            work,
            capture,
            &Correction { straightens: random.bool(), shrinkage: [0.1; 2], warp: None },
        )?
        .edit),
        19 => Ok(outfit::branch(snapshot, rival?)?.0),
        20 => {
            let (rival, mut edit) = (rival?, work.edit("Remove a reconstruction"));
            edit.remove(rival);
            Ok(edit)
        }
        21 => {
            let rival = rival?;
            let piece = outfit::whole_draft(work, rival)?.pattern().pieces.first().ok_or(WorkError::Gone)?.id;
            let bundle = laying::Bundle::of(work, (rival, 0), own, random.bool())?;
            Ok(bundle.lay(snapshot, &bundle.fresh_at(&selvedge_pattern::Spot { piece, point: points[0] / 1000.0 })))
        }
        22 => restore::fill(work, capture, &restore::Losses::Holes, &Default::default()),
        23 => Ok(restore::even_out(work, &ids(work), None)?.0),
        _ => {
            let mut edit = work.edit("Begin an evaluation");
            evaluate::use_ready_hierarchy(&mut edit).map(|()| edit)
        }
    }
}

#[test]
fn any_sequence_of_operations_undoes_step_by_step_to_its_start_and_redoes_to_its_end() {
    let (find, mut made) = (Find::new(12), 0);
    for (trial, mut random) in trials(4).enumerate() {
        let path = find.path(&format!("{trial}.selvedge"));
        let mut project = projects::copy(&find.path("find.selvedge"), &path).unwrap();
        let (mut states, mut at, cache) = (vec![state(project.snapshot())], 0, Default::default());
        for _ in 0..STEPS {
            match random.u8(..10) {
                0 if at > 0 => (project.undo("").unwrap(), at -= 1).0,
                1 if at + 1 < states.len() => (project.redo("").unwrap(), at += 1).0,
                2 => project = Project::open(&path).unwrap(),
                _ => {
                    let (work, revision) =
                        (Work::new(project.snapshot(), &cache, &Default::default()), project.snapshot().revision());
                    match any_operation(&work, &mut random) {
                        Ok(edit) => project.apply(edit, "").unwrap_or_else(|error| panic!("trial {trial}: {error}")),
                        Err(error) => assert!(!matches!(error, WorkError::Project(_)), "trial {trial}: {error}"),
                    }
                    if project.snapshot().revision() != revision {
                        (at, made) = (at + 1, made + 1);
                        states.splice(at.., [state(project.snapshot())]);
                    }
                }
            }
            assert!(state(project.snapshot()) == states[at], "trial {trial}, after {:?}", project.journal().last());
        }
        drop(project);
        let mut project = Project::open(&path).unwrap();
        for earlier in states[..at].iter().rev() {
            project.undo("").unwrap();
            assert!(state(project.snapshot()) == *earlier, "trial {trial}, undoing {:?}", project.journal().last());
        }
        (1..states.len()).for_each(|_| project.redo("").unwrap());
        assert!(Some(&state(project.snapshot())) == states.last(), "trial {trial}");
        let files = project.snapshot().all::<Capture>().flat_map(|(_, capture)| capture.source.original.files.values());
        files.for_each(|digest| drop(project.snapshot().load(digest).unwrap()));
        drop(project);
        std::fs::remove_file(path).unwrap();
    }
    assert!(made >= 5 * trials(4).len(), "only {made} operations were not refused");
}
