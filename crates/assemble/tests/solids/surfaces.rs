use nalgebra::Point3;
use selvedge_align::Start;
use selvedge_assemble::solid::{Mark, Surface, is_solid, surfaces};
use selvedge_geometry::{Mesh, PointTree, shapes};

use crate::finds::{FIGURE, POT, SLAB};
use crate::pairs::joined;

#[test]
fn breaks_are_told_from_original_surface_and_the_edges_lie_between() {
    for (find, least) in [(&*POT, 0.93), (&SLAB, 0.85), (&FIGURE, 0.8)] {
        let (fragment, found) = (&find.fragments[0], surfaces(&find.pieces[0], &find.fragments[0].scan));
        let right =
            found.broken.values.iter().zip(&fragment.is_broken).filter(|(said, is)| (**said > 0.5) == **is).count();
        assert!(right as f64 > least * fragment.is_broken.len() as f64, "{right} of {}", fragment.is_broken.len());

        let trees = [false, true].map(|side| {
            let places = fragment.scan.positions.iter().zip(&fragment.is_broken).filter(|(_, is)| **is == side);
            PointTree::new(&places.map(|(place, _)| *place).collect::<Vec<_>>()).unwrap()
        });
        // A vessel's worn lip may be taken for a break as well.
        let is_between =
            |edge: &&Point3<f64>| trees.iter().all(|tree| tree.nearest(&edge.cast()).distance_squared < 9e-6);
        assert!(found.edges.len() > 30 && found.edges.iter().filter(is_between).count() > found.edges.len() * 6 / 10);
    }
}

#[test]
fn a_break_marked_as_original_joins_nothing_until_the_mark_is_overruled() {
    let b = POT.neighbour();
    let (scan, facing) = (&POT.fragments[b].scan, POT.facing_the_first(b));
    let seam: Vec<usize> = (0..facing.len()).filter(|&at| facing[at]).step_by(10).collect();
    let marks = |surface, radius| seam.iter().map(move |&at| Mark { place: scan.point(at), radius, surface });
    let denied = POT.pieces[b].with_marks(&marks(Surface::Original, 0.006).collect::<Vec<_>>());
    assert!(!joined(&denied, &POT.pieces[0], Start::Anywhere).confident);
    let shown = surfaces(&denied, scan).broken.values;
    assert!(seam.iter().all(|&at| shown[at] == 0.0));

    let restored =
        denied.with_marks(&marks(Surface::Original, 0.002).chain(marks(Surface::Break, 0.0025)).collect::<Vec<_>>());
    let seating = joined(&restored, &POT.pieces[0], Start::Anywhere);
    assert!(seating.confident && POT.error_mm(0, b, &seating.pose) < 2.0, "{seating:?}");
}

#[test]
fn cloth_is_not_solid_whether_open_rolled_or_scanned_all_round() {
    let wrinkled = shapes::sheet(120, 120, |u, v| Point3::new(u, v, 0.06 * (9.0 * u).sin() * (5.0 * v).cos()));
    let cupped = shapes::sheet(120, 120, |u, v| Point3::new((4.0 * u).cos(), (4.0 * u).sin(), 3.0 * v));
    let mut shell = shapes::sphere(1.0, 120);
    shell.positions.iter_mut().for_each(|at| at.z = 0.006 * (8.0 * at.z).tanh() + 0.1 * (4.0 * at.x).sin());
    let solids = [&POT, &SLAB, &FIGURE].map(|find| (find.fragments[1].scan.clone(), true));
    for (case, (mesh, expected)) in
        [wrinkled, cupped, shell].map(|sheet| (sheet, false)).into_iter().chain(solids).enumerate()
    {
        let cloud = Mesh::new(mesh.samples(30_000).iter().map(|sample| sample.place).collect(), Vec::new());
        assert_eq!([is_solid(&mesh), is_solid(&cloud)], [expected; 2], "{case}");
    }
}
