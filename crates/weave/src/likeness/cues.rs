//! The distance between two descriptions, cue by cue.

use super::Description;
use super::metric::Metric;
use crate::{Binding, TwillForm};

/// Counts that differ by this share add 1 to their distance. Hand weaving drifts by nearly as much within one cloth.
const COUNT_DEVIATION: f32 = 0.14;
/// The distance of equal counts, which are partly luck.
const SAME_COUNTS: f32 = 0.5;
/// Burial changes brightness by about a fifth, and redness and greenness by these shares of it.
const COLOUR_DEVIATIONS: [f32; 3] = [0.25, 0.12, 0.07];
const COLOUR_WEIGHT: f32 = 0.12;
const SPECTRA_WEIGHT: f32 = 0.5;
/// What a sure difference adds to the distance.
const OTHER_BINDING: f32 = 4.0;
const OTHER_SPIN: f32 = 1.5;
const OTHER_CONTEXT: f32 = 0.6;
const OTHER_DATE: f32 = 4.0;
/// The distance of two fragments of which nothing can be compared: too far to group.
const UNKNOWN: f32 = 5.0;

/// Each is `None` where one of the two descriptions is silent.
pub struct Cues {
    /// Whether both have a scale.
    pub is_scaled: bool,
    pub counts: Option<Counts>,
    /// From 0, the same, to 1.
    pub binding: Option<f32>,
    pub is_spun_alike: Option<bool>,
    pub texture: Option<f32>,
    pub colour: Option<f32>,
    pub spectra: Option<f32>,
    pub is_found_together: Option<bool>,
    pub is_coeval: Option<bool>,
    binding_trust: f32,
}

pub struct Counts {
    /// For each system of the first, the matching one of the second.
    pub pairs: [Option<usize>; 2],
    /// The largest logarithm of a ratio of spacings.
    pub gap: f32,
    pub distance: f32,
    trust: f32,
}

impl Cues {
    pub fn between(a: &Description, b: &Description, metric: &Metric) -> Self {
        // How many of the second's pixels make one of the first's.
        let zoom = a.px_per_m.zip(b.px_per_m).map(|(a, b)| b / a);
        let counts = counts(a, b, zoom.unwrap_or(1.0));
        let same_words = |a: &str, b: &str| {
            a.trim().chars().flat_map(char::to_lowercase).eq(b.trim().chars().flat_map(char::to_lowercase))
        };
        let [first, second] = [a, b].map(|each| each.context.as_deref().filter(|context| !context.trim().is_empty()));
        let overlap =
            |(a, b): ([i32; 2], [i32; 2])| a[0].min(a[1]).max(b[0].min(b[1])) <= a[0].max(a[1]).min(b[0].max(b[1]));
        Self {
            is_scaled: zoom.is_some(),
            counts,
            binding: a.binding.zip(b.binding).and_then(|(a, b)| binding_gap(a, b)),
            is_spun_alike: is_spun_alike(a, b),
            texture: metric.distance(&a.bands, &b.bands, zoom.unwrap_or(1.0)),
            colour: (!a.bands.is_empty() && !b.bands.is_empty()).then(|| colour(a.colour, b.colour)),
            spectra: a.spectra.as_ref().zip(b.spectra.as_ref()).and_then(|(a, b)| a.gap(b)).map(tempered),
            is_found_together: first.zip(second).map(|(a, b)| same_words(a, b)),
            is_coeval: a.years.zip(b.years).map(overlap),
            binding_trust: a.binding_trust.min(b.binding_trust),
        }
    }

    /// A weighted mean of what is measured, and a penalty for each plain difference.
    pub fn distance(&self) -> f32 {
        let counts = self.counts.as_ref().map(|counts| (counts.distance, counts.trust));
        // Where threads can be counted they say more than texture, which changes with the light.
        let texture_weight = 1.0 - 0.6 * counts.map_or(0.0, |counts| counts.1);
        let measured = [
            counts,
            self.texture.map(|gap| (gap, texture_weight)),
            self.colour.map(|gap| (gap, COLOUR_WEIGHT)),
            self.spectra.map(|gap| (gap, SPECTRA_WEIGHT)),
        ];
        let start = if counts.is_none() && self.texture.is_none() && self.spectra.is_none() {
            (UNKNOWN, 1.0)
        } else {
            (0.0, f32::MIN_POSITIVE)
        };
        let (sum, weights) = measured
            .iter()
            .flatten()
            .fold(start, |(sum, weights), (gap, weight)| (sum + gap * weight, weights + weight));
        let unless = |agrees: Option<bool>, penalty: f32| if agrees == Some(false) { penalty } else { 0.0 };
        sum / weights
            + OTHER_BINDING * self.binding.unwrap_or(0.0) * self.binding_trust
            + unless(self.is_spun_alike, OTHER_SPIN)
            + unless(self.is_found_together, OTHER_CONTEXT)
            + unless(self.is_coeval, OTHER_DATE)
    }
}

