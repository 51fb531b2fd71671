use nalgebra::{Matrix4, Translation3, vector};
use selvedge_align::Start;
use selvedge_assemble::solid::{Piece, Seating, join, seam_maps};
use selvedge_assemble::{CueKind, Pose};
use selvedge_geometry::{Mesh, Progress};
use selvedge_sample::solids::{Form, SolidOptions, SolidWear};

use crate::finds::{FIGURE, Find, POT, SLAB, options};

pub fn joined(moving: &Piece, fixed: &Piece, start: Start) -> Seating {
    join(moving, fixed, start, &Progress::default()).unwrap()
}

#[test]
fn neighbours_join_from_any_pose_and_either_way_round() {
    for find in [&*POT, &SLAB, &FIGURE] {
        for [a, b] in [[0, find.neighbour()], [find.neighbour(), 0]] {
            let seating = joined(&find.pieces[b], &find.pieces[a], Start::Anywhere);
            assert!(seating.confident && find.error_mm(a, b, &seating.pose) < 2.0, "{seating:?}");
            assert!(seating.normal_coherence > 0.9 && seating.surface_coherence.unwrap() > 0.95, "{seating:?}");
            assert!((1e-5..5e-4).contains(&seating.rmse) && (0.01..0.5).contains(&seating.overlap), "{seating:?}");
        }
    }
}

#[test]
fn a_piece_set_down_askew_snaps_into_place() {
    for find in [&*POT, &SLAB] {
        let b = find.neighbour();
        let about = Translation3::from(find.fragments[b].scan.bounds().unwrap().centre());
        for (turn, shift) in [
            (vector![0.25, 0.0, 0.0], vector![0.0, 0.005, 0.0]),
            (vector![0.0, -0.2, 0.15], vector![0.004, 0.0, -0.004]),
        ] {
            let start = find.a_from_b(0, b) * about * Pose::new(shift, turn) * about.inverse();
            let seating = joined(&find.pieces[b], &find.pieces[0], Start::From(start));
            assert!(find.error_mm(0, b, &start) > 5.0 && find.error_mm(0, b, &seating.pose) < 2.0, "{seating:?}");
        }
    }
}

#[test]
fn a_piece_set_down_far_away_stays_there() {
    let start = Translation3::new(1.0, 0.0, 0.0) * POT.a_from_b(0, 1);
    let seating = joined(&POT.pieces[1], &POT.pieces[0], Start::From(start));
    assert_eq!((seating.pose, seating.confident, seating.overlap), (start, false, 0.0));
}

#[test]
fn pieces_of_different_objects_are_never_confident() {
    let other = Find::of(&options(Form::Vessel, 11, 7, SolidWear::WORN));
    for (ours, theirs) in POT.pieces.iter().zip(&other.pieces).take(5) {
        assert!(!joined(ours, theirs, Start::Anywhere).confident);
    }
}

#[test]
fn the_answer_holds_at_any_scale_and_for_any_kind_of_scan() {
    let bare = |scan: Mesh| Mesh { triangles: Vec::new(), ..scan };
    let inside_out =
        |scan: Mesh| Mesh { triangles: scan.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect(), ..scan };
    let unsigned = |scan: Mesh| {
        let normals = scan
            .vertex_normals()
            .into_iter()
            .map(|normal| normal * normal.x.signum() * (1e4 * normal.y).sin().signum());
        Mesh { normals: normals.collect(), ..bare(scan) }
    };
    let b = POT.neighbour();
    for (change, scale) in [(&bare as &dyn Fn(Mesh) -> Mesh, 1e-7), (&inside_out, 1e9), (&unsigned, 1.0)] {
        let far = vector![5e5, -6e6, 10.0] * scale;
        let moved = Matrix4::new_scaling(scale).append_translation(&far);
        let [fixed, moving] =
            [0, b].map(|at| Piece::describe(&change(POT.fragments[at].scan.transformed(&moved))).unwrap());
        let seating = joined(&moving, &fixed, Start::Anywhere);
        let mut pose = Translation3::from(-far) * seating.pose * Translation3::from(far);
        pose.translation.vector /= scale;
        assert!(seating.confident && POT.error_mm(0, b, &pose) < 2.0, "{scale}: {seating:?}");
    }
}

#[test]
fn the_maps_cover_the_seam_and_show_a_bad_fit() {
    let b = POT.neighbour();
    let (moving, fixed) = (&POT.pieces[b], &POT.pieces[0]);
    let maps_at = |pose: &Pose| seam_maps(&POT.fragments[b].scan, moving, fixed, pose);
    let (truth, seated) = (maps_at(&POT.a_from_b(0, b)), joined(moving, fixed, Start::Anywhere).pose);
    // Each face has lost about 0.4 mm.
    assert!((5e-4..1.5e-3).contains(&truth.gap.quantile(0.5).unwrap()));
    let (facing, is_mapped) = (POT.facing_the_first(b), |at: usize| truth.gap.values[at].is_finite());
    let seam: Vec<usize> = (0..facing.len()).filter(|&at| facing[at]).collect();
    assert!(seam.iter().filter(|&&at| is_mapped(at)).count() > seam.len() * 8 / 10);
    assert!((0..facing.len()).filter(|&at| is_mapped(at)).count() < 2 * seam.len());

    let good = maps_at(&seated);
    assert!(good.gap.quantile(0.02).unwrap() > -3e-4, "the pieces run into each other");
    let middle = Translation3::from(seated * POT.fragments[b].scan.point(seam[seam.len() / 2]));
    let bad = maps_at(&(middle * Pose::rotation(vector![0.15, 0.15, 0.15]) * middle.inverse() * seated));
    assert!(bad.coherence.quantile(0.5) < good.coherence.quantile(0.5));
}

#[test]
fn colour_speaks_for_a_join_only_when_it_runs_on() {
    let find = Find::of(&SolidOptions { is_coloured: true, ..options(Form::Slab, 5, 2, SolidWear::FRESH) });
    let strength = |moving: &Piece| {
        let cues = joined(moving, &find.pieces[0], Start::From(find.a_from_b(0, 1))).cues;
        cues.iter().find(|cue| cue.kind == CueKind::Colour).unwrap().strength
    };
    let mut repainted = find.fragments[1].scan.clone();
    repainted.colours.iter_mut().for_each(|colour| colour.reverse());
    assert!(strength(&find.pieces[1]) > 0.0 && strength(&Piece::describe(&repainted).unwrap()) < -0.5);
}
