//! How much of a flattened piece lies on top of itself.

use crate::arap::Layout;
use crate::arrange::corners_of;
use crate::patch::next;

/// The piece is crossed by this many lines.
const LINES: usize = 512;

/// The share of the piece's area that is covered a second time. With no triangle turned over, the number of layers at
/// a place is the number of times that the borders wind round it, so only they need be looked at.
pub fn doubled_share(layout: &Layout) -> f64 {
    let (low, high) = corners_of(&layout.places);
    let spacing = (high.im - low.im) / LINES as f64;
    let mut crossings = Vec::new();
    for edge in (0..layout.nodes.len()).filter(|&edge| layout.patch.twin(edge).is_none()) {
        let [from, to] = [edge, next(edge)].map(|corner| layout.places[layout.nodes[corner] as usize] - low);
        let [first, last] = [from, to].map(|end| (end.im / spacing).ceil() as usize);
        for line in first.min(last)..first.max(last).min(LINES) {
            let along = (line as f64 * spacing - from.im) / (to.im - from.im);
            crossings.push((line, from.re + along * (to.re - from.re), if last < first { 1 } else { -1 }));
        }
    }
    crossings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let (mut layers, mut doubled) = (0_i32, 0.0);
    for pair in crossings.windows(2) {
        layers += pair[0].2;
        doubled += f64::from((layers - 1).max(0)) * (pair[1].1 - pair[0].1);
    }
    doubled * spacing / layout.area()
}
