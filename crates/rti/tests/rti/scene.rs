//! A bumpy, two-coloured surface of known shape, and photographs of it.

use nalgebra::Vector3;
use selvedge_imaging::{Picture, srgb};
use selvedge_rti::{Light, Shot};

#[derive(Clone, Copy, Default)]
pub struct Scene {
    pub size: (u32, u32),
    pub seed: u64,
    /// The strength of highlights.
    pub gloss: f32,
    pub has_cast_shadows: bool,
    /// As a share of the lamp's light.
    pub room_light: f32,
    pub black_level: f32,
    pub noise: f32,
    pub is_linear: bool,
}

/// A spiral from 20° to 75° above the table.
pub fn dome(count: usize) -> Vec<Vector3<f32>> {
    let light = |at: f32| Light { azimuth_deg: 137.5 * at, elevation_deg: 20.0 + 55.0 * at / count as f32 };
    (0..count).map(|at| light(at as f32).direction()).collect()
}

impl Scene {
    /// In pixels, with y down.
    pub fn height(&self, x: f32, y: f32) -> f32 {
        let phase = self.seed as f32;
        2.2 * (0.3 * x + phase).sin() * (0.23 * y).cos() + 3.0 * (0.07 * x + 0.1 * y + 2.0 * phase).sin()
    }

    pub fn normal(&self, x: u32, y: u32) -> Vector3<f32> {
        let at = |across: f32, down: f32| self.height(x as f32 + across, y as f32 + down);
        Vector3::new(at(-0.05, 0.0) - at(0.05, 0.0), at(0.0, 0.05) - at(0.0, -0.05), 0.1).normalize()
    }

    pub fn albedo(&self, x: u32, y: u32) -> [f32; 3] {
        if (x / 11 + y / 7).is_multiple_of(2) { [0.55, 0.5, 0.35] } else { [0.3, 0.06, 0.05] }
    }

    fn is_shaded(&self, x: f32, y: f32, light: &Vector3<f32>) -> bool {
        let is_over = |far: f32| self.height(x + far * light.x, y - far * light.y) > self.height(x, y) + far * light.z;
        self.has_cast_shadows && (1..24).any(|step| is_over(step as f32))
    }

    pub fn shot(&self, light: &Vector3<f32>) -> Shot {
        let mut random = fastrand::Rng::with_seed(self.seed ^ u64::from(light.x.to_bits()));
        let mut seen = |x: u32, y: u32| {
            let normal = self.normal(x, y);
            let lamp = if self.is_shaded(x as f32, y as f32, light) { 0.0 } else { normal.dot(light).max(0.0) };
            let highlight = self.gloss * lamp * normal.dot(&(light + Vector3::z()).normalize()).powi(80);
            self.albedo(x, y).map(|albedo| {
                let noise = self.noise * (random.f32() - random.f32());
                (albedo * (lamp + self.room_light) + highlight + self.black_level + noise).clamp(0.0, 1.0)
            })
        };
        let (width, height) = self.size;
        match self.is_linear {
            true => Shot::Deep(image::ImageBuffer::from_fn(width, height, |x, y| {
                seen(x, y).map(|light| (light * 65535.0) as u16).into()
            })),
            false => Shot::Shallow(Picture::from_fn(width, height, |x, y| seen(x, y).map(srgb::from_linear).into())),
        }
    }
}
