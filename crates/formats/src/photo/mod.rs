//! Photographs: JPEG, PNG, TIFF and WebP are read, upright and in sRGB; PNG and TIFF are written.

mod encode;
mod jpeg;
#[cfg(test)]
mod tests;

use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, ImageDecoder, Pixel, Rgb, RgbaImage};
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
    let icc = decoder.icc_profile().ok().flatten();
    let image = upright(decoder)?;
    let mask = opaque_part(&image);
    let converted = icc.as_ref().and_then(|icc| profile::to_srgb(&image, icc));
    let mut warnings = Vec::new();
    if icc.is_some() && converted.is_none() {
        warnings.push("its colour profile is damaged or is not for RGB or grey, so its colours may be off".to_owned());
    }
    Ok(Photo { picture: converted.unwrap_or_else(|| image.into_rgb8()), mask, warnings })
}

pub type DeepPicture = ImageBuffer<Rgb<u16>, Vec<u16>>;

/// All sixteen bits, upright. `None` for a file that has only eight, or a colour profile that says what they mean.
pub fn parse_deep(bytes: &[u8]) -> Result<Option<DeepPicture>, Cause> {
    let mut decoder = open(bytes)?;
    let is_deep = decoder.color_type().bytes_per_pixel() > decoder.color_type().channel_count();
    if !is_deep || decoder.icc_profile().is_ok_and(|profile| profile.is_some()) {
        return Ok(None);
    }
    Ok(Some(upright(decoder)?.into_rgb16()))
}

fn upright(mut decoder: impl ImageDecoder) -> Result<DynamicImage, CodecError> {
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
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
        None => encode::write(path, picture, picture.dimensions(), None, None),
    }
}

/// With its resolution, where that is known, so that other programs print and measure it at true size.
pub fn write_at_scale(path: &Path, picture: &RgbaImage, pixels_per_metre: Option<f64>) -> Result<(), FormatError> {
    encode::write(path, picture, picture.dimensions(), pixels_per_metre, None)
}

/// For a picture that the program made: the file's description says how, so that it does not pass for a photograph.
pub fn write_described<P: Pixel<Subpixel = u8>>(
    path: &Path,
    picture: &ImageBuffer<P, Vec<u8>>,
    pixels_per_metre: Option<f64>,
    description: &str,
) -> Result<(), FormatError> {
    encode::write(
        path,
        picture,
        picture.dimensions(),
        pixels_per_metre,
        Some(description).filter(|text| !text.is_empty()),
    )
}

fn with_alpha(picture: &Picture, mask: &Mask) -> RgbaImage {
    RgbaImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue] = picture[(x, y)].0;
        [red, green, blue, if mask.contains(x, y) { 255 } else { 0 }].into()
    })
}
