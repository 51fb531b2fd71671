use std::ops::Range;

use nalgebra::Point2;

/// The pixels of `within` whose centres lie from `low` to `high`.
pub(super) fn centres_between(low: f32, high: f32, within: Range<usize>) -> Range<usize> {
    (low.ceil() as usize).max(within.start)..((high.floor() + 1.0) as usize).min(within.end)
}

/// Calls `visit(x, y, shares of the corners)` for each pixel whose centre the triangle covers, in either winding.
/// Pixel centres have whole coordinates. Triangles that share an edge leave no gap along it.
pub fn cover_triangle(
    corners: [Point2<f32>; 3],
    columns: Range<usize>,
    rows: Range<usize>,
    mut visit: impl FnMut(usize, usize, [f32; 3]),
) {
    let (low, high) = (corners[0].inf(&corners[1]).inf(&corners[2]), corners[0].sup(&corners[1]).sup(&corners[2]));
    let exact = corners.map(|corner| corner.cast::<f64>());
    let area = (exact[1] - exact[0]).perp(&(exact[2] - exact[0]));
    if area == 0.0 {
        return;
    }
    let columns = centres_between(low.x, high.x, columns);
    for y in centres_between(low.y, high.y, rows) {
        for x in columns.clone() {
            let [a, b, c] = exact.map(|corner| corner - Point2::new(x as f64, y as f64));
            let shares = [b.perp(&c), c.perp(&a), a.perp(&b)].map(|part| part / area);
            if shares.iter().all(|&share| share >= 0.0) {
                visit(x, y, shares.map(|share| share as f32));
            }
        }
    }
}