/// A squared deviation that grows only slowly beyond three, so that one odd trait cannot outvote the rest.
fn tempered(square: f32) -> f32 {
    square / (1.0 + square / 12.0).sqrt()
}

/// A fragment may lie either way round, so the systems are paired as fits best.
fn counts(a: &Description, b: &Description, zoom: f32) -> Option<Counts> {
    let paired = |turn: usize| {
        let both = [0, 1].map(|system| a.threads[system].zip(b.threads[system ^ turn]));
        let gaps = || both.iter().flatten().map(|(a, b)| (a.spacing_px * zoom / b.spacing_px).ln().abs().min(9.0));
        let count = gaps().count() as f32;
        (count > 0.0).then(|| Counts {
            pairs: [0, 1].map(|system| both[system].map(|_| system ^ turn)),
            gap: gaps().fold(0.0, f32::max),
            distance: SAME_COUNTS + gaps().map(|gap| tempered((gap / COUNT_DEVIATION).powi(2))).sum::<f32>() / count,

            trust: both.iter().flatten().map(|(a, b)| a.trust.min(b.trust)).sum::<f32>() / 2.0,
        })
    };
    (0..2).filter_map(paired).min_by(|a, b| a.distance.total_cmp(&b.distance))
}

fn binding_gap(a: Binding, b: Binding) -> Option<f32> {
    // A small piece of a diamond twill may hold no turn, and worn tapestry shows its warp.
    let family = |binding| match binding {
        Binding::Twill { over, under, .. } => Binding::twill(over, under, TwillForm::Plain),
        Binding::Tapestry => Binding::Tabby,
        other => other,
    };
    let gap = if a == b {
        0.0
    } else if family(a) == family(b) {
        0.1
    } else {
        1.0
    };
    (a != Binding::Other && b != Binding::Other).then_some(gap)
}

/// Unlike only if no way of pairing the systems makes the spins agree, and alike only if two known spins then meet.
fn is_spun_alike(a: &Description, b: &Description) -> Option<bool> {
    let [a, b] = [a, b].map(|each| each.threads.map(|threads| threads?.twist));
    let agrees = |turn: usize| {
        let known = (0..2).filter_map(|system| a[system].zip(b[system ^ turn]));
        known.map(|(a, b)| a == b).reduce(|one, other| one && other)
    };
    match [agrees(0), agrees(1)] {
        [Some(false), Some(false)] => Some(false),
        [Some(true), _] | [_, Some(true)] => Some(true),
        _ => None,
    }
}

fn colour(a: [f32; 3], b: [f32; 3]) -> f32 {
    let [a, b] = [a, b].map(|[light, red, green]| [(light + 8.0).ln(), red / (light + 8.0), green / (light + 8.0)]);
    (0..3).map(|at| tempered(((a[at] - b[at]) / COLOUR_DEVIATIONS[at]).powi(2) / 2.0)).sum::<f32>() / 3.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Twist::{S, Z};
    use crate::likeness::description::Threads;

    #[test]
    fn spins_agree_only_where_two_were_compared() {
        let spun = |twists: [_; 2]| Description {
            threads: twists.map(|twist| Some(Threads { spacing_px: 20.0, trust: 1.0, twist })),
            ..Default::default()
        };
        for (a, b, verdict) in [
            ([Some(Z), None], [Some(S), None], None),
            ([Some(Z), Some(S)], [None, None], None),
            ([Some(Z), None], [None, Some(Z)], Some(true)),
            ([Some(Z), Some(S)], [Some(S), Some(Z)], Some(true)),
            ([Some(Z), None], [Some(S), Some(S)], Some(false)),
            ([Some(Z), Some(S)], [Some(Z), Some(Z)], Some(false)),
        ] {
            assert_eq!(is_spun_alike(&spun(a), &spun(b)), verdict, "{a:?} and {b:?}");
        }
    }
}
