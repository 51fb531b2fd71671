//! How a surface looks.

use nalgebra::{Matrix3, Point2, Vector2};
use selvedge_imaging::{Material, Texture};

#[derive(Clone, Debug, PartialEq)]
pub struct Finish {
    pub name: String,
    /// In sRGB. It multiplies the picture and the vertex colours.
    pub colour: [u8; 3],
    /// At 0 the surface is not there at all.
    pub opacity: f32,
    pub picture: Option<Decal>,
    /// A map of normals, for a surface with tangents.
    pub relief: Option<Decal>,
    pub roughness: f32,
    /// The colour, in sRGB, of the glow that fibres give at a grazing angle.
    pub sheen: Option<[u8; 3]>,
    pub is_two_sided: bool,
}

impl Finish {
    /// Opaque, and seen from both sides.
    pub fn matte(name: &str, colour: [u8; 3]) -> Self {
        let (picture, relief, sheen) = Default::default();
        Self { name: name.to_owned(), colour, opacity: 1.0, picture, relief, roughness: 1.0, sheen, is_two_sided: true }
    }

    pub fn of(material: &Material) -> Self {
        Self { picture: material.texture.clone().map(Decal::new), ..Self::matte(&material.name, material.colour) }
    }

    pub fn is_seen(&self) -> bool {
        self.opacity > 0.0
    }
}

/// A texture, and where it lies. A surface's coordinates are scaled, turned and then shifted, as in `KHR_texture_transform`.
#[derive(Clone, Debug, PartialEq)]
pub struct Decal {
    pub texture: Texture,
    pub scale: [f32; 2],
    pub turn_rad: f32,
    pub shift: [f32; 2],
}

impl Decal {
    /// Where the surface's own coordinates put it.
    pub fn new(texture: Texture) -> Self {
        Self { texture, scale: [1.0; 2], turn_rad: 0.0, shift: [0.0; 2] }
    }

    pub fn is_moved(&self) -> bool {
        (self.scale, self.turn_rad, self.shift) != ([1.0; 2], 0.0, [0.0; 2])
    }

    /// Where each of a surface's coordinates falls in the texture.
    pub fn places(&self, uvs: &[[f32; 2]]) -> Vec<[f32; 2]> {
        let texture_from_uv = texture_from_uv(self.scale, self.turn_rad, self.shift);
        uvs.iter().map(|&uv| texture_from_uv.transform_point(&Point2::from(uv)).into()).collect()
    }
}

/// What `KHR_texture_transform` means.
pub(in crate::scan) fn texture_from_uv(scale: [f32; 2], turn_rad: f32, shift: [f32; 2]) -> Matrix3<f32> {
    let turned = Matrix3::new_rotation(-turn_rad) * Matrix3::new_nonuniform_scaling(&Vector2::from(scale));
    turned.append_translation(&Vector2::from(shift))
}
