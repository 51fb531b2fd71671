//! The points of an equilateral lattice that lie well inside a piece.

use nalgebra::Point2;
use selvedge_geometry::polygon::crossing_of_row;

use super::boundary::Boundary;

/// The height of an equilateral triangle with sides of 1.
pub(super) const ROW_PITCH: f64 = 0.866_025_403_784_438_6;
/// A lattice point nearer to the boundary than this would make slivers with it.
const MARGIN_IN_EDGES: f64 = 0.55;

/// The lattice is centred on the piece, so a symmetrical piece gets a symmetrical one.
pub(super) fn points_within(boundary: &Boundary, edge_m: f64) -> Vec<Point2<f64>> {
    let first = boundary.points[0];
    let (low, high) = boundary.points.iter().fold((first, first), |(low, high), p| (low.inf(p), high.sup(p)));
    let (centre, pitch, margin) = (low.lerp(&high, 0.5), ROW_PITCH * edge_m, MARGIN_IN_EDGES * edge_m);
    let half = ((high.y - centre.y + margin) / pitch).ceil();
    let row_at = |y: f64| (y - centre.y) / pitch + half;

    let mut sides_near_row = vec![Vec::new(); 2 * half as usize + 1];
    for side in boundary.links.iter().map(|link| link.map(|vertex| boundary.points[vertex])) {
        let rows = row_at(side[0].y.min(side[1].y) - margin).ceil()..=row_at(side[0].y.max(side[1].y) + margin);
        let rows = sides_near_row.iter_mut().take(*rows.end() as usize + 1).skip(*rows.start() as usize);
        rows.for_each(|sides| sides.push(side));
    }

    let mut points = Vec::new();
    for (row, sides) in sides_near_row.iter().enumerate() {
        let y = centre.y + (row as f64 - half) * pitch;
        let origin = centre.x + (row % 2) as f64 * edge_m / 2.0;
        let mut crossings: Vec<_> = sides.iter().filter_map(|&side| crossing_of_row(side, y)).collect();
        crossings.sort_by(f64::total_cmp);
        for [enter, leave] in crossings.as_chunks().0 {
            let columns = ((enter - origin) / edge_m).ceil() as i64..=((leave - origin) / edge_m).floor() as i64;
            let inside = columns.map(|column| Point2::new(origin + column as f64 * edge_m, y));
            points.extend(inside.filter(|point| !sides.iter().any(|side| is_near(side, point, margin))));
        }
    }
    points
}

fn is_near([a, b]: &[Point2<f64>; 2], point: &Point2<f64>, margin: f64) -> bool {
    a.x.min(b.x) - margin < point.x && point.x < a.x.max(b.x) + margin && {
        let along = ((point - a).dot(&(b - a)) / (b - a).norm_squared()).clamp(0.0, 1.0);
        (a.lerp(b, along) - point).norm_squared() < margin * margin
    }
}
