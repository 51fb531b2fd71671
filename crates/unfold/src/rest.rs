//! The true shape of a triangle, laid in a plane of its own.

use nalgebra::Point3;

use crate::Planar;

/// A sliver is given at least this height, as a share of its length, so that its weights stay finite.
const LEAST_HEIGHT: f64 = 1e-3;

#[derive(Clone, Copy)]
pub struct Rest {
    /// The edge that leaves each corner.
    pub edges: [Planar; 3],
    /// Half the cotangent of the angle opposite each edge.
    pub weights: [f64; 3],
    pub area: f64,
    pub is_sliver: bool,
}

/// A linear map of the plane, which takes z to `similar`·z + `skew`·z̄.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub similar: Planar,
    pub skew: Planar,
}

impl Rest {
    /// The corners must not all be at one place.
    pub fn new(corners: [Point3<f64>; 3]) -> Self {
        let sides = [corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]];
        let squares = sides.map(|side| side.norm_squared());
        let base = (1..3).fold(0, |longest, side| if squares[side] > squares[longest] { side } else { longest });
        let (length, rising) = (squares[base].sqrt(), sides[(base + 1) % 3]);
        let height = sides[base].cross(&rising).norm() / length;
        let rising = Planar::new(sides[base].dot(&rising) / length, height.max(LEAST_HEIGHT * length));
        let from_base = [Planar::new(length, 0.0), rising, -rising - length];
        let edges = [0, 1, 2].map(|edge| from_base[(edge + 3 - base) % 3]);
        let area = length * rising.im / 2.0;
        let weights = [0, 1, 2].map(|edge| (edges[(edge + 1) % 3] * edges[(edge + 2) % 3].conj()).re / (-4.0 * area));
        Self { edges, weights, area, is_sliver: height < rising.im }
    }

    /// The map from this shape to the triangle with these corners.
    #[inline]
    pub fn stretch_to(&self, [a, b, c]: [Planar; 3]) -> Stretch {
        let (mut similar, mut skew) = (Planar::default(), Planar::default());
        for (index, edge) in [b - a, c - b, a - c].into_iter().enumerate() {
            let weighted = self.edges[index] * self.weights[index];
            similar += edge * weighted.conj();
            skew += edge * weighted;
        }
        let per_area = 0.5 / self.area;
        Stretch { similar: similar * per_area, skew: skew * per_area }
    }
}

pub fn length(step: Planar) -> f64 {
    step.norm_sqr().sqrt()
}

impl Stretch {
    pub fn is_turned_over(&self) -> bool {
        self.skew.norm_sqr() >= self.similar.norm_sqr()
    }

    /// The most that any direction is lengthened or shortened, as a share.
    pub fn strain(&self) -> f64 {
        let (similar, skew) = (length(self.similar), length(self.skew));
        (similar + skew - 1.0).abs().max(((similar - skew).abs() - 1.0).abs())
    }
}
