//! A band and roundels of dyed wool on linen, in the manner of a late antique tunic.

use std::f64::consts::TAU;

use nalgebra::{Point2, vector};

use crate::Colour;

const REPEAT_M: f64 = 0.32;
const LINEN: Colour = vector![208.0, 188.0, 150.0];
const PURPLE: Colour = vector![88.0, 48.0, 66.0];
const MADDER: Colour = vector![166.0, 70.0, 48.0];
const OCHRE: Colour = vector![200.0, 152.0, 70.0];

pub fn dye(place: &Point2<f64>) -> Colour {
    let place = Point2::new(place.x, place.y.rem_euclid(REPEAT_M));
    let from_band = place.y - 0.245;
    if from_band.abs() < 0.022 {
        let off_vine = (from_band - 0.011 * (TAU * place.x / 0.05).sin()).abs();
        let is_berry =
            vector![(place.x + 0.0375).rem_euclid(0.025) - 0.0125, 0.0].norm().hypot(off_vine - 0.017) < 0.004;
        return if off_vine < 0.002 {
            LINEN
        } else if is_berry {
            OCHRE
        } else {
            PURPLE
        };
    }
    if (0.027..0.031).contains(&from_band.abs()) || (0.018..0.024).contains(&place.y) {
        return MADDER;
    }
    let from_centre = vector![(place.x + 0.08).rem_euclid(0.16) - 0.08, place.y - 0.118];
    let (radius, angle) = (from_centre.norm(), from_centre.y.atan2(from_centre.x));
    match radius {
        _ if radius < 0.007 => OCHRE,
        _ if radius < 0.014 + 0.02 * (4.0 * angle).cos().abs() => MADDER,
        _ if radius < 0.040 => LINEN,
        _ if radius < 0.050 + 0.007 * (12.0 * angle).cos().abs() => PURPLE,
        _ => LINEN,
    }
}
