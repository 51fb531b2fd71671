//! Sets flattened pieces side by side.

use selvedge_geometry::polygon::convex_hull;

use crate::arap::Layout;
use crate::{Planar, point_of};

/// The gap between pieces, as a share of the side of a square that holds them all.
const GAP_SHARE: f64 = 0.02;

/// The low and the high corner of the box round some places.
pub fn corners_of(places: &[Planar]) -> (Planar, Planar) {
    let far = Planar::new(f64::INFINITY, f64::INFINITY);
    places.iter().fold((far, -far), |(low, high), at| {
        (Planar::new(low.re.min(at.re), low.im.min(at.im)), Planar::new(high.re.max(at.re), high.im.max(at.im)))
    })
}

/// Stands each piece upright, or turns it to lie along x if it has no way up, and sets them in rows from the origin
/// upwards, the largest first.
pub fn arrange(layouts: &mut Vec<Layout>, way_up: impl Fn(&Layout) -> Option<f64>) {
    let turned = |mut layout: Layout| {
        let turn = way_up(&layout).map_or_else(|| levelling(&layout), |up| Planar::i() * Planar::cis(-up));
        layout.places.iter_mut().for_each(|place| *place *= turn);
        let (low, high) = corners_of(&layout.places);
        layout.places.iter_mut().for_each(|place| *place -= low);
        (layout.area(), high - low, layout)
    };
    let mut sized: Vec<_> = layouts.drain(..).map(turned).collect();
    sized.sort_by(|a, b| b.0.total_cmp(&a.0));
    let side = sized.iter().map(|(_, size, _)| size.re * size.im).sum::<f64>().sqrt();
    let row_length = sized.iter().fold(1.5 * side, |longest, (_, size, _)| longest.max(size.re));
    let (mut corner, mut row_top) = (Planar::default(), 0.0_f64);
    for (_, size, mut layout) in sized {
        // Crumbs lie closer, or thousands of them would dwarf the cloth.
        let gap = (GAP_SHARE * side).min(size.re);
        if corner.re + size.re > row_length {
            corner = Planar::new(0.0, row_top);
        }
        layout.places.iter_mut().for_each(|place| *place += corner);
        corner.re += size.re + gap;
        row_top = row_top.max(corner.im + size.im + gap);
        layouts.push(layout);
    }
}

/// The turn that gives a piece the smallest box, longer than it is high.
fn levelling(layout: &Layout) -> Planar {
    let border = (0..layout.nodes.len()).filter(|&edge| layout.patch.twin(edge).is_none());
    let hull = convex_hull(border.map(|edge| point_of(layout.places[layout.nodes[edge] as usize])).collect());
    let hull: Vec<_> = hull.iter().map(|corner| Planar::new(corner.x, corner.y)).collect();
    let size_under = |turn: Planar| {
        let (low, high) = corners_of(&hull.iter().map(|place| place * turn).collect::<Vec<_>>());
        high - low
    };
    // The smallest box has a side along one of the hull's. Of a round piece's many, the longest are enough.
    let mut sides: Vec<_> = (0..hull.len()).map(|at| hull[(at + 1) % hull.len()] - hull[at]).collect();
    sides.sort_by(|a, b| b.norm_sqr().total_cmp(&a.norm_sqr()));
    let turns = sides.iter().take(64).map(|side| Planar::cis(-side.arg())).map(|turn| (turn, size_under(turn)));
    let smallest = turns.min_by(|(_, a), (_, b)| (a.re * a.im).total_cmp(&(b.re * b.im)));
    smallest.map_or(1.0.into(), |(turn, size)| if size.im > size.re { turn * Planar::i() } else { turn })
}
