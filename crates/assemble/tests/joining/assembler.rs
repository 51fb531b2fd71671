//! Balls of width 1 that belong on a grid, each in a frame of its own.

use nalgebra::{Point3, Vector3};
use selvedge_assemble::{AssembleOptions, Assembler, Assembly, Ball, Join, Matcher, Pose, Push, Spot, Verdict};
use selvedge_geometry::{Cancelled, Progress};

struct Balls(usize);

impl Matcher for Balls {
    fn count(&self) -> usize {
        self.0
    }

    fn ball(&self, _: usize) -> Ball {
        Ball { centre: Point3::origin(), radius: 0.5 }
    }

    fn tolerance(&self) -> f64 {
        0.1
    }

    fn propose(&self, _: &Progress) -> Result<Vec<Join>, Cancelled> {
        Ok(vec![])
    }

    fn snap(&self, _: usize, _: usize, _: &Pose) -> Option<Join> {
        None
    }

    fn overlaps(&self, _: usize, _: usize, a_from_b: &Pose) -> bool {
        a_from_b.translation.vector.norm() < 0.8
    }
}

fn frame(piece: usize) -> Pose {
    Pose::rotation(Vector3::new(0.3, -0.7, 0.5) * piece as f64)
}

/// `b` lies a step from `a`, in the frame that they share.
fn join(a: usize, b: usize, step: [f64; 3], probability: f64) -> Join {
    let (step, back) = (Vector3::from(step), frame(a).inverse());
    let spot = |aside: Vector3<f64>| Spot {
        place: back * Point3::from(step / 2.0 + step.cross(&aside) * 0.15),
        normal: back * step.normalize(),
    };
    let seam = [Vector3::x(), Vector3::y(), Vector3::z()].into_iter().flat_map(|way| [spot(way), spot(-way)]).collect();
    Join { a, b, a_from_b: back * Pose::new(step, Vector3::zeros()) * frame(b), probability, cues: vec![], seam }
}

fn assembled(count: usize, proposals: &[Join], verdicts: &[Verdict]) -> Assembly {
    let assembler = Assembler::with_proposals(Balls(count), proposals.to_vec());
    assembler.assemble(verdicts, &AssembleOptions::default(), &Progress::default()).unwrap()
}

fn groups(assembly: &Assembly) -> Vec<usize> {
    assembly.places.iter().map(|place| place.group).collect()
}

fn stretch(assembly: &Assembly, join: &Join) -> f64 {
    join.shift_to(&assembly.places[join.a].group_from_piece.inv_mul(&assembly.places[join.b].group_from_piece))
}

const EAST: [f64; 3] = [1.0, 0.0, 0.0];
const NORTH: [f64; 3] = [0.0, 1.0, 0.0];

fn accepted(join: &Join) -> Verdict {
    Verdict::Accepted { a: join.a, b: join.b, a_from_b: join.a_from_b }
}

#[test]
fn sure_joins_make_groups_and_doubtful_ones_suggestions() {
    let proposals = [join(0, 1, EAST, 0.99), join(2, 3, EAST, 0.99), join(3, 4, NORTH, 0.95), join(1, 5, NORTH, 0.4)];
    let assembly = assembled(6, &proposals, &[]);
    assert_eq!(groups(&assembly), [1, 1, 0, 0, 0, 2]);
    assert!(proposals[..3].iter().all(|join| stretch(&assembly, join) < 1e-9));
    let [only] = &assembly.suggestions[..] else { panic!("not one suggestion") };
    assert!((only.a, only.b) == (1, 5) && (only.probability - 0.4).abs() < 1e-9);
}

#[test]
fn even_rivals_for_an_edge_are_both_left_to_the_expert() {
    let proposals = [join(0, 1, EAST, 0.95), join(0, 2, EAST, 0.95)];
    let assembly = assembled(3, &proposals, &[]);
    assert!(
        assembly.joins.is_empty() && assembly.suggestions.iter().all(|join| (0.45..0.5).contains(&join.probability))
    );
    let rejected = Verdict::Rejected { a: 1, b: 0, a_from_b: Some(proposals[0].a_from_b.inverse()) };
    let assembly = assembled(3, &proposals, &[rejected]);
    assert_eq!((groups(&assembly), assembly.suggestions.len()), (vec![0, 1, 0], 0));
}

#[test]
fn doubtful_joins_that_close_a_loop_are_made() {
    let triangle = [join(0, 1, EAST, 0.4), join(0, 2, [0.5, 0.866, 0.0], 0.4), join(1, 2, [-0.5, 0.866, 0.0], 0.4)];
    assert_eq!(assembled(3, &triangle, &[]).joins.len(), 3);
    assert!(assembled(3, &triangle[..2], &[]).joins.is_empty());
}

