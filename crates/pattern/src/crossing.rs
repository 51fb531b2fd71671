//! Lines that cross.

use nalgebra::Point2;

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
