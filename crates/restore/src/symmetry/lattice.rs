//! The smallest steps by which the whole pattern repeats, from the peaks of its correlation with itself.

use nalgebra::Vector2;

use super::correlation::{Correlation, Peak};

/// So many of the best peaks, and as many of the shortest, are tried as steps.
const TRIED: usize = 10;
/// In pixels. A shorter step cannot be told from the grain of the picture.
const SHORTEST_STEP: f32 = 4.0;
/// A finer lattice is preferred while it keeps this share of the best one's agreement. One that is twice too fine
/// keeps about half.
const FINER_SHARE: f32 = 0.8;
/// A repeat is not claimed on less.
const LEAST_AGREEMENT: f32 = 0.25;
/// Nor is it claimed unless this share of the cloth is found again a step away. Two borders alone are no repeat.
const LEAST_OVERLAP: f32 = 0.2;
/// A step must agree this much better than some place on the way. Along a stripe, every place agrees.
const LEAST_DIP: f32 = 0.15;
/// The sine of the least angle between two steps.
const LEAST_SINE: f32 = 0.3;

/// In the correlation's pixels: one step for a band, or two for a field. Also gives their agreement.
pub fn steps(own: &Correlation, peaks: &[Peak]) -> Option<(Vec<Vector2<f32>>, f32)> {
    let best = peaks.iter().find(|peak| peak.shift.norm() >= SHORTEST_STEP)?.agreement;
    let is_usable = |peak: &&Peak| {
        peak.shift.norm() >= SHORTEST_STEP && (peak.shift.y, peak.shift.x) > (0.0, 0.0) && peak.agreement >= 0.5 * best
    };
    let mut tried: Vec<_> = peaks.iter().filter(is_usable).map(|peak| peak.shift).collect();
    let strongest = tried.len().min(TRIED);
    tried[strongest..].sort_by(|a, b| a.norm().total_cmp(&b.norm()));
    tried.truncate(2 * TRIED);
    tried.iter_mut().for_each(|step| *step = sharpened(own, *step));

    let pairs = tried.iter().enumerate().flat_map(|(at, &a)| tried[..at].iter().map(move |&b| [a, b]));
    let fields =
        pairs.filter(|[a, b]| a.perp(b).abs() >= LEAST_SINE * a.norm() * b.norm()).map(|pair| reduced(pair).to_vec());
    let field = finest(own, fields.collect(), |steps| steps[0].perp(&steps[1]).abs());
    let band = finest(own, tried.iter().map(|&step| vec![step]).collect(), |steps| steps[0].norm());
    field.or(band)
}

fn finest(
    own: &Correlation,
    lattices: Vec<Vec<Vector2<f32>>>,
    size: impl Fn(&[Vector2<f32>]) -> f32,
) -> Option<(Vec<Vector2<f32>>, f32)> {
    let dips =
        |step: &Vector2<f32>| (1..8).any(|eighth| own.at(step * eighth as f32 / 8.0).0 < own.at(*step).0 - LEAST_DIP);
    let whole = own.at(Vector2::zeros()).1;
    let is_borne_out = |(agreement, overlap)| agreement >= LEAST_AGREEMENT && overlap >= LEAST_OVERLAP * whole;
    let is_sound = |steps: &Vec<Vector2<f32>>| {
        steps.iter().any(dips) && steps.iter().all(|&step| step.norm() >= SHORTEST_STEP && is_borne_out(own.at(step)))
    };
    let mut judged: Vec<_> =
        lattices.into_iter().filter(is_sound).map(|steps| (mean_agreement(own, &steps), steps)).collect();
    let best = judged.iter().map(|one| one.0).fold(0.5 * LEAST_AGREEMENT, f32::max);
    judged.retain(|one| one.0 >= FINER_SHARE * best);
    let smallest = judged.iter().map(|one| size(&one.1)).fold(f32::INFINITY, f32::min);
    // The next size of the same pattern's lattice is twice as large, so these are all one lattice, differently measured.
    let (_, steps) =
        judged.into_iter().filter(|one| size(&one.1) < 1.3 * smallest).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let agreement = steps.iter().map(|&step| own.at(step).0).sum::<f32>() / steps.len() as f32;
    Some((steps, agreement))
}

/// Over all the lattice's points, each counting by how much cloth overlaps there.
fn mean_agreement(own: &Correlation, steps: &[Vector2<f32>]) -> f32 {
    let count = |step: &Vector2<f32>| (own.reach() / step.norm()) as i32;
    let (along, (rows, aside)) =
        (count(&steps[0]), steps.get(1).map_or((0, Vector2::zeros()), |step| (count(step), *step)));
    let points = (0..=rows).flat_map(|j| (-along..=along).map(move |i| (j, i))).filter(|&at| at > (0, 0));
    let values = points.map(|(j, i)| own.at(steps[0] * i as f32 + aside * j as f32));
    let (sum, weight) =
        values.fold((0.0, 0.0), |(sum, all), (agreement, overlap)| (sum + agreement * overlap, all + overlap));
    sum / weight.max(1.0)
}

/// A step is measured more closely by its far multiples.
fn sharpened(own: &Correlation, mut step: Vector2<f32>) -> Vector2<f32> {
    let least = 0.6 * own.at(step).0;
    for multiple in (1..8).map(|power| (1 << power) as f32) {
        let Some(peak) = own.peak_near(step * multiple).filter(|peak| peak.agreement >= least) else { break };
        step = peak.shift / multiple;
    }
    step
}

/// The two shortest steps that span the same lattice (Lagrange's reduction), each pointing right or down.
fn reduced([mut a, mut b]: [Vector2<f32>; 2]) -> [Vector2<f32>; 2] {
    loop {
        b -= a * (a.dot(&b) / a.norm_squared()).round();
        if b.norm() >= a.norm() {
            return [a, b].map(|step| step * step[step.iamax()].signum());
        }
        (a, b) = (b, a);
    }
}
