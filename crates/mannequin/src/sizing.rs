//! How one body differs from the reference figure that `anatomy` draws.

use nalgebra::Point3;

use crate::{Build, Measurements};

/// Every figure is drawn in centimetres at this stature, and scaled last.
pub(crate) const STATURE: f64 = 170.0;
const CHIN: f64 = 148.0;
const SHOULDER: f64 = 139.0;
const CROTCH: f64 = 79.0;

/// Factors on the reference figure's parts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizing {
    pub build: Build,
    pub chest: f64,
    pub waist: f64,
    pub hips: f64,
    pub neck: f64,
    pub arm: f64,
    pub thigh: f64,
    pub shoulders: f64,
    pub head: f64,
    /// Hands and feet.
    pub extremities: f64,
    neck_length: f64,
    crotch_height: f64,
}

impl Sizing {
    pub const REFERENCE: Self = Self {
        build: Build::Woman,
        chest: 1.0,
        waist: 1.0,
        hips: 1.0,
        neck: 1.0,
        arm: 1.0,
        thigh: 1.0,
        shoulders: 1.0,
        head: 1.0,
        extremities: 1.0,
        neck_length: 1.0,
        crotch_height: CROTCH,
    };

    /// The proportions of a build and stature, before any girth is fitted.
    pub fn new(Measurements { build, stature_m, .. }: &Measurements) -> Self {
        // Short people, and young children above all, have nearly the heads of tall ones, and shorter legs.
        let tallness = stature_m / Measurements::of(*build).stature_m;
        Self {
            build: *build,
            head: build.pick([1.0, 1.0, 1.24]) / tallness.powf(0.6),
            extremities: build.pick([0.98, 1.06, 1.06]),
            neck_length: build.pick([1.08, 1.0, 0.95]),
            crotch_height: build.pick([CROTCH, 78.5, 76.5]) * tallness.powf(build.pick([0.1, 0.1, 0.3])),
            ..Self::REFERENCE
        }
    }

    /// The factors that set each of [`crate::measurements::FITTED`].
    pub fn fitted_mut(&mut self) -> [&mut f64; 7] {
        let Self { chest, waist, hips, neck, arm, thigh, shoulders, .. } = self;
        [chest, waist, hips, neck, arm, thigh, shoulders]
    }

    /// Where a height of the reference figure lies on this one.
    pub fn height(&self, y: f64) -> f64 {
        let chin = STATURE - (STATURE - CHIN) * self.head;
        let shoulder = chin - (CHIN - SHOULDER) * self.neck_length;
        let knots = [
            (0.0, 0.0),
            (CROTCH, self.crotch_height),
            (SHOULDER, shoulder),
            (CHIN, chin),
            (STATURE + 1.0, STATURE + self.head),
        ];
        interpolate(&knots, y)
    }

    pub fn on_axis(&self, y: f64, z: f64) -> Point3<f64> {
        Point3::new(0.0, self.height(y), z)
    }

    pub fn arm_length(&self) -> f64 {
        self.height(SHOULDER) / SHOULDER * self.build.pick([1.0, 1.02, 1.0])
    }
}

/// The broken line through `knots`, which are in order of their first number. It is level beyond its ends.
pub(crate) fn interpolate(knots: &[(f64, f64)], at: f64) -> f64 {
    let rise = |pair: &[(f64, f64)]| (pair[1].1 - pair[0].1) * ramp(pair[0].0, pair[1].0, at);
    knots[0].1 + knots.windows(2).map(rise).sum::<f64>()
}

/// 0 up to `from`, and 1 from `to` onwards.
pub(crate) fn ramp(from: f64, to: f64, at: f64) -> f64 {
    ((at - from) / (to - from)).clamp(0.0, 1.0)
}