#[test]
fn a_loop_shares_its_error_but_never_bends_an_accepted_join() {
    let square =
        [join(0, 1, EAST, 0.99), join(0, 2, NORTH, 0.99), join(1, 3, NORTH, 0.99), join(2, 3, [1.08, 0.0, 0.0], 0.99)];
    let assembly = assembled(4, &square, &[]);
    assert!(assembly.joins.len() == 4 && square.iter().all(|join| stretch(&assembly, join) < 0.04));
    assert!(stretch(&assembled(4, &square, &[accepted(&square[3])]), &square[3]) < 1e-9);
}

#[test]
fn groups_do_not_run_into_each_other() {
    let proposals =
        [join(0, 1, EAST, 0.9999), join(0, 2, NORTH, 0.9999), join(2, 3, EAST, 0.9999), join(1, 4, NORTH, 0.99)];
    assert_eq!(groups(&assembled(5, &proposals, &[])), [0, 0, 0, 0, 1]);
}

#[test]
fn pieces_kept_apart_are_not_joined_through_a_third() {
    let proposals = [join(0, 1, EAST, 0.999), join(1, 2, EAST, 0.99)];
    let assembly = assembled(3, &proposals, &[Verdict::Apart { a: 2, b: 0 }]);
    assert_eq!((groups(&assembly), assembly.suggestions.len()), (vec![0, 0, 1], 0));
    let never_joined = Verdict::Rejected { a: 0, b: 2, a_from_b: None };
    assert_eq!(groups(&assembled(3, &proposals, &[never_joined])), [0, 0, 0]);
}

#[test]
fn verdicts_that_cannot_be_met_are_named() {
    let not_a_number = Verdict::Accepted { a: 0, b: 2, a_from_b: Pose::translation(f64::NAN, 0.0, 0.0) };
    let [east, north] = [EAST, NORTH].map(|step| accepted(&join(0, 1, step, 0.0)));
    let assembly =
        assembled(3, &[], &[east, north, Verdict::Apart { a: 0, b: 1 }, Verdict::Apart { a: 0, b: 9 }, not_a_number]);
    assert_eq!((groups(&assembly), assembly.unmet), (vec![0, 0, 1], vec![1, 2, 3, 4]));
    assert_eq!(assembled(0, &[join(0, 1, EAST, 0.9)], &[]), Assembly::default());
}

/// Balls that push each other apart.
struct Soft(Balls);

impl Matcher for Soft {
    fn count(&self) -> usize {
        self.0.count()
    }

    fn ball(&self, piece: usize) -> Ball {
        self.0.ball(piece)
    }

    fn tolerance(&self) -> f64 {
        self.0.tolerance()
    }

    fn propose(&self, progress: &Progress) -> Result<Vec<Join>, Cancelled> {
        self.0.propose(progress)
    }

    fn snap(&self, _: usize, _: usize, _: &Pose) -> Option<Join> {
        None
    }

    fn overlaps(&self, a: usize, b: usize, a_from_b: &Pose) -> bool {
        self.0.overlaps(a, b, a_from_b)
    }

    fn is_pliable(&self) -> bool {
        true
    }

    fn pushes(&self, _: usize, _: usize, a_from_b: &Pose, _: f64) -> Vec<Push> {
        let step = a_from_b.translation.vector;
        let spot = Spot { place: Point3::from(step / 2.0), normal: step.normalize() };
        (step.norm() < 1.0).then_some(Push { spot, length: 1.0 - step.norm(), weight: 5.0 }).into_iter().collect()
    }
}

#[test]
fn groups_that_only_just_overlap_give_way_if_they_are_pliable() {
    let proposals = [join(0, 1, NORTH, 0.9999), join(2, 3, [-0.24, 0.97, 0.0], 0.9999), join(0, 2, EAST, 0.99)];
    assert_eq!(groups(&assembled(4, &proposals, &[])), [0, 0, 1, 1]);
    let assembler = Assembler::with_proposals(Soft(Balls(4)), proposals.to_vec());
    let assembly = assembler.assemble(&[], &AssembleOptions::default(), &Progress::default()).unwrap();
    let [one, other] = [1, 3].map(|piece| assembly.places[piece].group_from_piece.translation.vector);
    assert!(groups(&assembly) == [0; 4] && (one - other).norm() > 0.8);
    assert!(proposals.iter().all(|join| stretch(&assembly, join) < 0.1));
}
