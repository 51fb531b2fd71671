//! Vine stripes and rosettes of dyed wool on linen, in the manner of a late antique tunic.

use std::f64::consts::TAU;

use nalgebra::{Point2, vector};

use crate::Colour;

/// Along the stripes, and across them. Several fit on a fragment, so that the repeat can be found.
const REPEAT_M: [f64; 2] = [0.06, 0.09];
const LINEN: Colour = vector![205.0, 180.0, 138.0];
const PURPLE: Colour = vector![88.0, 48.0, 66.0];
const MADDER: Colour = vector![166.0, 70.0, 48.0];
const OCHRE: Colour = vector![206.0, 150.0, 60.0];

pub fn dye(place: &Point2<f64>) -> Colour {
    let centred = |at: f64, repeat: f64| (at + repeat / 2.0).rem_euclid(repeat) - repeat / 2.0;
    let from_stripe = centred(place.y, REPEAT_M[1]);
    if from_stripe.abs() < 0.013 {
        let off_vine = (from_stripe - 0.006 * (TAU * place.x / REPEAT_M[0]).sin()).abs();
        let is_berry = centred(place.x - REPEAT_M[0] / 4.0, REPEAT_M[0] / 2.0).hypot(off_vine - 0.0105) < 0.0035;
        return match off_vine {
            ..0.0014 => LINEN,
            _ if is_berry => OCHRE,
            _ => PURPLE,
        };
    }
    if (0.016..0.019).contains(&from_stripe.abs()) {
        return MADDER;
    }
    let from_centre = vector![centred(place.x, REPEAT_M[0]), centred(place.y + REPEAT_M[1] / 2.0, REPEAT_M[1])];
    let (radius, angle) = (from_centre.norm(), from_centre.y.atan2(from_centre.x));
    match radius {
        ..0.004 => OCHRE,
        ..0.007 => PURPLE,
        _ if radius < 0.009 + 0.011 * (4.0 * angle).cos().abs() => MADDER,
        _ if REPEAT_M[0] / 2.0 - from_centre.x.abs() + from_centre.y.abs() / 2.0 < 0.005 => PURPLE,
        _ => LINEN,
    }
}
