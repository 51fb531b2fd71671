//! The strain that a surface's form causes, apart from that of its noise. Cuts relieve only the first.

use std::collections::BTreeMap;

use crate::Planar;
use crate::arap::Layout;
use crate::rest::length;

/// Strain is averaged over squares, of which the piece covers at most this many.
const MOST_SQUARES: usize = 400;
/// Noise cancels over about this many triangles.
const FEWEST_TRIANGLES_IN_A_SQUARE: usize = 24;

pub struct BroadStrain {
    pub mean: f64,
    /// For each triangle, the strain of its square.
    pub around: Vec<f64>,
}

impl BroadStrain {
    pub fn of(layout: &Layout) -> Self {
        let (area, count) = (layout.area(), layout.rests.len());
        let side = (area / (count / FEWEST_TRIANGLES_IN_A_SQUARE).clamp(1, MOST_SQUARES) as f64).sqrt();
        let (mut indices, mut sums) = (BTreeMap::new(), Vec::<(f64, f64, Planar)>::new());
        let add = |triangle: usize| {
            let centre = layout.corners(triangle).iter().sum::<Planar>() / (3.0 * side);
            let square = *indices.entry((centre.re.floor() as i64, centre.im.floor() as i64)).or_insert(sums.len());
            sums.resize(sums.len().max(square + 1), Default::default());
            let (stretch, area) = (layout.stretch(triangle), layout.rests[triangle].area);
            let (size, (total, swelling, shear)) = (length(stretch.similar).max(1e-100), &mut sums[square]);
            *total += area;
            *swelling += area * (size - 1.0);
            // Turned into the plane's own frame, where neighbours' shears can be added.
            *shear += stretch.skew * stretch.similar * (area / size);
            square
        };
        let squares: Vec<usize> = (0..count).map(add).collect();
        let summed: Vec<f64> = sums.iter().map(|&(_, swelling, shear)| swelling.abs() + length(shear)).collect();
        let around = squares.into_iter().map(|square| summed[square] / sums[square].0).collect();
        Self { mean: summed.iter().sum::<f64>() / area, around }
    }
}
