use nalgebra::Vector3;

use selvedge_imaging::{Mask, Picture};

const UNIT: f32 = i16::MAX as f32;
const UNMEASURED: [i16; 2] = [i16::MIN; 2];

/// A normal and a colour for each pixel.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    /// Row by row: x and y, as shares of `i16::MAX`.
    pub(crate) normals: Vec<[i16; 2]>,
    pub(crate) albedo: Picture,
}

/// One that faces away from the camera is turned just into view.
pub(crate) fn packed(normal: Option<Vector3<f32>>) -> [i16; 2] {
    let unit = normal.and_then(|normal| normal.xy().push(normal.z.max(0.0)).try_normalize(0.0));
    unit.map_or(UNMEASURED, |unit| [unit.x, unit.y].map(|part| (part * UNIT) as i16))
}

impl Surface {
    pub fn from_fn(albedo: Picture, normal: impl Fn(u32, u32) -> Option<Vector3<f32>>) -> Self {
        Self { normals: albedo.enumerate_pixels().map(|(x, y, _)| packed(normal(x, y))).collect(), albedo }
    }

    /// From what [`Self::packed_normals`] gave. `None` if the sizes differ.
    pub fn from_parts(normals: Vec<[i16; 2]>, albedo: Picture) -> Option<Self> {
        (3 * normals.len() == albedo.len()).then_some(Self { normals, albedo })
    }

    pub fn packed_normals(&self) -> &[[i16; 2]] {
        &self.normals
    }

    pub fn albedo(&self) -> &Picture {
        &self.albedo
    }

    pub fn size(&self) -> (u32, u32) {
        self.albedo.dimensions()
    }

    /// `None` where fewer than three lights reached.
    pub fn normal(&self, x: u32, y: u32) -> Option<Vector3<f32>> {
        let packed = self.normals[y as usize * self.albedo.width() as usize + x as usize];
        let [x, y] = packed.map(|part| f32::from(part) / UNIT);
        (packed != UNMEASURED).then(|| Vector3::new(x, y, (1.0 - x * x - y * y).max(0.0).sqrt()))
    }

    /// The pixels that have a normal.
    pub fn measured(&self) -> Mask {
        Mask::from_fn(self.albedo.width(), self.albedo.height(), |x, y| self.normal(x, y).is_some())
    }
}
