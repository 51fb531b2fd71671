//! A generated find, and the truth about it.

use nalgebra::{Matrix3, Vector2, Vector3};
use rayon::prelude::*;
use selvedge_assemble::flat::{Back, Piece, Source};
use selvedge_assemble::{Join, Spot};
use selvedge_geometry::Progress;
use selvedge_sample::{Find, FindOptions, SampleError, View};

/// A join is right within this turn, and within this share of a piece's width plus most of the gap.
const MOST_TURN_DEG: f64 = 5.0;
const MOST_SHIFT: f64 = 0.035;

pub struct Case {
    /// Each with the number of its cloth.
    pub views: Vec<(usize, View)>,
    /// As a share of a piece's width.
    pub gap: f64,
    /// In order, with the lower number first.
    neighbours: Vec<[usize; 2]>,
}

pub struct Truth {
    cloths: Vec<usize>,
    neighbours: Vec<[usize; 2]>,
    cloth_from_pixels: Vec<Matrix3<f64>>,
    /// In pixels.
    tolerance: f64,
}

impl Case {
    pub fn new(options: &FindOptions) -> Result<Self, SampleError> {
        let find = Find::new(options, &Progress::default())?;
        let (lost, length) =
            find.joins.iter().fold((0.0, 1e-9), |sum, join| (sum.0 + join.gap_m * join.seam_m, sum.1 + join.seam_m));
        let views = find.pieces.iter().map(|piece| (piece.cloth, piece.cut_out())).collect();
        let neighbours = find.joins.iter().map(|join| [join.a, join.b]).collect();
        Ok(Self { views, neighbours, gap: lost / length / options.piece_size_m })
    }

    /// `None` if wear has left too little of a piece.
    pub fn described(self, back: Back) -> Option<(Vec<Piece>, Truth)> {
        let Self { views, gap, neighbours } = self;
        let describe =
            |(_, view): &(usize, View)| Piece::describe(&Source { back, ..Source::new(&view.picture, &view.mask) });
        let pieces = views.par_iter().map(describe).collect::<Result<_, _>>().ok()?;
        let (cloths, cloth_from_pixels) = views.iter().map(|(cloth, view)| (cloth, view.cloth_from_pixels)).unzip();
        let area = views.iter().map(|(_, view)| view.mask.area()).sum::<u64>() as f64 / views.len() as f64;
        Some((
            pieces,
            Truth { cloths, neighbours, cloth_from_pixels, tolerance: area.sqrt() * (MOST_SHIFT + 0.8 * gap) },
        ))
    }
}

impl Truth {
    pub fn are_neighbours(&self, pair: &[usize; 2]) -> bool {
        self.neighbours.binary_search(pair).is_ok()
    }

    /// How far off a join is, in tolerances: it is right up to 1.
    pub fn error(&self, join: &Join) -> f64 {
        let Some(a_from_b) = self.a_from_b(join.a, join.b) else { return f64::INFINITY };
        let shift = mean(join, |spot| miss(join, &a_from_b, spot).norm());
        if (join.a_from_b * Vector3::z()).z < 0.0 {
            return f64::INFINITY;
        }
        let turn = (join.a_from_b * Vector3::x()).xy().angle(&a_from_b.column(0).xy());
        (shift / self.tolerance).max(turn.to_degrees() / MOST_TURN_DEG)
    }

    /// How much wider the gap truly is than the join has it.
    pub fn widening(&self, join: &Join) -> f64 {
        self.a_from_b(join.a, join.b)
            .map_or(0.0, |a_from_b| mean(join, |spot| miss(join, &a_from_b, spot).dot(&spot.normal.xy())))
    }

    /// `None` for pieces of two cloths.
    pub fn a_from_b(&self, a: usize, b: usize) -> Option<Matrix3<f64>> {
        let pixels_from_cloth = self.cloth_from_pixels[a].try_inverse()?;
        (self.cloths[a] == self.cloths[b]).then(|| pixels_from_cloth * self.cloth_from_pixels[b])
    }
}

/// From where the join puts a spot of `b` to where it belongs.
fn miss(join: &Join, a_from_b: &Matrix3<f64>, spot: &Spot) -> Vector2<f64> {
    a_from_b.transform_point(&join.a_from_b.inverse_transform_point(&spot.place).xy()) - spot.place.xy()
}

fn mean(join: &Join, value: impl Fn(&Spot) -> f64) -> f64 {
    join.seam.iter().map(value).sum::<f64>() / join.seam.len() as f64
}
