//! The fingerprint of one thread system: how tone varies from thread to thread.
//!
//! The piece is cut into bands across the threads. Each band is slid into step with those before it, which straightens
//! wandering threads without having to count them, so stripes and bars serve where single threads are too fine to see.

use selvedge_imaging::fourier::transform_line;

use super::kept::kept_by_fields;
use super::motion::{Planar, dot};
use super::plane::{Plane, plain};
use super::spectrum::summit;

const BANDS_A_PIECE: f32 = 20.0;
/// A band bends at so many places across a piece.
const KNOTS_A_PIECE: f32 = 7.0;
/// How far a thread may stray from one band to the next, in cells.
const MOST_STRAY: isize = 2;

/// Lengths are cells of the picture that it was read from.
#[derive(Clone, Debug)]
pub struct Threads {
    pub along: Planar,
    /// The least coordinates of the picture, across and along the threads.
    start: Planar,
    knot_step: f32,
    band_step: f32,
    /// For each band and knot, what to add to a place's coordinate across the threads.
    slides: Plane<1>,
    /// Whitened, and faint where the piece is narrow.
    pub tones: Vec<f32>,
    /// From 0 to 1: how well one half of the bands foretells the other.
    pub persistence: f32,
}

kept_by_fields!(Threads { along, start, knot_step, band_step, slides, tones, persistence } if |all| !all.tones.is_empty());

impl Threads {
    pub fn of(detail: &Plane<2>, along: Planar, piece_width: f32) -> Self {
        let (right, bottom) = (detail.width as f32, detail.height as f32);
        let corners =
            [(0.0, 0.0), (right, 0.0), (0.0, bottom), (right, bottom)].map(|(x, y)| turned(Planar::new(x, y), along));
        let extreme = |pick: fn(f32, f32) -> f32| {
            corners.iter().fold(corners[0], |a, b| Planar::new(pick(a.re, b.re), pick(a.im, b.im)))
        };
        let (start, size) = (extreme(f32::min), extreme(f32::max) - extreme(f32::min));
        let (band_step, knot_step) = ((piece_width / BANDS_A_PIECE).max(8.0), (piece_width / KNOTS_A_PIECE).max(16.0));
        let mut bands = Plane::<2>::blank(size.re as usize + 3, (size.im / band_step) as usize + 1);
        for (y, row) in detail.cells.chunks(detail.width).enumerate() {
            for (x, cell) in row.iter().enumerate().filter(|(_, cell)| cell[1] > 0.0) {
                let place = turned(Planar::new(x as f32, y as f32), along) - start;
                let (column, band) = (place.re as u32, ((place.im / band_step) as u32 as usize).min(bands.height - 1));
                let (at, share) = (band * bands.width + column as usize, place.re - column as f32);
                super::plane::add(&mut bands.cells[at], cell, 1.0 - share);
                super::plane::add(&mut bands.cells[at + 1], cell, share);
            }
        }
        let (slides, halves) = straightened(&bands, knot_step);
        let (tones, persistence) = whitened(&halves);
        Self { along, start, knot_step, band_step, slides, tones, persistence }
    }

    /// Where in `tones` the thread through a place is.
    pub fn thread_at(&self, place: Planar) -> f32 {
        let place = turned(place, self.along) - self.start;
        let knot = (place.re / self.knot_step).clamp(0.0, self.slides.width as f32 - 1.0);
        let band = (place.im / self.band_step - 0.5).clamp(0.0, self.slides.height as f32 - 1.0);
        place.re + self.slides.at(Planar::new(knot, band))[0]
    }
}

/// Across the threads, and along them.
fn turned(place: Planar, along: Planar) -> Planar {
    Planar::new(dot(place, along * Planar::I), dot(place, along))
}

/// The slides, and the sums of two halves of the bands. It works outwards from the fullest band.
fn straightened(bands: &Plane<2>, knot_step: f32) -> (Plane<1>, [Vec<[f32; 2]>; 2]) {
    let (width, knots) = (bands.width, (bands.width as f32 / knot_step) as usize + 2);
    let cloth_in = |band: usize| bands.cells[band * width..][..width].iter().map(|cell| cell[1]).sum::<f32>();
    let first = (0..bands.height).max_by(|&one, &other| cloth_in(one).total_cmp(&cloth_in(other))).unwrap_or(0);
    let mut slides = Plane::<1>::blank(knots, bands.height);
    let mut halves = [0, 1].map(|_| vec![[0.0; 2]; width]);
    let slid = |slides: &Plane<1>, band: usize| -> Vec<[f32; 2]> {
        let slide = |at: f32| slides.at(Planar::new(at / knot_step, band as f32))[0];
        (0..width).map(|at| bands.at(Planar::new(at as f32 - slide(at as f32), band as f32))).collect()
    };
    let outwards =
        (first + 1..bands.height).map(|band| (band, band - 1)).chain((0..first).rev().map(|band| (band, band + 1)));
    for (band, before) in [(first, first)].into_iter().chain(outwards) {
        slides.cells.copy_within(before * knots..(before + 1) * knots, band * knots);
        let so_far = sharpened((0..width).map(|at| halves[0][at][0] + halves[1][at][0]).collect());
        let strays =
            strays(&so_far, &sharpened(slid(&slides, band).iter().map(|cell| cell[0]).collect()), knots, knot_step);
        slides.cells[band * knots..].iter_mut().zip(strays).for_each(|(slide, stray)| slide[0] += stray);
        halves[band / 4 % 2]
            .iter_mut()
            .zip(slid(&slides, band))
            .for_each(|(sum, cell)| super::plane::add(sum, &cell, 1.0));
    }
    (slides, halves)
}

