//! Photographs: JPEG, PNG, TIFF and WebP are read, upright and in sRGB; PNG and TIFF are written.

mod encode;
mod jpeg;
#[cfg(test)]
mod tests;

use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, RgbaImage};
pub use selvedge_imaging::codec::MAX_PIXELS;
use selvedge_imaging::codec::{CodecError, open_decoder};
use selvedge_imaging::{Mask, Picture, profile};

use crate::{Cause, FormatError, read_whole};

/// What is read, in lower case.
pub const EXTENSIONS: [&str; 6] = ["jpg", "jpeg", "png", "tif", "tiff", "webp"];

#[derive(Clone, Debug, PartialEq)]
pub struct Photo {
    pub picture: Picture,
    /// The opaque pixels, where the file has both those and transparent ones.
    pub mask: Option<Mask>,
    pub warnings: Vec<String>,
}

/// What a file's header says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Description {
    /// Of the upright picture.
    pub width: u32,
    pub height: u32,
    /// In the file. Pictures are worked on in eight, and the original keeps the rest.
    pub bits_per_channel: u8,
}

impl From<CodecError> for Cause {
    fn from(error: CodecError) -> Self {
        match error {
            CodecError::TooLarge { .. } | CodecError::Unsupported(_) => Self::unsupported(error),
            _ => Self::damaged(error),
        }
    }
}

/// Decodes no pixels.
pub fn describe(bytes: &[u8]) -> Result<Description, Cause> {
    let mut decoder = open(bytes)?;
    let (width, height) = decoder.dimensions();
    let is_on_its_side = decoder.orientation().is_ok_and(|orientation| orientation.to_exif() > 4);
    let (width, height) = if is_on_its_side { (height, width) } else { (width, height) };
    let bits_per_channel = 8 * decoder.color_type().bytes_per_pixel() / decoder.color_type().channel_count();
    Ok(Description { width, height, bits_per_channel })
}

pub fn parse(bytes: &[u8]) -> Result<Photo, Cause> {
    let mut decoder = open(bytes)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let icc = decoder.icc_profile().ok().flatten();
    let mut image = DynamicImage::from_decoder(decoder).map_err(CodecError::from)?;
    image.apply_orientation(orientation);
    let mask = opaque_part(&image);
    let converted = icc.as_ref().and_then(|icc| profile::to_srgb(&image, icc));
    let mut warnings = Vec::new();
    if icc.is_some() && converted.is_none() {
        warnings.push("its colour profile is damaged or is not for RGB or grey, so its colours may be off".to_owned());
    }
    Ok(Photo { picture: converted.unwrap_or_else(|| image.into_rgb8()), mask, warnings })
}

pub fn load(path: &Path) -> Result<Photo, FormatError> {
    parse(&read_whole(path)?).map_err(|cause| cause.in_file(path))
}

fn open(bytes: &[u8]) -> Result<impl ImageDecoder + '_, Cause> {
    if bytes.is_empty() {
        return Err(Cause::Empty);
    }
    let decoder = open_decoder(bytes)?;
    if jpeg::is_cut_short(bytes) {
        return Err(Cause::damaged("the picture is cut short"));
    }
    Ok(decoder)
}

fn opaque_part(image: &DynamicImage) -> Option<Mask> {
    use image::GenericImageView;
    let (width, height) = image.color().has_alpha().then(|| image.dimensions())?;
    let mask = Mask::from_fn(width, height, |x, y| image.get_pixel(x, y)[3] >= 128);
    (1..u64::from(width) * u64::from(height)).contains(&mask.area()).then_some(mask)
}

/// As PNG or TIFF, by the extension. What lies outside the mask is transparent.
pub fn write(path: &Path, picture: &Picture, mask: Option<&Mask>) -> Result<(), FormatError> {
    match mask {
        Some(mask) => write_at_scale(path, &with_alpha(picture, mask), None),
        None => encode::write(path, picture, picture.dimensions(), None),
    }
}

/// With its resolution, where that is known, so that other programs print and measure it at true size.
pub fn write_at_scale(path: &Path, picture: &RgbaImage, pixels_per_metre: Option<f64>) -> Result<(), FormatError> {
    encode::write(path, picture, picture.dimensions(), pixels_per_metre)
}

fn with_alpha(picture: &Picture, mask: &Mask) -> RgbaImage {
    RgbaImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue] = picture[(x, y)].0;
        [red, green, blue, if mask.contains(x, y) { 255 } else { 0 }].into()
    })
}
