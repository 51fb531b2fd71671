//! The width of threads, and the slant of their fibres.

use nalgebra::{Point2, Vector2};
use selvedge_geometry::median;

use crate::lattice::Local;
use crate::plane::mean;
use crate::pyramid::Pyramid;
use crate::{Spin, Twist};

/// Below this spacing, a gap's width is that of the lens's blur.
const LEAST_SPACING_FOR_DIAMETER_PX: f32 = 8.0;
/// Below this, fibres do not show.
const LEAST_SPACING_FOR_SPIN_PX: f32 = 16.0;
const SAMPLES_A_THREAD: usize = 24;
/// No fewer single readings make a measurement.
const LEAST_READINGS: usize = 12;
/// Fibres run one way where so much of the slope lies across it.
const LEAST_COHERENCE: f32 = 0.25;
/// A spin is named where this share of the crossings slant the same way, and by this much.
const LEAST_UNANIMITY: f32 = 0.75;
const LEAST_SLANT_DEG: f32 = 6.0;

/// The crossings about a patch's centre, moved on by a share of the step to the next.
fn crossings(local: &Local, shift: Vector2<f32>) -> impl Iterator<Item = Point2<f32>> {
    let (steps, first) = (local.lattice.steps_px(), Vector2::from(local.phases) + shift);
    let place = move |at: Vector2<f32>| local.centre_px + steps[0] * at.x + steps[1] * at.y;
    (0..25).map(move |at| place(first + Vector2::new(at % 5 - 2, at / 5 - 2).cast()))
}

/// The median width at half the depth of the gaps on either side, read between the threads of the other system.
pub fn diameter_px(system: usize, places: &[Local], tones: &Pyramid) -> Option<f64> {
    let mut widths = vec![];
    for local in places.iter().filter(|local| local.lattice.spacing_px(system) >= LEAST_SPACING_FOR_DIAMETER_PX) {
        let (steps, spacing_px) = (local.lattice.steps_px(), local.lattice.spacing_px(system));
        let steps = [steps[system], steps[1 - system]].map(|step| step / SAMPLES_A_THREAD as f32);
        for place in crossings(local, Vector2::ith(1 - system, 0.5)) {
            let strip = tones.resampled(place, steps, [3 * SAMPLES_A_THREAD / 2 + 1, 5]);
            let profile: Vec<f32> = (0..strip.width).map(|x| (0..5).map(|y| strip.row(y)[x].exp()).sum()).collect();
            widths.extend(width(&profile).map(|samples| samples * spacing_px / SAMPLES_A_THREAD as f32));
        }
    }
    (widths.len() >= LEAST_READINGS).then(|| median(&mut widths).into())
}

/// Of the ridge in the middle of a profile. `None` unless there is a gap on each side.
fn width(profile: &[f32]) -> Option<f32> {
    let middle = profile.len() / 2;
    let crest = mean(profile[middle - 4..=middle + 4].iter().copied());
    let reach = |flank: Vec<f32>| {
        let (gap, floor) = flank.iter().copied().enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let half = (crest + floor) / 2.0;
        let inside = flank[..gap].iter().rposition(|&tone| tone > half)?;
        let is_gap = gap + 1 < flank.len() && floor < 0.93 * crest;
        is_gap.then(|| inside as f32 + (flank[inside] - half) / (flank[inside] - flank[inside + 1]))
    };
    let both = reach(profile[middle..].to_vec())? + reach(profile[..=middle].iter().rev().copied().collect())?;
    Some(both).filter(|_| !profile.iter().any(|tone| tone.is_nan()))
}

/// The fibres at a crossing are taken to belong to the system that runs nearer to them.
pub fn spins(places: &[Local], tones: &Pyramid) -> [Option<Spin>; 2] {
    let mut slants = [vec![], vec![]];
    for local in places {
        let spacing_px = local.lattice.spacing_px(0).min(local.lattice.spacing_px(1));
        if spacing_px < LEAST_SPACING_FOR_SPIN_PX {
            continue;
        }
        for slope in crossings(local, Vector2::zeros()).filter_map(|place| across_fibres(place, spacing_px, tones)) {
            let [first, second] =
                local.lattice.0.map(|wave| (wave.perp(&slope) / wave.dot(&slope)).atan().to_degrees());
            if first.abs() < second.abs() { slants[0].push(first) } else { slants[1].push(second) }
        }
    }
    slants.map(|mut slants| {
        let slant = median(&mut slants);
        let unanimity = mean(slants.iter().map(|other| f32::from(other * slant > 0.0)));
        let is_clear = slants.len() >= LEAST_READINGS && unanimity >= LEAST_UNANIMITY && slant.abs() >= LEAST_SLANT_DEG;
        // With y down, a positive turn is clockwise.
        is_clear.then(|| Spin { twist: if slant > 0.0 { Twist::Z } else { Twist::S }, angle_deg: slant.abs().into() })
    })
}

/// The direction in which the finest detail changes most, on the crown of a thread.
fn across_fibres(place: Point2<f32>, spacing_px: f32, tones: &Pyramid) -> Option<Vector2<f32>> {
    let step_px = (spacing_px / 40.0).max(1.0);
    let radius = (0.28 * spacing_px / step_px) as usize;
    let side = 2 * radius + 7;
    let detail = tones.resampled(place, [Vector2::x() * step_px, Vector2::y() * step_px], [side; 2]).detail(1.2);
    let [across, down] = detail.slopes();
    let (mut doubled, mut power) = (Vector2::<f32>::zeros(), 0.0);
    for (at, (x, y)) in across.values.iter().zip(&down.values).enumerate() {
        if (at % side).abs_diff(side / 2).pow(2) + (at / side).abs_diff(side / 2).pow(2) <= radius * radius {
            doubled += Vector2::new(x * x - y * y, 2.0 * x * y);
            power += x * x + y * y;
        }
    }
    let (sin, cos) = (doubled.y.atan2(doubled.x) / 2.0).sin_cos();
    (doubled.norm() > LEAST_COHERENCE * power).then(|| Vector2::new(cos, sin))
}
