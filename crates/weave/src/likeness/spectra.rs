//! How far apart two fragments' spectra are.

/// Below this wavelength spectra show dyes, and above it fibres. Each is compared by itself, or dyes would drown fibres.
const FIBRES_FROM_NM: u16 = 1000;
/// Fewer steps in common say nothing.
const FEWEST_STEPS: usize = 6;
/// A rise of this much, in logarithms over one step, is within what cameras and burial do to a featureless spectrum.
const SLIGHT_RISE: f32 = 0.015;
/// Two pieces of one cloth differ by about this share of what there is to differ in: dips a third deeper.
const USUAL_SHARE: f32 = 0.04;
/// The gap of equal spectra, since many cloths share a fibre and a dye.
const SAME_SPECTRA: f32 = 0.4;

#[derive(Clone, Debug, PartialEq)]
pub struct Spectra {
    /// For the ground and the pattern: rising wavelengths in nanometres, each with the rise of the spectrum's logarithm there.
    pub signatures: Vec<Vec<(u16, f32)>>,
    /// Otherwise they hold the lamp and the sensor too, and can be compared only with others that do.
    pub is_reflectance: bool,
}

impl Spectra {
    /// Of the two signatures that agree best, since a fragment may hold only a part of the pattern.
    pub(super) fn gap(&self, other: &Self) -> Option<f32> {
        let pairs = self.signatures.iter().flat_map(|a| other.signatures.iter().map(move |b| (a, b)));
        let gaps =
            pairs.filter_map(|(a, b)| [false, true].into_iter().filter_map(|part| share(a, b, part)).reduce(f32::max));
        let least = gaps.reduce(f32::min).filter(|_| self.is_reflectance == other.is_reflectance)?;
        Some(SAME_SPECTRA + least / USUAL_SHARE)
    }
}

/// From 0 for the same features to 1 for unrelated ones. A steady slope, as browning gives, does not count.
fn share(a: &[(u16, f32)], b: &[(u16, f32)], of_fibres: bool) -> Option<f32> {
    let part = a.iter().filter(|(nm, _)| (*nm >= FIBRES_FROM_NM) == of_fibres);
    let both: Vec<_> = part.filter_map(|(nm, a)| Some((*a, b[b.binary_search_by_key(nm, |b| b.0).ok()?].1))).collect();
    let variance = |value: fn(&(f32, f32)) -> f32| {
        let mean = crate::plane::mean(both.iter().map(value));
        crate::plane::mean(both.iter().map(|pair| (value(pair) - mean).powi(2)))
    };
    let all = variance(|pair| pair.0) + variance(|pair| pair.1) + 2.0 * SLIGHT_RISE.powi(2);
    (both.len() >= FEWEST_STEPS).then(|| variance(|(a, b)| a - b) / all)
}
