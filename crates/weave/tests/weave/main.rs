//! Cloth from the sample loom, whose every thread is known, and drawings of what is not cloth.
#![allow(clippy::unwrap_used)]

mod comparing;
mod grouping;
mod measuring;
mod refusing;

use selvedge_geometry::Progress;
use selvedge_imaging::Picture;
use selvedge_sample::{self as sample, ClothOptions, Decoration, Swatch};
use selvedge_weave::{Description, Weave, measure};

/// A square of plain cloth. The weft runs at `turn_deg`.
fn woven(weave: sample::Weave, px_per_cm: f64, side: u32, turn_deg: f64, seed: u64) -> Picture {
    let cloth = ClothOptions { weave: Some(weave), decoration: Decoration::Plain, ..Default::default() };
    sample::swatch(&cloth, &Swatch { seed, width: side, height: side, px_per_cm, turn_deg, ..Default::default() })
        .unwrap()
}

fn measured(picture: &Picture) -> Weave {
    measure(picture, None, &Progress::default()).unwrap()
}

/// All in one dye, and each turn a little further round.
fn described(binding: sample::Binding, threads_per_cm: f64, px_per_cm: f64, turn: u32) -> Description {
    let side = (3.2 * px_per_cm) as u32;
    let picture = woven(sample::Weave::of(binding, threads_per_cm), px_per_cm, side, 29.0 * f64::from(turn), 1);
    Description::of(&picture, None, &measured(&picture), Some(100.0 * px_per_cm))
}

fn grey(side: u32, tone: impl Fn(f64, f64) -> f64) -> Picture {
    Picture::from_fn(side, side, |x, y| [tone(x.into(), y.into()) as u8; 3].into())
}
