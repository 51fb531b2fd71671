//! How two flat pictures of one piece of cloth lie on each other.

use nalgebra::{Complex, Matrix4, Point2, matrix};
use selvedge_imaging::Mask;
use serde::{Deserialize, Serialize};

/// The pictures are compared at so many places each way.
const PLACES: u32 = 24;
/// Pictures that no similarity brings nearer than this, as a share of the cloth's spread, show it in different shapes.
const MOST_MISFIT: f64 = 0.15;

/// The similarity that best brings the new picture onto the old, with pixels as complex numbers.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Fit {
    old_middle: Complex<f64>,
    new_middle: Complex<f64>,
    pub(super) factor: Complex<f64>,
}

impl Fit {
    /// By the cloth that both show. `None` where that is too little, or lies otherwise.
    pub fn between(old_mask: &Mask, new_from_old: impl Fn(&Point2<f64>) -> Option<Point2<f64>>) -> Option<Self> {
        let frame = old_mask.bounds()?;
        let along = |from: u32, side: u32, step: u32| {
            f64::from(from) + f64::from(side) * (f64::from(step) + 0.5) / f64::from(PLACES)
        };
        let places = (0..PLACES * PLACES).map(|at| {
            Point2::new(along(frame.left, frame.width, at % PLACES), along(frame.top, frame.height, at / PLACES))
        });
        let pairs: Vec<_> = places
            .filter(|&place| old_mask.covers(place))
            .filter_map(|place| Some([place, new_from_old(&place)?]))
            .map(|pair| pair.map(|at| Complex::new(at.x, at.y)))
            .collect();
        let [old_middle, new_middle] =
            [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<Complex<f64>>() / pairs.len() as f64);
        let offsets = || pairs.iter().map(|[then, now]| (then - old_middle, now - new_middle));
        let factor = offsets().map(|(then, now)| then * now.conj()).sum::<Complex<f64>>()
            / offsets().map(|(_, now)| now.norm_sqr()).sum::<f64>();
        let misfit: f64 = offsets().map(|(then, now)| (then - factor * now).norm_sqr()).sum();
        let spread: f64 = offsets().map(|(then, _)| then.norm_sqr()).sum();
        let is_alike = pairs.len() >= 3 && misfit < MOST_MISFIT.powi(2) * spread;
        is_alike.then_some(Self { old_middle, new_middle, factor })
    }

    pub fn reversed(self) -> Self {
        Self { old_middle: self.new_middle, new_middle: self.old_middle, factor: self.factor.inv() }
    }

    pub(super) fn matrix(&self) -> Matrix4<f64> {
        let (Complex { re, im }, shift) = (self.factor, self.old_middle - self.factor * self.new_middle);
        matrix![re, -im, 0.0, shift.re; im, re, 0.0, shift.im; 0.0, 0.0, re.hypot(im), 0.0; 0.0, 0.0, 0.0, 1.0]
    }
}
