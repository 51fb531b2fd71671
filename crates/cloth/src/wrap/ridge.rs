//! The line that a garment hangs from, seen from the front: over the shoulders and along the top of each arm.

use std::f64::consts::FRAC_PI_2;

use nalgebra::{Point2, Vector2};

use super::form::Form;
use super::{smoothstep, span};

/// The neck is measured this far above its base, clear of the shoulders' slope.
const NECK_BAND_M: [f64; 2] = [0.015, 0.03];

pub(super) struct Ridge {
    /// On the body's midline.
    pub peak: Point2<f64>,
    /// Left, then right: where it turns down the arm, as (distance from the midline, height).
    shoulders: [Point2<f64>; 2],
    /// How far each arm points below the level.
    droops: [f64; 2],
    /// Its half width, and its back and front.
    neck: Option<(f64, [f64; 2])>,
}

impl Ridge {
    pub fn new(form: &Form, clearance: f64) -> Self {
        let (skeleton, middle) = (&form.skeleton, form.skeleton.neck.x);
        let outward = |point: &nalgebra::Point3<f64>| Point2::new((point.x - middle).abs(), point.y);
        let droops = [0, 1].map(|side| {
            let along = outward(&skeleton.wrists[side]) - outward(&skeleton.shoulders[side]);
            (-along.y).atan2(along.x).min(0.9 * FRAC_PI_2)
        });
        let shoulders = [0, 1].map(|side| {
            let (joint, up) =
                (outward(&skeleton.shoulders[side]), Vector2::new(droops[side].sin(), droops[side].cos()));
            let thickness = form.arms[side].iter().map(|point| (outward(point) - joint).dot(&up)).fold(0.0, f64::max);
            joint + (thickness + clearance) * up
        });

        let band =
            form.trunk.iter().filter(|point| (NECK_BAND_M[0]..NECK_BAND_M[1]).contains(&(point.y - skeleton.neck.y)));
        let [back, front] = span(band.clone().map(|point| point.z));
        let width = band.map(|point| outward(point).x).reduce(f64::max);
        let neck = width.map(|width| (width + 2.0 * clearance, [back - clearance, front + clearance]));

        let slopes = form.skin().filter(|point| point.y < skeleton.neck.y + NECK_BAND_M[0]).filter_map(|point| {
            let (shoulder, point) = (shoulders[usize::from(point.x < middle)], outward(point));
            let is_on_slope = neck.is_none_or(|(width, _)| point.x > width) && point.x < 0.7 * shoulder.x;
            is_on_slope.then(|| shoulder.y + (point.y + clearance - shoulder.y) / (1.0 - point.x / shoulder.x))
        });
        let height = slopes.fold(shoulders[0].y.max(shoulders[1].y), f64::max);
        Self { peak: Point2::new(middle, height), shoulders, droops, neck }
    }

    /// How far from the midline the ridge turns down an arm.
    pub fn shoulder_at(&self, side: usize) -> f64 {
        self.shoulders[side].x
    }

    /// The ridge's height `across` from the midline, if the arms were held out.
    fn height(&self, across: f64) -> f64 {
        let shoulder = self.shoulders[usize::from(across < 0.0)];
        shoulder.y + (self.peak.y - shoulder.y) * (1.0 - across.abs() / shoulder.x).max(0.0)
    }

    /// The height of cloth on the trunk. Cloth that lies more along an arm than down the side counts as on the ridge.
    pub fn level(&self, across: f64, down: f64) -> f64 {
        let angle = down.atan2(across.abs() - self.shoulders[usize::from(across < 0.0)].x);
        self.height(across) - down * smoothstep(3.0 * angle / FRAC_PI_2 - 1.0)
    }

    /// Where cloth goes that is `across` from the midline and `down` from the ridge when it lies flat.
    ///
    /// Beyond the shoulder it closes like a fan, which keeps its order. The fan is tightest in the middle, at the
    /// armpit, so that sleeve and side keep their width.
    pub fn hang(&self, across: f64, down: f64) -> Point2<f64> {
        let side = usize::from(across < 0.0);
        let (shoulder, droop) = (self.shoulders[side], self.droops[side]);
        let beyond = across.abs() - shoulder.x;
        if beyond <= 0.0 {
            return Point2::new(self.peak.x + across, self.height(across) - down);
        }
        let (angle, reach) = (down.atan2(beyond), down.hypot(beyond));
        let share = (angle / FRAC_PI_2).max(0.0);
        // An arm that hangs lower leaves no room to be so choosy.
        let evenness = smoothstep(3.0 * droop / FRAC_PI_2 - 1.5);
        let angle = angle + droop * (1.0 - evenness * share - (1.0 - evenness) * smoothstep(share));
        Point2::new(
            self.peak.x + across.signum() * (shoulder.x + reach * angle.cos()),
            shoulder.y - reach * angle.sin(),
        )
    }

    /// The z that cloth on the ridge must keep to, to go in front of the neck or behind it.
    pub fn round_the_neck(&self, across: f64, z: f64, in_front: bool) -> f64 {
        let Some((width, [back, front])) = self.neck.filter(|(width, _)| across.abs() < *width) else { return z };
        let (middle, depth) = ((back + front) / 2.0, (front - back) / 2.0 * (1.0 - (across / width).powi(2)).sqrt());
        if in_front { z.max(middle + depth) } else { z.min(middle - depth) }
    }
}
