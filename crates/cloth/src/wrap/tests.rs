use selvedge_mannequin::Mannequin;
use selvedge_pattern::{Draft, Pattern};

use super::*;
use crate::Obstacle;
use crate::crossings::CrossingTest;

fn template(name: &str) -> (Pattern, Figure) {
    let draft = Draft::template(name).unwrap();
    let (measurements, pose) = wearer(&draft);
    (draft.pattern().clone(), Mannequin::new(&measurements).unwrap().posed(&dressing_pose(&pose)))
}

fn start(pattern: &Pattern, figure: &Figure, edge_m: f64) -> (PatternMesh, Vec<Point3<f64>>) {
    let mesh = PatternMesh::new(&with_belts(pattern, figure), edge_m).unwrap();
    let start = wrap(&mesh, figure, &Progress::default()).unwrap();
    (mesh, start)
}

/// The names of the pieces that cross cloth or the figure at the start.
fn crossed(pattern: &Pattern, figure: &Figure) -> Vec<String> {
    let (mesh, start) = start(pattern, figure, 0.02);
    let start: Vec<_> = start.iter().map(|point| point.coords.cast()).collect();
    let (test, body) = (CrossingTest::new(&start, &mesh.triangles), Obstacle::new(Some(&figure.mesh), None).unwrap());
    let name = |triangle: usize| &mesh.pieces[mesh.piece_of(mesh.triangles[triangle][0])].name;
    let at = |triangle: usize| mesh.flat[mesh.triangles[triangle][0] as usize];
    let in_body = test
        .with_body(&figure.mesh, |at| body.is_in_body(at))
        .into_iter()
        .map(|t| format!("{} at {:.2}", name(t), at(t)));
    in_body
        .chain(test.with_itself().into_iter().map(|[a, b]| format!("{} at {:.2} and {}", name(a), at(a), name(b))))
        .collect()
}

#[test]
fn a_tunic_starts_clear_of_the_body_and_of_itself() {
    let (pattern, figure) = template("egyptian-tunic");
    assert_eq!(crossed(&pattern, &figure), [""; 0]);
}
