//! What two surfels of one scan look like together, whatever the scan's pose.

use std::f32::consts::{FRAC_PI_4, TAU};

use nalgebra::{Isometry3, Matrix3, Point3, Rotation3, UnitQuaternion, Vector3};
use selvedge_geometry::{median, spread};

use crate::level::{Level, Surfel};

/// Surfels pair up from this far apart, in cells, where their direction is sure, to where few pairs would lie within
/// an overlap.
const SPAN_IN_CELLS: std::ops::Range<f32> = 2.0..10.0;
/// Each of a pair's three measures falls in one of this many bins either side of zero.
const BINS_EACH_WAY: i32 = 7;
const BINS: usize = 2 * BINS_EACH_WAY as usize + 1;
pub const KEYS: usize = SPAN_IN_CELLS.end as usize * BINS * BINS * BINS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Shape,
    Colour,
}

/// A surfel that pairs are measured from.
pub struct Anchor<'a> {
    place: Point3<f32>,
    surfel: &'a Surfel,
    /// Its rows are two tangents and the normal.
    axes: Matrix3<f32>,
}

/// The surfels that are full enough to have a sure normal.
pub fn is_anchor(surfel: &Surfel) -> bool {
    surfel.weight > 0.55
}

impl<'a> Anchor<'a> {
    pub fn new(level: &'a Level, index: usize) -> Self {
        let surfel = &level.surfels[index];
        let tangent = surfel.normal.cross(&Vector3::ith(surfel.normal.iamin(), 1.0)).normalize();
        let axes = Matrix3::from_columns(&[tangent, surfel.normal.cross(&tangent), surfel.normal]).transpose();
        Self { place: level.cells[index].centre, surfel, axes }
    }

    pub fn all(level: &'a Level) -> Vec<Self> {
        (0..level.surfels.len()).filter(|&at| is_anchor(&level.surfels[at])).map(|at| Self::new(level, at)).collect()
    }

    pub fn scan_from_anchor(&self) -> Isometry3<f64> {
        let rotation = UnitQuaternion::from(Rotation3::from_matrix_unchecked(self.axes.transpose().cast::<f64>()));
        Isometry3::from_parts(self.place.coords.cast().into(), UnitQuaternion::new_normalize(*rotation))
    }

    pub fn for_each_pair(&self, level: &Level, cue: Cue, mut visit: impl FnMut(Feature)) {
        let per_cell = level.cell_size.recip();
        level.grid.around(&self.place, SPAN_IN_CELLS.end, |index| {
            let (offset, other) = ((level.cells[index].centre - self.place) * per_cell, &level.surfels[index]);
            let squared = offset.norm_squared();
            if !((squared < SPAN_IN_CELLS.end.powi(2)) & (squared > SPAN_IN_CELLS.start.powi(2)) & is_anchor(other)) {
                return;
            }
            let (length, normal) = (squared.sqrt(), &self.surfel.normal);
            let along = offset * length.recip();
            let across = normal.cross(&along);
            let measures = match cue {
                Cue::Shape => {
                    let (rise, turned) = (normal.dot(&along), other.normal * other.normal.dot(normal).signum());
                    // On a sphere the two normals lean equally, so their sum says what the first does not.
                    [rise, rise + turned.dot(&along), turned.dot(&across)]
                }
                Cue::Colour => {
                    [other.tone - self.surfel.tone, other.tone_slope.dot(&along), other.tone_slope.dot(&across)]
                }
            };
            let local = self.axes * offset;
            visit(Feature { length, measures, bearing: bearing(local.x, local.y) });
        });
    }
}

/// The angle of (x, y) in 256ths of a turn, to within a quarter of a degree before rounding.
fn bearing(x: f32, y: f32) -> u8 {
    let ratio = (y.abs() - x.abs()) / (y.abs() + x.abs() + f32::MIN_POSITIVE);
    let in_quadrant = FRAC_PI_4 + ratio * (FRAC_PI_4 + 0.273 * (1.0 - ratio.abs()));
    let angle = (2.0 * FRAC_PI_4 - (2.0 * FRAC_PI_4 - in_quadrant) * x.signum()) * y.signum();
    (angle * (256.0 / TAU) + 256.5) as i32 as u8
}

#[derive(Clone, Copy)]
pub struct Feature {
    length: f32,
    measures: [f32; 3],
    /// The second surfel's direction round the anchor's normal, in 256ths of a turn.
    pub bearing: u8,
}

impl Feature {
    /// As it would be measured had the anchor's normal the other sign.
    pub fn turned_over(&self, cue: Cue) -> Self {
        let [first, second, third] = self.measures;
        let measures = if cue == Cue::Shape { [-first, -second, third] } else { [first, second, -third] };
        Self { length: self.length, measures, bearing: self.bearing.wrapping_neg() }
    }
}

/// Sorts features into bins whose width follows the scan, so that faint wrinkles are told apart as bold forms are.
pub struct Binning {
    bins_per_unit: [f32; 3],
    outermost: f32,
}

impl Binning {
    pub fn suiting(level: &Level, anchors: &[Anchor], cue: Cue) -> Self {
        let mut sizes = [const { Vec::new() }; 3];
        for index in spread(anchors.len(), 16) {
            anchors[index].for_each_pair(level, cue, |feature| {
                sizes.iter_mut().zip(feature.measures).for_each(|(sizes, measure)| sizes.push(measure.abs()));
            });
        }
        let width = |usual: f32| match cue {
            Cue::Shape => (0.7 * usual).clamp(0.003, 0.13),
            Cue::Colour => (1.3 * usual).max(0.004),
        };
        let outermost = if cue == Cue::Shape { BINS_EACH_WAY as f32 } else { 2.0 };
        Self { bins_per_unit: sizes.map(|mut sizes| width(median(&mut sizes)).recip()), outermost }
    }

    pub fn key(&self, feature: &Feature) -> u16 {
        let ring = (feature.length as i32).min(SPAN_IN_CELLS.end as i32 - 1);
        (0..3).fold(ring, |key, index| {
            let bin = (feature.measures[index] * self.bins_per_unit[index]).clamp(-self.outermost, self.outermost);
            key * BINS as i32 + (bin + BINS_EACH_WAY as f32 + 0.5) as i32
        }) as u16
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bearings_go_round_with_the_angle() {
        for step in 0..=255_u8 {
            let (sine, cosine) = (f32::from(step) * TAU / 256.0).sin_cos();
            assert_eq!(bearing(3.0 * cosine, 3.0 * sine), step);
        }
    }
}
