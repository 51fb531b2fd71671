//! From a picture's own colour profile to sRGB.

use std::borrow::Cow;

use image::DynamicImage;
use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, TransformExecutor, TransformOptions};
use rayon::prelude::*;

use crate::Picture;

const BLOCK_PIXELS: usize = 1 << 16;

/// `None` if the ICC profile is damaged, or is not one for RGB or grey. Sixteen bits are kept until the last step.
pub fn to_srgb(image: &DynamicImage, icc: &[u8]) -> Option<Picture> {
    let (profile, srgb) = (ColorProfile::new_from_slice(icc).ok()?, ColorProfile::new_srgb());
    let options = TransformOptions::default();
    let is_deep = image.color().bytes_per_pixel() > image.color().channel_count();
    let deep = |layout| profile.create_transform_16bit(layout, &srgb, Layout::Rgb, options).ok();
    let to_byte = |value: u16| ((u32::from(value) + 128) / 257) as u8;
    let mut picture = Picture::new(image.width(), image.height());
    match profile.color_space {
        DataColorSpace::Gray => convert(&image.to_luma16(), &*deep(Layout::Gray)?, to_byte, &mut picture),
        DataColorSpace::Rgb if is_deep => convert(&image.to_rgb16(), &*deep(Layout::Rgb)?, to_byte, &mut picture),
        DataColorSpace::Rgb => {
            let transform = profile.create_transform_8bit(Layout::Rgb, &srgb, Layout::Rgb, options).ok()?;
            let source = image.as_rgb8().map_or_else(|| Cow::Owned(image.to_rgb8()), Cow::Borrowed);
            convert(&source, &*transform, |byte| byte, &mut picture)
        }
        _ => return None,
    }
    .ok()?;
    Some(picture)
}

fn convert<T: Copy + Default + Sync>(
    source: &[T],
    transform: &(dyn TransformExecutor<T> + Send + Sync),
    to_byte: impl Fn(T) -> u8 + Sync,
    picture: &mut Picture,
) -> Result<(), CmsError> {
    let channels = 3 * source.len() / picture.len();
    picture.par_chunks_mut(3 * BLOCK_PIXELS).zip(source.par_chunks(channels * BLOCK_PIXELS)).try_for_each(
        |(to, from)| {
            let mut converted = vec![T::default(); to.len()];
            transform.transform(from, &mut converted)?;
            to.iter_mut().zip(converted).for_each(|(byte, value)| *byte = to_byte(value));
            Ok(())
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adobe_rgb_comes_out_as_the_same_colour_at_either_depth() {
        let icc = ColorProfile::new_adobe_rgb().encode().unwrap();
        let shallow = DynamicImage::from(Picture::from_pixel(300, 300, [150, 80, 60].into()));
        for image in [shallow.to_rgba16().into(), shallow] {
            let found = to_srgb(&image, &icc).unwrap()[(299, 299)].0;
            // Worked by hand, from the two spaces' published primaries and curves.
            assert!(found.iter().zip([170, 79, 56]).all(|(found, wanted)| found.abs_diff(wanted) <= 1), "{found:?}");
        }
    }

    #[test]
    fn linear_grey_is_brightened() {
        let icc = ColorProfile::new_gray_with_gamma(1.0).encode().unwrap();
        let found = to_srgb(&image::GrayImage::from_pixel(2, 2, [55].into()).into(), &icc).unwrap()[(1, 1)].0;
        assert!(found.iter().all(|level| level.abs_diff(128) <= 1), "{found:?}");
    }
}
