//! How well two patterns agree at every shift, counting only where both have cloth (after Padfield, 2012).

use nalgebra::{Point2, Vector2, Vector3};
use selvedge_imaging::Grid;
use selvedge_imaging::fourier::{Complex32, Direction, quick_length, transformed};

use super::signal::Signal;

/// The energy rides in the imaginary part of the mask, so small that its square does not count.
const ENERGY_SCALE: f32 = 0.01;
/// A shift is judged only where this share of the cloth overlaps.
const LEAST_OVERLAP: f32 = 0.08;
/// Hand weaving wanders, so a true repeat may agree this little before it is aligned locally.
const LEAST_AGREEMENT: f32 = 0.18;
/// In standard deviations. The best of the many thousand shifts of a random cloth reaches about 4.5.
const LEAST_SIGNIFICANCE: f32 = 5.5;
/// How far, in pixels, the values of a signal hang together.
const COHERENCE_REACH: i32 = 10;

pub struct Correlation {
    /// For each shift: the agreement from -1 to 1, and the overlap in pixels. Both are nought where too little overlaps.
    values: Grid<Vector2<f32>>,
    /// Where no shift lies.
    origin: Point2<f32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Peak {
    pub shift: Vector2<f32>,
    pub agreement: f32,
}

/// The transforms of a signal, for correlating it with many others of one size.
pub struct Spectra {
    pattern: Vec<Complex32>,
    weights: Vec<Complex32>,
    /// Of the signal, and of its transforms.
    sides: (u32, u32),
    size: [usize; 2],
}

impl Spectra {
    pub fn of(signal: &Signal, (width, height): (u32, u32)) -> Self {
        let grid = &signal.values;
        let size = [grid.width + width - 1, grid.height + height - 1].map(|side| quick_length(side as usize));
        let (pattern, weights) = rayon::join(|| spectrum(grid, pattern, size), || spectrum(grid, weight, size));
        Self { pattern, weights, sides: (grid.width, grid.height), size }
    }
}

impl Correlation {
    /// At a shift `d`, between `fixed` at `p` and `moving` at `p + d`.
    pub fn between(fixed: &Signal, moving: &Signal) -> Self {
        Self::with(fixed, &Spectra::of(moving, (fixed.values.width, fixed.values.height)))
    }

    /// `moving` was made for signals of this one's size.
    pub fn with(fixed: &Signal, moving: &Spectra) -> Self {
        let (a, size) = (&fixed.values, moving.size);
        let (width, height) = (a.width + moving.sides.0 - 1, a.height + moving.sides.1 - 1);
        let correlated = |part: fn(Vector3<f32>) -> Complex32, other: &[Complex32]| {
            let mut product = spectrum(a, part, size);
            product.iter_mut().zip(other).for_each(|(one, other)| *one = one.conj() * other);
            transformed(product, [size[1], size[0]], Direction::Inverse)
        };
        let (products, weights) = rayon::join(
            || correlated(pattern, &moving.pattern),
            || correlated(|value| weight(value).conj(), &moving.weights),
        );
        let wrapped = |along: u32, own: u32, size: usize| {
            (along + 1).checked_sub(own).unwrap_or_else(|| along + 1 + size as u32 - own) as usize
        };
        let values = Grid::par_from_fn(width, height, |x, y| {
            let at = wrapped(y, a.height, size[1]) * size[0] + wrapped(x, a.width, size[0]);
            let (overlap, energy) = (weights[at].re / (size[0] * size[1]) as f32, weights[at].im / ENERGY_SCALE);
            // A little energy is always counted, so that two plain stretches do not agree.
            let agreement = 2.0 * products[at].re / (energy + 0.01 * weights[at].re);
            if overlap >= LEAST_OVERLAP * fixed.area { Vector2::new(agreement, overlap) } else { Vector2::zeros() }
        });
        Self { values, origin: Point2::new(a.width - 1, a.height - 1).cast() }
    }

    /// The agreement and the overlap.
    pub fn at(&self, shift: Vector2<f32>) -> (f32, f32) {
        let value = self.values.at(self.origin + shift);
        (value.x, value.y)
    }

