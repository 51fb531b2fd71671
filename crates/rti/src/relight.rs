//! Pictures of a surface under a light that was never there.

use std::sync::LazyLock;

use nalgebra::Vector3;
use selvedge_imaging::{Frame, Picture, drawn, size_within, srgb};

use crate::Surface;

/// A reduced picture's pixel is the mean of at most this many of the surface's, each way.
const MOST_TAPS: u32 = 3;
/// Keeps the side away from the light from going black.
const FILL_LIGHT: f32 = 0.04;
/// A low light is made stronger, up to this sine of its elevation, so that level cloth stays about as bright.
const LOWEST_MADE_UP: f32 = 0.4;
const PLASTER: f32 = 0.35;
const SHININESS: i32 = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Where it comes from, anticlockwise from the picture's right: 90 is the top.
    pub azimuth_deg: f32,
    /// 90 is at the camera.
    pub elevation_deg: f32,
}

impl Light {
    pub const OVERHEAD: Self = Self { azimuth_deg: 0.0, elevation_deg: 90.0 };

    pub fn direction(self) -> Vector3<f32> {
        let [(y, x), (z, level)] = [self.azimuth_deg, self.elevation_deg].map(|angle| angle.to_radians().sin_cos());
        Vector3::new(x * level, y * level, z)
    }
}

/// From the top left, as drawings are lit.
impl Default for Light {
    fn default() -> Self {
        Self { azimuth_deg: 135.0, elevation_deg: 30.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shading {
    Albedo,
    /// Each of x, y and z as `(n + 1) × 127.5`, and black where there is none.
    Normals,
    Relit(Light),
    /// Grey and glossy, so that the shape is seen without the colour (Malzbender's specular enhancement).
    Relief(Light),
}

pub(crate) fn to_byte(light: f32) -> u8 {
    const STEPS: usize = 1 << 13;
    static BYTES: LazyLock<Vec<u8>> =
        LazyLock::new(|| (0..=STEPS).map(|step| srgb::from_linear(step as f32 / STEPS as f32)).collect());
    BYTES[((light * STEPS as f32 + 0.5) as usize).min(STEPS)]
}

impl Surface {
    pub fn whole(&self) -> Frame {
        Frame { left: 0, top: 0, width: self.size().0, height: self.size().1 }
    }

    /// The part within `frame`, no longer than `longest`.
    pub fn shaded(&self, shading: Shading, frame: Frame, longest: u32) -> Picture {
        let lamp = match shading {
            Shading::Relit(light) | Shading::Relief(light) => light.direction(),
            Shading::Albedo | Shading::Normals => Vector3::z(),
        };
        let (strength, half_way) = ((1.0 - FILL_LIGHT) / lamp.z.max(LOWEST_MADE_UP), (lamp + Vector3::z()).normalize());
        let matt = |normal: &Vector3<f32>| FILL_LIGHT + strength * normal.dot(&lamp).max(0.0);
        let value = |x: u32, y: u32| {
            let (normal, albedo) = (self.normal(x, y), || Vector3::from(self.albedo[(x, y)].0.map(srgb::to_linear)));
            let facing = normal.unwrap_or(Vector3::z());
            match shading {
                Shading::Albedo => albedo(),
                Shading::Normals => normal.map_or(Vector3::zeros(), |normal| normal.add_scalar(1.0) * 127.5),
                Shading::Relit(_) => albedo() * matt(&facing),
                Shading::Relief(_) if normal.is_none() => Vector3::zeros(),
                Shading::Relief(_) => {
                    Vector3::repeat(PLASTER * (0.7 * matt(&facing) + facing.dot(&half_way).max(0.0).powi(SHININESS)))
                }
            }
        };
        let size = size_within((frame.width, frame.height), longest);
        let taps = frame.width.div_ceil(size.0.max(1)).clamp(1, MOST_TAPS);
        let sources = |count: u32, first: u32, length: u32, limit: u32| -> Vec<u32> {
            let step = f64::from(length) / f64::from(count * taps);
            (0..count * taps).map(|tap| (first + ((f64::from(tap) + 0.5) * step) as u32).min(limit - 1)).collect()
        };
        let columns = sources(size.0, frame.left, frame.width, self.size().0);
        let rows = sources(size.1, frame.top, frame.height, self.size().1);
        drawn(size, |x, y| {
            let mut sum = Vector3::zeros();
            for &row in &rows[(y * taps) as usize..][..taps as usize] {
                columns[(x * taps) as usize..][..taps as usize].iter().for_each(|&column| sum += value(column, row));
            }
            let mean: [f32; 3] = (sum / (taps * taps) as f32).into();
            if shading == Shading::Normals { mean.map(|part| (part + 0.5) as u8) } else { mean.map(to_byte) }
        })
    }
}
