use selvedge_geometry::shapes;
use selvedge_mannequin::{Mannequin, Pose, Skeleton};
use selvedge_pattern::{Draft, Pattern, Stretch};

use super::*;
use crate::crossings::CrossingTest;
use crate::{Drape, DrapeOptions, Fabric, Obstacle, Support, drape_from};

const EDGE_M: f64 = 0.03;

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
