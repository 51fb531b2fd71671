//! CIELAB under D65, and the CIEDE2000 difference between two colours.

use nalgebra::{Vector3, matrix};

use crate::srgb;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lab {
    pub lightness: f64,
    pub a: f64,
    pub b: f64,
}

impl Lab {
    pub fn of(colour: [u8; 3]) -> Self {
        const KNEE: f64 = 6.0 / 29.0;
        let xyz_from_rgb = matrix![0.4124, 0.3576, 0.1805; 0.2126, 0.7152, 0.0722; 0.0193, 0.1192, 0.9505];
        let xyz = xyz_from_rgb * Vector3::from(colour.map(srgb::to_linear)).cast::<f64>();
        let curve =
            |share: f64| if share > KNEE.powi(3) { share.cbrt() } else { share / (3.0 * KNEE * KNEE) + 4.0 / 29.0 };
        let seen = xyz.component_div(&xyz_from_rgb.column_sum()).map(curve);
        Self { lightness: 116.0 * seen.y - 16.0, a: 500.0 * (seen.x - seen.y), b: 200.0 * (seen.y - seen.z) }
    }

    /// About 1 can just be seen side by side. The numbers are the standard's.
    pub fn difference(self, other: Self) -> f64 {
        let vividness = |chroma: f64| (chroma.powi(7) / (chroma.powi(7) + 25_f64.powi(7))).sqrt();
        let stretch = 1.5 - 0.5 * vividness(self.a.hypot(self.b).midpoint(other.a.hypot(other.b)));
        let polar = |one: Self| ((stretch * one.a).hypot(one.b), one.b.atan2(stretch * one.a).to_degrees());
        let ((chroma_1, hue_1), (chroma_2, hue_2)) = (polar(self), polar(other));
        // Beside a grey the hue term is nought, so the grey's own hue does not matter.
        let turn = (hue_2 - hue_1 + 180.0).rem_euclid(360.0) - 180.0;
        let (hue, chroma) = ((hue_1 + turn / 2.0).rem_euclid(360.0), chroma_1.midpoint(chroma_2));
        let cos = |degrees: f64| degrees.to_radians().cos();
        let by_hue = 1.0 - 0.17 * cos(hue - 30.0) + 0.24 * cos(2.0 * hue) + 0.32 * cos(3.0 * hue + 6.0)
            - 0.2 * cos(4.0 * hue - 63.0);
        let off_middle = (self.lightness.midpoint(other.lightness) - 50.0).powi(2);

        let in_lightness = (other.lightness - self.lightness) / (1.0 + 0.015 * off_middle / (20.0 + off_middle).sqrt());
        let in_chroma = (chroma_2 - chroma_1) / (1.0 + 0.045 * chroma);
        let in_hue =
            2.0 * (chroma_1 * chroma_2).sqrt() * (turn / 2.0).to_radians().sin() / (1.0 + 0.015 * chroma * by_hue);
        let among_blues =
            -2.0 * vividness(chroma) * (60.0 * (-((hue - 275.0) / 25.0).powi(2)).exp()).to_radians().sin();
        (in_lightness.powi(2) + in_chroma.powi(2) + in_hue.powi(2) + among_blues * in_chroma * in_hue).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Pairs from the test data of Sharma, Wu and Dalal (2005).
    #[test]
    fn published_differences_come_out_either_way_round() {
        let lab = |[lightness, a, b]: [f64; 3]| Lab { lightness, a, b };
        for (one, other, published) in [
            ([50.0, 2.6772, -79.7751], [50.0, 0.0, -82.7485], 2.0425),
            ([50.0, 0.0, 0.0], [50.0, -1.0, 2.0], 2.3669),
            ([50.0, 2.5, 0.0], [73.0, 25.0, -18.0], 27.1492),
            ([60.2574, -34.0099, 36.2677], [60.4626, -34.1751, 39.4387], 1.2644),
        ] {
            let both = [lab(one).difference(lab(other)), lab(other).difference(lab(one))];
            assert!(both.iter().all(|found| (found - published).abs() < 1e-4), "{both:?}");
        }
        assert!(Lab::of([255; 3]).difference(lab([100.0, 0.0, 0.0])) < 1e-4);
    }
}
