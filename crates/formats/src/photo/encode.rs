//! PNG and TIFF, with their resolution and description.

use std::io::{Cursor, Error, Write};
use std::path::Path;

use tiff::encoder::colortype::{ColorType, RGB8, RGBA8};
use tiff::encoder::{Rational, TiffEncoder};

use crate::{Cause, FormatError, extension_of, write_whole};

/// `bytes` are three or four a pixel.
pub(super) fn write(
    path: &Path,
    bytes: &[u8],
    size: (u32, u32),
    pixels_per_metre: Option<f64>,
    description: Option<&str>,
) -> Result<(), FormatError> {
    let has_alpha = bytes.len() == 4 * size.0 as usize * size.1 as usize;
    let resolution = pixels_per_metre.map(|pixels| pixels.round() as u32);
    write_whole(path, |file| match extension_of(path).as_str() {
        "png" => Ok(png(file, bytes, size, has_alpha, resolution, description).map_err(Error::other)?),
        "tif" | "tiff" => {
            let encoded = if has_alpha {
                tiff::<RGBA8>(bytes, size, resolution, description)
            } else {
                tiff::<RGB8>(bytes, size, resolution, description)
            };
            Ok(file.write_all(&encoded.map_err(Error::other)?)?)
        }
        _ => Err(Cause::unsupported("a picture is written as .png or .tif")),
    })
}

fn png(
    file: &mut dyn Write,
    bytes: &[u8],
    (width, height): (u32, u32),
    has_alpha: bool,
    resolution: Option<u32>,
    description: Option<&str>,
) -> Result<(), png::EncodingError> {
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(if has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_compression(png::Compression::Fast);
    encoder.set_pixel_dims(resolution.map(|pixels| png::PixelDimensions {
        xppu: pixels,
        yppu: pixels,
        unit: png::Unit::Meter,
    }));
    description.into_iter().try_for_each(|text| encoder.add_itxt_chunk("Description".into(), text.into()))?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bytes)?;
    writer.finish()
}

fn tiff<C: ColorType<Inner = u8>>(
    bytes: &[u8],
    (width, height): (u32, u32),
    resolution: Option<u32>,
    description: Option<&str>,
) -> tiff::TiffResult<Vec<u8>> {
    let mut encoded = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut encoded)?;
    let mut picture = encoder.new_image::<C>(width, height)?;
    resolution
        .into_iter()
        .for_each(|pixels| picture.resolution(tiff::tags::ResolutionUnit::Centimeter, Rational { n: pixels, d: 100 }));
    if let Some(text) = description {
        // TIFF's text is ASCII.
        let plain = text.replace(|letter: char| !letter.is_ascii() || letter.is_control(), "?");
        picture.encoder().write_tag(tiff::tags::Tag::ImageDescription, plain.as_str())?;
    }
    picture.write_data(bytes)?;
    Ok(encoded.into_inner())
}
