//! Telling ribs from dyed stripes, which make the same peak in a spectrum.

use nalgebra::Vector3;
use selvedge_geometry::{median, spread};
use selvedge_imaging::{Picture, colour_at};

use crate::Patch;

/// Shadow alone shifts the primaries' shares of a colour by less than this.
const MOST_HUE_SHIFT: f32 = 0.03;
const MOST_PATCHES: usize = 64;

/// Whether the first system's threads differ in hue from the gaps between them.
pub fn are_stripes(patches: &[Patch], picture: &Picture) -> bool {
    let shift = |patch: &Patch| {
        let (local, threads) = (patch.systems.first()?, patch.threads(0));
        let hue = |spacings: f64| {
            let places =
                threads.iter().flat_map(|&[from, to]| (0..8).map(move |at| from.lerp(&to, f64::from(at) / 7.0)));
            let colours =
                places.filter_map(|place| colour_at(picture, place + local.across() * local.spacing_px * spacings));
            let sum: Vector3<f32> = colours.map(Vector3::from).sum();
            sum / (sum.sum() + 1.0)
        };
        Some((hue(0.0) - hue(0.5)).norm())
    };
    let mut shifts: Vec<_> = spread(patches.len(), MOST_PATCHES).filter_map(|at| shift(&patches[at])).collect();
    median(&mut shifts) > MOST_HUE_SHIFT
}
