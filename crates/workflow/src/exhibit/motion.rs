//! The two animations: what moves when.

use std::ops::Range;

use nalgebra::Vector3;
use selvedge_formats::scan::show::{Animation, Part, Property, Track};

use super::shapes::{NAMES, STAGES};

const TOGETHER_S: f32 = 7.0;
/// The first fragment sets off at the start of this, and the last at its end.
const SETTING_OFF_S: Range<f32> = 1.0..4.0;
const FLIGHT_S: f32 = 2.5;

const SEWING_S: f32 = 8.0;
const ARRANGING_S: Range<f32> = 1.5..5.0;
const HANGING_S: Range<f32> = 5.3..7.5;
/// The mannequin and the loose fragments would stand in the flat pattern, so they appear once it has folded.
const APPEARING_S: Range<f32> = 4.4..5.4;
/// Not zero, which would leave a viewer with a matrix that it cannot invert.
const UNSEEN_SCALE: f32 = 0.001;

/// From 0 before the span to 1 after it, starting and stopping gently.
fn eased(second: f32, span: Range<f32>) -> f32 {
    let share = ((second - span.start) / (span.end - span.start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The laid fragments settle on the garment one after another. `loose` are parts of assemblies, each with where it
/// starts from.
pub(super) fn coming_together(parts: &[Part], loose: &[(usize, Vector3<f64>)]) -> Option<Animation> {
    let laid: Vec<_> = (0..parts.len()).filter(|&part| parts[part].shape_names.len() == NAMES.len()).collect();
    let apart = |turn: usize, count: usize, second: f32| {
        let start = SETTING_OFF_S.start + (SETTING_OFF_S.end - SETTING_OFF_S.start) * turn as f32 / count.max(2) as f32;
        1.0 - eased(second, start..start + FLIGHT_S)
    };
    let settling = laid.iter().enumerate().map(|(turn, &part)| {
        let weights = |second| [0.0; STAGES].into_iter().chain([apart(turn, laid.len(), second)]).collect();
        Track::sampled(part, Property::Weights, TOGETHER_S, weights)
    });
    let joining = loose.iter().enumerate().map(|(turn, &(part, start))| {
        let shift = |second| (start.cast::<f32>() * apart(turn, loose.len(), second)).as_slice().to_vec();
        Track::sampled(part, Property::Translation, TOGETHER_S, shift)
    });
    let tracks: Vec<_> = settling.chain(joining).collect();
    (!tracks.is_empty()).then(|| Animation { name: "The fragments come together".into(), tracks })
}

pub(super) fn sewing(parts: &[Part]) -> Option<Animation> {
    let track = |(index, part): (usize, &Part)| match part.shape_names.len() {
        0 => Track::sampled(index, Property::Scale, SEWING_S, |second| {
            vec![eased(second, APPEARING_S).max(UNSEEN_SCALE); 3]
        }),
        shapes => Track::sampled(index, Property::Weights, SEWING_S, |second| {
            // It counts the stages, and the worn garment is the one after the last.
            let stage = (STAGES - 1) as f32 * eased(second, ARRANGING_S) + eased(second, HANGING_S);
            let weight =
                |shape: usize| if shape < STAGES { (1.0 - (stage - shape as f32).abs()).max(0.0) } else { 0.0 };
            (0..shapes).map(weight).collect()
        }),
    };
    let tracks = parts.iter().enumerate().map(track).collect();
    parts
        .iter()
        .any(|part| !part.shape_names.is_empty())
        .then(|| Animation { name: "From pattern to garment".into(), tracks })
}