    /// No shift that overlaps is longer.
    pub fn reach(&self) -> f32 {
        self.origin.coords.norm()
    }

    /// Of a signal with itself: how many of its pixels count as one independent observation.
    pub fn coherence_area(&self) -> f32 {
        let span = || -COHERENCE_REACH..=COHERENCE_REACH;
        let shifts = span().flat_map(|y| span().map(move |x| Vector2::new(x, y).cast()));
        shifts.map(|shift| self.at(shift).0.powi(2)).sum::<f32>().max(1.0)
    }

    /// Those that chance would not give, the best first.
    pub fn peaks(&self, coherence_area: f32) -> Vec<Peak> {
        let pixels = (0..self.values.height).flat_map(|y| (0..self.values.width).map(move |x| (x, y)));
        let is_significant = |at: &(u32, u32)| {
            let value = self.values[*at];
            value.x >= LEAST_AGREEMENT && value.x * (value.y / coherence_area).sqrt() >= LEAST_SIGNIFICANCE
        };
        let mut peaks: Vec<_> =
            pixels.filter(is_significant).filter_map(|(x, y)| self.peak_at(x as i32, y as i32)).collect();
        peaks.sort_by(|a, b| b.agreement.total_cmp(&a.agreement));
        peaks
    }

    /// The highest peak within a pixel of a shift.
    pub fn peak_near(&self, shift: Vector2<f32>) -> Option<Peak> {
        let [x, y] = crate::canvas::pixel(self.origin + shift);
        let near = (-1..=1).flat_map(|down| (-1..=1).map(move |across| (x + across, y + down)));
        near.filter_map(|(x, y)| self.peak_at(x, y)).max_by(|a, b| a.agreement.total_cmp(&b.agreement))
    }

    /// Placed between pixels by a paraboloid.
    fn peak_at(&self, x: i32, y: i32) -> Option<Peak> {
        let at =
            |across, down| self.values.get(x + across, y + down).filter(|value| value.y > 0.0).map(|value| value.x);
        let agreement = at(0, 0)?;
        for (across, down) in (-1..=1).flat_map(|down| (-1..=1).map(move |across| (across, down))) {
            at(across, down).filter(|&other| other <= agreement)?;
        }
        let slope = Vector2::new(at(1, 0)? - at(-1, 0)?, at(0, 1)? - at(0, -1)?) / 2.0;
        let twist = (at(1, 1)? + at(-1, -1)? - at(1, -1)? - at(-1, 1)?) / 4.0;
        let bends = [at(1, 0)? + at(-1, 0)?, at(0, 1)? + at(0, -1)?].map(|sum| sum - 2.0 * agreement);
        // On a ridge the paraboloid has no top, and the damping keeps the place where it is along it.
        let damping = 0.01 * (bends[0] + bends[1]) - 1e-9;
        let curvature = nalgebra::matrix![bends[0] + damping, twist; twist, bends[1] + damping];
        let step = curvature.try_inverse().map(|inverse| -inverse * slope).filter(|step| step.amax() <= 1.0);
        Some(Peak { shift: Point2::new(x, y).cast() - self.origin + step.unwrap_or_default(), agreement })
    }
}

fn pattern(value: Vector3<f32>) -> Complex32 {
    Complex32::new(value.x, value.y)
}

fn weight(value: Vector3<f32>) -> Complex32 {
    Complex32::new(value.z, ENERGY_SCALE * value.xy().norm_squared())
}

fn spectrum(grid: &Grid<Vector3<f32>>, part: fn(Vector3<f32>) -> Complex32, size: [usize; 2]) -> Vec<Complex32> {
    let mut padded = vec![Complex32::ZERO; size[0] * grid.height as usize];
    for (row, values) in padded.chunks_mut(size[0]).zip(grid.values().chunks(grid.width as usize)) {
        row.iter_mut().zip(values).for_each(|(place, &value)| *place = part(value));
    }
    transformed(padded, size, Direction::Forward)
}