fn sharpened(tones: Vec<f32>) -> Vec<f32> {
    let at = |index: usize| tones.get(index).copied().unwrap_or(0.0);
    (0..tones.len()).map(|index| at(index + 1) - at(index.wrapping_sub(1))).collect()
}

/// At each knot, how far a band must move to fall into step. Where it says little, its neighbours decide.
fn strays(so_far: &[f32], band: &[f32], knots: usize, knot_step: f32) -> Vec<f32> {
    let measure = |knot: usize| {
        let bound = |side: f32| (((knot as f32 + side) * knot_step) as usize).clamp(4, band.len().max(8) - 4);
        let (from, to) = (bound(-1.0), bound(1.0));
        let Some(ours) = band.get(from..to).filter(|ours| !ours.is_empty()) else { return (0.0, 0.0) };
        let product = |one: &[f32], other: &[f32]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
        let scale = (product(ours, ours) * product(&so_far[from - 3..to + 3], &so_far[from - 3..])).sqrt() + 1e-12;
        let agreement = |stray: isize| product(ours, &so_far[from.saturating_add_signed(stray)..]) / scale;
        let worth = |stray: isize| agreement(stray) - 0.04 * (stray * stray) as f32;
        let best = (-MOST_STRAY..=MOST_STRAY).max_by(|&one, &other| worth(one).total_cmp(&worth(other))).unwrap_or(0);
        (best as f32 + summit([-1, 0, 1].map(|side| agreement(best + side))), agreement(best).max(0.0).powi(4))
    };
    let measured: Vec<_> = (0..knots).map(measure).collect();
    let blend = |knot: usize| {
        let shares = measured
            .iter()
            .enumerate()
            .map(|(other, &(stray, trust))| (stray, trust * 0.25_f32.powi(knot.abs_diff(other).min(20) as i32)));
        let (sum, trust) = shares.fold((0.0, 0.0), |(sum, total), (stray, trust)| (sum + stray * trust, total + trust));
        sum / (trust + 0.01)
    };
    (0..knots).map(blend).collect()
}

/// Flattens the spectrum, so that the regular beat of the threads counts for no more than their differences, and keeps
/// of each frequency only as much as the two halves agree on.
fn whitened(halves: &[Vec<[f32; 2]>; 2]) -> (Vec<f32>, f32) {
    let (count, size) = (halves[0].len(), (halves[0].len() + 32).next_power_of_two());
    let fullest = halves.iter().flatten().map(|cell| cell[1]).fold(1e-3, f32::max);
    let [one, other] = halves.each_ref().map(|half| {
        let mut waves: Vec<_> =
            half.iter().map(|&cell| Planar::from(plain(cell)[0] * (cell[1] / fullest).max(0.0).sqrt())).collect();
        waves.resize(size, Planar::ZERO);
        transform_line(&mut waves);
        waves
    });
    let around = |at: usize, reach: usize| (at + size - reach..=at + size + reach).map(|at| at % size);
    let power: Vec<_> = (0..size)
        .map(|at| around(at, 3).map(|at| (one[at] + other[at]).norm_sqr()).sum::<f32>() / 7.0 + 1e-12)
        .collect();
    let agreement = |at: usize| {
        let parts = around(at, size / 32).map(|at| {
            [dot(one[at], other[at]), (one[at].norm_sqr() + other[at].norm_sqr()) / 2.0].map(|part| part / power[at])
        });
        let [shared, all] = parts.fold([0.0, 1e-6], |sum, part| [sum[0] + part[0], sum[1] + part[1]]);
        (shared / all).max(0.05)
    };
    let agreements: Vec<_> = (0..size).map(agreement).collect();
    let mut waves: Vec<_> =
        (0..size).map(|at| (one[at] + other[at]).conj() * (agreements[at] / power[at].sqrt())).collect();
    transform_line(&mut waves);
    (
        waves[..count].iter().map(|wave| wave.re).collect(),
        agreements[..size / 4].iter().sum::<f32>() / (size / 4) as f32,
    )
}
