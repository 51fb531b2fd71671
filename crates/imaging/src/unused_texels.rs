//! Blanking what a texture shows of parts that have been cropped away, so that they do not travel in an export.

use crate::codec::CodecError;
use crate::{Picture, Scan, Texture};

/// JPEG's largest block, so that blanking does not ring into what is kept.
const BLOCK: u32 = 16;
/// Filtering reads this far outside a triangle.
const BLEED: f32 = 2.0;
const BLANK: [u8; 3] = [128; 3];

impl Scan {
    /// The same scan, with every block of texture that no triangle uses made plain grey.
    pub fn without_unused_texels(&self) -> Result<Self, CodecError> {
        let mut scan = self.clone();
        for (index, material) in scan.materials.iter_mut().enumerate() {
            let Some(texture) = &material.texture else { continue };
            let own = self
                .mesh
                .corner_uvs
                .iter()
                .enumerate()
                .filter(|(triangle, _)| self.mesh.material_of(*triangle) == index);
            let mut picture = texture.decode()?;
            if blank_outside(&mut picture, own.map(|(_, corners)| corners)) {
                let is_jpeg =
                    image::guess_format(&texture.encoded).is_ok_and(|format| format == image::ImageFormat::Jpeg);
                material.texture = Some(if is_jpeg {
                    Texture::jpeg(&texture.name, &picture)
                } else {
                    Texture::png(&texture.name, &picture)
                }?);
            }
        }
        Ok(scan)
    }
}

/// Returns whether anything was blanked.
fn blank_outside<'a>(picture: &mut Picture, triangles: impl Iterator<Item = &'a [[f32; 2]; 3]>) -> bool {
    let sides = [picture.width(), picture.height()];
    let [columns, rows] = sides.map(|side| side.div_ceil(BLOCK) as usize);
    let mut is_used = vec![false; columns * rows];
    for corners in triangles {
        let blocks = |axis: usize, count: usize| {
            let [a, b, c] = corners.map(|corner| corner[axis]);
            let (low, high) = (a.min(b).min(c), a.max(b).max(c));
            let block = |share: f32, bleed: f32| {
                (((share * sides[axis] as f32 + bleed) / BLOCK as f32) as usize).min(count - 1)
            };
            // A texture repeats, so a triangle that crosses its edge may use any of it.
            let repeat = ((low + high) / 2.0).floor();
            if low - repeat < -0.01 || high - repeat > 1.01 {
                0..=count - 1
            } else {
                block(low - repeat, -BLEED)..=block(high - repeat, BLEED)
            }
        };
        blocks(1, rows).for_each(|row| is_used[row * columns..][blocks(0, columns)].fill(true));
    }
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        if !is_used[(y / BLOCK) as usize * columns + (x / BLOCK) as usize] {
            pixel.0 = BLANK;
        }
    }
    is_used.contains(&false)
}

#[cfg(test)]
mod tests {
    use selvedge_geometry::shapes;

    use super::*;
    use crate::Material;

    #[test]
    fn what_the_triangles_show_stays_and_the_rest_goes() {
        let mut mesh = shapes::sheet(1, 1, |u, v| [u, v, 0.0].into());
        mesh.corner_uvs = vec![[[0.0, 0.0], [0.25, 0.0], [0.25, 1.0]]; 2];
        let texture = Texture::png("cloth", &Picture::from_pixel(128, 32, [200, 0, 0].into())).ok();
        let scan = Scan { mesh, materials: vec![Material { texture, ..Material::plain("cloth", [255; 3]) }] };
        let picture = scan.without_unused_texels().unwrap().materials[0].texture.as_ref().unwrap().decode().unwrap();
        assert_eq!([0, 33, 48, 127].map(|x| picture.get_pixel(x, 20).0), [[200, 0, 0], [200, 0, 0], BLANK, BLANK]);
    }
}
