//! Plane geometry for outlines: area, inside and outside, and lines that cross.

use nalgebra::Point2;

pub(crate) fn sides_of(polygon: &[Point2<f64>]) -> impl Iterator<Item = [Point2<f64>; 2]> + '_ {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(a, b)| [*a, *b])
}

/// Positive for a polygon that runs anticlockwise.
pub(crate) fn signed_area(polygon: &[Point2<f64>]) -> f64 {
    sides_of(polygon).map(|[a, b]| (a - polygon[0]).perp(&(b - polygon[0]))).sum::<f64>() / 2.0
}

/// Whether a point is inside a polygon, which may run either way round.
pub fn encloses(polygon: &[Point2<f64>], point: &Point2<f64>) -> bool {
    sides_of(polygon).filter_map(|side| crossing_of_row(side, point.y)).filter(|&x| x > point.x).count() % 2 == 1
}

/// The x at which a side passes the level `y`. A corner on that level counts for one of its two sides only.
pub(crate) fn crossing_of_row([a, b]: [Point2<f64>; 2], y: f64) -> Option<f64> {
    ((a.y > y) != (b.y > y)).then(|| a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x))
}

/// A place where two of the lines pass through each other, each by more than `graze`.
pub(crate) fn first_crossing(mut lines: Vec<[Point2<f64>; 2]>, graze: f64) -> Option<Point2<f64>> {
    for line in &mut lines {
        line.sort_by(|a, b| a.x.total_cmp(&b.x));
    }
    lines.sort_by(|a, b| a[0].x.total_cmp(&b[0].x));
    let straddle = |[a, b]: [Point2<f64>; 2], other: [Point2<f64>; 2]| {
        let [first, second] = other.map(|point| (b - a).perp(&(point - a)) / (b - a).norm());
        (first * second < 0.0 && first.abs().min(second.abs()) > graze).then(|| first / (first - second))
    };
    lines.iter().enumerate().find_map(|(index, &line)| {
        let mut near = lines[index + 1..].iter().take_while(|other| other[0].x <= line[1].x);
        near.find_map(|&other| straddle(other, line).and(straddle(line, other)).map(|t| other[0].lerp(&other[1], t)))
    })
}
