//! How well two broken faces agree where they touch.

use nalgebra::Matrix3;

use super::meeting::{Faces, Touch};
use super::surfel::{Direction, Motion, trust};

/// Areas are measured within each of these gaps.
pub const GAPS: [f32; 5] = [0.1, 0.25, 0.6, 1.5, 6.0];
/// A gap of this much counts a quarter.
pub const CLOSE: f32 = 0.9;
const FAINTEST_BUMP: f32 = 0.04;

/// How alike two signals are.
#[derive(Clone, Copy, Debug, Default)]
pub struct Likeness {
    products: f32,
    squares: [f32; 2],
    weight: f32,
}

impl Likeness {
    pub fn add(&mut self, one: f32, other: f32, weight: f32) {
        self.products += weight * one * other;
        self.squares = [self.squares[0] + weight * one * one, self.squares[1] + weight * other * other];
        self.weight += weight;
    }

    /// From −1 to 1. Signals that are too faint to be told from noise give 0.
    pub fn correlation(&self) -> f32 {
        2.0 * self.products / (self.squares[0] + self.squares[1] + 2e-4 * self.weight + 1e-9)
    }

    /// The root mean square of the weaker signal.
    pub fn strength(&self) -> f32 {
        (self.squares[0].min(self.squares[1]) / (self.weight + 1e-9)).sqrt()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Contact {
    pub areas: [f32; GAPS.len()],
    /// This and those below weigh each place by how close it is.
    pub area: f32,
    pub rms_gap: f32,
    /// The mean coherence of the normals across the break.
    pub opposition: f32,
    /// The standard deviations of the contact's places, lengthwise and crosswise.
    pub extents: [f32; 2],
    /// How much its normals vary in those two directions, which is what stops the faces sliding.
    pub grip: [f32; 2],
    /// The two faces' bumps, in those two directions. Wear rounds the faces crosswise, and spares them lengthwise.
    pub relief: [Likeness; 2],
    /// The root mean square difference of the two faces' slopes, lengthwise.
    pub slope_error: f32,
    /// The share where a face has no relief at all, as a dressed or turned surface has none. Such faces fit many others.
    pub plain: f32,
}

pub fn closeness(touch: &Touch) -> f32 {
    touch.area * trust(touch.gap, CLOSE)
}

impl Contact {
    pub fn of(faces: Faces, touches: &[Touch], motion: &Motion) -> Self {
        let mut contact = Self::default();
        let (mut middle, mut normal) = (Direction::zeros(), Direction::zeros());
        for touch in touches {
            let weight = closeness(touch);
            for (area, gap) in contact.areas.iter_mut().zip(GAPS) {
                *area += if touch.gap.abs() < gap { touch.area } else { 0.0 };
            }
            contact.area += weight;
            contact.rms_gap += weight * touch.gap * touch.gap;
            contact.opposition += weight * touch.opposition;
            middle += touch.place.coords * weight;
            normal += touch.normal * weight;
        }
        if contact.area < 1e-3 {
            return contact;
        }
        let (middle, normal) = (middle / contact.area, normal / contact.area);
        let spread = |touch: &Touch| {
            (touch.place.coords - middle) * ((touch.place.coords - middle) * closeness(touch)).transpose()
        };
        let scatter: Matrix3<f32> = touches.iter().map(spread).sum::<Matrix3<f32>>() / contact.area;
        let lengthwise = main_axis(&scatter);
        let axes = [lengthwise, lengthwise.cross(&normal).try_normalize(0.0).unwrap_or_default()];
        for touch in touches {
            let (weight, [fixed, moving]) = (closeness(touch), [touch.fixed as usize, touch.moving as usize]);
            let bumps = [faces.fixed.bumps[fixed], -(motion * faces.moving.bumps[moving])];
            contact.plain += weight * trust(bumps[0].norm_squared().min(bumps[1].norm_squared()).sqrt(), FAINTEST_BUMP);
            for (way, axis) in axes.iter().enumerate() {
                contact.relief[way].add(bumps[0].dot(axis), bumps[1].dot(axis), weight);
                contact.grip[way] += weight * (touch.normal - normal).dot(axis).powi(2);
            }
            contact.slope_error +=
                weight * (2.0 * (faces.fixed.surfels[fixed].normal - touch.normal).dot(&lengthwise)).powi(2);
        }
        let root_mean = |sum: f32| (sum / contact.area).sqrt();
        Self {
            rms_gap: root_mean(contact.rms_gap),
            opposition: contact.opposition / contact.area,
            plain: contact.plain / contact.area,
            extents: axes.map(|axis| (scatter * axis).dot(&axis).max(0.0).sqrt()),
            grip: contact.grip.map(root_mean),
            slope_error: root_mean(contact.slope_error),
            ..contact
        }
    }
}

/// By power iteration.
fn main_axis(scatter: &Matrix3<f32>) -> Direction {
    let start = scatter.column(scatter.diagonal().imax()).into_owned();
    (0..5).fold(start, |axis, _| (scatter * axis).try_normalize(0.0).unwrap_or_default())
}
