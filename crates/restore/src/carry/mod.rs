//! Carries a repeat over a whole piece of cloth, bent a little so that it is in phase with every fragment there.

mod tile;

use nalgebra::{Matrix2, Matrix3, Point2, Vector2, Vector3};
use rayon::prelude::*;
use selvedge_imaging::{Colour, Grid, Mask, Picture, drawn};

use self::tile::{Tile, level_for};
use crate::canvas::{Pyramid, bytes_of, from_level, point};

/// A fragment is tried at so many phases along each step of the repeat, and then between them.
const PHASES: i32 = 24;
const SAMPLES: usize = 1000;
/// A fragment with fewer covers too little of a repeat to tell its phase.
const LEAST_SAMPLES: usize = (PHASES * PHASES / 2) as usize;
/// A fragment that agrees less is taken to show something else.
const LEAST_AGREEMENT: f32 = 0.3;
/// Agreement that a shift of one whole step must gain. Along a stripe, all shifts agree alike.
const SHIFT_COST: f32 = 0.1;
/// The bending is worked out at every so many pixels.
const BEND_SPACING: u32 = 16;

/// A fragment in its place.
pub struct Laid<'a> {
    pub picture: &'a Picture,
    /// What survives of it.
    pub cloth: &'a Mask,
    /// From its pixels to those of the picture that is wanted. It turns, scales, shifts and perhaps mirrors.
    pub whole_from_own: Matrix3<f64>,
}

pub struct Carrying {
    pub picture: Picture,
    /// Whether any of the fragments shows the repeat.
    pub is_seen: bool,
}

/// Where a fragment lies in the whole, and by how many steps the repeat must be shifted there.
struct Pin {
    place: Point2<f32>,
    shift: Vector2<f32>,
}

/// A fragment's pyramid, with the matrix from its finest pixels to the whole's.
struct Placed(Pyramid, Matrix3<f32>);

impl Placed {
    fn new(laid: &Laid) -> Option<(Self, Point2<f32>)> {
        let frame = laid.cloth.bounds()?;
        let corner = Vector2::new(frame.left, frame.top).cast::<f64>();
        let matrix = laid.whole_from_own.prepend_translation(&corner).cast();
        Some((
            Self(Pyramid::new(laid.picture, laid.cloth, None, frame), matrix),
            (laid.cloth.centroid()? - corner).cast(),
        ))
    }

    /// How many of its pixels go to one of the whole's.
    fn fineness(&self) -> f32 {
        self.1.fixed_view::<2, 1>(0, 0).norm().recip()
    }
}

/// `steps` are in the pixels of `source`, which need not be one of the `fragments`. `None` where the steps span nothing,
/// too little of a repeat survives, the source does not follow it, or the fragments all show something else.
pub fn carry(
    source: &Laid,
    steps: [Vector2<f64>; 2],
    fragments: &[Laid],
    (width, height): (u32, u32),
) -> Option<Carrying> {
    let ((placed, middle), steps) = (Placed::new(source)?, Matrix2::from_columns(&steps).cast::<f32>());
    let in_whole = placed.1.fixed_view::<2, 2>(0, 0) * steps;
    let inverse = in_whole.try_inverse().filter(|inverse| inverse.iter().all(|part| part.is_finite()))?;
    let origin = placed.1.transform_point(&middle);
    let counts = |place: Point2<f32>| inverse * (place - origin);
    let tile = Tile::new(&placed.0, middle, &steps, placed.fineness().max(1.0))?;

    let grain = in_whole.determinant().abs().sqrt() / PHASES as f32;
    let rough = Tile::new(&placed.0, middle, &steps, (grain * placed.fineness()).max(1.0))?;
    let fit = |samples: &Samples, expected: Vector2<f32>| {
        let samples: Vec<_> = samples.iter().map(|&(at, colour)| (counts(at), colour)).collect();
        let (shift, agreement) = phase(&rough, &samples, expected);
        (agreement >= LEAST_AGREEMENT).then_some(shift)
    };
    fit(&samples(source, grain)?.1, Vector2::zeros())?;
    let mut seen: Vec<_> = fragments.par_iter().filter_map(|laid| samples(laid, grain)).collect();
    seen.retain(|(_, samples)| samples.len() >= LEAST_SAMPLES);
    // From the source outwards, so that each shift is the least that its neighbours leave it.
    seen.sort_by(|a, b| (a.0 - origin).norm().total_cmp(&(b.0 - origin).norm()));
    let mut pins = Vec::new();
    for (place, samples) in &seen {
        pins.extend(fit(samples, shift_at(&pins, *place)).map(|shift| Pin { place: *place, shift }));
    }
    if pins.is_empty() && !seen.is_empty() {
        return None;
    }

    let knots = Grid::from_fn(width / BEND_SPACING + 2, height / BEND_SPACING + 2, |x, y| {
        shift_at(&pins, point((x * BEND_SPACING, y * BEND_SPACING)))
    });
    let picture = drawn((width, height), |x, y| {
        bytes_of(tile.at(counts(point((x, y))) + knots.at(point((x, y)) / BEND_SPACING as f32)))
    });
    Some(Carrying { picture, is_seen: !pins.is_empty() })
}

type Samples = Vec<(Point2<f32>, Colour)>;

/// The fragment's middle and some of its colours, in the whole's pixels, as seen with pixels `grain` of those across.
fn samples(laid: &Laid, grain: f32) -> Option<(Point2<f32>, Samples)> {
    let (placed, middle) = Placed::new(laid)?;
    let level = level_for(&placed.0, grain * placed.fineness());
    let canvas = &placed.0.levels[level];
    let (cloth, mut random) = (canvas.mask(|at| canvas[at].survives()), fastrand::Rng::with_seed(0));
    let area = cloth.area();
    let picked = cloth.pixels().filter(|_| random.u64(..area) < SAMPLES as u64);
    let samples = picked.map(|at| (placed.1.transform_point(&from_level(point(at), level)), canvas[at].colour()));
    Some((placed.1.transform_point(&middle), samples.collect()))
}

/// The shift near `expected` at which the tile is most like the samples, and their correlation there.
fn phase(tile: &Tile, samples: &[(Vector2<f32>, Colour)], expected: Vector2<f32>) -> (Vector2<f32>, f32) {
    let count = samples.len().max(1) as f32;
    let mean = samples.iter().map(|sample| sample.1).sum::<Colour>() / count;
    let spread: f32 = samples.iter().map(|sample| (sample.1 - mean).norm_squared()).sum();
    let correlation = |shift: Vector2<f32>| {
        let (mut sum, mut squares, mut products) = (Colour::zeros(), 0.0, 0.0);
        for (at, colour) in samples {
            let other = tile.at(at + shift) - mean;
            (sum, squares, products) =
                (sum + other, squares + other.norm_squared(), products + other.dot(&(colour - mean)));
        }
        products / ((spread + count) * (squares - sum.norm_squared() / count + count)).sqrt()
    };
    let best_round = |(centre, _): (Vector2<f32>, f32), (reach, step): (i32, f32)| {
        let shifts =
            (-reach..=reach).flat_map(|j| (-reach..=reach).map(move |i| centre + Vector2::new(i, j).cast() * step));
        let judged: Vec<_> =
            shifts.collect::<Vec<_>>().into_par_iter().map(|shift| (shift, correlation(shift))).collect();
        let worth = |one: &(Vector2<f32>, f32)| one.1 - SHIFT_COST * (one.0 - expected).norm();
        judged.into_iter().max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or((centre, 0.0))
    };
    let step = (PHASES as f32).recip();
    [(PHASES / 2, step), (2, step / 3.0), (2, step / 9.0)].into_iter().fold((expected, 0.0), best_round)
}

/// Shepard's interpolation, which is level round each pin.
fn shift_at(pins: &[Pin], place: Point2<f32>) -> Vector2<f32> {
    let part =
        |pin: &Pin| pin.shift.push(1.0).cast::<f64>() * f64::from((pin.place - place).norm_squared() + 1.0).powi(-2);
    let sum: Vector3<f64> = pins.iter().map(part).sum();
    (sum.xy() / sum.z.max(f64::MIN_POSITIVE)).cast()
}
